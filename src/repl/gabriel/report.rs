//! Strategies, proofs and distances, for a person and as JSON.

use colored::Colorize;
use serde_json::{Value, json};

use super::{Workshop, no_strategy};
use crate::gabriel::notation::write_rule;
use crate::gabriel::{self, Assessment, Ending, Histogram, Method, Notebook, Strategy, Trial, Usage, Verdict, assess};
use crate::repl::{Failure, Outcome, Reply, counted};

/// The rules that a terminal shows, and the realizations of a failing line that are drawn.
const SHOWN_RULES: usize = 30;
const SHOWN_LEGS: usize = 4;

const BAR_WIDTH: usize = 40;

impl Workshop<'_> {
    pub(super) fn verify(&mut self) -> Outcome {
        let strategy = self.notebook()?.ok_or_else(no_strategy)?.strategy;
        let assessment = self.assess(&strategy)?;
        self.report(&strategy, &assessment)
    }

    /// A verification, with what it says about the learning.
    pub(super) fn report_learned(&mut self, Notebook { strategy, settings, .. }: &Notebook) -> Outcome {
        let assessment = self.assess(strategy)?;
        let mut reply = self.report(strategy, &assessment)?.with("method", settings.method.name());
        let Assessment::Proof(verdict) = assessment else { return Ok(reply) };
        if verdict.is_mostly_search() {
            reply.text += "\nNo strategy was found: plain search decides most of the states.";
        } else if strategy.rules.is_empty() {
            reply.text += "\nNo strategy was found: no rule adds to what plain search proves.";
        }
        if let Some(twins) = (settings.method == Method::Proved).then(|| verdict.twins(self.space.graph())).flatten() {
            let pair = [twins.unproved, twins.other];
            let captions = pair.map(|state| {
                self.space.graph().distance(state).map_or("cannot be won".to_owned(), |moves| format!("won in {moves}"))
            });
            let states = pair.map(|state| self.state_of(state));
            reply.text += &format!(
                "\n\nThe attributes cannot tell {} from others at another distance, so a new attribute may help.\nBoth of these have {}:\n{}",
                counted(twins.count, "unproved state"),
                self.attributes_of(twins.unproved),
                self.gallery(captions.iter().map(String::as_str).zip(states.iter().map(|state| &**state)))?,
            );
            reply = reply.with("indistinguishable", pair.map(|state| self.space.write(state)).to_vec());
        }
        Ok(reply)
    }

    pub(super) fn assess(&mut self, strategy: &Strategy) -> Result<Assessment, Failure> {
        let seed = self.session.seed;
        self.run(|space| assess(space, strategy, seed))
    }

    fn report(&mut self, strategy: &Strategy, assessment: &Assessment) -> Outcome {
        let mut text = format!("{}\n{}", self.rules_table(strategy, assessment), summary(assessment));
        let mut failing = Value::Null;
        if let Some(failure) = assessment.failure() {
            text += &format!("\n\n{}", self.failing_line(strategy, failure)?);
            let later = failure.legs.iter().flat_map(|leg| &leg.line[1..]);
            let states: Vec<String> =
                [&failure.start].into_iter().chain(later).map(|&state| self.space.write(state)).collect();
            failing = json!({ "states": states, "ending": ending_name(failure.ending) });
        }
        let reply =
            Reply::ok(text).with("rules", self.rules_json(strategy, Some(assessment))).with("depth", strategy.depth);
        let reply = match assessment {
            Assessment::Proof(verdict) => reply
                .with("states", verdict.states)
                .with("proved", verdict.proved)
                .with("mean_length", verdict.mean_length)
                .with("max_length", verdict.max_length)
                .with("optimal_mean_length", verdict.optimal_mean_length),
            Assessment::Samples(Trial { games, solved, mean_length, max_length, .. }) => {
                let unknown = ["states", "proved", "mean_length", "max_length", "optimal_mean_length"];
                let samples =
                    json!({ "games": games, "solved": solved, "mean_length": mean_length, "max_length": max_length });
                unknown.into_iter().fold(reply, |reply, key| reply.with(key, Value::Null)).with("samples", samples)
            }
        };
        Ok(reply.with("search_share", share(assessment, 0)).with("failure", failing))
    }

    pub(super) fn rules_json(&self, strategy: &Strategy, assessment: Option<&Assessment>) -> Value {
        let attributes = self.space.graph().attributes();
        let rule = |(number, rule): (usize, &gabriel::Rule)| {
            json!({
                "text": rule.text(attributes),
                "fact": write_rule(attributes, rule),
                "share": assessment.map(|assessment| share(assessment, number)),
                "usual_depth": assessment.map(|assessment| assessment.usage()[number].usual_depth),
            })
        };
        (1..).zip(&strategy.rules).map(rule).collect()
    }

    /// A rule as a person would read it. Rule 0 is plain search.
    pub(super) fn rule_text(&self, strategy: &Strategy, number: usize) -> String {
        match number.checked_sub(1) {
            Some(index) => strategy.rules[index].text(self.space.graph().attributes()),
            None => format!("win outright, if that takes at most {}", counted(strategy.depth, "move")),
        }
    }

    fn rules_table(&self, strategy: &Strategy, assessment: &Assessment) -> String {
        let heading = format!("Play for the first goal that you can force within {}:", counted(strategy.depth, "move"));
        let of = if matches!(assessment, Assessment::Proof(_)) { "states" } else { "uses" };
        let mut text = format!("{heading}\n{}\n", format!("  rule  {of:>6}  depth").dimmed());
        let shown = if self.session.is_interactive() { SHOWN_RULES } else { usize::MAX };
        for (number, &Usage { states, usual_depth }) in assessment.usage().iter().enumerate() {
            if number > shown {
                return text
                    + &format!("  and {} more, which :gabriel save FILE writes out\n", strategy.rules.len() - shown);
            }
            let depth = if states == 0 { "-".to_owned() } else { usual_depth.to_string() };
            let rule = self.rule_text(strategy, number);
            let rule = if number == 0 { rule.normal() } else { rule.bold() };
            text += &format!("  {number:>4}  {:>6}  {depth:>5}  {rule}\n", percent(share(assessment, number)));
        }
        text
    }

    fn failing_line(&mut self, strategy: &Strategy, failure: &gabriel::Failure) -> Result<String, Failure> {
        let mut text = format!("A failing line, from {}:\n", self.space.write(failure.start));
        let (hidden, shown) = failure.legs.split_at(failure.legs.len().saturating_sub(SHOWN_LEGS));
        let mut state = self.state_of(shown.first().map_or(failure.start, |leg| leg.line[0]));
        if !hidden.is_empty() {
            text += &format!("After {} achieved:\n", counted(hidden.len(), "goal"));
        }
        if shown.is_empty() {
            text += &self.board(&state)?;
        }
        for leg in shown {
            let moves = self.space.replay(&state, &leg.line)?;
            text +=
                &format!("Rule {}: {}\n{}", leg.rule, self.rule_text(strategy, leg.rule), self.moves(&state, &moves)?);
            state = moves.into_iter().last().map_or(state, |last| last.next);
        }
        let end = failure.legs.last().and_then(|leg| leg.line.last()).map_or(failure.start, |&end| end);
        Ok(match failure.ending {
            Ending::NoRule => format!("{text}{} It has {}.", ending_text(Ending::NoRule), self.attributes_of(end)),
            ending => text + ending_text(ending),
        })
    }

    pub(super) fn distances(&mut self) -> Outcome {
        let (player, opponent) = (self.space.graph().histogram(false)?, self.space.graph().histogram(true)?);
        let two_players = self.space.features().two_players;
        let sides: &[&Histogram] = if two_players { &[&player, &opponent] } else { &[&player] };
        let heading = if two_players { "  moves     player   opponent  (to move)" } else { "  moves     states" };
        let mut text = format!("{}\n", heading.dimmed());
        let count = |side: &Histogram, moves: usize| side.counts.get(moves).copied().unwrap_or(0);
        let most = player.counts.iter().max().map_or(1, |&most| most.max(1));
        for moves in 0..player.counts.len().max(opponent.counts.len()) {
            let cells: String = sides.iter().map(|side| format!("{:>11}", grouped(count(side, moves)))).collect();
            let bar = "▪".repeat((BAR_WIDTH * count(&player, moves)).div_ceil(most));
            text += format!("{moves:>7}{cells}  {bar}").trim_end();
            text += "\n";
        }
        text += &format!(
            "  never{}",
            sides.iter().map(|side| format!("{:>11}", grouped(side.unwinnable))).collect::<String>()
        );
        let reply = Reply::ok(text).with("histogram", player.counts).with("unwinnable", player.unwinnable);
        Ok(if two_players {
            reply.with("opponent_histogram", opponent.counts).with("opponent_draws", opponent.unwinnable)
        } else {
            reply
        })
    }
}

