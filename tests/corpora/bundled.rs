use serde_json::Value;

use crate::support::Folder;
use crate::with_data;

const MODELS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/models");
const WEB_TEXT: &str = "data/en-uner-ewt/en_ewt-ud-test.iob2";

fn assert_is_built_by(recipe: &str, model: &str) {
    let folder = Folder::new();
    folder.run(&format!("build {MODELS}/{recipe}.toml -o m"));
    let bundled = std::fs::read(format!("{MODELS}/{model}.nerlet")).unwrap();
    assert!(folder.read("m") == bundled, "rebuild models/{model}.nerlet");
}

// `en` is left out: its teacher takes minutes, and rounds differently on each processor.
#[test]
#[ignore = "needs NERLET_DATA, and `make -C models lists`"]
fn the_bundled_models_are_what_their_recipes_build() {
    assert_is_built_by("en/small", "en/en-small");
    assert_is_built_by("it/recipe", "it/it");
    assert_is_built_by("it-paper/recipe", "it-paper/it-paper");
}

#[test]
#[ignore = "needs NERLET_DATA, and `make -C models inputs`"]
fn urdu_is_what_its_recipe_builds_with_classes() {
    assert_is_built_by("ur/recipe", "ur/ur");
}

#[test]
#[ignore = "needs NERLET_DATA"]
fn english_finds_names_in_web_text_in_any_case() {
    let folder = with_data();
    let text = String::from_utf8(folder.read(WEB_TEXT)).unwrap();
    let as_written: fn(&str) -> String = str::to_owned;
    for (recase, least) in
        [(as_written, 70.0), (str::to_lowercase, 55.0), (str::to_uppercase, 55.0)]
    {
        let rows = text.lines().filter(|line| !line.starts_with("# ")).map(|line| {
            match Vec::from_iter(line.split('\t'))[..] {
                [_, word, label, ..] => format!("{}\t{label}\n", recase(word)),
                _ => "\n".into(),
            }
        });
        let f1 = folder.write("recased", String::from_iter(rows)).f1("en", "recased");
        println!("{f1:.2} for `en` on web text like {}", recase("This"));
        assert!(f1 >= least);
    }
    assert!(include_bytes!("../../models/en/en.nerlet").len() <= 1 << 20);
}

#[test]
#[ignore = "needs NERLET_DATA"]
fn urdu_finds_the_people_and_places_of_a_corpus_that_it_never_saw() {
    let renamed = "--rename PERSON=PER --rename LOCATION=LOC --rename *=O";
    let scores = with_data().json(&format!("eval -m ur data/ur-uner {renamed} --json"));
    let count = |of: &Value, key: &str| of[key].as_f64().unwrap();
    let [gold, found, correct] = ["gold", "found", "correct"]
        .map(|key| count(&scores["types"]["PER"], key) + count(&scores["types"]["LOC"], key));
    let f1 = 200.0 * correct / (gold + found);
    println!("{f1:.2} for `ur` on UNER's people and places");
    assert!(f1 >= 75.0);
    assert!(include_bytes!("../../models/ur/ur.nerlet").len() <= 1 << 20);
}
