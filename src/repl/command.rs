//! What a meta-command is, and how its line is parsed.

use clap::error::{ContextKind, ErrorKind};

use super::commands::COMMANDS;
use super::{Failure, Outcome, Reply, Session};
use crate::diagnostic::Diagnostic;

/// A meta-command: its options, and what it does with them.
///
/// `#[command(name = "...")]` names it, and its doc comments are its help. A positional argument called `query` gets
/// the rest of the line unsplit, for [`Session::parse_query`]; other arguments are split as a shell would split them.
pub trait Command: clap::Parser {
    fn run(self, session: &mut Session) -> Outcome;
}

/// A row of the table of commands, which feeds dispatch, help and completion.
pub struct Registered {
    pub(super) describe: fn() -> clap::Command,
    run: fn(&mut Session, &clap::ArgMatches) -> Outcome,
}

impl Registered {
    pub const fn of<C: Command>() -> Registered {
        Registered {
            describe: C::command,
            run: |session, found| C::from_arg_matches(found).map_err(misuse)?.run(session),
        }
    }
}

/// The description of every command, ready to parse with or to print.
pub fn all() -> impl Iterator<Item = clap::Command> {
    COMMANDS.iter().map(|row| {
        let command = (row.describe)();
        let name = format!(":{}", command.get_name());
        command.bin_name(name).no_binary_name(true).disable_help_subcommand(true)
    })
}

pub fn is_called(command: &clap::Command, name: &str) -> bool {
    command.get_name() == name || command.get_all_aliases().any(|alias| alias == name)
}

/// Runs a line that starts with a colon.
pub fn dispatch(session: &mut Session, line: &str) -> Outcome {
    session.close_query();
    let (name, rest) = split_word(&line.trim()[1..]);
    let name = name.strip_suffix('.').unwrap_or(name);
    let Some((mut command, row)) = all().zip(COMMANDS).find(|(command, _)| is_called(command, name)) else {
        let names: Vec<String> = all().map(|command| format!(":{}", command.get_name())).collect();
        let unknown = Diagnostic::error(format!("unknown command :{name}")).with_hint(":help lists the commands");
        return Err(unknown.suggesting(&format!(":{name}"), names.iter().map(String::as_str)).into());
    };
    command.build();
    let words = words(&command, rest).ok_or_else(|| Failure::new("a quotation is not closed"))?;
    match command.try_get_matches_from_mut(words) {
        Ok(found) => (row.run)(session, &found),
        Err(help) if help.kind() == ErrorKind::DisplayHelp => {
            Ok(Reply::ok(help.to_string()).with("help", help.to_string()))
        }
        Err(error) => {
            let typed = error
                .get(ContextKind::InvalidArg)
                .filter(|_| error.kind() == ErrorKind::UnknownArgument)
                .map(ToString::to_string);
            let options =
                [&command].into_iter().chain(command.get_subcommands()).flat_map(clap::Command::get_arguments);
            let options: Vec<String> = options.filter_map(|option| Some(format!("--{}", option.get_long()?))).collect();
            Err(misuse(error).suggesting(&typed.unwrap_or_default(), options.iter().map(String::as_str)).into())
        }
    }
}

/// Splits a command's arguments, leaving a query whole.
fn words(mut command: &clap::Command, mut rest: &str) -> Option<Vec<String>> {
    let (whole, mut awaits_value) = (rest, false);
    while !rest.is_empty() {
        let (word, after) = split_word(rest);
        let option = word.strip_prefix("--").filter(|name| name.starts_with(char::is_alphabetic));
        if std::mem::take(&mut awaits_value) || word == "-h" {
        } else if let Some(name) = option {
            let is_it = |argument: &&clap::Arg| argument.get_long() == Some(name);
            awaits_value = command.get_arguments().find(is_it).is_some_and(|it| it.get_action().takes_values());
        } else if let Some(subcommand) = command.find_subcommand(word) {
            command = subcommand;
        } else if command.get_positionals().any(|argument| argument.get_id() == "query") {
            let mut words = shell_words(&whole[..whole.len() - rest.len()])?;
            words.extend(["--".to_owned(), rest.to_owned()]);
            return Some(words);
        }
        rest = after;
    }
    shell_words(whole.strip_suffix('.').filter(|bare| !bare.ends_with('.')).unwrap_or(whole))
}

/// Splits at any white space, no-break spaces included, and takes the quotes off each word as a shell would.
fn shell_words(mut rest: &str) -> Option<Vec<String>> {
    let mut words = Vec::new();
    while !rest.is_empty() && !rest.starts_with('#') {
        let word;
        (word, rest) = split_word(rest);
        words.extend(shlex::split(word)?);
    }
    Some(words)
}

/// The first word, which may hold quoted spaces, and what follows it.
fn split_word(text: &str) -> (&str, &str) {
    let (mut quote, mut is_escaped) = (None, false);
    let end = text.find(|character: char| {
        match character {
            _ if std::mem::take(&mut is_escaped) => {}
            '\\' if quote != Some('\'') => is_escaped = true,
            '"' | '\'' if quote.is_none() => quote = Some(character),
            _ if quote == Some(character) => quote = None,
            _ => return quote.is_none() && character.is_whitespace(),
        }
        false
    });
    let (word, rest) = text.split_at(end.unwrap_or(text.len()));
    (word, rest.trim_start())
}

/// Clap's message in the shape of every other error.
fn misuse(error: clap::Error) -> Diagnostic {
    let text = error.to_string();
    let one_line = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let starting = |start| text.split("\n\n").find_map(|paragraph| paragraph.trim_start().strip_prefix(start));
    let mut diagnostic = Diagnostic::error(starting("error: ").map_or("an argument is missing".to_owned(), one_line));
    diagnostic.hint =
        starting("tip: ").and_then(|tips| tips.lines().next()).filter(|tip| tip.contains("similar")).map(one_line);
    diagnostic.notes.extend(starting("Usage: ").map(|usage| format!("usage: {}", one_line(usage))));
    diagnostic
}
