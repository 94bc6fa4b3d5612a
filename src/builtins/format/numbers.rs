//! The directives that show numbers.

use dashu_int::IBig;

use crate::error::Error;
use crate::term::Number;

/// No float has more significant digits than this after its point.
const EXACT_DIGITS: usize = 1100;

/// `~Nd` puts a point before the last N digits, `~D` and `~I` group digits, and `~Nr` takes a radix.
pub fn integer(value: Number, letter: char, number: Option<usize>) -> Result<String, Error> {
    let value = match value {
        Number::Big(value) => value,
        Number::Integer(value) => IBig::from(value),
        Number::Float(_) => return Err(Error::wrong_type("integer", value)),
    };
    if let 'r' | 'R' = letter {
        let radix = number.filter(|radix| (2..=36).contains(radix));
        let text =
            value.in_radix(radix.ok_or_else(|| Error::format("~r needs a radix from 2 to 36"))? as _).to_string();
        return Ok(if letter == 'R' { text.to_uppercase() } else { text });
    }
    let text = value.to_string();
    let (sign, digits) = text.split_at(text.starts_with('-').into());
    let decimals = if letter == 'I' { 0 } else { number.unwrap_or(0) };
    let digits = "0".repeat((decimals + 1).saturating_sub(digits.len())) + digits;
    let (whole, fraction) = digits.split_at(digits.len() - decimals);
    let whole = match letter {
        'D' => grouped(whole, 3, ','),
        'I' => grouped(whole, number.unwrap_or(3).max(1), '_'),
        _ => whole.to_owned(),
    };
    Ok([sign, &whole, if decimals > 0 { "." } else { "" }, fraction].concat())
}

/// A bound on the memory that [`integer`] takes for the digits.
pub fn bytes_for(value: &Number, letter: char) -> usize {
    let Number::Big(value) = value else { return 0 };
    value.as_sign_words().1.len() * if let 'r' | 'R' = letter { 2 * 64 } else { 4 * 20 }
}

fn grouped(digits: &str, size: usize, separator: char) -> String {
    let before = |at: usize| (at > 0 && (digits.len() - at).is_multiple_of(size)).then_some(separator);
    digits.char_indices().flat_map(|(at, digit)| before(at).into_iter().chain([digit])).collect()
}

/// `~f`, `~e` and `~g`, as C's `printf` has them. An integer under `~f` keeps all its digits.
pub fn real(value: &Number, letter: char, digits: usize) -> String {
    let zeros = || [if digits > 0 { "." } else { "" }, &"0".repeat(digits)].concat();
    match (value, letter, value.to_float()) {
        (Number::Integer(whole), 'f', _) => format!("{whole}{}", zeros()),
        (Number::Big(whole), 'f', _) => format!("{whole}{}", zeros()),
        (_, _, value) if !value.is_finite() => value.to_string().to_lowercase(),
        (_, 'f', value) => fixed(value, digits),
        (_, 'e', value) => {
            let (mantissa, exponent) = scientific(value, digits);
            format!("{mantissa}e{exponent:+03}")
        }
        (_, _, value) => {
            let (mantissa, exponent) = scientific(value, digits.max(1) - 1);
            match usize::try_from(digits.max(1) as i64 - 1 - exponent) {
                Ok(decimals) if exponent >= -4 => trimmed(&fixed(value, decimals)).to_owned(),
                _ => format!("{}e{exponent:+03}", trimmed(&mantissa)),
            }
        }
    }
}

fn fixed(value: f64, digits: usize) -> String {
    format!("{value:.0$}", digits.min(EXACT_DIGITS)) + &"0".repeat(digits.saturating_sub(EXACT_DIGITS))
}

fn scientific(value: f64, digits: usize) -> (String, i64) {
    let text = format!("{value:.0$e}", digits.min(EXACT_DIGITS));
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    (mantissa.to_owned() + &"0".repeat(digits.saturating_sub(EXACT_DIGITS)), exponent.parse().unwrap_or(0))
}

fn trimmed(numeral: &str) -> &str {
    if numeral.contains('.') { numeral.trim_end_matches('0').trim_end_matches('.') } else { numeral }
}
