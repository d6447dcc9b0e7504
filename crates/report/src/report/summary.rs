//! The few sentences that a page leads with. None claims more than a verdict does.

use gridsweep_analysis::number::{counted, duration, grouped, ratio_in_words};
use gridsweep_analysis::{Comparison, Naming, Row, Standing, Verdict};
use gridsweep_store::overhead::Timing;

use crate::evidence::Evidence;
use crate::measure::Reference;
use crate::subject::Subject;
use crate::timings::Timings;

const DIGITS: usize = 4;

pub fn subtitle_of_run(subject: &Subject) -> String {
    let design = subject.design;
    let origin = if design.is_imported() {
        "Imported results".to_owned()
    } else {
        format!("The {} study", design.study)
    };
    format!(
        "{origin}: {}, {} and {}.",
        counted(design.algorithms.len() as u64, "algorithm"),
        counted(design.scenarios.len() as u64, "scenario"),
        counted(design.total_rows(), "run"),
    )
}

pub fn subtitle_of_timings(subject: &Subject) -> String {
    let design = subject.design;
    let size = subject.wording.key(&design.size_key);
    format!(
        "The {} study: the time for one {}, by the number of {size}.",
        design.study, design.operation
    )
}

/// Who is better than the baseline and by how much, where, and at what cost.
pub fn of_run(evidence: &Evidence) -> Vec<String> {
    let analysis = &evidence.analysis;
    let ranked = || analysis.ranking.standings.iter().filter(|it| it.rank.is_some());
    let teller = Teller { evidence };
    let mut sentences = vec![analysis.headline(&teller)];
    if let Some(leader) = ranked().find(|it| it.verdict() == Some(Verdict::Better)) {
        sentences.extend(teller.example(leader, Verdict::Better));
        sentences.extend(teller.cost(leader));
    } else if let Some(last) = ranked().rfind(|it| it.verdict() == Some(Verdict::Worse)) {
        sentences.extend(analysis.overall(Verdict::Worse, &teller));
        sentences.extend(teller.example(last, Verdict::Worse));
    } else {
        sentences.extend(teller.baseline_range());
        sentences.extend(teller.open_comparisons());
    }
    sentences
}

/// The verdicts of a comparison across a key, and the largest change that one of them shows.
pub fn of_conditions(evidence: &Evidence, comparison: &Comparison) -> Vec<String> {
    let Some(across) = &comparison.across else { return Vec::new() };
    let subject = evidence.subject;
    let teller = Teller { evidence };
    let noun = teller.noun();
    let reference = Reference::of(across).name(subject);
    let mut sentences = vec![format!(
        "Against {reference}, on the same instances, the verdicts on {noun} are: {}.",
        verdict_counts(&comparison.rows)
    )];
    sentences.extend(across.scaled_arrivals());
    let size = |row: &Row| row.paired.change.map_or(0.0, |change| change.amount.abs());
    let shown =
        comparison.rows.iter().filter(|it| matches!(it.verdict, Verdict::Better | Verdict::Worse));
    if let Some(row) = shown.max_by(|a, b| size(a).total_cmp(&size(b)))
        && let Some((scenario, change)) = row.scenario.zip(teller.change_in_words(row))
    {
        sentences.push(format!(
            "The largest change is with {}, where the {noun} of {} is {change}.",
            subject.wording.scenarios(&subject.scenarios).name(scenario),
            teller.algorithm(row.algorithm),
        ));
    }
    sentences
}

/// `3 better, 1 unresolved`.
fn verdict_counts(rows: &[Row]) -> String {
    let mut counts = Vec::new();
    for verdict in Verdict::ALL {
        let count = rows.iter().filter(|row| row.verdict == verdict).count();
        counts.extend((count > 0).then(|| format!("{} {verdict}", grouped(count as u64))));
    }
    counts.join(", ")
}

struct Teller<'t, 's, 'a> {
    evidence: &'t Evidence<'s, 'a>,
}

impl Naming for Teller<'_, '_, '_> {
    fn algorithm(&self, algorithm: usize) -> String {
        self.evidence.subject.wording.algorithm(algorithm)
    }

    fn noun(&self) -> String {
        self.evidence.measure(false).noun()
    }

    fn change_in_words(&self, row: &Row) -> Option<String> {
        let figure = self.evidence.comparison().estimate(row)?;
        let measure = self.evidence.measure(true);
        if measure.is_ratio() {
            return Some(ratio_in_words(figure));
        }
        let side = if figure < 0.0 { "lower" } else { "higher" };
        Some(format!("{} {side}", measure.with_unit(figure.abs(), 2)))
    }
}

