//! Plans each column of a sheet, with those before it in scope.

use std::collections::HashSet;

use super::formats::{Interpreter, Meaning};
use super::yaml::Entry;
use super::{Part, Sheet};
use crate::clippings::Place;
use crate::error::{Error, Result, Span};
use crate::notation::is_name_character;
use crate::notation::tree::{Expr, Kind};
use crate::number::{Precision, Rounding};
use crate::plan::{Bounds, Cost, Plan};
use crate::run::{Condition, Settings};
use crate::table::Document;
use crate::template::{Compiler, Library, Style, Template};

#[derive(Debug, thiserror::Error)]
enum Problem {
    #[error("two columns have this name, and letter case does not tell them apart\nrename one")]
    Twice,
    #[error("every column is hidden, so there is nothing to print\ntake the _ off the name of one")]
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
    set: HashSet<String>,
    names: HashSet<String>,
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
        let condition = planner.condition()?;
        Ok(Self {
            columns: planner.columns,
            library: planner.compiler.library,
            condition,
            cost: planner.cost,
        })
    }
}

impl Planner<'_> {
    fn add(&mut self, entry: &Entry, part: &Part, document: usize) -> Result<()> {
        let place = Place { source: part.source.clone(), offset: entry.offset };
        let name = entry.key.to_lowercase();
        if !self.names.insert(name.clone()) {
            return Err(place.error(&entry.key, Problem::Twice));
        }
        let clippings = &mut self.compiler.library.clippings;
        let mut meaning = Interpreter { source: &part.source, clippings }.meaning(&entry.node)?;
        let uses_itself = |kind: &Kind| matches!(kind, Kind::Variable { name: used, .. } if *used == name);
        if self.set.contains(&name)
            && matches!(&meaning, Meaning::Number(expr, _) if !expr.contains(&uses_itself))
        {
            meaning = Meaning::Number(variable(&name), None);
        }
        let index = self.columns.len() + 1;
        let (content, precision, cost, value) = match meaning {
            Meaning::Number(expr, places) => {
                let plan = Plan::of(&expr, &self.compiler.scope).map_err(|error| clippings.locate(error))?;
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
                let span = clippings.add(&entry.key, &place)?;
                let choice = weights.map(|weights| Plan::choice(&weights, &self.compiler.scope, span));
                let choice = choice
                    .unwrap_or(Ok(Plan::constant(0.into(), span)))
                    .map_err(|error| clippings.locate(error))?;
                let template = |(text, place): &(String, Place)| {
                    self.compiler.template([&**text], || place.clone(), document, Style::Sheet)
                };
                let templates = texts.iter().map(template).collect::<Result<Vec<_>>>()?;
                self.compiler.follow_links()?;
                let cost = choice.cost + self.compiler.library.choice_cost(&templates);
                (Content::Text(choice, templates), self.settings.precision, cost, None)
            }
        };
        let spelled = variable_name(&name);
        if spelled == name || !self.compiler.scope.has(&spelled) {
            self.compiler.define(&spelled, value, index, cost);
        }
        self.cost = self.cost + cost;
        Cost::working(self.cost.steps).check().map_err(|limit| place.error(&entry.key, limit))?;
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

    /// The condition sees the numbers as they are printed.
    fn condition(&mut self) -> Result<Option<Condition>> {
        let scope = &mut self.compiler.scope;
        for column in
            self.columns.iter().filter(|column| !column.is_hidden() && self.settings.condition.is_some())
        {
            let name = variable_name(&column.name);
            if let Some((places, rounding)) = column.precision.places()
                && let Ok(rounded) = Plan::of(&variable(&name).rounded(places, rounding), scope)
            {
                scope.define(&name, Some(rounded));
            }
        }
        Condition::new(self.settings, scope, 0)
    }
}

/// `@hit_points` is how the notation can say `Hit points`.
fn variable_name(column: &str) -> String {
    column.to_lowercase().replace(|c| !is_name_character(c), "_")
}

fn variable(name: &str) -> Expr {
    Expr { kind: Kind::Variable { source: None, name: name.into(), default: None }, span: Span::default() }
}
