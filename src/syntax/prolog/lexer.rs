//! The tokens of one Prolog term, up to and with its full stop.
//!
//! The automaton knows ASCII. Numerals, quotes and other scripts depend on the dialect or on large tables, so there it
//! finds the start of the token and a function finds the end.

use std::ops::Range;

use logos::Logos;

use crate::syntax::characters::{
    complaint, is_alphanumeric, is_layout, is_symbol, may_follow_full_stop, run_length, starts_variable,
};
use crate::syntax::token::Spanned;
use crate::syntax::{SyntaxError, SyntaxErrorKind, number, quoted};

pub type Token = Spanned<Kind>;

#[derive(Clone, Copy, Debug, Logos, PartialEq, Eq)]
#[logos(skip r"[ \t\r\n\x0b\x0c]+")]
#[logos(skip(r"%[^\r\n]*", allow_greedy = true))]
pub enum Kind {
    /// Any name without quotes, once the lexer has finished with it.
    #[regex("[a-z][a-zA-Z0-9_]*")]
    Name,
    #[regex("[A-Z_][a-zA-Z0-9_]*")]
    Variable,
    #[regex("[0-9]+")]
    Number,
    #[token("'")]
    QuotedName,
    #[token("\"")]
    DoubleQuoted,
    #[token("`")]
    BackQuoted,
    #[token("(")]
    Open,
    #[token(")")]
    Close,
    #[token("[")]
    OpenList,
    #[token("]")]
    CloseList,
    #[token("{")]
    OpenCurly,
    #[token("}")]
    CloseCurly,
    #[token(",")]
    Comma,
    #[token("|")]
    Bar,
    End,
    /// [`Lexer::fault`] says why.
    Invalid,

    // The parser makes these of two brackets.
    EmptyList,
    EmptyCurly,

    // These never leave the lexer.
    #[regex("[!;]")]
    Solo,
    #[regex(r"[#$&*+\-./:<=>?@\\^~]")]
    Symbol,
    #[token("/*")]
    Comment,
    #[regex(r"[^\x00-\x7f]")]
    NotAscii,
}

pub struct Lexer<'a> {
    automaton: logos::Lexer<'a, Kind>,
    iso: bool,
    has_ended: bool,
    /// What is wrong with the latest invalid token.
    pub fault: Option<SyntaxError>,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, start: usize, iso: bool) -> Lexer<'a> {
        let mut automaton = Kind::lexer(text);
        automaton.bump(start);
        Lexer { automaton, iso, has_ended: false, fault: None }
    }

    /// The place of the last token, well formed or not.
    #[inline]
    pub fn span(&self) -> Range<usize> {
        self.automaton.span()
    }

    #[inline]
    pub fn offset(&self) -> usize {
        self.span().end
    }

    /// Whether the term has met its end, and not just the end of the text.
    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    /// Finds the end of a token that starts as `kind`. Comments and layout come to nothing.
    #[inline(always)]
    fn finish(&mut self, kind: Kind) -> Option<Kind> {
        let (text, Range { start, end }) = (self.automaton.source(), self.span());
        match kind {
            Kind::Name | Kind::Variable if text.as_bytes().get(end).is_some_and(|byte| !byte.is_ascii()) => {
                self.extend(is_alphanumeric);
            }
            Kind::Number if matches!(text.as_bytes().get(end), Some(b',' | b')' | b' ')) => {}
            Kind::Number => self.move_to(start + number::length(&text[start..], end - start, self.iso)),
            Kind::Solo => return Some(Kind::Name),
            Kind::Symbol => return Some(self.finish_symbol()),
            Kind::QuotedName | Kind::DoubleQuoted | Kind::BackQuoted => return Some(self.finish_quoted(kind)),
            Kind::Comment => return self.finish_comment(),
            Kind::NotAscii => return self.finish_unusual(),
            _ => {}
        }
        Some(kind)
    }

    #[inline]
    fn finish_symbol(&mut self) -> Kind {
        let (first, next) = (self.automaton.source().as_bytes()[self.span().start], self.automaton.remainder());
        self.has_ended = first == b'.' && next.chars().next().is_none_or(may_follow_full_stop);
        if self.has_ended {
            return Kind::End;
        }
        self.extend(is_symbol);
        Kind::Name
    }

    fn finish_quoted(&mut self, kind: Kind) -> Kind {
        let (end, outcome) = quoted::scan(self.automaton.source(), self.span().start, self.iso, |_| {});
        self.move_to(end);
        let Err(fault) = outcome else { return kind };
        if let SyntaxErrorKind::UnclosedQuote(_) = fault.kind {
            // The quote has swallowed the rest of its line, and with it any full stop.
            self.has_ended = self.automaton.slice().trim_end().ends_with('.');
        }
        self.refuse(fault)
    }

    fn finish_comment(&mut self) -> Option<Kind> {
        let (opening, rest) = (self.span(), self.automaton.remainder());
        let length = rest.find("*/");
        self.automaton.bump(length.map_or(rest.len(), |length| length + 2));
        length.is_none().then(|| self.refuse(SyntaxErrorKind::EndInComment.at(opening)))
    }

    #[cold]
    fn finish_unusual(&mut self) -> Option<Kind> {
        let first = self.automaton.slice().chars().next().filter(|&first| !is_layout(first))?;
        Some(if is_alphanumeric(first) {
            self.extend(is_alphanumeric);
            if starts_variable(first) { Kind::Variable } else { Kind::Name }
        } else if is_symbol(first) {
            self.extend(is_symbol);
            Kind::Name
        } else {
            self.refuse(complaint(first).at(self.span()))
        })
    }

    fn refuse(&mut self, fault: SyntaxError) -> Kind {
        self.fault = Some(fault);
        Kind::Invalid
    }

    #[inline]
    fn extend(&mut self, class: impl Fn(char) -> bool) {
        self.automaton.bump(run_length(self.automaton.remainder(), class));
    }

    #[inline]
    fn move_to(&mut self, end: usize) {
        self.automaton.bump(end - self.offset());
    }
}

impl Iterator for Lexer<'_> {
    type Item = Token;

    #[inline(always)]
    fn next(&mut self) -> Option<Token> {
        while !self.has_ended {
            let kind = self.automaton.next()?.unwrap_or(Kind::NotAscii);
            if let Some(kind) = self.finish(kind) {
                return Some(Token { kind, start: self.span().start, end: self.offset() });
            }
        }
        None
    }
}
