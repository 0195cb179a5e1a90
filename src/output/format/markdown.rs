//! Markdown pipe tables.

use super::{Buffer, Delimiters, Dialect, Frame, Grid, Page};
use crate::diagnostic::Result;

pub struct Markdown;

impl Dialect for Markdown {
    fn delimiters(&self) -> Delimiters {
        Delimiters { open: "| ", separator: " | ", close: " |\n" }
    }

    fn escape(&self, text: &str, out: &mut Buffer) {
        let mut written = 0;
        for (at, byte) in text.bytes().enumerate() {
            let starts_link = byte == b'(' && text[..at].ends_with(']');
            if starts_link || matches!(byte, b'|' | b'\\' | b'<' | b'*' | b'`' | b'_' | b'~' | b'&') {
                out.push(&text[written..at]);
                out.push("\\");
                written = at;
            }
        }
        out.push(&text[written..]);
    }

    fn heading(&self, grid: &Grid, is_first: bool, page: &mut Page) -> Result<()> {
        if !is_first || grid.follows_another {
            page.push("\n");
        }
        if let Some(label) = grid.label.filter(|label| is_first && label.is_first) {
            page.push(&format!("**{}**\n\n", self.escaped(label.text)));
        }
        let columns = if grid.show { 1 } else { grid.columns };
        if columns == 1 {
            page.push(&format!("| {} ", self.escaped(grid.roll)));
        } else {
            for column in 1..=columns {
                page.push(&format!("| {column} "));
                page.make_room()?;
            }
        }
        let last =
            if grid.show { Some("| Dice ") } else { (grid.total && columns > 1).then_some("| Total ") };
        page.push(last.unwrap_or_default());
        page.push("|\n");
        self.under_header(columns.saturating_add(last.is_some().into()), page)
    }

    fn frame(&self, _grid: &Grid) -> Frame {
        Frame { before_column_total: "| = ".into(), ..self.delimiters().frame("") }
    }

    fn under_header(&self, columns: u64, page: &mut Page) -> Result<()> {
        for _ in 0..columns {
            page.push("| --- ");
            page.make_room()?;
        }
        page.push("|\n");
        Ok(())
    }
}
