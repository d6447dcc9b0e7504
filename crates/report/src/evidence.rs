//! The numbers behind a figure or a table of a run.
//!
//! Verdicts by scenario are always those of the whole results, adjusted over all their comparisons,
//! as `compare` prints them. So choosing to show fewer algorithms or scenarios cannot make a
//! difference significant.

use std::cell::RefCell;
use std::rc::Rc;

use gridsweep_analysis::number::{grouped, listed};
use gridsweep_analysis::{Across, Analysis, Comparison, MAX_POOLED_ALGORITHMS, Question, Ranking};
use gridsweep_core::{Metric, Monitor, Result, require};
use gridsweep_stats::Mean;
use gridsweep_store::{CellId, Results};

use crate::document::{Blame, Fault, Outcome};
use crate::measure::{Measure, Reading, Reference};
use crate::subject::Subject;

/// Caches analyses, so that entries which ask the same question of the same results share one.
pub struct Analyst<'a> {
    pub monitor: &'a Monitor,
    answers: RefCell<Vec<(Question, Rc<Analysis<'a>>)>>,
}

impl<'a> Analyst<'a> {
    pub fn new(monitor: &'a Monitor) -> Self {
        Self { monitor, answers: RefCell::default() }
    }

    pub fn answer(&self, results: &'a Results, question: Question) -> Result<Rc<Analysis<'a>>> {
        let mut answers = self.answers.borrow_mut();
        for (asked, analysis) in answers.iter() {
            if *asked == question && std::ptr::eq(analysis.comparison.results, results) {
                return Ok(analysis.clone());
            }
        }
        let analysis = Rc::new(Analysis::new(results, &question, self.monitor)?);
        answers.push((question, analysis.clone()));
        Ok(analysis)
    }
}

/// A subject's results on one metric.
pub struct Evidence<'s, 'a> {
    pub subject: &'s Subject<'a>,
    /// The analysis of all scenarios and algorithms, even if the subject chooses only some.
    pub analysis: Rc<Analysis<'a>>,
    /// If the request is across a key, the comparison that takes the place of the analysis's own.
    pub across: Option<Rc<Comparison<'a>>>,
    analyst: &'s Analyst<'a>,
    question: Question,
}

impl<'s, 'a> Evidence<'s, 'a> {
    /// The results on the metric that the request's `key` names, or on the primary one.
    pub fn new(
        subject: &'s Subject<'a>,
        results: &'a Results,
        analyst: &'s Analyst<'a>,
        key: &str,
        metric: Option<&str>,
    ) -> Outcome<Self> {
        Self::with_margin(subject, results, analyst, key, metric, subject.request.negligible)
    }

    fn with_margin(
        subject: &'s Subject<'a>,
        results: &'a Results,
        analyst: &'s Analyst<'a>,
        key: &str,
        metric: Option<&str>,
        negligible: Option<f64>,
    ) -> Outcome<Self> {
        let Subject { design, request, .. } = subject;
        let metric = design.find_metric(metric.unwrap_or(&design.metrics[0].name)).blame(key)?;
        let baseline = request.baseline().filter(|_| request.across.is_none());
        let baseline = baseline.as_ref().unwrap_or(&design.baseline);
        let baseline = design.find_algorithm(baseline).blame("baseline")?;
        if let Some(&scenario) = subject.scenarios.iter().find(|&&it| !results.has(it, baseline)) {
            let cause = format!(
                "the baseline, {}, was not run on {}, so the instances there are unpaired",
                subject.label(baseline),
                design.scenarios[scenario].label
            );
            return Err(Fault::new("results", cause));
        }
        let question = Question {
            metric: Some(metric.name.to_string()),
            baseline: Some(subject.label(baseline).to_owned()),
            negligible,
            ..Question::default()
        };
        let blamed = if negligible.is_some() { "negligible" } else { key };
        let analysis = analyst.answer(results, question.clone()).blame(blamed)?;
        let mut evidence = Self { subject, analysis, across: None, analyst, question };
        if let Some(key) = &request.across {
            // Once the key is known to be sound, any other fault is the baseline's.
            Across::new(design, key, None).blame("across")?;
            let comparison = evidence.compare_across(key, request.baseline()).blame("baseline")?;
            evidence.across = Some(Rc::new(comparison));
        }
        Ok(evidence)
    }

    /// The comparison on the same metric across the values of `key`.
    pub fn compare_across(&self, key: &str, baseline: Option<String>) -> Result<Comparison<'a>> {
        let question = Question { baseline, ..self.question.clone() };
        Comparison::across(self.comparison().results, key, &question, self.analyst.monitor)
    }

    /// The same subject on the metric that `key` names.
    pub fn on_metric(&self, key: &str, metric: &str) -> Outcome<Self> {
        let Comparison { results, metric: own_metric, .. } = self.comparison();
        // A margin is in the units of the metric that it was given for.
        let negligible = self.question.negligible.filter(|_| metric == own_metric.name);
        Self::with_margin(self.subject, results, self.analyst, key, Some(metric), negligible)
    }

