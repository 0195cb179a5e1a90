//! The odds of a program: worked out where they can be, and else counted from many rolls.

use foldhash::HashMap;

use crate::diagnostic::{Error, Result};
use crate::eval::{Batch, Streams};
use crate::limits;
use crate::number::{Arithmetic, Number};
use crate::odds::budget::can_fail;
use crate::odds::{self, Odds};
use crate::pipeline::Pipeline;
use crate::plan::{Program, Resources};
use crate::wording::thousands;

#[derive(Debug, thiserror::Error, miette::Diagnostic)]
#[error("--where: the odds cannot be worked out, and none of {} rolls met the condition", thousands(*.0))]
#[diagnostic(help("ask for something likelier"))]
struct NeverSeen(u64);

const MOST_ROLLS: usize = 1_000_000;
const FEWEST_ROLLS: usize = 10;

pub fn odds(program: &Program, resources: &Resources, streams: Streams) -> Result<Odds> {
    odds::exact(program, resources)?.map_or_else(|| sample(Pipeline::new(program, resources, streams)), Ok)
}

/// With `is_exact`, the odds have whole-number weights, or are refused.
pub fn odds_or_weights(
    program: &Program,
    resources: &Resources,
    streams: Streams,
    is_exact: bool,
) -> Result<Odds> {
    if is_exact { odds::weighed(program, resources) } else { odds(program, resources, streams) }
}

fn sample(pipeline: Pipeline) -> Result<Odds> {
    let (program, most_work) = (pipeline.program, 3 * pipeline.resources.limits.work);
    let (mut sample, mut work) =
        (Sample { program, results: Vec::new(), texts: HashMap::default(), bytes: 0 }, 0);
    let Some(condition) = &program.condition else {
        let mut cursor = pipeline.rows(0);
        while sample.has_room() && (work < most_work || sample.results.len() < FEWEST_ROLLS) {
            let (batch, rows) = cursor.take((MOST_ROLLS - sample.results.len()) as u64).map_err(can_fail)?;
            work += batch.work_a_row * rows.len() as u64;
            sample.add(batch, rows)?;
        }
        return Ok(sample.into_odds());
    };
    let (width, mut tried, mut kept) = (condition.width as usize, 0, 0);
    let pipeline = Pipeline { width: condition.width, ..pipeline };
    pipeline.check().map_err(Error::new)?;
    for tested in pipeline.each_try(condition) {
        tested.kept.fault.clone().map_or(Ok(()), |fault| Err(can_fail(fault)))?;
        (tried, kept, work) =
            (tried + tested.tried, kept + tested.kept.len / width, work + tested.tried * tested.work_a_try);
        // The results of one row depend on one another, so only its first counts.
        sample.add(&tested.kept, (0..tested.kept.len).step_by(width))?;
        if !sample.has_room() || work > most_work {
            break;
        }
    }
    if kept == 0 {
        return Err(Error::new(NeverSeen(tried)));
    }
    Ok(Odds { kept: Some(kept as f64 / tried as f64), ..sample.into_odds() })
}

struct Sample<'a> {
    program: &'a Program,
    results: Vec<Number>,
    /// Texts are numbered as they first come up.
    texts: HashMap<String, i64>,
    bytes: usize,
}

impl Sample<'_> {
    fn has_room(&self) -> bool {
        self.results.len() < MOST_ROLLS && self.bytes < limits::ODDS_BYTES / 8
    }

    fn add(&mut self, batch: &Batch, rows: impl Iterator<Item = usize>) -> Result<()> {
        let (last, mut scratch) = (self.program.last(), String::new());
        for row in rows {
            if !self.has_room() {
                break;
            }
            let (column, precision) = (&batch.columns[last], self.program.columns[last].precision);
            self.results.push(match column.ids().get(row).map(|&text| batch.texts.get(text, &mut scratch)) {
                None => {
                    precision.round(column.values.get(row)).map_err(|fault| can_fail(Error::new(fault)))?
                }
                Some(text) if let Some(&known) = self.texts.get(text) => known.into(),
                Some(text) => {
                    self.bytes += text.len() + size_of::<String>();
                    self.texts.insert(text.into(), self.texts.len() as i64);
                    (self.texts.len() as i64 - 1).into()
                }
            });
        }
        Ok(())
    }

    fn into_odds(mut self) -> Odds {
        let columns = &self.program.columns;
        let texts =
            columns[self.program.last()].plan.is_text().then(|| in_order(self.texts, &mut self.results));
        Odds { texts, ..Odds::of_sample(self.results, columns.iter().any(|column| column.plan.may_fail())) }
    }
}

/// Sorts the texts, with numbers in them by their size, and renumbers the results to match.
fn in_order(texts: HashMap<String, i64>, results: &mut [Number]) -> Vec<String> {
    let mut texts: Vec<_> = texts.into_iter().collect();
    texts.sort_by_cached_key(|(text, _)| {
        (text.replace(|c: char| c.is_ascii_digit(), ""), text.len(), text.clone())
    });
    let mut places = vec![0; texts.len()];
    texts.iter().zip(0..).for_each(|((_, first), place)| places[*first as usize] = place);
    results.iter_mut().for_each(|result| *result = Number::whole(places[i64::from_number(*result) as usize]));
    texts.into_iter().map(|(text, _)| text).collect()
}
