//! `:compare`.

use clap::Parser;
use colored::Colorize;
use serde_json::{Map, Value, json};

use super::options::Trials;
use super::plot::Bars;
use crate::learn::methods::Method;
use crate::learn::{Standing, compare};
use crate::repl::{Command, Failure, Outcome, Reply, Session, counted, table};

/// Run every learning method on the same splits
#[derive(Parser)]
#[command(name = "compare")]
pub struct Compare {
    /// Only these methods, with commas between them
    #[arg(long, value_name = "M,..", value_delimiter = ',')]
    method: Vec<Method>,
    #[command(flatten)]
    trials: Trials,
}

impl Command for Compare {
    fn run(self, session: &mut Session) -> Outcome {
        let entrants = self.trials.series(if self.method.is_empty() { Method::ALL } else { &self.method });
        let ((base, standings), caption) =
            self.trials.run(session, |experiment, crew| compare(experiment, &entrants, crew))?;
        let label = |standing: &Standing| self.trials.label(standing.method, standing.kind);
        let about = format!("{}. With no learning the tests take {:.0} matches", caption.trials, base.mean);
        let bars = standings.iter().map(|standing| (label(standing), standing.ratio)).collect();
        let bars = Bars { title: caption.title.clone(), about, bars };

        let headings = ["method", ">test matches", ">ratio", ">training", ">examples", ">rules", ">pays after"];
        let rows: Vec<Vec<String>> = standings.iter().map(|standing| row(label(standing), standing)).collect();
        let mut text = format!("{}\n{}", bars.text(session.width()), table::columns(&headings, &rows));
        text += &format!("{}\n", "± is a 95% interval. Training is in matches; \"pays after\" is in queries.".dimmed());
        for standing in &standings {
            text += &caption.unproved(&label(standing), standing.unproved);
            if standing.undecided > 0 {
                text += &format!(
                    "{} reached --max-samples in {}.\n",
                    label(standing),
                    counted(standing.undecided, "trial")
                );
            }
        }
        let records: Vec<Map<String, Value>> = standings.iter().map(record).collect();
        if let Some(out) = &self.trials.out {
            out.write(session, &if out.is_svg { bars.svg()? } else { csv(&records)? }, &mut text)?;
        }
        Ok(Reply::ok(text).with("methods", records).with("no_learning_matches", base.mean))
    }
}

fn row(label: String, standing: &Standing) -> Vec<String> {
    let (test, ratio) = (standing.test_matches, standing.ratio);
    vec![
        label,
        format!("{:.0} ± {:>3.0}", test.mean, test.high - test.mean),
        format!("{:.2} ± {:.2}", ratio.mean, ratio.high - ratio.mean),
        format!("{:.0}", standing.training_matches),
        format!("{:.0}", standing.examples),
        format!("{:.1}", standing.size),
        standing.break_even.map_or("never".to_owned(), |queries| queries.to_string()),
    ]
}

fn record(standing: &Standing) -> Map<String, Value> {
    let fields = [
        ("method", json!(standing.method.name())),
        ("kind", json!(standing.method.has_kinds().then(|| standing.kind.name()))),
        ("ratio", json!(standing.ratio.mean)),
        ("ratio_low", json!(standing.ratio.low)),
        ("ratio_high", json!(standing.ratio.high)),
        ("test_matches", json!(standing.test_matches.mean)),
        ("test_low", json!(standing.test_matches.low)),
        ("test_high", json!(standing.test_matches.high)),
        ("training_matches", json!(standing.training_matches)),
        ("examples", json!(standing.examples)),
        ("rules", json!(standing.size)),
        ("break_even", json!(standing.break_even)),
        ("unproved", json!(standing.unproved)),
        ("undecided", json!(standing.undecided)),
    ];
    fields.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
}

fn csv(records: &[Map<String, Value>]) -> Result<String, Failure> {
    let headings: Vec<&str> = records.iter().take(1).flat_map(|record| record.keys().map(String::as_str)).collect();
    let cell = |value: &Value| match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        number => number.to_string(),
    };
    table::csv(&headings, records.iter().map(|record| record.values().map(cell).collect()))
}
