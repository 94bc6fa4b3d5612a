//! What each instruction does: the only place where that is written.
//!
//! [`step`] is generic over an [`Emitter`]. The interpreter's does each operation at once, and the native tier's emits
//! it, so the two cannot disagree. Only fast paths are here. A hard case leaves for `Machine::execute`, which starts
//! the instruction again, so every check comes before any effect.

/// A closure that is too large to be inlined unasked. A call to it would force the evaluator out of the processor's registers.
macro_rules! inlined {
    ($($closure:tt)*) => {
        std::convert::identity(#[inline(always)] $($closure)*)
    };
}

mod arithmetic;
mod control;
mod emitter;
mod forks;
mod inspect;
mod terms;
mod unify;

pub use emitter::{Destination, Emitter, Features, Flow, Operator, Tags};

use super::registers::Area;
use crate::compile::{Instruction, Orderings};
use crate::term::{Cell, Tag};

/// Makes [`step`], and also a function for each kind of instruction, so that the interpreter can run them back to back.
macro_rules! instructions {
    ($e:ident; $($name:ident { $($fields:tt)* } => $meaning:expr,)*) => {
        #[inline(always)]
        pub fn step<E: Emitter>(e: &mut E, instruction: &Instruction) -> Flow<E> {
            match instruction {
                $(Instruction::$name { .. } => only::$name(e, instruction),)*
            }
        }

        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Kind { $($name),* }

        impl Kind {
            pub fn of(instruction: &Instruction) -> Kind {
                match instruction {
                    $(Instruction::$name { .. } => Kind::$name,)*
                }
            }
        }

        /// Each must be given an instruction of its own kind.
        #[expect(non_snake_case)]
        pub mod only {
            use super::*;

            $(#[inline(always)]
            pub fn $name<E: Emitter>($e: &mut E, instruction: &Instruction) -> Flow<E> {
                let Instruction::$name { $($fields)* } = *instruction else { unreachable!() };
                $meaning
            })*
        }
    };
}

instructions! { e;
    Move { to, from } => terms::copy(e, to, from),
    Constant { to, value } => terms::constant(e, to, value),
    Load { to, from, offset } => terms::load(e, to, from, offset),
    LoadSlot { to, slot } => control::load_slot(e, to, slot),
    StoreSlot { slot, from } => control::store_slot(e, slot, from),
    Resolve { to, from } => unify::resolve_register(e, to, from),

    Open { to, tag } => terms::open(e, to, tag),
    OpenCompound { to, functor } => terms::open(e, to, Tag::Compound).and(terms::push_constant(e, functor.cell())),
    Push { from } => terms::push_register(e, from),
    PushConstant { value } => terms::push_constant(e, value),
    PushNext { tag } => terms::push_next(e, tag),
    PushVariable { to } => terms::push_variable(e, to),

    GetConstant { from, value, fail } => unify::get_constant(e, from, value, fail),
    GetList { to, from, head, tail, on_variable, fail } => unify::get_list(e, [to, from, head, tail], on_variable, fail),
    GetCompound { to, from, functor, on_variable, fail } => unify::get_compound(e, [to, from], functor, on_variable, fail),
    Bind { variable, value } => unify::bind_register(e, variable, value),
    Unify { left, right, undoes, fail } => unify::unify(e, [left, right], undoes, fail),

    TestType { from, types, fail } => inspect::test_type(e, from, types, fail),
    TestWoken { fail } => inspect::test_woken(e, fail),
    TestIdentical { left, right, wanted, fail } => inspect::test_identical(e, left, right, wanted, fail),
    Decompose { name, arity, term } => inspect::decompose(e, name, arity, term),
    Argument { to, number, term, fail } => inspect::argument(e, to, number, term, fail),
    Switch { term, key, on_variable, on_list } => inspect::switch(e, term, key, on_variable, on_list),
    JumpIfClash { left, right, target } => inspect::jump_if_clash(e, left, right, target),
    JumpIfEqual { key, value, target } => control::jump_if(e, Orderings::EQUAL, key, value, target),
    JumpIfBelow { key, value, target } => control::jump_if(e, Orderings::LESS, key, value, target),
    Jump { target } => Err(e.leave(Destination::Label(target))),

    Evaluate { to, from } => arithmetic::evaluate(e, to, from),
    AddConstant { to, left, right } => arithmetic::add_constant(e, to, left, right),
    Compute { operation, to, left, right } => arithmetic::compute_registers(e, operation, to, left, right),
    Compare { left, right, accept, fail } => arithmetic::compare(e, left, right, accept, fail),
    Order { left, right, accept, fail, unknown } => arithmetic::order(e, left, right, accept, fail, unknown),
    Rank { to, left, right } => arithmetic::rank(e, to, left, right),

    Literal { .. } => give_up(e),
    Apply { .. } => give_up(e),
    Builtin { .. } => give_up(e),
    Control { .. } => Err(e.leave(Destination::Interpreter)),

    Poll { .. } => control::poll(e),
    Allocate { slots } => control::allocate(e, slots),
    Deallocate {} => control::deallocate(e),
    Call { target, arity, continuation } => Err(control::call(e, target, arity, continuation)),
    Execute { target, arity } => Err(e.leave(Destination::Call(target, arity))),
    Proceed {} => Err(control::proceed(e)),
    Fail {} => Err(control::backtrack(e)),

    Try { alternative, saved } => control::push_choice(e, alternative, saved),
    Retry { alternative, saved } => control::retry(e, alternative, saved),
    Trust { saved } => control::trust(e, saved),
    GetLevel { to } => control::get_level(e, to),
    Cut { level } => control::cut(e, level),
    Mark { to } => control::mark(e, to),
    Undo { mark } => control::undo_guard(e, mark),
    Commit {} => control::commit(e),
}

/// Has the machine do the instruction.
#[inline(always)]
fn give_up<E: Emitter>(e: &mut E) -> Flow<E> {
    Err(e.leave(Destination::Runtime))
}

#[inline(always)]
fn give_up_if<E: Emitter>(e: &mut E, test: E::Test) -> Flow<E> {
    e.when(test, forks::HARD, give_up)
}

/// An operation whose right operand is a constant.
#[inline(always)]
fn with<E: Emitter>(e: &mut E, operator: Operator, left: E::Word, right: u64) -> E::Word {
    let right = e.constant(right);
    e.compute(operator, left, right)
}

#[inline(always)]
fn compare_to<E: Emitter>(e: &mut E, accept: Orderings, left: E::Word, right: u64) -> E::Test {
    let right = e.constant(right);
    e.compare(accept, left, right)
}

/// A word whose low three bits are 0 exactly if `word` has `tag`.
#[inline(always)]
fn tag_difference<E: Emitter>(e: &mut E, word: E::Word, tag: Tag) -> E::Word {
    with(e, Operator::Add, word, (tag as u64).wrapping_neg() & Cell::TAG_MASK)
}

#[inline(always)]
fn test_tag<E: Emitter>(e: &mut E, accept: Orderings, word: E::Word, tag: Tag) -> E::Test {
    let difference = tag_difference(e, word, tag);
    e.compare_low_bits(accept, difference)
}

#[inline(always)]
fn has_tag<E: Emitter>(e: &mut E, word: E::Word, tag: Tag) -> E::Test {
    e.test_tags(word, Tags::of(tag), |e| test_tag(e, Orderings::EQUAL, word, tag))
}

#[inline(always)]
fn lacks_tag<E: Emitter>(e: &mut E, word: E::Word, tag: Tag) -> E::Test {
    e.test_tags(word, Tags::of(tag).others(), |e| test_tag(e, Orderings::NOT_EQUAL, word, tag))
}

#[inline(always)]
fn has_any_tag<E: Emitter>(e: &mut E, word: E::Word, tags: Tags) -> E::Test {
    e.test_tags(word, tags, |e| {
        let bit = bit_of_set(e, word, tags.0);
        compare_to(e, Orderings::NOT_EQUAL, bit, 0)
    })
}

/// The bit of `set` that the low three bits of `word` number.
#[inline(always)]
fn bit_of_set<E: Emitter>(e: &mut E, word: E::Word, set: u8) -> E::Word {
    // Repeating the set in every byte makes the next three bits of the distance irrelevant.
    let set = e.constant(u64::from_ne_bytes([set; 8]));
    let shifted = e.compute(Operator::ShiftRight, set, word);
    with(e, Operator::And, shifted, 1)
}

/// `number` is a small integer, from 1 to the arity of the compound `term`.
#[inline(always)]
fn nth_argument<E: Emitter>(e: &mut E, term: E::Word, number: E::Word) -> E::Word {
    let at = e.compute(Operator::Add, term, number);
    e.load(Area::Heap, at, -(Tag::Compound as i32 + Tag::Integer as i32))
}

/// A functor's low half is its arity times 16, plus a tag that halves to an integer's.
#[inline(always)]
fn arity_in<E: Emitter>(e: &mut E, header: E::Word) -> E::Word {
    let low_half = with(e, Operator::And, header, u32::MAX.into());
    with(e, Operator::ShiftRight, low_half, 1)
}
