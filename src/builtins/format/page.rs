//! Text with column stops.

use crate::world::Position;

pub struct Page {
    pub text: String,
    /// The byte and the column of the last stop, or of the start.
    stop: (usize, usize),
    /// The column that a relative stop counts from, while no line has ended since.
    anchor: usize,
    /// The places since the last stop that take padding, each with its character.
    fills: Vec<(usize, char)>,
}

impl Page {
    pub fn new(column: usize) -> Page {
        Page { text: String::with_capacity(128), stop: (0, column), anchor: 0, fills: Vec::new() }
    }

    /// The present column, after forgetting the stops and fills of earlier lines.
    fn column(&mut self) -> usize {
        if let Some(end) = self.text[self.stop.0..].rfind('\n') {
            (self.stop, self.anchor) = ((self.stop.0 + end + 1, 0), 0);
            self.fills.retain(|&(at, _)| at >= self.stop.0);
        }
        let mut position = Position { column: self.stop.1, ..Position::default() };
        self.text[self.stop.0..].chars().for_each(|character| position.pass(character));
        position.column
    }

    pub fn start_line(&mut self) {
        if self.column() > 0 {
            self.text.push('\n');
        }
    }

    pub fn fill_here(&mut self, fill: char) {
        self.fills.push((self.text.len(), fill));
    }

    pub fn stop_after(&mut self, width: usize) {
        self.column();
        self.stop_at(Some(self.anchor + width));
    }

    /// Pads the text since the last stop so that it ends at `target`. Without fills the padding goes on the right.
    pub fn stop_at(&mut self, target: Option<usize>) {
        let column = self.column();
        let target = target.unwrap_or(column);
        if self.fills.is_empty() {
            self.fill_here(' ');
        }
        let (padding, places) = (target.saturating_sub(column), self.fills.len());
        for (from_last, (at, fill)) in self.fills.drain(..).rev().enumerate() {
            let share = padding / places + usize::from(from_last < padding % places);
            self.text.insert_str(at, &fill.encode_utf8(&mut [0; 4]).repeat(share));
        }
        (self.stop, self.anchor) = ((self.text.len(), column.max(target)), column.max(target));
    }
}
