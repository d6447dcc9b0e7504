//! Results folders from each released format go on opening. Never regenerate a fixture.

use std::fs;

use serde_json::Value;

use crate::sandbox::{Sandbox, number};

const STUDIES: [&str; 4] = ["mapping", "share", "grouping", "grid"];
const INSTANCES: usize = 12;
const ALGORITHMS: usize = 3;

/// A sandbox with the study's fixture as `old`, and its inputs where they were in the run.
fn fixture(format: u32, study: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let folder = format!("{}/tests/fixtures/format-{format}/{study}", env!("CARGO_MANIFEST_DIR"));
    for file in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = file.file_name().into_string().unwrap();
        let place = if name.ends_with(".swf") { name } else { format!("old/{name}") };
        sandbox.write(&place, fs::read(file.path()).unwrap());
    }
    sandbox
}

#[test]
fn format_1_opens_whole_in_every_study() {
    for (study, scenarios) in STUDIES.into_iter().zip([2, 2, 2, 3]) {
        let sandbox = fixture(1, study);
        let rows = scenarios * ALGORITHMS * INSTANCES;
        assert_eq!(sandbox.table("old/runs.parquet").len(), rows);
        assert_eq!(sandbox.json("compare old").len(), scenarios * (ALGORITHMS - 1));
        assert_eq!(sandbox.json("status old")[0]["done"], rows);
        sandbox.ok("report old");
    }
}

#[test]
fn format_1_gives_the_ratios_of_its_rows_and_its_curves_and_timings() {
    let sandbox = fixture(1, "mapping");
    let runs = sandbox.table("old/runs.parquet");
    for verdict in &sandbox.json("compare old") {
        let mean_log = |role: &str| {
            let rows = runs.iter().filter(|run| run["scenario"] == verdict["scenario"]);
            let rows = rows.filter(|run| run["algorithm"] == verdict[role]);
            rows.map(|run| number(run, "makespan").ln()).sum::<f64>() / INSTANCES as f64
        };
        let ratio = (mean_log("algorithm") - mean_log("baseline")).exp();
        assert!((number(verdict, "ratio") - ratio).abs() < 1e-12, "{verdict:?}");
    }

    sandbox.ok("report old");
    for figure in ["ratios", "effort", "growth"] {
        assert!(sandbox.path(&format!("old/report/figures/{figure}.pdf")).exists(), "{figure}");
    }
}

#[test]
fn format_1_rows_are_reproduced_wherever_nothing_has_changed() {
    for study in STUDIES {
        let printed = fixture(1, study).ok("verify old --sample 1000");
        assert!(printed.stdout.contains("all match"), "{study}: {}", printed.stdout);
    }
}

#[test]
fn a_changed_instance_or_rule_is_named_and_never_shown_as_the_stored_one() {
    let changed = "have changed since gridsweep 0.1.0";
    let scenario = "jobs.swf-window=20";
    let sandbox = fixture(1, "grid");
    let said = sandbox.ok("verify old").stderr;
    assert!(said.contains(&format!("{scenario} {changed}")), "{said}");
    let refused = sandbox.fails(&format!("replay old --scenario {scenario}"), &[changed]);
    assert!(refused.stdout.is_empty());
    let said = fixture(1, "share").ok("verify old").stderr;
    assert!(said.contains("the rule of `vtrr` has changed"), "{said}");
}

#[test]
fn rows_from_before_a_key_became_a_treatment_are_reproduced_from_their_own_seeds() {
    let printed = fixture(1, "grouping").ok("verify old --sample 1000").stdout;
    assert!(printed.contains("72 rows of 72: all match"), "{printed}");
}

#[test]
fn a_run_into_a_format_1_folder_keeps_its_tables() {
    let sandbox = fixture(1, "grouping");
    let before = sandbox.table("old/runs.parquet");
    sandbox.ok("run grouping --instances 1 --out old");
    assert_eq!(sandbox.table("old/previous/1/runs.parquet"), before);
    assert_eq!(sandbox.json("compare old/previous/1").len(), 4);
}

#[test]
fn format_2_opens_whole_with_its_wording_and_is_reproduced() {
    let words = ["Lower bound", "aximum service error", "Lower bound", "40\u{a0}jobs"];
    for (study, words) in STUDIES.into_iter().zip(words) {
        let sandbox = fixture(2, study);
        assert_eq!(sandbox.table("old/runs.parquet").len(), 2 * ALGORITHMS * INSTANCES);
        assert_eq!(sandbox.json("compare old").len(), 2 * (ALGORITHMS - 1));
        assert!(sandbox.ok("verify old --sample 1000").stdout.contains("all match"), "{study}");
        sandbox.ok("report old");
        assert!(sandbox.read("old/report/index.html").contains(words), "{study}");
    }
}

/// Results on a matrix from a file, as if a reader of this revision had stored them. With
/// `is_misread`, that reader took the file for another matrix.
fn stored_by_reader(revision: u32, is_misread: bool) -> Sandbox {
    let sandbox = Sandbox::with_experiment(
        "study = 'mapping'\nalgorithms = ['mct', 'olb']\n[[scenarios]]\nfile = 'times.csv'",
    );
    let provenance = |folder: &str| -> Value {
        serde_json::from_str(&sandbox.read(&format!("{folder}/provenance.json"))).unwrap()
    };
    sandbox.write("times.csv", if is_misread { "7.5,9.5\n8.5,6.5" } else { "1.5,2.5\n4.5,3.5" });
    sandbox.ok("run sweep.toml --out old");
    sandbox.write("times.csv", "1.5,2.5\n4.5,3.5");
    sandbox.ok("run sweep.toml --out new");
    let mut old = provenance("old");
    old["experiment"] = provenance("new")["experiment"].take();
    old["experiment"]["scenarios"][0]["revision"] = revision.into();
    sandbox.write("old/provenance.json", old.to_string());
    sandbox
}

#[test]
fn rows_of_another_revision_are_recomputed_and_only_a_mismatch_is_a_change() {
    let alike = stored_by_reader(99, false);
    assert!(alike.ok("verify old").stdout.contains("2 rows of 2: all match"));
    alike.ok("replay old");

    let changed = stored_by_reader(99, true);
    let printed = changed.ok("verify old");
    assert!(printed.stderr.contains("have changed since"), "{}", printed.stderr);
    changed.fails("replay old", &["have changed since"]);
    changed.fails("replay old --export tables", &["have changed since"]);
    assert!(!changed.path("tables").exists());
}

#[test]
fn the_readers_of_format_2_count_as_revision_2_whatever_it_stored() {
    stored_by_reader(0, true).fails("verify old", &["2 of 2 rows differ"]);
}
