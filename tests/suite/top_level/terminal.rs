//! The top level on a pseudo-terminal. Each step waits for what it expects, so none depends on timing.

use std::fs;
use std::path::Path;
use std::process::Command;

use rexpect::session::PtySession;
use tempfile::tempdir;

const PATIENCE_MILLISECONDS: u64 = 60_000;
const CONTROL_C: &str = "\u{3}";
const CONTROL_D: &str = "\u{4}";
const LEFT: &str = "\u{1b}[D";
const UP: &str = "\u{1b}[A";

/// The editor turns on bracketed paste when it is ready for a line.
const READY: &str = "\u{1b}[?2004h";

struct Terminal(PtySession);

impl Terminal {
    fn start(folder: &Path, arguments: &[&str], has_colour: bool) -> Terminal {
        fs::write(
            folder.join("family.pl"),
            "%! parent(?Parent, ?Child) is nondet.\nparent(tom, bob).\nparent(tom, liz).\n",
        )
        .unwrap();
        // A person's terminal echoes, and a new pseudo-terminal does not.
        let mut command = Command::new("sh");
        command.args(["-c", "stty echo; exec \"$0\" \"$@\"", env!("CARGO_BIN_EXE_hindsight")]).args(arguments);
        command.current_dir(folder).env("HINDSIGHT_HISTORY", "history");
        command.env("TERM", "xterm").env("NO_COLOR", if has_colour { "" } else { "1" });
        Terminal(rexpect::session::spawn_command(command, Some(PATIENCE_MILLISECONDS)).unwrap())
    }

    /// Types at the next prompt.
    fn enter(&mut self, keys: &str) -> &mut Terminal {
        self.shows(READY).press(keys)
    }

    fn press(&mut self, keys: &str) -> &mut Terminal {
        self.0.send(keys).and_then(|_| self.0.flush()).unwrap();
        self
    }

    fn shows(&mut self, text: &str) -> &mut Terminal {
        self.0.exp_string(text).unwrap();
        self
    }

    /// Leaves, and returns all that was not expected yet.
    fn leave(&mut self) -> String {
        self.enter(CONTROL_D).0.exp_eof().unwrap()
    }
}

fn with_family(test: impl FnOnce(&mut Terminal)) {
    let folder = tempdir().unwrap();
    let mut terminal = Terminal::start(folder.path(), &["family.pl"], false);
    test(&mut terminal);
    terminal.leave();
}

#[test]
fn a_line_can_be_edited_and_continued() {
    with_family(|terminal| {
        terminal.enter(&format!("X is 67.{LEFT}{LEFT}*\r")).shows("X = 42.");
        terminal.enter("Y is 1 +\r").shows("a full stop ends the query").press("2.\r").shows("Y = 3.");
    });
}

#[test]
fn history_lasts_from_one_run_to_the_next() {
    let folder = tempdir().unwrap();
    Terminal::start(folder.path(), &[], false).enter("X is 6 * 7.\r").shows("X = 42.").leave();
    Terminal::start(folder.path(), &[], false).enter(&format!("{UP}\r")).shows("X = 42.").leave();
}

#[test]
fn tab_completes_predicates_commands_options_and_paths() {
    with_family(|terminal| {
        terminal.enter("paren\t(").shows("parent(?Parent, ?Child)").press("P, liz).\r").shows("P = tom.");
        terminal.enter("atom_len\t(abc, N).\r").shows("N = 3.");
        terminal.enter(":loa\t fam\t\r").shows("Loaded family.pl.");
        terminal.enter(":listi\t --syn\t se\t\r").shows("(parent tom bob)");
    });
}

#[test]
fn keys_step_through_answers() {
    with_family(|terminal| {
        terminal.enter("parent(tom, C).\r").shows("C = bob ;").shows("; next answer").press(";").shows("C = liz.");
        terminal.enter("between(1, 50, N).\r").shows("Enter stop").press("*").shows("N = 50.");
        terminal.enter("repeat.\r").shows("Enter stop").press("\r");
    });
}

#[test]
fn a_long_answer_is_shortened_until_a_key_is_pressed() {
    with_family(|terminal| {
        terminal.enter("numlist(1, 999, L).\r").shows("...").shows("+ show it whole").press("+").shows("998, 999].");
    });
}

#[test]
fn control_c_clears_the_line_or_stops_the_query_and_nothing_more() {
    with_family(|terminal| {
        terminal.enter(&format!("nonsense({CONTROL_C}"));
        terminal
            .enter("format('~a~a~n', [sp, inning]), repeat, fail.\r")
            .shows("spinning")
            .press(CONTROL_C)
            .shows("interrupted");
        terminal.enter("read(X).\r").enter(CONTROL_C).shows("error");
        terminal.enter("parent(P, liz).\r").shows("P = tom.");
    });
}

