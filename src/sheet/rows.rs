//! Rolls the rows of a sheet.
//!
//! `--where` decides which rows are printed, and so what number each has. The columns that depend
//! on that number are therefore rolled after the others, from a stream of their own.

use std::ops::Range;

use super::columns::{Content, Planned, is_numbered};
use crate::diagnostic::Result;
use crate::eval::{Batch, Column, Lanes, Purpose, Roller, Schedule, Values};
use crate::number::Number;
use crate::output::{Records, shown};
use crate::pipeline::records::RecordRun;
use crate::pipeline::{Condition, Cursor, Output, Settings, Tally};
use crate::template::Filler;

/// A batch holds `@row`, the sheet's columns and, if they are shown, the dice of each column.
#[derive(Clone, Copy)]
struct Rows<'a> {
    sheet: &'a Planned,
    settings: &'a Settings,
}

impl Planned {
    pub fn write(&self, header: bool, settings: &Settings, output: &mut Output) -> Result<()> {
        let mut records = Records::default();
        for (column, index) in self.columns.iter().zip(1..).filter(|(column, _)| !column.is_hidden()) {
            records.add(&column.name, index, column.precision);
        }
        if settings.show {
            records.add_dice(self.columns.len() + 1, settings.format);
        }
        let run =
            RecordRun { settings, records, header, cost: self.cost, is_sequential: self.condition.is_some() };
        let rows = Rows { sheet: self, settings };
        run.write(output, |first| match &self.condition {
            Some(condition) => rows.meeting(condition),
            None => Cursor::scheduled(Schedule::of(self.cost), first, move |results| {
                let all_kept = Tally::all_kept(results.start);
                rows.with_dice_joined(rows.numbered(rows.unnumbered(results), all_kept))
            }),
        })
    }
}

impl<'a> Rows<'a> {
    fn meeting(self, condition: &'a Condition) -> Cursor<'a> {
        let mut tally = Tally::default();
        let schedule = Schedule::of(self.sheet.cost);
        if !is_numbered(&condition.plan, &self.sheet.columns) {
            return Cursor::scheduled(schedule, 0, move |results| {
                let (mut candidates, before) = (self.unnumbered(results), tally);
                let kept = condition.keep(&mut candidates, &mut tally);
                self.with_dice_joined(self.numbered(candidates.pick(&kept), before))
            });
        }
        let mut candidates = Cursor::scheduled(schedule, 0, move |results| self.unnumbered(results));
        Cursor::new(move || {
            let mut candidate = self.numbered(candidates.gather(1, 1), tally);
            let kept = condition.keep(&mut candidate, &mut tally);
            self.with_dice_joined(candidate.pick(&kept))
        })
    }

    fn unnumbered(self, results: Range<u64>) -> Batch<'a> {
        let roller = Roller::for_batch(
            self.settings.seed.streams(0, Purpose::Results),
            results,
            self.settings.detail(),
        );
        let count = self.sheet.columns.len() * if self.settings.show { 2 } else { 1 };
        self.roll(roller, vec![Column::EMPTY; 1 + count], false)
    }

    /// Adds the columns that depend on `@row`, for rows that come after those of the tally.
    fn numbered(self, mut batch: Batch<'a>, before: Tally) -> Batch<'a> {
        let is_wanted =
            self.sheet.condition.is_some() || self.sheet.columns.iter().any(|column| column.is_numbered);
        if batch.len == 0 || !is_wanted {
            return batch;
        }
        let numbers =
            (1..=batch.len as u64).map(|row| before.kept.saturating_add(row).min(i64::MAX as u64) as i64);
        batch.columns[0] = Column::Numbers(match numbers.clone().next_back().map(i32::try_from) {
            Some(Ok(_)) => Values::Small(numbers.map(|number| number as i32).collect()),
            _ => Values::Any(numbers.map(Number::whole).collect()),
        });
        let stream = self.settings.seed.streams(0, Purpose::Numbered).at(before.tried);
        let rolled = self.roll(Roller::new(stream, batch.len, self.settings.detail()), batch.columns, true);
        Batch {
            fault: rolled.fault.or(batch.fault),
            work_a_row: batch.work_a_row + rolled.work_a_row,
            ..rolled
        }
    }

    fn roll(self, roller: Roller, columns: Vec<Column<'a>>, numbered: bool) -> Batch<'a> {
        let Planned { columns: planned, library, .. } = self.sheet;
        roller.batch(columns, |roller, rows, columns| {
            for (column, index) in
                planned.iter().zip(1..).filter(|(column, _)| column.is_numbered == numbered)
            {
                let (filler, lanes) =
                    (Filler::new(library, column.precision, &column.name), Lanes { rows, inputs: columns });
                columns[index] = match &column.content {
                    Content::Number(plan) => Column::Numbers(filler.values(roller, plan, lanes)?),
                    Content::Text(choice, texts) => {
                        let choices = filler.values(roller, choice, lanes)?;
                        let choices: Vec<u32> = choices
                            .iter()
                            .map(|choice| choice.to_count().unwrap_or_default() as u32)
                            .collect();
                        Column::Texts(filler.chosen(roller, texts, &choices, lanes)?)
                    }
                };
                if let Some(record) = roller.take_trace() {
                    let dice = shown::dice(&record, &library.sources.text, None);
                    columns[index + planned.len()] = Column::Texts(dice);
                }
            }
            Ok(())
        })
    }

    fn with_dice_joined(self, mut batch: Batch<'a>) -> Batch<'a> {
        if let Some(detail) = self.settings.detail().filter(|_| batch.len > 0) {
            let dice = batch.columns.split_off(1 + self.sheet.columns.len());
            let fields: Vec<_> = self.sheet.columns.iter().map(|column| &column.name).zip(dice).collect();
            batch.columns.push(shown::joined_dice(&fields, batch.len, detail));
        }
        batch
    }
}
