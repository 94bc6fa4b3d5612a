//! Joining text and finding parts of it. `stdlib/system/text.pl` enumerates, and these do each step.

use super::strings::is_string;
use super::{Read, any, append, drafting, give, name};
use crate::arguments::{count, optional};
use crate::error::Error;
use crate::machine::{Arguments, Builtin, Machine, Outcome};
use crate::syntax::Quoted;
use crate::term::{Atom, Cell, Indexed, Terms};

pub const BUILTINS: &[Builtin] = functions! {
    Logical "$concatenate(+Form, ?Left, ?Right, ?Whole)" => concatenate,
        "Whole is Left and then Right, as an atom or a string. Two of them must be known.";
    Logical "$slice(+Form, +Text, ?Before, ?Length, ?After, ?Part)" => slice,
        "sub_atom/5 or sub_string/5 for a part whose place is fixed.";
    Logical "$find_text(+Form, +Text, +Part, +From, -Before)" => find_text,
        "Part occurs after Before characters, which is the least such number that is at least From.";
    Logical "$check_slice(+Form, +Text, ?Length, ?Part, -TextLength)" => check_slice,
        "Checks the arguments of a search, and gives Length its value if Part is known.";
    Logical "string_code(+Index, +Text, -Code)" => string_code,
        "Code is that of the character of Text at Index, counted from 1.";
};

/// The form of the results, and how to read the arguments.
fn form_of(form: Cell) -> (Quoted, Read) {
    if form == Atom::ATOM.into() { (Quoted::Atom, name) } else { (Quoted::String, any) }
}

/// An atom or a string with the text of a resolved term: the term itself, if it is one.
#[inline]
fn indexable(machine: &mut Machine, term: Cell, read: Read) -> Result<Cell, Error> {
    if term.as_atom().is_some() && term != Cell::NIL || is_string(machine, term) {
        return Ok(term);
    }
    drafting(machine, |machine, text| append(machine, term, read, text).map(|()| machine.heap.string(text)))
}

#[inline]
fn indexed(machine: &Machine, indexable: Cell) -> Indexed<'_> {
    indexable
        .as_atom()
        .map_or_else(|| Indexed::of_string(machine.heap.boxed(indexable)), |atom| machine.atoms.indexed(atom))
}

#[inline]
pub fn length(machine: &mut Machine, term: Cell, read: Read) -> Result<usize, Error> {
    indexable(machine, term, read).map(|text| indexed(machine, text).length())
}

fn concatenate(machine: &mut Machine, &[form, left, right, whole, ..]: &Arguments) -> Outcome {
    let (form, read) = form_of(form);
    drafting(machine, |machine, text| {
        if whole.is_variable() && !left.is_variable() && !right.is_variable() {
            append(machine, left, read, text)?;
            append(machine, right, read, text)?;
            return give(machine, whole, text, form);
        }
        let known = |term: Cell| (!term.is_variable()).then(|| read(machine, term)).transpose();
        let (unknown, rest) = match (known(left)?, known(right)?, known(whole)?) {
            (Some(left), Some(right), Some(whole)) => return Ok(whole.strip_prefix(&*left) == Some(&right)),
            (Some(left), None, Some(whole)) => (right, whole.strip_prefix(&*left).map(|rest| text.push_str(rest))),
            (None, Some(right), Some(whole)) => (left, whole.strip_suffix(&*right).map(|rest| text.push_str(rest))),
            _ => return Err(Error::instantiation()),
        };
        Ok(rest.is_some() && give(machine, unknown, text, form)?)
    })
}

fn slice(machine: &mut Machine, &[form, text, before, length, after, part]: &Arguments) -> Outcome {
    let (form, read) = form_of(form);
    let text = indexable(machine, text, read)?;
    let wanted = (!part.is_variable()).then(|| indexable(machine, part, read)).transpose()?;
    let given =
        (optional(machine, before, count)?, optional(machine, length, count)?, optional(machine, after, count)?);
    let (whole, wanted) = (indexed(machine, text), wanted.map(|wanted| indexed(machine, wanted)));
    let rest = |this: usize, that: usize| whole.length().checked_sub(this)?.checked_sub(that);
    let place = match (given.0, wanted.map(Indexed::length).or(given.1), given.2) {
        (Some(before), Some(length), _) => rest(before, length).map(|after| [before, length, after]),
        (Some(before), None, Some(after)) => rest(before, after).map(|length| [before, length, after]),
        (None, Some(length), Some(after)) => rest(length, after).map(|before| [before, length, after]),
        _ => return Err(Error::instantiation()),
    };
    let Some(place) = place else { return Ok(false) };
    let agrees = match wanted {
        Some(wanted) => whole.bytes[whole.offset(place[0])..].starts_with(wanted.bytes),
        None => drafting(machine, |machine, found| {
            found.push_str(indexed(machine, text).part(place[0]..place[0] + place[1]));
            give(machine, part, found, form)
        })?,
    };
    Ok(agrees
        && [before, length, after].into_iter().zip(place).all(|(term, own)| machine.unify(term, Cell::count(own))))
}

fn check_slice(machine: &mut Machine, &[form, text, wanted, part, total, ..]: &Arguments) -> Outcome {
    let (_, read) = form_of(form);
    let own = length(machine, text, read)?;
    let known = (!part.is_variable()).then(|| length(machine, part, read)).transpose()?;
    optional(machine, wanted, count)?;
    Ok(machine.unify(total, Cell::count(own)) && known.is_none_or(|known| machine.unify(wanted, Cell::count(known))))
}

fn find_text(machine: &mut Machine, &[form, text, part, from, before, ..]: &Arguments) -> Outcome {
    let (_, read) = form_of(form);
    let (text, part, from) = (indexable(machine, text, read)?, indexable(machine, part, read)?, count(machine, from)?);
    let (text, part) = (indexed(machine, text), indexed(machine, part));
    let start = (from <= text.length()).then(|| text.offset(from));
    let found = start.and_then(|start| Some(text.position(start + find(&text.bytes[start..], part.bytes)?)));
    Ok(found.is_some_and(|found| machine.unify(before, Cell::count(found))))
}

/// A short text is searched before a good searcher could be set up.
fn find(text: &[u8], part: &[u8]) -> Option<usize> {
    match part.first() {
        Some(&first) if text.len() < 64 => {
            (0..text.len()).find(|&at| text[at] == first && text[at..].starts_with(part))
        }
        _ => memchr::memmem::find(text, part),
    }
}

fn string_code(machine: &mut Machine, &[index, text, code, ..]: &Arguments) -> Outcome {
    let (index, text) = (count(machine, index)?, indexable(machine, text, any)?);
    let text = indexed(machine, text);
    let found = (1..=text.length()).contains(&index).then(|| text.part(index - 1..index).chars().next()).flatten();
    Ok(found.is_some_and(|found| machine.unify(code, Cell::small(found as i64))))
}
