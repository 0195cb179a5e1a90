//! Plain text, as Dice Master wrote it.

use super::{Buffer, Delimiters, Dialect, Frame, Grid, Page};
use crate::diagnostic::Result;

pub struct Text;

/// Whether the label shares a line with the results.
fn opens_the_row(grid: &Grid) -> bool {
    let lines = grid.rows.saturating_mul(if grid.show { grid.columns } else { 1 });
    grid.label.is_some_and(|label| label.is_alone) && grid.grids == 1 && lines == 1
}

impl Dialect for Text {
    fn delimiters(&self) -> Delimiters {
        Delimiters { open: "", separator: "\t", close: "\n" }
    }

    fn escape(&self, text: &str, out: &mut Buffer) {
        out.push(text);
    }

    fn heading(&self, grid: &Grid, is_first: bool, page: &mut Page) -> Result<()> {
        match grid.label {
            _ if !is_first => page.push("\n"),
            Some(label) if label.is_first && !opens_the_row(grid) => {
                page.push(&(self.escaped(label.text) + ":\n"))
            }
            _ => {}
        }
        Ok(())
    }

    fn frame(&self, grid: &Grid) -> Frame {
        let label = grid.label.filter(|_| opens_the_row(grid));
        Frame {
            open: label.map(|label| self.escaped(label.text) + ": ").unwrap_or_default(),
            separator: if grid.is_text { "\t" } else { " " }.into(),
            before_dice: Some(" = "),
            before_row_total: " = ".into(),
            close: "\n",
            before_column_total: "= ".into(),
            after_column_total: "\n",
            ..Frame::default()
        }
    }
}
