//! Quotes the marks that do harm when they touch dice, however little of the line can be read.
//!
//! To a shell, the `!!` of `3d6!!` is the last command, with its redirections, and the `>5` of
//! `d6>5` empties a file.

use super::words::OPERATORS;

const BLANKS: [char; 3] = [' ', '\t', '\n'];

/// Words of the shell's that a command can follow.
const LEADERS: [&str; 9] = ["time", "command", "if", "then", "else", "do", "and", "or", "{"];

pub fn defused(line: &str) -> String {
    let mut defused = String::new();
    let (mut quote, mut is_ours, mut may_have_document) = (None, false, false);
    let (mut at, mut word_start) = (0, 0);
    while let Some(next) = line[at..].chars().next() {
        let (before, rest) = line.split_at(at);
        let word = &before[word_start..];
        let harmful = match quote {
            None if is_ours => {
                let bangs = bangs(word, rest);
                bangs + comparison(word, &rest[bangs..])
            }
            // Double quotes do not hide a `!`.
            Some('"') if is_ours => bangs(word, rest),
            _ => 0,
        };
        if harmful > 0 {
            let outer = if quote.is_some() { "\"" } else { "" };
            defused.extend([outer, "'", &rest[..harmful], "'", outer]);
            at += harmful;
            continue;
        }
        let mut len = next.len_utf8();
        match (quote, next) {
            (None | Some('"'), '\\') => len += rest[1..].chars().next().map_or(0, char::len_utf8),
            (None, '\'' | '"') => quote = Some(next),
            (Some(open), _) if open == next => quote = None,
            (None, '<') => may_have_document |= rest.starts_with("<<"),
            (None, '\n') if may_have_document => return defused + rest,
            (None, 'r') => is_ours |= rest.starts_with("roll ") && awaits_command(before),
            _ => {}
        }
        defused.push_str(&rest[..len]);
        at += len;
        if BLANKS.contains(&next) {
            word_start = at;
        }
    }
    defused
}

fn awaits_command(before: &str) -> bool {
    let ends_command = |c| ";&|(`\n".contains(c);
    let mut words = before.rsplit(ends_command).take(1).flat_map(str::split_whitespace);
    words.all(|word| LEADERS.contains(&word) || word.contains('='))
}

/// The length of the `!` marks that start `rest`, if they touch dice. After a number they might.
fn bangs(word: &str, rest: &str) -> usize {
    let after = rest.trim_start_matches('!');
    let is_digit = |c: char| c.is_ascii_digit();
    let follows_number = word.trim_end_matches(['d', 'D']).ends_with(is_digit);
    let touches_dice = after.len() < rest.len()
        && (follows_number || has_die(word) || starts_with_die(after.trim_start_matches(is_digit)));
    if touches_dice { rest.len() - after.len() } else { 0 }
}

/// The length of the sign that starts `rest`, if it compares dice with a number.
fn comparison(word: &str, rest: &str) -> usize {
    if !rest.starts_with(['<', '>']) || !has_die(word) {
        return 0;
    }
    let after = rest.trim_start_matches(['<', '>', '=']);
    let target = after.split(|c| BLANKS.contains(&c) || OPERATORS.contains(&c)).next().unwrap_or_default();
    let is_number = target.starts_with(|c: char| c.is_ascii_digit()) && !target.contains(['.', '/']);
    if is_number { rest.len() - after.len() } else { 0 }
}

fn has_die(word: &str) -> bool {
    word.char_indices().any(|(at, _)| starts_with_die(&word[at..]))
}

fn starts_with_die(text: &str) -> bool {
    let sides = text.strip_prefix(['d', 'D', 'w', 'W']);
    sides.is_some_and(|sides| sides.starts_with(|c: char| c.is_ascii_digit() || "%F([@$".contains(c)))
}
