//! Tokens, sentences and keys, on the cases that other taggers have got wrong.

use std::prelude::rust_2024::*;

use zerocopy::FromZeros;

use super::class::Char;
use super::word::{Form, Part, Selector, Word};
use super::*;
use crate::host::corpus::Corpus;
use crate::host::freeze::text::TextSettings;
use crate::wire::Key;

fn section(language: &str) -> Vec<u8> {
    let mut text = TextSettings::default();
    crate::host::language::adapt(&mut text, &Corpus::default(), Some(language));
    text.to_section()
}

/// Tokens joined by `|`, and sentences by ` // `.
fn split(language: &str, lines: bool, text: impl AsRef<[u8]>) -> String {
    let (section, text) = (section(language), text.as_ref());
    let (settings, mut word) = (TextSettings::open(&section), Word::new_zeroed());
    let (mut tokenizer, mut cursor) =
        (Tokenizer::new(lines), Cursor { text, at: 0, complete: true });
    let (mut sentences, mut pause) = (vec![Vec::new()], Pause::Full);
    while pause != Pause::Starved {
        let (mut places, count): ([&[u8]; 5], _);
        places = Default::default();
        (count, pause) = tokenizer
            .read(&settings, &mut word, &mut cursor, &mut places, |p| &text[p.start..][..p.len]);
        sentences
            .last_mut()
            .unwrap()
            .extend(places[..count].iter().map(|token| String::from_utf8_lossy(token)));
        sentences.extend((pause == Pause::SentenceEnd).then(Vec::new));
    }
    assert_eq!(sentences.pop(), Some(Vec::new()), "the last sentence must be ended");
    Vec::from_iter(sentences.iter().map(|tokens| tokens.join("|"))).join(" // ")
}

fn key(language: &str, token: &str, form: Form, part: Part) -> Key {
    let mut word = Word::new_zeroed();
    word.load(&TextSettings::open(&section(language)), token.as_bytes(), token.len());
    word.key(0, Selector::new(form, part))
}

#[test]
fn tokens_and_sentences() {
    for (language, text, expected) in [
        ("en", "", ""),
        ("en", "John's U.S.-based B52, at 12:30.", "John|'|s|U|.|S|.|-|based|B52|,|at|12:30|."),
        ("en", "Ask B.T.. They know", "Ask|B|.|T|.|. // They|know"),
        (
            "en",
            "He left. She stayed! \"Why?\" He knew...",
            "He|left|. // She|stayed|! // \"|Why|?|\" // He|knew|...",
        ),
        (
            "en",
            "Mr. J. Smith met Mrs. Jones. see example.Org",
            "Mr|.|J|.|Smith|met|Mrs|.|Jones|.|see|example|.|Org",
        ),
        ("en", "New\nYork\r\nCity\r\n \r\nBari\r\rRoma", "New|York|City // Bari // Roma"),
        ("en", "\u{feff}co\u{ad}operate\u{200e} a\u{200b}b 👍🏽!", "co\u{ad}operate|a|b|👍🏽|!"),
        ("zh", "他在北京。我在Tokyo 2020年", "他|在|北|京|。 // 我|在|Tokyo|2020|年"),
        ("th", "ที่ไทย", "ที่|ไ|ท|ย"),
        ("hi", "नई दिल्ली। भारत", "नई|दिल्ली|। // भारत"),
        ("ur", "لاہور،کراچی۔", "لاہور|،|کراچی|۔"),
        ("ur", "3،4 1.21 پاکستان", "3|،|4|1.21|پاکستان"),
        ("ur", "کل25لوگ کل۲۵لوگ کل٢٥لوگ", "کل|25|لوگ|کل|۲۵|لوگ|کل|٢٥|لوگ"),
        ("ur", "یہ شہر ہے جو بڑا ہے۔ کیا تم آئے؟", "یہ|شہر|ہے|جو|بڑا|ہے|۔ // کیا|تم|آئے|؟"),
        (
            "it",
            "Vado all’Aquila, l'«isola», l' Italia",
            "Vado|all’|Aquila|,|l'|«|isola|»|,|l'|Italia",
        ),
        ("it", "'Ciao. Vado a Roma' o a London'", "'|Ciao|. // Vado|a|Roma|'|o|a|London|'"),
        ("en", "\x1b[1;32mAda\x1b[0m\x1b[K, \x1b[3 m \x1bm [0m", "Ada|,|m|m|[|0m"),
        ("it", "Sant' Agata, Ca' Rossa, Forli'", "Sant'|Agata|,|Ca'|Rossa|,|Forli|'"),
        ("it", "un po' di nebbia sul 'Po' e l'Arno", "un|po'|di|nebbia|sul|'|Po|'|e|l'|Arno"),
        (
            "it",
            "Il dott. Rossi paga 1.250,50 a S.Marco",
            "Il|dott|.|Rossi|paga|1.250,50|a|S|.|Marco",
        ),
    ] {
        assert_eq!(split(language, false, text), expected);
    }
}

