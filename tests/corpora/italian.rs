use crate::support::Folder;
use crate::with_data;

const MODELS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/models");

fn mean_over_dev(score: impl Fn(&str) -> serde_json::Value) -> f64 {
    let of_set = |set| score(&format!("data/it-nermud/{set}_dev.tsv")).as_f64().unwrap();
    let each = ["WN", "FIC", "ADG"].map(of_set);
    println!("{each:.2?}");
    each.iter().sum::<f64>() / 3.0
}

#[test]
#[ignore = "needs NERLET_DATA"]
fn the_papers_rules_and_the_bundled_model_find_places() {
    let folder = with_data();
    let paper = |corpus: &str| {
        let survey = folder.json(&format!("explain -m it-paper --unions {corpus} --json"));
        assert_eq!(survey["unions"].as_object().unwrap().len(), 7);
        survey["unions"]["rule1 + rule2 + rule3"]["f1"].clone()
    };
    assert!(mean_over_dev(paper) >= 58.0);
    assert!(mean_over_dev(|corpus| places(&folder, "it", corpus)) >= 70.0);
    assert!(include_bytes!("../../models/it/it.nerlet").len() <= 400 << 10);
}

fn places(folder: &Folder, model: &str, corpus: &str) -> serde_json::Value {
    folder.json(&format!("eval -m {model} {corpus} --json"))["types"]["LOC"]["f1"].clone()
}

#[test]
#[ignore = "needs NERLET_DATA, and `make -C models lists`"]
fn rules_as_features_lift_the_crf() {
    let folder = with_data();
    let of_seed = |seed| {
        let corpus = "data/it-nermud/WN_train.tsv --lang it";
        folder.run(&format!(
            "train {corpus} --feature-rules {MODELS}/it/places.rules --seed {seed} -o m"
        ));
        places(&folder, "m", "data/it-nermud/WN_dev.tsv").as_f64().unwrap()
    };
    let mean = (1..=3).map(of_seed).sum::<f64>() / 3.0;
    println!("{mean:.2} for places with rules as features");
    assert!(mean >= 81.0);
}
