//! Odds as text: the figures, then a bar for each row of values.

use dashu_int::{IBig, Sign, UBig};
use unicode_width::UnicodeWidthStr;

use super::rows::{Cumulative, Group, groups};
use super::{Answer, Extent, OddsView, fraction};
use crate::error::Result;
use crate::number::Number;
use crate::odds::Odds;
use crate::odds::weight::Weight;
use crate::output::Page;
use crate::text::shortened;

const BAR: anstyle::Style = anstyle::AnsiColor::Cyan.on_default();
const GAP: &str = "  ";

pub fn write(answers: &[Answer], view: OddsView, page: &mut Page) -> Result<()> {
    for answer in answers {
        let said = if answer.is_yes_or_no { yes_or_no(&answer.odds) } else { shortened(&answer.words, 300) };
        page.push(&format!("{}: {said}\n", answer.title()));
        answer.caveat().inspect(|caveat| page.push(&format!("{caveat}\n")));
    }
    let pictured: Vec<&Answer> = answers.iter().filter(|answer| !answer.is_yes_or_no).collect();
    let side_by_side = (view.screen.0.saturating_sub(14) / 20).max(2);
    for answers in pictured.chunks(side_by_side) {
        write_figures(answers, page)?;
        if view.extent != Extent::Summary {
            page.push("\n");
            write_bars(answers, view, page)?;
        }
    }
    Ok(())
}

fn yes_or_no(odds: &Odds) -> String {
    let chances = Cumulative::new(odds);
    let yes = chances.within((Number::ONE, Number::ONE));
    match &odds.weights {
        Some((weights, total)) => {
            format!("{} ({})", chances.percent(yes.clone()), fraction(&UBig::sum(&weights[yes]), total))
        }
        None => chances.percent(yes),
    }
}

fn figure(value: f64) -> String {
    Number::real(value).map_or_else(|_| value.to_string(), |number| number.to_string())
}

/// The mean, and also as a fraction if there are weights and it needs one.
fn mean(odds: &Odds) -> String {
    let exact = odds.weights.as_ref().filter(|_| odds.mean.fract() != 0.0).and_then(|(weights, total)| {
        let terms = odds
            .outcomes
            .iter()
            .zip(weights)
            .map(|(outcome, weight)| Some(IBig::from(outcome.value.to_i64()?) * weight));
        let (sign, sum) = terms.sum::<Option<IBig>>()?.into_parts();
        Some(format!(" ({}{})", if sign == Sign::Negative { "-" } else { "" }, fraction(&sum, total)))
    });
    figure(odds.mean) + &exact.unwrap_or_default()
}

fn write_figures(answers: &[&Answer], page: &mut Page) -> Result<()> {
    const NAMES: [&str; 5] = ["min", "max", "mean", "sd", "median"];
    let figures = |odds: &Odds| {
        [odds.min.to_string(), odds.max.to_string(), mean(odds), figure(odds.sd), odds.median.to_string()]
    };
    if let [only] = answers {
        let named: Vec<_> =
            NAMES.iter().zip(figures(&only.odds)).map(|(name, figure)| format!("{name} {figure}")).collect();
        page.push(&(named.join("   ") + "\n"));
        return Ok(());
    }
    let row = |first: String, rest: [String; 5]| [first].into_iter().chain(rest).collect::<Vec<_>>();
    let header = row(String::new(), NAMES.map(String::from));
    let rows = answers.iter().map(|answer| row(shortened(&answer.title(), 30), figures(&answer.odds)));
    page.push("\n");
    write_aligned(&[header].into_iter().chain(rows).collect::<Vec<_>>(), page)
}

fn write_aligned(rows: &[Vec<String>], page: &mut Page) -> Result<()> {
    let widths = widths(rows.iter().cloned());
    rows.iter().try_for_each(|row| write_line(padded(row, &widths).join(GAP), page))
}

