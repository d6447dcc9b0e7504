//! How each algorithm looks. Marker and dashes differ as well as colour, so figures read in grey.

use super::Point;

pub const INK: &str = "#222222";
const GRID: &str = "#e2e2e2";

/// From the colour-blind-safe schemes of Okabe and Ito and of Paul Tol, dark and light in turn.
const COLOURS: [&str; 14] = [
    "#0072b2", "#e69f00", "#000000", "#56b4e9", "#882255", "#009e73", "#d55e00", "#332288",
    "#cc79a7", "#117733", "#999933", "#aa4499", "#44aa99", "#663333",
];
const DASHES: [&str; 4] = ["", "4 1.6", "1.2 1.3", "5 1.4 1.2 1.4"];
/// Each marker's corners, its turn in corners, and how far in every second corner is.
const SHAPES: [(usize, f64, f64); 7] = [
    (16, 0.0, 1.0),
    (4, 0.5, 1.0),
    (3, 0.0, 1.0),
    (4, 0.0, 1.0),
    (3, 0.5, 1.0),
    (10, 0.0, 0.5),
    (8, 1.0, 0.45),
];

#[derive(Debug, Clone, Copy)]
pub struct Stroke {
    pub colour: &'static str,
    pub width: f64,
    pub dashes: &'static str,
}

impl Stroke {
    pub const AXIS: Self = Self::solid(INK, 0.5);
    pub const GRID: Self = Self::solid(GRID, 0.4);
    pub const GUIDE: Self = Self { dashes: "2 1.5", ..Self::solid("#555555", 0.6) };

    pub const fn solid(colour: &'static str, width: f64) -> Self {
        Self { colour, width, dashes: "" }
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Style {
    pub stroke: Stroke,
    pub filled: bool,
    shape: usize,
}

impl Style {
    /// For what is not an algorithm.
    pub const REFERENCE: Self =
        Self { stroke: Stroke::solid("#999999", 1.0), filled: false, shape: 0 };

    /// By position in the experiment, so that it is the same in every figure.
    pub fn of(position: usize) -> Self {
        let (lap, within) = (position / COLOURS.len(), position % COLOURS.len());
        let stroke =
            Stroke { colour: COLOURS[within], width: 1.0, dashes: DASHES[position % DASHES.len()] };
        Self { stroke, filled: within < SHAPES.len(), shape: (within + 3 * lap) % SHAPES.len() }
    }

    pub fn dot(self, filled: bool) -> Self {
        Self { filled, shape: 0, ..self }
    }

    pub(super) fn outline(self, (x, y): Point) -> Vec<Point> {
        let (corners, turn, inset) = SHAPES[self.shape];
        let size = if corners == 16 { 1.9 } else { 2.5 };
        let corner = |at: usize| {
            let angle = (at as f64 + turn) / corners as f64 * std::f64::consts::TAU;
            let radius = size * if at % 2 == 1 { inset } else { 1.0 };
            (x + radius * angle.sin(), y - radius * angle.cos())
        };
        (0..corners).map(corner).collect()
    }
}
