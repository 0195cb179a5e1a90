//! What a code span in an entry stands for.

use crate::syntax::NoWords;
use crate::syntax::template::{Piece, VERBATIM, pieces};

/// Obsidian's Dice Roller writes `dice: 2d6`. In any other span, dice and links are only shown.
pub fn in_entry(code: &str) -> String {
    match code.trim().split_once(':') {
        Some(("dice" | "dice+" | "dice-" | "dice-mod", roll)) => as_roll(roll),
        _ => as_written(code),
    }
}

fn as_roll(roll: &str) -> String {
    /// These only say how Obsidian shows the result.
    const LOOKS: [&str; 5] = ["nodice", "form", "noform", "render", "norender"];
    let parts: Vec<_> = roll.split('|').map(str::trim).filter(|part| !LOOKS.contains(part)).collect();
    let roll = parts.join("|");
    match roll.split_once("]]|") {
        Some((table, column)) => format!("{{{table}/{column}]]}}"),
        None if pieces(&roll, &NoWords).contains(&Piece::BareDice(&roll)) => roll,
        None => format!("{{{roll}}}"),
    }
}

fn as_written(code: &str) -> String {
    let (mut marked, mut copied) = (String::new(), 0);
    for piece in pieces(code, &NoWords) {
        if let Piece::BareDice(written) | Piece::Link { written, .. } = piece {
            let start = written.as_ptr().addr() - code.as_ptr().addr();
            marked.push_str(&code[copied..start]);
            marked.push(VERBATIM);
            copied = start;
        }
    }
    marked + &code[copied..]
}
