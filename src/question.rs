//! The odds of a program: worked out where they can be, and else counted from many rolls.

use foldhash::HashMap;

use crate::diagnostic::{Error, Result};
use crate::eval::Streams;
use crate::limits;
use crate::number::{Arithmetic, Number};
use crate::odds::budget::can_fail;
use crate::odds::{self, Odds};
use crate::pipeline::Pipeline;
use crate::plan::{Program, Resources};

pub fn odds(program: &Program, resources: &Resources, streams: Streams) -> Result<Odds> {
    odds::exact(program, resources)?.map_or_else(|| sample(Pipeline::new(program, resources, streams)), Ok)
}

fn sample(pipeline: Pipeline) -> Result<Odds> {
    const MOST_ROLLS: usize = 1_000_000;
    const FEWEST_ROLLS: usize = 10;
    let (program, most_work) = (pipeline.program, 3 * pipeline.resources.limits.work);
    let (mut cursor, mut results, mut work) = (pipeline.rows(0), Vec::new(), 0);
    // Texts are counted by the order in which they first come up.
    let (result, mut texts, mut bytes) =
        (&program.columns[program.last()], HashMap::<String, i64>::default(), 0);
    while results.len() < MOST_ROLLS
        && (work < most_work && bytes < limits::ODDS_BYTES / 8 || results.len() < FEWEST_ROLLS)
    {
        let (batch, rows) = cursor.take((MOST_ROLLS - results.len()) as u64).map_err(can_fail)?;
        work += batch.work_a_row * rows.len() as u64;
        let (column, mut scratch) = (&batch.columns[program.last()], String::new());
        for row in rows {
            results.push(match column.ids().get(row).map(|&text| batch.texts.get(text, &mut scratch)) {
                None => result
                    .precision
                    .round(column.values.get(row))
                    .map_err(|fault| can_fail(Error::new(fault)))?,
                Some(_) if bytes > limits::ODDS_BYTES / 4 => break,
                Some(text) if let Some(&known) = texts.get(text) => known.into(),
                Some(text) => {
                    bytes += text.len() + size_of::<String>();
                    texts.insert(text.into(), texts.len() as i64);
                    (texts.len() as i64 - 1).into()
                }
            });
        }
    }
    let texts = result.plan.is_text().then(|| in_order(texts, &mut results));
    Ok(Odds {
        texts,
        ..Odds::of_sample(results, program.columns.iter().any(|column| column.plan.may_fail()))
    })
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