#[test]
fn newlines_gaps_long_runs_and_invalid_bytes() {
    assert_eq!(split("en", true, "New\nYork\r\nCity"), "New // York // City");
    assert_eq!(split("en", false, format!("a{}b", " ".repeat(MAX_GAP_BYTES))), "a|b");
    assert_eq!(split("en", false, format!("a{}b", " ".repeat(MAX_GAP_BYTES + 1))), "a // b");
    assert_eq!(split("en", false, "é".repeat(33)), format!("{}|é", "é".repeat(32)));
    assert_eq!(
        split("en", false, b"Bogot\xe1 \xed\xa0\x80x"),
        "Bogot|\u{fffd}|\u{fffd}\u{fffd}\u{fffd}|x"
    );
}

#[test]
fn no_cut_or_piece_falls_inside_a_colour_code() {
    let text = format!("We flew to{}\x1b[32mRome\x1b[0m. Then home", " ".repeat(255));
    let cut = super::find_cut(&TextSettings::open(&section("en")), text.as_bytes(), false);
    assert_eq!(cut, text.find("Then"));
    let token = b"\x1b[32mRome\x1b[0m";
    assert_eq!(Vec::from_iter(pieces(token, 0, false).map(|it| (it.start, it.len))), [(5, 4)]);
}

#[test]
fn the_vector_scan_agrees_with_the_scalar_one() {
    let mut random = fastrand::Rng::with_seed(1);
    let odd = |random: &mut fastrand::Rng| match random.u8(..3) {
        0 => vec![random.u8(..)],
        1 => vec![random.u8(0xc2..0xde), random.u8(0x7f..0xc1)],
        _ => vec![random.choice(*b"0123456789,:-\"(").unwrap()],
    };
    for _ in 0..5000 {
        let text = Vec::from_iter((0..90).flat_map(|_| match random.u8(..10) {
            0 => odd(&mut random),
            1 | 2 => vec![b' '],
            3 => vec![random.u8(0xd8..0xdc), random.u8(0x80..0xc0)],
            4 => Vec::from_iter((0..random.u8(1..4)).flat_map(|_| {
                [random.u8(0xe3..0xeb), random.u8(0x7f..0xc1), random.u8(0x7f..0xc1)]
            })),
            _ => vec![random.alphabetic() as u8],
        }));
        let slow =
            pieces(&text, 0, false).map(|p| String::from_utf8_lossy(&text[p.start..][..p.len]));
        assert_eq!(split("en", false, &text).replace(" // ", "|"), Vec::from_iter(slow).join("|"));
    }
}

