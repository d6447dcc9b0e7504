//! Runs candidates as a sweep runs any algorithm, so that their rows are stored, checked for being
//! out of date, and found again after a kill.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::path::Path;

use gridsweep_core::{Algorithm, Failure, Metric, Result};
use gridsweep_store::{AlgorithmRecord, CellId, Design, Measurements, MetricColumn, RowId};
use gridsweep_sweep::{Experiment, Host, Shard, Sweep, algorithm_record};

use crate::cut::Score;
use crate::race::{Heat, Track};
use crate::space::Space;
use crate::split::{Stage, TRAINING_INDICES};

/// A callback for each failed row. The design gives the row's scenario and algorithm their names.
pub(crate) type OnFailure<'a> = dyn FnMut(&Design, RowId, &Failure) + 'a;

/// An algorithm that has been checked, its users' programs included.
#[derive(Clone)]
pub(crate) struct Checked {
    pub algorithm: Algorithm,
    pub record: AlgorithmRecord,
}

/// The [`Track`] of a real experiment.
pub(crate) struct Bench<'a> {
    /// The experiment to train on. Its algorithms are replaced by the candidates of each batch of
    /// heats.
    pub experiment: Experiment,
    pub space: &'a Space,
    pub metric: &'a Metric,
    pub course: &'a [Stage],
    pub lap: usize,
    pub folder: &'a Path,
    pub host: &'a Host,
    pub on_failure: &'a mut OnFailure<'a>,
    pub progress: Progress,
}

/// What a [`Bench`] has done so far.
pub(crate) struct Progress {
    pub candidates: Vec<Checked>,
    /// How many of them have had their stored rows checked.
    checked: usize,
    /// How many runs had to be computed, because they were not stored already.
    pub computed: u64,
    /// The identity of every candidate that was offered to `admit`, whether or not it was admitted.
    offered: HashSet<String>,
    /// How many runs have been asked for so far, out of `budget`.
    runs: u64,
    budget: u64,
}

impl Progress {
    pub fn new(budget: usize) -> Self {
        Self {
            candidates: Vec::new(),
            checked: 0,
            computed: 0,
            offered: HashSet::new(),
            runs: 0,
            budget: budget as u64,
        }
    }

    /// A copy of `host` that reports one sweep's rows as progress through the whole search.
    fn reported_by(&self, host: &Host) -> Host {
        let Self { runs, budget, .. } = *self;
        let outer = host.monitor.clone();
        let monitor = host.monitor.clone().on_progress(move |step| {
            let done = if step.stage == "rows" { step.done } else { 0 };
            // The error would only be a cancellation, which the calling monitor checks for itself.
            let _ = outer.progress("training runs", runs + done, budget);
        });
        Host { monitor, ..host.clone() }
    }
}

impl Checked {
    pub fn new(algorithm: Algorithm) -> Result<Self> {
        Ok(Self { record: algorithm_record(&algorithm)?, algorithm })
    }
}

/// Makes these the experiment's algorithms.
pub(crate) fn set_algorithms<'a>(
    experiment: &mut Experiment,
    all: impl IntoIterator<Item = &'a Checked>,
) {
    let parts = all.into_iter().map(|it| (it.algorithm.clone(), it.record.clone()));
    (experiment.algorithms, experiment.design.algorithms) = parts.unzip();
}

/// The same experiment, with room for every index that training uses.
pub(crate) fn for_training(experiment: &Experiment) -> Experiment {
    let mut experiment = experiment.clone();
    experiment.design.instances = TRAINING_INDICES.end;
    for scenario in &mut experiment.design.scenarios {
        scenario.repeats = None;
    }
    experiment
}

impl Bench<'_> {
    /// Checks the stored rows of the candidates that have not been run in this search yet.
    fn check_newcomers(&mut self) -> Result<()> {
        let Progress { candidates, checked, .. } = &mut self.progress;
        set_algorithms(&mut self.experiment, &candidates[*checked..]);
        *checked = candidates.len();
        self.experiment.check_stored_rows(self.folder, Shard::WHOLE, self.host).map(drop)
    }
}

