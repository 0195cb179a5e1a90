//! Writes the results of one roll, in rows and columns.

use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use super::ready::ReadyCells;
use super::slots::{Cells, Slot, extremes};
use super::{Buffer, Dialect, Format, Frame, Page, RowWriter};
use crate::diagnostic::{Error, Result};
use crate::eval::{Batch, Total, Values};
use crate::limits::{self, Limit};
use crate::number::{Number, Precision};
use crate::plan::Bounds;

#[derive(Clone, Copy, Debug)]
pub struct Grid<'a> {
    pub roll: &'a str,
    pub label: Option<Label<'a>>,
    /// Which column of a batch holds the results. Their dice, if shown, are in the next.
    pub column: usize,
    pub bounds: Bounds,
    pub is_text: bool,
    pub grids: u64,
    pub rows: u64,
    pub columns: u64,
    pub total: bool,
    pub show: bool,
    /// Whether an earlier roll has written anything.
    pub follows_another: bool,
}

/// A line's label, as one of the line's rolls sees it.
#[derive(Clone, Copy, Debug)]
pub struct Label<'a> {
    pub text: &'a str,
    pub is_first: bool,
    pub is_alone: bool,
}

impl Grid<'_> {
    pub fn results(&self) -> u64 {
        self.rows.saturating_mul(self.columns).saturating_mul(self.grids)
    }

    /// How many results `--sort` and `--total` take together: a row, or else the one column.
    pub fn group(&self) -> u64 {
        if self.columns == 1 { self.rows } else { self.columns }
    }

    /// The width of the widest result. A long run is judged by its start and its bounds.
    pub fn width(&self, start: &Batch, precision: Precision) -> usize {
        let Some(results) = start.columns.get(self.column) else { return 0 };
        if self.is_text {
            let widths = results.ids().iter().map(|&text| start.texts.get(text, &mut String::new()).width());
            return widths.max().unwrap_or_default().min(super::WIDEST_TEXT);
        }
        let mut scratch = Buffer::default();
        let mut width_of = |value| scratch.width_of(value, precision);
        let seen = results.values.iter().take(start.len).map(&mut width_of).max().unwrap_or_default();
        let Bounds { low, high, whole } = self.bounds;
        let places = if whole || precision.places().is_some() { 0 } else { 5 };
        let bounded = width_of(Number::whole(low as i64)).max(width_of(Number::whole(high as i64))) + places;
        if start.len as u64 == self.results() { seen } else { bounded.clamp(seen, seen + 2) }
    }
}

pub struct GridWriter<'a> {
    grid: &'a Grid<'a>,
    dialect: &'static dyn Dialect,
    frame: Frame,
    precision: Precision,
    /// For a result within a row, and for one at its end.
    slots: [Slot; 2],
    cells: Option<Cells>,
    /// The number of the next result.
    next: u64,
    total: Total,
    held_dice: String,
}

impl<'a> GridWriter<'a> {
    pub fn new(grid: &'a Grid<'a>, format: Format, precision: Precision, width: usize, first: u64) -> Self {
        let dialect = format.dialect();
        let mut frame = dialect.frame(grid);
        let next_line = [frame.after_results, frame.close, &frame.open].concat();
        if grid.show && frame.before_dice.is_some() {
            frame.separator = next_line.clone();
            frame.before_row_total = [frame.close, &frame.before_column_total].concat();
        }
        let slots = [Slot::new(width, frame.separator.clone()), Slot::new(width, next_line)];
        let is_plain = !grid.is_text && !grid.show;
        let cells = is_plain.then(|| Cells::new(grid.bounds, grid.results(), precision, &slots)).flatten();
        Self {
            grid,
            cells,
            dialect,
            frame,
            precision,
            slots,
            next: first,
            total: Total::default(),
            held_dice: String::new(),
        }
    }
}

impl RowWriter for GridWriter<'_> {
    /// Threads take whole rows, unless rows are so long that one would do all the work.
    fn group(&self) -> Option<u64> {
        let Grid { total, show, columns, .. } = *self.grid;
        Some(if total {
            self.grid.group()
        } else if show || columns < 10_000 {
            columns
        } else {
            1
        })
    }

    fn bytes_a_row(&self) -> u64 {
        let [within, last] = self.slots.each_ref().map(|slot| (slot.width.max(3) + slot.after.len()) as u64);
        within.max(last / self.grid.columns) + if self.grid.show { 64 } else { 0 }
    }

    fn write(&mut self, batch: &Batch, mut results: Range<usize>, page: &mut Page) -> Result<()> {
        let Grid { rows, columns, total, show, .. } = *self.grid;
        let grid_size = rows.saturating_mul(columns);
        let most_at_once = ((1 << 16) / self.slots[1].bytes() as u64).max(1);
        let ready = self.ready_texts(batch, results.clone());
        while !results.is_empty() {
            let (in_grid, column) = (self.next % grid_size, self.next % columns);
            if in_grid == 0 {
                self.dialect.heading(self.grid, self.next == 0, page)?;
            }
            if column == 0 {
                page.push(&self.frame.open);
            }
            let unbroken = match columns {
                _ if show || (self.grid.is_text && ready.is_none()) => 1,
                2.. if total => columns - column,
                _ => grid_size - in_grid,
            };
            let run =
                results.start..results.start + unbroken.min(most_at_once).min(results.len() as u64) as usize;
            self.write_run(batch, run.clone(), column, ready.as_ref(), page)?;
            results.start = run.end;
            self.next += run.len() as u64;
            self.end_run(page)?;
            page.make_room()?;
        }
        Ok(())
    }
}

