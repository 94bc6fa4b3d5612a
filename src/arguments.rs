//! Reading a built-in's arguments, with the error that ISO gives for each wrong kind.

use std::io::{self, ErrorKind};

use crate::compile::MAX_ARITY;
use crate::error::Error;
use crate::machine::Machine;
use crate::term::{Atom, Cell, Functor, Revisits, Terms, View, is_acyclic};

pub fn atom(machine: &Machine, term: Cell) -> Result<Atom, Error> {
    let term = machine.heap.resolve(term);
    term.as_atom().ok_or_else(|| Error::expected("atom", term))
}

/// An integer. One too big for a word comes back as the nearest that is not.
pub fn integer(machine: &Machine, term: Cell) -> Result<i64, Error> {
    match machine.heap.view(term) {
        View::Integer(value) => Ok(value),
        View::Big(big) => {
            let value = big.value();
            Ok(i64::try_from(&value).unwrap_or(value.to_f64().value() as i64))
        }
        _ => Err(Error::expected("integer", machine.heap.resolve(term))),
    }
}

/// An integer that is not negative.
pub fn count(machine: &Machine, term: Cell) -> Result<usize, Error> {
    usize::try_from(integer(machine, term)?).map_err(|_| Error::domain("not_less_than_zero", term))
}

/// The resolved items of a proper list.
pub fn list(machine: &Machine, term: Cell) -> Result<Vec<Cell>, Error> {
    let mut items = machine.heap.items(term);
    let all = items.by_ref().collect();
    match items.rest() {
        Cell::NIL => Ok(all),
        rest if rest.is_variable() => Err(Error::instantiation()),
        _ => Err(Error::wrong_type("list", term)),
    }
}

/// Checks that an output could be a list.
pub fn partial_list(machine: &Machine, term: Cell) -> Result<(), Error> {
    let mut items = machine.heap.items(term);
    items.by_ref().for_each(drop);
    if items.rest() == Cell::NIL || items.rest().is_variable() { Ok(()) } else { Err(Error::wrong_type("list", term)) }
}

/// `Name/Arity` or `Name//Arity`, in `module` unless it names another.
pub fn indicator(machine: &Machine, module: Atom, term: Cell) -> Result<(Atom, Functor), Error> {
    let (module, term) = machine.strip_module(module, term);
    let heap = &machine.heap;
    let plain = heap.matching(term, Atom::SLASH).map(|parts| (parts, 0));
    let parts = plain.or(heap.matching(term, Atom::DOUBLE_SLASH).map(|parts| (parts, 2)));
    let ([name, arity], hidden) = parts.ok_or_else(|| Error::expected("predicate_indicator", term))?;
    let (module, name) = machine.strip_module(module, name);
    if heap.resolve(arity).is_variable() {
        return Err(Error::instantiation());
    }
    let (name, arity) = (atom(machine, name)?, count(machine, arity)?.saturating_add(hidden));
    if arity > MAX_ARITY { Err(Error::representation("max_arity")) } else { Ok((module, Functor::new(name, arity))) }
}

/// The parts of a declaration, which may be a list or a conjunction, each beside its module.
pub fn declared(machine: &Machine, term: Cell) -> Result<Vec<(Atom, Cell)>, Error> {
    if !is_acyclic(&machine.heap, term) {
        return Err(Error::wrong_type("acyclic_term", term));
    }
    let (mut parts, mut pending) = (Vec::new(), vec![(Atom::USER, term)]);
    let mut revisits = Revisits::new(&machine.heap);
    while let Some((module, term)) = pending.pop() {
        let (module, term) = machine.strip_module(module, term);
        if revisits.skip((module, term)) {
            continue;
        }
        match machine.heap.matching(term, Atom::COMMA).or(machine.heap.matching(term, Atom::DOT)) {
            Some([first, rest]) => pending.extend([(module, rest), (module, first)]),
            None if term == Cell::NIL => {}
            None => parts.push((module, term)),
        }
    }
    Ok(parts)
}

