//! One roll, for programs that want values rather than text.

use std::sync::Arc;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::compile::{Compiler, Context};
use crate::diagnostic::{Error, Reader, Result, Source};
use crate::eval::{Purpose, Seed};
use crate::number::{Number, Precision};
use crate::odds::Odds;
use crate::pipeline::Pipeline;
use crate::plan::{Program, Resources};
use crate::question;
use crate::rolled::Rolled;
use crate::syntax::tree::Kind;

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
///
/// It can use your own generator, and gives the dice as data:
///
/// ```
/// use dicemaster::Roll;
/// # use rand::SeedableRng;
/// # let mut generator = rand_chacha::ChaCha8Rng::seed_from_u64(1);
///
/// let attack = Roll::parse("2d20kh1+@bonus")?;
/// let rolled = attack.with("bonus", 5)?.roll(&mut generator)?;
/// println!("{rolled}");
/// for pool in rolled.pools() {
///     assert_eq!(pool.dice.iter().filter(|die| die.is_dropped).count(), 1);
/// }
/// # Ok::<(), dicemaster::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Roll {
    source: Arc<Source>,
    context: Context,
    /// An error while it waits for a variable.
    compiled: Result<(Program, Arc<Resources>)>,
}

impl Roll {
    /// Reads and checks notation. Variables can be given later, by [`with`](Self::with).
    pub fn parse(notation: &str) -> Result<Self> {
        Self::parse_in(notation, &Context::default())
    }

    /// The same, with what the context supplies. Its variables are rolled anew for each result.
    pub fn parse_in(notation: &str, context: &Context) -> Result<Self> {
        let source = Arc::new(Source::typed(notation));
        let mut compiler = Compiler::new(context, Reader::default(), Precision::default(), None);
        compiler.keep_variables()?;
        let expr = compiler.parse_typed(&source, 0)?;
        let program = compiler.scoped(|compiler| {
            compiler.add_result(&expr, None, true).and_then(|()| compiler.take_program(None))
        });
        let is_given = |name: &str| {
            expr.contains(&|kind| matches!(kind, Kind::Let(bindings, _) if bindings.iter().any(|binding| binding.name == name)))
        };
        let is_unset = |kind: &Kind| matches!(kind, Kind::Variable { name, default: None, .. } if !compiler.scope.has(name) && !is_given(name));
        match program {
            Err(error) if !expr.contains(&is_unset) => Err(error),
            program => Ok(Self {
                source,
                context: context.clone(),
                compiled: program.map(|program| (program, compiler.resources.into())),
            }),
        }
    }

    /// The same roll, with a value for `@name`.
    pub fn with(&self, name: &str, value: i64) -> Result<Self> {
        let mut context = self.context.clone();
        context.set(&format!("{name}={value}"))?;
        Self::parse_in(&self.source.text, &context)
    }

    fn compiled(&self) -> Result<&(Program, Arc<Resources>)> {
        self.compiled.as_ref().map_err(Error::clone)
    }

    /// For what only a roll of numbers has.
    fn of_numbers(&self) -> Result<&(Program, Arc<Resources>)> {
        match self.compiled()? {
            (program, _) if program.columns[program.last()].plan.is_text() => Err(Error::plain(
                "this roll gives text, and not numbers",
                "use `roll`, and ask for its `text`",
            )),
            compiled => Ok(compiled),
        }
    }

    /// Rolls once. All its chance comes from the generator.
    pub fn roll(&self, generator: &mut (impl rand::Rng + ?Sized)) -> Result<Rolled> {
        let (program, resources) = self.compiled()?;
        Rolled::new(program, resources, ChaCha8Rng::from_rng(generator))
    }

    /// The results that `roll --seed` prints for this roll. Only an error ends them.
    pub fn results(&self, seed: &Seed) -> impl Iterator<Item = Result<Number>> + use<'_> {
        let streams = seed.streams(0, Purpose::Results);
        let rows = self
            .of_numbers()
            .map(|(program, resources)| (Pipeline::new(program, resources, streams).rows(0), program.last()));
        let (mut rows, mut ready) = (Some(rows), Vec::new().into_iter());
        std::iter::from_fn(move || {
            if ready.len() == 0 {
                let batch =
                    rows.as_mut()?.as_mut().map_err(|error| error.clone()).and_then(|(cursor, column)| {
                        cursor
                            .take(u64::MAX)
                            .map(|(batch, rows)| batch.columns[*column].values.slice(rows).into_numbers())
                    });
                match batch {
                    Ok(results) => ready = results.into_iter(),
                    Err(error) => return rows.take().map(|_| Err(error)),
                }
            }
            ready.next().map(Ok)
        })
    }

    /// The chance of each result. Where that must be sampled, the sample is always the same.
    pub fn odds(&self) -> Result<Odds> {
        let (program, resources) = self.compiled()?;
        question::odds(program, resources, Seed::new("").streams(0, Purpose::Results))
    }
}
