//! Brings every way of laying out a table to one: named columns, some of them keys.

use std::sync::Arc;

use super::cells::{Cells, Row};
use super::die::{is_all_about_rolling, mentions_dice};
use super::keys::{self, split_key};
use super::problem::Problem;
use super::{Form, Table, key_columns, names};
use crate::clippings::Place;
use crate::error::Result;
use crate::input::Source;
use crate::limits::{self, Limit};

pub struct Shape {
    pub name: String,
    /// The heading, or a title that names a die.
    pub(super) title: String,
    pub(super) header: Place,
    /// The headers as they are written.
    pub(super) headers: Vec<String>,
    /// The same, but none is empty and no two are alike.
    pub names: Vec<String>,
    pub(super) key_columns: Vec<usize>,
    pub(super) body: Cells,
    /// A first row that was taken for the header, though it could be an entry.
    pub doubtful_header: Option<String>,
}

struct Headed {
    headers: Vec<String>,
    body: Cells,
}

impl Shape {
    pub(super) fn of(table: &Table, source: &Arc<Source>) -> Result<Self> {
        let Table { name, form, cells } = table;
        let place = |row: Row| Place { source: source.clone(), offset: row.offset };
        let titles =
            if matches!(form, Form::Pipes | Form::Spreadsheet) { count_titles(cells, *form) } else { 0 };
        let first = cells.row(titles);
        let refuse = |row: Row, problem: &dyn std::fmt::Display| Err(place(row).error(row.get(0), problem));
        let width = cells.rows().map(|row| row.width).max().unwrap_or_default();
        if width > limits::COLUMNS {
            return refuse(first, &Limit::Columns);
        }
        if width.saturating_mul(cells.len()) > limits::HELD_ENTRIES {
            return refuse(first, &Limit::Entries);
        }
        let has_total = width > 1 && titles + 1 < cells.len() && is_total(cells.row(cells.len() - 1));
        let rows = cells.rows().take(cells.len() - usize::from(has_total)).skip(titles);
        let Headed { headers, body } = match form {
            Form::Html => return refuse(first, &Problem::Unsupported("an HTML table")),
            Form::List => list(cells),
            _ if has_keys_across(first, rows.clone().nth(1)) => transposed(rows),
            _ if is_keyed(first) => Headed::new(None, rows, width),
            _ => {
                let is_cut_short = |row: &Row| row.width > first.width && first.filled().count() > 1;
                if let Some(wide) = rows.clone().find(is_cut_short).filter(|_| *form == Form::Spreadsheet) {
                    return refuse(wide, &Problem::WideRow);
                }
                // A header is often repeated where a page ended.
                let is_header = |row: &Row| width > 1 && row.iter().eq(first.iter());
                Headed::new(Some(first), rows.skip(1).filter(|row| !is_header(row)), width)
            }
        };
        if headers.len() > limits::COLUMNS {
            return refuse(first, &Limit::Columns);
        }
        if body.len() == 0 {
            return refuse(first, &Problem::NoRows);
        }
        let above = cells.rows().take(titles).flat_map(Row::filled).filter(|title| mentions_dice(title));
        let lone_header = headers.first().filter(|header| headers.len() == 1 && mentions_dice(header));
        let title = lone_header.map(String::as_str).or(above.last()).unwrap_or(name).to_owned();
        let key_columns = key_columns::find(&headers, &body, mentions_dice(&title));
        let doubtful_header = match &headers[..] {
            [only] if *form == Form::Spreadsheet && !is_surely_a_header(only, name) => Some(only.clone()),
            _ => None,
        };
        let (name, header, names) = (name.clone(), place(first), Vec::new());
        let mut shape = Self { name, title, header, headers, names, key_columns, body, doubtful_header };
        shape.unfold();
        shape.name_columns();
        Ok(shape)
    }

    /// Puts the parts of `d8 | Creature | d8 | Creature` under one another.
    fn unfold(&mut self) {
        let width = self.headers.len();
        let [first, second, ..] = self.key_columns[..] else { return };
        let part = second - first;
        let repeats =
            |(column, header): (usize, &String)| header.eq_ignore_ascii_case(&self.headers[column % part]);
        if part < 2 || !width.is_multiple_of(part) || !self.headers.iter().enumerate().all(repeats) {
            return;
        }
        let mut body = Cells::default();
        for start in (0..width).step_by(part) {
            self.body
                .rows()
                .for_each(|row| body.push_row((start..start + part).map(|at| row.get(at)), row.offset));
        }
        self.headers.truncate(part);
        (self.key_columns, self.body) = (vec![first], body);
    }

    fn name_columns(&mut self) {
        let named = |(column, header): (usize, &String)| match header.as_str() {
            "" if self.key_columns.binary_search(&column).is_ok() => "roll".into(),
            "" => "result".into(),
            _ => header.clone(),
        };
        self.names = self.headers.iter().enumerate().map(named).collect();
        names::number_twins(self.names.iter_mut().collect());
    }

    /// About how many bytes it takes to write down.
    pub fn size(&self) -> usize {
        self.body.text_bytes() + self.body.len() * self.names.len()
    }
}