impl Track for Bench<'_> {
    fn length(&self) -> usize {
        self.course.len()
    }

    fn lap(&self) -> usize {
        self.lap
    }

    fn admit(&mut self, point: &[f64]) -> bool {
        if let Ok(algorithm) = self.space.algorithm(point, &*self.experiment.study)
            && self.progress.offered.insert(algorithm.identity.clone())
            && let Ok(checked) = Checked::new(algorithm)
        {
            self.progress.candidates.push(checked);
            return true;
        }
        false
    }

    fn run(&mut self, heats: &[Heat]) -> Result<Vec<Vec<Score>>> {
        self.check_newcomers()?;
        let candidates = heats.iter().map(|heat| &self.progress.candidates[heat.candidate]);
        set_algorithms(&mut self.experiment, candidates);
        let design = &self.experiment.design;
        let cells = cells_of(heats, self.course);
        let host = self.progress.reported_by(self.host);
        let mut sweep = Sweep::open_unannounced(&self.experiment, self.folder, &host)?;
        self.progress.runs += heats.iter().map(|heat| heat.instances.len() as u64).sum::<u64>();
        self.progress.computed += sweep.compute_cells(
            |cell| cells.get(&cell).cloned().unwrap_or_default(),
            &mut |row, failure| (self.on_failure)(design, row, failure),
        )?;

        let mut reader = ScoreReader::new(sweep.inventory(), self.metric)?;
        let mut by_cell = BTreeMap::new();
        for (&cell, indices) in &cells {
            by_cell.insert(cell, reader.read(cell, indices)?);
        }
        let mut by_heat = Vec::new();
        for (algorithm, heat) in heats.iter().enumerate() {
            let score = |&Stage { scenario, index }: &Stage| {
                let cell = CellId { scenario, algorithm };
                by_cell[&cell][(index - cells[&cell].start) as usize]
            };
            by_heat.push(self.course[heat.instances.clone()].iter().map(score).collect());
        }
        Ok(by_heat)
    }
}

/// The instance indices that each heat needs of each scenario. They form a range, because a course
/// takes each scenario's indices in order.
fn cells_of(heats: &[Heat], course: &[Stage]) -> BTreeMap<CellId, Range<u64>> {
    let mut cells = BTreeMap::new();
    for (algorithm, heat) in heats.iter().enumerate() {
        for &Stage { scenario, index } in &course[heat.instances.clone()] {
            cells.entry(CellId { scenario, algorithm }).or_insert(index..index).end = index + 1;
        }
    }
    cells
}

struct ScoreReader<'a> {
    values: MetricColumn<'a>,
    /// The elapsed times, which show the failures: only a failed run has no time.
    times: MetricColumn<'a>,
    covered: Option<MetricColumn<'a>>,
}

impl<'a> ScoreReader<'a> {
    fn new(rows: &'a impl Measurements, metric: &Metric) -> Result<Self> {
        let count =
            metric.among.as_ref().map(|name| rows.design().find_metric(name)).transpose()?;
        Ok(Self {
            values: rows.column(metric),
            times: rows.column(&Metric::ELAPSED),
            covered: count.map(|count| rows.column(count)),
        })
    }

    fn read(&mut self, cell: CellId, indices: &Range<u64>) -> Result<Vec<Score>> {
        let read = |column: &mut MetricColumn| {
            column.instances(
                cell.scenario,
                cell.algorithm,
                indices.start as usize..indices.end as usize,
            )
        };
        let values = read(&mut self.values)?;
        let times = read(&mut self.times)?;
        let covered = self.covered.as_mut().map(read).transpose()?;
        let score = |at: usize| Score {
            value: values[at],
            covered: covered.as_ref().map_or(0.0, |counts| counts[at]),
            has_failed: times[at].is_nan(),
        };
        Ok((0..values.len()).map(score).collect())
    }
}
