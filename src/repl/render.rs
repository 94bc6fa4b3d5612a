//! Diagnostics as text for a person.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use crate::diagnostic::{Diagnostic, Location, Severity};

pub fn diagnostic(diagnostic: &Diagnostic, has_colour: bool) -> String {
    let level = if diagnostic.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
    let (title, hint) = (level.primary_title(&diagnostic.message), diagnostic.hint.as_deref());
    let notes = diagnostic.notes.iter().map(String::as_str);
    let groups = match diagnostic.location.as_deref() {
        Some(Location { file, line, column, line_text, .. }) if line_text.is_empty() => {
            let place = title.element(Origin::path(file).line(*line).char_column(*column));
            vec![
                place
                    .elements(hint.map(|hint| Level::HELP.message(hint)))
                    .elements(notes.map(|note| Level::NOTE.message(note))),
            ]
        }
        Some(location) => {
            let mark = AnnotationKind::Primary.span(location.span.clone()).label(hint);
            let line = Snippet::source(&location.line_text).path(&location.file).line_start(location.line);
            vec![title.element(line.annotation(mark)).elements(notes.map(|note| Level::NOTE.message(note)))]
        }
        None => {
            let help = hint.map(|hint| Level::HELP.primary_title(hint));
            let titles = [title].into_iter().chain(help).chain(notes.map(|note| Level::NOTE.primary_title(note)));
            titles.map(Group::with_title).collect()
        }
    };
    let renderer = if has_colour { Renderer::styled() } else { Renderer::plain() };
    groups.into_iter().map(|group| renderer.render(&[group])).collect::<Vec<_>>().join("\n")
}

pub fn remark(text: &str, has_colour: bool) -> String {
    console::style(format!("% {text}")).dim().force_styling(has_colour).to_string()
}
