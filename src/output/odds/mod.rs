//! Odds written out: a picture in text, and every value in the other formats.

mod cumulative;
mod groups;
mod json;
mod labels;
mod listing;
mod picture;

use dashu_int::UBig;
use dashu_int::ops::Gcd;

use self::groups::{CONTINUOUS_ROWS, Group, groups, is_continuous};
use crate::diagnostic::{Error, Result};
use crate::odds::weight::Weight;
use crate::odds::{Method, Odds};
use crate::output::{Format, Page};
use crate::wording::{printable, thousands};

/// What to say about odds.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct OddsView {
    /// Whether to add whole-number weights and fractions, and refuse to sample.
    pub exact: bool,
    /// How much to list.
    pub extent: Extent,
    /// The columns and lines that a picture may fill.
    pub screen: (usize, usize),
    /// Whether a picture is in colour.
    pub colour: bool,
}

impl Default for OddsView {
    fn default() -> Self {
        Self { exact: false, extent: Extent::Screen, screen: (80, 46), colour: false }
    }
}

/// How many of a roll's values are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// None: just the figures.
    Summary,
    /// In text, groups of values that fit a screen. In other formats, all.
    Screen,
    /// Every value.
    All,
}

/// The odds of one roll of a script.
pub struct Answer {
    pub roll: String,
    pub label: Option<String>,
    /// The value of each variable that is swept.
    pub set: Vec<(String, i64)>,
    pub words: String,
    pub is_yes_or_no: bool,
    pub odds: Odds,
}

impl Answer {
    fn title(&self) -> String {
        let label = self.label.as_ref().map(|label| format!("{label}: ")).unwrap_or_default();
        printable(&(label + &self.roll)).into()
    }

    fn method(&self) -> &'static str {
        if self.odds.method == Method::Exact { "exact" } else { "sampled" }
    }

    /// The rows of every format but text: each value, or narrow groups of a continuous roll.
    fn listed_groups(&self) -> Vec<Group> {
        groups(&[&self.odds], if is_continuous(&self.odds) { CONTINUOUS_ROWS } else { usize::MAX })
    }

    /// Says so if the odds are not exact.
    fn caveat(&self) -> Option<String> {
        let Method::Sampled { rolls } = self.odds.method else { return None };
        Some(format!(
            "{} was sampled, not worked out: {} rolls, so each chance is within ±{} (95% confidence), \
             and the minimum and maximum are those seen{}",
            crate::wording::shortened(&self.roll, 40),
            thousands(rolls),
            percent(margin(rolls)),
            if self.odds.may_fail {
                "; none of those rolls failed, but it looks as if one can fail"
            } else {
                ""
            },
        ))
    }
}

/// The answers of one run, which are held until all are known.
#[derive(Default)]
pub struct Report {
    answers: Vec<Answer>,
    bytes: f64,
}

#[derive(Debug, thiserror::Error, miette::Diagnostic)]
#[error("the odds of one run may take at most {} MiB", crate::limits::ODDS_BYTES >> 20)]
#[diagnostic(help("ask for fewer rolls at once"))]
struct TooManyAnswers;

impl Report {
    pub fn add(&mut self, answer: Answer) -> Result<()> {
        let words = answer.odds.weights.as_ref().map_or(0.0, |(_, total)| total.words());
        self.bytes += crate::odds::budget::bytes(answer.odds.outcomes.len() as f64, words);
        self.bytes += (2 * size_of::<Answer>() + answer.title().len() + answer.words.capacity()) as f64;
        self.bytes +=
            answer.odds.texts.iter().flatten().map(|text| size_of::<String>() + text.len()).sum::<usize>()
                as f64;
        self.answers.push(answer);
        if self.bytes > crate::limits::ODDS_BYTES as f64 { Err(Error::new(TooManyAnswers)) } else { Ok(()) }
    }

    pub fn write(&self, view: OddsView, format: Format, warn: impl Fn(&str), page: &mut Page) -> Result<()> {
        match format {
            Format::Text => picture::write(&self.answers, view, page),
            Format::Json => self.answers.iter().try_for_each(|answer| json::write(answer, view, page)),
            format => {
                self.answers.iter().filter_map(Answer::caveat).for_each(|caveat| warn(&caveat));
                listing::write_table(&self.answers, view, format, page)
            }
        }
    }
}

/// The margin of error on any chance, at 95% confidence.
fn margin(rolls: u64) -> f64 {
    0.98 / (rolls as f64).sqrt()
}

/// Two places, or three significant digits if that is more.
fn percent(chance: f64) -> String {
    let percent = 100.0 * chance;
    match percent {
        0.0 => "0%".into(),
        ..1e-4 => format!("{percent:.2e}%"),
        _ => {
            let places = (2.0 - percent.log10().floor()).max(2.0) as usize;
            format!("{}%", format!("{percent:.places$}").trim_end_matches('0').trim_end_matches('.'))
        }
    }
}

/// The same, but only what is certain reads 100%, and only what is impossible 0%.
fn honest_percent(chance: f64, is_possible: bool, is_certain: bool) -> String {
    match percent(chance) {
        text if text == "0%" && is_possible => "<1e-300%".into(),
        text if text == "100%" && !is_certain => ">99.99%".into(),
        text => text,
    }
}

/// In lowest terms.
fn fraction(weight: &UBig, total: &UBig) -> String {
    let common = weight.gcd(total);
    format!("{}/{}", weight / &common, total / &common)
}
