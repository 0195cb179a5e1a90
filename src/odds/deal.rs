//! Answers all the queries of a pool at once, by dealing its dice out to the faces from the highest down.
//!
//! A state is what the queries know so far, and how many dice of each kind are still to be dealt.
//! One total is kept apart, as a polynomial, since adding those is much quicker than looking up states.

use foldhash::HashMap;

use super::budget::{Budget, Solved, Unsolved};
use super::distribution::Distribution;
use super::lattice::Polynomial;
use super::query::{Query, Tuples, Wanted};
use super::tally::Tally;
use super::weight::Weight;
use crate::number::Number;
use crate::plan::Progress;

/// So many dice that are alike. The face `LOWEST` is a die that has left the pool.
#[derive(Clone, Debug)]
pub struct Group<W> {
    pub die: Distribution<W>,
    pub count: u64,
}

/// How many dice of each group are left, as the digits of one number.
type Left = u128;

/// How many dice have been dealt, as far as any query cares, and then each query's progress.
type Knowledge = Vec<Progress<i64>>;

/// The ways to get to each number of dice left, by the index of that.
type Ways<W> = Vec<Polynomial<W>>;

/// One way to deal dice to a face.
struct Move<W> {
    dealt: usize,
    /// The index of what is left then.
    to: usize,
    ways: W,
}

struct Dealer<W> {
    dice: u64,
    /// For each group, the weight of each face, and of all the faces after each.
    weights: Vec<Vec<W>>,
    later: Vec<Vec<W>>,
    /// What one die of each group adds to a [`Left`].
    units: Vec<Left>,
    tallies: Vec<Tally>,
    /// The tally that the polynomials hold.
    carried: Option<usize>,
    /// No query that keeps dice looks at any after so many.
    horizon: u64,
}

/// `TooCostly` also if a query does not see the faces in their order.
pub fn deal<W: Weight>(
    groups: &[Group<W>],
    queries: &[Query],
    tuples: &mut Tuples,
    budget: &mut Budget,
) -> Solved<Distribution<W>> {
    let dealer = Dealer::new(groups, queries, budget)?;
    let start = groups.iter().zip(&dealer.units).map(|(group, unit)| Left::from(group.count) * unit).sum();
    let mut lefts = vec![0, start];
    let mut states = vec![(
        vec![Progress::default(); queries.len() + 1],
        vec![Polynomial::ZERO, Polynomial::term(0, W::one())],
    )];
    for face in 0..dealer.weights[0].len() {
        (lefts, states) = Round::new(&dealer, face).play(&lefts, states, budget)?;
    }
    let mut outcomes = Vec::new();
    for (knowledge, ways) in states {
        for (total, weight) in ways.into_iter().take(1).flat_map(Polynomial::into_terms) {
            let units = |index: usize| {
                if dealer.carried == Some(index) { total } else { knowledge[index + 1].answer.into() }
            };
            let answers =
                dealer.tallies.iter().enumerate().map(|(index, tally)| tally.unit.times(units(index)));
            outcomes.push((tuples.pack(answers.collect::<Solved<_>>()?, budget)?, weight));
        }
    }
    Distribution::new(outcomes, budget)
}

