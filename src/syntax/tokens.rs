//! The smallest pieces of the notation, and the state that every rule of the grammar shares.

use nom::branch::alt;
use nom::bytes::complete::{tag, take_while, take_while1};
use nom::character::complete::{char, digit1, one_of};
use nom::combinator::{not, opt, recognize, value, verify};
use nom::error::ErrorKind;
use nom::multi::{many0_count, many1_count};
use nom::{IResult, Parser};

use super::problem::Problem;
use super::tree::{Expr, Kind};
use crate::diagnostic::{Error, Span};
use crate::limits::{self, Limit};
use crate::number::{Arithmetic, Comparison, Fault, Number, Operator};

/// The hyphen, and the dashes that books print for a minus.
pub const MINUS_SIGNS: [char; 5] = ['-', '−', '–', '—', '‒'];

/// Why a rule did not match: another may, or the input is wrong.
pub enum ParseError {
    NoMatch,
    Refused(Error),
}

impl nom::error::ParseError<&str> for ParseError {
    fn from_error_kind(_: &str, _: ErrorKind) -> Self {
        Self::NoMatch
    }

    fn append(_: &str, _: ErrorKind, other: Self) -> Self {
        other
    }
}

pub type Parsed<'a, T> = IResult<&'a str, T, ParseError>;
pub type Failure = nom::Err<ParseError>;

pub const NO_MATCH: Failure = nom::Err::Error(ParseError::NoMatch);

pub fn refusal(error: Error) -> Failure {
    nom::Err::Failure(ParseError::Refused(error))
}

pub fn is_name_character(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The one rule for names: case does not matter, and all but letters and digits are alike. So
/// `@hit_points` finds the column `Hit points`.
pub fn variable_name(written: &str) -> String {
    written.to_lowercase().replace(|c| !is_name_character(c), "_")
}

/// The run of letters that `input` starts with.
pub fn letters(input: &str) -> &str {
    consumed(input, input.trim_start_matches(char::is_alphabetic))
}

/// The run of letters and digits that `input` starts with, or else its first character.
pub fn token(input: &str) -> &str {
    match consumed(input, input.trim_start_matches(is_name_character)) {
        "" => &input[..input.ceil_char_boundary(1)],
        word => word,
    }
}

/// The part of `input` that comes before `rest`.
pub fn consumed<'a>(input: &'a str, rest: &str) -> &'a str {
    &input[..input.len() - rest.len()]
}

/// One character, with any spaces around it.
pub fn punctuation<'a>(mark: char) -> impl Parser<&'a str, Output = (), Error = ParseError> {
    value((), (take_while(char::is_whitespace), char(mark), take_while(char::is_whitespace)))
}

pub fn name(input: &str) -> Parsed<'_, &str> {
    take_while1(is_name_character).parse(input)
}

/// A variable's name may have dots inside it: `abilities.str.mod`.
pub fn dotted_name(input: &str) -> Parsed<'_, &str> {
    recognize((name, many0_count((char('.'), name)))).parse(input)
}

/// `true` for a minus, `false` for a plus.
pub fn sign(input: &str) -> Parsed<'_, bool> {
    alt((value(false, char('+')), value(true, one_of(&MINUS_SIGNS[..])))).parse(input)
}

pub fn comparison(input: &str) -> Parsed<'_, Comparison> {
    if !input.starts_with(['<', '>', '=', '!', '≤', '≥']) {
        return Err(NO_MATCH);
    }
    alt((
        value(Comparison::AtMost, alt((tag("<="), tag("≤")))),
        value(Comparison::AtLeast, alt((tag(">="), tag("≥")))),
        value(Comparison::Unequal, alt((tag("!="), tag("<>")))),
        value(Comparison::Equal, alt((tag("=="), tag("=")))),
        value(Comparison::Less, (char('<'), not(char('<')))),
        value(Comparison::Greater, (char('>'), not(char('>')))),
    ))
    .parse(input)
}

/// Where the parser is. Every `input` that a rule is given is a tail of `text`.
#[derive(Clone, Copy)]
pub struct Grammar<'a> {
    pub text: &'a str,
    /// Where `text` starts in the source that spans refer to.
    pub offset: usize,
    pub depth: usize,
    /// Whether a comma separates arguments, rather than thousands.
    pub in_arguments: bool,
    /// Whether the roll started as `7 (2d6)` does.
    pub in_stat_block: bool,
    pub words: &'a dyn super::Words,
}

impl<'a> Grammar<'a> {
    pub fn span(self, input: &str, rest: &str) -> Span {
        let end = self.offset + self.text.len();
        Span { start: end - input.len(), end: end - rest.len() }
    }

