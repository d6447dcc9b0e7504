//! The names down the left of a plot, in one column or in several.

use std::ops::Range;

use crate::draw::{Anchor, Canvas, Font};

/// The room after each column.
const GAP: f64 = 6.0;
/// How long a heading may be when it stands upright, in ems.
const UPRIGHT_LENGTH: f64 = 7.5;

/// What each row of a plot is.
#[derive(Debug, Clone, Default)]
pub struct RowLabels {
    /// One for each column. Any may be empty.
    pub headings: Vec<String>,
    /// Each row's text for each column. A text is not drawn if it and all to its left repeat the
    /// row above, unless it is in the last column.
    pub rows: Vec<Vec<String>>,
    /// The row that is set in bold.
    pub emphasized: Option<usize>,
}

/// [`RowLabels`] that have been fitted into some room.
pub(crate) struct LabelBlock<'a> {
    labels: &'a RowLabels,
    font: Font,
    widths: Vec<f64>,
    has_upright_headings: bool,
}

impl RowLabels {
    /// One column, with no heading.
    pub fn plain(names: impl IntoIterator<Item = String>) -> Self {
        let rows = names.into_iter().map(|name| vec![name]).collect();
        Self { headings: vec![String::new()], rows, emphasized: None }
    }

    /// Fits the columns into `room`. If they are too wide, the headings are turned upright, and if
    /// that is not enough, the texts wrap.
    pub(crate) fn fit(&self, font: Font, room: f64) -> LabelBlock<'_> {
        let mut level = Vec::new();
        let mut upright = Vec::new();
        for (column, heading) in self.headings.iter().enumerate() {
            let mut widest: f64 = 0.0;
            for (row, texts) in self.rows.iter().enumerate() {
                widest = widest.max(font.bold(self.emphasized == Some(row)).width(&texts[column]));
            }
            level.push(widest.max(font.narrowest(heading, 2)));
            upright.push(widest.max(font.tallest([heading], UPRIGHT_LENGTH * font.size)));
        }
        let room = room - GAP * self.headings.len() as f64;
        let has_upright_headings = level.len() > 1 && level.iter().sum::<f64>() > room;
        let mut widths = if has_upright_headings { upright } else { level };
        // The widest column gives way first, since it is the likeliest to have room to wrap.
        while widths.iter().sum::<f64>() > room.max(font.size * widths.len() as f64) {
            if let Some(widest) = widths.iter_mut().max_by(|a, b| a.total_cmp(b)) {
                *widest *= 0.98;
            }
        }
        LabelBlock { labels: self, font, widths, has_upright_headings }
    }
}

impl LabelBlock<'_> {
    pub fn width(&self) -> f64 {
        self.widths.iter().map(|width| width + GAP).sum()
    }

    /// The least that a row needs.
    pub fn row_height(&self) -> f64 {
        let mut height = self.font.line_height();
        for (row, texts) in self.labels.rows.iter().enumerate() {
            for (text, &width) in texts.iter().zip(&self.widths) {
                height = height.max(self.font_of(row).tallest([text], width));
            }
        }
        height
    }

    /// The room that the headings take above the first row.
    pub fn heading_height(&self) -> f64 {
        if self.has_upright_headings {
            return UPRIGHT_LENGTH * self.font.size + 3.0;
        }
        let columns = self.labels.headings.iter().zip(&self.widths);
        columns.map(|(heading, &width)| self.font.tallest([heading], width)).fold(0.0, f64::max)
            + 3.0
    }

    /// Draws the headings above `top`, and the given rows from there down.
    pub fn draw(
        &self,
        canvas: &mut Canvas,
        (left, top): (f64, f64),
        rows: Range<usize>,
        step: f64,
    ) {
        let all = &self.labels.rows;
        let is_lone_column = self.widths.len() == 1;
        let anchor = if is_lone_column { Anchor::End } else { Anchor::Start };
        let mut start = left;
        for (column, &width) in self.widths.iter().enumerate() {
            let x = if is_lone_column { start + width + GAP / 3.0 } else { start };
            self.draw_heading(canvas, column, (x, top - 2.5), anchor);
            for row in rows.clone() {
                let is_last_column = column + 1 == self.widths.len();
                let repeats = row > rows.start && all[row][..=column] == all[row - 1][..=column];
                if is_last_column || !repeats {
                    let y = top + ((row - rows.start) as f64 + 0.5) * step;
                    let font = self.font_of(row).anchored(anchor);
                    canvas.label((x, y), &all[row][column], font, width);
                }
            }
            start += width + GAP;
        }
    }

    fn draw_heading(
        &self,
        canvas: &mut Canvas,
        column: usize,
        (x, bottom): (f64, f64),
        anchor: Anchor,
    ) {
        let heading = &self.labels.headings[column];
        let font = self.font.anchored(anchor);
        if self.has_upright_headings {
            let length = UPRIGHT_LENGTH * font.size;
            let middle = x + font.tallest([heading], length) / 2.0;
            canvas.label((middle, bottom), heading, font.upright(), length);
        } else {
            let width = self.widths[column];
            canvas.label((x, bottom - font.tallest([heading], width) / 2.0), heading, font, width);
        }
    }

    fn font_of(&self, row: usize) -> Font {
        self.font.bold(self.labels.emphasized == Some(row))
    }
}
