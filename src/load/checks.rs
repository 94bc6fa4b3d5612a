//! Warnings about what is allowed but is usually a slip.

use super::indicator;
use super::loader::{Cursor, Loader};
use crate::diagnostic::Diagnostic;
use crate::machine::database::{Definition, PredicateId, SourceId};
use crate::syntax::{NamedVariable, Parsed};
use crate::term::Atom;

impl Loader<'_> {
    #[inline]
    pub fn check_singletons(&mut self, parsed: &Parsed, cursor: &mut Cursor) {
        if parsed.variables.is_empty() || !self.machine.world.loads.last().is_some_and(|load| load.checks_singletons) {
            return;
        }
        let name = |named: &NamedVariable| self.machine.atoms.name(named.name);
        let mut singletons = parsed.variables.iter().filter(|it| it.occurrences == 1 && !name(it).starts_with('_'));
        let Some(first) = singletons.next() else { return };
        let names: Vec<&str> = std::iter::once(first).chain(singletons).map(name).collect();
        let message = format!("singleton variable{} {}", if names.len() > 1 { "s" } else { "" }, names.join(", "));
        let warning =
            Diagnostic::warning(message).with_hint(format!("write _{} if it is meant to occur once", names[0]));
        self.report_at(warning, first.span.clone(), cursor);
    }

    /// Looks at a predicate that has just been given the first of a run of clauses.
    pub fn check_new_run(&mut self, id: PredicateId, cursor: &mut Cursor) {
        let predicate = &self.machine.database[id];
        if predicate.is_multifile || predicate.definition == Definition::Dynamic {
            return;
        }
        let (functor, may_scatter) = (predicate.functor, predicate.is_discontiguous);
        let is_checked = self.machine.world.loads.last().is_some_and(|load| load.checks_order);
        match self.defined.get_mut(&id) {
            None => {
                self.defined.insert(id, false);
                self.replace_older(id, cursor);
            }
            Some(was_reported @ false) if is_checked && !may_scatter => {
                *was_reported = true;
                let name = indicator(self.machine, functor);
                let warning = Diagnostic::warning(format!("the clauses of {name} are not together"));
                self.report(
                    warning.with_hint(format!("all are kept; if that is meant, add :- discontiguous({name}).")),
                    cursor,
                );
            }
            Some(_) => {}
        }
    }

    /// A predicate belongs to one Prolog text, unless it is declared `multifile`.
    fn replace_older(&mut self, id: PredicateId, cursor: &mut Cursor) {
        let (world, predicate) = (&self.machine.world, &self.machine.database[id]);
        let is_foreign = |source: SourceId| source != SourceId::default() && world.owner_of(source) != self.root;
        let clauses = &predicate.clauses;
        let in_prolog = clauses.alive().map(|clause| &clauses[clause]).filter(|clause| clause.module != Atom::SEXP);
        let older = in_prolog.map(|clause| clause.origin.source).find(|&source| is_foreign(source));
        let Some(older) = older else { return };
        let (name, parts) = (indicator(self.machine, predicate.functor), world.parts_of(world.owner_of(older)));
        let warning = Diagnostic::warning(format!("this replaces the {name} of {}", world.source(older).name));
        self.machine.erase_where(id, |clause| parts.contains(&clause.origin.source));
        self.report(warning.with_hint(format!("to keep both, add :- multifile({name}).")), cursor);
    }
}
