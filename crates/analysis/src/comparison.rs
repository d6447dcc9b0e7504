//! Each algorithm against the baseline, scenario by scenario, or against itself in another
//! scenario.
//!
//! The results are read one cell at a time, a cell being one algorithm's rows in one scenario. Only
//! a summary of each is kept.

use gridsweep_core::{Metric, Monitor, Result};
use gridsweep_stats::{Interval, Mean, Paired, SampleSize, anytime_interval_of_values};
use gridsweep_store::{CellId, Design, Measurements, Results};

use crate::coverage::{Coverage, CoverageReader};
use crate::question::Selection;
use crate::sampling::SamplingProbe;
use crate::verdict::judge;
use crate::{Across, Basis, Criterion, Fidelity, Omission, Question, Row, Sampling, Verdict};

/// The verdicts of some algorithms in some scenarios.
///
/// Its methods name a scenario or an algorithm by its position in the design, and panic if the
/// [`Question`] did not choose it.
pub struct Comparison<'a, Rows = Results> {
    /// Where the values come from.
    pub results: &'a Rows,
    /// The experiment that made them.
    pub design: &'a Design,
    /// What is compared.
    pub metric: &'a Metric,
    /// How its values are judged.
    pub criterion: Criterion,
    /// The algorithm that the rest are held against, unless it is `across` a key.
    pub baseline: usize,
    /// The scenarios that are held against each other, if each algorithm is held against itself.
    pub across: Option<Across<'a>>,
    /// A row for each scenario and algorithm, ordered by scenario. The baseline has no rows.
    pub rows: Vec<Row>,
    /// How close the simulations are to what their inputs recorded.
    pub fidelity: Fidelity,
    scenarios: Selection,
    algorithms: Selection,
    scenario_summaries: Vec<ScenarioSummary>,
    /// By scenario, then algorithm.
    cell_summaries: Vec<CellSummary>,
}

struct ScenarioSummary {
    sampling: Sampling,
    fullest: Coverage,
}

struct CellSummary {
    mean: Option<Mean>,
    /// The mean's interval, in a scenario that ran until it was settled.
    interval_after_stopping: Option<Interval>,
    mean_nanoseconds: Option<f64>,
    coverage: Coverage,
}

impl<'a, Rows: Measurements> Comparison<'a, Rows> {
    /// Answers the question by scenario.
    pub fn new(results: &'a Rows, question: &Question) -> Result<Self> {
        Self::monitored(results, question, &Monitor::default())
    }

    /// As [`Self::new`], with progress and cancellation.
    pub fn monitored(results: &'a Rows, question: &Question, monitor: &Monitor) -> Result<Self> {
        let design = results.design();
        let metric = question.find_metric(design)?;
        let baseline = question.find_baseline(design)?;
        let scenarios = question.chosen_scenarios(design)?;
        let algorithms = question.chosen_algorithms(design, baseline)?;
        let cells = scenarios.chosen.len() * algorithms.chosen.len();
        let mut comparison = Self {
            results,
            design,
            metric,
            criterion: question.criterion(metric)?,
            baseline,
            across: None,
            fidelity: Fidelity::of_results(results, &scenarios.chosen, &algorithms.chosen)?,
            rows: Vec::with_capacity(cells - scenarios.chosen.len()),
            scenario_summaries: Vec::with_capacity(scenarios.chosen.len()),
            cell_summaries: Vec::with_capacity(cells),
            scenarios,
            algorithms,
        };
        comparison.read(monitor)?;
        judge(&mut comparison.rows, &comparison.criterion);
        Ok(comparison)
    }

    /// Holds each algorithm against itself, across the values of a treatment. The question's
    /// baseline is a value of `key`, and all scenarios take part.
    pub fn across(
        results: &'a Rows,
        key: &str,
        question: &Question,
        monitor: &Monitor,
    ) -> Result<Self> {
        let across = Across::new(results.design(), key, question.baseline.as_deref())?;
        let of_algorithms = Question { baseline: None, scenarios: None, ..question.clone() };
        let mut comparison = Self::monitored(results, &of_algorithms, monitor)?;
        // The other values are meant to differ from what was recorded.
        let mut baselines = comparison.scenarios().to_vec();
        baselines.retain(|&scenario| across.baseline_of(scenario) == Some(scenario));
        comparison.fidelity = Fidelity::of_results(results, &baselines, comparison.algorithms())?;
        comparison.across = Some(across);
        comparison.rows = comparison.read_across(monitor)?;
        judge(&mut comparison.rows, &comparison.criterion);
        Ok(comparison)
    }

