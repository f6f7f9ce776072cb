//! A report as one HTML file that needs no other.

use std::ops::Range;

use html_escape::encode_text;
use nerlet::host::corpus::Span;
use nerlet::host::eval::{Comparison, Mistake};

use super::FAULTS;
use crate::grid::Grid;

/// Tokens that are shown on each side of a mistake.
const CONTEXT: usize = 8;
/// The most mistakes of each kind that are shown. A browser chokes on many more.
const MAX_SHOWN: usize = 1000;
const COLOURS: u8 = 6;

pub fn render(comparison: &Comparison, summary: &[Grid], details: &[Grid]) -> String {
    let mut page = String::from(include_str!("page.html"));
    let [summary, details] =
        [summary, details].map(|all| String::from_iter(all.iter().map(Grid::to_html)));
    page += &format!(
        "<h2>Scores</h2>\n<section>\n{summary}</section>\n\
         <details><summary>By token, by group, and the confusion matrix</summary>\n\
         <section>\n{details}</section></details>\n<h2>Mistakes</h2>\n"
    );
    let mistakes = comparison.mistakes();
    for (fault, name) in FAULTS {
        let alike = Vec::from_iter(mistakes.iter().filter(|mistake| mistake.fault == fault));
        let shown = &alike[..alike.len().min(MAX_SHOWN)];
        let cut = if shown.len() < alike.len() {
            format!(", the first {MAX_SHOWN} shown")
        } else {
            String::new()
        };
        page += &format!("<details open><summary>{name}: {}{cut}</summary>\n", alike.len());
        for same in shown.chunk_by(|a, b| a.sentence == b.sentence) {
            let spaced = comparison.corpus.sentences[same[0].sentence].text();
            page.extend(same.iter().map(|mistake| in_context(comparison, mistake, &spaced)));
        }
        page += "</details>\n";
    }
    page
}

/// The gold and the predicted entities of one mistake, each among the words around them.
fn in_context(
    comparison: &Comparison,
    mistake: &Mistake,
    (text, tokens): &(String, Vec<Range<usize>>),
) -> String {
    let Range { start, end } = mistake.tokens;
    let (first, last) = (start.saturating_sub(CONTEXT), (end + CONTEXT).min(tokens.len()) - 1);
    let excerpt = |spans: &[Span]| {
        let (mut html, mut done) =
            (String::from(if first > 0 { "… " } else { "" }), tokens[first].start);
        for span in spans.iter().filter(|span| (start..end).contains(&span.start)) {
            let bytes = tokens[span.start].start..tokens[span.end - 1].end;
            html += &encode_text(&text[std::mem::replace(&mut done, bytes.end)..bytes.start]);
            let kind = encode_text(&comparison.types[usize::from(span.kind)]);
            let (colour, words) = (span.kind % COLOURS, encode_text(&text[bytes]));
            html += &format!(
                "<mark class=\"c{colour}\">{words}<small dir=\"auto\">{kind}</small></mark>"
            );
        }
        html += &encode_text(&text[done..tokens[last].end]);
        html + if last + 1 < tokens.len() { " …" } else { "" }
    };
    let [gold, found] =
        [&comparison.gold, &comparison.found].map(|all| excerpt(&all[mistake.sentence]));
    let direction = direction(&text[tokens[first].start..tokens[last].end]);
    let place = comparison.corpus.place(&comparison.corpus.sentences[mistake.sentence]);
    format!(
        "<figure><figcaption>{}</figcaption>\
         <b>gold</b><p dir=\"{direction}\">{gold}</p><b>found</b><p dir=\"{direction}\">{found}</p></figure>\n",
        encode_text(&place)
    )
}

/// The direction of most letters. A browser goes by the first, which in Urdu may well be Latin.
fn direction(text: &str) -> &'static str {
    let votes = text.chars().filter(|c| c.is_alphabetic()).map(|letter| match letter {
        '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fefc}' => 1,
        _ => -1,
    });
    if votes.sum::<i64>() > 0 { "rtl" } else { "ltr" }
}
