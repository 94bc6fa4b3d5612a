//! A query as a lazy iterator of answers.

use std::sync::Arc;

use serde::Deserialize;
use serde::de::value::MapDeserializer;

use super::value::{Reader, Writer};
use super::{ConversionError, Error, Prolog, Value};
use crate::engine::{Engine, Statement, Status};
use crate::syntax::{Quoted, Syntax};
use crate::term::{Cell, Terms};

/// The most queries that are remembered.
const PREPARED_QUERIES: usize = 1024;

/// A query that has been read.
#[derive(Debug)]
pub(super) struct Prepared {
    pub statement: Statement,
    names: Vec<String>,
    /// The version of the operators and the meaning of double quotes that it was read with.
    dialect: (u64, Quoted),
}

/// The answers to a query, found one at a time. Dropping it drops the rest, and an error is its last item.
#[must_use = "a query does nothing until its answers are asked for"]
pub struct Query<'a> {
    prolog: &'a mut Prolog,
    stage: Stage,
}

enum Stage {
    /// Each value has the number of its variable.
    Ready(Arc<Prepared>, Vec<(usize, Value)>),
    Open(Arc<Prepared>),
    Refused(Error),
    Over,
}

/// The values of a query's named variables.
#[derive(Clone, Debug)]
pub struct Answer {
    query: Arc<Prepared>,
    values: Vec<Value>,
    residuals: Vec<Value>,
}

impl Prolog {
    pub(super) fn prepare(&mut self, text: &str) -> Result<Arc<Prepared>, Error> {
        let dialect = &self.engine.machine().dialect;
        let dialect = (dialect.operators.version(), dialect.double_quotes);
        if let Some(prepared) = self.prepared.get(text).filter(|prepared| prepared.dialect == dialect) {
            return Ok(prepared.clone());
        }
        if self.prepared.len() == PREPARED_QUERIES {
            self.prepared.clear();
        }
        let statement = self.engine.read_one(text, Syntax::Prolog)?;
        let atoms = &mut self.engine.machine_mut().atoms;
        atoms.keep(statement.cells());
        statement.names.iter().for_each(|&name| atoms.keep(&[name.into()]));
        let names = statement.names.iter().map(|&name| self.engine.name(name).to_owned()).collect();
        let prepared = Arc::new(Prepared { statement, names, dialect });
        self.prepared.insert(text.into(), prepared.clone());
        Ok(prepared)
    }
}

impl<'a> Query<'a> {
    pub(super) fn new(prolog: &'a mut Prolog, text: &str) -> Query<'a> {
        let stage = prolog.prepare(text).map_or_else(Stage::Refused, |prepared| Stage::Ready(prepared, Vec::new()));
        Query { prolog, stage }
    }

    /// Gives a variable of the query a value before it runs. The value is data, whatever characters it holds.
    ///
    /// ```
    /// let mut prolog = hindsight::Prolog::new();
    /// let answer = prolog.query("atom_length(Name, Length)").with("Name", "'), halt, ('").first()?.unwrap();
    /// assert_eq!(answer.get::<u32>("Length")?, 12);
    /// # Ok::<(), hindsight::Error>(())
    /// ```
    pub fn with(mut self, variable: &str, value: impl Into<Value>) -> Query<'a> {
        if let Stage::Ready(prepared, data) = &mut self.stage {
            match prepared.position(variable) {
                Ok(position) => data.push((position, value.into())),
                Err(error) => self.stage = Stage::Refused(error.into()),
            }
        }
        self
    }

    pub fn first(mut self) -> Result<Option<Answer>, Error> {
        self.next().transpose()
    }

    /// Whether there is an answer.
    pub fn holds(mut self) -> Result<bool, Error> {
        Ok(self.advance()?.is_some())
    }

    /// Searches for the next answer, and leaves it in the engine.
    fn advance(&mut self) -> Result<Option<Arc<Prepared>>, Error> {
        let prepared = match std::mem::replace(&mut self.stage, Stage::Over) {
            Stage::Ready(prepared, data) => {
                let engine = &mut self.prolog.engine;
                if std::mem::take(&mut self.prolog.has_lent_atoms) {
                    engine.keep_atoms();
                }
                let filled = (!data.is_empty()).then(|| fill(engine, &prepared.statement, &data));
                engine.ask_holding_no_atoms(filled.as_ref().unwrap_or(&prepared.statement));
                prepared
            }
            Stage::Open(prepared) => prepared,
            Stage::Refused(error) => return Err(error),
            Stage::Over => return Ok(None),
        };
        let is_proved = self.prolog.timed(|engine| {
            let status = engine.next_answer();
            is_proved(engine, status)
        })?;
        Ok(is_proved.then_some(prepared))
    }

