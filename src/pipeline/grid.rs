//! One roll of a script, from its plan to its rows.

use std::cmp::Reverse;
use std::ops::Range;

use super::threads::Work;
use super::{Condition, Cursor, Output, Settings, Tally};
use crate::diagnostic::Source;
use crate::diagnostic::{Error, Result, Span};
use crate::eval::{Batch, Column, Lanes, Purpose, Roller, Schedule, Streams, Total, Values};
use crate::limits::{self, Limit};
use crate::number::{Function, Number, Operator, Precision, Rounding};
use crate::output::{Buffer, Grid, GridWriter, Page, shown};
use crate::plan::{Bounds, Estimate, Plan, Scope};

pub struct GridRun<'a> {
    settings: &'a Settings,
    source: &'a Source,
    /// Where the roll is written.
    span: Span,
    plan: Plan,
    grid: Grid<'a>,
    streams: Streams,
    condition: Option<Condition>,
}

/// A roll that is ready to be planned into a grid.
pub struct Placed<'a> {
    pub source: &'a Source,
    pub span: Span,
    pub plan: Plan,
    pub grid: Grid<'a>,
    /// Its number within the run.
    pub number: u64,
}

impl<'a> GridRun<'a> {
    pub fn new(
        Placed { source, span, plan, grid, number }: Placed<'a>,
        scope: &Scope,
        settings: &'a Settings,
    ) -> Result<Self> {
        let held = if settings.sort {
            grid.group()
        } else {
            grid.columns * u64::from(!settings.conditions.is_empty())
        };
        if held > limits::HELD_RESULTS && grid.results() > 0 {
            return Err(Error::at(span, Limit::Held));
        }
        let condition = match settings.conditions.first() {
            Some(_) => Condition::new(
                settings,
                &row_scope(scope, plan.bounds, grid.columns, settings.precision),
                number,
            )?,
            None => None,
        };
        Ok(Self {
            settings,
            source,
            span,
            plan,
            grid,
            streams: settings.seed.streams(number, Purpose::Results),
            condition,
        })
    }

    pub fn write(&self, output: &mut Output) -> Result<()> {
        let Settings { format, precision, sort, total, show, .. } = *self.settings;
        let width = if self.settings.is_aligned() { self.width() } else { 0 };
        let writer = |first| GridWriter::new(&self.grid, format, precision, width, first);
        let group = match self.condition {
            Some(_) => None,
            None if sort || total => Some(self.grid.group()),
            // Threads take whole rows, unless rows are so long that one would do all the work.
            None => Some(if show || self.grid.columns < 10_000 { self.grid.columns } else { 1 }),
        };
        let results = self.grid.results();
        let bytes_a_result = if results > 1000 { writer(0).bytes_a_result() } else { 1 };
        output.write(&Work { results, group, cost: self.plan.cost, bytes_a_result }, |first| {
            let mut writer = writer(first);
            (self.cursor(first), move |batch: &Batch, rows, page: &mut Page| writer.write(batch, rows, page))
        })
    }

    /// The first result, as it is printed.
    pub fn first_result(&self) -> Result<Number> {
        let mut cursor = self.cursor(0);
        let (batch, _) = cursor.take(1)?;
        self.settings
            .precision
            .round(batch.columns[0].numbers().get(0))
            .map_err(|fault| Error::new(fault).failed())
    }

