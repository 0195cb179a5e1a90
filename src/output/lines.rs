//! Ready-made lines, for drawing the same few rows many times.

use super::{Buffer, Page};
use crate::diagnostic::Result;

/// A line no longer than this is copied as a block of this size, which is quicker.
const BLOCK: usize = 64;

pub struct Lines {
    bytes: Vec<u8>,
    /// Where each starts, and its length.
    places: Vec<(usize, usize)>,
}

impl Lines {
    /// `write` writes the line of a given number.
    pub fn new(count: usize, write: impl Fn(usize, &mut Page) -> Result<()>) -> Result<Self> {
        let (mut buffer, mut places) = (Buffer::default(), Vec::with_capacity(count));
        for line in 0..count {
            let start = buffer.len();
            write(line, &mut Page::new(&mut buffer, usize::MAX, &mut |_| Ok(())))?;
            places.push((start, buffer.len() - start));
        }
        buffer.spaces(BLOCK);
        Ok(Self { bytes: buffer.as_bytes().into(), places })
    }

    pub fn write(&self, lines: &[i32], page: &mut Page) -> Result<()> {
        for &line in lines {
            let (start, len) = self.places[line as usize];
            page.put(len + BLOCK, |bytes, at| {
                match len {
                    ..=BLOCK => bytes[at..at + BLOCK].copy_from_slice(&self.bytes[start..start + BLOCK]),
                    _ => bytes[at..at + len].copy_from_slice(&self.bytes[start..start + len]),
                }
                at + len
            });
            page.make_room()?;
        }
        Ok(())
    }
}
