//! Calls and frames.
//!
//! A frame is allocated at the first point that needs one. A slot is written once on any path, so a choicepoint that
//! shares the frame finds it as it left it.

use std::ops::ControlFlow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::goal::{Choice, Goal, Later};
use super::resume::Remainder;
use super::sequence::Generator;
use super::{EntryId, FrameShape, Instruction, Register, Slot};
use crate::term::{Cell, variables};

/// The code already made for what follows a call, by goal and frame layout, beside the position of its `Allocate`.
/// Indexing compiles the start of a clause several times, and this lets the copies share the rest. The layout includes the
/// first free slot, since a choicepoint may need those below it though this path does not.
pub type Continuations = FxHashMap<(*const Goal, Vec<(Cell, Slot)>, usize), (EntryId, usize)>;

impl Generator<'_> {
    /// Breaks if the code that follows exists already. That is only looked for under a `shared` goal.
    pub fn call(
        &mut self,
        target: EntryId,
        operands: &[Cell],
        later: &Later,
        shared: Option<&Goal>,
    ) -> ControlFlow<()> {
        let (arity, needed) = (operands.len() as u16, |variable| later.needs(variable));
        self.save(needed);
        self.pass_arguments(operands);
        let frame = self.save(needed);
        self.state.forget_registers(self.first_temporary, needed);
        let live = self.state.live_slots();
        let key = shared.map(|goal| (std::ptr::from_ref(goal), live, self.state.next_slot));
        if let Some(&(continuation, original)) = key.as_ref().and_then(|key| self.continuations.get(key)) {
            if let Some(Instruction::Allocate { slots }) = *self.code.at(original) {
                self.widen_frame(slots.into());
            }
            self.code.emit(Instruction::Call { target, arity, continuation });
            return ControlFlow::Break(());
        }
        let continuation = (self.new_entry)();
        self.continuations.extend(key.map(|key| (key, (continuation, frame))));
        self.code.emit(Instruction::Call { target, arity, continuation });
        self.entry(continuation, later, None);
        self.code.emit(Instruction::Poll { live: 0, alternative: None });
        ControlFlow::Continue(())
    }

    /// Starts the code that a return goes to, or that backtracking does, to try the `untried` branches of a choice.
    pub fn entry(&mut self, id: EntryId, later: &Later, untried: Option<(&Choice, &[&[Goal]])>) {
        let live = self.state.live_slots();
        if self.sought == Some(self.code.entries()) {
            self.remainder = Some(Remainder::new(self.state.frame.map(|_| &live[..]), later, untried));
        }
        let levels = live.iter().filter(|(variable, _)| self.levels.contains(variable));
        let shape = self.state.frame.map(|_| FrameShape {
            live: live.iter().map(|entry| entry.1).collect(),
            is_in_condition: levels.clone().any(|(level, _)| self.conditions.contains(level)),
            levels: levels.map(|entry| entry.1).collect(),
        });
        self.code.entry(id, shape);
    }

    pub fn last_call(&mut self, target: EntryId, operands: &[Cell]) {
        self.pass_arguments(operands);
        self.deallocate();
        self.code.emit(Instruction::Execute { target, arity: operands.len() as u16 });
    }

    pub fn deallocate(&mut self) {
        if self.state.frame.is_some() {
            self.code.emit(Instruction::Deallocate);
        }
    }

    /// Puts each `needed` variable that has a value in the frame. Returns the position of the frame's `Allocate`.
    pub fn save(&mut self, needed: impl Fn(Cell) -> bool) -> usize {
        let frame = *self.state.frame.get_or_insert_with(|| self.code.placeholder());
        self.widen_frame(0);
        self.place_levels(&needed);
        let places = self.state.places.iter().filter(|(variable, place)| place.slot.is_none() && needed(**variable));
        let mut unsaved: Vec<Cell> = places.map(|(&variable, _)| variable).collect();
        unsaved.sort_by_key(|variable| variable.0);
        unsaved.into_iter().for_each(|variable| _ = self.store(variable));
        frame
    }

    /// Gives each `needed` level a register, before a call or a choicepoint can cover it.
    pub fn place_levels(&mut self, needed: impl Fn(Cell) -> bool) {
        for level in self.state.exposed.clone() {
            if needed(level) && self.state.is_fresh(level) {
                self.value(level);
            }
        }
    }

    /// Puts a variable in its slot, giving it a value first if it has none.
    pub fn store(&mut self, variable: Cell) -> Slot {
        self.state.places.get(&variable).and_then(|place| place.slot).unwrap_or_else(|| {
            let (from, slot) = (self.value(variable), self.slot_for(variable));
            self.code.emit(Instruction::StoreSlot { slot, from });
            self.state.places.entry(variable).or_default().slot = Some(slot);
            slot
        })
    }

    pub fn slot_for(&mut self, variable: Cell) -> Slot {
        self.state.reserved.get(&variable).and_then(|place| place.slot).unwrap_or_else(|| {
            self.state.next_slot += 1;
            self.widen_frame(self.state.next_slot);
            Slot((self.state.next_slot - 1) as u16)
        })
    }

    fn widen_frame(&mut self, wanted: usize) {
        self.slots = self.slots.max(wanted);
        if let Some(frame) = self.state.frame
            && let Instruction::Allocate { slots } =
                self.code.at(frame).get_or_insert(Instruction::Allocate { slots: 0 })
        {
            *slots = (wanted as u16).max(*slots);
        }
    }

    /// Fills the argument registers without overwriting one that another argument still reads.
    fn pass_arguments(&mut self, operands: &[Cell]) {
        let used = operands.iter().flat_map(|&operand| variables(self.cells, operand));
        let sources: FxHashSet<Register> = used.filter_map(|variable| self.state.register_of(variable)).collect();
        let arguments = || operands.iter().copied().zip((0..).map(Register));
        let mut moves: FxHashMap<Register, Register> = FxHashMap::default();
        for (operand, to) in arguments().filter(|(operand, _)| operand.is_pointer() && !operand.is_variable()) {
            if sources.contains(&to) {
                moves.insert(to, self.value(operand));
            } else {
                self.put(to, operand);
            }
        }
        let mut rest = Vec::new();
        for (operand, to) in arguments().filter(|(operand, _)| operand.is_immediate() || operand.is_variable()) {
            match self.state.register_of(operand) {
                Some(from) => moves.extend((from != to).then_some((to, from))),
                None => rest.push((operand, to)),
            }
        }
        self.move_together(moves);
        rest.into_iter().for_each(|(operand, to)| self.put(to, operand));
    }

    /// Makes all the `moves`, which map each target to its source, as if at once.
    fn move_together(&mut self, mut moves: FxHashMap<Register, Register>) {
        let mut readers: FxHashMap<Register, usize> = FxHashMap::default();
        moves.values().for_each(|&from| *readers.entry(from).or_default() += 1);
        let mut targets: Vec<Register> = moves.keys().copied().collect();
        targets.sort();
        for &target in &targets {
            let mut to = target;
            while readers.get(&to).is_none_or(|&count| count == 0)
                && let Some(from) = moves.remove(&to)
            {
                self.code.emit(Instruction::Move { to, from });
                readers.entry(from).and_modify(|count| *count -= 1);
                to = from;
            }
        }
        // Only cycles are left.
        for start in targets {
            if moves.contains_key(&start) {
                let (spare, mut to) = (self.temporary(), start);
                self.code.emit(Instruction::Move { to: spare, from: start });
                while let Some(from) = moves.remove(&to) {
                    self.code.emit(Instruction::Move { to, from: if from == start { spare } else { from } });
                    to = from;
                }
            }
        }
    }
}
