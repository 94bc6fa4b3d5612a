//! Going from Rust into native code, and from there back into Rust.
#![allow(unsafe_code)]

use crate::compile::Instruction;
use crate::machine::Machine;
use crate::machine::entries::Address;
use crate::machine::execute::Next;
use crate::machine::registers::Registers;
use crate::term::{Cell, Terms};

/// Runs the current entry's native code. Returns where to interpret from, unless that is the start of an entry.
pub fn enter(machine: &mut Machine, trampoline: usize) -> Option<Address> {
    machine.lend();
    let target = machine.entries.natives[machine.registers.entry];
    let pointer = std::ptr::from_mut(machine);
    // SAFETY: the trampoline was compiled with this signature, and is in place before any entry is native. Native code
    // is `step` over the areas that `lend` has just described, and reaches the machine only through `pointer`.
    let resume = unsafe {
        (*pointer).registers.machine = pointer.expose_provenance();
        let trampoline = std::mem::transmute::<usize, extern "C" fn(*mut Registers, usize) -> usize>(trampoline);
        trampoline(&raw mut *(*pointer).registers, target)
    };
    // SAFETY: native code stores the top of the heap before it returns.
    unsafe { machine.take_back(machine.registers.heap_top) };
    (resume != 0).then_some(Address(resume))
}

/// The instruction at which native code has just handed over.
pub fn instruction_at<'a>(exit: Address) -> &'a Instruction {
    // SAFETY: code is freed only in a poll, and none has run since.
    unsafe { &(*exit.pointer()).instruction }
}

/// Does one instruction for native code. Returns how many instructions to skip, or 0 to return `resume` to Rust.
///
/// # Safety
/// Only native code calls this, with the machine that entered it and an instruction of the code that it was made from.
pub unsafe extern "C" fn execute(machine: *mut Machine, line: usize) -> usize {
    // SAFETY: the machine is borrowed by `enter`, which does not use it meanwhile. Code outlives its native code.
    let (machine, line) = unsafe { (&mut *machine, &*Address(line).pointer()) };
    // SAFETY: native code stores the top of the heap before it calls.
    unsafe { machine.take_back(machine.registers.heap_top) };
    let epoch = machine.entries.epoch;
    let next = machine.execute(line);
    machine.lend();
    match next {
        Next::Skip(distance) if machine.entries.epoch == epoch => return distance as usize,
        // The caller may have been withdrawn.
        Next::Skip(distance) => {
            machine.registers.resume = std::ptr::from_ref(line).wrapping_add(distance as usize).addr()
        }
        Next::Enter => machine.registers.resume = 0,
        // Only a `Control` instruction finishes a query, and those are never compiled.
        Next::Finished => {}
    }
    0
}

/// Runs routines for the stub. Returns the native code to go on with, or 0 to return to Rust at the current entry.
///
/// # Safety
/// As for [`execute`].
pub unsafe extern "C" fn run_routines(machine: *mut Machine) -> usize {
    // SAFETY: as in `execute`.
    let machine = unsafe { &mut *machine };
    // SAFETY: as in `execute`.
    unsafe { machine.take_back(machine.registers.heap_top) };
    let next = machine.run_routines();
    machine.lend();
    match next {
        Next::Enter if machine.entries.is_native(machine.current_entry()) => {
            machine.entries.natives[machine.registers.entry]
        }
        _ => 0,
    }
}

/// A shorter way to the commonest hard case, two terms that are not variables. It is not for a program that has attributed variables, whose bindings
/// push on the heap.
///
/// # Safety
/// As for [`execute`].
pub unsafe extern "C" fn unify(machine: *mut Machine, left: u64, right: u64) -> usize {
    // SAFETY: as in `execute`.
    let machine = unsafe { &mut *machine };
    // SAFETY: as in `execute`.
    unsafe { machine.take_back(machine.registers.heap_top) };
    machine.unify_compounds(machine.heap.resolve(Cell(left)), machine.heap.resolve(Cell(right))).into()
}
