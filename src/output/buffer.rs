//! Bytes on their way out. There is always spare room past the end, for the digits to spill into.

use std::io;
use std::ops::{Range, RangeInclusive};

use super::digits::{MOST_UNITS, SLACK, put_decimal, put_short_decimal, put_text, put_whole};
use crate::number::{Decimal, Number, Precision, Rounding};
use crate::roll::Values;

/// The most that any number takes: the smallest one has 327 places.
const LONGEST_NUMBER: usize = 330;

/// The place of a number in a row: how wide it is, and what follows it.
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
    fn close(&self, bytes: &mut [u8], start: usize, end: usize) -> usize {
        let end = if self.width == 0 { end } else { align(bytes, start, end, self.width) };
        if self.after.len() > SLACK {
            return put_text(bytes, end, &self.after);
        }
        bytes[end..end + SLACK].copy_from_slice(&self.head);
        end + self.after.len()
    }
}

#[derive(Debug, Default)]
pub struct Buffer {
    bytes: Vec<u8>,
    len: usize,
}

/// Stands for a number that cannot be written as a short decimal.
const UNUSUAL: i32 = i32::MIN;

/// A number as ten-thousandths, given what it is in units of its last place.
#[inline(always)]
fn short_units(units: Option<i32>, precision: Precision) -> i32 {
    let (factor, least) = match precision.places() {
        None => (1, Decimal::FEWEST_USUAL_UNITS),
        Some((places, _)) => (10i32.pow(4u32.saturating_sub(places)), 0),
    };
    let is_short = |units: &i32| (least..=MOST_UNITS / factor as u32).contains(&units.unsigned_abs());
    units.filter(is_short).map_or(UNUSUAL, |units| units * factor)
}

#[inline(always)]
fn exact_units(value: Number, precision: Precision) -> i32 {
    match precision.places().unwrap_or((4, Rounding::Nearest)) {
        (places @ ..=4, rounding) => {
            short_units(Decimal::rounded(value, places, rounding).units.try_into().ok(), precision)
        }
        _ => UNUSUAL,
    }
}

#[inline(always)]
fn put_rounded(
    bytes: &mut [u8],
    at: usize,
    units: i32,
    value: impl Fn() -> Number,
    precision: Precision,
) -> usize {
    match units {
        UNUSUAL => put_number(bytes, at, value(), precision),
        _ => put_short_decimal(bytes, at, units, precision.places().map(|(places, _)| places)),
    }
}

/// Writes any number at `at`, and gives where it ends.
#[inline(never)]
fn put_number(bytes: &mut [u8], at: usize, value: Number, precision: Precision) -> usize {
    if let Some(whole) = value.to_i64().filter(|_| precision.leaves_whole_numbers()) {
        return put_whole(bytes, at, whole);
    }
    let fixed = precision.places().map(|(places, rounding)| Decimal::rounded(value, places, rounding));
    let decimal = fixed.or_else(|| Decimal::significant(value));
    decimal.and_then(|decimal| put_decimal(bytes, at, decimal, fixed.is_none())).unwrap_or_else(|| {
        put_text(bytes, at, &fixed.map_or_else(|| value.to_string(), |decimal| decimal.to_string()))
    })
}

