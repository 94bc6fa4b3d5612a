//! Running and translating grammar rules.

use super::text::strings::is_string;
use crate::compile::EntryId;
use crate::error::Error;
use crate::load::grammar::{translate_body, translate_rule};
use crate::machine::Purity::{Logical, Sensitive};
use crate::machine::{Arguments, Builtin, Machine, Outcome};
use crate::term::{Atom, Cell, Tag, Terms};

pub const BUILTINS: &[Builtin] = &[
    Builtin::routine("phrase(2Body, ?List)", Logical, |m| phrase(m, Cell::NIL), "The grammar Body describes List."),
    Builtin::routine("phrase(2Body, ?List, ?Rest)", Logical, phrase_with_rest, "Body describes List up to Rest."),
    Builtin::function("dcg_translate_rule(+Rule, -Clause)", Sensitive, translate, "Clause is what Rule stands for."),
];

fn phrase_with_rest(machine: &mut Machine) -> Result<EntryId, Error> {
    let [_, _, rest] = machine.first_arguments();
    phrase(machine, rest)
}

fn phrase(machine: &mut Machine, rest: Cell) -> Result<EntryId, Error> {
    let [body, list] = machine.first_arguments();
    let plain = machine.strip_module(Atom::USER, body).1;
    if machine.heap.callable(plain).is_none() && !is_string(machine, plain) {
        return Err(Error::expected("callable", plain));
    }
    // Only the first cell is checked, so that a parser which calls phrase/3 at each step stays linear.
    let is_wrong = |&term: &Cell| !(term.is_variable() || term.is(Tag::List) || term == Cell::NIL);
    if let Some(culprit) = [list, rest].into_iter().find(is_wrong) {
        return Err(Error::wrong_type("list", culprit));
    }
    machine.arguments()[0] = translate_body(machine, body, list, rest)?;
    machine.call(0)
}

fn translate(machine: &mut Machine, &[rule, clause, ..]: &Arguments) -> Outcome {
    let Some([head, body]) = machine.heap.matching(rule, Atom::GRAMMAR_ARROW) else { return Ok(false) };
    let own = translate_rule(machine, head, body)?;
    Ok(machine.unify(clause, own))
}
