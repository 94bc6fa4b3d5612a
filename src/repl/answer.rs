//! An answer as a person reads it: with their own variable names, its constraints, and any cycles as equations.

use std::sync::Arc;

use colored::Colorize;
use rustc_hash::FxHashMap;

use super::Failure;
use super::reply::write_json;
use crate::engine::{Engine, Solution};
use crate::machine::Machine;
use crate::syntax::{Quoted, Syntax, WriteOptions, is_symbol, letter_name, write_sexp_with, write_term};
use crate::term::{Atom, Cell, Heap, Terms, is_acyclic, variables};

/// The right side of `=`.
const VALUE_PRIORITY: u16 = 699;
const GOAL_PRIORITY: u16 = 999;

/// A term with more nodes than this is long, and is shortened to this depth and this many bytes.
const LONG_NODES: usize = 400;
const SHORT_DEPTH: usize = 12;
const SHORT_BYTES: usize = 2000;

/// The unnamed variables after this many keep their numbers.
const LETTERED_VARIABLES: u64 = 26 * 100;

#[derive(Default)]
pub struct Answer {
    /// Each binding and each residual goal.
    parts: Vec<String>,
    pub is_shortened: bool,
}

impl Answer {
    pub fn new(engine: &mut Engine, solution: Solution, syntax: Syntax, may_shorten: bool) -> Result<Answer, Failure> {
        let Solution { mut heap, mut bindings, residuals } = solution;
        let is_hidden = |name: Atom| engine.name(name).starts_with('_');
        // The writer takes the first name that a variable has.
        let mut names: Vec<(Cell, Atom)> = bindings.iter().copied().filter(|(value, _)| value.is_variable()).collect();
        names.sort_by_key(|&(_, name)| is_hidden(name));
        let taken: Vec<Atom> = bindings.iter().map(|&(_, name)| name).collect();
        bindings.retain(|&(_, name)| !is_hidden(name));
        let first_names: FxHashMap<Cell, Atom> = names.iter().rev().copied().collect();
        let shown = heap.list(bindings.iter().map(|&(value, _)| value).chain(residuals.iter().copied()));
        let unnamed = variables(&heap, shown).into_iter().filter(|variable| !first_names.contains_key(variable));
        names.extend(unnamed.zip(letters(engine).filter(|name| !taken.contains(name))));
        for &(value, name) in &bindings {
            names.extend(cut_cycle(&mut heap, value).map(|variable| (variable, name)));
        }

        let (mut answer, mark) = (Answer::default(), if syntax == Syntax::Sexp { "?" } else { "" });
        let mut length = 0;
        let mut write = |heap: &Heap, term: Cell, priority: u16| {
            let style = Style { syntax, priority, names: &names, may_shorten };
            let (text, is_shortened) = style.write(engine.machine(), heap, term);
            answer.is_shortened |= is_shortened;
            length += text.len();
            if length > text_limit(engine.machine().settings.memory_limit) {
                Err(Failure::too_large("the answer"))
            } else {
                Ok(text)
            }
        };
        let mut parts = Vec::new();
        for (value, name) in bindings {
            let variable = |name| format!("{mark}{}", engine.name(name));
            match first_names.get(&value) {
                Some(&first) if first == name => {}
                Some(&first) => parts.push(format!("{} = {}", variable(first).bold(), variable(name))),
                None => {
                    let value = as_written(engine, &mut heap, value);
                    let mut part = write(&heap, value, VALUE_PRIORITY)?;
                    part.insert_str(0, &format!("{} = ", variable(name).bold()));
                    parts.push(part);
                }
            }
        }
        for goal in residuals {
            parts.push(write(&heap, goal, GOAL_PRIORITY)?);
        }
        Ok(Answer { parts, ..answer })
    }

    /// One binding on each line, ending in a semicolon if more answers may follow.
    pub fn lines(&self, has_more: bool) -> String {
        let text = self.joined(",\n");
        match has_more {
            true => text + " ;",
            false if text.ends_with(is_symbol) => text + " .",
            false => text + ".",
        }
    }

    pub fn joined(&self, separator: &str) -> String {
        if self.parts.is_empty() { "true".bold().to_string() } else { self.parts.join(separator) }
    }
}

/// The longest text of an entry, an answer or a listing. It is copied a few times on its way, and a term that shares its
/// parts may have a text far larger than itself.
pub fn text_limit(memory_limit: usize) -> usize {
    memory_limit / 4
}

/// Appends a JSON object of each variable's value, as `writeq/1` would write it.
pub fn write_bindings(out: &mut Vec<u8>, engine: &Engine, solution: &Solution) -> Result<(), Failure> {
    out.push(b'{');
    for (number, &(value, name)) in solution.bindings.iter().enumerate() {
        out.extend((number > 0).then_some(b','));
        write_json(out, engine.name(name));
        out.push(b':');
        write_json(out, &quoted(engine.machine(), &solution.heap, value, out.len())?);
    }
    out.push(b'}');
    Ok(())
}

