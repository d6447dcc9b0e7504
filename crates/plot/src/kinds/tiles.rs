//! Any plots side by side, each under its title.

use crate::draw::{Canvas, Font, Frame};
use crate::layout::{MARGIN, columns, draw_title, title_height};
use crate::{Format, Plot};

/// The room between two tiles.
const GAP: f64 = 6.0;

/// A grid of plots.
pub struct Tiles {
    /// From left to right, and then down.
    pub tiles: Vec<Tile>,
    /// What goes under them on every sheet, such as a key.
    pub footer: Option<Box<dyn Plot>>,
}

/// One of [`Tiles`].
pub struct Tile {
    /// The title above the plot, which may be empty.
    pub title: String,
    /// What it shows.
    pub plot: Box<dyn Plot>,
}

impl Tiles {
    fn tile_width(&self, font: Font) -> f64 {
        self.tiles.iter().map(|tile| tile.plot.wanted_width(font)).fold(0.0, f64::max)
    }

    fn draw_footer(&self, format: &Format) -> Canvas {
        match &self.footer {
            Some(footer) => footer.sheets(format).remove(0),
            None => format.canvas(),
        }
    }
}

impl Plot for Tiles {
    fn wanted_width(&self, font: Font) -> f64 {
        self.tile_width(font) * self.tiles.len().min(2) as f64
    }

    fn sheets(&self, format: &Format) -> Vec<Canvas> {
        let font = format.font;
        let across = columns(self.tiles.len(), format.width + GAP, self.tile_width(font) + GAP);
        let step = (format.width + GAP) / across as f64;
        let width = step - GAP;
        let titles = self.tiles.iter().map(|tile| tile.title.as_str());
        let has_titles = titles.clone().any(|title| !title.is_empty());
        let title_height =
            if has_titles { title_height(font, titles, width - MARGIN) } else { 0.0 };
        let room = format.page_height - self.draw_footer(format).height;

        // A plot that takes several sheets of its own takes as many places here.
        let tile_format = Format { width, page_height: room - title_height - GAP, ..*format };
        let mut pieces = Vec::new();
        for tile in &self.tiles {
            pieces.extend(tile.plot.sheets(&tile_format).into_iter().map(|it| (&tile.title, it)));
        }

        let mut sheets = Vec::new();
        let mut canvas = format.canvas();
        while !pieces.is_empty() {
            let row: Vec<_> = pieces.drain(..across.min(pieces.len())).collect();
            let height = row.iter().map(|(_, piece)| piece.height).fold(0.0, f64::max);
            if canvas.height > 0.0 && canvas.height + GAP + title_height + height > room {
                sheets.push(std::mem::replace(&mut canvas, format.canvas()));
            }
            let top = title_height + if canvas.height > 0.0 { canvas.height + GAP } else { 0.0 };
            for (column, (title, piece)) in row.into_iter().enumerate() {
                let left = column as f64 * step;
                let frame = Frame::around((left + width / 2.0, top), width - MARGIN, 0.0);
                draw_title(&mut canvas, title, frame, font);
                canvas.place((left, top), piece);
            }
            canvas.height = top + height;
        }
        sheets.push(canvas);

        for sheet in &mut sheets {
            let footer = self.draw_footer(format);
            let top = sheet.height;
            sheet.height += footer.height;
            sheet.place((0.0, top), footer);
        }
        sheets
    }
}
