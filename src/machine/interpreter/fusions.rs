//! Runs of instructions that the interpreter does with one dispatch, which is most of what an instruction costs it.
//!
//! Every line is given the run that starts at it, so a jump may land anywhere. The runs are those that the compiler's
//! usual patterns give; they mean nothing but their instructions, one after another.
#![allow(unsafe_code)]

use std::hint::{assert_unchecked, unreachable_unchecked};

use super::evaluator::{Evaluator, Left};
use crate::compile::{Instruction, Line};
use crate::machine::step::{Kind, only};

macro_rules! fusions {
    ($($number:literal $($kind:ident)+,)*) => {
        const FUSIONS: &[(&[Kind], u8)] = &[$((&[$(Kind::$kind),+], $number)),*];

        /// Runs until control leaves the code.
        ///
        /// # Safety
        /// The evaluator must be at a line of living code that [`fuse`] has been over.
        #[inline(always)]
        pub unsafe fn run<const CHECKED: bool>(e: &mut Evaluator<CHECKED>) -> Left {
            loop {
                e.profile = None;
                // SAFETY: each run leaves the evaluator in the same code.
                match unsafe { (*e.at).fusion } {
                    $($number => {$(
                        // SAFETY: the lines of a run are there,
                        let instruction = unsafe { &(*e.at).instruction };
                        // SAFETY: and are of its kinds.
                        unsafe { assert_unchecked(matches!(instruction, Instruction::$kind { .. })) };
                        match only::$kind(e, instruction) {
                            Ok(()) | Err(Left::Next) => e.at = e.at.wrapping_add(1),
                            Err(Left::Jumped) => continue,
                            Err(left) => return left,
                        }
                    )+})*
                    // SAFETY: `fuse` gives only the numbers above.
                    _ => unsafe { unreachable_unchecked() },
                }
            }
        }
    };
}

