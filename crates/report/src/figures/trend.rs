//! The metric against a numeric scenario key, or against a parameter of some algorithms.

use std::collections::HashSet;

use gridsweep_analysis::{Cell, Table};
use gridsweep_core::Value;
use gridsweep_plot::{ErrorBar, Line, LinePanel, Lines, Named, Trace};
use gridsweep_store::Design;

use super::axes::AxisRequest;
use super::drawing::{Drawing, PANEL, without_lone_panel};
use crate::document::{Blame, Fault, Outcome};
use crate::evidence::Evidence;
use crate::measure::{Measure, Reading};
use crate::subject::{Dimension, Group, Subject, by_values, grouped_by, number_of, series};
use crate::wording::capitalized;

const MAX_PANELS: usize = 48;
/// A figure of many lines and points has fewer panels, so that it has about this many points.
const POINTS_IN_ALL: usize = 8000;
const MAX_FAMILIES: usize = 20;
/// The most points on a line. A longer line is thinned to this many, evenly spread.
const MAX_POINTS: usize = 60;

/// One point of a line.
struct Step {
    x: f64,
    algorithm: usize,
    reading: Option<Reading>,
}

/// A panel before it has axes.
struct Panel {
    title: String,
    /// One for each entry of the legend.
    lines: Vec<Vec<Step>>,
}

pub fn draw(evidence: &Evidence) -> Outcome<Drawing> {
    let subject = evidence.subject;
    let measure = evidence.requested_measure();
    let Some(x) = &subject.request.x else {
        return Err(Fault::new("kind", "a trend needs `x`, a scenario key or a parameter"));
    };
    let dimension = Dimension::named(subject.design, x).blame("x")?;
    let (legend, panels) = match dimension {
        Dimension::Key(key) => by_key(evidence, &measure, key)?,
        Dimension::Parameter(key) => by_parameter(evidence, &measure, key)?,
        Dimension::Scenario | Dimension::Algorithm => return Err(not_numeric(x)),
    };

    let data = data(&measure, dimension.name(), &panels);
    let line_of = |steps: &Vec<Step>| line(evidence, &measure, steps);
    let lines: Vec<Vec<Line>> =
        panels.iter().map(|it| it.lines.iter().map(line_of).collect()).collect();
    let all_lines = lines.concat();
    let mut xs = Line::xs(&all_lines);
    if xs.is_empty() {
        return Err(Fault::lack_of_data("no point has a value from complete runs"));
    }
    xs.sort_by(f64::total_cmp);
    xs.dedup();
    let x_request = AxisRequest::x(subject.request);
    let y_request = AxisRequest::y(subject.request).of(&measure);
    let x_axis = x_request.axis_of_levels(xs)?;
    let y_axis = y_request.axis(&Line::ys(&all_lines), &Line::bar_ends(&all_lines))?;

    // If the baseline has a line of its own, no reference line is needed at "no change".
    let shows_baseline = evidence.across.is_none()
        && panels[0].lines.iter().any(|steps| {
            !steps.is_empty() && steps.iter().all(|step| step.algorithm == evidence.baseline())
        });
    let x_words = subject.wording.key(dimension.name());
    let plot = Lines {
        legend,
        x_label: x_request.label(capitalized(&x_words), x_axis.spacing),
        y_label: y_request.label(measure.label(), y_axis.spacing),
        panels: panels
            .into_iter()
            .zip(lines)
            .map(|(panel, lines)| LinePanel {
                title: panel.title,
                x: x_axis.clone(),
                y: y_axis.clone(),
                lines,
            })
            .collect(),
        trace: Trace::Measured,
        reference: measure.no_change().filter(|_| !shows_baseline),
    };
    let caption = if measure.baseline.is_some() {
        "Means over paired instances, with 95% intervals, which may be narrower than the markers."
    } else {
        "Means, with the 95% intervals of single scenarios. These are not paired, so lines whose \
         intervals overlap may still differ on every instance."
    };
    let pooling = if subject.request.panels.is_some() {
        " A point is the mean over its panel's scenarios."
    } else {
        ""
    };
    if all_lines.iter().any(|line| !line.error_bars.is_empty()) {
        subject.note(format!("Bars: {}.", measure.intervals_in_words()));
    }
    let title = format!("{}, by {x_words}", measure.label());
    Ok(Drawing::new(subject, title, format!("{caption}{pooling}"), plot, data))
}

