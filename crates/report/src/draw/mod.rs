//! Shapes, text and axes, measured in points.
//!
//! Every label is measured in the font that the PDF embeds, which is how layouts keep them apart.

mod canvas;
mod font;
mod scale;
mod style;

pub use canvas::{Canvas, Point};
pub use font::{Anchor, Font};
pub use scale::{Scale, Warp};
pub use style::{INK, Stroke, Style};
