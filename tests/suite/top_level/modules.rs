//! How far the operators of a module reach.

use std::fs;

use tempfile::tempdir;

use crate::running::run_in;

const FILES: [(&str, &str); 3] = [
    (
        "inner.pl",
        ":- module(inner, [p/1, op(700, xfx, exported)]).\n:- op(700, xfx, private), op(0, xfx, =:=).\n\
      :- op(700, xfx, user:shared).\n:- \\+ current_op(_, _, outers).\np(a private b).\n",
    ),
    (
        "outer.pl",
        ":- module(outer, [q/1]).\n:- op(700, xfx, outers).\n:- use_module(inner).\nq([a exported b, a outers b]).\n",
    ),
    ("again.pl", ":- module(again, []).\n:- reexport(inner).\n"),
];

#[test]
fn operators_leave_a_module_only_by_export_or_by_naming_user() {
    let folder = tempdir().unwrap();
    FILES.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    let report =
        "findall(N, (member(N, [exported, private, shared, outers, =:=]), current_op(_, _, N)), Ns), print(Ns)";
    for (goal, expected) in [
        ("use_module(inner), p(private(a, b))", "[exported,shared,=:=]"),
        ("use_module(outer), q([exported(a, b), outers(a, b)])", "[shared,=:=]"),
        ("use_module(outer), use_module(inner)", "[exported,shared,=:=]"),
        ("use_module(inner, [p/1])", "[shared,=:=]"),
        ("use_module(inner, [op(_, _, exported)])", "[exported,shared,=:=]"),
        ("use_module(inner, except([p/1]))", "[exported,shared,=:=]"),
        ("use_module(again)", "[exported,shared,=:=]"),
    ] {
        let done = run_in(folder.path(), &["-g", goal, "-g", report], "");
        assert_eq!((&*done.output, &*done.errors), (expected, ""), "{goal}");
    }
}
