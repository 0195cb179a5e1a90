//! Tables to plans, and on through their links.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::links::{Destination, Evidence, Target};
use super::template::may_be_filled;
use super::{Again, Compiler, Style};
use crate::diagnostic::{Error, Errors, Place, Result, Span};
use crate::limits::{self, Limit};
use crate::plan::{Entries, Entry, Plan, Reads};
use crate::table::{Picker, Request, Shape, View};

#[derive(Debug, thiserror::Error, miette::Diagnostic)]
#[error("[[{0}]] names no table")]
#[diagnostic(help("{1}"))]
struct DeadLink(String, String);

/// Links are followed at once to this depth, which gives each table its cost. The rest wait,
/// so that the stack stays small.
const DEEPEST: usize = 24;

/// What has been compiled already, for texts to share.
#[derive(Default)]
pub(super) struct Compiled {
    pub rolls: HashMap<String, Arc<Plan>>,
    /// The variables that any of it reads.
    pub reads: Reads,
    /// Where each link, in each document, leads.
    links: HashMap<(usize, String), Destination>,
    draws: HashMap<Target, Arc<Plan>>,
    reported_links: HashSet<(usize, String)>,
    /// The tables whose entries are still to be compiled.
    waiting: Vec<(usize, Target, Plan)>,
    depth: usize,
    /// The mistakes in linked tables, which are not those of the text that links to them.
    errors: Errors,
    size: usize,
}

impl Compiled {
    /// After a variable has changed, the same spelling may mean something else.
    pub fn forget_what_read_variables(&mut self) {
        if std::mem::take(&mut self.reads).any {
            (self.rolls, self.draws) = Default::default();
        }
    }
}

