//! Lines of rolls, from the command line or from files.

use std::cmp::Reverse;
use std::io::Write;
use std::path::Path;

use crate::diagnostic::{Error, Result};
use crate::diagnostic::{Reader, Source};
use crate::eval::{self, Purpose};
use crate::limits::{self, Limit};
use crate::odds::Question;
use crate::output::odds::{Answer, OddsView, Report};
use crate::output::{Format, Grid, Label};
use crate::pipeline::grid::{GridRun, Placed};
use crate::pipeline::{Output, Settings};
use crate::plan::{Plan, Scope, repeat_count};
use crate::syntax::tree::{Expr, LaidOut};
use crate::syntax::{is_notation, lines_of_arguments, parse_line};
use crate::text::printable;

/// Lines of rolls with their labels and layouts, such as `Stats: 4d6t3;6x10`.
#[derive(Debug, Default)]
pub struct Script {
    reader: Reader,
    sources: Vec<Source>,
}

/// One roll of a script.
struct Entry<'a> {
    source: &'a Source,
    label: Option<Label<'a>>,
    roll: &'a LaidOut,
    number: u64,
}

impl From<&str> for Script {
    fn from(lines: &str) -> Self {
        Self { reader: Reader::default(), sources: vec![Source::typed(lines)] }
    }
}

impl Script {
    /// Adds the words of a command line. They make one line, but each label starts a new one.
    pub fn add_arguments(&mut self, arguments: &[String]) {
        self.sources.extend(lines_of_arguments(arguments).into_iter().map(Source::typed));
    }

    /// Adds a file; `-` is standard input. Empty lines, and those that start with `#`, are skipped.
    pub fn add_file(&mut self, path: &Path) -> Result<()> {
        self.sources.push(self.reader.open(path)?);
        Ok(())
    }

    /// Whether every line is surely meant as notation, though it may yet be refused.
    pub fn is_notation(&self) -> bool {
        self.sources.iter().flat_map(Source::lines).all(|(_, line)| is_notation(line))
    }

    /// Rolls everything and writes the results. If any line is refused, nothing is written.
    pub fn write(&self, settings: &Settings, destination: &mut (dyn Write + Send)) -> Result<()> {
        let scope = settings.scope()?;
        // Parsing twice costs less than the memory to hold the plans of a long script.
        let are_single_results = self.check(&scope, settings)?;
        Output::to(destination, settings, |output| {
            if settings.sort && are_single_results {
                return self.write_ranked(&scope, settings, output);
            }
            let mut follows_another = false;
            self.each_roll(|entry| {
                let placed = entry.place(&scope, settings, follows_another)?;
                if placed.grid.results() == 0 {
                    return Ok(());
                }
                follows_another = true;
                GridRun::new(placed, &scope, settings)?.write(output)
            })
        })
    }

    /// Says in plain words what each roll does, a line for each. Nothing is rolled.
    pub fn explain(&self, settings: &Settings) -> Result<String> {
        self.check(&settings.scope()?, settings)?;
        let mut lines = String::new();
        self.each_roll(|entry| {
            let range = Question::new(&entry.roll.expr, settings)?.range();
            let range =
                range.map(
                    |(min, max)| {
                        if min == max { format!(": always {min}") } else { format!(": {min} to {max}") }
                    },
                );
            let label = entry.label.map(|label| format!("{}: ", printable(label.text)));
            let layout = entry.roll.layout_in_words().map(|layout| format!("; {layout}"));
            lines.extend(
                [label, Some(entry.roll.expr.in_words()), range, layout, Some("\n".into())]
                    .into_iter()
                    .flatten(),
            );
            Ok(())
        })?;
        Ok(lines)
    }

    /// Writes the odds of one result of each roll. If any is refused, nothing is written.
    pub fn write_odds(
        &self,
        settings: &Settings,
        view: OddsView,
        destination: &mut (dyn Write + Send),
    ) -> Result<()> {
        if !settings.conditions.is_empty() {
            return Err(Error::plain(
                "odds take no --where",
                "leave it out, or ask the question in the roll",
            ));
        }
        let mut report = Report::default();
        self.each_roll(|entry| {
            let expr = &entry.roll.expr;
            let question = Question::new(expr, settings)?;
            let odds = if view.exact {
                question.weighed_odds()
            } else {
                question.odds(settings.seed.streams(entry.number, Purpose::Results))
            }?;
            let (roll, label) = (entry.text().into(), entry.label.map(|label| label.text.into()));
            report.add(Answer {
                roll,
                label,
                words: expr.in_words(),
                is_yes_or_no: expr.is_yes_or_no(),
                odds,
            })
        })?;
        Output::to(destination, settings, |output| {
            output.with_page(|page| report.write(view, settings, page))
        })
    }

