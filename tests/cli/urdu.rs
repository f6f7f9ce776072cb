//! Urdu needs no flag.

use serde_json::Value;

use crate::support::Folder;

const CORPUS: &str = "میں <LOC>لاہور</LOC> گیا۔\nوہ <LOC>کراچی</LOC> میں ہے۔\nمیں گھر گیا۔\n\
                      وہ دفتر میں ہے۔\nکل <NUM>25</NUM> لوگ آئے۔\nکل 30 لوگ آئے۔\n";

#[test]
fn spellings_fold_and_offsets_stay_in_the_original_bytes() {
    let folder = Folder::new();
    folder.write("corpus", CORPUS.repeat(5)).run("train corpus -o m");
    for (before, name, after, label) in [
        ("میں ", "لاہور", " گیا", "LOC"),
        ("میں ", "ﻻهور", "،گیا", "LOC"),
        ("\u{200f}وہ ", "كراچي", "۔", "LOC"),
        ("وہ ", "کَراچـی", " میں ہے۔", "LOC"),
        ("وہ ", "ﻛﺮﺍﭼﯽ", " میں ہے۔", "LOC"),
        ("کل", "۲۵", "لوگ آئے۔", "NUM"),
        ("کل", "٢٥", "لوگ آئے۔", "NUM"),
    ] {
        let found = folder.pipe("tag -m m", [before, name, after].concat()).stdout;
        let entity: Value = serde_json::from_str(&found).expect(name);
        assert_eq!([&entity["start"], &entity["end"]], [before.len(), before.len() + name.len()]);
        assert_eq!([&entity["text"], &entity["label"]], [name, label]);
    }
}
