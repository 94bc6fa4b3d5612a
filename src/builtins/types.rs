//! Tests of what a term is.

use crate::machine::Builtin;
use crate::machine::Purity::Sensitive;
use crate::term::{is_acyclic, is_ground};

pub const BUILTINS: &[Builtin] = &[
    Builtin::intrinsic("var(?Term)", Sensitive, "Term is an unbound variable."),
    Builtin::intrinsic("nonvar(?Term)", Sensitive, "Term is not an unbound variable."),
    Builtin::intrinsic("atom(?Term)", Sensitive, "Term is an atom."),
    Builtin::intrinsic("number(?Term)", Sensitive, "Term is an integer or a float."),
    Builtin::intrinsic("integer(?Term)", Sensitive, "Term is an integer."),
    Builtin::intrinsic("float(?Term)", Sensitive, "Term is a float."),
    Builtin::intrinsic("atomic(?Term)", Sensitive, "Term is an atom, a number or a string."),
    Builtin::intrinsic("compound(?Term)", Sensitive, "Term has arguments."),
    Builtin::intrinsic("callable(?Term)", Sensitive, "Term is an atom or a compound term."),
    Builtin::function(
        "ground(?Term)",
        Sensitive,
        |machine, arguments| Ok(is_ground(&machine.heap, arguments[0])),
        "Term holds no unbound variable.",
    ),
    Builtin::function(
        "acyclic_term(?Term)",
        Sensitive,
        |machine, arguments| Ok(is_acyclic(&machine.heap, arguments[0])),
        "Term does not contain itself.",
    ),
];
