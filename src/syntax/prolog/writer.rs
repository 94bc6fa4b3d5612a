//! Terms as Prolog text, with just the brackets, quotes and spaces that reading them back needs.
//!
//! What is still to be written waits on a stack of tasks. A cyclic term is written as `@(Term, Equations)`.

use std::fmt::Write;

use smallvec::SmallVec;

use crate::syntax::characters::{is_alphanumeric, is_symbol, starts_variable};
use crate::syntax::names::{Names, letter_name};
use crate::syntax::{Dialect, Fixity, Operator, WriteOptions, float_text, quoted};
use crate::term::{Atom, Atoms, Cell, Functor, Tag, Terms, View};

/// Appends `term` to `out`.
pub fn write_term(
    out: &mut String,
    cells: &[Cell],
    term: Cell,
    atoms: &Atoms,
    dialect: &Dialect,
    options: &WriteOptions,
) {
    let mut names = Names::new(cells, term, atoms, options.variable_names);
    if options.letter_variables {
        names.name_the_rest(cells, term);
    }
    let mut writer = Writer::new(out, cells, atoms, dialect, options, names);
    writer.whole(term);
    if options.full_stop {
        writer.token(".");
    }
}

/// Appends an atom's name as `writeq/1` shows it.
pub fn write_atom(out: &mut String, name: &str, iso: bool) {
    let is_bare = match name.chars().next() {
        Some(first) if is_symbol(first) => name != "." && !name.starts_with("/*") && name.chars().all(is_symbol),
        Some(first) if first.is_alphabetic() => !starts_variable(first) && name.chars().all(is_alphanumeric),
        _ => matches!(name, "[]" | "{}" | "!" | ";"),
    };
    if is_bare { out.push_str(name) } else { quoted::write(out, name, '\'', iso) }
}

/// Where a term stands, which decides whether it needs parentheses.
#[derive(Clone, Copy)]
pub(super) enum Place {
    /// Between brackets or commas, where an operator may stand as a bare atom.
    Free(u16),
    /// Beside an operator.
    Operand(u16),
    /// To the left of this operator.
    Before(Operator),
}

const ARGUMENT: Place = Place::Free(Operator::ARGUMENT_PRIORITY);

impl Place {
    fn admits(self, inner: Operator) -> bool {
        match self {
            Place::Free(limit) | Place::Operand(limit) => inner.priority <= limit,
            // An operand that is open to its right would take the outer operator in when it is read.
            Place::Before(outer) => inner.priority <= outer.left() && inner.right() < outer.priority,
        }
    }
}

/// Each `usize` is a depth.
enum Task<'a> {
    Term(Cell, Place, usize),
    /// The arguments after the first, and the closing parenthesis.
    Arguments(&'a [Cell], usize),
    /// The tail of a list, and the closing bracket.
    Tail(Cell, usize),
    Infix(Atom),
    Postfix(Atom),
    Close(char),
}

pub(super) struct Writer<'a> {
    pub out: &'a mut String,
    /// Whether `-(1)` must read back the same in every Prolog: the standard takes `- 1` for a number.
    pub is_portable: bool,
    cells: &'a [Cell],
    atoms: &'a Atoms,
    dialect: &'a Dialect,
    options: &'a WriteOptions<'a>,
    names: Names<'a>,
    tasks: SmallVec<[Task<'a>; 16]>,
    /// Where this term starts in `out`.
    start: usize,
    /// The last prefix operator, and where it ends in `out`.
    prefix: Option<(Atom, usize)>,
}

