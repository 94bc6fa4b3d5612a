//! What each evaluable functor of one argument or two does.

use std::cmp::Ordering;

use super::{Arithmetic, Outcome, floats, integers};
use crate::error::Error;
use crate::term::{Atom, Number};

pub fn unary(name: Atom) -> Option<fn(&mut Arithmetic, &Number) -> Outcome> {
    use floats::{logarithm, real, rounded};
    Some(match name {
        Atom::PLUS | Atom::EVAL => |_, x| Ok(x.clone()),
        Atom::MINUS => |_, x| Ok(negate(x)),
        Atom::ABS => |_, x| Ok(if x.to_float().is_sign_negative() { negate(x) } else { x.clone() }),
        Atom::SIGN => |_, x| {
            let sign = if x.to_float() == 0.0 { x.to_float() } else { x.to_float().signum() };
            Ok(if let Number::Float(_) = x { Number::Float(sign) } else { Number::Integer(sign as i64) })
        },
        Atom::SUCC => |_, x| integers::add(x, &Number::Integer(1)),
        Atom::BACKSLASH => |_, x| integers::subtract(&Number::Integer(-1), x),
        Atom::MSB => |_, x| integers::highest_bit(x),
        Atom::LSB => |_, x| integers::lowest_bit(x),
        Atom::POPCOUNT => |_, x| integers::set_bits(x),
        Atom::RANDOM => |this, x| integers::random_below(&mut this.random, x),
        Atom::FLOAT => |_, x| real(x, |x| x),
        Atom::INTEGER => |_, x| rounded(false, x, f64::round),
        Atom::TRUNCATE | Atom::TRUNC => |this, x| rounded(this.iso, x, f64::trunc),
        Atom::ROUND => |this, x| rounded(this.iso, x, if this.iso { floats::round_up_at_half } else { f64::round }),
        Atom::FLOOR => |this, x| rounded(this.iso, x, f64::floor),
        Atom::CEILING => |this, x| rounded(this.iso, x, f64::ceil),
        Atom::FLOAT_INTEGER_PART => |this, x| floats::part(this.iso, x, f64::trunc),
        Atom::FLOAT_FRACTIONAL_PART => |this, x| floats::part(this.iso, x, f64::fract),
        Atom::SQRT => |_, x| real(x, f64::sqrt),
        Atom::SIN => |_, x| real(x, f64::sin),
        Atom::COS => |_, x| real(x, f64::cos),
        Atom::TAN => |_, x| real(x, f64::tan),
        Atom::ASIN => |_, x| real(x, f64::asin),
        Atom::ACOS => |_, x| real(x, f64::acos),
        Atom::ATAN => |_, x| real(x, f64::atan),
        Atom::COT => |_, x| floats::divide(&Number::Float(1.0), &real(x, f64::tan)?),
        Atom::ACOT => |_, x| real(x, |x| x.recip().atan()),
        Atom::SINH => |_, x| real(x, f64::sinh),
        Atom::COSH => |_, x| real(x, f64::cosh),
        Atom::TANH => |_, x| real(x, f64::tanh),
        Atom::ASINH => |_, x| real(x, f64::asinh),
        Atom::ACOSH => |_, x| real(x, f64::acosh),
        Atom::ATANH => |_, x| real(x, f64::atanh),
        Atom::ERF => |_, x| real(x, libm::erf),
        Atom::ERFC => |_, x| real(x, libm::erfc),
        Atom::LGAMMA => |_, x| real(x, libm::lgamma),
        Atom::EXP => |_, x| real(x, f64::exp),
        Atom::LOG => |_, x| logarithm(x, f64::ln),
        Atom::LOG2 => |_, x| logarithm(x, f64::log2),
        Atom::LOG10 => |_, x| logarithm(x, f64::log10),
        _ => return None,
    })
}

