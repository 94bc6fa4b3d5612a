//! Opening, selecting and closing streams.

use super::Unit::Either;
use super::{cause, find, input, numbered, output, put, term_of, using};
use crate::arguments::{BOOLEANS, Choices, Setting, atom, choice, settings};
use crate::arguments::{file_error, file_name};
use crate::builtins::text::{any, build, give, structure};
use crate::error::Error;
use crate::machine::{Arguments, Builtin, Machine, Outcome};
use crate::syntax::Quoted;
use crate::term::{Atom, Cell, Terms};
use crate::world::{EndAction, Mode, Stream, StreamId};

pub const BUILTINS: &[Builtin] = functions! {
    Effect "open(+File, +Mode, -Stream)" => open,
        "Opens File to read, write or append.";
    Effect "open(+File, +Mode, -Stream, +Options)" => open,
        "Opens File with the options type, alias, eof_action, reposition and encoding.";
    Effect "open_string(+Text, -Stream)" => |m, a| give_stream(m, a[1], Stream::of_text(any(m, a[0])?.into())),
        "Opens a stream that reads Text.";
    Effect "open_null_stream(-Stream)" => |m, a| give_stream(m, a[0], Stream::null()),
        "Opens a stream that discards what is written to it.";
    Effect "close(+Stream)" => close,
        "Closes Stream.";
    Effect "close(+Stream, +Options)" => close,
        "Closes Stream. With force(true), nothing is an error.";
    Effect "current_input(?Stream)" => |m, a| current(m, a[0], m.world.streams.input),
        "Stream is the current input.";
    Effect "current_output(?Stream)" => |m, a| current(m, a[0], m.world.streams.output),
        "Stream is the current output.";
    Effect "set_input(+Stream)" =>
        |m, a| input(m, Some(a[0]), Either).map(|id| m.world.streams.input = id).map(|()| true),
        "Makes Stream the current input.";
    Effect "set_output(+Stream)" =>
        |m, a| output(m, Some(a[0]), Either).map(|id| m.world.streams.output = id).map(|()| true),
        "Makes Stream the current output.";
    Effect "flush_output" => |m, _| flush(m, None),
        "Sends on what has been written to the current output.";
    Effect "flush_output(+Stream)" => |m, a| flush(m, Some(a[0])),
        "Sends on what has been written to Stream.";
    Effect "is_stream(?Term)" => |m, a| Ok(find(m, a[0]).is_ok()),
        "Term is an open stream or its alias.";
    Effect "set_stream(+Stream, +Option)" => set_stream,
        "Changes the alias, type, encoding or eof_action of Stream.";
    Effect "with_output_to(+Sink, 0Goal)" => with_output_to,
        "Runs Goal once, and gives what it writes as atom(A), string(S), codes(Cs) or chars(Cs).";
};

pub const MODES: &Choices<Mode> = &[("read", Mode::Read), ("write", Mode::Write), ("append", Mode::Append)];
pub const TYPES: &Choices<bool> = &[("text", false), ("binary", true)];
pub const END_ACTIONS: &Choices<EndAction> =
    &[("error", EndAction::Error), ("eof_code", EndAction::Code), ("reset", EndAction::Reset)];
pub const ENCODINGS: &Choices<bool> =
    &[("utf8", false), ("text", false), ("iso_latin_1", true), ("octet", true), ("ascii", true)];

/// What a list of options asks for.
#[derive(Default)]
struct Wishes {
    is_binary: Option<bool>,
    is_latin: Option<bool>,
    can_reposition: Option<bool>,
    end_action: Option<EndAction>,
    aliases: Vec<Atom>,
}

impl Wishes {
    fn read(machine: &Machine, options: &[Setting]) -> Result<Wishes, Error> {
        let mut wishes = Wishes::default();
        for option in options {
            match machine.atoms.name(option.name) {
                "type" => wishes.is_binary = Some(option.choice(machine, TYPES)?),
                "encoding" => wishes.is_latin = Some(option.choice(machine, ENCODINGS)?),
                "reposition" => wishes.can_reposition = Some(option.choice(machine, BOOLEANS)?),
                "eof_action" => wishes.end_action = Some(option.choice(machine, END_ACTIONS)?),
                "alias" => wishes.aliases.push(option.value.as_atom().ok_or_else(|| option.refusal())?),
                _ => option.unknown(machine)?,
            }
        }
        wishes.is_latin = wishes.is_latin.or(wishes.is_binary);
        Ok(wishes)
    }

    fn apply(self, machine: &mut Machine, id: StreamId) {
        self.aliases.iter().for_each(|&alias| machine.world.streams.name(id, machine.atoms.name(alias)));
        if let Some(stream) = machine.world.streams.get_mut(id) {
            stream.is_binary = self.is_binary.unwrap_or(stream.is_binary);
            stream.is_latin = self.is_latin.unwrap_or(stream.is_latin);
            stream.can_reposition &= self.can_reposition.unwrap_or(true);
            stream.end_action = self.end_action.unwrap_or(stream.end_action);
        }
    }
}

