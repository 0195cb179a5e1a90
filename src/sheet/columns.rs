//! Plans each column of a sheet, with those before it in scope.

use std::collections::BTreeSet;

use super::formats::{Interpreter, Meaning};
use super::yaml::Field;
use super::{Part, Sheet};
use crate::diagnostic::Place;
use crate::diagnostic::{Error, Result, Span};
use crate::number::{Precision, Rounding};
use crate::pipeline::{Condition, Settings};
use crate::plan::{Bounds, Cost, Plan, variable_name};
use crate::syntax::tree::{Expr, Kind};
use crate::table::Document;
use crate::template::{Compiler, Library, Style, Template};
use crate::text::nearest;

#[derive(Debug, thiserror::Error, miette::Diagnostic)]
enum Problem {
    #[error("two columns have this name, as letter case, spaces and dashes do not tell names apart")]
    #[diagnostic(help("rename one"))]
    Twice,
    #[error("--set {0} is never used")]
    #[diagnostic(help("did you mean the column `{1}`?"))]
    UnusedVariable(String, String),
    #[error("every column is hidden, so there is nothing to print")]
    #[diagnostic(help("take the _ off the name of one"))]
    AllHidden,
}

pub struct Column {
    pub name: String,
    pub content: Content,
    pub precision: Precision,
    /// Whether it depends on `@row`.
    pub is_numbered: bool,
}

pub enum Content {
    Number(Plan),
    /// The plan gives the index of the text.
    Text(Plan, Vec<Template>),
}

/// In a batch, `@row` is the first column, and these follow it.
pub struct Planned {
    pub columns: Vec<Column>,
    pub library: Library,
    pub condition: Option<Condition>,
    /// Of one row.
    pub cost: Cost,
}

struct Planner<'a> {
    settings: &'a Settings,
    compiler: Compiler<'a>,
    /// The variables that were set from outside.
    set: BTreeSet<String>,
    names: BTreeSet<String>,
    columns: Vec<Column>,
    cost: Cost,
    /// How many of the library's rolls and decks have been looked through for `@row`.
    searched: (usize, usize),
    /// Texts share rolls and tables, so once one has used `@row` any later one may.
    are_texts_numbered: bool,
}

impl Column {
    pub fn is_hidden(&self) -> bool {
        self.name.starts_with('_')
    }
}

/// Whether a plan depends on `@row`.
pub fn is_numbered(plan: &Plan, columns: &[Column]) -> bool {
    plan.reads(&|index| index.checked_sub(1).is_none_or(|index| columns[index].is_numbered))
}

impl Planned {
    pub fn of(sheet: &Sheet, settings: &Settings) -> Result<Self> {
        let mut compiler = Compiler::new(settings, sheet.reader)?;
        let set = compiler.scope.names().map(String::from).collect();
        if !compiler.scope.has("row") {
            compiler.scope.define("row", Some(Plan::column(0, Bounds::new(1.0, f64::MAX, true))));
        }
        let (names, columns, cost) = Default::default();
        let mut planner = Planner {
            settings,
            compiler,
            set,
            names,
            columns,
            cost,
            searched: (0, 0),
            are_texts_numbered: false,
        };
        for part in &sheet.parts {
            let document =
                planner.compiler.shelf.add(Document::new(&part.path, part.source.clone(), Vec::new()).into());
            for entry in &part.columns {
                planner.add(entry, part, document).map_err(|error| error.concerning(&entry.key))?;
            }
        }
        if planner.columns.iter().all(Column::is_hidden) {
            return Err(Error::new(Problem::AllHidden));
        }
        let condition = Condition::new(settings, &planner.compiler.scope, 0)?;
        planner.check_for_slips()?;
        Ok(Self {
            columns: planner.columns,
            library: planner.compiler.library,
            condition,
            cost: planner.cost,
        })
    }
}

