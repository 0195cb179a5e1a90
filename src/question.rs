//! The odds of a program: worked out where they can be, and else counted from many rolls.

use crate::diagnostic::{Error, Result};
use crate::eval::Streams;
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
    while results.len() < MOST_ROLLS && (work < most_work || results.len() < FEWEST_ROLLS) {
        let (batch, rows) = cursor.take((MOST_ROLLS - results.len()) as u64).map_err(can_fail)?;
        work += batch.work_a_row * rows.len() as u64;
        for row in rows {
            let result = program.columns[program.last()]
                .precision
                .round(batch.columns[program.last()].values.get(row));
            results.push(result.map_err(|fault| can_fail(Error::new(fault)))?);
        }
    }
    Ok(Odds::of_sample(results, program.columns.iter().any(|column| column.plan.may_fail())))
}
