//! The `paper.toml` that a report is made from.

use std::collections::BTreeSet;

use gridsweep_analysis::Across;
use gridsweep_core::{Result, require};
use gridsweep_store::Design;
use toml::Value;

use super::ReportOptions;
use super::destination::slug;
use crate::figures::{families, is_balanced};
use crate::subject::{Dimension, series};

/// A trend with more panels than this is pooled into one, if that can be done fairly.
const MAX_PANELS: usize = 6;
/// Pooling reads the results once for each point, which takes too long for more scenarios.
const MAX_SCENARIOS_POOLED: usize = 2000;
const MAX_PARAMETER_TRENDS: usize = 12;

const POOLED: &str = "panels = [] # one panel, with the mean over the other keys\n";
const OPENING: &str = "\
# What the report is made from. To shape it for a paper, edit it and run
#
#     gridsweep paper paper.toml --out DIR
#
# Delete the entries that you do not need. docs/paper.md has every key.

venue = \"ieee\" # or acm, lncs, elsevier, slides
formats = [\"pdf\", \"svg\"] # and \"png\"
one_column = true # also draws each figure one column wide
";

pub struct DefaultFile {
    /// The keys whose values the report compares, before it compares the algorithms.
    pub treatments: Vec<String>,
    top: String,
    /// The file's entries. Any that turns out to have nothing to show is removed by `leave_out`.
    entries: Vec<Block>,
}

struct Block {
    name: String,
    text: String,
}

impl DefaultFile {
    /// `path` leads from the file to the results, and `run` is their design if they have a run.
    pub fn new(
        path: &str,
        run: Option<&Design>,
        has_timings: bool,
        options: &ReportOptions,
    ) -> Result<Self> {
        let question = &options.question;
        let mut top = OPENING.to_owned() + &line("results", path);
        let mut example = "min-min";
        let mut treatments = Vec::new();
        // With `across` the baseline is a value, which only the entries that compare values take.
        let (baseline_value, baseline) = match &options.across {
            Some(_) => (question.baseline.as_deref(), None),
            None => (None, question.baseline.as_ref()),
        };
        require!(
            run.is_some() || options.across.is_none(),
            "--across needs the results of a `run`"
        );
        if let Some(design) = run {
            treatments = match &options.across {
                Some(key) => vec![Across::new(design, key, baseline_value)?.key],
                None if design.algorithms.len() == 1 => Across::possible_keys(design),
                None => Vec::new(),
            };
            let metric = design
                .find_metric(question.metric.as_deref().unwrap_or(&design.metrics[0].name))?;
            let baseline = design.find_algorithm(baseline.unwrap_or(&design.baseline))?;
            example = &design.algorithms[baseline].label;
            top += &line("metric", &*metric.name);
            top += &line("baseline", example);
            top.extend(question.negligible.map(|margin| line("negligible", margin)));
        }
        if has_timings {
            top += &line("quantum", humantime::format_duration(options.quantum).to_string());
        }
        top += "\n[names] # for algorithms, scenarios, metrics, keys and parameters\n# ";
        let example = Value::from(example.replace(char::is_control, " "));
        top += &line(&example.to_string(), "A name for print");

        let across = |key: &str| {
            line("across", key) + &baseline_value.map(|it| line("baseline", it)).unwrap_or_default()
        };
        let names = treatments.iter().map(|&key| key.to_owned()).collect();
        let mut file = Self { treatments: names, top, entries: Vec::new() };
        for &key in &treatments {
            let name = format!("across-{}", slug(key));
            file.add_figure(&name, "ratios", &across(key));
            file.add("table", format!("tables/{name}"), "tests", &across(key));
        }
        if let Some(design) = run {
            file.add_run(design);
        }
        if has_timings {
            file.add_figure("growth", "growth", "");
            file.add_figure("tails", "tails", "");
            file.add_table("growth");
            file.add_table("timings");
        }
        file.entries.push(Block {
            name: "methods".to_owned(),
            text: "[[methods]]\nname = \"methods\"\n".to_owned()
                + &treatments.first().map(|key| across(key)).unwrap_or_default(),
        });
        Ok(file)
    }

    pub fn leave_out(&mut self, name: &str) {
        self.entries.retain(|entry| entry.name != name);
    }

    pub fn text(&self) -> String {
        let entries = self.entries.iter().map(|entry| entry.text.as_str());
        [self.top.as_str()].into_iter().chain(entries).collect::<Vec<_>>().join("\n")
    }

    fn add_run(&mut self, design: &Design) {
        for kind in ["heatmap", "ratios"] {
            self.add_figure(kind, kind, "");
        }
        self.add_key_trends(design);
        self.add_parameter_trends(design);
        self.add_figure("quality-cost", "tradeoff", "");
        for kind in ["effort", "distributions", "profiles", "critical-difference", "wins"] {
            self.add_figure(kind, kind, "");
        }
        for kind in ["ranking", "values", "verdicts", "tests"] {
            self.add_table(kind);
        }
    }

    /// A trend for each numeric key that some scenarios differ in alone.
    fn add_key_trends(&mut self, design: &Design) {
        for key in &design.scenario_keys {
            let mut scenarios: Vec<usize> = (0..design.scenarios.len()).collect();
            scenarios.retain(|&it| {
                design.scenarios[it].chosen(key).is_some_and(|it| it.as_number().is_some())
            });
            let value_of = |scenario: usize| design.scenarios[scenario].chosen(key);
            if scenarios.iter().all(|&it| value_of(it) == value_of(scenarios[0])) {
                continue;
            }
            let mut series = series(design, &scenarios, key);
            series.retain(|members| members.len() > 1);
            if series.is_empty() {
                continue;
            }
            let mut keys = line("x", key.as_str());
            if series.len() > MAX_PANELS
                && scenarios.len() <= MAX_SCENARIOS_POOLED
                && is_balanced(design, &series, key)
            {
                keys += POOLED;
            }
            self.add_figure(&format!("by-{}", slug(key)), "trend", &keys);
        }
    }

    /// A trend for each numeric parameter that some algorithms differ in alone.
    fn add_parameter_trends(&mut self, design: &Design) {
        let mut parameters = BTreeSet::new();
        for algorithm in &design.algorithms {
            parameters.extend(algorithm.parameters.keys().map(|key| (&algorithm.name, key)));
        }
        let varies = |&(name, key): &(&String, &String)| {
            let variants =
                (0..design.algorithms.len()).filter(|&it| design.algorithms[it].name == *name);
            !families(design, &variants.collect::<Vec<_>>(), key).is_empty()
        };
        for (name, key) in parameters.into_iter().filter(varies).take(MAX_PARAMETER_TRENDS) {
            let is_ambiguous =
                !matches!(Dimension::named(design, key), Ok(Dimension::Parameter(_)));
            let prefix = if is_ambiguous { Dimension::PARAMETER_PREFIX } else { "" };
            let mut keys = line("x", format!("{prefix}{key}"));
            keys += &format!("where = {{ algorithm = {} }}\n", Value::from(name.as_str()));
            if design.scenarios.len() > MAX_PANELS {
                keys += POOLED;
            }
            self.add_figure(&format!("by-{}", slug(&format!("{key} of {name}"))), "trend", &keys);
        }
    }

    fn add_figure(&mut self, name: &str, kind: &str, keys: &str) {
        self.add("figure", format!("figures/{name}"), kind, &format!("{keys}width = \"page\"\n"));
    }

    fn add_table(&mut self, kind: &str) {
        self.add("table", format!("tables/{kind}"), kind, "");
    }

    fn add(&mut self, section: &str, mut name: String, kind: &str, keys: &str) {
        // Two names may have one slug.
        while self.entries.iter().any(|entry| entry.name == name) {
            name += "-2";
        }
        let text = format!("[[{section}]]\n{}{}{keys}", line("name", &*name), line("kind", kind));
        self.entries.push(Block { name, text });
    }
}

fn line(key: &str, value: impl Into<Value>) -> String {
    format!("{key} = {}\n", value.into())
}
