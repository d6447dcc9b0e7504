//! What the statistics say, in plain words.

use gridsweep_stats::Scale;
use gridsweep_sweep::Design;

use crate::comparison::Row;
use crate::number::{counted, duration, grouped, short, significant};
use crate::ranking::coverage_note;
use crate::{Analysis, Cell, Judgement, Standing};

const MAX_NAMES: usize = 12;
const MAX_SIGN_CHANGES: usize = 12;

/// `a, b and c`.
pub(crate) fn listed(names: impl IntoIterator<Item = impl ToString>) -> String {
    let mut names: Vec<String> = names.into_iter().map(|name| name.to_string()).collect();
    if names.len() > MAX_NAMES {
        let rest = names.drain(MAX_NAMES - 1..).count();
        names.push(format!("{rest} more"));
    }
    match names.split_last() {
        Some((last, front)) if !front.is_empty() => format!("{} and {last}", front.join(", ")),
        _ => names.concat(),
    }
}

pub fn foreign_times(design: &Design) -> Option<String> {
    let names = listed(design.programs());
    (!names.is_empty()).then(|| format!("The times of {names} include another language and a pipe, so they are not comparable with the rest."))
}

impl Analysis<'_> {
    /// The weightiest first.
    pub fn findings(&self) -> Vec<String> {
        let mut findings: Vec<String> =
            [self.coverage(), self.leader()].into_iter().flatten().collect();
        findings.extend(
            [Judgement::Better, Judgement::Equivalent, Judgement::Worse]
                .iter()
                .filter_map(|it| self.everywhere(*it)),
        );
        findings.extend(self.sign_changes());
        findings.extend(
            [
                self.gaps(),
                self.zeros(),
                self.unresolved(),
                self.ranks(),
                self.costs(),
                foreign_times(self.design),
            ]
            .into_iter()
            .flatten(),
        );
        findings
    }

    /// `4.3% lower`, `2.5 times as high` or `0.12 quanta higher`.
    fn change(&self, estimate: f64, scale: Scale) -> String {
        let side = |is_lower: bool| if is_lower { "lower" } else { "higher" };
        match scale {
            Scale::Ratio if !(0.1..2.0).contains(&estimate) => {
                format!("{} times as high", short(estimate, 2))
            }
            Scale::Ratio => {
                format!("{}% {}", short(100.0 * (estimate - 1.0).abs(), 2), side(estimate < 1.0))
            }
            Scale::Difference => {
                let amount =
                    format!("{} {}", short(estimate.abs(), 2), self.comparison.metric.unit);
                format!("{} {}", amount.trim_end(), side(estimate < 0.0))
            }
        }
    }

    fn scenarios(&self) -> String {
        counted(self.design.scenarios.len() as u64, "scenario")
    }

    fn coverage(&self) -> Option<String> {
        let (metric, baseline) = (&self.comparison.metric, self.baseline());
        let entry = |it: &Standing| {
            Some(format!(
                "{} ({})",
                self.label(it.algorithm),
                coverage_note(&self.comparison, it.algorithm)?
            ))
        };
        let (names, count) =
            (listed(self.standings.iter().filter_map(entry)), metric.among.as_ref()?);
        (!names.is_empty()).then(|| format!("{} covers only those {count}, so these are not compared with {baseline} on the same work: {names}. Compare `{count}` too.", metric.name))
    }

    /// Those without an overall figure, who might be the best for all that is known.
    fn unranked(&self) -> String {
        listed(
            self.standings
                .iter()
                .filter(|it| it.overall.is_none())
                .map(|it| self.label(it.algorithm)),
        )
    }

    fn leader(&self) -> Option<String> {
        let (metric, baseline) = (&self.comparison.metric.name, self.baseline());
        let [best, _, ..] = &self.standings[..] else {
            return Some(format!(
                "{baseline} is the only algorithm, so there is nothing to compare it with."
            ));
        };
        let (overall, unranked) = (best.overall?, self.unranked());
        if !unranked.is_empty() {
            return Some(format!(
                "No leader is named, because there is no overall {} for {unranked}.",
                self.comparison.scale_word()
            ));
        }
        if overall == self.comparison.scale.shown(0.0) {
            return Some(format!(
                "On average over {}, nothing has a better {metric} than the baseline, {baseline}.",
                self.scenarios()
            ));
        }
        let level = self
            .standings
            .iter()
            .take_while(|it| it.overall == best.overall)
            .map(|it| self.label(it.algorithm));
        Some(format!(
            "The best {metric} on average over {} is that of {}: {}, against {baseline}. Its verdict is \"better\" in {} of them.",
            self.scenarios(),
            listed(level),
            self.change(overall, self.comparison.scale),
            best.count(Judgement::Better),
        ))
    }

    fn everywhere(&self, judgement: Judgement) -> Option<String> {
        let holds = |it: &&Standing| it.count(judgement) == self.design.scenarios.len();
        let entry = |it: &Standing| match it.overall.filter(|_| judgement != Judgement::Equivalent)
        {
            Some(overall) => format!(
                "{} ({})",
                self.label(it.algorithm),
                self.change(overall, self.comparison.scale)
            ),
            None => self.label(it.algorithm).to_owned(),
        };
        let names = listed(self.standings.iter().filter(holds).map(entry));
        let lead = ["Better than", "Equivalent to", "Worse than"][judgement as usize];
        (!names.is_empty())
            .then(|| format!("{lead} {} in every scenario: {names}.", self.baseline()))
    }

    fn sign_changes(&self) -> Vec<String> {
        let strongest = |algorithm: usize, judgement: Judgement| {
            let rows = self.comparison.rows_of(algorithm).filter(|row| row.judgement == judgement);
            let size = |row: &Row| row.paired.change.map_or(0.0, |change| change.value.abs());
            let row = rows.max_by(|a, b| size(a).total_cmp(&size(b)))?;
            let change = self.change(row.paired.estimate()?, row.paired.scale);
            Some(format!("{change} in {}", self.design.scenarios[row.scenario].label))
        };
        let sentence = |it: &Standing| {
            Some(format!(
                "{} changes sign between scenarios, so no one figure describes it: better in {} ({}), and worse in {} ({}).",
                self.label(it.algorithm),
                it.count(Judgement::Better),
                strongest(it.algorithm, Judgement::Better)?,
                it.count(Judgement::Worse),
                strongest(it.algorithm, Judgement::Worse)?,
            ))
        };
        let mut sentences: Vec<String> = self.standings.iter().filter_map(sentence).collect();
        if sentences.len() > MAX_SIGN_CHANGES {
            let rest = sentences.drain(MAX_SIGN_CHANGES..).count();
            sentences.push(format!("So do {rest} more."));
        }
        sentences
    }

    fn gaps(&self) -> Option<String> {
        let dropped: usize = self.comparison.rows.iter().map(|row| row.paired.dropped).sum();
        let affected = self
            .standings
            .iter()
            .filter(|it| self.comparison.rows_of(it.algorithm).any(|row| row.paired.dropped > 0));
        (dropped > 0).then(|| {
            format!(
                "Dropped for a failure or a null on one side: {}, of {}. Verdicts describe only the instances that remain, and a failure ranks last.",
                counted(dropped as u64, "pair"),
                listed(affected.map(|it| self.label(it.algorithm))),
            )
        })
    }

    fn zeros(&self) -> Option<String> {
        let count = self
            .comparison
            .rows
            .iter()
            .filter(|row| row.paired.scale != self.comparison.scale)
            .count();
        let counted = counted(count as u64, "comparison");
        (count > 0).then(|| format!("A zero leaves the ratio undefined in {counted}, where the verdict rests on differences instead."))
    }

    fn unresolved(&self) -> Option<String> {
        let open = self.comparison.rows.iter().filter(|row| row.judgement == Judgement::Unresolved);
        let mut needed: Vec<usize> = open.clone().filter_map(|row| row.instances_needed).collect();
        needed.sort_unstable();
        let advice = match needed.get(needed.len() / 2) {
            Some(&median) => format!(
                "About {} instances a scenario would settle half of those that have an interval.",
                grouped(median as u64)
            ),
            None => "An interval needs at least two pairs.".to_owned(),
        };
        let (count, all) =
            (open.count() as u64, counted(self.comparison.rows.len() as u64, "comparison"));
        (count > 0).then(|| format!("Unresolved: {} of {all}. {advice}", grouped(count)))
    }

    fn ranks(&self) -> Option<String> {
        let (ranks, test) = (&self.overall.ranks, self.overall.ranks.friedman()?);
        let means = self
            .overall
            .mean_ranks()
            .into_iter()
            .map(|(it, rank)| format!("{} {rank:.2}", self.label(it)));
        let p = Cell::PValue(test.p_value).shown();
        Some(format!(
            "Mean ranks over {}, pooled: {}. Friedman's statistic is {} (p {}), and Nemenyi's critical difference {}.",
            counted(ranks.instances() as u64, "instance"),
            means.collect::<Vec<_>>().join(", "),
            significant(test.statistic, 4),
            p.strip_prefix('<').map_or(format!("= {p}"), |bound| format!("< {bound}")),
            significant(ranks.critical_difference()?, 3),
        ))
    }

    fn costs(&self) -> Option<String> {
        let entry = |it: &&Standing| {
            Some(format!("{} ({})", self.label(it.algorithm), duration(it.mean_nanoseconds?)))
        };
        let front = listed(self.pareto_front().iter().filter_map(entry));
        (self.standings.len() > 1 && !front.is_empty() && self.unranked().is_empty())
            .then(|| format!("Nothing is both better on average and quicker than {front}."))
    }
}
