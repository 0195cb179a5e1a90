//! How much work it takes to fill in a template, through all its links.

use super::{Deck, Filling, Library, Part, Template};
use crate::limits;
use crate::plan::{Cost, Estimate, Plan};

/// Set by the time that one draw takes when it has a batch to itself.
pub const WORK_A_FILLING: u64 = 40;
/// Counting text as work is what holds down the memory of a batch.
pub const BYTES_A_UNIT: usize = 2;

impl Library {
    /// The cost of a linked deck that is endless, or not known yet, is past every limit.
    fn filling_cost(&self, filling: Filling) -> Cost {
        let own = match filling {
            Filling::Roll(roll) => self.rolls[roll as usize].cost,
            Filling::Draw(deck) => self.linked_costs[deck as usize],
        };
        own + Cost::fixed(WORK_A_FILLING as f64)
    }

    pub fn template_cost(&self, template: &Template) -> Cost {
        let cost = |part: &Part| match *part {
            Part::Text(ref text) => Cost::fixed(1.0 + (text.len() / BYTES_A_UNIT) as f64),
            Part::Column(column) => self.columns[column as usize].1,
            Part::Once(filling) => self.filling_cost(filling),
            Part::Repeated(times, filling) => {
                let times = &self.rolls[times as usize];
                times.cost + self.filling_cost(filling) * Estimate::counting(times.bounds)
            }
        };
        self.parts(template).iter().map(cost).sum()
    }

    /// The cost of filling in any one of the templates.
    pub fn choice_cost(&self, templates: &[Template]) -> Cost {
        templates.iter().map(|template| self.template_cost(template)).reduce(Cost::either).unwrap_or_default()
    }

    pub fn deck_cost(&self, deck: &Deck) -> Cost {
        deck.picker.die.cost + deck.columns.iter().map(|column| self.choice_cost(column)).sum()
    }

    /// For the linked decks that are new.
    pub(super) fn work_out_costs(&mut self) {
        let mut is_visited = vec![false; self.linked.len() - self.linked_costs.len()];
        let known = self.linked_costs.len();
        self.linked_costs.resize(self.linked.len(), Cost::of_work(Estimate::UNKNOWN));
        (known..self.linked.len()).for_each(|deck| self.visit(deck, known, &mut is_visited, 0));
    }

    fn visit(&mut self, deck: usize, known: usize, is_visited: &mut [bool], depth: usize) {
        if deck < known || depth > limits::NESTING || std::mem::replace(&mut is_visited[deck - known], true) {
            return;
        }
        let parts = self.linked[deck].columns.iter().flatten().flat_map(|template| self.parts(template));
        let next: Vec<u32> = parts
            .filter_map(|part| match *part {
                Part::Once(Filling::Draw(next)) | Part::Repeated(_, Filling::Draw(next)) => Some(next),
                _ => None,
            })
            .collect();
        next.into_iter().for_each(|next| self.visit(next as usize, known, is_visited, depth + 1));
        self.linked_costs[deck] = self.deck_cost(&self.linked[deck]);
    }

    /// Every roll so far: those in texts, and the dice of linked decks.
    pub fn plans(&self) -> (&[Plan], impl ExactSizeIterator<Item = &Plan>) {
        (&self.rolls, self.linked.iter().map(|deck| &deck.picker.die))
    }
}
