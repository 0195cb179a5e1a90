//! Which die a table is rolled with.

use crate::syntax::{is_expression, is_traveller_die, mentions_dice};
use crate::table::keys::Key;
use crate::table::problem::Problem;

/// Spells out what only a table can leave unsaid: `2D` is `2D6`, and `d66` is `dd66`.
pub fn in_notation(text: &str) -> String {
    let spell = |word: &str| {
        let letters = word.trim_end_matches(|c: char| !c.is_alphanumeric());
        match letters.strip_prefix('1').unwrap_or(letters).strip_prefix(['d', 'D']) {
            Some(digits @ ("66" | "666")) => format!("dd{digits}{}", &word[letters.len()..]),
            _ => word.into(),
        }
    };
    let mut text: String = text.split_inclusive(|c: char| !c.is_alphanumeric()).map(spell).collect();
    if let Some(at) = text.find('D').filter(|&at| is_traveller_die(&text, at)) {
        text.insert(at + 1, '6');
    }
    text
}

/// One die with so many sides.
pub fn with_sides(sides: i64) -> String {
    if matches!(sides, 66 | 666) { format!("d({sides})") } else { format!("d{sides}") }
}

/// The roll that a header or a heading names among its words, if it names one.
pub fn named_in(text: &str) -> Result<Option<String>, Problem> {
    /// More than any die takes.
    const MOST_WORDS: usize = 9;
    let text = &in_notation(text);
    if !mentions_dice(text) {
        return Ok(None);
    }
    if is_expression(text) {
        return Ok(Some(text.into()));
    }
    let words: Vec<&str> = text
        .split(|c: char| c.is_whitespace() || "():,_".contains(c))
        .filter(|word| !word.is_empty())
        .collect();
    let Some(first) = words.iter().position(|word| mentions_dice(word)) else { return Ok(None) };
    let roll_to = |end: usize| {
        let roll = words[first..end].join(" ");
        let roll = roll.trim_start_matches('[').trim_end_matches(['.', '!', '?', ']']);
        is_expression(roll).then(|| (roll.to_owned(), &words[end..]))
    };
    let unclear = || Problem::UnclearDie(text.into());
    match (first + 1..=words.len().min(first + MOST_WORDS)).rev().find_map(roll_to) {
        _ if first > 0 && words[first - 1].ends_with('+') => Err(unclear()),
        Some((_, [next, ..])) if next.starts_with('+') => Err(unclear()),
        Some((roll, rest)) if rest.iter().all(|word| !mentions_dice(word) || *word == roll) => Ok(Some(roll)),
        Some(_) => Err(unclear()),
        // `d6-table` and `D20s` are words about a die.
        None => {
            let word = words[first].trim_end_matches(|c: char| c.is_alphabetic() || c == '-');
            is_expression(word).then(|| Some(word.into())).ok_or_else(unclear)
        }
    }
}

/// Whether a header says nothing but what to roll.
pub fn is_all_about_rolling(header: &str) -> bool {
    const WORDS: [&str; 14] = [
        "roll", "rolls", "die", "dice", "d", "key", "range", "result", "number", "no", "nr", "total", "on",
        "a",
    ];
    let words = header.split(|c: char| !c.is_alphanumeric() && c != '%').filter(|word| !word.is_empty());
    let mut others = words.filter(|word| !mentions_dice(word) && word.parse::<u32>().is_err());
    others.all(|word| WORDS.iter().any(|known| known.eq_ignore_ascii_case(word)))
}

/// What to roll for keys of this extent, given the die that the table names.
pub fn for_keys(named: Option<&str>, extent: Key) -> Result<String, Problem> {
    Ok(match (named, extent.low, extent.high) {
        // Digits never come to less than 11.
        (Some(named), ..11, _) => named.replace("dd666", "d(666)").replace("dd66", "d(66)"),
        (Some(named), ..) => named.into(),
        (None, 11, 66) => "dd66".into(),
        (None, 111, 666) => "dd666".into(),
        (None, _, i64::MAX) => return Err(Problem::NoDie(extent.to_string())),
        (None, 0, high) => format!("0~{high}"),
        (None, 1, high) => with_sides(high),
        (None, 2, 12) => "2d6".into(),
        (None, 3, 18) => "3d6".into(),
        _ => return Err(Problem::NoDie(extent.to_string())),
    })
}
