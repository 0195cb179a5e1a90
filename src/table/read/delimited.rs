//! CSV and TSV.

use std::collections::BTreeSet;

use csv::{Reader, ReaderBuilder, StringRecord};

use crate::diagnostic::Source;
use crate::diagnostic::{Error, Result, Span};
use crate::table::problem::Problem;
use crate::table::{Cells, Layout, Table};

/// As a separator, it makes each line one cell: no text has it.
const NONE: u8 = 0;

/// Of separators that fit as well as one another, the first is taken.
pub fn read(source: &Source, separators: &[u8], name: String) -> Result<Vec<Table>> {
    let text = &source.text;
    let fits = separators.iter().rev().filter_map(|&separator| Some((fit(text, separator)?, separator)));
    let mut reader = reader(text, fits.max_by_key(|(fit, _)| *fit).map_or(NONE, |(_, separator)| separator));
    let (mut cells, mut record, mut start) = (Cells::default(), StringRecord::new(), 0);
    let mut widths = BTreeSet::new();
    while reader
        .read_record(&mut record)
        .map_err(|cause| Error::plain(cause, "save the table as CSV again"))?
    {
        let end = reader.position().byte() as usize;
        let written = Span { start, end }.of(text).trim_start_matches('\n');
        let offset = end - written.len();
        if written.trim_end().contains('\n') && written.matches('"').count() % 2 == 1 {
            return Err(source.locate(Error::at(Span { start: offset, end }, Problem::UnclosedQuote)));
        }
        // A table that was copied out of a chat or a note may still have its fence.
        if !written.starts_with("```") {
            cells.push_row(&record, offset);
            widths.extend((record.len() > 1).then_some(record.len()));
        }
        start = end;
    }
    Ok(vec![Table::new(name, Layout::Spreadsheet { is_even: widths.len() <= 1 }, cells)])
}

fn reader(text: &str, separator: u8) -> Reader<&[u8]> {
    // In typed text, `"Run!" she says` is not a quoted cell.
    let is_speech = |cell: &str| {
        cell.strip_prefix('"')
            .is_some_and(|rest| rest.replace("\"\"", "").trim_end().trim_end_matches('"').contains('"'))
    };
    let is_typed = matches!(separator, b'\t' | NONE) && text.split(['\t', '\n']).any(is_speech);
    ReaderBuilder::new()
        .quoting(!is_typed)
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes())
}

/// How many of the first rows a separator splits alike, and whether it splits the very first. A
/// title may stand above the header, so no one line can decide. `None` if it splits too few.
fn fit(text: &str, separator: u8) -> Option<(usize, bool)> {
    let widths: Vec<_> =
        reader(text, separator).byte_records().flatten().take(50).map(|row| row.len()).collect();
    let count = |wanted: usize| widths.iter().filter(|&&width| width == wanted).count();
    let alike = widths.iter().filter(|&&width| width > 1).map(|&width| count(width)).max()?;
    let titles = widths.iter().take_while(|&&width| width == 1).count();
    let splits_all_the_rest = alike > 1 && titles + alike == widths.len();
    (titles == 0 || splits_all_the_rest || 2 * alike > widths.len()).then_some((alike, titles == 0))
}
