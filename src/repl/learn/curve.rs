//! `:curve`.

use clap::{Parser, ValueEnum};
use serde_json::{Value, json};

use super::options::Trials;
use super::plot::{Plot, Series};
use crate::learn::methods::Method;
use crate::learn::{self, Axis, Estimate, curves};
use crate::repl::{Command, Failure, Outcome, Reply, Session, table};

/// Plot the cost of test queries against the amount of training
#[derive(Parser)]
#[command(name = "curve")]
pub struct Curve {
    /// What to count along the bottom
    #[arg(long, default_value = "examples")]
    by: By,
    /// The ways of deciding what to keep, with commas between them
    #[arg(long, value_name = "M,..", value_delimiter = ',', default_value = "keep-all")]
    method: Vec<Method>,
    #[command(flatten)]
    trials: Trials,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum By {
    Examples,
    Rules,
}

impl Command for Curve {
    fn run(self, session: &mut Session) -> Outcome {
        let (axis, step, column) = match self.by {
            By::Examples => (Axis::Examples, "example", "examples"),
            By::Rules if self.method == [Method::KeepAll] => (Axis::Rules, "control rule", "rules"),
            By::Rules => return Err(Failure::new("--by rules keeps every rule, so it goes with no other --method")),
        };
        let wanted = self.trials.series(&self.method);
        let (curves, caption) = self.trials.run(session, |experiment, crew| curves(experiment, &wanted, axis, crew))?;
        let label = |curve: &learn::Curve| match self.method[..] {
            [Method::KeepAll] => curve.kind.name().to_owned(),
            _ => self.trials.label(curve.method, curve.kind),
        };
        let series = |curve: &learn::Curve| Series {
            label: label(curve),
            points: curve.points.clone(),
            minimum: curve.minimum(),
        };
        let unproved: String = curves.iter().map(|curve| caption.unproved(&label(curve), curve.unproved)).collect();
        let baseline = if self.trials.warm { "the present store" } else { "no learning" };
        let series = curves.iter().map(series).collect();
        let plot = Plot { title: caption.title, about: caption.trials, step, baseline, series };

        let mut text = plot.text(session.width()) + &unproved;
        if let Some(out) = &self.trials.out {
            let headings = ["method", "kind", column, "matches", "low", "high"];
            let content = if out.is_svg { plot.svg()? } else { table::csv(&headings, curves.iter().flat_map(rows))? };
            out.write(session, &content, &mut text)?;
        }
        Ok(Reply::ok(text).with("curves", curves.iter().map(as_json).collect::<Value>()))
    }
}

fn rows(curve: &learn::Curve) -> impl Iterator<Item = Vec<String>> {
    curve.points.iter().enumerate().map(|(place, point)| {
        let names = [curve.method.name().to_owned(), curve.kind.name().to_owned(), place.to_string()];
        names.into_iter().chain([point.mean, point.low, point.high].map(|matches| format!("{matches:.3}"))).collect()
    })
}

fn as_json(curve: &learn::Curve) -> Value {
    let each = |part: fn(&Estimate) -> f64| curve.points.iter().map(part).collect::<Value>();
    json!({
        "kind": curve.kind.name(),
        "method": curve.method.name(),
        "matches": each(|point| point.mean),
        "minimum": curve.minimum(),
        "low": each(|point| point.low),
        "high": each(|point| point.high),
        "unproved": curve.unproved,
    })
}
