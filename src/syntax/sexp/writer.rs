//! Terms as s-expressions, on one line. A cyclic term is written as `(@ term [equations])`.

use std::fmt::Write;

use super::lexer::is_plain_symbol;
use crate::syntax::names::Names;
use crate::syntax::{WriteOptions, format_float, quoted};
use crate::term::{Atom, Atoms, Cell, Functor, Tag, Terms, View};

/// Appends `term` as it would stand as an argument, so an atom is bare; but a rule is written `(<- head goal ...)`.
pub fn write_sexp(out: &mut String, cells: &[Cell], term: Cell, atoms: &Atoms, variable_names: &[(Cell, Atom)]) {
    write_sexp_with(out, cells, term, atoms, &WriteOptions { variable_names, ..WriteOptions::default() }, false);
}

/// Appends `term` as a clause that reads back as the same term. Variables without a name in `variable_names` become
/// `?A`, `?B` and so on, or `?_` if they occur once.
pub fn write_sexp_clause(out: &mut String, cells: &[Cell], term: Cell, atoms: &Atoms, variable_names: &[(Cell, Atom)]) {
    write_sexp_with(out, cells, term, atoms, &WriteOptions { variable_names, ..WriteOptions::default() }, true);
}

/// Either of those. Of the options, only `variable_names` and `max_bytes` apply.
pub fn write_sexp_with(
    out: &mut String,
    cells: &[Cell],
    term: Cell,
    atoms: &Atoms,
    options: &WriteOptions,
    is_clause: bool,
) {
    let mut writer =
        Writer { out, cells, atoms, options, names: Names::new(cells, term, atoms, options.variable_names) };
    if !is_clause {
        return writer.whole(term);
    }
    writer.names.name_the_rest(cells, term);
    match cells.resolve(term).tag() {
        Tag::Compound => writer.whole(term),
        Tag::Atom => writer.goal(term),
        _ => {
            writer.out.push_str("(<- ");
            writer.whole(term);
            writer.out.push(')');
        }
    }
}

enum Task<'a> {
    Term(Cell),
    /// More arguments, and the closing parenthesis.
    Arguments(&'a [Cell]),
    /// The tail of a list, and the closing bracket.
    Tail(Cell),
}

struct Writer<'a> {
    out: &'a mut String,
    cells: &'a [Cell],
    atoms: &'a Atoms,
    options: &'a WriteOptions<'a>,
    names: Names<'a>,
}

impl<'a> Writer<'a> {
    fn whole(&mut self, term: Cell) {
        if !self.names.cycles.is_empty() {
            return self.cyclic(term);
        }
        let Some([head, mut body]) = self.cells.matching(term, Atom::NECK) else { return self.term(term) };
        self.out.push_str("(<- ");
        self.goal(head);
        self.out.push(' ');
        while let Some([goal, rest]) = self.cells.matching(body, Atom::COMMA) {
            self.goal(goal);
            self.out.push(' ');
            body = rest;
        }
        self.goal(body);
        self.out.push(')');
    }

    fn cyclic(&mut self, term: Cell) {
        self.out.push_str("(@ ");
        self.term(term);
        for (index, entry) in self.names.cycles.clone().into_iter().enumerate() {
            self.out.push_str(if index == 0 { " [(= " } else { " (= " });
            self.name(entry);
            self.out.push(' ');
            let mut tasks = Vec::new();
            self.unfold(entry, &mut tasks);
            self.run(tasks);
            self.out.push(')');
        }
        self.out.push_str("])");
    }

    fn goal(&mut self, goal: Cell) {
        let View::Atom(name) = self.cells.view(goal) else { return self.term(goal) };
        self.out.push('(');
        self.symbol(name);
        self.out.push(')');
    }

    fn term(&mut self, term: Cell) {
        self.run(vec![Task::Term(term)]);
    }

    fn run(&mut self, mut tasks: Vec<Task<'a>>) {
        while let Some(task) = tasks.pop().filter(|_| !self.options.is_too_long(self.out)) {
            match task {
                Task::Term(term) if self.names.is_cycle(self.cells.resolve(term)) => {
                    self.name(self.cells.resolve(term))
                }
                Task::Term(term) => self.unfold(term, &mut tasks),
                Task::Arguments([]) => self.out.push(')'),
                Task::Arguments([first, rest @ ..]) => {
                    self.out.push(' ');
                    tasks.extend([Task::Arguments(rest), Task::Term(*first)]);
                }
                Task::Tail(tail) => match self.cells.resolve(tail) {
                    Cell::NIL => self.out.push(']'),
                    tail if let Some([item, rest]) = self.cells.matching(tail, Atom::DOT)
                        && !self.names.is_cycle(tail) =>
                    {
                        self.out.push(' ');
                        tasks.extend([Task::Tail(rest), Task::Term(item)]);
                    }
                    tail => {
                        self.out.push_str(" . ");
                        tasks.extend([Task::Tail(Cell::NIL), Task::Term(tail)]);
                    }
                },
            }
        }
    }

    /// Writes the start of a term, and leaves tasks for the rest.
    fn unfold(&mut self, term: Cell, tasks: &mut Vec<Task<'a>>) {
        match self.cells.view(term) {
            View::Variable(variable) => self.name(variable),
            View::Atom(Atom::NIL) => self.out.push_str("[]"),
            View::Atom(name) => self.symbol(name),
            View::Integer(value) => self.out.push_str(itoa::Buffer::new().format(value)),
            View::Big(big) => _ = write!(self.out, "{}", big.value()),
            View::Float(value) => self.out.push_str(&format_float(value)),
            View::String(text) => quoted::write(self.out, text, '"', false),
            View::Compound(Functor::LIST, &[item, rest]) => {
                self.out.push('[');
                tasks.extend([Task::Tail(rest), Task::Term(item)]);
            }
            View::Compound(functor, arguments) => {
                self.out.push('(');
                self.symbol(functor.name());
                tasks.push(Task::Arguments(arguments));
            }
        }
    }

    fn name(&mut self, term: Cell) {
        self.out.push('?');
        self.names.write(self.out, term);
    }

    fn symbol(&mut self, atom: Atom) {
        let name = self.atoms.name(atom);
        if is_plain_symbol(name) { self.out.push_str(name) } else { quoted::write(self.out, name, '|', false) }
    }
}
