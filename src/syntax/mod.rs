//! Text to terms and back, in Prolog syntax and in s-expressions.
//!
//! ```text
//! Prolog:         text -> lexer -> grammar (brackets and flat runs) -> operator precedence -> term
//! s-expressions:  text -> lexer -> extent of the clause -> grammar -> term
//! ```
//!
//! Nothing here recurses over the input, and what a writer quotes reads back as the same term.

mod builder;
mod characters;
mod dialect;
mod error;
mod names;
mod number;
mod operators;
mod options;
mod prolog;
mod quoted;
mod reader;
mod sexp;
mod telling;
mod token;

pub use characters::{is_alphanumeric, is_layout, is_symbol, may_follow_full_stop};
pub use dialect::{Dialect, Quoted, Syntax};
pub use error::{SyntaxError, SyntaxErrorKind};
pub use names::letter_name;
pub use number::{float_text, format_float, parse_iso_number, parse_number};
pub use operators::{Fixity, Operator, OperatorError, Operators, Specifier};
pub use options::WriteOptions;
pub use prolog::{write_atom, write_clause, write_clause_with, write_term};
pub use reader::{EndFinder, NamedVariable, Parsed, Reader, term_end, with_full_stop};
pub use sexp::{write_sexp, write_sexp_clause, write_sexp_with};
pub use telling::{Doubt, syntax_of, without_prompt};
