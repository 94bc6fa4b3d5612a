//! Tabling, by suspension and local scheduling.
//!
//! The first call of a goal runs its clauses to exhaustion, and each answer goes into its table. A call that meets an
//! incomplete table is captured, and resumed once for each answer. Tables that depend on each other complete together,
//! when the oldest of them has nothing left to resume; only then does its caller see any answer.

mod table;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::Machine;
use super::database::{PredicateId, Tabling};
use super::registers::choice;
use super::routines::Routine;
use super::selection::Action;
use crate::compile::EntryId;
use crate::error::Error;
use crate::term::{Atom, Cell, Functor, Term, Terms, variables};
use table::Table;

#[derive(Default)]
pub struct Tables {
    tables: Vec<Table>,
    by_goal: FxHashMap<(PredicateId, Term), usize>,
    /// The numbers of forgotten tables.
    free: Vec<usize>,
    /// Those of tables that an exception has dropped, which a suspended call may name until no table is incomplete.
    abandoned: Vec<usize>,
    incomplete: Vec<Incomplete>,
    /// The tables that may have an answer which one of their consumers has not had.
    agenda: Vec<usize>,
    bytes: usize,
    is_stale: bool,
}

struct Incomplete {
    table: usize,
    goal: (PredicateId, Term),
    /// The oldest position that this table or a newer one waits for.
    depends_on: usize,
    /// The length of the agenda, and the number of open bags, when it was called.
    agenda: usize,
    bags: usize,
}

impl Tables {
    pub(super) fn bytes(&self) -> usize {
        self.bytes + 2 * size_of::<Table>() * self.tables.len()
    }

    pub(super) fn suspended_cells(&self) -> impl Iterator<Item = Cell> {
        let consumers = self.incomplete.iter().flat_map(|waiting| &self.tables[waiting.table].consumers);
        consumers.flat_map(|consumer| consumer.suspended.cells()).copied()
    }

    pub(super) fn note_new_program(&mut self) {
        self.is_stale = true;
    }

    pub(super) fn each_term(&self, mut visit: impl FnMut(&[Cell])) {
        self.by_goal.keys().for_each(|(_, goal)| visit(goal.cells()));
        self.tables.iter().for_each(|table| table.each_term(&mut visit));
    }

    /// Changes a table, and keeps count of the memory.
    #[inline]
    fn change<T>(&mut self, number: usize, change: impl FnOnce(&mut Table) -> T) -> T {
        self.bytes -= self.tables[number].bytes();
        let result = change(&mut self.tables[number]);
        self.bytes += self.tables[number].bytes();
        result
    }

    fn free_abandoned(&mut self) {
        while let Some(number) = self.abandoned.pop_if(|_| self.incomplete.is_empty()) {
            self.change(number, |table| *table = Table::default());
            self.free.push(number);
        }
    }

    fn wake(&mut self, number: usize) {
        let table = &mut self.tables[number];
        if !table.consumers.is_empty() && !std::mem::replace(&mut table.is_scheduled, true) {
            self.agenda.push(number);
        }
    }

    /// A table and a consumer that has not had all its answers, from the agenda past `start`.
    fn next_job(&mut self, start: usize) -> Option<(usize, usize)> {
        while let Some(&number) = self.agenda[start..].last() {
            let table = &mut self.tables[number];
            while let Some(consumer) = table.consumers.get(table.first_hungry) {
                if table.answer_from(consumer.next_answer).is_some() {
                    return Some((number, table.first_hungry));
                }
                table.first_hungry += 1;
            }
            // The consumers already passed may have missed the answers that came meanwhile.
            table.first_hungry = 0;
            if table.consumers.iter().all(|consumer| table.answer_from(consumer.next_answer).is_none()) {
                table.is_scheduled = false;
                self.agenda.pop();
            }
        }
        None
    }
}

