//! What the tokens of an s-expression mean as terms. The grammar's actions call these.

use super::lexer::{Kind, Token};
use crate::syntax::builder::{Builder, Mark};
use crate::syntax::{Quoted, SyntaxError};
use crate::term::{Atom, Cell};

/// `head :- goals`, or just the head if there are no goals above the mark.
pub fn rule(builder: &mut Builder, head: Cell, goals: Mark) -> Cell {
    let Some(mut body) = builder.pop(goals) else { return head };
    while let Some(goal) = builder.pop(goals) {
        body = builder.term(Atom::COMMA, &[goal, body]);
    }
    builder.term(Atom::NECK, &[head, body])
}

/// What `?- (goal)` stands for, as in Prolog.
pub fn query(builder: &mut Builder, goal: Cell) -> Cell {
    builder.term(Atom::QUERY, &[goal])
}

pub fn compound(builder: &mut Builder, name: Token, arguments: Mark) -> Result<Cell, SyntaxError> {
    let atom = match name.kind {
        Kind::QuotedSymbol => builder.quoted_name(name.span())?,
        _ => builder.atoms.intern(&builder.text[name.span()]),
    };
    builder.compound(atom, name.span(), arguments)
}

pub fn number(builder: &mut Builder, token: Token) -> Result<Cell, SyntaxError> {
    let first = builder.text.as_bytes()[token.start];
    builder.number(token.start + usize::from(!first.is_ascii_digit())..token.end, first == b'-')
}

pub fn string(builder: &mut Builder, token: Token) -> Result<Cell, SyntaxError> {
    builder.quoted_text(token.span(), Quoted::String)
}

pub fn variable(builder: &mut Builder, token: Token) -> Cell {
    builder.variable(&builder.text[token.start + 1..token.end], token.span())
}
