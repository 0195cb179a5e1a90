//! Finds the pipe tables and lists among prose, and strips Markdown's marks from them.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::keys::split_key;
use super::{Cells, Form, Table};
use crate::error::{Error, Result};
use crate::limits::{self, Limit};

/// Any other word in angle brackets is likelier to be the writer's own text.
const HTML_TAGS: [&str; 20] = [
    "a", "b", "br", "code", "del", "div", "em", "font", "i", "img", "li", "mark", "p", "small", "span",
    "strong", "sub", "sup", "u", "ul",
];

/// Whether a text has the line of dashes that stands under the header of a pipe table.
pub fn has_table(text: &str) -> bool {
    text.contains('|') && text.lines().any(is_rule)
}

fn is_rule(line: &str) -> bool {
    line.bytes().all(|byte| b"|-:> \t".contains(&byte)) && line.contains('|') && line.contains('-')
}

/// `name` is for tables that have no heading above them.
pub fn read(text: &mut String, name: String) -> Result<Vec<Table>> {
    bridge_empty_lines(text);
    if most_pieces(text) > limits::MARKDOWN_PIECES {
        return Err(Error::new(Limit::Markdown).concerning(name));
    }
    let start = front_matter_end(text).unwrap_or(0);
    let mut finder = Finder { source: &text[start..], start, name, ..Finder::default() };
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_FOOTNOTES;
    Parser::new_ext(finder.source, options)
        .into_offset_iter()
        .for_each(|(event, range)| finder.see(event, range));
    Ok(finder.tables)
}

/// The parser holds a tree of the whole file, which this many nodes would be enough for.
fn most_pieces(text: &str) -> usize {
    let mut columns = 0;
    let pieces = |line: &str| {
        columns = match line {
            "" => return std::mem::take(&mut columns).min(1),
            _ if is_rule(line) => line.trim_matches(['|', ' ']).split('|').count(),
            _ => columns,
        };
        1 + 2 * columns.max(1)
            + 2 * line.bytes().filter(|&byte| byte.is_ascii_punctuation() && byte != b'|').count()
    };
    text.lines().map(pieces).sum()
}

/// The parser's own option would also swallow tables that stand between two rules.
fn front_matter_end(text: &str) -> Option<usize> {
    let (matter, _) = text.strip_prefix("---\n")?.split_once("\n---")?;
    let first_word = matter.split_whitespace().next();
    first_word.is_some_and(|word| word.ends_with(':')).then_some(matter.len() + "---\n\n---".len())
}

/// To Markdown an empty line ends a table, and the rows after it would be lost as prose.
fn bridge_empty_lines(text: &mut String) {
    let is_row = |line: Option<&str>| line.is_some_and(|line| line.trim_start().starts_with('|'));
    let (mut bridged, mut copied) = (String::new(), 0);
    for (at, _) in text.match_indices("\n\n").filter(|&(at, _)| !text[..at].ends_with('\n')) {
        let rest = text[at..].trim_start_matches('\n');
        let (next, mut lines) = (text.len() - rest.len(), rest.lines());
        if is_row(text[..at].rsplit('\n').next())
            && is_row(lines.next())
            && !lines.next().is_some_and(is_rule)
        {
            bridged.extend([&text[copied..=at], &"| |\n".repeat(next - at - 1)]);
            copied = next;
        }
    }
    text.replace_range(..copied, &bridged);
}

#[derive(Default)]
struct Finder<'a> {
    source: &'a str,
    /// Where the source starts in its file.
    start: usize,
    tables: Vec<Table>,
    name: String,
    /// The text of the heading, line, cell or item that is being read.
    text: String,
    /// For each emphasis that is open, whether its marks are really arithmetic.
    emphases: Vec<bool>,
    /// Whether the line has any text that is not bold.
    has_plain_text: bool,
    bold_depth: usize,
    table: Option<Cells>,
    list: Option<List>,
}

#[derive(Default)]
struct List {
    cells: Cells,
    depth: usize,
    next_number: Option<u64>,
    item_offset: usize,
    /// The start of an item, while a table inside it is read.
    waiting: String,
}

