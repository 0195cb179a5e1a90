//! An error is a problem and its place, and is rendered here and nowhere else.
//!
//! Each layer lists its problems in an enum. A problem's message is its cause and then, on a
//! second line, its fix.

use std::fmt::{self, Display};
use std::io;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::text::{line_at, printable, shortened};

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
    /// Other mistakes that were found in the same input.
    further: Vec<Error>,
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
        Self(Box::new(Details { kind, message, span: None, excerpt: None, further: Vec::new() }))
    }

    pub(crate) fn at(span: Span, problem: impl Display) -> Self {
        Self::new(problem).with_span(span)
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
    pub(crate) fn concerning(self, subject: impl Display) -> Self {
        self.about(&shortened(&subject.to_string(), 100))
    }

    fn about(mut self, subject: &str) -> Self {
        self.0.message = format!("{subject}: {}", self.0.message);
        self.0.further =
            std::mem::take(&mut self.0.further).into_iter().map(|error| error.about(subject)).collect();
        self
    }

    /// Replaces its fix.
    pub(crate) fn with_help(mut self, help: impl Display) -> Self {
        self.0.message = format!("{}\n{help}", self.0.message.lines().next().unwrap_or_default());
        self
    }

    /// Its place, until that is quoted.
    pub(crate) fn span(&self) -> Option<Span> {
        self.0.span
    }

    pub(crate) fn with_span(mut self, span: Span) -> Self {
        self.0.span = Some(span);
        self
    }

    /// Quotes the place in `source`, which is the text of `file`.
    pub(crate) fn quoting(mut self, source: &str, file: Option<&str>) -> Self {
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
            line: line_at(source, span.start),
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
        out.write_str(&renderer.render(&[report]))?;
        self.0.further.iter().try_for_each(|error| out.write_str("\n\n").and_then(|()| error.fmt(out)))
    }
}

impl std::error::Error for Error {}

/// Gathers errors, so that one run can tell of them all.
#[derive(Default)]
pub struct Errors(Vec<Error>);

impl Errors {
    /// Quoting a line takes a pass over its file, and nobody reads this many.
    const MOST: usize = 200;

    pub fn is_full(&self) -> bool {
        self.0.len() >= Self::MOST
    }

    pub fn add(&mut self, error: impl FnOnce() -> Error) {
        if self.is_full() {
            return;
        }
        let mut error = error();
        let further = std::mem::take(&mut error.0.further);
        for error in [error].into_iter().chain(further) {
            let line = |error: &Error| error.0.excerpt.as_ref().map(|excerpt| excerpt.line);
            if !self.0.iter().any(|known| known.0.message == error.0.message && line(known) == line(&error)) {
                self.0.push(error);
            }
        }
    }

    pub fn note<T>(&mut self, outcome: Result<T>) -> Option<T> {
        outcome.map_err(|error| self.add(|| error)).ok()
    }

    pub fn into_result(mut self) -> Result<()> {
        if self.is_full() {
            self.0.truncate(Self::MOST);
            self.0.push(Error::new("there may be more mistakes\nmend these, and try again"));
        }
        let mut errors = self.0.into_iter();
        let Some(mut first) = errors.next() else { return Ok(()) };
        first.0.further = errors.collect();
        Err(first)
    }
}
