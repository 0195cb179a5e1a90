//! Lists whose lines start with keys.

use super::key_columns::is_in_sequence;
use crate::syntax::mentions_dice;
use crate::table::cells::Cells;
use crate::table::keys::{Key, split_key};

/// How many lines of titles come first, and the rest as keys and entries. A line without a key
/// is kept, to be refused. `None` if the numbers are part of the entries, as in `2 goblins`.
pub fn with_keys(lines: &Cells, heading: &str) -> Option<(usize, Cells)> {
    const MOST_TITLES: usize = 3;
    let titles = lines.column(0).take(MOST_TITLES + 1).position(|line| split_key(line).is_some())?;
    let (mut body, mut keys, mut are_marked) = (Cells::default(), Vec::new(), true);
    for row in lines.rows().skip(titles) {
        let keyed = split_key(row.get(0));
        body.push_row(
            keyed.as_ref().map_or(["", row.get(0)], |keyed| [keyed.written, keyed.entry]),
            row.offset,
        );
        are_marked &= keyed.as_ref().is_none_or(|keyed| keyed.is_marked);
        keys.extend(keyed.map(|keyed| keyed.key));
    }
    let extent = keys.iter().copied().reduce(Key::union)?;
    let names_die = lines.column(0).take(titles).chain([heading]).any(mentions_dice);
    let has_usual_die = matches!((extent.low, extent.high), (2, 12) | (3, 18) | (11, 66));
    let are_keys = if are_marked {
        extent.low <= 3 || is_in_sequence(&keys)
    } else {
        let are_joined =
            keys.len() > 1 && keys.is_sorted_by(|one, next| one.high <= next.low) && is_in_sequence(&keys);
        are_joined
            && (names_die || has_usual_die || (extent.low <= 3 && keys.iter().any(|key| key.low < key.high)))
    };
    (are_keys && 2 * keys.len() > lines.len()).then_some((titles, body))
}
