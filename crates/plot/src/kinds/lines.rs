//! Lines in one panel or many, over one legend.

use std::ops::Range;

use gridsweep_stats::Interval;

use super::dodging::dodges;
use crate::draw::{Axis, Canvas, Font, Frame, Point, Stroke, staircase};
use crate::layout::{columns, draw_legend, draw_title, draw_y_label, even_pieces, title_height};
use crate::{Format, Named, Plot};

/// More lines than this go on further sheets, with the same axes.
const MAX_LINES: usize = 24;
/// More lines than this crowd a narrow panel.
const MOST_LINES_IN_COLUMN: usize = 8;
/// The least width of a panel, in ems.
const LEAST_PANEL_WIDTH: f64 = 12.5;
/// How far the cap of an error bar reaches to either side.
const CAP: f64 = 1.6;

/// A grid of panels that show the same series.
pub struct Lines {
    /// The series.
    pub legend: Vec<Named>,
    /// Row by row.
    pub panels: Vec<LinePanel>,
    /// What x is, in every panel.
    pub x_label: String,
    /// What y is, in every panel.
    pub y_label: String,
    /// How points are joined and marked.
    pub trace: Trace,
    /// A y to draw a line at.
    pub reference: Option<f64>,
}

/// One panel of [`Lines`].
pub struct LinePanel {
    /// The title above the panel, which may be empty.
    pub title: String,
    /// The axis along the bottom.
    pub x: Axis,
    /// The axis up the side.
    pub y: Axis,
    /// One for each entry of the legend.
    pub lines: Vec<Line>,
}

/// One series in one panel.
#[derive(Debug, Clone, Default)]
pub struct Line {
    /// By rising x.
    pub points: Vec<Point>,
    /// The error bars, which need not be given for every point.
    pub error_bars: Vec<ErrorBar>,
}

/// An upright bar that shows how uncertain a y is.
#[derive(Debug, Clone, Copy)]
pub struct ErrorBar {
    /// Where it stands.
    pub x: f64,
    /// What it spans.
    pub y: Interval,
}

/// How a line's points are joined and marked.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Trace {
    /// Straight pieces, with a marker on each point.
    Measured,
    /// Straight pieces with only a few markers, for lines with too many points to mark them all.
    Dense,
    /// Each value holds until the next, and the last to the end of the axis.
    Steps,
    /// Markers alone, on points in any order.
    Dots,
}

impl Line {
    /// A line with no error bars.
    pub fn through(points: Vec<Point>) -> Self {
        Self { points, error_bars: Vec::new() }
    }

    /// The x of every point of every line.
    pub fn xs(lines: &[Self]) -> Vec<f64> {
        lines.iter().flat_map(|line| &line.points).map(|&(x, _)| x).collect()
    }

    /// The y of every point of every line.
    pub fn ys(lines: &[Self]) -> Vec<f64> {
        lines.iter().flat_map(|line| &line.points).map(|&(_, y)| y).collect()
    }

    /// Both ends of every error bar of every line.
    pub fn bar_ends(lines: &[Self]) -> Vec<f64> {
        let bars = lines.iter().flat_map(|line| &line.error_bars);
        bars.flat_map(|bar| [bar.y.low, bar.y.high]).collect()
    }
}

/// The measures that all sheets of a plot share.
struct LinesLayout {
    /// How many panels go side by side.
    across: usize,
    title_height: f64,
    panel_height: f64,
    row_height: f64,
    /// The room to the left of a panel for its ticks' labels.
    y_margin: f64,
    /// Whether all panels have one y axis, which is then labelled only on the left.
    shares_y: bool,
}

impl LinesLayout {
    fn new(Lines { panels, legend, .. }: &Lines, format: &Format) -> Self {
        let font = format.font;
        let room = format.width - 5.0 * font.size;
        // Many lines need more room, and a few panels can have it.
        let is_crowded = legend.len() > MOST_LINES_IN_COLUMN && panels.len() <= 4;
        let least_width = LEAST_PANEL_WIDTH * font.size * if is_crowded { 1.4 } else { 1.0 };
        let across = columns(panels.len(), room, least_width);
        let cell_width = room / across as f64;
        let fitting_height = (0.68 * cell_width).clamp(11.0 * font.size, 24.0 * font.size);
        let panel_height =
            (format.at_most_half_a_page(fitting_height) * format.stretch).max(4.0 * font.size);
        let titles = panels.iter().map(|panel| panel.title.as_str());
        let title_height = title_height(font, titles, cell_width - 4.0 * font.size);
        let y_margins = panels.iter().map(|it| it.y.across(panel_height, 0.0).y_margin(font));
        Self {
            across,
            title_height,
            panel_height,
            row_height: title_height + panel_height + Axis::x_margin(font) + 2.0,
            y_margin: y_margins.fold(0.0, f64::max),
            shares_y: panels.iter().all(|panel| panel.y == panels[0].y),
        }
    }
}

impl Plot for Lines {
    fn wanted_width(&self, font: Font) -> f64 {
        let across =
            if self.legend.len() > MOST_LINES_IN_COLUMN { 3 } else { self.panels.len().min(3) };
        (LEAST_PANEL_WIDTH * across as f64 + 5.0) * font.size
    }

