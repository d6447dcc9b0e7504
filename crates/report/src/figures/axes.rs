//! Axes, as a request asks for them or else as suits their values.

use gridsweep_analysis::number::short;
use gridsweep_plot::{Axis, Spacing};
use gridsweep_stats::{Contrast, Description, Interval};

use crate::document::{AxisScale, Fault, Outcome, Request};
use crate::measure::Measure;

/// What a request says of one axis.
#[derive(Clone, Copy)]
pub struct AxisRequest<'a> {
    scale: Option<AxisScale>,
    pub limits: Option<Interval>,
    label: Option<&'a str>,
    /// What goes before `scale` and `limits` in the names of its keys.
    prefix: &'static str,
    /// What its values are, if they are changes from a reference.
    contrast: Option<Contrast>,
    is_of_times: bool,
    /// A value that it should take in, beside the data.
    anchor: Option<f64>,
}

impl<'a> AxisRequest<'a> {
    /// The axis of the metric, which runs up the side.
    pub fn y(request: &'a Request) -> Self {
        Self {
            scale: request.scale,
            limits: interval(request.limits.as_deref()),
            label: request.y_label.as_deref(),
            prefix: "",
            contrast: None,
            is_of_times: false,
            anchor: None,
        }
    }

    /// The axis along the bottom of a figure that has two.
    pub fn x(request: &'a Request) -> Self {
        Self {
            scale: request.x_scale,
            limits: interval(request.x_limits.as_deref()),
            label: request.x_label.as_deref(),
            prefix: "x_",
            ..Self::y(request)
        }
    }

    /// The axis of a figure that has only one to set. Either `x_scale` and `x_limits`, or `scale`
    /// and `limits`, may set it.
    pub fn only(request: &'a Request) -> Self {
        let x = Self::x(request);
        let y = Self::y(request);
        Self {
            scale: x.scale.or(y.scale),
            limits: x.limits.or(y.limits),
            prefix: if x.scale.is_some() { x.prefix } else { y.prefix },
            ..x
        }
    }

    /// The same axis, for the values of a measure.
    pub fn of(self, measure: &Measure) -> Self {
        Self {
            contrast: measure.baseline.map(|_| measure.criterion.contrast),
            is_of_times: measure.is_time(),
            anchor: measure.no_change(),
            ..self
        }
    }

    /// The same axis, for nanoseconds.
    pub fn of_times(self) -> Self {
        Self { is_of_times: true, ..self }
    }

    /// The same axis, for ratios to a baseline.
    pub fn of_ratios(self) -> Self {
        Self { contrast: Some(Contrast::Ratio), anchor: Some(1.0), ..self }
    }

    /// The same axis, with this scale unless another is asked for.
    pub fn usually(self, scale: AxisScale) -> Self {
        Self { scale: self.scale.or(Some(scale)), ..self }
    }

    /// The spacing that is asked for, or else a logarithmic one if the values need it.
    pub fn spacing(&self, values: &[f64]) -> Outcome<Spacing> {
        let ends = self.limits.map(|limits| [limits.low, limits.high]);
        let shown = ends.as_ref().map_or(values, |ends| ends);
        let spacing = match (self.scale, self.contrast) {
            (None, Some(Contrast::Difference)) | (Some(AxisScale::Linear), _) => Spacing::Linear,
            (None, _) => Spacing::natural(&[shown, self.anchor.as_slice()].concat()),
            (Some(AxisScale::Log), _) if shown.contains(&0.0) => {
                Spacing::log_from_zero(&[shown, values].concat())
            }
            (Some(AxisScale::Log), _) => Spacing::Log,
            (Some(AxisScale::Stretched), Some(contrast)) => Spacing::stretched(values, contrast),
            (Some(AxisScale::Stretched), None) => {
                return Err(self.fault("only an axis of ratios or differences can be stretched"));
            }
        };
        let is_lost = |&&value: &&f64| match spacing {
            Spacing::LogFromZero { .. } => value < 0.0,
            _ => !spacing.apply(value).is_finite(),
        };
        match shown.iter().find(is_lost) {
            Some(&value) => Err(self.fault(format!(
                "a logarithmic axis cannot show {}; use \"linear\", or limits from 0 up",
                short(value, 3)
            ))),
            None => Ok(spacing),
        }
    }

