//! Whole lines: labels, repeats and layouts.

use nom::Parser;
use nom::character::complete::one_of;
use nom::combinator::opt;
use nom::sequence::preceded;

use super::ambiguity;
use super::expression::placeholder_name;
use super::problem::Problem;
use super::tokens::{Grammar, Halt, NO_MATCH, Parsed, consumed, punctuation, sign};
use super::tree::{Expr, LaidOut, Line, Term};
use crate::error::{Error, Result, Span};
use crate::limits::{self, Limit};

/// Parses one line of rolls. `offset` is where it starts in the source that spans refer to.
pub fn parse_line(text: &str, offset: usize) -> Result<Line> {
    let line = parse(text, offset, Grammar::line)?;
    ambiguity::check_line(&line)?;
    Ok(line)
}

/// Whether a line is surely meant as notation, though it may yet be refused. A label with a
/// shell's operator in it is likelier to be the next command.
pub fn is_notation(text: &str) -> bool {
    parse(text, 0, Grammar::line).is_ok_and(|line| {
        let is_plain = |label: Span| !label.of(text).contains([';', '&', '|', '<', '>']);
        line.label.is_none_or(is_plain) && ambiguity::check_neighbours(&line).is_ok()
    })
}

/// Parses one roll, without a label, a repeat or a layout.
pub fn parse_expression(text: &str, offset: usize) -> Result<Expr> {
    let expr = parse(text, offset, Grammar::expression)?;
    ambiguity::check(&expr)?;
    Ok(expr)
}

fn parse<'a, T>(text: &'a str, offset: usize, rule: fn(Grammar<'a>, &'a str) -> Parsed<'a, T>) -> Result<T> {
    let whole = Span { start: offset, end: offset + text.len() };
    if text.len() > limits::LINE_BYTES {
        return Err(Error::at(whole, Limit::Line));
    }
    let grammar = Grammar { text, offset, depth: 0, in_arguments: false };
    let parsed = if text.trim().is_empty() { Err(NO_MATCH) } else { rule(grammar, text) };
    let halt = match parsed.map(|(rest, parsed)| (rest.trim_start(), parsed)) {
        Ok(("", parsed)) => return Ok(parsed),
        Ok((rest, _)) => grammar.stray(rest),
        Err(halt) => halt,
    };
    Err(match halt {
        nom::Err::Failure(Halt::Refused(error)) => error,
        _ => Error::at(whole, Problem::Empty),
    })
}

/// The text before the first colon outside brackets, and the text after it.
pub(super) fn split_label(line: &str) -> Option<(&str, &str)> {
    let (mut depth, mut in_placeholder) = (0usize, false);
    for (at, byte) in line.bytes().enumerate() {
        match byte {
            b'(' | b'[' => depth += 1,
            b')' | b']' => depth = depth.saturating_sub(1),
            b'<' => in_placeholder = placeholder_name(&line[at..]).is_ok(),
            b'>' => in_placeholder = false,
            b':' if depth == 0 && !in_placeholder => return Some((&line[..at], &line[at + 1..])),
            _ => {}
        }
    }
    None
}

impl<'a> Grammar<'a> {
    fn line(self, input: &'a str) -> Parsed<'a, Line> {
        let (label, mut rest) = split_label(input).unwrap_or(("", input));
        let start = input.trim_start();
        let label = (!label.trim().is_empty()).then(|| self.span(start, &start[label.trim().len()..]));
        let mut rolls = Vec::with_capacity(1);
        loop {
            let (after, roll) = self.laid_out(rest)?;
            rolls.push(roll);
            rest = after.trim_start();
            if rest.len() == after.len() || rest.is_empty() || sign(rest).is_ok() {
                return Ok((rest, Line { label, rolls }));
            }
        }
    }

    fn laid_out(self, input: &'a str) -> Parsed<'a, LaidOut> {
        let (rest, Term { times, value: expr }) = self.term(input)?;
        let (rest, layout) = opt(|input| self.layout(input)).parse(rest)?;
        let (columns, rows) = layout.unzip();
        Ok((rest, LaidOut { times, expr, columns, rows: rows.flatten() }))
    }

    fn layout(self, input: &'a str) -> Parsed<'a, (Expr, Option<Expr>)> {
        let is_complete = |rest: &str| rest.is_empty() || rest.starts_with(char::is_whitespace);
        let at = input.trim_start();
        if let Ok((rest, ())) = punctuation(';').parse(input) {
            let by =
                |input: &'a str| one_of("xX×")(input.trim_start()).map(|(rest, _)| (rest.trim_start(), ()));
            let amount = |input| self.amount(input);
            return match opt((amount, opt(preceded(by, amount)))).parse(rest)? {
                (rest, Some(layout)) if is_complete(rest) => Ok((rest, layout)),
                (rest, _) => Err(self.refuse(at, rest, Problem::BadLayout)),
            };
        }
        let number = |input| self.number(input);
        match (number, preceded(one_of("xX×"), number)).parse(at)? {
            (rest, (columns, rows)) if is_complete(rest) && !consumed(input, at).is_empty() => {
                Ok((rest, (columns, Some(rows))))
            }
            _ => Err(NO_MATCH),
        }
    }
}
