//! The learners, each as one call with its usual settings. Their modules offer the rest.

use std::sync::Arc;

use super::query::is_proved;
use super::{Error, Prolog};
use crate::engine::{Mode, Statement};
use crate::gabriel::notation::write_notebook;
use crate::gabriel::{self, Assessment, Notebook, PrologDomain, Space, Watch};
use crate::learn::{self, Bench, Kind, Minimum, Store};
use crate::optimize::{self, Model, Order, Report};

/// What [`Prolog::learn_strategy`] found.
#[derive(Clone, Debug)]
pub struct LearnedStrategy {
    /// As `:gabriel save` would write it.
    pub text: String,
    /// The proof that it wins, or sample games if the space is too large to list.
    pub assessment: Assessment,
}

/// What [`Prolog::optimize`] found.
pub struct Optimized {
    /// The whole program with its changes, as `:optimize --out` would write it.
    pub text: String,
    pub report: Report,
}

impl Prolog {
    /// In [`Mode::Learn`], queries count their matches and use the control rules. Learning switches to it.
    pub fn set_mode(&mut self, mode: Mode) {
        self.engine.set_mode(mode);
    }

    /// Proves a query and keeps the control rules of its proof. Returns whether it was proved.
    ///
    /// ```
    /// use hindsight::{Kind, Prolog};
    ///
    /// let mut prolog = Prolog::new();
    /// prolog.load_file("example:cup")?;
    /// assert!(prolog.learn("cup(obj1)", Kind::General)?);
    /// assert!(prolog.control_rules().contains("control_rule(cup("));
    /// # Ok::<(), hindsight::Error>(())
    /// ```
    pub fn learn(&mut self, query: &str, kind: Kind) -> Result<bool, Error> {
        let query = Arc::new(self.engine.read_query(query)?);
        self.within_limits(|engine| {
            let mut store = Store::of(engine);
            let lesson = Bench::new(engine).study(&store, &query, kind)?;
            let is_proved = is_proved(engine, lesson.status)?;
            store.add_all(lesson.rules, kind);
            engine.set_store(&store);
            engine.set_mode(Mode::Learn);
            Ok(is_proved)
        })
    }

    /// Trains on some queries, and keeps the control rules from the lowest point of the learning curve if they lower
    /// the queries' total matches.
    pub fn stop_at_minimum<'a>(
        &mut self,
        queries: impl IntoIterator<Item = &'a str>,
        kind: Kind,
    ) -> Result<Minimum, Error> {
        let queries = learn::share(self.read_all(queries)?);
        self.within_limits(|engine| {
            let (found, mut random) = (Store::of(engine), learn::random(engine.machine().settings.seed, 0));
            let minimum = learn::stop_at_min(&mut Bench::new(engine), &found, &queries, None, kind, &mut random)?;
            engine.set_store(&minimum.store);
            engine.set_mode(Mode::Learn);
            Ok(minimum)
        })
    }

    /// Rewrites the program to suit queries like these. The result is text to load; this engine stays as it is.
    ///
    /// ```
    /// use hindsight::Prolog;
    /// use hindsight::optimize::Order;
    ///
    /// let mut slow = Prolog::new();
    /// slow.load("d(1). d(2). d(3). d(4). rising(A, B, C, D) :- d(A), d(B), d(C), d(D), A < B, B < C, C < D.")?;
    /// let optimized = slow.optimize(["rising(A, B, C, D)"; 20], Order::Keep)?;
    /// assert!(!optimized.report.changes.is_empty());
    ///
    /// let mut fast = Prolog::new();
    /// fast.load(&optimized.text)?;
    /// assert!(fast.query("rising(1, 2, 3, 4)").holds()?);
    /// # Ok::<(), hindsight::Error>(())
    /// ```
    pub fn optimize<'a>(
        &mut self,
        queries: impl IntoIterator<Item = &'a str>,
        order: Order,
    ) -> Result<Optimized, Error> {
        let queries = self.read_all(queries)?;
        self.within_limits(|engine| {
            let optimization = optimize::optimize(engine, &queries, order, Model::Steps, optimize::BUDGET)?;
            Ok(Optimized { text: optimization.text(engine)?, report: optimization.report })
        })
    }

    fn read_all<'a>(&mut self, queries: impl IntoIterator<Item = &'a str>) -> Result<Vec<Statement>, Error> {
        queries.into_iter().map(|query| Ok(self.engine.read_query(query)?)).collect()
    }

    /// The control rules, as `:rules --save` would write them.
    pub fn control_rules(&self) -> String {
        learn::file::write(&Store::of(&self.engine), &self.engine)
    }

    /// Learns a strategy for the game or puzzle that is loaded, on rayon's current thread pool, and assesses it.
    ///
    /// ```
    /// use hindsight::gabriel::{Assessment, Settings};
    ///
    /// let mut prolog = hindsight::Prolog::new();
    /// prolog.load_file("example:nim")?;
    /// let learned = prolog.learn_strategy(Settings::default())?;
    /// assert!(matches!(learned.assessment, Assessment::Proof(verdict) if verdict.proved == verdict.states));
    /// # Ok::<(), hindsight::Error>(())
    /// ```
    pub fn learn_strategy(&mut self, settings: gabriel::Settings) -> Result<LearnedStrategy, Error> {
        self.within_limits(|engine| {
            let interrupter = engine.interrupter();
            let watch = Watch { interrupted: Arc::new(move || interrupter.is_raised()), progress: Arc::new(drop) };
            let domain = PrologDomain::new(engine).map_err(gabriel::Error::from)?;
            let (mut space, answers) = (Space::explore(Box::new(domain), None, watch)?, Default::default());
            let strategy = gabriel::learn(&mut space, settings, &answers)?;
            let assessment = gabriel::assess(&mut space, &strategy, settings.seed)?;
            Ok(LearnedStrategy {
                text: write_notebook(&mut space, &Notebook { strategy, settings, answers }),
                assessment,
            })
        })
    }
}
