//! Reading and writing characters, codes, bytes and runs of them.

use super::{Unit, input, output, put, text_limit, using};
use crate::arguments::{count, integer, optional};
use crate::builtins::text::{as_character, character, character_set, code, code_or_character, give, item, of_code};
use crate::error::Error;
use crate::machine::{Arguments, Builtin, Machine, Outcome};
use crate::syntax::Quoted;
use crate::term::{Atom, Cell, Number};
use Item::{Byte, Char, Code};

pub const BUILTINS: &[Builtin] = functions! {
    Effect "get_char(?Char)" => |m, a| get(m, None, a[0], Char, true),
        "Reads a character, or end_of_file.";
    Effect "get_char(+Stream, ?Char)" => |m, a| get(m, Some(a[0]), a[1], Char, true),
        "Reads a character, or end_of_file, from Stream.";
    Effect "peek_char(?Char)" => |m, a| get(m, None, a[0], Char, false),
        "Char is the next character of the current input, which stays unread.";
    Effect "peek_char(+Stream, ?Char)" => |m, a| get(m, Some(a[0]), a[1], Char, false),
        "Char is the next character of Stream, which stays unread.";
    Effect "get_code(?Code)" => |m, a| get(m, None, a[0], Code, true),
        "Reads a character as a code, or -1 at the end.";
    Effect "get_code(+Stream, ?Code)" => |m, a| get(m, Some(a[0]), a[1], Code, true),
        "Reads a character from Stream as a code, or -1 at the end.";
    Effect "peek_code(?Code)" => |m, a| get(m, None, a[0], Code, false),
        "Code is that of the next character of the current input, which stays unread.";
    Effect "peek_code(+Stream, ?Code)" => |m, a| get(m, Some(a[0]), a[1], Code, false),
        "Code is that of the next character of Stream, which stays unread.";
    Effect "get_byte(?Byte)" => |m, a| get(m, None, a[0], Byte, true),
        "Reads a byte, or -1 at the end.";
    Effect "get_byte(+Stream, ?Byte)" => |m, a| get(m, Some(a[0]), a[1], Byte, true),
        "Reads a byte from Stream, or -1 at the end.";
    Effect "peek_byte(?Byte)" => |m, a| get(m, None, a[0], Byte, false),
        "Byte is the next byte of the current input, which stays unread.";
    Effect "peek_byte(+Stream, ?Byte)" => |m, a| get(m, Some(a[0]), a[1], Byte, false),
        "Byte is the next byte of Stream, which stays unread.";
    Effect "put_char(+Char)" => |m, a| put_character(m, None, a[0], character),
        "Writes a character.";
    Effect "put_char(+Stream, +Char)" => |m, a| put_character(m, Some(a[0]), a[1], character),
        "Writes a character to Stream.";
    Effect "put_code(+Code)" => |m, a| put_character(m, None, a[0], code),
        "Writes the character with this code.";
    Effect "put_code(+Stream, +Code)" => |m, a| put_character(m, Some(a[0]), a[1], code),
        "Writes the character with this code to Stream.";
    Effect "put(+Char)" => |m, a| put_character(m, None, a[0], code_or_character),
        "Writes a character, given as a code or as text.";
    Effect "put(+Stream, +Char)" => |m, a| put_character(m, Some(a[0]), a[1], code_or_character),
        "Writes a character, given as a code or as text, to Stream.";
    Effect "put_byte(+Byte)" => |m, a| put_byte(m, None, a[0]),
        "Writes a byte.";
    Effect "put_byte(+Stream, +Byte)" => |m, a| put_byte(m, Some(a[0]), a[1]),
        "Writes a byte to Stream.";
    Effect "nl" => |m, _| put_character(m, None, Cell::NIL, |_, _| Ok('\n')),
        "Ends the line.";
    Effect "nl(+Stream)" => |m, a| put_character(m, Some(a[0]), Cell::NIL, |_, _| Ok('\n')),
        "Ends the line on Stream.";
    Effect "tab(+Count)" => |m, a| tab(m, None, a[0]),
        "Writes as many spaces as the expression Count is worth.";
    Effect "tab(+Stream, +Count)" => |m, a| tab(m, Some(a[0]), a[1]),
        "Writes as many spaces to Stream as the expression Count is worth.";
    Effect "read_string(+Stream, ?Length, -String)" => read_length,
        "Reads at most Length characters, or all that are left if Length is unbound.";
    Effect "read_string(+Stream, +Separators, +Padding, -Separator, -String)" => read_field,
        "Reads up to one of the Separators, whose code is Separator (-1 at the end), and strips the Padding.";
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Item {
    Char,
    Code,
    Byte,
}

const END: Cell = Cell::small(-1);

#[inline]
fn get(machine: &mut Machine, stream: Option<Cell>, wanted: Cell, kind: Item, consumes: bool) -> Outcome {
    if stream.is_some_and(Cell::is_variable) {
        return Err(Error::instantiation());
    }
    if !wanted.is_variable() {
        check_wanted(machine, wanted, kind)?;
    }
    let id = input(machine, stream, if kind == Byte { Unit::Bytes } else { Unit::Text })?;
    let found = using(machine, id, |port| {
        let found = match (kind, consumes) {
            (Byte, true) => port.get_byte()?.map(char::from),
            (Byte, false) => port.peek_byte()?.map(char::from),
            (_, true) => port.get_char()?,
            (_, false) => port.peek_char()?,
        };
        port.stream.is_past_end = found.is_none() && (consumes || port.stream.is_past_end);
        Ok(found)
    })?;
    let found = match (found, kind) {
        (Some(found), _) => item(machine, found, if kind == Char { Quoted::Chars } else { Quoted::Codes }),
        (None, Char) => Atom::END_OF_FILE.into(),
        (None, _) => END,
    };
    Ok(machine.unify(wanted, found))
}

fn check_wanted(machine: &Machine, wanted: Cell, kind: Item) -> Result<(), Error> {
    match kind {
        Char if wanted != Atom::END_OF_FILE.into() && as_character(machine, wanted).is_none() => {
            Err(Error::wrong_type("in_character", wanted))
        }
        Code if wanted != END && of_code(integer(machine, wanted)?).is_none() => {
            Err(Error::representation("in_character_code"))
        }
        Byte if !matches!(wanted.as_small(), Some(-1..=255)) => Err(Error::wrong_type("in_byte", wanted)),
        _ => Ok(()),
    }
}

#[inline]
fn put_character(
    machine: &mut Machine,
    stream: Option<Cell>,
    term: Cell,
    read: fn(&Machine, Cell) -> Result<char, Error>,
) -> Outcome {
    let id = output(machine, stream, Unit::Text)?;
    put(machine, id, read(machine, term)?.encode_utf8(&mut [0; 4]))
}

fn put_byte(machine: &mut Machine, stream: Option<Cell>, byte: Cell) -> Outcome {
    let value = byte.as_small().and_then(|value| u8::try_from(value).ok());
    // The current output is usually text, which is less to the point than a wrong byte.
    let id = output(machine, stream, if value.is_some() { Unit::Bytes } else { Unit::Either })?;
    let value = value.ok_or_else(|| Error::expected("byte", byte))?;
    using(machine, id, |port| port.put_bytes(&[value]).map(|()| true))
}

fn tab(machine: &mut Machine, stream: Option<Cell>, amount: Cell) -> Outcome {
    let id = output(machine, stream, Unit::Text)?;
    let spaces = match machine.arithmetic.evaluate(&machine.heap, amount)? {
        number @ Number::Float(_) => return Err(Error::wrong_type("integer", number)),
        number => number.to_float() as usize,
    };
    machine.ensure_memory(spaces)?;
    put(machine, id, &" ".repeat(spaces))
}

fn read_length(machine: &mut Machine, &[stream, length, string, ..]: &Arguments) -> Outcome {
    let (id, most) = (input(machine, Some(stream), Unit::Text)?, optional(machine, length, count)?);
    let (mut text, mut taken, limit) = (String::new(), 0, text_limit(machine));
    if most != Some(0) {
        let is_last = |_| {
            taken += 1;
            Some(taken) == most
        };
        let last = using(machine, id, |port| port.read_until(&mut text, limit, is_last))?;
        text.extend(last);
    }
    Ok((most.is_some() || machine.unify(length, Cell::count(taken))) && give(machine, string, &text, Quoted::String)?)
}

fn read_field(machine: &mut Machine, &[stream, separators, padding, ending, string, ..]: &Arguments) -> Outcome {
    let id = input(machine, Some(stream), Unit::Text)?;
    let set = |term: Cell| character_set(machine, term);
    let (separators, padding, limit) = (set(separators)?, set(padding)?, text_limit(machine));
    let (mut text, mut has_started) = (String::with_capacity(128), false);
    let ends = |character: char| {
        has_started = has_started || !padding.contains(&character);
        has_started && separators.contains(&character)
    };
    let last = using(machine, id, |port| port.read_until(&mut text, limit, ends))?;
    let last = last.map_or(END, |last| Cell::small(last as i64));
    Ok(machine.unify(ending, last) && give(machine, string, text.trim_matches(&padding[..]), Quoted::String)?)
}
