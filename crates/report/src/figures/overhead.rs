//! The cost of one operation against size: its mean, and its tails.

use gridsweep_analysis::timing_table;
use gridsweep_plot::{ErrorBar, Line, LinePanel, Lines, Named, Style, Trace};
use gridsweep_store::overhead::{EMPTY, Times, Timing};

use super::axes::AxisRequest;
use super::drawing::Drawing;
use crate::document::{Blame, Fault, Outcome};
use crate::timings::Timings;
use crate::wording::capitalized;

/// One statistic of a timing, such as the median. Each has a panel of its own.
struct Statistic {
    /// It is empty for the mean, which is shown alone and has intervals.
    name: &'static str,
    of: fn(&Times) -> Option<f64>,
}

const MEAN: Statistic = Statistic { name: "", of: |times| Some(times.mean.value) };
const TAILS: [Statistic; 4] = [
    Statistic { name: "Median", of: |times| times.p50 },
    Statistic { name: "99th percentile", of: |times| times.p99 },
    Statistic { name: "99.9th percentile", of: |times| times.p999 },
    Statistic { name: "Maximum", of: |times| Some(times.max) },
];

pub fn growth(timings: &Timings) -> Outcome<Drawing> {
    let subject = timings.subject;
    let plot = plot(timings, &[MEAN], false)?;
    let size = subject.wording.key(&subject.design.size_key);
    let title = format!("Time for one {}, by {size}", subject.design.operation);
    let caption = "Means over batches, with 95% intervals where times are not relative. A line \
                   ends where its algorithm would have run past the time budget.";
    Ok(Drawing::new(subject, title, caption.to_owned(), plot, timing_table(&timings.chosen())))
}

pub fn tails(timings: &Timings) -> Outcome<Drawing> {
    let subject = timings.subject;
    let plot = plot(timings, &TAILS, true)?;
    let title = format!("Tails of the time for one {}", subject.design.operation);
    let caption = "Operations timed one by one. The timer alone shows what the clock and the \
                   operating system add. A percentile is left out where there are too few samples.";
    Ok(Drawing::new(subject, title, caption.to_owned(), plot, timing_table(&timings.chosen())))
}

fn plot(timings: &Timings, statistics: &[Statistic], shows_timer: bool) -> Outcome<Lines> {
    let subject = timings.subject;
    let design = subject.design;
    let baseline = subject.request.baseline().map(|written| design.find_algorithm(&written));
    let baseline = baseline.transpose().blame("baseline")?;
    let mut labels: Vec<&str> = subject.algorithms.iter().map(|&it| subject.label(it)).collect();
    let mut legend: Vec<Named> = subject.algorithms.iter().map(|&it| subject.named(it)).collect();
    if shows_timer {
        labels.push(EMPTY);
        legend.push(Named { name: timings.name(EMPTY), style: Style::REFERENCE });
    }

    let mut panels: Vec<(String, Vec<Line>)> = Vec::new();
    for series in &timings.series {
        let base = baseline.map(|baseline| timings.of(series, subject.label(baseline)));
        for statistic in statistics {
            let parts = [statistic.name, &series.title].into_iter().filter(|part| !part.is_empty());
            let lines = labels
                .iter()
                .map(|label| line(&timings.of(series, label), statistic, base.as_deref()));
            panels.push((parts.collect::<Vec<_>>().join(", "), lines.collect()));
        }
    }
    let all_lines: Vec<Line> = panels.iter().flat_map(|(_, lines)| lines.clone()).collect();
    let mut sizes = Line::xs(&all_lines);
    if sizes.is_empty() {
        return Err(Fault::lack_of_data("every timing failed or was skipped"));
    }
    sizes.sort_by(f64::total_cmp);
    sizes.dedup();

    let x_request = AxisRequest::x(subject.request);
    let mut y_label = format!("Time for one {}", design.operation);
    let y_request = match baseline {
        Some(baseline) => {
            y_label += &format!(" relative to {}", subject.name(baseline));
            AxisRequest::y(subject.request).of_ratios()
        }
        None => AxisRequest::y(subject.request).of_times(),
    };
    let x = x_request.axis_of_levels(sizes)?;
    let y = y_request.axis(&Line::ys(&all_lines), &Line::bar_ends(&all_lines))?;
    let panel = |(title, lines)| LinePanel { title, x: x.clone(), y: y.clone(), lines };
    Ok(Lines {
        legend,
        panels: panels.into_iter().map(panel).collect(),
        x_label: x_request.label(capitalized(&subject.wording.key(&design.size_key)), x.spacing),
        y_label: y_request.label(y_label, y.spacing),
        trace: Trace::Measured,
        reference: baseline.map(|_| 1.0),
    })
}

/// One statistic by size, as it is or as a ratio to that of `base`.
fn line(own: &[&Timing], statistic: &Statistic, base: Option<&[&Timing]>) -> Line {
    // A clock can read no time at all, which has no place on a logarithmic axis.
    let value_of =
        |timing: &Timing| (statistic.of)(timing.result.as_ref().ok()?).filter(|&it| it > 0.0);
    let mut line = Line::default();
    for timing in own {
        let x = timing.size as f64;
        let unit = match base {
            Some(base) => base.iter().find(|it| it.size == timing.size).and_then(|it| value_of(it)),
            None => Some(1.0),
        };
        line.points.extend(value_of(timing).zip(unit).map(|(value, unit)| (x, value / unit)));
        if let Ok(times) = &timing.result
            && statistic.name.is_empty()
            && base.is_none()
        {
            line.error_bars.extend(times.mean.interval().map(|y| ErrorBar { x, y }));
        }
    }
    line
}