    /// Holds the first cell of each pair against the second, which is of the same scenario. The
    /// verdicts are adjusted over these pairs alone.
    pub fn of_pairs(&self, pairs: &[[CellId; 2]]) -> Result<Vec<Row>> {
        let mut value_column = self.results.column(self.metric);
        let mut base_column = self.results.column(self.metric);
        let mut rows = Vec::new();
        for &[cell, base] in pairs {
            let CellId { scenario, algorithm } = cell;
            let count = self.design.paired_rows(scenario, algorithm, base.algorithm);
            let values = value_column.first(scenario, algorithm, count)?;
            let base_values = base_column.first(scenario, base.algorithm, count)?;
            let (paired, basis) = self.pair([cell, base], &values, &base_values);
            let unfair = self.unfair_verdict(cell, base);
            rows.push(Row::new(Some(scenario), algorithm, paired, basis, unfair));
        }
        judge(&mut rows, &self.criterion);
        Ok(rows)
    }

    /// The rows across a key, but for their verdicts.
    fn read_across(&self, monitor: &Monitor) -> Result<Vec<Row>> {
        let mut value_column = self.results.column(self.metric);
        let mut base_column = self.results.column(self.metric);
        let mut rows = Vec::new();
        for &scenario in self.scenarios() {
            monitor.progress("comparisons", scenario as u64, self.scenarios().len() as u64)?;
            for &algorithm in self.algorithms() {
                let cell = CellId { scenario, algorithm };
                let Some(base) = self.baseline_of(cell).filter(|&base| base != cell) else {
                    continue;
                };
                // A side that can give only one value is paired with each of the other's.
                let varying = [cell, base].into_iter().filter(|&it| !self.is_exact(it));
                let count = varying.map(|it| self.design.stop(it.scenario, algorithm)).min();
                let values = value_column.first(scenario, algorithm, count.unwrap_or(1))?;
                let base_values =
                    base_column.first(base.scenario, algorithm, count.unwrap_or(1))?;
                let (paired, basis) = self.pair([cell, base], &values, &base_values);
                let unfair = self.unfair_verdict(cell, base);
                rows.push(Row::new(Some(scenario), algorithm, paired, basis, unfair));
            }
        }
        Ok(rows)
    }

    /// Fills in the summaries, and the rows but for their verdicts.
    fn read(&mut self, monitor: &Monitor) -> Result<()> {
        let mut value_column = self.results.column(self.metric);
        let mut time_column = self.design.is_timed().then(|| self.results.column(&Metric::ELAPSED));
        let mut coverage_reader = CoverageReader::new(self.results, self.metric, self.baseline)?;
        let mut probe = SamplingProbe::new(self.results);
        let algorithms = self.algorithms().to_vec();
        let cells = (self.scenarios().len() * algorithms.len()) as u64;

        for scenario in self.scenarios().to_vec() {
            // The fullest coverage is known once each of the scenario's cells has been read.
            let fullest = Coverage::fullest(std::iter::empty());
            let sampling = probe.sampling(scenario)?;
            self.scenario_summaries.push(ScenarioSummary { sampling, fullest });
            let base_cell = CellId { scenario, algorithm: self.baseline };
            let shared = self.design.shared_rows(scenario);
            let base = value_column.first(scenario, self.baseline, u64::MAX)?;
            let first_cell = self.cell_summaries.len();
            let mut pairings = Vec::new();
            for &algorithm in &algorithms {
                monitor.progress("comparisons", self.cell_summaries.len() as u64, cells)?;
                let values = value_column.first(scenario, algorithm, u64::MAX)?;
                let times = match &mut time_column {
                    Some(column) => column.first(scenario, algorithm, u64::MAX)?,
                    None => Vec::new(),
                };
                // Nothing says why an imported value is absent, so it may hide a failure.
                let of_each_run = if self.design.is_imported() { &values } else { &times };
                self.cell_summaries.push(CellSummary {
                    mean: Mean::of(at_most(&values, shared)),
                    interval_after_stopping: self
                        .interval_after_stopping(scenario, at_most(&values, shared)),
                    mean_nanoseconds: Mean::of(at_most(&times, shared)).map(|mean| mean.value),
                    coverage: coverage_reader.read(scenario, algorithm, of_each_run)?,
                });
                if algorithm != self.baseline {
                    let rows = self.design.paired_rows(scenario, algorithm, self.baseline);
                    let (values, base) = (at_most(&values, rows), at_most(&base, rows));
                    let cell = CellId { scenario, algorithm };
                    pairings.push((cell, self.pair([cell, base_cell], values, base)));
                }
            }
            let coverages = self.cell_summaries[first_cell..].iter().map(|cell| cell.coverage);
            let place = self.scenarios.place(scenario);
            self.scenario_summaries[place].fullest = Coverage::fullest(coverages);
            for (cell, (paired, basis)) in pairings {
                let unfair = self.unfair_verdict(cell, base_cell);
                self.rows.push(Row::new(Some(scenario), cell.algorithm, paired, basis, unfair));
            }
        }
        Ok(())
    }

