//! The facade for Rust programs: text and values in, an iterator of answers out.
//!
//! Nothing that crosses it points into the engine, and a value is never read as text. Whatever a program does, the
//! caller gets an [`Error`] and an engine that still works.

mod builder;
mod deserialize;
mod error;
mod learners;
mod query;
mod timer;
mod value;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::{Arc, mpsc};

pub use builder::Builder;
pub use error::{ConversionError, Error, Limit};
pub use learners::{LearnedStrategy, Optimized};
pub use query::{Answer, Query};
use rustc_hash::FxHashMap;
pub use value::Value;

use crate::diagnostic::{Diagnostic, Severity};
use crate::engine::{Engine, Interrupter};
use crate::error::{Error as Raised, Exception};
use crate::load::{Text, explain_error};
use crate::machine::Machine;
use crate::machine::database::{Origin, Placement};
use crate::term::{Atom, Cell, Functor, Term, Terms};
use timer::Timer;

/// A Prolog program and the engine that runs it. It is `Send`, and shares nothing with any other.
///
/// By default the program has no input, its output is discarded, and it cannot reach files or the environment.
/// `halt/0` only ends its query. [`Prolog::builder`] changes these, and sets limits.
pub struct Prolog {
    engine: Engine,
    /// Queries that have been read.
    prepared: FxHashMap<Box<str>, Arc<query::Prepared>>,
    timer: Timer,
    /// How many texts with no name have been loaded.
    texts: usize,
    /// Whether anything but a query has used the engine since the last one, and so may hold its atoms.
    has_lent_atoms: bool,
}

impl Default for Prolog {
    fn default() -> Prolog {
        Prolog::new()
    }
}

impl Prolog {
    pub fn new() -> Prolog {
        Prolog::builder().build()
    }

    pub fn builder() -> Builder {
        Builder::default()
    }

    /// Loads Prolog text and returns its warnings. After an error the rest of the text is still loaded.
    ///
    /// ```
    /// let error = hindsight::Prolog::new().load("good.\nbad(.").unwrap_err();
    /// assert!(error.to_string().starts_with("text 1:2:"));
    /// ```
    pub fn load(&mut self, text: &str) -> Result<Vec<Diagnostic>, Error> {
        self.texts += 1;
        self.load_named(&format!("text {}", self.texts), text)
    }

    /// The same, replacing what was last loaded under this name. A name that ends in `.sexp` selects s-expressions.
    pub fn load_named(&mut self, name: &str, text: &str) -> Result<Vec<Diagnostic>, Error> {
        self.load_text(&Text::new(name, text))
    }

    /// Loads a file, or the built-in `example:NAME`. This needs no [`Builder::allow_system`].
    pub fn load_file(&mut self, path: impl AsRef<Path>) -> Result<Vec<Diagnostic>, Error> {
        let name = path.as_ref().to_string_lossy();
        let text = Text::read_program(&name, self.engine.machine())
            .map_err(|cause| Error::File { name: name.into_owned(), cause })?;
        self.load_text(&text)
    }

