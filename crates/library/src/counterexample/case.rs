//! One counterexample's folder.
//!
//! Its values are computed from what was written there, so its experiment gives them again.

use std::path::{Path, PathBuf};

use gridsweep_core::family::{Family, MUTATIONS, write_mutations};
use gridsweep_core::tables::Tables;
use gridsweep_core::{Algorithm, Failure, Inputs, Result, Seed, Value, Wants};
use gridsweep_report::{Audience, ImageFormat};
use gridsweep_store::{Values, replace_file};
use gridsweep_sweep::counterexample::{Candidate, Contest, Findings};
use gridsweep_sweep::{Attempt, OneInstance, check_scenario, settings_of, solve};

use super::{Counterexample, Finding};
use crate::{Library, Solved, write_tables};

/// The formats of the figures.
pub(super) const IMAGES: [&str; 2] = ["pdf", "svg"];
/// How many fresh seeds a random algorithm is judged on.
const REPEATS: u64 = 200;

impl Library {
    pub(super) fn write_worst(
        &self,
        contest: &Contest,
        label: &str,
        worst: &Candidate,
        findings: &Findings,
        folder: PathBuf,
    ) -> Result<Counterexample> {
        let Contest { experiment, algorithms, .. } = contest;
        let [algorithm, against] = algorithms.clone().map(|it| it.label);
        let repeats = if findings.is_random { REPEATS } else { 1 };
        let comment =
            format!("The instance of {label} on which {algorithm} did worst against {against}.");
        let keys = write_instance(contest, algorithms, worst, repeats, &comment, &folder)?;

        let study = &*experiment.study;
        let settings = settings_of(&keys, study.about().scenario_keys, &folder)?;
        let options = settings_of(&experiment.design.options, study.about().options, &folder)?;
        let scenario = &check_scenario(study, settings, &options, &mut Inputs::default())?;
        let solved = |instances: std::ops::Range<u64>, wants| {
            let of_both =
                |instance| [0, 1].map(|algorithm| Attempt { scenario, instance, algorithm });
            let attempts = Vec::from_iter(instances.flat_map(of_both));
            solve(study, algorithms, &attempts, Seed(experiment.design.seed), wants, &self.host)
        };
        let outcomes = solved(0..repeats, Wants::default())?;
        let values = [0, 1].map(|side| {
            let own = outcomes.iter().skip(side).step_by(2);
            let values =
                Vec::from_iter(own.filter_map(|it| it.as_ref().ok()?.metrics[contest.metric]));
            gridsweep_stats::Mean::of(&values).map_or(f64::NAN, |mean| mean.value)
        });

        if findings.yardstick.badness(findings.yardstick.compare(values)) <= 0.0 {
            self.monitor().note(format_args!(
                "note: no instance of {label} was found on which `{algorithm}` does worse than \
                 `{against}`; more --runs or another seed may find one"
            ));
        }

        let has_tables = matches!(contest.family, Family::Lists(_));
        let outcomes = solved(0..1, Wants { plan: !has_tables, chart: has_tables })?;
        // A random algorithm may fail on this one seed, and then has no plan to draw.
        if let Ok(plans) = Solved::new(study, [algorithm.clone(), against.clone()], outcomes) {
            write_pictures(&plans, &folder)?;
        }
        let finding = Finding::Worst { against, yardstick: findings.yardstick, values };
        Ok(Counterexample { scenario: label.to_owned(), algorithm, finding, folder })
    }
}

pub(super) fn write_failure(
    contest: &Contest,
    label: &str,
    algorithm: &Algorithm,
    candidate: &Candidate,
    failure: Failure,
    folder: PathBuf,
) -> Result<Counterexample> {
    let comment = format!("An instance of {label} on which {} failed.", algorithm.label);
    // A random algorithm may not fail on every seed, and any other runs only once.
    write_instance(
        contest,
        std::slice::from_ref(algorithm),
        candidate,
        REPEATS,
        &comment,
        &folder,
    )?;
    let algorithm = algorithm.label.clone();
    Ok(Counterexample {
        scenario: label.to_owned(),
        algorithm,
        finding: Finding::Failure(failure),
        folder,
    })
}

/// Writes an instance with an experiment that runs it, and gives the keys of its scenario.
fn write_instance(
    Contest { experiment, scenario, family, .. }: &Contest,
    algorithms: &[Algorithm],
    candidate: &Candidate,
    repeats: u64,
    comment: &str,
    folder: &Path,
) -> Result<Values> {
    let sketched = candidate.sketched();
    let mut keys = OneInstance::tables_beside();
    let mut tables = Tables::default();
    if let Family::Mutations = family {
        let given = scenario.outline.values.given();
        keys = given.map(|(key, value)| (key.name.to_owned(), value.clone())).collect();
        keys.insert(
            MUTATIONS.name.to_owned(),
            write_mutations(sketched.seed, sketched.sketch).into(),
        );
    } else {
        tables = experiment.study.tables_of_sketch(scenario, sketched)?;
    }
    write_tables(&tables, folder)?;

    let labels = Vec::from_iter(algorithms.iter().map(|it| it.label.clone()));
    let one = OneInstance {
        design: &experiment.design,
        study: &*experiment.study,
        text: &experiment.source.text,
        folder: &experiment.source.folder,
        algorithms: &labels,
        baseline: &labels[labels.len() - 1],
        has_programs: algorithms.iter().any(|it| !it.own_programs().is_empty()),
    };
    let mut block = keys.clone();
    if repeats > 1 {
        block.insert("repeats".to_owned(), Value::Whole(repeats as i64));
    }
    let text = one.write(&block, comment)?;
    replace_file(&folder.join("experiment.toml"), |file| file.write_all(text.as_bytes()))?;
    Ok(keys)
}

/// Draws both plans. A study that has neither charts nor tables shows its instance as JSON.
fn write_pictures(plans: &Solved, folder: &Path) -> Result<()> {
    let Some(detail) = &plans.answers[0].outcome.detail else { return Ok(()) };
    if detail.chart().is_some() {
        for extension in IMAGES {
            let path = folder.join("plans").with_extension(extension);
            let image = plans.plot_for(Audience::Paper, ImageFormat::of(&path)?)?;
            replace_file(&path, |file| file.write_all(&image))?;
        }
    } else if let Some(json) = detail.json() {
        let path = folder.join(json.name).with_extension("json");
        replace_file(&path, |file| writeln!(file, "{}", json.value))?;
    }
    Ok(())
}
