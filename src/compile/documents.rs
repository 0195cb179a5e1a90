//! Finds the table that a link names, in the files that links may reach.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::Context;
use crate::diagnostic::Result;
use crate::diagnostic::{Reader, Source};
use crate::table::{Document, has_table_extension};
use crate::wording::suggestion;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    pub document: usize,
    pub table: usize,
    pub column: Option<String>,
    pub dice: Option<String>,
}

pub struct Documents<'a> {
    all: Vec<Arc<Document>>,
    by_path: HashMap<PathBuf, usize>,
    /// By the address of its text.
    by_source: HashMap<usize, usize>,
    /// The texts that a program has supplied in place of files.
    supplied: &'a [Arc<Source>],
    /// Links reach only the files at or below these. With none, they never touch the disk.
    roots: Vec<PathBuf>,
    reaches_current_folder: bool,
    reader: Reader,
}

enum Found {
    Document(usize),
    Nothing,
    OutOfReach,
}

impl<'c> Documents<'c> {
    /// `reader` has read the files that the user named.
    pub fn new(context: &'c Context, reader: Reader) -> Self {
        let (all, by_path, by_source, roots) = Default::default();
        Self {
            all,
            by_path,
            by_source,
            supplied: &context.files,
            roots,
            reaches_current_folder: context.reaches_disk,
            reader,
        }
    }

    pub fn get(&self, index: usize) -> &Document {
        &self.all[index]
    }

    /// Lets links reach the folder of a file that the user named, and the current one.
    pub fn allow(&mut self, file: &Path) {
        self.roots.extend(folder_of(file).canonicalize());
        self.reaches_current_folder = true;
    }

    pub fn add(&mut self, document: Arc<Document>) -> usize {
        self.by_source.insert(Arc::as_ptr(&document.source).addr(), self.all.len());
        self.all.push(document);
        self.all.len() - 1
    }

    /// The document that a text is in. A sheet or a script is one without tables.
    pub fn holding(&mut self, source: &Arc<Source>) -> usize {
        match self.by_source.get(&Arc::as_ptr(source).addr()) {
            Some(&index) => index,
            None => self.add(Document::new(source.clone(), Vec::new()).into()),
        }
    }

    /// Names may have ` with `, `#` and `/` in them, so the longest reading is tried first.
    pub fn resolve(&mut self, link: &str, from: usize) -> Result<Option<Target>> {
        let link = without_alias(link);
        let with_dice = link.rsplit_once(" with ").map(|(place, dice)| (place, Some(dice.trim())));
        for (place, dice) in [(link, None)].into_iter().chain(with_dice) {
            if let Some((document, table, column)) = self.place(place, from)? {
                return Ok(Some(Target {
                    document,
                    table,
                    column: column.map(Into::into),
                    dice: dice.map(Into::into),
                }));
            }
        }
        Ok(None)
    }

    fn place<'a>(&mut self, place: &'a str, from: usize) -> Result<Option<(usize, usize, Option<&'a str>)>> {
        if let Some(found) = self.in_document(from, place) {
            return found.map(Some);
        }
        if let Some((file, name)) = place.split_once('#') {
            let Found::Document(document) = self.open(file, from)? else { return Ok(None) };
            return self.in_document(document, name).transpose();
        }
        for (file, column) in readings(place) {
            let Found::Document(index) = self.open(file, from)? else { continue };
            let (document, file) = (&self.all[index], Path::new(file));
            // `[[Goblin]]` may be a note about goblins, with a list in it that is no table.
            let by_name = file.file_name().and_then(|name| document.named(&name.to_string_lossy()));
            let table = if has_table_extension(file) { Some(document.find(None)) } else { by_name };
            return table.map(|table| Ok((index, table?, column))).transpose();
        }
        Ok(None)
    }

    fn in_document<'a>(
        &self,
        document: usize,
        place: &'a str,
    ) -> Option<Result<(usize, usize, Option<&'a str>)>> {
        readings(place).find_map(|(name, column)| {
            Some(self.all[document].named(name)?.map(|table| (document, table, column)))
        })
    }

    fn open(&mut self, file: &str, from: usize) -> Result<Found> {
        let file = file.trim();
        if file.is_empty() {
            return Ok(Found::Document(from));
        }
        let file = if has_table_extension(file.as_ref()) { file.into() } else { format!("{file}.md") };
        let folder = folder_of(self.all[from].path()).to_owned();
        let path = folder.join(&file);
        let is_it = |source: &Source| source.path.as_deref().map(without_dots) == Some(without_dots(&path));
        if self.all.first().is_some_and(|named| !named.tables.is_empty() && is_it(&named.source)) {
            return Ok(Found::Document(0));
        }
        if let Some(source) = self.supplied.iter().find(|source| is_it(source)) {
            if !self.by_path.contains_key(&without_dots(&path)) {
                let index = self.add(Document::read(Source::clone(source))?.into());
                self.by_path.insert(without_dots(&path), index);
            }
            return Ok(Found::Document(self.by_path[&without_dots(&path)]));
        }
        if std::mem::take(&mut self.reaches_current_folder) {
            self.roots.extend(Path::new(".").canonicalize());
        }
        if self.roots.is_empty() {
            return Ok(Found::Nothing);
        }
        let is_allowed = |path: &Path| self.roots.iter().any(|root| path.starts_with(root));
        // Judged by its spelling first, so that a link cannot even learn whether a file is there.
        if !folder.canonicalize().is_ok_and(|folder| is_allowed(&without_dots(&folder.join(&file)))) {
            return Ok(Found::OutOfReach);
        }
        let Some(real) = path.canonicalize().ok().filter(|real| real.is_file()) else {
            return Ok(Found::Nothing);
        };
        if !is_allowed(&real) {
            return Ok(Found::OutOfReach);
        }
        if !self.by_path.contains_key(&real) {
            let document = Document::open(path.strip_prefix(".").unwrap_or(&path), &mut self.reader)?;
            let index = self.add(document.into());
            self.by_path.insert(real.clone(), index);
        }
        Ok(Found::Document(self.by_path[&real]))
    }

    /// What to do about a link that names no table.
    pub fn advice(&mut self, link: &str, from: usize) -> String {
        let link = without_alias(link);
        let (file, name) =
            link.split_once('#').unwrap_or((if link.contains("..") { link } else { "" }, link));
        match self.open(file, from) {
            Ok(Found::Document(document)) => {
                let mut names = self.all[document].names();
                let otherwise =
                    match names.clone().find(|known| known.to_lowercase().contains(&name.to_lowercase())) {
                        Some(known) => format!("a link needs the whole name: `{known}`"),
                        None => "write [[Name]] or [[file#Name]], with a name that --list shows".into(),
                    };
                suggestion(name, &mut names, otherwise)
            }
            Ok(Found::OutOfReach) => {
                "links reach only files at or below the current folder, or that of the file you named".into()
            }
            _ => format!("there is no file `{file}` beside the one that links to it"),
        }
    }
}

/// `[[Goblins|the locals]]`
fn without_alias(link: &str) -> &str {
    link.split('|').next().unwrap_or_default().trim()
}

/// As a name, and as a name and a column.
fn readings(place: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    [(place, None)].into_iter().chain(place.rsplit_once('/').map(|(name, column)| (name, Some(column))))
}

fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn without_dots(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut plain, component| {
        match component {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => drop(plain.pop()),
            _ => plain.push(component),
        }
        plain
    })
}
