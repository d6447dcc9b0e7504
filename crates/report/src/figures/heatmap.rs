//! A grid of results: scenarios by algorithms, or any key or parameter by another.

use std::collections::{HashMap, HashSet};

use gridsweep_analysis::Cell;
use gridsweep_core::Value;
use gridsweep_plot::{Heatmap, RowLabels, Tile, Tiles};

use super::drawing::{Drawing, PANEL, without_lone_panel};
use super::heat_cells::{cell, key, shading};
use crate::document::{Blame, Fault, Outcome};
use crate::evidence::Evidence;
use crate::measure::{Measure, Reading};
use crate::subject::{Dimension, Group, MAX_SCENARIOS, Subject, grouped_by};
use crate::wording::capitalized;

/// With more algorithms than this and few scenarios, the algorithms make the rows.
const MAX_ALGORITHM_COLUMNS: usize = 14;
const MAX_SCENARIO_COLUMNS: usize = 8;

/// One row or column: the scenarios or the algorithms that have one value of a dimension.
struct Slice {
    name: String,
    /// What the data calls it.
    value: Cell,
    scenarios: Option<HashSet<usize>>,
    algorithms: Option<Vec<usize>>,
}

/// One panel, before its cells have shades.
struct UnshadedPanel {
    title: String,
    map: Heatmap,
    /// Row by row.
    readings: Vec<Option<Reading>>,
}

struct Mapper<'m, 's, 'a> {
    evidence: &'m Evidence<'s, 'a>,
    measure: Measure<'s>,
    x: Dimension<'a>,
    y: Dimension<'a>,
    algorithms: Vec<usize>,
}

pub fn draw(evidence: &Evidence) -> Outcome<Drawing> {
    let subject = evidence.subject;
    let mapper = Mapper::new(evidence)?;
    let measure = mapper.measure;
    let mut data = measure.table(&[PANEL, mapper.y.name(), mapper.x.name()]);
    let mut grids = Vec::new();
    for group in subject.panels()? {
        let rows = mapper.slices(mapper.y, &group);
        let columns = mapper.slices(mapper.x, &group);
        let grid = mapper.grid(group, &rows, &columns)?;
        for (at, &reading) in grid.readings.iter().enumerate() {
            let place =
                [rows[at / columns.len()].value.clone(), columns[at % columns.len()].value.clone()];
            data.push(
                [grid.title.as_str().into()]
                    .into_iter()
                    .chain(place)
                    .chain(Measure::cells(reading)),
            );
        }
        if !grid.readings.is_empty() {
            grids.push(grid);
        }
    }
    let all_readings: Vec<Reading> =
        grids.iter().flat_map(|it| &it.readings).flatten().copied().collect();
    if all_readings.is_empty() {
        return Err(Fault::lack_of_data("no cell has a value"));
    }

    let shading = shading(&measure, &all_readings)?;
    let key = key(&measure, shading.as_ref(), &all_readings);
    let mut tiles = Vec::new();
    for UnshadedPanel { title, mut map, readings } in grids {
        map.cells =
            readings.into_iter().map(|it| Some(cell(&measure, shading.as_ref(), it?))).collect();
        tiles.push(Tile { title, plot: Box::new(map) });
    }
    let words = |dimension: Dimension| subject.wording.key(dimension.name());
    let title = format!("{}, by {} and {}", measure.label(), words(mapper.y), words(mapper.x));
    let caption = if measure.baseline.is_some() {
        "Means over paired instances. Blue is better than the baseline and orange is worse, by \
         the test."
    } else {
        "Means over instances. Darker is better."
    };
    let plot = Tiles { tiles, footer: Some(Box::new(key)) };
    Ok(Drawing::new(subject, title, caption.to_owned(), plot, without_lone_panel(data)))
}

impl<'m, 's, 'a> Mapper<'m, 's, 'a> {
    fn new(evidence: &'m Evidence<'s, 'a>) -> Outcome<Self> {
        let subject = evidence.subject;
        let Subject { design, request, .. } = subject;
        let measure = evidence.requested_measure();
        let is_wide = subject.algorithms.len() > MAX_ALGORITHM_COLUMNS
            && subject.scenarios.len() <= MAX_SCENARIO_COLUMNS;
        let (x, y) = match (request.x.as_deref(), request.y.as_deref()) {
            (None, None) if is_wide => ("scenario", "algorithm"),
            (Some("scenario"), None) | (None, Some("algorithm")) => ("scenario", "algorithm"),
            (x, y) => (x.unwrap_or("algorithm"), y.unwrap_or("scenario")),
        };
        let x = Dimension::named(design, x).blame("x")?;
        let y = Dimension::named(design, y).blame("y")?;
        if x == y {
            return Err(Fault::new("y", format!("`x` and `y` are both `{}`", x.name())));
        }
        let has_algorithm_side = x == Dimension::Algorithm || y == Dimension::Algorithm;
        let mut algorithms =
            if has_algorithm_side { evidence.algorithms()? } else { subject.algorithms.clone() };
        let has_parameter_side = [x, y].iter().any(|it| matches!(it, Dimension::Parameter(_)));
        // The baseline's own cells say "no change", which only a grid of parameters needs.
        if measure.baseline.is_some() && !has_parameter_side {
            algorithms.retain(|&algorithm| evidence.is_rival(algorithm));
        }
        for dimension in [x, y] {
            if let Dimension::Parameter(key) = dimension {
                algorithms.retain(|&it| design.algorithms[it].parameters.contains_key(key));
            }
        }
        Ok(Self { evidence, measure, x, y, algorithms })
    }

