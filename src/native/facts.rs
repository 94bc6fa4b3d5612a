//! What is known at one point of a native function: the tags of words, and where returning and failing go.

use std::rc::Rc;

use cranelift_codegen::ir::Value;
use smallvec::SmallVec;

use crate::compile::{EntryId, Instruction, Register};
use crate::machine::step::Tags;

/// Nothing is remembered about the registers after these.
const REGISTERS: usize = 32;

#[derive(Clone, Default)]
pub struct Facts {
    /// For each register, the tags that it cannot have.
    excluded: [u8; REGISTERS],
    /// The same for the words of the present instruction, each beside the register that holds it.
    words: SmallVec<[(Value, u8, Option<Register>); 8]>,
    pub control: Control,
    /// Whether this function has polled, which spares the callees that it copies.
    pub has_polled: bool,
}

/// The part of the stack that this function has built.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Control {
    pub continuation: Option<EntryId>,
    /// The continuations that its frames hold, innermost last.
    pub frames: SmallVec<[Option<EntryId>; 4]>,
    /// The newest choicepoint's alternative, and how things stood when it was pushed.
    pub choice: Option<Rc<(EntryId, Control)>>,
}

impl Facts {
    pub fn tags(&self, word: Value) -> Tags {
        Tags(!self.words.iter().filter(|entry| entry.0 == word).fold(0, |excluded, entry| excluded | entry.1))
    }

    pub fn assume(&mut self, word: Value, tags: Tags) {
        if self.words.iter().all(|entry| entry.0 != word) {
            self.words.push((word, 0, None));
        }
        for (_, excluded, register) in self.words.iter_mut().filter(|entry| entry.0 == word) {
            *excluded |= !tags.0;
            if let Some(own) = register.and_then(|register| self.excluded.get_mut(usize::from(register.0))) {
                *own |= !tags.0;
            }
        }
    }

    pub fn note_read(&mut self, register: Register, word: Value) {
        self.words.push((word, self.excluded.get(usize::from(register.0)).copied().unwrap_or(0), Some(register)));
    }

    pub fn note_write(&mut self, register: Register, tags: Tags) {
        self.words.iter_mut().for_each(|entry| _ = entry.2.take_if(|held| *held == register));
        if let Some(excluded) = self.excluded.get_mut(usize::from(register.0)) {
            *excluded = !tags.0;
        }
    }

    pub fn note_binding(&mut self) {
        let all = self.excluded.iter_mut().chain(self.words.iter_mut().map(|entry| &mut entry.1));
        all.filter(|excluded| **excluded & Tags::UNBOUND.0 == 0).for_each(|excluded| *excluded &= !Tags::VARIABLE.0);
    }

    pub fn start_instruction(&mut self) {
        self.words.clear();
    }

    pub fn keep_registers(&mut self, count: usize) {
        self.excluded.iter_mut().skip(count).for_each(|excluded| *excluded = 0);
    }

    /// Keeps what holds on another path to the same point too.
    pub fn meet(&mut self, other: &Facts) {
        self.excluded.iter_mut().zip(other.excluded).for_each(|(own, other)| *own &= other);
        for (word, excluded, register) in &mut self.words {
            *excluded &= !other.tags(*word).0;
            register.take_if(|&mut own| other.words.iter().all(|entry| (entry.0, entry.2) != (*word, Some(own))));
        }
        self.has_polled &= other.has_polled;
        if self.control.choice != other.control.choice {
            self.control.choice = None;
        }
        if self.control.returns() != other.control.returns() {
            (self.control.continuation, self.control.frames) = Default::default();
        }
    }
}

impl Control {
    pub fn returns(&self) -> (Option<EntryId>, &[Option<EntryId>]) {
        (self.continuation, &self.frames)
    }

    /// Follows what an instruction does to the stack. An instruction that jumps within its code has done nothing to it.
    pub fn follow(&mut self, instruction: &Instruction) {
        let mut pop = || self.choice.take().map(|choice| choice.1.clone()).unwrap_or_default();
        match *instruction {
            Instruction::Allocate { .. } => self.frames.push(self.continuation),
            Instruction::Deallocate => self.continuation = self.frames.pop().flatten(),
            Instruction::Call { continuation, .. } => self.continuation = Some(continuation),
            Instruction::Try { alternative, .. } => self.choice = Some(Rc::new((alternative, self.clone()))),
            Instruction::Retry { alternative, .. } => {
                let before = pop();
                *self = Control { choice: Some(Rc::new((alternative, before.clone()))), ..before };
            }
            Instruction::Trust { .. } => *self = pop(),
            // A built-in may be a soft cut.
            Instruction::Cut { .. } | Instruction::Builtin { .. } => self.choice = None,
            _ => {}
        }
    }
}
