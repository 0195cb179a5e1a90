//! Tables to decks, and on through their links.

use super::links::Target;
use super::{Compiler, Deck, Style};
use crate::diagnostic::Place;
use crate::diagnostic::{Error, Errors, Result};
use crate::table::{Picker, Request, Shape, View};

impl Compiler<'_> {
    pub fn shape(&mut self, document: usize, table: usize) -> Result<Shape> {
        self.grow(0)?;
        let shape = self.shelf.documents[document].shape(table)?;
        self.grow(shape.size()).map_err(|error| error.concerning(&shape.name))?;
        if let Some(header) = &shape.doubtful_header {
            self.warn(|_| {
                format!(
                    "{}: `{header}` is taken for the header; if it is an entry, put a header above it",
                    shape.name
                )
            });
        }
        Ok(shape)
    }

    /// Each of the `groups` of the view's columns becomes one column of the deck.
    pub fn deck<'g>(
        &mut self,
        view: &View,
        groups: impl Iterator<Item = &'g [usize]>,
        dice: Option<(&str, &Place)>,
        (document, style): (usize, Style),
    ) -> Result<Deck> {
        let (name, mut errors) = (&view.shape.name, Errors::default());
        let picker = Picker::new(view, dice, &self.scope, &mut self.library.sources);
        errors.note(picker.as_ref().map_err(Error::clone));
        errors.note(self.grow(picker.as_ref().map_or(0, Picker::size)));
        if let Some(key) = picker.as_ref().ok().and_then(|picker| picker.stranded) {
            self.warn(|_| {
                format!(
                    "{name}: {} never gives {key}; if it is not the table's die, name that in the header",
                    view.die_in_words()
                )
            });
        }
        let mut columns = Vec::new();
        for group in groups {
            let entries = (0..view.len()).map_while(|row| {
                let cells = group.iter().map(|&column| view.cell(row, column));
                let goes_on = !errors.is_full() && (row == 0 || !self.is_full());
                goes_on.then(|| errors.note(self.template(cells, || view.place(row), document, style)))
            });
            columns.push(entries.flatten().collect());
        }
        errors
            .into_result()
            .and(picker)
            .map(|picker| Deck { name: name.clone(), picker, columns })
            .map_err(|error| error.concerning(name))
    }

    /// Builds the decks that the links so far lead to, and those that theirs do.
    pub fn follow_links(&mut self) -> Result<()> {
        let mut errors = Errors::default();
        while let Some((target, place)) = self.targets.get(self.decks_built).cloned() {
            self.decks_built += 1;
            let deck = errors.note(self.linked_deck(&target, &place));
            self.library.linked.extend(deck);
            if errors.is_full() || self.is_full() {
                break;
            }
        }
        errors.into_result()?;
        self.library.work_out_costs();
        Ok(())
    }

    fn linked_deck(&mut self, target: &Target, place: &Place) -> Result<Deck> {
        let shape = self.shape(target.document, target.table)?;
        let views = shape.views(Request { columns: target.column.as_slice(), ..Request::default() });
        let view = views.map_err(|error| error.concerning(&shape.name))?.swap_remove(0);
        let dice = target.dice.as_deref().map(|dice| (dice, place));
        self.deck(&view, [&view.columns[..]].into_iter(), dice, (target.document, Style::Entry))
    }
}