    fn sheets(&self, format: &Format) -> Vec<Canvas> {
        let grid = LinesLayout::new(self, format);
        let series = self.legend.len();
        let series_on_sheet = even_pieces(series, MAX_LINES);
        let first_legend = &self.legend[..series_on_sheet.min(series)];
        let footer_height = draw_legend(&mut format.canvas(), first_legend, 25.0, true);
        let most_rows = ((format.page_height - footer_height) / grid.row_height) as usize;
        let rows_on_sheet = even_pieces(self.panels.len().div_ceil(grid.across), most_rows);

        let mut sheets = Vec::new();
        for panels in self.panels.chunks(grid.across * rows_on_sheet) {
            for first in (0..series).step_by(series_on_sheet) {
                let mut canvas = format.canvas();
                self.draw_sheet(
                    &mut canvas,
                    &grid,
                    panels,
                    first..series.min(first + series_on_sheet),
                );
                sheets.push(canvas);
            }
        }
        sheets
    }
}

impl Lines {
    /// Draws some of the series in some of the panels.
    fn draw_sheet(
        &self,
        canvas: &mut Canvas,
        grid: &LinesLayout,
        panels: &[LinePanel],
        series: Range<usize>,
    ) {
        let font = canvas.font;
        let bottom = panels.len().div_ceil(grid.across) as f64 * grid.row_height;
        let label_top = (grid.title_height - Axis::x_margin(font)).max(1.0);
        let left = draw_y_label(canvas, &self.y_label, label_top, bottom - 3.0) + grid.y_margin;
        let right = canvas.width - Axis::END_MARGIN;
        let gap =
            if grid.shares_y { 2.0 * Axis::END_MARGIN } else { grid.y_margin + Axis::END_MARGIN };
        let step = (right - left + gap) / grid.across as f64;
        for (at, panel) in panels.iter().enumerate() {
            let column = at % grid.across;
            let left = left + column as f64 * step;
            let top = (at / grid.across) as f64 * grid.row_height + grid.title_height;
            let frame =
                Frame { left, right: left + step - gap, top, bottom: top + grid.panel_height };
            // A title may reach a little past its panel.
            let title_frame = Frame { left: frame.left - 5.0, right: frame.right + 5.0, ..frame };
            draw_title(canvas, &panel.title, title_frame, font);
            let y_axis = panel.y.across(frame.bottom, frame.top);
            y_axis.draw_y(canvas, frame, column == 0 || !grid.shares_y);
            self.draw_panel(canvas, panel, series.clone(), frame);
        }
        let end =
            canvas.paragraph((left.midpoint(right), bottom - 2.0), &self.x_label, right - left);
        canvas.height =
            draw_legend(canvas, &self.legend[series], end + 4.0, self.trace != Trace::Dots) + 2.0;
    }

    fn draw_panel(
        &self,
        canvas: &mut Canvas,
        panel: &LinePanel,
        series: Range<usize>,
        frame: Frame,
    ) {
        let x_axis = panel.x.across(frame.left, frame.right);
        let y_axis = panel.y.across(frame.bottom, frame.top);
        let on_sheet = |(x, y): Point| (x_axis.at(x), y_axis.at(y));
        x_axis.draw_x(canvas, frame.top, frame.bottom);
        if let Some(reference) = self.reference {
            let y = y_axis.at(reference);
            canvas.clipped_line(&[(frame.left, y), (frame.right, y)], Stroke::GUIDE, frame);
        }
        // The emphasized line is drawn last, so that nothing covers it.
        let mut order: Vec<usize> = series.clone().collect();
        order.sort_by_key(|&at| self.legend[at].style.is_emphasized());
        let courses: Vec<Vec<Point>> = order
            .iter()
            .map(|&at| panel.lines[at].points.iter().copied().map(on_sheet).collect())
            .collect();
        let dodges = dodges(&courses, self.trace);
        for ((at, mut points), dodge) in order.into_iter().zip(courses).zip(dodges) {
            let style = self.legend[at].style;
            for bar in &panel.lines[at].error_bars {
                let ends =
                    [bar.y.low, bar.y.high].map(|y| (x_axis.at(bar.x) + dodge.shift, y_axis.at(y)));
                canvas.clipped_line(&ends, style.solid(0.7), frame);
                for (x, y) in ends {
                    canvas.clipped_line(&[(x - CAP, y), (x + CAP, y)], style.solid(0.7), frame);
                }
            }
            if self.trace == Trace::Steps {
                let end = points.last().map_or(frame.right, |&(x, _)| x.max(frame.right));
                points = staircase(&points, end);
            }
            if self.trace != Trace::Dots {
                let stroke = style.stroke();
                let stroke = Stroke { width: stroke.width + dodge.widening, ..stroke };
                canvas.clipped_line(&points, stroke, frame);
            }
            let phase = (at - series.start) as f64 / series.len() as f64;
            for (x, y) in self.marked_points(points, phase, frame) {
                canvas.marker((x + dodge.shift, y), style);
            }
        }
    }

    /// `phase`, from 0 to 1, staggers the markers of lines that run together.
    fn marked_points(&self, mut points: Vec<Point>, phase: f64, frame: Frame) -> Vec<Point> {
        if matches!(self.trace, Trace::Dense | Trace::Steps) && points.len() > 1 {
            points = three_of(&frame.clip(&points).concat(), phase);
        }
        points.retain(|&point| frame.holds_point(point));
        points
    }
}

/// A point in each third of a line whose x never falls.
fn three_of(points: &[Point], phase: f64) -> Vec<Point> {
    let [(first, _), .., (last, _)] = *points else { return points.to_vec() };
    let mut chosen = Vec::new();
    for third in [0.0, 1.0, 2.0] {
        let x = first + (last - first) * (third + 0.05 + 0.9 * phase) / 3.0;
        let next = points.partition_point(|&(other, _)| other < x).clamp(1, points.len() - 1);
        let (x0, y0) = points[next - 1];
        let (x1, y1) = points[next];
        chosen.push((x, if x1 > x0 { y0 + (y1 - y0) * (x - x0) / (x1 - x0) } else { y1 }));
    }
    chosen
}
