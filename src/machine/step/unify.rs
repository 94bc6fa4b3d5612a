//! The instructions that follow bindings and make them.

use super::forks::{Following, LEFT, OUTCOME, RIGHT, SHALLOW, TRAILS, UNUSUAL, VALUE, pair};
use super::{Destination, Emitter, Flow, Operator, Tags};
use super::{arity_in, compare_to, give_up, give_up_if, has_any_tag, has_tag, lacks_tag, nth_argument, with};
use crate::compile::{Label, Orderings, Register};
use crate::machine::registers::{Area, Field, TRAIL_ENTRY};
use crate::machine::unify::UNIFIED_ARGUMENTS;
use crate::term::{Cell, Functor, Tag};

#[inline(always)]
pub fn resolve_register<E: Emitter>(e: &mut E, to: Register, from: Register) -> Flow<E> {
    let term = e.get(from);
    let term = resolve(e, term, LEFT)?;
    e.set(to, term);
    Ok(())
}

/// Follows bindings to a value or an unbound variable.
#[inline(always)]
fn resolve<E: Emitter>(e: &mut E, term: E::Word, forks: Following) -> Flow<E, E::Word> {
    let resolved = Tags::VARIABLE.others().or(Tags::UNBOUND);
    if e.knows(term, resolved) {
        return Ok(term);
    }
    let is_variable = has_tag(e, term, Tag::Variable);
    // Most variables lead straight to a value, which takes the fewest tests.
    let rest_of_chain = inlined!(|e: &mut E, second| {
        e.repeat(
            second,
            forks.goes_on,
            inlined!(|e: &mut E, variable| {
                let value = e.load(Area::Heap, variable, 0);
                let is_variable = has_tag(e, value, Tag::Variable);
                let moved = |e: &mut E| Ok(e.compute(Operator::Xor, value, variable));
                let moved = e.choose(is_variable, forks.is_unbound, moved, |e| Ok(e.constant(0)))?;
                Ok((value, compare_to(e, Orderings::NOT_EQUAL, moved, 0)))
            }),
        )
    });
    let value_of = inlined!(|e: &mut E| {
        let value = e.load(Area::Heap, term, 0);
        let is_variable = has_tag(e, value, Tag::Variable);
        let further = inlined!(|e: &mut E| {
            let moved = e.compare(Orderings::NOT_EQUAL, value, term);
            e.choose(moved, forks.goes_on, inlined!(|e: &mut E| rest_of_chain(e, value)), |_| Ok(value))
        });
        e.choose(is_variable, forks.is_unbound, further, |_| Ok(value))
    });
    let term = e.choose(is_variable, forks.is_variable, value_of, |_| Ok(term))?;
    e.assume(term, resolved);
    Ok(term)
}

/// Follows bindings to a value. At an unbound variable it runs `unbound`, which must leave.
#[inline(always)]
pub fn follow<E: Emitter>(
    e: &mut E,
    term: E::Word,
    forks: Following,
    unbound: impl Fn(&mut E, E::Word) -> Flow<E>,
) -> Flow<E, E::Word> {
    if e.knows(term, Tags::UNBOUND) {
        unbound(e, term)?;
    }
    let is_variable = has_tag(e, term, Tag::Variable);
    let chain = inlined!(|e: &mut E| {
        e.repeat(
            term,
            forks.goes_on,
            inlined!(|e: &mut E, variable| {
                let value = e.load(Area::Heap, variable, 0);
                let same = e.compare(Orderings::EQUAL, value, variable);
                e.when(
                    same,
                    forks.is_unbound,
                    inlined!(|e: &mut E| {
                        e.assume(variable, Tags::UNBOUND);
                        unbound(e, variable)
                    }),
                )?;
                Ok((value, has_tag(e, value, Tag::Variable)))
            }),
        )
    });
    e.choose(is_variable, forks.is_variable, chain, |_| Ok(term))
}

#[inline(always)]
pub fn bind_register<E: Emitter>(e: &mut E, variable: Register, value: Register) -> Flow<E> {
    let (variable, value) = (e.get(variable), e.get(value));
    bind(e, variable, value)
}