impl<W: Weight> Dealer<W> {
    fn new(groups: &[Group<W>], queries: &[Query], budget: &mut Budget) -> Solved<Self> {
        const WIDEST_TOTAL: f64 = 1e5;
        let dice: u64 = groups.iter().map(|group| group.count).sum();
        let powers = std::iter::successors(Some(1), |unit: &Left| unit.checked_mul(Left::from(dice) + 1));
        let units: Vec<Left> = powers.take(groups.len() + 1).collect();
        if units.len() <= groups.len() {
            return Err(Unsolved::TooCostly);
        }
        let mut faces: Vec<Number> = groups.iter().flat_map(|group| group.die.values()).collect();
        budget.hold((faces.len() * (groups.len() + queries.len())) as f64, 4.0)?;
        faces.sort_unstable_by(|one, other| other.cmp(one));
        faces.dedup();
        let mut tallies =
            queries.iter().map(|query| Tally::new(query, &faces, dice)).collect::<Solved<Vec<_>>>()?;

        // Neighbours that no query tells apart are one face.
        let is_new = |&face: &usize| {
            face == 0 || tallies.iter().any(|tally| tally.values[face] != tally.values[face - 1])
        };
        let firsts: Vec<usize> = (0..faces.len()).filter(is_new).collect();
        // Dealing takes more than this, so a hopeless pool is given up before it takes any memory.
        budget.spend(firsts.len() as f64 * dice as f64 * 20.0)?;
        tallies.iter_mut().try_for_each(|tally| tally.keep_faces(&firsts))?;
        let weights_of = |group: &Group<W>| {
            let mut weights = vec![W::zero(); firsts.len()];
            for (value, weight) in &group.die.outcomes {
                weights[firsts.partition_point(|&first| faces[first] >= *value) - 1].add(weight);
            }
            weights
        };
        let weights: Vec<Vec<W>> = groups.iter().map(weights_of).collect();
        let later_of = |weights: &Vec<W>| {
            let mut later = vec![W::zero(); weights.len()];
            (1..weights.len())
                .rev()
                .for_each(|face| later[face - 1] = W::sum([&later[face], &weights[face]]));
            later
        };
        let widths = tallies.iter().map(|tally| tally.width() * dice as f64).enumerate();
        let totals =
            widths.filter(|&(index, width)| tallies[index].wanted == Wanted::Total && width < WIDEST_TOTAL);
        Ok(Self {
            dice,
            later: weights.iter().map(later_of).collect(),
            weights,
            units,
            carried: totals.max_by(|one, other| one.1.total_cmp(&other.1)).map(|(index, _)| index),
            horizon: tallies.iter().filter_map(Tally::horizon).max().unwrap_or_default(),
            tallies,
        })
    }

    fn digit(&self, left: Left, group: usize) -> u64 {
        (left % self.units[group + 1] / self.units[group]) as u64
    }
}

/// Where dealing some number of dice leads from one state.
#[derive(Clone, Copy, PartialEq)]
struct Target {
    state: usize,
    /// What the carried total gains.
    shift: i64,
    /// Whether the dice that are left can change nothing.
    is_settled: bool,
}

/// The dealing of one face.
struct Round<'a, W> {
    dealer: &'a Dealer<W>,
    face: usize,
    /// For each group, the first that has the same weights from here on. Their dice are then alike.
    leaders: Vec<usize>,
    /// What may be left afterwards, with the ways in which those dice can fall. The first is nothing.
    lefts: Vec<(Left, W)>,
    left_indexes: HashMap<Left, usize>,
    states: Vec<(Knowledge, Ways<W>)>,
    state_indexes: HashMap<Knowledge, usize>,
}

impl<'a, W: Weight> Round<'a, W> {
    fn new(dealer: &'a Dealer<W>, face: usize) -> Self {
        let weights = &dealer.weights;
        let leader = |group: usize| {
            (0..group).find(|&other| weights[other][face..] == weights[group][face..]).unwrap_or(group)
        };
        Self {
            dealer,
            face,
            leaders: (0..weights.len()).map(leader).collect(),
            lefts: vec![(0, W::one())],
            left_indexes: HashMap::from_iter([(0, 0)]),
            states: Vec::new(),
            state_indexes: HashMap::default(),
        }
    }

    #[allow(clippy::type_complexity, reason = "the same two lists go in and come out")]
    fn play(
        mut self,
        lefts: &[Left],
        states: Vec<(Knowledge, Ways<W>)>,
        budget: &mut Budget,
    ) -> Solved<(Vec<Left>, Vec<(Knowledge, Ways<W>)>)> {
        let words = self
            .dealer
            .weights
            .iter()
            .map(|weights| W::sum(weights).words_of_power(self.dealer.dice))
            .fold(1.0, f64::max);
        let (mut moves, mut held) = (Vec::from_iter(lefts.iter().map(|_| None)), 0);
        let (mut targets, mut scratch) = (Vec::<Option<Target>>::new(), Knowledge::new());
        for (knowledge, ways) in states {
            targets.clear();
            for (from, ways) in ways.iter().enumerate().filter(|(_, ways)| ways.len() > 0) {
                let moves: &Vec<Move<W>> = match &mut moves[from] {
                    Some(known) => known,
                    unknown => unknown.insert(self.moves(lefts[from], words, budget)?),
                };
                let (mut settled, mut added, mut looked_up) = (None::<(Target, W)>, 0, 0);
                for Move { dealt, to, ways: factor } in moves {
                    if targets.len() <= *dealt {
                        targets.resize(dealt + 1, None);
                    }
                    let target = *targets[*dealt].get_or_insert_with(|| {
                        looked_up += 1;
                        self.target(&knowledge, *dealt as u64, &mut scratch)
                    });
                    if !target.is_settled {
                        (held, added) = (held + self.add(target, *to, ways, factor), added + 1);
                        continue;
                    }
                    // Most settled moves end alike, so their ways are added up first.
                    let factor = factor.times(&self.lefts[*to].1);
                    match &mut settled {
                        Some((same, sum)) if *same == target => sum.add(&factor),
                        other => {
                            if let Some((target, sum)) = other.replace((target, factor)) {
                                (held, added) = (held + self.add(target, 0, ways, &sum), added + 1);
                            }
                        }
                    }
                }
                held += settled.map_or(0, |(target, sum)| self.add(target, 0, ways, &sum));
                let products = (added + 1) * ways.len() + moves.len();
                budget.spend(
                    2.0 * products as f64 * W::work(words, words) + (40 * added + 150 * looked_up) as f64,
                )?;
                budget.afford((held + 8 * self.states.len()) as f64, words)?;
            }
        }
        Ok((self.lefts.into_iter().map(|(left, _)| left).collect(), self.states))
    }

