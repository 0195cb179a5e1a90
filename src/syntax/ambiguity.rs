//! Refuses spellings that parse, but that people and other rollers read in two ways.
//!
//! Each check judges how a roll looks. So it goes by numbers that are written out, and never by
//! the value of a variable.

use super::problem::Problem;
use super::tree::{Action, Aggregate, Dice, Explosion, Expr, Infix, Kind, Line, Modifier, Sides};
use crate::diagnostic::{Error, Result, Span};
use crate::number::{Comparison, Operator};

const EXPRESSION_CHECKS: [fn(&Expr, Written) -> Result<()>; 5] =
    [number_times_dice, hexadecimal, split_thousands, function_of_one_pool, critical_range];

const POOL_CHECKS: [fn(&Pool) -> Result<()>; 5] =
    [capital_without_sides, digit_dice, split_faces, mixed_landings, mixed_steps];

const MODIFIER_CHECKS: [fn(&Pool, &Modifier) -> Result<()>; 5] =
    [strict_comparison, count_of_every_face, explosion_on_no_face, minus_a_negative, touching_comparison];

/// The text that a tree was parsed from, and where that starts in its source.
#[derive(Clone, Copy)]
pub struct Written<'a> {
    pub text: &'a str,
    pub offset: usize,
}

impl<'a> Written<'a> {
    fn between(self, start: usize, end: usize) -> &'a str {
        self.text.get(start - self.offset..end - self.offset).unwrap_or_default()
    }

    fn at(self, span: Span) -> &'a str {
        self.between(span.start, span.end)
    }

    fn before(self, span: Span) -> &'a str {
        self.between(self.offset, span.start)
    }

    fn after(self, span: Span) -> &'a str {
        self.between(span.end, self.offset + self.text.len())
    }

    /// The text of `whole`, with something else in the place of `part`.
    fn respelled(self, whole: Span, part: Span, spelling: &str) -> String {
        [self.between(whole.start, part.start), spelling, self.between(part.end, whole.end)].concat()
    }
}

pub fn check_line(line: &Line, written: Written) -> Result<()> {
    check_neighbours(line)?;
    spaced_modifier(line, written)?;
    let parts = line
        .rolls
        .iter()
        .flat_map(|roll| roll.times.iter().chain([&roll.expr]).chain(&roll.columns).chain(&roll.rows));
    parts.into_iter().try_for_each(|part| check(part, written))
}

pub fn check(expr: &Expr, written: Written) -> Result<()> {
    EXPRESSION_CHECKS.iter().try_for_each(|check| check(expr, written))?;
    if let Kind::Dice(dice) = &expr.kind {
        let pool = Pool { dice, span: expr.span, written };
        POOL_CHECKS.iter().try_for_each(|check| check(&pool))?;
        for modifier in &dice.shape.modifiers {
            MODIFIER_CHECKS.iter().try_for_each(|check| check(&pool, modifier))?;
        }
    }
    expr.try_each_part(|part| check(part, written))
}

fn two_ways(span: Span, doubt: &'static str, [one, other]: [(String, &'static str); 2]) -> Result<()> {
    Err(Error::at(span, Problem::TwoReadings(doubt, one, other)))
}

/// `d20 5`
pub fn check_neighbours(line: &Line) -> Result<()> {
    match line.rolls.iter().find(|roll| line.rolls.len() > 1 && !roll.expr.is_random()) {
        Some(roll) => Err(Error::at(roll.expr.span, Problem::ConstantBesideRoll(roll.expr.to_string()))),
        None => Ok(()),
    }
}