/// Moves what stands from `start` to `end` to the right of `width` columns, and gives the new end.
#[inline(always)]
fn align(bytes: &mut [u8], start: usize, end: usize, width: usize) -> usize {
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
        let needed = self.len + more + 2 * SLACK;
        if needed > self.bytes.len() {
            self.grow(needed);
        }
    }

    #[cold]
    fn grow(&mut self, needed: usize) {
        self.bytes.resize(needed + needed / 8, 0);
    }

    #[inline(always)]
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

    /// Numbers of the cells' range, each with whether it takes the second slot.
    #[inline]
    pub fn cells(&mut self, cells: &Cells, numbers: impl ExactSizeIterator<Item = (i32, bool)>) {
        self.reserve(numbers.len() * SLACK);
        let (out, mut at) = (&mut self.bytes[..], self.len);
        for (number, is_second) in numbers {
            let cell =
                &cells.listed[number.wrapping_sub(cells.lowest) as u32 as usize][usize::from(is_second)];
            out[at..at + SLACK].copy_from_slice(cell);
            at += usize::from(cell[SLACK - 1]);
        }
        self.len = at;
    }

    /// Small whole numbers, each in its slot. They take no more than `bytes` in all.
    #[inline]
    pub fn wholes<'a>(&mut self, cells: impl Iterator<Item = (i32, &'a Slot)>, bytes: usize) {
        self.reserve(bytes);
        let (out, mut at) = (&mut self.bytes[..], self.len);
        for (value, slot) in cells {
            let end = put_whole(out, at, value.into());
            at = slot.close(out, at, end);
        }
        self.len = at;
    }

    /// Any numbers, each in the next slot. None of the slots takes more than `slot_bytes`.
    ///
    /// Rounding and writing are separate passes, as each is then a loop without branches.
    #[inline]
    pub fn numbers<'a>(
        &mut self,
        values: &Values,
        run: Range<usize>,
        precision: Precision,
        mut next_slot: impl FnMut() -> &'a Slot,
        slot_bytes: usize,
    ) {
        let (places, rounding) = precision.places().unwrap_or((4, Rounding::Nearest));
        let mut units = [UNUSUAL; 128];
        for start in run.clone().step_by(units.len()) {
            let some = start..run.end.min(start + units.len());
            match values {
                Values::Reals(reals) if rounding == Rounding::Nearest && places <= 4 => {
                    let rounded = |&real| short_units(Decimal::nearest_units(real, places), precision);
                    units
                        .iter_mut()
                        .zip(&reals[some.clone()])
                        .for_each(|(units, real)| *units = rounded(real));
                }
                _ => units
                    .iter_mut()
                    .zip(some.clone())
                    .for_each(|(units, at)| *units = exact_units(values.get(at), precision)),
            }
            self.reserve(some.len() * (LONGEST_NUMBER + slot_bytes));
            let (out, mut at) = (&mut self.bytes[..], self.len);
            for (&units, index) in units.iter().zip(some) {
                let end = put_rounded(out, at, units, || values.get(index), precision);
                at = next_slot().close(out, at, end);
            }
            self.len = at;
        }
    }

    /// Any number, right-aligned in `width`.
    #[inline]
    pub fn number(&mut self, value: Number, precision: Precision, width: usize) {
        self.reserve(LONGEST_NUMBER + width);
        let end = match value.to_i64() {
            Some(whole) if precision.leaves_whole_numbers() => put_whole(&mut self.bytes, self.len, whole),
            _ => put_rounded(&mut self.bytes, self.len, exact_units(value, precision), || value, precision),
        };
        self.len = align(&mut self.bytes, self.len, end, width);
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

    /// Both alone and as one of a run.
    fn written(values: &Values, precision: Precision, width: usize) -> String {
        let (mut buffer, slot) = (Buffer::default(), Slot::new(width, "|".into()));
        buffer.numbers(values, 0..1, precision, || &slot, slot.bytes());
        buffer.number(values.get(0), precision, width);
        String::from_utf8(buffer.as_bytes().to_vec()).unwrap()
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(3000))]

        #[test]
        fn quick_digits_are_the_plain_ones(above: i64, shift in 0..64u32, below in 1..2000i128, places in 0..=18u32, width in 0..30usize) {
            let fraction = |below| Number::fraction(i128::from(above) >> shift, below).unwrap();
            let real = fraction(below * 2).to_f64();
            for values in [Values::Any(vec![fraction(1)]), Values::Any(vec![fraction(below)]), Values::Reals(vec![real])] {
                let plain = values.get(0).to_string();
                prop_assert_eq!(written(&values, Precision::default(), width), format!("{plain:>width$}|{plain:>width$}"));
                for (places, rounding) in [(places, Rounding::Down), (places % 5, Rounding::Nearest)] {
                    let fixed = Decimal::rounded(values.get(0), places, rounding).to_string();
                    let precision = Precision::fixed(places, rounding).unwrap();
                    prop_assert_eq!(written(&values, precision, width), format!("{fixed:>width$}|{fixed:>width$}"));
                }
            }
        }
    }
}