#[test]
fn control_c_runs_cleanup_handlers() {
    with_family(|terminal| {
        terminal.enter(
            "setup_call_cleanup(format('~a~a~n', [sp, inning]), (repeat, fail), format('~a~a~n', [cl, eaned])).\r",
        );
        terminal.shows("spinning").press(CONTROL_C).shows("cleaned");
    });
}

#[test]
fn clauses_can_be_typed_until_control_d() {
    with_family(|terminal| {
        terminal.enter("[user].\r").enter("likes(sam, tea).\r").enter(CONTROL_D);
        terminal.enter("likes(sam, X).\r").shows("X = tea.");
    });
}

#[test]
fn the_tracer_takes_single_keys() {
    with_family(|terminal| {
        terminal.enter(":trace parent(P, liz)\r").shows("Call: (1) parent(").shows("? ").press("s");
        terminal.shows("Exit: (1) parent(tom, liz) ? ").press("c").shows("P = tom.");
    });
}

#[test]
fn input_is_coloured_and_brackets_are_matched() {
    let folder = tempdir().unwrap();
    let mut terminal = Terminal::start(folder.path(), &[], true);
    terminal
        .enter("atom(Name)")
        .shows("\u{1b}[1;4m(\u{1b}[0m\u{1b}[36mName\u{1b}[0m\u{1b}[1;4m)")
        .press(CONTROL_C)
        .leave();
}

#[test]
fn lines_that_are_typed_while_a_query_runs_are_kept() {
    let folder = tempdir().unwrap();
    let mut terminal = Terminal::start(folder.path(), &[], false);
    terminal.enter("format('~a~a~n', [wai, ting]), repeat, exists_file(go), !.\r").shows("waiting");
    terminal.press("X is 2 + 2.\rY is 3 + 3.\r").shows("3 + 3.");
    fs::write(folder.path().join("go"), "").unwrap();
    terminal.shows("X = 4.").shows("Y = 6.").leave();
}

#[test]
fn every_line_of_a_paste_is_run_in_turn() {
    let sums: String = (1..=200).map(|number| format!("Sum is {number} +\r\t1000.\r")).collect();
    with_family(|terminal| {
        terminal.enter(&format!("parent(tom, C).\r7 = Seven.\rread(Term).\rpasted.\r{sums}"));
        terminal.shows("C = bob ;").shows("Seven = 7.").shows("Term = pasted.");
        (1001..=1200).for_each(|sum| _ = terminal.shows(&format!("Sum = {sum}.")));
    });
}

#[test]
fn a_bracketed_paste_is_kept_while_more_answers_are_on_offer() {
    with_family(|terminal| {
        terminal.enter("parent(tom, C).\r").shows("Enter stop").press("\u{1b}[200~X is 6 * 7.\u{1b}[201~\r\r");
        terminal.shows("X = 42.");
    });
}

#[test]
fn control_d_that_is_typed_while_a_query_runs_leaves() {
    let folder = tempdir().unwrap();
    let mut terminal = Terminal::start(folder.path(), &[], false);
    terminal.enter("format('~a~a~n', [wai, ting]), repeat, exists_file(go), !.\r").shows("waiting");
    terminal.press(&format!("X is 2 + 2.\r{CONTROL_D}end")).shows("end");
    fs::write(folder.path().join("go"), "").unwrap();
    terminal.shows("X = 4.").0.exp_eof().unwrap();
}

#[test]
fn a_history_that_cannot_be_kept_is_reported_and_the_query_still_runs() {
    let folder = tempdir().unwrap();
    fs::create_dir(folder.path().join("history")).unwrap();
    let mut terminal = Terminal::start(folder.path(), &[], false);
    terminal.enter("X is 6 * 7.\r").shows("cannot keep the history").shows("X = 42.");
    assert!(!terminal.enter("true.\r").leave().contains("history"));
}

#[test]
fn a_long_history_keeps_its_latest_entries() {
    let folder = tempdir().unwrap();
    let entries = |from| (from..=20_000).map(|number| format!("X is {number} +\\n1.\n")).collect::<String>();
    fs::write(folder.path().join("history"), format!("#V2\n{}", entries(1))).unwrap();
    Terminal::start(folder.path(), &[], false).enter(&format!("{UP}\r")).shows("X = 20001.").leave();
    assert!(fs::read_to_string(folder.path().join("history")).unwrap() == format!("#V2\n{}", entries(10_001)));
}

#[test]
fn the_refinement_dialogue_forgives_a_mistake() {
    let folder = tempdir().unwrap();
    let mut terminal = Terminal::start(folder.path(), &["example:nim"], false);
    terminal.enter(":gabriel refine\r").shows("critical> ").press("decrease(nothing) because.\r").shows("warning");
    terminal.shows("critical> ").press("done\r").shows("Proved for all").leave();
}