/// `4d6 d1` and `10d10 t6 f1`, which are one roll to Dice Maiden.
fn spaced_modifier(line: &Line, written: Written) -> Result<()> {
    for (roll, next) in line.rolls.iter().zip(&line.rolls[1..]) {
        let Some(dice) = roll.expr.last_pool().filter(|_| roll.columns.is_none() && next.times.is_none())
        else {
            continue;
        };
        let (pool, after) = (written.at(roll.expr.span), written.at(next.expr.span).to_ascii_lowercase());
        let Some((letter, rest)) = after.split_at_checked(1) else { continue };
        let digits = rest.split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default();
        let Some(number) = digits.parse().ok().filter(|&number| dice.written_count() > Some(number)) else {
            continue;
        };
        match (letter, number) {
            ("d", 1..=3) => {
                let readings = [
                    (format!("{pool}d{number}"), "to drop"),
                    (format!("{pool} 1d{number}"), "for two rolls"),
                ];
                return two_ways(next.expr.span, "this could drop dice, or be a roll of its own", readings);
            }
            ("f", _) => return Err(Error::at(next.expr.span, Problem::SpacedFailures(pool.into(), number))),
            _ => {}
        }
    }
    Ok(())
}

/// Each operator of a chain, with what stands on either side of it.
fn operators(expr: &Expr) -> impl Iterator<Item = (&Expr, Infix, &Expr)> {
    let chain = if let Kind::Chain(first, links) = &expr.kind { Some((first, links)) } else { None };
    chain.into_iter().flat_map(|(first, links)| {
        let lefts = std::iter::once(&**first).chain(links.iter().map(|(_, operand)| operand));
        lefts.zip(links).map(|(left, (infix, right))| (left, *infix, right))
    })
}

/// `6x4d6`
fn number_times_dice(expr: &Expr, _: Written) -> Result<()> {
    let is_doubtful = |(left, infix, right): &(&Expr, Infix, &Expr)| {
        *infix == Infix::X && matches!(left.kind, Kind::Number { .. }) && right.is_random()
    };
    operators(expr).find(is_doubtful).map_or(Ok(()), |(left, _, right)| {
        let problem = Problem::NumberTimesDice { times: left.to_string(), dice: right.to_string() };
        Err(Error::at(left.span.to(right.span), problem))
    })
}

/// `18-25`, as all that a value says.
pub fn dashed_range(expr: &Expr) -> Result<()> {
    let Kind::Chain(first, links) = &expr.kind else { return Ok(()) };
    match (&first.kind, &links[..]) {
        (Kind::Number { value: low, .. }, [(Infix::Arithmetic(Operator::Subtract), second)]) if matches!(second.kind, Kind::Number { value: high, .. } if *low < high) =>
        {
            let readings = [
                (format!("{first}~{second}"), "for a number in the range"),
                (format!("({first}-{second})"), "to subtract"),
            ];
            two_ways(expr.span, "this could be a range, or a subtraction", readings)
        }
        _ => Ok(()),
    }
}

/// `0x10`
fn hexadecimal(expr: &Expr, written: Written) -> Result<()> {
    let is_hex = |(left, infix, _): &(&Expr, Infix, &Expr)| {
        *infix == Infix::X && written.at(left.span) == "0" && !written.after(left.span).starts_with(' ')
    };
    operators(expr)
        .find(is_hex)
        .map_or(Ok(()), |(left, _, right)| Err(Error::at(left.span.to(right.span), Problem::Hexadecimal)))
}

fn has_leading_zero(number: &str) -> bool {
    matches!(number.trim_start().as_bytes(), [b'0', b'0'..=b'9', ..])
}

/// `round(2d6*1,000/3)`
fn split_thousands(expr: &Expr, written: Written) -> Result<()> {
    let is_split = matches!(expr.kind, Kind::Number { .. })
        && has_leading_zero(written.at(expr.span))
        && written.before(expr.span).trim_end().ends_with(',');
    if is_split { Err(Error::at(expr.span, Problem::SplitThousands)) } else { Ok(()) }
}

