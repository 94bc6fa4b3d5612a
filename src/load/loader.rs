//! The loop over the terms of a text.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::directives::Branch;
use super::{Text, explain, grammar, single_sided};
use crate::diagnostic::{Diagnostic, Locator};
use crate::error::{Error, Exception, Stop};
use crate::machine::Machine;
use crate::machine::database::{Origin, Placement, PredicateId, SourceId};
use crate::syntax::{Parsed, Reader, Specifier, Syntax, SyntaxError, term_end};
use crate::term::{Atom, Cell, Functor, Terms};

pub struct Loader<'a> {
    pub machine: &'a mut Machine,
    /// The text that was asked for, which may include others.
    pub root: SourceId,
    /// The open conditionals, innermost last.
    pub branches: Vec<Branch>,
    /// The predicates that have had a clause, and whether each has been found to be scattered.
    pub defined: FxHashMap<PredicateId, bool>,
    pub latest: Option<PredicateId>,
    /// How many texts are being included.
    pub depth: usize,
}

/// The statement that is being loaded.
pub struct Cursor<'a> {
    pub source: SourceId,
    pub span: Range<usize>,
    locator: Locator<'a>,
}

impl Loader<'_> {
    pub fn new(machine: &mut Machine, root: SourceId) -> Loader<'_> {
        Loader { machine, root, branches: Vec::new(), defined: FxHashMap::default(), latest: None, depth: 0 }
    }

    pub fn module(&self) -> Atom {
        self.machine.world.loads.last().map_or(Atom::USER, |load| load.module)
    }

    pub fn read(&mut self, text: &Text, source: SourceId) -> Result<(), Stop> {
        let mut cursor = Cursor { source, span: 0..0, locator: Locator::new(&text.name, &text.text) };
        let (mut reader, mut position, syntax) = (Reader::default(), 0, text.syntax());
        let (open_branches, is_library) = (self.branches.len(), self.machine.world.source(source).is_library);
        let is_program = syntax == Syntax::Prolog && !is_library;
        reader.within(if is_library { usize::MAX } else { self.machine.settings.memory_limit });
        let mut has_ended = false;
        while !has_ended {
            let height = self.machine.heap.len();
            let outcome = match self.next_term(&mut reader, text, &mut position, syntax) {
                _ if self.machine.is_interrupted() => {
                    self.machine.heap.truncate(height);
                    return Err(Stop::Interrupt);
                }
                Ok(Some(parsed)) if parsed.term != Atom::END_OF_FILE.into() || syntax == Syntax::Sexp => {
                    cursor.span = parsed.span.clone();
                    self.statement(&parsed, is_program, &mut cursor)
                }
                Ok(_) => {
                    has_ended = true;
                    if is_program && source == self.root {
                        self.expand(Atom::END_OF_FILE.into(), &mut cursor)
                    } else {
                        Ok(())
                    }
                }
                Err(_) if self.is_skipping() => Ok(()),
                Err(error) => {
                    cursor.span = error.span;
                    self.report(Diagnostic::error(format!("syntax error: {}", error.kind)), &mut cursor);
                    Ok(())
                }
            };
            let has_failed = outcome.is_err();
            let outcome = self.settle(outcome, &mut cursor);
            self.machine.heap.truncate(height);
            // With the memory full, every other clause would get the same error.
            if outcome.is_err() || has_failed && !is_library && self.machine.ensure_memory(0).is_err() {
                let was_last = outcome.is_err() && term_end(&text.text[position..], syntax).is_none();
                self.machine.world.source_mut(source).is_whole = was_last;
                return outcome;
            }
        }
        self.machine.world.source_mut(source).is_whole = true;
        if self.branches.len() > open_branches {
            self.branches.truncate(open_branches);
            self.report(Diagnostic::error("the text ends before the :- endif of an :- if"), &mut cursor);
        }
        Ok(())
    }

    #[inline]
    fn next_term(
        &mut self,
        reader: &mut Reader,
        text: &Text,
        position: &mut usize,
        syntax: Syntax,
    ) -> Result<Option<Parsed>, SyntaxError> {
        let (Machine { heap, atoms, dialect, .. }, mut start) = (&mut *self.machine, *position);
        reader.read(&text.text, position, syntax, dialect, heap, atoms).or_else(|error| {
            // Old programs take `mode` for an operator, and new ones for a plain atom.
            if dialect.iso || syntax == Syntax::Sexp || !text.text[start..*position].contains("mode") {
                return Err(error);
            }
            let (mut old, mode) = (dialect.clone(), atoms.intern("mode"));
            let _ = old.operators.define(mode, 1150, Specifier::Fx);
            let parsed = reader.read(&text.text, &mut start, syntax, &old, heap, atoms).ok().flatten();
            let goal = parsed.as_ref().and_then(|parsed| heap.matching(parsed.term, Atom::NECK));
            if goal.is_some_and(|[goal]| heap.matching::<1>(goal, mode).is_some()) { Ok(parsed) } else { Err(error) }
        })
    }

    #[inline]
    fn statement(&mut self, parsed: &Parsed, is_program: bool, cursor: &mut Cursor) -> Result<(), Error> {
        let directive = self.directive_of(parsed.term);
        if directive.map_or(Ok(false), |goal| self.conditional(goal, cursor))? || self.is_skipping() {
            return Ok(());
        }
        if !is_program {
            return self.accept(parsed.term, cursor);
        }
        if directive.is_none() {
            self.check_singletons(parsed, cursor);
        }
        self.expand(parsed.term, cursor)
    }

    #[inline]
    fn directive_of(&self, term: Cell) -> Option<Cell> {
        let heap = &self.machine.heap;
        heap.matching(term, Atom::NECK).or(heap.matching(term, Atom::QUERY)).map(|[goal]| heap.resolve(goal))
    }

    /// Accepts what the program's hooks make of a term.
    #[inline]
    fn expand(&mut self, term: Cell, cursor: &mut Cursor) -> Result<(), Error> {
        let (database, module) = (&self.machine.database, self.module());
        let has_clauses = |module: Atom, hook: Atom| {
            database.find(module, Functor::new(hook, 2)).is_some_and(|id| database[id].clauses.count() > 0)
        };
        let has_hook = |module| has_clauses(module, Atom::TERM_EXPANSION) || has_clauses(module, Atom::GOAL_EXPANSION);
        let end = Atom::END_OF_FILE.into();
        if !(has_hook(module) || module != Atom::USER && has_hook(Atom::USER)) {
            return if term == end { Ok(()) } else { self.accept(term, cursor) };
        }
        self.note_place(cursor);
        let (name, heap) = (self.machine.atoms.intern("$expand"), &mut self.machine.heap);
        let terms = heap.variable();
        let goal = heap.compound(name, &[module.into(), term, terms]);
        let mut query = self.machine.open(goal)?;
        let outcome = self.machine.next_answer(&mut query).map_err(Error::from).and_then(|_| {
            for term in self.machine.heap.items(terms).filter(|&term| term != end).collect::<Vec<Cell>>() {
                let outcome = self.accept(term, cursor);
                self.settle(outcome, cursor)?;
            }
            Ok(())
        });
        self.machine.close(query);
        outcome
    }

    /// Runs a directive, or adds a clause.
    #[inline]
    fn accept(&mut self, term: Cell, cursor: &mut Cursor) -> Result<(), Error> {
        if let Some(goal) = self.directive_of(term) {
            return self.directive(goal, cursor);
        }
        let (module, origin) = (self.module(), Origin { source: cursor.source, offset: cursor.span.start as u32 });
        let id = add_statement(self.machine, module, term, Placement::Loaded(origin))?;
        if self.latest.replace(id) != Some(id) && module != Atom::SEXP {
            self.check_new_run(id, cursor);
        }
        Ok(())
    }

    fn note_place(&mut self, cursor: &mut Cursor) {
        if let Some(load) = self.machine.world.loads.last_mut() {
            (load.reading, load.span) = (cursor.source, cursor.span.clone());
            load.line = cursor.locator.line_and_column(cursor.span.start).0;
        }
    }

    /// Runs a goal once in the present module, and undoes its bindings.
    pub fn holds(&mut self, goal: Cell, cursor: &mut Cursor) -> Result<bool, Error> {
        self.note_place(cursor);
        let module = self.module().into();
        let goal = self.machine.heap.compound(Atom::COLON, &[module, goal]);
        let mut query = self.machine.open(goal)?;
        let outcome = self.machine.next_answer(&mut query);
        self.machine.close(query);
        Ok(outcome?)
    }

    /// Runs the goals of `initialization/1,2`. One that is the program's `main` runs last, and ends the process.
    pub fn run_postponed(&mut self) -> Result<(), Stop> {
        while let Some(postponed) = self.machine.world.next_postponed() {
            let (source, height) = (self.machine.world.source(postponed.source).clone(), self.machine.heap.len());
            let locator = Locator::new(&source.name, &source.text);
            let mut cursor = Cursor { source: postponed.source, span: postponed.span, locator };
            let goal = self.machine.heap.load(postponed.goal.cells());
            let outcome = self.holds(goal, &mut cursor);
            let has_failed = matches!(outcome, Ok(false));
            if has_failed {
                self.report(Diagnostic::warning("the initialization goal failed"), &mut cursor);
            }
            let outcome = self.settle(outcome.map(drop), &mut cursor);
            self.machine.heap.truncate(height);
            outcome?;
            if postponed.is_main {
                return Err(Stop::Halt(if self.machine.world.errors > 0 { 2 } else { has_failed.into() }));
            }
        }
        Ok(())
    }

    /// Reports an error, so that loading can go on.
    #[inline]
    pub fn settle(&mut self, outcome: Result<(), Error>, cursor: &mut Cursor) -> Result<(), Stop> {
        let Err(error) = outcome else { return Ok(()) };
        match error.into_exception(&mut self.machine.heap, &mut self.machine.atoms, None) {
            Exception::Ball(ball) => self.report(explain(self.machine, &ball), cursor),
            Exception::Stop(stop) => return Err(stop),
        }
        Ok(())
    }

    pub fn report(&mut self, diagnostic: Diagnostic, cursor: &mut Cursor) {
        self.report_at(diagnostic, cursor.span.clone(), cursor);
    }

    /// A diagnostic that knows a better place keeps it.
    pub fn report_at(&mut self, diagnostic: Diagnostic, span: Range<usize>, cursor: &mut Cursor) {
        let placed =
            if diagnostic.location.is_some() { diagnostic } else { diagnostic.at(cursor.locator.locate(span)) };
        self.machine.world.report(placed);
    }
}

/// Adds a clause, or what a grammar rule or a `=>` rule stands for.
#[inline]
pub fn add_statement(
    machine: &mut Machine,
    module: Atom,
    term: Cell,
    placement: Placement,
) -> Result<PredicateId, Error> {
    let clause = match machine.heap.callable(term).map(|(functor, arguments)| (functor.name(), arguments)) {
        Some((Atom::GRAMMAR_ARROW, &[head, body])) => grammar::translate_rule(machine, head, body)?,
        Some((Atom::COMMITTED_NECK, [_, _])) => return single_sided::add_rule(machine, module, term, placement),
        _ => term,
    };
    machine.add_clause(module, clause, placement)
}
