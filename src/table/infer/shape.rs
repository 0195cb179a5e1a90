//! Brings every way of laying out a table to one: named columns, some of them keys.

use std::sync::Arc;

use super::{Request, dates, folds, header, key_columns, list};
use crate::diagnostic::Place;
use crate::diagnostic::Source;
use crate::diagnostic::{Error, Result};
use crate::limits::{self, Limit};
use crate::syntax::mentions_dice;
use crate::table::cells::{Cells, Row};
use crate::table::problem::{Flaw, Problem};
use crate::table::{Layout, Table, keys, names};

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
    pub(super) line_above: String,
    pub(super) layout: Layout,
    pub(super) body: Cells,
    /// What is odd about it, but no reason to refuse it.
    pub warnings: Vec<String>,
}

struct Headed {
    headers: Vec<String>,
    body: Cells,
}

impl Shape {
    /// `has_header` settles whether the first row names the columns.
    pub fn of(table: &Table, source: &Arc<Source>, has_header: Option<bool>) -> Result<Self> {
        let Table { name, layout, cells, surroundings } = table;
        let place = |row: Row| Place { source: source.clone(), offset: row.offset };
        let keyed_list = (*layout == Layout::List).then(|| list::with_keys(cells, name)).flatten();
        let is_foundry = *layout == Layout::Foundry;
        let titles = match layout {
            Layout::Grid(_) | Layout::Spreadsheet { .. } if has_header == Some(false) => 0,
            Layout::Grid(_) | Layout::Spreadsheet { .. } => header::count_titles(cells, *layout),
            _ => keyed_list.as_ref().map_or(0, |(titles, _)| *titles),
        };
        let first = cells.row(titles);
        let refuse = |row: Row, error| Err(place(row).point_at(row.get(0), error));
        let width = cells.rows().map(|row| row.width).max().unwrap_or_default();
        if width > limits::COLUMNS {
            return refuse(first, Error::new(Limit::Columns));
        }
        if width.saturating_mul(cells.len()) > limits::HELD_ENTRIES {
            return refuse(first, Error::new(Limit::Entries));
        }
        let is_spreadsheet = matches!(layout, Layout::Spreadsheet { .. });
        if let Some(row) = is_spreadsheet.then(|| dates::among_keys(cells)).flatten() {
            return refuse(row, Error::new(Problem::DateKey(row.get(0).into())));
        }
        let has_total =
            !is_foundry && width > 1 && titles + 1 < cells.len() && header::ends_with_total(cells);
        let rows = cells.rows().take(cells.len() - usize::from(has_total)).skip(titles);
        let is_under_title = titles > 0 && matches!(layout, Layout::Grid(_));
        let is_headed =
            || has_header.unwrap_or_else(|| is_under_title || header::comes_first(rows.clone(), *layout));
        let headed = match (layout, keyed_list) {
            (Layout::Flawed(flaw), _) => return refuse(first, Error::new(*flaw)),
            (_, Some((_, body))) => Headed { headers: vec!["roll".into(), String::new()], body },
            (Layout::Foundry, _) => Headed::new(Some(first), rows.skip(1), width),
            _ if has_header != Some(false) && header::has_keys_across(first, rows.clone().nth(1)) => {
                transposed(rows)
            }
            _ if !is_headed() => Headed::new(None, rows, width),
            _ => {
                let is_cut_short = |row: &Row| row.width > first.width && first.filled().count() > 1;
                if let Some(wide) = rows
                    .clone()
                    .find(is_cut_short)
                    .filter(|_| *layout == Layout::Spreadsheet { is_even: false })
                {
                    return refuse(wide, Error::new(Flaw::WideRow));
                }
                // A header is often repeated where a page ended.
                let is_header = |row: &Row| width > 1 && row.iter().eq(first.iter());
                Headed::new(Some(first), rows.skip(1).filter(|row| !is_header(row)), width)
                    .with_bounds_joined()
            }
        };
        if headed.headers.len() > limits::COLUMNS {
            return refuse(first, Error::new(Limit::Columns));
        }
        let Headed { headers, body } = headed.unfolded();
        if body.len() == 0 {
            return refuse(first, Error::new(Problem::NoRows));
        }
        let above = cells.rows().take(titles).flat_map(Row::filled).filter(|title| mentions_dice(title));
        let lone_header = headers.first().filter(|header| headers.len() == 1 && mentions_dice(header));
        let title = lone_header.map(String::as_str).or(above.last()).unwrap_or(name).to_owned();
        let key_columns =
            if is_foundry { vec![0] } else { key_columns::find(&headers, &body, mentions_dice(&title)) };
        let is_doubtful = is_spreadsheet
            && has_header.is_none()
            && key_columns.is_empty()
            && header::is_doubtful(&headers, name);
        let doubt = || {
            format!("`{}` is taken for the header; if it is an entry, give --header no", headers.join(", "))
        };
        let warnings = Vec::from_iter(is_doubtful.then(doubt));
        let (name, header, names) = (name.clone(), place(first), Vec::new());
        let mut shape = Self {
            name,
            title,
            header,
            headers,
            names,
            key_columns,
            line_above: surroundings.line_above.clone(),
            layout: *layout,
            body,
            warnings,
        };
        shape.name_columns();
        Ok(shape)
    }

