//! Small multiples with a labelled row for each item: intervals or boxes.

use std::ops::Range;

use gridsweep_stats::Interval;
use gridsweep_stats::digits::rounded;

use crate::draw::{Anchor, Axis, Canvas, Colour, Font, Frame, Stroke, Style};
use crate::layout::{columns, draw_title, even_pieces, title_height};
use crate::row_labels::LabelBlock;
use crate::{Format, Plot, RowLabels};

/// The room between two panels.
const GAP: f64 = 2.0 * Axis::END_MARGIN;
/// The room between two bands. A band is one row of panels, side by side.
const BAND_GAP: f64 = 3.0;
/// The least width of a panel, in ems.
const LEAST_PANEL_WIDTH: f64 = 8.5;
/// The shade behind every second row.
const STRIPE: Colour = Colour(0xf4f4f4);

/// A grid of panels that have the same rows.
pub struct Strips {
    /// The rows' names.
    pub rows: RowLabels,
    /// From left to right, and then down.
    pub panels: Vec<StripPanel>,
    /// What the values are.
    pub axis_label: String,
    /// A value to draw a line at.
    pub reference: Option<f64>,
}

/// One panel of [`Strips`].
pub struct StripPanel {
    /// What sets it apart from the other panels.
    pub title: String,
    /// Whether the title is set in bold.
    pub is_emphasized: bool,
    /// The axis of values. A mark beyond either end is drawn as an arrow with its value.
    pub axis: Axis,
    /// One for each row.
    pub marks: Vec<(Mark, Style)>,
}

/// What one row of one panel shows.
#[derive(Debug, Clone, Copy)]
pub enum Mark {
    /// Why there is nothing to draw.
    Words(&'static str),
    /// A dot on a line.
    Estimate {
        /// Where the dot is.
        value: f64,
        /// What the line spans, if there is one.
        interval: Option<Interval>,
    },
    /// A box with whiskers.
    Box(BoxPlot),
}

/// The spread of a sample.
#[derive(Debug, Clone, Copy)]
pub struct BoxPlot {
    /// What the whiskers span.
    pub whiskers: Interval,
    /// What the box spans.
    pub quartiles: Interval,
    /// Where the line across the box is.
    pub median: f64,
}

/// The measures that all sheets of a plot share.
struct StripsLayout<'a> {
    labels: LabelBlock<'a>,
    /// How many panels go side by side.
    across: usize,
    panel_width: f64,
    /// The room above a band of panels, for titles and headings.
    header_height: f64,
    row_height: f64,
}

impl StripsLayout<'_> {
    /// Where the first panel starts.
    fn left(&self) -> f64 {
        1.0 + self.labels.width() + 3.0
    }
}

impl Plot for Strips {
    fn wanted_width(&self, font: Font) -> f64 {
        let panels = self.panels.len().min(3) as f64;
        self.rows.fit(font, f64::MAX).width()
            + (panels + 0.5) * (LEAST_PANEL_WIDTH * font.size + GAP)
    }

    fn sheets(&self, format: &Format) -> Vec<Canvas> {
        let grid = self.grid(format);
        let rows = self.rows.rows.len();
        let room = format.page_height - 3.0 * format.font.line_height();
        let frills = grid.header_height + Axis::x_margin(format.font) + BAND_GAP;
        let rows_on_sheet = even_pieces(rows, ((room - frills) / grid.row_height) as usize);
        let band_height = frills + rows_on_sheet as f64 * grid.row_height;
        let bands = self.panels.len().div_ceil(grid.across);
        let bands_on_sheet = even_pieces(bands, (room / band_height) as usize);

        let mut sheets = Vec::new();
        for panels in self.panels.chunks(grid.across * bands_on_sheet) {
            for first in (0..rows).step_by(rows_on_sheet) {
                let mut canvas = format.canvas();
                self.draw_sheet(&mut canvas, &grid, panels, first..rows.min(first + rows_on_sheet));
                sheets.push(canvas);
            }
        }
        sheets
    }
}

