//! Asks for odds once for each value of `--set n=1..10`, and reports them together.

use std::io::Write;
use std::ops::RangeInclusive;
use std::sync::Mutex;

use crate::diagnostic::{Error, Result};
use crate::limits::{self, Limit};
use crate::output::odds::{Answer, OddsView, Report};
use crate::pipeline::Output;
use crate::settings::Settings;
use crate::wording::joined;

/// Is given each answer as it is found.
pub type Answers<'a> = &'a mut dyn FnMut(Answer) -> Result<()>;

/// Which variable is swept, by its index, and over what.
type Sweep = (usize, RangeInclusive<i64>);

/// Writes what `ask` answers. If anything is refused, nothing is written.
pub fn write_odds(
    settings: &Settings,
    view: OddsView,
    destination: &mut (dyn Write + Send),
    ask: impl Fn(&Settings, Answers) -> Result<()> + Sync,
) -> Result<()> {
    let variables = settings.context.variables.iter().enumerate();
    let sweeps: Vec<Sweep> =
        variables.filter_map(|(index, variable)| Some((index, variable.sweep()?))).collect();
    let mut report = Report::new(view, settings.format);
    if sweeps.is_empty() {
        ask(settings, &mut |answer| report.add(answer))?;
    } else {
        each_point(settings, &sweeps, &ask, &mut |answer| report.add(answer))?;
    }
    let warn = |warning: &str| settings.warn(warning);
    Output::to(destination, settings.threads(), |output| output.with_page(|page| report.write(warn, page)))
}

/// Every combination of the values. The first sweep changes slowest.
fn points(settings: &Settings, sweeps: &[Sweep]) -> Result<Vec<Vec<i64>>> {
    sweeps.iter().try_fold(vec![Vec::new()], |points, (index, values)| {
        let refusal =
            |error: Error| error.concerning(format!("--set {}", settings.context.variables[*index].name));
        let [swept, later @ ..] = &settings.context.variables[*index..] else { return Ok(points) };
        if later.iter().any(|variable| variable.name.to_lowercase() == swept.name.to_lowercase()) {
            return Err(refusal(Error::plain("a variable that is swept is set again", "set it once")));
        }
        if values.is_empty() {
            return Err(refusal(Error::plain(
                "a sweep starts at its lower number",
                format!("write {}..{}", values.end(), values.start()),
            )));
        }
        if values.end().abs_diff(*values.start()) >= limits::SWEPT_ANSWERS / points.len() as u64 {
            return Err(refusal(Error::new(Limit::Sweep)));
        }
        Ok(points
            .iter()
            .flat_map(|point: &Vec<i64>| values.clone().map(|value| [&point[..], &[value]].concat()))
            .collect())
    })
}

fn each_point(
    settings: &Settings,
    sweeps: &[Sweep],
    ask: &(impl Fn(&Settings, Answers) -> Result<()> + Sync),
    tell: Answers,
) -> Result<()> {
    /// Answers are held until their round ends, so a round is short.
    const POINTS_A_THREAD: usize = 8;
    let points = points(settings, sweeps)?;
    let answers_at = |point: &Vec<i64>| {
        let (mut settings, mut set, mut answers) = (settings.clone(), Vec::new(), Vec::new());
        // The same warnings would come at every point.
        settings.warning = settings.warning.filter(|_| *point == points[0]);
        for ((index, _), &value) in sweeps.iter().zip(point) {
            let variable = &mut settings.context.variables[*index];
            *variable = variable.with_value(value);
            set.push((variable.name.clone(), value));
        }
        let asked = ask(&settings, &mut |answer| {
            answers.push(Answer { set: set.clone(), ..answer });
            if (answers.len() * points.len()) as u64 > limits::SWEPT_ANSWERS {
                Err(Error::new(Limit::Sweep))
            } else {
                Ok(())
            }
        });
        let place = || joined(set.iter().map(|(name, value)| format!("{name}={value}")), ", ");
        asked.map(|()| answers).map_err(|error| error.concerning(place()))
    };
    let threads = settings.threads().count(Default::default()).min(points.len());
    for round in points.chunks(threads * POINTS_A_THREAD) {
        let mut outcomes = Vec::from_iter(round.iter().map(|_| Ok(Vec::new())));
        let waiting = Mutex::new(round.iter().zip(&mut outcomes));
        let work = || {
            let next = || waiting.lock().ok()?.next();
            std::iter::from_fn(next).for_each(|(point, outcome)| *outcome = answers_at(point));
        };
        std::thread::scope(|scope| {
            // If no thread can be had, this one does it all.
            (1..threads).for_each(|_| {
                drop(std::thread::Builder::new().stack_size(limits::STACK_BYTES).spawn_scoped(scope, work))
            });
            work();
        });
        outcomes.into_iter().try_for_each(|answers| answers?.into_iter().try_for_each(&mut *tell))?;
    }
    Ok(())
}