    fn slices(&self, dimension: Dimension, group: &Group) -> Vec<Slice> {
        let subject = self.evidence.subject;
        let Subject { design, wording, .. } = subject;
        let of_scenarios = |name, value, members: &[usize]| Slice {
            name,
            value,
            scenarios: Some(members.iter().copied().collect()),
            algorithms: None,
        };
        let of_algorithms = |name, value, members| Slice {
            name,
            value,
            scenarios: None,
            algorithms: Some(members),
        };
        let mut slices = Vec::new();
        match dimension {
            Dimension::Scenario => {
                for Group { title, scenarios } in subject.panel_for_each(&group.scenarios) {
                    let label = design.scenarios[scenarios[0]].label.as_str();
                    slices.push(of_scenarios(title, label.into(), &scenarios));
                }
            }
            Dimension::Algorithm => {
                for &algorithm in &self.algorithms {
                    let label = subject.label(algorithm).into();
                    slices.push(of_algorithms(subject.name(algorithm), label, vec![algorithm]));
                }
            }
            Dimension::Key(key) => {
                for (value, members) in
                    levels(&group.scenarios, |it| design.scenarios[it].values.get(key))
                {
                    slices.push(of_scenarios(
                        wording.scenario_value(members[0], key, value),
                        value.into(),
                        &members,
                    ));
                }
            }
            Dimension::Parameter(key) => {
                for (value, members) in
                    levels(&self.algorithms, |it| design.algorithms[it].parameters.get(key))
                {
                    slices.push(of_algorithms(wording.value(key, value), value.into(), members));
                }
            }
        }
        subject.first(slices, MAX_SCENARIOS, "values")
    }

    fn grid(&self, group: Group, rows: &[Slice], columns: &[Slice]) -> Outcome<UnshadedPanel> {
        let subject = self.evidence.subject;
        let mut known: HashMap<Vec<usize>, Vec<Option<Reading>>> = HashMap::new();
        let mut readings = Vec::new();
        for row in rows {
            let mut in_row = group.scenarios.clone();
            in_row.retain(|scenario| row.scenarios.as_ref().is_none_or(|it| it.contains(scenario)));
            for column in columns {
                let mut scenarios = in_row.clone();
                scenarios.retain(|scenario| {
                    column.scenarios.as_ref().is_none_or(|it| it.contains(scenario))
                });
                let Some(algorithm) =
                    self.algorithm_of(row, column)?.filter(|_| !scenarios.is_empty())
                else {
                    readings.push(None);
                    continue;
                };
                if !known.contains_key(&scenarios) {
                    known.insert(
                        scenarios.clone(),
                        self.evidence.readings(&self.measure, &scenarios)?,
                    );
                }
                readings.push(known[&scenarios][algorithm]);
            }
        }
        let row_labels = match self.y {
            Dimension::Scenario => subject
                .wording
                .scenarios(&group.scenarios)
                .columns(&subject.first_scenarios(&group.scenarios)),
            Dimension::Algorithm => subject.algorithm_rows(&self.algorithms),
            Dimension::Key(_) | Dimension::Parameter(_) => RowLabels {
                headings: vec![self.heading(self.y)],
                ..RowLabels::plain(rows.iter().map(|row| row.name.clone()))
            },
        };
        let emphasized = self.algorithms.iter().position(|&it| subject.is_emphasized(it));
        let map = Heatmap {
            rows: row_labels,
            columns: columns.iter().map(|column| column.name.clone()).collect(),
            column_title: self.heading(self.x),
            emphasized_column: emphasized.filter(|_| self.x == Dimension::Algorithm),
            cells: Vec::new(),
        };
        Ok(UnshadedPanel { title: group.title, map, readings })
    }

    /// The one algorithm that a cell is of, if there is any.
    fn algorithm_of(&self, row: &Slice, column: &Slice) -> Outcome<Option<usize>> {
        let subject = self.evidence.subject;
        let mut algorithms = row.algorithms.as_ref().unwrap_or(&self.algorithms).clone();
        algorithms
            .retain(|algorithm| column.algorithms.as_ref().is_none_or(|it| it.contains(algorithm)));
        match algorithms[..] {
            [] => Ok(None),
            [only] => {
                // If neither axis names the algorithm, a note must say that it is a reconstruction.
                if self.x != Dimension::Algorithm
                    && self.y != Dimension::Algorithm
                    && subject.design.algorithms[only].reconstruction
                {
                    let name = &subject.design.algorithms[only].name;
                    subject.note(format!("{} is a reconstruction.", subject.wording.key(name)));
                }
                Ok(Some(only))
            }
            [first, second, ..] => Err(Fault::new(
                "algorithms",
                format!(
                    "{} and {} fall in the same cell; choose with `algorithms` or `where`",
                    subject.label(first),
                    subject.label(second)
                ),
            )),
        }
    }

    fn heading(&self, dimension: Dimension) -> String {
        match dimension {
            Dimension::Scenario | Dimension::Algorithm => String::new(),
            Dimension::Key(key) | Dimension::Parameter(key) => {
                capitalized(&self.evidence.subject.wording.key(key))
            }
        }
    }
}

/// Each value that the items have, with those that have it. Numbers are in rising order.
fn levels<'v>(
    items: &[usize],
    value_of: impl Fn(usize) -> Option<&'v Value>,
) -> Vec<(&'v Value, Vec<usize>)> {
    let groups = grouped_by(items, |item| value_of(item).map(Value::to_string));
    let mut levels: Vec<_> =
        groups.into_iter().filter_map(|it| Some((value_of(it[0])?, it))).collect();
    let order = |value: &Value| value.as_number().unwrap_or(f64::INFINITY);
    levels.sort_by(|(a, _), (b, _)| order(a).total_cmp(&order(b)));
    levels
}
