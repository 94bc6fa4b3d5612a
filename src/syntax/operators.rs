//! The operator table. No name is ever both infix and postfix, so the reader never has to backtrack.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use thiserror::Error;

use crate::term::{Atom, Atoms};

/// The operators in force, in the order in which their names were first defined.
#[derive(Clone, Debug)]
pub struct Operators {
    /// Indexed by [`Fixity`].
    table: IndexMap<Atom, [Option<Operator>; 3], FxBuildHasher>,
    definitions: u64,
}

impl Operators {
    /// The standard's table and, unless `iso`, the operators that programs for SWI-Prolog expect.
    pub fn new(atoms: &mut Atoms, iso: bool) -> Operators {
        let mut operators = Operators { table: IndexMap::default(), definitions: 0 };
        for &(priority, specifier, names) in STANDARD.iter().chain(if iso { &[] } else { EVERYDAY }) {
            for name in names.split(' ') {
                operators.set(atoms.intern(name), priority, specifier);
            }
        }
        operators
    }

    /// Does what `op/3` does for one name. Priority 0 removes the operator.
    pub fn define(&mut self, name: Atom, priority: u16, specifier: Specifier) -> Result<(), OperatorError> {
        self.check(name, priority, specifier)?;
        self.set(name, priority, specifier);
        self.definitions += 1;
        Ok(())
    }

    /// A number that changes whenever the table does.
    pub fn version(&self) -> u64 {
        self.definitions
    }

    /// Whether [`define`](Self::define) would succeed.
    pub fn check(&self, name: Atom, priority: u16, specifier: Specifier) -> Result<(), OperatorError> {
        let has_rival = match specifier.fixity() {
            Fixity::Prefix => false,
            Fixity::Infix => self.postfix(name).is_some(),
            Fixity::Postfix => self.infix(name).is_some(),
        };
        let suits_bar = specifier.fixity() == Fixity::Infix && !(1..=1000).contains(&priority);
        match name {
            _ if priority > Operator::MAX_PRIORITY => Err(OperatorError::Priority),
            Atom::COMMA => Err(OperatorError::Modify),
            Atom::NIL | Atom::CURLY => Err(OperatorError::Create),
            Atom::BAR if !suits_bar => Err(OperatorError::Create),
            _ if has_rival && priority > 0 => Err(OperatorError::Create),
            _ => Ok(()),
        }
    }

    fn set(&mut self, name: Atom, priority: u16, specifier: Specifier) {
        let operator = (priority > 0).then_some(Operator { priority, specifier });
        self.table.entry(name).or_default()[specifier.fixity() as usize] = operator;
    }

    #[inline]
    fn get(&self, name: Atom, fixity: Fixity) -> Option<Operator> {
        self.table.get(&name)?[fixity as usize]
    }

    pub fn prefix(&self, name: Atom) -> Option<Operator> {
        self.get(name, Fixity::Prefix)
    }

    pub fn infix(&self, name: Atom) -> Option<Operator> {
        self.get(name, Fixity::Infix)
    }

    pub fn postfix(&self, name: Atom) -> Option<Operator> {
        self.get(name, Fixity::Postfix)
    }

    /// Whether `name` is an operator of any kind.
    #[inline]
    pub fn contains(&self, name: Atom) -> bool {
        self.table.get(&name).is_some_and(|operators| operators.iter().any(Option::is_some))
    }

    pub fn iter(&self) -> impl Iterator<Item = (Atom, Operator)> {
        self.table
            .iter()
            .flat_map(|(&name, operators)| operators.iter().flatten().map(move |&operator| (name, operator)))
    }
}

/// Why `op/3` refuses a definition.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
pub enum OperatorError {
    /// `domain_error(operator_priority, Priority)`.
    #[error("an operator's priority is at most 1200")]
    Priority,
    /// `permission_error(modify, operator, Name)`.
    #[error("the comma cannot be redefined")]
    Modify,
    /// `permission_error(create, operator, Name)`.
    #[error("this name cannot be an operator of that kind")]
    Create,
}

/// One definition of a name as an operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operator {
    pub priority: u16,
    pub specifier: Specifier,
}

impl Operator {
    pub const MAX_PRIORITY: u16 = 1200;
    /// The highest priority of an argument or a list item.
    pub const ARGUMENT_PRIORITY: u16 = 999;

    /// The highest priority that the left operand may have.
    pub fn left(self) -> u16 {
        self.priority - u16::from(!matches!(self.specifier, Specifier::Yfx | Specifier::Yf))
    }

    /// The highest priority that the right operand may have.
    pub fn right(self) -> u16 {
        self.priority - u16::from(!matches!(self.specifier, Specifier::Xfy | Specifier::Fy))
    }
}

/// Where an operator `f` stands, and whether an operand may have its priority (`y`) or must have less (`x`).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Specifier {
    Xfx,
    Xfy,
    Yfx,
    Fy,
    Fx,
    Xf,
    Yf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fixity {
    Prefix,
    Infix,
    Postfix,
}

use Specifier::{Fx, Fy, Xf, Xfx, Xfy, Yf, Yfx};

impl Specifier {
    pub fn from_name(name: &str) -> Option<Specifier> {
        [Xfx, Xfy, Yfx, Fy, Fx, Xf, Yf].into_iter().find(|specifier| specifier.name() == name)
    }

    pub fn name(self) -> &'static str {
        ["xfx", "xfy", "yfx", "fy", "fx", "xf", "yf"][self as usize]
    }

    pub fn fixity(self) -> Fixity {
        match self {
            Fy | Fx => Fixity::Prefix,
            Xfx | Xfy | Yfx => Fixity::Infix,
            Xf | Yf => Fixity::Postfix,
        }
    }
}

/// ISO 13211-1's table 7, with the module qualifier and the soft cut.
const STANDARD: &[(u16, Specifier, &str)] = &[
    (1200, Xfx, ":- -->"),
    (1200, Fx, ":- ?-"),
    (1100, Xfy, ";"),
    (1050, Xfy, "-> *->"),
    (1000, Xfy, ","),
    (900, Fy, r"\+"),
    (700, Xfx, r"= \= == \== @< @> @=< @>= =.. is =:= =\= < > =< >="),
    (600, Xfy, ":"),
    (500, Yfx, r"+ - /\ \/"),
    (400, Yfx, "* / // rem mod div << >>"),
    (200, Xfx, "**"),
    (200, Xfy, "^"),
    (200, Fy, r"- + \"),
];

const EVERYDAY: &[(u16, Specifier, &str)] = &[
    (1200, Xfx, "=>"),
    (1150, Fx, "dynamic discontiguous initialization meta_predicate module_transparent multifile"),
    (1150, Fx, "public volatile thread_local table pinned"),
    (1105, Xfy, "|"),
    (800, Xfx, ":="),
    (700, Xfx, r"=@= \=@= as"),
    (400, Yfx, "xor rdiv"),
    (1, Fx, "$"),
];
