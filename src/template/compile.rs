//! Texts to templates.

use std::collections::HashMap;

use super::links::{Shelf, Target};
use super::pieces::{Blank, Piece, pieces};
use super::{Filling, Library, Part, Template};
use crate::diagnostic::Place;
use crate::diagnostic::Reader;
use crate::diagnostic::{Error, Result};
use crate::limits::{self, Limit};
use crate::pipeline::Settings;
use crate::plan::{Cost, Estimate, Plan, Scope, variable_name};

#[derive(Debug, thiserror::Error, miette::Diagnostic)]
#[error("[[{0}]] names no table")]
#[diagnostic(help("{1}"))]
struct DeadLink(String, String);

/// How texts are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// A link that names no table is an error.
    Sheet,
    /// Such a link stays text.
    Entry,
    /// Everything stays text.
    Raw,
}

pub struct Compiler<'a> {
    settings: &'a Settings,
    pub scope: Scope,
    /// The sheet's columns of text, by name in lower case.
    text_columns: HashMap<String, u32>,
    pub shelf: Shelf,
    pub library: Library,
    rolls: HashMap<String, u32>,
    /// What each link, in each document, leads to.
    links: HashMap<(usize, String), Option<u32>>,
    decks: HashMap<Target, u32>,
    /// The decks that links lead to, in order, and where the first link to each stands.
    pub(super) targets: Vec<(Target, Place)>,
    pub(super) decks_built: usize,
    size: usize,
    warnings: usize,
}

impl<'a> Compiler<'a> {
    pub fn new(settings: &'a Settings, reader: Reader) -> Result<Self> {
        Ok(Self {
            settings,
            scope: settings.scope()?,
            text_columns: HashMap::new(),
            shelf: Shelf::new(reader),
            library: Library::default(),
            rolls: HashMap::new(),
            links: HashMap::new(),
            decks: HashMap::new(),
            targets: Vec::new(),
            decks_built: 0,
            size: 0,
            warnings: 0,
        })
    }

    /// Lets later texts use a column of the sheet. Without a `value` it is a column of text.
    pub fn define(&mut self, name: &str, value: Option<Plan>, column: usize, cost: Cost) {
        // The same spelling may now mean something else.
        self.rolls = HashMap::new();
        if self.scope.has(name) {
            self.links.clear();
            self.decks.clear();
        }
        let is_text = value.is_none();
        self.scope.define(name, value);
        if !is_text {
            return;
        }
        self.text_columns.insert(name.into(), self.library.columns.len() as u32);
        self.library.columns.push((column, Cost::of_work(Estimate { least: 0.0, ..cost.work })));
    }