fn by_key(evidence: &Evidence, measure: &Measure, key: &str) -> Outcome<(Vec<Named>, Vec<Panel>)> {
    let subject = evidence.subject;
    let algorithms = evidence.algorithms()?;
    let mut panels = Vec::new();
    let groups = key_panels(subject, key)?;
    let points_in_panel = algorithms.len() * groups[0].scenarios.len().min(MAX_POINTS);
    let most_panels = (POINTS_IN_ALL / points_in_panel).min(MAX_PANELS);
    for group in subject.first(groups, most_panels, "panels") {
        let mut levels = by_values(subject.design, &group.scenarios, &[key]);
        let x_of = |level: &[usize]| number_of(subject.design, level[0], key).unwrap_or_default();
        levels.sort_by(|a, b| x_of(a).total_cmp(&x_of(b)));
        let mut lines: Vec<Vec<Step>> = algorithms.iter().map(|_| Vec::new()).collect();
        for level in thinned(subject, levels) {
            let readings = evidence.readings(measure, &level)?;
            for (line, &algorithm) in lines.iter_mut().zip(&algorithms) {
                line.push(Step { x: x_of(&level), algorithm, reading: readings[algorithm] });
            }
        }
        panels.push(Panel { title: group.title, lines });
    }
    Ok((algorithms.iter().map(|&algorithm| subject.named(algorithm)).collect(), panels))
}

/// A panel for each series of scenarios that differ only in `key`, unless `panels` pools them.
fn key_panels(subject: &Subject, key: &str) -> Outcome<Vec<Group>> {
    let mut scenarios = subject.scenarios.clone();
    scenarios.retain(|&scenario| number_of(subject.design, scenario, key).is_some());
    if scenarios.is_empty() {
        return Err(not_numeric(key));
    }
    let mut all_series = series(subject.design, &scenarios, key);
    // In a suite of files, no two scenarios differ only in `key`. All that have the same value of
    // it are then pooled into one point.
    if all_series.iter().all(|members| members.len() == 1) {
        let whole = || vec![Group { title: String::new(), scenarios: scenarios.clone() }];
        return Ok(subject.requested_panels(&scenarios)?.unwrap_or_else(whole));
    }
    all_series.retain(|members| members.len() > 1);
    let Some(panels) = subject.requested_panels(&all_series.concat())? else {
        return Ok(subject.titled_series(all_series, key));
    };
    if !panels.iter().all(|panel| {
        is_balanced(subject.design, &series(subject.design, &panel.scenarios, key), key)
    }) {
        let cause = format!(
            "a panel's scenarios do not all have the same values of `{key}`, so its points would \
             be means of unlike things; add keys to `panels`, or choose with `where`"
        );
        return Err(Fault::new("panels", cause));
    }
    Ok(panels)
}

/// Whether all the series have the same values of `key`, so that they can be pooled.
pub fn is_balanced(design: &Design, series: &[Vec<usize>], key: &str) -> bool {
    let levels = |members: &Vec<usize>| -> HashSet<Option<u64>> {
        members.iter().map(|&scenario| number_of(design, scenario, key).map(f64::to_bits)).collect()
    };
    series.windows(2).all(|pair| levels(&pair[0]) == levels(&pair[1]))
}

