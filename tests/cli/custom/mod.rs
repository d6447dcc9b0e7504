//! Users' own algorithms. The tests named `python_*` need Python with NumPy; the rest, a shell.

mod chance;
mod commands;
mod functions;
mod grid;
mod share;
mod starters;

use crate::sandbox::{Row, Sandbox};

const RUN: &str = "run sweep.toml --out out --threads 1";

/// A small mapping experiment in which `mine` has this section.
fn experiment(section: &str) -> String {
    format!(
        "study = 'mapping'\ninstances = 4\nalgorithms = ['mct', 'mine']\n\
         [[scenarios]]\ntasks = 3\nmachines = 2\n\
         [custom.mine]\n{section}\n"
    )
}

/// One algorithm's rows in a folder, without its name.
fn rows_of(sandbox: &Sandbox, folder: &str, algorithm: &str) -> Vec<Row> {
    let mut rows = sandbox.runs(folder);
    rows.retain_mut(|row| row.remove("algorithm").unwrap() == algorithm);
    assert!(!rows.is_empty(), "`{algorithm}` has no rows");
    rows
}

/// The status of each of an algorithm's rows in `out`.
fn statuses(sandbox: &Sandbox, algorithm: &str) -> Vec<String> {
    let rows = rows_of(sandbox, "out", algorithm);
    rows.iter().map(|row| row["status"].as_str().unwrap().to_owned()).collect()
}

#[track_caller]
fn assert_same_rows(sandbox: &Sandbox, copy: &str, original: &str) {
    assert_eq!(rows_of(sandbox, "out", copy), rows_of(sandbox, "out", original), "{copy}");
}
