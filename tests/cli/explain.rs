use crate::support::Folder;

#[test]
fn toy_s_weights_are_listed_and_add_up_to_the_score_of_its_path() {
    let folder = Folder::new();
    folder.write("toy", include_str!("../samples/toy.crfpp.txt")).run("import toy -o m");
    let sentence = &folder.json("explain -m m --json a Roma")[0];
    let weights = |token: usize| sentence["tokens"][token]["weights"].as_array().unwrap().iter();
    let weight = |token, name: &str| {
        weights(token).find(|it| it["feature"] == name).expect(name)["weight"].as_f64().unwrap()
    };
    assert!((weight(1, "U0:Roma") - 0.506606).abs() < 1e-3);
    assert!((weight(1, "O -> B") - 0.117165).abs() < 1e-3 && weight(1, "U1:a") > 0.0);
    let sum: f64 = weights(0).chain(weights(1)).map(|it| it["weight"].as_f64().unwrap()).sum();
    // What CRF++'s own weights for this path add up to.
    let expected = 1.063670;
    assert!((sum - expected).abs() < 1e-3, "{sum}");
    assert!((sentence["score"].as_f64().unwrap() - sum).abs() < 1e-5);
}

#[test]
fn templates_show_their_features_and_say_which_share_weights() {
    let folder = Folder::new();
    let ran = folder.write("t", "U1:%x[-1,0]\n").run("explain --template t a Roma");
    assert_eq!((&*ran.stdout, &*ran.stderr), ("a\tU1:_B-1\nRoma\tU1:a\n\n", ""));

    folder.write("t", "U:%x[2,1]\nU:%x[0,1]\nU2:%shape[0]/%lower_prefix2[0]\nB\n");
    let ran = folder.pipe("explain --template t", "a P\r\nRoma N\r\n");
    assert_eq!(ran.stdout, "a\tU:_B+1\tU:P\tU2:x/a\nRoma\tU:_B+2\tU:N\tU2:Xxx/ro\tB\n\n");
    assert!(ran.stderr.contains("lines 1 and 2 have one identifier"));
    folder.refuses("explain --template t Roma", "each line needs 2 columns");
}

#[test]
fn standard_input_is_decoded_as_tag_decodes_it() {
    let folder = Folder::new();
    assert!(folder.attempt("explain -m it", b"a Forl\xec").stderr.contains("--encoding"));
    assert!(folder.pipe("explain -m it --encoding latin1", b"a Forl\xec").stdout.contains("Forlì"));
}
