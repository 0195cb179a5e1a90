//! OpenDocument workbooks, whose XML holds each cell as it is shown. Calamine drops the percent
//! signs, and writes out gigabytes of repeated cells before a limit can be checked.

use std::io::{self, Cursor};

use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::{Sheets, broken, date};
use crate::diagnostic::{Error, Result};
use crate::limits::{self, Limit};

type Xml<'a> = quick_xml::Reader<&'a [u8]>;

pub fn read(bytes: &[u8], sheets: &mut Sheets) -> Result<()> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(broken)?;
    let content = io::read_to_string(archive.by_name("content.xml").map_err(broken)?).map_err(broken)?;
    let mut xml = Xml::from_str(&content);
    xml.config_mut().expand_empty_elements = true;
    let (mut name, mut next_row, mut merged_until) = (None, 0_usize, 0);
    loop {
        match xml.read_event().map_err(broken)? {
            Event::Start(tag) if tag.name().as_ref() == "table:table" => {
                name = Some(attribute(&tag, "table:name")?.unwrap_or_default());
                (next_row, merged_until) = (0, 0);
            }
            Event::Start(tag) if tag.name().as_ref() == "table:table-row" => {
                let Row { cells, height } = row(&mut xml)?;
                let times = repeats(&tag, "table:number-rows-repeated")?;
                if next_row < merged_until && !cells.is_empty() {
                    sheets.refuse_merged(next_row);
                }
                merged_until = merged_until.max(next_row.saturating_add(height));
                next_row = next_row.saturating_add(times);
                for _ in (0..times).take_while(|_| !cells.is_empty()) {
                    for (columns, cell) in &cells {
                        columns.clone().try_for_each(|column| sheets.push(column, cell))?;
                    }
                    sheets.end_row();
                }
            }
            Event::End(tag) if tag.name().as_ref() == "table:table" => {
                sheets.end_sheet(name.take().unwrap_or_default())
            }
            Event::Eof => return name.map_or(Ok(()), |_| Err(cut_short())),
            _ => {}
        }
    }
}

struct Row {
    /// The cells that have text, each with the columns that it fills.
    cells: Vec<(std::ops::Range<usize>, String)>,
    /// The most rows that one of them is merged across.
    height: usize,
}

fn row(xml: &mut Xml) -> Result<Row> {
    let (mut cells, mut column, mut height) = (Vec::new(), 0_usize, 1);
    loop {
        match xml.read_event().map_err(broken)? {
            Event::Start(tag) => {
                let columns = column..column.saturating_add(repeats(&tag, "table:number-columns-repeated")?);
                column = columns.end;
                let shown = text(xml)?;
                let cell =
                    attribute(&tag, "office:date-value")?.and_then(|iso| from_iso(&iso)).unwrap_or(shown);
                if !cell.is_empty() {
                    if column > limits::COLUMNS {
                        return Err(Error::new(Limit::Columns));
                    }
                    height = height.max(repeats(&tag, "table:number-rows-spanned")?);
                    cells.push((columns, cell));
                }
            }
            Event::End(_) => return Ok(Row { cells, height }),
            Event::Eof => return Err(cut_short()),
            _ => {}
        }
    }
}

/// The text up to the end of the element that has just started, without its comments.
fn text(xml: &mut Xml) -> Result<String> {
    let (mut text, mut depth) = (String::new(), 0);
    loop {
        match xml.read_event().map_err(broken)? {
            Event::Start(tag) if tag.name().as_ref() == "office:annotation" => {
                xml.read_to_end(tag.name()).map_err(broken)?;
            }
            Event::Start(tag) => {
                depth += 1;
                match tag.name().as_ref() {
                    "text:p" | "text:line-break" => text.push('\n'),
                    "text:s" | "text:tab" => text.push(' '),
                    _ => {}
                }
            }
            Event::Text(words) if depth > 0 => text.push_str(&words.xml10_content()),
            Event::GeneralRef(name) => {
                text.push_str(&unescape(&format!("&{};", name.xml10_content())).map_err(broken)?)
            }
            Event::End(_) if depth == 0 => return Ok(text.trim().into()),
            Event::End(_) => depth -= 1,
            Event::Eof => return Err(cut_short()),
            _ => {}
        }
    }
}

fn from_iso(iso: &str) -> Option<String> {
    Some(date(iso.get(..4)?, iso.get(5..7)?.parse().ok()?, iso.get(8..10)?.parse().ok()?))
}

fn attribute(tag: &BytesStart, name: &str) -> Result<Option<String>> {
    let found = tag.try_get_attribute(name).map_err(broken)?;
    found.map(|found| Ok(unescape(&found.value).map_err(broken)?.into_owned())).transpose()
}

fn repeats(tag: &BytesStart, name: &str) -> Result<usize> {
    attribute(tag, name)?
        .map_or(Ok(1), |count| count.parse::<std::num::NonZeroUsize>().map(usize::from).map_err(broken))
}

fn cut_short() -> Error {
    broken("it ends in the middle of a sheet")
}
