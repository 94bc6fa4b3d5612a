//! `format/1,2,3`. The whole text is made before any of it is written, so an error leaves no part of it behind.

mod numbers;
mod page;

use std::str::Chars;

use super::io::streams::{Sink, capture};
use super::io::writing::Style;
use super::io::{Unit, output};
use super::lists::list_length;
use super::text::{any, append, atomic, code_or_character, drafting, of_code};
use crate::arguments::count;
use crate::error::Error;
use crate::machine::{Builtin, Machine, Outcome};
use crate::term::{Atom, Cell, Terms};
use page::Page;

pub const BUILTINS: &[Builtin] = functions! {
    Effect "format(+Format)" => |m, a| format(m, None, a[0], Cell::NIL),
        "Writes Format, with its directives carried out.";
    Effect "format(+Format, +Arguments)" => |m, a| format(m, None, a[0], a[1]),
        "Writes Format, with Arguments in place of directives such as ~w, ~q, ~a, ~d, ~2f and ~s.";
    Effect "format(+Sink, +Format, +Arguments)" => |m, a| format(m, Some(a[0]), a[1], a[2]),
        "As format/2, to a stream or to atom(A), string(S), codes(Cs) or chars(Cs).";
};

/// Text of up to this many bytes is not counted against the memory limit.
const SHORT_TEXT: usize = 1 << 12;

fn format(machine: &mut Machine, sink: Option<Cell>, template: Cell, arguments: Cell) -> Outcome {
    let sink = match sink {
        Some(sink) => Sink::read(machine, sink)?,
        None => Sink::Stream(output(machine, None, Unit::Text)?),
    };
    let column = match sink {
        Sink::Stream(id) => machine.world.streams.get(id).map_or(0, |stream| stream.position.column),
        Sink::Term { .. } => 0,
    };
    let page = Page::new(column);
    let page = drafting(machine, |machine, text| {
        append(machine, template, any, text)?;
        let is_list = list_length(machine, arguments).is_ok();
        let arguments = if is_list { arguments } else { machine.heap.list([arguments]) };
        Formatter { machine, arguments, page }.run(text)
    })?;
    page.map_or(Ok(false), |page| sink.deliver(machine, &page.text))
}

struct Formatter<'a> {
    machine: &'a mut Machine,
    /// The list of those that are left.
    arguments: Cell,
    page: Page,
}

impl Formatter<'_> {
    /// `None` if the goal of a `~@` fails.
    fn run(mut self, mut template: &str) -> Result<Option<Page>, Error> {
        while let Some(at) = template.bytes().position(|byte| byte == b'~') {
            self.page.text.push_str(&template[..at]);
            let mut characters = template[at + 1..].chars();
            if !self.directive(&mut characters)? {
                return Ok(None);
            }
            if self.page.text.len() > SHORT_TEXT {
                self.machine.ensure_memory(2 * self.page.text.len())?;
            }
            template = characters.as_str();
        }
        self.page.text.push_str(template);
        if self.arguments == Cell::NIL { Ok(Some(self.page)) } else { Err(Error::format("too many arguments")) }
    }

    fn argument(&mut self) -> Result<Cell, Error> {
        let mut items = self.machine.heap.items(self.arguments);
        let first = items.next().ok_or_else(|| Error::format("not enough arguments"));
        self.arguments = items.rest();
        first
    }

    /// The number between a `~` and its letter: digits, `*` for the next argument, or `` ` `` and a character.
    fn number(&mut self, characters: &mut Chars) -> Result<Option<usize>, Error> {
        let text = characters.as_str();
        if text.starts_with('`') {
            return Ok(characters.nth(1).map(|fill| fill as usize));
        }
        if text.starts_with('*') {
            characters.next();
            return self.argument().and_then(|argument| count(self.machine, argument)).map(Some);
        }
        let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
        *characters = rest.chars();
        Ok((!digits.is_empty()).then(|| digits.parse().unwrap_or(usize::MAX)))
    }

    fn directive(&mut self, characters: &mut Chars) -> Outcome {
        let number = self.number(characters)?;
        if let Some(number @ SHORT_TEXT..) = number {
            self.machine.ensure_memory(number.saturating_mul(8))?;
        }
        let is_grouped = characters.as_str().starts_with(':');
        let letter =
            characters.nth(is_grouped.into()).ok_or_else(|| Error::format("the last directive is cut short"))?;
        let repeated = |character: char| std::iter::repeat_n(character, number.unwrap_or(1));
        match letter {
            '~' => self.page.text.push('~'),
            'n' => self.page.text.extend(repeated('\n')),
            'N' => self.page.start_line(),
            't' => self.page.fill_here(number.and_then(|code| of_code(code as i64)).unwrap_or(' ')),
            '|' => self.page.stop_at(number),
            '+' => self.page.stop_after(number.unwrap_or(8)),
            'i' => _ = self.argument()?,
            'c' => {
                let character = self.argument().and_then(|code| code_or_character(self.machine, code))?;
                self.page.text.extend(repeated(character));
            }
            '@' => {
                let goal = self.argument()?;
                let goal = self.machine.heap.compound(Atom::NOT_PROVABLE, &[goal]);
                let goal = self.machine.heap.compound(Atom::NOT_PROVABLE, &[goal]);
                let Some(text) = capture(self.machine, goal)? else {
                    return Ok(false);
                };
                self.page.text.push_str(&text);
            }
            'w' | 'p' | 'q' | 'k' | 'W' | 'a' | 's' | 'd' | 'D' | 'I' | 'r' | 'R' | 'f' | 'e' | 'g' => {
                let term = self.argument()?;
                let is_plain = match letter {
                    'w' | 'a' => term.is_immediate(),
                    _ => letter == 'd' && number.is_none() && term.as_small().is_some(),
                };
                if is_plain {
                    return append(self.machine, term, atomic, &mut self.page.text).map(|()| true);
                }
                let text = self.conversion(term, letter, number)?;
                self.page.text.push_str(&text);
            }
            _ => return Err(Error::format("unknown directive")),
        }
        Ok(true)
    }

    /// The text for a directive that shows an argument.
    fn conversion(&mut self, term: Cell, letter: char, number: Option<usize>) -> Result<String, Error> {
        let options = if letter == 'W' { self.argument()? } else { Cell::NIL };
        let machine = &mut *self.machine;
        match letter {
            'w' => Style::default().text(machine, term),
            'q' => Style::quoted().text(machine, term),
            'p' => Style::printed().text(machine, term),
            'k' => Style::canonical(machine).text(machine, term),
            'W' => Style::read(machine, options)?.text(machine, term),
            'a' if !term.is_compound() => Ok(atomic(machine, term)?.into()),
            'a' | 's' => Ok(any(machine, term)?.into()),
            'f' | 'e' | 'g' => {
                let value = machine.arithmetic.evaluate(&machine.heap, term)?;
                Ok(numbers::real(&value, letter, number.unwrap_or(6)))
            }
            _ => {
                let value = machine.arithmetic.evaluate(&machine.heap, term)?;
                machine.ensure_memory(numbers::bytes_for(&value, letter))?;
                numbers::integer(value, letter, number)
            }
        }
    }
}
