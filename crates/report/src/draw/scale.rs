//! From values to positions, and ticks whose labels keep apart.

use super::{Anchor, Canvas, Font, Stroke};
use crate::number::short;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Warp {
    Linear,
    Log,
    /// A log scale of nanoseconds.
    Time,
    /// Linear within `softness` of no change, and logarithmic beyond, so that one far outlier does
    /// not squash the rest. For ratios it acts on their logarithms.
    Stretched {
        ratios: bool,
        softness: f64,
    },
}

impl Warp {
    /// Logarithmic if the values allow it and span enough to need it.
    pub fn natural(values: &[f64]) -> Self {
        let (low, high) = extent(values.iter().copied());
        if low > 0.0 && high > 4.0 * low { Self::Log } else { Self::Linear }
    }

    /// For ratios or differences to a reference: stretched if some are far beyond the nearer ones.
    pub fn for_changes(values: &[f64], ratios: bool) -> Self {
        let sizes = values.iter().map(|&value| if ratios { value.ln() } else { value }.abs());
        let mut sizes: Vec<f64> = sizes.filter(|size| size.is_normal()).collect();
        sizes.sort_by(f64::total_cmp);
        match (sizes.get(sizes.len() / 3), sizes.last()) {
            (Some(&near), Some(&far)) if far > 6.0 * near => {
                Self::Stretched { ratios, softness: near.max(far / 300.0) }
            }
            _ if ratios => Self::Log,
            _ => Self::Linear,
        }
    }

    fn apply(self, value: f64) -> f64 {
        match self {
            Self::Linear => value,
            Self::Log | Self::Time => value.ln(),
            Self::Stretched { ratios, softness } => {
                (if ratios { value.ln() } else { value } / softness).asinh()
            }
        }
    }

    fn undo(self, warped: f64) -> f64 {
        match self {
            Self::Linear => warped,
            Self::Log | Self::Time => warped.exp(),
            Self::Stretched { ratios: true, softness } => (warped.sinh() * softness).exp(),
            Self::Stretched { ratios: false, softness } => warped.sinh() * softness,
        }
    }

    /// What an axis's label must add, for a reader who sees only the figure.
    pub fn remark(self) -> &'static str {
        match self {
            Self::Stretched { ratios: true, .. } => " (stretched near 1)",
            Self::Stretched { ratios: false, .. } => " (stretched near 0)",
            _ => "",
        }
    }
}

fn extent(values: impl Iterator<Item = f64>) -> (f64, f64) {
    let widen = |(low, high): (f64, f64), value: f64| (low.min(value), high.max(value));
    values.filter(|value| value.is_finite()).fold((f64::INFINITY, f64::NEG_INFINITY), widen)
}

#[derive(Debug, Clone, Copy)]
pub struct Scale {
    pub warp: Warp,
    /// Warped.
    low: f64,
    high: f64,
    from: f64,
    to: f64,
}

impl Scale {
    /// Takes in all the values, with a margin.
    pub fn new(warp: Warp, values: impl IntoIterator<Item = f64>) -> Self {
        let (low, high) = match extent(values.into_iter().map(|value| warp.apply(value))) {
            (low, high) if low > high => (0.0, 1.0),
            (low, high) if high - low > 1e-9 * high.abs() => (low, high),
            (only, _) if warp == Warp::Linear && only != 0.0 => {
                (only - only.abs() / 10.0, only + only.abs() / 10.0)
            }
            (only, _) => (only - 0.1, only + 0.1),
        };
        let margin = 0.05 * (high - low);
        Self { warp, low: low - margin, high: high + margin, from: 0.0, to: 1.0 }
    }

    pub fn from_zero(greatest: f64) -> Self {
        Self { low: 0.0, ..Self::new(Warp::Linear, [0.0, greatest]) }
    }

    /// Puts the least value at `from` and the greatest at `to`.
    pub fn across(self, from: f64, to: f64) -> Self {
        Self { from, to, ..self }
    }

    pub fn holds(&self, value: f64) -> bool {
        (self.low..=self.high).contains(&self.warp.apply(value))
    }

    /// A value off the scale goes to the nearer end.
    pub fn at(&self, value: f64) -> f64 {
        let warped = self.warp.apply(value).max(self.low).min(self.high);
        self.from + (warped - self.low) / (self.high - self.low) * (self.to - self.from)
    }

    /// An axis along the `bottom` of a panel, with grid lines up to `top`.
    pub fn draw_x(&self, canvas: &mut Canvas, top: f64, bottom: f64) {
        for (x, label) in self.ticks(|label| Font::TICK.width(label)) {
            canvas.line(&[(x, top), (x, bottom)], Stroke::GRID);
            canvas.line(&[(x, bottom), (x, bottom + 2.0)], Stroke::AXIS);
            canvas.text((x, bottom + 7.0), &label, Font::TICK);
        }
        canvas.line(&[(self.from, bottom), (self.to, bottom)], Stroke::AXIS);
    }

    pub fn draw_y(&self, canvas: &mut Canvas, left: f64, right: f64) {
        for (y, label) in self.y_ticks() {
            canvas.line(&[(left, y), (right, y)], Stroke::GRID);
            canvas.line(&[(left - 2.0, y), (left, y)], Stroke::AXIS);
            canvas.text((left - 3.5, y), &label, Font::TICK.anchored(Anchor::End));
        }
        canvas.line(&[(left, self.from), (left, self.to)], Stroke::AXIS);
    }

