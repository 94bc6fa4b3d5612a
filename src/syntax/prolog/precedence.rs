//! Applies the operator table to the flat items that the grammar has accepted, in one pass from left to right.
//!
//! The pass alternates between two states: an operand is due, or an operator is. That is what tells `-(1)` and `-1`
//! from `a-(1)` and `a-1`. The grammar has matched the brackets, and the last item is the full stop.

use std::ops::Range;

use super::lexer::{Kind, Token};
use crate::syntax::builder::{Builder, Mark};
use crate::syntax::{Dialect, Operator, SyntaxError, SyntaxErrorKind};
use crate::term::{Atom, Cell};

/// Builds the term that `items` spell.
pub fn resolve(
    items: &[Token],
    stacks: &mut Stacks,
    builder: &mut Builder,
    dialect: &Dialect,
) -> Result<Cell, SyntaxError> {
    stacks.operators.clear();
    stacks.outer.clear();
    let group = Group { role: Role::Parentheses, opener: 0, operators: 0, mark: builder.mark() };
    let mut pass = Pass { items, next: 0, group, stacks, builder, dialect };
    loop {
        let operand = pass.operand()?;
        if let Some(term) = pass.operators_after(operand)? {
            return Ok(term);
        }
    }
}

#[derive(Debug, Default)]
pub struct Stacks {
    operators: Vec<Waiting>,
    /// The groups around the present one.
    outer: Vec<Group>,
}

/// An operator whose right operand is being read.
#[derive(Clone, Copy, Debug)]
struct Waiting {
    name: Atom,
    item: usize,
    operator: Operator,
    left: Option<Cell>,
}

/// A pair of brackets that is being read.
#[derive(Clone, Copy, Debug)]
struct Group {
    role: Role,
    /// The item that opened it, which for arguments is their name.
    opener: usize,
    /// How many waiting operators belong to outer groups.
    operators: usize,
    mark: Mark,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Role {
    Parentheses,
    Curly,
    Arguments(Atom),
    Items,
    Tail,
}

#[derive(Clone, Copy)]
struct Operand {
    term: Cell,
    priority: u16,
    /// The item to blame if the priority is too high.
    item: usize,
}

/// The standard's priority for an atom that is an operator: it fits in brackets, but under no other operator.
const BARE_OPERATOR: u16 = Operator::MAX_PRIORITY + 1;

struct Pass<'a, 'b> {
    items: &'a [Token],
    next: usize,
    group: Group,
    stacks: &'a mut Stacks,
    builder: &'a mut Builder<'b>,
    dialect: &'a Dialect,
}

impl Pass<'_, '_> {
    /// Reads opening brackets and prefix operators up to the first complete operand.
    #[inline(always)]
    fn operand(&mut self) -> Result<Operand, SyntaxError> {
        loop {
            let (item, token) = self.advance();
            let term = match token.kind {
                Kind::Number => self.builder.number(token.span(), false)?,
                Kind::Variable => self.builder.variable(&self.builder.text[token.span()], token.span()),
                Kind::DoubleQuoted => self.builder.quoted_text(token.span(), self.dialect.double_quotes)?,
                Kind::BackQuoted => self.builder.quoted_text(token.span(), self.dialect.back_quotes)?,
                Kind::Open | Kind::OpenList | Kind::OpenCurly => {
                    let role = match token.kind {
                        Kind::Open => Role::Parentheses,
                        Kind::OpenList => Role::Items,
                        _ => Role::Curly,
                    };
                    self.open(role, item);
                    continue;
                }
                _ => {
                    let name = self.name(item)?.ok_or_else(|| self.error(SyntaxErrorKind::TermExpected, item))?;
                    match self.named_operand(name, item)? {
                        Some(operand) => return Ok(operand),
                        None => continue,
                    }
                }
            };
            return Ok(Operand { term, priority: 0, item });
        }
    }