#[test]
fn a_word_has_the_same_keys_whatever_may_be_read_after_it() {
    let (section, mut random) = (section("en"), fastrand::Rng::with_seed(1));
    for _ in 0..20_000 {
        let text: [u8; 20] = std::array::from_fn(|at| {
            if at == 0 || random.u8(..9) == 0 { random.u8(..) } else { random.u8(b'a'..=b'z') }
        });
        let len = random.usize(..16);
        let [fast, slow] = [&text[..], &text[..len]].map(|text| {
            let mut word = Word::new_zeroed();
            word.load(&TextSettings::open(&section), text, len);
            [
                Selector::new(Form::Cased, Part::Suffix(7)),
                Selector::new(Form::Lower, Part::Whole),
                Selector::SHAPE,
            ]
            .map(|s| word.key(0, s))
        });
        assert_eq!(fast, slow, "{:?}", &text[..len]);
    }
}

#[test]
fn words_of_two_byte_letters_load_as_they_do_with_an_invisible_character() {
    let (section, mut random) = (section("ur"), fastrand::Rng::with_seed(1));
    for _ in 0..20_000 {
        let first = random.choice(['ж', 'ש', 'ب', 'ہ']).unwrap();
        let token = String::from_iter((0..random.usize(1..30)).map(|_| match random.u8(..20) {
            0 => random.char('\u{80}'..'\u{800}'),
            _ => first,
        }));
        let [fast, slow] = [token.clone(), token.clone() + "\u{200c}"].map(|text| {
            let mut word = Word::new_zeroed();
            word.load(&TextSettings::open(&section), text.as_bytes(), text.len());
            let parts = [Part::Whole, Part::Prefix(7), Part::Suffix(3)];
            (
                parts.map(|part| word.key(0, Selector::new(Form::Lower, part))),
                word.key(0, Selector::SHAPE),
            )
        });
        assert_eq!(fast, slow, "{token}");
    }
}

#[test]
fn affixes_count_characters_as_core_does() {
    let (section, mut random) = (section("en"), fastrand::Rng::with_seed(1));
    let letters = ['a', 'z', 'k', 'e', 'Q', '7', 'é', 'ß', 'ÿ', 'É', '÷', 'ж', 'Ж', 'ش', '東', '𐌰'];
    for _ in 0..20_000 {
        let known = random.usize(1..=letters.len());
        let token =
            Vec::from_iter((0..random.usize(1..12)).map(|_| letters[random.usize(..known)]));
        let (cased, count) = (String::from_iter(&token), random.usize(1..=7));
        let (mut alone, mut word) = (Word::new_zeroed(), Word::new_zeroed());
        alone.load(&TextSettings::open(&section), cased.as_bytes(), cased.len());
        let text = cased.clone() + &"é ".repeat(8);
        word.load(&TextSettings::open(&section), text.as_bytes(), cased.len());
        let prefix = String::from_iter(token.iter().take(count));
        let suffix = String::from_iter(&token[token.len().saturating_sub(count)..]).to_lowercase();
        for (selector, expected) in [
            (Selector::new(Form::Cased, Part::Prefix(count as u8)), prefix.as_bytes()),
            (Selector::new(Form::Lower, Part::Suffix(count as u8)), suffix.as_bytes()),
            (Selector::SHAPE, alone.select(Selector::SHAPE)),
        ] {
            assert_eq!([word.select(selector), alone.select(selector)], [expected; 2], "{cased}");
            let [together, _] = Word::keys(core::slice::from_ref(&word), 9, selector);
            assert_eq!(together, word.key(9, selector));
        }
    }
}

#[test]
fn decoding_agrees_with_core() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..200_000 {
        let bytes = [
            random.u8(0xbe..),
            random.u8(0x7e..0xc2),
            random.u8(0x7e..0xc2),
            random.u8(0x7e..0xc2),
        ];
        let expected = bytes.utf8_chunks().next().unwrap().valid().chars().next();
        let found = Char::at(&bytes, 0).filter(|c| c.class != Class::Invalid);
        assert_eq!(
            found.map(|c| (c.code, c.len.into())),
            expected.map(|c| (c.into(), c.len_utf8()))
        );
    }
}

