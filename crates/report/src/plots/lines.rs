//! Lines in one panel or many, over one legend.

use super::{
    MARGIN, Named, PAGE_HEIGHT, Plot, columns, draw_legend, draw_title, draw_y_label, even_pieces,
    title_height,
};
use crate::draw::{Canvas, Point, Scale, Stroke, Warp};

/// More lines than this go on further sheets, with the same axes.
const MAX_LINES: usize = 15;
const AXIS: f64 = 16.0;

pub struct Lines {
    pub legend: Vec<Named>,
    pub panels: Vec<LinePanel>,
    pub x_label: String,
    pub y_label: String,
    pub trace: Trace,
}

pub struct LinePanel {
    pub title: String,
    pub x: Scale,
    pub y: Scale,
    /// One for each entry of the legend.
    pub lines: Vec<Line>,
}

#[derive(Debug, Clone, Default)]
pub struct Line {
    pub points: Vec<Point>,
    /// Each x with the ends of its interval.
    pub intervals: Vec<(f64, f64, f64)>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Trace {
    /// A marker on each point.
    Measured,
    /// Too many points for that.
    Dense,
    /// Each value holds until the next, and the last to the end of the axis.
    Steps,
}

impl Line {
    pub fn xs(lines: &[Self]) -> Vec<f64> {
        lines.iter().flat_map(|line| &line.points).map(|point| point.0).collect()
    }

    pub fn ys(lines: &[Self]) -> Vec<f64> {
        lines.iter().flat_map(|line| &line.points).map(|point| point.1).collect()
    }
}

impl LinePanel {
    /// With scales that take in its own points.
    pub fn new(title: String, lines: Vec<Line>, x: Warp, y: Warp) -> Self {
        Self {
            title,
            x: Scale::new(x, Line::xs(&lines)),
            y: Scale::new(y, Line::ys(&lines)),
            lines,
        }
    }
}

impl Plot for Lines {
    fn sheets(&self, width: f64) -> Vec<Canvas> {
        let least_width = if self.panels.len() <= 4 { 200.0 } else { 115.0 };
        let across = columns(self.panels.len(), width - 15.0, least_width);
        let cell = (width - 20.0) / across as f64;
        let height = (0.62 * cell).clamp(75.0, 215.0);
        let title = title_height(self.panels.iter().map(|it| it.title.as_str()), cell - 45.0) + 2.0;
        let lines_on_sheet = even_pieces(self.legend.len(), MAX_LINES);
        let legend = draw_legend(
            &mut Canvas::new(width),
            &self.legend[..lines_on_sheet.min(self.legend.len())],
            0.0,
        );
        let band = title + height + AXIS;
        let down = even_pieces(
            self.panels.len().div_ceil(across),
            ((PAGE_HEIGHT - legend - 25.0) / band) as usize,
        );
        let y_margin =
            self.panels.iter().map(|it| it.y.across(height, 0.0).y_margin()).fold(0.0, f64::max);

        let mut sheets = Vec::new();
        for panels in self.panels.chunks(across * down) {
            for (piece, legend) in self.legend.chunks(lines_on_sheet).enumerate() {
                let mut canvas = Canvas::new(width);
                let bottom = panels.len().div_ceil(across) as f64 * band;
                let edge = draw_y_label(&mut canvas, &self.y_label, title.min(5.0), bottom - 5.0);
                let cell = (width - edge) / across as f64;
                for (at, panel) in panels.iter().enumerate() {
                    let (start, top) =
                        (edge + (at % across) as f64 * cell, (at / across) as f64 * band + title);
                    let (left, right) = (start + y_margin, start + cell - MARGIN);
                    draw_title(
                        &mut canvas,
                        &panel.title,
                        (left.min(right - cell + 35.0), right),
                        top,
                    );
                    let (x, y) = (panel.x.across(left, right), panel.y.across(top + height, top));
                    x.draw_x(&mut canvas, top, top + height);
                    y.draw_y(&mut canvas, left, right);
                    for (order, (line, named)) in
                        panel.lines[piece * lines_on_sheet..].iter().zip(legend).enumerate()
                    {
                        self.draw_line(
                            &mut canvas,
                            line,
                            named,
                            (x, y),
                            order as f64 / legend.len() as f64,
                        );
                    }
                }
                let room = width - edge - y_margin - MARGIN;
                let bottom = canvas.paragraph(
                    (width - MARGIN - room / 2.0, bottom - 3.0),
                    &self.x_label,
                    room,
                );
                canvas.height = draw_legend(&mut canvas, legend, bottom + 4.0) + 2.0;
                sheets.push(canvas);
            }
        }
        sheets
    }
}

impl Lines {
    /// `phase`, from 0 to 1, staggers the markers of lines that run together.
    fn draw_line(
        &self,
        canvas: &mut Canvas,
        line: &Line,
        named: &Named,
        (x, y): (Scale, Scale),
        phase: f64,
    ) {
        let style = named.style;
        for &(at, low, high) in &line.intervals {
            canvas.line(
                &[(x.at(at), y.at(low)), (x.at(at), y.at(high))],
                Stroke::solid(style.stroke.colour, 0.6),
            );
        }
        let mut points: Vec<Point> =
            line.points.iter().map(|point| (x.at(point.0), y.at(point.1))).collect();
        if self.trace == Trace::Steps {
            let ends = points.iter().skip(1).map(|point| point.0).chain([x.at(f64::INFINITY)]);
            points =
                points.iter().zip(ends).flat_map(|(&point, end)| [point, (end, point.1)]).collect();
        }
        canvas.line(&points, style.stroke);
        let markers = if self.trace == Trace::Measured { points } else { spaced(&points, phase) };
        markers.into_iter().for_each(|point| canvas.marker(point, style));
    }
}

/// Three points along a line whose x never falls.
fn spaced(points: &[Point], phase: f64) -> Vec<Point> {
    let [(first, _), .., (last, _)] = *points else { return points.to_vec() };
    let at = |third: f64| {
        let x = first + (last - first) * (third + 0.05 + 0.9 * phase) / 3.0;
        let next = points.partition_point(|point| point.0 < x).clamp(1, points.len() - 1);
        let (a, b) = (points[next - 1], points[next]);
        (x, if b.0 > a.0 { a.1 + (b.1 - a.1) * (x - a.0) / (b.0 - a.0) } else { b.1 })
    };
    [0.0, 1.0, 2.0].map(at).into()
}
