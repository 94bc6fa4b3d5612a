//! The directives that say something about a predicate.

use crate::arguments::{declared, indicator};
use crate::error::Error;
use crate::machine::database::{Definition, Meta, Predicate};
use crate::machine::{Arguments, Builtin, Machine, Outcome, Purity};
use crate::term::{Atom, Cell, Terms, View};

pub const BUILTINS: &[Builtin] = functions! {
    Effect "dynamic(:Indicators)" => dynamic,
        "Declares predicates whose clauses may change, or be none.";
    Effect "discontiguous(:Indicators)" => |m, a| define(m, a[0], |it| it.is_discontiguous = true),
        "Declares predicates whose clauses need not stand together.";
    Effect "multifile(:Indicators)" => |m, a| define(m, a[0], |it| it.is_multifile = true),
        "Declares predicates whose clauses may come from several files.";
    Effect "redefine_system_predicate(:Head)" => redefine,
        "Lets the program define a predicate of ISO's, other than a control construct, in place of the system's.";
    Effect "pinned(:Indicators)" => |m, a| mark(m, a[0], |it| it.is_pinned = true),
        "Declares predicates whose clauses learning must not reorder.";
    Effect "$inline(:Indicators)" => |m, a| mark(m, a[0], |it| it.is_inline = true),
        "Has calls replaced by the body of the one clause, which may call only built-ins and exported predicates.";
    Effect "$logical(:Indicators)" => |m, a| mark(m, a[0], |it| it.purity = Some(Purity::Logical)),
        "Vouches that predicates are relations, whatever tests and cuts they are written with.";
    Effect "$sensitive(:Indicators)" => |m, a| mark(m, a[0], |it| it.purity = Some(Purity::Sensitive)),
        "Vouches that predicates have no effect that outlasts them.";
    Effect "meta_predicate(:Heads)" => meta_predicate,
        "Declares which arguments of predicates are goals.";
};

fn dynamic(machine: &mut Machine, &[indicators, ..]: &Arguments) -> Outcome {
    for (module, term) in declared(machine, indicators)? {
        // The options after `as` are about threads and tables.
        let plain = machine.atoms.find("as").and_then(|name| machine.heap.matching(term, name));
        let (module, functor) = indicator(machine, module, plain.map_or(term, |[plain, _]| plain))?;
        machine.make_dynamic(module, functor, true)?;
    }
    Ok(true)
}

/// Marks predicates that are to exist even if they get no clauses.
fn define(machine: &mut Machine, indicators: Cell, change: fn(&mut Predicate)) -> Outcome {
    for (module, term) in declared(machine, indicators)? {
        let (module, functor) = indicator(machine, module, term)?;
        machine.define(module, functor, Definition::Static)?;
    }
    mark(machine, indicators, change)
}

fn mark(machine: &mut Machine, indicators: Cell, change: fn(&mut Predicate)) -> Outcome {
    for (module, term) in declared(machine, indicators)? {
        let (module, functor) = indicator(machine, module, term)?;
        let id = machine.declare(module, functor);
        change(&mut machine.database[id]);
    }
    machine.database.note_new_rules();
    Ok(true)
}

fn meta_predicate(machine: &mut Machine, &[heads, ..]: &Arguments) -> Outcome {
    for (module, head) in declared(machine, heads)? {
        let (functor, modes) = machine.heap.callable(head).ok_or_else(|| Error::expected("callable", head))?;
        let meta = modes.iter().map(|&mode| match machine.heap.view(mode) {
            View::Integer(extra @ 0..=9) => Some(Meta::Goal(extra as u8)),
            View::Atom(mode) => Meta::of_mode(machine.atoms.name(mode)),
            _ => None,
        });
        let (meta, id) = (meta.collect(), machine.declare(module, functor));
        machine.database[id].meta = meta;
    }
    Ok(true)
}

fn redefine(machine: &mut Machine, &[head, ..]: &Arguments) -> Outcome {
    let (module, _, functor) = super::database::head_of(machine, Atom::USER, head)?;
    machine.define_as(module, functor, Definition::Static, true).map(|_| true)
}
