//! Foundry's RollTables: an export, a list of them, a pack with one a line, or a pack's YAML.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::html;
use crate::diagnostic::{Error, Result, Source};
use crate::limits::{self, Limit};
use crate::syntax::mentions_dice;
use crate::table::{Cells, Layout, Table};

#[derive(Debug, thiserror::Error, miette::Diagnostic)]
enum Problem {
    #[error("this {0} is not a Foundry RollTable: {1}")]
    #[diagnostic(help("export a RollTable from Foundry, or save the table as CSV or Markdown"))]
    Other(&'static str, String),
    #[error("this is not valid JSON: {0}")]
    #[diagnostic(help("export the table again"))]
    Broken(serde_json::Error),
}

#[derive(Deserialize)]
#[serde(expecting = "a name and results")]
struct RollTable {
    name: String,
    formula: Option<String>,
    results: Vec<Outcome>,
}

/// It has a `text` up to version 12, and a `name` and a `description` from version 13.
#[derive(Deserialize)]
#[serde(expecting = "a result with a range")]
struct Outcome {
    range: [Option<i64>; 2],
    text: Option<String>,
    name: Option<String>,
    description: Option<String>,
}

/// A pack is a log: a later line replaces or deletes the one with the same id.
#[derive(Default, Deserialize)]
struct Revision {
    #[serde(rename = "_id")]
    id: Option<String>,
    #[serde(rename = "$$deleted", default)]
    is_deleted: bool,
}

/// Whether a text starts as JSON does, and not as an entry with a `{roll}` or a `[[link]]`.
pub fn is_json(text: &str) -> bool {
    let start: String = text.chars().filter(|c| !c.is_whitespace()).take(3).collect();
    start.starts_with("{\"") || start.starts_with("[\"") || start == "[{\""
}

pub fn json(source: &Source) -> Result<Vec<Table>> {
    let text = &source.text;
    let refuse = |problem| refusal(source, Error::new(problem));
    let documents: Result<Vec<&RawValue>, _> = match text.trim_start().starts_with('[') {
        true => serde_json::from_str(text),
        false => serde_json::Deserializer::from_str(text).into_iter().collect(),
    };
    let (mut tables, mut ids) = (Vec::new(), HashSet::new());
    for document in documents.map_err(|cause| refuse(Problem::Broken(cause)))?.iter().rev() {
        let json = document.get();
        let Revision { id, is_deleted } = serde_json::from_str(json).unwrap_or_default();
        if id.is_none_or(|id| ids.insert(id)) && !is_deleted {
            let table: RollTable =
                serde_json::from_str(json).map_err(|cause| refuse(other("JSON", &cause)))?;
            tables.push(table.into_table(json, json.as_ptr().addr() - text.as_ptr().addr()));
        }
    }
    tables.reverse();
    Ok(tables)
}

pub fn yaml(source: &Source) -> Result<Vec<Table>> {
    let options = serde_saphyr::options! {
        with_snippet: false,
        budget: serde_saphyr::budget! {
            max_depth: limits::NESTING,
            max_nodes: limits::YAML_NODES,
            max_total_scalar_bytes: limits::INPUT_BYTES,
        },
    };
    match serde_saphyr::from_str_with_options::<RollTable>(&source.text, options) {
        Ok(table) => Ok(vec![table.into_table(&source.text, 0)]),
        Err(cause) if cause.budget_breach().is_some() => Err(refusal(source, Error::new(Limit::Yaml))),
        Err(cause) => Err(refusal(source, Error::new(other("YAML", &cause)))),
    }
}

fn other(format: &'static str, cause: &impl ToString) -> Problem {
    let cause = cause.to_string();
    Problem::Other(format, cause.split(" at line ").next().unwrap_or_default().chars().take(200).collect())
}

fn refusal(source: &Source, error: Error) -> Error {
    error.concerning(source.path.clone().unwrap_or_default().display())
}

impl RollTable {
    /// `written` starts at `offset` of the file. Messages point at each result's `range` in it.
    fn into_table(self, written: &str, offset: usize) -> Table {
        let is_key = |&at: &usize| {
            written[..at].ends_with(['"', ' '])
                && written[at + "range".len()..].trim_start_matches('"').starts_with(':')
        };
        let mut places = written.match_indices("range").map(|(at, _)| at).filter(is_key);
        let mut cells = Cells::default();
        cells.push_row([self.formula.as_deref().unwrap_or_default(), "result"], offset);
        for outcome in self.results {
            cells.push_row([&*outcome.key(), &*outcome.entry()], offset + places.next().unwrap_or_default());
        }
        Table::new(self.name, Layout::Foundry, cells)
    }
}

impl Outcome {
    fn key(&self) -> String {
        match self.range {
            [Some(low), Some(high)] if low == high => low.to_string(),
            [Some(low), Some(high)] => format!("{low} to {high}"),
            _ => String::new(),
        }
    }

    fn entry(&self) -> String {
        let parts = [&self.name, &self.text, &self.description].into_iter().flatten();
        let mut parts: Vec<String> = parts.map(|part| without_markup(&html::text(part))).collect();
        parts.retain(|part| !part.is_empty());
        parts.dedup();
        parts.join(": ")
    }
}

/// `[[/r 2d6]]` becomes its dice, and `@UUID[…]{Slow}` and the like their label.
fn without_markup(text: &str) -> String {
    static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
        let inline = r"\[\[(?:/(?<command>\w+))?(?<formula>(?:[^\[\]]|\[[^\[\]]*\])*)\]\]";
        let reference = r"[@&]\w+\[(?<target>(?:[^\[\]]|\[[^\[\]]*\])*)\]";
        Regex::new(&format!(r"(?:{inline}|{reference})(?:\{{(?<label>[^{{}}]*)\}})?"))
            .expect("a valid pattern")
    });
    let plain = |found: &Captures| {
        let [command, formula, target, label] = ["command", "formula", "target", "label"]
            .map(|name| found.name(name).map(|part| part.as_str().trim()));
        let is_roll = command.is_none_or(|command| {
            ["r", "roll", "gmr", "gmroll", "br", "blindroll", "sr", "selfroll", "pr", "publicroll"]
                .contains(&command)
        });
        // Words about a roll follow a `#`, or stand in brackets.
        let formula = formula.map(|formula| {
            formula.split('#').next().unwrap_or_default().split(['[', ']']).step_by(2).collect::<String>()
        });
        match (formula.as_deref().map(str::trim), label) {
            (Some(dice), Some(label)) if is_roll && !mentions_dice(label) => format!("{dice} {label}"),
            (_, Some(label)) => label.into(),
            (Some(dice), None) if is_roll => dice.into(),
            (Some(details), None) => format!("{details} {}", command.unwrap_or_default()),
            (None, None) => target.unwrap_or_default().into(),
        }
    };
    if text.contains('[') { MARKUP.replace_all(text, plain).into_owned() } else { text.into() }
}
