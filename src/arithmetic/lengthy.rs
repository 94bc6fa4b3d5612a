//! The functions that can take minutes on integers within the limit. They go in steps, and can be stopped between two.

use std::sync::Arc;

use dashu_int::fast_div::ConstDivisor;
use dashu_int::ops::{BitTest, DivRem, Gcd, UnsignedAbs};
use dashu_int::{IBig, UBig};

use crate::error::{Error, Stop};

/// Below this many bits, any one of these functions takes a few milliseconds at most.
const QUICK_BITS: usize = 1 << 17;

/// Says whether the work has been interrupted.
#[derive(Clone)]
pub struct Watch(pub Arc<dyn Fn() -> bool + Send + Sync>);

impl Watch {
    pub(super) fn check(&self) -> Result<(), Error> {
        if self.0() { Err(Stop::Interrupt.into()) } else { Ok(()) }
    }

    /// The size of the result must be known to be within the limit.
    pub(super) fn power(&self, base: &IBig, exponent: usize) -> Result<IBig, Error> {
        let twos = base.trailing_zeros().unwrap_or(0);
        let odd = base >> twos;
        let squarings = (exponent * odd.bit_len() / QUICK_BITS).bit_len();
        let mut power = odd.pow(exponent >> squarings);
        for bit in (0..squarings).rev() {
            self.check()?;
            power = if exponent.bit(bit) { power.sqr() * &odd } else { power.sqr().into() };
        }
        Ok(power << (twos * exponent))
    }

    /// The modulus must be more than one.
    pub(super) fn modular_power(&self, base: UBig, exponent: &UBig, modulus: UBig) -> Result<UBig, Error> {
        let is_quick = exponent.bit_len().saturating_mul(modulus.as_words().len().pow(2)) < 1 << 28;
        let ring = ConstDivisor::new(modulus);
        let base = ring.reduce(base);
        if is_quick {
            return Ok(base.pow(exponent).residue());
        }
        let mut power = ring.reduce(1u8);
        for bit in (0..exponent.bit_len()).rev() {
            self.check()?;
            power = if exponent.bit(bit) { power.sqr() * &base } else { power.sqr() };
        }
        Ok(power.residue())
    }

    /// At least one of the two must not be zero.
    pub(super) fn greatest_common_divisor(&self, left: &IBig, right: &IBig) -> Result<UBig, Error> {
        if left.bit_len().min(right.bit_len()) <= QUICK_BITS {
            return Ok(left.gcd(right));
        }
        let mut pair = [left.unsigned_abs(), right.unsigned_abs()];
        pair.sort_by(|this, that| that.cmp(this));
        while pair[1].bit_len() > QUICK_BITS {
            self.halve(&mut pair)?;
            divide(&mut pair);
        }
        Ok((&pair[0]).gcd(&pair[1]))
    }

    /// Takes Euclid's steps on a descending pair until the smaller is half as long as the larger was, and returns their
    /// product. The steps that suit the high halves nearly suit the whole, and any of them keep the common divisors.
    fn halve(&self, pair: &mut [UBig; 2]) -> Result<Steps, Error> {
        let (target, mut steps) = (pair[0].bit_len() / 2 + 1, [[IBig::ONE, IBig::ZERO], [IBig::ZERO, IBig::ONE]]);
        while pair[1].bit_len() > target {
            self.check()?;
            let length = pair[0].bit_len();
            let kept = (2 * (length - target)).min(target);
            if kept > 256 && length - pair[1].bit_len() < kept / 2 {
                let mut more = self.halve(&mut pair.each_ref().map(|number| number >> (length - kept)))?;
                apply(&mut more, pair);
                steps = more.map(|[a, b]| [0, 1].map(|column| &a * &steps[0][column] + &b * &steps[1][column]));
            }
            if pair[1].bit_len() > target {
                let quotient = divide(pair);
                steps.swap(0, 1);
                steps[1] = [0, 1].map(|column| &steps[1][column] - &quotient * &steps[0][column]);
            }
        }
        Ok(steps)
    }
}

/// A matrix whose determinant is 1 or -1.
type Steps = [[IBig; 2]; 2];

/// Multiplies a pair by `steps`, whose rows it negates and swaps if that keeps the pair positive and descending.
fn apply(steps: &mut Steps, pair: &mut [UBig; 2]) {
    *pair = steps.each_mut().map(|row| {
        let (sign, magnitude) = (&row[0] * &pair[0] + &row[1] * &pair[1]).into_parts();
        row.iter_mut().for_each(|entry| *entry *= sign);
        magnitude
    });
    if pair[0] < pair[1] {
        pair.swap(0, 1);
        steps.swap(0, 1);
    }
}

/// One of Euclid's steps, unless the smaller number is zero. Returns the quotient.
fn divide(pair: &mut [UBig; 2]) -> UBig {
    if pair[1].is_zero() {
        return UBig::ZERO;
    }
    let (quotient, remainder) = (&pair[0]).div_rem(&pair[1]);
    *pair = [std::mem::take(&mut pair[1]), remainder];
    quotient
}