    /// Pairs the values of a cell with those of its baseline, counting only what is independent.
    fn pair(&self, cells: [CellId; 2], values: &[f64], base: &[f64]) -> (Paired, Basis) {
        let Criterion { contrast, rounding, .. } = self.criterion;
        let size = match cells.map(|cell| self.sample_size(cell.scenario)) {
            [SampleSize::Fixed, SampleSize::Fixed] => SampleSize::Fixed,
            _ => SampleSize::Adaptive,
        };
        let paired = Paired::of_sample(values, base, contrast, rounding, size);
        let samplings = cells.map(|cell| self.sampling(cell.scenario));
        let is_unrepeatable = |cell: &CellId| self.design.algorithms[cell.algorithm].unrepeatable;
        let runs = paired.pairs();
        // A measured time is noisy, so a single one cannot be paired with each of many repeats as
        // if it were exact. Together they count as one pair.
        let has_a_lone_time = self.is_of_times() && values.len() != base.len();
        if samplings.contains(&Sampling::Overlapping) || has_a_lone_time {
            (paired.as_one_pair(), Basis::Sample)
        } else if cells.iter().all(|&cell| self.is_exact(cell)) {
            (paired, Basis::Exact)
        } else if samplings.contains(&Sampling::Independent)
            || self.is_of_times()
            || cells.iter().any(is_unrepeatable)
        {
            (paired, Basis::Sample)
        } else if runs > 1 && rounding.is_one_value(values) && rounding.is_one_value(base) {
            (paired.as_one_pair(), Basis::Agreeing { runs })
        } else {
            (paired, Basis::Sample)
        }
    }

    /// Whether nothing is left to chance in a cell's value.
    fn is_exact(&self, CellId { scenario, algorithm }: CellId) -> bool {
        self.sampling(scenario) == Sampling::OneInstance
            && !self.design.algorithms[algorithm].random
            && !self.is_of_times()
    }

    fn sample_size(&self, scenario: usize) -> SampleSize {
        match self.design.scenarios[scenario].stops {
            Some(_) => SampleSize::Adaptive,
            None => SampleSize::Fixed,
        }
    }

    fn interval_after_stopping(&self, scenario: usize, values: &[f64]) -> Option<Interval> {
        if self.sample_size(scenario) == SampleSize::Fixed {
            return None;
        }
        anytime_interval_of_values(values)
    }

    /// The verdict that says why a cell cannot fairly be compared with its baseline, or `None` if
    /// it can.
    fn unfair_verdict(&self, cell: CellId, base: CellId) -> Option<Verdict> {
        let has_one_pipe = self.is_piped(cell.algorithm) != self.is_piped(base.algorithm);
        if self.omission_against(cell, base).or(self.omission_against(base, cell)).is_some() {
            Some(Verdict::Incomplete)
        } else if self.is_of_times() && has_one_pipe {
            Some(Verdict::NotComparable)
        } else {
            None
        }
    }

    /// The cell that this one is held against, which for a baseline is itself. Across a key, a
    /// scenario may have none.
    pub fn baseline_of(&self, cell: CellId) -> Option<CellId> {
        Some(match &self.across {
            Some(across) => CellId { scenario: across.baseline_of(cell.scenario)?, ..cell },
            None => CellId { algorithm: self.baseline, ..cell },
        })
    }

    /// The scenarios that were chosen, in order.
    pub fn scenarios(&self) -> &[usize] {
        &self.scenarios.chosen
    }

    /// The algorithms that were chosen, in order. The baseline is among them.
    pub fn algorithms(&self) -> &[usize] {
        &self.algorithms.chosen
    }

