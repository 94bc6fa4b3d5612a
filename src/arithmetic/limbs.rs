//! The operations on big integers that take linear time, done where the operands lie on the heap.
//!
//! Copying an operand off the heap and the result back would cost more than the operation does. A magnitude is a run of
//! 64-bit limbs, lowest first, whose highest is not zero. A result that fits in a cell is never left in a box.

use std::cmp::Ordering;
use std::ops::Range;

use dashu_int::{IBig, Sign, UBig};

use crate::term::{Atom, BoxKind, Cell, Heap, Tag};

/// How many limbs share one chain of carries.
const CHAIN: usize = 16;

/// A product is made here if one factor has at most this many limbs.
const SHORT_FACTOR: usize = 4;

/// `left name right` for resolved terms. `None` unless both are integers and the operation is one of these.
#[inline]
pub fn compute(heap: &mut Heap, name: Atom, left: Cell, right: Cell, max_bits: usize) -> Option<Cell> {
    let (left, right) = (Operand::of(heap, left)?, Operand::of(heap, right)?);
    if let Some(result) = in_two_words(heap, name, &left, &right) {
        let limbs = [result.unsigned_abs() as u64, (result.unsigned_abs() >> 64) as u64];
        return Some(build(heap, 2, result < 0, |_, new| new.copy_from_slice(&limbs)));
    }
    let (longer, shorter) = (left.length().max(right.length()), left.length().min(right.length()));
    let divides = right.place.is_empty() && right.small[0] != 0;
    Some(match name {
        Atom::PLUS => sum(heap, &left, &right),
        Atom::MINUS => sum(heap, &left, &Operand { is_negative: !right.is_negative, ..right }),
        Atom::STAR if shorter <= SHORT_FACTOR && 64 * (longer + shorter) <= max_bits => product(heap, &left, &right),
        Atom::DOUBLE_SLASH if divides => {
            build(heap, left.length(), left.is_negative != right.is_negative, |old, new| {
                divide(new, left.limbs(old), right.small[0]);
            })
        }
        Atom::DOUBLE_SLASH => {
            let quotient = short_quotient(left.limbs(words(heap)), right.limbs(words(heap)))?;
            heap.big(&IBig::from_parts(Sign::from(left.is_negative != right.is_negative), quotient))
        }
        Atom::REM | Atom::MOD if divides => {
            let remainder = left.signed(remainder(left.limbs(words(heap)), right.small[0]));
            let is_opposite = name == Atom::MOD && remainder != 0 && left.is_negative != right.is_negative;
            Cell::small(remainder + if is_opposite { right.signed(right.small[0]) } else { 0 })
        }
        _ => return None,
    })
}

/// Hashes and random number generators work on 64 bits, which is just past what a cell holds.
#[inline]
fn in_two_words(cells: &[Cell], name: Atom, left: &Operand, right: &Operand) -> Option<i128> {
    let (left, right) = (left.value(words(cells))?, right.value(words(cells))?);
    match name {
        Atom::PLUS => left.checked_add(right),
        Atom::MINUS => left.checked_sub(right),
        Atom::STAR => left.checked_mul(right),
        Atom::DOUBLE_SLASH => left.checked_div(right),
        Atom::MOD if right > 0 => left.checked_rem_euclid(right),
        Atom::BIT_AND => Some(left & right),
        Atom::BIT_OR => Some(left | right),
        Atom::XOR => Some(left ^ right),
        Atom::SHIFT_RIGHT if right >= 0 => Some(left >> right.min(127)),
        Atom::SHIFT_LEFT if (0..127).contains(&right) => Some(left << right).filter(|shifted| shifted >> right == left),
        _ => None,
    }
}

/// `None` unless both resolved terms are integers.
#[inline]
pub fn compare(cells: &[Cell], left: Cell, right: Cell) -> Option<Ordering> {
    let (left, right) = (Operand::of(cells, left)?, Operand::of(cells, right)?);
    let order = by_magnitude(left.limbs(words(cells)), right.limbs(words(cells)));
    Some(right.is_negative.cmp(&left.is_negative).then(if left.is_negative { order.reverse() } else { order }))
}

/// An integer whose limbs are at `place`, or if that is empty, whose magnitude is `small`.
struct Operand {
    is_negative: bool,
    place: Range<usize>,
    small: [u64; 1],
}

impl Operand {
    #[inline]
    fn of(cells: &[Cell], term: Cell) -> Option<Operand> {
        if let Some(value) = term.as_small() {
            return Some(Operand { is_negative: value < 0, place: 0..0, small: [value.unsigned_abs()] });
        }
        let (header, start) = (term.is(Tag::Boxed).then(|| cells[term.index()])?, term.index() + 1);
        matches!(header.box_kind(), BoxKind::Positive | BoxKind::Negative).then(|| Operand {
            is_negative: header.box_kind() == BoxKind::Negative,
            place: start..start + header.raw_words(),
            small: [0],
        })
    }

    fn length(&self) -> usize {
        self.place.len().max(1)
    }

    fn limbs<'a>(&'a self, words: &'a [u64]) -> &'a [u64] {
        if self.place.is_empty() { &self.small } else { &words[self.place.clone()] }
    }

    #[inline]
    fn value(&self, words: &[u64]) -> Option<i128> {
        let magnitude = match *self.limbs(words) {
            [low] => i128::from(low),
            [low, high] => i128::from(i64::try_from(high).ok()?) << 64 | i128::from(low),
            _ => return None,
        };
        Some(if self.is_negative { -magnitude } else { magnitude })
    }

    fn signed(&self, magnitude: u64) -> i64 {
        if self.is_negative { -(magnitude as i64) } else { magnitude as i64 }
    }
}

fn words(cells: &[Cell]) -> &[u64] {
    bytemuck::cast_slice(cells)
}

