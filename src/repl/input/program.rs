//! Standard input as the program sees it.

use std::io::{self, BufRead, Read};
use std::sync::Arc;

use super::{Input, Prompt};
use crate::engine::Interrupter;

/// It offers one line at a time, so a reader that buffers takes no later query.
pub struct ProgramInput {
    input: Input,
    interrupter: Interrupter,
    /// The chunk that was last offered, and where its line ends.
    offered: (Arc<[u8]>, usize),
}

impl ProgramInput {
    pub fn new(input: Input, interrupter: Interrupter) -> ProgramInput {
        ProgramInput { input, interrupter, offered: Default::default() }
    }
}

impl BufRead for ProgramInput {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        let mut state = self.input.state();
        if state.used < state.taken.len() {
            state.chunk = [&state.taken.as_bytes()[state.used..], &state.chunk[state.position..]].concat().into();
            (state.position, state.used, state.taken) = (0, 0, String::new());
        }
        state.fill(Prompt::Written).map_err(|error| match error.kind() {
            // A reader would try again after `Interrupted`.
            io::ErrorKind::Interrupted => {
                self.interrupter.interrupt();
                io::Error::other("interrupted")
            }
            _ => error,
        })?;
        if !Arc::ptr_eq(&self.offered.0, &state.chunk) || self.offered.1 <= state.position {
            let length = (&state.chunk[state.position..]).skip_until(b'\n')?;
            self.offered = (state.chunk.clone(), state.position + length);
        }
        Ok(&self.offered.0[state.position..self.offered.1])
    }

    fn consume(&mut self, length: usize) {
        let mut state = self.input.state();
        state.position = (state.position + length).min(state.chunk.len());
        state.line += usize::from(length > 0 && state.chunk[..state.position].ends_with(b"\n"));
    }
}

impl Read for ProgramInput {
    fn read(&mut self, target: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(target)?;
        self.consume(length);
        Ok(length)
    }
}
