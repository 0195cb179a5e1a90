//! Rows that depend on those before them: through `prev`, `--unique`, or a condition on `@row`.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::filter::{Misses, Tested};
use super::{Cursor, Pipeline};
use crate::diagnostic::Error;
use crate::eval::{Batch, Column, Values};
use crate::limits::{self, Limit};
use crate::number::Number;
use crate::plan::Stage;
use crate::texts::Texts;
use crate::wording::thousands;

#[derive(Debug, thiserror::Error, miette::Diagnostic)]
#[error("--unique: no new value comes up after row {}", thousands(*.0))]
#[diagnostic(help("ask for fewer rows, or give the column more values"))]
struct Exhausted(u64);

/// A cell that has left its batch.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Cell {
    Number(Number),
    Text(String),
}

impl Cell {
    fn of(row: &Batch, column: usize) -> Self {
        match row.columns[column].ids() {
            [text, ..] => Self::Text(row.texts.to_string(*text)),
            [] => Self::Number(row.columns[column].values.get(0)),
        }
    }

    fn put(&self, row: &mut Batch, column: usize) {
        row.columns.resize(row.columns.len().max(column + 1), Column::default());
        row.columns[column] = match self {
            Self::Number(number) => Column::numbers(Values::filled(*number, 1)),
            Self::Text(text) => {
                let mut texts = Texts::above(row.texts.clone());
                let column = Column::texts(vec![texts.add(text)]);
                row.texts = Arc::new(texts);
                column
            }
        };
    }
}

impl<'a> Pipeline<'a> {
    pub(super) fn is_in_order(self) -> bool {
        let has_late_condition =
            self.program.condition.as_ref().is_some_and(|condition| condition.stage == Stage::Late);
        has_late_condition || self.unique.is_some() || !self.program.carried.is_empty()
    }

    pub(super) fn one_by_one(self) -> Cursor<'a> {
        let (mut candidates, mut misses, mut tried, mut kept) = (self.early_rows(0), Misses::default(), 0, 0);
        // The first row does not read these, but every row must have the same columns.
        let blank = |to: usize| {
            if self.program.columns[to].plan.is_text() {
                Cell::Text(String::new())
            } else {
                Cell::Number(Number::ZERO)
            }
        };
        let mut carried = Vec::from_iter(self.program.carried.iter().map(|&(_, to)| (blank(to), to)));
        let (mut seen, mut held, mut repeats) = (BTreeSet::new(), 0, 0u64);
        Cursor::new(move || {
            let mut row = candidates.gather(1, 1);
            carried.iter().for_each(|(cell, column)| cell.put(&mut row, *column));
            let row = self.roll_late(row, kept, tried);
            let mut tested = match &self.program.condition {
                Some(condition) => self.test(condition, row, tried, kept),
                None => Tested { tried: 1, misses: 0, work_a_try: row.work_a_row, kept: row },
            };
            if let Some(column) = self.unique.filter(|_| tested.kept.len > 0) {
                let cell = match Cell::of(&tested.kept, column) {
                    Cell::Number(number) => {
                        Cell::Number(self.program.columns[column].precision.round(number).unwrap_or(number))
                    }
                    text => text,
                };
                let bytes = if let Cell::Text(text) = &cell { text.len() } else { 0 };
                match seen.insert(cell) {
                    true => (held, repeats) = (held + bytes, 0),
                    false => (tested.kept.len, tested.misses, repeats) = (0, 1, repeats + 1),
                }
            }
            let mut row = misses.add(tested, self.resources.limits.work);
            if held > limits::HELD_BYTES {
                row.fail_at(0, Error::new(Limit::HeldText).failed());
            } else if repeats > 0 && misses.are_too_many(self.resources.limits.work) {
                row.fault = Some(Error::new(Exhausted(kept)).failed());
            }
            if row.len > 0 {
                carried.clear();
                carried.extend(self.program.carried.iter().map(|&(from, to)| (Cell::of(&row, from), to)));
            }
            (tried, kept) = (tried + 1, kept + row.len as u64);
            row
        })
    }
}