/// `max(2d20)`
fn function_of_one_pool(expr: &Expr, written: Written) -> Result<()> {
    let Kind::Aggregate(aggregate, terms) = &expr.kind else { return Ok(()) };
    let [term] = &terms[..] else { return Ok(()) };
    let (None, Kind::Dice(dice)) = (&term.times, &term.value.kind) else { return Ok(()) };
    let (pool, kept) = (written.at(term.value.span), dice.written_kept(expr.span.end));
    if dice.is_counted() || kept.is_some_and(|kept| kept < 2) {
        return Ok(());
    }
    let all_but_one =
        |drop| kept.filter(|_| kept != dice.written_count()).map(|kept| format!("{pool}{drop}{}", kept - 1));
    let of_the_dice = match aggregate {
        Aggregate::Sum => return Ok(()),
        Aggregate::Max => (all_but_one("dl").unwrap_or(format!("{pool}k1")), "for the highest die"),
        Aggregate::Min => (all_but_one("dh").unwrap_or(format!("{pool}kl1")), "for the lowest die"),
        Aggregate::Average => {
            let count = kept.map_or(dice.operands[dice.shape.count].to_string(), |kept| kept.to_string());
            (format!("{pool}/{count}"), "for the average die")
        }
    };
    two_ways(
        expr.span,
        "this could work on the dice, or on their one total",
        [of_the_dice, (pool.into(), "for the total")],
    )
}

/// `1d20cs>=19+5`, where Roll20's `cs` only marks a critical.
fn critical_range(expr: &Expr, written: Written) -> Result<()> {
    let is_sum = |infix| matches!(infix, Infix::Arithmetic(Operator::Add | Operator::Subtract));
    let terms =
        || operators(expr).filter(|(_, infix, _)| is_sum(*infix)).flat_map(|(left, _, right)| [left, right]);
    if terms().all(|term| term.last_pool().is_some_and(Dice::is_counted)) {
        return Ok(());
    }
    for term in terms() {
        let Kind::Dice(dice) = &term.kind else { continue };
        let Some(count) = dice.shape.modifiers.iter().find(|modifier| modifier.action == Action::Count)
        else {
            continue;
        };
        let Some(number) = dice.written_number(count).filter(|_| dice.is_one_die(count)) else { continue };
        let die = written.respelled(term.span, count.span, "");
        let [marked, scored] = [die.clone(), format!("({die}{}{number})", count.test())]
            .map(|spelling| written.respelled(expr.span, term.span, &spelling));
        let readings = [(marked, "to add the die"), (scored, "to add 1 or 0")];
        return two_ways(count.span, "`cs` on one die could mark a critical, or count a success", readings);
    }
    Ok(())
}

struct Pool<'a> {
    dice: &'a Dice,
    span: Span,
    written: Written<'a>,
}

impl Pool<'_> {
    fn with(&self, part: Span, spelling: &str) -> String {
        self.written.respelled(self.span, part, spelling)
    }

    fn sides(&self) -> Option<&Expr> {
        if let Sides::Numbered(sides) = self.dice.shape.sides {
            Some(&self.dice.operands[sides])
        } else {
            None
        }
    }

    /// The two lowest and the two highest values that a modifier can see, in order.
    fn outer_faces(&self, modifier: &Modifier) -> Option<Vec<i64>> {
        let is_changed = self.dice.shape.steps().any(|step| matches!(step.action, Action::Change(_)));
        let mut faces = match &self.dice.shape.sides {
            _ if modifier.action == Action::Count && is_changed => return None,
            Sides::Numbered(_) => {
                let sides = self.sides()?.written_number().filter(|&sides| sides > 0)?;
                vec![1, sides.min(2), (sides - 1).max(1), sides]
            }
            Sides::Fate => vec![-1, 0, 1],
            Sides::Listed(faces) => faces.to_vec(),
        };
        if modifier.action == Action::Count && self.dice.shape.explosion() == Some(Explosion::Compounded) {
            faces.extend([i64::MAX - 1, i64::MAX]);
        }
        faces.sort_unstable();
        faces.dedup();
        Some(faces)
    }
}

/// `2D+1`
fn capital_without_sides(pool: &Pool) -> Result<()> {
    match pool.sides().map(|sides| sides.span) {
        Some(sides) if sides.start == sides.end && pool.written.before(sides).ends_with('D') => {
            let letter = Span { start: sides.start - 1, ..sides };
            let readings =
                [(pool.with(letter, "d6"), "for six sides"), (pool.with(letter, "d20"), "for twenty")];
            two_ways(pool.span, "a `D` without sides is a d6 in some games, and a d20 in others", readings)
        }
        _ => Ok(()),
    }
}

