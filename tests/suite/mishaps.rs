//! The learners' commands under Ctrl-C, a full disk and a kill: nothing that was there before is lost.

#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use rand::RngExt;
use serde_json::Value;

use crate::learn::Scratch;

/// A program and a domain, in which `spin` never ends and neither do the moves once `endless` holds.
const PROGRAM: &str = ":- dynamic(endless/0).
    p(X) :- a(X).  p(X) :- b(X).  a(1).  b(2).  b(3).
    spin :- between(1, inf, N), N < 0.
    start(20).  solved(0).  attribute(n, N, N).
    move(N, down, M) :- N > 0, M is N - 1.
    move(N, up, M) :- endless, spin, M is N + 1.";

const SETUP: [&str; 3] = [":set steps 1000000000000", ":learn --kind specific --from q.pl", ":gabriel"];

fn scratch() -> Scratch {
    Scratch::with(&[
        ("p.pl", PROGRAM),
        ("q.pl", "p(1). p(2). p(3)."),
        ("spin.pl", "p(2). p(1). spin."),
        ("old.pl", "old"),
        ("old.svg", "old"),
        ("old.csv", "old"),
    ])
}

/// A running top level, which is killed when this is dropped.
struct Live(Child, Receiver<Value>);

impl Live {
    /// `limits` is a line for the shell that starts it.
    fn start(scratch: &Scratch, limits: &str) -> Live {
        let mut command = Command::new("sh");
        command.args(["-c", &format!("{limits}\nexec \"$0\" --json p.pl"), env!("CARGO_BIN_EXE_hindsight")]);
        command.current_dir(scratch.path()).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let (mut child, (sender, replies)) = (command.spawn().unwrap(), channel());
        let lines = BufReader::new(child.stdout.take().unwrap()).lines().map_while(Result::ok);
        std::thread::spawn(move || {
            lines.flat_map(|line| serde_json::from_str(&line)).try_for_each(|it| sender.send(it))
        });
        let mut live = Live(child, replies);
        SETUP.iter().for_each(|line| assert_eq!(live.ask(line)["status"], "ok", "{line}"));
        live
    }

    fn send(&mut self, line: &str) {
        writeln!(self.0.stdin.as_ref().unwrap(), "{line}").unwrap();
    }

    fn ask(&mut self, line: &str) -> Value {
        self.send(line);
        self.1.recv().unwrap()
    }

    /// The signal is sent again if it came before the command had begun.
    fn interrupt(&mut self, line: &str, after: Duration) -> Value {
        self.send(line);
        std::thread::sleep(after);
        let signal = |_| {
            Command::new("sh").args(["-c", &format!("kill -INT {}", self.0.id())]).status().unwrap();
            self.1.recv_timeout(Duration::from_secs(2)).ok()
        };
        (0..30).find_map(signal).unwrap_or_else(|| panic!("{line} does not stop"))
    }

    /// What shows of the program, the store and the strategy.
    fn belongings(&mut self) -> [Value; 3] {
        [":all p(X)", ":rules", ":gabriel verify"].map(|line| self.ask(line))
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
fn an_interrupted_command_changes_nothing() {
    let (scratch, mut random) = (scratch(), hindsight::learn::random(0, 0));
    let mut live = Live::start(&scratch, "");
    let before = live.belongings();
    for line in [
        ":learn p(1), spin",
        ":learn --from spin.pl",
        ":learn --method palo --from spin.pl",
        ":macro spin",
        ":stop-at-min spin.pl",
        ":rules --utility spin.pl",
        ":curve q.pl --trials 10000000 --out old.svg",
        ":compare q.pl --trials 10000000 --out old.csv",
        ":optimize spin.pl --budget 1000000000000 --out old.pl",
        ":gabriel --fresh",
        ":gabriel verify",
        ":gabriel distances",
        ":gabriel play",
        ":gabriel refine",
    ] {
        live.ask("assertz(endless).");
        let reply = live.interrupt(line, Duration::from_millis(random.random_range(5..60)));
        assert_eq!(reply["message"], "interrupted", "{line}: {reply}");
        live.ask("retract(endless).");
        assert_eq!(live.belongings(), before, "{line}");
    }
    assert_eq!(["old.pl", "old.svg", "old.csv"].map(|name| scratch.read(name)), ["old"; 3]);
}

#[test]
fn a_save_to_a_full_disk_is_reported_and_loses_nothing() {
    let scratch = scratch();
    let mut live = Live::start(&scratch, "trap '' XFSZ; ulimit -f 0");
    let (before, files) = (live.belongings(), scratch.path().read_dir().unwrap().count());
    for line in [
        ":rules --save old.pl",
        ":gabriel save old.pl",
        ":optimize q.pl --out old.pl",
        ":curve q.pl --out old.svg",
        ":compare q.pl --trials 2 --out old.csv",
    ] {
        let reply = live.ask(line);
        assert!(reply["message"].as_str().is_some_and(|it| it.starts_with("cannot write")), "{line}: {reply}");
        assert!(!line.contains("old.svg") || reply["output"].as_str().unwrap().contains("minimum"), "the plot is lost");
        assert_eq!(live.belongings(), before, "{line}");
    }
    assert_eq!(["old.pl", "old.svg", "old.csv"].map(|name| scratch.read(name)), ["old"; 3]);
    assert_eq!(scratch.path().read_dir().unwrap().count(), files);
}

#[test]
fn a_kill_during_a_save_leaves_a_whole_file() {
    let scratch = scratch();
    for pause in 0..8 {
        let mut live = Live::start(&scratch, "");
        live.ask(":rules --save old.pl");
        let whole = scratch.read("old.pl");
        live.send(&[":rules --save old.pl"; 1000].join("\n"));
        std::thread::sleep(Duration::from_millis(3 * pause));
        drop(live);
        assert!(whole.contains("control_rule(p(3)") && scratch.read("old.pl") == whole);
    }
}
