//! A square heat map of shares from 0 to 1.

use super::{MARGIN, Plot};
use crate::draw::{Anchor, Canvas, Font, INK, Scale, Warp};

const SHADE: &str = "#08457e";

pub struct Matrix {
    pub names: Vec<String>,
    /// Row by row. The diagonal is not drawn.
    pub shares: Vec<f64>,
    pub meaning: String,
}

impl Plot for Matrix {
    fn sheets(&self, width: f64) -> Vec<Canvas> {
        let (mut canvas, count) = (Canvas::new(width), self.names.len());
        let room = Font::LABEL.widest(&self.names).min(0.36 * width);
        let cell = ((width - room - 6.0 - MARGIN) / count as f64).min(24.0);
        let side = cell * count as f64;
        let (left, top) = ((width - side + room + 6.0 - MARGIN) / 2.0, room + 6.0);
        let font = Font { size: Font::LABEL.size.min(cell / 1.2), ..Font::LABEL };
        for (row, name) in self.names.iter().enumerate() {
            let middle = (row as f64 + 0.5) * cell;
            canvas.label((left - 3.0, top + middle), name, font.anchored(Anchor::End), room);
            canvas.label(
                (left + middle, top - 3.0),
                name,
                font.anchored(Anchor::Start).upright(),
                room,
            );
            for column in (0..count).filter(|&column| column != row) {
                let (share, x, y) = (
                    self.shares[row * count + column],
                    left + column as f64 * cell,
                    top + row as f64 * cell,
                );
                canvas.rectangle(
                    (x + 0.3, y + 0.3),
                    (x + cell - 0.3, y + cell - 0.3),
                    SHADE,
                    opacity(share),
                );
                if cell >= 11.0 {
                    let colour = if share > 0.55 { "#ffffff" } else { INK };
                    let font =
                        Font { size: Font::TICK.size.min(cell / 2.15), colour, ..Font::TICK };
                    canvas.text(
                        (x + cell / 2.0, y + cell / 2.0),
                        &format!("{:.0}", 100.0 * share),
                        font,
                    );
                }
            }
        }
        let (middle, bar) = ((left + side / 2.0).min(width - 75.0), top + side + 7.0);
        let key = Scale::new(Warp::Linear, [0.0, 100.0]).across(middle - 60.0, middle + 60.0);
        key.draw_x(&mut canvas, bar + 6.0, bar + 6.0);
        for percent in (0..20).map(|step| f64::from(step) * 5.0) {
            canvas.rectangle(
                (key.at(percent), bar),
                (key.at(percent + 5.0), bar + 5.5),
                SHADE,
                opacity((percent + 2.5) / 100.0),
            );
        }
        canvas.height = canvas.paragraph(
            (middle, bar + 19.0),
            &self.meaning,
            2.0 * (width - middle).min(middle) - 4.0,
        ) + 2.0;
        vec![canvas]
    }
}

fn opacity(share: f64) -> f64 {
    0.05 + 0.95 * share
}
