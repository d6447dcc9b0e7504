//! What some algorithms did on one instance, and how badly each can do against each.

use gridsweep_analysis::number::grouped;
use gridsweep_core::{self as core, Breakdown, Chart, Panel, Result, Series, require};
use gridsweep_plot::{
    Axis, Gantt, Gantts, HeatCell, Heatmap, Lane, Line, LinePanel, Lines, Named, Plot, RowLabels,
    Spacing, Style, Trace,
};

use crate::document::{ImageFormat, Venue, Width};
use crate::render::encode;

/// Panels share their scale unless one reaches this many times as far as another.
const MAX_SHARED_SPREAD: f64 = 8.0;

/// The most groups in a drawing of a breakdown.
const MOST_GROUPS: usize = 40;

/// What a drawing of plans is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    /// It is as wide as a page, and also compares the loads.
    Screen,
    /// It is as wide as a column, and has only the plans.
    Paper,
}

/// Draws charts of one study, each with its algorithm's name, as one image.
pub fn draw_charts(
    charts: &[(&str, &Chart)],
    audience: Audience,
    format: ImageFormat,
) -> Result<Vec<u8>> {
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
    let page =
        Venue::IEEE.format(if audience == Audience::Paper { Width::Column } else { Width::Page });
    let sheets = if plans.is_empty() {
        lines(&courses, time_label, audience).sheets(&page)
    } else {
        gantts(plans, audience).sheets(&page)
    };
    require!(sheets.len() == 1, "{} algorithms do not fit in one plot; give fewer", charts.len());
    let (_, bytes) = encode(&sheets[0].to_svg(), &[format])?.remove(0);
    Ok(bytes)
}

fn gantts(plans: Vec<(Named, &core::Gantt)>, audience: Audience) -> Gantts<'_> {
    let (_, first) = plans[0];
    let mut charts = Vec::new();
    for (named, plan) in plans {
        let lanes = plan.lanes.iter().map(|lane| Lane {
            name: &lane.name,
            bars: &lane.bars,
            labels: &lane.labels,
        });
        charts.push(Gantt { named, lanes: lanes.collect(), lower_bound: plan.lower_bound });
    }
    let has_loads = audience == Audience::Screen && charts.len() > 1 && first.has_loads;
    Gantts { lane_noun: first.lane, time_label: first.time, charts, has_loads }
}

/// Draws a table of how badly each row's algorithm can do against each column's. A cell has its
/// value, and its badness from 0 up, by which it is shaded. A large table takes several images.
pub fn draw_worst_cases(
    rows: &[&str],
    columns: &[&str],
    title: &str,
    cells: &[Option<(f64, f64)>],
    format: ImageFormat,
) -> Result<Vec<Vec<u8>>> {
    let worst =
        cells.iter().flatten().map(|&(_, badness)| badness).fold(f64::MIN_POSITIVE, f64::max);
    let cell = |(value, badness): (f64, f64)| HeatCell {
        text: gridsweep_analysis::number::significant(value, 3),
        shade: Some(badness.max(0.0) / worst),
    };
    let heatmap = Heatmap {
        rows: RowLabels::plain(rows.iter().map(|&name| name.to_owned())),
        columns: columns.iter().map(|&name| name.to_owned()).collect(),
        column_title: title.to_owned(),
        emphasized_column: None,
        cells: cells.iter().map(|it| it.map(cell)).collect(),
    };
    images(&heatmap, format)
}

/// A heat map's sheets, as wide as a column if that is enough.
fn images(heatmap: &Heatmap, format: ImageFormat) -> Result<Vec<Vec<u8>>> {
    let column = Venue::IEEE.format(Width::Column);
    let is_narrow = heatmap.wanted_width(column.font) <= column.width;
    let sheets = heatmap.sheets(&if is_narrow { column } else { Venue::IEEE.format(Width::Page) });
    sheets.iter().map(|sheet| Ok(encode(&sheet.to_svg(), &[format])?.remove(0).1)).collect()
}

