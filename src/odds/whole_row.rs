//! A program as one plan: its columns become names, and its condition a choice.

use super::budget::{Solved, Unsolved};
use super::narrow::is_read_by_a_table;
use crate::limits;
use crate::number::{Comparison, Function, Number, Operator};
use crate::plan::{
    Binding, Bounds, Condition, Keeping, Link, Node, Plan, PoolBounds, Program, Resources, Slot, Type,
};
use crate::syntax::pool::{Argument, Modifiers, Step};
use crate::syntax::tree::Aggregate;

/// The result of a row that fails the condition.
pub const REJECTED: Number = Number::LOWEST;

pub fn as_one_plan(program: &Program, resources: &Resources) -> Solved<Plan> {
    let mut plan = match &program.condition {
        Some(condition) => under(condition, program),
        None => program.columns[program.last()].plan.clone(),
    };
    let mut depth = 0;
    for (index, column) in program.columns[..program.last()].iter().enumerate().rev() {
        let (slot, has_entries) = (Slot::Column(index), || plan.has(&|node| matches!(node, Node::Entry(..))));
        if plan.reads(&|read| read == index) || (has_entries() && is_read_by_a_table(slot, resources)) {
            plan = Plan::bound(Binding { slot, value: column.plan.clone(), keeping: column.keeping }, plan);
            depth += 1;
        }
        if depth > limits::NESTING {
            return Err(Unsolved::TooCostly);
        }
    }
    Ok(plan)
}

/// The solver goes by the node alone.
fn of(node: Node, like: &Plan) -> Plan {
    Plan { node, bounds: Bounds::ANY, ..Plan::constant(Number::ZERO, like.span) }
}

fn apply(left: Plan, operator: Operator, operand: Plan) -> Plan {
    let like = Plan::constant(Number::ZERO, left.span);
    of(Node::Chain(left.into(), vec![Link { operator, operand, bounds: Bounds::ANY }]), &like)
}

/// The odds are those of one result. The others of its row are a pool, which the summaries ask about.
fn under(condition: &Condition, program: &Program) -> Plan {
    let (last, column) = (program.last(), &program.columns[program.last()]);
    let constant = |value: Number| Plan::constant(value, column.plan.span);
    let printed = |plan: Plan| match column.precision.places() {
        Some((places, way)) => {
            of(Node::Call(Function::Round(way), vec![plan, constant(i64::from(places).into())]), &column.plan)
        }
        None => plan.without_dice(),
    };
    let result = column.plan.read_from(Slot::Column(last)).without_dice();
    let holds = apply(condition.plan.clone(), Operator::Compare(Comparison::Unequal), constant(Number::ZERO));
    let choice = Node::Select(holds.into(), vec![constant(REJECTED), result.clone()]);
    let mut plan = Plan { kind: result.kind, ..of(choice, &result) };

    let others = Node::Join {
        counts: vec![constant((condition.width as i64 - 1).into())],
        members: vec![printed(column.plan.clone())],
    };
    let others = Plan { kind: Type::Pool(PoolBounds::new(Bounds::ANY, Bounds::ANY)), ..of(others, &result) };
    let others_slot = Slot::Column(last + Condition::SUMMARIES.len() + 1);
    for ((_, summary), index) in Condition::SUMMARIES.into_iter().zip(last + 1..) {
        let (one, none) = (Argument::Fixed(1), Argument::NONE);
        let steps = match summary {
            Aggregate::Min => vec![(Step::Keep { lowest: one, highest: none }, result.span)],
            Aggregate::Max => vec![(Step::Keep { lowest: none, highest: one }, result.span)],
            _ => Vec::new(),
        };
        let (pool, modifiers) =
            (others.read_from(others_slot).into(), Modifiers { steps, ..Modifiers::default() }.into());
        let of_others =
            of(Node::Steps { pool, modifiers, operands: Vec::new(), working: Bounds::ANY }, &result);
        let own = printed(result.clone());
        let value = if condition.width > 1 { apply(own, summary.operator(), of_others) } else { own };
        if condition.summaries.contains(&summary) {
            plan =
                Plan::bound(Binding { slot: Slot::Column(index), value, keeping: Keeping::default() }, plan);
        }
    }
    if condition.width > 1 && !condition.summaries.is_empty() {
        plan = Plan::bound(
            Binding { slot: others_slot, value: others, keeping: Keeping { dice: true, name: None } },
            plan,
        );
    }
    Plan::bound(
        Binding { slot: Slot::Column(last), value: column.plan.clone(), keeping: Keeping::default() },
        plan,
    )
}
