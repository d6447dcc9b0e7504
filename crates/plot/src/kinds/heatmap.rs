//! A table of shaded cells, and the key to its shades.
//!
//! A shade runs from -1, a full blue, through the palest tints at 0, to 1, a full orange.

use std::ops::Range;

use gridsweep_stats::Interval;

use crate::draw::{Anchor, Canvas, Colour, Font, Frame, Stroke};
use crate::layout::{MARGIN, even_pieces};
use crate::row_labels::LabelBlock;
use crate::{Format, Plot, RowLabels};

const BLUE: Colour = Colour(0x1b63a8);
const ORANGE: Colour = Colour(0xe07b14);
/// The colour of a cell that has text but no shade.
const UNSHADED: Colour = Colour(0xf2f2f2);
/// The room that a cell takes beside its text.
const PADDING: f64 = 4.0;
/// The most that a cell is widened to fill spare room, in ems.
const MAX_CELL_WIDTH: f64 = 8.0;
/// How long a column's name may be when it stands upright, in ems.
const MAX_NAME_LENGTH: f64 = 13.0;

/// A grid of cells. A cell is never narrower than its text, so columns that do not fit go on to
/// further sheets.
pub struct Heatmap {
    /// The rows' names.
    pub rows: RowLabels,
    /// The columns' names.
    pub columns: Vec<String>,
    /// What the columns are. It may be empty.
    pub column_title: String,
    /// The column whose name is set in bold.
    pub emphasized_column: Option<usize>,
    /// Row by row.
    pub cells: Vec<Option<HeatCell>>,
}

/// One cell of a [`Heatmap`].
#[derive(Debug, Clone)]
pub struct HeatCell {
    /// What it says.
    pub text: String,
    /// Its shade, from -1 to 1. A cell with no shade is grey.
    pub shade: Option<f64>,
}

/// The measures that all sheets of a heat map share.
struct HeatmapLayout<'a> {
    labels: LabelBlock<'a>,
    /// How many columns go on a sheet.
    across: usize,
    cell_width: f64,
    cell_height: f64,
    /// How long a column's name may be, if names have to stand upright.
    upright_length: Option<f64>,
    /// The room for the columns' names.
    names_height: f64,
    /// The room above the first row.
    header_height: f64,
}

impl Plot for Heatmap {
    fn wanted_width(&self, font: Font) -> f64 {
        let cells = self.columns.len() as f64 * self.least_cell_width(font);
        self.rows.fit(font, f64::MAX).width() + cells + MARGIN
    }

    fn sheets(&self, format: &Format) -> Vec<Canvas> {
        let grid = self.grid(format);
        let rows = self.rows.rows.len();
        let columns = self.columns.len();
        let most_rows = (format.page_height - grid.header_height - MARGIN) / grid.cell_height;
        let down = even_pieces(rows, most_rows as usize);
        let mut sheets = Vec::new();
        for first_row in (0..rows).step_by(down) {
            for first_column in (0..columns).step_by(grid.across) {
                let mut canvas = format.canvas();
                let rows = first_row..rows.min(first_row + down);
                let columns = first_column..columns.min(first_column + grid.across);
                self.draw_sheet(&mut canvas, &grid, rows, columns);
                sheets.push(canvas);
            }
        }
        sheets
    }
}

impl Heatmap {
    fn least_cell_width(&self, font: Font) -> f64 {
        let widest_text = font.widest(self.cells.iter().flatten().map(|cell| &cell.text));
        let thickest_name = font.bold(true).tallest(&self.columns, MAX_NAME_LENGTH * font.size);
        widest_text.max(thickest_name - 2.0) + PADDING
    }

    fn column_font(&self, font: Font, column: usize) -> Font {
        font.bold(self.emphasized_column == Some(column))
    }

    fn grid(&self, format: &Format) -> HeatmapLayout<'_> {
        let font = format.font;
        let least_width = self.least_cell_width(font);
        let spare = format.width - MARGIN - self.columns.len() as f64 * least_width;
        let labels = self.rows.fit(font, spare.clamp(0.5 * format.width, 0.7 * format.width));
        let room = format.width - labels.width() - MARGIN;
        let across = even_pieces(self.columns.len(), (room / least_width) as usize);
        let names = self.columns.iter().enumerate();
        let level_widths = names.map(|(at, name)| self.column_font(font, at).narrowest(name, 3));
        let level_width = level_widths.fold(0.0, f64::max) + 2.0;
        let most_width = room / across as f64;
        let mut cell_width = most_width.min(least_width.max(MAX_CELL_WIDTH * font.size));
        // Cells grow past their usual width if that lets the names lie level.
        if level_width <= most_width {
            cell_width = cell_width.max(level_width);
        }

