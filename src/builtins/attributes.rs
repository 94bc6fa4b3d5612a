//! What `stdlib/system/attributes.pl` and `coroutines.pl` stand on.

use indexmap::IndexSet;

use crate::machine::{Arguments, Builtin, Machine, Outcome};
use crate::term::{Atom, Cell, variables};

pub const BUILTINS: &[Builtin] = functions! {
    Sensitive "unifiable(?Left, ?Right, -Unifier)" => unifier,
        "Unifier lists the bindings, as Variable = Value, that would unify the two terms.";
    Sensitive "$attributes(?Term, -Attributes)" => |m, a| Ok(m.unify(a[1], m.attributes(a[0]).unwrap_or(Cell::NIL))),
        "The attributes of a variable, and [] for any other term.";
    Sensitive "$set_attributes(?Term, +Attributes)" => set_attributes,
        "Replaces the attributes of Term, if it is a variable.";
    Sensitive "$attributed_variables(?Term, -Variables)" => attributed_variables,
        "The attributed variables that can be reached from Term.";
    Sensitive "$take_wakes(-Wakes)" => take_wakes,
        "Takes the attributes of the variables that have been bound, each beside its value.";
};

fn unifier(machine: &mut Machine, &[left, right, result, ..]: &Arguments) -> Outcome {
    let Some(bindings) = machine.unifier(left, right) else { return Ok(false) };
    let equations: Vec<Cell> = bindings.iter().map(|binding| machine.heap.compound(Atom::UNIFY, binding)).collect();
    let equations = machine.heap.list(equations);
    Ok(machine.unify(result, equations))
}

fn set_attributes(machine: &mut Machine, &[term, attributes, ..]: &Arguments) -> Outcome {
    if term.is_variable() && (attributes != Cell::NIL || machine.attributes(term).is_some()) {
        machine.set_attributes(term, attributes);
    }
    Ok(true)
}

fn attributed_variables(machine: &mut Machine, &[term, result, ..]: &Arguments) -> Outcome {
    let (mut found, mut next, mut searched) = (IndexSet::new(), Some(term), 0);
    while let Some(term) = next {
        found.extend(
            variables(&machine.heap, term).into_iter().filter(|&variable| machine.attributes(variable).is_some()),
        );
        next = found.get_index(searched).and_then(|&variable| machine.attributes(variable));
        searched += 1;
    }
    let found = machine.heap.list(found);
    Ok(machine.unify(result, found))
}

fn take_wakes(machine: &mut Machine, &[result, ..]: &Arguments) -> Outcome {
    let wakes = machine.take_pending_wakes();
    Ok(machine.unify(result, wakes))
}
