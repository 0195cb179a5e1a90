//! Writes rows of named fields: sheets, draws from tables, and lists of odds.

use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use super::slots::Slot;
use super::{Buffer, Dialect, Format, Page};
use crate::diagnostic::Result;
use crate::eval::{Batch, Column, Values};
use crate::number::Precision;
use crate::text::printable;

/// The name of the field that holds dice as JSON. No printed column of a sheet can have it.
const DICE_FIELD: &str = "_dice";

/// Which columns of a batch are written, and how.
#[derive(Clone, Debug, Default)]
pub struct Records {
    names: Vec<String>,
    fields: Vec<Field>,
}

#[derive(Clone, Copy, Debug)]
struct Field {
    column: usize,
    precision: Precision,
    /// Whether it is text that is written as it is.
    is_raw: bool,
}

impl Records {
    /// The first columns of a batch, in order, which hold text.
    pub fn of_texts(names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut records = Self::default();
        for (column, name) in names.into_iter().enumerate() {
            records.add(name.as_ref(), column, Precision::default());
        }
        records
    }

    pub fn add(&mut self, name: &str, column: usize, precision: Precision) {
        self.names.push(name.into());
        self.fields.push(Field { column, precision, is_raw: false });
    }

    /// Adds the field of `--show`.
    pub fn add_dice(&mut self, column: usize, format: Format) {
        let is_raw = format == Format::Json;
        self.names.push(if is_raw { DICE_FIELD } else { "dice" }.into());
        self.fields.push(Field { column, precision: Precision::default(), is_raw });
    }

    /// The columns that are written, each with its precision.
    pub fn columns(&self) -> impl Iterator<Item = (usize, Precision)> {
        self.fields.iter().map(|field| (field.column, field.precision))
    }
}

pub struct RecordWriter<'a> {
    records: &'a Records,
    format: Format,
    dialect: &'static dyn Dialect,
    open: String,
    slots: Vec<Slot>,
    /// For each field, whether it is aligned to the right.
    is_number: Vec<bool>,
}

impl<'a> RecordWriter<'a> {
    pub fn new(records: &'a Records, format: Format) -> Self {
        let dialect = format.dialect();
        let mut gaps = dialect.field_gaps(&records.names).into_iter();
        let open = gaps.next().unwrap_or_default();
        let slots = gaps.map(|after| Slot::new(0, after)).collect();
        Self { records, format, dialect, open, slots, is_number: vec![false; records.fields.len()] }
    }

    /// Makes the columns wide enough for their names, if `headed`, and for the samples.
    pub fn align(&mut self, samples: &[&Batch], headed: bool) {
        /// One long cell must not pad every other row.
        const WIDEST: usize = 60;
        let (mut scratch, last) = (Buffer::default(), self.slots.len().saturating_sub(1));
        for (index, (field, name)) in self.records.fields.iter().zip(&self.records.names).enumerate() {
            let mut width = if headed { printable(name).width() } else { 0 };
            for batch in samples.iter().filter(|batch| batch.len > 0) {
                let widths: Vec<usize> = match &batch.columns[field.column] {
                    Column::Texts(texts) => texts.iter().map(|text| text.width()).collect(),
                    Column::Numbers(values) => {
                        self.is_number[index] = true;
                        values.iter().map(|value| scratch.width_of(value, field.precision)).collect()
                    }
                };
                width = widths.into_iter().take(batch.len).fold(width, usize::max).min(WIDEST);
            }
            let is_unpadded = index == last && !self.is_number[index];
            self.slots[index] = Slot::new(
                if is_unpadded { 0 } else { width },
                if index == last { "\n" } else { "  " }.into(),
            );
        }
    }

    /// About how much one row takes to write.
    pub fn bytes_a_row(&self) -> u64 {
        (self.open.len() + self.slots.iter().map(Slot::bytes).sum::<usize>()) as u64
    }

    /// JSON names the fields in every row instead.
    pub fn header(&self, page: &mut Page) -> Result<()> {
        if self.format == Format::Json {
            return Ok(());
        }
        page.push(&self.open);
        for (index, name) in self.records.names.iter().enumerate() {
            self.text(&printable(name), index, page);
            page.push(&self.slots[index].after);
        }
        self.dialect.under_header(self.slots.len() as u64, page)
    }

    #[inline(always)]
    fn text(&self, text: &str, field: usize, out: &mut Buffer) {
        let padding = match self.slots[field].width {
            0 if self.format == Format::Text => return out.push(text),
            0 => return self.dialect.escape(text, out),
            width => width.saturating_sub(text.width()),
        };
        out.spaces(if self.is_number[field] { padding } else { 0 });
        self.dialect.escape(text, out);
        out.spaces(if self.is_number[field] { 0 } else { padding });
    }

    pub fn write(&self, batch: &Batch, rows: Range<usize>, page: &mut Page) -> Result<()> {
        let fields = &self.records.fields;
        let small = |field: &Field| match &batch.columns[field.column] {
            Column::Numbers(Values::Small(values)) if field.precision.leaves_whole_numbers() => {
                Some(&values[..])
            }
            _ => None,
        };
        if let Some(columns) = fields.iter().map(small).collect::<Option<Vec<_>>>() {
            return self.write_small(&columns, rows, page);
        }
        for row in rows {
            page.push(&self.open);
            for (index, (field, slot)) in fields.iter().zip(&self.slots).enumerate() {
                match &batch.columns[field.column] {
                    Column::Numbers(values) => page.number(values.get(row), field.precision, slot.width),
                    Column::Texts(texts) if field.is_raw && texts[row].is_empty() => page.push("{}"),
                    Column::Texts(texts) if field.is_raw => page.push(&texts[row]),
                    Column::Texts(texts) => self.text(&texts[row], index, page),
                }
                page.push(&slot.after);
            }
            page.make_room()?;
        }
        Ok(())
    }

    fn write_small(&self, columns: &[&[i32]], rows: Range<usize>, page: &mut Page) -> Result<()> {
        let bytes = self.bytes_a_row() as usize;
        for row in rows {
            page.push(&self.open);
            page.wholes(columns.iter().map(|column| column[row]).zip(&self.slots), bytes);
            page.make_room()?;
        }
        Ok(())
    }
}