/// `d66`
fn digit_dice(pool: &Pool) -> Result<()> {
    let Some((sides, number @ (66 | 666))) =
        pool.sides().and_then(|sides| Some((sides.span, sides.written_number()?)))
    else {
        return Ok(());
    };
    let readings = [
        (format!("dd{number}"), "for a d6 a digit"),
        (pool.with(sides, &format!("({number})")), "for that many sides"),
    ];
    two_ways(pool.span, "this could be six-sided dice read as digits, or one large die", readings)
}

/// `d[1,000,2,000]`
fn split_faces(pool: &Pool) -> Result<()> {
    let faces = pool.written.at(pool.span).split(']').next().unwrap_or_default();
    let is_split =
        matches!(pool.dice.shape.sides, Sides::Listed(_)) && faces.split(',').skip(1).any(has_leading_zero);
    if is_split { Err(Error::at(pool.span, Problem::SplitThousands)) } else { Ok(()) }
}

fn refuse(culprit: Option<&Modifier>, problem: Problem) -> Result<()> {
    culprit.map_or(Ok(()), |modifier| Err(Error::at(modifier.span, problem)))
}

/// `d6!e`, `d6r1ro2` and `4d6!k3`
fn mixed_landings(pool: &Pool) -> Result<()> {
    let shape = &pool.dice.shape;
    let doing =
        |test: fn(Action) -> bool| shape.modifiers.iter().filter(move |modifier| test(modifier.action));
    refuse(doing(|action| matches!(action, Action::Explode(_))).nth(1), Problem::TwoExplosions)?;
    let mut rerolls = doing(|action| matches!(action, Action::Reroll(_)));
    if let Some(first) = rerolls.next() {
        refuse(rerolls.find(|other| other.action != first.action), Problem::TwoRerolls)?;
    }
    let selection = doing(|action| matches!(action, Action::Keep(_) | Action::Drop(_))).next();
    refuse(selection.filter(|_| shape.adds_dice()), Problem::ExplodeWithKeep)
}

/// `10d10cs8k1` and `4d6k2kl1`
fn mixed_steps(pool: &Pool) -> Result<()> {
    let steps = || pool.dice.shape.steps();
    steps().zip(steps().skip(1)).try_for_each(|(step, next)| match (step.action, next.action) {
        (Action::Count, _) => refuse(Some(next), Problem::AfterCount(next.spelling)),
        (Action::Keep(one), Action::Keep(other)) if one != other => refuse(
            [step, next].into_iter().find(|keep| keep.spelling == "kl"),
            Problem::KeepLowestBesideHighest,
        ),
        _ => Ok(()),
    })
}

/// `2d6ro<2`: Roll20's `<` and `>` include their number, and nobody writes one face like this.
fn strict_comparison(pool: &Pool, modifier: &Modifier) -> Result<()> {
    let (Some(how), Some(number)) = (modifier.comparison, pool.dice.written_number(modifier)) else {
        return Ok(());
    };
    let (Some(inclusive), Some(faces)) = (how.inclusive(), pool.outer_faces(modifier)) else { return Ok(()) };
    let picked: Vec<i64> = faces.iter().copied().filter(|&face| how.holds(face, number)).collect();
    let with = |test: String| pool.with(modifier.span, &format!("{}{test}", modifier.spelling));
    let strictly = match (&picked[..], modifier.action) {
        _ if !faces.contains(&number) => return Ok(()),
        ([], _) => (pool.with(modifier.span, ""), "for no face"),
        ([face @ (0..)], Action::Reroll(_)) => (with(face.to_string()), "for that one face"),
        ([face], _) => (with(format!("{inclusive}{face}")), "for that one face"),
        _ => return Ok(()),
    };
    let readings = [(with(format!("{inclusive}{number}")), "to include it"), strictly];
    two_ways(
        modifier.span,
        "here `<` and `>` leave out their number, and in Roll20 they include it",
        readings,
    )
}