    /// The room that [`Self::draw_y`] takes to the left of a panel.
    pub fn y_margin(&self) -> f64 {
        Font::TICK.widest(self.y_ticks().iter().map(|(_, label)| label)) + 5.0
    }

    fn y_ticks(&self) -> Vec<(f64, String)> {
        self.ticks(|_| 7.0)
    }

    fn ticks(&self, size: impl Fn(&str) -> f64) -> Vec<(f64, String)> {
        let (start, end) = (self.from.min(self.to) - 4.0, self.from.max(self.to) + 4.0);
        let placed = |values: Vec<f64>| -> Vec<(f64, String)> {
            let ticks = values
                .into_iter()
                .filter(|&it| self.holds(it))
                .map(|it| (self.at(it), self.label(it)));
            ticks
                .filter(|(at, label)| {
                    at - size(label) / 2.0 >= start && at + size(label) / 2.0 <= end
                })
                .collect()
        };
        let apart = |(a, first): &(f64, String), (b, second): &(f64, String)| {
            (a - b).abs() >= (size(first) + size(second)) / 2.0 + 5.0
        };
        let (low, high) = (self.warp.undo(self.low), self.warp.undo(self.high));
        let choices = match self.warp {
            Warp::Stretched { ratios, softness } => {
                let mut ticks = Vec::new();
                for tick in placed(by_roundness(ratios, softness)) {
                    if ticks.iter().all(|taken| apart(taken, &tick)) {
                        ticks.push(tick);
                    }
                }
                return ticks;
            }
            Warp::Log | Warp::Time if high > 6.0 * low => by_decades(low, high),
            _ => evenly(low, high),
        };
        let fits = |ticks: &Vec<(f64, String)>| {
            ticks.len() <= 9 && ticks.windows(2).all(|it| apart(&it[0], &it[1]))
        };
        choices.into_iter().map(placed).find(fits).unwrap_or_default()
    }

    pub fn label(&self, value: f64) -> String {
        let units: &[(f64, &str)] = match self.warp {
            Warp::Time => &[(1e9, " s"), (1e6, " ms"), (1e3, " µs"), (0.0, " ns")],
            _ if self.warp.undo(self.high).max(-self.warp.undo(self.low)).max(value) < 1e4
                || value.abs() >= 1e12 =>
            {
                &[]
            }
            _ => &[(1e9, "G"), (1e6, "M"), (1e3, "k")],
        };
        let (size, unit) =
            units.iter().copied().find(|(size, _)| value.abs() >= *size).unwrap_or((1.0, ""));
        format!("{}{unit}", short(value / size.max(1.0), 10)).replace('-', "−")
    }
}

/// Sets of ticks, from the densest.
fn evenly(low: f64, high: f64) -> Vec<Vec<f64>> {
    let unit = 10_f64.powf((high - low).log10().floor() - 1.0);
    let multiples = |step: f64| {
        ((low / step).ceil() as i64..=(high / step).floor() as i64)
            .map(|at| at as f64 * step)
            .collect()
    };
    [2.0, 5.0, 10.0, 20.0, 50.0, 100.0, 200.0].map(|factor| multiples(factor * unit)).into()
}

fn by_decades(low: f64, high: f64) -> Vec<Vec<f64>> {
    let set = |(stride, factors): (i32, &[f64])| {
        let powers = (low.log10().floor() as i32..=high.log10().ceil() as i32)
            .filter(|power| power % stride == 0);
        powers
            .flat_map(|power| factors.iter().map(move |factor| factor * 10_f64.powi(power)))
            .collect()
    };
    let sparse = [1, 2, 3, 5, 10, 20, 50].map(|stride| (stride, &[1.0][..]));
    [(1, &[1.0, 2.0, 5.0][..]), (1, &[1.0, 3.0])].into_iter().chain(sparse).map(set).collect()
}

/// Ticks for a stretched scale, from the most wanted.
fn by_roundness(ratios: bool, softness: f64) -> Vec<f64> {
    let nearest = (softness / 4.0).log10().floor() as i32;
    let sizes = |factor: f64, farthest: i32| {
        (nearest..=farthest).rev().map(move |power| factor * 10_f64.powi(power))
    };
    if !ratios {
        let sizes = [1.0, 3.0].into_iter().flat_map(|factor| sizes(factor, nearest + 6));
        return std::iter::once(0.0).chain(sizes.flat_map(|size| [size, -size])).collect();
    }
    let beside_one = |factor| sizes(factor, -1).flat_map(|size| [1.0 + size, 1.0 - size]);
    let far = |factors: &'static [f64]| factors.iter().flat_map(|&factor| [factor, 1.0 / factor]);
    let ticks =
        [1.0].into_iter().chain(far(&[2.0, 10.0, 1e3, 1e2, 1e5, 1e4])).chain(beside_one(1.0));
    ticks.chain(far(&[5.0])).chain(beside_one(5.0)).chain(beside_one(2.0)).chain([3.0]).collect()
}
