//! `--plot`: what some algorithms did on one instance.

use gridsweep_core::{self as core, Chart, Panel, Result, Series, require};
use gridsweep_plot::{
    Axis, Gantt, Gantts, Lane, Line, LinePanel, Lines, Named, Plot, Spacing, Style, Trace,
};

use crate::document::{ImageFormat, Venue, Width};
use crate::render::encode;

/// Panels share their scale unless one reaches this many times as far as another.
const MAX_SHARED_SPREAD: f64 = 8.0;

/// Draws charts of one study, each with its algorithm's name, as one image.
pub fn draw_charts(charts: &[(&str, &Chart)], format: ImageFormat) -> Result<Vec<u8>> {
    let mut plans = Vec::new();
    let mut courses = Vec::new();
    let mut time_label = "";
    for (at, &(name, chart)) in charts.iter().enumerate() {
        let named = Named { name: name.to_owned(), style: Style::of(at) };
        match chart {
            Chart::Gantt(plan) => plans.push((named, plan)),
            Chart::Lines { time, panels } => {
                time_label = time;
                courses.push(Course { named, panels });
            }
        }
    }
    let page = Venue::IEEE.format(Width::Page);
    let sheets = if plans.is_empty() {
        lines(&courses, time_label).sheets(&page)
    } else {
        gantts(plans).sheets(&page)
    };
    require!(sheets.len() == 1, "{} algorithms do not fit in one plot; give fewer", charts.len());
    let (_, bytes) = encode(&sheets[0].to_svg(), &[format])?.remove(0);
    Ok(bytes)
}

fn gantts(plans: Vec<(Named, &core::Gantt)>) -> Gantts<'_> {
    let (_, first) = plans[0];
    let mut charts = Vec::new();
    for (named, plan) in plans {
        let lanes = plan.lanes.iter().map(|lane| Lane { name: &lane.name, bars: &lane.bars });
        charts.push(Gantt { named, lanes: lanes.collect(), lower_bound: plan.lower_bound });
    }
    Gantts { lane_noun: first.lane, time_label: first.time, charts }
}

/// What one algorithm did over time.
struct Course<'a> {
    named: Named,
    panels: &'a [Panel],
}

/// Plots the courses. If each has several panels, of one line each, the algorithms are drawn
/// together in those panels. If each has a single panel, every algorithm gets its own.
fn lines(courses: &[Course], time_label: &str) -> Lines {
    let mut plot = Lines {
        legend: Vec::new(),
        panels: Vec::new(),
        x_label: time_label.to_owned(),
        y_label: String::new(),
        trace: Trace::Dense,
        reference: None,
    };
    if let [only] = courses[0].panels {
        for (at, series) in only.series.iter().enumerate() {
            plot.legend.push(Named { name: series.name.clone(), style: Style::of(at) });
        }
        plot.panels =
            courses.iter().map(|it| panel(&it.named.name, &it.panels[0].series)).collect();
        plot.y_label = only.label.to_owned();
        share_scale(&mut plot.panels);
    } else {
        plot.legend = courses.iter().map(|course| course.named.clone()).collect();
        for (at, shared) in courses[0].panels.iter().enumerate() {
            plot.panels
                .push(panel(shared.label, courses.iter().map(|it| &it.panels[at].series[0])));
        }
    }
    plot
}

fn panel<'a>(title: &str, series: impl IntoIterator<Item = &'a Series>) -> LinePanel {
    let lines: Vec<Line> = series.into_iter().map(|it| Line::through(it.points.clone())).collect();
    let x = Axis::new(Spacing::Linear, Line::xs(&lines));
    let y = Axis::new(Spacing::Linear, Line::ys(&lines));
    LinePanel { title: title.to_owned(), x, y, lines }
}

/// Gives all panels one y axis so that they can be compared, unless that would flatten the lines of
/// the panel with the smallest values.
fn share_scale(panels: &mut [LinePanel]) {
    let reach =
        |panel: &LinePanel| Line::ys(&panel.lines).into_iter().map(f64::abs).fold(0.0, f64::max);
    let least = panels.iter().map(reach).fold(f64::INFINITY, f64::min);
    if panels.iter().all(|panel| reach(panel) <= MAX_SHARED_SPREAD * least) {
        let shared = Axis::new(Spacing::Linear, panels.iter().flat_map(|it| Line::ys(&it.lines)));
        for panel in panels {
            panel.y = shared.clone();
        }
    }
}
