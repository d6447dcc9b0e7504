//! Results folders from each released format go on opening. Never regenerate a fixture.

use std::fs;

use crate::sandbox::{Sandbox, number};

fn with_fixture(name: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let folder = format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"));
    for file in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = format!("old/{}", file.file_name().display());
        sandbox.write(&name, fs::read(file.path()).unwrap());
    }
    sandbox
}

#[test]
fn format_1_opens_whole() {
    let sandbox = with_fixture("format-1");
    let runs = sandbox.table("old/runs.parquet");
    assert_eq!(runs.len(), 2 * 3 * 12);

    let verdicts = sandbox.json("compare old");
    assert_eq!(verdicts.len(), 2 * 2);
    for verdict in &verdicts {
        let mean_log = |role: &str| {
            let rows = runs.iter().filter(|run| run["scenario"] == verdict["scenario"]);
            let rows = rows.filter(|run| run["algorithm"] == verdict[role]);
            rows.map(|run| number(run, "makespan").ln()).sum::<f64>() / 12.0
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
fn format_1_rows_are_still_reproduced() {
    with_fixture("format-1").ok("verify old");
}
