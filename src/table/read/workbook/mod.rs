//! Workbooks: a table on each sheet. They have no text, so one is written for messages to quote.

mod ods;
mod xlsx;

use std::fmt::Display;
use std::io::{self, Cursor, Read};
use std::path::Path;

use zip::ZipArchive;

use crate::diagnostic::{Error, Result, Source};
use crate::limits::{self, Limit};
use crate::table::{Cells, Flaw, Layout, Table};

#[derive(Debug, thiserror::Error, miette::Diagnostic)]
#[error("this workbook cannot be read: {0}")]
#[diagnostic(help("open it in a spreadsheet program, and save it again without a password"))]
struct Broken(String);

fn broken(cause: impl Display) -> Error {
    Error::new(Broken(cause.to_string()))
}

pub fn xlsx(bytes: &[u8], path: &Path) -> Result<(Source, Vec<Table>)> {
    read(bytes, path, xlsx::read)
}

pub fn ods(bytes: &[u8], path: &Path) -> Result<(Source, Vec<Table>)> {
    read(bytes, path, ods::read)
}

fn read(
    bytes: &[u8],
    path: &Path,
    fill: fn(&[u8], &mut Sheets) -> Result<()>,
) -> Result<(Source, Vec<Table>)> {
    let mut sheets = Sheets::default();
    check_size(bytes)
        .and_then(|()| fill(bytes, &mut sheets))
        .map_err(|error| error.concerning(path.display()))?;
    Ok((Source::named(path, sheets.text), sheets.tables))
}

/// The sizes that an archive states may be false, so it is unpacked to be measured.
fn check_size(bytes: &[u8]) -> Result<()> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(broken)?;
    let mut room = limits::WORKBOOK_BYTES as u64;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(broken)?;
        let size = io::copy(&mut part.take(room + 1), &mut io::sink()).map_err(broken)?;
        room = room.checked_sub(size).ok_or_else(|| Error::new(Limit::Workbook))?;
    }
    Ok(())
}

/// A spreadsheet turns the key `1-3` into a date. Written so, it is refused among keys.
fn date(year: impl Display, month: u8, day: u8) -> String {
    const MONTHS: [&str; 12] =
        ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
    format!("{day}-{}-{year}", MONTHS[usize::from(month.clamp(1, 12)) - 1])
}

#[derive(Default)]
struct Sheets {
    tables: Vec<Table>,
    /// A line for each row.
    text: String,
    cells: Cells,
    row_offset: usize,
    width: usize,
    /// Why this sheet is refused, and the line to show for it.
    flaw: Option<(Flaw, String)>,
}

impl Sheets {
    fn push(&mut self, column: usize, cell: &str) -> Result<()> {
        if cell.is_empty() {
            return Ok(());
        }
        if column >= limits::COLUMNS {
            return Err(Error::new(Limit::Columns));
        }
        while self.width < column {
            self.write("");
        }
        self.write(cell);
        // Shared and repeated cells take more room here than in the file.
        if self.text.len() > limits::WORKBOOK_BYTES { Err(Error::new(Limit::Workbook)) } else { Ok(()) }
    }

    fn write(&mut self, cell: &str) {
        self.cells.push(cell);
        if self.width > 0 {
            self.text.push_str(" | ");
        }
        cell.split(['\n', '\r']).for_each(|line| self.text.push_str(line));
        self.width += 1;
    }

    fn end_row(&mut self) {
        if std::mem::take(&mut self.width) > 0 {
            self.cells.end_row(self.row_offset);
            self.text.push('\n');
            self.row_offset = self.text.len();
        }
    }

    /// `row` counts from 0. Its text is in a cell above, so it would roll without it.
    fn refuse_merged(&mut self, row: usize) {
        self.flaw.get_or_insert((Flaw::MergedRows, format!("row {}", row.saturating_add(1))));
    }

    fn has_gaps(&self) -> bool {
        self.cells.rows().any(|row| row.filled().count() != self.cells.row(0).filled().count())
    }

    fn end_sheet(&mut self, name: String) {
        self.end_row();
        let mut layout = Layout::Spreadsheet { is_even: true };
        if let Some((flaw, line)) = self.flaw.take() {
            (layout, self.cells) = (Layout::Flawed(flaw), Cells::default());
            self.write(&line);
            self.end_row();
        }
        let cells = std::mem::take(&mut self.cells);
        if cells.len() > 0 {
            self.tables.push(Table::new(name, layout, cells));
        }
    }
}
