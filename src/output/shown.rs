//! The dice behind a result, as text or as JSON.
//!
//! In text, `1r 4` was rerolled, `6!` exploded, `3→5` was changed, `8*` was counted, and `(2)`
//! was dropped.

use std::borrow::Cow;

use super::Buffer;
use super::format::json_string;
use crate::diagnostic::Span;
use crate::eval::Column;
use crate::eval::trace::{Contents, Detail, Die, Fate, Mark, Throw, Trace, TracedRoll};
use crate::number::{Number, Precision};
use crate::text::{printable, thousands};

/// For each row, the roll that stands at `roll` in `source`, with its dice. Without a `roll`,
/// just the dice.
pub fn dice(trace: &Trace, source: &str, roll: Option<Span>) -> Vec<Cow<'static, str>> {
    let mut rolls = &trace.rolls[..];
    let mut writer = Writer { trace, source, out: Buffer::default() };
    let describe_row = |row| {
        let own = rolls.iter().take_while(|entry| entry.row as usize == row).count();
        let own = rolls.split_off(..own).unwrap_or_default();
        writer.out.truncate(0);
        match trace.detail {
            Detail::Brief => writer.text(own, roll),
            Detail::EveryDie => writer.list(own, ",", Writer::json_entry),
        }
        Cow::Owned(String::from_utf8_lossy(writer.out.as_bytes()).into_owned())
    };
    (0..trace.rows).map(describe_row).collect()
}

/// Puts together the [`dice`] of the named fields of each row.
pub fn joined_dice(fields: &[(impl AsRef<str>, Column)], rows: usize, detail: Detail) -> Column<'static> {
    let (open, separator, close) = if detail == Detail::Brief { ("", "; ", "") } else { ("{", ",", "}") };
    let label = |name: &str| {
        if detail == Detail::Brief { format!("{} ", printable(name)) } else { json_string(name) + ":" }
    };
    let labels: Vec<String> = fields.iter().map(|(name, _)| label(name.as_ref())).collect();
    let join_row = |row: usize| {
        let mut all = String::from(open);
        for (label, (_, column)) in labels.iter().zip(fields) {
            if let Column::Texts(dice) = column
                && !matches!(&*dice[row], "" | "[]")
            {
                all.extend([if all.len() == open.len() { "" } else { separator }, label, &dice[row]]);
            }
        }
        Cow::Owned(all + close)
    };
    Column::Texts((0..rows).map(join_row).collect())
}

struct Writer<'a> {
    trace: &'a Trace,
    source: &'a str,
    out: Buffer,
}

impl Writer<'_> {
    fn number(&mut self, before: &str, value: Number) {
        self.out.push(before);
        self.out.number(value, Precision::default(), 0);
    }

    fn list<T>(&mut self, items: impl IntoIterator<Item = T>, separator: &str, write: impl Fn(&mut Self, T)) {
        self.out.push("[");
        for (position, item) in items.into_iter().enumerate() {
            self.out.push(if position == 0 { "" } else { separator });
            write(self, item);
        }
        self.out.push("]");
    }

    fn text(&mut self, rolls: &[TracedRoll], roll: Option<Span>) {
        let mut rest = roll.unwrap_or_default();
        for entry in rolls {
            let end = entry.span.end.clamp(rest.start, rest.end);
            self.out.push(&printable(Span { end, ..rest }.of(self.source)));
            self.out.push(if self.out.len() == 0 { "" } else { " " });
            rest.start = end;
            match &entry.contents {
                Contents::Dice(dice) => self.list(&self.trace.dice[dice.clone()], ", ", Self::text_die),
                Contents::Drawn => self.list([entry.total], "", |writer, value| writer.number("", value)),
                Contents::Summary((count, things)) => {
                    let before = format!("{} {things}: ", thousands(*count));
                    self.list([entry.total], "", |writer, total| writer.number(&before, total));
                }
            }
        }
        self.out.push(&printable(rest.of(self.source)));
    }

    fn text_die(&mut self, die: &Die) {
        let [open, close] = match die.fate {
            Fate::Dropped => ["(", ")"],
            Fate::Kept(_) => ["", ""],
            Fate::Counted(_) => ["", "*"],
        };
        let mut before = open;
        for throw in &self.trace.throws[die.throws.clone()] {
            self.number(before, throw.face);
            let (mark, next) = match throw.mark {
                Mark::Stands => ("", ""),
                Mark::Rerolled => ("r", " "),
                Mark::Exploded => ("!", "+"),
            };
            self.out.push(mark);
            before = next;
        }
        match die.fate {
            Fate::Kept(value) | Fate::Counted(value) if value != die.landed => self.number("→", value),
            _ => {}
        }
        self.out.push(close);
    }

    fn json_entry(&mut self, entry: &TracedRoll) {
        self.out.push(r#"{"roll":"#);
        self.out.push(&json_string(entry.span.of(self.source)));
        self.number(r#","total":"#, entry.total);
        if let Contents::Dice(dice) = &entry.contents {
            self.out.push(r#","dice":"#);
            self.list(&self.trace.dice[dice.clone()], ",", Self::json_die);
        }
        self.out.push("}");
    }

    fn json_die(&mut self, die: &Die) {
        let (value, flag) = match die.fate {
            Fate::Dropped => (die.landed, r#","dropped":true"#),
            Fate::Kept(value) => (value, ""),
            Fate::Counted(value) => (value, r#","counted":true"#),
        };
        self.number(r#"{"value":"#, value);
        let throws = &self.trace.throws[die.throws.clone()];
        let has = |mark| throws.iter().any(|throw| throw.mark == mark);
        let mut faces = |key, rerolled: bool| {
            self.out.push(key);
            let wanted = throws.iter().filter(|throw| (throw.mark == Mark::Rerolled) == rerolled);
            self.list(wanted, ",", |writer, throw: &Throw| writer.number("", throw.face));
        };
        if has(Mark::Rerolled) {
            faces(r#","rerolled":"#, true);
        }
        if has(Mark::Exploded) || value != die.landed {
            faces(r#","faces":"#, false);
        }
        self.out.push(if has(Mark::Exploded) { r#","exploded":true"# } else { "" });
        self.out.push(flag);
        self.out.push("}");
    }
}
