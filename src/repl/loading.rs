//! Reading the files that a person names, and what follows a load.

use std::io;
use std::sync::Arc;

use super::commands::AFTER_LOAD;
use super::{Failure, Session};
use crate::diagnostic::Diagnostic;
use crate::examples::{self, EXAMPLES};
use crate::load::{Place, Text, undefined_calls};
use crate::machine::Machine;
use crate::syntax::Syntax;
use crate::world::Source;

impl Session {
    /// Loads files or examples. Their errors are shown as they are met, and loading goes on.
    pub fn load_all(&mut self, names: &[String]) -> Result<(), Failure> {
        let mut errors = 0;
        for name in names {
            errors += match Text::read_program(name, self.engine.machine()).map_err(|error| unreadable(name, &error)) {
                Ok(text) => self.engine.load(&text)?,
                Err(failure) => {
                    self.fail(failure);
                    1
                }
            };
        }
        self.notice_loads();
        if errors == 0 { Ok(()) } else { Err(Failure::Reported) }
    }

    pub fn load_text(&mut self, text: &Text) -> Result<(), Failure> {
        let errors = self.engine.load(text);
        self.notice_loads();
        if errors? == 0 { Ok(()) } else { Err(Failure::Reported) }
    }

    /// The texts that the program was loaded from.
    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        self.engine.machine().world.sources.iter().filter(|source| !source.is_library)
    }

    /// Runs the hooks if anything has been loaded since they last ran, whether by a command or by `consult/1`.
    pub(super) fn notice_loads(&mut self) {
        let is_known = |(source, known): (&Source, &Arc<str>)| Arc::ptr_eq(known, &source.text);
        if self.is_over()
            || self.sources().zip(&self.loaded).filter(|&pair| is_known(pair)).count() == self.sources().count()
        {
            return;
        }
        let now = self.sources().map(|source| source.text.clone()).collect();
        let before = std::mem::replace(&mut self.loaded, now);
        let is_new = |source: &Source| !before.iter().any(|known| is_known((source, known)));
        if self.sources().any(|source| is_new(source) && Syntax::of_file(&source.name) == Syntax::Sexp) {
            self.enter_learn_mode();
        }
        if self.checks_loads {
            let is_wanted = |machine: &Machine, rule: Place| rule.source(machine).is_some_and(|found| is_new(found.0));
            undefined_calls(self.engine.machine_mut(), is_wanted).into_iter().for_each(|warning| self.report(warning));
        }
        AFTER_LOAD.iter().for_each(|hook| hook(self));
    }

    /// Reads a file or an example.
    pub fn read_file(&self, name: &str) -> Result<Text, Failure> {
        self.engine.read_file(name).map_err(|error| unreadable(name, &error))
    }
}

fn unreadable(name: &str, error: &io::Error) -> Failure {
    match (name.strip_prefix("example:"), error.kind()) {
        (Some(example), _) => {
            let names = EXAMPLES.iter().flat_map(|known| [known.name, known.name.split('.').next().unwrap_or("")]);
            let unknown = Diagnostic::error(format!("there is no example called {example}"));
            unknown.with_hint(":examples lists them").suggesting(example, names).into()
        }
        (None, io::ErrorKind::NotFound) => {
            let missing = Diagnostic::error(format!("cannot read {name}: there is no such file"));
            match examples::find(name) {
                Some(_) => missing.with_hint(format!("did you mean example:{name}?")).into(),
                None => missing.into(),
            }
        }
        (None, _) => Failure::new(format!("cannot read {name}: {error}")),
    }
}
