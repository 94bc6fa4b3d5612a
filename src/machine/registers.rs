//! The state that both tiers work on, and the layout of the stack and the trail.
//!
//! Every position is a byte offset into its area, so an area can move when it grows. Frames and choicepoints share one
//! stack. Each is named by its *end*, which makes the top of the stack the greater of `frame` and `choice`:
//!
//! ```text
//! frame        ... slot 1 | slot 0 | continuation | parent |
//! choicepoint  ... register 1 | register 0 | trail | heap | continuation | frame | previous | alternative |
//! trail entry  variable | its old value
//! ```

use std::mem::offset_of;

use crate::term::Cell;

#[derive(bytemuck::Zeroable)]
#[repr(C)]
pub struct Registers {
    pub frame: usize,
    pub choice: usize,
    /// The entry that the running predicate returns to.
    pub continuation: usize,
    pub trail_top: usize,
    /// A binding below this heap offset must be trailed.
    pub boundary: usize,
    /// So must any below this one, whatever choicepoints there are. The collector relies on that to spare old cells.
    pub frozen: usize,
    /// Backtracking keeps the heap below this offset, which holds what `nb_setval/2` and its kin have stored. It is never
    /// above `frozen`.
    pub kept: usize,
    /// The newest choicepoint that has a cleanup handler.
    pub cleanup: usize,
    /// The entry that control last went to.
    pub entry: usize,
    // The rest is for the tiers: Rust has the vectors themselves.
    pub heap_top: usize,
    pub stack_end: usize,
    pub heap_base: usize,
    pub stack_base: usize,
    pub trail_base: usize,
    /// The table of each entry's native code.
    pub natives: usize,
    pub machine: usize,
    /// Where to interpret from, when a call from native code does not go back into it.
    pub resume: usize,
    /// There is one for every [`Register`](crate::compile::Register), so none is out of bounds.
    pub x: [Cell; 1 << 16],
}

/// A register that instructions read and write by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Frame = offset_of!(Registers, frame) as isize,
    Choice = offset_of!(Registers, choice) as isize,
    Continuation = offset_of!(Registers, continuation) as isize,
    TrailTop = offset_of!(Registers, trail_top) as isize,
    Boundary = offset_of!(Registers, boundary) as isize,
    Frozen = offset_of!(Registers, frozen) as isize,
    Kept = offset_of!(Registers, kept) as isize,
    Cleanup = offset_of!(Registers, cleanup) as isize,
    HeapTop = offset_of!(Registers, heap_top) as isize,
    StackEnd = offset_of!(Registers, stack_end) as isize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Area {
    Heap,
    Stack,
    Trail,
}

/// Offsets from the end of a frame.
pub mod frame {
    pub const PARENT: i32 = -8;
    pub const CONTINUATION: i32 = -16;

    pub const fn slot(number: u16) -> i32 {
        -24 - 8 * number as i32
    }

    pub const fn size(slots: u16) -> usize {
        16 + 8 * slots as usize
    }
}

/// Offsets from the end of a choicepoint.
pub mod choice {
    use crate::compile::EntryId;

    /// The entry to resume, above the number of saved registers.
    pub const ALTERNATIVE: i32 = -8;
    pub const PREVIOUS: i32 = -16;
    pub const FRAME: i32 = -24;
    pub const CONTINUATION: i32 = -32;
    pub const HEAP: i32 = -40;
    pub const TRAIL: i32 = -48;
    pub const SAVED_BITS: u32 = 16;

    pub const fn register(number: u16) -> i32 {
        -56 - 8 * number as i32
    }

    pub const fn size(saved: u16) -> usize {
        48 + 8 * saved as usize
    }

    pub const fn alternative(entry: EntryId, saved: u16) -> u64 {
        (entry.0 as u64) << SAVED_BITS | saved as u64
    }
}

pub const TRAIL_ENTRY: usize = 16;

/// The first cells of the heap, which hold state that backtracking restores. Each starts as `[]`.
pub mod root {
    /// In `learn` mode, the parent of the running goal, and the last step of the proof.
    pub const PARENT: usize = 0;
    pub const LAST_STEP: usize = 1;
    /// The attributed variables that have been bound and not yet woken, newest first, as `Attributes-Value`.
    pub const PENDING: usize = 2;
    /// Under a tracer, the box of the running goal, and the newest box of the proof.
    pub const OPEN_BOX: usize = 3;
    pub const LAST_BOX: usize = 4;
    pub const COUNT: usize = 5;
}
