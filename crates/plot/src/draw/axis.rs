//! From values to positions, with ticks whose labels keep apart.

use gridsweep_stats::Interval;
use gridsweep_stats::digits::{rounded, short};

use super::spacing::extent;
use super::{Anchor, Canvas, Font, Frame, Spacing, Stroke, ticks};

const MAX_TICKS: usize = 8;
/// If the wanted ticks do not all fit, every second one is tried, and so on up to this.
const MOST_STEPS_BETWEEN_TICKS: usize = 4;
const TICK_LENGTH: f64 = 2.5;
/// The furthest that a value is placed from the axis, in lengths of the axis. This keeps positions
/// finite when a value is infinite or has no logarithm.
const FAR: f64 = 1e6;
/// The least room between two labels.
const LABEL_GAP: f64 = 5.0;
/// How far a label may stick out past an end of its axis.
const OVERHANG: f64 = 7.0;

/// A range of values, and once a plot has laid it out, where on the sheet it runs.
#[derive(Debug, Clone, PartialEq)]
pub struct Axis {
    /// How the values are spaced.
    pub spacing: Spacing,
    /// The range, after the spacing has been applied.
    range: Interval,
    is_of_times: bool,
    wanted_ticks: Vec<f64>,
    /// If the values stand for names, the names of 0, 1, 2 and so on.
    categories: Vec<String>,
    /// The position of the least value.
    from: f64,
    /// The position of the greatest.
    to: f64,
}

struct Tick {
    position: f64,
    label: String,
    /// The room that the label takes along the axis.
    length: f64,
}

impl Tick {
    fn is_clear_of(&self, other: &Self) -> bool {
        (self.position - other.position).abs() >= (self.length + other.length) / 2.0 + LABEL_GAP
    }
}

impl Axis {
    /// What must be left clear past the right of an axis, for its last label.
    pub(crate) const END_MARGIN: f64 = OVERHANG + 0.5;

    /// Takes in all the values, with a margin.
    pub fn new(spacing: Spacing, values: impl IntoIterator<Item = f64>) -> Self {
        let spaced = values.into_iter().map(|value| spacing.apply(value));
        let Interval { low, high } = extent(spaced).unwrap_or(Interval { low: 0.0, high: 1.0 });
        let is_one_value = high - low <= 1e-9 * high.abs();
        let margin = match spacing {
            _ if !is_one_value => 0.05 * (high - low),
            Spacing::Linear if low != 0.0 => 0.11 * low.abs(),
            _ => 0.11,
        };
        let range = Interval { low: low - margin, high: high + margin };
        Self {
            spacing,
            range,
            is_of_times: false,
            wanted_ticks: Vec::new(),
            categories: Vec::new(),
            from: 0.0,
            to: 1.0,
        }
    }

    /// A linear axis that starts at exactly zero.
    pub fn from_zero(greatest: f64) -> Self {
        let mut axis = Self::new(Spacing::Linear, [0.0, greatest]);
        axis.range.low = 0.0;
        axis
    }

    /// An axis on which 0, 1, 2 and so on stand for these names.
    pub fn of_categories(categories: Vec<String>) -> Self {
        let places = (0..categories.len()).map(|place| place as f64).collect();
        let axis = Self::new(Spacing::Linear, [-0.5, categories.len() as f64 - 0.5]);
        Self { categories, ..axis.with_ticks(places) }
    }

    /// The same axis from exactly `low` to exactly `high`. What lies beyond is not drawn.
    pub fn limited(self, low: f64, high: f64) -> Self {
        let range = Interval { low: self.spacing.apply(low), high: self.spacing.apply(high) };
        Self { range, ..self }
    }

    /// The same axis for nanoseconds, which are labelled in fitting units.
    pub fn of_times(self) -> Self {
        Self { is_of_times: true, ..self }
    }

    /// The same axis with its ticks at these rising values, or at as many of them as fit.
    pub fn with_ticks(self, wanted_ticks: Vec<f64>) -> Self {
        Self { wanted_ticks, ..self }
    }

    /// Puts the least value at `from` and the greatest at `to`.
    pub(crate) fn across(&self, from: f64, to: f64) -> Self {
        Self { from, to, ..self.clone() }
    }

    pub(crate) fn holds(&self, value: f64) -> bool {
        (-1e-9..=1.0 + 1e-9).contains(&self.share(value))
    }

    /// The position of a value, which may be past an end.
    pub(crate) fn at(&self, value: f64) -> f64 {
        self.position(self.share(value).clamp(-FAR, FAR))
    }

    /// The position of a value, or of the end that it is past.
    pub(crate) fn nearest(&self, value: f64) -> f64 {
        self.position(self.share(value).clamp(0.0, 1.0))
    }

    /// The room that [`Self::draw_x`] takes under a panel.
    pub(crate) fn x_margin(font: Font) -> f64 {
        TICK_LENGTH + font.line_height() + 2.0
    }

    /// Draws it along the `bottom` of a panel, with grid lines up to `top`.
    pub(crate) fn draw_x(&self, canvas: &mut Canvas, top: f64, bottom: f64) {
        let font = canvas.font;
        for Tick { position: x, label, .. } in self.ticks(&|label| font.width(label)) {
            canvas.line(&[(x, top), (x, bottom)], Stroke::GRID);
            canvas.line(&[(x, bottom), (x, bottom + TICK_LENGTH)], Stroke::AXIS);
            canvas.text((x, bottom + TICK_LENGTH + 0.7 * font.size), &label, font);
        }
        canvas.line(&[(self.from, bottom), (self.to, bottom)], Stroke::AXIS);
    }

