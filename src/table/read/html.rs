//! HTML: the tables of a page or of a fragment, and text with its tags taken off.

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use super::bold::BoldRows;
use super::script::Script;
use crate::diagnostic::{Error, Result, Source};
use crate::limits::{self, Limit};
use crate::table::{Cells, FirstRow, Flaw, Layout, Surroundings, Table};

pub fn has_table(text: &str) -> bool {
    text.trim_start().starts_with('<')
        && text.as_bytes().windows(6).any(|tag| tag.eq_ignore_ascii_case(b"<table"))
}

pub fn read(source: &Source, name: String) -> Result<Vec<Table>> {
    if source.text.matches(['<', '=']).count() > limits::HTML_PIECES {
        return Err(Error::new(Limit::Html).concerning(name));
    }
    Ok(tables(&source.text, 0, &name))
}

/// The tables in HTML that starts at `offset` of its file. `name` is for those that have no
/// caption, and no heading above them in the fragment.
pub fn tables(fragment: &str, offset: usize, name: &str) -> Vec<Table> {
    let mut finder = Finder { name: name.into(), ..Finder::default() };
    for token in tokens(fragment) {
        match &token {
            Token::StartTag(tag) => finder.open(tag, offset + tag.span.start),
            Token::EndTag(tag) => finder.close(&tag.name),
            _ => {}
        }
        finder.text.see(&token);
    }
    finder.end_table();
    finder.tables.iter_mut().for_each(|table| table.surroundings.file_has_prose = finder.has_prose);
    finder.tables
}

/// The words of a fragment, on one line.
pub fn text(fragment: &str) -> String {
    let mut text = Text::default();
    tokens(fragment).for_each(|token| text.see(&token));
    text.take()
}

fn tokens(html: &str) -> impl Iterator<Item = Token<usize>> {
    let mut emitter = DefaultEmitter::new_with_span();
    emitter.naively_switch_states(true);
    Tokenizer::new_with_emitter(html, emitter).flatten()
}

/// Whether an element stands on lines of its own.
fn is_block(tag: &[u8]) -> bool {
    is_heading(tag)
        || matches!(
            tag,
            b"p" | b"div" | b"br" | b"hr" | b"li" | b"ul" | b"ol" | b"dt" | b"dd" | b"blockquote"
        )
        || matches!(tag, b"section" | b"summary" | b"figcaption" | b"table" | b"tr" | b"td" | b"th")
}

fn is_heading(tag: &[u8]) -> bool {
    matches!(tag, [b'h', b'1'..=b'6'])
}

/// The words that a reader of the page would see.
#[derive(Default)]
struct Text {
    words: String,
    has_ordinary_words: bool,
    bold_depth: usize,
    hidden_depth: usize,
    script: Option<Script>,
}

impl Text {
    fn see(&mut self, token: &Token<usize>) {
        match token {
            Token::StartTag(tag) => self.tag(&tag.name, 1),
            Token::EndTag(tag) => self.tag(&tag.name, -1),
            Token::String(text) if self.hidden_depth == 0 => {
                let text = String::from_utf8_lossy(text);
                self.has_ordinary_words |= self.bold_depth == 0 && text.contains(char::is_alphanumeric);
                self.words.push_str(&text);
            }
            _ => {}
        }
    }

    fn tag(&mut self, name: &[u8], step: isize) {
        match name {
            b"b" | b"strong" => self.bold_depth = self.bold_depth.saturating_add_signed(step),
            b"script" | b"style" | b"title" | b"template" | b"s" | b"del" | b"strike" => {
                self.hidden_depth = self.hidden_depth.saturating_add_signed(step)
            }
            b"sup" | b"sub" if step > 0 => self.script = Some(Script::start(&self.words, name == b"sup")),
            b"sup" | b"sub" => self.end_script(),
            b"li" if step > 0 => {
                self.words.truncate(self.words.trim_end().len());
                let has_stop = self.words.is_empty() || self.words.ends_with([':', '.', ',', ';']);
                self.words.push_str(if has_stop { " " } else { "; " });
            }
            _ if is_block(name) => self.words.push(' '),
            _ => {}
        }
    }

    fn end_script(&mut self) {
        if let Some(script) = self.script.take() {
            script.end(&mut self.words);
        }
    }

    fn take(&mut self) -> String {
        self.end_script();
        let line = self.words.split_whitespace().collect::<Vec<_>>().join(" ");
        self.words.clear();
        self.has_ordinary_words = false;
        line
    }
}

#[derive(Default)]
struct Finder {
    tables: Vec<Table>,
    name: String,
    /// The headings that are in force, with their levels.
    headings: Vec<(u8, String)>,
    line_above: String,
    has_prose: bool,
    text: Text,
    grid: Option<Grid>,
}

/// A table that is being read. HTML lets every end tag inside it be left out.
#[derive(Default)]
struct Grid {
    caption: String,
    cells: Cells,
    row_offset: usize,
    is_in_cell: bool,
    /// Whether the cell is a `<th>`, or in the `<thead>`.
    is_header_cell: bool,
    is_in_head: bool,
    /// A `<tfoot>` holds notes and totals, which are no entries.
    is_in_foot: bool,
    has_header_cells: bool,
    /// Whether the first row has text in a cell that is no header.
    starts_with_body: bool,
    bold: BoldRows,
    /// Where the first cell is that spans others, or holds a table.
    merged: Option<usize>,
    /// Where a cell spans columns, which does no harm if the rest of its row is empty.
    filler: Option<usize>,
}

