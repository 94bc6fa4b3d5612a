//! Sorting in the standard order. Every sort is stable.

mod digests;

use super::lists::{link, list_length};
use crate::arguments::{choice, count, partial_list};
use crate::error::Error;
use crate::machine::{Arguments, Builtin, Machine, Outcome};
use crate::term::{Atom, Cell, Terms};
use digests::{REPEAT, Sorter};

pub const BUILTINS: &[Builtin] = functions! {
    Sensitive "sort(+List, -Sorted)" => |m, a| sort(m, a[0], a[1], Order::STRICT, None, |_, _| Ok(())),
        "Sorted is List in the standard order, without duplicates.";
    Sensitive "msort(+List, -Sorted)" => |m, a| sort(m, a[0], a[1], Order::ASCENDING, None, |_, _| Ok(())),
        "Sorted is List in the standard order.";
    Sensitive "keysort(+Pairs, -Sorted)" => keysort,
        "Sorted is the Key-Value pairs in order of key, with equal keys as they came.";
    Sensitive "sort(+Key, +Order, +List, -Sorted)" => sort_on_key,
        "Sorts on argument Key, or on whole items if it is 0. Order is @<, @>, or to keep duplicates @=< or @>=.";
};

#[derive(Clone, Copy)]
struct Order {
    descends: bool,
    drops_duplicates: bool,
}

impl Order {
    const ASCENDING: Order = Order { descends: false, drops_duplicates: false };
    const STRICT: Order = Order { descends: false, drops_duplicates: true };
}

/// Sorts on an argument, or on whole items. `check` refuses an item that has no such key.
#[inline]
fn sort(
    machine: &mut Machine,
    unsorted: Cell,
    sorted: Cell,
    order: Order,
    key: Option<usize>,
    check: impl Fn(&[Cell], Cell) -> Result<(), Error>,
) -> Outcome {
    let (length, start) = (list_length(machine, unsorted)?, machine.heap.len());
    machine.ensure_memory(24 * length)?;
    // An entry is as large as a list cell, so the entries are sorted where the result will stand.
    machine.heap.cells.resize(start + 2 * length, Cell::NIL);
    let (cells, entries) = machine.heap.split_at_mut(start);
    let (cells, entries) = (&*cells, entries.as_chunks_mut().0);
    for (entry, item) in entries.iter_mut().zip(cells.items(unsorted)) {
        check(cells, item)?;
        entry[1] = item;
    }
    Sorter { cells, atoms: &machine.atoms, iso: machine.settings.iso, descends: order.descends, key }.sort(entries);
    if order.drops_duplicates {
        let mut kept = 0;
        for at in 0..length {
            entries[kept] = entries[at];
            kept += usize::from(entries[at][0] != REPEAT);
        }
        machine.heap.cells.truncate(start + 2 * kept);
    }
    let own = link(&mut machine.heap, start, |_, [_, item]| item);
    partial_list(machine, sorted)?;
    Ok(machine.unify(sorted, own))
}

fn keysort(machine: &mut Machine, &[pairs, sorted, ..]: &Arguments) -> Outcome {
    let check = |heap: &[Cell], pair: Cell| {
        heap.matching::<2>(pair, Atom::MINUS).map(drop).ok_or_else(|| Error::expected("pair", pair))
    };
    let heap = &machine.heap;
    heap.items(sorted).filter(|item| !item.is_variable()).try_for_each(|item| check(heap, item))?;
    sort(machine, pairs, sorted, Order::ASCENDING, Some(0), check)
}

fn sort_on_key(machine: &mut Machine, &[key, order, unsorted, sorted, ..]: &Arguments) -> Outcome {
    let orders = [
        ("@<", Order::STRICT),
        ("@=<", Order::ASCENDING),
        ("@>", Order { descends: true, ..Order::STRICT }),
        ("@>=", Order { descends: true, ..Order::ASCENDING }),
    ];
    let position = count(machine, key)?;
    crate::arguments::atom(machine, order)?;
    let order = choice(machine, order, &orders).ok_or_else(|| Error::domain("order", order))?;
    sort(machine, unsorted, sorted, order, position.checked_sub(1), |heap, item| match position {
        0 => Ok(()),
        _ if !item.is_compound() => Err(Error::expected("compound", item)),
        _ if position > heap.arguments(item).len() => Err(Error::existence("argument", key)),
        _ => Ok(()),
    })
}
