//! The instructions that look at terms and bind nothing.

use super::forks::{CLASH, HARD, INSIDE, LEFT, LOOP, OUTCOME, RIGHT, SHALLOW, UNUSUAL, arm};
use super::unify::{compare_words, follow, set_and_leave};
use super::{Destination, Emitter, Flow, Operator, Tags};
use super::{
    arity_in, bit_of_set, compare_to, give_up, give_up_if, has_any_tag, has_tag, lacks_tag, nth_argument, with,
};
use crate::compile::{Label, Orderings, Register, Types};
use crate::machine::registers::{Area, root};
use crate::machine::unify::GLANCED_ARGUMENTS;
use crate::term::{Atom, Cell, Tag};

#[inline(always)]
pub fn switch<E: Emitter>(e: &mut E, register: Register, key: Register, on_variable: Label, on_list: Label) -> Flow<E> {
    let mut term = e.get(register);
    // A variable that comes as a surprise matches no arm.
    if e.may_go(LEFT.is_variable, true) {
        term = follow(
            e,
            term,
            LEFT,
            inlined!(|e: &mut E, variable| set_and_leave(e, register, variable, Destination::Label(on_variable))),
        )?;
        e.set(register, term);
    }
    let by_value = inlined!(|e: &mut E| {
        e.observe(INSIDE, |e| has_tag(e, term, Tag::Atom));
        set_and_leave(e, key, term, Destination::Next)
    });
    let by_header = inlined!(|e: &mut E, tag: Tag| {
        let header = e.load(Area::Heap, term, -(tag as i32));
        set_and_leave(e, key, header, Destination::Next)
    });
    on_tag(e, term, Tag::List, inlined!(|e: &mut E| Err(e.leave(Destination::Label(on_list)))))?;
    on_tag(e, term, Tag::Compound, |e| by_header(e, Tag::Compound))?;
    if e.may_go(INSIDE, true) || e.may_go(INSIDE, false) {
        let immediate = match (e.may_go(INSIDE, true), e.may_go(INSIDE, false)) {
            (true, false) => has_tag(e, term, Tag::Atom),
            (false, true) => has_tag(e, term, Tag::Integer),
            _ => has_any_tag(e, term, Tags::IMMEDIATE),
        };
        e.when(immediate, SHALLOW, by_value)?;
    }
    on_tag(e, term, Tag::Boxed, |e| by_header(e, Tag::Boxed))?;
    Err(e.leave(Destination::Interpreter))
}

/// One arm of a dispatch on a tag. An arm that has never run is not even tested for.
#[inline(always)]
fn on_tag<E: Emitter>(e: &mut E, term: E::Word, tag: Tag, then: impl Fn(&mut E) -> Flow<E>) -> Flow<E> {
    if !e.may_go(arm(tag as u8), true) {
        return Ok(());
    }
    let found = has_tag(e, term, tag);
    e.when(found, arm(tag as u8), then)
}

#[inline(always)]
pub fn jump_if_clash<E: Emitter>(e: &mut E, left: Register, right: Register, target: Label) -> Flow<E> {
    let (left, right, target) = (e.get(left), e.get(right), Destination::Label(target));
    let go_on = inlined!(|e: &mut E, _| Err(e.leave(Destination::Next)));
    let (left, right) = (follow(e, left, LEFT, go_on)?, follow(e, right, RIGHT, go_on)?);
    let same = e.compare(Orderings::EQUAL, left, right);
    e.leave_if(same, OUTCOME, Destination::Next)?;
    let immediate = has_any_tag(e, left, Tags::IMMEDIATE);
    e.leave_if(immediate, SHALLOW, target)?;
    let difference = e.compute(Operator::Xor, left, right);
    let unlike = e.compare_low_bits(Orderings::NOT_EQUAL, difference);
    e.leave_if(unlike, UNUSUAL, target)?;
    let other = lacks_tag(e, left, Tag::Compound);
    e.leave_if(other, INSIDE, Destination::Next)?;
    let (header, other_header) = (e.load(Area::Heap, left, -1), e.load(Area::Heap, right, -1));
    let differ = e.compare(Orderings::NOT_EQUAL, header, other_header);
    e.leave_if(differ, HARD, target)?;
    let (arity, most) = (arity_in(e, header), e.constant(Cell::small(GLANCED_ARGUMENTS as i64).0));
    let last = e.compute(Operator::Minimum, arity, most);
    e.repeat(
        last,
        LOOP,
        inlined!(|e: &mut E, number| {
            let (this, that) = (nth_argument(e, left, number), nth_argument(e, right, number));
            let (first, second) = (bit_of_set(e, this, Tags::IMMEDIATE.0), bit_of_set(e, that, Tags::IMMEDIATE.0));
            let (both, difference) = (e.compute(Operator::And, first, second), e.compute(Operator::Xor, this, that));
            let evidence = e.compute(Operator::Multiply, both, difference);
            let clash = compare_to(e, Orderings::NOT_EQUAL, evidence, 0);
            e.leave_if(clash, CLASH, target)?;
            let number = with(e, Operator::Subtract, number, 8);
            Ok((number, compare_to(e, Orderings::GREATER, number, Cell::small(0).0)))
        }),
    )?;
    Ok(())
}

