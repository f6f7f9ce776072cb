use crate::support::Folder;

/// Four documents in two groups. Only memory can tell a name's type, and each document has its own.
fn documents() -> Folder {
    let folder = Folder::new();
    for (path, [person, place]) in
        [("a/1", ["qa", "wb"]), ("a/2", ["ec", "rd"]), ("b/3", ["te", "yf"]), ("b/4", ["ug", "ih"])]
    {
        let lines =
            format!("see <P>{person}</P>\n").repeat(4) + &format!("see <L>{place}</L>\n").repeat(4);
        folder.write(&format!("d/{path}"), lines);
    }
    folder
}

#[test]
fn no_fold_is_trained_on_itself() {
    let folder = documents();
    let by_sentence = folder.json("cv d --folds 4 --json");
    assert_eq!(by_sentence["micro"]["f1"], 100.0);
    assert_eq!(
        [&by_sentence["micro"]["gold"], &by_sentence["groups"]["b"]["micro"]["gold"]],
        [32, 16]
    );
    let by_document = folder.json("cv d --folds 4 --by document --json");
    assert!(by_document["micro"]["f1"].as_f64().unwrap() <= 75.0);
    assert_eq!(by_document["folds"]["f1"].as_array().unwrap().len(), 4);
    assert!(folder.run("cv d --folds 4").stdout.contains("4 folds by sentence"));
}

#[test]
fn within_groups_a_model_sees_no_other_group() {
    let folder = Folder::new();
    folder.write("a", "see <P>it</P>\n".repeat(6)).write("b", "see <L>it</L>\n".repeat(6));
    assert_eq!(folder.json("cv a b --folds 3 --within-groups --json")["micro"]["f1"], 100.0);
    assert_eq!(folder.json("cv a b --folds 3 --json")["micro"]["f1"], 50.0);
}

#[test]
fn threads_change_nothing_and_a_recipe_equals_its_flags() {
    let folder = documents();
    folder.write("r.toml", "[[corpus]]\npath = 'd'\n[training]\niterations = 1\n");
    let flags = folder.run("cv d --iterations 1 --threads 1 --json").stdout;
    assert_eq!(folder.run("cv --recipe r.toml --threads 4 --json").stdout, flags);
    assert_eq!(folder.json("cv --recipe r.toml d/a --json")["micro"]["gold"], 16);
    folder.refuses("cv --recipe r.toml --seed 2", "cannot be used with");
    folder.refuses("cv d --folds 1", "at least 2 folds");
    folder.refuses("cv d --by document", "10 folds need as many documents, not 4");
}
