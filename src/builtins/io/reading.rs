//! Reading terms from streams and from text.

use std::io;

use super::streams::FORMS;
use super::writing::written;
use super::{Unit, input, text_limit, using};
use crate::arguments::{Setting, settings};
use crate::builtins::text::{any, atomic, give, give_list, structure};
use crate::error::Error;
use crate::machine::{Arguments, Builtin, Machine, Outcome};
use crate::syntax::{Dialect, EndFinder, NamedVariable, Quoted, Syntax, WriteOptions, may_follow_full_stop};
use crate::term::{Atom, Cell, variables};
use crate::world::{Port, StreamId};

pub const BUILTINS: &[Builtin] = functions! {
    Effect "read(?Term)" => |m, a| read(m, None, a[0], Cell::NIL),
        "Reads a term that ends with a full stop, or end_of_file.";
    Effect "read(+Stream, ?Term)" => |m, a| read(m, Some(a[0]), a[1], Cell::NIL),
        "Reads a term from Stream.";
    Effect "read_term(?Term, +Options)" => |m, a| read(m, None, a[0], a[1]),
        "Reads a term, with the options variables, variable_names, singletons and double_quotes.";
    Effect "read_term(+Stream, ?Term, +Options)" => |m, a| read(m, Some(a[0]), a[1], a[2]),
        "Reads a term from Stream, with the options of read_term/2.";
    Sensitive "term_to_atom(?Term, ?Atom)" => |m, a| term_text(m, a, Quoted::Atom),
        "Atom is text that reads as Term.";
    Sensitive "term_string(?Term, ?String)" => |m, a| term_text(m, a, Quoted::String),
        "String is text that reads as Term.";
    Sensitive "read_term_from_atom(+Text, ?Term, +Options)" => |m, a| read_text(m, a[0], a[1], a[2]),
        "Reads Term from Text, which needs no full stop, with the options of read_term/2.";
    Sensitive "atom_to_term(+Text, ?Term, -Bindings)" => atom_to_term,
        "Reads Term from Text. Bindings holds Name = Variable for each of its named variables.";
};

fn read(machine: &mut Machine, stream: Option<Cell>, term: Cell, options: Cell) -> Outcome {
    if stream.is_some_and(Cell::is_variable) {
        return Err(Error::instantiation());
    }
    let options = read_options(machine, options)?;
    let (id, mut text) = (input(machine, stream, Unit::Text)?, std::mem::take(&mut machine.world.term_text));
    text.clear();
    text.shrink_to(KEPT_BYTES);
    let found = next_term(machine, id, &mut text, &options);
    machine.world.term_text = text;
    deliver(machine, found?, term, &options)
}

/// The room for text that is kept from one term to the next.
const KEPT_BYTES: usize = 1 << 16;

fn next_term(machine: &mut Machine, id: StreamId, text: &mut String, options: &[Setting]) -> Result<Found, Error> {
    let conversions = machine.dialect.converts.then(|| Box::new(machine.dialect.clone()));
    let is_ready = using(machine, id, |port| {
        port.stream.is_past_end = false;
        Ok(conversions.is_none() && port.read_ready_sentence(text)?)
    })?;
    // The first dot that could end a term nearly always does, and then the text is lexed only once.
    if is_ready && let Ok(Some(found)) = parse(machine, text, options) {
        return Ok(Some(found));
    }
    let (limit, iso) = (text_limit(machine) / 8, machine.dialect.iso);
    using(machine, id, |port| complete_term(port, text, iso, limit, conversions.as_deref()))?;
    let found = parse(machine, text, options);
    machine.world.streams.get_mut(id).into_iter().for_each(|stream| stream.is_past_end = matches!(found, Ok(None)));
    found
}

/// The standard input up to its end or to the term `end_of_file`, for `consult(user)`.
pub fn rest_of_program(machine: &mut Machine) -> Result<String, Error> {
    let (mut program, limit, iso) = (String::new(), text_limit(machine), machine.dialect.iso);
    loop {
        let (mut term, room) = (String::new(), limit.saturating_sub(program.len()));
        using(machine, StreamId::INPUT, |port| complete_term(port, &mut term, iso, room, None))?;
        program.push_str(&term);
        if term.trim() == "end_of_file." || machine.world.streams.get(StreamId::INPUT).is_some_and(|it| it.is_past_end)
        {
            return Ok(program);
        }
    }
}

