//! Prints `src/text/tables.rs` from ICU's Unicode data.
//!
//! The tables are part of the model format, so they are regenerated only for a new format version:
//!
//! ```sh
//! cargo run --example unicode_tables > tables.rs && mv tables.rs src/text/tables.rs
//! ```

use icu_casemap::CaseMapper;
use icu_properties::props::{
    DefaultIgnorableCodePoint, GeneralCategory as Category, LineBreak, Script, SentenceTerminal,
};
use icu_properties::{CodePointMapData, CodePointSetData};
use nerlet::Class;

const PLANE_SIZE: u32 = 0x1_0000;

/// The class of an assigned character.
fn classify(c: char) -> Option<Class> {
    let category = CodePointMapData::<Category>::new().get(c);
    Some(match c {
        '\n' | '\r' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}' => Class::Newline,
        '\u{200b}' => Class::Space,
        '\'' | '`' | '´' | '‘' | '’' | 'ʼ' => Class::Apostrophe,
        '"' => Class::Closer,
        '…' => Class::Stop,
        'ー' | 'ｰ' => Class::Katakana,
        '\u{fe00}'..='\u{fe0f}' => Class::Mark,
        _ if CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(c) => Class::Invisible,
        _ if CodePointSetData::new::<SentenceTerminal>().contains(c) => Class::Stop,
        _ => match category {
            Category::Unassigned => return None,
            Category::Control | Category::SpaceSeparator => Class::Space,
            Category::NonspacingMark | Category::SpacingMark | Category::EnclosingMark => {
                mark_class(c)
            }
            Category::DecimalNumber => Class::Digit,
            Category::UppercaseLetter | Category::TitlecaseLetter => Class::Upper,
            Category::LowercaseLetter => Class::Lower,
            Category::OtherLetter | Category::ModifierLetter | Category::LetterNumber => {
                uncased_class(c)
            }
            Category::ClosePunctuation | Category::FinalPunctuation => Class::Closer,
            _ => Class::Symbol,
        },
    })
}

/// The vowel signs of Indic scripts count as letters: they join words all the same, and the
/// tables come out much smaller.
fn mark_class(c: char) -> Class {
    let script = CodePointMapData::<Script>::new().get(c);
    let optional = [Script::Inherited, Script::Arabic, Script::Hebrew, Script::Cyrillic];
    if optional.contains(&script) || uncased_class(c) != Class::Letter {
        Class::Mark
    } else {
        Class::Letter
    }
}

fn uncased_class(c: char) -> Class {
    match CodePointMapData::<Script>::new().get(c) {
        Script::Hiragana => Class::Hiragana,
        Script::Katakana => Class::Katakana,
        Script::Han | Script::Bopomofo | Script::Yi => Class::Unspaced,
        Script::Latin => Class::Lower,
        _ if CodePointMapData::<LineBreak>::new().get(c) == LineBreak::ComplexContext => {
            Class::Unspaced
        }
        _ => Class::Letter,
    }
}

fn intern<T: PartialEq>(seen: &mut Vec<T>, item: T) -> u8 {
    let index = seen.iter().position(|other| *other == item).unwrap_or_else(|| {
        seen.push(item);
        seen.len() - 1
    });
    u8::try_from(index).expect("at most 256 distinct entries")
}

/// Runs of `[first, last, step, delta]` whose simple case fold keeps the UTF-8 length.
fn case_runs() -> Vec<[u16; 4]> {
    let mut runs: Vec<[u16; 4]> = Vec::new();
    for c in (0x80..PLANE_SIZE).filter_map(char::from_u32) {
        let folded = CaseMapper::new().simple_fold(c);
        if folded == c || folded.len_utf8() != c.len_utf8() {
            continue;
        }
        let (code, delta) = (c as u16, (folded as u16).wrapping_sub(c as u16));
        match runs.last_mut() {
            Some([first, last, step, shared])
                if *shared == delta
                    && (code - *last == *step || (first == last && code - *last == 2)) =>
            {
                (*step, *last) = (code - *last, code);
            }
            _ => runs.push([code, code, 1, delta]),
        }
    }
    runs
}

fn print_table<T: std::fmt::Debug>(doc: &str, name: &str, item: &str, items: &[T], across: usize) {
    println!("\n/// {doc}\npub(super) static {name}: [{item}; {}] = [", items.len());
    for line in items.chunks(across) {
        let cells: Vec<String> = line.iter().map(|cell| format!("{cell:?},")).collect();
        println!("    {}", cells.join(" "));
    }
    println!("];");
}

fn main() {
    // An unassigned code point takes the class before it, which makes more blocks alike.
    let mut previous = Class::Space;
    let classes: Vec<u8> = (0..PLANE_SIZE)
        .map(|code| {
            previous = char::from_u32(code).and_then(classify).unwrap_or(previous);
            previous as u8
        })
        .collect();

    let (mut blocks, mut pages) = (Vec::new(), Vec::new());
    let mut pack = |block: &[u8]| {
        let pairs: Vec<u8> = block.chunks(2).map(|pair| pair[0] | pair[1] << 4).collect();
        intern(&mut blocks, pairs)
    };
    let plane: Vec<u8> = classes
        .chunks(256)
        .map(|page| intern(&mut pages, page.chunks(16).map(&mut pack).collect::<Vec<u8>>()))
        .collect();

    println!("//! Unicode tables, generated by `examples/unicode_tables.rs`. Do not edit.");
    print_table("The class of each ASCII character.", "ASCII", "u8", &classes[..128], 16);
    print_table("The page of each 256 code points below U+10000.", "PLANE", "u8", &plane, 16);
    print_table("The block of each 16 code points of a page.", "PAGES", "[u8; 16]", &pages, 1);
    print_table("Sixteen classes, low nibble first.", "BLOCKS", "[u8; 8]", &blocks, 2);
    let runs = case_runs();
    let starts = Vec::from_iter(runs.iter().map(|&[first, .., delta]| [first, delta]));
    let extents = runs.iter().map(|&[first, last, step, _]| (last - first) / step * 2 + step - 1);
    let doc = "Each run of letters that fold alike: the first, and what folding adds.";
    print_table(doc, "CASES", "[u16; 2]", &starts, 6);
    let doc = "For each run, twice its letters after the first, plus one if they are two apart.";
    print_table(doc, "CASE_EXTENTS", "u8", &Vec::from_iter(extents), 16);
}
