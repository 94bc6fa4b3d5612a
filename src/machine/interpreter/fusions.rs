//! Runs of instructions that the interpreter does with one dispatch, which is most of what an instruction costs it.
//!
//! Every line is given the run that starts at it, so a jump may land anywhere. The runs are those that the compiler's
//! usual patterns give; they mean nothing but their instructions, one after another.
#![allow(unsafe_code)]

use std::cmp::Reverse;
use std::hint::{assert_unchecked, unreachable_unchecked};
use std::sync::LazyLock;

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
    10 PushVariable, 11 PushNext, 12 GetConstant, 13 GetList, 14 GetCompound, 15 Bind, 16 Unify, 17 TestType,
    18 TestWoken, 19 TestIdentical, 20 Decompose, 21 Argument, 22 Switch, 23 JumpIfClash, 24 JumpIfEqual,
    25 JumpIfBelow, 26 Jump, 27 Evaluate, 28 AddConstant, 29 Compute, 30 Compare, 31 Order, 32 Rank, 33 Literal,
    34 Apply, 35 Builtin, 36 Control, 37 Poll, 38 Allocate, 39 Deallocate, 40 Call, 41 Execute, 42 Proceed, 43 Fail,
    44 Try, 45 Retry, 46 Trust, 47 GetLevel, 48 Cut, 49 Mark, 50 Undo, 51 Commit,

    // Entering a predicate and choosing a clause.
    52 Poll Switch, 53 Poll Switch JumpIfEqual, 54 Poll Switch JumpIfEqual JumpIfEqual, 55 Poll Switch JumpIfBelow,
    56 Poll Switch Fail, 57 Poll GetConstant, 58 Poll GetList, 59 Poll GetCompound, 60 Poll JumpIfClash, 61 Poll Mark,
    62 Poll Mark GetConstant, 63 Poll Constant, 64 Poll Resolve, 65 Poll Resolve TestType,
    66 Poll Resolve Resolve Order, 67 Poll Allocate StoreSlot, 68 Poll Allocate GetLevel StoreSlot, 69 Poll Move Move,
    70 Switch JumpIfEqual, 71 JumpIfEqual JumpIfEqual, 72 JumpIfEqual Jump, 73 JumpIfEqual Fail,
    74 JumpIfEqual JumpIfEqual Fail, 75 JumpIfEqual JumpIfEqual JumpIfEqual,
    76 JumpIfBelow JumpIfEqual JumpIfEqual JumpIfEqual, 77 JumpIfBelow JumpIfBelow, 78 Mark GetConstant,
    79 Commit Proceed, 80 Try Unify, 81 Try Constant Bind, 82 Try GetList, 83 Retry Constant Bind, 84 Retry GetList,
    85 Trust Resolve, 86 Trust Load Load,

    // Taking terms apart.
    87 Load Load, 88 Load Load Load, 89 Load Load GetList, 90 Load Load Resolve, 91 Load Load Resolve Resolve,
    92 Load Load Switch, 93 Load Execute, 94 GetCompound Load, 95 GetCompound Load Jump, 96 GetCompound Load Load,
    97 GetCompound Load Load Jump, 98 GetList Jump, 99 GetList Unify, 100 GetConstant Proceed,
    101 GetConstant GetConstant Proceed, 102 Unify Proceed, 103 Resolve Argument, 104 Resolve TestType,

    // Building them.
    105 Open Push, 106 Open Push Push, 107 Open Push PushConstant, 108 Open Push PushVariable Bind,
    109 Open PushConstant, 110 Open PushConstant Push, 111 Open PushConstant PushConstant, 112 Open PushVariable,
    113 Open PushVariable PushVariable Bind, 114 Open LoadSlot Push, 115 OpenCompound Push, 116 OpenCompound Push Push,
    117 OpenCompound Push Push Push, 118 OpenCompound PushConstant, 119 OpenCompound PushConstant Push,
    120 OpenCompound PushVariable, 121 OpenCompound PushVariable PushVariable, 122 Push Push,
    123 PushVariable PushVariable, 124 PushVariable PushVariable PushVariable, 125 PushVariable Bind,
    126 PushNext PushConstant, 127 PushNext PushConstant PushNext PushConstant, 128 PushNext Push,
    129 PushNext PushVariable, 130 PushVariable Builtin, 131 Constant Bind, 132 Constant Bind Proceed, 133 Bind Proceed,
    134 Bind Execute, 135 Open Push PushVariable Bind Execute,

    // Arithmetic.
    136 Resolve Resolve, 137 Resolve Resolve Order, 138 Resolve Resolve Compare, 139 Resolve Resolve Compute,
    140 Resolve Compute, 141 Resolve Constant, 142 Resolve Constant Compute, 143 Resolve AddConstant,
    144 Resolve AddConstant Execute, 145 AddConstant Execute, 146 Constant Compare, 147 Constant Compute,

    // Calling.
    148 Allocate Call, 149 Allocate StoreSlot, 150 Allocate StoreSlot StoreSlot,
    151 Allocate StoreSlot StoreSlot StoreSlot, 152 Allocate GetLevel StoreSlot,
    153 Allocate PushVariable StoreSlot Call, 154 StoreSlot StoreSlot, 155 StoreSlot StoreSlot StoreSlot,
    156 StoreSlot Call, 157 StoreSlot StoreSlot Call, 158 PushVariable StoreSlot, 159 PushVariable StoreSlot Call,
    160 Constant Call, 161 Move Move, 162 Move Call, 163 Move Move Call, 164 Move PushVariable StoreSlot Call,
    165 Move Execute, 166 Move Move Execute, 167 Move Constant Execute,

    // Going on after a call.
    168 Poll LoadSlot, 169 Poll LoadSlot Resolve, 170 LoadSlot LoadSlot, 171 LoadSlot LoadSlot LoadSlot LoadSlot,
    172 LoadSlot Constant, 173 LoadSlot Cut, 174 LoadSlot Push, 175 LoadSlot Push LoadSlot Push,
    176 LoadSlot PushVariable, 177 LoadSlot Resolve, 178 LoadSlot Resolve AddConstant, 179 LoadSlot Resolve Compare,
    180 LoadSlot Resolve Compute, 181 LoadSlot Call, 182 LoadSlot LoadSlot Call,
    183 LoadSlot PushVariable StoreSlot Call, 184 LoadSlot Deallocate Execute, 185 LoadSlot LoadSlot Deallocate Execute,
    186 LoadSlot Unify Deallocate Proceed, 187 Deallocate Proceed, 188 Deallocate Execute,
}

