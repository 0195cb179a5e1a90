//! An error is a problem and its place, and is rendered here and nowhere else.
//!
//! Each layer lists its problems in an enum. A problem's message is its cause and then, on a
//! second line, its fix.

use std::fmt::{self, Display};
use std::io;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::text::{printable, shortened};

/// The result of anything in this library that can go wrong.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Where something stands in its source, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }

    pub fn of(self, source: &str) -> &str {
        source.get(self.start..self.end).unwrap_or_default()
    }
}

/// When things went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The input was refused, and nothing was written.
    Refused,
    /// Something failed while rolling or writing.
    Failed,
    /// The reader of the output stopped reading.
    Closed,
}

/// What went wrong, where, and how to fix it. The alternate form, `{:#}`, is in colour.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    span: Option<Span>,
    excerpt: Option<Excerpt>,
}

/// The line that an error points at, cut in three around the place.
#[derive(Clone, Debug)]
struct Excerpt {
    file: Option<String>,
    line: usize,
    parts: [String; 3],
}

impl Error {
    /// Whether the input was refused or the run failed.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    pub(crate) fn new(problem: impl Display) -> Self {
        let (kind, message) = (ErrorKind::Refused, problem.to_string());
        Self(Box::new(Details { kind, message, span: None, excerpt: None }))
    }

    pub(crate) fn at(span: Span, problem: impl Display) -> Self {
        let mut error = Self::new(problem);
        error.0.span = Some(span);
        error
    }

    pub(crate) fn writing(cause: io::Error) -> Self {
        let kind = match cause.kind() {
            io::ErrorKind::BrokenPipe => ErrorKind::Closed,
            _ => ErrorKind::Failed,
        };
        Self::new(format!("could not write the results: {cause}")).with_kind(kind)
    }

    pub(crate) fn failed(self) -> Self {
        self.with_kind(ErrorKind::Failed)
    }

    pub(crate) fn refused(self) -> Self {
        self.with_kind(ErrorKind::Refused)
    }

    fn with_kind(mut self, kind: ErrorKind) -> Self {
        self.0.kind = kind;
        self
    }

    /// Names the column, table or option that the problem is in.
    pub(crate) fn concerning(mut self, subject: impl Display) -> Self {
        self.0.message = format!("{}: {}", shortened(&subject.to_string(), 100), self.0.message);
        self
    }

    /// Quotes the place in `source`, a text that starts on `first_line` of `file`.
    pub(crate) fn quoting(mut self, source: &str, file: Option<&str>, first_line: usize) -> Self {
        const CONTEXT: usize = 60;
        let Some(span) = self.0.span.take() else { return self };
        let (head, tail) = source.split_at(source.floor_char_boundary(span.start));
        let before = head.rsplit('\n').next().unwrap_or_default();
        let tail = tail.lines().next().unwrap_or_default();
        let (place, after) = tail.split_at(tail.floor_char_boundary(span.end.saturating_sub(span.start)));
        let before = match before.char_indices().nth_back(CONTEXT) {
            Some((start, _)) => format!("…{}", printable(&before[start..])),
            None => printable(before).into_owned(),
        };
        self.0.excerpt = Some(Excerpt {
            file: file.map(|name| printable(name).into_owned()),
            line: first_line + head.matches('\n').count(),
            parts: [before, shortened(place, CONTEXT), shortened(after, CONTEXT)],
        });
        self
    }
}

impl Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines = self.0.message.lines().map(|line| shortened(line, 400));
        let title = Level::ERROR.primary_title(lines.next().unwrap_or_default());
        let mut report = Group::with_title(title);
        if let Some(Excerpt { file, line, parts }) = &self.0.excerpt {
            let place = parts[0].len()..parts[0].len() + parts[1].len();
            let snippet = Snippet::source(parts.concat()).line_start(*line).path(file.as_deref());
            report = report.element(snippet.annotation(AnnotationKind::Primary.span(place)));
        }
        let fix = lines.collect::<Vec<_>>().join("\n");
        if !fix.is_empty() {
            report = report.element(Level::HELP.message(fix));
        }
        let renderer = if out.alternate() { Renderer::styled() } else { Renderer::plain() };
        out.write_str(&renderer.render(&[report]))
    }
}

impl std::error::Error for Error {}
