use nerlet::host::{Recipe, build};
use serde_json::Value;

use crate::with_data;

/// The paper's mean over types and over the three genres that are public.
const PAPER: f64 = 77.05;
/// Micro F1 with 10 folds by sentence.
const CRFSUITE: f64 = 82.3;

fn figure(report: &Value, pointer: &str) -> f64 {
    let figure = report.pointer(pointer).and_then(Value::as_f64).unwrap();
    println!("{figure:.2} for {pointer} with {}", report["folds"]["by"]);
    figure
}

#[test]
#[ignore = "needs NERLET_DATA"]
fn uner_is_read_as_published_and_its_five_broken_tags_are_reported() {
    let ran = with_data().run("corpus stats data/ur-uner --json");
    let stats: Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!([&stats["documents"], &stats["sentences"], &stats["entities"]], [149, 1743, 4661]);
    for (genre, entities) in
        [("National News", 1764), ("Sports", 1809), ("International News", 1088)]
    {
        assert_eq!(stats["groups"][genre]["entities"], entities);
    }
    let places = ["37.txt:2:", "46.txt:3:", "53.txt:1:", "80.txt:12:", "87.txt:1:"];
    assert_eq!(ran.stderr.lines().count(), places.len());
    assert!(ran.stderr.lines().zip(places).all(|(warning, place)| warning.contains(place)));
}

#[test]
#[ignore = "needs NERLET_DATA"]
fn the_defaults_on_uner() {
    let folder = with_data();
    let by_sentence = folder.json("cv data/ur-uner --json");
    assert!(figure(&by_sentence, "/micro/f1") >= 85.0);
    assert!(figure(&by_sentence, "/mean_over_groups/tokens/f1") > PAPER);
    let by_document = figure(&folder.json("cv data/ur-uner --by document --json"), "/micro/f1");
    assert!((78.0..CRFSUITE).contains(&by_document));
}

#[test]
#[ignore = "needs NERLET_DATA"]
fn the_papers_recipe_tags_raw_text() {
    let recipe = concat!(env!("CARGO_MANIFEST_DIR"), "/recipes/urdu-paper/paper.toml");
    let built = build(&Recipe::read(recipe.as_ref()).unwrap(), &|_| {}).unwrap();
    let folder = with_data();
    folder.write("m", built.model);
    let found = folder.pipe("tag -m m --format inline", "نواز شریف کل لاہور میں تھے۔").stdout;
    assert!(
        found.contains("<PERSON>نواز شریف</PERSON>") && found.contains("<LOCATION>لاہور<"),
        "{found}"
    );
    assert!(folder.pipe("tag -m m --columns", "لاہور\nمیں\n").stdout.contains("B-LOCATION"));
}