fusions! {
    // Each kind by itself.
    0 Move, 1 Constant, 2 Load, 3 LoadSlot, 4 StoreSlot, 5 Resolve, 6 Open, 7 OpenCompound, 8 Push, 9 PushConstant,
    10 PushVariable, 11 GetConstant, 12 GetList, 13 GetCompound, 14 Bind, 15 Unify, 16 TestType, 17 TestWoken,
    18 TestIdentical, 19 Decompose, 20 Argument, 21 Switch, 22 JumpIfClash, 23 JumpIfEqual, 24 JumpIfBelow, 25 Jump,
    26 Evaluate, 27 AddConstant, 28 Compute, 29 Compare, 30 Order, 31 Rank, 32 Literal, 33 Apply, 34 Builtin,
    35 Control, 36 Poll, 37 Allocate, 38 Deallocate, 39 Call, 40 Execute, 41 Proceed, 42 Fail, 43 Try, 44 Retry,
    45 Trust, 46 GetLevel, 47 Cut, 48 Mark, 49 Undo, 50 Commit,

    // Entering a predicate and choosing a clause.
    51 Poll Switch, 52 Poll Switch JumpIfEqual, 53 Poll Switch JumpIfEqual JumpIfEqual, 54 Poll Switch JumpIfBelow,
    55 Poll Switch Fail, 56 Poll GetConstant, 57 Poll GetList, 58 Poll GetCompound, 59 Poll JumpIfClash, 60 Poll Mark,
    61 Poll Mark GetConstant, 62 Poll Constant, 63 Poll Resolve, 64 Poll Resolve TestType,
    65 Poll Resolve Resolve Order, 66 Poll Allocate StoreSlot, 67 Poll Allocate GetLevel StoreSlot, 68 Poll Move Move,
    69 Switch JumpIfEqual, 70 JumpIfEqual JumpIfEqual, 71 JumpIfEqual Jump, 72 JumpIfEqual Fail,
    73 JumpIfEqual JumpIfEqual Fail, 74 JumpIfEqual JumpIfEqual JumpIfEqual,
    75 JumpIfBelow JumpIfEqual JumpIfEqual JumpIfEqual, 76 JumpIfBelow JumpIfBelow, 77 Mark GetConstant,
    78 Commit Proceed, 79 Try Unify, 80 Try Constant Bind, 81 Try GetList, 82 Retry Constant Bind, 83 Retry GetList,
    84 Trust Resolve, 85 Trust Load Load,

    // Taking terms apart.
    86 Load Load, 87 Load Load Load, 88 Load Load GetList, 89 Load Load Resolve, 90 Load Load Resolve Resolve,
    91 Load Load Switch, 92 Load Execute, 93 GetCompound Load, 94 GetCompound Load Jump, 95 GetCompound Load Load,
    96 GetCompound Load Load Jump, 97 GetList Jump, 98 GetList Unify, 99 GetConstant Proceed,
    100 GetConstant GetConstant Proceed, 101 Unify Proceed, 102 Resolve Argument, 103 Resolve TestType,

    // Building them.
    104 Open Push, 105 Open Push Push, 106 Open Push PushConstant, 107 Open Push PushVariable Bind,
    108 Open PushConstant, 109 Open PushConstant Push, 110 Open PushConstant PushConstant, 111 Open PushVariable,
    112 Open PushVariable PushVariable Bind, 113 Open LoadSlot Push, 114 OpenCompound Push, 115 OpenCompound Push Push,
    116 OpenCompound Push Push Push, 117 OpenCompound PushConstant, 118 OpenCompound PushConstant Push,
    119 OpenCompound PushVariable, 120 OpenCompound PushVariable PushVariable, 121 Push Push,
    122 PushVariable PushVariable, 123 PushVariable PushVariable PushVariable, 124 PushVariable Bind,
    125 PushVariable Builtin, 126 Constant Bind, 127 Constant Bind Proceed, 128 Bind Proceed, 129 Bind Execute,
    130 Open Push PushVariable Bind Execute,

    // Arithmetic.
    131 Resolve Resolve, 132 Resolve Resolve Order, 133 Resolve Resolve Compare, 134 Resolve Resolve Compute,
    135 Resolve Compute, 136 Resolve Constant, 137 Resolve Constant Compute, 138 Resolve AddConstant,
    139 Resolve AddConstant Execute, 140 AddConstant Execute, 141 Constant Compare, 142 Constant Compute,

    // Calling.
    143 Allocate Call, 144 Allocate StoreSlot, 145 Allocate StoreSlot StoreSlot,
    146 Allocate StoreSlot StoreSlot StoreSlot, 147 Allocate GetLevel StoreSlot,
    148 Allocate PushVariable StoreSlot Call, 149 StoreSlot StoreSlot, 150 StoreSlot StoreSlot StoreSlot,
    151 StoreSlot Call, 152 StoreSlot StoreSlot Call, 153 PushVariable StoreSlot, 154 PushVariable StoreSlot Call,
    155 Constant Call, 156 Move Move, 157 Move Call, 158 Move Move Call, 159 Move PushVariable StoreSlot Call,
    160 Move Execute, 161 Move Move Execute, 162 Move Constant Execute,

    // Going on after a call.
    163 Poll LoadSlot, 164 Poll LoadSlot Resolve, 165 LoadSlot LoadSlot, 166 LoadSlot LoadSlot LoadSlot LoadSlot,
    167 LoadSlot Constant, 168 LoadSlot Cut, 169 LoadSlot Push, 170 LoadSlot Push LoadSlot Push,
    171 LoadSlot PushVariable, 172 LoadSlot Resolve, 173 LoadSlot Resolve AddConstant, 174 LoadSlot Resolve Compare,
    175 LoadSlot Resolve Compute, 176 LoadSlot Call, 177 LoadSlot LoadSlot Call,
    178 LoadSlot PushVariable StoreSlot Call, 179 LoadSlot Deallocate Execute, 180 LoadSlot LoadSlot Deallocate Execute,
    181 LoadSlot Unify Deallocate Proceed, 182 Deallocate Proceed, 183 Deallocate Execute,
}

/// Gives each line the run that takes the fewest dispatches from there on.
pub fn fuse(lines: &mut [Line]) {
    let kinds: Vec<Kind> = lines.iter().map(|line| Kind::of(&line.instruction)).collect();
    let mut dispatches = vec![0; lines.len() + 1];
    for (position, line) in lines.iter_mut().enumerate().rev() {
        let ahead = &kinds[position..];
        let runs = FUSIONS.iter().copied().filter(|(run, _)| run[0] == ahead[0] && ahead.starts_with(run));
        let best = runs.min_by_key(|(run, _)| (dispatches[position + run.len()], std::cmp::Reverse(run.len())));
        let (run, fusion) = best.expect("each kind is a run by itself");
        (line.fusion, dispatches[position]) = (fusion, 1 + dispatches[position + run.len()]);
    }
}
