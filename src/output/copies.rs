//! Writes the copies of a note.

use std::ops::Range;

use super::{Page, RowWriter};
use crate::diagnostic::Result;
use crate::eval::Batch;
use crate::number::Precision;

/// What every copy has in common.
#[derive(Default)]
pub struct Form {
    /// The text before each blank, and the column that fills it.
    pub blanks: Vec<(String, usize)>,
    pub end: String,
}

impl Form {
    pub fn end_lines_with_crlf(&mut self) {
        let texts = self.blanks.iter_mut().map(|(before, _)| before).chain([&mut self.end]);
        texts.for_each(|text| *text = text.replace('\n', "\r\n"));
    }
}

pub struct CopyWriter<'a> {
    copy: &'a Form,
    precision: Precision,
    is_first: bool,
}

impl<'a> CopyWriter<'a> {
    pub fn new(copy: &'a Form, precision: Precision, first: u64) -> Self {
        Self { copy, precision, is_first: first == 0 }
    }
}

impl RowWriter for CopyWriter<'_> {
    fn group(&self) -> Option<u64> {
        Some(1)
    }

    fn bytes_a_row(&self) -> u64 {
        (self.copy.blanks.iter().map(|(before, _)| before.len() + 16).sum::<usize>()
            + self.copy.end.len()
            + 1) as u64
    }

    fn write(&mut self, batch: &Batch, rows: Range<usize>, page: &mut Page) -> Result<()> {
        let mut scratch = String::new();
        let empty_line = if self.copy.end.ends_with("\r\n") { "\r\n" } else { "\n" };
        for row in rows {
            page.push(if std::mem::take(&mut self.is_first) { "" } else { empty_line });
            for (before, column) in &self.copy.blanks {
                let column = &batch.columns[*column];
                page.push(before);
                match column.ids().get(row) {
                    Some(&text) => page.push(batch.texts.get(text, &mut scratch)),
                    None => page.number(column.values.get(row), self.precision, 0),
                }
                page.make_room()?;
            }
            page.push(&self.copy.end);
            page.make_room()?;
        }
        Ok(())
    }
}
