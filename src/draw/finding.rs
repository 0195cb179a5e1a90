//! From what a user calls a table to the file that holds it.

use std::path::Path;

use super::Tables;
use crate::diagnostic::{Error, Result};
use crate::table::find_in_folder;

#[derive(Debug, thiserror::Error, miette::Diagnostic)]
#[error("{0} is a folder")]
#[diagnostic(help("name a table after it, or name one of its files"))]
struct NoName(String);

impl Tables {
    /// Opens a file, `FILE#NAME`, or the file in a folder that holds the table called `name`.
    /// Gives the name to use for [`Draw::table`](super::Draw::table) too.
    pub fn find(place: &Path, name: Option<&str>) -> Result<(Self, Option<String>)> {
        let (path, name) = match (split_name(place), name) {
            (Some((file, start)), Some(rest)) => (file, Some(format!("{start} {rest}"))),
            (Some((file, name)), None) => (file, Some(name.into())),
            (None, name) => (place, name.map(String::from)),
        };
        if path == "-" || !path.is_dir() {
            return Ok((Self::open(path)?, name));
        }
        let name = name.ok_or_else(|| Error::new(NoName(path.display().to_string())))?;
        let (document, reader, name) = find_in_folder(path, &name)?;
        Ok((Self::on_disk(document, reader), Some(name)))
    }
}

/// Files and tables may both have `#` in their names, so the longest file that is there is taken.
fn split_name(place: &Path) -> Option<(&Path, &str)> {
    let place = place.to_str().filter(|text| text.contains('#') && !place.exists())?;
    let splits = place.rmatch_indices('#').map(|(at, _)| (Path::new(&place[..at]), &place[at + 1..]));
    splits.into_iter().find(|(file, _)| file.exists())
}