fn open(machine: &mut Machine, &[file, mode, stream, options, ..]: &Arguments) -> Outcome {
    if file.is_variable() {
        return Err(Error::instantiation());
    }
    atom(machine, mode)?;
    let options = settings(machine, options, "stream_option")?;
    if !stream.is_variable() {
        return Err(Error::uninstantiation(stream));
    }
    let name = file_name(machine, file)?;
    let mode = choice(machine, mode, MODES).ok_or_else(|| Error::domain("io_mode", mode))?;
    let mut wishes = Wishes::read(machine, &options)?;
    let refuse = |machine: &mut Machine, option: &str, value: Atom| {
        Err(Error::permission("open", "source_sink", structure(machine, option, &[value.into()])))
    };
    let is_taken = |&&alias: &&Atom| machine.world.streams.named(machine.atoms.name(alias)).is_some();
    if let Some(&alias) = wishes.aliases.iter().find(is_taken) {
        return refuse(machine, "alias", alias);
    }
    let opened = machine.world.system().and_then(|system| system.open(&name, mode, wishes.is_latin != Some(true)));
    let opened = opened.map_err(|error| file_error(&error, "open", "source_sink", file))?;
    if wishes.can_reposition == Some(true) && !opened.can_reposition {
        return refuse(machine, "reposition", Atom::TRUE);
    }
    wishes.end_action = wishes.end_action.or(machine.settings.iso.then_some(EndAction::Error));
    let id = machine.world.streams.add(opened);
    wishes.apply(machine, id);
    current(machine, stream, id)
}

fn give_stream(machine: &mut Machine, term: Cell, stream: Stream) -> Outcome {
    if !term.is_variable() {
        return Err(Error::uninstantiation(term));
    }
    machine.ensure_memory(0)?;
    let id = machine.world.streams.add(stream);
    current(machine, term, id)
}

fn set_stream(machine: &mut Machine, &[stream, option, ..]: &Arguments) -> Outcome {
    let (id, options) = (find(machine, stream)?.0, machine.heap.list([option]));
    Wishes::read(machine, &settings(machine, options, "stream_property")?)?.apply(machine, id);
    Ok(true)
}

fn close(machine: &mut Machine, &[stream, options, ..]: &Arguments) -> Outcome {
    if stream.is_variable() {
        return Err(Error::instantiation());
    }
    let mut is_forced = false;
    for option in settings(machine, options, "close_option")? {
        match machine.atoms.name(option.name) {
            "force" => is_forced = option.choice(machine, BOOLEANS)?,
            _ => option.unknown(machine)?,
        }
    }
    let id = match find(machine, stream) {
        Err(_) if is_forced && (stream.as_atom().is_some() || numbered(machine, stream).is_some()) => return Ok(true),
        found => found?.0,
    };
    let mut closed = machine.world.streams.remove(id);
    match closed.as_mut().map(Stream::flush_file) {
        Some(Err(error)) if !is_forced => Err(Error::device("write", stream).because(cause(closed.as_ref(), &error))),
        _ => Ok(true),
    }
}

fn current(machine: &mut Machine, term: Cell, id: StreamId) -> Outcome {
    if term.is_variable() {
        let own = term_of(machine, id);
        return Ok(machine.unify(term, own));
    }
    let found = find(machine, term).ok().filter(|_| !machine.settings.iso || term.is_compound());
    Ok(found.ok_or_else(|| Error::domain("stream", term))?.0 == id)
}

fn flush(machine: &mut Machine, stream: Option<Cell>) -> Outcome {
    let id = output(machine, stream, Either)?;
    using(machine, id, |port| port.flush().map(|()| true))
}

/// Where text goes: a stream, or a term that is to hold it.
#[derive(Clone, Copy)]
pub enum Sink {
    Stream(StreamId),
    Term { form: Quoted, text: Cell, tail: Option<Cell> },
}

pub const FORMS: &Choices<Quoted> =
    &[("codes", Quoted::Codes), ("chars", Quoted::Chars), ("atom", Quoted::Atom), ("string", Quoted::String)];

impl Sink {
    pub fn read(machine: &mut Machine, term: Cell) -> Result<Sink, Error> {
        let parts = machine.heap.callable(term);
        match parts.map(|(functor, arguments)| (choice(machine, functor.name().into(), FORMS), arguments)) {
            Some((Some(form), &[text])) => Ok(Sink::Term { form, text, tail: None }),
            Some((Some(form @ (Quoted::Codes | Quoted::Chars)), &[text, tail])) => {
                Ok(Sink::Term { form, text, tail: Some(tail) })
            }
            _ => output(machine, Some(term), super::Unit::Text).map(Sink::Stream),
        }
    }

    pub fn deliver(self, machine: &mut Machine, written: &str) -> Outcome {
        match self {
            Sink::Stream(id) => put(machine, id, written),
            Sink::Term { form, text, tail: None } => give(machine, text, written, form),
            Sink::Term { form, text, tail: Some(tail) } => {
                let whole = build(machine, written, form)?;
                let items: Vec<Cell> = machine.heap.items(whole).collect();
                let open = machine.heap.partial_list(items, tail);
                Ok(machine.unify(text, open))
            }
        }
    }
}

/// Runs a goal once and returns what it wrote; none if it failed.
pub fn capture(machine: &mut Machine, goal: Cell) -> Result<Option<String>, Error> {
    let own = machine.world.streams.add(Stream::capture());
    let outer = std::mem::replace(&mut machine.world.streams.output, own);
    let outcome = machine.solve(goal);
    let streams = &mut machine.world.streams;
    streams.output = if streams.get(outer).is_some() { outer } else { StreamId::OUTPUT };
    let text = streams.remove(own).map(Stream::into_text).unwrap_or_default();
    Ok(outcome?.then_some(text))
}

fn with_output_to(machine: &mut Machine, &[sink, goal, ..]: &Arguments) -> Outcome {
    let sink = Sink::read(machine, sink)?;
    capture(machine, goal)?.map_or(Ok(false), |text| sink.deliver(machine, &text))
}
