//! Which die a table is rolled with.

use super::keys::Key;
use super::problem::Problem;
use crate::notation::parse_expression;

/// Whether some of the text is spelled as only dice are: `d6`, `2D%`, `4dF`.
pub fn mentions_dice(text: &str) -> bool {
    let is_letter =
        |at: Option<usize>| at.and_then(|at| text.as_bytes().get(at)).is_some_and(u8::is_ascii_alphabetic);
    text.match_indices(['d', 'D']).any(|(at, _)| match text.as_bytes().get(at + 1) {
        _ if is_letter(at.checked_sub(1)) => false,
        Some(b'0'..=b'9' | b'%' | b'[') => true,
        Some(b'f' | b'F') => !is_letter(Some(at + 2)),
        _ => false,
    })
}

/// The roll that a header or a heading names among its words, if it names one.
pub fn named_in(text: &str) -> Result<Option<String>, Problem> {
    /// More than any die takes.
    const MOST_WORDS: usize = 9;
    if !mentions_dice(text) {
        return Ok(None);
    }
    if parse_expression(text, 0).is_ok() {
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
        parse_expression(roll, 0).is_ok().then(|| (roll.to_owned(), &words[end..]))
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
            parse_expression(word, 0).map(|_| Some(word.into())).map_err(|_| unclear())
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
    let plain = named.map(|die| die.strip_prefix('1').unwrap_or(die).to_lowercase());
    Ok(match (plain.as_deref(), extent.low, extent.high) {
        (Some("d66"), 11.., _) | (None, 11, 66) => "d6*10+d6".into(),
        (Some("d666"), 111.., _) | (None, 111, 666) => "d6*100+d6*10+d6".into(),
        (Some(_), ..) => named.unwrap_or_default().into(),
        (None, _, i64::MAX) => return Err(Problem::NoDie(extent.to_string())),
        (None, 0, high) => format!("0~{high}"),
        (None, 1, high) => format!("d{high}"),
        (None, 2, 12) => "2d6".into(),
        (None, 3, 18) => "3d6".into(),
        _ => return Err(Problem::NoDie(extent.to_string())),
    })
}
