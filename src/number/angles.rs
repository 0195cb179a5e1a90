//! Trigonometry, under EvalEx's names. Angles are in degrees, unless the name ends in `r`.

use super::{Arithmetic, Fault, Number, Operator};

#[derive(Debug)]
pub struct AngleFunction {
    pub name: &'static str,
    pub arguments: usize,
    /// No result is further from 0.
    pub magnitude: f64,
    formula: Formula,
}

#[derive(Debug)]
enum Formula {
    /// Gives exact results where there are any, as for 30°.
    Exact(fn(Number) -> Result<Number, Fault>),
    Real(fn(f64) -> f64),
    OfTwo(fn(f64, f64) -> f64),
}

const ANY: f64 = f64::INFINITY;

const fn entry(name: &'static str, magnitude: f64, formula: Formula) -> AngleFunction {
    AngleFunction { name, arguments: if matches!(formula, OfTwo(_)) { 2 } else { 1 }, magnitude, formula }
}

use Formula::{Exact, OfTwo, Real};

static FUNCTIONS: [AngleFunction; 34] = [
    entry("sin", 1.0, Exact(sine)),
    entry("cos", 1.0, Exact(cosine)),
    entry("tan", ANY, Exact(|x| ratio(sine(x)?, cosine(x)?))),
    entry("cot", ANY, Exact(|x| ratio(cosine(x)?, sine(x)?))),
    entry("sec", ANY, Exact(|x| ratio(Number::ONE, cosine(x)?))),
    entry("csc", ANY, Exact(|x| ratio(Number::ONE, sine(x)?))),
    entry("sinr", 1.0, Real(f64::sin)),
    entry("cosr", 1.0, Real(f64::cos)),
    entry("tanr", ANY, Real(f64::tan)),
    entry("cotr", ANY, Real(|x| x.tan().recip())),
    entry("secr", ANY, Real(|x| x.cos().recip())),
    entry("cscr", ANY, Real(|x| x.sin().recip())),
    entry("sinh", ANY, Real(f64::sinh)),
    entry("cosh", ANY, Real(f64::cosh)),
    entry("tanh", 1.0, Real(f64::tanh)),
    entry("coth", ANY, Real(|x| x.tanh().recip())),
    entry("sech", 1.0, Real(|x| x.cosh().recip())),
    entry("csch", ANY, Real(|x| x.sinh().recip())),
    entry("asin", 90.0, Real(|x| degrees(x.asin()))),
    entry("acos", 180.0, Real(|x| degrees(x.acos()))),
    entry("atan", 90.0, Real(|x| degrees(x.atan()))),
    entry("acot", 180.0, Real(|x| degrees(1f64.atan2(x)))),
    entry("atan2", 180.0, OfTwo(|y, x| degrees(y.atan2(x)))),
    entry("asinr", 4.0, Real(f64::asin)),
    entry("acosr", 4.0, Real(f64::acos)),
    entry("atanr", 4.0, Real(f64::atan)),
    entry("acotr", 4.0, Real(|x| 1f64.atan2(x))),
    entry("atan2r", 4.0, OfTwo(f64::atan2)),
    entry("asinh", ANY, Real(f64::asinh)),
    entry("acosh", ANY, Real(f64::acosh)),
    entry("atanh", ANY, Real(f64::atanh)),
    entry("acoth", ANY, Real(|x| x.recip().atanh())),
    entry("deg", ANY, Real(degrees)),
    entry("rad", ANY, Real(f64::to_radians)),
];

const UNDEFINED: Fault =
    Fault::Impossible(&["the function has no value there", "keep its argument from that number"]);

impl AngleFunction {
    pub fn all() -> impl Iterator<Item = &'static Self> {
        FUNCTIONS.iter()
    }

    pub(super) fn call(&self, x: Number, others: &[Number]) -> Result<Number, Fault> {
        let real = match (&self.formula, others) {
            (Exact(formula), _) => return formula(x),
            (Real(formula), _) => formula(x.to_f64()),
            (OfTwo(formula), [second]) => formula(x.to_f64(), second.to_f64()),
            (OfTwo(_), _) => f64::NAN,
        };
        if real.is_finite() { Number::real(real) } else { Err(UNDEFINED) }
    }
}

impl PartialEq for AngleFunction {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for AngleFunction {}

/// `asin(0.5)` is 30, and not a hair more.
fn degrees(radians: f64) -> f64 {
    let degrees = radians.to_degrees();
    if (degrees - degrees.round()).abs() < 1e-14 * degrees.abs() { degrees.round() } else { degrees }
}

fn ratio(above: Number, below: Number) -> Result<Number, Fault> {
    if below == Number::ZERO { Err(UNDEFINED) } else { above.apply(Operator::Divide, below) }
}

fn sine(degrees: Number) -> Result<Number, Fault> {
    shifted_sine(degrees, 0.0)
}

fn cosine(degrees: Number) -> Result<Number, Fault> {
    shifted_sine(degrees, 90.0)
}

/// Folds the angle into the first quarter turn, so that 30° and its kin come out exact.
fn shifted_sine(degrees: Number, phase: f64) -> Result<Number, Fault> {
    let turn = (degrees.apply(Operator::Remainder, Number::whole(360))?.to_f64() + phase) % 360.0;
    let sign = if (turn < 0.0) == (turn.abs() >= 180.0) { 1 } else { -1 };
    let half_turn = turn.abs() % 180.0;
    match half_turn.min(180.0 - half_turn) {
        30.0 => Number::fraction(sign, 2),
        acute => Number::real(sign as f64 * acute.to_radians().sin()),
    }
}