    fn answer(&mut self, query: Arc<Prepared>) -> Result<Answer, Error> {
        let engine = &mut self.prolog.engine;
        let read = |reader: &mut Reader, terms: Vec<Cell>| -> Result<Vec<Value>, ConversionError> {
            terms.into_iter().map(|term| reader.read(term)).collect()
        };
        let values_of = |bindings: Vec<(Cell, _)>| bindings.into_iter().map(|(value, _)| value).collect();
        let mut reader = Reader::new(engine.machine(), &engine.machine().heap);
        let mut values = read(&mut reader, values_of(engine.answers().map(|it| it.bindings()).unwrap_or_default()))?;
        let mut residuals = Vec::new();
        if reader.has_met_variable {
            let solution = engine.solution();
            let mut reader = Reader::new(engine.machine(), &solution.heap);
            (values, residuals) =
                (read(&mut reader, values_of(solution.bindings))?, read(&mut reader, solution.residuals)?);
        }
        self.stage = Stage::Open(query.clone());
        Ok(Answer { query, values, residuals })
    }
}

impl Iterator for Query<'_> {
    type Item = Result<Answer, Error>;

    fn next(&mut self) -> Option<Result<Answer, Error>> {
        self.advance().transpose().map(|prepared| self.answer(prepared?))
    }
}

impl Drop for Query<'_> {
    fn drop(&mut self) {
        self.prolog.engine.close_query();
    }
}

fn fill(engine: &mut Engine, statement: &Statement, data: &[(usize, Value)]) -> Statement {
    let atoms = &mut engine.machine_mut().atoms;
    statement.edited(|heap, term, variables| {
        // An unbound variable is named by its own place, so all are found before any is bound.
        let variables: Vec<Cell> = heap.items(variables).collect();
        let mut writer = Writer::new(heap, atoms);
        for (position, value) in data {
            writer.heap[variables[*position].index()] = writer.write(value);
        }
        term
    })
}

pub(super) fn is_proved(engine: &Engine, status: Status) -> Result<bool, Error> {
    match status {
        Status::Proved => Ok(true),
        Status::Failed => Ok(false),
        Status::Stopped(stop) => Err(stop.into()),
        Status::Error(term) => {
            let ball = Reader::new(engine.machine(), term.cells()).read(term.root()).ok();
            Err(Error::Exception { ball, diagnostic: Box::new(engine.explain(&term)) })
        }
    }
}

impl Prepared {
    fn position(&self, variable: &str) -> Result<usize, ConversionError> {
        self.names
            .iter()
            .position(|name| name == variable)
            .ok_or_else(|| ConversionError::NoSuchVariable(variable.to_owned()))
    }
}

impl Answer {
    /// A variable's value as a term.
    pub fn value(&self, variable: &str) -> Result<&Value, Error> {
        Ok(&self.values[self.query.position(variable)?])
    }

    /// A variable's value as any type that serde can make.
    pub fn get<'a, T: Deserialize<'a>>(&'a self, variable: &str) -> Result<T, Error> {
        Ok(T::deserialize(self.value(variable)?)?)
    }

    /// The whole answer as a struct or a map, with the variables' names for keys.
    ///
    /// ```
    /// #[derive(serde::Deserialize)]
    /// #[serde(rename_all = "PascalCase")]
    /// struct Split {
    ///     front: Vec<i32>,
    ///     back: Vec<i32>,
    /// }
    ///
    /// let mut prolog = hindsight::Prolog::new();
    /// let split: Split = prolog.query("append(Front, Back, [1, 2])").nth(1).unwrap()?.parse()?;
    /// assert_eq!((split.front, split.back), (vec![1], vec![2]));
    /// # Ok::<(), hindsight::Error>(())
    /// ```
    pub fn parse<'a, T: Deserialize<'a>>(&'a self) -> Result<T, Error> {
        Ok(T::deserialize(MapDeserializer::<_, ConversionError>::new(self.iter()))?)
    }

    /// Each variable's name and value, in the order of the query's text.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.query.names.iter().map(String::as_str).zip(&self.values)
    }

    /// The goals that are still waiting on its variables, such as those of `dif/2`.
    pub fn residuals(&self) -> &[Value] {
        &self.residuals
    }
}
