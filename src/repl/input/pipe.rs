//! Standard input when it is not a terminal.

use std::io::{self, Read};

use super::Prompt;
use crate::repl::console::Console;
use crate::world::as_utf8;

const CHUNK_BYTES: usize = 1 << 16;

pub struct Pipe {
    console: Console,
    /// Made by whoever reads first: the top level takes text, and a program may want bytes.
    reader: Option<Box<dyn Read + Send>>,
}

impl Pipe {
    pub fn new(console: Console) -> Pipe {
        Pipe { console, reader: None }
    }

    /// What has arrived, after a wait if need be. It is empty at the end.
    pub fn next_chunk(&mut self, prompt: Prompt) -> io::Result<Vec<u8>> {
        self.console.flush_now();
        let reader = match (&mut self.reader, prompt) {
            (Some(reader), _) => reader,
            (none, Prompt::TopLevel(_)) => none.insert(Box::new(as_utf8(unbuffered()?))),
            (none, Prompt::Written) => none.insert(Box::new(unbuffered()?)),
        };
        // The handler of Ctrl-C has a read start again, so a query waits here, where it can be stopped.
        while matches!(prompt, Prompt::Written) && !is_ready_soon() {
            if self.console.is_interrupted() {
                return Err(io::ErrorKind::Interrupted.into());
            }
        }
        let mut bytes = vec![0; CHUNK_BYTES];
        let length = reader.read(&mut bytes)?;
        bytes.truncate(length);
        Ok(bytes)
    }
}

/// What waited in a buffer would be hidden from [`is_ready_soon`].
#[cfg(unix)]
fn unbuffered() -> io::Result<std::fs::File> {
    std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned().map(Into::into)
}

#[cfg(unix)]
fn is_ready_soon() -> bool {
    use std::os::fd::AsFd;

    use nix::poll::{PollFd, PollFlags, poll};

    let outcome = poll(&mut [PollFd::new(io::stdin().as_fd(), PollFlags::POLLIN)], 100_u8);
    !matches!(outcome, Ok(0) | Err(nix::Error::EINTR))
}

#[cfg(not(unix))]
fn unbuffered() -> io::Result<io::Stdin> {
    Ok(io::stdin())
}

#[cfg(not(unix))]
fn is_ready_soon() -> bool {
    true
}
