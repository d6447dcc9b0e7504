//! Kinds of plot. Each lays itself out for a given width, on as many sheets as it needs, and knows
//! nothing of results.

mod gantt;
mod lines;
mod matrix;
mod ranks;
mod scatter;
mod strips;

pub use gantt::Gantts;
pub use lines::{Line, LinePanel, Lines, Trace};
pub use matrix::Matrix;
pub use ranks::RankDiagram;
pub use scatter::Scatter;
pub use strips::{Mark, StripPanel, Strips};

use crate::draw::{Anchor, Canvas, Font, Style};

/// A journal's text block: 3.45 and 7.1 inches wide, and 8.75 high to leave room for a caption.
pub const ONE_COLUMN: f64 = 248.0;
pub const TWO_COLUMNS: f64 = 510.0;
const PAGE_HEIGHT: f64 = 630.0;
const MARGIN: f64 = 5.0;

pub trait Plot {
    fn sheets(&self, width: f64) -> Vec<Canvas>;
}

/// A name with its look.
#[derive(Debug, Clone)]
pub struct Named {
    pub name: String,
    pub style: Style,
}

/// How many of `count` panels go side by side, leaving the last row as full as can be.
fn columns(count: usize, room: f64, least_width: f64) -> usize {
    let most = ((room / least_width) as usize).max(1);
    count.div_ceil(count.div_ceil(most).max(1)).max(1)
}

/// The size of pieces that split `count` evenly into as few as have at most `most`.
fn even_pieces(count: usize, most: usize) -> usize {
    count.div_ceil(count.div_ceil(most.max(1)).max(1)).max(1)
}

/// The room that the longest title needs above its panel.
fn title_height<'a>(titles: impl Iterator<Item = &'a str>, room: f64) -> f64 {
    titles.map(|title| Font::LABEL.wrap(title, room).len()).max().unwrap_or(0) as f64 * Font::LINE
        + 3.0
}

/// A title that ends just above its panel.
fn draw_title(canvas: &mut Canvas, title: &str, (left, right): (f64, f64), panel_top: f64) {
    let top = panel_top - title_height([title].into_iter(), right - left) + 1.0;
    canvas.paragraph((left.midpoint(right), top), title, right - left);
}

/// A legend from `top` down, in as many columns as fit. Gives its bottom.
fn draw_legend(canvas: &mut Canvas, entries: &[Named], top: f64) -> f64 {
    const SAMPLE: f64 = 18.0;
    let room = canvas.width - 2.0 * MARGIN;
    let width = (Font::LABEL.widest(entries.iter().map(|it| &it.name)) + SAMPLE + 12.0).min(room);
    let across = columns(entries.len(), room, width * 0.9);
    let (width, down) = (width.min(room / across as f64), entries.len().div_ceil(across));
    for (at, Named { name, style }) in entries.iter().enumerate() {
        let x = (canvas.width - across as f64 * width) / 2.0 + (at / down) as f64 * width;
        let y = top + ((at % down) as f64 + 0.5) * Font::LINE;
        canvas.line(&[(x, y), (x + SAMPLE, y)], style.stroke);
        canvas.marker((x + SAMPLE / 2.0, y), *style);
        canvas.label(
            (x + SAMPLE + 3.0, y),
            name,
            Font::LABEL.anchored(Anchor::Start),
            width - SAMPLE - 7.0,
        );
    }
    top + down as f64 * Font::LINE
}

/// An upright label at the left edge, beside `top..bottom`. Gives the room that it takes.
fn draw_y_label(canvas: &mut Canvas, text: &str, top: f64, bottom: f64) -> f64 {
    let lines = Font::LABEL.wrap(text, bottom - top);
    for (at, line) in lines.iter().enumerate() {
        let x = 1.0 + (at as f64 + 0.5) * Font::LINE;
        canvas.label((x, top.midpoint(bottom)), line, Font::LABEL.upright(), bottom - top);
    }
    lines.len() as f64 * Font::LINE + 3.0
}
