//! Plans each column of a sheet, with those before it in scope.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::formats::{Interpreter, Meaning};
use super::yaml::Field;
use crate::compile::{Compiler, Style};
use crate::diagnostic::{Error, Place, Result, Source, Span};
use crate::number::{Precision, Rounding};
use crate::plan::{Column, Cost, Keeping, Plan, Shown, Stage};
use crate::syntax::tree::{Expr, Kind};
use crate::syntax::variable_name;
use crate::wording::nearest;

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

pub struct Columns<'a> {
    pub compiler: Compiler<'a>,
    /// The name of each column that is printed, and its index.
    pub printed: Vec<(String, usize)>,
    /// The variables that were set from outside.
    set: BTreeSet<String>,
    names: BTreeSet<String>,
    cost: Cost,
}

impl<'a> Columns<'a> {
    /// `row` gives `@row`, at that stage.
    pub fn new(mut compiler: Compiler<'a>, row: Plan, stage: Stage) -> Self {
        let set = compiler.scope.names().map(String::from).collect();
        if !compiler.scope.has("row") {
            compiler.define("row", row, stage);
        }
        Self { compiler, printed: Vec::new(), set, names: BTreeSet::new(), cost: Cost::default() }
    }

    pub fn add(&mut self, field: &Field, source: &Arc<Source>) -> Result<()> {
        let (place, name) =
            (Place { source: source.clone(), offset: field.offset }, variable_name(&field.key));
        if !self.names.insert(name.clone()) {
            return Err(place.error(&field.key, Problem::Twice));
        }
        let mut meaning = Interpreter { source, compiler: &mut self.compiler }.meaning(&field.node)?;
        if self.set.contains(&name) && !meaning.uses(&name) {
            meaning = Meaning::Notation(variable(&name), None);
        }
        let (plan, precision) = self.plan(meaning, &field.key, &place)?;
        self.cost = self.cost + plan.cost;
        Cost::of_work(self.cost.work)
            .check(self.compiler.resources.limits)
            .map_err(|limit| place.error(&field.key, limit))?;

        let (is_printed, stage) =
            (!field.key.starts_with('_'), std::mem::take(&mut self.compiler.scope.reads).stage());
        self.printed.extend(is_printed.then(|| (field.key.clone(), self.compiler.columns().len())));
        let shown = Some(Shown::Dice(field.key.clone()));
        let read = self.compiler.push_column(Column {
            name: Some(field.key.clone()),
            plan,
            precision,
            stage,
            shown,
            keeping: Keeping::default(),
        });
        // Later columns and conditions see a number as it is printed.
        let read = match precision.places().filter(|_| is_printed && !read.bounds.whole) {
            Some((places, rounding)) => {
                self.compiler.plan_with(|planner| planner.rounded(read, places, rounding))?
            }
            None => read,
        };
        self.compiler.define(&name, read, stage);
        Ok(())
    }

    fn plan(&mut self, meaning: Meaning, name: &str, place: &Place) -> Result<(Plan, Precision)> {
        let (precision, compiler) = (self.compiler.resources.precision, &mut self.compiler);
        match meaning {
            Meaning::Notation(expr, None) => Ok((compiler.plan(&expr)?, precision)),
            Meaning::Notation(expr, Some(places)) => {
                Ok((compiler.plan(&expr)?, Precision::fixed(places, Rounding::Nearest)?))
            }
            Meaning::Text(texts, weights) => {
                let span = compiler.resources.sources.add_excerpt(name, place)?;
                let template = |(text, place): &(String, Place)| {
                    Ok(Plan::filled(compiler.template(&[(text, Style::Sheet)], || place.clone())?, span))
                };
                let texts = texts.iter().map(template).collect::<Result<Vec<_>>>()?;
                let choice = compiler.plan_with(|planner| {
                    let chooser = weights.map_or(Ok(Plan::constant(0.into(), span)), |weights| {
                        planner.choice(&weights, span)
                    })?;
                    planner.select(chooser, &texts, span, |_, text| Ok(text.clone()))
                });
                Ok((choice?, precision))
            }
        }
    }

    /// Once all the columns and the condition are planned.
    pub fn check(&self) -> Result<()> {
        if self.printed.is_empty() {
            return Err(Error::new(Problem::AllHidden));
        }
        // An unused variable with nearly a column's name was meant to replace that column.
        let is_unused = |name: &&String| !self.names.contains(*name) && !self.compiler.scope.is_used(name);
        let columns = || self.names.iter().map(String::as_str).filter(|name| name.len() > 2);
        let slip = self.set.iter().filter(is_unused).find_map(|name| Some((name, nearest(name, columns())?)));
        slip.map_or(Ok(()), |(name, column)| {
            Err(Error::new(Problem::UnusedVariable(name.clone(), column.into())))
        })
    }
}

impl Meaning {
    fn uses(&self, name: &str) -> bool {
        match self {
            Self::Notation(expr, _) => expr.uses(name),
            Self::Text(texts, _) => {
                texts.iter().any(|(text, _)| text.to_lowercase().contains(&format!("@{name}")))
            }
        }
    }
}

fn variable(name: &str) -> Expr {
    Expr { kind: Kind::Variable { source: None, name: name.into(), default: None }, span: Span::default() }
}
