//! Speedup learning, after Chaudhry and Holder's *An Empirical Approach to Solving the General Utility Problem in Speedup
//! Learning*, whose sections the comments here cite. `docs/learning.md` is the manual.
//!
//! Everything is measured in matches, through a [`Bench`], and comes back as plain data. Nothing here changes an engine's
//! control rules for good: the caller sets the store that it is given, so work that fails or is interrupted leaves no
//! trace. The same seed gives the same results on any number of threads.

mod bench;
mod compare;
mod curve;
mod domain;
pub mod file;
mod fit;
mod generalise;
mod lessons;
mod lgg;
pub mod methods;
mod minimum;
mod statistics;
mod store;
mod trials;
mod utility;
mod workload;

pub use bench::{Bench, Lesson, Score};
pub use compare::{Standing, compare};
pub use curve::{Axis, Curve, curves};
pub use domain::Domain;
pub use fit::Fit;
pub use generalise::{NoMacro, Operational, generalise};
pub use minimum::{Choice, Minimum, stop_at_min};
pub use statistics::Estimate;
pub use store::{Kind, Store};
pub use trials::{Crew, Experiment, Random, random};
pub use utility::{Utility, utilities};
pub use workload::{Query, Sampling, Tally, share};
