//! `NdS` in all its forms.

use nom::Parser;
use nom::character::complete::{char, digit1};
use nom::combinator::{map_opt, opt};
use nom::multi::separated_list1;
use nom::sequence::delimited;

use super::modifier::is_keyword;
use super::problem::Problem;
use super::tokens::{Grammar, Parsed, letters, punctuation, sign};
use super::tree::{Dice, Expr, Kind, Operand, Shape, Sides};

/// Whether the letters that `input` starts with are dice. `dk3` is; `dex` is not, although it
/// could be read as `d20e` times something.
pub fn starts_dice(input: &str) -> bool {
    let word = letters(input);
    let after_d = word.strip_prefix(['d', 'D']);
    let after_f = after_d.unwrap_or(word).strip_prefix(['f', 'F']);
    after_f.or(after_d).is_some_and(|tail| matches!(tail, "" | "x" | "X") || is_keyword(tail))
}

impl Dice {
    pub(super) fn add_operand(&mut self, operand: Expr) -> Operand {
        self.operands.push(operand);
        self.operands.len() - 1
    }
}

impl<'a> Grammar<'a> {
    /// The dice whose letter `input` starts with. With their `count`, they start at `start`.
    pub fn dice(self, start: &'a str, count: Option<Expr>, input: &'a str) -> Parsed<'a, Expr> {
        let rest = &input[1..];
        let implied = |value| Expr::whole(value, self.span(input, rest));
        let mut dice = Dice {
            shape: Shape { count: 0, sides: Sides::Fate, modifiers: Vec::new() },
            operands: Vec::with_capacity(3),
        };
        let rest = if input.starts_with(['f', 'F']) {
            let (rest, count) = opt(|input| self.amount(input)).parse(rest)?;
            dice.shape.count = dice.add_operand(count.unwrap_or_else(|| implied(4)));
            rest
        } else {
            dice.shape.count = dice.add_operand(count.unwrap_or_else(|| implied(1)));
            let (rest, sides) = self.sides(&mut dice, rest)?;
            dice.shape.sides = sides;
            rest
        };
        let (rest, ()) = self.modifiers(start, &mut dice, rest)?;
        self.expr(start, rest, Kind::Dice(Box::new(dice)))
    }

    fn sides(self, dice: &mut Dice, input: &'a str) -> Parsed<'a, Sides> {
        if let Some(rest) = input.strip_prefix(['f', 'F']) {
            return Ok((rest, Sides::Fate));
        }
        let list = input.trim_start();
        if list.starts_with('[') {
            // After a space it would pass for a note on a d20.
            let faces = faces(input).map_err(|_| self.refuse_token(list, Problem::BadFaces));
            return faces.map(|(rest, faces)| (rest, Sides::Listed(faces.into())));
        }
        let is_remainder = |rest: &str| rest.starts_with(|c| matches!(c, '0'..='9' | '(' | '@' | '%'));
        let (rest, sides) = match input.strip_prefix('%').filter(|rest| !is_remainder(rest)) {
            Some(rest) => (rest, Some(Expr::whole(100, self.span(input, rest)))),
            None => opt(|input| self.amount(input)).parse(input)?,
        };
        let sides = sides.unwrap_or_else(|| Expr::whole(20, self.span(input, input)));
        Ok((rest, Sides::Numbered(dice.add_operand(sides))))
    }
}

fn faces(input: &str) -> Parsed<'_, Vec<i64>> {
    let face = map_opt((opt(sign), digit1), |(negative, digits): (_, &str)| {
        digits.parse().ok().map(|size: i64| if negative == Some(true) { -size } else { size })
    });
    let spaces = || nom::bytes::complete::take_while(char::is_whitespace);
    delimited((char('['), spaces()), separated_list1(punctuation(','), face), (spaces(), char(']')))
        .parse(input)
}