impl Compiler<'_> {
    pub fn shape(&mut self, document: usize, table: usize) -> Result<Shape> {
        self.shape_for(document, table, None)
    }

    pub fn shape_for(&mut self, document: usize, table: usize, request: Option<Request>) -> Result<Shape> {
        self.grow(0)?;
        let shape = self.documents.get(document).shape_for(table, request)?;
        self.grow(shape.size()).map_err(|error| error.concerning(&shape.name))?;
        shape.warnings.iter().for_each(|warning| self.warn(|_| format!("{}: {warning}", shape.name)));
        Ok(shape)
    }

    /// The die of a view, or `dice` in its place, and the row for each result.
    pub fn picker(&mut self, view: &View, dice: Option<(&str, &Place)>) -> Result<Picker> {
        let picker = Picker::new(view, dice, &mut |notation, place| {
            let expr = self.parse_excerpt(notation, place)?;
            self.tables.depth += 1;
            let die = self.plan_with(|planner| planner.number(&expr));
            self.tables.depth -= 1;
            Ok((die?, expr.span))
        });
        let picker = picker.map_err(|error| self.locate(error))?;
        self.grow(picker.size())?;
        picker.warnings.iter().for_each(|warning| self.warn(|_| format!("{}: {warning}", view.shape.name)));
        Ok(picker)
    }

    /// One entry for each row, of its cells in these columns.
    pub fn entries(&mut self, view: &View, columns: &[usize], style: Style) -> Result<Entries> {
        let mut entries = Entries { name: view.shape.name.clone(), ..Entries::default() };
        let (mut errors, mut known, mut cells) = (Errors::default(), HashMap::new(), Vec::new());
        let is_damage = |column: usize| {
            style == Style::Entry && view.shape.names[column].to_lowercase().contains("damage")
        };
        let styles = Vec::from_iter(
            columns.iter().map(|&column| if is_damage(column) { Style::EntryWithDice } else { style }),
        );
        self.tables.depth += 1;
        for row in 0..view.len() {
            if errors.is_full() || (row > 0 && self.is_full()) {
                break;
            }
            cells.clear();
            cells
                .extend(columns.iter().zip(&styles).map(|(&column, &style)| (view.cell(row, column), style)));
            let is_plain = !cells.iter().any(|(cell, _)| may_be_filled(cell));
            let entry = (!is_plain).then(|| known.get(&cells).copied()).flatten().or_else(|| {
                let entry = entries.entry(errors.note(self.template(&cells, || view.place(row)))?);
                known.extend(matches!(entry, Entry::Filled(_)).then(|| (cells.clone(), entry)));
                Some(entry)
            });
            entries.rows.extend(entry);
        }
        self.tables.depth -= 1;
        errors.note(self.grow(0));
        errors.into_result().map(|()| entries)
    }

    /// The entry in the row that `row` gives. `others` give the rows that "Roll again" leads to.
    pub fn entry(&mut self, entries: Entries, row: Plan, again: &Again, others: &[Plan]) -> Plan {
        let table = self.resources.tables.len();
        self.resources.tables.push(entries);
        again.fill_in(table, others, &mut self.resources);
        Plan::entry(table, self.resources.tables[table].estimate(), row)
    }

    fn destination(&mut self, link: &str, place: &Place) -> Result<(usize, Destination)> {
        /// What it takes to look for a link's file, as so many bytes of entries.
        const SIZE: usize = 200;
        let key = (self.documents.holding(&place.source), link.to_owned());
        if !self.tables.links.contains_key(&key) {
            self.grow(SIZE)?;
            self.tables.links.insert(key.clone(), self.documents.resolve(link, key.0));
        }
        Ok((key.0, self.tables.links[&key].clone()))
    }

    /// A draw from the table that a link names.
    pub(super) fn rolled_link(&mut self, link: &str, place: &Place) -> Result<Arc<Plan>> {
        self.target(link, place).map(|target| self.linked(target, place))
    }

    pub(super) fn target(&mut self, link: &str, place: &Place) -> Result<Target> {
        match self.destination(link, place)? {
            (_, Destination::Table(target, _)) => Ok(target),
            (_, Destination::Unclear(error)) => Err(error),
            (from, Destination::Nothing) => {
                Err(place.error(link, DeadLink(link.into(), self.documents.advice(link, from))))
            }
        }
    }

    /// In a note a link is usually just a link. `None` if this one is.
    pub(super) fn bare_link(&mut self, link: &str, place: &Place) -> Result<Option<Arc<Plan>>> {
        let (from, evidence) = match self.destination(link, place)? {
            (_, Destination::Table(target, Evidence::Plain)) => return Ok(Some(self.linked(target, place))),
            (from, Destination::Table(_, evidence)) => (from, Some(evidence)),
            (from, _) => (from, None),
        };
        if (self.lists_links || evidence == Some(Evidence::BareList))
            && self.tables.reported_links.insert((from, link.into()))
        {
            let advice = evidence.map_or_else(
                || self.documents.advice(link, from),
                |_| format!("to roll on it, write {{[[{link}]]}}"),
            );
            self.warn(|_| format!("[[{link}]] stays a link; {advice}"));
        }
        Ok(None)
    }

    fn linked(&mut self, target: Target, place: &Place) -> Arc<Plan> {
        let draw = self.tables.draws.get(&target).cloned().unwrap_or_else(|| {
            let draw = self.noting_reads(|compiler| compiler.linked_draw(&target, place));
            let draw = Arc::new(self.tables.errors.note(draw).unwrap_or(Plan::literal(0, Span::default())));
            self.tables.draws.insert(target, draw.clone());
            draw
        });
        self.scope.reads.add(self.tables.reads);
        draw
    }

    pub(super) fn noting_reads<T>(&mut self, compile: impl FnOnce(&mut Self) -> T) -> T {
        let outside = std::mem::take(&mut self.scope.reads);
        let compiled = compile(self);
        self.tables.reads.add(self.scope.reads);
        self.scope.reads.add(outside);
        compiled
    }

    fn linked_draw(&mut self, target: &Target, place: &Place) -> Result<Plan> {
        self.with_view(target, |compiler, view| {
            let row = compiler.picker(view, target.dice.as_deref().map(|dice| (dice, place)))?.into_row();
            let table = compiler.resources.tables.len();
            compiler.resources.tables.push(Entries::default());
            let endless = Plan::entry(table, Entries::UNKNOWN, row.clone());
            if compiler.tables.depth >= DEEPEST {
                compiler.tables.waiting.push((table, target.clone(), row));
                return Ok(endless);
            }
            // The entries may link back to this table.
            compiler.tables.draws.insert(target.clone(), endless.into());
            compiler.linked_entries(view, table, &row)?;
            Ok(Plan::entry(table, compiler.resources.tables[table].estimate(), row))
        })
    }

    fn linked_entries(&mut self, view: &View, table: usize, row: &Plan) -> Result<()> {
        self.resources.tables[table] = self.entries(view, &view.columns, Style::Entry)?;
        let again = Again::find(view)?;
        again.fill_in(table, &vec![again.other_row(row); again.most()], &mut self.resources);
        Ok(())
    }

    pub(super) fn with_view<T>(
        &mut self,
        target: &Target,
        compile: impl FnOnce(&mut Self, &View) -> Result<T>,
    ) -> Result<T> {
        let shape = self.shape(target.document, target.table)?;
        let views = shape.views(Request { columns: target.column.as_slice(), ..Request::default() });
        views.and_then(|views| compile(self, &views[0])).map_err(|error| error.concerning(&shape.name))
    }

    /// Outside any table, compiles those that wait, and tells of the mistakes in all that were linked to.
    pub fn finish_links(&mut self) -> Result<()> {
        if self.tables.depth > 0 {
            return Ok(());
        }
        while let Some((table, target, row)) =
            self.tables.waiting.pop().filter(|_| !self.tables.errors.is_full())
        {
            let compiled = self.noting_reads(|compiler| {
                compiler.with_view(&target, |compiler, view| compiler.linked_entries(view, table, &row))
            });
            self.tables.errors.note(compiled);
        }
        std::mem::take(&mut self.tables.errors).into_result()
    }

    /// Counts so many bytes towards the limit on the tables of one run.
    pub fn grow(&mut self, size: usize) -> Result<()> {
        self.tables.size += size;
        if self.is_full() { Err(Error::new(Limit::Entries)) } else { Ok(()) }
    }

    fn is_full(&self) -> bool {
        self.tables.size > limits::HELD_ENTRIES
    }
}