/// Reads an argument that may also be unbound.
#[inline]
pub fn optional<T>(
    machine: &Machine,
    term: Cell,
    read: impl FnOnce(&Machine, Cell) -> Result<T, Error>,
) -> Result<Option<T>, Error> {
    (!machine.heap.resolve(term).is_variable()).then(|| read(machine, term)).transpose()
}

/// The names of the values of a setting.
pub type Choices<T> = [(&'static str, T)];

pub const BOOLEANS: &Choices<bool> = &[("true", true), ("false", false)];

/// The value that an atom names.
pub fn choice<T: Copy>(machine: &Machine, term: Cell, choices: &Choices<T>) -> Option<T> {
    let name = machine.atoms.name(machine.heap.resolve(term).as_atom()?);
    choices.iter().find(|&&(known, _)| known == name).map(|&(_, value)| value)
}

pub fn name_of<T: PartialEq>(choices: &Choices<T>, value: T) -> &'static str {
    choices.iter().find(|(_, known)| *known == value).map_or("", |&(name, _)| name)
}

/// One item of a list of options: `Name(Value)`, or outside ISO also `Name = Value`.
#[derive(Clone, Copy)]
pub struct Setting {
    pub name: Atom,
    pub value: Cell,
    whole: Cell,
    domain: &'static str,
}

/// The items of a list of options. One of the wrong shape is a domain error in `domain`.
pub fn settings(machine: &Machine, options: Cell, domain: &'static str) -> Result<Vec<Setting>, Error> {
    let heap = &machine.heap;
    if heap.items(options).any(Cell::is_variable) {
        return Err(Error::instantiation());
    }
    let setting = |whole: Cell| {
        let (name, value) = match heap.callable(whole) {
            Some((functor, &[value])) => (functor.name(), value),
            Some((functor, &[name, value])) if functor.name() == Atom::UNIFY && !machine.settings.iso => {
                (atom(machine, name)?, value)
            }
            _ => return Err(Error::domain(domain, whole)),
        };
        Ok(Setting { name, value: heap.resolve(value), whole, domain })
    };
    list(machine, options)?.into_iter().map(setting).collect()
}

impl Setting {
    pub fn choice<T: Copy>(self, machine: &Machine, choices: &Choices<T>) -> Result<T, Error> {
        choice(machine, self.value, choices).ok_or_else(|| self.refusal())
    }

    /// The error for a value that this option cannot have.
    pub fn refusal(self) -> Error {
        if self.value.is_variable() { Error::instantiation() } else { Error::domain(self.domain, self.whole) }
    }

    /// An option that is not known is an error in ISO, and is otherwise passed over.
    pub fn unknown(self, machine: &Machine) -> Result<(), Error> {
        if machine.settings.iso { Err(Error::domain(self.domain, self.whole)) } else { Ok(()) }
    }
}

/// A file's name as an atom, or outside ISO also as a string, a list of codes, or `Directory/Name`.
pub fn file_name(machine: &Machine, term: Cell) -> Result<String, Error> {
    let (heap, is_strict) = (&machine.heap, machine.settings.iso);
    let segment = |part: Cell| match heap.view(part) {
        View::Atom(name) => Some(machine.atoms.name(name).to_owned()),
        _ if is_strict => None,
        View::String(text) => Some(text.to_owned()),
        View::Integer(number) => Some(number.to_string()),
        View::Compound(Functor::LIST, _) => {
            heap.items(part).map(|code| char::from_u32(code.as_small()?.try_into().ok()?)).collect()
        }
        _ => None,
    };
    let (mut parts, mut rest) = (Vec::new(), term);
    while let Some([directory, last]) =
        heap.matching(rest, Atom::SLASH).filter(|_| !is_strict && parts.len() < heap.len())
    {
        parts.push(last);
        rest = directory;
    }
    let segments: Option<Vec<String>> = parts.into_iter().chain([rest]).rev().map(segment).collect();
    let refusal =
        || if heap.resolve(rest).is_variable() { Error::instantiation() } else { Error::domain("source_sink", term) };
    Ok(segments.ok_or_else(refusal)?.join("/"))
}

pub fn file_error(error: &io::Error, action: &'static str, kind: &'static str, file: Cell) -> Error {
    match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => Error::existence(kind, file),
        _ => Error::permission(action, kind, file),
    }
}