    /// Deals with a name where an operand is due. There is none yet if it opens arguments or is a prefix operator.
    #[inline(always)]
    fn named_operand(&mut self, name: Atom, item: usize) -> Result<Option<Operand>, SyntaxError> {
        let (following, iso) = (self.items[item + 1], self.dialect.iso);
        if self.has_arguments(item) {
            self.next += 1;
            self.open(Role::Arguments(name), item);
            return Ok(None);
        }
        if self.is_sign(name, item) {
            self.next += 1;
            return Ok(Some(Operand { term: self.builder.number(following.span(), true)?, priority: 0, item }));
        }
        if !ends_operand(following.kind)
            && let Some(mut operator) = self.dialect.operators.prefix(name)
            && (iso || self.operand_follows(item)?)
        {
            if let Some(outer) = self.waiting().filter(|_| !iso) {
                // As in `X = \+ a`: the operator reaches only as far as the operand that it stands in.
                operator.priority = operator.priority.min(outer.operator.right().max(1));
            }
            self.stacks.operators.push(Waiting { name, item, operator, left: None });
            return Ok(None);
        }
        let priority = if iso && self.dialect.operators.contains(name) { BARE_OPERATOR } else { 0 };
        Ok(Some(Operand { term: self.builder.term(name, &[]), priority, item }))
    }

    /// Outside ISO a prefix operator may be a plain atom, as in `- = x`. Operands and infix operators alternate, so
    /// the number of infix names that come next decides.
    fn operand_follows(&mut self, item: usize) -> Result<bool, SyntaxError> {
        let operators = &self.dialect.operators;
        let mut after = item + 1;
        while let Some(name) = self.name(after)?
            && operators.infix(name).is_some()
            && operators.prefix(name).is_none()
            && !self.has_arguments(after)
            && !self.is_sign(name, after)
        {
            after += 1;
        }
        let is_even = (after - item - 1).is_multiple_of(2);
        Ok(is_even != ends_operand(self.items[after].kind))
    }

    /// Reads postfix operators and closing brackets until another operand is due, or the whole term is complete.
    #[inline(always)]
    fn operators_after(&mut self, mut operand: Operand) -> Result<Option<Cell>, SyntaxError> {
        loop {
            let (item, token) = self.advance();
            let name = match (token.kind, self.group.role) {
                (Kind::End, _) => return Ok(Some(self.reduce(operand, BARE_OPERATOR)?.term)),
                (Kind::Close | Kind::CloseList | Kind::CloseCurly, _) => {
                    operand = self.close(operand)?;
                    continue;
                }
                (Kind::Comma | Kind::Bar, Role::Tail) => return Err(self.error(SyntaxErrorKind::ListTail, item)),
                (Kind::Comma, Role::Arguments(_) | Role::Items) | (Kind::Bar, Role::Items) => {
                    let argument = self.argument(operand)?;
                    self.builder.push(argument);
                    if token.kind == Kind::Bar {
                        self.group.role = Role::Tail;
                    }
                    return Ok(None);
                }
                (Kind::Comma, _) => Atom::COMMA,
                (Kind::Bar, _) => Atom::BAR,
                _ if operand.priority == BARE_OPERATOR => {
                    return Err(self.error(SyntaxErrorKind::OperatorAsOperand, operand.item));
                }
                _ => self.name(item)?.ok_or_else(|| self.missing_operator(item))?,
            };
            let infix = self.dialect.operators.infix(name);
            let operator = infix.or_else(|| self.dialect.operators.postfix(name));
            let operator = operator.ok_or_else(|| self.missing_operator(item))?;
            let left = self.reduce(operand, operator.priority)?;
            let left = self.fit(left, operator.left(), item)?;
            if infix.is_some() {
                self.stacks.operators.push(Waiting { name, item, operator, left: Some(left) });
                return Ok(None);
            }
            operand = Operand { term: self.builder.term(name, &[left]), priority: operator.priority, item };
        }
    }

    /// Completes the waiting operators whose right operand cannot hold an operator of this priority.
    #[inline(always)]
    fn reduce(&mut self, mut operand: Operand, priority: u16) -> Result<Operand, SyntaxError> {
        while let Some(Waiting { name, item, operator, left }) = self.waiting()
            && operator.right() < priority
        {
            self.stacks.operators.pop();
            let right = self.fit(operand, operator.right(), operand.item)?;
            let term = match left {
                Some(left) => self.builder.term(name, &[left, right]),
                None => self.builder.term(name, &[right]),
            };
            operand = Operand { term, priority: operator.priority, item };
        }
        Ok(operand)
    }

    #[inline]
    fn fit(&self, operand: Operand, limit: u16, blamed: usize) -> Result<Cell, SyntaxError> {
        match operand.priority {
            priority if priority <= limit => Ok(operand.term),
            BARE_OPERATOR => Err(self.error(SyntaxErrorKind::OperatorAsOperand, operand.item)),
            _ => Err(self.error(SyntaxErrorKind::PriorityClash, blamed)),
        }
    }