impl Finder {
    fn open(&mut self, tag: &StartTag<usize>, offset: usize) {
        match (&tag.name[..], &mut self.grid) {
            (b"table", outer) => {
                match outer {
                    Some(outer) if outer.is_in_cell => outer.merged = Some(offset),
                    Some(_) => {}
                    None => self.end_line(b"table"),
                }
                self.end_table();
                self.grid = Some(Grid { row_offset: offset, ..Grid::default() });
            }
            (b"tr", Some(grid)) => {
                grid.end_row(&mut self.text);
                grid.row_offset = offset;
            }
            (b"thead", Some(grid)) => grid.is_in_head = true,
            (b"tbody", Some(grid)) => (grid.is_in_head, grid.is_in_foot) = (false, false),
            (b"tfoot", Some(grid)) => grid.is_in_foot = true,
            (b"td" | b"th", Some(grid)) if grid.is_in_foot => grid.end_cell(&mut self.text),
            (name @ (b"td" | b"th"), Some(grid)) => {
                grid.end_cell(&mut self.text);
                grid.is_in_cell = true;
                grid.is_header_cell = name == b"th" || grid.is_in_head;
                grid.has_header_cells |= grid.is_header_cell;
                let spans = |name: &[u8]| {
                    tag.attributes.get(name).is_some_and(|span| !matches!(span.trim_ascii(), b"" | b"1"))
                };
                if spans(b"rowspan") {
                    grid.merged.get_or_insert(offset);
                } else if spans(b"colspan") {
                    grid.filler.get_or_insert(offset);
                }
            }
            (name, None) if is_block(name) => self.end_line(b"p"),
            _ => {}
        }
    }

    fn close(&mut self, tag: &[u8]) {
        match (tag, &mut self.grid) {
            (b"table", Some(_)) => self.end_table(),
            (b"caption", Some(grid)) => grid.caption = as_name(&self.text.take()),
            (b"thead", Some(grid)) => grid.is_in_head = false,
            (b"tfoot", Some(grid)) => grid.is_in_foot = false,
            (b"td" | b"th", Some(grid)) => grid.end_cell(&mut self.text),
            (b"tr", Some(grid)) => grid.end_row(&mut self.text),
            (_, None) if is_block(tag) => self.end_line(tag),
            _ => {}
        }
    }

    fn end_line(&mut self, tag: &[u8]) {
        let is_bold = !self.text.has_ordinary_words;
        let line = self.text.take();
        if !line.contains(char::is_alphanumeric) {
            return;
        }
        if is_heading(tag) {
            self.headings.retain(|(level, _)| *level < tag[1]);
            self.headings.push((tag[1], as_name(&line)));
        }
        if is_heading(tag) || (is_bold && !line.ends_with('.')) {
            (self.name, self.line_above) = (as_name(&line), String::new());
        } else {
            (self.line_above, self.has_prose) = (line, true);
        }
    }

    fn end_table(&mut self) {
        let Some(mut grid) = self.grid.take() else { return };
        grid.end_row(&mut self.text);
        let layout = match grid.merged {
            Some(offset) => {
                grid.cells = Cells::default();
                grid.cells.push_row(["<"], offset);
                Layout::Flawed(Flaw::Html)
            }
            None if !grid.starts_with_body || grid.bold.first_stands_out() => Layout::Grid(FirstRow::Header),
            None if grid.has_header_cells => Layout::Grid(FirstRow::Body),
            None => Layout::Grid(FirstRow::Unmarked),
        };
        let name = if grid.caption.is_empty() { self.name.clone() } else { grid.caption };
        let section =
            self.headings.iter().rev().map(|(_, heading)| heading).find(|heading| **heading != name).cloned();
        let line_above = std::mem::take(&mut self.line_above);
        let mut table = Table::new(name, layout, grid.cells);
        table.surroundings = Surroundings {
            section,
            has_neighbours: !line_above.is_empty(),
            line_above,
            ..Surroundings::default()
        };
        self.tables.push(table);
    }
}

impl Grid {
    fn end_cell(&mut self, text: &mut Text) {
        let (has_ordinary_words, cell) = (text.has_ordinary_words, text.take());
        if std::mem::take(&mut self.is_in_cell) {
            self.bold.note_cell(self.cells.len(), has_ordinary_words);
            self.starts_with_body |= self.cells.len() == 0 && !self.is_header_cell && !cell.is_empty();
            self.merged = self.merged.or(self.filler.filter(|_| !cell.is_empty()));
            self.cells.push(&cell);
            (text.bold_depth, text.hidden_depth) = (0, 0);
        }
    }

    fn end_row(&mut self, text: &mut Text) {
        self.end_cell(text);
        self.filler = None;
        self.cells.end_row(self.row_offset);
    }
}

fn as_name(line: &str) -> String {
    /// Every table under a heading has a copy of it.
    const LONGEST: usize = 200;
    line[..line.floor_char_boundary(LONGEST)].trim_end_matches([':', ' ', '¶']).into()
}
