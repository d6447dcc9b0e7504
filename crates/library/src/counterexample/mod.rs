//! Counterexamples: for each scenario and pair of algorithms, a folder with the worst instance.

mod case;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use gridsweep_analysis::{Cell, Question, Table};
use gridsweep_core::{Algorithm, Call, Failure, Metric, Result, require};
use gridsweep_report::{ImageFormat, draw_worst_cases};
use gridsweep_stats::Contrast;
use gridsweep_store::replace_file;
use gridsweep_sweep::Experiment;
use gridsweep_sweep::counterexample::{Contest, Yardstick};

use crate::Library;
use crate::exports::require_unused;

const MOST_RUNS: u64 = 1_000_000_000_000;
const LONGEST_FOLDER_NAME: usize = 100;

/// Whom to set against whom, and for how long.
#[derive(Debug, Clone)]
pub struct CounterexampleOptions {
    /// The algorithm that is to do badly. Without one, each of the experiment's is tried.
    pub algorithm: Option<String>,
    /// The algorithm to measure it against. Without one, that is the experiment's baseline; or, if
    /// neither is given, each of the experiment's algorithms.
    pub against: Option<String>,
    /// The metric, if not the primary one.
    pub metric: Option<String>,
    /// How many instances to try, for each scenario and pair.
    pub runs: u64,
    /// A folder that is new or empty. The default is `results/NAME-worst`, with a number if need
    /// be.
    pub out: Option<PathBuf>,
}

/// What a search has found.
pub struct Counterexamples {
    /// The folder that has all their folders.
    pub folder: PathBuf,
    /// The findings, by scenario and then by pair.
    pub cases: Vec<Counterexample>,
}

/// One instance, which has been written to a folder.
pub struct Counterexample {
    /// The scenario whose family it is of.
    pub scenario: String,
    /// The algorithm that does badly, or fails.
    pub algorithm: String,
    /// What it shows.
    pub finding: Finding,
    /// Its folder.
    pub folder: PathBuf,
}

/// What an instance shows.
pub enum Finding {
    /// The algorithm does worst here.
    Worst {
        /// The algorithm that it is measured against.
        against: String,
        /// How the two are compared.
        yardstick: Yardstick,
        /// Each one's value of the metric. For a random algorithm, that is a mean over fresh seeds.
        values: [f64; 2],
    },
    /// The algorithm fails here.
    Failure(Failure),
}

impl Default for CounterexampleOptions {
    fn default() -> Self {
        Self { algorithm: None, against: None, metric: None, runs: 20_000, out: None }
    }
}

impl Library {
    /// Searches each scenario's family for the instance on which an algorithm does worst.
    pub fn counterexample(
        &self,
        experiment: &Experiment,
        options: &CounterexampleOptions,
    ) -> Result<Counterexamples> {
        require!((1..=MOST_RUNS).contains(&options.runs), "the runs must be from 1 to {MOST_RUNS}");
        let design = &experiment.design;
        let metric = Question { metric: options.metric.clone(), ..Question::default() }
            .find_metric(design)?;
        require!(
            *metric != Metric::ELAPSED,
            "times are too noisy to search on; `overhead` measures them"
        );
        let metric = design.metrics.iter().position(|it| it == metric).expect("it was found there");
        let [accused, rivals] = sides(experiment, options)?;
        let pairs = accused.iter().flat_map(|one| rivals.iter().map(move |other| [one, other]));
        let pairs = Vec::from_iter(pairs.filter(|[one, other]| one.identity != other.identity));
        require!(!pairs.is_empty(), "it takes two different algorithms; give -a and --against");
        let families =
            Vec::from_iter(experiment.scenarios.iter().map(|it| experiment.study.family(it)));
        require!(
            families.iter().any(Option::is_some),
            "no scenario has a family to search: that takes generated instances, and in a study in \
             Python, `mutate=`"
        );
        let folder = options.out.clone().unwrap_or_else(|| unused_folder(&design.name));
        require_unused(&folder)?;

        let mut cases = Vec::new();
        let mut scenario_names = Names::default();
        for ((scenario, record), family) in
            experiment.scenarios.iter().zip(&design.scenarios).zip(&families)
        {
            let label = &record.label;
            let Some(family) = family else {
                self.monitor()
                    .note(format_args!("note: {label} is left out, since it is not generated"));
                continue;
            };
            let of_scenario = folder.join(scenario_names.take(label));
            let first_case = cases.len();
            let mut names = Names::default();
            let mut have_failed = HashSet::new();
            for [one, other] in &pairs {
                let algorithms = [(*one).clone(), (*other).clone()];
                let family = family.clone();
                let mut contest = Contest {
                    experiment,
                    scenario,
                    family,
                    algorithms,
                    metric,
                    runs: options.runs,
                };
                let findings = contest.search(&self.host)?;
                if let Some(worst) = &findings.worst {
                    let mut folder = of_scenario.clone();
                    if pairs.len() > 1 {
                        folder.push(names.take(&format!("{}-against-{}", one.label, other.label)));
                    }
                    cases.push(self.write_worst(&contest, label, worst, &findings, folder)?);
                } else {
                    self.monitor().note(format_args!(
                        "note: no instance of {label} gave both `{}` and `{}` a value to compare",
                        one.label, other.label
                    ));
                }
                for (algorithm, failure) in contest.algorithms.iter().zip(findings.failures) {
                    if let Some((candidate, failure)) = failure
                        && have_failed.insert(algorithm.identity.clone())
                    {
                        let folder = folder.join(
                            scenario_names.take(&format!("{label}-fails-{}", algorithm.label)),
                        );
                        cases.push(case::write_failure(
                            &contest, label, algorithm, &candidate, failure, folder,
                        )?);
                    }
                }
            }
            if pairs.len() > 1 {
                write_matrix(
                    &cases[first_case..],
                    [&accused, &rivals],
                    &design.metrics[metric],
                    &of_scenario,
                )?;
            }
        }
        Ok(Counterexamples { folder, cases })
    }
}

