//! One metric against another, with the Pareto front.

use gridsweep_analysis::{Cell, Table};
use gridsweep_core::Metric;
use gridsweep_plot::{Point, Scatter, ScatterPoint, Tile, Tiles};

use super::axes::AxisRequest;
use super::drawing::{Drawing, PANEL, without_lone_panel};
use crate::document::{Fault, Outcome};
use crate::evidence::Evidence;
use crate::measure::{Measure, Reading};
use crate::wording::capitalized;

/// One algorithm in one panel.
struct Candidate {
    algorithm: usize,
    x: Reading,
    y: Reading,
}

/// The two things that are traded.
struct Plane<'a> {
    x: Measure<'a>,
    y: Measure<'a>,
}

pub fn draw(on_metric: &Evidence) -> Outcome<Drawing> {
    let subject = on_metric.subject;
    let request = subject.request;
    if request.x.is_none() && !subject.design.is_timed() {
        return Err(Fault::lack_of_data("these results have no times; give a metric as `x`"));
    }
    let on_x = on_metric.on_metric("x", request.x.as_deref().unwrap_or(&Metric::ELAPSED.name))?;
    let on_y = on_metric
        .on_metric("y", request.y.as_deref().unwrap_or(&on_metric.comparison().metric.name))?;
    let plane = Plane {
        x: on_x.measure(request.relative.unwrap_or(!on_x.is_of_times())),
        y: on_y.measure(request.relative.unwrap_or(!on_y.is_of_times())),
    };
    let algorithms = on_y.present_in_all(on_y.algorithms()?, &subject.scenarios)?;

    let mut panels = Vec::new();
    for group in subject.panels()? {
        let xs = on_x.readings(&plane.x, &group.scenarios)?;
        let ys = on_y.readings(&plane.y, &group.scenarios)?;
        let mut candidates = Vec::new();
        for &algorithm in &algorithms {
            if let Some((x, y)) =
                on_x.if_complete(xs[algorithm]).zip(on_y.if_complete(ys[algorithm]))
            {
                candidates.push(Candidate { algorithm, x, y });
            }
        }
        panels.push((group.title, candidates));
    }
    let all = || panels.iter().flat_map(|(_, candidates)| candidates);
    if all().count() < 2 {
        return Err(Fault::lack_of_data("fewer than two algorithms have both values"));
    }

    let (xs, ys): (Vec<f64>, Vec<f64>) = all().map(|it| plane.point(it)).unzip();
    let intervals = all().filter_map(|it| it.y.interval).map(|it| plane.y.shown_interval(it));
    let bar_ends: Vec<f64> = intervals.flat_map(|it| [it.low, it.high]).collect();
    let x_request = AxisRequest::x(request).of(&plane.x);
    let y_request = AxisRequest::y(request).of(&plane.y);
    let x_axis = x_request.axis(&xs, &[])?;
    let y_axis = y_request.axis(&ys, &bar_ends)?;

    let mut data =
        Table::new([PANEL, "algorithm", &column(&plane.x), &column(&plane.y), "on_front"]);
    let mut tiles = Vec::new();
    for (title, candidates) in &panels {
        let front = plane.front(candidates);
        let mut points = Vec::new();
        for candidate @ &Candidate { algorithm, x, y } in candidates {
            let is_on_front = front.iter().any(|it| it.algorithm == algorithm);
            let names = [title, subject.label(algorithm)].map(Cell::from);
            data.push(names.into_iter().chain([
                x.value.into(),
                y.value.into(),
                usize::from(is_on_front).into(),
            ]));
            let y_interval = y.interval.map(|interval| plane.y.shown_interval(interval));
            points.push(ScatterPoint {
                named: subject.named(algorithm),
                point: plane.point(candidate),
                y_interval,
            });
        }
        let plot = Scatter {
            points,
            front: plane.steps(&front),
            x: x_axis.clone(),
            y: y_axis.clone(),
            x_label: x_request.label(plane.x.label(), x_axis.spacing),
            y_label: y_request.label(plane.y.label(), y_axis.spacing),
        };
        tiles.push(Tile { title: title.clone(), plot: Box::new(plot) });
    }
    let title = capitalized(&format!("{} against {}", plane.y.noun(), plane.x.noun()));
    let mut caption = "Means over the scenarios. The grey steps join the Pareto front: by these \
                       means, nothing beats a point on it on both axes."
        .to_owned();
    if subject.shows_times
        && subject.algorithms.iter().any(|&it| subject.design.algorithms[it].is_timed_with_a_pipe())
    {
        caption += " A program whose time is not comparable is never on the front.";
    }
    Ok(Drawing::new(
        subject,
        title,
        caption,
        Tiles { tiles, footer: None },
        without_lone_panel(data),
    ))
}

impl Plane<'_> {
    fn point(&self, candidate: &Candidate) -> Point {
        (self.x.shown(candidate.x.value), self.y.shown(candidate.y.value))
    }

    /// The candidates that no other beats, from the best on x. If an axis is of times, those whose
    /// times include a pipe are left out.
    fn front<'c>(&self, candidates: &'c [Candidate]) -> Vec<&'c Candidate> {
        let subject = self.x.subject;
        let is_piped =
            |it: &Candidate| subject.design.algorithms[it.algorithm].is_timed_with_a_pipe();
        let rivals = || candidates.iter().filter(|it| !(subject.shows_times && is_piped(it)));
        let beats = |one: &Candidate, other: &Candidate| {
            let leads = [lead(&self.x, one.x, other.x), lead(&self.y, one.y, other.y)];
            leads.iter().all(|&lead| lead >= 0.0) && leads.iter().any(|&lead| lead > 0.0)
        };
        let mut front: Vec<&Candidate> =
            rivals().filter(|it| !rivals().any(|other| beats(other, it))).collect();
        let sign = self.x.criterion.sign();
        front.sort_by(|a, b| (sign * a.x.value).total_cmp(&(sign * b.x.value)));
        front
    }

    /// The corners of a staircase along the front, on which each point's y holds until the next x.
    fn steps(&self, front: &[&Candidate]) -> Vec<Point> {
        let mut corners: Vec<Point> = Vec::new();
        for (x, y) in front.iter().map(|candidate| self.point(candidate)) {
            if let Some(&(_, previous_y)) = corners.last() {
                corners.push((x, previous_y));
            }
            corners.push((x, y));
        }
        corners
    }
}

/// By how much one reading is the better. It is 0 if they differ only by rounding.
fn lead(measure: &Measure, one: Reading, other: Reading) -> f64 {
    if measure.criterion.rounding.ties(one.value, other.value) {
        return 0.0;
    }
    measure.criterion.sign() * (other.value - one.value)
}

/// `mean_elapsed_ns` or `makespan_ratio`.
fn column(measure: &Measure) -> String {
    match measure.baseline {
        Some(_) => format!("{}_{}", measure.metric.name, measure.criterion.contrast.word()),
        None => format!("mean_{}", measure.metric.name),
    }
}
