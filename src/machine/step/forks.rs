//! The numbers under which the tests inside an instruction are profiled.

use crate::compile::Fork;

/// The tests of following one operand's bindings.
#[derive(Clone, Copy)]
pub struct Following {
    pub is_variable: Fork,
    pub is_unbound: Fork,
    /// Whether its value is a variable too.
    pub goes_on: Fork,
}

const fn following(first: u8) -> Following {
    Following { is_variable: Fork(first), is_unbound: Fork(first + 1), goes_on: Fork(first + 2) }
}

pub const LEFT: Following = following(0);
pub const RIGHT: Following = following(3);
/// The left operand, once the right is found unbound.
pub const VALUE: Following = following(6);

/// The test that the instruction is there to make.
pub const OUTCOME: Fork = Fork(9);
/// Whether the machine must do it in Rust.
pub const HARD: Fork = Fork(10);
pub const TRAILS: Fork = Fork(11);
/// Whether an operand is other than what the shortest path expects.
pub const UNUSUAL: Fork = Fork(12);
pub const SHALLOW: Fork = Fork(13);

/// The arms of a dispatch on a tag, and other tests of instructions that follow no second operand.
pub const fn arm(number: u8) -> Fork {
    Fork(3 + number)
}

/// The tests of going through arguments or the trail.
pub const INSIDE: Fork = Fork(6);
pub const LOOP: Fork = Fork(7);
pub const CLASH: Fork = Fork(8);

/// The tests of unifying arguments.
pub mod pair {
    use crate::compile::Fork;

    pub const SHALLOW: Fork = Fork(14);
    pub const DIFFER: Fork = Fork(15);
    /// Whether the first is unbound, and then the second too, or else the second alone.
    pub const FIRST: Fork = Fork(16);
    pub const BOTH: Fork = Fork(17);
    pub const SECOND: Fork = Fork(18);
    pub const MORE: Fork = Fork(19);
}
