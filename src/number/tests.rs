use proptest::prelude::*;

use super::*;
use crate::testing::{constant, seeded};

#[test]
fn arithmetic_is_exact_and_as_taught_at_school() {
    for (notation, printed) in [
        ("7/2", "3.5"),
        ("floor(1/49*49)", "1"),
        ("ceil(100*1.1)", "110"),
        ("0.1+0.2==0.3", "1"),
        ("-2^2", "-4"),
        ("2^3^2", "512"),
        ("2^-2", "0.25"),
        ("-7%3", "-1"),
        ("7%-3", "1"),
        ("5--3", "8"),
        ("2(3+1)", "8"),
        ("floor(1000^(1/3))", "10"),
        ("sqrt(9/4)", "1.5"),
        ("round(2.5)", "3"),
        ("round(-2.5)", "-3"),
        ("round(1.005,2)", "1.01"),
        ("round(1250,-2)", "1300"),
        ("floor(-0.5)", "-1"),
        ("sin(30)+cos(180)", "-0.5"),
        ("log10(1000)", "3"),
        ("fact(20)", "2432902008176640000"),
        ("switch(2,1,10,2,20,30)", "20"),
        ("if(0,1/0,5)", "5"),
        ("1,000 × 3 ÷ 4 − 1", "749"),
        ("max(1,500)", "500"),
        ("1e3+2.5E-1", "1000.25"),
        ("!0+!5*2", "1"),
        ("asin(0.5)+ACOS(0.5)+atan2(1,1)==135", "1"),
        ("deg(pi)+sinr(rad(90))", "181"),
        ("sec(60)+cot(45)", "3"),
    ] {
        assert_eq!(constant(notation).unwrap().to_string(), printed, "{notation}");
    }
}

#[test]
fn what_has_no_value_is_an_error_and_never_wraps() {
    for (notation, cause) in [
        ("1/0", "division by zero"),
        ("0^-1", "division by zero"),
        ("9223372036854775807+1", "too large"),
        ("2^63", "too large"),
        ("fact(21)", "too large"),
        ("sqrt(-1)", "no square root"),
        ("log(0)", "logarithm"),
        ("tan(90)", "no value there"),
        ("asin(2)", "no value there"),
        ("(10^18+1)/3+1/31", "last digit"),
        ("(10^18+1)%pi", "last digit"),
        ("binomial(10^17,0.5)", "last digit"),
    ] {
        assert!(constant(notation).unwrap_err().to_string().contains(cause), "{notation}");
    }
}

#[test]
fn small_numbers_keep_four_significant_digits() {
    for (notation, printed) in
        [("2/3", "0.6667"), ("1/300", "0.003333"), ("-1/8000", "-0.000125"), ("99999/100000", "1")]
    {
        assert_eq!(constant(notation).unwrap().to_string(), printed);
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn rounding_in_floating_point_agrees_with_rounding_the_same_fraction(above in -1i64 << 40..1 << 40, bits in 1..40u32, places in 0..9u32) {
        let (exact, real) = (Number::fraction(above.into(), 1 << bits).unwrap(), above as f64 / f64::from(bits).exp2());
        for rounding in [Rounding::Down, Rounding::Up, Rounding::Nearest] {
            prop_assert_eq!(Decimal::rounded(Number::real(real).unwrap(), places, rounding), Decimal::rounded(exact, places, rounding));
        }
    }
}