    /// The room that [`Self::draw_y`] takes to the left of a panel.
    pub(crate) fn y_margin(&self, font: Font) -> f64 {
        font.widest(self.y_ticks(font).iter().map(|tick| &tick.label)) + TICK_LENGTH + 3.0
    }

    /// Draws it along the left of a panel, with grid lines across.
    pub(crate) fn draw_y(&self, canvas: &mut Canvas, panel: Frame, is_labelled: bool) {
        let Frame { left, right, .. } = panel;
        let font = canvas.font.anchored(Anchor::End);
        for Tick { position: y, label, .. } in self.y_ticks(font) {
            canvas.line(&[(left, y), (right, y)], Stroke::GRID);
            canvas.line(&[(left - TICK_LENGTH, y), (left, y)], Stroke::AXIS);
            if is_labelled {
                canvas.text((left - TICK_LENGTH - 1.5, y), &label, font);
            }
        }
        canvas.line(&[(left, self.from), (left, self.to)], Stroke::AXIS);
    }

    /// A value as its tick would show it, such as `20k` or `5 ms`.
    pub(crate) fn label(&self, value: f64) -> String {
        if let Some(name) = self.categories.get(value as usize) {
            return name.clone();
        }
        let Interval { low, high } = self.ends();
        let is_large = high.max(-low).max(value) >= 1e4 && value.abs() < 1e12;
        // A value such as 16384 is no shorter in thousands.
        let is_round = value.abs() >= 1e6 || value.round() % 100.0 == 0.0;
        let units: &[(f64, &str)] = if self.is_of_times {
            &[(1e9, " s"), (1e6, " ms"), (1e3, " µs"), (0.0, " ns")]
        } else if is_large && is_round {
            &[(1e9, "G"), (1e6, "M"), (1e3, "k")]
        } else {
            &[]
        };
        let (size, unit) =
            units.iter().copied().find(|(size, _)| value.abs() >= *size).unwrap_or((1.0, ""));
        let digits = short(rounded(value / size.max(1.0), 10), 10).replace(".000e", "e");
        format!("{digits}{unit}").replace('-', "−")
    }

    /// How far along the axis a value is, from 0 to 1. One that has no logarithm is far below.
    fn share(&self, value: f64) -> f64 {
        let Interval { low, high } = self.range;
        let share = (self.spacing.apply(value) - low) / (high - low);
        if share.is_nan() { -FAR } else { share }
    }

    fn position(&self, share: f64) -> f64 {
        self.from + share * (self.to - self.from)
    }

    /// The least and the greatest value.
    fn ends(&self) -> Interval {
        Interval {
            low: self.spacing.undo(self.range.low),
            high: self.spacing.undo(self.range.high),
        }
    }

    fn y_ticks(&self, font: Font) -> Vec<Tick> {
        self.ticks(&|_| font.size)
    }

    /// As many round values as fit, given the room that each label takes along the axis.
    fn ticks(&self, length_of: &dyn Fn(&str) -> f64) -> Vec<Tick> {
        if !self.categories.is_empty() {
            return those_clear(self.place(&self.wanted_ticks, length_of));
        }
        let Interval { low, high } = self.ends();
        let round_sets = match self.spacing {
            Spacing::Stretched { contrast, softness } => {
                return those_clear(
                    self.place(&ticks::by_roundness(contrast, softness), length_of),
                );
            }
            Spacing::LogFromZero { softness } => ticks::by_decades_from_zero(softness, high),
            Spacing::Log if high > 4.0 * low => ticks::by_decades(low, high),
            Spacing::Log | Spacing::Linear => ticks::evenly(low, high),
        };
        // If no whole set fits with at least two ticks, some of the ticks of one set are used.
        let mut best_part = Vec::new();
        let every = |step| self.wanted_ticks.iter().copied().step_by(step).collect::<Vec<_>>();
        for values in (1..=MOST_STEPS_BETWEEN_TICKS).map(every).chain(round_sets) {
            let ticks = self.place(&values, length_of);
            let are_clear = ticks.windows(2).all(|pair| pair[0].is_clear_of(&pair[1]));
            if (2..=MAX_TICKS).contains(&ticks.len()) && are_clear {
                return ticks;
            }
            let part = those_clear(ticks);
            if part.len() >= best_part.len().min(2) {
                best_part = part;
            }
        }
        best_part
    }

    /// A tick for each value that is on the axis, and whose label is too.
    fn place(&self, values: &[f64], length_of: &dyn Fn(&str) -> f64) -> Vec<Tick> {
        let start = self.from.min(self.to) - OVERHANG;
        let end = self.from.max(self.to) + OVERHANG;
        let mut ticks = Vec::new();
        for &value in values.iter().filter(|&&value| self.holds(value)) {
            let position = self.at(value);
            let label = self.label(value);
            let length = length_of(&label);
            if start <= position - length / 2.0 && position + length / 2.0 <= end {
                ticks.push(Tick { position, label, length });
            }
        }
        ticks
    }
}

/// Each tick that is clear of all those kept before it.
fn those_clear(candidates: Vec<Tick>) -> Vec<Tick> {
    let mut kept: Vec<Tick> = Vec::new();
    for tick in candidates {
        if kept.iter().all(|earlier| earlier.is_clear_of(&tick)) {
            kept.push(tick);
        }
    }
    kept
}