#[inline(always)]
fn bind<E: Emitter>(e: &mut E, variable: E::Word, value: E::Word) -> Flow<E> {
    if e.features().attributes {
        // The last cell of the heap has no next one, and stands in for it.
        let (top, next) = (e.read(Field::HeapTop), with(e, Operator::Add, variable, 16));
        let end = e.compute(Operator::Minimum, next, top);
        let next = e.load(Area::Heap, end, -8);
        let is_attributed = compare_to(e, Orderings::EQUAL, next, Cell::ATTRIBUTES.0);
        give_up_if(e, is_attributed)?;
    }
    let boundary = e.read(Field::Boundary);
    let old = e.compare(Orderings::LESS, variable, boundary);
    e.when(
        old,
        TRAILS,
        inlined!(|e: &mut E| {
            let top = e.read(Field::TrailTop);
            e.store(Area::Trail, top, 0, variable);
            e.store(Area::Trail, top, 8, variable);
            let top = with(e, Operator::Add, top, TRAIL_ENTRY as u64);
            e.write(Field::TrailTop, top);
            Ok(())
        }),
    )?;
    e.store(Area::Heap, variable, 0, value);
    e.note_binding();
    Ok(())
}

#[inline(always)]
fn bind_and_go_on<E: Emitter>(e: &mut E, variable: E::Word, value: E::Word) -> Flow<E> {
    bind(e, variable, value)?;
    Err(e.leave(Destination::Next))
}

#[inline(always)]
pub fn set_and_leave<E: Emitter>(
    e: &mut E,
    register: Register,
    value: E::Word,
    destination: Destination<E::Word>,
) -> Flow<E> {
    e.set(register, value);
    Err(e.leave(destination))
}

/// Follows bindings to a value that `differs` does not hold of, or else fails.
#[inline(always)]
fn expect<E: Emitter>(
    e: &mut E,
    term: E::Word,
    differs: impl Fn(&mut E, E::Word) -> E::Test,
    unbound: impl Fn(&mut E, E::Word) -> Flow<E> + Copy,
    fail: Label,
) -> Flow<E, E::Word> {
    let carefully = inlined!(|e: &mut E| {
        let term = follow(e, term, LEFT, unbound)?;
        let differs = differs(e, term);
        e.leave_if(differs, OUTCOME, Destination::Label(fail)).map(|()| term)
    });
    // Looking for the value first is of use only if the term is sometimes that value and sometimes a variable.
    if !e.may_go(UNUSUAL, false) || e.knows(term, Tags::VARIABLE) {
        return carefully(e);
    }
    let differs = differs(e, term);
    if e.knows(term, Tags::VARIABLE.others()) {
        return e.leave_if(differs, UNUSUAL, Destination::Label(fail)).map(|()| term);
    }
    e.choose(differs, UNUSUAL, carefully, |_| Ok(term))
}

#[inline(always)]
pub fn get_constant<E: Emitter>(e: &mut E, from: Register, value: Cell, fail: Label) -> Flow<E> {
    let (term, value) = (e.get(from), e.constant(value.0));
    let differs = |e: &mut E, term| e.compare(Orderings::NOT_EQUAL, term, value);
    expect(e, term, differs, inlined!(|e: &mut E, variable| bind_and_go_on(e, variable, value)), fail).map(drop)
}

/// Resolves `from` into `to`, and goes on only if it has `tag`.
#[inline(always)]
fn expect_tag<E: Emitter>(
    e: &mut E,
    tag: Tag,
    [to, from]: [Register; 2],
    on_variable: Label,
    fail: Label,
) -> Flow<E, E::Word> {
    let term = e.get(from);
    let unbound = inlined!(|e: &mut E, variable| set_and_leave(e, to, variable, Destination::Label(on_variable)));
    let term = expect(e, term, |e, term| lacks_tag(e, term, tag), unbound, fail)?;
    e.set(to, term);
    Ok(term)
}

#[inline(always)]
pub fn get_list<E: Emitter>(
    e: &mut E,
    [to, from, head, tail]: [Register; 4],
    on_variable: Label,
    fail: Label,
) -> Flow<E> {
    let list = expect_tag(e, Tag::List, [to, from], on_variable, fail)?;
    let (first, rest) = (e.load(Area::Heap, list, -2), e.load(Area::Heap, list, 6));
    e.set(head, first);
    e.set(tail, rest);
    Ok(())
}

#[inline(always)]
pub fn get_compound<E: Emitter>(
    e: &mut E,
    registers: [Register; 2],
    functor: Functor,
    on_variable: Label,
    fail: Label,
) -> Flow<E> {
    let term = expect_tag(e, Tag::Compound, registers, on_variable, fail)?;
    let header = e.load(Area::Heap, term, -1);
    let differs = compare_to(e, Orderings::NOT_EQUAL, header, functor.cell().0);
    e.leave_if(differs, SHALLOW, Destination::Label(fail))
}

