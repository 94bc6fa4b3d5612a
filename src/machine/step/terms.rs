//! The instructions that move and build terms.

use super::{Emitter, Flow, Operator, Tags, with};
use crate::compile::Register;
use crate::machine::registers::{Area, Field};
use crate::term::{Cell, Tag};

#[inline(always)]
pub fn copy<E: Emitter>(e: &mut E, to: Register, from: Register) -> Flow<E> {
    let value = e.get(from);
    e.set(to, value);
    Ok(())
}

#[inline(always)]
pub fn constant<E: Emitter>(e: &mut E, to: Register, value: Cell) -> Flow<E> {
    let value = e.constant(value.0);
    e.set(to, value);
    Ok(())
}

#[inline(always)]
pub fn load<E: Emitter>(e: &mut E, to: Register, from: Register, offset: i32) -> Flow<E> {
    let term = e.get(from);
    let argument = e.load(Area::Heap, term, offset);
    e.set(to, argument);
    Ok(())
}

#[inline(always)]
pub fn open<E: Emitter>(e: &mut E, to: Register, tag: Tag) -> Flow<E> {
    let top = e.read(Field::HeapTop);
    let term = with(e, Operator::Add, top, tag as u64);
    e.assume(term, Tags::of(tag));
    e.set(to, term);
    Ok(())
}

/// The last poll left room for all that a piece of code can push.
#[inline(always)]
pub fn push<E: Emitter>(e: &mut E, value: E::Word) -> Flow<E> {
    let top = e.read(Field::HeapTop);
    e.store(Area::Heap, top, 0, value);
    let top = with(e, Operator::Add, top, 8);
    e.write(Field::HeapTop, top);
    Ok(())
}

#[inline(always)]
pub fn push_register<E: Emitter>(e: &mut E, from: Register) -> Flow<E> {
    let value = e.get(from);
    push(e, value)
}

#[inline(always)]
pub fn push_constant<E: Emitter>(e: &mut E, value: Cell) -> Flow<E> {
    let value = e.constant(value.0);
    push(e, value)
}

#[inline(always)]
pub fn push_next<E: Emitter>(e: &mut E, tag: Tag) -> Flow<E> {
    let top = e.read(Field::HeapTop);
    let term = with(e, Operator::Add, top, 8 + tag as u64);
    push(e, term)
}

#[inline(always)]
pub fn push_variable<E: Emitter>(e: &mut E, to: Register) -> Flow<E> {
    let variable = e.read(Field::HeapTop);
    e.assume(variable, Tags::UNBOUND);
    e.set(to, variable);
    push(e, variable)
}