    /// Whether it names a die or has a column of keys, which a list's own numbers are not.
    pub fn is_plainly_random(&self) -> bool {
        let is_numbered =
            || self.body.column(0).all(|cell| keys::extent(cell).is_some_and(|key| key.low == key.high));
        let has_keys = !(self.key_columns.is_empty() || self.layout == Layout::List && is_numbered());
        has_keys || mentions_dice(&self.title)
    }

    /// Points to `--each` if the line above asks for a roll on each column, and the request makes one for all.
    pub fn suggest_each(&mut self, request: Request) {
        let line = self.line_above.to_lowercase();
        let asks = ["each column", "every column", "per column", "each of the columns", "columns separately"];
        if !request.each
            && request.columns.is_empty()
            && self.result_columns().len() > 1
            && asks.iter().any(|words| line.contains(words))
        {
            self.warnings.push("the line above it says to roll for each column, which --each does".into());
        }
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
    fn unfolded(mut self) -> Self {
        if let Some(part) = folds::part_width(&self.headers, &self.body) {
            self.body = folds::unfolded(&self.body, self.headers.len(), part);
            self.headers.truncate(part);
        }
        self
    }

    /// Makes one column of keys out of `Min` and `Max`.
    fn with_bounds_joined(mut self) -> Self {
        let first_two: Vec<_> = self.headers.iter().take(2).map(|header| header.to_lowercase()).collect();
        let are_bounds =
            [["min", "max"], ["from", "to"], ["low", "high"]].iter().any(|names| first_two == names);
        // `From` and `To` may as well be towns.
        let has_numbers = || self.body.column(0).any(|cell| keys::extent(cell).is_some());
        if are_bounds && self.headers.len() > 2 && has_numbers() {
            let mut body = Cells::default();
            for row in self.body.rows() {
                let key = if row.get(1).is_empty() {
                    row.get(0).into()
                } else {
                    format!("{} to {}", row.get(0), row.get(1))
                };
                body.push_row([&*key].into_iter().chain(row.iter().skip(2)), row.offset);
            }
            self.headers.splice(..2, ["roll".into()]);
            self.body = body;
        }
        self
    }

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

fn transposed<'a>(rows: impl Iterator<Item = Row<'a>> + Clone) -> Headed {
    let mut turned = Cells::default();
    let (width, offset) = rows.clone().next().map_or((0, 0), |header| (header.width, header.offset));
    let width = rows.clone().map(|row| row.width).fold(width, usize::max);
    (0..width).for_each(|column| turned.push_row(rows.clone().map(|row| row.get(column)), offset));
    let header = turned.rows().next().filter(|first| keys::read(first.get(0)).is_none());
    Headed::new(header, turned.rows().skip(header.iter().count()), rows.count())
}
