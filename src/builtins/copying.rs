//! Copying a term within the heap. A part without variables is shared with the original, as in SWI-Prolog.

use smallvec::SmallVec;

use crate::machine::{Arguments, Builtin, Machine, Outcome};
use crate::term::{Cell, Heap, Tag, Term, Terms};

pub const BUILTINS: &[Builtin] = functions! {
    Sensitive "copy_term(?Term, -Copy)" => |m, a| copy(m, a, true),
        "Copy is Term with new variables.";
    Sensitive "copy_term_nat(?Term, -Copy)" => |m, a| copy(m, a, false),
        "Copy is Term with new variables, which have no attributes.";
    Sensitive "duplicate_term(?Term, -Copy)" => |m, a| duplicate(m, a, true),
        "Copy is Term with no part shared.";
};

fn copy(machine: &mut Machine, arguments: &Arguments, keeps_attributes: bool) -> Outcome {
    let (heap, mut renamed) = (&mut machine.heap, SmallVec::new());
    let start = heap.len();
    let own = copy_tree(heap, arguments[0], keeps_attributes, &mut renamed);
    renamed.into_iter().for_each(|variable| heap[variable.index()] = variable);
    let Some(own) = own else {
        heap.truncate(start);
        return duplicate(machine, arguments, keeps_attributes);
    };
    Ok(machine.unify(arguments[1], own))
}

fn duplicate(machine: &mut Machine, &[term, copy, ..]: &Arguments, keeps_attributes: bool) -> Outcome {
    let own =
        if keeps_attributes { Term::with_attributes(&machine.heap, term) } else { Term::new(&machine.heap, term) };
    let own = machine.heap.load(own.cells());
    Ok(machine.unify(copy, own))
}

/// A compound term whose arguments are being copied.
struct Open {
    /// The cell that holds the copy, and where the arguments that this cell is among end.
    place: usize,
    end: usize,
    original: Cell,
}

/// Each variable is left bound to its copy, and listed in `renamed`. Gives up on an attribute that must be kept, and on
/// a term that outgrows its heap, which is cyclic or shares its parts.
fn copy_tree(heap: &mut Heap, term: Cell, keeps_attributes: bool, renamed: &mut SmallVec<[Cell; 16]>) -> Option<Cell> {
    let start = heap.len();
    heap.cells.push(term);
    let mut open: SmallVec<[Open; 16]> = SmallVec::new();
    // The first `with_variables` of the open terms are known to hold a variable.
    let (mut place, mut end, mut with_variables, mut allowance) = (start, start + 1, 0, start + (1 << 12));
    loop {
        if place == end {
            let Some(finished) = open.pop() else { return Some(heap[start]) };
            if open.len() < with_variables {
                with_variables = open.len();
            } else {
                let copy = std::mem::replace(&mut heap[finished.place], finished.original);
                heap.cells.truncate(copy.index());
            }
            (place, end) = (finished.place + 1, finished.end);
            continue;
        }
        let part = heap.resolve(heap[place]);
        heap[place] = part;
        if part.is_compound() {
            let (functor_cells, at) = (usize::from(part.is(Tag::Compound)), heap.len());
            let length = functor_cells + heap.arguments(part).len();
            allowance = allowance.checked_sub(length)?;
            let cells = part.index()..part.index() + length;
            if !heap[cells.clone()].iter().any(|cell| cell.is_pointer()) {
                place += 1;
                continue;
            }
            heap.cells.extend_from_within(cells);
            heap[place] = Cell::new(part.tag(), at);
            open.push(Open { place, end, original: part });
            (place, end) = (at + functor_cells, at + length);
            continue;
        }
        if part.is_variable() {
            with_variables = open.len();
            if part.index() < start {
                if keeps_attributes && heap.get(part.index() + 1) == Some(&Cell::ATTRIBUTES) {
                    return None;
                }
                heap[place] = Cell::new(Tag::Variable, place);
                heap[part.index()] = heap[place];
                renamed.push(part);
            }
        }
        place += 1;
    }
}