    fn cursor(&self, first: u64) -> Cursor<'_> {
        let rolled = Cursor::scheduled(Schedule::of(self.plan.cost), first, |results| self.roll(results));
        let kept = match &self.condition {
            Some(condition) => self.filtered(rolled, condition),
            None => rolled,
        };
        if self.settings.sort { self.sorted(kept) } else { kept }
    }

    fn roll(&self, results: Range<u64>) -> Batch<'static> {
        let roller = Roller::for_batch(self.streams, results, self.settings.detail());
        let mut batch = roller.batch(Vec::new(), |roller, rows, columns| {
            columns.push(Column::Numbers(roller.values(&self.plan, Lanes { rows, inputs: &[] })?));
            let dice =
                roller.take_trace().map(|record| shown::dice(&record, &self.source.text, Some(self.span)));
            columns.extend(dice.map(Column::Texts));
            Ok(())
        });
        batch.fault = batch.fault.map(|fault| self.source.locate(fault));
        batch
    }

    /// How many groups of `size` results to hold at a time.
    fn held_schedule(&self, size: u64) -> Schedule {
        let cost =
            self.plan.cost + self.condition.as_ref().map(|condition| condition.plan.cost).unwrap_or_default();
        Schedule::of(cost * Estimate::exactly(size as f64))
    }

    fn filtered<'c>(&'c self, mut rolled: Cursor<'c>, condition: &'c Condition) -> Cursor<'c> {
        let (columns, mut tally) = (self.grid.columns, Tally::default());
        Cursor::scheduled(self.held_schedule(columns), 0, move |rows| {
            let candidates = rolled.gather(rows.end - rows.start, columns);
            let mut variables = row_variables(&candidates, columns as usize, self.settings.precision);
            let kept = condition.keep(&mut variables, &mut tally);
            let results: Vec<u32> =
                kept.into_iter().flat_map(|row| row * columns as u32..(row + 1) * columns as u32).collect();
            Batch { fault: variables.fault, ..candidates.pick(&results) }
        })
    }

    fn sorted<'c>(&'c self, mut unsorted: Cursor<'c>) -> Cursor<'c> {
        let size = self.grid.group();
        // A later group could take long to meet a condition, and may never be asked for.
        let schedule = if self.condition.is_some() { Schedule { full: 1 } } else { self.held_schedule(size) };
        Cursor::scheduled(schedule, 0, move |groups| {
            let mut held = unsorted.gather(groups.end - groups.start, size);
            let (len, size) = (held.len, size as usize);
            match &mut held.columns[..] {
                [Column::Numbers(values)] => values.sort_groups(len, size),
                [Column::Numbers(values), ..] => {
                    let mut order: Vec<u32> = (0..len as u32).collect();
                    order
                        .chunks_mut(size)
                        .for_each(|group| group.sort_by_key(|&result| Reverse(values.get(result as usize))));
                    held = held.pick(&order);
                }
                _ => {}
            }
            held
        })
    }

    /// The width of the widest result. A long run is judged by its start and its bounds.
    fn width(&self) -> usize {
        let results = self.grid.results();
        if results <= 1 {
            return 0;
        }
        let sampled = results.min(self.plan.cost.sample_size());
        let mut scratch = Buffer::default();
        let mut width_of = |value| scratch.width_of(value, self.settings.precision);
        let sample = self.cursor(0).gather(sampled, 1);
        let values = sample.columns.first().into_iter().flat_map(|column| column.numbers().iter());
        let seen = values.map(&mut width_of).max();
        let Bounds { low, high, whole } = self.plan.bounds;
        let places = if whole || self.settings.precision.places().is_some() { 0 } else { 5 };
        let bounded = width_of(Number::whole(low as i64)).max(width_of(Number::whole(high as i64))) + places;
        match seen {
            Some(seen) if sampled == results => seen,
            Some(seen) => bounded.clamp(seen, seen + 2),
            None => bounded,
        }
    }
}

/// The scope of a condition: `@total`, `@min` and `@max` are its first three columns.
fn row_scope(scope: &Scope, result: Bounds, columns: u64, precision: Precision) -> Scope {
    let rounded = Bounds { whole: result.whole, ..result.call(Function::Round(Rounding::Nearest), 0) };
    let result = if precision.places().is_some() { rounded } else { result };
    let total = result.apply(Operator::Multiply, Bounds::new(columns as f64, columns as f64, true));
    let mut scope = scope.clone();
    for (index, (name, bounds)) in
        [("total", total), ("min", result), ("max", result)].into_iter().enumerate()
    {
        scope.define(name, Some(Plan::column(index, bounds)));
    }
    scope
}

fn row_variables(results: &Batch, columns: usize, precision: Precision) -> Batch<'static> {
    let work_a_row = results.work_a_row * columns as u64;
    let mut variables =
        Batch { len: results.len / columns, fault: results.fault.clone(), work_a_row, columns: Vec::new() };
    let [mut totals, mut lowest, mut highest] = [(); 3].map(|()| Vec::with_capacity(variables.len));
    for row in 0..variables.len {
        let (values, range) = (results.columns[0].numbers(), row * columns..(row + 1) * columns);
        let mut total = Total::default();
        total.add(values, range.clone(), precision);
        let rounded = |value: Option<Number>| {
            value.and_then(|value| precision.round(value).ok()).unwrap_or(Number::ZERO)
        };
        lowest.push(rounded(range.clone().map(|result| values.get(result)).min()));
        highest.push(rounded(range.map(|result| values.get(result)).max()));
        totals.push(total.take().unwrap_or_else(|fault| {
            variables.fail_at(row, fault);
            Number::ZERO
        }));
    }
    variables.columns = [totals, lowest, highest].map(|column| Column::Numbers(Values::Any(column))).into();
    variables
}
