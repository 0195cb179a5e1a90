//! The keys of each row: as they are written, from its weight, or from its place.

use super::view::Chances;
use super::{View, die};
use crate::diagnostic::{Errors, Result};
use crate::number::Number;
use crate::odds::Support;
use crate::plan::Plan;
use crate::plan::sampler::Weights;
use crate::syntax::parse_expression;
use crate::table::keys::{self, Key};
use crate::table::problem::Problem;

/// Each key, and its row.
pub type RowKeys = Vec<(Key, u32)>;

fn plan(notation: &str) -> Option<Plan> {
    Plan::standalone(&parse_expression(notation, 0).ok()?).ok()
}

pub fn written(view: &View, column: usize) -> Result<RowKeys> {
    let (mut keys, mut errors) = (Vec::with_capacity(view.len()), Errors::default());
    for row in 0..view.len() {
        let cell = view.cell(row, column);
        match keys::read(cell) {
            Some(read) => keys.extend(read.into_iter().map(|key| (key, row as u32))),
            None if cell.is_empty() => errors.add(|| view.place(row).error(cell, Problem::MissingKey)),
            None => errors.add(|| view.place(row).error(cell, Problem::BadKey(cell.into()))),
        }
    }
    errors.into_result()?;
    if keys.is_empty() {
        return Err(view.shape.header.error("", Problem::NoRows));
    }
    read_zero_as_top(&mut keys, view);
    Ok(keys)
}

/// A d10 has 0 for its 10, and a d100 has 00.
fn read_zero_as_top(keys: &mut RowKeys, view: &View) {
    let Some(zero) = keys.iter().position(|(key, _)| key.low == 0) else { return };
    let Some((0, top @ (10 | 100 | 1000))) = extent(keys).map(|all| (all.low, all.high.saturating_add(1)))
    else {
        return;
    };
    let named = view.named_die().ok().flatten().and_then(|die| plan(&die));
    let comes_last = zero + 1 == keys.len() && keys[zero].0.high == 0;
    if named.map_or(comes_last, |die| (die.bounds.low, die.bounds.high) == (1.0, top as f64)) {
        keys.push((Key::just(top), keys[zero].1));
        keys[zero].0.low = 1;
        keys.retain(|(key, _)| key.low <= key.high);
    }
}

pub fn extent(keys: &RowKeys) -> Option<Key> {
    keys.iter().map(|(key, _)| *key).reduce(Key::union)
}

/// What to roll for the keys that are written in a column.
pub fn die_for(keys: &RowKeys, view: &View, column: usize) -> Result<String> {
    die::for_keys(view.named_die()?.as_deref(), extent(keys).unwrap_or(Key::ALL))
        .map_err(|problem| view.shape.header.error(&view.shape.headers[column], problem))
}

impl View<'_> {
    /// What is rolled, for people to read.
    pub fn die_in_words(&self) -> String {
        let named = self.named_die().ok().flatten();
        match self.chances {
            Chances::Even => in_order(self).1,
            Chances::Keys(column) => written(self, column)
                .and_then(|keys| die_for(&keys, self, column))
                .ok()
                .or(named)
                .unwrap_or_else(|| "?".into()),
            Chances::Weights(_) => "by weight".into(),
        }
    }
}

pub fn numbered(numbers: impl Iterator<Item = i64>, view: &View) -> RowKeys {
    numbers.map(Key::just).zip(0..view.len() as u32).collect()
}

/// Rows without keys are as likely as one another, unless a die above them has a result for each.
pub fn in_order(view: &View) -> (RowKeys, String) {
    let fitting = || {
        let named = view.named_die().ok()??;
        let support = Support::of(&plan(&named)?)?;
        (support.is_exact && support.results().take(view.len() + 1).count() == view.len())
            .then(|| (numbered(support.results(), view), named))
    };
    fitting().unwrap_or_else(|| (numbered(1.., view), die::with_sides(view.len() as i64)))
}

pub fn weighted(view: &View, column: usize) -> Result<(RowKeys, String)> {
    let (mut weights, mut errors) = (Vec::with_capacity(view.len()), Errors::default());
    for row in 0..view.len() {
        let cell = view.cell(row, column);
        match read_weight(cell) {
            Some(weight) => weights.push(weight),
            None => errors.add(|| view.place(row).error(cell, Problem::BadWeight(cell.into()))),
        }
    }
    errors.into_result()?;
    let weights = Weights::new(&weights).map_err(|fault| view.shape.header.error("", fault))?;
    let mut high = 0;
    let keys = weights.each().zip(0..).filter(|(weight, _)| *weight > 0).map(|(weight, row)| {
        high += weight as i64;
        (Key { low: high - weight as i64 + 1, high }, row)
    });
    Ok((keys.collect(), die::with_sides(weights.total())))
}

/// A percent sign is allowed, and so is a decimal comma where it cannot mark thousands.
fn read_weight(cell: &str) -> Option<Number> {
    if keys::read(cell).is_some_and(|keys| keys.is_empty()) {
        return Some(Number::ZERO);
    }
    let written = cell.trim_end_matches('%');
    let constant = |text: &str| plan(text)?.to_constant();
    let is_plain = written.trim().chars().all(|c| c.is_ascii_digit() || ".,/".contains(c));
    let exact =
        is_plain.then(|| constant(written).or_else(|| constant(&written.replace(',', ".")))).flatten();
    exact.or_else(|| Number::real(written.parse().ok().filter(|&weight| weight >= 0.0)?).ok())
}
