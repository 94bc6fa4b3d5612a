//! Interned names. Each engine has its own table; the atoms that Rust code names have the same index in all of them.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::Cell;

/// An index into an [`Atoms`] table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Atom(u32);

impl Atom {
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub const fn from_index(index: usize) -> Atom {
        Atom(index as u32)
    }
}

/// The text of every atom, end to end in one buffer.
#[derive(Clone, Debug)]
pub struct Atoms {
    text: String,
    spans: Vec<Range<usize>>,
    /// Each atom beside its hash, so that the table grows without reading the text again.
    lookup: HashTable<(Atom, u32)>,
    /// The atoms that a sweep may free, whose text is at the end of the buffer in this order.
    young: Vec<Atom>,
    pinned: FxHashSet<Atom>,
    /// The atoms that are not all ASCII.
    wide: FxHashSet<Atom>,
    free: Vec<Atom>,
}

impl Default for Atoms {
    fn default() -> Atoms {
        let (text, spans, young, pinned, wide, free) = Default::default();
        let mut atoms = Atoms { text, spans, lookup: HashTable::with_capacity(1024), young, pinned, wide, free };
        for name in KNOWN {
            atoms.intern(name);
        }
        atoms.keep_all();
        atoms
    }
}

impl Atoms {
    pub fn intern(&mut self, name: &str) -> Atom {
        let hash = hash(name);
        self.find_hashed(name, hash).unwrap_or_else(|| {
            let atom = self.free.pop().unwrap_or_else(|| {
                self.spans.push(0..0);
                Atom::from_index(self.spans.len() - 1)
            });
            self.spans[atom.index()] = self.text.len()..self.text.len() + name.len();
            self.text.push_str(name);
            self.young.push(atom);
            if name.is_ascii() {
                self.wide.remove(&atom)
            } else {
                self.wide.insert(atom)
            };
            self.lookup.insert_unique(spread(hash), (atom, hash), |&(_, hash)| spread(hash));
            atom
        })
    }

    pub fn find(&self, name: &str) -> Option<Atom> {
        self.find_hashed(name, hash(name))
    }

    #[inline]
    fn find_hashed(&self, name: &str, wanted: u32) -> Option<Atom> {
        self.lookup.find(spread(wanted), |&(atom, hash)| hash == wanted && self.name(atom) == name).map(|entry| entry.0)
    }

    #[inline]
    pub fn name(&self, atom: Atom) -> &str {
        &self.text[self.spans[atom.index()].clone()]
    }

    #[inline]
    pub fn is_ascii(&self, atom: Atom) -> bool {
        !self.wide.contains(&atom)
    }

    /// One more than the highest index.
    pub fn count(&self) -> usize {
        self.spans.len()
    }

    /// The memory that the table uses.
    pub fn bytes(&self) -> usize {
        self.text.len() + 32 * self.lookup.len()
    }

    /// How many atoms a sweep would look at.
    #[inline]
    pub fn young(&self) -> usize {
        self.young.len()
    }

    /// Keeps every present atom for good.
    pub fn keep_all(&mut self) {
        self.young.clear();
        self.pinned.clear();
    }

    /// Keeps the atoms of some cells for good.
    pub fn keep(&mut self, cells: &[Cell]) {
        if !self.young.is_empty() {
            self.pinned.extend(cells.iter().filter_map(|cell| cell.name()));
        }
    }

    /// Frees the young atoms that are not `used`.
    pub fn sweep(&mut self, used: impl Fn(Atom) -> bool) {
        let Some(start) = self.young.first().map(|first| self.spans[first.index()].start) else { return };
        let names = self.text.split_off(start);
        self.young.retain(|&atom| {
            let span = std::mem::take(&mut self.spans[atom.index()]);
            let (name, is_kept) =
                (&names[span.start - start..span.end - start], used(atom) || self.pinned.contains(&atom));
            if is_kept {
                self.spans[atom.index()] = self.text.len()..self.text.len() + name.len();
                self.text.push_str(name);
            } else if let Ok(entry) = self.lookup.find_entry(spread(hash(name)), |entry| entry.0 == atom) {
                entry.remove();
                self.free.push(atom);
            }
            is_kept
        });
    }
}

fn hash(name: &str) -> u32 {
    FxBuildHasher.hash_one(name) as u32
}