    pub fn comparison(&self) -> &Comparison<'a> {
        self.across.as_deref().unwrap_or(&self.analysis.comparison)
    }

    /// Whether an algorithm is held against anything. All but the baseline are.
    pub fn is_rival(&self, algorithm: usize) -> bool {
        self.comparison().is_rival(algorithm)
    }

    /// What the algorithms are held against.
    pub fn reference(&self) -> Reference<'a> {
        match &self.comparison().across {
            Some(across) => Reference::of(across),
            None => Reference::Algorithm(self.baseline()),
        }
    }

    pub fn baseline(&self) -> usize {
        self.comparison().baseline
    }

    pub fn is_of_times(&self) -> bool {
        self.comparison().metric.name == Metric::ELAPSED.name
    }

    /// The metric itself, or its ratio or difference to the baseline's.
    pub fn measure(&self, is_relative: bool) -> Measure<'s> {
        let comparison = self.comparison();
        Measure {
            subject: self.subject,
            metric: comparison.metric,
            criterion: comparison.criterion,
            baseline: is_relative.then(|| self.reference()),
        }
    }

    /// What `relative` asks for. By default that is the change from the baseline, if there is
    /// anything else to show.
    pub fn requested_measure(&self) -> Measure<'s> {
        let has_rivals = self.subject.algorithms.iter().any(|&it| self.is_rival(it));
        self.measure(self.subject.request.relative.unwrap_or(has_rivals))
    }

    /// The chosen algorithms, as many as can be shown. Unless they are listed, the best come first.
    pub fn algorithms(&self) -> Outcome<Vec<usize>> {
        let Subject { algorithms, design, .. } = self.subject;
        let mut algorithms = algorithms.clone();
        let count = grouped(algorithms.len() as u64);
        if !self.subject.lists_algorithms() {
            let mut places = vec![0; design.algorithms.len()];
            for (place, standing) in self.analysis.ranking.standings.iter().enumerate() {
                places[standing.algorithm] = place;
            }
            algorithms.sort_by_key(|&algorithm| places[algorithm]);
        }
        if algorithms.len() > MAX_POOLED_ALGORITHMS {
            if self.subject.lists_algorithms() {
                let cause =
                    format!("that is {count} algorithms, and {MAX_POOLED_ALGORITHMS} at most fit");
                return Err(Fault::new("algorithms", cause));
            }
            self.subject.note(format!("The best {MAX_POOLED_ALGORITHMS} of {count} algorithms."));
            algorithms.truncate(MAX_POOLED_ALGORITHMS);
        }
        Ok(algorithms)
    }

    /// [`Self::algorithms`] without the baseline.
    pub fn rivals(&self) -> Outcome<Vec<usize>> {
        let mut rivals = self.algorithms()?;
        rivals.retain(|&algorithm| self.is_rival(algorithm));
        if rivals.is_empty() {
            return Err(Fault::lack_of_data("the baseline is the only algorithm"));
        }
        Ok(rivals)
    }

    /// Those of `algorithms` that ran on all of `scenarios`, as a contest over all of them needs.
    pub fn present_in_all(
        &self,
        mut algorithms: Vec<usize>,
        scenarios: &[usize],
    ) -> Outcome<Vec<usize>> {
        let is_present = |&algorithm: &usize| self.ran_on_all(algorithm, scenarios);
        let absent = algorithms.iter().filter(|it| !is_present(it));
        let absent = listed(absent.map(|&it| self.subject.name(it)));
        if !absent.is_empty() {
            if self.subject.lists_algorithms() {
                let cause = format!(
                    "{absent} did not run on every scenario, so the instances are unpaired"
                );
                return Err(Fault::new("algorithms", cause));
            }
            self.subject.note(format!("Not run on every scenario, and so left out: {absent}."));
            algorithms.retain(is_present);
        }
        Ok(algorithms)
    }

    /// Each algorithm's reading over these scenarios, by its position in the design. Each scenario
    /// counts alike.
    pub fn readings(&self, measure: &Measure, scenarios: &[usize]) -> Result<Vec<Option<Reading>>> {
        let count = self.subject.design.algorithms.len();
        if let [scenario] = *scenarios {
            return Ok((0..count).map(|it| self.reading(measure, scenario, it)).collect());
        }
        require!(
            self.across.is_none(),
            "with `across`, each cell or point must be of one scenario; add keys to `panels`, or \
             choose with `where`"
        );
        self.with_ranking(scenarios, |_, ranking| {
            let mut readings = vec![None; count];
            for standing in &ranking.standings {
                let algorithm = standing.algorithm;
                let means =
                    scenarios.iter().map(|&it| Some(self.comparison().mean(it, algorithm)?.value));
                let value = match measure.baseline {
                    Some(_) => standing.figure,
                    None => means
                        .collect::<Option<Vec<f64>>>()
                        .and_then(|it| Some(Mean::of(&it)?.value)),
                };
                if let Some(value) = value.filter(|_| self.ran_on_all(algorithm, scenarios)) {
                    let row = standing.overall.as_ref();
                    readings[algorithm] =
                        Some(Reading::new(measure, value, row, standing.omission.is_some()));
                }
            }
            readings
        })
    }

    /// One algorithm's reading in one scenario.
    pub fn reading(&self, measure: &Measure, scenario: usize, algorithm: usize) -> Option<Reading> {
        let comparison = self.comparison();
        let mean = comparison.mean(scenario, algorithm)?;
        let row = comparison.row(scenario, algorithm);
        let has_omission = comparison.omission(scenario, algorithm).is_some();
        if measure.baseline.is_none() {
            let reading = Reading::new(measure, mean.value, row, has_omission);
            return Some(Reading {
                interval: comparison.mean_interval(scenario, algorithm),
                ..reading
            });
        }
        let value = match row {
            Some(row) => comparison.estimate(row)?,
            None => {
                comparison.baseline_of(CellId { scenario, algorithm })?;
                comparison.criterion.no_change()
            }
        };
        Some(Reading::new(measure, value, row, has_omission))
    }

    /// Calls `read` with the ranking of all algorithms over these scenarios.
    pub fn with_ranking<T>(
        &self,
        scenarios: &[usize],
        read: impl FnOnce(&Comparison, &Ranking) -> T,
    ) -> Result<T> {
        let whole = self.comparison();
        if scenarios.len() == whole.scenarios().len() {
            return Ok(read(whole, &self.analysis.ranking));
        }
        let question = Question { scenarios: Some(scenarios.to_vec()), ..self.question.clone() };
        let mut part = Comparison::monitored(whole.results, &question, self.analyst.monitor)?;
        for row in &mut part.rows {
            if let Some(judged) = row.scenario.and_then(|it| whole.row(it, row.algorithm)) {
                row.clone_from(judged);
            }
        }
        Ok(read(&part, &Ranking::new(&part, self.analyst.monitor)?))
    }

    /// The ranking of `algorithms` over the chosen scenarios, against another baseline.
    pub fn ranking_against(&self, baseline: usize, algorithms: Vec<usize>) -> Result<Ranking> {
        let question = Question {
            baseline: Some(self.subject.label(baseline).to_owned()),
            scenarios: Some(self.subject.scenarios.clone()),
            algorithms: Some(algorithms),
            ..self.question.clone()
        };
        let monitor = self.analyst.monitor;
        Ranking::new(
            &Comparison::monitored(self.comparison().results, &question, monitor)?,
            monitor,
        )
    }

    /// Says of how many runs these algorithms' means in the chosen scenarios are.
    pub fn runs_in_words(&self, measure: &Measure, algorithms: &[usize]) -> String {
        let mut counts = Vec::new();
        for &scenario in &self.subject.scenarios {
            let means = algorithms.iter().filter_map(|&it| self.comparison().mean(scenario, it));
            counts.extend(means.map(|mean| mean.count as u64));
        }
        let runs = match counts.iter().min().zip(counts.iter().max()) {
            None => return String::new(),
            Some((_, 1)) => return "Each algorithm ran once in each scenario.".to_owned(),
            Some((fewest, &most)) if *fewest == most => grouped(most),
            Some((&fewest, &most)) => format!("{} to {}", grouped(fewest), grouped(most)),
        };
        let means = if measure.is_ratio() { "Geometric means" } else { "Means" };
        format!("{means} of {runs} runs in each scenario.")
    }

    /// The analysis of these algorithms alone, for their ranks among each other.
    pub fn contest(&self, scenarios: &[usize], algorithms: &[usize]) -> Result<Rc<Analysis<'a>>> {
        let whole = self.comparison();
        if scenarios.len() == whole.scenarios().len()
            && algorithms.len() == whole.algorithms().len()
        {
            return Ok(self.analysis.clone());
        }
        // A baseline always takes part, so it has to be one of them.
        let baseline =
            if algorithms.contains(&whole.baseline) { whole.baseline } else { algorithms[0] };
        let question = Question {
            baseline: Some(whole.label(baseline).to_owned()),
            scenarios: Some(scenarios.to_vec()),
            algorithms: Some(algorithms.to_vec()),
            ..self.question.clone()
        };
        self.analyst.answer(whole.results, question)
    }

    /// The reading if it can stand beside the others. If it cannot, the notes will say so.
    pub fn if_complete(&self, reading: Option<Reading>) -> Option<Reading> {
        if reading?.is_incomplete {
            self.subject.note_incomplete();
            return None;
        }
        reading
    }

    fn ran_on_all(&self, algorithm: usize, scenarios: &[usize]) -> bool {
        scenarios.iter().all(|&scenario| self.comparison().results.has(scenario, algorithm))
    }
}
