//! The text of a cell, an item or a line, without Markdown's marks.

use std::borrow::Cow;
use std::ops::Range;

use pulldown_cmark::{Event, Tag, TagEnd};

/// Any other word in angle brackets is likelier to be the writer's own text.
const HTML_TAGS: [&str; 20] = [
    "a", "b", "br", "code", "del", "div", "em", "font", "i", "img", "li", "mark", "p", "small", "span",
    "strong", "sub", "sup", "u", "ul",
];

/// The id in Obsidian's `^block-id`.
pub fn block_id(word: &str) -> Option<&str> {
    word.strip_prefix('^').filter(|id| {
        id.starts_with(char::is_alphanumeric) && id.chars().all(|c| c.is_alphanumeric() || c == '-')
    })
}

#[derive(Default)]
pub struct Text {
    pub plain: String,
    /// Whether any of it is not bold.
    pub has_ordinary_words: bool,
    /// For each emphasis that is open, whether its marks are really arithmetic.
    emphases: Vec<bool>,
    bold_depth: usize,
}

impl Text {
    pub fn clear(&mut self) {
        self.plain.clear();
        self.has_ordinary_words = false;
    }

    /// Takes in an event, if that is part of a line.
    pub fn see(&mut self, event: &Event, range: &Range<usize>, source: &str) {
        match event {
            Event::Text(text) | Event::Code(text) => self.add(text),
            Event::InlineHtml(html) => self.inline_html(html),
            Event::Start(tag @ (Tag::Emphasis | Tag::Strong)) => {
                let bold = usize::from(*tag == Tag::Strong);
                let marks = range.start..range.start + 1 + bold;
                let is_arithmetic = self.is_arithmetic(&marks, source);
                self.emphases.push(is_arithmetic);
                self.plain.push_str(if is_arithmetic { &source[marks] } else { "" });
                self.bold_depth += bold;
            }
            Event::End(tag @ (TagEnd::Emphasis | TagEnd::Strong)) => {
                let bold = usize::from(*tag == TagEnd::Strong);
                let marks = range.end - 1 - bold..range.end;
                let is_arithmetic = self.emphases.pop() == Some(true) || self.is_arithmetic(&marks, source);
                self.plain.push_str(if is_arithmetic { &source[marks] } else { "" });
                self.bold_depth -= bold;
            }
            _ => {}
        }
    }

    fn add(&mut self, text: &str) {
        self.has_ordinary_words =
            self.has_ordinary_words || (self.bold_depth == 0 && !matches!(text.trim(), "" | ":"));
        self.plain.push_str(text);
    }

    /// Markdown reads `2d6*10 gp and d4*5 gems` as emphasis.
    fn is_arithmetic(&self, marks: &Range<usize>, source: &str) -> bool {
        let is_digit = |c: char| c.is_ascii_digit();
        let is_in_roll = self.plain.bytes().rev().take(256).find(|byte| b"{}".contains(byte)) == Some(b'{');
        (source[..marks.start].ends_with(is_digit) && source[marks.end..].starts_with(is_digit))
            || (is_in_roll && !self.plain.ends_with('{'))
    }

    fn inline_html(&mut self, html: &str) {
        let name = html.trim_start_matches(['<', '/']).split([' ', '/', '>']).next().unwrap_or_default();
        match &*name.to_ascii_lowercase() {
            "br" | "p" | "li" if !self.plain.ends_with(' ') => self.plain.push(' '),
            name if html.starts_with("<!") || HTML_TAGS.contains(&name) => {}
            _ => self.add(html),
        }
    }

    /// Without Obsidian's marks too: `==highlights==`, `%%comments%%` and a last `^block-id`.
    pub fn finished(&self) -> Cow<'_, str> {
        let text = self.plain.trim_end();
        if !text.bytes().any(|byte| matches!(byte, b'^' | b'%' | b'=')) {
            return text.into();
        }
        let last_word = text.rsplit(' ').next().unwrap_or_default();
        let text = if block_id(last_word).is_some() { &text[..text.len() - last_word.len()] } else { text };
        let is_paired = |marks| !text.contains('{') && text.matches(marks).count().is_multiple_of(2);
        let text: String = if is_paired("%%") { text.split("%%").step_by(2).collect() } else { text.into() };
        if is_paired("==") { text.replace("==", "").into() } else { text.into() }
    }
}
