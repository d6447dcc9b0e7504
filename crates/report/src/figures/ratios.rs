//! Each algorithm's ratio to the baseline with its interval, scenario by scenario.

use gridsweep_analysis::{Cell, Table};
use gridsweep_plot::{Mark, Spacing, StripPanel, Strips, Style};
use gridsweep_stats::Interval;

use super::axes::{AxisRequest, Span, ends_without_outliers};
use super::drawing::{Drawing, PANEL, without_lone_panel};
use crate::document::{List, Outcome};
use crate::evidence::Evidence;
use crate::measure::{Measure, Reading};
use crate::subject::Group;

/// From this many scenarios on, they make the rows and each algorithm has a panel.
const LEAST_SCENARIO_ROWS: usize = 4;

/// A panel before it has an axis.
struct Panel {
    title: String,
    is_emphasized: bool,
    marks: Vec<(Mark, Style)>,
}

impl Panel {
    fn spans(&self) -> impl Iterator<Item = Span> {
        self.marks.iter().filter_map(|&(mark, _)| {
            let Mark::Estimate { value, interval } = mark else { return None };
            Some(Span {
                middle: value,
                ends: interval.unwrap_or(Interval { low: value, high: value }),
            })
        })
    }
}

pub fn draw(evidence: &Evidence) -> Outcome<Drawing> {
    let subject = evidence.subject;
    let measure = evidence.measure(true);
    let rivals = evidence.rivals()?;
    let by_algorithm = match subject.request.panels.as_ref().map(List::items) {
        Some(names) => names == ["algorithm"],
        None => evidence.across.is_some() || subject.scenarios.len() >= LEAST_SCENARIO_ROWS,
    };
    let groups = if by_algorithm {
        subject.panel_for_each(&subject.scenarios)
    } else {
        subject.panels_by_scenario()?
    };
    let mut readings = Vec::new();
    for group in &groups {
        readings.push(evidence.readings(&measure, &group.scenarios)?);
    }
    let mut panels = Vec::new();
    let rows = if by_algorithm {
        for &algorithm in &rivals {
            panels.push(Panel {
                title: subject.name(algorithm),
                is_emphasized: subject.is_emphasized(algorithm),
                marks: readings.iter().map(|it| mark(&measure, algorithm, it[algorithm])).collect(),
            });
        }
        let scenarios = subject.first_scenarios(&subject.scenarios);
        subject.wording.scenarios(&subject.scenarios).columns(&scenarios)
    } else {
        for (group, readings) in groups.iter().zip(&readings) {
            let marks = rivals.iter().map(|&it| mark(&measure, it, readings[it])).collect();
            panels.push(Panel { title: group.title.clone(), is_emphasized: false, marks });
        }
        subject.algorithm_rows(&rivals)
    };

    let request = AxisRequest::only(subject.request).of(&measure);
    let has_own_scales = by_algorithm && request.limits.is_none() && panels.len() > 1;
    let (panels, spacing) = with_axes(panels, request, has_own_scales)?;
    let axis_label = request.label(measure.label(), spacing);
    let plot = Strips { rows, panels, axis_label, reference: measure.no_change() };
    let title = format!("{}, with intervals", measure.label());
    let data = data(evidence, &groups, &rivals, &readings);
    let reference = evidence.reference().name(subject);
    subject
        .note(format!("Filled: better or worse than {reference}. Open: not shown to be either."));
    subject.note(format!("Bars: {}.", measure.intervals_in_words()));
    if has_own_scales {
        subject.note("Each panel has its own scale.");
    }
    Ok(Drawing::new(subject, title, caption(&measure, has_own_scales), plot, data))
}

/// One algorithm's losses may be a hundred times another's gains. So either each panel has its own
/// scale, or the shared one leaves out what is far from the rest.
fn with_axes(
    panels: Vec<Panel>,
    request: AxisRequest,
    has_own_scales: bool,
) -> Outcome<(Vec<StripPanel>, Spacing)> {
    let ends_of = |panel: &Panel| {
        panel.spans().flat_map(|it| [it.ends.low, it.ends.high]).collect::<Vec<_>>()
    };
    let all_spans: Vec<Span> = panels.iter().flat_map(Panel::spans).collect();
    let near_ends = ends_without_outliers(&all_spans);
    let all_ends: Vec<f64> = panels.iter().flat_map(ends_of).collect();
    let spacing = request.spacing(if has_own_scales { &all_ends } else { &near_ends })?;
    let mut strips = Vec::new();
    for panel in panels {
        let axis = request
            .spaced(spacing, if has_own_scales { ends_of(&panel) } else { near_ends.clone() });
        let Panel { title, is_emphasized, marks } = panel;
        strips.push(StripPanel { title, is_emphasized, axis, marks });
    }
    Ok((strips, spacing))
}

/// The rows of `compare`, or the readings themselves where panels pool their scenarios.
fn data(
    evidence: &Evidence,
    groups: &[Group],
    rivals: &[usize],
    readings: &[Vec<Option<Reading>>],
) -> Table {
    let comparison = evidence.comparison();
    if groups.iter().all(|group| group.scenarios.len() == 1) {
        let mut rows = Vec::new();
        for group in groups {
            rows.extend(rivals.iter().filter_map(|&it| comparison.row(group.scenarios[0], it)));
        }
        return comparison.table_of(rows).to_table();
    }
    let mut data = evidence.measure(true).table(&[PANEL, "algorithm"]);
    for (group, readings) in groups.iter().zip(readings) {
        for &algorithm in rivals {
            let names = [group.title.as_str(), comparison.label(algorithm)].map(Cell::from);
            data.push(names.into_iter().chain(Measure::cells(readings[algorithm])));
        }
    }
    without_lone_panel(data)
}

fn mark(measure: &Measure, algorithm: usize, reading: Option<Reading>) -> (Mark, Style) {
    let mark = match reading {
        None => Mark::Words("no value"),
        Some(Reading { is_incomplete: true, .. }) => Mark::Words("incomplete"),
        Some(Reading { value, interval, .. }) => Mark::Estimate {
            value: measure.shown(value),
            interval: interval.map(|interval| measure.shown_interval(interval)),
        },
    };
    (mark, measure.subject.style(algorithm).filled(reading.is_some_and(|it| it.differs())))
}

fn caption(measure: &Measure, has_own_scales: bool) -> String {
    format!(
        "Each marker is the mean {} over paired instances, on its 95% interval, which may be \
         narrower than the marker. {} is better.{}",
        measure.criterion.contrast.word(),
        if measure.criterion.higher_is_better { "Right" } else { "Left" },
        if has_own_scales { " Each panel has its own scale." } else { "" },
    )
}
