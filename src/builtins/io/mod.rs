//! Input and output. This file finds the stream that an argument names, with the checks that ISO asks for.
//!
//! A stream is the term `'$stream'(Number)`. Where an argument is an `Option`, none stands for the current stream.

pub mod characters;
pub mod properties;
pub mod reading;
pub mod streams;
pub mod writing;

use std::io::{self, ErrorKind};

use crate::error::{Error, Stop};
use crate::machine::{Machine, Outcome};
use crate::term::{Atom, Cell, Terms};
use crate::world::{EndAction, Mode, Port, Stream, StreamId};

/// What is about to be read or written. Outside ISO any stream takes either.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    Text,
    Bytes,
    Either,
}

pub fn term_of(machine: &mut Machine, id: StreamId) -> Cell {
    machine.heap.compound(Atom::STREAM, &[Cell::count(id.0)])
}

/// The stream, open or not, that a term stands for without an alias.
fn numbered(machine: &Machine, term: Cell) -> Option<StreamId> {
    let [number] = machine.heap.matching(term, Atom::STREAM)?;
    Some(StreamId(machine.heap.resolve(number).as_small()?.try_into().ok()?))
}

/// The open stream that a term or an alias stands for.
fn find(machine: &Machine, term: Cell) -> Result<(StreamId, &Stream), Error> {
    let (term, streams) = (machine.heap.resolve(term), &machine.world.streams);
    let id = match term.as_atom().map(|alias| machine.atoms.name(alias)) {
        _ if term.is_variable() => return Err(Error::instantiation()),
        Some("current_input") if !machine.settings.iso => Some(streams.input),
        Some("current_output") if !machine.settings.iso => Some(streams.output),
        Some(alias) => streams.named(alias),
        None => Some(numbered(machine, term).ok_or_else(|| Error::domain("stream_or_alias", term))?),
    };
    id.and_then(|id| Some((id, streams.get(id)?))).ok_or_else(|| Error::existence("stream", term))
}

#[inline]
pub fn input(machine: &mut Machine, term: Option<Cell>, unit: Unit) -> Result<StreamId, Error> {
    directed(machine, term, unit, true)
}

#[inline]
pub fn output(machine: &mut Machine, term: Option<Cell>, unit: Unit) -> Result<StreamId, Error> {
    directed(machine, term, unit, false)
}

#[inline]
fn directed(machine: &mut Machine, term: Option<Cell>, unit: Unit, is_input: bool) -> Result<StreamId, Error> {
    let streams = &machine.world.streams;
    let (action, current) = if is_input { ("input", streams.input) } else { ("output", streams.output) };
    let id = match term {
        Some(term) if term != Atom::USER.into() || machine.settings.iso => find(machine, term)?.0,
        Some(_) if is_input => StreamId::INPUT,
        Some(_) => StreamId::OUTPUT,
        None => current,
    };
    let Some(stream) = streams.get(id) else { return Ok(id) };
    let fault = match unit {
        _ if (stream.mode == Mode::Read) != is_input => {
            return Err(Error::permission(action, "stream", term.unwrap_or(Cell::NIL)));
        }
        Unit::Text if machine.settings.iso && stream.is_binary => "binary_stream",
        Unit::Bytes if machine.settings.iso && !stream.is_binary => "text_stream",
        Unit::Text | Unit::Bytes if stream.is_past_end && stream.end_action == EndAction::Error => "past_end_of_stream",
        _ => return Ok(id),
    };
    Err(Error::permission(action, fault, term_of(machine, id)))
}

/// Works on a stream, and turns a failure of its device into an error.
#[inline]
pub fn using<T>(
    machine: &mut Machine,
    id: StreamId,
    work: impl FnOnce(&mut Port) -> io::Result<T>,
) -> Result<T, Error> {
    let outcome = machine.world.port(id).and_then(|mut port| work(&mut port));
    outcome.map_err(|error| device_error(machine, id, &error))
}

#[cold]
fn device_error(machine: &mut Machine, id: StreamId, error: &io::Error) -> Error {
    let (stream, mode) = (term_of(machine, id), machine.world.streams.get(id).map(|stream| stream.mode));
    match (error.kind(), mode) {
        _ if machine.is_interrupted() => Stop::Interrupt.into(),
        (ErrorKind::OutOfMemory, _) => Error::resource("memory"),
        (ErrorKind::InvalidData, _) => Error::representation("encoding"),
        (ErrorKind::NotFound, None) => Error::existence("stream", stream),
        (_, Some(Mode::Read)) => Error::device("read", stream).because(cause(machine.world.streams.get(id), error)),
        _ => Error::device("write", stream).because(cause(machine.world.streams.get(id), error)),
    }
}

/// What the system says of a failure, after the name of the stream's file if it has one.
fn cause(stream: Option<&Stream>, error: &io::Error) -> String {
    let file = stream.and_then(|stream| stream.file_name.as_ref());
    file.map_or_else(|| error.kind().to_string(), |file| format!("{file}: {}", error.kind()))
}

#[inline]
pub fn put(machine: &mut Machine, id: StreamId, text: &str) -> Outcome {
    let held = using(machine, id, |port| port.put_text(text).map(|()| port.stream.captured_bytes()))?;
    if held > 0 {
        machine.ensure_memory(3 * held)?;
    }
    Ok(true)
}

/// The most text that one read may take in.
fn text_limit(machine: &Machine) -> usize {
    machine.settings.memory_limit.saturating_sub(machine.memory_used()) / 3
}
