use serde_json::Value;

use crate::support::Folder;

fn with_rules(rules: &str) -> Folder {
    let folder = Folder::new();
    folder.write("r", rules).run("train --rules r -o m");
    folder
}

/// `marked` without its tags must come back as it is.
#[track_caller]
fn tags(folder: &Folder, model: &str, marked: &str) {
    let plain: String = marked.split(['<', '>']).step_by(2).collect();
    assert_eq!(folder.pipe(&format!("tag -m {model} --format inline"), plain).stdout, marked);
}

fn candidates(folder: &Folder, model: &str, text: &str) -> Vec<(String, String, Value)> {
    let output = folder.pipe(&format!("explain -m {model} --json"), text).stdout;
    let sentence = &serde_json::from_str::<Value>(&output).unwrap()[0];
    let each = sentence["candidates"].as_array().unwrap().iter().map(|it| {
        let first = &sentence["tokens"][it["tokens"]["start"].as_u64().unwrap() as usize]["text"];
        (
            it["rule"].as_str().unwrap().into(),
            first.as_str().unwrap().into(),
            it["rejected_by"].clone(),
        )
    });
    each.collect()
}

#[test]
fn overlaps_go_to_the_first_then_the_longest_then_priority_then_order() {
    let two = "entity a A: \"Villa San\"\nentity b B: \"San Marco\"\n";
    tags(&with_rules(two), "m", "<A>Villa San</A> Marco");
    let three = format!("{two}entity c C: \"Villa San Marco\"\nentity d D: \"villa\" any any\n");
    let folder = with_rules(&three);
    tags(&folder, "m", "<C>VILLA SAN MARCO</C>");
    assert_eq!(candidates(&folder, "m", "Villa San Marco").len(), 4);
    let all = folder.run("explain -m m --all-matches a Villa San Marco").stdout;
    let all = all.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let all =
        all.map(|it| format!("{} {} {}..{}", it["label"], it["chosen"], it["start"], it["end"]));
    let expected = r#""A" false 2..11, "C" true 2..17, "D" false 2..17, "B" false 8..17"#;
    assert_eq!(Vec::from_iter(all).join(", "), expected);
    tags(&with_rules(&three.replace("d D", "d D priority 1")), "m", "<D>Villa San Marco</D>");
}

#[test]
fn a_long_list_matches_as_a_short_one_and_no_name_is_lost_at_a_cut() {
    for count in [10, 100_000] {
        let folder = Folder::new();
        let names: String = (0..count).map(|number| format!("n{number} m\n")).collect();
        folder.write("list", names + "Forlì\nReggio Emilia\n");
        folder.write("recipe", "lexicon = [{ name = 'L', path = 'list', action = 'entity' }]");
        folder.run("build recipe -o m");
        tags(&folder, "m", &"<L>FORLÌ</L> reggio <L>REGGIO EMILIA</L> x ".repeat(500));
    }
}

