//! Seeded mutation of all that hindsight parses. Nothing may panic or hang, and what was loaded must go on working.
//!
//! `FUZZ_SEEDS=0..5000 cargo test --release -- fuzz read_back` runs these and the writers' round trips for longer.

#[cfg(unix)]
mod commands;
mod programs;

use std::ops::Range;

use rand::prelude::*;
use rand_chacha::ChaCha8Rng;

pub fn seeds(quick: u64) -> Range<u64> {
    crate::running::seeds("FUZZ_SEEDS", quick)
}

/// Mostly ASCII, often from the next few blocks, and sometimes anything.
pub fn random_character(random: &mut ChaCha8Rng) -> char {
    let last = *['\x7f', '\x7f', '\x7f', '\u{3ff}', '\u{2fff}', char::MAX].choose(random).unwrap();
    random.random_range('\0'..=last)
}

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "(", ")", "[", "]", "{", "}", "[]", ",", "|", ";", ".", ". ", "\n", "\r", " ", "\t", "'", "\"", "`", "\\", "%", "/*",
    "*/", ":-", "?-", "-->", "=>", "<-", "?X", "?", "X", "_", "0'", "0x", "0", "1", "-1", "1.5", "1e9", "256", "4294967296",
    "18446744073709551615", "99999999999999999999999", "-", "--", "=", ":", "\\+", "!", "é", "“", "\u{a0}", "\u{feff}",
    "\u{fffd}", "f(X)", "[a|T]", "\"text\"", "a:b", "end_of_file",
];

/// `text` with a few changes, some of which bring in a part of one of `others`.
fn mutated(text: &str, others: &[&str], random: &mut ChaCha8Rng) -> String {
    let mut text = text.to_owned();
    for _ in 0..random.random_range(1..4) {
        let (place, other) = (stretch(&text, random), others.choose(random).unwrap());
        let replacement = match random.random_range(0..8) {
            0 => String::new(),
            1 => text[place.clone()].repeat(random.random_range(2..5)),
            2 => random_character(random).into(),
            3 | 4 => other[stretch(other, random)].to_owned(),
            _ => PIECES.choose(random).unwrap().to_string(),
        };
        text.replace_range(place, &replacement);
    }
    text
}

/// A word, or a few characters.
fn stretch(text: &str, random: &mut ChaCha8Rng) -> Range<usize> {
    let at = text.floor_char_boundary(random.random_range(0..=text.len()));
    if random.random() {
        return at..text.floor_char_boundary(at + random.random_range(0..12));
    }
    let is_in_word = |character: char| character.is_alphanumeric() || character == '_';
    text[..at].trim_end_matches(is_in_word).len()..text.len() - text[at..].trim_start_matches(is_in_word).len()
}
