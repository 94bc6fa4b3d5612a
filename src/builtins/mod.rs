//! The predicates that are written in Rust: one file for each family, and one table in each file.
//!
//! A predicate with several answers is a deterministic built-in under a few lines of Prolog in `stdlib/system/`.

/// A table of built-ins that succeed at most once: the purity, the signature, the function and the help of each.
macro_rules! functions {
    ($($purity:ident $signature:literal => $run:expr, $help:expr;)*) => {
        &[$(crate::machine::Builtin::function($signature, crate::machine::Purity::$purity, $run, $help)),*]
    };
}

mod answers;
mod assignment;
mod attributes;
mod comparison;
mod control;
mod copying;
mod database;
mod declarations;
mod files;
mod flags;
mod foreign;
mod format;
mod grammar;
mod io;
mod limits;
mod lists;
mod loading;
mod operators;
mod reflection;
mod sorting;
mod structure;
mod tabling;
mod terms;
mod text;
mod time;
mod types;

use crate::machine::Builtin;

pub fn all(iso: bool) -> impl Iterator<Item = Builtin> {
    let families = [
        control::BUILTINS,
        answers::BUILTINS,
        grammar::BUILTINS,
        types::BUILTINS,
        comparison::BUILTINS,
        sorting::BUILTINS,
        structure::BUILTINS,
        copying::BUILTINS,
        lists::BUILTINS,
        terms::BUILTINS,
        text::atoms::BUILTINS,
        text::strings::BUILTINS,
        text::slices::BUILTINS,
        text::classes::BUILTINS,
        database::BUILTINS,
        declarations::BUILTINS,
        reflection::BUILTINS,
        loading::BUILTINS,
        operators::BUILTINS,
        flags::BUILTINS,
        io::streams::BUILTINS,
        io::properties::BUILTINS,
        io::characters::BUILTINS,
        io::reading::BUILTINS,
        io::writing::BUILTINS,
        format::BUILTINS,
        foreign::BUILTINS,
        files::BUILTINS,
        time::BUILTINS,
        assignment::BUILTINS,
        attributes::BUILTINS,
        limits::BUILTINS,
        tabling::BUILTINS,
        if iso { structure::STRICT } else { &[] },
    ];
    families.into_iter().flatten().copied()
}
