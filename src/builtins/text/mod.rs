//! Text in its four forms: atoms, strings, and lists of codes or of characters. This file goes between them and `str`.

pub mod atoms;
pub mod classes;
pub mod slices;
pub mod strings;

use std::borrow::Cow;

use smallvec::SmallVec;

use crate::error::Error;
use crate::machine::{Machine, Outcome};
use crate::syntax::{Quoted, float_text};
use crate::term::{Cell, Tag, Terms, View};

/// One of the ways to take text from a term.
pub type Read = for<'a> fn(&'a Machine, Cell) -> Result<Cow<'a, str>, Error>;

/// The text of an atom, a string or a number.
#[inline]
pub fn atomic(machine: &Machine, term: Cell) -> Result<Cow<'_, str>, Error> {
    Ok(match machine.heap.view(term) {
        View::Atom(atom) => machine.atoms.name(atom).into(),
        View::String(text) => text.into(),
        View::Integer(value) => itoa::Buffer::new().format(value).to_owned().into(),
        View::Big(big) => {
            machine.ensure_memory(bytes_for(machine, term, Quoted::Atom))?;
            big.value().to_string().into()
        }
        View::Float(value) => float_text(value, machine.dialect.iso).into(),
        View::Variable(_) => return Err(Error::instantiation()),
        View::Compound(..) => return Err(Error::wrong_type("atomic", term)),
    })
}

/// The text of an argument that ISO requires to be an atom. Outside ISO it may be any atomic term.
#[inline]
pub fn name(machine: &Machine, term: Cell) -> Result<Cow<'_, str>, Error> {
    let term = machine.heap.resolve(term);
    match term.as_atom() {
        Some(atom) => Ok(machine.atoms.name(atom).into()),
        None if machine.settings.iso || term.is_compound() => Err(Error::expected("atom", term)),
        None => atomic(machine, term),
    }
}

/// Text in any form. `[]` is the empty list.
pub fn any(machine: &Machine, term: Cell) -> Result<Cow<'_, str>, Error> {
    let term = machine.heap.resolve(term);
    match machine.heap.items(term).next() {
        None if term == Cell::NIL => Ok("".into()),
        None => atomic(machine, term),
        Some(first) => {
            let form = if first.as_atom().is_some() { Quoted::Chars } else { Quoted::Codes };
            let mut text = String::with_capacity(32);
            spell(machine, term, form, &mut text)?.then_some(text.into()).ok_or_else(Error::instantiation)
        }
    }
}

/// Appends the text that a list of codes or characters spells, and returns whether all of it is bound. Outside ISO either
/// kind of list will do, and so will a string.
pub fn spell(machine: &Machine, list: Cell, form: Quoted, text: &mut String) -> Result<bool, Error> {
    let is_strict = machine.settings.iso;
    if strings::is_string(machine, list) {
        return append(machine, list, atomic, text).map(|()| true);
    }
    let (mut items, mut is_whole) = (machine.heap.items(list), true);
    for item in items.by_ref() {
        let found = match item.as_small() {
            _ if item.is_variable() => {
                is_whole = false;
                continue;
            }
            Some(code) => of_code(code).filter(|_| !is_strict || form == Quoted::Codes),
            None => as_character(machine, item).filter(|_| !is_strict || form == Quoted::Chars),
        };
        text.push(found.ok_or_else(|| match form {
            Quoted::Chars => Error::wrong_type("character", item),
            _ => Error::representation("character_code"),
        })?);
    }
    match items.rest() {
        Cell::NIL => Ok(is_whole),
        rest if rest.is_variable() => Ok(false),
        _ => Err(Error::wrong_type("list", list)),
    }
}

/// The characters of a text, as separators and padding are given.
pub fn character_set(machine: &Machine, term: Cell) -> Result<SmallVec<[char; 8]>, Error> {
    any(machine, term).map(|text| text.chars().collect())
}

#[inline]
pub fn of_code(code: i64) -> Option<char> {
    char::from_u32(code.try_into().ok()?)
}

/// The character of an atom that has just one.
#[inline]
pub fn as_character(machine: &Machine, term: Cell) -> Option<char> {
    let mut characters = machine.atoms.name(machine.heap.resolve(term).as_atom()?).chars();
    characters.next().filter(|_| characters.as_str().is_empty())
}