impl Machine {
    pub(super) fn call_tabled(&mut self) -> Result<EntryId, Error> {
        let id = self.called_predicate()?;
        let (module, functor) = (self.database[id].module, self.database[id].functor);
        let goal = self.heap.compound(functor.name(), &self.registers.x[..functor.arity()]);
        let reference = Cell::count(id.0 as usize);
        if self.database[id].tabling == Some(Tabling::Moded) {
            self.registers.x[..3].copy_from_slice(&[reference, module.into(), goal]);
            let moded = Functor::new(self.atoms.intern("$call_moded"), 3);
            let moded = self.resolve(Atom::SYSTEM, moded);
            return Ok(self.database[moded].entry);
        }
        let template = self.heap.compound(Atom::NODE, &variables(&self.heap, goal));
        let (mut goal, mut answer) = (goal, template);
        // A table serves every call like this one, so this one's constraints must not narrow it.
        if self.features.attributes {
            let copy = Term::new(&self.heap, goal);
            goal = self.heap.load(copy.cells());
            answer = self.heap.compound(Atom::NODE, &variables(&self.heap, goal));
            self.pass_arguments(goal);
        }
        self.consult_table(id, goal, [template, answer], |machine, _| machine.run_clauses(id))
    }

    /// Runs the clauses of a tabled predicate on the argument registers, as if it were not tabled.
    pub fn run_clauses(&mut self, id: PredicateId) -> Result<EntryId, Error> {
        if self.retriever.is_on() && !self.database.is_library(self.database[id].module) {
            self.registers.entry = self.database[id].entry.0 as usize;
            return self.retrieve();
        }
        self.registers.x[self.database[id].functor.arity()] = Cell::NIL;
        self.each_clause(id, Action::Run)
    }

    /// Succeeds for each answer to `goal`, by unifying `template` with it. If the goal is new, `produce` is given the
    /// table's number, and starts a search that binds `answer` to each. The argument registers are left for it.
    pub fn consult_table(
        &mut self,
        id: PredicateId,
        goal: Cell,
        [template, answer]: [Cell; 2],
        produce: impl FnOnce(&mut Machine, Cell) -> Result<EntryId, Error>,
    ) -> Result<EntryId, Error> {
        self.refuse_attributes(goal)?;
        let goal = (id, Term::new(&self.heap, goal));
        if let Some(&number) = self.tables.by_goal.get(&goal) {
            return self.use_table(number, template);
        }
        self.ensure_memory(0)?;
        self.tables.free_abandoned();
        let (number, position) =
            (self.tables.free.pop().unwrap_or(self.tables.tables.len()), self.tables.incomplete.len());
        self.tables.bytes += 8 * goal.1.cells().len();
        if self.retriever.is_on() {
            self.pin_until_return()?;
        }
        let arguments = [self.registers.x[0], self.registers.x[1]];
        self.registers.x[..2].copy_from_slice(&[template, Cell::count(number)]);
        self.push_choice(Routine::Schedule, 2)?;
        self.registers.x[..2].copy_from_slice(&arguments);

        let tables = &mut self.tables;
        tables.tables.resize_with(tables.tables.len().max(number + 1), Table::default);
        tables.tables[number].position = Some(position);
        tables.by_goal.insert(goal.clone(), number);
        let (agenda, bags) = (tables.agenda.len(), self.bags.depth());
        tables.incomplete.push(Incomplete { table: number, goal, depends_on: position, agenda, bags });
        let destination = self.heap.compound(Atom::MINUS, &[Cell::count(number), answer]);
        self.push_frame(Routine::NewAnswer, destination)?;
        produce(self, Cell::count(number))
    }

    /// A table cannot hold a constraint.
    #[inline]
    fn refuse_attributes(&self, term: Cell) -> Result<(), Error> {
        let is_constrained = |&variable: &Cell| self.attributes(variable).is_some();
        let found =
            self.features.attributes.then(|| variables(&self.heap, term).into_iter().find(is_constrained)).flatten();
        found.map_or(Ok(()), |variable| Err(Error::wrong_type("free_of_attvar", variable)))
    }

