//! The tokens of s-expressions. A word is whatever stands between layout, brackets and quotes.

use logos::Logos;

use crate::syntax::characters::{complaint, is_curly_quote, is_invisible, is_layout, run_length};
use crate::syntax::token::Spanned;
use crate::syntax::{SyntaxErrorKind, number, quoted};

pub type Token = Spanned<Kind>;

#[derive(Clone, Copy, Debug, Logos, PartialEq, Eq)]
#[logos(skip r"[\s\u{feff}]+")]
#[logos(skip(r";[^\r\n]*", allow_greedy = true))]
pub enum Kind {
    #[token("(")]
    Open,
    #[token(")")]
    Close,
    #[token("[")]
    OpenList,
    #[token("]")]
    CloseList,
    #[token("|")]
    QuotedSymbol,
    #[token("\"")]
    String,
    /// The automaton calls every word a symbol, and [`classify`] tells them apart.
    #[regex(r#"[^\s\u{feff}()\[\]|";]+"#)]
    Symbol,
    Variable,
    Number,
    Arrow,
    Dot,
    /// The grammar has no place for this, and so reports it in its turn.
    Invalid(SyntaxErrorKind),
}

/// The tokens of `text` from `start` on.
pub fn tokens(text: &str, start: usize) -> impl Iterator<Item = Token> {
    let mut automaton = Kind::lexer(text);
    automaton.bump(start);
    std::iter::from_fn(move || {
        let kind = automaton.next()?.unwrap_or(Kind::Symbol);
        let start = automaton.span().start;
        let kind = match kind {
            Kind::Symbol => classify(automaton.slice()),
            Kind::QuotedSymbol | Kind::String => {
                let (end, outcome) = quoted::scan(text, start, false, |_| {});
                let line = &text[start..start + run_length(&text[start..end], |next| next != '\n')];
                // Quotes close on their line, so that a stray one spoils no more than that line.
                automaton.bump(line.len() - 1);
                match outcome {
                    _ if start + line.len() < end => {
                        Kind::Invalid(SyntaxErrorKind::UnclosedQuote(text.as_bytes()[start].into()))
                    }
                    Err(error) if error.is_incomplete() => Kind::Invalid(error.kind),
                    _ => kind,
                }
            }
            _ => kind,
        };
        Some(Token { kind, start, end: automaton.span().end })
    })
}

/// Whether `name` reads back as that symbol without bars around it.
pub fn is_plain_symbol(name: &str) -> bool {
    let is_delimiter = |character| is_layout(character) || "()[]|\";".contains(character);
    !name.is_empty() && !name.contains(is_delimiter) && classify(name) == Kind::Symbol
}

fn classify(word: &str) -> Kind {
    let unsigned = word.strip_prefix(['-', '+']).unwrap_or(word);
    let digits = run_length(unsigned, |digit| digit.is_ascii_digit());
    let is_refused = |character: char| match character {
        '!'..='~' => character == ',',
        _ => is_invisible(character) || is_curly_quote(character),
    };
    match word.chars().find(|&character| is_refused(character)) {
        Some(',') => Kind::Invalid(SyntaxErrorKind::CommaInSexp),
        Some(character) => Kind::Invalid(complaint(character)),
        None if word == "<-" => Kind::Arrow,
        None if word == "." => Kind::Dot,
        None if word.starts_with('?') => Kind::Variable,
        None if digits > 0 && number::length(unsigned, digits, false) == unsigned.len() => Kind::Number,
        None => Kind::Symbol,
    }
}
