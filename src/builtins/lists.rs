//! Measuring lists, and making them of new variables.

use crate::arguments::{count, list};
use crate::error::Error;
use crate::machine::{Arguments, Builtin, Machine, Outcome};
use crate::term::{Cell, Tag, Terms};

pub const BUILTINS: &[Builtin] = functions! {
    Sensitive "is_list(?Term)" => |m, a| Ok(measure(&m.heap, a[0]).1 == Cell::NIL),
        "Term is a list that ends in [].";
    Sensitive "$skip_list(?List, -Count, -Rest)" => skip_list,
        "List is Count items and then Rest.";
    Logical "$new_list(+Length, -List)" => new_list,
        "List is Length new variables.";
};

/// The length of a proper list.
#[inline]
pub fn list_length(machine: &Machine, term: Cell) -> Result<usize, Error> {
    match measure(&machine.heap, term) {
        (length, Cell::NIL) => Ok(length),
        _ => list(machine, term).map(|items| items.len()),
    }
}

/// How many items a term starts with, and what follows them. For a cyclic list that is a list cell.
#[inline]
fn measure(cells: &[Cell], term: Cell) -> (usize, Cell) {
    let (mut rest, mut length) = (cells.resolve(term), 0);
    // Most lists are laid out in order, and such a stretch can be checked without waiting for each link to be loaded.
    if rest.is(Tag::List) {
        let (start, pairs) = (rest.index(), cells[rest.index()..].as_chunks::<2>().0);
        let links = pairs.iter().zip((start + 2..).step_by(2));
        length = links.take_while(|&(pair, next)| pair[1] == Cell::new(Tag::List, next)).count();
        rest = Cell::new(Tag::List, start + 2 * length);
    }
    let mut items = cells.items(rest);
    (length + items.by_ref().count(), items.rest())
}

fn skip_list(machine: &mut Machine, &[list, length, rest, ..]: &Arguments) -> Outcome {
    let (own_length, own_rest) = measure(&machine.heap, list);
    Ok(machine.unify(length, Cell::count(own_length)) && machine.unify(rest, own_rest))
}

fn new_list(machine: &mut Machine, &[length, list, ..]: &Arguments) -> Outcome {
    let (length, start) = (count(machine, length)?, machine.heap.len());
    machine.ensure_memory(length.saturating_mul(16))?;
    machine.heap.cells.resize(start + 2 * length, Cell::NIL);
    let own = link(&mut machine.heap, start, |at, _| Cell::new(Tag::Variable, at));
    Ok(machine.unify(list, own))
}

/// Makes a list of the cells from `start` on. `item` is given the place of each pair of them, and what it holds.
#[inline]
pub fn link(cells: &mut [Cell], start: usize, item: impl Fn(usize, [Cell; 2]) -> Cell) -> Cell {
    let pairs = cells[start..].as_chunks_mut::<2>().0;
    for (number, pair) in pairs.iter_mut().enumerate() {
        let at = start + 2 * number;
        *pair = [item(at, *pair), Cell::new(Tag::List, at + 2)];
    }
    pairs.last_mut().map_or(Cell::NIL, |last| {
        last[1] = Cell::NIL;
        Cell::new(Tag::List, start)
    })
}
