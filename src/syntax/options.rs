//! What a writer may be asked for.

use super::Operator;
use crate::term::{Atom, Cell};

/// The options of `write_term/2`. The default is `write/1`.
#[derive(Clone, Copy, Debug)]
pub struct WriteOptions<'a> {
    pub quoted: bool,
    pub ignore_ops: bool,
    /// Write `'$VAR'(0)` as `A`.
    pub number_vars: bool,
    /// Call variables `A`, `B` and so on, or `_` if they occur once.
    pub letter_variables: bool,
    /// Put a space after each comma.
    pub spacing: bool,
    /// End with a full stop, after a space if one is needed.
    pub full_stop: bool,
    /// Put the term in parentheses if its priority is above this.
    pub priority: u16,
    /// Write `...` for whatever is nested deeper, or is further along a list.
    pub max_depth: Option<usize>,
    /// Give up once the output is longer than this, and than 64 KB.
    pub max_bytes: usize,
    pub variable_names: &'a [(Cell, Atom)],
}

impl Default for WriteOptions<'_> {
    fn default() -> Self {
        WriteOptions {
            quoted: false,
            ignore_ops: false,
            number_vars: true,
            letter_variables: false,
            spacing: false,
            full_stop: false,
            priority: Operator::MAX_PRIORITY,
            max_depth: None,
            max_bytes: usize::MAX,
            variable_names: &[],
        }
    }
}

impl WriteOptions<'_> {
    /// `writeq/1`.
    pub fn quoted() -> Self {
        WriteOptions { quoted: true, ..Self::default() }
    }

    /// A clause that must read back.
    pub fn clause() -> Self {
        WriteOptions { spacing: true, number_vars: false, ..Self::quoted() }
    }

    /// Whether a writer has given up on this output.
    #[inline]
    pub fn is_too_long(&self, out: &str) -> bool {
        out.len() > self.max_bytes.max(1 << 16)
    }

    /// `write_canonical/1`.
    pub fn canonical() -> Self {
        WriteOptions { ignore_ops: true, number_vars: false, ..Self::quoted() }
    }
}
