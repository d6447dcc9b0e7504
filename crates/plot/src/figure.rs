//! A plot with its footnote, fitted to a size.

use crate::draw::{Anchor, Canvas, Font, Typeface};

/// A journal's text block, less room for a caption: 8.3 inches.
const PAGE_HEIGHT: f64 = 600.0;
/// The least and the most that a plot is stretched to reach a given height.
const STRETCHES: (f64, f64) = (0.05, 12.0);

/// The size and the type that a plot is drawn with.
#[derive(Debug, Clone, Copy)]
pub struct Format {
    /// The width of each sheet.
    pub width: f64,
    /// A plot that would be taller than this goes on to further sheets.
    pub page_height: f64,
    /// The font of all its text.
    pub font: Font,
    /// The height of its panels or rows, as a multiple of what suits the width.
    pub(crate) stretch: f64,
}

impl Format {
    /// For a journal's page, with text of the given size in points.
    pub fn new(width: f64, typeface: Typeface, size: f64) -> Self {
        Self { width, page_height: PAGE_HEIGHT, font: Font::new(typeface, size), stretch: 1.0 }
    }

    /// Limits a panel's height to half the page, so that its labels and legend fit even on a slide.
    pub(crate) fn at_most_half_a_page(&self, height: f64) -> f64 {
        height.min(self.page_height / 2.0)
    }

    pub(crate) fn canvas(&self) -> Canvas {
        Canvas::new(self.width, self.font)
    }
}

/// Something that can be drawn at any width.
pub trait Plot: Send + Sync {
    /// Draws it, going on to further sheets if one would be taller than a page.
    fn sheets(&self, format: &Format) -> Vec<Canvas>;

    /// The width below which it is cramped, or has to be broken up.
    fn wanted_width(&self, font: Font) -> f64;
}

/// A plot, and what a reader needs beside it.
pub struct Figure {
    /// What is drawn.
    pub plot: Box<dyn Plot>,
    /// It goes under each sheet, and may be empty.
    pub footnote: String,
}

impl Figure {
    /// A figure with no footnote.
    pub fn new(plot: impl Plot + 'static) -> Self {
        Self { plot: Box::new(plot), footnote: String::new() }
    }

    /// Draws it as tall as suits its width.
    pub fn sheets(&self, format: &Format) -> Vec<Canvas> {
        let font = format.font.anchored(Anchor::Start);
        let lines = font.wrap(&self.footnote, format.width - 4.0);
        let note_height = lines.len() as f64 * font.line_height();
        let page_height = format.page_height - note_height;
        let mut sheets = self.plot.sheets(&Format { page_height, ..*format });
        if !lines.is_empty() {
            for sheet in &mut sheets {
                sheet.lines_of_text((2.0, sheet.height + 1.0 + note_height / 2.0), &lines, font);
                sheet.height += note_height + 2.0;
            }
        }
        sheets
    }

    /// Draws the figure at exactly `height`. If it cannot be made that short, the error is the
    /// least height that it needs.
    pub fn sheets_of_height(&self, format: &Format, height: f64) -> Result<Vec<Canvas>, f64> {
        let draw = |stretch| self.sheets(&Format { stretch, page_height: f64::MAX, ..*format });
        let tallest = |sheets: &[Canvas]| sheets.iter().map(Canvas::height).fold(0.0, f64::max);
        let (mut fitting, mut too_much) = STRETCHES;
        let mut sheets = draw(fitting);
        if tallest(&sheets) > height {
            return Err(tallest(&sheets));
        }
        while too_much > 1.005 * fitting {
            let stretch = (fitting * too_much).sqrt();
            let attempt = draw(stretch);
            if tallest(&attempt) <= height {
                fitting = stretch;
                sheets = attempt;
            } else {
                too_much = stretch;
            }
        }
        for sheet in &mut sheets {
            sheet.height = height;
        }
        Ok(sheets)
    }
}
