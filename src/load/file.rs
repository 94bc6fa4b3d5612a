//! Finding a file and turning it into text.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::sync::Arc;

use crate::arguments::{file_error, file_name};
use crate::error::Error;
use crate::machine::Machine;
use crate::machine::database::SourceId;
use crate::syntax::Syntax;
use crate::term::{Cell, Terms};
use crate::world::read_text;

/// Tried in turn on the name of a program, which may have an executable of the same name beside it.
const PROGRAM_EXTENSIONS: [&str; 9] = [".pl", "", ".pro", ".prolog", ".sexp", ".PL", ".PRO", ".PROLOG", ".SEXP"];

#[derive(Clone, Debug)]
pub struct Text {
    pub name: String,
    /// The canonical path of a file, and otherwise the name.
    pub identity: String,
    pub text: Arc<str>,
}

impl Text {
    pub fn new(name: &str, text: &str) -> Text {
        Text { name: name.to_owned(), identity: name.to_owned(), text: text.into() }
    }

    /// Reads the file of this very name if there is one, and otherwise what [`Self::read_program`] finds.
    pub fn read(name: &str, machine: &Machine) -> io::Result<Text> {
        Text::find(name, [""].into_iter().chain(PROGRAM_EXTENSIONS), machine)
    }

    /// Reads a file whose extension may be left out, or the built-in example `example:NAME`.
    pub fn read_program(name: &str, machine: &Machine) -> io::Result<Text> {
        Text::find(name, PROGRAM_EXTENSIONS, machine)
    }

    fn find(name: &str, extensions: impl IntoIterator<Item = &'static str>, machine: &Machine) -> io::Result<Text> {
        if let Some(example) = name.strip_prefix("example:") {
            let (name, text) = (machine.world.host.example)(example).ok_or(io::ErrorKind::NotFound)?;
            return Ok(Text::new(&format!("example:{name}"), text));
        }
        let mut candidates = extensions.into_iter().map(|extension| format!("{name}{extension}"));
        let found = candidates.find(|path| fs::metadata(path).is_ok_and(|found| !found.is_dir()));
        let name = found.unwrap_or_else(|| name.to_owned());
        // A clause's origin holds its offset in 32 bits.
        let text = read_text(File::open(&name)?, machine.settings.memory_limit.min(u32::MAX as usize))?;
        let identity = fs::canonicalize(&name).map_or_else(|_| name.clone(), |path| path.display().to_string());
        Ok(Text { name, identity, text })
    }

    pub fn syntax(&self) -> Syntax {
        Syntax::of_file(&self.name)
    }
}

/// Reads the file that a program names. A relative name is looked for beside the text `near`, and then in the working
/// directory. `Alias(Name)` is looked for where `file_search_path/2` says.
pub fn locate(machine: &mut Machine, file: Cell, near: Option<SourceId>) -> Result<Text, Error> {
    let names = if machine.heap.arguments(file).len() == 1 {
        searched(machine, file)?
    } else {
        vec![file_name(machine, file)?]
    };
    let neighbour = near.map(|near| machine.world.source(near).name.clone()).unwrap_or_default();
    let mut refusal = io::Error::from(io::ErrorKind::NotFound);
    for name in names {
        let beside = match Path::new(&neighbour).parent() {
            _ if name.starts_with("example:") => Some(name.clone()),
            _ if neighbour.starts_with("example:") => Some(format!("example:{name}")),
            parent => parent.map(|parent| parent.join(&name).display().to_string()),
        };
        let within = machine.world.system().map(|system| system.path(&name).display().to_string());
        let is_allowed = |name: &String| within.is_ok() || name.starts_with("example:");
        for candidate in beside.filter(is_allowed).map(Ok).into_iter().chain([within]) {
            match candidate.and_then(|candidate| Text::read_program(&candidate, machine)) {
                Ok(text) => return Ok(text),
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(error) => refusal = error,
            }
        }
    }
    let error = file_error(&refusal, "open", "source_sink", file);
    Err(if refusal.kind() == io::ErrorKind::FileTooLarge { error.because(refusal) } else { error })
}

fn searched(machine: &mut Machine, file: Cell) -> Result<Vec<String>, Error> {
    let (name, paths) = (machine.atoms.intern("$search_paths"), machine.heap.variable());
    let goal = machine.heap.compound(name, &[file, paths]);
    machine.solve(goal)?;
    machine.heap.items(paths).map(|path| file_name(machine, path)).collect()
}
