//! One drawing, as SVG and as PDF. y runs down the page.

use std::sync::{Arc, LazyLock};

use gridsweep_core::{Error, Result};
use svg::Node;
use svg::node::element::{Group, Polygon, Polyline, Rectangle, Text};
use svg2pdf::usvg;

use super::font::FAMILIES;
use super::{Anchor, Font, Stroke, Style};

pub type Point = (f64, f64);

pub struct Canvas {
    pub width: f64,
    pub height: f64,
    shapes: Group,
}

fn rounded(length: f64) -> f64 {
    (length * 100.0).round() / 100.0
}

fn listed(points: &[Point]) -> String {
    points.iter().map(|&(x, y)| format!("{},{} ", rounded(x), rounded(y))).collect()
}

impl Canvas {
    pub fn new(width: f64) -> Self {
        Self {
            width,
            height: 0.0,
            shapes: Group::new().set("font-family", FAMILIES).set("stroke-linejoin", "round"),
        }
    }

    pub fn line(&mut self, points: &[Point], stroke: Stroke) {
        let mut line = Polyline::new().set("points", listed(points)).set("fill", "none");
        if !stroke.dashes.is_empty() {
            line.assign("stroke-dasharray", stroke.dashes);
        }
        self.shapes.append(line.set("stroke", stroke.colour).set("stroke-width", stroke.width));
    }

    pub fn rectangle(
        &mut self,
        (left, top): Point,
        (right, bottom): Point,
        fill: &str,
        opacity: f64,
    ) {
        let shape = Rectangle::new().set("x", rounded(left)).set("y", rounded(top));
        let shape = shape.set("width", rounded(right - left)).set("height", rounded(bottom - top));
        self.shapes.append(shape.set("fill", tint(fill, opacity)));
    }

    pub fn marker(&mut self, point: Point, style: Style) {
        let colour = style.stroke.colour;
        let shape = Polygon::new().set("points", listed(&style.outline(point)));
        let fill = if style.filled { colour } else { "#ffffff" };
        self.shapes.append(shape.set("fill", fill).set("stroke", colour).set("stroke-width", 0.6));
    }

    /// The point is on the line through the middle of the text.
    pub fn text(&mut self, (x, y): Point, text: &str, font: Font) {
        let anchor = match font.anchor {
            Anchor::Start => "start",
            Anchor::Middle => "middle",
            Anchor::End => "end",
        };
        let (x, y) = (rounded(x), rounded(y));
        let mut node = Text::new(text.replace(char::is_control, " "))
            .set("x", x)
            .set("y", rounded(y + 0.35 * font.size));
        if font.upright {
            node.assign("transform", format!("rotate(-90 {x} {y})"));
        }
        self.shapes.append(
            node.set("font-size", rounded(font.size))
                .set("text-anchor", anchor)
                .set("fill", font.colour),
        );
    }

    /// Text that takes no more than `room`.
    pub fn label(&mut self, point: Point, text: &str, font: Font, room: f64) {
        let (font, text) = font.fit(text, room);
        self.text(point, &text, font);
    }

    /// Lines centred on `x`, from `top` down. Gives the bottom.
    pub fn paragraph(&mut self, (x, top): Point, text: &str, room: f64) -> f64 {
        let lines = Font::LABEL.wrap(text, room);
        for (at, line) in lines.iter().enumerate() {
            self.label((x, top + (at as f64 + 0.5) * Font::LINE), line, Font::LABEL, room);
        }
        top + lines.len() as f64 * Font::LINE
    }

    pub fn to_svg(&self) -> String {
        let (width, height) = (self.width, self.height.ceil());
        let paper =
            Rectangle::new().set("width", width).set("height", height).set("fill", "#ffffff");
        let size = svg::Document::new()
            .set("width", format!("{width}pt"))
            .set("height", format!("{height}pt"));
        size.set("viewBox", (0, 0, width, height)).add(paper).add(self.shapes.clone()).to_string()
    }

    /// With the glyphs that it uses embedded.
    pub fn to_pdf(&self) -> Result<Vec<u8>> {
        static FONTS: LazyLock<Arc<usvg::fontdb::Database>> = LazyLock::new(|| {
            let mut fonts = usvg::fontdb::Database::new();
            fonts.load_font_source(usvg::fontdb::Source::Binary(Arc::new(dejavu::sans::regular())));
            Arc::new(fonts)
        });
        let options =
            usvg::Options { fontdb: FONTS.clone(), dpi: 72.0, ..usvg::Options::default() };
        let tree = usvg::Tree::from_str(&self.to_svg(), &options).map_err(Error::new)?;
        svg2pdf::to_pdf(&tree, Default::default(), Default::default()).map_err(Error::new)
    }
}

/// The colour over white paper. Publishers often refuse true transparency.
fn tint(colour: &str, opacity: f64) -> String {
    let channel = |at: usize| {
        let value = u8::from_str_radix(&colour[at..at + 2], 16).expect("a colour as #rrggbb");
        (255.0 - f64::from(255 - value) * opacity).round() as u8
    };
    format!("#{:02x}{:02x}{:02x}", channel(1), channel(3), channel(5))
}