pub fn binary(name: Atom) -> Option<fn(&mut Arithmetic, &Number, &Number) -> Outcome> {
    use floats::{either_is_float, of_two};
    Some(match name {
        Atom::PLUS | Atom::SUM => {
            |_, x, y| if either_is_float(x, y) { of_two(x, y, |x, y| x + y) } else { integers::add(x, y) }
        }
        Atom::MINUS => {
            |_, x, y| if either_is_float(x, y) { of_two(x, y, |x, y| x - y) } else { integers::subtract(x, y) }
        }
        Atom::STAR => |this, x, y| {
            if either_is_float(x, y) { of_two(x, y, |x, y| x * y) } else { integers::multiply(this.max_bits, x, y) }
        },
        Atom::SLASH => |this, x, y| {
            let exact = !this.iso
                && !either_is_float(x, y)
                && x.to_float().abs() + y.to_float().abs() > 0.0
                && integers::remainder(x, y)? == Number::Integer(0);
            if exact { integers::quotient(x, y) } else { floats::divide(x, y) }
        },
        Atom::DOUBLE_SLASH => |_, x, y| integers::quotient(x, y),
        Atom::REM => |_, x, y| integers::remainder(x, y),
        Atom::MOD => |_, x, y| integers::modulo(x, y),
        Atom::DIV => |_, x, y| integers::quotient(&integers::subtract(x, &integers::modulo(x, y)?)?, y),
        Atom::MIN => |_, x, y| Ok(extreme(x, y, Ordering::Less)),
        Atom::MAX => |_, x, y| Ok(extreme(x, y, Ordering::Greater)),
        Atom::SHIFT_LEFT => |this, x, y| integers::shift(this.max_bits, x, y, true),
        Atom::SHIFT_RIGHT => |this, x, y| integers::shift(this.max_bits, x, y, false),
        Atom::BIT_AND => |_, x, y| integers::combine(x, y, |x, y| Some(x & y), |x, y| x & y),
        Atom::BIT_OR => |_, x, y| integers::combine(x, y, |x, y| Some(x | y), |x, y| x | y),
        Atom::XOR => |_, x, y| integers::combine(x, y, |x, y| Some(x ^ y), |x, y| x ^ y),
        Atom::GCD => |this, x, y| integers::greatest_common_divisor(this, x, y),
        Atom::LCM => |this, x, y| integers::least_common_multiple(this, x, y),
        Atom::GETBIT => {
            |this, x, y| integers::modulo(&integers::shift(this.max_bits, x, y, false)?, &Number::Integer(2))
        }
        Atom::NEXTTOWARD => |_, x, y| {
            of_two(x, y, |x, y| {
                if y > x {
                    x.next_up()
                } else if y < x {
                    x.next_down()
                } else {
                    y
                }
            })
        },
        Atom::CARET => |this, x, y| {
            let is_whole = this.iso && !either_is_float(x, y) && x.to_float() != 0.0;
            if is_whole { integers::power(this, x, y) } else { power(this, x, y) }
        },
        Atom::DOUBLE_STAR => |this, x, y| if this.iso { floats::power(x, y) } else { power(this, x, y) },
        Atom::ATAN2 | Atom::ATAN => |_, x, y| match (x.to_float(), y.to_float()) {
            (0.0, 0.0) => Err(Error::evaluation("undefined")),
            _ => of_two(x, y, f64::atan2),
        },
        Atom::COPYSIGN => |_, x, y| of_two(x, y, f64::copysign),
        Atom::LOG => |_, base, x| floats::divide(&floats::logarithm(x, f64::ln)?, &floats::logarithm(base, f64::ln)?),
        _ => return None,
    })
}

/// An integer if both are and the result is whole, and otherwise a float.
fn power(arithmetic: &Arithmetic, base: &Number, exponent: &Number) -> Outcome {
    let is_whole =
        !floats::either_is_float(base, exponent) && (exponent.to_float() >= 0.0 || base.to_float().abs() == 1.0);
    if is_whole { integers::power(arithmetic, base, exponent) } else { floats::power(base, exponent) }
}

/// The second number if it stands to the first as `wanted`. A NaN always loses, and `-0.0` is less than `0.0`.
fn extreme(first: &Number, second: &Number, wanted: Ordering) -> Number {
    let is_second = match (first, second) {
        (Number::Float(first), _) if first.is_nan() => true,
        (Number::Float(first), Number::Float(second)) => !second.is_nan() && second.total_cmp(first) == wanted,
        _ => second.compare(first) == Some(wanted),
    };
    if is_second { second } else { first }.clone()
}

fn negate(number: &Number) -> Number {
    match number {
        Number::Integer(value) => {
            value.checked_neg().map_or_else(|| Number::Big(-dashu_int::IBig::from(*value)), Number::Integer)
        }
        Number::Big(value) => (-value).into(),
        Number::Float(value) => Number::Float(-value),
    }
}