    fn use_table(&mut self, number: usize, template: Cell) -> Result<EntryId, Error> {
        let Some(position) = self.tables.tables[number].position else { return self.give_answer(number, 0, template) };
        let frames = self.capture(Routine::NewAnswer);
        let tables = &mut self.tables;
        // A negation or an all-solutions predicate cannot wait for answers that depend on its own result.
        let (Some(frames), true) = (frames, tables.incomplete[position].bags == self.bags.depth()) else {
            let functor = self.database[tables.incomplete[position].goal.0].functor;
            return Err(Error::permission("collect", "incomplete_table", functor));
        };
        let suspended = self.heap.compound(Atom::MINUS, &[template, frames]);
        let suspended = Term::with_attributes(&self.heap, suspended);
        tables.change(number, |table| table.suspend(suspended));
        tables.wake(number);
        for waiting in tables.incomplete.iter_mut().rev().take_while(|waiting| waiting.depends_on > position) {
            waiting.depends_on = position;
        }
        self.ensure_memory(0)?;
        Ok(self.fail())
    }

    pub(super) fn new_answer(&mut self) -> Result<EntryId, Error> {
        let destination = self.pop_frame();
        let [number, answer] = self.heap.matching(destination, Atom::MINUS).ok_or_else(Error::instantiation)?;
        self.refuse_attributes(answer)?;
        if self.tables.tables[number.index()].is_full() {
            return Err(Error::resource("memory"));
        }
        // A moded table's answers are `Key-Values`.
        let is_new = self.tables.change(number.index(), |table| match self.heap.matching(answer, Atom::MINUS) {
            Some([key, _]) => {
                table.replace(&self.heap, key, answer);
                true
            }
            None => table.add(&self.heap, answer),
        });
        if !is_new {
            return Ok(self.fail());
        }
        self.tables.wake(number.index());
        self.ensure_memory(0)?;
        Ok(self.fail())
    }

    /// The present answer for a key of a moded table.
    pub fn best_answer(&mut self, number: usize, key: Cell) -> Option<Cell> {
        let answer = self.tables.tables.get(number)?.best(&Term::new(&self.heap, key))?;
        Some(self.heap.load(answer))
    }

    /// Runs each time that the search under a new table's first call is exhausted.
    pub(super) fn schedule(&mut self) -> Result<EntryId, Error> {
        self.resume_choice();
        let (template, number) = (self.registers.x[0], self.registers.x[1].index());
        let position = self.tables.tables[number].position.unwrap_or_default();
        let Incomplete { depends_on, agenda, .. } = self.tables.incomplete[position];
        if depends_on == position {
            if let Some((table, consumer)) = self.tables.next_job(agenda) {
                let suspended = self.heap.load(self.tables.tables[table].consumers[consumer].suspended.cells());
                let [template, frames] = self.heap.matching(suspended, Atom::MINUS).ok_or_else(Error::instantiation)?;
                self.reinstate(frames)?;
                self.suspend_iteration(Routine::Feed, 0, [template, Cell::count(table), Cell::count(consumer)])?;
                return Ok(self.fail());
            }
            for finished in self.tables.incomplete.split_off(position) {
                self.tables.change(finished.table, Table::complete);
            }
        }
        self.pop_choice();
        self.use_table(number, template)
    }

    /// Gives a resumed call the next answer that it has not had. If it cuts this away, it is resumed again for the rest.
    pub(super) fn feed(&mut self) -> Result<EntryId, Error> {
        self.resume_choice();
        let [template, number, consumer] = self.first_arguments();
        let table = &mut self.tables.tables[number.index()];
        let Some(answer) = table.answer_from(table.consumers[consumer.index()].next_answer) else {
            return self.discard();
        };
        table.consumers[consumer.index()].next_answer = answer + 1;
        Ok(self.return_answer(number.index(), answer, template))
    }

