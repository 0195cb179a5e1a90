//! `ROLL as NAME, REST`, and the modifiers that a name or `pool(…)` takes.

use nom::Parser;

use super::modifier::keyword;
use super::pool::{Action, Modifier};
use super::problem::Problem;
use super::tokens::{Grammar, Parsed, consumed, dotted_name, punctuation, token};
use super::tree::{Binding, Expr, Kind, Modified};
use crate::diagnostic::Error;

/// What follows ` as`, if `input` starts with that word.
fn after_as(input: &str) -> Option<&str> {
    let at = input.trim_start();
    token(at).eq_ignore_ascii_case("as").then(|| at[2..].trim_start())
}

impl<'a> Grammar<'a> {
    pub fn expression(self, input: &'a str) -> Parsed<'a, Expr> {
        let (mut rest, mut value) = self.unnamed(input)?;
        let (mut bindings, mut inner) = (Vec::new(), self);
        while let Some(at) = after_as(rest) {
            let unfinished =
                |_| self.refuse(rest.trim_start(), &at[token(at).len()..], Problem::UnfinishedName);
            let (after_name, name) = dotted_name(at.strip_prefix('@').unwrap_or(at)).map_err(unfinished)?;
            let (after, ()) = punctuation(',').parse(after_name).map_err(unfinished)?;
            bindings.push(Binding { name: name.to_lowercase(), span: self.span(at, after_name), value });
            inner = inner.deeper(at)?;
            (rest, value) = inner.unnamed(after)?;
        }
        if bindings.is_empty() {
            return Ok((rest, value));
        }
        self.expr(input.trim_start(), rest, Kind::Let(bindings, Box::new(value)))
    }

    /// A name takes the modifiers that are letters, after a space.
    pub fn modified_name(self, start: &'a str, name: Expr, input: &'a str) -> Parsed<'a, Expr> {
        let is_letters = |spelling: &str| spelling.starts_with(char::is_alphabetic);
        if !input.starts_with(char::is_whitespace)
            || !keyword(input).is_ok_and(|(_, (word, _))| is_letters(word))
        {
            return Ok((input, name));
        }
        self.modified(start, name, input, |modifier| {
            is_letters(modifier.spelling) && modifier.spelling != "d"
        })
    }

    /// `pool` with its modifiers. Its dice have landed, so none of them may throw any.
    pub fn modified(
        self,
        start: &'a str,
        pool: Expr,
        input: &'a str,
        is_allowed: impl Fn(&Modifier) -> bool,
    ) -> Parsed<'a, Expr> {
        let mut modified = Modified { pool, modifiers: Default::default(), operands: Vec::new() };
        let (rest, ()) =
            self.modifiers(start, (&mut modified.modifiers, &mut modified.operands), true, input)?;
        for modifier in &modified.modifiers.written {
            let (pool, spelling) = (consumed(start, input), modifier.spelling);
            let problem = match modifier.action {
                _ if modifier.throws_dice() => Problem::AlreadyThrown(spelling),
                Action::Filter(_) if modifier.operand.is_none() => {
                    Problem::MissingOperand(spelling, format!("{pool} {spelling}5"))
                }
                _ if is_allowed(modifier) => continue,
                _ => Problem::NotOnAName(spelling, pool.into()),
            };
            return Err(super::tokens::refusal(Error::at(modifier.span, problem)));
        }
        if modified.modifiers.written.is_empty() {
            return Ok((rest, modified.pool));
        }
        self.expr(start, rest, Kind::Modified(Box::new(modified)))
    }
}
