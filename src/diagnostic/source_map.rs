//! Notation that was cut out of files: from YAML strings, table headers and entries.
//!
//! Quotes, escapes and Markdown make it differ from the text of its file. So it is pasted into
//! one text that spans can refer to, and each piece remembers where it came from.

use std::sync::Arc;

use crate::diagnostic::Source;
use crate::diagnostic::{Error, Result, Span};
use crate::limits::{self, Limit};
use crate::syntax::parse_value;
use crate::syntax::tree::Expr;

#[derive(Clone, Debug)]
pub struct Place {
    pub source: Arc<Source>,
    pub offset: usize,
}

impl Place {
    /// The start of a text that was typed on the command line.
    pub fn typed(text: &str) -> Self {
        Self { source: Source::typed(text).into(), offset: 0 }
    }

    /// Points an error at `part` of the first `text` on this line, or else at this place.
    fn point(&self, error: Error, text: &str, part: Span) -> Error {
        let line = self.source.text.get(self.offset..).and_then(|rest| rest.lines().next());
        let span = match line.and_then(|line| line.find(text)) {
            Some(at) => Span { start: self.offset + at + part.start, end: self.offset + at + part.end },
            None => Span { start: self.offset, end: self.offset + text.len() },
        };
        self.source.locate(error.with_span(span))
    }

    /// An error that points at `text`, which stands here or later on the line.
    pub fn error(&self, text: &str, problem: impl miette::Diagnostic) -> Error {
        self.point_at(text, Error::new(problem))
    }

    pub fn point_at(&self, text: &str, error: Error) -> Error {
        self.point(error, text, Span { start: 0, end: text.len() })
    }
}

#[derive(Clone, Debug, Default)]
pub struct SourceMap {
    pub text: String,
    pieces: Vec<(Span, Place)>,
}

impl SourceMap {
    pub fn add(&mut self, text: &str, place: &Place) -> Result<Span> {
        let span = Span { start: self.text.len(), end: self.text.len() + text.len() };
        if span.end > limits::HELD_NOTATION + self.pieces.len() {
            return Err(place.error(text, Limit::Notation));
        }
        self.text.extend([text, "\n"]);
        self.pieces.push((span, place.clone()));
        Ok(span)
    }

    pub fn parse(&mut self, notation: &str, place: &Place) -> Result<Expr> {
        let span = self.add(notation, place)?;
        parse_value(notation, span.start).map_err(|error| self.locate(error))
    }

    /// Makes an error show its place in the file that it came from.
    pub fn locate(&self, error: Error) -> Error {
        let Some(span) = error.span() else { return error };
        let before = self.pieces.partition_point(|(piece, _)| piece.start <= span.start);
        let Some((piece, place)) = self.pieces[..before].last() else { return error };
        let within = |at: usize| at.clamp(piece.start, piece.end) - piece.start;
        place.point(error, piece.of(&self.text), Span { start: within(span.start), end: within(span.end) })
    }
}