#[test]
fn spellings_of_one_word_share_a_key() {
    for (language, form, spellings) in [
        ("it", Form::Cased, &["Forlì", "Forli\u{300}", "For\u{ad}lì"][..]),
        ("it", Form::Lower, &["forlì", "FORLÌ", "FORLI\u{300}"]),
        ("it", Form::Cased, &["d'", "d’", "dʼ", "d`", "d´"]),
        ("ru", Form::Lower, &["москва", "МОСКВА"]),
        ("ur", Form::Cased, &["کراچی", "كراچي", "کَراچـی", "ﻛﺮﺍﭼﯽ", "کرا\u{200c}چی"]),
        ("ur", Form::Cased, &["آئی", "\u{627}\u{653}\u{6cc}\u{654}ی", "آ\u{64a}\u{654}ی"]),
        ("ur", Form::Cased, &["25", "۲۵", "٢٥"]),
        ("ur", Form::Cased, &["لا", "\u{fefb}"]),
    ] {
        for (spelling, part) in spellings
            .iter()
            .flat_map(|s| [Part::Whole, Part::Prefix(1), Part::Suffix(2)].map(|p| (s, p)))
        {
            assert_eq!(
                key(language, spelling, form, part),
                key(language, spellings[0], form, part),
                "{spelling}"
            );
        }
    }
    for (language, a, b) in
        [("ur", "آم", "ام"), ("ur", "بھر", "بہر"), ("ur", "ہے", "ہی"), ("it", "dà", "da")]
    {
        assert_ne!(
            key(language, a, Form::Lower, Part::Whole),
            key(language, b, Form::Lower, Part::Whole)
        );
    }
}

#[test]
fn affixes_count_characters() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let chars = Vec::from_iter(
            (0..random.usize(..17))
                .map(|_| random.choice(["a", "ж", "北", "𐐨", "q\u{301}"]).unwrap()),
        );
        let (word, count) = (chars.concat(), random.u8(1..=7));
        let rest = chars.len().saturating_sub(count.into());
        let of = |token: &str, part| key("ru", token, Form::Cased, part);
        assert_eq!(
            of(&word, Part::Prefix(count)),
            of(&chars[..chars.len() - rest].concat(), Part::Whole),
            "{word}"
        );
        assert_eq!(
            of(&word, Part::Suffix(count)),
            of(&chars[rest..].concat(), Part::Whole),
            "{word}"
        );
    }
    let whole = |token| key("ru", token, Form::Cased, Part::Whole);
    assert_eq!(key("ru", "Москва", Form::Cased, Part::Prefix(2)), whole("Мо"));
    assert_eq!(key("ru", "Москва", Form::Cased, Part::Suffix(3)), whole("ква"));
    assert_eq!(key("ru", "Да", Form::Cased, Part::Suffix(3)), whole("Да"));
    assert_eq!(key("ru", "Да5x", Form::Lower, Part::Suffix(2)), whole("5x"));
}

/// A change here would silently spoil every model. docs/model-format.md lists the same keys.
#[test]
fn keys_are_pinned() {
    let hex = |key: Key| format!("{:08x}{:08x}", key.high, key.low);
    let of = |text: &str| Key::of(1, &[text.as_bytes(), &[0xff; 8]].concat(), 0, text.len());
    let keys = [
        of(""),
        of("Bari"),
        of("Reggio Emilia"),
        of("xxX\0\0\0\0\0"),
        Key::outside(-1),
        of("a").then(of("b")),
    ];
    assert_eq!(
        keys.map(hex),
        [
            "9907f5425d11ca8b",
            "abeede20752ed3ea",
            "5896f9a67c835814",
            "c10341b0047852d1",
            "84b95d5bf7b88599",
            "52ab267b1ac22df1"
        ]
    );
}

#[test]
fn the_tables_fit_in_five_kibibytes() {
    use tables::*;
    let sizes = [
        size_of_val(&ASCII),
        size_of_val(&PLANE),
        size_of_val(&PAGES),
        size_of_val(&BLOCKS),
        size_of_val(&CASES),
        size_of_val(&CASE_EXTENTS),
    ];
    assert!(sizes.iter().sum::<usize>() <= 5 * 1024);
}