/// A run with a byte for each of its kinds, the first lowest.
#[derive(Clone, Copy)]
struct Pattern {
    kinds: u64,
    length: usize,
    number: u8,
}

/// The runs that start with each kind, longest first.
static PATTERNS: LazyLock<Vec<Vec<Pattern>>> = LazyLock::new(|| {
    let mut groups = vec![Vec::new(); FUSIONS.iter().filter(|(run, _)| run.len() == 1).count()];
    for &(run, number) in FUSIONS {
        groups[run[0] as usize].push(Pattern { kinds: run.iter().rfold(0, put_ahead), length: run.len(), number });
    }
    groups.iter_mut().for_each(|group| group.sort_by_key(|pattern| Reverse(pattern.length)));
    groups
});

/// No kind's byte is 0, which stands for the end.
fn put_ahead(kinds: u64, kind: &Kind) -> u64 {
    kinds << u8::BITS | (*kind as u64 + 1)
}

/// Gives each line the run that takes the fewest dispatches from there on.
pub fn fuse(lines: &mut [Line]) {
    let (mut dispatches, mut ahead, patterns) = (vec![0; lines.len() + 1], 0, &*PATTERNS);
    for (position, line) in lines.iter_mut().enumerate().rev() {
        let (kind, mut fewest) = (Kind::of(&line.instruction), u32::MAX);
        ahead = put_ahead(ahead, &kind);
        for pattern in &patterns[kind as usize] {
            let is_here = (ahead ^ pattern.kinds).trailing_zeros() >= u8::BITS * pattern.length as u32;
            if is_here && dispatches[position + pattern.length] < fewest {
                (line.fusion, fewest) = (pattern.number, dispatches[position + pattern.length]);
            }
        }
        assert!(fewest < u32::MAX, "{kind:?} is not a run by itself");
        dispatches[position] = fewest + 1;
    }
}
