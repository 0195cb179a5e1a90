//! Tells columns of keys from columns of results that happen to be numbers.

use super::die::{in_notation, is_all_about_rolling};
use super::weights;
use crate::syntax::mentions_dice;
use crate::table::cells::Cells;
use crate::table::keys::{self, Key};

/// What the cells of a column look like.
struct Evidence {
    has_any_key: bool,
    is_mostly_keys: bool,
    /// Whether most keys go on from the one before.
    is_in_sequence: bool,
    has_ranges: bool,
    extent: Option<Key>,
}

impl Evidence {
    fn of<'a>(cells: impl Iterator<Item = &'a str>) -> Self {
        /// The start of a long table says enough.
        const SAMPLE: usize = 1000;
        let read: Vec<_> = cells.filter(|cell| !cell.is_empty()).take(SAMPLE).map(keys::read).collect();
        let readable = read.iter().flatten().count();
        let keys: Vec<Key> =
            read.iter().flatten().filter_map(|keys| keys.iter().copied().reduce(Key::union)).collect();
        let is_mostly_keys = !keys.is_empty() && 2 * readable >= read.len();
        Self {
            has_any_key: !keys.is_empty(),
            is_mostly_keys,
            is_in_sequence: is_mostly_keys && is_in_sequence(&keys),
            has_ranges: keys.iter().any(|key| key.low < key.high),
            extent: keys.into_iter().reduce(Key::union),
        }
    }
}

pub fn is_in_sequence(keys: &[Key]) -> bool {
    let goes_on = |one: Key, next: Key| {
        let has_range = one.low < one.high || next.low < next.high;
        one.high.checked_add(1) == Some(next.low) || (has_range && one.high <= next.low)
    };
    let steps = keys.windows(2).filter(|pair| goes_on(pair[0], pair[1]) || goes_on(pair[1], pair[0])).count();
    match keys {
        [only] => only.low <= 1,
        _ => steps > 0 && 2 * steps >= keys.len() - 1,
    }
}

/// Whether cells are keys that go on from one another.
pub fn follow_on<'a>(cells: impl Iterator<Item = &'a str>) -> bool {
    Evidence::of(cells).is_in_sequence
}

/// `heading_has_die` is whether a die is named above the table.
pub fn find(names: &[String], body: &Cells, heading_has_die: bool) -> Vec<usize> {
    if names.len() < 2 {
        return Vec::new();
    }
    let names: &[String] = &names.iter().map(|name| in_notation(name)).collect::<Vec<_>>();
    let evidence: Vec<_> = (0..names.len()).map(|column| Evidence::of(body.column(column))).collect();
    let columns = || (0..names.len()).filter(|&column| !weights::is_plain(names, body, column));
    let is_under_die = |&column: &usize| {
        let (name, evidence) = (&names[column], &evidence[column]);
        mentions_dice(name)
            && match (column, is_all_about_rolling(name)) {
                (0, is_just_a_die) => is_just_a_die || evidence.has_any_key,
                (_, true) => evidence.is_mostly_keys,
                (_, false) => evidence.is_in_sequence && evidence.has_ranges,
            }
    };
    let under_dice: Vec<usize> = columns().filter(is_under_die).collect();
    if !under_dice.is_empty() {
        return under_dice;
    }
    let says_roll = |column: usize| {
        let name = names[column].to_lowercase();
        !name.starts_with("hit")
            && name.split(|c: char| !c.is_alphabetic()).any(|word| matches!(word, "roll" | "die" | "dice"))
    };
    let starts_with_digits = body.column(0).any(|cell| cell.starts_with(|c: char| c.is_ascii_digit()));
    let are_dice = body.column(0).any(mentions_dice);
    let is_first_named = is_all_about_rolling(&names[0])
        && (evidence[0].is_mostly_keys || (says_roll(0) && starts_with_digits && !are_dice));
    // Ranges after a name may be levels or crews. Several such columns, or a d100's, are keys.
    let could_be_keys = |&column: &usize| {
        evidence[column].is_in_sequence && evidence[column].extent.is_some_and(|extent| extent.low <= 3)
    };
    let are_several = columns().filter(could_be_keys).count() > 1
        && columns().filter(could_be_keys).any(|column| evidence[column].has_ranges);
    let mut found: Vec<usize> = Vec::new();
    for column in columns() {
        let Evidence { is_mostly_keys, is_in_sequence, has_ranges, extent, .. } = evidence[column];
        let is_repeated = found.first() == Some(&0) && !names[0].is_empty() && names[column] == names[0];
        let has_die = heading_has_die || extent.is_some_and(|extent| extent.high == 100);
        let is_key = match column {
            // `Roll | Result`, or `Terminus | Result` over 1–15, 16–35 and so on
            0 => is_first_named || is_in_sequence || (heading_has_die && is_mostly_keys),
            // `Roll | Pet | Roll | Trade`
            _ if is_repeated => true,
            // `Roll | Level | Monster`
            _ if is_first_named => false,
            // `Monster | Roll`
            _ if says_roll(column) => is_in_sequence,
            // `Terminus | Monster | HD`
            _ if found.last().is_some_and(|&last| last + 1 < column) => false,
            // `Monster | Forest | Hills`
            _ => could_be_keys(&column) && (are_several || (has_ranges && has_die)),
        };
        found.extend(is_key.then_some(column));
    }
    // Something must be left to print.
    found.truncate(names.len() - 1);
    found
}
