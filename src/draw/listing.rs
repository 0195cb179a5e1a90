//! What there is to say of all the tables of a file: `--list` and `--check`.

use std::borrow::Cow;
use std::io::Write;

use super::Tables;
use crate::diagnostic::{Errors, Result};
use crate::eval::{Batch, Column};
use crate::output::Records;
use crate::pipeline::records::RecordRun;
use crate::pipeline::{Cursor, Output, Settings};
use crate::table::View;
use crate::template::Style;
use crate::text::{joined, printable};

impl Tables {
    /// Writes the name, die, number of rows and columns of each table.
    pub fn list(&self, settings: &Settings, destination: &mut (dyn Write + Send)) -> Result<()> {
        self.document.require_tables()?;
        let mut columns = [(); 4].map(|()| Vec::new());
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
            columns
                .iter_mut()
                .zip([name.into(), die, rows, names])
                .for_each(|(column, cell)| column.push(Cow::Owned(printable(&cell).into())));
        }
        let listing = Batch {
            len: self.document.tables.len(),
            columns: columns.map(Column::Texts).into(),
            ..Batch::default()
        };
        let records = Records::of_texts(["table", "die", "rows", "columns"]);
        let settings = &Settings { times: listing.len as u64, ..settings.clone() };
        let run =
            RecordRun { settings, records, header: true, cost: Default::default(), is_sequential: true };
        Output::to(destination, settings, |output| run.write(output, |_| Cursor::new(|| listing.clone())))
    }

    /// Gives the number of tables, or one error that tells of every mistake in them.
    pub fn check(&self, settings: &Settings) -> Result<usize> {
        let (mut compiler, document) = self.compiler(settings)?;
        let mut errors = Errors::default();
        self.document.require_tables()?;
        for table in 0..self.document.tables.len() {
            let Some(shape) = errors.note(compiler.shape(document, table)) else {
                if errors.is_full() { break } else { continue }
            };
            let views = errors.note(shape.every_view().map_err(|error| error.concerning(&shape.name)));
            for (view, earlier) in views.iter().flatten().zip(0..) {
                let has_room = earlier == 0 || errors.note(compiler.grow(shape.size())).is_some();
                if has_room && !errors.is_full() {
                    errors.note(compiler.deck(
                        view,
                        [&view.columns[..]].into_iter(),
                        None,
                        (document, Style::Entry),
                    ));
                }
            }
        }
        errors.note(compiler.follow_links());
        errors.into_result().map(|()| self.document.tables.len())
    }
}
