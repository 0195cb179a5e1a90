//! How tables and columns are asked for by name.

use std::collections::HashMap;

use super::Table;
use super::problem::Problem;
use crate::diagnostic::{Error, Result};
use crate::wording::{joined, shortened, suggestion};

/// The position of the name that is `wanted`, or else of the only one that holds it.
pub fn find<'a>(
    kind: &'static str,
    wanted: &str,
    names: impl Iterator<Item = &'a str> + Clone,
) -> Result<usize> {
    let part = wanted.trim().to_lowercase();
    let holding: Vec<_> =
        names.clone().enumerate().filter(|(_, name)| name.to_lowercase().contains(&part)).collect();
    match (holding.iter().find(|(_, name)| name.to_lowercase() == part), &holding[..]) {
        (Some(&(position, _)), _) | (None, &[(position, _)]) => Ok(position),
        (None, []) => {
            let fix = suggestion(wanted, names.clone(), format!("use one of these:\n{}", listed(names)));
            Err(Error::new(Problem::UnknownName(kind, wanted.into(), fix)))
        }
        _ => Err(Error::new(Problem::SharedName(
            kind,
            wanted.into(),
            listed(holding.iter().map(|found| found.1)),
        ))),
    }
}

/// One a line.
pub fn listed<'a>(mut names: impl Iterator<Item = &'a str>) -> String {
    let shown = joined(names.by_ref().take(100).map(|name| format!("  {}", shortened(name, 100))), "\n");
    match names.count() {
        0 => shown,
        more => format!("{shown}\n  and {more} more"),
    }
}

/// What each table is called. Those that share a name get the heading above, if that tells them
/// apart, and in any case a number after their own name.
pub fn tell_apart(tables: &mut [Table]) -> Vec<String> {
    let mut names: Vec<String> = tables.iter().map(Table::name_in_section).collect();
    let mut counts = HashMap::<_, usize>::new();
    names.iter().for_each(|name| *counts.entry(name.to_lowercase()).or_default() += 1);
    let mut is_twin = vec![false; tables.len()];
    for twin in number_twins(tables.iter_mut().map(|table| &mut table.name).collect()) {
        is_twin[twin] = true;
    }
    for ((name, table), is_twin) in names.iter_mut().zip(tables).zip(is_twin) {
        if !is_twin || counts[&name.to_lowercase()] > 1 || table.surroundings.section.is_none() {
            name.clone_from(&table.name);
        }
    }
    names
}

/// Tells equal names apart, as `Loot (1)` and `Loot (2)`, and gives their positions.
pub fn number_twins(mut names: Vec<&mut String>) -> Vec<usize> {
    let mut positions = HashMap::<_, Vec<usize>>::new();
    names
        .iter()
        .enumerate()
        .for_each(|(at, name)| positions.entry(name.to_lowercase()).or_default().push(at));
    let mut twins = Vec::new();
    for same in positions.into_values().filter(|same| same.len() > 1) {
        same.iter().zip(1..).for_each(|(&at, number)| names[at].push_str(&format!(" ({number})")));
        twins.extend(same);
    }
    twins
}
