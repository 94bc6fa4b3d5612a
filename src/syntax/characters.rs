//! The classes of characters. The lexers and the writers share them, so they agree on where a token ends.

use super::SyntaxErrorKind;

/// Whether a character may go on a name or a variable.
#[inline]
pub fn is_alphanumeric(character: char) -> bool {
    match ASCII.get(character as usize) {
        Some(&class) => class == Class::Alphanumeric,
        None => unicode_ident::is_xid_continue(character) && !is_invisible(character),
    }
}

/// Whether a character may be part of a name such as `=..` or `→`.
#[inline]
pub fn is_symbol(character: char) -> bool {
    match ASCII.get(character as usize) {
        Some(&class) => class == Class::Symbol,
        None => is_wide_symbol(character),
    }
}

fn is_wide_symbol(character: char) -> bool {
    !(is_alphanumeric(character) || is_invisible(character) || is_curly_quote(character))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Alphanumeric,
    Symbol,
    Other,
}

static ASCII: [Class; 128] = {
    let (mut classes, mut byte) = ([Class::Other; 128], 0_u8);
    while byte < 128 {
        classes[byte as usize] = match byte as char {
            'a'..='z' | 'A'..='Z' | '0'..='9' | '_' => Class::Alphanumeric,
            '#' | '$' | '&' | '*' | '+' | '-' | '.' | '/' | ':' | '<'..='@' | '\\' | '^' | '~' => Class::Symbol,
            _ => Class::Other,
        };
        byte += 1;
    }
    classes
};

/// White space, which takes in no-break spaces and the byte order mark.
#[inline]
pub fn is_layout(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}

/// Whether a dot before this character is a full stop.
#[inline]
pub fn may_follow_full_stop(character: char) -> bool {
    is_layout(character) || character == '%'
}

#[inline]
pub(super) fn starts_variable(character: char) -> bool {
    character == '_' || character.is_uppercase()
}

/// Whether a person could not tell this character by looking at it. Quoted text shows these as escapes.
pub(super) fn is_invisible(character: char) -> bool {
    character.is_control()
        || (is_layout(character) && character != ' ')
        || matches!(character, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}')
        || character == char::REPLACEMENT_CHARACTER
}

pub(super) fn is_curly_quote(character: char) -> bool {
    matches!(character, '\u{2018}'..='\u{201f}')
}

/// Why a character has no place in a program.
pub(super) fn complaint(character: char) -> SyntaxErrorKind {
    match character {
        char::REPLACEMENT_CHARACTER => SyntaxErrorKind::NotUtf8,
        _ if is_curly_quote(character) => SyntaxErrorKind::CurlyQuote(character),
        _ => SyntaxErrorKind::IllegalCharacter(character),
    }
}

/// The length in bytes of the run of `class` that opens `text`.
#[inline]
pub(super) fn run_length(text: &str, class: impl Fn(char) -> bool) -> usize {
    text.len() - text.trim_start_matches(class).len()
}
