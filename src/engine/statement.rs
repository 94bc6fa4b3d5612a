//! Queries and clauses that have been read, and writing terms back as text.

use std::ops::Range;

use super::Engine;
use crate::diagnostic::{Diagnostic, Locator};
use crate::load::{add_statement, explain_error, module_of};
use crate::machine::Machine;
use crate::machine::database::{Origin, Placement};
use crate::syntax::{
    Syntax, WriteOptions, is_symbol, syntax_of, with_full_stop, without_prompt, write_sexp, write_term,
};
use crate::term::{Atom, Cell, Heap, Term, Terms};

/// A term as a person wrote it, ready to be asked or added any number of times.
#[derive(Clone, Debug)]
pub struct Statement {
    /// `'$node'(Term, Variables)`, with a list of the named variables.
    pub(super) packed: Term,
    pub names: Vec<Atom>,
    pub syntax: Syntax,
    /// Its place in the text that it was read from.
    pub span: Range<usize>,
}

impl Statement {
    /// A statement with no named variables.
    pub fn of_term(cells: &[Cell], term: Cell, syntax: Syntax) -> Statement {
        let mut heap = Heap::default();
        let term = heap.load(Term::new(cells, term).cells());
        let packed = heap.compound(Atom::NODE, &[term, Cell::NIL]);
        Statement { packed: Term::new(&heap, packed), names: Vec::new(), syntax, span: 0..0 }
    }

    /// The term, which points into [`Self::cells`].
    pub fn term(&self) -> Cell {
        self.packed.arguments(self.packed.root())[0]
    }

    pub fn cells(&self) -> &[Cell] {
        self.packed.cells()
    }

    /// A changed copy. `edit` is given the term and the list of its named variables, and returns the new term.
    pub fn edited(&self, edit: impl FnOnce(&mut Heap, Cell, Cell) -> Cell) -> Statement {
        let mut heap = Heap::default();
        let at = heap.load(self.cells()).index() + 1;
        let (term, variables) = (heap[at], heap[at + 1]);
        heap[at] = edit(&mut heap, term, variables);
        let (names, syntax, span) = (self.names.clone(), self.syntax, self.span.clone());
        Statement { packed: Term::new(&heap, self.packed.root()), names, syntax, span }
    }

    /// Each named variable in [`Self::cells`], beside its name.
    pub fn variables(&self) -> Vec<(Cell, Atom)> {
        self.packed.items(self.packed.arguments(self.packed.root())[1]).zip(self.names.iter().copied()).collect()
    }
}

impl Engine {
    /// Reads all the terms of a text, with the present operators. A leading `?-` is dropped.
    pub fn read(&mut self, name: &str, text: &str, syntax: Syntax) -> Vec<Result<Statement, Diagnostic>> {
        let Machine { atoms, dialect, world, settings, .. } = &mut self.machine;
        let reader = world.reader.within(settings.memory_limit);
        let (mut heap, mut position, mut locator) = (Heap::default(), 0, Locator::new(name, text));
        let next = || {
            heap.truncate(0);
            let parsed = match reader.read(text, &mut position, syntax, dialect, &mut heap, atoms).transpose()? {
                Ok(parsed) => parsed,
                Err(error) => {
                    return Some(Err(
                        Diagnostic::error(format!("syntax error: {}", error.kind)).at(locator.locate(error.span))
                    ));
                }
            };
            let [term] = heap.matching(parsed.term, Atom::QUERY).unwrap_or([parsed.term]);
            let variables = heap.list(parsed.variables.iter().map(|named| named.variable));
            let packed = heap.compound(Atom::NODE, &[term, variables]);
            let names = parsed.variables.iter().map(|named| named.name).collect();
            Some(Ok(Statement { packed: Term::new(&heap, packed), names, syntax, span: parsed.span }))
        };
        std::iter::from_fn(next).collect()
    }

    /// Reads a text that holds one query, whose full stop may be left out.
    pub fn read_one(&mut self, text: &str, syntax: Syntax) -> Result<Statement, Diagnostic> {
        let text = if syntax == Syntax::Prolog { with_full_stop(text) } else { text.to_owned() };
        let mut statements = self.read("query", &text, syntax).into_iter();
        match (statements.next(), statements.next()) {
            (Some(Err(error)), _) | (Some(Ok(_)), Some(Err(error))) => Err(error),
            (Some(Ok(statement)), None) => Ok(statement),
            _ => Err(Diagnostic::error("expected one query")),
        }
    }

    /// The same in whichever syntax the text is.
    pub fn read_query(&mut self, text: &str) -> Result<Statement, Diagnostic> {
        let text = without_prompt(text.trim());
        let bare = text.strip_suffix('.').filter(|bare| !bare.ends_with(is_symbol)).unwrap_or(text);
        match syntax_of(bare) {
            // With a full stop, `(X = 1).` is Prolog; but a command may also end with one after an s-expression.
            Syntax::Sexp if bare != text => {
                self.read_one(text, Syntax::Prolog).or_else(|_| self.read_one(bare, Syntax::Sexp))
            }
            syntax => self.read_one(text, syntax),
        }
    }

    /// Adds a clause or a grammar rule after the others of its predicate.
    pub fn add_clause(&mut self, clause: &Statement) -> Result<(), Diagnostic> {
        let machine = self.machine_mut();
        let (height, packed) = (machine.heap.len(), machine.heap.load(clause.cells()));
        let term = machine.heap.arguments(packed)[0];
        let (module, placement) = (module_of(clause.syntax), Placement::Loaded(Origin::default()));
        let added = add_statement(machine, module, term, placement);
        let outcome = added.map(drop).map_err(|error| explain_error(machine, error));
        machine.heap.truncate(height);
        outcome
    }

    /// A term as text that reads back.
    pub fn show(&self, cells: &[Cell], term: Cell, syntax: Syntax, variable_names: &[(Cell, Atom)]) -> String {
        let (mut text, machine) = (String::new(), &self.machine);
        match syntax {
            Syntax::Sexp => write_sexp(&mut text, cells, term, &machine.atoms, variable_names),
            Syntax::Prolog => {
                let options = WriteOptions { variable_names, ..WriteOptions::quoted() };
                write_term(&mut text, cells, term, &machine.atoms, &machine.dialect, &options);
            }
        }
        text
    }

    pub fn intern(&mut self, name: &str) -> Atom {
        self.machine.atoms.intern(name)
    }

    pub fn name(&self, atom: Atom) -> &str {
        self.machine.atoms.name(atom)
    }
}
