//! Turning bytes into text, which is done here and nowhere else.

use std::io::{self, Read};
use std::sync::Arc;

use encoding_rs_io::DecodeReaderBytesBuilder;

/// A byte order mark is dropped, and may select UTF-16. Any other bytes pass through as they are.
pub fn as_utf8(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

/// All of a text of at most `limit` bytes. What is not UTF-8 becomes U+FFFD, which the readers allow only in comments.
pub fn read_text(bytes: impl Read, limit: usize) -> io::Result<Arc<str>> {
    let mut text = Vec::new();
    if as_utf8(bytes).take(limit as u64 + 1).read_to_end(&mut text)? > limit {
        return Err(io::Error::new(
            io::ErrorKind::FileTooLarge,
            format!("it is larger than the limit of {} MB", limit >> 20),
        ));
    }
    Ok(String::from_utf8_lossy(&text).into())
}
