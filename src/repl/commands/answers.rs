//! `:all`.

use clap::Parser;

use crate::engine::Recording;
use crate::repl::answer::{Answer, text_limit, write_bindings};
use crate::repl::reply::Json;
use crate::repl::{Command, Failure, Outcome, Reply, Session, counted};

/// Show every answer to a query
#[derive(Parser)]
#[command(name = "all")]
pub struct All {
    /// A query in either syntax
    query: String,
}

impl Command for All {
    fn run(self, session: &mut Session) -> Outcome {
        let query = session.parse_query(&self.query)?;
        let (mut answers, mut count) = (b"[".to_vec(), 0_u64);
        session.engine.ask(&query, Recording::Off);
        while let status = session.engine.next_answer()
            && session.is_proved(status)?
        {
            let solution = session.engine.solution();
            if session.console.is_json() {
                answers.extend((count > 0).then_some(b','));
                write_bindings(&mut answers, &session.engine, &solution)?;
                if answers.len() > text_limit(session.engine.machine().settings.memory_limit) {
                    return Err(Failure::too_large("the list of answers"));
                }
            } else {
                let answer = Answer::new(&mut session.engine, solution, query.syntax, false)?;
                session.say(&answer.joined(", "));
            }
            count += 1;
            session.check_interrupt()?;
        }
        answers.push(b']');
        let reply = Reply::ok(format!("{}.", counted(count, "answer"))).with_json("answers", Json::Written(answers));
        Ok(session.with_matches(reply))
    }
}
