//! The instructions that push and pop frames and choicepoints.

use super::forks::{INSIDE, LOOP, OUTCOME, UNUSUAL};
use super::{Destination, Emitter, Flow, Operator, compare_to, with};
use crate::compile::{EntryId, Label, Orderings, Register, Slot};
use crate::machine::registers::{Area, Field, TRAIL_ENTRY, choice, frame};
use crate::term::{Cell, Tag};

/// The registers that a choicepoint restores just as they were.
const RESTORED: [(Field, i32); 2] = [(Field::Frame, choice::FRAME), (Field::Continuation, choice::CONTINUATION)];

#[inline(always)]
pub fn jump_if<E: Emitter>(e: &mut E, accept: Orderings, key: Register, value: Cell, target: Label) -> Flow<E> {
    let key = e.get(key);
    let holds = compare_to(e, accept, key, value.0);
    e.leave_if(holds, OUTCOME, Destination::Label(target))
}

/// One comparison bounds both the heap and the trail, and notices an interrupt.
#[inline(always)]
pub fn poll<E: Emitter>(e: &mut E) -> Flow<E> {
    let (heap, trail, limit) = (e.read(Field::HeapTop), e.read(Field::TrailTop), e.poll_limit());
    let used = e.compute(Operator::Add, heap, trail);
    let full = e.compare(Orderings::GREATER_OR_EQUAL, used, limit);
    e.hand_over_if(full)
}

/// The end of a new record on top of the stack.
#[inline(always)]
fn reserve<E: Emitter>(e: &mut E, bytes: usize) -> Flow<E, E::Word> {
    let (frame, choice, limit) = (e.read(Field::Frame), e.read(Field::Choice), e.read(Field::StackEnd));
    let top = e.compute(Operator::Maximum, frame, choice);
    let end = with(e, Operator::Add, top, bytes as u64);
    let full = e.compare(Orderings::GREATER, end, limit);
    e.hand_over_if(full)?;
    Ok(end)
}

#[inline(always)]
fn save<E: Emitter>(e: &mut E, record: E::Word, field: Field, offset: i32) {
    let value = e.read(field);
    e.store(Area::Stack, record, offset, value);
}

#[inline(always)]
fn restore<E: Emitter>(e: &mut E, record: E::Word, field: Field, offset: i32) {
    let value = e.load(Area::Stack, record, offset);
    e.write(field, value);
}

/// Makes `choice` the choicepoint that bindings are trailed for.
#[inline(always)]
fn set_boundary<E: Emitter>(e: &mut E, choice: E::Word) {
    let mut top = e.load(Area::Stack, choice, choice::HEAP);
    if e.features().frozen_heap {
        let frozen = e.read(Field::Frozen);
        top = e.compute(Operator::Maximum, top, frozen);
    }
    e.write(Field::Boundary, top);
}

/// Drops what has been built since a choicepoint, frozen or not, unless it is kept.
#[inline(always)]
fn restore_heap<E: Emitter>(e: &mut E, choice: E::Word) -> Flow<E> {
    let mut top = e.load(Area::Stack, choice, choice::HEAP);
    if e.features().frozen_heap {
        let frozen = e.read(Field::Frozen);
        let thaws = e.compare(Orderings::LESS, top, frozen);
        let thaw = inlined!(|e: &mut E| {
            let kept = e.read(Field::Kept);
            let top = e.compute(Operator::Maximum, top, kept);
            e.write(Field::Frozen, top);
            e.write(Field::Boundary, top);
            Ok(top)
        });
        top = e.choose(thaws, UNUSUAL, thaw, |_| Ok(top))?;
    }
    e.write(Field::HeapTop, top);
    Ok(())
}

#[inline(always)]
pub fn allocate<E: Emitter>(e: &mut E, slots: u16) -> Flow<E> {
    let new = reserve(e, frame::size(slots))?;
    save(e, new, Field::Frame, frame::PARENT);
    save(e, new, Field::Continuation, frame::CONTINUATION);
    e.write(Field::Frame, new);
    Ok(())
}

#[inline(always)]
pub fn deallocate<E: Emitter>(e: &mut E) -> Flow<E> {
    let old = e.read(Field::Frame);
    restore(e, old, Field::Continuation, frame::CONTINUATION);
    restore(e, old, Field::Frame, frame::PARENT);
    Ok(())
}

#[inline(always)]
pub fn load_slot<E: Emitter>(e: &mut E, to: Register, slot: Slot) -> Flow<E> {
    let frame = e.read(Field::Frame);
    let value = e.load(Area::Stack, frame, frame::slot(slot.0));
    e.set(to, value);
    Ok(())
}

#[inline(always)]
pub fn store_slot<E: Emitter>(e: &mut E, slot: Slot, from: Register) -> Flow<E> {
    let (frame, value) = (e.read(Field::Frame), e.get(from));
    e.store(Area::Stack, frame, frame::slot(slot.0), value);
    Ok(())
}

#[inline(always)]
pub fn call<E: Emitter>(e: &mut E, target: EntryId, arity: u16, continuation: EntryId) -> E::Left {
    let continuation = e.constant(continuation.0.into());
    e.write(Field::Continuation, continuation);
    e.leave(Destination::Call(target, arity))
}

