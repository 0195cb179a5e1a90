//! What there is to say of all the tables of a file: `--list` and `--check`.

use std::io::Write;

use super::Tables;
use crate::compile::Style;
use crate::diagnostic::{Errors, Result};
use crate::eval::Batch;
use crate::output::Records;
use crate::settings::Settings;
use crate::table::View;
use crate::wording::joined;

impl Tables {
    /// Writes the name, die, number of rows and columns of each table.
    pub fn list(&self, settings: &Settings, destination: &mut (dyn Write + Send)) -> Result<()> {
        self.document.require_tables()?;
        let mut listing = Vec::new();
        for (index, name) in self.document.names().enumerate() {
            let described = self.document.shape(index).and_then(|shape| {
                let views = shape.every_view()?;
                let mut dice: Vec<String> = views.iter().map(View::die_in_words).collect();
                dice.dedup();
                let rows = views.iter().map(View::len).max().unwrap_or_default();
                let listed =
                    if views.len() > 1 { (0..shape.names.len()).collect() } else { shape.result_columns() };
                Ok([
                    joined(dice, ", "),
                    rows.to_string(),
                    joined(listed.into_iter().map(|at| &shape.names[at]), ", "),
                ])
            });
            let [die, rows, names] =
                described.unwrap_or_else(|_| ["?", "?", "unreadable: see --check"].map(String::from));
            listing.push([name.into(), die, rows, names]);
        }
        let (listing, mut records) = (
            Batch::of_texts(listing),
            Records::of_texts(settings.format, ["table", "die", "rows", "columns"]),
        );
        if settings.is_aligned() {
            records.align(&listing, true, false);
        }
        settings.output(destination, |output| {
            output.with_page(|page| {
                records.header(page).and_then(|()| records.write(&listing, 0..listing.len, page))
            })
        })
    }

    /// Gives the number of tables, or one error that tells of every mistake in them.
    pub fn check(&self, settings: &Settings) -> Result<usize> {
        let (mut compiler, document) = self.compiler(settings)?;
        let mut errors = Errors::default();
        compiler.lists_links = true;
        self.document.require_tables()?;
        for table in 0..self.document.tables.len() {
            let Some(shape) = errors.note(compiler.shape(document, table)) else {
                if errors.is_full() { break } else { continue }
            };
            let views = errors.note(shape.every_view().map_err(|error| error.concerning(&shape.name)));
            for (view, earlier) in views.iter().flatten().zip(0..) {
                let has_room = earlier == 0 || errors.note(compiler.grow(shape.size())).is_some();
                if has_room && !errors.is_full() {
                    errors.note(compiler.picker(view, None).map_err(|error| error.concerning(&shape.name)));
                    errors.note(
                        compiler
                            .entries(view, &view.columns, Style::Entry)
                            .map_err(|error| error.concerning(&shape.name)),
                    );
                }
            }
        }
        errors.note(compiler.finish_links());
        errors.into_result().map(|()| self.document.tables.len())
    }
}