/// `1d3cs1`, which to Foundry counts the 1s.
fn count_of_every_face(pool: &Pool, modifier: &Modifier) -> Result<()> {
    let is_bare_count = modifier.action == Action::Count && modifier.comparison.is_none();
    let Some(number) = pool.dice.written_number(modifier).filter(|_| is_bare_count) else { return Ok(()) };
    if pool.outer_faces(modifier).is_none_or(|faces| faces.iter().any(|&face| face < number)) {
        return Ok(());
    }
    let with = |how| pool.with(modifier.span, &format!("cs{how}{number}"));
    let readings = [(with("="), "for just that face"), (with(">="), "to count them all")];
    two_ways(modifier.span, "every face is at least this number, so every die would count", readings)
}

/// `4d6!!>=7`, where the number is Shadowrun's target.
fn explosion_on_no_face(pool: &Pool, modifier: &Modifier) -> Result<()> {
    let is_explosion = matches!(modifier.action, Action::Explode(_));
    let Some(number) = pool.dice.written_number(modifier).filter(|_| is_explosion) else { return Ok(()) };
    let how = modifier.test();
    let is_within = |faces: &[i64]| faces.first() <= Some(&number) && Some(&number) <= faces.last();
    if pool
        .outer_faces(modifier)
        .is_none_or(|faces| is_within(&faces) || faces.iter().any(|&face| how.holds(face, number)))
    {
        return Ok(());
    }
    let readings = [
        (format!("{}cs{how}{number}", pool.with(modifier.span, "!!")), "to count the dice that get there"),
        (pool.with(modifier.span, modifier.spelling), "to explode on the highest face"),
    ];
    two_ways(modifier.span, "no face meets this, so no die would explode", readings)
}

/// `1d20--6`, which a script makes of `1d20-$mod`.
fn minus_a_negative(pool: &Pool, modifier: &Modifier) -> Result<()> {
    let is_doubtful =
        modifier.spelling == "--" && pool.dice.is_one_die(modifier) && modifier.span.end == pool.span.end;
    let Some(number) = modifier.operand.map(|operand| &pool.dice.operands[operand]) else { return Ok(()) };
    if !is_doubtful || !matches!(number.kind, Kind::Number { .. }) {
        return Ok(());
    }
    let with = |sign| pool.with(modifier.span, &format!("{sign}{number}"));
    let readings = [(with('-'), "to subtract"), (with('+'), "to add")];
    two_ways(modifier.span, "on one die, `--` could subtract, or take away a negative", readings)
}

/// `10d10k>7`, which Avrae reads as a filter, and `d6!<>4`.
fn touching_comparison(pool: &Pool, modifier: &Modifier) -> Result<()> {
    let after = pool.written.after(modifier.span);
    let Some((rest, how)) = super::tokens::comparison(after).ok().filter(|_| modifier.operand.is_none())
    else {
        return Ok(());
    };
    let number = super::tokens::token(rest.trim_start());
    let filter = match (how, number.parse::<i64>()) {
        (Comparison::Greater, Ok(number)) => format!("ge{}", number.saturating_add(1)),
        (Comparison::Less, Ok(number @ 1..)) => format!("le{}", number - 1),
        (Comparison::AtLeast | Comparison::Greater, _) => format!("ge{number}"),
        (Comparison::AtMost | Comparison::Less, _) => format!("le{number}"),
        _ => format!("ge{number}le{number}"),
    };
    match modifier.action {
        Action::Keep(_) if modifier.spelling == "k" => {
            let highest = format!("{}{how}{number}", pool.with(modifier.span, "k1"));
            let readings = [
                (pool.with(modifier.span, &filter), "to keep those dice"),
                (highest, "to compare the highest"),
            ];
            two_ways(
                modifier.span,
                "this could keep the dice that compare so, or compare the highest",
                readings,
            )
        }
        Action::Reroll(_) | Action::Explode(_) => Err(Error::at(
            modifier.span,
            Problem::AllButOneFace(pool.written.at(pool.span).into(), number.into()),
        )),
        _ => Ok(()),
    }
}
