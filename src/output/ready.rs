//! Ready-made cells, for a column that has the same few values many times.

use super::Buffer;
use crate::plan::Bounds;

/// A cell no longer than this is copied as a block of this size, which is quicker.
const BLOCK: usize = 32;

pub struct ReadyCells {
    lowest: i32,
    bytes: Vec<u8>,
    /// Where each starts, and its length.
    places: Vec<(u32, u32)>,
    /// The most room that writing one takes.
    pub room: usize,
}

impl ReadyCells {
    /// `None` unless each value within the bounds is likely to come up several times in so many rows.
    pub fn new(bounds: Bounds, rows: u64, mut write: impl FnMut(i32, &mut Buffer)) -> Option<Self> {
        const MOST_CELLS: u64 = 1 << 16;
        const MOST_BYTES: usize = 4 << 20;
        if !bounds.is_small() || bounds.high - bounds.low >= (rows / 8).min(MOST_CELLS) as f64 {
            return None;
        }
        let (mut buffer, mut places) = (Buffer::default(), Vec::new());
        for value in bounds.low as i32..=bounds.high as i32 {
            let start = Some(buffer.len()).filter(|&start| start < MOST_BYTES)?;
            write(value, &mut buffer);
            places.push((start as u32, (buffer.len() - start) as u32));
        }
        buffer.spaces(2 * BLOCK);
        let room = places.iter().map(|&(_, len)| len as usize).fold(2 * BLOCK, usize::max);
        Some(Self { lowest: bounds.low as i32, bytes: buffer.as_bytes().into(), places, room })
    }

    /// Writes at an index, and gives the index where it ended.
    #[inline(always)]
    pub fn put(&self, value: i32, bytes: &mut [u8], at: usize) -> usize {
        let (start, len) = self.places[value.wrapping_sub(self.lowest) as usize];
        let (cell, len) = (&self.bytes[start as usize..], len as usize);
        if len <= BLOCK {
            bytes[at..at + BLOCK].copy_from_slice(&cell[..BLOCK]);
        } else if len <= 2 * BLOCK {
            bytes[at..at + 2 * BLOCK].copy_from_slice(&cell[..2 * BLOCK]);
        } else {
            bytes[at..at + len].copy_from_slice(&cell[..len]);
        }
        at + len
    }
}