fn by_parameter(
    evidence: &Evidence,
    measure: &Measure,
    key: &str,
) -> Outcome<(Vec<Named>, Vec<Panel>)> {
    let subject = evidence.subject;
    let x_of = |algorithm: usize| parameter(subject.design, algorithm, key);
    let families =
        subject.first(families(subject.design, &subject.algorithms, key), MAX_FAMILIES, "lines");
    if families.is_empty() {
        return Err(Fault::new(
            "x",
            format!(
                "no two of the algorithms differ only in a number `{key}`; a trend needs a run \
                 with several values, as `NAME({key}=[1, 2, 4])`"
            ),
        ));
    }
    let mut legend = Vec::new();
    let mut courses: Vec<Vec<(f64, usize)>> = Vec::new();
    for family in families {
        let lead =
            family.iter().copied().find(|&it| subject.is_emphasized(it)).unwrap_or(family[0]);
        let name = subject.marked(lead, subject.wording.family(lead, key));
        legend.push(Named { name, style: subject.style(lead) });
        courses.push(
            thinned(subject, family).into_iter().filter_map(|it| Some((x_of(it)?, it))).collect(),
        );
    }
    // An algorithm that is listed and lacks the parameter is a level line to read the rest against.
    let xs = || courses.iter().flatten().map(|&(x, _)| x);
    let ends = [xs().fold(f64::INFINITY, f64::min), xs().fold(f64::NEG_INFINITY, f64::max)];
    for &algorithm in &subject.algorithms {
        if subject.lists_algorithms() && x_of(algorithm).is_none() {
            legend.push(subject.named(algorithm));
            courses.push(ends.map(|x| (x, algorithm)).into());
        }
    }

    let mut panels = Vec::new();
    for group in subject.first(subject.panels_by_scenario()?, MAX_PANELS, "panels") {
        let readings = evidence.readings(measure, &group.scenarios)?;
        let step =
            |&(x, algorithm): &(f64, usize)| Step { x, algorithm, reading: readings[algorithm] };
        let lines = courses.iter().map(|course| course.iter().map(step).collect()).collect();
        panels.push(Panel { title: group.title, lines });
    }
    Ok((legend, panels))
}

/// The sets of two or more algorithms that differ only in the number `key`, each in rising order.
pub fn families(design: &Design, algorithms: &[usize], key: &str) -> Vec<Vec<usize>> {
    let mut takers = algorithms.to_vec();
    takers.retain(|&algorithm| parameter(design, algorithm, key).is_some());
    let mut families = grouped_by(&takers, |algorithm| {
        let record = &design.algorithms[algorithm];
        let others = record.parameters.iter().filter(|(name, _)| *name != key);
        (&record.name, others.map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>())
    });
    families.retain(|family| family.len() > 1);
    for family in &mut families {
        let x_of = |algorithm: usize| parameter(design, algorithm, key).unwrap_or_default();
        family.sort_by(|&a, &b| x_of(a).total_cmp(&x_of(b)));
    }
    families
}

fn parameter(design: &Design, algorithm: usize, key: &str) -> Option<f64> {
    design.algorithms[algorithm].parameters.get(key).and_then(Value::as_number)
}

/// At most [`MAX_POINTS`] of the items, with the first and the last among them.
fn thinned<T: Clone>(subject: &Subject, items: Vec<T>) -> Vec<T> {
    if items.len() <= MAX_POINTS {
        return items;
    }
    subject.note(format!("Each line shows {MAX_POINTS} of its points, evenly spread."));
    (0..MAX_POINTS).map(|at| items[at * (items.len() - 1) / (MAX_POINTS - 1)].clone()).collect()
}

fn line(evidence: &Evidence, measure: &Measure, steps: &[Step]) -> Line {
    let mut line = Line::default();
    for &Step { x, reading, .. } in steps {
        if let Some(Reading { value, interval, .. }) = evidence.if_complete(reading) {
            line.points.push((x, measure.shown(value)));
            line.error_bars
                .extend(interval.map(|it| ErrorBar { x, y: measure.shown_interval(it) }));
        }
    }
    line
}

fn data(measure: &Measure, x_name: &str, panels: &[Panel]) -> Table {
    let mut data = measure.table(&[PANEL, "algorithm", x_name]);
    for panel in panels {
        for step in panel.lines.iter().flatten().filter(|step| step.reading.is_some()) {
            let x = if step.x.fract() == 0.0 && step.x.abs() < 1e15 {
                Cell::Whole(step.x as i64)
            } else {
                step.x.into()
            };
            let place =
                [panel.title.as_str().into(), measure.subject.label(step.algorithm).into(), x];
            data.push(place.into_iter().chain(Measure::cells(step.reading)));
        }
    }
    without_lone_panel(data)
}

fn not_numeric(name: &str) -> Fault {
    let advice = format!("use kind = \"heatmap\" with y = \"{name}\"");
    Fault::new(
        "x",
        format!("`{name}` is not a number in these results, so it has no trend; {advice}"),
    )
}
