//! Commands about the program's files.

use std::path::Path;

use clap::Parser;
use colored::Colorize;
use indexmap::IndexSet;
use serde_json::{Value, json};

use crate::examples::EXAMPLES;
use crate::repl::{Command, Outcome, Reply, Session};
use crate::world::Source;

/// Load files, replacing the clauses of an earlier load of them
#[derive(Parser)]
#[command(name = "load")]
pub struct Load {
    /// A Prolog or .sexp file, or example:NAME
    #[arg(value_name = "FILE", required = true)]
    files: Vec<String>,
}

impl Command for Load {
    fn run(self, session: &mut Session) -> Outcome {
        session.load_all(&self.files)?;
        Ok(Reply::ok(format!("Loaded {}.", self.files.join(", "))))
    }
}

/// Load again the files that have changed, and undo :optimize
#[derive(Parser)]
#[command(name = "reload")]
pub struct Reload;

impl Command for Reload {
    fn run(self, session: &mut Session) -> Outcome {
        if session.undo_optimization() {
            session.say("Undid :optimize.");
        }
        let sources = &session.engine.machine().world.sources;
        let is_file = |source: &&Source| source.is_loaded && Path::new(&source.identity).is_absolute();
        let has_changed = |source: &&Source| {
            !source.is_whole || !session.engine.read_file(&source.identity).is_ok_and(|now| now.text == source.text)
        };
        let outermost = |source| {
            let includers =
                std::iter::successors(Some(source), |part: &&Source| sources.get(part.includer?.0 as usize - 1));
            let whole = includers.take(sources.len()).last()?;
            let is_in_reach = session.engine.read_file(&whole.name).is_ok_and(|text| text.identity == whole.identity);
            Some(if is_in_reach { &whole.name } else { &whole.identity }.clone())
        };
        let files: IndexSet<String> =
            session.sources().filter(is_file).filter(has_changed).filter_map(outermost).collect();
        let files: Vec<String> = files.into_iter().collect();
        let reply = if files.is_empty() {
            Reply::ok("No file has changed.")
        } else {
            Load { files: files.clone() }.run(session)?
        };
        Ok(reply.with("files", files))
    }
}

/// List the built-in examples
#[derive(Parser)]
#[command(name = "examples")]
pub struct Examples {
    /// Print this one
    #[arg(value_name = "EXAMPLE")]
    name: Option<String>,
}

impl Command for Examples {
    fn run(self, session: &mut Session) -> Outcome {
        if let Some(name) = self.name {
            let text = session.read_file(&format!("example:{}", name.trim_start_matches("example:")))?.text;
            return Ok(Reply::ok(&*text).with("text", &*text));
        }
        let width = EXAMPLES.iter().map(|example| example.name.len()).max().unwrap_or(0);
        let rows = EXAMPLES.iter().map(|example| format!("{:width$}  {}\n", example.name.bold(), example.about));
        let text = rows.collect::<String>() + "\nWherever a file is read, write example:NAME, as in :load example:cup";
        let rows = EXAMPLES.iter().map(|example| json!({ "name": example.name, "about": example.about }));
        Ok(Reply::ok(text).with("examples", rows.collect::<Value>()))
    }
}