    /// Whether an algorithm has rows. All but the baseline do.
    pub fn is_rival(&self, algorithm: usize) -> bool {
        self.across.is_some() || algorithm != self.baseline
    }

    /// The chosen algorithms that have rows.
    pub fn rivals(&self) -> impl Iterator<Item = usize> {
        self.algorithms().iter().copied().filter(|&algorithm| self.is_rival(algorithm))
    }

    /// An algorithm's row in a scenario. The baseline has none.
    pub fn row(&self, scenario: usize, algorithm: usize) -> Option<&Row> {
        let places = |scenario: Option<usize>, algorithm| {
            (scenario.map(|it| self.scenarios.place(it)), self.algorithms.place(algorithm))
        };
        let wanted = places(Some(scenario), algorithm);
        let found = self.rows.binary_search_by_key(&wanted, |it| places(it.scenario, it.algorithm));
        Some(&self.rows[found.ok()?])
    }

    /// An algorithm's rows, by scenario.
    pub fn rows_of(&self, algorithm: usize) -> impl Iterator<Item = &Row> {
        self.scenarios().iter().filter_map(move |&scenario| self.row(scenario, algorithm))
    }

    /// A row's estimate, unless differences had to stand in for its ratios.
    pub fn estimate(&self, row: &Row) -> Option<f64> {
        row.paired.estimate().filter(|_| row.paired.contrast == self.criterion.contrast)
    }

    /// The mean of the metric itself, on the instances that every algorithm has. It has no interval
    /// where the rows are no sample.
    pub fn mean(&self, scenario: usize, algorithm: usize) -> Option<Mean> {
        let mean = self.cell(scenario, algorithm).mean?;
        let is_sample = self.sampling(scenario) != Sampling::Overlapping;
        Some(Mean { deviation: mean.deviation.filter(|_| is_sample), ..mean })
    }

    /// The 95% interval of that mean. Student's interval is not valid if the run used the values to
    /// decide when to stop, so one that holds at any stopping time is given instead.
    pub fn mean_interval(&self, scenario: usize, algorithm: usize) -> Option<Interval> {
        let of_fixed_sample = self.mean(scenario, algorithm)?.interval()?;
        match self.sample_size(scenario) {
            SampleSize::Fixed => Some(of_fixed_sample),
            SampleSize::Adaptive => self.cell(scenario, algorithm).interval_after_stopping,
        }
    }

    /// The mean time for an instance.
    pub fn mean_nanoseconds(&self, scenario: usize, algorithm: usize) -> Option<f64> {
        self.cell(scenario, algorithm).mean_nanoseconds
    }

    /// Whether a scenario's rows are a sample.
    pub fn sampling(&self, scenario: usize) -> Sampling {
        self.scenario_summaries[self.scenarios.place(scenario)].sampling
    }

    /// What an algorithm left out that some other did not.
    pub fn omission(&self, scenario: usize, algorithm: usize) -> Option<Omission> {
        let fullest = &self.scenario_summaries[self.scenarios.place(scenario)].fullest;
        self.cell(scenario, algorithm).coverage.omission(fullest)
    }

    /// What was left out in a cell that was not in `other`.
    pub(crate) fn omission_against(&self, cell: CellId, other: CellId) -> Option<Omission> {
        let coverage = |it: CellId| self.cell(it.scenario, it.algorithm).coverage;
        coverage(cell).omission(&coverage(other))
    }

    /// An algorithm's label.
    pub fn label(&self, algorithm: usize) -> &'a str {
        &self.design.algorithms[algorithm].label
    }

    /// Whether an algorithm's times include the calls to another process.
    pub fn is_piped(&self, algorithm: usize) -> bool {
        self.design.algorithms[algorithm].is_timed_with_a_pipe()
    }

    /// `ratio` or `difference`.
    pub fn scale_word(&self) -> &'static str {
        self.criterion.contrast.word()
    }

    /// An algorithm's place among those that were chosen.
    pub(crate) fn place_of(&self, algorithm: usize) -> usize {
        self.algorithms.place(algorithm)
    }

    fn is_of_times(&self) -> bool {
        self.metric.name == Metric::ELAPSED.name
    }

    fn cell(&self, scenario: usize, algorithm: usize) -> &CellSummary {
        let first = self.scenarios.place(scenario) * self.algorithms().len();
        &self.cell_summaries[first + self.algorithms.place(algorithm)]
    }
}

fn at_most(values: &[f64], count: u64) -> &[f64] {
    &values[..values.len().min(count as usize)]
}
