//! Small multiples with a labelled row for each item: intervals or boxes.

use super::{MARGIN, PAGE_HEIGHT, Plot, columns, draw_title, even_pieces, title_height};
use crate::draw::{Anchor, Canvas, Font, Scale, Stroke, Style};

const GAP: f64 = 10.0;
const AXIS: f64 = 15.0;
const MAX_ROWS: usize = 60;

pub struct Strips {
    pub rows: Vec<String>,
    pub panels: Vec<StripPanel>,
    pub axis: String,
    /// A value to draw a line at.
    pub reference: Option<f64>,
}

pub struct StripPanel {
    pub title: String,
    pub scale: Scale,
    /// One for each row.
    pub marks: Vec<(Mark, Style)>,
}

#[derive(Debug, Clone, Copy)]
pub enum Mark {
    Missing,
    Interval {
        low: f64,
        value: f64,
        high: f64,
    },
    /// The whiskers' ends, the quartiles and the median, in order.
    Box([f64; 5]),
}

impl Plot for Strips {
    fn sheets(&self, width: f64) -> Vec<Canvas> {
        let left = Font::LABEL.widest(&self.rows).min(0.45 * width) + 6.0;
        let across = columns(self.panels.len(), width - left - MARGIN + GAP, 78.0 + GAP);
        let panel_width = (width - left - MARGIN + GAP) / across as f64 - GAP;
        let title = title_height(self.panels.iter().map(|it| it.title.as_str()), panel_width);
        let rows_on_sheet = even_pieces(self.rows.len(), MAX_ROWS);
        let band = title + rows_on_sheet as f64 * Font::LINE + AXIS;
        let down =
            even_pieces(self.panels.len().div_ceil(across), ((PAGE_HEIGHT - 20.0) / band) as usize);

        let mut sheets = Vec::new();
        for panels in self.panels.chunks(across * down) {
            for (piece, rows) in self.rows.chunks(rows_on_sheet).enumerate() {
                let (mut canvas, mut top) = (Canvas::new(width), 0.0);
                for panels in panels.chunks(across) {
                    top += title;
                    for (row, name) in rows.iter().enumerate() {
                        canvas.label(
                            (left - 4.0, row_middle(top, row)),
                            name,
                            Font::LABEL.anchored(Anchor::End),
                            left - 6.0,
                        );
                    }
                    for (column, panel) in panels.iter().enumerate() {
                        let start = left + column as f64 * (panel_width + GAP);
                        let marks = &panel.marks[piece * rows_on_sheet..][..rows.len()];
                        self.draw_panel(
                            &mut canvas,
                            panel,
                            marks,
                            (start, start + panel_width),
                            top,
                        );
                    }
                    top += rows.len() as f64 * Font::LINE + AXIS;
                }
                let room = width - left - MARGIN;
                canvas.height =
                    canvas.paragraph((left + room / 2.0, top - 2.0), &self.axis, room) + 2.0;
                sheets.push(canvas);
            }
        }
        sheets
    }
}

fn row_middle(top: f64, row: usize) -> f64 {
    top + (row as f64 + 0.5) * Font::LINE
}

impl Strips {
    fn draw_panel(
        &self,
        canvas: &mut Canvas,
        panel: &StripPanel,
        marks: &[(Mark, Style)],
        (left, right): (f64, f64),
        top: f64,
    ) {
        let (scale, bottom) =
            (panel.scale.across(left, right), top + marks.len() as f64 * Font::LINE);
        draw_title(canvas, &panel.title, (left, right), top);
        for y in (0..marks.len()).step_by(2).map(|row| row_middle(top, row)) {
            canvas.rectangle(
                (left, y - Font::LINE / 2.0),
                (right, y + Font::LINE / 2.0),
                "#f4f4f4",
                1.0,
            );
        }
        scale.draw_x(canvas, top, bottom);
        if let Some(x) = self.reference.map(|value| scale.at(value)) {
            canvas.line(&[(x, top), (x, bottom)], Stroke::GUIDE);
        }
        for (row, &(mark, style)) in marks.iter().enumerate() {
            let (y, colour) = (row_middle(top, row), style.stroke.colour);
            match mark {
                Mark::Missing => canvas.text((left.midpoint(right), y), "no value", Font::TICK),
                Mark::Box([_, _, value, ..]) | Mark::Interval { value, .. }
                    if !scale.holds(value) =>
                {
                    let shown = scale.label(format!("{value:.2e}").parse().unwrap_or(value));
                    let (text, x, anchor) = match scale.at(value) > left.midpoint(right) {
                        true => (format!("{shown} →"), right, Anchor::End),
                        false => (format!("← {shown}"), left, Anchor::Start),
                    };
                    canvas.text((x, y), &text, Font { size: 6.0, anchor, ..Font::TICK });
                }
                Mark::Interval { low, value, high } => {
                    canvas.line(
                        &[(scale.at(low), y), (scale.at(high), y)],
                        Stroke::solid(colour, 1.0),
                    );
                    canvas.marker((scale.at(value), y), style);
                }
                Mark::Box(values) => {
                    let [low, first, median, third, high] = values.map(|value| scale.at(value));
                    canvas.line(&[(low, y), (high, y)], Stroke::solid(colour, 0.7));
                    canvas.rectangle((first, y - 2.4), (third, y + 2.4), colour, 0.5);
                    canvas
                        .line(&[(median, y - 3.0), (median, y + 3.0)], Stroke::solid(colour, 1.0));
                }
            }
        }
    }
}
