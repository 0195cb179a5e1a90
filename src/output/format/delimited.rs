//! CSV and TSV.

use super::{Buffer, Delimiters, Dialect};

pub struct Delimited(pub &'static str);

/// Whether a spreadsheet would run this text rather than show it.
fn is_formula(text: &str) -> bool {
    let is_number = |rest: &str| {
        rest.starts_with(|c: char| c.is_ascii_digit() || c == '.') && rest.parse::<f64>().is_ok()
    };
    match text.trim_start().split_at_checked(1) {
        Some(("=" | "@", _)) => true,
        Some(("+" | "-", rest)) => !is_number(rest),
        _ => false,
    }
}

impl Dialect for Delimited {
    fn delimiters(&self) -> Delimiters {
        Delimiters { open: "", separator: self.0, close: "\n" }
    }

    fn escape(&self, text: &str, out: &mut Buffer) {
        // Where the decimal mark is a comma, spreadsheets split CSV at semicolons.
        let needs_quotes = match self.0 {
            "," => text.bytes().fold(false, |found, byte| found | matches!(byte, b',' | b';' | b'"' | b'\n')),
            _ => text.starts_with('"'),
        };
        let guard = if is_formula(text) { "'" } else { "" };
        if needs_quotes {
            ["\"", guard, &text.replace('"', "\"\""), "\""].iter().for_each(|part| out.push(part));
        } else {
            out.push(guard);
            out.push(text);
        }
    }
}
