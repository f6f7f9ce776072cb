use crate::support::Folder;

fn inline(folder: &Folder, text: &str) -> String {
    folder.pipe("tag -m m --lines --format inline", text).stdout
}

/// Nothing but the word itself tells a person from a thing.
fn with_people() -> Folder {
    let folder = Folder::new();
    let people =
        ["Ada", "Bob", "Eve", "Tom"].map(|name| format!("I saw <PER>{name}</PER> there\n"));
    let things = ["cats", "it", "rain", "us", "Mars"].map(|word| format!("I saw {word} there\n"));
    folder.write("corpus", (people.concat() + &things.concat()).repeat(10));
    folder
}

#[test]
fn names_that_were_swapped_in_are_learned_whole() {
    let folder = with_people();
    folder.write("names", "van der Berg\n").run("train corpus --names PER=names -o m");
    assert_eq!(inline(&folder, "I saw van der Berg there"), "I saw <PER>van der Berg</PER> there");
    folder.refuses("train corpus --names LOC=names -o m", "are for LOC, but the corpus has PER");
    folder.refuses("train corpus --swap 11 -o m", "swap must be a number from 0 to 10");
}

#[test]
fn copies_in_other_cases_teach_names_without_capitals() {
    let (folder, text) =
        (with_people(), "i saw ada there\ni saw rain there\nI SAW EVE THERE\nI SAW IT THERE\n");
    let expected = text.replace("ada", "<PER>ada</PER>").replace("EVE", "<PER>EVE</PER>");
    folder.write("template", "U1:%word[0]\n");
    folder.run("train corpus --template template -o m");
    assert_ne!(inline(&folder, text), expected);
    folder.run("train corpus --template template --lower-case 0.5 --upper-case 0.5 -o m");
    assert_eq!(inline(&folder, text), expected);
}

#[test]
fn the_corpus_with_more_weight_wins_a_dispute() {
    let folder = Folder::new();
    for label in ["PER", "LOC"] {
        folder.write(label, format!("see <{label}>Paris</{label}> now\n").repeat(40));
    }
    for algorithm in ["adagrad", "lbfgs"] {
        for (weight, winner) in [(0.2, "<LOC>"), (4.5, "<PER>")] {
            let corpora = format!("[{{ path = 'PER', weight = {weight} }}, {{ path = 'LOC' }}]");
            folder.write("r", format!("corpus = {corpora}\ntraining.algorithm = '{algorithm}'"));
            folder.run("build r -o m");
            assert!(inline(&folder, "see Paris now").contains(winner), "{algorithm} {weight}");
        }
    }
    folder.write("r", "corpus = [{ path = 'PER', weight = nan }]");
    folder.refuses("build r -o m", "the weight must be above 0");
}

#[test]
fn a_cost_for_misses_finds_doubtful_names() {
    let folder = Folder::new();
    let sentence =
        |n| [format!("see <PER>a{n}</PER> now\n"), format!("see b{n} now\nsee c{n} now\n")];
    folder.write("corpus", String::from_iter((0..30).flat_map(sentence)));
    for (cost, found) in [(0, false), (8, true)] {
        folder.run(&format!("train corpus --miss-cost {cost} -o m"));
        assert_eq!(inline(&folder, "see d77 now").contains("<PER>"), found);
    }
    folder.refuses("train corpus --miss-cost 1 --algorithm lbfgs -o m", "are for adagrad");
}
