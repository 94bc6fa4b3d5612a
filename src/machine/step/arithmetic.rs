//! Arithmetic on small integers and floats. A small integer `n` is the word `8n + 3`, which most operations use as it is.

use super::forks::{INSIDE, OUTCOME, SHALLOW, UNUSUAL, arm};
use super::terms::{open, push, push_constant};
use super::{Destination, Emitter, Flow, Operator, Tags};
use super::{compare_to, give_up, give_up_if, has_tag, lacks_tag, tag_difference, with};
use crate::compile::{Fork, Label, Operation, Orderings, Register};
use crate::machine::registers::Area;
use crate::term::{Atom, BoxKind, Cell, Tag};

const TAG: u64 = Tag::Integer as u64;
const FLOAT_HEADER: Cell = Cell::box_header(BoxKind::Float, 8);
const EXPONENT: u64 = 0x7ff << 52;

/// Runs `otherwise`, which must leave, unless both words are small integers.
#[inline(always)]
fn unless_integers<E: Emitter>(
    e: &mut E,
    left: E::Word,
    right: E::Word,
    otherwise: impl Fn(&mut E) -> Flow<E>,
) -> Flow<E> {
    let other = match (e.knows(left, Tags::INTEGER), e.knows(right, Tags::INTEGER)) {
        (true, true) => return Ok(()),
        (true, false) => lacks_tag(e, right, Tag::Integer),
        (false, true) => lacks_tag(e, left, Tag::Integer),
        (false, false) => {
            let (left, right) = (tag_difference(e, left, Tag::Integer), tag_difference(e, right, Tag::Integer));
            let tags = e.compute(Operator::Or, left, right);
            e.compare_low_bits(Orderings::NOT_EQUAL, tags)
        }
    };
    e.when(other, UNUSUAL, otherwise)?;
    e.assume(left, Tags::INTEGER);
    e.assume(right, Tags::INTEGER);
    Ok(())
}

/// The value of a float or a small integer.
#[inline(always)]
fn float<E: Emitter>(e: &mut E, term: E::Word, fork: Fork) -> Flow<E, E::Word> {
    let whole = has_tag(e, term, Tag::Integer);
    e.choose(
        whole,
        fork,
        inlined!(|e: &mut E| {
            let value = untagged(e, term);
            Ok(e.integer_to_float(value))
        }),
        inlined!(|e: &mut E| {
            let other = lacks_tag(e, term, Tag::Boxed);
            give_up_if(e, other)?;
            let header = e.load(Area::Heap, term, -(Tag::Boxed as i32));
            let other = compare_to(e, Orderings::NOT_EQUAL, header, FLOAT_HEADER.0);
            give_up_if(e, other)?;
            Ok(e.load(Area::Heap, term, 8 - Tag::Boxed as i32))
        }),
    )
}

#[inline(always)]
fn floats<E: Emitter>(e: &mut E, left: E::Word, right: E::Word) -> Flow<E, (E::Word, E::Word)> {
    Ok((float(e, left, arm(0))?, float(e, right, arm(1))?))
}

#[inline(always)]
fn untagged<E: Emitter>(e: &mut E, word: E::Word) -> E::Word {
    with(e, Operator::ShiftRight, word, Cell::TAG_BITS.into())
}

#[inline(always)]
fn tagged<E: Emitter>(e: &mut E, value: E::Word) -> E::Word {
    let shifted = with(e, Operator::ShiftLeft, value, Cell::TAG_BITS.into());
    with(e, Operator::Add, shifted, TAG)
}

#[inline(always)]
pub fn evaluate<E: Emitter>(e: &mut E, to: Register, from: Register) -> Flow<E> {
    let term = e.get(from);
    unless_integers(e, term, term, give_up)?;
    e.set(to, term);
    Ok(())
}

#[inline(always)]
pub fn order<E: Emitter>(
    e: &mut E,
    left: Register,
    right: Register,
    accept: Orderings,
    fail: Label,
    unknown: Label,
) -> Flow<E> {
    compare_integers(e, left, right, accept, fail, |e, _, _| Err(e.leave(Destination::Label(unknown))))
}

#[inline(always)]
pub fn compare<E: Emitter>(e: &mut E, left: Register, right: Register, accept: Orderings, fail: Label) -> Flow<E> {
    compare_integers(
        e,
        left,
        right,
        accept,
        fail,
        inlined!(|e: &mut E, left, right| {
            let (left, right) = floats(e, left, right)?;
            // Rounding an integer to a float can only turn a difference into a tie, which is then settled exactly.
            let tie = e.compare_floats(Orderings::EQUAL, left, right);
            give_up_if(e, tie)?;
            let holds = e.compare_floats(accept, left, right);
            e.leave_if(holds, INSIDE, Destination::Next)?;
            Err(e.leave(Destination::Label(fail)))
        }),
    )
}

#[inline(always)]
fn compare_integers<E: Emitter>(
    e: &mut E,
    first: Register,
    second: Register,
    accept: Orderings,
    fail: Label,
    otherwise: impl Fn(&mut E, E::Word, E::Word) -> Flow<E>,
) -> Flow<E> {
    let (left, right) = (e.get(first), e.get(second));
    unless_integers(e, left, right, inlined!(|e: &mut E| otherwise(e, left, right)))?;
    let rejected = e.compare(Orderings(Orderings::ANY.0 & !accept.0), left, right);
    e.leave_if(rejected, OUTCOME, Destination::Label(fail))
}

