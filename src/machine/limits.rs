//! Limits that a program sets on its own goals: inferences and time.
//!
//! Ordinary code does not count its calls. Asking for the count recompiles the program to do so, until the query ends.

use std::sync::atomic::Ordering;
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::time::Instant;

use super::interrupt::Shield;
use super::{Arguments, Machine, Outcome};
use crate::error::{Error, Exception, Stop};
use crate::term::Term;

#[derive(Default)]
pub struct Limits {
    is_counting: bool,
    inferences: u64,
    /// The count at which to raise, if there is one.
    pub last_inference: Option<u64>,
    /// The most inferences that the host allows a query, and the count at which this one began.
    ceiling: Option<(u64, u64)>,
    /// The deadlines of the goals that are running, innermost last. Dropping a sender cancels its alarm.
    deadlines: Vec<(Option<Instant>, Sender<()>)>,
}

impl Limits {
    #[inline]
    pub fn is_counting(&self) -> bool {
        self.is_counting
    }
}

impl Machine {
    /// The calls of predicates written in Prolog that have been counted. Counting starts when this is first asked.
    pub fn inferences(&mut self) -> u64 {
        if !std::mem::replace(&mut self.limits.is_counting, true) {
            self.forget_all_code();
        }
        self.limits.inferences
    }

    /// Stops each query that makes more than `most` inferences, in a way that it cannot catch.
    pub fn limit_inferences(&mut self, most: u64) {
        self.limits.ceiling = Some((most, self.inferences()));
    }

    pub(super) fn stop_counting(&mut self) {
        self.limits.last_inference = None;
        if let Some((_, start)) = &mut self.limits.ceiling {
            *start = self.limits.inferences;
        } else if std::mem::take(&mut self.limits.is_counting) {
            self.forget_all_code();
        }
    }

    pub(super) fn count_inference(&mut self, _: &Arguments) -> Outcome {
        self.limits.inferences += 1;
        let inferences = self.limits.inferences;
        if self.limits.ceiling.is_some_and(|(most, start)| inferences - start > most) && !self.is_shielded() {
            return Err(Stop::Steps.into());
        }
        match self.limits.last_inference.take_if(|last| inferences > *last && !matches!(self.shield, Shield::Whole)) {
            Some(_) => Err(self.ball("inference_limit_exceeded")),
            None => Ok(true),
        }
    }

    /// Makes the first poll after `deadline` throw `time_limit_exceeded`, unless [`Self::pop_deadline`] comes first.
    pub fn push_deadline(&mut self, deadline: Instant) -> Result<(), Error> {
        let ((cancel, cancelled), signals) = (channel(), self.signals.clone());
        let alarm = move || {
            if cancelled.recv_timeout(deadline.saturating_duration_since(Instant::now()))
                == Err(RecvTimeoutError::Timeout)
            {
                signals.limit.store(0, Ordering::SeqCst);
            }
        };
        std::thread::Builder::new().spawn(alarm).map_err(|_| Error::resource("threads"))?;
        self.limits.deadlines.push((Some(deadline), cancel));
        Ok(())
    }

    pub fn pop_deadline(&mut self) {
        self.limits.deadlines.pop();
    }

    pub(super) fn check_deadline(&mut self) -> Result<(), Error> {
        if matches!(self.shield, Shield::Whole) {
            // The first poll afterwards must look again.
            if !self.limits.deadlines.is_empty() {
                self.request_poll();
            }
            return Ok(());
        }
        let mut deadlines = self.limits.deadlines.iter_mut();
        if deadlines.any(|(deadline, _)| deadline.take_if(|deadline| *deadline <= Instant::now()).is_some()) {
            // An inner deadline may have passed as well.
            self.request_poll();
            return Err(self.ball("time_limit_exceeded"));
        }
        Ok(())
    }

    fn ball(&mut self, name: &str) -> Error {
        Exception::Ball(Term::new(&[], self.atoms.intern(name).into())).into()
    }
}
