//! Syntax errors as plain data: a place, a sentence for the person and a name for `catch/3`.

use std::ops::Range;

use thiserror::Error;

/// What is wrong with a text, and the bytes of it that are to blame.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("{kind}")]
pub struct SyntaxError {
    pub kind: SyntaxErrorKind,
    pub span: Range<usize>,
}

impl SyntaxError {
    /// Whether the text ran out, so that more of it might have completed the term.
    pub fn is_incomplete(&self) -> bool {
        self.kind.is_incomplete()
    }
}

#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
pub enum SyntaxErrorKind {
    #[error("the text ends before the full stop of this term")]
    EndOfText,
    #[error("the text ends inside this comment, which has no */")]
    EndInComment,
    #[error("the text ends before this {0} is closed")]
    EndInQuotes(char),
    #[error("the text ends before this {0} is closed")]
    EndInBrackets(char),

    #[error("this {0} is not closed on its line")]
    UnclosedQuote(char),
    #[error("unknown escape sequence; write \\\\ for a backslash")]
    UnknownEscape,
    #[error("a numeric escape is written like \\x41\\ or \\101\\")]
    MalformedEscape,
    #[error("no character has this code")]
    NoSuchCharacter,
    #[error("the character U+{code:04X} cannot stand here; in quotes, write it as \\x{code:X}\\", code = *.0 as u32)]
    IllegalCharacter(char),
    #[error("these bytes are not UTF-8; save the file as UTF-8")]
    NotUtf8,
    #[error("{0} is a curly quote; write a straight ' or \" in its place")]
    CurlyQuote(char),
    #[error("this is not a number")]
    IllegalNumber,
    #[error("this number is too large for a float")]
    FloatOverflow,

    #[error("this {0} is never closed")]
    UnclosedBracket(char),
    #[error("this {0} closes nothing")]
    UnopenedBracket(char),
    #[error("this {found} does not match the {open} before it")]
    MismatchedBracket { open: char, found: char },
    #[error("a term is missing before this")]
    TermExpected,
    #[error("an operator or a comma is missing before this")]
    OperatorExpected,
    #[error("a full stop or a comma is missing after this")]
    FullStopExpected,
    #[error("no space may stand between a name and the ( of its arguments")]
    SpaceBeforeArguments,
    #[error("a variable cannot take arguments; start a name with a small letter, or use call/N")]
    VariableAsName,
    #[error("the priority of this operator clashes with its neighbour's; add parentheses")]
    PriorityClash,
    #[error("this operator binds too loosely for an argument; add parentheses")]
    ArgumentPriority,
    #[error("an operator that is used as an operand needs parentheses around it")]
    OperatorAsOperand,
    #[error("the tail of a list is one term, after the last item")]
    ListTail,
    #[error("a term cannot have this many arguments")]
    TooManyArguments,
    #[error("this term is too large to read within the memory limit")]
    TooLarge,

    #[error("this clause lacks a closing )")]
    UnclosedClause,
    #[error("a clause is written in parentheses, like (male tom)")]
    ClauseExpected,
    #[error("a name must follow (")]
    NameExpected,
    #[error("a number cannot name a predicate or a term")]
    NumberAsName,
    #[error("the digit 1 cannot name a predicate; in scanned text it often stands for the letter l")]
    OneAsName,
    #[error("<- can only open a rule, like (<- (head ?X) (goal ?X))")]
    MisplacedArrow,
    #[error("s-expressions are separated by spaces, not commas")]
    CommaInSexp,
}

impl SyntaxErrorKind {
    /// The atom in `syntax_error(Name)`.
    pub fn name(self) -> &'static str {
        use SyntaxErrorKind::*;
        match self {
            EndOfText | EndInBrackets(_) => "end_of_file",
            EndInComment => "end_of_file_in_block_comment",
            EndInQuotes(_) => "end_of_file_in_quoted",
            UnclosedQuote(_) => "end_of_line_in_quoted",
            UnknownEscape | MalformedEscape => "undefined_char_escape",
            NoSuchCharacter => "illegal_character_code",
            IllegalCharacter(_) | CurlyQuote(_) | CommaInSexp => "illegal_character",
            NotUtf8 => "illegal_utf8_sequence",
            IllegalNumber | FloatOverflow => "illegal_number",
            UnclosedBracket(_) | UnopenedBracket(_) | MismatchedBracket { .. } | UnclosedClause => "unbalanced_bracket",
            TermExpected | ClauseExpected | MisplacedArrow => "cannot_start_term",
            OperatorExpected | FullStopExpected | SpaceBeforeArguments => "operator_expected",
            PriorityClash | ArgumentPriority | OperatorAsOperand => "operator_clash",
            ListTail => "list_rest",
            TooManyArguments => "max_arity",
            TooLarge => "term_too_large",
            VariableAsName | NameExpected | NumberAsName | OneAsName => "name_expected",
        }
    }

    /// Whether the text ran out, so that more of it might have completed the term.
    pub fn is_incomplete(self) -> bool {
        matches!(self, Self::EndOfText | Self::EndInComment | Self::EndInQuotes(_) | Self::EndInBrackets(_))
    }

    #[cold]
    pub(super) fn at(self, span: Range<usize>) -> SyntaxError {
        SyntaxError { kind: self, span }
    }
}

/// Explains why a grammar refused the token at `found`, a closing bracket or a full stop, if brackets are the cause.
/// `before` holds the offsets of the tokens that it had accepted.
pub(super) fn bracket_error(text: &str, before: impl Iterator<Item = usize>, found: usize) -> Option<SyntaxError> {
    let character = |at: usize| char::from(text.as_bytes()[at]);
    let mut opened = Vec::new();
    for at in before {
        match character(at) {
            '(' | '[' | '{' => opened.push(at),
            ')' | ']' | '}' => _ = opened.pop(),
            _ => {}
        }
    }
    let (kind, at) = match (opened.last().map(|&at| (character(at), at)), character(found)) {
        (Some(('(', _)), ')') | (Some(('[', _)), ']') | (Some(('{', _)), '}') => return None,
        (Some((open, _)), close @ (')' | ']' | '}')) => {
            (SyntaxErrorKind::MismatchedBracket { open, found: close }, found)
        }
        (None, close @ (')' | ']' | '}')) => (SyntaxErrorKind::UnopenedBracket(close), found),
        (Some((open, at)), '.') => (SyntaxErrorKind::UnclosedBracket(open), at),
        _ => return None,
    };
    Some(kind.at(at..at + 1))
}