/// Small integers and identical words need no look at the heap or at names.
#[inline(always)]
pub fn rank<E: Emitter>(e: &mut E, to: Register, left: Register, right: Register) -> Flow<E> {
    let (left, right) = (e.get(left), e.get(right));
    let give = inlined!(|e: &mut E, order: Atom| {
        let order = e.constant(Cell::atom(order).0);
        e.set(to, order);
        Err(e.leave(Destination::Next))
    });
    let same = e.compare(Orderings::EQUAL, left, right);
    e.when(same, SHALLOW, |e| give(e, Atom::UNIFY))?;
    unless_integers(e, left, right, give_up)?;
    let less = e.compare(Orderings::LESS, left, right);
    e.when(less, OUTCOME, |e| give(e, Atom::LESS))?;
    give(e, Atom::GREATER)
}

#[inline(always)]
pub fn add_constant<E: Emitter>(e: &mut E, to: Register, left: Register, right: Cell) -> Flow<E> {
    let right = e.constant(right.0);
    compute(e, Operation::Add, to, left, right)
}

#[inline(always)]
pub fn compute_registers<E: Emitter>(
    e: &mut E,
    operation: Operation,
    to: Register,
    left: Register,
    right: Register,
) -> Flow<E> {
    let right = e.get(right);
    compute(e, operation, to, left, right)
}

#[inline(always)]
fn compute<E: Emitter>(e: &mut E, operation: Operation, to: Register, first: Register, right: E::Word) -> Flow<E> {
    let left = e.get(first);
    unless_integers(e, left, right, inlined!(|e: &mut E| compute_floats(e, operation, to, left, right)))?;
    let result = compute_integers(e, operation, left, right)?;
    e.assume(result, Tags::INTEGER);
    e.set(to, result);
    Ok(())
}

#[inline(always)]
fn compute_floats<E: Emitter>(e: &mut E, operation: Operation, to: Register, left: E::Word, right: E::Word) -> Flow<E> {
    let operator = match operation {
        Operation::Add => Operator::FloatAdd,
        Operation::Subtract => Operator::FloatSubtract,
        Operation::Multiply => Operator::FloatMultiply,
        Operation::Divide => Operator::FloatDivide,
        _ => return give_up(e),
    };
    let (left, right) = floats(e, left, right)?;
    let result = e.compute(operator, left, right);
    let exponent = with(e, Operator::And, result, EXPONENT);
    let not_finite = compare_to(e, Orderings::EQUAL, exponent, EXPONENT);
    give_up_if(e, not_finite)?;
    open(e, to, Tag::Boxed)?;
    push_constant(e, FLOAT_HEADER)?;
    push(e, result)?;
    Err(e.leave(Destination::Next))
}

#[inline(always)]
fn compute_integers<E: Emitter>(e: &mut E, operation: Operation, left: E::Word, right: E::Word) -> Flow<E, E::Word> {
    let checked = inlined!(|e: &mut E, operator, left, right| {
        let (result, overflowed) = e.checked(operator, left, right);
        give_up_if(e, overflowed).map(|()| result)
    });
    let require = inlined!(|e: &mut E, rejected, bound: i64| {
        let outside = compare_to(e, rejected, right, Cell::small(bound).0);
        give_up_if(e, outside)
    });
    let times_eight = with(e, Operator::Subtract, right, TAG);
    Ok(match operation {
        Operation::Add => checked(e, Operator::Add, left, times_eight)?,
        Operation::Subtract => checked(e, Operator::Subtract, left, times_eight)?,
        Operation::Multiply => {
            let value = untagged(e, left);
            let product = checked(e, Operator::Multiply, value, times_eight)?;
            with(e, Operator::Add, product, TAG)
        }
        Operation::Divide => return give_up(e).map(|()| left),
        Operation::Quotient | Operation::Remainder | Operation::Modulo => {
            require(e, Orderings::LESS, 1)?;
            let (dividend, divisor) = (untagged(e, left), untagged(e, right));
            let operator = if operation == Operation::Quotient { Operator::Quotient } else { Operator::Remainder };
            let mut value = e.compute(operator, dividend, divisor);
            if operation == Operation::Modulo {
                let sign = with(e, Operator::ShiftRight, value, 63);
                let correction = e.compute(Operator::And, sign, divisor);
                value = e.compute(Operator::Add, value, correction);
            }
            tagged(e, value)
        }
        Operation::ShiftLeft | Operation::ShiftRight => {
            require(e, Orderings::LESS, 0)?;
            require(e, Orderings::GREATER, 63)?;
            let distance = untagged(e, right);
            if operation == Operation::ShiftRight {
                let value = untagged(e, left);
                let value = e.compute(Operator::ShiftRight, value, distance);
                return Ok(tagged(e, value));
            }
            let value = with(e, Operator::Subtract, left, TAG);
            let shifted = e.compute(Operator::ShiftLeft, value, distance);
            let back = e.compute(Operator::ShiftRight, shifted, distance);
            let lost = e.compare(Orderings::NOT_EQUAL, back, value);
            give_up_if(e, lost)?;
            with(e, Operator::Add, shifted, TAG)
        }
        Operation::And => e.compute(Operator::And, left, right),
        Operation::Or => e.compute(Operator::Or, left, right),
        Operation::Xor => e.compute(Operator::Xor, left, times_eight),
        Operation::Minimum => e.compute(Operator::Minimum, left, right),
        Operation::Maximum => e.compute(Operator::Maximum, left, right),
        Operation::Negate | Operation::Absolute => {
            let twice_tag = e.constant(2 * TAG);
            let negated = checked(e, Operator::Subtract, twice_tag, left)?;
            if operation == Operation::Negate { negated } else { e.compute(Operator::Maximum, left, negated) }
        }
    })
}