    /// An exception is passing the first call of a table, which is the newest choicepoint.
    pub(super) fn abandon_table(&mut self) {
        let number = self.table_of(self.registers.choice);
        let Tables { incomplete, tables, by_goal, bytes, agenda, abandoned, .. } = &mut self.tables;
        for dropped in incomplete.drain(tables[number].position.unwrap_or(incomplete.len())..) {
            by_goal.remove(&dropped.goal);
            *bytes -= std::mem::take(&mut tables[dropped.table]).bytes() + 8 * dropped.goal.1.cells().len();
            abandoned.push(dropped.table);
        }
        if incomplete.is_empty() {
            agenda.clear();
        }
    }

    fn give_answer(&mut self, number: usize, from: usize, template: Cell) -> Result<EntryId, Error> {
        let Some(answer) = self.tables.tables[number].answer_from(from) else { return Ok(self.fail()) };
        if let Some(next) = self.tables.tables[number].answer_from(answer + 1) {
            self.suspend_iteration(Routine::NextAnswer, 0, [template, Cell::count(number), Cell::count(next)])?;
        }
        Ok(self.return_answer(number, answer, template))
    }

    #[inline]
    fn return_answer(&mut self, number: usize, answer: usize, template: Cell) -> EntryId {
        let answer = self.heap.load(self.tables.tables[number].answer(answer));
        let (wanted, given) = (self.heap.resolve(template).index(), answer.index());
        // The two are built alike, and the template's arguments are mostly distinct variables.
        let unified = match (self.heap.callable(template), self.heap.callable(answer)) {
            (Some((functor, _)), Some((own, _))) if functor == own && own != Functor::LIST => {
                (1..=own.arity()).all(|at| self.unify(self.heap[wanted + at], self.heap[given + at]))
            }
            _ => self.unify(template, answer),
        };
        if unified { self.succeed() } else { self.fail() }
    }

    pub(super) fn next_table_answer(&mut self) -> Result<EntryId, Error> {
        let [template, number, next] = self.resume_iteration();
        self.give_answer(number.index(), next.index(), template)
    }

    /// Forgets the complete tables of one predicate, or of all. A call that is reading one reads on to its end.
    pub fn abolish_tables(&mut self, of: Option<PredicateId>) {
        let mut is_used = FixedBitSet::with_capacity(self.tables.tables.len());
        let readers = self.choices(0).filter(|&record| self.alternative_of(record) == Routine::NextAnswer.entry());
        is_used.extend(readers.map(|record| self.table_of(record)));
        let Tables { by_goal, tables, incomplete, free, abandoned, bytes, .. } = &mut self.tables;
        by_goal.retain(|&(id, _), number| of.is_some_and(|of| of != id) || tables[*number].position.is_some());
        is_used.extend(by_goal.values().copied());
        is_used.zeroes().for_each(|number| tables[number] = Table::default());
        if incomplete.is_empty() {
            abandoned.clear();
            tables.truncate(is_used.maximum().map_or(0, |last| last + 1));
            *free = is_used.zeroes().take_while(|&number| number < tables.len()).collect();
        }
        *bytes = tables.iter().map(Table::bytes).chain(by_goal.keys().map(|(_, goal)| 8 * goal.cells().len())).sum();
    }

    /// The table of a choicepoint that fills it or reads it.
    fn table_of(&self, record: usize) -> usize {
        Cell(self.word(record, choice::register(1)) as u64).index()
    }

    /// Between queries: tables do not outlive the clauses that they came from, and in `learn` mode no query's count
    /// depends on the ones before it.
    pub(super) fn refresh_tables(&mut self) {
        if std::mem::take(&mut self.tables.is_stale) || self.retriever.is_on() && !self.tables.tables.is_empty() {
            self.tables = Tables::default();
        }
    }
}