impl<'a> Writer<'a> {
    pub fn new(
        out: &'a mut String,
        cells: &'a [Cell],
        atoms: &'a Atoms,
        dialect: &'a Dialect,
        options: &'a WriteOptions<'a>,
        names: Names<'a>,
    ) -> Writer<'a> {
        let (start, is_portable) = (out.len(), dialect.iso);
        Writer { out, is_portable, cells, atoms, dialect, options, names, tasks: SmallVec::new(), start, prefix: None }
    }

    /// Writes a term that may be cyclic.
    pub fn whole(&mut self, term: Cell) {
        if self.names.cycles.is_empty() {
            let priority = self.options.priority;
            let is_operand = priority < Operator::ARGUMENT_PRIORITY;
            return self.write(term, if is_operand { Place::Operand(priority) } else { Place::Free(priority) });
        }
        self.token("@(");
        self.write(term, ARGUMENT);
        for (index, entry) in self.names.cycles.clone().into_iter().enumerate() {
            self.comma();
            self.out.push_str(if index == 0 { "[" } else { "" });
            self.names.write(self.out, entry);
            self.out.push('=');
            self.unfold(entry, Place::Operand(699), 1);
            self.run();
        }
        self.out.push_str("])");
    }

    pub fn write(&mut self, term: Cell, place: Place) {
        self.term(term, place, 1);
        self.run();
    }

    fn run(&mut self) {
        while let Some(task) = self.tasks.pop().filter(|_| !self.is_too_long()) {
            match task {
                Task::Term(term, place, depth) => self.term(term, place, depth),
                Task::Arguments([], _) => self.out.push(')'),
                Task::Arguments([first, rest @ ..], depth) => {
                    self.comma();
                    self.tasks.push(Task::Arguments(rest, depth));
                    self.term(*first, ARGUMENT, depth);
                }
                Task::Tail(tail, depth) => self.tail(self.cells.resolve(tail), depth),
                Task::Infix(name) => self.infix(name),
                Task::Postfix(name) => _ = self.atom(name),
                Task::Close(bracket) => self.out.push(bracket),
            }
        }
    }

    pub fn is_too_long(&self) -> bool {
        self.options.is_too_long(self.out)
    }

    fn is_too_deep(&self, depth: usize) -> bool {
        self.options.max_depth.is_some_and(|limit| depth > limit)
    }

    #[inline]
    fn term(&mut self, term: Cell, place: Place, depth: usize) {
        let term = self.cells.resolve(term);
        if self.is_too_deep(depth) {
            self.token("...");
        } else if self.names.is_cycle(term) {
            self.name(term);
        } else {
            self.unfold(term, place, depth);
        }
    }

    /// Writes the start of a resolved term, and leaves tasks for the rest.
    fn unfold(&mut self, term: Cell, place: Place, depth: usize) {
        let at = self.out.len();
        match self.cells.view(term) {
            View::Variable(_) => return self.name(term),
            View::Compound(functor, arguments) => return self.compound(functor, arguments, place, depth + 1),
            View::Atom(name) => {
                if !matches!(place, Place::Free(_)) && self.dialect.operators.contains(name) {
                    self.open();
                }
                self.atom(name);
                return;
            }
            View::Integer(value) => self.out.push_str(itoa::Buffer::new().format(value)),
            View::Big(big) => _ = write!(self.out, "{}", big.value()),
            View::Float(value) => self.out.push_str(&float_text(value, self.dialect.iso)),
            View::String(text) if self.options.quoted => quoted::write(self.out, text, '"', self.dialect.iso),
            View::String(text) => self.out.push_str(text),
        }
        self.separate(at);
    }

    /// `depth` is that of the arguments.
    fn compound(&mut self, functor: Functor, arguments: &'a [Cell], place: Place, depth: usize) {
        let (name, options) = (functor.name(), self.options);
        match *arguments {
            [head, tail] if functor == Functor::LIST && !(options.ignore_ops && self.dialect.iso) => {
                self.token("[");
                self.schedule([Task::Tail(tail, depth + 1), Task::Term(head, ARGUMENT, depth)]);
            }
            [_] if let Some(number) = self.variable_number(functor, arguments) => self.token(&letter_name(number)),
            [inner] if let Some(name) = self.variable_name(functor, inner) => self.token(name),
            [inner] if name == Atom::CURLY && !options.ignore_ops => {
                self.token("{");
                self.schedule([Task::Close('}'), Task::Term(inner, Place::Free(Operator::MAX_PRIORITY), depth)]);
            }
            _ if let Some(operator) = self.operator(functor) => {
                if !place.admits(operator) {
                    self.open();
                }
                self.operation(name, operator, arguments, depth);
            }
            [] => {}
            [first, ref rest @ ..] => {
                self.atom(name);
                self.out.push('(');
                self.schedule([Task::Arguments(rest, depth), Task::Term(first, ARGUMENT, depth)]);
            }
        }
    }

    fn variable_number(&self, functor: Functor, arguments: &[Cell]) -> Option<u64> {
        let is_numbered = self.options.number_vars && functor.name() == Atom::NUMBERED_VARIABLE;
        self.cells.resolve(*arguments.first().filter(|_| is_numbered)?).as_small()?.try_into().ok()
    }

    /// Outside ISO, `'$VAR'('_')` stands for an anonymous variable.
    fn variable_name(&self, functor: Functor, argument: Cell) -> Option<&'a str> {
        let is_numbered = self.options.number_vars && !self.dialect.iso && functor.name() == Atom::NUMBERED_VARIABLE;
        Some(self.atoms.name(self.cells.resolve(argument).as_atom().filter(|_| is_numbered)?))
            .filter(|&name| name == "_")
    }

    /// The operator with which terms of this functor are written.
    fn operator(&self, functor: Functor) -> Option<Operator> {
        let (name, operators) = (functor.name(), &self.dialect.operators);
        match functor.arity() {
            _ if self.options.ignore_ops || functor == Functor::LIST => None,
            1 => operators.prefix(name).or_else(|| operators.postfix(name)),
            2 => operators.infix(name),
            _ => None,
        }
    }

    fn operation(&mut self, name: Atom, operator: Operator, operands: &[Cell], depth: usize) {
        let left = Task::Term(operands[0], Place::Before(operator), depth);
        let right = |operand: Cell| Task::Term(operand, Place::Operand(operator.right()), depth);
        match operator.specifier.fixity() {
            Fixity::Infix => self.schedule([right(operands[1]), Task::Infix(name), left]),
            Fixity::Postfix => self.schedule([Task::Postfix(name), left]),
            Fixity::Prefix => {
                self.atom(name);
                self.prefix = Some((name, self.out.len()));
                if name == Atom::MINUS && self.is_portable && self.may_start_with_digit(operands[0]) {
                    self.open();
                    self.tasks.push(Task::Term(operands[0], Place::Free(Operator::MAX_PRIORITY), depth));
                } else {
                    self.tasks.push(right(operands[0]));
                }
            }
        }
    }

    fn may_start_with_digit(&self, term: Cell) -> bool {
        match self.cells.view(term) {
            View::Compound(functor, _) => {
                self.operator(functor).is_some_and(|it| it.specifier.fixity() != Fixity::Prefix)
            }
            _ => self.cells.as_number(term).is_some_and(|number| number.to_float().is_sign_positive()),
        }
    }

    fn infix(&mut self, name: Atom) {
        match name {
            Atom::COMMA => self.comma(),
            Atom::BAR => self.out.push_str(if self.dialect.iso { " | " } else { "|" }),
            // A space on one side only would look lopsided.
            _ if self.atom(name) => self.out.push(' '),
            _ => {}
        }
    }

    fn tail(&mut self, tail: Cell, depth: usize) {
        if tail == Cell::NIL {
            self.out.push(']');
        } else if tail.is(Tag::List) && !self.names.is_cycle(tail) && !self.is_too_deep(depth) {
            self.comma();
            self.tasks.push(Task::Tail(self.cells[tail.index() + 1], depth + 1));
            self.term(self.cells[tail.index()], ARGUMENT, depth);
        } else {
            self.out.push('|');
            self.tasks.push(Task::Close(']'));
            self.term(tail, ARGUMENT, depth);
        }
    }

    /// The last of them is done first.
    #[inline]
    fn schedule<const N: usize>(&mut self, tasks: [Task<'a>; N]) {
        tasks.into_iter().for_each(|task| self.tasks.push(task));
    }

    /// Opens a parenthesis that closes once the tasks pushed after this are done.
    fn open(&mut self) {
        self.token("(");
        self.tasks.push(Task::Close(')'));
    }

    #[inline]
    fn comma(&mut self) {
        self.out.push(',');
        if self.options.spacing {
            self.out.push(' ');
        }
    }

    fn name(&mut self, term: Cell) {
        let at = self.out.len();
        self.names.write(self.out, term);
        self.separate(at);
    }

    /// Returns whether a space had to go before it.
    fn atom(&mut self, atom: Atom) -> bool {
        let (at, name) = (self.out.len(), self.atoms.name(atom));
        if self.options.quoted {
            write_atom(self.out, name, self.dialect.iso)
        } else {
            self.out.push_str(name)
        }
        self.separate(at)
    }

    #[inline]
    pub fn token(&mut self, token: &str) {
        let at = self.out.len();
        self.out.push_str(token);
        self.separate(at);
    }

    /// Puts a space before the token just written at `at` if it would run into the one before, and says if it did.
    #[inline]
    fn separate(&mut self, at: usize) -> bool {
        let follows_punctuation = at > 0 && matches!(self.out.as_bytes()[at - 1], b',' | b'(' | b'[');
        !follows_punctuation && self.separate_if_needed(at)
    }

    fn separate_if_needed(&mut self, at: usize) -> bool {
        let (Some(last), Some(first)) = (self.out[self.start..at].chars().next_back(), self.out[at..].chars().next())
        else {
            return false;
        };
        let prefix = self.prefix.filter(|&(_, end)| end == at).map(|(name, _)| name);
        let is_needed = match first {
            '(' => prefix.is_some(),
            '{' => prefix.is_some() && !self.dialect.iso,
            '\'' => last == '\'' || last.is_ascii_digit(),
            '0'..='9' if prefix == Some(Atom::MINUS) => true,
            _ => (is_alphanumeric(last) && is_alphanumeric(first)) || (is_symbol(last) && is_symbol(first)),
        };
        if is_needed {
            self.out.insert(at, ' ');
        }
        is_needed
    }
}