fn by_magnitude(left: &[u64], right: &[u64]) -> Ordering {
    left.len().cmp(&right.len()).then_with(|| left.iter().rev().cmp(right.iter().rev()))
}

/// Makes an integer of at most `length` limbs. `fill` is given the heap so far, and the new limbs as zeros.
#[inline]
fn build(heap: &mut Heap, length: usize, is_negative: bool, fill: impl FnOnce(&[u64], &mut [u64])) -> Cell {
    let at = heap.len();
    heap.cells.resize(at + 1 + length, Cell(0));
    let (old, new) = bytemuck::cast_slice_mut(heap).split_at_mut(at + 1);
    fill(old, new);
    let length = new.iter().rposition(|&limb| limb != 0).map_or(0, |highest| highest + 1);
    let value = i64::try_from(new[0]).ok().filter(|_| length <= 1);
    if let Some(small) = value.and_then(|value| Cell::try_small(if is_negative { -value } else { value })) {
        heap.cells.truncate(at);
        return small;
    }
    heap.cells.truncate(at + 1 + length);
    heap[at] = Cell::box_header(if is_negative { BoxKind::Negative } else { BoxKind::Positive }, 8 * length);
    Cell::new(Tag::Boxed, at)
}

fn sum(heap: &mut Heap, left: &Operand, right: &Operand) -> Cell {
    let is_swapped = by_magnitude(left.limbs(words(heap)), right.limbs(words(heap))).is_lt();
    let (larger, smaller) = if is_swapped { (right, left) } else { (left, right) };
    build(heap, larger.length() + 1, larger.is_negative, |old, new| {
        if left.is_negative == right.is_negative {
            combine(new, larger.limbs(old), smaller.limbs(old), u64::carrying_add);
        } else {
            combine(new, larger.limbs(old), smaller.limbs(old), u64::borrowing_sub);
        }
    })
}

/// Adds or subtracts, as `step` does. The result has one limb more than `larger`.
#[inline(never)]
fn combine(result: &mut [u64], larger: &[u64], smaller: &[u64], step: impl Fn(u64, u64, bool) -> (u64, bool)) {
    let ripple = |limbs: &mut [u64]| {
        limbs.iter_mut().all(|limb| {
            let carry;
            (*limb, carry) = step(*limb, 0, true);
            carry
        })
    };
    let chain = |results: &mut [u64], these: &[u64], those: &[u64], mut carry: bool| {
        for ((result, &this), &that) in results.iter_mut().zip(these).zip(those) {
            (*result, carry) = step(this, that, carry);
        }
        carry
    };
    let ((low, high), (paired, unpaired)) = (result.split_at_mut(smaller.len()), larger.split_at(smaller.len()));
    let ((results, last), these, those) =
        (low.as_chunks_mut::<CHAIN>(), paired.as_chunks::<CHAIN>(), smaller.as_chunks::<CHAIN>());
    let mut carry = false;
    // Each chain starts without the carry from the one below, so that the processor can work on several at once.
    for ((result, these), those) in results.iter_mut().zip(these.0).zip(those.0) {
        let (own, spills);
        own = chain(result, these, those, false);
        (result[0], spills) = step(result[0], 0, carry);
        carry = own;
        if spills {
            std::hint::cold_path();
            carry |= ripple(&mut result[1..]);
        }
    }
    high[..unpaired.len()].copy_from_slice(unpaired);
    if chain(last, these.1, those.1, carry) {
        ripple(high);
    }
}

fn product(heap: &mut Heap, left: &Operand, right: &Operand) -> Cell {
    let (long, short) = if left.length() < right.length() { (right, left) } else { (left, right) };
    build(heap, long.length() + short.length(), left.is_negative != right.is_negative, |old, new| {
        for (row, &factor) in short.limbs(old).iter().enumerate() {
            let (pairs, mut carry) = (new[row..].iter_mut().zip(long.limbs(old)), 0);
            if row == 0 {
                pairs.for_each(|(result, limb)| (*result, carry) = limb.carrying_mul(factor, carry));
            } else {
                pairs.for_each(|(result, limb)| (*result, carry) = limb.carrying_mul_add(factor, *result, carry));
            }
            new[row + long.length()] = carry;
        }
    })
}

fn divide(quotient: &mut [u64], dividend: &[u64], divisor: u64) {
    let mut remainder = 0;
    for (result, &limb) in quotient.iter_mut().zip(dividend).rev() {
        *result = ((u128::from(remainder) << 64 | u128::from(limb)) / u128::from(divisor)) as u64;
        remainder = limb.wrapping_sub(result.wrapping_mul(divisor));
    }
}

/// A quotient that is much shorter than the divisor, if the highest limbs settle it, as they nearly always do.
fn short_quotient(dividend: &[u64], divisor: &[u64]) -> Option<UBig> {
    let kept = dividend.len().checked_sub(divisor.len()).filter(|&more| 4 * (more + 3) < divisor.len())? + 3;
    let [dividend, divisor] = [dividend, divisor].map(|limbs| UBig::from_words(&limbs[divisor.len() - kept..]));
    let least = &dividend / (&divisor + 1u8);
    (least == dividend / divisor).then_some(least)
}

/// Horner's rule, on a sum that is only congruent to the limbs so far. A divisor that fits in a cell keeps it in range.
fn remainder(dividend: &[u64], divisor: u64) -> u64 {
    let reduced = |value: u128| u128::from((value % u128::from(divisor)) as u64);
    let base = reduced(1 << 64);
    let square = reduced(base * base);
    let step = |sum: u128, &limb: &u64| (sum >> 64) * square + u128::from(sum as u64) * base + u128::from(limb);
    reduced(dividend.iter().rev().fold(0, step)) as u64
}