/// What was proved or sampled, and how long play is.
pub(super) fn summary(assessment: &Assessment) -> String {
    match assessment {
        Assessment::Proof(Verdict { states: 0, .. }) => "No state can be won, so there is nothing to prove.".to_owned(),
        Assessment::Proof(verdict @ Verdict { states, proved, mean_length, max_length, optimal_mean_length, .. }) => {
            let (claim, whose) = if verdict.is_complete() {
                (format!("Proved for all {} winnable states.", grouped(*states)).green(), "It")
            } else {
                let part = percent(*proved as f64 / *states as f64);
                (
                    format!("Proved for only {} of {} winnable states ({part}).", grouped(*proved), grouped(*states))
                        .yellow(),
                    "From those it",
                )
            };
            format!(
                "{claim}\n{whose} wins in {mean_length:.1} moves on average and {max_length} at most; best play averages {optimal_mean_length:.1}."
            )
        }
        Assessment::Samples(Trial { games, solved, mean_length, .. }) => {
            let length = if *solved == 0 { String::new() } else { format!(", in {mean_length:.1} moves on average") };
            format!(
                "The space is too large to list, so there is no proof.\nIt won {solved} of {games} sample games{length}."
            )
        }
    }
}

pub(super) fn ending_text(ending: Ending) -> &'static str {
    match ending {
        Ending::Solved => "Solved.",
        Ending::NoRule => "No rule fires in this state.",
        Ending::Lost => "From here no win can be forced.",
        Ending::Loop => "Play has been in this state before, so it can go round for ever.",
    }
}

pub(super) fn ending_name(ending: Ending) -> &'static str {
    match ending {
        Ending::Solved => "solved",
        Ending::NoRule => "no_rule",
        Ending::Lost => "lost",
        Ending::Loop => "loop",
    }
}

fn share(assessment: &Assessment, rule: usize) -> f64 {
    let total = match assessment {
        Assessment::Proof(verdict) => verdict.states,
        Assessment::Samples(trial) => trial.usage.iter().map(|usage| usage.states).sum(),
    };
    assessment.usage()[rule].states as f64 / total.max(1) as f64
}

/// Rounding never makes "a few" look like none, or "nearly all" like all.
fn percent(share: f64) -> String {
    match 100.0 * share {
        percent if percent > 0.0 && percent < 0.1 => "<0.1%".to_owned(),
        percent if percent > 99.9 && percent < 100.0 => ">99.9%".to_owned(),
        percent => format!("{percent:.1}%"),
    }
}

fn grouped(count: usize) -> String {
    indicatif::HumanCount(count as u64).to_string()
}
