//! Atoms and numbers, and the lists that spell them.

use super::{any, append, atomic, build, character, code, drafting, give, give_list, item, name, recast, spell};
use crate::arguments::{count, optional};
use crate::builtins::lists::list_length;
use crate::error::Error;
use crate::machine::{Arguments, Builtin, Machine, Outcome};
use crate::syntax::Quoted::{self, Atom, Chars, Codes};
use crate::syntax::{parse_iso_number, parse_number};
use crate::term::{Cell, Number, Terms, View};

pub const BUILTINS: &[Builtin] = functions! {
    Logical "atom_length(+Atom, ?Length)" => atom_length,
        "Atom has Length characters.";
    Logical "atom_chars(?Atom, ?Chars)" => |m, a| atom_spelling(m, a, Chars),
        "Chars are the characters of Atom.";
    Logical "atom_codes(?Atom, ?Codes)" => |m, a| atom_spelling(m, a, Codes),
        "Codes are the character codes of Atom.";
    Logical "char_code(?Char, ?Code)" => char_code,
        "Code is the Unicode number of the character Char.";
    Logical "number_chars(?Number, ?Chars)" => |m, a| number_spelling(m, a, Chars),
        "Chars are the characters of a numeral for Number.";
    Logical "number_codes(?Number, ?Codes)" => |m, a| number_spelling(m, a, Codes),
        "Codes are the character codes of a numeral for Number.";
    Logical "atom_number(?Atom, ?Number)" => atom_number,
        "Atom is a numeral for Number. Fails if it is not a numeral.";
    Logical "name(?Atomic, ?Codes)" => atomic_name,
        "Codes spell Atomic, which is a number if they spell one.";
    Logical "upcase_atom(+Text, -Upper)" => |m, a| recase(m, a, Atom, str::to_uppercase),
        "Upper is the atom of Text in capital letters.";
    Logical "downcase_atom(+Text, -Lower)" => |m, a| recase(m, a, Atom, str::to_lowercase),
        "Lower is the atom of Text in small letters.";
    Logical "atomic_list_concat(+Parts, -Atom)" => |m, a| join(m, a[0], None, a[1], Atom),
        "Atom is the atoms, strings and numbers in Parts, end to end.";
    Logical "atomic_list_concat(?Parts, +Separator, ?Atom)" => join_or_split,
        "Atom is Parts with Separator between them. If Parts are not all known, Atom is split.";
};

fn atom_length(machine: &mut Machine, &[atom, length, ..]: &Arguments) -> Outcome {
    let own = super::slices::length(machine, atom, name)?;
    optional(machine, length, count)?;
    Ok(machine.unify(length, Cell::count(own)))
}

fn atom_spelling(machine: &mut Machine, &[atom, list, ..]: &Arguments, form: Quoted) -> Outcome {
    if !atom.is_variable() {
        if machine.settings.iso {
            name(machine, atom)?;
            drafting(machine, |machine, text| spell(machine, list, form, text))?;
        }
        return recast(machine, atom, if atom.is_compound() { any } else { name }, list, form);
    }
    if list.as_atom().is_some() && list != Cell::NIL && !machine.settings.iso {
        return Ok(machine.unify(atom, list));
    }
    drafting(machine, |machine, text| match spell(machine, list, form, text)? {
        true => give(machine, atom, text, Atom),
        false => Err(Error::instantiation()),
    })
}

fn char_code(machine: &mut Machine, &[char, number, ..]: &Arguments) -> Outcome {
    let (named, numbered) = (optional(machine, char, character)?, optional(machine, number, code)?);
    let found = named.or(numbered).ok_or_else(Error::instantiation)?;
    let (term, form) = if named.is_some() { (number, Codes) } else { (char, Chars) };
    let found = item(machine, found, form);
    Ok(machine.unify(term, found))
}

fn number_spelling(machine: &mut Machine, &[number, list, ..]: &Arguments, form: Quoted) -> Outcome {
    let parse = if machine.settings.iso { parse_iso_number } else { parse_number };
    let value = drafting(machine, |machine, text| {
        spell(machine, list, form, text).map(|is_whole| is_whole.then(|| parse(text)))
    })?;
    if !matches!(machine.heap.view(number), View::Variable(_) | View::Integer(_) | View::Big(_) | View::Float(_)) {
        return Err(Error::wrong_type("number", number));
    }
    match value {
        Some(value) => give_number(machine, number, Some(value.map_err(|error| Error::syntax(error.kind.name()))?)),
        None => recast(machine, number, atomic, list, form),
    }
}

/// Fails if there is no number.
pub fn give_number(machine: &mut Machine, term: Cell, number: Option<Number>) -> Outcome {
    let number = number.map(|number| machine.heap.number(&number));
    Ok(number.is_some_and(|number| machine.unify(term, number)))
}

/// The number that `text` spells, with nothing before it.
fn numeral(text: &str) -> Option<Number> {
    text.starts_with(|first: char| matches!(first, '0'..='9' | '+' | '-')).then(|| parse_number(text).ok())?
}

fn atom_number(machine: &mut Machine, &[atom, number, ..]: &Arguments) -> Outcome {
    match machine.heap.view(atom) {
        View::Atom(_) | View::String(_) => give_number(machine, number, numeral(&atomic(machine, atom)?)),
        View::Variable(_) if machine.heap.as_number(number).is_none() => Err(Error::expected("number", number)),
        View::Variable(_) => recast(machine, number, atomic, atom, Atom),
        _ => Err(Error::wrong_type("atom", atom)),
    }
}

fn atomic_name(machine: &mut Machine, &[term, codes, ..]: &Arguments) -> Outcome {
    if !term.is_variable() {
        return recast(machine, term, atomic, codes, Codes);
    }
    drafting(machine, |machine, text| match spell(machine, codes, Codes, text)?.then(|| numeral(text)) {
        None => Err(Error::instantiation()),
        Some(None) => give(machine, term, text, Atom),
        Some(number) => give_number(machine, term, number),
    })
}

pub fn recase(machine: &mut Machine, arguments: &Arguments, form: Quoted, change: fn(&str) -> String) -> Outcome {
    give(machine, arguments[1], &change(&atomic(machine, arguments[0])?), form)
}

pub fn join(machine: &mut Machine, parts: Cell, separator: Option<Cell>, whole: Cell, form: Quoted) -> Outcome {
    drafting(machine, |machine, text| {
        let separator = separator.map(|separator| atomic(machine, separator)).transpose()?.unwrap_or_default();
        list_length(machine, parts)?;
        for (position, part) in machine.heap.items(parts).enumerate() {
            text.push_str(if position > 0 { &separator } else { "" });
            append(machine, part, atomic, text)?;
            machine.ensure_memory(2 * text.len())?;
        }
        give(machine, whole, text, form)
    })
}

fn join_or_split(machine: &mut Machine, &[parts, separator, whole, ..]: &Arguments) -> Outcome {
    let mut items = machine.heap.items(parts);
    let is_open = items.any(Cell::is_variable) || items.rest().is_variable();
    if whole.is_variable() || !is_open {
        return join(machine, parts, Some(separator), whole, Atom);
    }
    let (between, text) = (atomic(machine, separator)?.into_owned(), atomic(machine, whole)?.into_owned());
    if between.is_empty() {
        return Err(Error::domain("non_empty_atom", separator));
    }
    machine.ensure_memory(24 * text.matches(&between).count())?;
    let found = text.split(&between).map(|part| build(machine, part, Atom)).collect::<Result<Vec<_>, _>>()?;
    give_list(machine, parts, found)
}
