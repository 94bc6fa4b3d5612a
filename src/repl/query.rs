//! Asking a query, showing its answers one at a time, and adding typed clauses.

use colored::Colorize;

use super::answer::{Answer, quoted, write_bindings};
use super::editor::Key;
use super::reply::Json;
use super::{Failure, Outcome, Reply, Session, counted};
use crate::diagnostic::Diagnostic;
use crate::engine::{Mode, Solution, Statement, Status};
use crate::error::Stop;
use crate::load::{Text, indicator};
use crate::syntax::Syntax;
use crate::term::{Atom, Terms};

/// A query that is kept open, because there is more of it to see.
#[derive(Clone, Copy)]
pub struct OpenQuery {
    syntax: Syntax,
    has_more: bool,
    is_shortened: bool,
}

const NECKS: [Atom; 3] = [Atom::NECK, Atom::GRAMMAR_ARROW, Atom::COMMITTED_NECK];

impl Session {
    /// `text` is what the statement was read from.
    pub(super) fn ask_or_add(&mut self, statement: &Statement, text: &str) -> Outcome {
        self.close_query();
        let (text, cells, term) = (&text[statement.span.clone()], statement.cells(), statement.term());
        match statement.syntax {
            Syntax::Sexp if text.trim_start_matches('(').trim_start().starts_with("<-") => {
                self.engine.add_clause(statement)?;
                self.enter_learn_mode();
            }
            Syntax::Prolog if NECKS.iter().any(|&neck| cells.matching::<2>(term, neck).is_some()) => {
                self.engine.add_clause(statement)?
            }
            Syntax::Prolog if ["[user]", "consult(user)"].contains(&text.trim_end_matches(['.', ' '])) => {
                self.load_typed()?
            }
            syntax => {
                match cells.matching(term, Atom::NECK) {
                    Some([goal]) => self.engine.ask_holding_no_atoms(&statement.edited(|_, _, _| goal)),
                    None => self.engine.ask_holding_no_atoms(statement),
                }
                return self.first_answer(syntax);
            }
        }
        Ok(Reply::ok(""))
    }

    /// `[user]`: loads the lines up to the end of the input, or up to `end_of_file.`
    fn load_typed(&mut self) -> Result<(), Failure> {
        if self.input.is_terminal() {
            self.remark("Type clauses, and then Ctrl-D.");
        }
        let (mut text, prompt) = (String::new(), (self.input.is_terminal() || self.echoes).then_some("|: "));
        while let Some(line) = self.read_line(prompt, |_| false)?.filter(|line| line.trim() != "end_of_file.") {
            text.extend([&line, "\n"]);
        }
        // Each batch is a text of its own, so that it does not replace the one before.
        let identity = format!("user {}", self.sources().count());
        self.load_text(&Text { identity, ..Text::new("user", &text) })
    }

    /// Drops the alternatives of the last query.
    pub(super) fn close_query(&mut self) {
        self.engine.close_query();
        if self.query.take().is_some() {
            self.notice_loads();
        }
    }

    /// Runs the query that the engine has just been asked.
    pub(super) fn first_answer(&mut self, syntax: Syntax) -> Outcome {
        self.query = Some(OpenQuery { syntax, has_more: true, is_shortened: false });
        self.next_answer()
    }

    pub(super) fn next_answer(&mut self) -> Outcome {
        let Some(OpenQuery { syntax, .. }) = self.query.take() else { return Ok(failed()) };
        self.check_interrupt()?;
        let status = self.engine.next_answer();
        self.reply_to(status, syntax)
    }

    /// The reply to the open query's latest outcome. The query stays open if there is more of it to see.
    pub(super) fn reply_to(&mut self, status: Status, syntax: Syntax) -> Outcome {
        let reply = match status {
            Status::Proved => self.show_answer(syntax, self.awaits_keys())?,
            Status::Failed => {
                self.warn_of_unknown_name();
                failed()
            }
            Status::Error(ball) => self.fail(self.engine.explain(&ball).into()),
            Status::Stopped(stop) => {
                let reply = self.fail(stop.into());
                match stop {
                    Stop::Depth => Reply { status: "depth", ..reply },
                    Stop::Budget | Stop::Steps => Reply { status: "budget", ..reply },
                    _ => reply,
                }
            }
        };
        Ok(self.with_matches(reply))
    }

