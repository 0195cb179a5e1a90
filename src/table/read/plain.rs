//! Text with one entry a line: one list, or several as a forum post has them.

use crate::diagnostic::Source;
use crate::syntax::mentions_dice;
use crate::table::keys::split_key;
use crate::table::{Cells, Layout, Table};

/// The most lines from a list's title down to its first entry.
const TITLE_LINES: usize = 3;

pub fn has_tabs_throughout(text: &str) -> bool {
    text.lines().filter(|line| !line.trim().is_empty()).all(|line| line.contains('\t'))
}

pub fn read(source: &Source, name: String) -> Vec<Table> {
    let mut lines = Cells::default();
    source.lines().for_each(|(offset, line)| lines.push_row([line], offset));
    let mut titles = titles_above_keys(&lines);
    if titles.is_empty() {
        titles = titles_above_their_count(&lines);
    }
    if titles.len() < 2 && titles.iter().all(|&title| title == 0) {
        return vec![Table::new(name, Layout::List, lines)];
    }
    let is_keyed = |row: &usize| split_key(lines.row(*row).get(0)).is_some();
    let follows_gap = |&row: &usize| {
        source.text[lines.row(row - 1).offset..lines.row(row).offset].matches('\n').count() > 1
    };
    let list = |name: &str, rows: std::ops::Range<usize>| {
        // Around a list with keys, and set apart from its end, is prose.
        let start = rows.clone().find(is_keyed).unwrap_or(rows.start);
        let end = rows.clone().rfind(is_keyed).and_then(|last| (last + 1..rows.end).find(follows_gap));
        let mut cells = Cells::default();
        (start..end.unwrap_or(rows.end))
            .map(|row| lines.row(row))
            .for_each(|row| cells.push_row(row.iter(), row.offset));
        Table::new(name.trim_matches(['#', '*', ':', ' ']).into(), Layout::List, cells)
    };
    let untitled = ((0..titles[0]).filter(is_keyed).count() > 1).then(|| list(&name, 0..titles[0]));
    let ends = titles.iter().copied().skip(1).chain([lines.len()]);
    let titled = titles.iter().zip(ends).map(|(&title, end)| list(lines.row(title).get(0), title + 1..end));
    untitled.into_iter().chain(titled).collect()
}

/// The lines that name a die, just above where keys start or start again.
fn titles_above_keys(lines: &Cells) -> Vec<usize> {
    let (mut titles, mut last, mut keyed_lines) = (Vec::new(), None, 0);
    for (row, line) in lines.column(0).enumerate() {
        // `2 goblins` may be an entry, so only a key that could be a die's first starts a list.
        let Some(keyed) = split_key(line) else { continue };
        let (after, low) = last.unwrap_or((0, i64::MAX));
        if keyed.key.low <= low && (keyed.is_marked || keyed.key.low <= 1) {
            let above = (after.max(row.saturating_sub(TITLE_LINES))..row)
                .filter(|&above| mentions_dice(lines.row(above).get(0)));
            titles.extend(above.max_by_key(|&above| sides(lines.row(above).get(0)).is_some()));
        }
        last = Some((row + 1, keyed.key.low));
        keyed_lines += 1;
    }
    if keyed_lines < 2 * titles.len() || 3 * keyed_lines < lines.len() { Vec::new() } else { titles }
}

/// The lines such as `d6 Names`, if the text ends in several of them with so many entries each.
fn titles_above_their_count(lines: &Cells) -> Vec<usize> {
    let mut titles = Vec::new();
    let mut row = lines.column(0).position(|line| sides(line).is_some()).unwrap_or(lines.len());
    while let Some(sides) = (row < lines.len()).then(|| sides(lines.row(row).get(0))).flatten() {
        titles.push(row);
        row += usize::from(sides) + 1;
    }
    if titles.len() > 1 && row == lines.len() { titles } else { Vec::new() }
}

/// The sides of the one die that a line starts with.
fn sides(line: &str) -> Option<u16> {
    let line = line.trim_start_matches(['#', '*', ' ']);
    let rest = line.strip_prefix('1').unwrap_or(line).strip_prefix(['d', 'D'])?;
    rest.split([' ', ':']).next()?.parse().ok().filter(|&sides| sides > 1)
}
