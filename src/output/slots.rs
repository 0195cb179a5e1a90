//! The places of numbers in a row.

use std::ops::RangeInclusive;

use super::Buffer;
use super::digits::{SLACK, put_text};
use crate::number::Precision;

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
        if self.after.len() > SLACK {
            return put_text(bytes, end, &self.after);
        }
        bytes[end..end + SLACK].copy_from_slice(&self.head);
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

/// The ready-made cells of one or two slots, for each whole number of a range.
pub struct Cells {
    lowest: i32,
    /// Each has its length in its last byte.
    listed: Vec<[[u8; SLACK]; 2]>,
}

impl Cells {
    /// `None` if a cell is too long.
    pub fn new(numbers: RangeInclusive<i32>, precision: Precision, slots: &[Slot; 2]) -> Option<Self> {
        let mut scratch = Buffer::default();
        let mut cell = |number: i32, slot: &Slot| {
            scratch.truncate(0);
            scratch.number(i64::from(number).into(), precision, slot.width);
            scratch.push(&slot.after);
            let mut cell = [scratch.len() as u8; SLACK];
            cell[..SLACK - 1].get_mut(..scratch.len())?.copy_from_slice(scratch.as_bytes());
            Some(cell)
        };
        let lowest = *numbers.start();
        let listed = numbers.map(|number| Some([cell(number, &slots[0])?, cell(number, &slots[1])?]));
        Some(Self { lowest, listed: listed.collect::<Option<_>>()? })
    }

    /// Writes numbers of its range, each with whether it takes the second slot.
    #[inline]
    pub fn write(&self, numbers: impl ExactSizeIterator<Item = (i32, bool)>, out: &mut Buffer) {
        out.put(numbers.len() * SLACK, |bytes, mut at| {
            for (number, is_second) in numbers {
                let cell =
                    &self.listed[number.wrapping_sub(self.lowest) as u32 as usize][usize::from(is_second)];
                bytes[at..at + SLACK].copy_from_slice(cell);
                at += usize::from(cell[SLACK - 1]);
            }
            at
        });
    }
}
