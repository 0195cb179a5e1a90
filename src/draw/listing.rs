//! What there is to say of all the tables of a file: `--list` and `--check`.

use std::io::Write;

use super::Tables;
use crate::compile::{Compiler, Style};
use crate::diagnostic::{Errors, Result};
use crate::settings::Settings;
use crate::table::{Request, Shape, View};
use crate::wording::joined;

impl Tables {
    /// Writes the name, die, number of rows and columns of each table. Lists among prose are only
    /// counted, in a warning.
    pub fn list(&self, settings: &Settings, destination: &mut (dyn Write + Send)) -> Result<()> {
        self.write_listing(false, settings, destination)
    }

    /// Does as [`list`](Self::list) does, and leaves nothing out.
    pub fn list_all(&self, settings: &Settings, destination: &mut (dyn Write + Send)) -> Result<()> {
        self.write_listing(true, settings, destination)
    }

    fn listing(&self, shows_all: bool, settings: &Settings) -> Result<Vec<[String; 4]>> {
        /// Each fresh start reads the linked files again.
        const MOST_FRESH_STARTS: usize = 200;
        let quiet = Settings { warning: None, ..settings.clone() };
        let (mut compiler, document) = self.compiler(&quiet)?;
        let (mut listing, mut fresh_starts) = (Vec::new(), 0);
        for (index, table) in self.document.tables.iter().enumerate() {
            let mut errors = Errors::default();
            let shape = check_table(&mut compiler, document, index, self.header, &mut errors);
            let (is_sound, has_sound_links) = (errors.into_result().is_ok(), compiler.finish_links().is_ok());
            // A mistake in a linked table is told only once, and the next table may link there too.
            if !has_sound_links && fresh_starts < MOST_FRESH_STARTS {
                (compiler, fresh_starts) = (self.compiler(&quiet)?.0, fresh_starts + 1);
            }
            let shape = shape.filter(|_| is_sound && has_sound_links);
            if shows_all || !table.is_passing_list() || shape.as_ref().is_none_or(Shape::is_plainly_random) {
                let described = shape.and_then(|shape| describe(&shape).ok());
                let [die, rows, columns] =
                    described.unwrap_or(["?", "?", "unreadable: see --check"].map(String::from));
                listing.push([self.document.name(index).into(), die, rows, columns]);
            }
        }
        Ok(listing)
    }

    fn write_listing(
        &self,
        shows_all: bool,
        settings: &Settings,
        destination: &mut (dyn Write + Send),
    ) -> Result<()> {
        self.document.require_tables()?;
        let listing = self.listing(shows_all, settings)?;
        match self.document.tables.len() - listing.len() {
            0 => {}
            1 => settings.warn("1 list among prose is left out; --list --all shows it"),
            count => {
                settings.warn(&format!("{count} lists among prose are left out; --list --all shows them"))
            }
        }
        settings.write_listing(["table", "die", "rows", "columns"], listing, destination)
    }

    /// Gives the number of tables, or one error that tells of every mistake in them.
    pub fn check(&self, settings: &Settings) -> Result<usize> {
        let (mut compiler, document) = self.compiler(settings)?;
        let mut errors = Errors::default();
        compiler.lists_links = true;
        self.document.require_tables()?;
        for table in 0..self.document.tables.len() {
            if !errors.is_full() {
                check_table(&mut compiler, document, table, self.header, &mut errors);
            }
        }
        errors.note(compiler.finish_links());
        errors.into_result().map(|()| self.document.tables.len())
    }
}

/// Compiles every way to roll on a table, as rolling would.
fn check_table(
    compiler: &mut Compiler,
    document: usize,
    table: usize,
    header: Option<bool>,
    errors: &mut Errors,
) -> Option<Shape> {
    // Every column is looked at, so there is no call to suggest `--each`.
    let request = Request { header, each: true, ..Request::default() };
    let shape = errors.note(compiler.shape_for(document, table, Some(request)))?;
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
    Some(shape)
}

/// Its die, number of rows and columns.
fn describe(shape: &Shape) -> Result<[String; 3]> {
    let views = shape.every_view()?;
    let mut dice: Vec<String> = views.iter().map(View::die_in_words).collect();
    dice.dedup();
    let rows = views.iter().map(View::len).max().unwrap_or_default();
    let listed = if views.len() > 1 { (0..shape.names.len()).collect() } else { shape.result_columns() };
    Ok([joined(dice, ", "), rows.to_string(), joined(listed.into_iter().map(|at| &shape.names[at]), ", ")])
}
