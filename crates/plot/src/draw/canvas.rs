//! One sheet, and what can be drawn on it.

use svg::Node;
use svg::node::Blob;
use svg::node::element::{Circle, Element, Group, Polygon, Polyline, Rectangle, Text};

use super::{Anchor, Colour, Font, Frame, Point, Stroke, Style};

/// How far the baseline of text lies under its middle, as a share of its size.
const BASELINE_DROP: f64 = 0.33;

/// A sheet that a plot has drawn on.
pub struct Canvas {
    pub(crate) width: f64,
    /// A plot sets this last, once it knows how far down it got.
    pub(crate) height: f64,
    pub(crate) font: Font,
    /// The shapes drawn so far, as SVG source, which takes far less memory than a tree of elements.
    shapes: String,
}

impl Canvas {
    pub(crate) fn new(width: f64, font: Font) -> Self {
        Self { width, height: 0.0, font, shapes: String::new() }
    }

    /// Its height, in points.
    pub fn height(&self) -> f64 {
        self.height
    }

    pub(crate) fn line(&mut self, points: &[Point], stroke: Stroke) {
        let mut line = Polyline::new()
            .set("points", coordinates(points))
            .set("fill", "none")
            .set("stroke", stroke.colour.to_string())
            .set("stroke-width", stroke.width);
        if !stroke.dashes.is_empty() {
            line.assign("stroke-dasharray", stroke.dashes);
        }
        self.add(line);
    }

    /// Draws only what lies within the frame.
    pub(crate) fn clipped_line(&mut self, points: &[Point], stroke: Stroke, frame: Frame) {
        for piece in frame.clip(points) {
            self.line(&piece, stroke);
        }
    }

    pub(crate) fn rectangle(&mut self, frame: Frame, colour: Colour) {
        let shape = Rectangle::new()
            .set("x", rounded(frame.left))
            .set("y", rounded(frame.top))
            .set("width", rounded(frame.width()))
            .set("height", rounded(frame.height()))
            .set("fill", colour.to_string());
        self.add(shape);
    }

    pub(crate) fn marker(&mut self, (x, y): Point, style: Style) {
        let radius = style.marker_radius(self.font);
        let mut shape: Element = match style.marker.outline((x, y), radius) {
            Some(corners) => Polygon::new().set("points", coordinates(&corners)).into(),
            None => {
                let circle = Circle::new().set("cx", rounded(x)).set("cy", rounded(y));
                circle.set("r", rounded(radius)).into()
            }
        };
        let fill = if style.is_filled { style.colour } else { Colour::PAPER };
        shape.assign("fill", fill.to_string());
        shape.assign("stroke", style.colour.to_string());
        shape.assign("stroke-width", 0.7);
        self.add(shape);
    }

    /// Draws one line of text, centred vertically on the point. The font's anchor says whether the
    /// text starts, is centred or ends there.
    pub(crate) fn text(&mut self, (x, y): Point, text: &str, font: Font) {
        // XML has no way to write these characters.
        let is_unprintable = |it: char| it.is_control() || matches!(it, '\u{fffe}' | '\u{ffff}');
        let mut node = Text::new(text.replace(is_unprintable, " "))
            .set("x", rounded(x))
            .set("y", rounded(y + BASELINE_DROP * font.size));
        match font.anchor {
            Anchor::Start => {}
            Anchor::Middle => node.assign("text-anchor", "middle"),
            Anchor::End => node.assign("text-anchor", "end"),
        }
        if font.colour != Colour::INK {
            node.assign("fill", font.colour.to_string());
        }
        if font.is_bold {
            node.assign("font-weight", "bold");
        }
        if font.is_upright {
            node.assign("transform", format!("rotate(-90 {} {})", rounded(x), rounded(y)));
        }
        self.add(node);
    }

    /// Draws lines whose middle one goes through the point.
    pub(crate) fn lines_of_text(&mut self, (x, y): Point, lines: &[String], font: Font) {
        for (at, line) in lines.iter().enumerate() {
            let offset = (at as f64 - (lines.len() - 1) as f64 / 2.0) * font.line_height();
            let point = if font.is_upright { (x + offset, y) } else { (x, y + offset) };
            self.text(point, line, font);
        }
    }

    /// Draws text that is wrapped to be no longer than `room`.
    pub(crate) fn label(&mut self, point: Point, text: &str, font: Font, room: f64) {
        self.lines_of_text(point, &font.label_lines(text, room), font);
    }

    /// Draws lines of text centred on `x`, from `top` down, and gives their bottom.
    pub(crate) fn paragraph(&mut self, (x, top): Point, text: &str, room: f64) -> f64 {
        let height = self.font.tallest([text], room);
        self.label((x, top + height / 2.0), text, self.font, room);
        top + height
    }

    /// Draws another sheet, with its top left corner at the point.
    pub(crate) fn place(&mut self, (x, y): Point, other: Self) {
        let transform = format!("translate({} {})", rounded(x), rounded(y));
        self.add(Group::new().set("transform", transform).add(Blob::new(other.shapes)));
    }

    /// The sheet as an SVG document, which names its font but does not embed it.
    pub fn to_svg(&self) -> String {
        let width = rounded(self.width);
        let height = rounded(self.height);
        let paper = Rectangle::new().set("width", width).set("height", height);
        svg::Document::new()
            .set("width", format!("{width}pt"))
            .set("height", format!("{height}pt"))
            .set("viewBox", (0, 0, width, height))
            .set("font-family", self.font.typeface.families())
            .set("font-size", self.font.size)
            .set("stroke-linejoin", "round")
            .add(paper.set("fill", Colour::PAPER.to_string()))
            .add(Blob::new(&self.shapes))
            .to_string()
    }

    fn add(&mut self, shape: impl Node) {
        self.shapes += &shape.to_string();
        self.shapes.push('\n');
    }
}

/// A hundredth of a point is finer than any printer, and more digits only lengthen the file.
fn rounded(length: f64) -> f64 {
    (length * 100.0).round() / 100.0
}

fn coordinates(points: &[Point]) -> String {
    points.iter().map(|&(x, y)| format!("{},{} ", rounded(x), rounded(y))).collect()
}
