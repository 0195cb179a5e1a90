//! What a link names, and how sure it is that the link is meant to roll.

use super::documents::{Documents, Found};
use crate::diagnostic::{Error, Result};
use crate::syntax::{is_expression, mentions_dice};
use crate::table::{Document, has_table_extension};
use crate::wording::suggestion;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    pub document: usize,
    pub table: usize,
    pub column: Option<String>,
    pub dice: Option<String>,
}

#[derive(Clone)]
pub enum Destination {
    Table(Target, Evidence),
    /// Several tables, or a file that cannot be read.
    Unclear(Error),
    Nothing,
}

/// Whether what a link leads to is kept for rolling on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Evidence {
    Plain,
    /// A note that is nothing but a list.
    BareList,
    /// A list or table among rules or lore.
    Weak,
}

impl Documents<'_> {
    /// Names may have ` with `, `#` and `/` in them, so the longest reading is tried first.
    pub fn resolve(&mut self, link: &str, from: usize) -> Destination {
        let link = without_alias(link);
        let is_die = |dice: &str| {
            mentions_dice(dice)
                || dice.contains('@')
                || is_expression(dice)
                || is_expression(&format!("0{dice}"))
        };
        let with_dice = link
            .rsplit_once(" with ")
            .map(|(place, dice)| (place, dice.trim()))
            .filter(|(_, dice)| is_die(dice));
        for (place, dice) in
            [(link, None)].into_iter().chain(with_dice.map(|(place, dice)| (place, Some(dice))))
        {
            match self.place(place, from) {
                // In `Marsh/Creature with 2d6`, the die is no part of the column's name.
                Ok(Some((Target { column: Some(column), .. }, _)))
                    if dice.is_none() && with_dice.is_some() && column.contains(" with ") => {}
                Ok(Some((target, _))) if dice.is_some() || target.column.is_some() => {
                    return Destination::Table(
                        Target { dice: dice.map(Into::into), ..target },
                        Evidence::Plain,
                    );
                }
                Ok(Some((target, evidence))) => return Destination::Table(target, evidence),
                Ok(None) => {}
                Err(error) => return Destination::Unclear(error),
            }
        }
        Destination::Nothing
    }

    fn place(&mut self, place: &str, from: usize) -> Result<Option<(Target, Evidence)>> {
        if let Some(found) = self.in_document(from, place) {
            return found.map(Some);
        }
        if let Some((file, name)) = split_file(place) {
            let Found::Document(document) = self.open(file, from)? else { return Ok(None) };
            // Obsidian writes a heading under another as `Note#Cave#Dangers`.
            let names = [name.into(), name.replace('#', "/"), name.rsplit('#').next().unwrap_or(name).into()];
            return names.iter().find_map(|name: &String| self.in_document(document, name)).transpose();
        }
        for (file, column) in readings(place) {
            let Found::Document(index) = self.open(file, from)? else { continue };
            let document = self.get(index);
            let by_name =
                document.path().file_stem().and_then(|name| document.named(&name.to_string_lossy()));
            let is_named_so = matches!(by_name, Some(Ok(_)));
            let table = by_name.unwrap_or_else(|| document.find(None))?;
            let target = Target { document: index, table, column: column.map(Into::into), dice: None };
            return Ok(Some((target, whole_file(document, table, is_named_so))));
        }
        Ok(None)
    }

    fn in_document(&self, index: usize, place: &str) -> Option<Result<(Target, Evidence)>> {
        let document = self.get(index);
        let (table, column) =
            readings(place).find_map(|(name, column)| Some((document.named(name)?, column)))?;
        Some(table.map(|table| {
            let is_alone = !document.tables[table].surroundings.has_neighbours;
            let is_plain = place.starts_with('^')
                || !is_note(document)
                || is_alone
                || is_plainly_random(document, table);
            let target = Target { document: index, table, column: column.map(Into::into), dice: None };
            (target, if is_plain { Evidence::Plain } else { Evidence::Weak })
        }))
    }

    /// What to do about a link that names no table.
    pub fn advice(&mut self, link: &str, from: usize) -> String {
        let link = without_alias(link);
        let is_file =
            link.contains("..") || has_table_extension(link.as_ref()) || self.get(from).tables.is_empty();
        let (file, name) = split_file(link).unwrap_or((if is_file { link } else { "" }, link));
        match self.open(file, from) {
            Ok(Found::Document(document)) => {
                let mut names = self.get(document).names();
                let otherwise = match names.clone().find(|known| known.to_lowercase().contains(&name.to_lowercase())) {
                    Some(known) => format!("a link needs the whole name: `{known}`"),
                    None => "to roll, write [[Name]] or [[file#Name]], with a name that --list shows".into(),
                };
                suggestion(name, &mut names, otherwise)
            }
            Ok(Found::OutOfReach) => "links reach only files at or below the current folder or that of the file you named, or in its vault".into(),
            Ok(Found::Nothing) => format!("there is no file `{file}` beside the one that links to it; write [[file#Name]]"),
            Err(error) => error.message().into(),
        }
    }
}

fn is_note(document: &Document) -> bool {
    document
        .path()
        .extension()
        .is_none_or(|extension| ["md", "markdown"].iter().any(|note| extension.eq_ignore_ascii_case(note)))
}

fn is_plainly_random(document: &Document, table: usize) -> bool {
    document.shape(table).is_ok_and(|shape| shape.is_plainly_random())
}

/// For a link to a whole file.
fn whole_file(document: &Document, table: usize, is_named_so: bool) -> Evidence {
    let has_prose = document.tables[table].surroundings.file_has_prose;
    match document.tables.len() {
        _ if !is_note(document) => Evidence::Plain,
        1 if (is_named_so || !has_prose) && is_plainly_random(document, table) => Evidence::Plain,
        1 if !has_prose => Evidence::BareList,
        _ => Evidence::Weak,
    }
}

/// `Note#Heading`, `Note#^block` or `Note^block`
fn split_file(link: &str) -> Option<(&str, &str)> {
    link.split_once('#').or_else(|| Some(link.split_at(link.find('^')?)))
}

/// `[[Goblins|the locals]]`
fn without_alias(link: &str) -> &str {
    link.split('|').next().unwrap_or_default().trim()
}

/// `A/B` may be a table's whole name, or the column B of the table A.
fn readings(place: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    [(place, None)].into_iter().chain(place.rsplit_once('/').map(|(name, column)| (name, Some(column))))
}
