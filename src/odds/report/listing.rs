//! Odds for programs and spreadsheets: every value, at full precision.

use std::borrow::Cow;

use super::rows::Cumulative;
use super::{Answer, Extent, OddsView, margin};
use crate::error::Result;
use crate::number::{Number, Precision};
use crate::odds::Method;
use crate::output::{Format, Page, RecordWriter, Records, json_string};
use crate::roll::{Batch, Column};

fn real(value: f64) -> String {
    serde_json::Value::from(value).to_string()
}

fn number(value: Number) -> String {
    value.to_i64().map_or_else(|| real(value.to_f64()), |whole| whole.to_string())
}

/// The figures of a roll, by name.
fn figures(Answer { odds, .. }: &Answer) -> [(&'static str, String); 5] {
    [
        ("min", number(odds.min)),
        ("max", number(odds.max)),
        ("mean", real(odds.mean)),
        ("sd", real(odds.sd)),
        ("median", number(odds.median)),
    ]
}

fn method(answer: &Answer) -> &'static str {
    if answer.odds.method == Method::Exact { "exact" } else { "sampled" }
}

pub fn write_json(answer: &Answer, view: OddsView, page: &mut Page) -> Result<()> {
    let Answer { roll, label, odds, .. } = answer;
    let label = label.as_ref().map(|label| format!(r#""label":{},"#, json_string(label))).unwrap_or_default();
    page.push(&format!(r#"{{{label}"roll":{},"method":"{}""#, json_string(roll), method(answer)));
    if let Method::Sampled { rolls } = odds.method {
        page.push(&format!(
            r#","samples":{rolls},"margin":{},"may_fail":{}"#,
            real(margin(rolls)),
            odds.may_fail
        ));
    }
    figures(answer).iter().for_each(|(name, figure)| page.push(&format!(r#","{name}":{figure}"#)));
    odds.weights.as_ref().inspect(|(_, total)| page.push(&format!(r#","total_weight":"{total}""#)));
    if view.extent != Extent::Summary {
        for (index, outcome) in odds.outcomes.iter().enumerate() {
            page.push(if index == 0 { r#","outcomes":[{"value":"# } else { r#",{"value":"# });
            page.push(&number(outcome.value));
            page.push(r#","probability":"#);
            page.push(&real(outcome.probability));
            odds.weights
                .as_ref()
                .inspect(|(weights, _)| page.push(&format!(r#","weight":"{}""#, weights[index])));
            page.push("}");
            page.make_room()?;
        }
        page.push("]");
    }
    page.push("}\n");
    Ok(())
}

pub fn write_table(answers: &[Answer], view: OddsView, format: Format, page: &mut Page) -> Result<()> {
    let is_titled = answers.len() > 1 || view.extent == Extent::Summary;
    let names: &[&str] = match view.extent {
        Extent::Summary => &["method", "min", "max", "mean", "sd", "median"],
        _ if view.exact => &["value", "probability", "at_least", "at_most", "weight", "total_weight"],
        _ => &["value", "probability", "at_least", "at_most"],
    };
    let mut records = Records::default();
    for (column, name) in ["roll"].iter().chain(names).enumerate().skip(usize::from(!is_titled)) {
        records.add(name, column, Precision::default());
    }
    let writer = RecordWriter::new(&records, format);
    writer.header(page)?;
    for answer in answers {
        let title = answer.title();
        let mut write_row = |cells: Vec<String>| {
            let cells = [Cow::Borrowed(&title[..])].into_iter().chain(cells.into_iter().map(Cow::Owned));
            writer.write(
                &Batch {
                    columns: cells.map(|cell| Column::Texts(vec![cell])).collect(),
                    len: 1,
                    ..Batch::default()
                },
                0..1,
                page,
            )
        };
        if view.extent == Extent::Summary {
            write_row(
                [method(answer).into()]
                    .into_iter()
                    .chain(figures(answer).map(|(_, figure)| figure))
                    .collect(),
            )?;
            continue;
        }
        let chances = Cumulative::new(&answer.odds);
        let total = answer.odds.weights.as_ref().map(|(_, total)| total.to_string());
        for (index, outcome) in answer.odds.outcomes.iter().enumerate() {
            let for_people = format == Format::Markdown;
            let mut cells = vec![if for_people { outcome.value.to_string() } else { number(outcome.value) }];
            cells.extend(
                chances
                    .spans(index..index + 1)
                    .map(|span| if for_people { chances.percent(span) } else { real(chances.chance(span)) }),
            );
            cells.extend(
                answer
                    .odds
                    .weights
                    .iter()
                    .map(|(weights, _)| weights[index].to_string())
                    .chain(total.clone()),
            );
            write_row(cells)?;
        }
    }
    Ok(())
}