#[inline(always)]
pub fn unify<E: Emitter>(e: &mut E, [left, right]: [Register; 2], undoes: bool, fail: Label) -> Flow<E> {
    let (left, right) = (e.get(left), e.get(right));
    let right = follow(
        e,
        right,
        RIGHT,
        inlined!(|e: &mut E, variable| {
            let value = follow(
                e,
                left,
                VALUE,
                inlined!(|e: &mut E, other| {
                    // Binding the newer variable seldom needs trailing. Binding one to itself does no harm.
                    let (newer, older) =
                        (e.compute(Operator::Maximum, variable, other), e.compute(Operator::Minimum, variable, other));
                    bind_and_go_on(e, newer, older)
                }),
            )?;
            bind_and_go_on(e, variable, value)
        }),
    )?;
    let left = follow(e, left, LEFT, inlined!(|e: &mut E, variable| bind_and_go_on(e, variable, right)))?;
    compare_words(e, left, right, Destination::Next, Destination::Label(fail))?;
    if undoes {
        return give_up(e);
    }
    unify_arguments(e, left, right, Destination::Label(fail))
}

/// Unifies two terms of one tag, as long as no pair of arguments has arguments of its own.
#[inline(always)]
fn unify_arguments<E: Emitter>(e: &mut E, left: E::Word, right: E::Word, fail: Destination<E::Word>) -> Flow<E> {
    let other = lacks_tag(e, left, Tag::Compound);
    give_up_if(e, other)?;
    let (header, other_header) = (e.load(Area::Heap, left, -1), e.load(Area::Heap, right, -1));
    let differ = e.compare(Orderings::NOT_EQUAL, header, other_header);
    e.leave_if(differ, UNUSUAL, fail)?;
    let arity = arity_in(e, header);
    let is_wide = compare_to(e, Orderings::GREATER, arity, Cell::count(UNIFIED_ARGUMENTS).0);
    give_up_if(e, is_wide)?;
    // The loop binds, so what is known on the way in must hold on the way round too.
    e.note_binding();
    let unify_pair = inlined!(|e: &mut E, this, that| {
        let (this_is_unbound, that_is_unbound) = (has_tag(e, this, Tag::Variable), has_tag(e, that, Tag::Variable));
        let newer = e.compute(Operator::Maximum, this, that);
        let either = inlined!(|e: &mut E| e.choose(that_is_unbound, pair::BOTH, |_| Ok(newer), |_| Ok(this)));
        let neither = inlined!(|e: &mut E| {
            let is_shallow = has_any_tag(e, this, Tags::IMMEDIATE);
            e.leave_if(is_shallow, pair::SHALLOW, fail)?;
            give_up(e).map(|()| that)
        });
        let second = inlined!(|e: &mut E| e.choose(that_is_unbound, pair::SECOND, |_| Ok(that), neither));
        let variable = e.choose(this_is_unbound, pair::FIRST, either, second)?;
        let both = e.compute(Operator::Xor, this, that);
        let value = e.compute(Operator::Xor, both, variable);
        bind(e, variable, value)
    });
    let next = inlined!(|e: &mut E, number| {
        let (this, that) = (nth_argument(e, left, number), nth_argument(e, right, number));
        let (this, that) = (resolve(e, this, VALUE)?, resolve(e, that, VALUE)?);
        let differ = e.compare(Orderings::NOT_EQUAL, this, that);
        e.when(differ, pair::DIFFER, inlined!(|e: &mut E| unify_pair(e, this, that)))?;
        let number = with(e, Operator::Subtract, number, 8);
        Ok((number, compare_to(e, Orderings::GREATER, number, Cell::small(0).0)))
    });
    e.repeat(arity, pair::MORE, next).map(drop)
}

/// Goes to `same` or `differ` if two resolved words show which, and otherwise goes on: they have one tag.
#[inline(always)]
pub fn compare_words<E: Emitter>(
    e: &mut E,
    left: E::Word,
    right: E::Word,
    same: Destination<E::Word>,
    differ: Destination<E::Word>,
) -> Flow<E> {
    let (equal, shallow) = (e.compare(Orderings::EQUAL, left, right), Tags::IMMEDIATE.or(Tags::VARIABLE));
    e.leave_if(equal, OUTCOME, same)?;
    if e.knows(right, shallow) {
        return Err(e.leave(differ));
    }
    let is_shallow = has_any_tag(e, left, shallow);
    e.leave_if(is_shallow, SHALLOW, differ)?;
    let difference = e.compute(Operator::Xor, left, right);
    let unlike = e.compare_low_bits(Orderings::NOT_EQUAL, difference);
    e.leave_if(unlike, UNUSUAL, differ)
}