impl Teller<'_, '_, '_> {
    fn baseline(&self) -> String {
        self.algorithm(self.evidence.baseline())
    }

    /// A sentence that counts the scenarios with this verdict and with its opposite, and gives the
    /// two means in the scenario where the change in this verdict's direction is largest.
    fn example(&self, standing: &Standing, verdict: Verdict) -> Option<String> {
        let evidence = self.evidence;
        let comparison = evidence.comparison();
        let rows = comparison
            .rows_of(standing.algorithm)
            .filter_map(|row| Some((row.scenario?, comparison.estimate(row)?)));
        let toward =
            comparison.criterion.sign() * if verdict == Verdict::Better { -1.0 } else { 1.0 };
        let (scenario, _) = rows.max_by(|(_, a), (_, b)| (toward * a).total_cmp(&(toward * b)))?;
        let measure = evidence.measure(false);
        let mean = |algorithm| {
            Some(measure.with_unit(comparison.mean(scenario, algorithm)?.value, DIGITS))
        };
        let means = format!("{} against {}", mean(standing.algorithm)?, mean(evidence.baseline())?);
        let algorithm = self.algorithm(standing.algorithm);
        let subject = evidence.subject;
        if subject.scenarios.len() == 1 {
            return Some(format!("The mean of {algorithm} is {means}."));
        }
        let opposite = if verdict == Verdict::Better { Verdict::Worse } else { Verdict::Better };
        let record = match [verdict, opposite].map(|it| standing.verdicts.get(it) as u64) {
            [0, 0] => format!("no scenario shows by itself that it is {verdict}"),
            [all, 0] if all == subject.scenarios.len() as u64 => {
                format!("it is {verdict} in every scenario")
            }
            [some, 0] => {
                format!("it is {verdict} in {} and {opposite} in none", counted(some, "scenario"))
            }
            [some, others] => format!(
                "it is {verdict} in {} but {opposite} in {}",
                counted(some, "scenario"),
                grouped(others)
            ),
        };
        let name = subject.wording.scenarios(&subject.scenarios).name(scenario);
        Some(format!(
            "As for {algorithm}, {record}, and where the two are furthest apart that way ({name}), \
             its mean is {means}."
        ))
    }

    fn cost(&self, standing: &Standing) -> Option<String> {
        let comparison = self.evidence.comparison();
        let standings = &self.evidence.analysis.ranking.standings;
        let base = standings.iter().find(|it| it.algorithm == comparison.baseline)?;
        let is_mixed =
            comparison.is_piped(standing.algorithm) != comparison.is_piped(base.algorithm);
        Some(format!(
            "It takes {} for an instance, and {} takes {}{}.",
            duration(standing.mean_nanoseconds?),
            self.baseline(),
            duration(base.mean_nanoseconds?),
            if is_mixed {
                ", but only one of those times includes calling a separate process"
            } else {
                ""
            },
        ))
    }

    fn baseline_range(&self) -> Option<String> {
        let comparison = self.evidence.comparison();
        let means = || {
            comparison
                .scenarios()
                .iter()
                .filter_map(|&it| comparison.mean(it, comparison.baseline))
                .map(|it| it.value)
        };
        let ends = [means().reduce(f64::min)?, means().reduce(f64::max)?];
        let [least, most] = ends.map(|mean| self.evidence.measure(false).with_unit(mean, DIGITS));
        let size =
            if least == most { least } else { format!("between {least} and {most}, by scenario") };
        Some(format!("The mean {} of {} is {size}.", self.noun(), self.baseline()))
    }

    fn open_comparisons(&self) -> Option<String> {
        let rows = &self.evidence.comparison().rows;
        (!rows.is_empty())
            .then(|| format!("The verdicts by scenario are: {}.", verdict_counts(rows)))
    }
}

/// Sentences on the quickest and the slowest algorithm at the smallest and the largest size of the
/// first series, and on how many algorithms reached the largest.
pub fn of_timings(timings: &Timings) -> Vec<String> {
    let subject = timings.subject;
    let series = &timings.series[0];
    let size_noun = subject.wording.key(&subject.design.size_key);
    let labels = subject.algorithms.iter().map(|&algorithm| subject.label(algorithm));
    let mut measured: Vec<(&Timing, f64)> = Vec::new();
    for timing in labels.flat_map(|label| timings.of(series, label)) {
        measured.extend(timing.result.as_ref().ok().map(|times| (timing, times.mean.value)));
    }
    measured.sort_by(|(_, a), (_, b)| a.total_cmp(b));
    let mut sizes: Vec<u64> = measured.iter().map(|(timing, _)| timing.size).collect();
    sizes.sort_unstable();
    let Some((&smallest, &largest)) = sizes.first().zip(sizes.last()) else {
        return vec!["Every timing failed or was skipped.".to_owned()];
    };

    let cost = |(timing, time): &(&Timing, f64)| {
        format!("{} ({})", duration(*time), timings.name(&timing.algorithm))
    };
    let within =
        if series.title.is_empty() { String::new() } else { format!(" and {}", series.title) };
    let mut sentences = Vec::new();
    for size in if smallest == largest { vec![largest] } else { vec![smallest, largest] } {
        let at_size: Vec<_> = measured.iter().filter(|(timing, _)| timing.size == size).collect();
        let range = match at_size[..] {
            [cheapest, .., dearest] => format!("from {} to {}", cost(cheapest), cost(dearest)),
            _ => cost(at_size[0]),
        };
        sentences.push(format!(
            "With {} {size_noun}{within}, one {} takes {range}.",
            grouped(size),
            subject.design.operation
        ));
    }
    let reached = measured.iter().filter(|(timing, _)| timing.size == largest).count();
    sentences.push(format!(
        "The time budget let {reached} of {} reach that size.",
        counted(subject.algorithms.len() as u64, "algorithm")
    ));
    sentences
}
