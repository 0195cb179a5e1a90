//! Ready-made cells, for a column that has the same few values many times.

use super::Buffer;
use crate::plan::Bounds;

/// A cell of up to four blocks is copied in whole blocks, which is quicker.
const BLOCK: usize = 16;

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
        buffer.spaces(4 * BLOCK);
        let longest = places.iter().map(|&(_, len)| len as usize).fold(BLOCK, usize::max);
        let room = if longest < 4 * BLOCK { longest.next_power_of_two() } else { longest };
        Some(Self { lowest: bounds.low as i32, bytes: buffer.as_bytes().into(), places, room })
    }

    /// Writes at an index, and gives the index where it ended.
    #[inline(always)]
    pub fn put(&self, value: i32, bytes: &mut [u8], at: usize) -> usize {
        let (start, len) = self.places[value.wrapping_sub(self.lowest) as usize];
        let (cell, len) = (&self.bytes[start as usize..], len as usize);
        let mut copy =
            |start: usize, end: usize| bytes[at + start..at + end].copy_from_slice(&cell[start..end]);
        copy(0, BLOCK);
        // This is the same for every cell, so it is not mispredicted.
        if self.room > BLOCK {
            copy(BLOCK, 2 * BLOCK);
            if len > 2 * BLOCK {
                copy(2 * BLOCK, 4 * BLOCK);
                if len > 4 * BLOCK {
                    copy(4 * BLOCK, len);
                }
            }
        }
        at + len
    }
}
