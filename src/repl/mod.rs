//! The top level: the only part that knows of a terminal, colour, JSON and exit statuses.
//!
//! ```text
//! input -> entries -> a query, a clause or a command -> a Reply -> text or JSON
//! ```
//!
//! A terminal and a pipe go through the same steps. Every entry gets exactly one reply, and nothing but `:quit`,
//! `halt/1`, the end of the input or a closed output ends the loop.

mod answer;
mod arguments;
mod command;
mod commands;
mod console;
mod demo;
mod editor;
mod entries;
mod gabriel;
mod input;
mod learn;
mod loading;
mod optimize;
mod pattern;
mod query;
mod reading;
mod render;
mod reply;
mod session;
mod table;
mod tree;
mod writing;

pub use arguments::Arguments;
pub use command::{Command, Registered};
pub use reply::{Failure, Outcome, Reply, counted};
pub use session::Session;

use clap::CommandFactory;
use colored::Colorize;

use crate::diagnostic::Diagnostic;
use crate::engine::{Mode, Recording, Status};
use entries::{Entry, Kind};
use input::{Input, Prompt};

/// Does all that the command line asks for, and returns the exit status.
pub fn run(arguments: Arguments) -> u8 {
    // Past a limit on the size of files a write must fail, as on a full disk, and not end the process.
    #[cfg(unix)]
    let _ = nix::sys::signal::SigSet::from(nix::sys::signal::SIGXFSZ).thread_block();
    let mut session = Session::new(&arguments);
    if arguments.reference {
        session.say(&commands::reference(session.engine.machine()));
        return session.finish(true);
    }
    if let Some(shell) = arguments.completions {
        clap_complete::generate(shell, &mut Arguments::command(), "hindsight", &mut session.console);
        return session.finish(true);
    }
    let interrupter = session.engine.interrupter();
    if let Err(error) = ctrlc::set_handler(move || interrupter.interrupt()) {
        session.report(Diagnostic::warning(format!("Ctrl-C will end the program: {error}")));
    }
    let is_interactive = arguments.goals.is_empty() && arguments.lines.is_empty() && !arguments.demo;
    if is_interactive && session.input.is_terminal() {
        session.console.remark(concat!(
            "hindsight ",
            env!("CARGO_PKG_VERSION"),
            ". Type :help for help, and Ctrl-D to leave."
        ));
    }
    if let Err(failure) = session.load_all(&arguments.files) {
        session.fail(failure);
    }
    let goals_hold = arguments.goals.iter().all(|goal| !session.is_over() && session.run_goal(goal));
    if goals_hold && arguments.demo {
        demo::run(&mut session);
    }
    if goals_hold && !arguments.lines.is_empty() {
        session.input = Input::of_lines("-e", &arguments.lines);
    }
    if is_interactive || goals_hold && !arguments.lines.is_empty() {
        session.converse();
    }
    session.finish(goals_hold)
}

impl Session {
    /// Answers entries until the input ends.
    fn converse(&mut self) {
        while !self.is_over() {
            self.input.with_editor(|editor| editor.vocabulary.refresh(self.engine.machine()));
            match self.read_entry(Prompt::TopLevel(self.prompt())) {
                Ok(Some(entry)) => self.execute(&entry),
                Ok(None) => break,
                Err(error) => return self.report(Diagnostic::error(format!("cannot read the input: {error}"))),
            }
        }
    }

    fn prompt(&self) -> &'static str {
        if self.engine.mode() == Mode::Learn { "learn ?- " } else { "prolog ?- " }
    }

    fn execute(&mut self, entry: &Entry) {
        self.engine.interrupter().clear();
        if self.echoes && !self.console.is_json() {
            self.say(&format!("{}{}", self.prompt().green(), entry.text.trim_end().replace('\n', "\n|: ").bold()));
        }
        match entry.kind {
            Kind::Command => {
                self.respond(|session| command::dispatch(session, &entry.text));
                // What a command leaves in the session may hold any atom.
                self.engine.keep_atoms();
            }
            Kind::Next => self.respond(Session::next_answer),
            Kind::Terms(syntax) => {
                let statements = self.statements_of(entry, syntax);
                if statements.len() > 1 {
                    self.engine.keep_atoms();
                }
                for statement in statements {
                    self.respond(|session| session.ask_or_add(&statement?, &entry.text));
                }
            }
        }
        self.offer_more();
    }

    /// Runs a `-g` goal, and returns whether it held.
    fn run_goal(&mut self, goal: &str) -> bool {
        let mut holds = false;
        self.respond(|session| {
            let statement = session.parse_query(goal)?;
            let (status, _) = session.engine.prove(&statement, Recording::Off);
            holds = matches!(status, Status::Proved);
            if let Status::Failed = status {
                session.report(Diagnostic::warning(format!("the goal failed: {goal}")));
            }
            // Only JSON shows a goal's answer.
            let is_wanted = !holds || session.console.is_json();
            let reply = if is_wanted { session.reply_to(status, statement.syntax)?.silent() } else { Reply::ok("") };
            session.query = None;
            Ok(reply)
        });
        holds
    }
}
