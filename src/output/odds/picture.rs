//! Odds as text: the figures, then a bar for each row of values.

use dashu_int::{IBig, Sign, UBig};
use unicode_width::UnicodeWidthStr;

use super::cumulative::Cumulative;
use super::groups::{CONTINUOUS_ROWS, Group, groups, is_continuous};
use super::labels::Digits;
use super::{Answer, Extent, OddsView, fraction, honest_percent};
use crate::diagnostic::Result;
use crate::number::Number;
use crate::odds::Odds;
use crate::odds::weight::Weight;
use crate::output::Page;
use crate::wording::{printable, shortened};

const BAR: anstyle::Style = anstyle::AnsiColor::Cyan.on_default();
const GAP: &str = "  ";

pub fn write(answers: &[Answer], view: OddsView, page: &mut Page) -> Result<()> {
    for answer in answers {
        write_line(heading(answer, view.screen.0), page)?;
        answer.caveat().inspect(|caveat| page.push(&format!("{caveat}\n")));
        if let Some(texts) = &answer.odds.texts {
            write_texts(texts, &answer.odds, view, page)?;
        }
    }
    let pictured: Vec<&Answer> =
        answers.iter().filter(|answer| !answer.is_yes_or_no && answer.odds.texts.is_none()).collect();
    let side_by_side = (view.screen.0.saturating_sub(14) / 20).max(2);
    let is_comparison = pictured.len() > 1;
    for answers in pictured.chunks(side_by_side) {
        write_figures(answers, is_comparison, page)?;
        if view.extent != Extent::Summary {
            page.push("\n");
            write_bars(answers, is_comparison, view, page)?;
        }
    }
    Ok(())
}

/// The roll with its one chance, or with its meaning in words if that fits on a line.
fn heading(answer: &Answer, columns: usize) -> String {
    let title = answer.title();
    if answer.is_yes_or_no {
        return format!("{title}: {}", yes_or_no(&answer.odds));
    }
    let in_words = format!("{title}: {}", printable(&answer.words));
    if in_words.width() <= columns { in_words } else { shortened(&title, columns.saturating_sub(1)) }
}

fn yes_or_no(odds: &Odds) -> String {
    let chances = Cumulative::new(odds);
    let yes = chances.within(Group::single(Number::ONE));
    match &odds.weights {
        Some((weights, total)) => {
            format!("{} ({})", chances.percent(yes.clone()), fraction(&UBig::sum(&weights[yes]), total))
        }
        None => chances.percent(yes),
    }
}

