//! `--sort`: numbers from high to low, and text from A to Z. Ties stay as they were rolled.

use std::cmp::Reverse;

use super::{Cursor, Pipeline};
use crate::eval::{Batch, Schedule};
use crate::plan::Estimate;

#[derive(Clone, Copy, Debug)]
pub struct Sort {
    pub column: usize,
    /// So many rows are sorted together.
    pub group: u64,
}

impl Pipeline<'_> {
    pub(super) fn sorted<'s>(self, mut unsorted: Cursor<'s>, sort: Sort) -> Cursor<'s> {
        let schedule = match self.program.condition.is_some() || self.is_in_order() {
            // A later group could take long to meet the condition, and may never be asked for.
            true => Schedule { full: 1 },
            false => self.schedule(self.program.total_cost() * Estimate::exactly(sort.group as f64)),
        };
        Cursor::scheduled(schedule, 0, move |groups| {
            sort.apply(unsorted.gather(groups.end - groups.start, sort.group))
        })
    }
}

impl Sort {
    fn apply(self, mut held: Batch) -> Batch {
        let (len, group) = (held.len, self.group as usize);
        if let [only] = &mut held.columns[..]
            && !only.is_text
        {
            only.values.sort_groups(len, group);
            return held;
        }
        let Some(key) = held.columns.get(self.column) else { return held };
        let (mut order, mut left, mut right) = (Vec::from_iter(0..len as u32), String::new(), String::new());
        for rows in order.chunks_mut(group) {
            if key.is_text {
                rows.sort_by(|&one, &other| {
                    let [one, other] = [one, other].map(|row| key.ids()[row as usize]);
                    letters(held.texts.get(one, &mut left)).cmp(letters(held.texts.get(other, &mut right)))
                });
            } else {
                rows.sort_by_key(|&row| Reverse(key.values.get(row as usize)));
            }
        }
        held.pick(&order)
    }
}

fn letters(text: &str) -> impl Iterator<Item = char> {
    text.chars().flat_map(char::to_lowercase)
}
