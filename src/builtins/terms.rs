//! Questions about whole terms: subsumption, variants, hashes and numbering.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};
use smallvec::{SmallVec, smallvec};

use super::text::give_list;
use crate::arguments::{integer, partial_list};
use crate::error::Error;
use crate::machine::{Arguments, Builtin, Machine, Outcome};
use crate::term::{Atom, Cell, Revisits, Terms, first_variable, identical, is_acyclic, is_ground, variables};

pub const BUILTINS: &[Builtin] = functions! {
    Logical "unify_with_occurs_check(?Left, ?Right)" => unify_with_occurs_check,
        "Unifies the two terms, unless that would make a cyclic one.";
    Sensitive "subsumes_term(?General, ?Specific)" => |m, a| Ok(subsumes(m, a[0], a[1])),
        "Binding only the variables of General can make it identical to Specific. Nothing is bound.";
    Sensitive "=@=(?Left, ?Right)" => |m, a| Ok(are_variants(&m.heap, a[0], a[1])),
        "The two terms differ only in the names of their variables.";
    Sensitive "\\=@=(?Left, ?Right)" => |m, a| Ok(!are_variants(&m.heap, a[0], a[1])),
        "The two terms differ in more than the names of their variables.";
    Sensitive "?=(?Left, ?Right)" => is_decided,
        "The two terms are identical or cannot unify, so no binding can change how they compare.";
    Sensitive "same_term(?Left, ?Right)" =>
        |m, a| Ok(a[0] == a[1] || !a[0].is_compound() && identical(&m.heap, a[0], a[1])),
        "The two are one term in memory, so that setarg/3 on one changes the other.";
    Sensitive "cyclic_term(?Term)" => |m, a| Ok(!is_acyclic(&m.heap, a[0])),
        "Term contains itself.";
    Sensitive "term_variables(?Term, -Variables)" => |m, a| partial_list(m, a[1]).and_then(|()| term_variables(m, a)),
        "Variables are the distinct variables of Term, from left to right.";
    Sensitive "term_variables(?Term, -Variables, ?Tail)" => term_variables,
        "Variables are the distinct variables of Term, and then Tail.";
    Sensitive "nonground(?Term, -Variable)" => |m, a| Ok(first_variable(&m.heap, a[0]).is_some_and(|it| m.unify(a[1], it))),
        "Variable is the first variable of Term.";
    Sensitive "term_singletons(?Term, -Variables)" => term_singletons,
        "Variables are those that occur just once in Term.";
    Sensitive "term_hash(?Term, -Hash)" => term_hash,
        "Hash is a number that depends only on Term. It stays unbound unless Term is ground.";
    Sensitive "numbervars(?Term, +Start, -End)" => numbervars,
        "Binds the variables of Term to '$VAR'(Start) and on, up to but not including End.";
};

fn unify_with_occurs_check(machine: &mut Machine, &[left, right, ..]: &Arguments) -> Outcome {
    Ok(machine.unify(left, right) && is_acyclic(&machine.heap, left))
}

fn subsumes(machine: &mut Machine, general: Cell, specific: Cell) -> bool {
    let mut own = variables(&machine.heap, specific);
    machine.tentatively(|machine| {
        let unifies = machine.unify(general, specific);
        own.iter_mut().for_each(|variable| *variable = machine.heap.resolve(*variable));
        own.sort_unstable_by_key(|now| now.0);
        unifies && own.iter().all(|now| now.is_variable()) && own.is_sorted_by(|this, that| this != that)
    })
}

fn are_variants(cells: &[Cell], left: Cell, right: Cell) -> bool {
    let mut paired: SmallVec<[[Cell; 2]; 16]> = SmallVec::new();
    let (mut pending, mut revisits): (SmallVec<[_; 16]>, _) = (smallvec![(left, right)], Revisits::new(cells));
    while let Some((left, right)) = pending.pop() {
        let (left, right) = (cells.resolve(left), cells.resolve(right));
        match (cells.callable(left), cells.callable(right)) {
            _ if left.is_variable() && right.is_variable() => paired.push([left, right]),
            (Some((first, these)), Some((second, those))) if first == second => {
                if !these.is_empty() && !revisits.skip((left, right)) {
                    these.iter().zip(those).rev().for_each(|(&this, &that)| pending.push((this, that)));
                }
            }
            (None, None) if identical(cells, left, right) => {}
            _ => return false,
        }
    }
    // No variable on either side may have two partners.
    [0, 1].into_iter().all(|side| {
        paired.sort_unstable_by_key(|pair| pair[side].0);
        paired.is_sorted_by(|this, next| this[side] != next[side] || this == next)
    })
}

fn is_decided(machine: &mut Machine, &[left, right, ..]: &Arguments) -> Outcome {
    Ok(identical(&machine.heap, left, right) || !machine.tentatively(|machine| machine.unify(left, right)))
}

fn term_variables(machine: &mut Machine, &[term, found, tail, ..]: &Arguments) -> Outcome {
    let own = variables(&machine.heap, term);
    let own = machine.heap.partial_list(own, tail);
    Ok(machine.unify(found, own))
}

fn term_singletons(machine: &mut Machine, &[term, found, ..]: &Arguments) -> Outcome {
    // Two visits to a part are enough to count each of its variables twice.
    let (heap, mut visits, mut pending) = (&machine.heap, FxHashMap::<Cell, usize>::default(), vec![term]);
    while let Some(part) = pending.pop().map(|part| heap.resolve(part)) {
        let count = visits.entry(part).or_default();
        *count += 1;
        if *count <= 2 {
            pending.extend(heap.arguments(part).iter().filter(|argument| argument.is_pointer()));
        }
    }
    let own = variables(heap, term).into_iter().filter(|variable| visits.get(variable) == Some(&1));
    give_list(machine, found, own)
}

/// Only this many nodes are hashed, which bounds the work on a cyclic or heavily shared term.
const HASHED_NODES: usize = 1 << 16;

fn term_hash(machine: &mut Machine, &[term, hash, ..]: &Arguments) -> Outcome {
    if !is_ground(&machine.heap, term) {
        return Ok(true);
    }
    let (mut hasher, mut pending): (_, SmallVec<[Cell; 16]>) = (FxHasher::default(), smallvec![term]);
    for _ in 0..HASHED_NODES {
        let Some(part) = pending.pop().map(|part| machine.heap.resolve(part)) else { break };
        match machine.heap.callable(part) {
            Some((functor, arguments)) => {
                (machine.atoms.name(functor.name()), functor.arity()).hash(&mut hasher);
                pending.extend(arguments.iter().take(HASHED_NODES.saturating_sub(pending.len())).rev().copied());
            }
            None if part.is_immediate() => part.hash(&mut hasher),
            None => machine.heap.boxed(part).hash(&mut hasher),
        }
    }
    Ok(machine.unify(hash, Cell::small((hasher.finish() & 0x3fff_ffff) as i64)))
}

fn numbervars(machine: &mut Machine, &[term, start, end, ..]: &Arguments) -> Outcome {
    let mut number = integer(machine, start)?;
    for variable in variables(&machine.heap, term) {
        let name = machine.heap.integer(number);
        let name = machine.heap.compound(Atom::NUMBERED_VARIABLE, &[name]);
        machine.unify(variable, name);
        number = number.checked_add(1).ok_or_else(|| Error::representation("max_integer"))?;
    }
    let number = machine.heap.integer(number);
    Ok(machine.unify(end, number))
}
