//! Numerals: where one ends, what it is worth, and the shortest text for a float.

use dashu_int::IBig;

use super::prolog::lexer::{Kind, Lexer};
use super::{SyntaxError, SyntaxErrorKind, quoted};
use crate::term::Number;

/// Reads a whole text as a number, with layout and a sign before it, as `number_codes/2` does.
pub fn parse_number(text: &str) -> Result<Number, SyntaxError> {
    parse(text, false)
}

/// [`parse_number`] by the standard's rules: no extended numerals and no `+`, but layout may follow a `-`.
pub fn parse_iso_number(text: &str) -> Result<Number, SyntaxError> {
    parse(text, true)
}

fn parse(text: &str, iso: bool) -> Result<Number, SyntaxError> {
    let illegal = || SyntaxErrorKind::IllegalNumber.at(0..text.len());
    let mut tokens = Lexer::new(text, 0, iso);
    let first = tokens.next().ok_or_else(illegal)?;
    let is_negative = matches!(&text[first.span()], "-") || (iso && &text[first.span()] == "'-'");
    let is_signed = is_negative || (!iso && &text[first.span()] == "+");
    let numeral = if is_signed { tokens.next().filter(|next| iso || next.start == first.end) } else { Some(first) };
    let numeral =
        numeral.filter(|numeral| numeral.kind == Kind::Number && numeral.end == text.len()).ok_or_else(illegal)?;
    value(&text[numeral.span()], is_negative, iso).map_err(|kind| kind.at(numeral.span()))
}

/// The length of the numeral that opens `text`, whose first `digits` bytes are all of its leading digits.
#[inline]
pub(super) fn length(text: &str, digits: usize, iso: bool) -> usize {
    match (&text.as_bytes()[..digits], text.as_bytes().get(digits)) {
        (b"0", Some(b'\'')) => character_code(&text[2..], iso).map_or(1, |(length, _)| 2 + length),
        (_, Some(b'\'' | b'b' | b'o' | b'x')) => match radix_prefix(text) {
            Some((radix, start)) if !iso || start == 2 && digits == 1 && text.starts_with('0') => {
                let end = digits_end(text, start, radix, iso);
                if end > start { end } else { digits }
            }
            _ => digits,
        },
        (_, Some(b'.' | b'_' | b'e' | b'E')) => decimal_length(text, iso),
        _ => digits,
    }
}

fn decimal_length(text: &str, iso: bool) -> usize {
    // Where the digits after `start` end, if there are any.
    let digits_after = |start: usize| Some(digits_end(text, start, 10, true)).filter(|&end| end > start);
    let whole = digits_end(text, 0, 10, iso);
    let fraction = if text[whole..].starts_with('.') { digits_after(whole + 1) } else { None };
    let end = fraction.unwrap_or(whole);
    match text.as_bytes()[end..] {
        _ if iso && fraction.is_none() => end,
        [b'e' | b'E', b'+' | b'-', ..] => digits_after(end + 2).unwrap_or(end),
        [b'e' | b'E', ..] => digits_after(end + 1).unwrap_or(end),
        [b'I', b'n', b'f', ..] | [b'N', b'a', b'N', ..] if !iso && fraction.is_some() => end + 3,
        _ => end,
    }
}

/// Where the digits from `start` end. Outside ISO, an underscore may join two groups of them.
fn digits_end(text: &str, start: usize, radix: u32, iso: bool) -> usize {
    let is_digit = |at: usize| text.as_bytes().get(at).is_some_and(|&byte| char::from(byte).is_digit(radix));
    let mut end = start;
    while is_digit(end) || (!iso && end > start && is_digit(end + 1) && text.as_bytes()[end] == b'_') {
        end += 1;
    }
    end
}

/// The radix that a prefix such as `0x` or `16'` names, and where the digits start.
fn radix_prefix(text: &str) -> Option<(u32, usize)> {
    let quote = match text.as_bytes() {
        [b'0', b'b', ..] => return Some((2, 2)),
        [b'0', b'o', ..] => return Some((8, 2)),
        [b'0', b'x', ..] => return Some((16, 2)),
        [_, b'\'', ..] => 1,
        [_, _, b'\'', ..] => 2,
        _ => return None,
    };
    Some((text[..quote].parse().ok().filter(|radix| (2..=36).contains(radix))?, quote + 1))
}

/// The length and meaning of what follows `0'`; none if that quote opens a quoted name instead.
fn character_code(text: &str, iso: bool) -> Option<(usize, Result<char, SyntaxErrorKind>)> {
    match text.chars().next()? {
        '\'' if text.starts_with("''") => Some((2, Ok('\''))),
        '\'' if iso => None,
        '\\' => {
            let (length, meaning) = quoted::escape(text, iso);
            Some((length, meaning.transpose()?))
        }
        character => Some((character.len_utf8(), quoted::literal(character, iso))),
    }
}

/// The value of a numeral that [`length`] has marked out.
pub(super) fn value(numeral: &str, is_negative: bool, iso: bool) -> Result<Number, SyntaxErrorKind> {
    let magnitude = magnitude(numeral, iso)?;
    Ok(match magnitude {
        _ if !is_negative => magnitude,
        Number::Integer(value) => Number::Integer(-value),
        Number::Big(value) => Number::from(-value),
        Number::Float(value) => Number::Float(-value),
    })
}

fn magnitude(numeral: &str, iso: bool) -> Result<Number, SyntaxErrorKind> {
    if let Some(rest) = numeral.strip_prefix("0'") {
        let (_, character) = character_code(rest, iso).ok_or(SyntaxErrorKind::IllegalNumber)?;
        return Ok(Number::Integer(character? as i64));
    }
    let (radix, start) = radix_prefix(numeral).unwrap_or((10, 0));
    if start > 0 || !numeral.contains(['.', 'e', 'E']) {
        let integer = IBig::from_str_radix(&numeral[start..], radix);
        return integer.map(Number::from).map_err(|_| SyntaxErrorKind::IllegalNumber);
    }
    match numeral.parse::<f64>().or_else(|_| numeral.replace('_', "").parse()) {
        Ok(value) if value.is_finite() => Ok(Number::Float(value)),
        Ok(_) => Err(SyntaxErrorKind::FloatOverflow),
        Err(_) if numeral == INFINITY => Ok(Number::Float(f64::INFINITY)),
        Err(_) if numeral == NOT_A_NUMBER => Ok(Number::Float(f64::NAN)),
        Err(_) => Err(SyntaxErrorKind::IllegalNumber),
    }
}

const INFINITY: &str = "1.0Inf";
const NOT_A_NUMBER: &str = "1.5NaN";

/// The shortest text that reads back as `value`. It always has a dot.
pub fn format_float(value: f64) -> String {
    if value.is_nan() {
        return NOT_A_NUMBER.to_owned();
    }
    if value.is_infinite() {
        return format!("{}{INFINITY}", if value < 0.0 { "-" } else { "" });
    }
    let is_moderate = value == 0.0 || (1e-4..1e15).contains(&value.abs());
    let mut text = if is_moderate { format!("{value}") } else { format!("{value:e}") };
    let exponent = text.find('e');
    if let Some(exponent) = exponent.filter(|_| value.abs() > 1.0) {
        text.insert(exponent + 1, '+');
    }
    if !text.contains('.') {
        text.insert_str(exponent.unwrap_or(text.len()), ".0");
    }
    text
}

/// [`format_float`], without the `+` of an exponent if `iso`.
pub fn float_text(value: f64, iso: bool) -> String {
    if iso { format_float(value).replace('+', "") } else { format_float(value) }
}
