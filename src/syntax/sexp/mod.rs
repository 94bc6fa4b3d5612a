//! The s-expression syntax: `(pred arg ...)` and `(<- head goal ...)`, with `?X`, `|two words|`, `"text"` and
//! `[a b . ?Tail]` as terms.
//!
//! A clause's extent is settled before the grammar sees it, so an error spoils one clause. Parentheses decide the
//! extent; the layout is consulted only once they have proved to be unbalanced.

pub(super) mod lexer;
pub(super) mod terms;
mod writer;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, unused)]
    grammar,
    "/sexp.rs"
);

use std::ops::Range;

use lalrpop_util::ParseError;

use self::lexer::{Kind, Token, tokens};
pub use self::writer::{write_sexp, write_sexp_clause, write_sexp_with};
use super::builder::Builder;
use super::error::bracket_error;
use super::{SyntaxError, SyntaxErrorKind};
use crate::term::Cell;

/// What is kept from one clause of a text to the next.
#[derive(Debug, Default)]
pub struct Parser {
    clause: Vec<Token>,
    /// Where the parenthesis around all the clauses is, while it is open.
    outer: Option<usize>,
    /// Whether a clause of this text has lacked a parenthesis.
    is_unbalanced: bool,
}

/// In an unbalanced text, a clause is given up as unclosed after this many lines that look like new clauses.
/// Otherwise each such error would cost a scan to the end of the text.
const PATIENCE: usize = 32;

impl Parser {
    pub fn read(
        &mut self,
        builder: &mut Builder,
        position: &mut usize,
        is_first: bool,
        max_tokens: usize,
    ) -> Result<Option<(Cell, Range<usize>)>, SyntaxError> {
        let text = builder.text;
        if is_first {
            self.open_text(text, position);
        }
        let prompt = prompt(text, position);
        let Some(first) = self.first_token(text, position)? else { return Ok(None) };
        self.collect_clause(text, first, position, max_tokens)?;
        match grammar::ClauseParser::new().parse(builder, self.clause.iter().map(|&token| Ok(token))) {
            Ok(goal) if let Some(start) = prompt => Ok(Some((terms::query(builder, goal), start..*position))),
            Ok(term) => Ok(Some((term, first.start..*position))),
            Err(error) => Err(self.explain(error, text, first)),
        }
    }

    /// Steps over the outer parenthesis, if the text has one.
    fn open_text(&mut self, text: &str, position: &mut usize) {
        (self.outer, self.is_unbalanced) = (None, false);
        let mut tokens = tokens(text, *position);
        if let Some(Token { kind: Kind::Open, start, end }) = tokens.next()
            && tokens.next().is_some_and(|second| matches!(second.kind, Kind::Open | Kind::Close))
        {
            (self.outer, *position) = (Some(start), end);
        }
    }

    /// The parenthesis that opens the next clause. Anything else before it is one error.
    fn first_token(&mut self, text: &str, position: &mut usize) -> Result<Option<Token>, SyntaxError> {
        let mut rest = tokens(text, *position);
        let first = rest.next();
        *position = first.map_or(text.len(), |first| first.end);
        match first {
            None => self.outer.take().map_or(Ok(None), |at| Err(SyntaxErrorKind::EndInBrackets('(').at(at..at + 1))),
            Some(Token { kind: Kind::Open, .. }) => Ok(first),
            Some(Token { kind: Kind::Close, .. }) if self.outer.is_some() && rest.next().is_none() => {
                (self.outer, *position) = (None, text.len());
                Ok(None)
            }
            Some(token @ Token { kind: Kind::Close, .. }) => {
                Err(SyntaxErrorKind::UnopenedBracket(')').at(token.span()))
            }
            Some(token) => {
                // A clause that has lost its opening parenthesis still has its closing one.
                for stray in rest.take_while(|stray| stray.kind != Kind::Open) {
                    let is_outer = stray.kind == Kind::Close && self.closes_outer(text, stray);
                    if !is_outer {
                        *position = stray.end;
                    }
                    if stray.kind == Kind::Close {
                        break;
                    }
                }
                Err(invalid(token).unwrap_or(SyntaxErrorKind::ClauseExpected.at(token.span())))
            }
        }
    }

    fn closes_outer(&self, text: &str, close: Token) -> bool {
        self.outer.is_some() && tokens(text, close.end).next().is_none()
    }

