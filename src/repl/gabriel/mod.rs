//! `:gabriel`. The present strategy is kept as the text of its file, so it outlives any change to the program, and a
//! command that fails or is interrupted leaves it as it was.

mod boards;
mod dialogue;
mod play;
mod report;
mod workshop;

use std::num::NonZeroUsize;

use clap::{Args, Parser, Subcommand, ValueEnum};

use super::{Command, Failure, Outcome, Reply, Session, counted};
use crate::diagnostic::Diagnostic;
use crate::gabriel::notation::read_notebook;
use crate::gabriel::{Error, MAX_DEPTH, Method, Notebook, Settings, learn};
use workshop::Workshop;

pub use workshop::Desk;

/// Learn a short strategy for a game or puzzle, and prove it
///
/// The program must define start/1 or state/1, move/3, solved/1 and attribute/3. It may add opponent_to_move/1,
/// failed/1, canonical/2, heuristic/2, solution_path/1 and show_state/1. Try :load example:nim, then :gabriel.
#[derive(Parser)]
#[command(name = "gabriel", args_conflicts_with_subcommands = true)]
pub struct Gabriel {
    #[command(subcommand)]
    action: Option<Action>,
    #[command(flatten)]
    options: LearnOptions,
    /// The most states to explore [default: 4000000]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000_000))]
    states: Option<u32>,
}

#[derive(Subcommand)]
enum Action {
    /// Learn a strategy and verify it (the default)
    Learn(LearnOptions),
    /// Prove the present strategy, or show a line on which it fails
    Verify,
    /// Count the states by their distance from solved
    Distances,
    /// Watch the strategy play, or play yourself with its hints
    Play {
        /// Make the player's moves yourself
        #[arg(long, alias = "interactive")]
        user: bool,
        /// Where to start [default: start/1, or the hardest state]
        #[arg(value_name = "STATE")]
        query: Option<String>,
    },
    /// Improve the strategy by arguing about the states where it goes wrong
    Refine,
    /// Write the strategy, and the answers given to refine, as Prolog text
    Save { file: String },
    /// Read a strategy, saved or written by hand
    Load { file: String },
}

#[derive(Args, Default)]
struct LearnOptions {
    /// How to learn [default: proved]
    #[arg(long)]
    method: Option<MethodName>,
    /// The moves that the player looks ahead to achieve a goal [default: the least that works]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=i64::from(MAX_DEPTH)))]
    depth: Option<u8>,
    /// The most examples for the paper's method [default: 5000]
    #[arg(long, value_name = "N")]
    examples: Option<NonZeroUsize>,
    /// Forget the answers given to refine
    #[arg(long)]
    fresh: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum MethodName {
    /// Short lists of rules, chosen by verification
    Proved,
    /// The covering algorithm of the 2009 paper
    Paper,
}

impl Command for Gabriel {
    fn run(self, session: &mut Session) -> Outcome {
        let action = self.action.unwrap_or(Action::Learn(self.options));
        if matches!(action, Action::Verify | Action::Save { .. }) && session.gabriel.strategy.is_none() {
            return Err(no_strategy());
        }
        let limit = self.states.map(|limit| limit as usize);
        match action {
            Action::Learn(options) => Workshop::open(session, limit, |shop| Ok(shop.learn(&options)?.1)),
            Action::Verify => Workshop::open(session, limit, |shop| shop.verify()),
            Action::Distances => Workshop::open(session, limit, |shop| shop.distances()),
            Action::Play { user, query } => Workshop::open(session, limit, |shop| shop.play(query.as_deref(), user)),
            Action::Refine => Workshop::open(session, limit, |shop| shop.refine()),
            Action::Save { file } => {
                session.write_file(&file, session.gabriel.strategy.as_deref().unwrap_or_default())?;
                Ok(Reply::ok(format!("Saved the strategy in {file}.")))
            }
            Action::Load { file } => {
                let text = session.read_file(&file)?;
                Workshop::open(session, limit, |shop| shop.load(&text.name, &text.text))
            }
        }
    }
}

fn no_strategy() -> Failure {
    Diagnostic::error("there is no strategy yet")
        .with_hint(":gabriel learns one, and :gabriel load FILE reads one")
        .into()
}

impl Workshop<'_> {
    fn learn(&mut self, options: &LearnOptions) -> Result<(Notebook, Reply), Failure> {
        let replayed = if options.fresh || !self.session.gabriel.has_answers { None } else { self.notebook()? };
        // Answers were given at one depth and for one method, so those stand unless others are asked for.
        let (earlier, answers) =
            replayed.map_or((self.usual_settings(), Default::default()), |old| (old.settings, old.answers));
        if !answers.is_empty() {
            self.session.remark("Learning with the answers given to refine; --fresh forgets them.");
        }
        let method = options.method.map(|name| match name {
            MethodName::Proved => Method::Proved,
            MethodName::Paper => Method::Paper,
        });
        let settings = Settings {
            method: method.unwrap_or(earlier.method),
            depth: options.depth.or(earlier.depth),
            examples: options.examples.map(NonZeroUsize::get).or(earlier.examples),
            seed: earlier.seed,
        };
        let strategy = self.run(|space| learn(space, settings, &answers))?;
        let notebook = Notebook { strategy, settings, answers };
        let reply = self.report_learned(&notebook)?;
        self.keep(&notebook);
        Ok((notebook, reply))
    }

    /// The present strategy, which is learned first if there is none.
    fn notebook_or_learn(&mut self) -> Result<Notebook, Failure> {
        if let Some(notebook) = self.notebook()? {
            return Ok(notebook);
        }
        let (notebook, reply) = self.learn(&LearnOptions::default())?;
        self.session.say(&format!("{}\n\n", reply.text));
        Ok(notebook)
    }

    fn load(&mut self, name: &str, text: &str) -> Outcome {
        let settings = self.usual_settings();
        let notebook = self.attempt(|space| read_notebook(space, text, settings))?.map_err(|error| match error {
            error if error.is_mistake() => Failure::new(format!("{name}: {error}")),
            error => error.into(),
        })?;
        self.keep(&notebook);
        let (rules, arguments) = (notebook.strategy.rules.len(), notebook.answers.arguments.len());
        let argued = if arguments == 0 { String::new() } else { format!(", with {}", counted(arguments, "argument")) };
        let text = format!("Loaded {} for depth {}{argued}.", counted(rules, "rule"), notebook.strategy.depth);
        Ok(Reply::ok(text)
            .with("depth", notebook.strategy.depth)
            .with("rules", self.rules_json(&notebook.strategy, None)))
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        if error == Error::Interrupted { crate::error::Stop::Interrupt.into() } else { Failure::new(error.to_string()) }
    }
}
