//! Functions on integers, which move to big ones where a machine word would overflow.

use std::borrow::Cow;

use dashu_int::ops::{BitTest, EstimatedLog2, Gcd, UnsignedAbs};
use dashu_int::{IBig, UBig};
use rand::{Rng, RngExt};

use super::{Arithmetic, Outcome};
use crate::error::Error;
use crate::term::Number;

#[inline]
pub fn combine(
    left: &Number,
    right: &Number,
    small: impl Fn(i64, i64) -> Option<i64>,
    big: impl Fn(&IBig, &IBig) -> IBig,
) -> Outcome {
    if let (Number::Integer(left), Number::Integer(right)) = (left, right)
        && let Some(result) = small(*left, *right)
    {
        return Ok(Number::Integer(result));
    }
    Ok(big(&*widened(left)?, &*widened(right)?).into())
}

fn widened(number: &Number) -> Result<Cow<'_, IBig>, Error> {
    match number {
        Number::Integer(value) => Ok(Cow::Owned((*value).into())),
        Number::Big(value) => Ok(Cow::Borrowed(value)),
        Number::Float(_) => Err(Error::wrong_type("integer", number.clone())),
    }
}

fn bits(number: &Number) -> Result<usize, Error> {
    match number {
        Number::Integer(value) => Ok(value.unsigned_abs().bit_len()),
        _ => Ok(widened(number)?.bit_len()),
    }
}

fn is_negative(number: &Number) -> bool {
    matches!(number, Number::Integer(..0)) || matches!(number, Number::Big(value) if *value < IBig::ZERO)
}

fn within(max_bits: usize, needed: usize) -> Result<(), Error> {
    if needed > max_bits { Err(Error::resource("memory")) } else { Ok(()) }
}

pub fn add(left: &Number, right: &Number) -> Outcome {
    combine(left, right, i64::checked_add, |left, right| left + right)
}

pub fn subtract(left: &Number, right: &Number) -> Outcome {
    combine(left, right, i64::checked_sub, |left, right| left - right)
}

pub fn multiply(max_bits: usize, left: &Number, right: &Number) -> Outcome {
    within(max_bits, bits(left)? + bits(right)?)?;
    combine(left, right, i64::checked_mul, |left, right| left * right)
}

fn check_division(left: &Number, right: &Number) -> Result<(), Error> {
    bits(left)?;
    if *right == Number::Integer(0) { Err(Error::evaluation("zero_divisor")) } else { Ok(()) }
}

pub fn quotient(left: &Number, right: &Number) -> Outcome {
    check_division(left, right)?;
    combine(left, right, i64::checked_div, |left, right| left / right)
}

pub fn remainder(left: &Number, right: &Number) -> Outcome {
    check_division(left, right)?;
    combine(left, right, i64::checked_rem, |left, right| left % right)
}

/// The remainder that has the sign of the divisor.
pub fn modulo(left: &Number, right: &Number) -> Outcome {
    let remainder = remainder(left, right)?;
    if remainder != Number::Integer(0) && is_negative(&remainder) != is_negative(right) {
        add(&remainder, right)
    } else {
        Ok(remainder)
    }
}

pub fn shift(max_bits: usize, value: &Number, distance: &Number, leftward: bool) -> Outcome {
    let (value, distance) = (widened(value)?, widened(distance)?);
    let places = usize::try_from((&*distance).unsigned_abs()).unwrap_or(usize::MAX);
    if leftward == (*distance < IBig::ZERO) || value.is_zero() {
        return Ok((&*value >> places.min(value.bit_len() + 1)).into());
    }
    within(max_bits, places.saturating_add(value.bit_len()))?;
    Ok((&*value << places).into())
}

pub fn power(arithmetic: &Arithmetic, base: &Number, exponent: &Number) -> Outcome {
    if let (Number::Integer(base), Number::Integer(exponent @ 0..64)) = (base, exponent)
        && let Some(power) = base.checked_pow(*exponent as u32)
    {
        return Ok(Number::Integer(power));
    }
    let (wide, exponent) = (widened(base)?, widened(exponent)?);
    let negative = *exponent < IBig::ZERO;
    match base {
        Number::Integer(1) => Ok(Number::Integer(1)),
        Number::Integer(-1) => Ok(Number::Integer(if exponent.bit(0) { -1 } else { 1 })),
        Number::Integer(0) if !negative => Ok(Number::Integer(exponent.is_zero().into())),
        _ if negative => Err(Error::wrong_type("float", base.clone())),
        _ => {
            let exponent = usize::try_from(&*exponent).unwrap_or(usize::MAX);
            within(arithmetic.max_bits, (exponent as f64 * f64::from(wide.log2_bounds().1)) as usize)?;
            Ok(arithmetic.watch.power(&wide, exponent)?.into())
        }
    }
}

pub fn greatest_common_divisor(arithmetic: &Arithmetic, left: &Number, right: &Number) -> Outcome {
    let divisor = match (left, right) {
        (Number::Integer(0), Number::Integer(0)) => UBig::ZERO,
        (Number::Integer(left), Number::Integer(right)) => left.unsigned_abs().gcd(right.unsigned_abs()).into(),
        _ => arithmetic.watch.greatest_common_divisor(&*widened(left)?, &*widened(right)?)?,
    };
    Ok(IBig::from(divisor).into())
}

fn positive(number: &Number) -> Result<UBig, Error> {
    let value = UBig::try_from(widened(number)?.into_owned()).ok().filter(|value| !value.is_zero());
    value.ok_or_else(|| Error::domain("not_less_than_one", number.clone()))
}

pub fn highest_bit(number: &Number) -> Outcome {
    Ok(Number::Integer(positive(number)?.bit_len() as i64 - 1))
}

pub fn lowest_bit(number: &Number) -> Outcome {
    Ok(Number::Integer(positive(number)?.trailing_zeros().unwrap_or(0) as i64))
}

fn natural(number: &Number) -> Result<UBig, Error> {
    UBig::try_from(widened(number)?.into_owned()).map_err(|_| Error::domain("not_less_than_zero", number.clone()))
}

pub fn set_bits(number: &Number) -> Outcome {
    Ok(Number::Integer(natural(number)?.count_ones() as i64))
}

pub fn least_common_multiple(arithmetic: &Arithmetic, left: &Number, right: &Number) -> Outcome {
    let multiple = match greatest_common_divisor(arithmetic, left, right)? {
        zero @ Number::Integer(0) => zero,
        divisor => multiply(arithmetic.max_bits, left, &quotient(right, &divisor)?)?,
    };
    if is_negative(&multiple) { subtract(&Number::Integer(0), &multiple) } else { Ok(multiple) }
}

pub fn modular_power(arithmetic: &Arithmetic, base: &Number, exponent: &Number, modulus: &Number) -> Outcome {
    let (base, exponent, modulus) = (natural(base)?, natural(exponent)?, positive(modulus)?);
    if modulus.is_one() {
        return Ok(Number::Integer(0));
    }
    Ok(IBig::from(arithmetic.watch.modular_power(base, &exponent, modulus)?).into())
}

pub fn random_below(random: &mut impl Rng, bound: &Number) -> Outcome {
    if let Number::Integer(bound @ 1..) = bound {
        return Ok(Number::Integer(random.random_range(0..*bound)));
    }
    // With 64 bits to spare, the bias of a remainder is too small to measure.
    let bound = positive(bound)?;
    let mut bytes = vec![0; bound.bit_len().div_ceil(8) + 8];
    random.fill_bytes(&mut bytes);
    Ok(IBig::from(UBig::from_le_bytes(&bytes) % bound).into())
}