/// Past 2⁵³ the last digits of a float mean nothing, so they are not written.
fn figure(value: f64) -> String {
    match Number::real(value) {
        Ok(number) if value.abs() <= (1u64 << f64::MANTISSA_DIGITS) as f64 => number.to_string(),
        _ => format!("{value:.11e}"),
    }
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

fn write_figures(answers: &[&Answer], is_comparison: bool, page: &mut Page) -> Result<()> {
    const NAMES: [&str; 5] = ["min", "max", "mean", "sd", "median"];
    let figures = |odds: &Odds| {
        let digits = Digits::telling_apart([odds.min, odds.median, odds.max]);
        [
            digits.label(odds.min),
            digits.label(odds.max),
            mean(odds),
            figure(odds.sd),
            digits.label(odds.median),
        ]
    };
    if let ([only], false) = (answers, is_comparison) {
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

/// A column of one roll's numbers.
#[derive(Clone, Copy)]
enum Column {
    Chance,
    AtLeast,
    AtMost,
    Weight,
    Fraction,
}

impl Column {
    /// In a comparison the chance comes last, beside the bar that shows it.
    fn all(is_comparison: bool, is_exact: bool) -> Vec<Self> {
        let exact: &[Self] = if is_exact { &[Self::Weight, Self::Fraction] } else { &[] };
        match is_comparison {
            true => [&[Self::AtLeast], exact, &[Self::Chance]].concat(),
            false => [&[Self::Chance, Self::AtLeast, Self::AtMost], exact].concat(),
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Chance => "chance",
            Self::AtLeast => "at least",
            Self::AtMost => "at most",
            Self::Weight => "weight",
            Self::Fraction => "fraction",
        }
    }

    /// `None` for a weight or fraction of odds that have no weights.
    fn cell(self, odds: &Odds, chances: &Cumulative, group: Group) -> Option<String> {
        let [within, at_least, at_most] = chances.spans(chances.within(group));
        let weights = odds.weights.as_ref();
        match self {
            Self::Chance => Some(chances.percent(within)),
            Self::AtLeast => Some(chances.percent(at_least)),
            Self::AtMost => Some(chances.percent(at_most)),
            Self::Weight => weights.map(|(weights, _)| UBig::sum(&weights[within]).to_string()),
            Self::Fraction => weights.map(|(weights, total)| fraction(&UBig::sum(&weights[within]), total)),
        }
    }
}

fn write_bars(answers: &[&Answer], is_comparison: bool, view: OddsView, page: &mut Page) -> Result<()> {
    let rolls: Vec<&Odds> = answers.iter().map(|answer| &answer.odds).collect();
    let most = match view.extent {
        Extent::All if rolls.iter().any(|odds| is_continuous(odds)) => CONTINUOUS_ROWS,
        Extent::All => usize::MAX,
        _ => view.screen.1.saturating_sub(6).max(20),
    };
    let groups = groups(&rolls, most);
    let chances: Vec<_> = rolls.iter().map(|odds| Cumulative::new(odds)).collect();
    let columns = Column::all(is_comparison, view.exact);
    let names = answers.iter().flat_map(|_| &columns).map(|column| column.name());
    let header: Vec<String> = ["value"].into_iter().chain(names).map(String::from).collect();
    let digits = Digits::telling_apart(groups.iter().flat_map(|group| [group.from, group.to]));
    let cells = |&group: &Group| {
        let (from, to) = (digits.label(group.from), digits.label(group.to));
        let mut cells = vec![if group.from == group.to { from } else { format!("{from} to {to}") }];
        for (chances, odds) in chances.iter().zip(&rolls) {
            cells.extend(columns.iter().filter_map(|column| column.cell(odds, chances, group)));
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
    if is_comparison {
        let mut titles = vec![" ".repeat(widths[0])];
        for (answer, own) in answers.iter().zip(widths[1..].chunks(columns.len())) {
            let width = own.iter().map(|width| width + GAP.len()).sum::<usize>() + room;
            let title = shortened(&answer.title(), width - 1);
            titles.push(format!("{title}{}", " ".repeat(width.saturating_sub(title.width()))));
        }
        write_line(titles.join(GAP), page)?;
    }
    let mut write_row = |cells: Vec<String>, heights: Vec<f64>| {
        let cells = padded(&cells, &widths);
        let mut line = cells[0].clone();
        for (own, height) in cells[1..].chunks(columns.len()).zip(heights) {
            line.extend([GAP, &own.join(GAP), GAP, &bar(height / tallest, room, view.colour)]);
        }
        write_line(line, page)
    };
    write_row(header, vec![0.0; answers.len()])?;
    groups.iter().try_for_each(|group| write_row(cells(group), heights(group)))
}

/// Each text and its chance. If they do not fit the screen, the least likely share a row.
fn write_texts(texts: &[String], odds: &Odds, view: OddsView, page: &mut Page) -> Result<()> {
    let (chances, chance) = (Cumulative::new(odds), |index: &usize| odds.outcomes[*index].probability);
    let most = if view.extent == Extent::All { usize::MAX } else { view.screen.1.saturating_sub(3).max(20) };
    let mut listed = Vec::from_iter(0..texts.len());
    listed.sort_by(|one, other| chance(other).total_cmp(&chance(one)));
    let others = listed.split_off(most.min(listed.len()));
    listed.sort_unstable();
    let row = |&index: &usize| {
        let exact = odds.weights.iter().map(|(weights, total)| fraction(&weights[index], total));
        let cells = [shortened(&texts[index], view.screen.0 / 2), chances.percent(index..index + 1)];
        (cells.into_iter().chain(exact).collect::<Vec<_>>(), chance(&index))
    };
    let mut rows: Vec<_> = listed.iter().map(row).collect();
    if !others.is_empty() {
        let rest = others.iter().map(chance).sum();
        let cells = [format!("{} others (--all)", others.len()), honest_percent(rest, true, false)];
        rows.push((cells.into_iter().chain(view.exact.then(String::new)).collect(), rest));
    }
    let widths = widths(rows.iter().map(|(cells, _)| cells.clone()));
    let room = view.screen.0.saturating_sub(widths.iter().map(|width| width + GAP.len()).sum()).min(60);
    let tallest = rows.iter().map(|(_, chance)| *chance).fold(0.0, f64::max);
    page.push("\n");
    for (mut cells, chance) in rows {
        let padding = " ".repeat(widths[0] - cells[0].width());
        cells[0].push_str(&padding);
        write_line(
            [padded(&cells, &widths).join(GAP), bar(chance / tallest, room, view.colour)].join(GAP),
            page,
        )?;
    }
    Ok(())
}

/// Fills a share of `room` columns, to an eighth of one, and pads the rest.
fn bar(share: f64, room: usize, colour: bool) -> String {
    const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    let eighths = (share * room as f64 * 8.0).round() as usize;
    let filled = "█".repeat(eighths / 8) + EIGHTHS[eighths % 8];
    let style = if colour && eighths > 0 { BAR } else { anstyle::Style::new() };
    format!("{style}{filled}{style:#}{}", " ".repeat(room.saturating_sub(eighths.div_ceil(8))))
}
