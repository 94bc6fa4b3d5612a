//! Plots as SVG, with their confidence intervals.

use plotters::coord::Shift;
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::{Bars, Plot};
use crate::learn::Estimate;
use crate::repl::Failure;

/// Okabe and Ito's colours, which stay apart for colour-blind readers.
const COLOURS: [RGBColor; 6] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
];
const INK: RGBColor = RGBColor(40, 40, 40);
const GREY: RGBColor = RGBColor(110, 110, 110);
const GRID: RGBColor = RGBColor(232, 232, 232);
const WIDTH: u32 = 760;
const HEADING: u32 = 62;
const LINE: u32 = 20;

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

impl Plot {
    pub fn svg(&self) -> Result<String, Failure> {
        let legend = LINE * (self.series.len() as u32 + 1) + 12;
        page(&self.title, &self.about, 340 + legend, |area| {
            let (chart, key) = area.split_vertically(340);
            self.draw_chart(&chart)?;
            let entries =
                self.series.iter().zip(COLOURS.iter().cycle()).map(|(series, &colour)| (self.summary(series), colour));
            let baseline = format!(
                "{}: {:.0}. Bands are 95% confidence intervals; dots mark minima.",
                self.baseline,
                self.start()
            );
            for ((text, colour), row) in entries.chain([(baseline, GREY)]).zip(0..) {
                let y = 10 + row * LINE as i32;
                let dash = if colour == GREY { 5 } else { 24 };
                key.draw(&DashedPathElement::new([(84, y), (108, y)], dash, 4, colour.stroke_width(2)))?;
                key.draw(&Text::new(text, (116, y), font(15, INK).pos(Pos::new(HPos::Left, VPos::Center))))?;
            }
            Ok(())
        })
    }

    fn draw_chart(&self, area: &Area) -> Drawn {
        let (span, end) = (self.span(|point| [point.low, point.high]), self.last_step());
        let room = (span.end - span.start) / 20.0;
        let mut chart =
            (ChartBuilder::on(area).margin(12).margin_right(28).x_label_area_size(42).y_label_area_size(72))
                .build_cartesian_2d(0..end, (span.start - room).max(0.0)..span.end + room)?;
        (chart.configure_mesh().light_line_style(TRANSPARENT).bold_line_style(GRID).axis_style(GREY).y_labels(8))
            .y_label_formatter(&|&matches| format!("{}", (matches * 100.0).round() / 100.0))
            .label_style(font(15, INK))
            .x_desc(format!("{}s", self.step))
            .y_desc("matches of the test queries")
            .draw()?;
        let coloured = || self.series.iter().zip(COLOURS.iter().cycle());
        for (series, colour) in coloured() {
            let edge = |part: fn(&Estimate) -> f64| series.points.iter().map(part).enumerate();
            let band: Vec<_> = edge(|point| point.high).chain(edge(|point| point.low).rev()).collect();
            chart.draw_series([Polygon::new(band, colour.mix(0.15))])?;
        }
        chart.draw_series(DashedLineSeries::new(
            [(0, self.start()), (end, self.start())],
            6,
            5,
            GREY.stroke_width(1),
        ))?;
        for (series, colour) in coloured() {
            let means = series.points.iter().map(|point| point.mean).enumerate();
            chart.draw_series(LineSeries::new(means, colour.stroke_width(2)))?;
            chart.draw_series([Circle::new(
                (series.minimum, series.points[series.minimum].mean),
                5,
                colour.filled(),
            )])?;
        }
        Ok(())
    }
}

impl Bars {
    pub fn svg(&self) -> Result<String, Failure> {
        let count = self.bars.len();
        page(&self.title, &self.about, 60 + 34 * count as u32, |area| {
            let margin = 30 + 7 * self.bars.iter().map(|bar| bar.0.len()).max().unwrap_or(0) as u32;
            let mut chart = (ChartBuilder::on(area).margin_left(margin).margin_right(28).x_label_area_size(52))
                .build_cartesian_2d(0.0..1.1 * self.extent(), -(count as f64) + 0.4..0.6)?;
            (chart
                .configure_mesh()
                .disable_y_mesh()
                .light_line_style(TRANSPARENT)
                .bold_line_style(GRID)
                .axis_style(GREY))
            .label_style(font(15, INK))
            .x_desc("test matches over those with no learning, with 95% confidence intervals")
            .draw()?;
            let ends = [(1.0, 0.6), (1.0, 0.4 - count as f64)];
            for ((label, ratio), y) in self.bars.iter().zip((0..).map(|row| -f64::from(row))) {
                let colour = COLOURS[usize::from(ratio.mean > 1.0)];
                chart
                    .draw_series([Rectangle::new([(0.0, y - 0.3), (ratio.mean, y + 0.3)], colour.mix(0.6).filled())])?;
                chart.draw_series([ErrorBar::new_horizontal(y, ratio.low, ratio.mean, ratio.high, INK.filled(), 6)])?;
                let (left, right) = (chart.backend_coord(&(0.0, y)), chart.backend_coord(&(1.1 * self.extent(), y)));
                let (style, y) = (font(15, INK).pos(Pos::new(HPos::Right, VPos::Center)), left.1 - HEADING as i32);
                area.draw(&Text::new(label.as_str(), (left.0 - 8, y), style.clone()))?;
                area.draw(&Text::new(format!("{:.2}", ratio.mean), (right.0, y), style))?;
            }
            chart.draw_series(DashedLineSeries::new(ends, 6, 5, INK.stroke_width(1))).map(drop)
        })
    }
}

/// A white page with a heading, and `height` below that for `draw`.
fn page(title: &str, about: &str, height: u32, draw: impl FnOnce(&Area) -> Drawn) -> Result<String, Failure> {
    // XML cannot hold these, even escaped.
    let is_unfit = |character: char| character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}');
    let [title, about] = [title, about].map(|text| text.replace(is_unfit, "\u{fffd}"));
    let mut text = String::new();
    let drawn = (|| {
        let page = SVGBackend::with_string(&mut text, (WIDTH, HEADING + height)).into_drawing_area();
        page.fill(&WHITE)?;
        page.draw(&Text::new(title, (20, 14), font(21, INK)))?;
        page.draw(&Text::new(about, (20, 40), font(14, GREY)))?;
        draw(&page.split_vertically(HEADING).1)?;
        page.present()
    })();
    drawn.map(|()| text).map_err(|error| Failure::new(format!("cannot draw the plot: {error}")))
}

fn font(size: u32, colour: RGBColor) -> TextStyle<'static> {
    ("sans-serif", size).into_font().color(&colour)
}
