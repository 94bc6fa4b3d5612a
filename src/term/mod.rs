//! The one term type that both syntaxes, the compiler and the machine share.
//!
//! A term is a [`Cell`] read against a slice of cells: the machine's [`Heap`], or the small private heap of an owned
//! [`Term`]. Nothing here recurses over a term, and every walk ends on a cyclic one.

mod atom;
mod cell;
mod compare;
mod heap;
mod number;
mod owned;
mod text;
mod view;
mod walk;

pub use atom::{Atom, Atoms};
pub use cell::{BoxKind, Cell, Functor, Tag};
pub use compare::{compare, compare_in, identical};
pub use heap::Heap;
pub use number::Number;
pub use owned::{Term, copy_all, copy_into};
pub use text::Indexed;
pub use view::{Big, ListItems, Terms, View};
pub use walk::{Revisits, first_variable, has_few_repeats, is_acyclic, is_ground, variables};
