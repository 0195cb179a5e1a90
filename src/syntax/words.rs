//! The tree in plain words.

use super::distribution::{Family, Format};
use super::tree::{
    Action, Aggregate, Dice, End, Explosion, Expr, Infix, Kind, LaidOut, Modifier, Reroll, Sides, Term,
};
use crate::number::{Comparison, Function, Operator, Rounding};
use crate::text::joined;

impl LaidOut {
    /// How many results there are and how they stand, unless there is just one.
    pub fn layout_in_words(&self) -> Option<String> {
        let grid = match (&self.columns, &self.rows) {
            (Some(columns), Some(rows)) => {
                Some(format!("{} of {}", counted(rows, "row", "rows"), noun(columns)))
            }
            (Some(columns), None) => Some(format!("{} on one line", noun(columns))),
            (None, _) => None,
        };
        let parts: Vec<_> =
            grid.into_iter().chain(self.times.iter().map(|times| counted(times, "time", "times"))).collect();
        (!parts.is_empty()).then(|| parts.join(", "))
    }
}

impl Expr {
    /// What to do, step by step.
    pub fn in_words(&self) -> String {
        match &self.kind {
            Kind::Number { .. } | Kind::Variable { .. } => format!("take {self}"),
            Kind::Group(inner) => inner.in_words(),
            Kind::Dice(dice) => dice_in_words(dice),
            Kind::Negative(inner) => format!("{}, change the sign", inner.in_words()),
            Kind::Chain(first, links) => match links[0].0 {
                Infix::And => format!("1 if all of these hold, else 0: {}", operands(first, links)),
                Infix::Or => format!("1 if any of these holds, else 0: {}", operands(first, links)),
                _ => joined([first.in_words()].into_iter().chain(links.iter().map(link_in_words)), ", "),
            },
            Kind::Call(function, arguments) => {
                format!("{}, {}", arguments[0].in_words(), call_in_words(*function, arguments.get(1)))
            }
            Kind::Aggregate(aggregate, terms) => {
                let what = match aggregate {
                    Aggregate::Min => "lowest",
                    Aggregate::Max => "highest",
                    Aggregate::Sum => "sum",
                    Aggregate::Average => "average",
                };
                format!("take the {what} of {}", joined(terms.iter().map(term_in_words), " and "))
            }
            Kind::If(parts) => {
                format!("if {} is not 0 take {}, else {}", noun(&parts[0]), noun(&parts[1]), noun(&parts[2]))
            }
            Kind::Switch { subject, cases, default } => {
                let cases = cases.iter().map(|[key, value]| format!("on {} take {}", noun(key), noun(value)));
                format!("{}: {}, else {}", subject.in_words(), joined(cases, ", "), noun(default))
            }
            Kind::Distribution(Family::Uniform, ends) => {
                format!("pick a number from {}", joined(ends.iter().map(|(_, end)| noun(end)), " to "))
            }
            Kind::Distribution(family, given) => {
                let given =
                    given.iter().map(|(parameter, value)| format!(", {} {}", parameter.name(), noun(value)));
                format!("draw from the {} distribution{}", Format::Drawn(*family).name(), joined(given, ""))
            }
            Kind::Weighted(options) => {
                let options = options
                    .iter()
                    .map(|[value, weight]| format!("{} with weight {}", noun(value), noun(weight)));
                format!("pick {}", joined(options, ", or "))
            }
        }
    }

    /// Whether it asks a question, to which 1 is yes and 0 is no.
    pub fn is_yes_or_no(&self) -> bool {
        match &self.kind {
            Kind::Group(inner) => inner.is_yes_or_no(),
            Kind::Chain(_, links) => {
                matches!(links[0].0, Infix::And | Infix::Or | Infix::Arithmetic(Operator::Compare(_)))
            }
            kind => matches!(kind, Kind::Call(Function::Not, _)),
        }
    }
}

/// An expression where a sentence needs a number.
fn noun(expr: &Expr) -> String {
    match &expr.kind {
        Kind::Number { .. } | Kind::Variable { .. } => expr.to_string(),
        Kind::Negative(inner) if matches!(inner.kind, Kind::Number { .. }) => expr.to_string(),
        Kind::Group(inner) => noun(inner),
        _ => format!("({})", expr.in_words()),
    }
}

fn counted(count: &Expr, one: &str, many: &str) -> String {
    let count = noun(count);
    format!("{count} {}", if count == "1" { one } else { many })
}

fn operands(first: &Expr, links: &[(Infix, Expr)]) -> String {
    joined([first].into_iter().chain(links.iter().map(|(_, operand)| operand)).map(noun), ", ")
}

fn term_in_words(Term { times, value }: &Term) -> String {
    times.as_ref().map(|times| counted(times, "try of ", "tries of ")).unwrap_or_default() + &noun(value)
}

fn test_in_words(how: Comparison, number: &str) -> String {
    match how {
        Comparison::Less => format!("less than {number}"),
        Comparison::AtMost => format!("{number} or less"),
        Comparison::Equal => number.into(),
        Comparison::Unequal => format!("anything but {number}"),
        Comparison::AtLeast => format!("{number} or more"),
        Comparison::Greater => format!("more than {number}"),
    }
}