    /// One template of the texts, with spaces between them. They stand at `place` in `document`.
    pub fn template<'t>(
        &mut self,
        texts: impl IntoIterator<Item = &'t str>,
        place: impl Fn() -> Place,
        document: usize,
        style: Style,
    ) -> Result<Template> {
        let first = self.library.parts.len();
        for (position, text) in texts.into_iter().filter(|text| !text.is_empty()).enumerate() {
            if text.len() > limits::TEXT_BYTES {
                return Err(place().error(text, Limit::Text));
            }
            self.add_text(first, if position == 0 { "" } else { " " });
            if style == Style::Raw
                || !text.bytes().any(|byte| matches!(byte, b'0'..=b'9' | b'%' | b'{' | b'['))
            {
                self.add_text(first, text);
                continue;
            }
            for piece in pieces(text) {
                self.add_piece(first, piece, &place, document, style)?;
            }
        }
        Ok(Template(first as u32..self.library.parts.len() as u32))
    }

    fn add_piece(
        &mut self,
        first: usize,
        piece: Piece,
        place: impl Fn() -> Place,
        document: usize,
        style: Style,
    ) -> Result<()> {
        match piece {
            Piece::Text(text) => self.add_text(first, text),
            // What cannot be rolled, like `d0`, was not meant to be.
            Piece::BareDice(dice) => match self.bare_dice(dice, place)? {
                Some(roll) => {
                    self.library.parts.push(Part::Once(Filling::Roll(roll)));
                    [" (", dice, ")"].iter().for_each(|text| self.add_text(first, text));
                }
                None => self.add_text(first, dice),
            },
            Piece::Blank { times, blank, written } => {
                let column =
                    |roll: &str| self.text_columns.get(&variable_name(roll.strip_prefix('@')?)).copied();
                let filling = match blank {
                    Blank::Roll(roll) if let (None, Some(column)) = (times, column(roll)) => {
                        self.library.parts.push(Part::Column(column));
                        return Ok(());
                    }
                    Blank::Roll(roll) => Some(Filling::Roll(self.roll(roll, &place)?)),
                    Blank::Link(link) => self.link(link, &place, document, style)?.map(Filling::Draw),
                };
                let times = times.map(|times| self.roll(times, &place)).transpose()?;
                match (times, filling) {
                    (None, Some(filling)) => self.library.parts.push(Part::Once(filling)),
                    (Some(times), Some(filling)) => self.library.parts.push(Part::Repeated(times, filling)),
                    (_, None) => self.add_text(first, written),
                }
            }
        }
        Ok(())
    }

    /// Adds to the template whose first part is `first`.
    fn add_text(&mut self, first: usize, text: &str) {
        let Library { text: all, parts, .. } = &mut self.library;
        let start = all.len() as u32;
        all.push_str(&crate::text::printable(text));
        match parts[first..].last_mut() {
            _ if text.is_empty() => {}
            Some(Part::Text(last)) => last.end = all.len() as u32,
            _ => parts.push(Part::Text(start..all.len() as u32)),
        }
    }

    fn bare_dice(&mut self, dice: &str, place: impl Fn() -> Place) -> Result<Option<u32>> {
        let can_be_rolled = self.rolls.contains_key(dice)
            || crate::syntax::parse_expression(dice, 0).and_then(|expr| Plan::of(&expr, &self.scope)).is_ok();
        can_be_rolled.then(|| self.roll(dice, place)).transpose()
    }

    fn roll(&mut self, notation: &str, place: impl Fn() -> Place) -> Result<u32> {
        if let Some(&known) = self.rolls.get(notation) {
            return Ok(known);
        }
        let Library { sources, rolls, .. } = &mut self.library;
        let expr = sources.parse(notation, &place())?;
        rolls.push(Plan::of(&expr, &self.scope).map_err(|error| sources.locate(error))?);
        self.rolls.insert(notation.into(), rolls.len() as u32 - 1);
        Ok(rolls.len() as u32 - 1)
    }

    fn link(
        &mut self,
        link: &str,
        place: impl Fn() -> Place,
        document: usize,
        style: Style,
    ) -> Result<Option<u32>> {
        /// What it takes to look for a link's file, as so many bytes of entries.
        const SIZE: usize = 200;
        let key = (document, link.to_owned());
        if let Some(&known) = self.links.get(&key) {
            return Ok(known);
        }
        self.grow(SIZE)?;
        let deck = self.shelf.resolve(link, document)?.map(|target| {
            *self.decks.entry(target.clone()).or_insert_with(|| {
                self.targets.push((target, place()));
                self.targets.len() as u32 - 1
            })
        });
        match deck {
            None if style == Style::Sheet => {
                return Err(place().error(link, DeadLink(link.into(), self.shelf.advice(link, document))));
            }
            None => self.warn(|compiler| {
                format!(
                    "[[{link}]] names no table, and stays text; {}",
                    compiler.shelf.advice(link, document)
                )
            }),
            Some(_) => {}
        }
        self.links.insert(key, deck);
        Ok(deck)
    }

    pub(super) fn warn(&mut self, warning: impl FnOnce(&mut Self) -> String) {
        const MOST: usize = 20;
        self.warnings += 1;
        match self.warnings {
            ..MOST => self.settings.warn(&warning(self)),
            MOST => self.settings.warn("further warnings are left out"),
            _ => {}
        }
    }

    pub fn grow(&mut self, size: usize) -> Result<()> {
        self.size += size;
        if self.is_full() { Err(Error::new(Limit::Entries)) } else { Ok(()) }
    }

    pub(super) fn is_full(&self) -> bool {
        self.size > limits::HELD_ENTRIES
    }
}
