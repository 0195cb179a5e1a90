//! The places of numbers in a row.

use std::ops::RangeInclusive;

use multiversion::multiversion;

use super::Buffer;
use super::digits::{SLACK, put_text};
use crate::number::Precision;
use crate::plan::Bounds;

/// How wide a number is, and what follows it.
#[derive(Clone, Debug)]
pub struct Slot {
    pub width: usize,
    pub after: String,
    /// The start of `after`, padded.
    head: [u8; SLACK],
}

impl Slot {
    pub fn new(width: usize, after: String) -> Self {
        let mut head = [0; SLACK];
        head.iter_mut().zip(after.bytes()).for_each(|(place, byte)| *place = byte);
        Self { width, after, head }
    }

    /// The most that a 32-bit number takes here.
    pub fn bytes(&self) -> usize {
        self.width.max(11) + self.after.len()
    }

    /// Aligns the number that stands from `start` to `end`, and adds what follows it.
    #[inline(always)]
    pub fn close(&self, bytes: &mut [u8], start: usize, end: usize) -> usize {
        let end = if self.width == 0 { end } else { align(bytes, start, end, self.width) };
        match self.after.len() {
            1 => bytes[end] = self.head[0],
            ..=SLACK => bytes[end..end + SLACK].copy_from_slice(&self.head),
            _ => return put_text(bytes, end, &self.after),
        }
        end + self.after.len()
    }
}

/// Moves what stands from `start` to `end` to the right of `width` columns, and gives the new end.
#[inline(always)]
pub fn align(bytes: &mut [u8], start: usize, end: usize, width: usize) -> usize {
    let Some(padding @ 1..) = width.checked_sub(end - start) else { return end };
    bytes.copy_within(start..end, start + padding);
    bytes[start..start + padding].fill(b' ');
    start + width
}

/// The lowest and the highest.
#[multiversion(targets("x86_64+avx2"))]
pub fn extremes(numbers: &[i32]) -> Option<(i32, i32)> {
    let (mut low, mut high) = (i32::MAX, i32::MIN);
    for &number in numbers {
        (low, high) = (low.min(number), high.max(number));
    }
    (low <= high).then_some((low, high))
}

/// Its length is in its last byte.
type Cell = [u8; SLACK];

/// The ready-made cells of two slots, for each whole number of a range.
///
/// A number's place is its remainder by [`Self::MOST`], which needs no check of bounds.
pub struct Cells {
    numbers: RangeInclusive<i32>,
    listed: Box<[[Cell; Self::MOST]; 2]>,
    longest: usize,
}

impl Cells {
    const MOST: usize = 1 << 10;

    /// `None` if a cell is too long, or so few results would not repay the listing.
    pub fn new(bounds: Bounds, results: u64, precision: Precision, slots: &[Slot; 2]) -> Option<Self> {
        // Dice that explode have wide bounds, and nearly always stay at the low end of them.
        let is_wide = bounds.high - bounds.low >= Self::MOST as f64;
        let high = if is_wide { bounds.low + (Self::MOST / 4) as f64 } else { bounds.high };
        if !bounds.is_small() || (results as f64) < (high - bounds.low) * 64.0 + Self::MOST as f64 {
            return None;
        }
        let numbers = bounds.low as i32..=high as i32;
        let (mut scratch, mut listed) = (Buffer::default(), Box::new([[Cell::default(); Self::MOST]; 2]));
        let mut longest = 0;
        for (cells, slot) in listed.iter_mut().zip(slots) {
            for number in numbers.clone() {
                scratch.truncate(0);
                scratch.number(i64::from(number).into(), precision, slot.width);
                scratch.push(&slot.after);
                let [text @ .., len] = &mut cells[number as usize % Self::MOST];
                text.get_mut(..scratch.len())?.copy_from_slice(scratch.as_bytes());
                *len = scratch.len() as u8;
                longest = longest.max(scratch.len());
            }
        }
        Some(Self { numbers, listed, longest })
    }

    pub fn has_all(&self, numbers: &[i32]) -> bool {
        extremes(numbers)
            .is_some_and(|(low, high)| self.numbers.contains(&low) && self.numbers.contains(&high))
    }

    /// Writes numbers that it has. `is_second` tells of each in turn whether it takes the second slot.
    #[inline]
    pub fn write(&self, numbers: &[i32], is_second: impl FnMut() -> bool, out: &mut Buffer) {
        match self.longest {
            ..8 => self.copy::<8>(numbers, is_second, out),
            _ => self.copy::<SLACK>(numbers, is_second, out),
        }
    }

    /// Every cell is shorter than `SIZE`. The less is copied, the quicker it is.
    #[inline]
    fn copy<const SIZE: usize>(
        &self,
        numbers: &[i32],
        mut is_second: impl FnMut() -> bool,
        out: &mut Buffer,
    ) {
        const AT_ONCE: usize = 8;
        let listed = &*self.listed;
        let mut put = |room: &mut [u8], numbers: &[i32]| {
            numbers.iter().fold(0, |at, &number| {
                let cell = &listed[usize::from(is_second())][number as usize % Self::MOST];
                room[at..at + SIZE].copy_from_slice(&cell[..SIZE]);
                at + usize::from(cell[SLACK - 1]) % SIZE
            })
        };
        out.put(numbers.len() * SIZE, |bytes, mut at| {
            // The room for several is checked once.
            let (groups, rest) = numbers.as_chunks::<AT_ONCE>();
            for group in groups {
                at += put(&mut bytes[at..at + AT_ONCE * SIZE], group);
            }
            at + put(&mut bytes[at..], rest)
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cells(low: f64, high: f64) -> Cells {
        let slots = [" ", "\n"].map(|after| Slot::new(0, after.into()));
        Cells::new(Bounds::new(low, high, true), u64::MAX, Precision::default(), &slots).unwrap()
    }

    #[test]
    fn ready_made_cells_are_the_plain_digits() {
        let (numbers, mut out) = (Vec::from_iter(-20..=1002), Buffer::default());
        cells(-20.0, 1002.0).write(&numbers, || true, &mut out);
        assert_eq!(
            out.as_bytes(),
            numbers.iter().map(|number| format!("{number}\n")).collect::<String>().as_bytes()
        );
    }

    #[test]
    fn wide_bounds_have_cells_only_for_their_low_end() {
        let cells = cells(1.0, 6000.0);
        assert_eq!(
            [[1, 200], [1, 1025], [0, 1]].map(|numbers| cells.has_all(&numbers)),
            [true, false, false]
        );
    }
}