fn operator_in_words(operator: Operator, number: &str) -> String {
    match operator {
        Operator::Add => format!("add {number}"),
        Operator::Subtract => format!("subtract {number}"),
        Operator::Multiply => format!("multiply by {number}"),
        Operator::Divide => format!("divide by {number}"),
        Operator::Remainder => format!("take the remainder after dividing by {number}"),
        Operator::Power => format!("raise to the power {number}"),
        Operator::Min => format!("lower to at most {number}"),
        Operator::Max => format!("raise to at least {number}"),
        Operator::Compare(how) => format!("score 1 if that is {}, else 0", test_in_words(how, number)),
    }
}

fn link_in_words((infix, operand): &(Infix, Expr)) -> String {
    operator_in_words(infix.operator(), &noun(operand))
}

fn call_in_words(function: Function, places: Option<&Expr>) -> String {
    match (function, places) {
        (Function::Round(_), Some(places)) => {
            return format!("round to {}", counted(places, "place", "places"));
        }
        (Function::Angle(function), Some(second)) => {
            return format!("take the {} of that and {}", function.name, noun(second));
        }
        (Function::Round(Rounding::Down), _) => "round down",
        (Function::Round(Rounding::Up), _) => "round up",
        (Function::Round(Rounding::Nearest), _) => "round to the nearest whole number",
        (Function::Abs, _) => "drop the sign",
        (Function::Sqrt, _) => "take the square root",
        (Function::Log, _) => "take the natural logarithm",
        (Function::Log10, _) => "take the logarithm to base 10",
        (Function::Factorial, _) => "take the factorial",
        (Function::Angle(function), _) => return format!("take the {} of that", function.name),
        (Function::Not | Function::Position, _) => "score 1 if that is 0, else 0",
    }
    .into()
}

fn dice_in_words(dice: &Dice) -> String {
    const SPELLED: [(&str, &str); 9] = [
        ("2", "two"),
        ("3", "three"),
        ("4", "four"),
        ("6", "six"),
        ("8", "eight"),
        ("10", "ten"),
        ("12", "twelve"),
        ("20", "twenty"),
        ("100", "hundred"),
    ];
    let (before, after) = match &dice.shape.sides {
        Sides::Numbered(sides) => {
            let sides = noun(&dice.operands[*sides]);
            let spelled = SPELLED.iter().find(|(digits, _)| *digits == sides);
            (format!("{}-sided ", spelled.map_or(&sides[..], |(_, word)| word)), String::new())
        }
        Sides::Fate => ("Fate ".into(), String::new()),
        Sides::Listed(faces) => (String::new(), format!(" with the faces {}", joined(faces.iter(), " "))),
    };
    let count = counted(&dice.operands[dice.shape.count], &format!("{before}die"), &format!("{before}dice"));
    let modifiers = |wanted: fn(&Action) -> bool| {
        dice.shape.modifiers.iter().filter(move |modifier| wanted(&modifier.action))
    };
    let landing = modifiers(|action| matches!(action, Action::Reroll(_)))
        .chain(modifiers(|action| matches!(action, Action::Explode(_))));
    let steps = dice.shape.paired_steps().map(|(step, partner)| {
        let both = partner.map(|partner| modifier_in_words(dice, partner).replacen("keep", " and", 1));
        modifier_in_words(dice, step) + &both.unwrap_or_default()
    });
    let all = [format!("roll {count}{after}")]
        .into_iter()
        .chain(landing.map(|modifier| modifier_in_words(dice, modifier)));
    joined(all.chain(steps), ", ")
}

fn modifier_in_words(dice: &Dice, modifier: &Modifier) -> String {
    let number = modifier.operand.map(|operand| noun(&dice.operands[operand]));
    let showing = |implied: &str| {
        number.as_ref().map_or(implied.into(), |number| test_in_words(modifier.test(), number))
    };
    let at_end = |verb: &str, end| {
        let count = number
            .as_ref()
            .filter(|number| *number != "1")
            .map(|number| format!("{number} "))
            .unwrap_or_default();
        format!("{verb} the {count}{}", if end == End::Highest { "highest" } else { "lowest" })
    };
    match modifier.action {
        Action::Reroll(Reroll::Once) => format!("reroll once any that shows {}", showing("its lowest face")),
        Action::Reroll(Reroll::UntilClear) => {
            format!("reroll any that shows {} until it does not", showing("its lowest face"))
        }
        Action::Explode(Explosion::Once) => {
            format!("roll one more for each that shows {}", showing("its highest face"))
        }
        Action::Explode(Explosion::Chained) => {
            format!("roll one more for each that shows {} (new dice too)", showing("its highest face"))
        }
        Action::Explode(Explosion::Compounded) => {
            format!("roll again and add into any die while it shows {}", showing("its highest face"))
        }
        Action::Keep(end) => at_end("keep", end),
        Action::Drop(end) => at_end("drop", end),
        Action::Filter(how) => format!(
            "keep those that show {}",
            test_in_words(how, number.as_deref().unwrap_or("half the highest face"))
        ),
        Action::Change(operator) => {
            format!("{} on each die", operator_in_words(operator, number.as_deref().unwrap_or_default()))
        }
        Action::Count => format!("count those that show {}", showing("")),
    }
}