    fn load_text(&mut self, text: &Text) -> Result<Vec<Diagnostic>, Error> {
        let (sender, receiver) = mpsc::channel();
        let (machine, collect) = (self.engine.machine_mut(), move |diagnostic| drop(sender.send(diagnostic)));
        let report = std::mem::replace(&mut machine.world.host.report, Box::new(collect));
        let outcome = self.within_limits(|engine| Ok(engine.load(text)?));
        self.engine.machine_mut().world.host.report = report;
        outcome?;
        let diagnostics: Vec<Diagnostic> = receiver.try_iter().collect();
        let has_errors = diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error);
        if has_errors { Err(Error::Text(diagnostics)) } else { Ok(diagnostics) }
    }

    /// Asks a query, which needs no full stop. Nothing runs until its answers are asked for.
    ///
    /// A text is read once and remembered. Pass data with [`Query::with`], and never by building the text.
    pub fn query(&mut self, text: &str) -> Query<'_> {
        Query::new(self, text)
    }

    /// Defines a predicate by a function from its arguments to all of its answers. Each answer gives a value for every
    /// argument. An `Err` is thrown as a ball, and so is a panic.
    ///
    /// ```
    /// use hindsight::{Prolog, Value};
    ///
    /// let mut prolog = Prolog::new();
    /// prolog.define("word", 2, |arguments| {
    ///     let text = arguments[0].as_str().ok_or("text_expected")?;
    ///     Ok(text.split(' ').map(|word| vec![arguments[0].clone(), Value::from(word)]).collect())
    /// })?;
    /// assert_eq!(prolog.query("word('to be or', Word)").count(), 3);
    /// # Ok::<(), hindsight::Error>(())
    /// ```
    pub fn define<F>(&mut self, name: &str, arity: u8, function: F) -> Result<(), Error>
    where
        F: Fn(&[Value]) -> Result<Vec<Vec<Value>>, Value> + Send + Sync + 'static,
    {
        let machine = self.engine.machine_mut();
        let (height, number) = (machine.heap.len(), Cell::count(machine.foreign.len()));
        machine.foreign.push(Arc::new(move |machine, arguments| call_foreign(machine, arguments, &function)));
        let Machine { heap, atoms, .. } = machine;
        let (head, answers) = (heap.skeleton(Functor::new(atoms.intern(name), arity.into())), heap.variable());
        let arguments = heap.list(heap.arguments(head).to_vec());
        let call = heap.compound(atoms.intern("$foreign"), &[number, arguments, answers]);
        let choose = heap.compound(atoms.intern("member"), &[arguments, answers]);
        let (head, body) =
            (heap.compound(Atom::COLON, &[Atom::USER.into(), head]), heap.compound(Atom::COMMA, &[call, choose]));
        let clause = heap.compound(Atom::NECK, &[head, body]);
        let added = machine.add_clause(Atom::SYSTEM, clause, Placement::Loaded(Origin::default()));
        let outcome = added.map(drop).map_err(|error| explain_error(machine, error).into());
        machine.heap.truncate(height);
        outcome
    }

    /// A handle with which another thread can stop the work that is under way, or else the next that starts.
    ///
    /// ```
    /// let mut prolog = hindsight::Prolog::new();
    /// let interrupter = prolog.interrupter();
    /// std::thread::spawn(move || interrupter.interrupt());
    /// assert!(matches!(prolog.query("repeat, fail").holds(), Err(hindsight::Error::Interrupted)));
    /// ```
    pub fn interrupter(&self) -> Interrupter {
        self.engine.interrupter()
    }

    /// Runs the goals of `at_halt/1`, and writes out the files that the program has left open. Dropping the engine
    /// does only the second, and cannot report a full disk.
    pub fn close(mut self) -> Result<(), Error> {
        self.engine.interrupter().clear();
        let faults = self.within_limits(|engine| Ok(engine.finish()))?;
        if faults.is_empty() { Ok(()) } else { Err(Error::Text(faults)) }
    }

    /// The engine behind the facade, for what the facade leaves out.
    pub fn engine(&mut self) -> &mut Engine {
        self.has_lent_atoms = true;
        &mut self.engine
    }

    /// [`Self::timed`] for any work but a query's.
    fn within_limits<T>(&mut self, work: impl FnOnce(&mut Engine) -> Result<T, Error>) -> Result<T, Error> {
        self.has_lent_atoms = true;
        self.timed(work)
    }

    /// Does some work under the time limit, and uses up any interrupt that stops it.
    fn timed<T>(&mut self, work: impl FnOnce(&mut Engine) -> Result<T, Error>) -> Result<T, Error> {
        self.timer.start()?;
        let outcome =
            if self.engine.machine().is_interrupted() { Err(Error::Interrupted) } else { work(&mut self.engine) };
        let has_expired = self.timer.stop();
        if has_expired || matches!(outcome, Err(Error::Interrupted)) {
            self.engine.machine().interrupter().clear();
        }
        match outcome {
            Err(Error::Interrupted) if has_expired => Err(Error::Limit(Limit::Time)),
            outcome => outcome,
        }
    }
}

/// The list of a function's answers, each a list of arguments.
fn call_foreign(
    machine: &mut Machine,
    arguments: Cell,
    function: &impl Fn(&[Value]) -> Result<Vec<Vec<Value>>, Value>,
) -> Result<Cell, Raised> {
    let mut reader = value::Reader::new(machine, &machine.heap);
    let given: Result<Vec<Value>, _> = machine.heap.items(arguments).map(|argument| reader.read(argument)).collect();
    let given = given.map_err(|_| Raised::representation("foreign_argument"))?;
    let outcome = catch_unwind(AssertUnwindSafe(|| function(&given))).unwrap_or_else(|_| {
        Err(Value::compound(
            "error",
            [Value::from("system_error"), Value::compound("context", [Value::Variable(0), "panic".into()])],
        ))
    });
    let Machine { heap, atoms, .. } = machine;
    // The variables come back as new ones, which unification then joins to the old.
    let mut writer = value::Writer::new(heap, atoms);
    match outcome {
        Ok(answers) => Ok(writer.write(&Value::List(answers.into_iter().map(Value::List).collect()))),
        Err(ball) => {
            let ball = writer.write(&ball);
            Err(Exception::Ball(Term::new(heap, ball)).into())
        }
    }
}
