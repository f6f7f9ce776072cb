//! Tables of figures, for a terminal or a page.

use html_escape::encode_text;
use unicode_width::UnicodeWidthStr;

/// A header and some rows. The first column holds names, and the others numbers.
pub struct Grid(Vec<Vec<String>>);

impl Grid {
    pub fn new(title: &str, columns: impl IntoIterator<Item = impl ToString>) -> Self {
        let mut grid = Self(Vec::new());
        grid.row(title, columns);
        grid
    }

    pub fn row(&mut self, name: &str, cells: impl IntoIterator<Item = impl ToString>) {
        let cells = cells.into_iter().map(|cell| cell.to_string());
        self.0.push(std::iter::once(name.to_owned()).chain(cells).collect());
    }

    fn to_text(&self) -> String {
        let width =
            |at| self.0.iter().filter_map(|row| row.get(at)).map(|c: &String| c.width()).max();
        let widths = Vec::from_iter((0..).map_while(width));
        let mut text = String::new();
        for row in &self.0 {
            for (at, (cell, width)) in row.iter().zip(&widths).enumerate() {
                let padding = " ".repeat(width - cell.width());
                text.extend(if at == 0 { [cell, &padding, ""] } else { ["  ", &padding, cell] });
            }
            text.push('\n');
        }
        text
    }

    pub fn to_html(&self) -> String {
        let rows = self.0.iter().enumerate().map(|(number, row)| {
            let tag = if number == 0 { "th" } else { "td" };
            let cells = row.iter().map(|cell| format!("<{tag}>{}</{tag}>", encode_text(cell)));
            format!("<tr>{}</tr>\n", String::from_iter(cells))
        });
        format!("<table>\n{}</table>\n", String::from_iter(rows))
    }
}

/// Writes `grids` to standard output, with a blank line between them.
pub fn print(grids: &[Grid]) -> std::io::Result<()> {
    crate::terminal::print(&Vec::from_iter(grids.iter().map(Grid::to_text)).join("\n"))
}
