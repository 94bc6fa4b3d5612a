//! Texts beside what they read as, and terms beside how they are written.

use hindsight::syntax::*;
use hindsight::term::{Number, Terms};

use super::{Desk, names};

/// Each text is read, and then written with `options`. An error shows as its name.
fn check(desk: &mut Desk, options: WriteOptions, cases: &[(&str, &str)]) {
    for &(text, expected) in cases {
        let read = desk.read(&format!("{text} ."), Syntax::Prolog);
        let found = read.map_or_else(|error| error.kind.name().to_owned(), |parsed| desk.show(&parsed, options));
        assert_eq!(found, expected, "reading {text}");
    }
}

#[test]
fn operators_group_by_priority_and_associativity() {
    let cases = [
        ("a-b-c*d^e^f", "-(-(a,b),*(c,^(d,^(e,f))))"),
        ("h:-a,b;c->d", ":-(h,;(','(a,b),->(c,d)))"),
        ("1-(2,3)", "-(1,','(2,3))"),
        ("a- -1", "-(a,-1)"),
        ("a -1", "-(a,1)"),
        ("-(1)", "-(1)"),
        ("-a^2+3", "+(-(^(a,2)),3)"),
        ("\\+ (a,b)", "\\+(','(a,b))"),
        ("\\+(a,b)", "\\+(a,b)"),
        ("f(-,+)", "f(-,+)"),
        ("a=b=c", "operator_clash"),
    ];
    for iso in [false, true] {
        check(&mut Desk::new(iso), WriteOptions::canonical(), &cases);
    }
}

#[test]
fn everyday_syntax_is_accepted_only_outside_iso() {
    let cases = [
        ("- = x", "=(-,x)", "operator_clash"),
        ("mod/2", "/(mod,2)", "operator_clash"),
        ("f(a:-b,c)", "f(:-(a,b),c)", "operator_clash"),
        ("X = \\+a,b", "','(=(X,\\+(a)),b)", "operator_clash"),
        ("dynamic mod/2", "dynamic(/(mod,2))", "operator_clash"),
        ("(a|b)", "'|'(a,b)", "operator_expected"),
        ("- 7", "-(7)", "-7"),
        ("1_000", "1000", "operator_expected"),
        ("2e3", "2000.0", "operator_expected"),
        ("36'z", "35", "end_of_file_in_quoted"),
        ("-1.0Inf", "-1.0Inf", "operator_expected"),
        (r"'\e\s\u00e9\x41'", r"'\x1B\ éA'", "undefined_char_escape"),
        ("'a\\c  \n b'", "ab", "end_of_line_in_quoted"),
        ("'a\r\nb'", r"'a\nb'", "end_of_line_in_quoted"),
        ("\"a\"", "\"a\"", "'.'(97,[])"),
    ];
    check(&mut Desk::new(false), WriteOptions::canonical(), &cases.map(|case| (case.0, case.1)));
    check(&mut Desk::new(true), WriteOptions::canonical(), &cases.map(|case| (case.0, case.2)));
}

#[test]
fn tokens_have_their_standard_values() {
    let cases = [
        (r"[0'a,0''',0'\n,0' ,0xfF,0o17,0b101,1.5e3]", "[97,39,10,32,255,15,5,1500.0]"),
        ("-9223372036854775808-18446744073709551616", "-9223372036854775808-18446744073709551616"),
        ("\u{feff}f(\u{a0}é,Éa,→,世界, `ab`) % \u{fffd}\n", "f(é,Éa,→,世界,[97,98])"),
        ("#!/usr/bin/env hindsight\n/* * / */ [ ]+{ }+'[]'(a)", "[]+{}+[](a)"),
    ];
    for iso in [false, true] {
        check(&mut Desk::new(iso), WriteOptions::quoted(), &cases);
    }
}

