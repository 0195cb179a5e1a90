//! Numbers to digits, quickly.
//!
//! The buffer keeps spare room past its end. So a short piece can be copied as a whole machine
//! word, and the end moved by just as much of it as counts.

use std::io;

use crate::number::{Decimal, Number, Precision};

const WORD: usize = 16;

/// The digits of each number from `FIRST_LISTED`, with their count in the last byte.
const FIRST_LISTED: i32 = -999;
static DIGITS: [[u8; 8]; 10_999] = {
    let mut table = [[0; 8]; _];
    let mut index = 0;
    while index < table.len() {
        let number = index as i32 + FIRST_LISTED;
        let (mut rest, signs) = (number.unsigned_abs(), (number < 0) as usize);
        let mut place = signs + if rest == 0 { 1 } else { rest.ilog10() as usize + 1 };
        (table[index][0], table[index][7]) = (b'-', place as u8);
        while place > signs {
            place -= 1;
            table[index][place] = b'0' + (rest % 10) as u8;
            rest /= 10;
        }
        index += 1;
    }
    table
};

/// The place of a number in a row: how wide it is, and what follows it.
#[derive(Clone, Debug)]
pub struct Slot {
    pub width: usize,
    pub after: String,
    /// The start of `after`, padded.
    head: [u8; WORD],
}

impl Slot {
    pub fn new(width: usize, after: String) -> Self {
        let mut head = [0; WORD];
        head.iter_mut().zip(after.bytes()).for_each(|(place, byte)| *place = byte);
        Self { width, after, head }
    }

    /// The most that a 32-bit number takes here.
    pub fn bytes(&self) -> usize {
        self.width.max(11) + self.after.len()
    }
}

#[derive(Debug, Default)]
pub struct Buffer {
    bytes: Vec<u8>,
    len: usize,
}

/// Writes a whole number at `at`, and gives where it ends.
#[inline(always)]
fn put_whole(bytes: &mut [u8], mut at: usize, value: i64, width: usize) -> usize {
    let mut pad = |bytes: &mut [u8], digits: usize| {
        if width > 0 {
            match width {
                ..=WORD => bytes[at..at + WORD].fill(b' '),
                _ => bytes[at..at + width].fill(b' '),
            }
            at += width.saturating_sub(digits);
        }
        at
    };
    if let Some(listed) = DIGITS.get(value.wrapping_sub(FIRST_LISTED.into()) as usize) {
        let digits = usize::from(listed[7]);
        let at = pad(bytes, digits);
        bytes[at..at + 8].copy_from_slice(listed);
        return at + digits;
    }
    let mut scratch = itoa::Buffer::new();
    let digits = scratch.format(value).as_bytes();
    let at = pad(bytes, digits.len());
    bytes[at..at + digits.len()].copy_from_slice(digits);
    at + digits.len()
}

impl Buffer {
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes[..self.len]
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    pub fn remove_first(&mut self, len: usize) {
        self.bytes.copy_within(len..self.len, 0);
        self.len -= len;
    }

    #[inline(always)]
    fn reserve(&mut self, more: usize) {
        let needed = self.len + more + 2 * WORD;
        if needed > self.bytes.len() {
            self.bytes.resize(needed + needed / 8, 0);
        }
    }

    #[inline]
    fn push_bytes(&mut self, bytes: &[u8]) {
        self.reserve(bytes.len());
        match bytes {
            [] => {}
            [byte] => self.bytes[self.len] = *byte,
            _ => self.bytes[self.len..self.len + bytes.len()].copy_from_slice(bytes),
        }
        self.len += bytes.len();
    }

    #[inline]
    pub fn push(&mut self, text: &str) {
        self.push_bytes(text.as_bytes());
    }

    pub fn spaces(&mut self, count: usize) {
        self.reserve(count);
        self.bytes[self.len..self.len + count].fill(b' ');
        self.len += count;
    }

    /// Small whole numbers, each in its slot. They take no more than `bytes` in all.
    #[inline]
    pub fn wholes<'a>(&mut self, cells: impl Iterator<Item = (i32, &'a Slot)>, bytes: usize) {
        self.reserve(bytes);
        let (out, mut at) = (&mut self.bytes[..], self.len);
        for (value, slot) in cells {
            at = put_whole(out, at, value.into(), slot.width);
            match slot.after.len() {
                ..=WORD => out[at..at + WORD].copy_from_slice(&slot.head),
                len => out[at..at + len].copy_from_slice(slot.after.as_bytes()),
            }
            at += slot.after.len();
        }
        self.len = at;
    }

    /// Any number, right-aligned in `width`.
    #[inline]
    pub fn number(&mut self, value: Number, precision: Precision, width: usize) {
        let start = self.len;
        self.reserve(width + 4 * WORD);
        match (precision.places(), value.to_i64()) {
            (None | Some((0, _)), Some(whole)) => self.len = put_whole(&mut self.bytes, start, whole, width),
            (Some((places, rounding)), _) => self.decimal(Decimal::rounded(value, places, rounding)),
            (None, None) => match Decimal::significant(value) {
                Some(decimal) => {
                    self.decimal(decimal);
                    self.len -= self.as_bytes().iter().rev().take_while(|&&digit| digit == b'0').count();
                    self.len -= usize::from(self.bytes[self.len - 1] == b'.');
                }
                None => self.push(&value.to_string()),
            },
        }
        if let Some(padding @ 1..) = width.checked_sub(self.len - start) {
            self.spaces(padding);
            self.bytes[start..self.len].rotate_right(padding);
        }
    }

    #[inline(always)]
    fn decimal(&mut self, decimal: Decimal) {
        let Ok(size) = i64::try_from(decimal.units.abs()) else { return self.push(&decimal.to_string()) };
        self.bytes[self.len] = b'-';
        // Dividing by a constant is several times quicker, and four places are the default.
        let (whole, mut fraction) = match decimal.scale() {
            10_000 => (size / 10_000, size % 10_000),
            scale => (size / scale, size % scale),
        };
        let point = put_whole(&mut self.bytes, self.len + usize::from(decimal.units < 0), whole, 0);
        let places = decimal.places as usize;
        self.bytes[point] = b'.';
        for digit in self.bytes[point + 1..point + 1 + places].iter_mut().rev() {
            (*digit, fraction) = (b'0' + (fraction % 10) as u8, fraction / 10);
        }
        self.len = point + places + usize::from(places > 0);
    }

    /// How wide a number is when written.
    pub fn width_of(&mut self, value: Number, precision: Precision) -> usize {
        let start = self.len;
        self.number(value, precision, 0);
        std::mem::replace(&mut self.len, start) - start
    }
}

impl io::Write for Buffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.push_bytes(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::number::Rounding;

    fn written(value: Number, precision: Precision, width: usize) -> String {
        let mut buffer = Buffer::default();
        buffer.number(value, precision, width);
        String::from_utf8(buffer.as_bytes().to_vec()).unwrap()
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(2000))]

        #[test]
        fn quick_digits_are_the_plain_ones(above: i64, shift in 0..64, below in 1..2000i128, places in 0..=18u32, width in 0..30usize) {
            for below in [1, below] {
                let value = Number::fraction((above >> shift).into(), below).unwrap();
                prop_assert_eq!(written(value, Precision::default(), width), format!("{:>width$}", value.to_string()));
                let fixed = Decimal::rounded(value, places, Rounding::Down).to_string();
                prop_assert_eq!(written(value, Precision::fixed(places, Rounding::Down).unwrap(), width), format!("{fixed:>width$}"));
            }
        }
    }
}