#[test]
fn a_sentence_with_no_end_is_cut_and_flagged_and_keeps_its_bytes_and_listed_names() {
    let folder = Folder::new();
    let rows = String::from_iter((0..40).map(|number| format!("w{number} I-X\n")));
    folder.write("c", rows + "\n. O\n").write("r", "entity r L: \"villa verde\"");
    folder.run("train c --rules r -o m");
    let word = |n| if n % 131 == 0 { "villa verde ".into() } else { format!("w{n} ") };
    folder.write("text", String::from_iter((0..100_000).map(word)));
    let found = folder.run("tag -m m text").stdout;
    assert_eq!(found.matches(r#""text":"villa verde","rule":"r""#).count(), 100_000 / 131 + 1);
    assert!(found.matches(r#""forced":true"#).count() > 500);
    let marked = folder.run("tag -m m text --format inline").stdout;
    assert!(
        String::from_iter(marked.split(['<', '>']).step_by(2)).as_bytes() == folder.read("text")
    );
}

#[test]
fn hits_join_a_crf_as_entities_pins_and_vetoes() {
    let folder = Folder::with_model();
    let text = "Ada Rossi flew to Bari";
    tags(&folder, "places", "<PER>Ada Rossi</PER> flew to <LOC>Bari</LOC>");
    for (rule, marked) in [
        ("entity r X: \"flew to\"", "<PER>Ada Rossi</PER> <X>flew to</X> <LOC>Bari</LOC>"),
        ("entity r X: \"rossi\"", "<PER>Ada</PER> <X>Rossi</X> flew to <LOC>Bari</LOC>"),
        ("pin r PER: \"bari\"", "<PER>Ada Rossi</PER> flew to <PER>Bari</PER>"),
        ("veto r: \"to\" [upper]", "<PER>Ada Rossi</PER> flew to Bari"),
    ] {
        folder.write("r", rule).run("train places.conll --rules r -o m");
        tags(&folder, "m", marked);
        let sources = folder.pipe("tag -m m", text).stdout.matches("\"rule\":\"r\"").count();
        assert_eq!(sources, usize::from(!rule.starts_with("veto")));
    }
}

#[test]
fn columns_show_entity_rules_and_vetoes_in_any_detail_unless_a_row_is_pinned() {
    let folder = Folder::with_model();
    folder.write("r", "entity a X: \"flew to\"\nveto b: \"rossi\"");
    folder.run("train places.conll --rules r -o m");
    let labels = |flags: &str, pin: &str| {
        let rows = format!("Ada *\nRossi {pin}\nflew *\nto *\nBari *\n");
        let output = folder.pipe(&format!("tag -m m --columns{flags}"), rows).stdout;
        let rows = output.lines().filter(|line| !line.starts_with('#'));
        Vec::from_iter(rows.filter_map(|row| Some(row.rsplit_once('\t')?.1))).join(" ")
    };
    for flags in ["", " -n 1", " --pins"] {
        assert_eq!(labels(flags, "*"), "B-PER O B-X I-X B-LOC", "{flags}");
    }
    assert!(labels(" -v1", "*").contains(" O/1.000000 B-X/1.000000 I-X/1.000000 B-LOC/0."));
    assert_eq!(labels(" --pins", "I-PER"), "B-PER I-PER B-X I-X B-LOC");
}

#[test]
fn a_crf_learns_from_hits_and_explains_its_weights() {
    let folder = Folder::new();
    // Only a word too far off for any template tells the two apart.
    let sentence = |first, label| format!("{first}\tO\n{}y\t{label}\n\n", "x\tO\n".repeat(7));
    folder.write("corpus", (sentence("go", "B-L") + &sentence("no", "O")).repeat(20));
    folder.write("r", "feature far: \"go\" any{7} [any]").run("train corpus --rules r -o m");
    tags(&folder, "m", "go x x x x x x x <L>y</L>\n\nno x x x x x x x y");
    let explained = folder.run("explain -m m go x x x x x x x y").stdout;
    let line = explained.lines().find(|line| line.ends_with("UH1:far")).unwrap();
    assert!(
        line.trim().starts_with('+') && !line.contains("0.000") && explained.contains("O -> B-L")
    );
}

#[test]
fn the_built_in_rules_find_contacts() {
    let folder = Folder::new();
    folder.run("train --rules contacts -o m");
    tags(
        &folder,
        "m",
        "To <EMAIL>ada.b+x@mail.example.org</EMAIL>, see <URL>https://example.org/a?b=1</URL>. \
        Call <PHONE>+39 080 555 0199</PHONE> or <PHONE>(555) 010-9999</PHONE> on <DATE>3/12/2024</DATE>, \
        <DATE>2024-12-03</DATE> or <DATE>03.12.2024</DATE>; 1,250 of 2024 @ 12:30. \
        Or <PHONE>555.010.9999</PHONE>, <PHONE>1-800-555-0199</PHONE>, <PHONE>555 010 9999</PHONE>; 100.200.300.",
    );
}

#[test]
fn mistakes_point_at_their_line_and_column() {
    let folder = Folder::new();
    for (rules, message) in [
        ("entity a X: (upper", "r:1: column 19: expected `)`"),
        ("\nentity a X: uper", "r:2: column 13: `uper` is no pattern"),
        ("entity a X: @towns", "r:1: column 13: there is no lexicon called `towns`"),
        ("entity a X: /(/", "r:1: column 13: regex parse error"),
        ("entity a X: upper & lower", "r:1: column 8: rule `a`: no text can match it"),
        (
            "entity a X: any* upper any{30}",
            "r:1: column 8: rule `a`: the tables would be too large",
        ),
    ] {
        folder.write("r", rules).refuses("train --rules r -o m", message);
    }
}

#[test]
fn a_rule_that_can_never_match_is_refused_and_its_near_twin_matches() {
    let folder = Folder::new();
    for (never, message, twin, marked) in [
        (r"/\d+-\d+/", "matches no single token", r"/\d+:\d+/", "<X>12:30</X>"),
        ("/New York/", "matches no single token", "/New/ /York/", "<X>New York</X>"),
        ("/’/", "matches no single token", "/'/", "a <X>’</X> b"),
        ("/東京/", "matches no single token", "/東/ /京/", "<X>東京</X>"),
        ("/[0-9]+/ & upper", "no text can", "/[0-9A-Z]+/ & upper", "52 <X>B52</X>"),
        ("upper & lower", "no text can", "(upper & lower) | number", "a <X>1</X>"),
        ("word edge [any]", "no text can", "edge word [any]", "a <X>b</X> c"),
        ("[any] edge word", "no text can", "[any] word edge", "a <X>b</X> c"),
        ("edge", "no text can", "[any] edge", "a <X>b</X>"),
        ("word{0}", "captures no token", "word?", "1 <X>b</X>"),
        ("word{17}", "say `span 17`", "word{17} | number", "a <X>1</X>"),
    ] {
        folder.write("r", format!("entity a X: {never}")).refuses("train --rules r -o m", message);
        tags(&with_rules(&format!("entity a X: {twin}")), "m", marked);
    }
}

#[test]
fn the_bundled_italian_model_reads_elision_accents_and_context() {
    let folder = Folder::new();
    for marked in [
        "Vado all’<LOC>Aquila</LOC> e all'<LOC>Aquila</LOC>",
        "<LOC>Valle d'Aosta</LOC>, <LOC>Valle d’Aosta</LOC>, <LOC>Valle dʼAosta</LOC>",
        "un po' di nebbia sul <LOC>Po</LOC>",
        "'Ciao. Vado a <LOC>Roma</LOC>' disse",
        "da <LOC>Forli'</LOC>, <LOC>Forli\u{300}</LOC> e <LOC>FORLÌ</LOC>",
        "un prato a <LOC>Prato</LOC>, e uno a <LOC>S. Benedetto del Tronto</LOC>",
    ] {
        tags(&folder, "it", marked);
    }
    for (text, start, end) in [
        ("Vado all’Aquila", 11, 17),
        ("Vado all'Aquila", 9, 15),
        ("un po' di nebbia sul Po", 21, 23),
    ] {
        let place: Value = serde_json::from_str(&folder.pipe("tag -m it", text).stdout).unwrap();
        assert_eq!([&place["start"], &place["end"]], [start, end]);
    }
    let ran = folder.attempt("tag -m it --confidence", "a Bari");
    assert!(!ran.success && ran.stderr.contains("rules alone has no probabilities"));
}

#[test]
fn the_papers_fragments_give_its_candidates() {
    let folder = Folder::new();
    for (rule, text, expected) in [
        ("rule1", "Il processo che si svolge a Milano", "processo Milano"),
        ("rule1", "I treni a lunga percorrenza per la Sicilia", "treni lunga Sicilia"),
        ("rule1", "Il vertice che si terrà oggi a Bruxelles", "vertice Bruxelles"),
        ("rule1", "Se il Ministro in indirizzo non intenda intervenire", "Ministro indirizzo"),
        ("rule2", "Scappa verso il Canale", "Canale"),
        ("rule2", "All’interno della Basilica Palladiana", "Basilica"),
        ("rule2", "Mi fanno sedere accanto a Carlo", "Carlo"),
        ("rule2", "Sono operative presso le DIGOS di tutto lo Stato", "DIGOS"),
        ("rule3", "Passando per Piazza Del Popolo", "Piazza"),
        ("rule3", "La prima volta che vedo Palermo", "Palermo"),
        ("rule3", "Non ho piu` visto Carlo", "Carlo"),
        ("rule3", "La soglia richiesta per entrare in Parlamento", "Parlamento"),
        // An automaton restarts after its candidate, and passes over punctuation.
        ("rule2", "vicino vicino Roma", "vicino"),
        ("rule2", "vicino vicino vicino, a «Roma»", "vicino Roma"),
    ] {
        let found = candidates(&folder, "it-paper", text).into_iter().filter(|it| it.0 == rule);
        assert_eq!(Vec::from_iter(found.map(|it| it.1)).join(" "), expected);
    }
    assert_eq!(candidates(&folder, "it-paper", "a Carlo")[0].2[0], "filter1");
}
