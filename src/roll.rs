//! One roll, for programs that want numbers rather than text.

use crate::diagnostic::Result;
use crate::diagnostic::Source;
use crate::eval::{Purpose, Roller, Schedule, Seed};
use crate::number::Number;
use crate::odds::{Odds, Question};
use crate::pipeline::{Cursor, Settings};
use crate::plan::{Plan, Scope};
use crate::syntax::parse_expression;
use crate::syntax::tree::Expr;

/// One roll, without a label or a layout.
///
/// ```
/// use dicemaster::{Roll, Seed};
///
/// let roll = Roll::parse("4d6t3")?;
/// let scores: Vec<_> = roll.results(&Seed::new("dragon")).take(6).collect::<Result<_, _>>()?;
/// assert!(scores.iter().all(|score| (3..=18).contains(&score.to_i64().unwrap())));
/// assert_eq!(roll.odds()?.median, 12.into());
/// # Ok::<(), dicemaster::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Roll {
    source: Source,
    expr: Expr,
    plan: Plan,
}

impl Roll {
    /// Reads and checks notation.
    pub fn parse(notation: &str) -> Result<Self> {
        let source = Source::typed(notation);
        let planned =
            parse_expression(notation, 0).and_then(|expr| Ok((Plan::of(&expr, &Scope::default())?, expr)));
        let (plan, expr) = planned.map_err(|error| source.locate(error))?;
        Ok(Self { source, expr, plan })
    }

    /// The results that `roll --seed` prints for this roll. Only an error ends them.
    pub fn results(&self, seed: &Seed) -> impl Iterator<Item = Result<Number>> + use<'_> {
        let streams = seed.streams(0, Purpose::Results);
        let roll = move |results| Roller::for_batch(streams, results, None).column(&self.plan, Vec::new());
        let mut cursor = Some(Cursor::scheduled(Schedule::of(self.plan.cost), 0, roll));
        let mut ready = Vec::new().into_iter();
        std::iter::from_fn(move || {
            if ready.len() == 0 {
                match cursor.as_mut()?.take(u64::MAX) {
                    Ok((batch, rows)) => {
                        ready =
                            Vec::from_iter(rows.map(|row| batch.columns[0].numbers().get(row))).into_iter()
                    }
                    Err(error) => return cursor.take().map(|_| Err(self.source.locate(error))),
                }
            }
            ready.next().map(Ok)
        })
    }

    /// The chance of each result. Where that must be sampled, the sample is always the same.
    pub fn odds(&self) -> Result<Odds> {
        let settings = Settings::new(Seed::new(""));
        let odds = Question::new(&self.expr, &settings)
            .and_then(|question| question.odds(settings.seed.streams(0, Purpose::Results)));
        odds.map_err(|error| self.source.locate(error))
    }
}