    fn show_answer(&mut self, syntax: Syntax, may_shorten: bool) -> Outcome {
        let (has_more, solution) = (self.engine.answers().is_some_and(|it| it.may_have_more()), self.engine.solution());
        let (reply, is_shortened) = if self.console.is_json() {
            (self.as_json(&solution, has_more)?, false)
        } else {
            let answer = Answer::new(&mut self.engine, solution, syntax, may_shorten)?;
            (Reply::new("proved", answer.lines(has_more)), answer.is_shortened)
        };
        self.query = (has_more || is_shortened).then_some(OpenQuery { syntax, has_more, is_shortened });
        Ok(reply)
    }

    fn as_json(&self, solution: &Solution, has_more: bool) -> Outcome {
        let mut bindings = Vec::with_capacity(64);
        write_bindings(&mut bindings, &self.engine, solution)?;
        let residual = |&goal| quoted(self.engine.machine(), &solution.heap, goal, bindings.len());
        let residuals = solution.residuals.iter().map(residual).collect::<Result<Vec<String>, Failure>>()?;
        let reply = Reply::new("proved", "").with_json("bindings", Json::Written(bindings)).with("more", has_more);
        Ok(if residuals.is_empty() { reply } else { reply.with("residuals", residuals) })
    }

    fn awaits_keys(&self) -> bool {
        self.console.is_terminal() && self.input.awaits_keys()
    }

    /// On a terminal, shows more of the last query at the press of a key.
    pub(super) fn offer_more(&mut self) {
        while let Some(query) = self.query.filter(|_| self.awaits_keys() && !self.is_over()) {
            let more = if query.has_more { "; next answer   * all answers   " } else { "" };
            let whole = if query.is_shortened { "+ show it whole   " } else { "" };
            match self.input.press(&format!("{more}{whole}Enter stop").dimmed().to_string()) {
                Ok(Key::Character(';' | ' ' | '\t')) if query.has_more => self.respond(Session::next_answer),
                Ok(Key::Character('*')) if query.has_more => {
                    while self.query.is_some_and(|query| query.has_more) && !self.is_over() {
                        self.respond(Session::next_answer);
                    }
                }
                Ok(Key::Character('+')) if query.is_shortened => self.respond(|session| {
                    session.query = None;
                    session.show_answer(query.syntax, false)
                }),
                key => {
                    // Someone who has begun their next query loses none of it.
                    if let Ok(Key::Character(first)) = key
                        && !";*+. \t".contains(first)
                    {
                        self.input.with_editor(|editor| editor.typed.push(first));
                    }
                    self.close_query();
                }
            }
        }
    }

    /// An s-expression query with a misspelt name just fails, which would otherwise look like an answer.
    fn warn_of_unknown_name(&self) {
        let machine = self.engine.machine();
        if let Some(functor) = self.engine.undefined_goal()
            && let Some(hint) = crate::load::suggestion(machine, functor)
        {
            self.report(Diagnostic::warning(format!("{} has no clauses", indicator(machine, functor))).with_hint(hint));
        }
    }

    /// Adds the open query's match count, in `learn` mode.
    pub(super) fn with_matches(&self, mut reply: Reply) -> Reply {
        let Some(answers) = self.engine.answers().filter(|_| self.engine.mode() == Mode::Learn) else { return reply };
        if !reply.text.is_empty() {
            reply.text += &format!("  {}", format!("% {}", counted(answers.matches(), "match")).dimmed());
        }
        reply.with("matches", answers.matches())
    }

    /// Whether a search found an answer. An error, a limit or an interrupt is a failure of the command.
    pub fn is_proved(&self, status: Status) -> Result<bool, Failure> {
        match status {
            Status::Proved => Ok(true),
            Status::Failed => Ok(false),
            Status::Error(ball) => Err(self.engine.explain(&ball).into()),
            Status::Stopped(stop) => Err(stop.into()),
        }
    }
}

fn failed() -> Reply {
    Reply::new("failed", "false.".red().to_string()).with("bindings", serde_json::Map::new()).with("more", false)
}
