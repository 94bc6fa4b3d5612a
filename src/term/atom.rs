//! Interned names. Each engine has its own table; the atoms that Rust code names have the same index in all of them.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::Cell;
use super::text::{Indexed, marks};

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
    /// The atoms that a sweep may free, beside their hashes. Their text is in the buffer from `old_bytes` on.
    young: Vec<(Atom, u32)>,
    old_bytes: usize,
    pinned: FxHashSet<Atom>,
    /// The marks of the atoms that are not all ASCII.
    wide: FxHashMap<Atom, Box<[Cell]>>,
    free: Vec<Atom>,
    /// The atom for each ASCII character.
    characters: Vec<Atom>,
    /// Spare room in which to put a name together, which saves an allocation for each.
    pub draft: String,
}

impl Default for Atoms {
    fn default() -> Atoms {
        let (text, spans, young, pinned, wide, free, characters, draft) = Default::default();
        let lookup = HashTable::with_capacity(1024);
        let mut atoms = Atoms { text, spans, lookup, young, old_bytes: 0, pinned, wide, free, characters, draft };
        for name in KNOWN {
            atoms.intern(name);
        }
        atoms.characters = ('\0'..='\x7f').map(|character| atoms.character(character)).collect();
        atoms.keep_all();
        atoms
    }
}

impl Atoms {
    pub fn intern(&mut self, name: &str) -> Atom {
        let wanted = hash(name);
        let is_named =
            |&(atom, hash): &(Atom, u32)| hash == wanted && self.text[self.spans[atom.index()].clone()] == *name;
        let place = match self.lookup.entry(spread(wanted), is_named, |&(_, hash)| spread(hash)) {
            Entry::Occupied(known) => return known.get().0,
            Entry::Vacant(place) => place,
        };
        let atom = self.free.pop().unwrap_or_else(|| {
            self.spans.push(FREED);
            Atom::from_index(self.spans.len() - 1)
        });
        place.insert((atom, wanted));
        self.spans[atom.index()] = self.text.len()..self.text.len() + name.len();
        self.text.push_str(name);
        self.young.push((atom, wanted));
        if !name.is_ascii() {
            self.wide.insert(atom, marks(name).collect());
        }
        atom
    }

    /// The atom of one character.
    #[inline]
    pub fn character(&mut self, character: char) -> Atom {
        let known = self.characters.get(character as usize).copied();
        known.unwrap_or_else(|| self.intern(character.encode_utf8(&mut [0; 4])))
    }

    pub fn find(&self, name: &str) -> Option<Atom> {
        self.lookup.find(spread(hash(name)), |entry| self.name(entry.0) == name).map(|entry| entry.0)
    }

    #[inline]
    pub fn name(&self, atom: Atom) -> &str {
        &self.text[self.spans[atom.index()].clone()]
    }

    #[inline]
    pub fn indexed(&self, atom: Atom) -> Indexed<'_> {
        Indexed { bytes: self.name(atom).as_bytes(), marks: self.wide.get(&atom).map_or(&[], |marks| marks) }
    }

    /// One more than the highest index.
    pub fn count(&self) -> usize {
        self.spans.len()
    }

    /// The memory that the table uses.
    pub fn bytes(&self) -> usize {
        self.text.len() + 48 * self.lookup.len() + 64 * self.wide.len()
    }

    /// How much a sweep could free, in atoms. A long one counts as several, so that a few cannot fill the memory.
    #[inline]
    pub fn young(&self) -> usize {
        self.young.len() + (self.text.len() - self.old_bytes) / 256
    }

    /// Keeps every present atom for good.
    pub fn keep_all(&mut self) {
        self.young.clear();
        self.old_bytes = self.text.len();
        self.pinned.clear();
    }

    /// Keeps the atoms of some cells for good.
    pub fn keep(&mut self, cells: &[Cell]) {
        if !self.young.is_empty() {
            self.pinned.extend(cells.iter().filter_map(|cell| cell.name()));
        }
    }

    pub fn young_count(&self) -> usize {
        self.young.len()
    }

    /// Frees the young atoms that are not `used`, but for the first few, which are `spared`.
    pub fn sweep(&mut self, spared: usize, used: impl Fn(Atom) -> bool) {
        let (mut kept, mut dead) = (String::new(), Vec::with_capacity(self.young.len()));
        let mut spared = 0..spared;
        self.young.retain(|&(atom, hash)| {
            let is_kept = spared.next().is_some() || used(atom) || self.pinned.contains(&atom);
            let span = &mut self.spans[atom.index()];
            if is_kept {
                let start = self.old_bytes + kept.len();
                kept.push_str(&self.text[span.clone()]);
                *span = start..self.old_bytes + kept.len();
            } else {
                *span = FREED;
                dead.push((atom, hash));
            }
            is_kept
        });
        self.text.truncate(self.old_bytes);
        self.text.push_str(&kept);
        self.wide.retain(|atom, _| self.spans[atom.index()] != FREED);
        self.free.extend(dead.iter().rev().map(|entry| entry.0));
        self.forget(&dead);
    }

    fn forget(&mut self, dead: &[(Atom, u32)]) {
        // Putting back the few that live is quicker than taking out the rest, and leaves no tombstones.
        if 2 * dead.len() > self.lookup.len() && 16 * dead.len() > self.lookup.capacity() {
            let live: Vec<_> = self.lookup.iter().copied().filter(|it| self.spans[it.0.index()] != FREED).collect();
            self.lookup.clear();
            for entry in live {
                self.lookup.insert_unique(spread(entry.1), entry, |&(_, hash)| spread(hash));
            }
            return;
        }
        for &(atom, hash) in dead {
            if let Ok(entry) = self.lookup.find_entry(spread(hash), |entry| entry.0 == atom) {
                entry.remove();
            }
        }
    }
}

/// The span of an atom that has been freed. No other is empty and at the start, since `[]` is there.
const FREED: Range<usize> = 0..0;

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
    POWM = "powm", EVAL = "eval", SUM = "plus", NEXTTOWARD = "nexttoward", ERF = "erf", ERFC = "erfc", LGAMMA = "lgamma",

    SEXP = "$sexp", TRACED = "$traced", CATCH = "catch", NODE = "$node", CONTEXT = "context", STREAM = "$stream", PHRASE = "phrase",
    BEFORE = "@<", AFTER = "@>", NOT_AFTER = "@=<", NOT_BEFORE = "@>=", WAKE = "$wake", UNSET = "$unset",
    CLAUSE = "$clause", TERM_EXPANSION = "term_expansion", GOAL_EXPANSION = "goal_expansion", COMMITTED_NECK = "=>",
}
