//! Clauses laid out for people, as `portray_clause/1` and `listing/1` show them: one goal on a line.

use super::writer::{Place, Writer};
use crate::syntax::names::Names;
use crate::syntax::{Dialect, Operator, Specifier, WriteOptions};
use crate::term::{Atom, Atoms, Cell, Terms};

/// Appends a clause that reads back as the same term, with its full stop and a new line. Variables without a name in
/// `variable_names` become `A`, `B` and so on, or `_` if they occur once.
pub fn write_clause(
    out: &mut String,
    cells: &[Cell],
    term: Cell,
    atoms: &Atoms,
    dialect: &Dialect,
    variable_names: &[(Cell, Atom)],
) {
    let options = WriteOptions { variable_names, ..WriteOptions::clause() };
    write_clause_with(out, cells, term, atoms, dialect, &options);
}

/// [`write_clause`] with other options. `portray_clause/1` sets `number_vars`, for one.
pub fn write_clause_with(
    out: &mut String,
    cells: &[Cell],
    term: Cell,
    atoms: &Atoms,
    dialect: &Dialect,
    options: &WriteOptions,
) {
    let mut names = Names::new(cells, term, atoms, options.variable_names);
    names.name_the_rest(cells, term);
    let is_cyclic = !names.cycles.is_empty();
    let mut writer = Writer::new(out, cells, atoms, dialect, options, names);
    writer.is_portable = true;
    let mut layout = Layout { writer, cells, tasks: Vec::new() };
    match cells.callable(term).map(|(functor, arguments)| (functor.name(), arguments)) {
        Some((Atom::NECK | Atom::GRAMMAR_ARROW, _)) if is_cyclic || !has_usual_control(dialect) => {
            layout.writer.whole(term)
        }
        Some((neck @ (Atom::NECK | Atom::GRAMMAR_ARROW), &[head, body])) => {
            layout.writer.write(head, GOAL);
            layout.writer.out.extend([" ", atoms.name(neck)]);
            layout.new_line(INDENT);
            layout.body(body, INDENT);
        }
        Some((Atom::NECK, &[body])) => {
            layout.writer.out.push_str(":- ");
            match cells.callable(body) {
                Some((functor, [_])) if dialect.operators.prefix(functor.name()).is_some() => {
                    layout.writer.write(body, Place::Operand(Operator::MAX_PRIORITY - 1));
                }
                _ => layout.body(body, ":- ".len()),
            }
        }
        _ => layout.writer.whole(term),
    }
    layout.writer.token(".\n");
}

/// Whether the operators that the layout writes by itself still have the standard's priorities.
fn has_usual_control(dialect: &Dialect) -> bool {
    let is = |found: Option<Operator>, priority, specifier| found == Some(Operator { priority, specifier });
    let operators = &dialect.operators;
    [Atom::NECK, Atom::GRAMMAR_ARROW].iter().all(|&name| is(operators.infix(name), 1200, Specifier::Xfx))
        && [Atom::ARROW, Atom::SOFT_ARROW].iter().all(|&name| is(operators.infix(name), 1050, Specifier::Xfy))
        && is(operators.infix(Atom::SEMICOLON), 1100, Specifier::Xfy)
        && is(operators.prefix(Atom::NECK), 1200, Specifier::Fx)
        && is(operators.prefix(Atom::NOT_PROVABLE), 900, Specifier::Fy)
}

const INDENT: usize = 4;
/// Control constructs that start further right go on one line, so that the text grows only as fast as the term.
const LAST_COLUMN: usize = 100;
const GOAL: Place = Place::Operand(Operator::ARGUMENT_PRIORITY);

/// The control constructs from the loosest to the tightest, each with the text that opens the line of its right side.
const CONNECTIVES: [(Atom, Level, &str); 4] = [
    (Atom::SEMICOLON, Level::Disjunction, ";   "),
    (Atom::ARROW, Level::Condition, "->  "),
    (Atom::SOFT_ARROW, Level::Condition, "*-> "),
    (Atom::COMMA, Level::Conjunction, ""),
];

/// The loosest construct that may stand in a place without parentheses.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Goal,
    Conjunction,
    Condition,
    Disjunction,
}

impl Level {
    fn tighter(self) -> Level {
        match self {
            Level::Disjunction => Level::Condition,
            Level::Condition => Level::Conjunction,
            Level::Conjunction | Level::Goal => Level::Goal,
        }
    }
}

/// Each `usize` is a column.
enum Task {
    Goals(Cell, Level, usize),
    /// Text that ends this line, and text that opens the next.
    Break(&'static str, usize, &'static str),
}

struct Layout<'a> {
    writer: Writer<'a>,
    cells: &'a [Cell],
    tasks: Vec<Task>,
}

impl Layout<'_> {
    fn body(&mut self, body: Cell, column: usize) {
        self.goals(body, Level::Conjunction, column);
        while let Some(task) = self.tasks.pop().filter(|_| !self.writer.is_too_long()) {
            match task {
                Task::Goals(goals, level, column) => self.goals(goals, level, column),
                Task::Break(ending, column, opening) => {
                    self.writer.out.push_str(ending);
                    self.new_line(column);
                    self.writer.out.push_str(opening);
                }
            }
        }
    }

    fn goals(&mut self, goals: Cell, allowed: Level, column: usize) {
        match self.connective(goals) {
            _ if column > LAST_COLUMN => self.writer.write(goals, GOAL),
            Some((_, level, _)) if level > allowed => self.parenthesise(goals, "(   ", column),
            Some(([left, right], level, opening)) => self.tasks.extend([
                Task::Goals(right, level, column),
                Task::Break(if opening.is_empty() { "," } else { "" }, column - opening.len(), opening),
                Task::Goals(left, level.tighter(), column),
            ]),
            None => match self.cells.matching(goals, Atom::NOT_PROVABLE) {
                Some([negated]) => self.negation(negated, column),
                None => self.writer.write(goals, GOAL),
            },
        }
    }

    fn negation(&mut self, negated: Cell, column: usize) {
        const NOT: &str = "\\+ ";
        self.writer.out.push_str(NOT);
        match self.connective(negated) {
            Some((_, Level::Conjunction, _)) => self.parenthesise(negated, "( ", column + NOT.len()),
            Some(_) => self.parenthesise(negated, "(   ", column + NOT.len()),
            None => self.writer.write(negated, Place::Operand(900)),
        }
    }

    fn parenthesise(&mut self, goals: Cell, opening: &str, column: usize) {
        self.writer.out.push_str(opening);
        self.tasks
            .extend([Task::Break("", column, ")"), Task::Goals(goals, Level::Disjunction, column + opening.len())]);
    }

    fn connective(&self, goals: Cell) -> Option<([Cell; 2], Level, &'static str)> {
        CONNECTIVES.iter().find_map(|&(name, level, opening)| Some((self.cells.matching(goals, name)?, level, opening)))
    }

    fn new_line(&mut self, column: usize) {
        self.writer.out.push('\n');
        self.writer.out.extend(std::iter::repeat_n(' ', column));
    }
}