pub fn character(machine: &Machine, term: Cell) -> Result<char, Error> {
    as_character(machine, term).ok_or_else(|| Error::expected("character", machine.heap.resolve(term)))
}

pub fn code(machine: &Machine, term: Cell) -> Result<char, Error> {
    of_code(crate::arguments::integer(machine, term)?).ok_or_else(|| Error::representation("character_code"))
}

/// A code, or any text of one character.
pub fn code_or_character(machine: &Machine, term: Cell) -> Result<char, Error> {
    match machine.heap.view(term) {
        View::Integer(_) => code(machine, term),
        _ => any(machine, term)?.parse().map_err(|_| Error::wrong_type("character", term)),
    }
}

/// A character as an item of a list in this form.
#[inline]
pub fn item(machine: &mut Machine, character: char, form: Quoted) -> Cell {
    match form {
        Quoted::Codes => Cell::small(character as i64),
        _ => machine.atoms.character(character).into(),
    }
}

/// The memory that making a term in this form takes, for each byte of its text.
fn expansion(form: Quoted) -> usize {
    if matches!(form, Quoted::Codes | Quoted::Chars) { 16 } else { 2 }
}

/// The least memory that the digits of a big integer take, which is known long before they are. 0 for any other term.
fn bytes_for(machine: &Machine, term: Cell, form: Quoted) -> usize {
    let (term, digits_in_word) = (machine.heap.resolve(term), 19);
    let is_number = term.is(Tag::Boxed) && !strings::is_string(machine, term);
    if is_number { (machine.heap.boxed(term).len() - 2) * digits_in_word * expansion(form) } else { 0 }
}

#[inline]
pub fn build(machine: &mut Machine, text: &str, form: Quoted) -> Result<Cell, Error> {
    // The next poll is soon enough to notice a short text.
    if text.len() > 256 {
        machine.ensure_memory(text.len() * expansion(form))?;
    }
    Ok(form.build(text, &mut machine.heap, &mut machine.atoms))
}

/// Unifies `term` with `text` in this form. Outside ISO, atomic text in any form is equal to the same text in another.
#[inline]
pub fn give(machine: &mut Machine, term: Cell, text: &str, form: Quoted) -> Outcome {
    let term = machine.heap.resolve(term);
    if !(machine.settings.iso || term.is_variable() || term.is_compound() || term == Cell::NIL) {
        return Ok(atomic(machine, term)? == text);
    }
    let built = build(machine, text, form)?;
    Ok(machine.unify(term, built))
}

/// Gives `target` the text of `source`.
pub fn recast(machine: &mut Machine, source: Cell, read: Read, target: Cell, form: Quoted) -> Outcome {
    if source.is(Tag::Boxed) {
        machine.ensure_memory(bytes_for(machine, source, form))?;
    }
    drafting(machine, |machine, text| {
        append(machine, source, read, text)?;
        give(machine, target, text, form)
    })
}

/// Puts the text of a resolved term at the end of `text`. The commonest kinds are the same to every `read`.
#[inline]
pub fn append(machine: &Machine, term: Cell, read: Read, text: &mut String) -> Result<(), Error> {
    match (term.as_atom(), term.as_small()) {
        (Some(atom), _) if term != Cell::NIL => text.push_str(machine.atoms.name(atom)),
        (_, Some(value)) if !machine.settings.iso => text.push_str(itoa::Buffer::new().format(value)),
        _ => text.push_str(&read(machine, term)?),
    }
    Ok(())
}

/// Lends `work` an empty buffer, which is kept for the next time unless it has grown large.
#[inline]
pub fn drafting<T>(machine: &mut Machine, work: impl FnOnce(&mut Machine, &mut String) -> T) -> T {
    let mut text = std::mem::take(&mut machine.atoms.draft);
    let result = work(machine, &mut text);
    if text.capacity() <= 1 << 16 {
        text.clear();
        machine.atoms.draft = text;
    }
    result
}

/// `name(arguments...)`, for a name that Rust code has no constant for.
pub fn structure(machine: &mut Machine, name: &str, arguments: &[Cell]) -> Cell {
    let name = machine.atoms.intern(name);
    machine.heap.compound(name, arguments)
}

/// Unifies `term` with a list of `items`.
pub fn give_list(machine: &mut Machine, term: Cell, items: impl IntoIterator<Item = Cell>) -> Outcome {
    let list = machine.heap.list(items);
    Ok(machine.unify(term, list))
}