    #[inline(always)]
    fn argument(&mut self, operand: Operand) -> Result<Cell, SyntaxError> {
        let argument = self.reduce(operand, BARE_OPERATOR)?;
        if self.dialect.iso && argument.priority > Operator::ARGUMENT_PRIORITY && argument.priority != BARE_OPERATOR {
            return Err(self.error(SyntaxErrorKind::ArgumentPriority, argument.item));
        }
        Ok(argument.term)
    }

    #[inline(always)]
    fn open(&mut self, role: Role, opener: usize) {
        let group = Group { role, opener, operators: self.stacks.operators.len(), mark: self.builder.mark() };
        self.stacks.outer.push(std::mem::replace(&mut self.group, group));
    }

    #[inline(always)]
    fn close(&mut self, operand: Operand) -> Result<Operand, SyntaxError> {
        let Group { role, opener, mark, .. } = self.group;
        let last = match role {
            Role::Parentheses | Role::Curly => self.reduce(operand, BARE_OPERATOR)?.term,
            _ => self.argument(operand)?,
        };
        let term = match role {
            Role::Parentheses => last,
            Role::Curly => self.builder.term(Atom::CURLY, &[last]),
            Role::Tail => self.builder.list(mark, last),
            Role::Items => {
                self.builder.push(last);
                self.builder.list(mark, Cell::NIL)
            }
            Role::Arguments(name) => {
                self.builder.push(last);
                self.builder.compound(name, self.span(opener), mark)?
            }
        };
        self.group = self.stacks.outer.pop().unwrap_or(self.group);
        Ok(Operand { term, priority: 0, item: opener })
    }

    /// The innermost waiting operator of the present group.
    #[inline(always)]
    fn waiting(&self) -> Option<Waiting> {
        self.stacks.operators.last().copied().filter(|_| self.stacks.operators.len() > self.group.operators)
    }

    #[inline(always)]
    fn advance(&mut self) -> (usize, Token) {
        self.next += 1;
        (self.next - 1, self.items[self.next - 1])
    }

    #[inline(always)]
    fn name(&mut self, item: usize) -> Result<Option<Atom>, SyntaxError> {
        let token = self.items[item];
        Ok(match token.kind {
            Kind::Name => Some(self.builder.atoms.intern(&self.builder.text[token.span()])),
            Kind::QuotedName => Some(self.builder.quoted_name(token.span())?),
            Kind::EmptyList => Some(Atom::NIL),
            Kind::EmptyCurly => Some(Atom::CURLY),
            _ => None,
        })
    }

    /// Whether this name and the next item make a negative number, where an operand is due.
    #[inline]
    fn is_sign(&self, name: Atom, item: usize) -> bool {
        let (token, following) = (self.items[item], self.items[item + 1]);
        let touches = token.kind == Kind::Name && token.end == following.start;
        name == Atom::MINUS && following.kind == Kind::Number && (self.dialect.iso || touches)
    }

    #[inline]
    fn has_arguments(&self, item: usize) -> bool {
        self.items[item + 1].kind == Kind::Open && self.items[item + 1].start == self.items[item].end
    }

    fn span(&self, item: usize) -> Range<usize> {
        self.items[item].span()
    }

    #[cold]
    fn error(&self, kind: SyntaxErrorKind, item: usize) -> SyntaxError {
        kind.at(self.span(item))
    }

    /// Names the likeliest slip when one operand follows another.
    #[cold]
    fn missing_operator(&self, item: usize) -> SyntaxError {
        let (before, found) = (self.items[item - 1], self.items[item]);
        let gap = &self.builder.text[before.end..found.start];
        match (before.kind, found.kind) {
            _ if gap.contains('\n') && self.stacks.outer.is_empty() => {
                self.error(SyntaxErrorKind::FullStopExpected, item - 1)
            }
            (Kind::Name | Kind::QuotedName, Kind::Open) => {
                SyntaxErrorKind::SpaceBeforeArguments.at(before.end..found.end)
            }
            (Kind::Variable, Kind::Open) if gap.is_empty() => self.error(SyntaxErrorKind::VariableAsName, item - 1),
            _ => self.error(SyntaxErrorKind::OperatorExpected, item),
        }
    }
}

#[inline]
fn ends_operand(kind: Kind) -> bool {
    matches!(kind, Kind::Close | Kind::CloseList | Kind::CloseCurly | Kind::Comma | Kind::Bar | Kind::End)
}
