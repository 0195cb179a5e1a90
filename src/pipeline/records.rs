//! Rows of named fields, from a cursor to the output: what sheets and tables have in common.

use std::borrow::Cow;
use std::sync::{Mutex, PoisonError};

use super::threads::Work;
use super::{Cursor, Output, Settings};
use crate::diagnostic::Result;
use crate::eval::{Batch, Column, Total, Values};
use crate::output::{Format, Lines, Page, RecordWriter, Records};
use crate::plan::Cost;

pub struct RecordRun<'a> {
    pub settings: &'a Settings,
    pub records: Records,
    pub header: bool,
    pub cost: Cost,
    /// Whether the rows can be rolled only from the first one on.
    pub is_sequential: bool,
}

/// The sums of the columns of numbers.
struct Totals(Vec<Option<Total>>);

impl Totals {
    fn add(&mut self, records: &Records, batch: &Batch, rows: std::ops::Range<usize>) {
        self.0.resize(batch.columns.len(), None);
        for (column, precision) in records.columns() {
            if let Column::Numbers(values) = &batch.columns[column] {
                self.0[column].get_or_insert_default().add(values, rows.clone(), precision);
            }
        }
    }

    fn into_row(self) -> Result<Batch<'static>> {
        let cell = |total: Option<Total>| match total {
            Some(mut total) => Ok(Column::Numbers(Values::Any(vec![total.take()?]))),
            None => Ok(Column::Texts(vec![Cow::Borrowed("")])),
        };
        let columns: Vec<_> = self.0.into_iter().map(cell).collect::<Result<_>>()?;
        Ok(Batch { len: usize::from(!columns.is_empty()), columns, ..Batch::default() })
    }
}

impl RecordRun<'_> {
    /// Writes the header. `sample` gives rows to align the columns to, if that is wanted.
    fn start<'c>(&self, output: &mut Output, sample: impl FnOnce() -> Batch<'c>) -> Result<RecordWriter<'_>> {
        let header = self.header || self.settings.format == Format::Markdown;
        let mut writer = RecordWriter::new(&self.records, self.settings.format);
        if self.settings.is_aligned() {
            let (sample, mut totals) = (sample(), Totals(Vec::new()));
            if self.settings.total && sample.len > 0 {
                totals.add(&self.records, &sample, 0..sample.len);
            }
            writer.align(&[&sample, &totals.into_row().unwrap_or_default()], header);
        }
        if header {
            output.with_page(|page| writer.header(page))?;
        }
        Ok(writer)
    }

    /// For rows that are all among the `listed` ones. `choices` gives just the index of each.
    pub fn write_chosen<'c>(
        &self,
        output: &mut Output,
        listed: &Batch,
        choices: impl Fn(u64) -> Cursor<'c> + Sync,
    ) -> Result<()> {
        let writer = self.start(output, || listed.clone())?;
        let lines = Lines::new(listed.len, |row, page| writer.write(listed, row..row + 1, page))?;
        let write =
            |batch: &Batch, rows: std::ops::Range<usize>, page: &mut Page| match batch.columns[0].numbers() {
                Values::Small(choices) => lines.write(&choices[rows], page),
                _ => Ok(()),
            };
        output.write(&self.work(&writer, Some(1)), |first| (choices(first), write))
    }

    fn work(&self, writer: &RecordWriter, group: Option<u64>) -> Work {
        Work {
            results: self.settings.times,
            group,
            cost: self.cost,
            bytes_a_result: writer.bytes_a_row() + 16,
        }
    }

    /// `rows` gives the rows from a given one on.
    pub fn write<'c>(&self, output: &mut Output, rows: impl Fn(u64) -> Cursor<'c> + Sync) -> Result<()> {
        let Settings { times, total, .. } = *self.settings;
        let writer = self.start(output, || rows(0).gather(times.min(self.cost.sample_size().max(1)), 1))?;
        let group = (!self.is_sequential && !total).then_some(1);
        let totals = Mutex::new(Totals(Vec::new()));
        let write = |batch: &Batch, rows: std::ops::Range<usize>, page: &mut Page| {
            if total {
                totals.lock().unwrap_or_else(PoisonError::into_inner).add(&self.records, batch, rows.clone());
            }
            writer.write(batch, rows, page)
        };
        output.write(&self.work(&writer, group), |first| (rows(first), write))?;
        match totals.into_inner().unwrap_or_else(PoisonError::into_inner).into_row()? {
            Batch { len: 0, .. } => Ok(()),
            sums => output.with_page(|page| writer.write(&sums, 0..1, page)),
        }
    }
}
