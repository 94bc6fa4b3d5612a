//! Speedup learning: the match count, the store, the commands and the rival methods.

mod commands;
mod counts;
mod curves;
mod memory;
mod methods;
mod programs;
mod reference;

use std::io::Write;
use std::process::{Command, Stdio};

use hindsight::engine::{Engine, Host, Mode, Options};
use hindsight::learn::{Query, share};
use hindsight::load::Text;
use hindsight::syntax::Syntax;
use serde_json::Value;

/// An engine in `learn` mode with a program, whose name decides its syntax.
pub fn engine(name: &str, program: &str) -> Engine {
    engine_with(Options::default(), name, program)
}

fn engine_with(options: Options, name: &str, program: &str) -> Engine {
    let mut engine = Engine::new(options, Host::default());
    assert_eq!(engine.load(&Text::new(name, program)), Ok(0), "{program}");
    engine.set_mode(Mode::Learn);
    engine
}

fn queries(engine: &mut Engine, text: &str, syntax: Syntax) -> Vec<Query> {
    share(engine.read("queries", text, syntax).into_iter().map(Result::unwrap).collect())
}

fn query(engine: &mut Engine, text: &str) -> Query {
    queries(engine, &format!("{text}."), Syntax::Prolog).remove(0)
}

fn example(name: &str) -> &'static str {
    hindsight::examples::find(name).unwrap().1
}

/// One of the paper's domains, and a file of queries for it.
fn domain(workload: &str) -> (Engine, Vec<Query>) {
    let name = if workload.starts_with("blocks") { "blocks" } else { workload.trim_end_matches("-skewed") };
    let mut engine = engine("domain.sexp", example(name));
    let queries = queries(&mut engine, example(&format!("{workload}.queries")), Syntax::Sexp);
    (engine, queries)
}

/// The seeds that a property is tried on: `usual` of them, or the range in the environment's `SEEDS`.
pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    crate::running::seeds("SEEDS", usual)
}

/// A folder to run the binary in.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn with(files: &[(&str, &str)]) -> Scratch {
        let scratch = Scratch(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| std::fs::write(scratch.0.path().join(name), text).unwrap());
        scratch
    }

    pub fn path(&self) -> &std::path::Path {
        self.0.path()
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// Pipes lines to the top level, and gives its standard output and standard error.
    pub fn run(&self, arguments: &[&str], lines: &[&str]) -> (String, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hindsight"));
        command.args(arguments).current_dir(self.0.path()).stdin(Stdio::piped());
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(format!("{}\n", lines.join("\n")).as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
    }

    /// The JSON reply to each line, and standard error.
    pub fn replies(&self, program: &str, lines: &[&str]) -> (Vec<Value>, String) {
        self.replies_with(&[program], lines)
    }

    pub fn replies_with(&self, arguments: &[&str], lines: &[&str]) -> (Vec<Value>, String) {
        let (output, errors) = self.run(&[&["--json"], arguments].concat(), lines);
        let replies: Vec<Value> = output.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        assert_eq!(replies.len(), lines.len(), "{errors}");
        (replies, errors)
    }
}
