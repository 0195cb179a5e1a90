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
    longest: usize,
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
        let longest = places.iter().map(|&(_, len)| len as usize).fold(0, usize::max);
        let room = longest.max(4 * BLOCK);
        Some(Self { lowest: bounds.low as i32, bytes: buffer.as_bytes().into(), places, longest, room })
    }

    /// Writes at an index, and gives the index where it ended.
    #[inline(always)]
    pub fn put(&self, value: i32, bytes: &mut [u8], at: usize) -> usize {
        let (start, len) = self.places[value.wrapping_sub(self.lowest) as usize];
        let (cell, len) = (&self.bytes[start as usize..], len as usize);
        let (to, from) = (&mut bytes[at..at + 4 * BLOCK], &cell[..4 * BLOCK]);
        // The longest cell decides, since a branch on each one's length would be mispredicted.
        to[..BLOCK].copy_from_slice(&from[..BLOCK]);
        if self.longest > BLOCK {
            to[BLOCK..2 * BLOCK].copy_from_slice(&from[BLOCK..2 * BLOCK]);
            if self.longest > 2 * BLOCK {
                to[2 * BLOCK..].copy_from_slice(&from[2 * BLOCK..]);
                if len > 4 * BLOCK {
                    bytes[at..at + len].copy_from_slice(&cell[..len]);
                }
            }
        }
        at + len
    }
}
