//! What a heat map's cells and its key say.

use gridsweep_analysis::number::duration;
use gridsweep_plot::{HeatCell, ShadeKey};
use gridsweep_stats::Interval;

use super::axes::AxisRequest;
use super::shading::Shading;
use crate::document::Outcome;
use crate::measure::{Measure, Reading};
use crate::wording::{decimals_for, fixed, number};

/// From this ratio on, a cell gives the factor and not the percentage.
const LEAST_FACTOR: f64 = 2.0;

/// A change has a shade only if a verdict stands behind it.
fn is_shaded(measure: &Measure, reading: &Reading) -> bool {
    if measure.baseline.is_some() { reading.differs() } else { !reading.is_incomplete }
}

/// The scale of shades for these readings, or `None` if no cell is shaded.
pub fn shading(measure: &Measure, readings: &[Reading]) -> Outcome<Option<Shading>> {
    let request = AxisRequest::only(measure.subject.request).of(measure);
    let shaded = readings.iter().filter(|reading| is_shaded(measure, reading));
    let values: Vec<f64> = shaded.map(|reading| measure.shown(reading.value)).collect();
    let low = values.iter().copied().reduce(f64::min);
    let high = values.iter().copied().reduce(f64::max);
    let Some((low, high)) = low.zip(high) else { return Ok(None) };
    let range = request.limits.unwrap_or(Interval { low, high });
    let higher_is_better = measure.criterion.higher_is_better;
    Ok(Some(Shading::new(request.spacing(&values)?, range, measure.no_change(), higher_is_better)))
}

pub fn cell(measure: &Measure, shading: Option<&Shading>, reading: Reading) -> HeatCell {
    let value = measure.shown(reading.value);
    let text = text(measure, value);
    HeatCell {
        text: if reading.is_incomplete { format!("({text})") } else { text },
        shade: shading.filter(|_| is_shaded(measure, &reading)).map(|shading| shading.shade(value)),
    }
}

/// `−4.3` for a ratio of 0.957, `7.4×` for one of 7.4, and other values as they are.
fn text(measure: &Measure, value: f64) -> String {
    let digits = measure.subject.request.digits;
    if measure.is_time() {
        return duration(value);
    }
    if measure.baseline.is_none() {
        return number(value, digits.unwrap_or(3));
    }
    let digits = digits.unwrap_or(2);
    if measure.is_ratio() && value >= LEAST_FACTOR {
        return number(value, digits) + "×";
    }
    let change = if measure.is_ratio() { 100.0 * (value - 1.0) } else { value };
    let most_decimals = if measure.is_ratio() { digits } else { digits + 2 };
    let text = fixed(change, decimals_for(change, digits).min(most_decimals));
    let is_zero = text.chars().all(|it| matches!(it, '0' | '.'));
    if change > 0.0 && !is_zero { format!("+{text}") } else { text }
}

pub fn key(measure: &Measure, shading: Option<&Shading>, readings: &[Reading]) -> ShadeKey {
    let subject = measure.subject;
    let title = match measure.baseline {
        Some(baseline) if measure.is_ratio() => {
            let has_factors = readings.iter().any(|reading| reading.value >= LEAST_FACTOR);
            let unit = if has_factors { "%, or × as a factor" } else { "%" };
            format!("Change in {} from {} ({unit})", measure.noun(), baseline.name(subject))
        }
        _ => measure.label(),
    };
    if readings.iter().any(|reading| !reading.is_incomplete && !is_shaded(measure, reading)) {
        subject.note("Grey: not shown to be better or worse.");
    }
    if readings.iter().any(|reading| reading.is_incomplete) {
        subject.note_brackets();
    }

    match shading {
        Some(shading) => shading.key(title, |value| text(measure, value)),
        None => ShadeKey { title, ends: Interval { low: 0.0, high: 0.0 }, ticks: Vec::new() },
    }
}