/// The table reads both ends of a hash.
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

macro_rules! known_atoms {
    ($($constant:ident = $name:literal,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Position { $($constant),* }

        impl Atom {
            $(#[doc = concat!("`` ", $name, " ``")] pub const $constant: Atom = Atom(Position::$constant as u32);)*
        }

        const KNOWN: &[&str] = &[$($name),*];
    };
}

known_atoms! {
    NIL = "[]", DOT = ".", CURLY = "{}", COMMA = ",", BAR = "|", SEMICOLON = ";", NECK = ":-", QUERY = "?-",
    GRAMMAR_ARROW = "-->", ARROW = "->", SOFT_ARROW = "*->", NOT_PROVABLE = "\\+", CUT = "!", COLON = ":",
    TRUE = "true", FALSE = "false", FAIL = "fail", CALL = "call", NUMBERED_VARIABLE = "$VAR",
    END_OF_FILE = "end_of_file", ERROR = "error", USER = "user", SYSTEM = "system",

    UNIFY = "=", NOT_UNIFIABLE = "\\=", IDENTICAL = "==", NOT_IDENTICAL = "\\==", IS = "is",
    LESS = "<", GREATER = ">", LESS_OR_EQUAL = "=<", GREATER_OR_EQUAL = ">=", EQUAL = "=:=", NOT_EQUAL = "=\\=",
    VAR = "var", NONVAR = "nonvar", ATOM = "atom", NUMBER = "number", ATOMIC = "atomic", COMPOUND = "compound",
    CALLABLE = "callable", INTEGER = "integer", FLOAT = "float", FUNCTOR = "functor", ARG = "arg", COMPARE = "compare",

    PLUS = "+", MINUS = "-", STAR = "*", SLASH = "/", DOUBLE_SLASH = "//", MOD = "mod", REM = "rem", DIV = "div",
    SHIFT_LEFT = "<<", SHIFT_RIGHT = ">>", BIT_AND = "/\\", BIT_OR = "\\/", XOR = "xor", BACKSLASH = "\\",
    MIN = "min", MAX = "max", ABS = "abs", CARET = "^", DOUBLE_STAR = "**",
    SIGN = "sign", GCD = "gcd", MSB = "msb", SUCC = "succ", TRUNCATE = "truncate", ROUND = "round", FLOOR = "floor",
    CEILING = "ceiling", FLOAT_INTEGER_PART = "float_integer_part", FLOAT_FRACTIONAL_PART = "float_fractional_part",
    SQRT = "sqrt", SIN = "sin", COS = "cos", TAN = "tan", ASIN = "asin", ACOS = "acos", ATAN = "atan", ATAN2 = "atan2",
    SINH = "sinh", COSH = "cosh", TANH = "tanh", ASINH = "asinh", ACOSH = "acosh", ATANH = "atanh", EXP = "exp",
    LOG = "log", LOG2 = "log2", LOG10 = "log10", COPYSIGN = "copysign", PI = "pi", E = "e", INF = "inf", NAN = "nan",
    EPSILON = "epsilon", RANDOM = "random", RANDOM_FLOAT = "random_float",
    CPUTIME = "cputime", REALTIME = "realtime", INFINITE = "infinite", MAX_INTEGER = "max_integer",
    MIN_INTEGER = "min_integer", MAX_TAGGED_INTEGER = "max_tagged_integer", MIN_TAGGED_INTEGER = "min_tagged_integer",
    TRUNC = "trunc", COT = "cot", ACOT = "acot", LSB = "lsb", POPCOUNT = "popcount", GETBIT = "getbit", LCM = "lcm",
    POWM = "powm", EVAL = "eval", SUM = "plus", NEXTTOWARD = "nexttoward",

    SEXP = "$sexp", TRACED = "$traced", CATCH = "catch", NODE = "$node", CONTEXT = "context", STREAM = "$stream", PHRASE = "phrase",
    BEFORE = "@<", AFTER = "@>", NOT_AFTER = "@=<", NOT_BEFORE = "@>=", WAKE = "$wake", UNSET = "$unset",
    CLAUSE = "$clause", TERM_EXPANSION = "term_expansion", GOAL_EXPANSION = "goal_expansion", COMMITTED_NECK = "=>",
}