    pub fn expr(self, input: &'a str, rest: &'a str, kind: Kind) -> Parsed<'a, Expr> {
        Ok((rest, Expr { kind, span: self.span(input, rest) }))
    }

    pub fn refuse(self, input: &str, rest: &str, problem: impl miette::Diagnostic) -> Failure {
        refusal(Error::at(self.span(input, rest), problem))
    }

    /// Refuses the word or sign that `input` starts with.
    pub fn refuse_token(self, input: &str, problem: impl miette::Diagnostic) -> Failure {
        self.refuse(input, &input[token(input).len()..], problem)
    }

    pub fn deeper(self, input: &str) -> Result<Self, Failure> {
        if self.depth == limits::NESTING {
            return Err(self.refuse_token(input, Limit::Nesting));
        }
        Ok(Self { depth: self.depth + 1, ..self })
    }

    /// Refuses what `input` starts with, which no rule has a use for.
    pub fn stray(self, input: &str) -> Failure {
        let found = token(input);
        let fix = match found {
            _ if !letters(input).is_empty() => return self.unknown_word(input),
            ")" | "]" => "remove it, or add the bracket that it closes",
            "," => "put a space between rolls; write decimals with a point, and thousands as 1,000",
            "!" | "<" | ">" => "a modifier goes right after its dice, as in 2d6!+3 or 12d10>>5",
            "&" | "|" => "write && for \"and\", and || for \"or\"",
            "#" => {
                "N#roll stands at the start of a line or in a function, as in sum(3#d6); a comment has a space on each side of its #"
            }
            "{" | "}" => "group with round brackets, as in (d6+1)*2",
            _ => "join it on with an operator, or remove it",
        };
        self.refuse_token(input, Problem::Stray(found.into(), fix))
    }

    /// The bracket that closes the one at `opening`.
    pub fn closing(self, opening: &'a str, input: &'a str) -> Parsed<'a, ()> {
        match input.trim_start() {
            "" => Err(self.refuse_token(opening, Problem::Unclosed('(', ')'))),
            rest => rest.strip_prefix(')').map(|rest| (rest, ())).ok_or_else(|| self.stray(rest)),
        }
    }

    pub fn number(self, input: &'a str) -> Parsed<'a, Expr> {
        let whole_part = |input: &'a str| match digit1(input)? {
            (rest, first)
                if rest.starts_with(',')
                    && !self.in_arguments
                    && first.len() <= 3
                    && !first.starts_with('0') =>
            {
                let group = (char(','), verify(digit1, |group: &str| group.len() == 3));
                recognize((digit1, opt(many1_count(group)))).parse(input)
            }
            plain => Ok(plain),
        };
        let decimals = || recognize((char('.'), digit1));
        let (rest, written) = alt((recognize((whole_part, opt(decimals()))), decimals())).parse(input)?;
        let value = value_of(written).map_err(|fault| self.refuse(input, rest, fault))?;
        self.expr(input, rest, Kind::Number { value, decimal_point: written.contains('.') })
    }

    /// `1e3`. It is a whole atom, since in a count, sides or a modifier the `e` would explode.
    pub fn scientific(self, input: &'a str) -> Parsed<'a, Expr> {
        let digits = take_while1(|c: char| c.is_ascii_digit() || c == '.');
        let (rest, (written, _, exponent)) =
            (digits, one_of("eE"), nom::character::complete::i32).parse(input)?;
        let scale = Number::whole(10).apply(Operator::Power, i64::from(exponent).into());
        let value = value_of(written).and_then(|digits| digits.apply(Operator::Multiply, scale?));
        let value = value.map_err(|fault| self.refuse(input, rest, fault))?;
        self.expr(input, rest, Kind::Number { value, decimal_point: value.to_i64().is_none() })
    }

    /// `[fire]`, which says something to the reader and nothing to the roll.
    pub fn note(self, input: &'a str) -> Parsed<'a, ()> {
        let opening = input.trim_start();
        let inside = opening.strip_prefix('[').ok_or(NO_MATCH)?;
        match inside.split_once(']') {
            Some((_, rest)) => Ok((rest, ())),
            None => Err(self.refuse_token(opening, Problem::Unclosed('[', ']'))),
        }
    }
}

fn value_of(written: &str) -> Result<Number, Fault> {
    if let Ok(whole) = written.parse() {
        return Ok(Number::whole(whole));
    }
    let plain = written.replace(',', "");
    let (whole, decimals) = plain.split_once('.').unwrap_or((&plain, ""));
    match (format!("{whole}{decimals}").parse(), 10i128.checked_pow(decimals.len() as u32)) {
        (Ok(units), Some(scale)) => Number::fraction(units, scale),
        _ => Number::real(plain.parse().unwrap_or(f64::INFINITY)),
    }
}