        let mut upright_length: f64 = 0.0;
        let mut level_height: f64 = 0.0;
        let upright_lines = ((cell_width / font.line_height()) as usize).clamp(1, 3);
        for (column, name) in self.columns.iter().enumerate() {
            let font = self.column_font(font, column);
            level_height = level_height.max(font.tallest([name], cell_width - 2.0));
            upright_length = upright_length.max(font.narrowest(name, upright_lines));
        }
        let upright_length = upright_length.min(MAX_NAME_LENGTH * font.size);
        let upright_length = (level_width > cell_width).then_some(upright_length);
        let names_height = upright_length.unwrap_or(level_height) + 6.0;
        let title_height = font.tallest([&self.column_title], cell_width * across as f64);
        HeatmapLayout {
            across,
            cell_width,
            cell_height: labels.row_height() * (1.3 * format.stretch).max(1.0),
            upright_length,
            names_height,
            header_height: (names_height + title_height + 1.0).max(labels.heading_height()),
            labels,
        }
    }

    fn draw_sheet(
        &self,
        canvas: &mut Canvas,
        grid: &HeatmapLayout,
        rows: Range<usize>,
        columns: Range<usize>,
    ) {
        let cells_width = grid.across as f64 * grid.cell_width;
        let edge = (canvas.width - grid.labels.width() - cells_width) / 2.0;
        let left = edge + grid.labels.width();
        let top = grid.header_height;
        grid.labels.draw(canvas, (edge, top), rows.clone(), grid.cell_height);
        let title_top =
            top - grid.names_height - canvas.font.tallest([&self.column_title], cells_width);
        canvas.paragraph((left + cells_width / 2.0, title_top), &self.column_title, cells_width);
        for column in columns.clone() {
            let x = left + ((column - columns.start) as f64 + 0.5) * grid.cell_width;
            self.draw_name(canvas, grid, column, (x, top - 2.5));
            for row in rows.clone() {
                let y = top + ((row - rows.start) as f64 + 0.5) * grid.cell_height;
                if let Some(cell) = &self.cells[row * self.columns.len() + column] {
                    cell.draw(
                        canvas,
                        Frame::around((x, y), grid.cell_width - 0.8, grid.cell_height - 0.8),
                    );
                }
            }
        }
        canvas.height = top + rows.len() as f64 * grid.cell_height + 2.0;
    }

    fn draw_name(
        &self,
        canvas: &mut Canvas,
        grid: &HeatmapLayout,
        column: usize,
        (x, bottom): (f64, f64),
    ) {
        let name = &self.columns[column];
        let font = self.column_font(canvas.font, column);
        if let Some(length) = grid.upright_length {
            canvas.label((x, bottom), name, font.anchored(Anchor::Start).upright(), length);
        } else {
            let room = grid.cell_width - 2.0;
            canvas.label((x, bottom - font.tallest([name], room) / 2.0), name, font, room);
        }
    }
}

impl HeatCell {
    fn draw(&self, canvas: &mut Canvas, frame: Frame) {
        let fill = self.shade.map_or(UNSHADED, colour_of);
        canvas.rectangle(frame, fill);
        let colour = if fill.is_dark() { Colour::PAPER } else { Colour::INK };
        canvas.text(frame.middle(), &self.text, Font { colour, ..canvas.font });
    }
}

/// The colour of a shade. It is never quite white, so that even the faintest shows its sign.
fn colour_of(shade: f64) -> Colour {
    let full = if shade.is_sign_negative() { BLUE } else { ORANGE };
    full.tinted(0.2 + 0.8 * shade.abs().min(1.0))
}

/// A bar that says what each shade means.
pub struct ShadeKey {
    /// What the cells show.
    pub title: String,
    /// The shades at its left and its right, of which the left may be the greater.
    pub ends: Interval,
    /// Some shades, each with the value that it stands for.
    pub ticks: Vec<(f64, String)>,
}

impl Plot for ShadeKey {
    fn wanted_width(&self, font: Font) -> f64 {
        22.0 * font.size
    }

    fn sheets(&self, format: &Format) -> Vec<Canvas> {
        const STEPS: u32 = 24;
        let mut canvas = format.canvas();
        let font = format.font;
        let middle = format.width / 2.0;
        let mut end = 2.0;
        if !self.ticks.is_empty() {
            let widest_tick = font.widest(self.ticks.iter().map(|(_, text)| text));
            let length = (18.0 * font.size).min(format.width - widest_tick - MARGIN);
            let bar = Frame::around((middle, end + 3.0), length, 6.0);
            let Interval { low, high } = self.ends;
            let step_width = length / f64::from(STEPS);
            for step in (0..STEPS).map(f64::from) {
                let shade = low + (high - low) * (step + 0.5) / f64::from(STEPS);
                // Each step covers the rest of the bar, so that no seam shows between two.
                canvas.rectangle(
                    Frame { left: bar.left + step * step_width, ..bar },
                    colour_of(shade),
                );
            }
            for (shade, text) in &self.ticks {
                let x = bar.left + length * (shade - low) / (high - low);
                canvas.line(&[(x, bar.top), (x, bar.bottom + 2.0)], Stroke::AXIS);
                canvas.text((x, bar.bottom + 2.0 + 0.7 * font.size), text, font);
            }
            end = bar.bottom + 3.0 + font.line_height();
        }
        canvas.height = canvas.paragraph((middle, end), &self.title, format.width - MARGIN) + 2.0;
        vec![canvas]
    }
}
