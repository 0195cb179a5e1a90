//! Text with `{rolls}` and `[[links]]` in it: the entries of tables, and the text columns of sheets.
//!
//! A [`Compiler`] turns texts, and every table that they reach, into one [`Library`]. So all is
//! checked before anything is rolled.

mod bare_dice;
mod compile;
mod cost;
mod decks;
mod fill;
mod links;
mod pieces;

use std::ops::Range;

pub use compile::{Compiler, Style};
pub use fill::Filler;
pub use pieces::is_template;

use crate::diagnostic::SourceMap;
use crate::plan::{Cost, Plan};
use crate::table::Picker;

/// Its parts in the library.
#[derive(Clone, Debug)]
pub struct Template(Range<u32>);

#[derive(Clone, Debug)]
enum Part {
    /// Its place in the library's text.
    Text(Range<u32>),
    /// One of the library's text columns.
    Column(u32),
    Once(Filling),
    /// As many as the roll of this number says, with commas between them.
    Repeated(u32, Filling),
}

#[derive(Clone, Copy, Debug)]
enum Filling {
    Roll(u32),
    Draw(u32),
}

/// A table, ready to be drawn from.
pub struct Deck {
    pub name: String,
    pub picker: Picker,
    /// For each column, the entry of each row.
    pub columns: Vec<Vec<Template>>,
}

#[derive(Default)]
pub struct Library {
    pub sources: SourceMap,
    text: String,
    parts: Vec<Part>,
    rolls: Vec<Plan>,
    /// The tables that links lead to, each with its cells joined into one column.
    linked: Vec<Deck>,
    linked_costs: Vec<Cost>,
    /// The text columns of a sheet: where each is in a batch, and what it took to fill in.
    columns: Vec<(usize, Cost)>,
}

impl Library {
    /// The text of a template that has nothing to fill in.
    #[inline]
    pub fn plain_text(&self, template: &Template) -> Option<&str> {
        match self.parts(template) {
            [] => Some(""),
            [Part::Text(text)] if text.len() <= crate::limits::TEXT_BYTES => Some(self.text(text)),
            _ => None,
        }
    }

    fn parts(&self, template: &Template) -> &[Part] {
        &self.parts[template.0.start as usize..template.0.end as usize]
    }

    fn text(&self, place: &Range<u32>) -> &str {
        &self.text[place.start as usize..place.end as usize]
    }
}
