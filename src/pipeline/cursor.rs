//! Reads an endless series of batches in pieces of any size.

use std::ops::Range;

use crate::diagnostic::{Error, Result};
use crate::eval::{Batch, Column, Schedule};
use crate::limits::{self, Limit};

pub struct Cursor<'a> {
    next_batch: Box<dyn FnMut() -> Batch<'a> + 'a>,
    batch: Batch<'a>,
    /// Within the batch, or past its end to skip the start of the next one.
    position: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(next_batch: impl FnMut() -> Batch<'a> + 'a) -> Self {
        Self { next_batch: Box::new(next_batch), batch: Batch::default(), position: 0 }
    }

    /// Starts at result `first`. `roll` is given the results of one batch of the schedule.
    pub fn scheduled(
        schedule: Schedule,
        first: u64,
        mut roll: impl FnMut(Range<u64>) -> Batch<'a> + 'a,
    ) -> Self {
        let mut next = schedule.batch_of(first).start;
        let position = (first - next) as usize;
        let next_batch = move || {
            let results = schedule.batch_of(next);
            next = results.end;
            roll(results)
        };
        Self { position, ..Self::new(next_batch) }
    }

    /// The next rows, as far as they lie in one batch: at least one, and at most `most`.
    pub fn take(&mut self, most: u64) -> Result<(&Batch<'a>, Range<usize>)> {
        while self.position >= self.batch.len {
            if let Some(fault) = &self.batch.fault {
                return Err(fault.clone());
            }
            self.position -= self.batch.len;
            // The old batch goes first, so that only one is in memory.
            self.batch = Batch::default();
            self.batch = (self.next_batch)();
        }
        let start = self.position;
        self.position += most.min((self.batch.len - start) as u64) as usize;
        Ok((&self.batch, start..self.position))
    }

    /// The next `groups` groups of `size` rows, or the whole groups before a fault.
    pub fn gather(&mut self, groups: u64, size: u64) -> Batch<'a> {
        let (mut gathered, mut bytes) = (Batch::default(), 0);
        while gathered.fault.is_none() && (gathered.len as u64) < groups * size {
            match self.take(groups * size - gathered.len as u64) {
                Ok(_) if bytes > limits::HELD_BYTES => {
                    gathered.fault = Some(Error::new(Limit::HeldDice).failed())
                }
                Ok((batch, rows)) => {
                    bytes +=
                        batch.columns.iter().map(|column| text_bytes(column, rows.clone())).sum::<usize>();
                    gathered.extend(batch, rows);
                }
                Err(fault) => gathered.fault = Some(fault),
            }
        }
        gathered.len -= gathered.len % size as usize;
        gathered
    }
}

fn text_bytes(column: &Column, rows: Range<usize>) -> usize {
    match column {
        Column::Texts(texts) => texts[rows].iter().map(|text| text.len()).sum(),
        Column::Numbers(_) => 0,
    }
}
