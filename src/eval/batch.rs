//! Results are rolled many at a time, as columns.

use std::borrow::Cow;
use std::ops::Range;

use super::values::Values;
use crate::diagnostic::Error;
use crate::plan::Cost;

#[derive(Clone, Debug)]
pub enum Column<'a> {
    Numbers(Values),
    /// They are [printable](crate::text::printable) already.
    Texts(Vec<Cow<'a, str>>),
}

impl Column<'_> {
    pub const EMPTY: Self = Self::Numbers(Values::Small(Vec::new()));

    pub fn numbers(&self) -> &Values {
        const NONE: &Values = &Values::Small(Vec::new());
        if let Self::Numbers(values) = self { values } else { NONE }
    }

    fn len(&self) -> usize {
        match self {
            Self::Numbers(values) => values.len(),
            Self::Texts(texts) => texts.len(),
        }
    }

    /// A column that has not been rolled yet stays empty.
    fn pick(&self, rows: &[u32]) -> Self {
        match self {
            _ if self.len() == 0 => Self::EMPTY,
            Self::Numbers(values) => Self::Numbers(values.pick(rows)),
            Self::Texts(texts) => Self::Texts(rows.iter().map(|&row| texts[row as usize].clone()).collect()),
        }
    }

    fn extend(&mut self, other: &Self, rows: Range<usize>) {
        match (self, other) {
            _ if other.len() == 0 => {}
            (Self::Numbers(values), Self::Numbers(more)) => values.extend(more, rows),
            (Self::Texts(texts), Self::Texts(more)) => texts.extend_from_slice(&more[rows]),
            (empty, Self::Texts(more)) => *empty = Self::Texts(more[rows].to_vec()),
            (Self::Texts(_), Self::Numbers(_)) => {}
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Batch<'a> {
    pub columns: Vec<Column<'a>>,
    /// How many rows are sound. The columns may be longer.
    pub len: usize,
    /// Why the row after those failed. It is raised only if that row is asked for.
    pub fault: Option<Error>,
    /// The work that each row took, on average.
    pub work_a_row: u64,
}

impl Batch<'_> {
    pub fn pick(&self, rows: &[u32]) -> Self {
        let columns = self.columns.iter().map(|column| column.pick(rows)).collect();
        Self { columns, len: rows.len(), fault: self.fault.clone(), work_a_row: self.work_a_row }
    }

    pub fn extend(&mut self, other: &Self, rows: Range<usize>) {
        self.columns.resize(other.columns.len(), Column::EMPTY);
        self.columns
            .iter_mut()
            .zip(&other.columns)
            .for_each(|(column, more)| column.extend(more, rows.clone()));
        self.len += rows.len();
        self.work_a_row = other.work_a_row;
    }

    /// Ends the batch at `row`, unless it ends sooner.
    pub fn fail_at(&mut self, row: usize, fault: Error) {
        if row < self.len || self.fault.is_none() {
            (self.len, self.fault) = (row.min(self.len), Some(fault));
        }
    }
}

/// Where batches start and end. It depends on the plan alone, and each batch has a stream of
/// its own, so no layout, length or number of threads can change a result.
#[derive(Clone, Copy, Debug)]
pub struct Schedule {
    /// A power of two.
    pub full: u64,
}

impl Schedule {
    pub fn of(cost: Cost) -> Self {
        const WORK_A_BATCH: f64 = (1 << 17) as f64;
        const MOST: u64 = 1 << 12;
        let rows = if cost.may_pass_a_limit() { 1 } else { (WORK_A_BATCH / cost.work.usual) as u64 };
        Self { full: 1 << rows.clamp(1, MOST).ilog2() }
    }

    /// The batch that holds this result. The first ones are small, so a short run stays short.
    pub fn batch_of(self, result: u64) -> Range<u64> {
        match result.checked_ilog2() {
            _ if result >= self.full => {
                let start = result - result % self.full;
                start..start.saturating_add(self.full)
            }
            Some(bits) => {
                let start = 1 << (bits - bits % 3);
                start..self.full.min(start * 8)
            }
            None => 0..1,
        }
    }
}