impl Counterexamples {
    /// A row for each finding. It has a `ratio` or a `difference`, or else a `failure`.
    pub fn table(&self) -> Table {
        let columns = [
            "scenario",
            "algorithm",
            "against",
            "ratio",
            "difference",
            "value",
            "against_value",
            "failure",
            "folder",
        ];
        let mut table = Table::new(columns);
        for Counterexample { scenario, algorithm, finding, folder } in &self.cases {
            let mut row = vec![Cell::from(scenario.as_str()), algorithm.as_str().into()];
            match finding {
                Finding::Worst { against, yardstick, values } => {
                    let compared = |contrast| {
                        (yardstick.contrast == contrast).then(|| yardstick.compare(*values))
                    };
                    row.push(against.as_str().into());
                    row.extend(
                        [Contrast::Ratio, Contrast::Difference].map(compared).map(Cell::from),
                    );
                    row.extend(values.map(Cell::from));
                    row.push(Cell::Null);
                }
                Finding::Failure(failure) => {
                    row.resize(columns.len() - 2, Cell::Null);
                    // The last line of a traceback has the cause.
                    let cause = failure.message.lines().last().unwrap_or_default();
                    row.push(format!("{}: {cause}", failure.status).into());
                }
            }
            row.push(folder.display().to_string().into());
            table.push(row);
        }
        let mut filled = table.view();
        filled.drop_empty_columns();
        filled.to_table()
    }
}

/// The algorithms that are to do badly, and those that they are measured against.
fn sides(experiment: &Experiment, options: &CounterexampleOptions) -> Result<[Vec<Algorithm>; 2]> {
    let named = |text: &str| Ok(vec![experiment.study.algorithm(&Call::parse(text)?)?]);
    let all = || Ok(experiment.algorithms.clone());
    let baseline = options.algorithm.as_ref().map(|_| experiment.design.baseline.as_str());
    let [accused, rivals] = [options.algorithm.as_deref(), options.against.as_deref().or(baseline)]
        .map(|text| -> Result<_> { text.map_or_else(all, named) });
    Ok([accused?, rivals?])
}

fn unused_folder(name: &str) -> PathBuf {
    let suffixes = [String::new()].into_iter().chain((2..).map(|number| format!("-{number}")));
    let mut folders =
        suffixes.map(|suffix| Path::new("results").join(format!("{name}-worst{suffix}")));
    folders.find(|folder| require_unused(folder).is_ok()).expect("some number is free")
}

/// Draws the worst case of each pair in one scenario.
fn write_matrix(
    cases: &[Counterexample],
    sides: [&[Algorithm]; 2],
    metric: &Metric,
    folder: &Path,
) -> Result<()> {
    let [rows, columns] = sides.map(|side| Vec::from_iter(side.iter().map(|it| it.label.as_str())));
    let mut cells = vec![None; rows.len() * columns.len()];
    let mut contrasts = Vec::new();
    for Counterexample { algorithm, finding, .. } in cases {
        if let Finding::Worst { against, yardstick, values } = finding
            && let Some(row) = rows.iter().position(|label| label == algorithm)
            && let Some(column) = columns.iter().position(|label| label == against)
        {
            contrasts.push((row * columns.len() + column, yardstick, yardstick.compare(*values)));
        }
    }
    // One figure cannot mix ratios and differences, so it has the ratios only if all are.
    let are_ratios = contrasts.iter().all(|(_, it, _)| it.contrast == Contrast::Ratio);
    if contrasts.is_empty() {
        return Ok(());
    }
    for (cell, yardstick, compared) in contrasts {
        if are_ratios || yardstick.contrast == Contrast::Difference {
            cells[cell] = Some((compared, yardstick.badness(compared)));
        }
    }
    let relation = if are_ratios { "over" } else { "less" };
    let title =
        format!("The row's {} {relation} the column's, at worst", metric.name.replace('_', " "));
    for extension in case::IMAGES {
        let format = ImageFormat::of(&Path::new("worst").with_extension(extension))?;
        for (sheet, image) in
            draw_worst_cases(&rows, &columns, &title, &cells, format)?.iter().enumerate()
        {
            let suffix = if sheet == 0 { String::new() } else { format!("-{}", sheet + 1) };
            replace_file(&folder.join(format!("worst{suffix}.{extension}")), |file| {
                file.write_all(image)
            })?;
        }
    }
    Ok(())
}

/// The names of the folders in one folder.
#[derive(Default)]
struct Names(HashSet<String>);

impl Names {
    /// A name like `label` that is safe in a path, and differs from the others in any letter case.
    fn take(&mut self, label: &str) -> String {
        let is_safe = |it: char| it.is_ascii_alphanumeric() || "-_=.".contains(it);
        let words = label.split(|it| !is_safe(it)).filter(|word| !word.is_empty());
        let mut stem = Vec::from_iter(words).join("_").trim_matches('.').to_owned();
        stem.truncate(LONGEST_FOLDER_NAME);
        let names =
            [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}-{number}")));
        let mut names = names.filter(|name| !name.is_empty());
        names.find(|name| self.0.insert(name.to_lowercase())).expect("some number is free")
    }
}