/// A term as `writeq/1` would write it, if it fits after `used` bytes of other text.
pub fn quoted(machine: &Machine, cells: &[Cell], term: Cell, used: usize) -> Result<String, Failure> {
    let (mut text, limit) = (String::new(), text_limit(machine.settings.memory_limit));
    let options = WriteOptions { max_bytes: limit.saturating_sub(used), ..WriteOptions::quoted() };
    write_term(&mut text, cells, term, &machine.atoms, &machine.dialect, &options);
    if used + text.len() > limit { Err(Failure::too_large("the answer")) } else { Ok(text) }
}

/// Writes the goals of a trace or a tree. A long one is shortened, and a variable keeps the letter that it first got.
#[derive(Clone)]
pub struct GoalWriter {
    syntax: Syntax,
    letters: Arc<[Atom]>,
    named: FxHashMap<Cell, Atom>,
}

impl GoalWriter {
    pub fn new(engine: &mut Engine, syntax: Syntax) -> GoalWriter {
        GoalWriter { syntax, letters: letters(engine).collect(), named: FxHashMap::default() }
    }

    pub fn write(&mut self, machine: &Machine, cells: &[Cell], goal: Cell) -> String {
        let name = |variable| {
            if let Some(&letter) = self.letters.get(self.named.len()) {
                self.named.entry(variable).or_insert(letter);
            }
            Some((variable, *self.named.get(&variable)?))
        };
        let names: Vec<(Cell, Atom)> = variables(cells, goal).into_iter().filter_map(name).collect();
        Style { syntax: self.syntax, priority: GOAL_PRIORITY, names: &names, may_shorten: true }
            .write(machine, cells, goal)
            .0
    }
}

/// `_A`, `_B` and so on.
fn letters(engine: &mut Engine) -> impl Iterator<Item = Atom> {
    (0..LETTERED_VARIABLES).map(|number| engine.intern(&format!("_{}", letter_name(number))))
}

/// How to write a term for a person.
#[derive(Clone, Copy)]
struct Style<'a> {
    syntax: Syntax,
    priority: u16,
    names: &'a [(Cell, Atom)],
    may_shorten: bool,
}

impl Style<'_> {
    /// The text, and whether it was shortened.
    fn write(self, machine: &Machine, cells: &[Cell], term: Cell) -> (String, bool) {
        let (mut text, is_long) = (String::new(), self.may_shorten && is_long(cells, term));
        let (priority, variable_names, max_depth) = (self.priority, self.names, is_long.then_some(SHORT_DEPTH));
        let max_bytes = if self.may_shorten { SHORT_BYTES } else { text_limit(machine.settings.memory_limit) };
        let options =
            WriteOptions { spacing: true, priority, variable_names, max_depth, max_bytes, ..WriteOptions::quoted() };
        match self.syntax {
            Syntax::Sexp => write_sexp_with(&mut text, cells, term, &machine.atoms, &options, false),
            Syntax::Prolog => write_term(&mut text, cells, term, &machine.atoms, &machine.dialect, &options),
        }
        let is_wide = self.may_shorten && text.len() > SHORT_BYTES;
        if is_wide {
            text.replace_range(text.floor_char_boundary(SHORT_BYTES).., "...");
        }
        (text, is_wide || is_long && self.syntax == Syntax::Prolog)
    }
}

fn is_long(cells: &[Cell], term: Cell) -> bool {
    let mut pending = vec![term];
    for _ in 0..LONG_NODES {
        let Some(term) = pending.pop() else { return false };
        pending.extend(cells.arguments(term).iter().take(LONG_NODES));
    }
    true
}

/// If `value` is cyclic, puts a new variable wherever it occurs inside a term, so that `X = f(X)` can be written.
fn cut_cycle(heap: &mut Heap, value: Cell) -> Option<Cell> {
    if !value.is_compound() || is_acyclic(heap, value) {
        return None;
    }
    let (variable, mut at) = (heap.variable(), 0);
    while let Some(&cell) = heap.get(at) {
        if cell == value {
            heap[at] = variable;
        }
        at += 1 + cell.raw_words();
    }
    Some(variable)
}

/// A list of characters as a string, where double quotes stand for such lists.
fn as_written(engine: &Engine, heap: &mut Heap, value: Cell) -> Cell {
    if engine.machine().dialect.double_quotes != Quoted::Chars || value == Cell::NIL {
        return value;
    }
    let mut items = heap.items(value);
    let characters =
        items.by_ref().map(|item| Some(engine.name(item.as_atom()?)).filter(|name| name.chars().count() == 1));
    match characters.collect::<Option<String>>().filter(|_| items.rest() == Cell::NIL) {
        Some(text) => heap.string(&text),
        None => value,
    }
}
