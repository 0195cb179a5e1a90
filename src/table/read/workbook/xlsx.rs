//! Excel's workbooks, cell by cell: a whole range would take room for its empty cells too.

use std::borrow::Cow;
use std::io::Cursor;

use calamine::{DataRef, Dimensions, Reader, SheetType, Xlsx};

use super::{Sheets, broken, date};
use crate::diagnostic::Result;
use crate::table::Flaw;

pub fn read(bytes: &[u8], sheets: &mut Sheets) -> Result<()> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(broken)?;
    for sheet in workbook.sheets_metadata().to_vec() {
        if sheet.typ != SheetType::WorkSheet {
            continue;
        }
        let mut reader = workbook.worksheet_cells_reader(&sheet.name).map_err(broken)?;
        let (mut last_row, mut filled_rows, mut has_empty_cells) = (0, Vec::new(), false);
        while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(broken)? {
            let (row, column) = cell.get_position();
            if std::mem::replace(&mut last_row, row) != row {
                sheets.end_row();
            }
            match cell.get_value() {
                DataRef::Empty => has_empty_cells = true,
                _ if filled_rows.last() == Some(&row) => {}
                _ => filled_rows.push(row),
            }
            let format = reader.styles().get(style).and_then(|style| style.number_format.as_ref());
            sheets.push(
                column as usize,
                &shown(cell.get_value(), format.map_or("", |format| &format.format_code)),
            )?;
        }
        drop(reader);
        sheets.end_row();
        // Each of these reads the sheet again, and only a gap can hide what they look for.
        if has_empty_cells {
            let formula = unsaved_formula(&mut workbook, &sheet.name)?;
            sheets.flaw = formula.map(|formula| (Flaw::Formula, format!("={formula}")));
        }
        if has_empty_cells || sheets.has_gaps() {
            let merged = workbook.merge_cells_by_sheet_name(&sheet.name).map_err(broken)?;
            let covered_row = |area: &Dimensions| {
                let below = filled_rows.partition_point(|&row| row <= area.start.0);
                filled_rows.get(below).filter(|&&row| row <= area.end.0)
            };
            if let Some(&row) = merged.iter().find_map(covered_row) {
                sheets.refuse_merged(row as usize);
            }
        }
        sheets.end_sheet(sheet.name);
    }
    Ok(())
}

/// A script that writes a workbook leaves its formulas for a spreadsheet program to work out.
fn unsaved_formula(workbook: &mut Xlsx<Cursor<&[u8]>>, sheet: &str) -> Result<Option<String>> {
    let mut reader = workbook.worksheet_cells_reader(sheet).map_err(broken)?;
    while let Some(cell) = reader.next_cell_with_formula().map_err(broken)? {
        if cell.value == DataRef::Empty && cell.formula.is_some() {
            return Ok(cell.formula);
        }
    }
    Ok(None)
}

fn shown<'a>(value: &'a DataRef, format: &str) -> Cow<'a, str> {
    match value {
        DataRef::Empty => "".into(),
        DataRef::SharedString(text) => (*text).into(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.into(),
        DataRef::Int(value) => number(*value as f64, format).into(),
        DataRef::Float(value) => number(*value, format).into(),
        DataRef::Bool(value) => if *value { "TRUE" } else { "FALSE" }.into(),
        DataRef::Error(error) => error.to_string().into(),
        DataRef::DateTime(time) if time.is_duration() || time.as_f64() < 1.0 => {
            let minutes = (time.as_f64() * 24.0 * 60.0).round() as i64;
            format!("{}:{:02}", minutes / 60, minutes % 60).into()
        }
        DataRef::DateTime(time) => {
            let (year, month, day, ..) = time.to_ymd_hms_milli();
            date(year, month, day).into()
        }
    }
}

/// A number with the percent sign or the unit that its format gives it, as in `0 "gp"`.
fn number(value: f64, format: &str) -> String {
    let unit = format.strip_suffix('"').and_then(|format| format.rsplit('"').next()).map(str::trim);
    match unit {
        Some(unit) => format!("{} {unit}", without_noise(value)),
        None if format.ends_with('%') && !format.ends_with("\\%") => {
            format!("{}%", without_noise(value * 100.0))
        }
        None => without_noise(value).to_string(),
    }
}

/// Spreadsheets show 15 digits, which hides that 0.07 × 100 is not quite 7.
fn without_noise(value: f64) -> f64 {
    if value.fract() == 0.0 { value } else { format!("{value:.14e}").parse().unwrap_or(value) }
}