impl Planner<'_> {
    fn add(&mut self, entry: &Field, part: &Part, document: usize) -> Result<()> {
        let place = Place { source: part.source.clone(), offset: entry.offset };
        let name = variable_name(&entry.key);
        if !self.names.insert(name.clone()) {
            return Err(place.error(&entry.key, Problem::Twice));
        }
        let sources = &mut self.compiler.library.sources;
        let mut meaning = Interpreter { source: &part.source, sources }.meaning(&entry.node)?;
        let uses_itself =
            |kind: &Kind| matches!(kind, Kind::Variable { name: used, .. } if variable_name(used) == name);
        let is_default = match &meaning {
            Meaning::Number(expr, _) => !expr.contains(&uses_itself),
            Meaning::Text(texts, _) => {
                !texts.iter().any(|(text, _)| text.to_lowercase().contains(&format!("@{name}")))
            }
        };
        if is_default && self.set.contains(&name) {
            meaning = Meaning::Number(variable(&name), None);
        }
        let index = self.columns.len() + 1;
        let (content, precision, cost, value) = match meaning {
            Meaning::Number(expr, places) => {
                let plan = Plan::of(&expr, &self.compiler.scope).map_err(|error| sources.locate(error))?;
                let precision = places.map_or(Ok(self.settings.precision), |places| {
                    Precision::fixed(places, Rounding::Nearest)
                });
                let value = plan
                    .to_constant()
                    .map_or(Plan::column(index, plan.bounds), |value| Plan::constant(value, plan.span));
                let (cost, value) = (plan.cost, value.with_decimal(plan.decimal));
                (Content::Number(plan), precision?, cost, Some(value))
            }
            Meaning::Text(texts, weights) => {
                let span = sources.add(&entry.key, &place)?;
                let choice = weights.map(|weights| Plan::choice(&weights, &self.compiler.scope, span));
                let choice = choice
                    .unwrap_or(Ok(Plan::constant(0.into(), span)))
                    .map_err(|error| sources.locate(error))?;
                let template = |(text, place): &(String, Place)| {
                    self.compiler.template([&**text], || place.clone(), document, Style::Sheet)
                };
                let templates = texts.iter().map(template).collect::<Result<Vec<_>>>()?;
                self.compiler.follow_links()?;
                let cost = choice.cost + self.compiler.library.choice_cost(&templates);
                (Content::Text(choice, templates), self.settings.precision, cost, None)
            }
        };
        let is_rounded = value.as_ref().is_some_and(|plan| !plan.bounds.whole) && !entry.key.starts_with('_');
        self.compiler.define(&name, value, index, cost);
        // Later columns and conditions see a number as it is printed.
        if let Some((places, rounding)) = precision.places().filter(|_| is_rounded) {
            let rounded = Plan::of(&variable(&name).rounded(places, rounding), &self.compiler.scope)?;
            self.compiler.scope.define(&name, Some(rounded));
        }
        self.cost = self.cost + cost;
        Cost::of_work(self.cost.work).check().map_err(|limit| place.error(&entry.key, limit))?;
        let is_numbered = self.is_numbered(&content);
        self.columns.push(Column { name: entry.key.clone(), content, precision, is_numbered });
        Ok(())
    }

    fn is_numbered(&mut self, content: &Content) -> bool {
        let (Content::Number(plan) | Content::Text(plan, _)) = content;
        let is_own_numbered = is_numbered(plan, &self.columns);
        if let Content::Text(..) = content {
            let (rolls, dice) = self.compiler.library.plans();
            let (old_rolls, old_dice) = std::mem::replace(&mut self.searched, (rolls.len(), dice.len()));
            let mut new = rolls[old_rolls..].iter().chain(dice.skip(old_dice));
            self.are_texts_numbered |= is_own_numbered || new.any(|plan| is_numbered(plan, &self.columns));
            return self.are_texts_numbered;
        }
        is_own_numbered
    }

    /// An unused variable with nearly a column's name was meant to replace that column.
    fn check_for_slips(&self) -> Result<()> {
        let notation = variable_name(&self.compiler.library.sources.text);
        let is_unused =
            |name: &&String| !self.names.contains(*name) && !notation.contains(&format!("_{name}_"));
        let columns = || self.names.iter().map(String::as_str).filter(|name| name.len() > 2);
        let slip = self.set.iter().filter(is_unused).find_map(|name| Some((name, nearest(name, columns())?)));
        slip.map_or(Ok(()), |(name, column)| {
            Err(Error::new(Problem::UnusedVariable(name.clone(), column.into())))
        })
    }
}

fn variable(name: &str) -> Expr {
    Expr { kind: Kind::Variable { source: None, name: name.into(), default: None }, span: Span::default() }
}
