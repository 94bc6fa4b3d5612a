//! Rows of text, in columns for a person or as CSV.

use colored::Colorize;
use console::{Alignment, measure_text_width, pad_str};

use crate::repl::Failure;

/// A heading that starts with `>` is that of a column of numbers, which is aligned to the right.
pub fn columns(headings: &[&str], rows: &[Vec<String>]) -> String {
    let titles: Vec<String> =
        headings.iter().map(|heading| heading.trim_start_matches('>').bold().to_string()).collect();
    let lines = || std::iter::once(&titles).chain(rows);
    let width = |column: usize| lines().map(|row| measure_text_width(&row[column])).max().unwrap_or(0);
    let widths: Vec<usize> = (0..headings.len()).map(width).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(headings).zip(&widths).map(|((cell, heading), &width)| {
            pad_str(cell, width, if heading.starts_with('>') { Alignment::Right } else { Alignment::Left }, None)
        });
        format!("{}\n", cells.collect::<Vec<_>>().join("  ").trim_end())
    };
    lines().map(line).collect()
}

pub fn csv(headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> Result<String, Failure> {
    let (mut bytes, failed) = (Vec::new(), |error: csv::Error| Failure::new(format!("cannot make the CSV: {error}")));
    let mut writer = csv::Writer::from_writer(&mut bytes);
    writer.write_record(headings).map_err(failed)?;
    rows.into_iter().try_for_each(|row| writer.write_record(row)).map_err(failed)?;
    drop(writer);
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
