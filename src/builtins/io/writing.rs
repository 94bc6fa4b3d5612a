//! Writing terms.

use super::{Unit, output, put};
use crate::arguments::{BOOLEANS, Setting, count, settings};
use crate::builtins::text::{append, atomic, drafting, structure};
use crate::error::Error;
use crate::machine::{Builtin, Machine, Outcome};
use crate::syntax::{Operator, WriteOptions, write_clause_with, write_term};
use crate::term::{Atom, Cell, Functor, Terms};

pub const BUILTINS: &[Builtin] = functions! {
    Effect "write(?Term)" => |m, a| write(m, None, a[0], Style::default()),
        "Writes Term.";
    Effect "write(+Stream, ?Term)" => |m, a| write(m, Some(a[0]), a[1], Style::default()),
        "Writes Term to Stream.";
    Effect "writeln(?Term)" => |m, a| write(m, None, a[0], Style::line()),
        "Writes Term and ends the line.";
    Effect "writeln(+Stream, ?Term)" => |m, a| write(m, Some(a[0]), a[1], Style::line()),
        "Writes Term to Stream and ends the line.";
    Effect "writeq(?Term)" => |m, a| write(m, None, a[0], Style::quoted()),
        "Writes Term so that it reads back.";
    Effect "writeq(+Stream, ?Term)" => |m, a| write(m, Some(a[0]), a[1], Style::quoted()),
        "Writes Term to Stream so that it reads back.";
    Effect "write_canonical(?Term)" => |m, a| write(m, None, a[0], Style::canonical(m)),
        "Writes Term so that it reads back whatever the operators.";
    Effect "write_canonical(+Stream, ?Term)" => |m, a| write(m, Some(a[0]), a[1], Style::canonical(m)),
        "Writes Term to Stream so that it reads back whatever the operators.";
    Effect "print(?Term)" => |m, a| write(m, None, a[0], Style::printed()),
        "Writes Term as writeq/1 does, but offers each part of it to portray/1 first.";
    Effect "print(+Stream, ?Term)" => |m, a| write(m, Some(a[0]), a[1], Style::printed()),
        "Writes Term to Stream as print/1 does.";
    Effect "write_term(?Term, +Options)" => |m, a| write(m, None, a[0], Style::read(m, a[1])?),
        "Writes Term, with the options quoted, ignore_ops, numbervars, variable_names, max_depth and more.";
    Effect "write_term(+Stream, ?Term, +Options)" => |m, a| write(m, Some(a[0]), a[1], Style::read(m, a[2])?),
        "Writes Term to Stream, with the options of write_term/2.";
    Effect "portray_clause(?Clause)" => |m, a| write(m, None, a[0], Style::clause()),
        "Writes Clause laid out as in a program.";
    Effect "portray_clause(+Stream, ?Clause)" => |m, a| write(m, Some(a[0]), a[1], Style::clause()),
        "Writes Clause to Stream, laid out as in a program.";
    Effect "$portray_clause(+Stream, ?Clause, +Options)" =>
        |m, a| write(m, Some(a[0]), a[1], Style::read(m, a[2])?.for_clause()),
        "As portray_clause/2, with the options variable_names and numbervars.";
};

/// A way to write a term. The default is that of `write/1`.
#[derive(Default)]
pub struct Style {
    options: WriteOptions<'static>,
    names: Vec<(Cell, Atom)>,
    portrays: bool,
    ends_line: bool,
    is_clause: bool,
}

impl Style {
    fn line() -> Style {
        Style { ends_line: true, ..Style::default() }
    }

    pub fn quoted() -> Style {
        Style { options: WriteOptions::quoted(), ..Style::default() }
    }

    pub fn printed() -> Style {
        Style { portrays: true, ..Style::quoted() }
    }

    pub fn canonical(machine: &Machine) -> Style {
        let options = WriteOptions { letter_variables: !machine.settings.iso, ..WriteOptions::canonical() };
        Style { options, ..Style::default() }
    }

    fn clause() -> Style {
        Style { options: WriteOptions { spacing: true, ..WriteOptions::quoted() }, is_clause: true, ..Style::default() }
    }

    fn for_clause(self) -> Style {
        let options = WriteOptions { number_vars: self.options.number_vars, ..Style::clause().options };
        Style { options, names: self.names, ..Style::clause() }
    }