    /// Gives whether each roll has just one result.
    fn check(&self, scope: &Scope, settings: &Settings) -> Result<bool> {
        let mut are_single_results = true;
        self.each_roll(|entry| {
            let placed = entry.place(scope, settings, false)?;
            are_single_results &= placed.grid.results() == 1;
            GridRun::new(placed, scope, settings).map(drop)
        })?;
        Ok(are_single_results)
    }

    /// Writes rolls of one result each, from the highest to the lowest.
    fn write_ranked(&self, scope: &Scope, settings: &Settings, output: &mut Output) -> Result<()> {
        let mut lines = Vec::new();
        self.each_roll(|mut entry| {
            if lines.len() as u64 == limits::HELD_RESULTS {
                return Err(Error::new(Limit::Held));
            }
            // Once the lines move, each needs its own label.
            entry.label = entry.label.map(|label| Label { is_first: true, is_alone: true, ..label });
            let (run, mut line) =
                (GridRun::new(entry.place(scope, settings, false)?, scope, settings)?, Vec::new());
            Output::to(&mut line, settings, |output| run.write(output))?;
            lines.push((run.first_result()?, String::from_utf8_lossy(&line).into_owned()));
            Ok(())
        })?;
        lines.sort_by_key(|(result, _)| Reverse(*result));
        let gap = if settings.format == Format::Markdown { "\n" } else { "" };
        output.with_page(|page| {
            lines.iter().enumerate().try_for_each(|(position, (_, line))| {
                page.push(if position == 0 { "" } else { gap });
                page.push(line);
                page.make_room()
            })
        })
    }

    fn each_roll(&self, mut visit: impl FnMut(Entry) -> Result<()>) -> Result<()> {
        let mut number = 0;
        for source in &self.sources {
            let mut visit_line = |offset: usize, text: &str| {
                let line = parse_line(text, offset)?;
                for (position, roll) in line.rolls.iter().enumerate() {
                    let (is_first, is_alone) = (position == 0, line.rolls.len() == 1);
                    let label =
                        line.label.map(|span| Label { text: span.of(&source.text), is_first, is_alone });
                    visit(Entry { source, label, roll, number })?;
                    number += 1;
                }
                Ok(())
            };
            let is_skipped = |line: &str| matches!(line.trim_start().chars().next(), None | Some('#'));
            let is_one_typed_line = source.name.is_none() && !source.text.contains('\n');
            let mut lines = source.lines().filter(|(_, line)| is_one_typed_line || !is_skipped(line));
            lines
                .try_for_each(|(offset, line)| visit_line(offset, line))
                .map_err(|error| source.locate(error))?;
        }
        Ok(())
    }
}

impl<'a> Entry<'a> {
    fn text(&self) -> &str {
        self.roll.expr.span.of(&self.source.text)
    }

    fn place(&'a self, scope: &Scope, settings: &Settings, follows_another: bool) -> Result<Placed<'a>> {
        let count = |stream: u64, expr: &Option<Expr>| {
            let Some(expr) = expr else { return Ok(1) };
            let stream = || settings.seed.streams(self.number, Purpose::Layout).at(stream);
            let value = eval::once(&Plan::of(expr, scope)?, stream).map_err(Error::refused)?;
            repeat_count(value).map_err(|fault| Error::at(expr.span, fault))
        };
        let LaidOut { times, expr, columns, rows } = self.roll;
        let plan = Plan::of(expr, scope)?;
        let times = count(0, times)?.saturating_mul(settings.times);
        let (columns, rows) = (count(1, columns)?, count(2, rows)?);
        let (grids, rows) = if rows == 1 { (1, times) } else { (times, rows) };
        let Settings { total, show, .. } = *settings;
        let grid = Grid {
            roll: self.text(),
            label: self.label,
            bounds: plan.bounds,
            grids,
            rows,
            columns,
            total,
            show,
            follows_another,
        };
        Ok(Placed { source: self.source, span: expr.span, plan, grid, number: self.number })
    }
}
