//! What several kinds of plot share: grids of panels, titles, legends and axis labels.

use crate::Named;
use crate::draw::{Anchor, Canvas, Font, Frame};

/// What is left clear at a sheet's edge.
pub const MARGIN: f64 = 4.0;
/// The length of the piece of line in a legend.
const SAMPLE: f64 = 17.0;
/// The room that an entry of a legend takes beside its name.
const ENTRY_PADDING: f64 = SAMPLE + 10.0;

/// How many of `count` panels go side by side, leaving the last row as full as can be.
pub fn columns(count: usize, room: f64, least_width: f64) -> usize {
    even_pieces(count, (room / least_width) as usize)
}

/// Splits `count` items evenly into the fewest pieces of at most `most` items, and gives the size
/// of the largest piece.
pub fn even_pieces(count: usize, most: usize) -> usize {
    let pieces = count.div_ceil(most.max(1)).max(1);
    count.div_ceil(pieces).max(1)
}

/// The room that the longest of the titles needs above a panel of this width.
pub fn title_height<'a>(font: Font, titles: impl IntoIterator<Item = &'a str>, width: f64) -> f64 {
    font.bold(true).tallest(titles, width) + 4.0
}

/// Draws a title that ends just above its panel.
pub fn draw_title(canvas: &mut Canvas, title: &str, panel: Frame, font: Font) {
    let height = font.tallest([title], panel.width());
    canvas.label((panel.middle_x(), panel.top - 2.5 - height / 2.0), title, font, panel.width());
}

/// Draws a legend from `top` down, in as few rows as it can, and gives its bottom.
pub fn draw_legend(canvas: &mut Canvas, entries: &[Named], top: f64, has_lines: bool) -> f64 {
    let font = canvas.font.anchored(Anchor::Start);
    let font_of = |entry: &Named| font.bold(entry.style.is_emphasized());
    let room = canvas.width - MARGIN;
    let column_width = |column: &[Named]| {
        let widths = column.iter().map(|entry| font_of(entry).width(&entry.name));
        (widths.fold(0.0, f64::max) + ENTRY_PADDING).min(room)
    };
    let total_width = |down: usize| entries.chunks(down).map(column_width).sum::<f64>();
    let Some(down) = (1..=entries.len()).find(|&down| total_width(down) <= room) else {
        return top;
    };

    let mut left = (canvas.width - total_width(down)) / 2.0 + 3.0;
    let mut bottom = top;
    for column in entries.chunks(down) {
        let name_room = column_width(column) - ENTRY_PADDING;
        let mut end = top;
        for entry in column {
            let height = font_of(entry).tallest([&entry.name], name_room);
            let y = end + height / 2.0;
            if has_lines {
                canvas.line(&[(left, y), (left + SAMPLE, y)], entry.style.stroke());
            }
            canvas.marker((left + SAMPLE / 2.0, y), entry.style);
            canvas.label((left + SAMPLE + 3.0, y), &entry.name, font_of(entry), name_room);
            end += height;
        }
        left += column_width(column);
        bottom = bottom.max(end);
    }
    bottom
}

/// Draws an upright label at the sheet's left edge, and gives the room that it takes.
pub fn draw_y_label(canvas: &mut Canvas, text: &str, top: f64, bottom: f64) -> f64 {
    let font = canvas.font.upright();
    let thickness = font.tallest([text], bottom - top);
    canvas.label((1.0 + thickness / 2.0, top.midpoint(bottom)), text, font, bottom - top);
    thickness + 3.0
}