/// Adds to `text` the rest of one term from a stream, and leaves whatever follows its full stop.
fn complete_term(
    port: &mut Port,
    text: &mut String,
    iso: bool,
    limit: usize,
    conversions: Option<&Dialect>,
) -> io::Result<()> {
    port.stream.is_past_end = false;
    let mut finder = EndFinder::new(Syntax::Prolog, iso);
    let is_special =
        |character| character == '.' || conversions.is_some_and(|it| it.conversions.contains_key(&character));
    loop {
        if text.ends_with('.')
            && let Some(next) = port.peek_char()?.filter(|&next| may_follow_full_stop(next))
        {
            text.push(next);
            if finder.find(text).is_some() {
                text.pop();
                return Ok(());
            }
            port.get_char()?;
        }
        let Some(character) = port.read_until(text, limit, is_special)? else { break };
        text.push(conversions.map_or(character, |dialect| dialect.converted(text, character)));
    }
    port.stream.is_past_end = true;
    Ok(())
}

fn read_options(machine: &Machine, options: Cell) -> Result<Vec<Setting>, Error> {
    if options == Cell::NIL {
        return Ok(Vec::new());
    }
    let options = settings(machine, options, "read_option")?;
    for option in &options {
        if !matches!(machine.atoms.name(option.name), "variables" | "variable_names" | "singletons") {
            option.unknown(machine)?;
        }
    }
    Ok(options)
}

type Found = Option<(Cell, Vec<NamedVariable>)>;

fn parse(machine: &mut Machine, text: &str, options: &[Setting]) -> Result<Found, Error> {
    machine.ensure_memory(16 * text.len())?;
    let quotes = options.iter().find(|option| machine.atoms.name(option.name) == "double_quotes");
    let quotes = quotes.map_or(Ok(machine.dialect.double_quotes), |option| option.choice(machine, FORMS))?;
    let Machine { heap, atoms, dialect, world, settings, .. } = machine;
    let outer = std::mem::replace(&mut dialect.double_quotes, quotes);
    let outcome = world.reader.within(settings.memory_limit).read(text, &mut 0, Syntax::Prolog, dialect, heap, atoms);
    dialect.double_quotes = outer;
    let parsed = outcome.map_err(|error| Error::syntax(error.kind.name()))?;
    Ok(parsed.map(|parsed| (parsed.term, parsed.variables)))
}

fn deliver(machine: &mut Machine, found: Found, term: Cell, options: &[Setting]) -> Outcome {
    let (own, named) = found.unwrap_or((Atom::END_OF_FILE.into(), Vec::new()));
    if options.is_empty() {
        return Ok(machine.unify(term, own));
    }
    let mut answers = Vec::new();
    for option in options {
        let heap = &mut machine.heap;
        let mut bindings = |most: usize| {
            let wanted = named.iter().filter(|named| named.occurrences <= most);
            wanted.map(|named| heap.compound(Atom::UNIFY, &[named.name.into(), named.variable])).collect()
        };
        let items: Vec<Cell> = match machine.atoms.name(option.name) {
            "variable_names" => bindings(usize::MAX),
            "singletons" => bindings(1),
            "variables" => variables(heap, own),
            _ => continue,
        };
        answers.push((option.value, items));
    }
    let unified = machine.unify(term, own);
    answers.into_iter().try_fold(unified, |so_far, (wanted, items)| Ok(so_far && give_list(machine, wanted, items)?))
}

fn read_text(machine: &mut Machine, text: Cell, term: Cell, options: Cell) -> Outcome {
    let (text, options) =
        (if text.is_compound() { any } else { atomic }(machine, text)?, read_options(machine, options)?);
    let found = if text.trim().is_empty() { None } else { parse(machine, &[&text, "\n."].concat(), &options)? };
    deliver(machine, found, term, &options)
}

fn term_text(machine: &mut Machine, &[term, text, ..]: &Arguments, form: Quoted) -> Outcome {
    if !text.is_variable() {
        return read_text(machine, text, term, Cell::NIL);
    }
    give(machine, text, &written(machine, term, &WriteOptions::quoted())?, form)
}

fn atom_to_term(machine: &mut Machine, &[text, term, bindings, ..]: &Arguments) -> Outcome {
    let option = structure(machine, "variable_names", &[bindings]);
    let options = machine.heap.list([option]);
    read_text(machine, text, term, options)
}
