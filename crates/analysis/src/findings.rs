//! What the statistics say, in plain words. No sentence claims more than a verdict does.

use gridsweep_stats::{Contrast, least_pairs};

use crate::number::{counted, duration, grouped, listed, ratio_in_words, short, significant};
use crate::{
    Across, Analysis, Basis, Cell, Comparison, Row, Sampling, Shortfall, Standing, Verdict,
    foreign_times, reconstructions, unrepeatable_rows,
};

const MAX_SIGN_CHANGES: usize = 12;

/// What a sentence calls things. A [`Comparison`] gives the names that the tables have.
pub trait Naming {
    /// The algorithm at this position in the design.
    fn algorithm(&self, algorithm: usize) -> String;
    /// The metric.
    fn noun(&self) -> String;
    /// A row's estimate in words: `4.3% lower`, `2.5 times as high` or `0.12 quanta higher`.
    fn change_in_words(&self, row: &Row) -> Option<String>;
}

impl Analysis<'_> {
    /// Sentences, of which the first is the headline, unless a warning must come before it.
    pub fn findings(&self) -> Vec<String> {
        let design = self.comparison.design;
        let algorithms = self.comparison.algorithms().iter().map(|&it| &design.algorithms[it]);
        let mut findings = vec![self.headline(&self.comparison)];
        findings.extend(self.omissions());
        findings.extend(self.overall(Verdict::Worse, &self.comparison));
        findings.extend(self.overall(Verdict::Equivalent, &self.comparison));
        findings.extend(self.everywhere(Verdict::Better));
        findings.extend(self.everywhere(Verdict::Equivalent));
        findings.extend(self.everywhere(Verdict::Worse));
        findings.extend(self.sign_changes());
        findings.extend(self.dropped_pairs());
        findings.extend(self.zeros());
        findings.extend(self.overlaps());
        findings.extend(self.unresolved());
        findings.extend(self.mean_ranks());
        findings.extend(self.costs());
        findings.extend(foreign_times(design));
        findings.extend(unrepeatable_rows(algorithms.clone()));
        findings.extend(reconstructions(algorithms));
        self.comparison.fidelity.around(findings)
    }

    /// Who is better than the baseline over all scenarios, or why nobody is named.
    pub fn headline(&self, naming: &dyn Naming) -> String {
        let metric = naming.noun();
        let baseline = naming.algorithm(self.comparison.baseline);
        let name = |standing: &Standing| naming.algorithm(standing.algorithm);
        let scenarios = self.scenarios();
        let standings = &self.ranking.standings;
        if standings.len() == 1 {
            let keys = Across::possible_keys(self.comparison.design);
            let advice =
                keys.first().map(|key| format!(" To compare conditions, use --across {key}."));
            return format!(
                "{baseline} is the only algorithm, so there is nothing to compare it with.{}",
                advice.unwrap_or_default()
            );
        }
        if standings.iter().any(|it| it.overall.is_none() && it.omission.is_some()) {
            let advice = match standings.iter().find(|it| it.omission.is_none()) {
                Some(it) => format!(" Use one that did not, such as {}.", name(it)),
                None => String::new(),
            };
            return format!(
                "No leader is named, because the baseline, {baseline}, left work out.{advice}"
            );
        }

        let winners = self.with_overall_verdict(Verdict::Better);
        if !winners.is_empty() {
            return format!(
                "Better than {baseline} on {metric} over {scenarios}: {}.",
                listed(winners.iter().map(|it| with_change(it, naming)))
            );
        }
        let lacking = standings.iter().filter(|it| it.figure.is_none() && it.omission.is_none());
        let lacking = listed(lacking.map(name));
        if !lacking.is_empty() {
            let contrast = self.comparison.scale_word();
            return format!(
                "No leader is named, because there is no overall {contrast} for {lacking}."
            );
        }
        format!(
            "No algorithm is shown to have a better {metric} than the baseline, {baseline}, over \
             {scenarios}.{}",
            self.too_few_overall().unwrap_or_default()
        )
    }

    /// Why no overall test could pass, if that is so.
    fn too_few_overall(&self) -> Option<String> {
        let overall = self.ranking.standings.iter().flat_map(|it| &it.overall);
        let tested: Vec<&Row> = overall.filter(|row| row.basis == Basis::Sample).collect();
        let pairs = tested.iter().map(|row| row.paired.pairs()).max()?;
        let needed = least_pairs(tested.len());
        (pairs < needed).then(|| {
            let pairs = counted(pairs as u64, "independent pair");
            format!(" That rests on {pairs}, where it takes {needed} to show anything.")
        })
    }

    fn omissions(&self) -> Option<String> {
        let metric = self.comparison.metric;
        let mut entries = Vec::new();
        for standing in &self.ranking.standings {
            if let Some(omission) = standing.omission {
                entries.push(format!("{} ({})", self.label(standing), omission.describe(metric)));
            }
        }
        if entries.is_empty() {
            return None;
        }
        let advice = match &metric.among {
            Some(count) => {
                format!(" {} covers only those {count}: compare `{count}` too.", metric.name)
            }
            None => String::new(),
        };
        Some(format!("These left work out, so they have no rank: {}.{advice}", listed(entries)))
    }

    /// The algorithms that are better, equivalent or worse over all scenarios, if there are any.
    pub fn overall(&self, verdict: Verdict, naming: &dyn Naming) -> Option<String> {
        let holders = self.with_overall_verdict(verdict);
        let names = listed(holders.iter().map(|it| with_change(it, naming)));
        let baseline = naming.algorithm(self.comparison.baseline);
        (!names.is_empty()).then(|| {
            format!("{} {baseline} over {}: {names}.", relation(verdict), self.scenarios())
        })
    }

    fn everywhere(&self, verdict: Verdict) -> Option<String> {
        let scenarios = self.comparison.scenarios().len();
        let holders =
            self.ranking.standings.iter().filter(|it| it.verdicts.get(verdict) == scenarios);
        let names = listed(holders.map(|it| self.label(it)));
        let baseline = self.comparison.label(self.comparison.baseline);
        // With only one scenario, this would repeat the overall verdicts.
        (scenarios > 1 && !names.is_empty())
            .then(|| format!("{} {baseline} in every scenario: {names}.", relation(verdict)))
    }

    fn sign_changes(&self) -> Vec<String> {
        let mut sentences: Vec<String> =
            self.ranking.standings.iter().filter_map(|it| self.sign_change(it)).collect();
        if sentences.len() > MAX_SIGN_CHANGES {
            let rest = sentences.drain(MAX_SIGN_CHANGES..).count();
            sentences.push(format!("So do {rest} more."));
        }
        sentences
    }

    fn sign_change(&self, standing: &Standing) -> Option<String> {
        Some(format!(
            "{} changes sign between scenarios, so no one figure describes it: better in {} ({}), \
             and worse in {} ({}).",
            self.label(standing),
            standing.verdicts.get(Verdict::Better),
            self.strongest(standing, Verdict::Better)?,
            standing.verdicts.get(Verdict::Worse),
            self.strongest(standing, Verdict::Worse)?,
        ))
    }

    /// The largest change that has this verdict, and where it is.
    fn strongest(&self, standing: &Standing, verdict: Verdict) -> Option<String> {
        let rows = self.comparison.rows_of(standing.algorithm).filter(|row| row.verdict == verdict);
        let size = |row: &Row| row.paired.change.map_or(0.0, |change| change.amount.abs());
        let row = rows.max_by(|a, b| size(a).total_cmp(&size(b)))?;
        let scenario = &self.comparison.design.scenarios[row.scenario?].label;
        Some(format!("{} in {scenario}", self.comparison.change_in_words(row)?))
    }

    fn dropped_pairs(&self) -> Option<String> {
        let dropped: usize = self.comparison.rows.iter().map(|row| row.paired.dropped).sum();
        let overall = self.ranking.standings.iter().flat_map(|it| &it.overall);
        let affected = overall.filter(|row| row.paired.dropped > 0);
        (dropped > 0).then(|| {
            format!(
                "Dropped for a failure or a null on one side: {}, of {}. Estimates describe only \
                 the instances that remain, and a failure ranks last.",
                counted(dropped as u64, "pair"),
                listed(affected.map(|row| self.comparison.label(row.algorithm))),
            )
        })
    }

    fn zeros(&self) -> Option<String> {
        let contrast = self.comparison.criterion.contrast;
        let count = self.comparison.rows.iter().filter(|it| it.paired.contrast != contrast).count();
        (count > 0).then(|| {
            format!(
                "A zero leaves the ratio undefined in {}, where the verdict rests on differences \
                 instead.",
                counted(count as u64, "comparison")
            )
        })
    }

    fn overlaps(&self) -> Option<String> {
        let samplings = self.comparison.scenarios().iter().map(|&it| self.comparison.sampling(it));
        let count = samplings.filter(|&sampling| sampling == Sampling::Overlapping).count();
        (count > 0).then(|| {
            format!(
                "The windows of {} share jobs, so they count as one pair. Run the experiment again \
                 for disjoint ones.",
                counted(count as u64, "scenario")
            )
        })
    }

    fn unresolved(&self) -> Option<String> {
        let rows = &self.comparison.rows;
        let open = || rows.iter().filter(|row| row.verdict == Verdict::Unresolved);
        let count = open().count() as u64;
        if count == 0 {
            return None;
        }
        let mut sentences = vec![format!(
            "Unresolved: {} of {}.",
            grouped(count),
            counted(rows.len() as u64, "comparison")
        )];
        let near = open().filter(|row| row.is_negligible(&self.comparison.criterion)).count();
        if near > 0 {
            sentences.push(format!(
                "The estimate is within the margin in {}, but `equivalent` takes enough pairs to \
                 rule out a rare large change.",
                grouped(near as u64)
            ));
        }
        sentences.extend(self.stopped_early());
        sentences.extend(Shortfall::of(&self.comparison).map(|it| it.to_string()));

        let mut needed: Vec<usize> = open().filter_map(|row| row.instances_needed).collect();
        needed.sort_unstable();
        if let Some(&median) = needed.get(needed.len() / 2) {
            let scenarios = &self.comparison.design.scenarios;
            let is_fixed =
                open().flat_map(|row| row.scenario).all(|it| scenarios[it].repeats.is_some());
            sentences.push(format!(
                "About {} a scenario would settle half of those that can be tested.",
                counted(median as u64, if is_fixed { "repeat" } else { "instance" }),
            ));
            let windows = open().flat_map(|row| scenarios[row.scenario?].most_instances).min();
            let is_cut = !is_fixed && !self.comparison.design.is_imported();
            if let Some(windows) = windows.filter(|&most| is_cut && most < median as u64) {
                sentences.push(format!(
                    "Only {} fit in the trace, so that takes a smaller `window`.",
                    counted(windows, "window")
                ));
            }
        }
        Some(sentences.join(" "))
    }

    /// Advice on what to run, if an unresolved row lacks instances because the run stopped once it
    /// had settled its own question, which may have had another metric or baseline.
    fn stopped_early(&self) -> Option<String> {
        let Comparison { design, baseline, .. } = self.comparison;
        let was_cut_short = |row: &Row| {
            let could_go_on =
                |it| design.paired_rows(it, row.algorithm, baseline) < design.most_rows(it);
            row.verdict == Verdict::Unresolved && row.scenario.is_some_and(could_go_on)
        };
        self.comparison.rows.iter().any(was_cut_short).then(|| {
            format!(
                "The run stopped once {} against {} was settled. For the remaining instances, run \
                 it again without --until-settled, which reuses these rows.",
                design.metrics[0].name, design.baseline
            )
        })
    }

    fn mean_ranks(&self) -> Option<String> {
        let ranks = &self.pooled.ranks;
        let test = ranks.friedman()?;
        let independent = ranks.independent_instances().round() as u64;
        if independent < 2 {
            return None;
        }
        let mut instances = counted(ranks.instances() as u64, "instance");
        if independent < ranks.instances() as u64 {
            let cause = if self.comparison.design.has_stops() {
                "stopped early or share workloads,"
            } else {
                "share workloads"
            };
            instances +=
                &format!(", which {cause} and so count as {} in the tests", grouped(independent));
        }
        let mut means = Vec::new();
        for mean in self.pooled.mean_ranks() {
            means.push(format!("{} {:.2}", self.comparison.label(mean.algorithm), mean.rank));
        }
        let p_value = Cell::PValue(test.p_value).shown();
        let p_value = match p_value.strip_prefix('<') {
            Some(bound) => format!("< {bound}"),
            None => format!("= {p_value}"),
        };
        Some(format!(
            "Mean ranks over {instances}: {}. Friedman's statistic is {} (p {p_value}), and \
             Nemenyi's critical difference {}.",
            means.join(", "),
            significant(test.statistic, 4),
            significant(ranks.critical_difference()?, 3),
        ))
    }

    fn costs(&self) -> Option<String> {
        let standings = &self.ranking.standings;
        if standings.len() < 2 || standings.iter().any(|it| it.rank.is_none()) {
            return None;
        }
        let mut front = Vec::new();
        for standing in self.ranking.pareto_front(&self.comparison) {
            front.push(format!(
                "{} ({})",
                self.label(standing),
                duration(standing.mean_nanoseconds?)
            ));
        }
        let has_piped = standings.iter().any(|it| self.comparison.is_piped(it.algorithm));
        let among = if has_piped { ", without the commands," } else { "" };
        (!front.is_empty()).then(|| {
            format!(
                "By the means alone, the best trade-offs of {} and time{among} are those of {}.",
                self.comparison.metric.name,
                listed(front)
            )
        })
    }

    /// The algorithms with this overall verdict, best first, except those that left work out.
    fn with_overall_verdict(&self, verdict: Verdict) -> Vec<&Standing> {
        let complete = self.ranking.standings.iter().filter(|it| it.omission.is_none());
        complete.filter(|it| it.verdict() == Some(verdict)).collect()
    }

    fn label(&self, standing: &Standing) -> &str {
        self.comparison.label(standing.algorithm)
    }

    fn scenarios(&self) -> String {
        counted(self.comparison.scenarios().len() as u64, "scenario")
    }
}

fn relation(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Better => "Better than",
        Verdict::Worse => "Worse than",
        _ => "Equivalent to",
    }
}

/// `sufferage (4.3% lower)`, or the name alone if the change is too small to matter.
fn with_change(standing: &Standing, naming: &dyn Naming) -> String {
    let name = naming.algorithm(standing.algorithm);
    let row = standing.overall.as_ref().filter(|row| row.verdict != Verdict::Equivalent);
    match row.and_then(|row| naming.change_in_words(row)) {
        Some(change) => format!("{name} ({change})"),
        None => name,
    }
}

impl Naming for Comparison<'_> {
    fn algorithm(&self, algorithm: usize) -> String {
        self.label(algorithm).to_owned()
    }

    fn noun(&self) -> String {
        self.metric.name.to_string()
    }

    fn change_in_words(&self, row: &Row) -> Option<String> {
        let estimate = row.paired.estimate()?;
        Some(match row.paired.contrast {
            Contrast::Ratio => ratio_in_words(estimate),
            Contrast::Difference => {
                let side = if estimate < 0.0 { "lower" } else { "higher" };
                let amount = format!("{} {}", short(estimate.abs(), 2), self.metric.unit);
                format!("{} {side}", amount.trim_end())
            }
        })
    }
}
