//! What every `:gabriel` command needs: the explored space, the present strategy, the worker threads and a progress bar.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::diagnostic::Diagnostic;
use crate::engine::Engine;
use crate::gabriel::notation::{read_notebook, write_notebook};
use crate::gabriel::{Error, Notebook, Phase, Progress, PrologDomain, Settings, Space, Watch};
use crate::machine::database::Generation;
use crate::repl::{Failure, Session};

/// Work that is over sooner than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(200);

/// What Gabriel keeps between commands.
#[derive(Default)]
pub struct Desk {
    /// As its file would read.
    pub(super) strategy: Option<String>,
    pub(super) has_answers: bool,
    space: Option<(Version, Space)>,
    limit: Option<usize>,
}

/// Changes whenever the program does.
type Version = (Generation, u64);

pub(super) struct Workshop<'a> {
    pub session: &'a mut Session,
    pub space: Space,
}

impl Workshop<'_> {
    /// Explores the domain, unless the program is as it was last time, and does the work.
    pub fn open<T>(
        session: &mut Session,
        limit: Option<usize>,
        work: impl FnOnce(&mut Workshop<'_>) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let (version, limit) = (version(&session.engine), limit.or(session.gabriel.limit));
        let kept =
            session.gabriel.space.take().filter(|(known, _)| *known == version && limit == session.gabriel.limit);
        let (space, is_fickle) = match kept {
            Some((_, space)) => (space, false),
            None => {
                let mut domain = Box::new(PrologDomain::new(&session.engine).map_err(Error::from)?);
                let is_fickle = domain.is_fickle();
                (watched(session, |watch| Space::explore(domain, limit, watch))??, is_fickle)
            }
        };
        let mut shop = Workshop { session, space };
        let outcome = work(&mut shop);
        (shop.session.gabriel.space, shop.session.gabriel.limit) =
            ((!is_fickle).then_some((version, shop.space)), limit);
        outcome
    }

    /// Runs a task on the worker threads, with a progress bar.
    pub fn run<T: Send>(&mut self, task: impl FnOnce(&mut Space) -> Result<T, Error> + Send) -> Result<T, Failure> {
        Ok(self.attempt(task)??)
    }

    /// The same, for a caller that treats some errors in its own way.
    pub fn attempt<T: Send>(&mut self, task: impl FnOnce(&mut Space) -> T + Send) -> Result<T, Failure> {
        let space = &mut self.space;
        watched(self.session, |watch| {
            space.set_watch(watch);
            task(space)
        })
    }

    pub fn usual_settings(&self) -> Settings {
        Settings { seed: self.session.seed, ..Settings::default() }
    }

    pub fn notebook(&mut self) -> Result<Option<Notebook>, Failure> {
        let (Some(text), settings) = (self.session.gabriel.strategy.clone(), self.usual_settings()) else {
            return Ok(None);
        };
        match self.attempt(|space| read_notebook(space, &text, settings))? {
            Err(Error::OnLine { error, .. }) => {
                let misfit = Diagnostic::error(format!("the strategy no longer fits the domain: {error}"));
                Err(misfit.with_hint(":gabriel --fresh learns a new one, and :gabriel save FILE keeps this one").into())
            }
            read => Ok(Some(read?)),
        }
    }

    pub fn keep(&mut self, notebook: &Notebook) {
        self.session.gabriel.strategy = Some(write_notebook(&mut self.space, notebook));
        self.session.gabriel.has_answers = !notebook.answers.is_empty();
    }
}

fn version(engine: &Engine) -> Version {
    let database = &engine.machine().database;
    (database.generation(), database.rules_version())
}

fn watched<T: Send>(session: &mut Session, task: impl FnOnce(Watch) -> T + Send) -> Result<T, Failure> {
    let (interrupter, bar) = (session.engine.interrupter(), session.progress("", Some(0)));
    let (shown, began, latest) = (bar.clone(), Instant::now(), Mutex::new(None));
    let progress = move |Progress { phase, done, total }| {
        if began.elapsed() < PATIENCE {
            return;
        }
        shown.update(|state| {
            state.set_len(total as u64);
            state.set_pos(done as u64);
        });
        if latest.lock().unwrap_or_else(PoisonError::into_inner).replace(phase) != Some(phase) {
            shown.set_prefix(label(phase));
        }
    };
    let watch = Watch { interrupted: Arc::new(move || interrupter.is_raised()), progress: Arc::new(progress) };
    let result = session.pool()?.install(|| task(watch));
    bar.finish_and_clear();
    Ok(result)
}

fn label(phase: Phase) -> String {
    match phase {
        Phase::Exploring => "Exploring".to_owned(),
        Phase::Symmetry => "Checking the symmetry".to_owned(),
        Phase::Attributes => "Reading attributes".to_owned(),
        Phase::Distances => "Finding distances".to_owned(),
        Phase::Ranking { depth } => format!("Depth {depth}: trying rankings"),
        Phase::ShortLists { depth } => format!("Depth {depth}: trying short lists"),
        Phase::Covering { depth } => format!("Depth {depth}: covering examples"),
        Phase::Pruning => "Pruning".to_owned(),
        Phase::Shortening => "Shortening play".to_owned(),
        Phase::Verifying => "Verifying".to_owned(),
        Phase::Sampling => "Playing sample games".to_owned(),
    }
}