impl Finder<'_> {
    fn see(&mut self, event: Event, range: Range<usize>) {
        match event {
            Event::Text(text) | Event::Code(text) => self.add(&text),
            Event::InlineHtml(html) => self.inline_html(&html),
            Event::Html(html) if html.to_ascii_lowercase().contains("<table") => {
                let mut cells = Cells::default();
                cells.push_row([&*html], self.start + range.start);
                self.found(Form::Html, cells);
            }
            Event::SoftBreak | Event::HardBreak => self.line_break(range.end),
            Event::Start(Tag::Emphasis) => self.open_emphasis(range.start..range.start + 1),
            Event::End(TagEnd::Emphasis) => self.close_emphasis(range.end - 1..range.end),
            Event::Start(Tag::Strong) => {
                self.open_emphasis(range.start..range.start + 2);
                self.bold_depth += 1;
            }
            Event::End(TagEnd::Strong) => {
                self.close_emphasis(range.end - 2..range.end);
                self.bold_depth -= 1;
            }
            Event::Start(tag) => self.open(&tag, range.start),
            Event::End(tag) => self.close(tag, range.start),
            _ => {}
        }
    }

    fn open(&mut self, tag: &Tag, offset: usize) {
        match (tag, &mut self.list) {
            (Tag::Table(_), list) => {
                let before = std::mem::take(&mut self.text);
                list.iter_mut().for_each(|list| list.waiting.clone_from(&before));
                self.table = Some(Cells::default());
            }
            (Tag::List(_), Some(list)) => list.depth += 1,
            (Tag::List(first), None) => {
                self.list = Some(List { next_number: *first, ..List::default() });
                self.text.clear();
            }
            (Tag::Item, Some(list @ List { depth: 0, .. })) => {
                list.item_offset = self.start + offset;
                if let Some(number) = list.next_number {
                    self.text.extend([itoa::Buffer::new().format(number), ". "]);
                    list.next_number = Some(number.saturating_add(1));
                }
            }
            (Tag::Item, Some(_)) => {
                self.text.truncate(self.text.trim_end().len());
                self.text.push_str(if self.text.ends_with([':', '.', ',', ';']) { " " } else { "; " });
            }
            (Tag::Heading { .. } | Tag::Paragraph, None) => self.start_line(),
            _ => {}
        }
    }

    fn close(&mut self, tag: TagEnd, offset: usize) {
        match (tag, &mut self.table, &mut self.list) {
            (TagEnd::TableCell, Some(cells), _) => {
                cells.push(&self.text);
                self.text.clear();
            }
            (TagEnd::TableHead | TagEnd::TableRow, Some(cells), _) => cells.end_row(self.start + offset),
            (TagEnd::Table, table, list) => {
                self.text = list.as_mut().map(|list| std::mem::take(&mut list.waiting)).unwrap_or_default();
                table.take().into_iter().for_each(|cells| self.found(Form::Pipes, cells));
            }
            (TagEnd::Item, _, Some(list @ List { depth: 0, .. })) => {
                list.cells.push_row([&*self.text], list.item_offset);
                self.text.clear();
            }
            (TagEnd::List(_), _, Some(List { depth: depth @ 1.., .. })) => *depth -= 1,
            (TagEnd::List(_), _, list) => {
                list.take().into_iter().for_each(|list| self.found(Form::List, list.cells))
            }
            (TagEnd::Heading(_), _, None) => self.take_name(),
            (TagEnd::Paragraph | TagEnd::Heading(_), ..) => self.line_break(offset),
            _ => {}
        }
    }

    fn found(&mut self, form: Form, cells: Cells) {
        self.tables.push(Table { name: self.name.clone(), form, cells });
    }

    fn add(&mut self, text: &str) {
        self.has_plain_text =
            self.has_plain_text || (self.bold_depth == 0 && !matches!(text.trim(), "" | ":"));
        self.text.push_str(text);
    }

    fn start_line(&mut self) {
        self.text.clear();
        self.has_plain_text = false;
    }

    fn take_name(&mut self) {
        /// Every table under a heading has a copy of it.
        const LONGEST: usize = 200;
        let name = self.text.trim().trim_end_matches(':').trim_end();
        if !name.is_empty() {
            self.name = name[..name.floor_char_boundary(LONGEST)].into();
        }
    }

    fn line_break(&mut self, next_line: usize) {
        let Some(list) = &mut self.list else {
            if !self.has_plain_text {
                self.take_name();
            }
            return self.start_line();
        };
        // Markdown takes `2-3. Goblins` for more of the item above it.
        let line = self.source[next_line..].lines().next().unwrap_or_default();
        let starts_line = self.source[..next_line].ends_with('\n');
        match split_key(line).filter(|_| starts_line && list.depth == 0 && list.next_number.is_some()) {
            Some(keyed) if keyed.is_marked && keyed.key.low < keyed.key.high => {
                list.cells.push_row([&*self.text], list.item_offset);
                (list.item_offset, list.next_number) =
                    (self.start + next_line, Some(keyed.key.high as u64 + 1));
                self.text.clear();
            }
            _ => self.text.push(' '),
        }
    }

    /// Whether the text so far ends inside `{…}`.
    fn is_in_roll(&self) -> bool {
        self.text.bytes().rev().take(256).find(|byte| b"{}".contains(byte)) == Some(b'{')
    }

    /// Markdown reads `2d6*10 gp and d4*5 gems` as emphasis.
    fn is_arithmetic(&self, marks: &Range<usize>) -> bool {
        let follows_number = self.source[..marks.start].ends_with(|c: char| c.is_ascii_digit());
        let is_between_numbers =
            follows_number && self.source[marks.end..].starts_with(|c: char| c.is_ascii_digit());
        is_between_numbers || (self.is_in_roll() && !self.text.ends_with('{'))
    }

    fn open_emphasis(&mut self, marks: Range<usize>) {
        let is_arithmetic = self.is_arithmetic(&marks);
        self.emphases.push(is_arithmetic);
        if is_arithmetic {
            self.text.push_str(&self.source[marks]);
        }
    }

    fn close_emphasis(&mut self, marks: Range<usize>) {
        if self.emphases.pop() == Some(true) || self.is_arithmetic(&marks) {
            self.text.push_str(&self.source[marks]);
        }
    }

    fn inline_html(&mut self, html: &str) {
        let name = html.trim_start_matches(['<', '/']).split([' ', '/', '>']).next().unwrap_or_default();
        match &*name.to_ascii_lowercase() {
            "br" | "p" | "li" if !self.text.ends_with(' ') => self.text.push(' '),
            name if html.starts_with("<!") || HTML_TAGS.contains(&name) => {}
            _ => self.add(html),
        }
    }
}