impl Headed {
    /// Leaves out the columns that have nothing in them.
    fn new<'a>(header: Option<Row>, rows: impl Iterator<Item = Row<'a>> + Clone, width: usize) -> Self {
        let name = |column| header.map_or("", |header| header.get(column));
        let is_used =
            |&column: &usize| !name(column).is_empty() || rows.clone().any(|row| !row.get(column).is_empty());
        let used: Vec<usize> = (0..width).filter(is_used).collect();
        let mut body = Cells::default();
        rows.for_each(|row| body.push_row(used.iter().map(|&column| row.get(column)), row.offset));
        Self { headers: used.into_iter().map(|column| name(column).into()).collect(), body }
    }
}

/// Whether the first thing in a row is a key.
fn is_keyed(row: Row) -> bool {
    row.filled().next().and_then(keys::extent).is_some()
}

/// Whether a last row adds up the others.
fn is_total(row: Row) -> bool {
    let mut cells = row.filled();
    let word = cells.next().unwrap_or_default().trim_end_matches(':').to_lowercase();
    matches!(&*word, "total" | "totals" | "sum" | "grand total")
        && cells.all(|cell| !cell.contains(char::is_alphabetic))
}

/// How many rows stand above the header.
fn count_titles(cells: &Cells, form: Form) -> usize {
    const MOST: usize = 20;
    let rows: Vec<Row> = cells.rows().take(MOST).collect();
    let is_just_a_die = |cell: &str| mentions_dice(cell) && is_all_about_rolling(cell);
    let under_die = rows.iter().position(|&row| is_keyed(row)).and_then(|keyed| keyed.checked_sub(1));
    let under_die = under_die.filter(|&header| rows[header].filled().next().is_some_and(is_just_a_die));
    let after_lone_cells = match rows.iter().position(|row| row.filled().count() > 1) {
        Some(wide)
            if form == Form::Spreadsheet && is_keyed(rows[wide]) && !has_keys_across(rows[wide], None) =>
        {
            wide.saturating_sub(1)
        }
        Some(wide) if form == Form::Spreadsheet => wide,
        _ => 0,
    };
    let names_weight =
        |row: &Row| row.filled().count() == 2 && row.filled().any(|cell| cell.eq_ignore_ascii_case("weight"));
    let is_weighed = |row: &Row| row.filled().any(|cell| cell.starts_with(|c: char| c.is_ascii_digit()));
    let over_weights = rows.iter().position(is_weighed).and_then(|first| first.checked_sub(1));
    under_die.or(over_weights.filter(|&header| names_weight(&rows[header]))).unwrap_or(after_lone_cells)
}

fn has_keys_across(header: Row, next: Option<Row>) -> bool {
    let is_corner = |cell: &str| keys::read(cell).is_none();
    let corner = header.iter().next().filter(|cell| is_corner(cell));
    let keys: Option<Vec<_>> = header.iter().skip(corner.iter().count()).map(keys::extent).collect();
    let has_keys_down = next.is_some_and(|next| keys::extent(next.get(0)).is_some());
    let is_about_rolling = corner.is_none_or(|corner| mentions_dice(corner) || is_all_about_rolling(corner));
    // `1 | 2` above `2 | 5` is a table without a header.
    let could_be_down = has_keys_down && (corner.is_some() || header.width < 3);
    is_about_rolling
        && !could_be_down
        && keys.is_some_and(|keys| keys.len() > 1 && key_columns::is_in_sequence(&keys))
}

fn transposed<'a>(rows: impl Iterator<Item = Row<'a>> + Clone) -> Headed {
    let mut turned = Cells::default();
    let (width, offset) = rows.clone().next().map_or((0, 0), |header| (header.width, header.offset));
    let width = rows.clone().map(|row| row.width).fold(width, usize::max);
    (0..width).for_each(|column| turned.push_row(rows.clone().map(|row| row.get(column)), offset));
    let header = turned.rows().next().filter(|first| keys::read(first.get(0)).is_none());
    Headed::new(header, turned.rows().skip(header.iter().count()), rows.count())
}

/// `2 goblins` is an entry, but `2. Goblins` has a key, and so has `1-3 Goblins` above `4-6 Orcs`.
fn list(cells: &Cells) -> Headed {
    let mut body = Cells::default();
    let (mut are_marked, mut has_range, mut are_joined, mut next) = (true, false, true, None);
    for row in cells.rows() {
        let Some(keyed) = split_key(row.get(0)) else { return Headed::new(None, cells.rows(), 1) };
        are_marked &= keyed.is_marked;
        has_range |= keyed.key.low < keyed.key.high;
        are_joined &= next.map_or(keyed.key.low <= 3, |next| keyed.key.low >= next);
        next = Some(keyed.key.high);
        body.push_row([keyed.written, keyed.entry], row.offset);
    }
    if are_marked || (has_range && are_joined && cells.len() > 1) {
        return Headed { headers: vec!["roll".into(), String::new()], body };
    }
    Headed::new(None, cells.rows(), 1)
}

fn is_surely_a_header(cell: &str, table: &str) -> bool {
    let word = cell.to_lowercase();
    let word = word.trim_end_matches('s');
    mentions_dice(word)
        || ["name", "item", "result", "entry"].contains(&word)
        || table.to_lowercase().contains(word)
}