fn widths(rows: impl Iterator<Item = Vec<String>>) -> Vec<usize> {
    rows.fold(Vec::new(), |mut widths, row| {
        widths.resize(row.len(), 0);
        widths.iter_mut().zip(row).for_each(|(width, cell)| *width = cell.width().max(*width));
        widths
    })
}

fn padded(row: &[String], widths: &[usize]) -> Vec<String> {
    row.iter()
        .zip(widths)
        .map(|(cell, width)| " ".repeat(width.saturating_sub(cell.width())) + cell)
        .collect()
}

fn write_line(line: String, page: &mut Page) -> Result<()> {
    page.push(line.trim_end());
    page.push("\n");
    page.make_room()
}

fn write_bars(answers: &[&Answer], view: OddsView, page: &mut Page) -> Result<()> {
    let rolls: Vec<&Odds> = answers.iter().map(|answer| &answer.odds).collect();
    let most = if view.extent == Extent::All { usize::MAX } else { view.screen.1.saturating_sub(6).max(20) };
    let (groups, chances) =
        (groups(&rolls, most), rolls.iter().map(|odds| Cumulative::new(odds)).collect::<Vec<_>>());
    let percents = if answers.len() == 1 { 3 } else { 2 };
    let headings = |answer: &&Answer| {
        let first = if answers.len() == 1 { "chance".into() } else { shortened(&answer.title(), 12) };
        let exact = ["weight", "fraction"].into_iter().filter(|_| view.exact);
        [first]
            .into_iter()
            .chain(["at least", "at most"].into_iter().take(percents - 1).chain(exact).map(String::from))
            .collect::<Vec<_>>()
    };
    let header: Vec<String> = ["value".into()].into_iter().chain(answers.iter().flat_map(headings)).collect();
    let cells = |&(first, last): &Group| {
        let mut cells = vec![if first == last { first.to_string() } else { format!("{first} to {last}") }];
        for (chances, odds) in chances.iter().zip(&rolls) {
            let within = chances.within((first, last));
            cells.extend(
                chances.spans(within.clone()).into_iter().take(percents).map(|span| chances.percent(span)),
            );
            if let Some((weights, total)) = &odds.weights {
                let weight = UBig::sum(&weights[within]);
                cells.extend([weight.to_string(), fraction(&weight, total)]);
            }
        }
        cells
    };
    let widths = widths(groups.iter().map(cells).chain([header.clone()]));
    let used: usize = widths.iter().map(|width| width + GAP.len()).sum::<usize>() + answers.len() * GAP.len();
    let room = ((view.screen.0.saturating_sub(used) + 1) / answers.len()).min(60);
    let heights = |group: &Group| {
        chances.iter().map(|chances| chances.chance(chances.within(*group))).collect::<Vec<_>>()
    };
    let tallest = groups.iter().flat_map(heights).fold(0.0, f64::max);
    let mut write_row = |cells: Vec<String>, heights: Vec<f64>| {
        let cells = padded(&cells, &widths);
        let mut line = cells[0].clone();
        for (own, height) in cells[1..].chunks((cells.len() - 1) / answers.len()).zip(heights) {
            line.extend([GAP, &own.join(GAP), GAP, &bar(height / tallest, room, view.colour)]);
        }
        write_line(line, page)
    };
    write_row(header, vec![0.0; answers.len()])?;
    groups.iter().try_for_each(|group| write_row(cells(group), heights(group)))
}

/// Fills a share of `room` columns, to an eighth of one, and pads the rest.
fn bar(share: f64, room: usize, colour: bool) -> String {
    const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    let eighths = (share * room as f64 * 8.0).round() as usize;
    let filled = "█".repeat(eighths / 8) + EIGHTHS[eighths % 8];
    let style = if colour && eighths > 0 { BAR } else { anstyle::Style::new() };
    format!("{style}{filled}{style:#}{}", " ".repeat(room.saturating_sub(eighths.div_ceil(8))))
}
