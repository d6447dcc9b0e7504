//! Boxes of the metric itself.

use gridsweep_analysis::{Cell, Table};
use gridsweep_plot::{BoxPlot, Mark, Spacing, StripPanel, Strips};
use gridsweep_stats::{Description, Interval};

use super::axes::{AxisRequest, Span, ends_without_outliers};
use super::drawing::Drawing;
use crate::document::Outcome;
use crate::evidence::Evidence;
use crate::measure::Measure;

/// The 5th, 25th, 50th, 75th and 95th percentiles.
type Percentiles = [f64; 5];

pub fn draw(evidence: &Evidence) -> Outcome<Drawing> {
    let subject = evidence.subject;
    let comparison = evidence.comparison();
    let measure = evidence.measure(false);
    let algorithms = evidence.algorithms()?;
    let request = AxisRequest::only(subject.request).of(&measure);
    let mut column = comparison.results.column(comparison.metric);
    let mut data = Table::new(["scenario", "algorithm", "p05", "p25", "median", "p75", "p95"]);
    let mut panels = Vec::new();
    for group in subject.panels_by_scenario()? {
        let name = match group.scenarios[..] {
            [only] => &subject.design.scenarios[only].label,
            _ => &group.title,
        };
        let mut marks = Vec::new();
        for &algorithm in &algorithms {
            let mut values = Vec::new();
            for &scenario in &group.scenarios {
                values.extend(column.cell(scenario, algorithm)?);
            }
            let percentiles = percentiles(values);
            let cells = (0..5).map(|at| Cell::from(percentiles.map(|it| it[at])));
            data.push(
                [name.as_str().into(), subject.label(algorithm).into()].into_iter().chain(cells),
            );
            let is_incomplete =
                group.scenarios.iter().any(|&it| comparison.omission(it, algorithm).is_some());
            let mark = match percentiles {
                None => Mark::Words("no value"),
                Some(_) if is_incomplete => Mark::Words("incomplete"),
                Some(percentiles) => Mark::Box(box_of(&measure, percentiles)),
            };
            marks.push((mark, subject.style(algorithm)));
        }
        let spans: Vec<Span> = marks.iter().filter_map(|&(mark, _)| span(mark)).collect();
        let axis = request.axis(&ends_without_outliers(&spans), &[])?;
        panels.push(StripPanel { title: group.title, is_emphasized: false, axis, marks });
    }

    let spacing = panels[0].axis.spacing;
    let axis_label = if panels.iter().all(|panel| panel.axis.spacing == spacing) {
        request.label(measure.label(), spacing)
    } else {
        request.label(measure.label() + ", linear or log scale", Spacing::Linear)
    };
    let plot =
        Strips { rows: subject.algorithm_rows(&algorithms), panels, axis_label, reference: None };
    let caption = "Boxes span the quartiles around the median, and whiskers the 5th to 95th \
                   percentiles. Each panel has its own scale, and an arrow gives a median that is \
                   far off it. Boxes that overlap may still differ on every instance.";
    let title = format!("Distributions of {}", measure.noun());
    Ok(Drawing::new(subject, title, caption.to_owned(), plot, data))
}

fn percentiles(mut values: Vec<f64>) -> Option<Percentiles> {
    values.retain(|value| !value.is_nan());
    let [_least, inner @ .., _greatest] = Description::of(&mut values)?.quantiles;
    Some(inner)
}

fn box_of(measure: &Measure, percentiles: Percentiles) -> BoxPlot {
    let [p05, p25, median, p75, p95] = percentiles.map(|value| measure.shown(value));
    BoxPlot {
        whiskers: Interval { low: p05, high: p95 },
        quartiles: Interval { low: p25, high: p75 },
        median,
    }
}

fn span(mark: Mark) -> Option<Span> {
    let Mark::Box(BoxPlot { whiskers, median, .. }) = mark else { return None };
    Some(Span { middle: median, ends: whiskers })
}