    /// An axis that takes in `values` and `bar_ends`, unless it has limits of its own.
    pub fn axis(&self, values: &[f64], bar_ends: &[f64]) -> Outcome<Axis> {
        let mut spacing = self.spacing(values)?;
        if spacing == Spacing::Log
            && self.limits.is_none()
            && bar_ends.iter().any(|&end| end <= 0.0)
        {
            // Such a bar would run off the axis. Every value is positive, so it can end at 0.
            spacing = Spacing::log_from_zero(values);
        }
        Ok(self.spaced(spacing, values.iter().chain(bar_ends).copied()))
    }

    /// An axis for the rising values that a key was given, with its ticks at those.
    pub fn axis_of_levels(&self, levels: Vec<f64>) -> Outcome<Axis> {
        let is_free = self.scale.is_none() && self.limits.is_none();
        let spacing = if is_free { Spacing::of_levels(&levels) } else { self.spacing(&levels)? };
        Ok(self.spaced(spacing, levels.clone()).with_ticks(levels))
    }

    /// The same, once the spacing has been chosen.
    pub fn spaced(&self, spacing: Spacing, values: impl IntoIterator<Item = f64>) -> Axis {
        let mut axis = Axis::new(spacing, values.into_iter().chain(self.anchor));
        if let Some(Interval { low, high }) = self.limits {
            axis = axis.limited(low, high);
        }
        if self.is_of_times { axis.of_times() } else { axis }
    }

    /// The label that is asked for, or else `usual` with what a reader must know of the spacing.
    pub fn label(&self, usual: String, spacing: Spacing) -> String {
        match (self.label, spacing.remark()) {
            (Some(label), _) => label.to_owned(),
            (None, None) => usual,
            (None, Some(remark)) => format!("{usual}, {remark}"),
        }
    }

    fn fault(&self, cause: impl std::fmt::Display) -> Fault {
        Fault::new(&format!("{}scale", self.prefix), cause)
    }
}

fn interval(limits: Option<&[f64]>) -> Option<Interval> {
    limits.map(|ends| Interval { low: ends[0], high: ends[1] })
}

/// A value, and what is drawn around it.
#[derive(Clone, Copy)]
pub struct Span {
    pub middle: f64,
    pub ends: Interval,
}

/// The ends of the spans, without those whose middles lie so far beyond Tukey's fences that they
/// would squash the rest. A plot gives those as arrows with their values.
pub fn ends_without_outliers(spans: &[Span]) -> Vec<f64> {
    const FENCE: f64 = 3.0;
    let is_positive = spans.iter().all(|span| span.ends.low > 0.0);
    let spread = |value: f64| if is_positive { value.ln() } else { value };
    let mut middles: Vec<f64> = spans.iter().map(|span| spread(span.middle)).collect();
    let mut widths: Vec<f64> =
        spans.iter().map(|it| spread(it.ends.high) - spread(it.ends.low)).collect();
    let (Some(middles), Some(widths)) =
        (Description::of(&mut middles), Description::of(&mut widths))
    else {
        return Vec::new();
    };
    let [_, _, first_quartile, _, third_quartile, ..] = middles.quantiles;
    let [_, _, _, median_width, ..] = widths.quantiles;
    let reach = FENCE * (third_quartile - first_quartile).max(median_width);
    let near = Interval { low: first_quartile - reach, high: third_quartile + reach };
    let kept = spans.iter().filter(|span| reach == 0.0 || near.holds(spread(span.middle)));
    kept.flat_map(|span| [span.ends.low, span.ends.high]).collect()
}