#[inline(always)]
pub fn proceed<E: Emitter>(e: &mut E) -> E::Left {
    let continuation = e.read(Field::Continuation);
    e.leave(Destination::Entry(continuation))
}

#[inline(always)]
pub fn push_choice<E: Emitter>(e: &mut E, alternative: EntryId, saved: u16) -> Flow<E> {
    let new = reserve(e, choice::size(saved))?;
    set_alternative(e, new, alternative, saved);
    save(e, new, Field::Choice, choice::PREVIOUS);
    save(e, new, Field::TrailTop, choice::TRAIL);
    save(e, new, Field::HeapTop, choice::HEAP);
    for (field, offset) in RESTORED {
        save(e, new, field, offset);
    }
    for number in 0..saved {
        let value = e.get(Register(number));
        e.store(Area::Stack, new, choice::register(number), value);
    }
    let top = e.read(Field::HeapTop);
    e.write(Field::Boundary, top);
    e.write(Field::Choice, new);
    Ok(())
}

#[inline(always)]
fn set_alternative<E: Emitter>(e: &mut E, choice: E::Word, alternative: EntryId, saved: u16) {
    let word = e.constant(choice::alternative(alternative, saved));
    e.store(Area::Stack, choice, choice::ALTERNATIVE, word);
}

#[inline(always)]
pub fn backtrack<E: Emitter>(e: &mut E) -> E::Left {
    let choice = e.read(Field::Choice);
    let word = e.load(Area::Stack, choice, choice::ALTERNATIVE);
    let entry = with(e, Operator::ShiftRight, word, choice::SAVED_BITS.into());
    e.leave(Destination::Entry(entry))
}

/// Goes back to the state of the newest choicepoint, and returns that.
#[inline(always)]
fn resume<E: Emitter>(e: &mut E, saved: u16) -> Flow<E, E::Word> {
    let choice = e.read(Field::Choice);
    let mark = e.load(Area::Stack, choice, choice::TRAIL);
    undo(e, mark)?;
    restore_heap(e, choice)?;
    for (field, offset) in RESTORED {
        restore(e, choice, field, offset);
    }
    for number in 0..saved {
        let value = e.load(Area::Stack, choice, choice::register(number));
        e.set(Register(number), value);
    }
    Ok(choice)
}

#[inline(always)]
pub fn retry<E: Emitter>(e: &mut E, alternative: EntryId, saved: u16) -> Flow<E> {
    let choice = resume(e, saved)?;
    set_alternative(e, choice, alternative, saved);
    Ok(())
}

#[inline(always)]
pub fn trust<E: Emitter>(e: &mut E, saved: u16) -> Flow<E> {
    let choice = resume(e, saved)?;
    let previous = e.load(Area::Stack, choice, choice::PREVIOUS);
    cut_to(e, previous)
}

#[inline(always)]
pub fn get_level<E: Emitter>(e: &mut E, to: Register) -> Flow<E> {
    let choice = e.read(Field::Choice);
    let level = with(e, Operator::Add, choice, Tag::Integer as u64);
    e.set(to, level);
    Ok(())
}

#[inline(always)]
pub fn cut<E: Emitter>(e: &mut E, level: Register) -> Flow<E> {
    let level = e.get(level);
    let (choice, guarded) = (with(e, Operator::Subtract, level, Tag::Integer as u64), e.read(Field::Cleanup));
    let removes_cleanup = e.compare(Orderings::LESS, choice, guarded);
    e.hand_over_if(removes_cleanup)?;
    cut_to(e, choice)
}

#[inline(always)]
fn cut_to<E: Emitter>(e: &mut E, choice: E::Word) -> Flow<E> {
    e.write(Field::Choice, choice);
    set_boundary(e, choice);
    Ok(())
}

#[inline(always)]
pub fn mark<E: Emitter>(e: &mut E, to: Register) -> Flow<E> {
    let (trail, heap) = (e.read(Field::TrailTop), e.read(Field::HeapTop));
    e.set(to, trail);
    e.write(Field::Boundary, heap);
    Ok(())
}

#[inline(always)]
pub fn commit<E: Emitter>(e: &mut E) -> Flow<E> {
    let choice = e.read(Field::Choice);
    set_boundary(e, choice);
    Ok(())
}

#[inline(always)]
pub fn undo_guard<E: Emitter>(e: &mut E, mark: Register) -> Flow<E> {
    let mark = e.get(mark);
    undo(e, mark)?;
    commit(e)
}

#[inline(always)]
fn undo<E: Emitter>(e: &mut E, mark: E::Word) -> Flow<E> {
    let top = e.read(Field::TrailTop);
    let has_entries = e.compare(Orderings::GREATER, top, mark);
    e.when(
        has_entries,
        INSIDE,
        inlined!(|e: &mut E| {
            e.repeat(
                top,
                LOOP,
                inlined!(|e: &mut E, top| {
                    let (variable, old) = (e.load(Area::Trail, top, -16), e.load(Area::Trail, top, -8));
                    e.store(Area::Heap, variable, 0, old);
                    let top = with(e, Operator::Subtract, top, TRAIL_ENTRY as u64);
                    Ok((top, e.compare(Orderings::GREATER, top, mark)))
                }),
            )?;
            e.write(Field::TrailTop, mark);
            // Undoing an assignment may put a value where a variable was.
            e.note_binding();
            Ok(())
        }),
    )
}
