//! How each series looks. Marker and dashes differ as well as colour, so figures read in grey.

use std::f64::consts::TAU;

use super::{Colour, Font, Point};

/// Mostly from the colour-blind-safe schemes of Okabe and Ito and of Paul Tol. None is red.
const COLOURS: [u32; 13] = [
    0x332288, 0x8c6d31, 0xcc79a7, 0x009e73, 0x56b4e9, 0x999933, 0x777777, 0x000000, 0xe69f00,
    0x7b68c8, 0x117733, 0x44aa99, 0x0072b2,
];
/// For the series that a figure is about.
const REDS: [u32; 5] = [0xd7191c, 0xd55e00, 0xfb6a4a, 0x882255, 0xa50f15];
const DASHES: [&str; 4] = ["4 1.6", "", "1.2 1.3", "5 1.4 1.2 1.4"];

/// The shape that marks a series' points.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Marker {
    /// ●
    Circle,
    /// ■
    Square,
    /// ▲
    Triangle,
    /// ◆
    Diamond,
    /// ▼
    Wedge,
    /// ★
    Star,
    /// ✖
    Cross,
}

/// A regular polygon, or a star.
struct Polygon {
    corners: usize,
    /// How far it is turned from having a corner at the top, in steps from one corner to the next.
    turn: f64,
    /// How far out every second corner is, as a share of the rest.
    inset: f64,
}

impl Marker {
    /// Each marker, with its name.
    pub const ALL: [(Self, &str); 7] = [
        (Self::Circle, "circle"),
        (Self::Square, "square"),
        (Self::Triangle, "triangle"),
        (Self::Diamond, "diamond"),
        (Self::Wedge, "wedge"),
        (Self::Star, "star"),
        (Self::Cross, "cross"),
    ];

    /// Its corners, when it looks as large as a circle of this radius. A circle has none.
    pub(super) fn outline(self, (x, y): Point, radius: f64) -> Option<Vec<Point>> {
        let Polygon { corners, turn, inset } = match self {
            Self::Circle => return None,
            Self::Square => Polygon { corners: 4, turn: 0.5, inset: 1.0 },
            Self::Triangle => Polygon { corners: 3, turn: 0.0, inset: 1.0 },
            Self::Diamond => Polygon { corners: 4, turn: 0.0, inset: 1.0 },
            Self::Wedge => Polygon { corners: 3, turn: 0.5, inset: 1.0 },
            Self::Star => Polygon { corners: 10, turn: 0.0, inset: 0.5 },
            Self::Cross => Polygon { corners: 8, turn: 1.0, inset: 0.45 },
        };
        let outer_reach = radius * if inset < 1.0 { 1.55 } else { 1.3 };
        let mut outline = Vec::new();
        for corner in 0..corners {
            let angle = (corner as f64 + turn) / corners as f64 * TAU;
            let reach = outer_reach * if corner % 2 == 1 { inset } else { 1.0 };
            outline.push((x + reach * angle.sin(), y - reach * angle.cos()));
        }
        Some(outline)
    }
}

/// How a line is drawn.
#[derive(Debug, Clone, Copy)]
pub struct Stroke {
    pub colour: Colour,
    pub width: f64,
    /// As SVG's `stroke-dasharray`. It is empty for a solid line.
    pub dashes: &'static str,
}

impl Stroke {
    pub const AXIS: Self = Self::solid(Colour::INK, 0.5);
    pub const GRID: Self = Self::solid(Colour(0xe4e4e4), 0.5);
    /// For a value to read others against.
    pub const GUIDE: Self = Self { dashes: "2 1.5", ..Self::solid(Colour(0x555555), 0.6) };

    pub const fn solid(colour: Colour, width: f64) -> Self {
        Self { colour, width, dashes: "" }
    }
}

/// The colour, dashes and marker of one series.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Style {
    /// The colour of its line and its markers.
    pub colour: Colour,
    /// The shape of its markers.
    pub marker: Marker,
    /// Whether they are filled. An open marker means something, which its figure must explain.
    pub is_filled: bool,
    dashes: &'static str,
    is_emphasized: bool,
}

impl Style {
    /// A pale one, for a series that is only there to read the others against.
    pub const REFERENCE: Self = Self {
        colour: Colour(0xb4b4b4),
        marker: Marker::Circle,
        is_filled: false,
        dashes: "",
        is_emphasized: false,
    };

    /// The style with this number. Of 91 numbers in a row, no two share both colour and marker.
    pub fn of(number: usize) -> Self {
        let (marker, _) = Marker::ALL[number % Marker::ALL.len()];
        Self {
            colour: Colour(COLOURS[number % COLOURS.len()]),
            marker,
            is_filled: true,
            dashes: DASHES[number % DASHES.len()],
            is_emphasized: false,
        }
    }

    /// Like [`Self::of`], but in a red. `of` never gives a red, so these stand out.
    pub fn red(number: usize) -> Self {
        Self { colour: Colour(REDS[number % REDS.len()]), ..Self::of(number) }
    }

    /// The same colour and marker, with a heavy solid line and a name in bold.
    pub fn emphasized(self) -> Self {
        Self { dashes: "", is_emphasized: true, ..self }
    }

    /// The same with its markers filled, or open.
    pub fn filled(self, is_filled: bool) -> Self {
        Self { is_filled, ..self }
    }

    pub(crate) fn is_emphasized(self) -> bool {
        self.is_emphasized
    }

    /// The line through its points.
    pub(crate) fn stroke(self) -> Stroke {
        let width = if self.is_emphasized { 1.9 } else { 1.0 };
        Stroke { colour: self.colour, width, dashes: self.dashes }
    }

    /// A solid line of its colour.
    pub(crate) fn solid(self, width: f64) -> Stroke {
        Stroke::solid(self.colour, width)
    }

    pub(super) fn marker_radius(self, font: Font) -> f64 {
        font.size * if self.is_emphasized { 0.3 } else { 0.24 }
    }
}