impl Strips {
    fn grid(&self, format: &Format) -> StripsLayout<'_> {
        let font = format.font;
        let labels = self.rows.fit(font, 0.52 * format.width);
        let room = format.width - labels.width() - 4.0 - Axis::END_MARGIN + GAP;
        let across = columns(self.panels.len(), room, LEAST_PANEL_WIDTH * font.size + GAP);
        let panel_width = room / across as f64 - GAP;
        let titles = self.panels.iter().map(|panel| panel.title.as_str());
        StripsLayout {
            across,
            panel_width,
            header_height: title_height(font, titles, panel_width).max(labels.heading_height()),
            row_height: labels.row_height() * format.stretch.max(1.0),
            labels,
        }
    }

    /// Draws some of the rows in some of the panels.
    fn draw_sheet(
        &self,
        canvas: &mut Canvas,
        grid: &StripsLayout,
        panels: &[StripPanel],
        rows: Range<usize>,
    ) {
        let mut end = 0.0;
        for band in panels.chunks(grid.across) {
            let top = end + grid.header_height;
            let bottom = top + rows.len() as f64 * grid.row_height;
            grid.labels.draw(canvas, (1.0, top), rows.clone(), grid.row_height);
            for (column, panel) in band.iter().enumerate() {
                let left = grid.left() + column as f64 * (grid.panel_width + GAP);
                let frame = Frame { left, right: left + grid.panel_width, top, bottom };
                self.draw_panel(canvas, panel, rows.clone(), frame);
            }
            end = bottom + Axis::x_margin(canvas.font) + BAND_GAP;
        }
        let room = canvas.width - grid.left() - Axis::END_MARGIN;
        let label_top = (grid.left() + room / 2.0, end - BAND_GAP);
        canvas.height = canvas.paragraph(label_top, &self.axis_label, room) + 2.0;
    }

    fn draw_panel(
        &self,
        canvas: &mut Canvas,
        panel: &StripPanel,
        rows: Range<usize>,
        frame: Frame,
    ) {
        let axis = panel.axis.across(frame.left, frame.right);
        let row_height = frame.height() / rows.len() as f64;
        let strip = |row: usize| {
            let top = frame.top + row as f64 * row_height;
            Frame { top, bottom: top + row_height, ..frame }
        };
        draw_title(canvas, &panel.title, frame, canvas.font.bold(panel.is_emphasized));
        for row in (0..rows.len()).step_by(2) {
            canvas.rectangle(strip(row), STRIPE);
        }
        axis.draw_x(canvas, frame.top, frame.bottom);
        if let Some(reference) = self.reference {
            let x = axis.at(reference);
            canvas.clipped_line(&[(x, frame.top), (x, frame.bottom)], Stroke::GUIDE, frame);
        }
        for (row, &(mark, style)) in panel.marks[rows].iter().enumerate() {
            draw_mark(canvas, mark, style, &axis, strip(row));
        }
    }
}

fn draw_mark(canvas: &mut Canvas, mark: Mark, style: Style, axis: &Axis, strip: Frame) {
    let (_, y) = strip.middle();
    let span = |it: Interval| [(axis.nearest(it.low), y), (axis.nearest(it.high), y)];
    match mark {
        Mark::Words(words) => canvas.text(strip.middle(), words, canvas.font),
        Mark::Estimate { value, .. } | Mark::Box(BoxPlot { median: value, .. })
            if !axis.holds(value) =>
        {
            draw_arrow(canvas, value, axis, strip);
        }
        Mark::Estimate { value, interval } => {
            if let Some(interval) = interval {
                canvas.line(&span(interval), style.solid(1.0));
            }
            canvas.marker((axis.at(value), y), style);
        }
        Mark::Box(BoxPlot { whiskers, quartiles, median }) => {
            canvas.line(&span(whiskers), style.solid(0.7));
            let [(left, _), (right, _)] = span(quartiles);
            let reach = 0.33 * canvas.font.size;
            let frame = Frame { left, right, top: y - reach, bottom: y + reach };
            canvas.rectangle(frame, style.colour.tinted(0.5));
            let x = axis.at(median);
            canvas.line(&[(x, y - reach - 0.6), (x, y + reach + 0.6)], style.solid(1.1));
        }
    }
}

/// Gives a value that is off the axis, at the end that it is beyond.
fn draw_arrow(canvas: &mut Canvas, value: f64, axis: &Axis, strip: Frame) {
    let (middle, y) = strip.middle();
    let label = axis.label(rounded(value, 3));
    let font = canvas.font;
    if axis.at(value) > middle {
        canvas.text((strip.right, y), &format!("{label} →"), font.anchored(Anchor::End));
    } else {
        canvas.text((strip.left, y), &format!("← {label}"), font.anchored(Anchor::Start));
    }
}
