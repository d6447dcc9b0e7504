//! Conditions in place of algorithms: which scenario each is held against, across one treatment.
//!
//! Scenarios that differ only in one key make a *series*. If they meet the same instances, each
//! algorithm can be paired with itself in the series' baseline scenario.

use std::collections::HashMap;

use gridsweep_core::{Error, Result, Value, find_named, require};
use gridsweep_store::Design;

use crate::findings::Naming;
use crate::number::{counted, listed};
use crate::{Comparison, Verdict, reconstructions, unrepeatable_rows};

/// What stands for the value of a key that a scenario leaves out.
const NO_VALUE: &str = "none";
const MAX_SCENARIOS_TOLD: usize = 12;

/// The pairs of scenarios that differ only in one key.
#[derive(Debug, Clone)]
pub struct Across<'a> {
    /// The key's name.
    pub key: &'a str,
    design: &'a Design,
    /// For each scenario, the baseline of its series, if it has one.
    baselines: Vec<Option<usize>>,
}

impl<'a> Across<'a> {
    /// Pairs each scenario with the one that has the `baseline` value. Without that, it is the
    /// experiment's first value, or in a series that lacks it the series' own first.
    pub fn new(design: &'a Design, key: &str, baseline: Option<&str>) -> Result<Self> {
        let keys = design.scenario_keys.iter().map(String::as_str);
        let key = &design.scenario_keys[find_named("scenario key", key, keys)?];
        let mut across = Self { key, design, baselines: vec![None; design.scenarios.len()] };
        let all_series = across.series();
        if all_series.is_empty() {
            let others = listed(Self::possible_keys(design).iter().map(|it| format!("`{it}`")));
            let error = Error::new(format!("no two scenarios differ only in `{key}`"));
            return Err(if others.is_empty() {
                error
            } else {
                error.advise(format!("try {others}"))
            });
        }
        for series in &all_series {
            across.require_same_instances(series)?;
        }

        let chosen = match baseline {
            Some(written) => across.find_value(written, &all_series.concat())?,
            None => all_series[0][0],
        };
        for series in all_series {
            let found = series.iter().find(|&&it| across.value(it) == across.value(chosen));
            let found = found.or(series.first().filter(|_| baseline.is_none()));
            for &scenario in &series {
                across.baselines[scenario] = found.copied();
            }
        }
        Ok(across)
    }

    /// The keys that the design can be compared across.
    pub fn possible_keys(design: &'a Design) -> Vec<&'a str> {
        let is_possible = |key: &&'a str| {
            let across = Self { key, design, baselines: Vec::new() };
            let all_series = across.series();
            !all_series.is_empty()
                && all_series.iter().all(|series| across.require_same_instances(series).is_ok())
        };
        design.scenario_keys.iter().map(String::as_str).filter(is_possible).collect()
    }

    /// The scenario that this one is held against. For a baseline it is the scenario itself.
    pub fn baseline_of(&self, scenario: usize) -> Option<usize> {
        self.baselines[scenario]
    }

    /// A scenario that has the baseline value, if all series have the same one.
    pub fn common_baseline(&self) -> Option<usize> {
        let mut baselines = self.baselines.iter().flatten();
        let &first = baselines.next()?;
        baselines.all(|&it| self.value(it) == self.value(first)).then_some(first)
    }