#[test]
fn writing_adds_only_the_brackets_and_spaces_that_are_needed() {
    let same = [
        "9- -4",
        "9-(5-4)",
        "(a+b)*c",
        "a mod (b+c)",
        "f(x)is 3",
        "f((a,b),(c:-d))",
        "[-,:-|mod]",
        "(+)=(*)",
        "- (-)",
        "\\+ (a;b)",
        "- -a",
        "{x,y}",
        "f(',','|',;,'.','','/*','Big')",
    ];
    for iso in [false, true] {
        check(&mut Desk::new(iso), WriteOptions::quoted(), &same.map(|text| (text, text)));
    }
    let cases = [("-(8)", "- 8", "- (8)"), ("'it''s'", r"'it\'s'", "'it''s'"), ("1.0e22", "1.0e+22", "1.0e22")];
    check(&mut Desk::new(false), WriteOptions::quoted(), &cases.map(|case| (case.0, case.1)));
    check(&mut Desk::new(true), WriteOptions::quoted(), &cases.map(|case| (case.0, case.2)));
}

#[test]
fn options_change_what_is_written() {
    let (desk, plain) = (&mut Desk::new(false), WriteOptions::default());
    check(desk, plain, &[("f('A b',\"c\",'$VAR'(27))", "f(A b,c,B1)")]);
    check(desk, WriteOptions { spacing: true, ..plain }, &[("f(a,[b,c])", "f(a, [b, c])")]);
    check(desk, WriteOptions { priority: 699, ..plain }, &[("a=b", "(a=b)"), ("+", "(+)")]);
    check(desk, WriteOptions { full_stop: true, ..plain }, &[("a", "a."), ("#", "# .")]);
    check(
        desk,
        WriteOptions { max_depth: Some(3), ..plain },
        &[("[1,2,3,4]", "[1,2|...]"), ("f(g(h(i)))", "f(g(h(...)))")],
    );
}

#[test]
fn a_cyclic_term_is_written_as_equations() {
    let mut desk = Desk::new(false);
    let parsed = desk.read("g(f(X,[a|X])).", Syntax::Prolog).unwrap();
    desk.heap[parsed.variables[0].variable.index()] = desk.heap.arguments(parsed.term)[0];
    assert_eq!(desk.show(&parsed, WriteOptions::quoted()), "@(g(_S1),[_S1=f(_S1,[a|_S1])])");
    let mut out = String::new();
    write_sexp(&mut out, &desk.heap, parsed.term, &desk.atoms, &[]);
    assert_eq!(out, "(@ (g ?_S1) [(= ?_S1 (f ?_S1 [a . ?_S1]))])");
}

