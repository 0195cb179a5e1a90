//! From a file to cells: one reader for each format.

mod delimited;
mod html;
mod markdown;
mod plain;

use std::path::Path;

use super::Table;
use super::problem::Problem;
use crate::diagnostic::{Error, Result, Source};

/// It is given the name for a table that has none of its own.
type Read = fn(&mut Source, String) -> Result<Vec<Table>>;

const READERS: [(&[&str], Read); 4] = [
    (&["md", "markdown"], |source, name| markdown::read(&mut source.text, name)),
    (&["csv", "tsv", "tab"], |source, name| delimited::read(source, b"\t;,", name)),
    (&["html", "htm"], |source, name| html::read(source, name)),
    (&["txt"], by_contents),
];

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn reader(path: &Path) -> Option<Read> {
    READERS.iter().find(|(extensions, _)| extensions.contains(&&*extension(path))).map(|(_, read)| *read)
}

/// Whether a link may take this for the name of a file of tables.
pub fn has_table_extension(path: &Path) -> bool {
    reader(path).is_some()
}

pub fn tables(source: &mut Source) -> Result<Vec<Table>> {
    let path = source.path.clone().unwrap_or_default();
    reader(&path).unwrap_or(by_contents)(
        source,
        path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
    )
}

fn by_contents(source: &mut Source, name: String) -> Result<Vec<Table>> {
    match &source.text {
        text if markdown::has_table(text) => markdown::read(&mut source.text, name),
        text if html::has_table(text) => html::read(source, name),
        text if plain::has_tabs_throughout(text) => delimited::read(source, b"\t", name),
        _ => Ok(plain::read(source, name)),
    }
}

pub fn refuse_unsupported(path: &Path) -> Result<()> {
    let format = match &*extension(path) {
        "xlsx" | "xlsm" | "xls" | "ods" | "numbers" => "a workbook",
        "docx" | "doc" | "odt" | "rtf" | "pdf" => "a word processor's document",
        "json" | "yaml" | "yml" | "xml" => "structured data",
        _ => return Ok(()),
    };
    Err(Error::new(Problem::Unsupported(format)).concerning(path.display()))
}