    /// A scenario's value of the key.
    pub fn value(&self, scenario: usize) -> Option<&'a Value> {
        self.design.scenarios[scenario].values.get(self.key)
    }

    /// `processors = 100`: a scenario's value, with the key.
    pub fn setting(&self, scenario: usize) -> String {
        format!("{} = {}", self.key, self.text(scenario))
    }

    fn text(&self, scenario: usize) -> String {
        self.value(scenario).map_or_else(|| NO_VALUE.to_owned(), Value::to_string)
    }

    /// The sets of two or more scenarios that differ only in the key, in the design's order.
    fn series(&self) -> Vec<Vec<usize>> {
        if (0..self.design.scenarios.len()).all(|it| self.value(it) == self.value(0)) {
            return Vec::new();
        }
        let replaced = self.replaced_keys();
        let mut by_other_values: HashMap<String, Vec<usize>> = HashMap::new();
        for (scenario, record) in self.design.scenarios.iter().enumerate() {
            let mut others = record.chosen_values();
            others.retain(|key, _| key != self.key && !replaced.contains(&key.as_str()));
            by_other_values.entry(format!("{others:?}")).or_default().push(scenario);
        }
        let mut series: Vec<_> = by_other_values.into_values().filter(|it| it.len() > 1).collect();
        series.sort_unstable();
        series
    }

    /// The keys that this one takes the place of, as a file of sites does of their number. Each has
    /// one value wherever this key is left out, and none elsewhere.
    fn replaced_keys(&self) -> Vec<&'a str> {
        let scenarios = &self.design.scenarios;
        let Some(without) = scenarios.iter().find(|it| it.chosen(self.key).is_none()) else {
            return Vec::new();
        };
        let is_replaced = |key: &&str| {
            scenarios.iter().all(|it| match it.chosen(self.key) {
                Some(_) => it.chosen(key).is_none(),
                None => it.chosen(key) == without.chosen(key),
            })
        };
        self.design.scenario_keys.iter().map(String::as_str).filter(is_replaced).collect()
    }

    /// A sentence for where the key changes the capacity, and the arrivals follow that.
    pub fn scaled_arrivals(&self) -> Option<String> {
        let vocabulary = &self.design.vocabulary;
        let load = vocabulary.load.as_ref()?;
        let has_load = self.design.scenarios.iter().any(|it| it.values.contains_key(load));
        (has_load && vocabulary.capacity.iter().any(|key| key == self.key)).then(|| {
            "This compares at equal load, which is a share of each scenario's own capacity: the \
             same jobs arrive faster where there is more of that."
                .to_owned()
        })
    }

    fn require_same_instances(&self, series: &[usize]) -> Result<()> {
        let first = &self.design.scenarios[series[0]];
        for other in series.iter().map(|&it| &self.design.scenarios[it]) {
            require!(
                !self.design.is_imported()
                    || (other.workload == first.workload
                        && other.instance_names == first.instance_names),
                "{} and {} have other instances, or were imported as independent, so their rows \
                 are not paired",
                other.label,
                first.label
            );
            require!(
                other.workload == first.workload,
                "`{}` changes the instances: those of {} are not those of {}, so their rows are \
                 not paired; `gridsweep list {}` marks the treatments. If it is one of them here, \
                 these results are of an earlier release: run the experiment again",
                self.key,
                other.label,
                first.label,
                self.design.study
            );
        }
        Ok(())
    }

    /// The first of these scenarios that has the value which a user means.
    fn find_value(&self, written: &str, scenarios: &[usize]) -> Result<usize> {
        let number = written.trim().parse::<f64>().ok();
        let has_it = |&&it: &&usize| match self.value(it).and_then(Value::as_number) {
            _ if written.trim().eq_ignore_ascii_case(NO_VALUE) => {
                self.design.scenarios[it].chosen(self.key).is_none()
                    || self.text(it).eq_ignore_ascii_case(NO_VALUE)
            }
            Some(own) => Some(own) == number,
            None => self.text(it).eq_ignore_ascii_case(written.trim()),
        };
        scenarios.iter().find(has_it).copied().ok_or_else(|| {
            let mut values: Vec<String> = scenarios.iter().map(|&it| self.text(it)).collect();
            values.sort();
            values.dedup();
            Error::new(format!(
                "across `{}` the baseline is one of its values, and `{written}` is not among {}",
                self.key,
                listed(values)
            ))
        })
    }
}

impl Comparison<'_> {
    /// What the rows are held against: an algorithm's label, or a setting such as `load = 0.5`.
    pub fn baseline_words(&self) -> String {
        let Some(across) = &self.across else { return self.label(self.baseline).to_owned() };
        match across.common_baseline() {
            Some(scenario) => across.setting(scenario),
            None => format!("the first value of {}", across.key),
        }
    }

    /// What a comparison across a key shows, in sentences. It is empty for one of algorithms.
    pub fn findings_across(&self) -> Vec<String> {
        let Some(across) = &self.across else { return Vec::new() };
        let mut findings: Vec<String> =
            self.scenarios().iter().filter_map(|&it| self.finding_in(across, it)).collect();
        if findings.len() > MAX_SCENARIOS_TOLD {
            let rest = findings.drain(MAX_SCENARIOS_TOLD..).count() as u64;
            findings.push(format!("The table has {}.", counted(rest, "more scenario")));
        }
        findings.extend(across.scaled_arrivals());
        let alone = self.scenarios().iter().filter(|&&it| across.baseline_of(it).is_none()).count();
        if alone > 0 {
            findings.push(format!(
                "Left out: {}, for which no baseline differs only in {}.",
                counted(alone as u64, "scenario"),
                across.key
            ));
        }
        let algorithms = self.algorithms().iter().map(|&it| &self.design.algorithms[it]);
        findings.extend(unrepeatable_rows(algorithms.clone()));
        findings.extend(reconstructions(algorithms));
        self.fidelity.around(findings)
    }

    /// The sentence on one scenario, unless that is a baseline or has none.
    fn finding_in(&self, across: &Across, scenario: usize) -> Option<String> {
        let baseline = across.baseline_of(scenario).filter(|&it| it != scenario)?;
        let mut clauses = Vec::new();
        for verdict in Verdict::ALL {
            let rows = self.algorithms().iter().filter_map(|&it| self.row(scenario, it));
            let names = listed(rows.filter(|row| row.verdict == verdict).map(|row| {
                let label = self.label(row.algorithm);
                match (verdict, self.change_in_words(row)) {
                    (Verdict::Better | Verdict::Worse, Some(change)) => {
                        format!("{label} ({change})")
                    }
                    _ => label.to_owned(),
                }
            }));
            clauses.extend((!names.is_empty()).then(|| format!("{verdict} for {names}")));
        }
        Some(format!(
            "With {} in place of {}, in {}, {} is {}.",
            across.setting(scenario),
            across.text(baseline),
            self.design.scenarios[scenario].label,
            self.metric.name,
            clauses.join("; "),
        ))
    }
}
