//! Tables that are printed in parts, side by side: `d8 | Creature | d8 | Creature`.

use crate::table::cells::Cells;
use crate::table::keys;

/// How many columns each part has, if there are several parts.
pub fn part_width(headers: &[String], body: &Cells) -> Option<usize> {
    let width = headers.len();
    (1..width).filter(|&part| width.is_multiple_of(part)).find(|&part| {
        let repeats = |column: usize| headers[column].eq_ignore_ascii_case(&headers[column % part]);
        let is_blank = |column: usize| headers[column].is_empty();
        let headers_repeat = !(0..part).all(is_blank) && (part..width).all(repeats);
        headers_repeat
            || (part > 1
                && (part..width).all(|column| repeats(column) || is_blank(column))
                && (part..width).step_by(part).all(|column| keys_go_on(body, column - part, column)))
    })
}

/// Whether the keys of one column start where those of another end.
fn keys_go_on(body: &Cells, before: usize, column: usize) -> bool {
    let last = body.column(before).filter(|cell| !cell.is_empty()).last().and_then(keys::extent);
    let first = body.column(column).next().and_then(keys::extent);
    last.zip(first).is_some_and(|(last, first)| last.is_followed_by(first))
}

/// Puts the parts under one another.
pub fn unfolded(body: &Cells, width: usize, part: usize) -> Cells {
    let mut unfolded = Cells::default();
    for start in (0..width).step_by(part) {
        for row in body.rows() {
            unfolded.push_row((start..start + part).map(|column| row.get(column)), row.offset);
        }
    }
    unfolded
}
