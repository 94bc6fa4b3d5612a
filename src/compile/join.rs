//! A choice with more goals after it, whose branches must all leave each variable in the same place.
//!
//! If no branch makes a call, that place is a register, and otherwise a slot. A detour has it both ways: the branch that
//! calls saves the registers and puts them back.

use super::goal::{Choice, Later, variables_of};
use super::sequence::{End, Generator};
use super::state::Place;
use super::{Instruction, Label, Register};
use crate::term::Cell;

pub struct Join {
    label: Label,
    /// The variables that get their value in the choice and are needed after it.
    outputs: Vec<(Cell, Place)>,
    detour: Option<Detour>,
    next_slot: usize,
}

/// How things stood before a detour.
struct Detour {
    registers: Vec<(Cell, Register)>,
    frame: Option<usize>,
    losses: usize,
}

impl Generator<'_> {
    pub fn choice_and_join(&mut self, choice: &Choice, later: &Later) {
        let needed = |variable| later.needs(variable);
        let mut outputs: Vec<Cell> = variables_of(self.cells, choice.branches.iter().flatten()).into_iter().collect();
        outputs
            .retain(|&output| self.state.is_fresh(output) && needed(output) && !self.state.exposed.contains(&output));
        outputs.sort_by_key(|output| output.0);
        let has_calls = !choice.stays_in_registers();
        let detour = (has_calls && choice.is_detour()).then(|| self.start_detour(later));
        let in_frame = has_calls && detour.is_none();
        if in_frame {
            self.save(needed);
        }
        let outputs: Vec<_> = outputs.into_iter().map(|output| (output, self.reserve(output, in_frame))).collect();
        let mut after = self.state.clone();
        if detour.is_some() {
            // Those slots will be written later, and a slot may be written only once.
            self.state.reserved.values_mut().for_each(|place| place.slot = None);
        }
        let mut join = Join { label: self.code.label(), outputs, detour, next_slot: after.next_slot };
        self.choice(choice, later, &mut End::Join(&mut join));
        self.code.place(join.label);

        after.places.extend(join.outputs);
        after.note_effect();
        if after.frame.is_some() {
            after.next_slot = join.next_slot;
        }
        if in_frame {
            after.forget_registers(self.first_temporary, needed);
        } else if has_calls {
            after.forget_facts();
        }
        self.state = after;
    }

    fn reserve(&mut self, output: Cell, in_frame: bool) -> Place {
        let place = if in_frame {
            Place { register: None, slot: Some(self.slot_for(output)) }
        } else {
            self.home(output).into()
        };
        let reserved = self.state.reserved.entry(output).or_default();
        *reserved = Place { register: place.register, slot: place.slot.or(reserved.slot) };
        place
    }

    fn start_detour(&mut self, later: &Later) -> Detour {
        self.place_levels(|level| later.needs(level));
        let places = self.state.places.iter().filter(|(variable, _)| later.needs(**variable));
        let mut registers: Vec<_> = places.filter_map(|(&variable, place)| Some((variable, place.register?))).collect();
        registers.sort_by_key(|entry| entry.0.0);
        Detour { registers, frame: self.state.frame, losses: self.state.losses }
    }

    /// Ends a branch by leaving the variables where the code after the choice expects them.
    pub fn join(&mut self, join: &mut Join) {
        let in_registers = join.outputs.iter().filter_map(|(output, place)| Some((*output, place.register?)));
        match join
            .detour
            .as_ref()
            .filter(|detour| (detour.frame, detour.losses) != (self.state.frame, self.state.losses))
        {
            Some(detour) => {
                let all: Vec<_> = detour.registers.iter().copied().chain(in_registers).collect();
                let slots: Vec<_> = all.iter().map(|&(variable, _)| self.store(variable)).collect();
                all.iter().zip(slots).for_each(|(&(_, to), slot)| self.code.emit(Instruction::LoadSlot { to, slot }));
                if detour.frame.is_none() {
                    self.deallocate();
                }
            }
            None => {
                // A detour inside this one brings a variable back only to the register that it has moved to.
                let kept = join
                    .detour
                    .iter()
                    .flat_map(|detour| &detour.registers)
                    .map(|&(variable, to)| (variable, to.into()));
                for (variable, place) in kept.chain(join.outputs.iter().copied()) {
                    match place.register {
                        Some(to) => self.put(to, variable),
                        None => _ = self.store(variable),
                    }
                }
            }
        }
        join.next_slot = join.next_slot.max(self.state.next_slot);
        self.code.emit(Instruction::Jump { target: join.label });
    }
}