    /// Gathers the tokens of the clause that `first` opens, and moves `position` past them.
    fn collect_clause(
        &mut self,
        text: &str,
        first: Token,
        position: &mut usize,
        max_tokens: usize,
    ) -> Result<(), SyntaxError> {
        self.clause.clear();
        self.clause.push(first);
        let (mut depth, mut previous, mut column) = (1_usize, first, None);
        // The first token that looks like the start of another clause, and how many do.
        let (mut successor, mut successors) = (None, 0);
        for token in tokens(text, first.end) {
            match token.kind {
                Kind::Open => {
                    depth += 1;
                    if let Some((_, indentation)) = text[previous.end..token.start].rsplit_once('\n')
                        && indentation.len() <= *column.get_or_insert_with(|| column_of(text, first.start))
                    {
                        successor.get_or_insert(self.clause.len());
                        successors += 1;
                    }
                }
                Kind::Close => depth -= 1,
                Kind::Arrow if previous.kind == Kind::Open && depth > 1 => {
                    successor.get_or_insert(self.clause.len() - 1);
                    break;
                }
                _ => {}
            }
            if self.clause.len() > max_tokens {
                *position =
                    if depth == 0 { token.end } else { find_end(text, token.end, &mut depth).unwrap_or(text.len()) };
                return Err(SyntaxErrorKind::TooLarge.at(first.span()));
            }
            self.clause.push(token);
            if depth == 0 && !(successor.is_some() && self.closes_outer(text, token)) {
                *position = token.end;
                return Ok(());
            }
            if depth == 0 || (self.is_unbalanced && successors > PATIENCE) {
                break;
            }
            previous = token;
        }
        self.is_unbalanced = true;
        *position = successor.map_or(text.len(), |successor| self.clause[successor].start);
        let own = &self.clause[..successor.unwrap_or(self.clause.len())];
        let kind =
            if successor.is_some() { SyntaxErrorKind::UnclosedClause } else { SyntaxErrorKind::EndInBrackets('(') };
        if successor.is_none() {
            self.outer = None;
        }
        Err(own.iter().find_map(|&token| invalid(token)).unwrap_or(kind.at(first.start..own[own.len() - 1].end)))
    }

    #[cold]
    fn explain(&self, error: ParseError<(), Token, SyntaxError>, text: &str, first: Token) -> SyntaxError {
        let found = match error {
            ParseError::User { error } => return error,
            ParseError::UnrecognizedToken { token: (_, found, _), .. }
            | ParseError::ExtraToken { token: (_, found, _) } => found,
            _ => return SyntaxErrorKind::UnclosedClause.at(first.span()),
        };
        let before = &self.clause[..self.clause.partition_point(|token| token.start < found.start)];
        let is_bracket =
            |token: &&Token| matches!(token.kind, Kind::Open | Kind::Close | Kind::OpenList | Kind::CloseList);
        let brackets = || before.iter().filter(is_bracket).map(|token| token.start);
        let kind = match (before.last().map(|token| token.kind), found.kind) {
            (_, Kind::Invalid(kind)) => kind,
            (_, Kind::Close | Kind::CloseList) if let Some(error) = bracket_error(text, brackets(), found.start) => {
                return error;
            }
            (Some(Kind::Open), Kind::Number) if &text[found.span()] == "1" => SyntaxErrorKind::OneAsName,
            (Some(Kind::Open), Kind::Number) => SyntaxErrorKind::NumberAsName,
            (Some(Kind::Open), _) => SyntaxErrorKind::NameExpected,
            (Some(Kind::Arrow), _) | (_, Kind::Arrow) => SyntaxErrorKind::MisplacedArrow,
            _ => SyntaxErrorKind::ListTail,
        };
        kind.at(found.span())
    }
}

/// Steps over a `?-` that stands before a clause, and returns where it starts.
fn prompt(text: &str, position: &mut usize) -> Option<usize> {
    let mut tokens = tokens(text, *position);
    let prompt = tokens.next().filter(|first| &text[first.span()] == "?-")?;
    *position = tokens.next().filter(|next| next.kind == Kind::Open)?.start;
    Some(prompt.start)
}

/// Where the parentheses close that are open at `start`, `depth` of them, or else the first that open after it.
pub fn find_end(text: &str, start: usize, depth: &mut usize) -> Result<usize, SyntaxError> {
    for token in tokens(text, start) {
        match token.kind {
            Kind::Open => *depth += 1,
            Kind::Close => *depth = depth.saturating_sub(1),
            Kind::Invalid(SyntaxErrorKind::UnclosedQuote(_)) => *depth = 0,
            _ => {}
        }
        if *depth == 0 && &text[token.span()] != "?-" {
            return Ok(token.end);
        }
    }
    Err(SyntaxErrorKind::EndOfText.at(text.len()..text.len()))
}

fn invalid(token: Token) -> Option<SyntaxError> {
    if let Kind::Invalid(kind) = token.kind { Some(kind.at(token.span())) } else { None }
}

fn column_of(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(at, |line_end| at - line_end - 1)
}