#[test]
fn clauses_are_laid_out_with_one_goal_on_a_line() {
    let text = "\
p(A, _, [B|A]) :-
    (   q(B),
        r
    ->  \\+ s
    ;   t
    *-> \\+ ( u,
             v
           )
    ;   (   w
        ;   x
        ),
        B is 1+2
    ),
    !.
:- dynamic a/1, b/2.
fact('a b', \"c\").
";
    let (mut desk, mut out) = (Desk::new(false), String::new());
    for parsed in desk.read_all(text, Syntax::Prolog) {
        write_clause(&mut out, &desk.heap, parsed.unwrap().term, &desk.atoms, &desk.dialect, &[]);
    }
    assert_eq!(out, text);
}

#[test]
fn s_expressions_read_as_the_same_terms() {
    let cases = [
        ("(p a ?X -3 2.5 Big)", "p(a,X,-3,2.5,'Big')"),
        ("(<- (h ?x) (g (f ?x)) (done))", "h(x):-g(f(x)),done"),
        ("(p |two words| \"text\" [a b . ?T] [] 1+ |7|)", "p('two words',\"text\",[a,b|T],[],'1+','7')"),
    ];
    let mut desk = Desk::new(false);
    for (text, prolog) in cases {
        let (parsed, mut out) = (desk.read(text, Syntax::Sexp).unwrap(), String::new());
        write_sexp(&mut out, &desk.heap, parsed.term, &desk.atoms, &names(&parsed));
        assert_eq!((desk.show(&parsed, WriteOptions::quoted()).as_str(), out.as_str()), (prolog, text));
    }
    assert!(desk.read("(p ? ?_)", Syntax::Sexp).unwrap().variables.is_empty());
}

#[test]
fn outer_parentheses_are_optional() {
    let mut desk = Desk::new(false);
    for text in ["(a) (<- (b))\n(<- (c)\n(a))\n", "; note\n((a) (<- (b))\n(<- (c)\n(a))) ; end"] {
        let read = desk.read_all(text, Syntax::Sexp).into_iter().map(Result::unwrap);
        assert_eq!(
            read.map(|parsed| desk.show(&parsed, WriteOptions::quoted())).collect::<Vec<_>>(),
            ["a", "b", "c:-a"]
        );
    }
}

#[test]
fn a_prompt_before_an_s_expression_makes_a_query() {
    let mut desk = Desk::new(false);
    let read = desk.read_all("?- (p ?-)\n?-(q) (r)", Syntax::Sexp).into_iter().map(Result::unwrap);
    let canonical = WriteOptions { letter_variables: true, ..WriteOptions::canonical() };
    assert_eq!(read.map(|parsed| desk.write(parsed.term, &canonical)).collect::<Vec<_>>(), ["?-(p(_))", "?-(q)", "r"]);
}

#[test]
fn a_negative_number_follows_a_prefix_operator_even_if_minus_is_not_one() {
    let mut desk = Desk::new(false);
    desk.define(0, Specifier::Fy, "-");
    let term = desk.read("dynamic-1.", Syntax::Prolog).unwrap().term;
    assert_eq!(desk.write(term, &WriteOptions::canonical()), "dynamic(-1)");
}

#[test]
fn variables_know_their_places() {
    let (mut desk, text) = (Desk::new(false), " p(X, _, Y) :- q, X > 1. r.");
    let parsed = desk.read(text, Syntax::Prolog).unwrap();
    let variables: Vec<_> = parsed.variables.iter().map(|named| (named.span.start, named.occurrences)).collect();
    assert_eq!((parsed.span, variables), (1..24, vec![(3, 2), (9, 1)]));
}

#[test]
fn the_end_of_a_term_is_found_line_by_line() {
    for (syntax, text) in
        [(Syntax::Prolog, "a('x.\ny.\n', /* z.\n*\n*/ 0'.,\n1.5)."), (Syntax::Sexp, "; )\n(a |)|\n(b)\n)")]
    {
        let (mut finder, whole) = (EndFinder::new(syntax, false), format!("{text} more"));
        assert!(text.match_indices('\n').all(|(at, _)| finder.find(&text[..=at]).is_none()));
        assert_eq!((finder.find(&whole), term_end(&whole, syntax)), (Some(text.len()), Some(text.len())));
    }
}

#[test]
fn a_whole_text_is_a_number_or_it_is_not() {
    assert_eq!(parse_number(" /* c */ -0x10"), Ok(Number::Integer(-16)));
    assert_eq!(parse_number("+2.5"), Ok(Number::Float(2.5)));
    assert_eq!(parse_iso_number("- 3"), Ok(Number::Integer(-3)));
    for text in ["", "-", "3 ", "3.", "3x", "- 3", "--3", "1.0e999"] {
        assert!(parse_number(text).is_err(), "{text:?}");
    }
}

#[test]
fn op_refuses_what_the_standard_forbids() {
    let Desk { mut atoms, mut dialect, .. } = Desk::new(true);
    let mut define = |name, priority, specifier| dialect.operators.define(atoms.intern(name), priority, specifier);
    assert_eq!(define(",", 1000, Specifier::Xfy), Err(OperatorError::Modify));
    assert_eq!(define("|", 1000, Specifier::Xfy), Err(OperatorError::Create));
    assert_eq!(define("{}", 200, Specifier::Fy), Err(OperatorError::Create));
    assert_eq!(define("x", 1201, Specifier::Fy), Err(OperatorError::Priority));
    assert_eq!(define("+", 200, Specifier::Xf), Err(OperatorError::Create));
    assert_eq!(define("+", 0, Specifier::Xfx).and(define("+", 200, Specifier::Xf)), Ok(()));
}