    /// From the options of `write_term/2`.
    pub fn read(machine: &Machine, options: Cell) -> Result<Style, Error> {
        let mut style = Style::default();
        style.options.number_vars = false;
        for option in settings(machine, options, "write_option")? {
            let (flag, number) = (|| option.choice(machine, BOOLEANS), || count(machine, option.value));
            match machine.atoms.name(option.name) {
                "quoted" => style.options.quoted = flag()?,
                "ignore_ops" => style.options.ignore_ops = flag()?,
                "numbervars" => style.options.number_vars = flag()?,
                "variable_names" => style.names = variable_names(machine, option)?,
                "max_depth" => style.options.max_depth = Some(number()?).filter(|&depth| depth > 0),
                "priority" => style.options.priority = number()?.min(Operator::MAX_PRIORITY.into()) as u16,
                "portray" | "portrayed" => style.portrays = flag()?,
                "fullstop" => style.options.full_stop = flag()?,
                "nl" => style.ends_line = flag()?,
                "spacing" => {
                    style.options.spacing = option.choice(machine, &[("standard", false), ("next_argument", true)])?;
                }
                _ => option.unknown(machine)?,
            }
        }
        Ok(style)
    }

    pub fn text(mut self, machine: &mut Machine, mut term: Cell) -> Result<String, Error> {
        if self.portrays {
            term = self.portray(machine, term)?;
        }
        if let Some([head, body]) = machine.heap.matching(term, Atom::NECK).filter(|_| self.is_clause) {
            term = if machine.heap.resolve(body) == Atom::TRUE.into() { head } else { term };
        }
        let options = WriteOptions { variable_names: &self.names, ..self.options };
        let mut text = laid_out(machine, term, &options, self.is_clause)?;
        text.extend(if self.ends_line { Some('\n') } else { options.full_stop.then_some(' ') });
        Ok(text)
    }

    /// Replaces each part of a term that `portray/1` takes by a variable, whose name is the text that it wrote.
    fn portray(&mut self, machine: &mut Machine, term: Cell) -> Result<Cell, Error> {
        let hook = machine.atoms.find("portray").map(|name| Functor::new(name, 1));
        if hook.and_then(|hook| machine.database.visible(Atom::USER, hook)).is_none() {
            return Ok(term);
        }
        let (shown, pairs) = (machine.heap.variable(), machine.heap.variable());
        let goal = structure(machine, "$portrayed", &[term, shown, pairs]);
        if !machine.solve(goal)? {
            return Ok(term);
        }
        self.names.extend(machine.heap.items(pairs).filter_map(|pair| naming(machine, pair)));
        Ok(shown)
    }
}

fn naming(machine: &Machine, pair: Cell) -> Option<(Cell, Atom)> {
    let [name, variable] = machine.heap.matching(pair, Atom::UNIFY)?;
    Some((variable, machine.heap.resolve(name).as_atom()?))
}

fn variable_names(machine: &Machine, option: Setting) -> Result<Vec<(Cell, Atom)>, Error> {
    let (heap, mut names) = (&machine.heap, Vec::new());
    let mut pairs = heap.items(option.value);
    for pair in pairs.by_ref() {
        if heap.matching(pair, Atom::UNIFY).map_or(pair, |[name, _]| heap.resolve(name)).is_variable() {
            return Err(Error::instantiation());
        }
        names.push(naming(machine, pair).ok_or_else(|| option.refusal())?);
    }
    match pairs.rest() {
        Cell::NIL => Ok(names),
        rest if rest.is_variable() => Err(Error::instantiation()),
        _ => Err(option.refusal()),
    }
}

pub fn written(machine: &Machine, term: Cell, options: &WriteOptions) -> Result<String, Error> {
    laid_out(machine, term, options, false)
}

/// A term that shares its parts may have a text far larger than itself, so the writer is told when to give up.
fn laid_out(machine: &Machine, term: Cell, options: &WriteOptions, is_clause: bool) -> Result<String, Error> {
    let (mut text, options) =
        (String::with_capacity(64), WriteOptions { max_bytes: super::text_limit(machine), ..*options });
    let write = if is_clause { write_clause_with } else { write_term };
    write(&mut text, &machine.heap, term, &machine.atoms, &machine.dialect, &options);
    if options.is_too_long(&text) { Err(Error::resource("memory")) } else { Ok(text) }
}

#[inline]
fn write(machine: &mut Machine, stream: Option<Cell>, term: Cell, style: Style) -> Outcome {
    let id = output(machine, stream, Unit::Text)?;
    // The commonest output needs no layout.
    if term.is_immediate() && !(style.options.quoted || style.options.full_stop || style.portrays) {
        return drafting(machine, |machine, text| {
            append(machine, term, atomic, text)?;
            text.extend(style.ends_line.then_some('\n'));
            put(machine, id, text)
        });
    }
    let text = style.text(machine, term)?;
    put(machine, id, &text)
}
