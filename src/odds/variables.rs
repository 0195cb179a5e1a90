//! Rolling takes a variable as a constant. Odds take it as a column, and must refuse the same rolls.

use crate::plan::{Node, Plan, Recipe};

/// Marks as not rolled each distribution whose numbers depend on variables alone, so that `5~@a`
/// fails where `5~4` does. Returns whether the plan rolls anything itself.
pub fn treat_as_constants(plan: &mut Plan) -> bool {
    match &mut plan.node {
        Node::Constant(_) | Node::Column(_) | Node::Fail(_) => false,
        Node::Random(_) => true,
        Node::Chain(first, links) => {
            treat_as_constants(first) | treat_all(links.iter_mut().map(|link| &mut link.operand))
        }
        Node::Call(_, arguments) => treat_all(arguments),
        Node::Select(chooser, branches) => treat_as_constants(chooser) | treat_all(branches),
        Node::Aggregate { counts, values, .. } => treat_all(counts) | treat_all(values),
        Node::Computed(recipe, operands) => {
            let rolled = treat_all(operands);
            if let Recipe::Draw(form) = &mut **recipe {
                form.rolled = rolled;
            }
            true
        }
    }
}

fn treat_all<'a>(plans: impl IntoIterator<Item = &'a mut Plan>) -> bool {
    plans.into_iter().fold(false, |rolls, plan| rolls | treat_as_constants(plan))
}