/// Draws each group's first metric under each plan. A cell is shaded by its ratio to the first
/// plan's, and fully at a factor of four: blue for a gain and orange for a loss.
pub fn draw_breakdown(plans: &[(String, Breakdown)], format: ImageFormat) -> Result<Vec<u8>> {
    let (baseline, first) = &plans[0];
    let shown = &first.groups[..first.groups.len().min(MOST_GROUPS)];
    require!(!shown.is_empty(), "no job ran, so there is nothing to draw");
    let mut cells = Vec::new();
    for (position, base) in shown.iter().enumerate() {
        for (number, (_, plan)) in plans.iter().enumerate() {
            let base = base.values[0].filter(|_| number > 0);
            cells.push(plan.groups[position].values[0].map(|value| changed_cell(value, base)));
        }
    }
    let metric = first.metrics[0];
    let mut title = format!("{} ({}) by {}", metric.name.replace('_', " "), metric.unit, first.by);
    if shown.len() < first.groups.len() {
        title += &format!(", for the {MOST_GROUPS} with the most jobs");
    }
    if plans.len() > 1 {
        title += &format!(", and its change from {baseline}");
    }
    let heatmap = Heatmap {
        rows: RowLabels::plain(shown.iter().map(|group| group.name.clone())),
        columns: plans.iter().map(|(label, _)| label.clone()).collect(),
        column_title: title,
        emphasized_column: Some(0),
        cells,
    };
    let mut images = images(&heatmap, format)?;
    require!(images.len() == 1, "{} algorithms do not fit in one plot; give fewer", plans.len());
    Ok(images.remove(0))
}

fn changed_cell(value: f64, base: Option<f64>) -> HeatCell {
    let mut text = grouped(value.round() as u64);
    let Some(base) = base else { return HeatCell { text, shade: None } };
    if base > 0.0 {
        text += &format!(" ({:+.0}%)", 100.0 * (value / base - 1.0)).replace('-', "−");
    }
    // Adding one keeps a change between tiny values from looking large.
    let shade = ((value + 1.0) / (base + 1.0)).log2() / 2.0;
    HeatCell { text, shade: Some(shade.clamp(-1.0, 1.0)) }
}

/// What one algorithm did over time.
struct Course<'a> {
    named: Named,
    panels: &'a [Panel],
}

/// Plots the courses. If each has several panels, of one line each, the algorithms are drawn
/// together in those panels. If each has a single panel, every algorithm gets its own.
fn lines(courses: &[Course], time_label: &str, audience: Audience) -> Lines {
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
        share_scale(&mut plot.panels, audience);
    } else {
        plot.legend = courses.iter().map(|course| course.named.clone()).collect();
        let has_record = courses[0].panels.iter().any(|panel| panel.recorded.is_some());
        if has_record {
            let style = Style::REFERENCE.emphasized();
            plot.legend.push(Named { name: "recorded".to_owned(), style });
        }
        let nothing = Series { name: String::new(), points: Vec::new() };
        for (at, shared) in courses[0].panels.iter().enumerate() {
            let recorded = has_record.then(|| shared.recorded.as_ref().unwrap_or(&nothing));
            let simulated = courses.iter().map(|it| &it.panels[at].series[0]);
            plot.panels.push(panel(shared.label, simulated.chain(recorded)));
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
/// the panel with the smallest values. In a paper they always share it, since the difference is the
/// point.
fn share_scale(panels: &mut [LinePanel], audience: Audience) {
    let reach =
        |panel: &LinePanel| Line::ys(&panel.lines).into_iter().map(f64::abs).fold(0.0, f64::max);
    let least = panels.iter().map(reach).fold(f64::INFINITY, f64::min);
    let are_near = panels.iter().all(|panel| reach(panel) <= MAX_SHARED_SPREAD * least);
    if are_near || audience == Audience::Paper {
        let shared = Axis::new(Spacing::Linear, panels.iter().flat_map(|it| Line::ys(&it.lines)));
        for panel in panels {
            panel.y = shared.clone();
        }
    }
}
