//! Telling the two syntaxes apart where no file name does: at the prompt, and in a file of queries.
//!
//! Only text that opens with a parenthesis is in doubt. It is an s-expression if it closes at the end of a line, with
//! no comma and no full stop. A semicolon in it starts a comment, unless what follows closes it, as in `(a ; b)`.

use super::prolog::lexer::Lexer;
use super::{Syntax, is_layout};

/// The syntax of the first term in a whole text.
pub fn syntax_of(text: &str) -> Syntax {
    let rest = Lexer::new(text, 0, false).next().map_or("", |first| without_prompt(&text[first.start..]));
    match rest.as_bytes() {
        [b';', next, ..] if *next != b'(' => Syntax::Sexp,
        [b'(', ..] => Doubt::default().syntax(rest).unwrap_or(Syntax::Sexp),
        _ => Syntax::Prolog,
    }
}

/// The text after a leading `?-`.
pub fn without_prompt(text: &str) -> &str {
    text.strip_prefix("?-").unwrap_or(text).trim_start_matches(|next| is_layout(next) && next != '\n')
}

/// What has been seen of a text that opens with a parenthesis.
#[derive(Default)]
pub struct Doubt {
    pub scanned: usize,
    depth: isize,
    /// Whether it holds `<-` or `?X`, after which a semicolon can only start a comment.
    has_sexp_marks: bool,
}

impl Doubt {
    /// The syntax, once a line settles it. An s-expression then ends at `scanned`.
    pub fn syntax(&mut self, text: &str) -> Option<Syntax> {
        text[self.scanned..].split_inclusive('\n').find_map(|line| {
            self.scanned += line.len();
            self.scan(line)
        })
    }

    fn scan(&mut self, line: &str) -> Option<Syntax> {
        let (mut rest, mut previous, mut last_visible) = (line, ' ', ' ');
        while let Some(first) = rest.chars().next().filter(|&first| first != ';') {
            rest = &rest[first.len_utf8()..];
            let starts_token = previous.is_whitespace() || matches!(previous, '(' | '[');
            let is_past_end = self.depth <= 0 && last_visible == ')' && !first.is_whitespace();
            match first {
                '"' | '|' if starts_token => rest = after_quoted(rest, first),
                ',' => return Some(Syntax::Prolog),
                '(' => self.depth += 1,
                ')' => self.depth -= 1,
                '?' => self.has_sexp_marks |= starts_token && rest.starts_with(char::is_alphabetic),
                '<' => self.has_sexp_marks |= previous == '(' && rest.starts_with('-'),
                _ if is_past_end && (first == '.' || !self.has_sexp_marks) => return Some(Syntax::Prolog),
                _ => {}
            }
            previous = first;
            last_visible = if first.is_whitespace() { last_visible } else { first };
        }
        let comment = rest.trim_end();
        let closed_by_comment = comment.matches(')').count() as isize - comment.matches('(').count() as isize;
        let is_disjunction = match self.depth {
            1.. => closed_by_comment >= self.depth,
            _ => comment == ";" || comment.ends_with(['.', ',']),
        };
        if last_visible == '.' || is_disjunction && !self.has_sexp_marks {
            return Some(Syntax::Prolog);
        }
        (self.depth <= 0).then_some(Syntax::Sexp)
    }
}

/// The text after the closing quote; or all of it, if there is none.
fn after_quoted(text: &str, quote: char) -> &str {
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        match character {
            '\\' => drop(characters.next()),
            _ if character == quote => return characters.as_str(),
            _ => {}
        }
    }
    text
}
