//! Odds as a table: CSV and TSV at full precision, and Markdown for people.

use super::cumulative::Cumulative;
use super::groups::is_continuous;
use super::labels::Digits;
use super::{Answer, Extent, OddsView};
use crate::diagnostic::Result;
use crate::eval::Batch;
use crate::number::Number;
use crate::odds::Odds;
use crate::output::{Format, Page, Records};

fn real(value: f64) -> String {
    serde_json::Value::from(value).to_string()
}

fn number(value: Number) -> String {
    value.to_i64().map_or_else(|| real(value.to_f64()), |whole| whole.to_string())
}

fn figures(odds: &Odds) -> [String; 5] {
    if odds.texts.is_some() {
        return Default::default();
    }
    [number(odds.min), number(odds.max), real(odds.mean), real(odds.sd), number(odds.median)]
}

pub fn write_table(answers: &[Answer], view: OddsView, format: Format, page: &mut Page) -> Result<()> {
    let is_titled = answers.len() > 1 || view.extent == Extent::Summary;
    let is_grouped = answers.iter().any(|answer| is_continuous(&answer.odds));
    let are_texts = answers.iter().all(|answer| answer.odds.texts.is_some());
    let names: &[&str] = match view.extent {
        Extent::Summary => &["method", "min", "max", "mean", "sd", "median"],
        _ if are_texts && view.exact => &["value", "probability", "weight", "total_weight"],
        _ if are_texts => &["value", "probability"],
        _ if is_grouped => &["from", "to", "probability", "at_least", "at_most"],
        _ if view.exact => &["value", "probability", "at_least", "at_most", "weight", "total_weight"],
        _ => &["value", "probability", "at_least", "at_most"],
    };
    let records =
        Records::of_texts(format, ["roll"].iter().chain(names).copied().skip(usize::from(!is_titled)));
    records.header(page)?;
    for answer in answers {
        let title = is_titled.then(|| answer.title());
        let mut write_row =
            |cells: Vec<String>| records.write(&Batch::of_texts([title.iter().chain(&cells)]), 0..1, page);
        if view.extent == Extent::Summary {
            write_row([answer.method().into()].into_iter().chain(figures(&answer.odds)).collect())?;
            continue;
        }
        let chances = Cumulative::new(&answer.odds);
        let total = answer.odds.weights.as_ref().map(|(_, total)| total.to_string());
        let (groups, for_people) = (answer.listed_groups(), format == Format::Markdown);
        let digits =
            for_people.then(|| Digits::telling_apart(groups.iter().flat_map(|group| [group.from, group.to])));
        let label = |value| match answer.odds.text(value) {
            Some(text) => text.into(),
            None => digits.map_or_else(|| number(value), |digits| digits.label(value)),
        };
        for group in groups {
            let within = chances.within(group);
            let mut cells = vec![label(group.from)];
            cells.extend(is_grouped.then(|| label(group.to)));
            let spans = chances.spans(within.clone()).into_iter().take(if answer.odds.texts.is_some() {
                1
            } else {
                3
            });
            cells.extend(
                spans.map(|span| if for_people { chances.percent(span) } else { real(chances.chance(span)) }),
            );
            // Texts have no order, and so no "at least".
            cells.resize(names.len() - if view.exact { 2 } else { 0 }, String::new());
            cells.extend(
                answer
                    .odds
                    .weights
                    .iter()
                    .map(|(weights, _)| weights[within.start].to_string())
                    .chain(total.clone()),
            );
            write_row(cells)?;
        }
    }
    Ok(())
}