    /// Gives how many more weights are held.
    #[inline]
    fn add(&mut self, target: Target, left: usize, ways: &Polynomial<W>, factor: &W) -> usize {
        let sums = &mut self.states[target.state].1;
        let further = (left + 1).saturating_sub(sums.len());
        if further > 0 {
            sums.resize(left + 1, Polynomial::ZERO);
        }
        2 * further + sums[left].accumulate(ways, target.shift.into(), Some(factor))
    }

    fn target(&mut self, knowledge: &Knowledge, dealt: u64, next: &mut Knowledge) -> Target {
        let Dealer { tallies, carried, horizon, .. } = self.dealer;
        let seen = knowledge[0].answer as u64;
        next.clear();
        next.push(Progress { run: 0, answer: (seen + dealt).min(*horizon) as i64 });
        next.extend(
            tallies
                .iter()
                .zip(&knowledge[1..])
                .map(|(tally, &progress)| tally.next(progress, self.face, seen, dealt)),
        );
        let shift = carried.map_or(0, |carried| std::mem::take(&mut next[carried + 1].answer));
        let state = self.state_indexes.get(next).copied().unwrap_or_else(|| {
            self.state_indexes.insert(next.clone(), self.states.len());
            self.states.push((next.clone(), Vec::new()));
            self.states.len() - 1
        });
        Target {
            state,
            shift,
            is_settled: seen + dealt >= *horizon && tallies.iter().all(|tally| tally.horizon().is_some()),
        }
    }

    fn moves(&mut self, left: Left, words: f64, budget: &mut Budget) -> Solved<Vec<Move<W>>> {
        let (dealer, mut counts) = (self.dealer, vec![0; self.leaders.len()]);
        self.leaders
            .iter()
            .enumerate()
            .for_each(|(group, &leader)| counts[leader] += dealer.digit(left, group));
        let mut moves = vec![(0, 0, W::one())];
        for (group, count) in counts.into_iter().enumerate().filter(|(_, count)| *count > 0) {
            let weight = &dealer.weights[group][self.face];
            let fewest = if dealer.later[group][self.face].is_zero() { count } else { 0 };
            let most = if weight.is_zero() { 0 } else { count };
            let options = moves.len() as f64 * (most + 1).saturating_sub(fewest) as f64;
            budget.hold(2.0 * options, words)?;
            let (mut ways, mut further) = (weight.pow(fewest), Vec::with_capacity(options as usize));
            for here in fewest..=most {
                let staying = Left::from(count - here) * dealer.units[group];
                further.extend(moves.iter().map(|(dealt, left, so_far)| {
                    (dealt + here as usize, left + staying, ways.times(so_far))
                }));
                ways = ways.times(weight).scaled(count - here, here + 1);
            }
            moves = further;
        }
        Ok(moves
            .into_iter()
            .map(|(dealt, left, ways)| Move { dealt, to: self.index_of(left), ways })
            .collect())
    }

    fn index_of(&mut self, left: Left) -> usize {
        *self.left_indexes.entry(left).or_insert_with(|| {
            let each = self
                .dealer
                .later
                .iter()
                .enumerate()
                .map(|(group, later)| later[self.face].pow(self.dealer.digit(left, group)));
            self.lefts.push((left, each.fold(W::one(), |product, ways| product.times(&ways))));
            self.lefts.len() - 1
        })
    }
}
