//! What a built-in returns when it cannot go on: an ISO error, a thrown ball, or an end to the whole query.

use smallvec::SmallVec;

use crate::term::{Atom, Atoms, Cell, Functor, Heap, Number, Term, Terms};

/// An error on its way to becoming a ball. It may hold a heap cell, so it must be raised before the heap changes.
#[derive(Debug)]
pub struct Error(Box<Kind>);

#[derive(Debug)]
enum Kind {
    /// `name(words..., culprit)`, the first argument of an ISO `error/2` term.
    Formal {
        name: &'static str,
        words: SmallVec<[&'static str; 2]>,
        culprit: Option<Culprit>,
        /// Words for a person, which go in the context.
        detail: Option<String>,
    },
    Raised(Exception),
}

/// The term that an error is about.
#[derive(Debug)]
pub enum Culprit {
    Term(Cell),
    Indicator(Functor),
    Number(Number),
}

/// What ends a query other than success and failure.
#[derive(Clone, Debug)]
pub enum Exception {
    Ball(Term),
    Stop(Stop),
}

/// An end to a query that `catch/3` cannot catch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Interrupt,
    Halt(i32),
    /// In `learn` mode, a goal had too many ancestors.
    Depth,
    /// In `learn` mode, the matches ran out.
    Budget,
    /// In `learn` mode, library predicates made too many calls.
    Steps,
    /// A learner has no room for what it has learned, or for a copy of the program.
    Memory,
}

impl Error {
    fn formal(name: &'static str, words: &[&'static str], culprit: Option<Culprit>) -> Error {
        Error(Box::new(Kind::Formal { name, words: words.into(), culprit, detail: None }))
    }

    pub fn instantiation() -> Error {
        Error::formal("instantiation_error", &[], None)
    }

    pub fn uninstantiation(culprit: Cell) -> Error {
        Error::formal("uninstantiation_error", &[], Some(culprit.into()))
    }

    pub fn wrong_type(expected: &'static str, culprit: impl Into<Culprit>) -> Error {
        Error::formal("type_error", &[expected], Some(culprit.into()))
    }

    /// An instantiation error if the resolved term `found` is a variable, and otherwise a type error.
    pub fn expected(expected: &'static str, found: Cell) -> Error {
        if found.is_variable() { Error::instantiation() } else { Error::wrong_type(expected, found) }
    }

    pub fn domain(domain: &'static str, culprit: impl Into<Culprit>) -> Error {
        Error::formal("domain_error", &[domain], Some(culprit.into()))
    }

    pub fn existence(kind: &'static str, culprit: impl Into<Culprit>) -> Error {
        Error::formal("existence_error", &[kind], Some(culprit.into()))
    }

    pub fn permission(action: &'static str, kind: &'static str, culprit: impl Into<Culprit>) -> Error {
        Error::formal("permission_error", &[action, kind], Some(culprit.into()))
    }

    pub fn representation(limit: &'static str) -> Error {
        Error::formal("representation_error", &[limit], None)
    }

    pub fn evaluation(cause: &'static str) -> Error {
        Error::formal("evaluation_error", &[cause], None)
    }

    pub fn resource(resource: &'static str) -> Error {
        Error::formal("resource_error", &[resource], None)
    }

    pub fn syntax(cause: &'static str) -> Error {
        Error::formal("syntax_error", &[cause], None)
    }

    /// A device failed to read or write.
    pub fn device(action: &'static str, stream: Cell) -> Error {
        Error::formal("io_error", &[action], Some(stream.into()))
    }

    /// The arguments of `format/2` do not suit its directives.
    pub fn format(fault: &'static str) -> Error {
        Error::formal("format", &[fault], None)
    }

    /// Adds what the system has said of the cause.
    pub fn because(mut self, cause: impl ToString) -> Error {
        if let Kind::Formal { detail, .. } = &mut *self.0 {
            *detail = Some(cause.to_string());
        }
        self
    }

    /// Builds the ball, naming the predicate `raised_by` in its context.
    pub fn into_exception(self, heap: &mut Heap, atoms: &mut Atoms, raised_by: Option<Functor>) -> Exception {
        let (name, words, culprit, detail) = match *self.0 {
            Kind::Raised(exception) => return exception,
            Kind::Formal { name, words, culprit, detail } => (name, words, culprit, detail),
        };
        let mut arguments: Vec<Cell> = words.iter().map(|word| atoms.intern(word).into()).collect();
        arguments.extend(culprit.map(|culprit| match culprit {
            Culprit::Term(term) => term,
            Culprit::Indicator(functor) => heap.indicator(functor),
            Culprit::Number(number) => heap.number(&number),
        }));
        let formal = heap.compound(atoms.intern(name), &arguments);
        let mut context = heap.variable();
        let raised_by = raised_by.filter(|functor| !atoms.name(functor.name()).starts_with('$'));
        if raised_by.is_some() || detail.is_some() {
            let indicator = raised_by.map_or(context, |functor| heap.indicator(functor));
            let detail = detail.map_or(context, |detail| atoms.intern(&detail).into());
            context = heap.compound(Atom::CONTEXT, &[indicator, detail]);
        }
        let ball = heap.compound(Atom::ERROR, &[formal, context]);
        Exception::Ball(Term::new(heap.cells(), ball))
    }
}

impl From<Exception> for Error {
    fn from(exception: Exception) -> Error {
        Error(Box::new(Kind::Raised(exception)))
    }
}

impl From<Stop> for Error {
    fn from(stop: Stop) -> Error {
        Exception::Stop(stop).into()
    }
}

impl From<Cell> for Culprit {
    fn from(term: Cell) -> Culprit {
        Culprit::Term(term)
    }
}

impl From<Functor> for Culprit {
    fn from(functor: Functor) -> Culprit {
        Culprit::Indicator(functor)
    }
}

impl From<Number> for Culprit {
    fn from(number: Number) -> Culprit {
        Culprit::Number(number)
    }
}