impl GridWriter<'_> {
    /// A cell for each short text within a row, and the next for it at a row's end.
    fn ready_texts(&self, batch: &Batch, results: Range<usize>) -> Option<ReadyCells> {
        const LONGEST: usize = 200;
        let texts = batch.columns[self.grid.column].ids().get(results.clone()).filter(|_| !self.grid.show)?;
        let (low, high) = extremes(texts).map(|(low, high)| (f64::from(low), f64::from(high)))?;
        let ready = ReadyCells::new(
            Bounds::new(2.0 * low, 2.0 * high + 1.0, true),
            4 * results.len() as u64,
            |cell, out| {
                self.write_text(batch.texts.get(cell / 2, &mut String::new()), cell % 2 == 0, out);
                out.push(&self.slots[cell as usize % 2].after);
            },
        );
        ready.filter(|ready| ready.room <= LONGEST)
    }

    fn write_text(&self, text: &str, is_followed: bool, out: &mut Buffer) {
        self.dialect.escape(text, out);
        if is_followed && self.slots[0].width > 0 {
            out.spaces(self.slots[0].width.saturating_sub(text.width()));
        }
    }

    /// Writes results with what stands between them, and nothing after the last.
    fn write_run(
        &mut self,
        batch: &Batch,
        run: Range<usize>,
        column: u64,
        ready: Option<&ReadyCells>,
        page: &mut Page,
    ) -> Result<()> {
        let values = &batch.columns[self.grid.column].values;
        if self.grid.total {
            self.total.add(values, run.clone(), self.precision);
        }
        let (leading, final_result, columns) = (run.start..run.end - 1, run.end - 1, self.grid.columns);
        let mut to_go = columns - column;
        let mut ends_row = move || {
            to_go = if to_go == 1 { columns } else { to_go - 1 };
            to_go == columns
        };
        match columns - column {
            _ if leading.is_empty() => {}
            _ if let Some(ready) = ready => page.put(leading.len() * ready.room, |bytes, start| {
                let texts = &batch.columns[self.grid.column].ids()[leading];
                texts.iter().fold(start, |at, &text| ready.put(2 * text + i32::from(ends_row()), bytes, at))
            }),
            _ if columns == 1 => self.write_cells(values, leading, || true, page),
            rest if rest >= run.len() as u64 => self.write_cells(values, leading, || false, page),
            _ => self.write_cells(values, leading, ends_row, page),
        }
        let mut scratch = String::new();
        match batch.columns[self.grid.column].ids().get(final_result) {
            Some(&text) => {
                let is_followed = self.grid.show || !(self.next + run.len() as u64).is_multiple_of(columns);
                self.write_text(batch.texts.get(text, &mut scratch), is_followed, page);
            }
            None => page.number(values.get(final_result), self.precision, self.slots[0].width),
        }
        let Some(dice) = batch.columns.get(self.grid.column + 1) else { return Ok(()) };
        let dice = batch.texts.get(dice.ids()[final_result], &mut scratch);
        match self.frame.before_dice {
            Some(before) => {
                page.push(before);
                self.dialect.escape(dice, page);
            }
            None if self.held_dice.len() > limits::HELD_BYTES => {
                return Err(Error::new(Limit::HeldText).failed());
            }
            None => self.held_dice.extend([",", dice]),
        }
        Ok(())
    }

    #[inline]
    fn write_cells(
        &self,
        values: &Values,
        run: Range<usize>,
        mut ends_row: impl FnMut() -> bool,
        page: &mut Page,
    ) {
        let (slots, bytes) = (&self.slots, self.slots[0].bytes().max(self.slots[1].bytes()));
        match (values, &self.cells) {
            (Values::Small(values), Some(cells)) if cells.has_all(&values[run.clone()]) => {
                cells.write(&values[run], ends_row, page)
            }
            (Values::Small(values), _) if self.precision.leaves_whole_numbers() => {
                page.wholes(
                    values[run.clone()].iter().map(|&value| (value, &slots[usize::from(ends_row())])),
                    run.len() * bytes,
                );
            }
            _ => page.numbers(values, run, self.precision, || &slots[usize::from(ends_row())], bytes),
        }
    }

    fn end_run(&mut self, page: &mut Page) -> Result<()> {
        let Grid { rows, columns, total, .. } = *self.grid;
        if !self.next.is_multiple_of(columns) {
            page.push(&self.frame.separator);
            return Ok(());
        }
        page.push(self.frame.after_results);
        if total && columns > 1 {
            page.push(&self.frame.before_row_total);
            page.number(self.total.take()?, self.precision, 0);
        }
        if let Some(dice) = self.held_dice.strip_prefix(',') {
            [r#","dice":["#, dice, "]"].iter().for_each(|part| page.push(part));
            self.held_dice.clear();
        }
        page.push(self.frame.close);
        if total && columns == 1 && self.next.is_multiple_of(rows) {
            page.push(&self.frame.before_column_total);
            page.number(self.total.take()?, self.precision, 0);
            page.push(self.frame.after_column_total);
        }
        Ok(())
    }
}