#[inline(always)]
pub fn test_identical<E: Emitter>(e: &mut E, left: Register, right: Register, wanted: bool, fail: Label) -> Flow<E> {
    let (left, right, fail) = (e.get(left), e.get(right), Destination::Label(fail));
    let (if_same, otherwise) = if wanted { (Destination::Next, fail) } else { (fail, Destination::Next) };
    compare_words(e, left, right, if_same, otherwise)?;
    give_up(e)
}

#[inline(always)]
pub fn test_woken<E: Emitter>(e: &mut E, fail: Label) -> Flow<E> {
    let bottom = e.constant(0);
    let pending = e.load(Area::Heap, bottom, 8 * root::PENDING as i32);
    let none = compare_to(e, Orderings::EQUAL, pending, Cell::NIL.0);
    e.leave_if(none, OUTCOME, Destination::Label(fail))
}

#[inline(always)]
pub fn test_type<E: Emitter>(e: &mut E, from: Register, types: Types, fail: Label) -> Flow<E> {
    let term = e.get(from);
    let other = match types {
        _ if types == Types::UNBOUND => lacks_tag(e, term, Tag::Variable),
        _ if types == Types::BOUND => has_tag(e, term, Tag::Variable),
        _ => has_any_tag(e, term, Tags::of_bits(types.tags).others()),
    };
    e.leave_if(other, OUTCOME, Destination::Label(fail))?;
    if types.boxes == Types::ALL_BOXES {
        return Ok(());
    }
    let boxed = has_tag(e, term, Tag::Boxed);
    e.when(
        boxed,
        UNUSUAL,
        inlined!(|e: &mut E| {
            let header = e.load(Area::Heap, term, -(Tag::Boxed as i32));
            let kind = with(e, Operator::ShiftRight, header, 4);
            let accepted = bit_of_set(e, kind, types.boxes);
            let other = compare_to(e, Orderings::EQUAL, accepted, 0);
            e.leave_if(other, INSIDE, Destination::Label(fail))
        }),
    )
}

#[inline(always)]
pub fn decompose<E: Emitter>(e: &mut E, name: Register, arity: Register, term: Register) -> Flow<E> {
    let term = e.get(term);
    let give = inlined!(|e: &mut E, own_name, own_arity| {
        e.assume(own_arity, Tags::INTEGER);
        e.set(name, own_name);
        e.set(arity, own_arity);
        Err(e.leave(Destination::Next))
    });
    on_tag(
        e,
        term,
        Tag::Compound,
        inlined!(|e: &mut E| {
            let header = e.load(Area::Heap, term, -1);
            let index = with(e, Operator::ShiftRight, header, 32);
            let untagged = with(e, Operator::ShiftLeft, index, Cell::TAG_BITS.into());
            let (own_name, own_arity) = (with(e, Operator::Add, untagged, Tag::Atom as u64), arity_in(e, header));
            e.assume(own_name, Tags::of(Tag::Atom));
            give(e, own_name, own_arity)
        }),
    )?;
    on_tag(
        e,
        term,
        Tag::List,
        inlined!(|e: &mut E| {
            let (dot, two) = (e.constant(Cell::atom(Atom::DOT).0), e.constant(Cell::small(2).0));
            give(e, dot, two)
        }),
    )?;
    let other = has_any_tag(e, term, Tags::IMMEDIATE.or(Tags::of(Tag::Boxed)).others());
    e.hand_over_if(other)?;
    let zero = e.constant(Cell::small(0).0);
    give(e, term, zero)
}

#[inline(always)]
pub fn argument<E: Emitter>(e: &mut E, to: Register, number: Register, term: Register, fail: Label) -> Flow<E> {
    let (number, term) = (e.get(number), e.get(term));
    let other = lacks_tag(e, number, Tag::Integer);
    e.hand_over_if(other)?;
    let below = compare_to(e, Orderings::LESS, number, Cell::small(1).0);
    give_up_if(e, below)?;
    let other = lacks_tag(e, term, Tag::Compound);
    give_up_if(e, other)?;
    let header = e.load(Area::Heap, term, -1);
    let arity = arity_in(e, header);
    let beyond = e.compare(Orderings::GREATER, number, arity);
    e.leave_if(beyond, OUTCOME, Destination::Label(fail))?;
    let argument = nth_argument(e, term, number);
    e.set(to, argument);
    Ok(())
}
