//! Strings, which are text on the heap. Their predicates take text in any form.

use super::atoms::{give_number, join, recase};
use super::{any, atomic, character_set, drafting, give, give_list, recast};
use crate::arguments::{choice, list};
use crate::error::Error;
use crate::machine::{Arguments, Builtin, Machine, Outcome};
use crate::syntax::Quoted::{self, Atom, Chars, Codes, String};
use crate::syntax::parse_number;
use crate::term::{BoxKind, Cell, Tag, Terms};

pub const BUILTINS: &[Builtin] = functions! {
    Sensitive "string(?Term)" => |m, a| Ok(is_string(m, a[0])),
        "Term is a string.";
    Logical "string_length(+Text, ?Length)" => string_length,
        "Text has Length characters.";
    Logical "string_chars(?String, ?Chars)" => |m, a| convert(m, a, [String, Chars]),
        "Chars are the characters of String.";
    Logical "string_codes(?String, ?Codes)" => |m, a| convert(m, a, [String, Codes]),
        "Codes are the character codes of String.";
    Logical "string_to_atom(?String, ?Atom)" => |m, a| convert(m, a, [String, Atom]),
        "String and Atom have the same text.";
    Logical "atom_string(?Atom, ?String)" => |m, a| convert(m, a, [Atom, String]),
        "Atom and String have the same text.";
    Logical "text_to_string(+Text, -String)" => |m, a| recast(m, a[0], any, a[1], String),
        "String is Text, which is an atom, a string, or a list of codes or characters.";
    Logical "number_string(?Number, ?String)" => number_string,
        "String is a numeral for Number, perhaps between blanks. Fails if it is not one.";
    Logical "string_upper(+Text, -Upper)" => |m, a| recase(m, a, String, str::to_uppercase),
        "Upper is the string of Text in capital letters.";
    Logical "string_lower(+Text, -Lower)" => |m, a| recase(m, a, String, str::to_lowercase),
        "Lower is the string of Text in small letters.";
    Logical "atomics_to_string(+Parts, -String)" => |m, a| join(m, a[0], None, a[1], String),
        "String is the atoms, strings and numbers in Parts, end to end.";
    Logical "atomics_to_string(+Parts, +Separator, -String)" => |m, a| join(m, a[0], Some(a[1]), a[2], String),
        "String is Parts with Separator between them.";
    Logical "split_string(+Text, +Separators, +Padding, -Strings)" => split_string,
        "Strings are the parts of Text between any of the Separators, without Padding characters at their ends.";
    Logical "string_bytes(?String, ?Bytes, +Encoding)" => string_bytes,
        "Bytes are String in Encoding, which must be utf8.";
    Logical "$normalize_space(+Text, -String)" => normalize_space,
        "String is the words of Text with one space between them.";
};

pub fn is_string(machine: &Machine, term: Cell) -> bool {
    term.is(Tag::Boxed) && machine.heap.boxed(term)[0].box_kind() == BoxKind::String
}

fn string_length(machine: &mut Machine, &[text, length, ..]: &Arguments) -> Outcome {
    let own = super::slices::length(machine, text, any)?;
    Ok(machine.unify(length, Cell::count(own)))
}

/// Gives the text of the first argument that is bound to the other, in that one's form.
fn convert(machine: &mut Machine, arguments: &Arguments, forms: [Quoted; 2]) -> Outcome {
    let (from, to) = if arguments[0].is_variable() { (1, 0) } else { (0, 1) };
    let read = if forms[from] == Atom && !arguments[from].is_compound() { atomic } else { any };
    recast(machine, arguments[from], read, arguments[to], forms[to])
}

fn number_string(machine: &mut Machine, &[number, text, ..]: &Arguments) -> Outcome {
    if !text.is_variable() {
        return give_number(machine, number, parse_number(any(machine, text)?.trim()).ok());
    }
    machine.heap.as_number(number).ok_or_else(|| Error::expected("number", number))?;
    recast(machine, number, atomic, text, String)
}

/// Padding is skipped before a separator is looked for, so a run of characters that are both counts as one separator.
fn split_string(machine: &mut Machine, &[text, separators, padding, strings, ..]: &Arguments) -> Outcome {
    let set = |term: Cell| character_set(machine, term);
    let (text, separators, padding) = (any(machine, text)?.into_owned(), set(separators)?, set(padding)?);
    let (mut rest, mut parts) = (Some(text.trim_end_matches(&padding[..])), Vec::new());
    while let Some(text) = rest.map(|rest| rest.trim_start_matches(&padding[..])) {
        let split = text.split_once(&separators[..]);
        rest = split.map(|(_, rest)| rest);
        parts.push(machine.heap.string(split.map_or(text, |(part, _)| part).trim_end_matches(&padding[..])));
        machine.ensure_memory(40 * parts.len())?;
    }
    give_list(machine, strings, parts)
}

fn normalize_space(machine: &mut Machine, &[text, spaced, ..]: &Arguments) -> Outcome {
    drafting(machine, |machine, words| {
        for word in any(machine, text)?.split_whitespace() {
            words.extend([if words.is_empty() { "" } else { " " }, word]);
        }
        give(machine, spaced, words, String)
    })
}

fn string_bytes(machine: &mut Machine, &[text, bytes, encoding, ..]: &Arguments) -> Outcome {
    choice(machine, encoding, &[("utf8", ())]).ok_or_else(|| Error::domain("encoding", encoding))?;
    if !text.is_variable() {
        let own = any(machine, text)?.into_owned();
        machine.ensure_memory(16 * own.len())?;
        return give_list(machine, bytes, own.bytes().map(|byte| Cell::small(byte.into())));
    }
    let byte =
        |item: Cell| item.as_small().and_then(|it| u8::try_from(it).ok()).ok_or_else(|| Error::expected("byte", item));
    let bytes = list(machine, bytes)?.into_iter().map(byte).collect::<Result<Vec<u8>, Error>>()?;
    give(machine, text, str::from_utf8(&bytes).map_err(|_| Error::representation("encoding"))?, String)
}
