//! Each program sweeps its own algorithm beside a built-in one.

use std::fs;
use std::path::Path;
use std::process::Command;

#[test]
fn each_program_has_the_whole_command_line() {
    for (program, study, algorithms, scenario) in [
        (env!("CARGO_BIN_EXE_mapping"), "mapping", ["mct", "weighted-mct(weight=2)"], "tasks = 20"),
        (env!("CARGO_BIN_EXE_share"), "share", ["stride", "round-robin"], "churn = 0.01"),
        (env!("CARGO_BIN_EXE_grouping"), "grouping", ["gbjs", "all-at-once"], "jobs = 20"),
        (
            env!("CARGO_BIN_EXE_grid"),
            "grid",
            ["easy", "first-fit"],
            "job_count = 200\noutage_rate = 2",
        ),
    ] {
        let folder =
            Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{study}-{}", std::process::id()));
        fs::create_dir_all(&folder).unwrap();
        let text = format!(
            "study = '{study}'\ninstances = 3\nalgorithms = {algorithms:?}\n[[scenarios]]\n{scenario}"
        );
        fs::write(folder.join("mine.toml"), text).unwrap();
        let output =
            Command::new(program).args(["run", "mine.toml"]).current_dir(&folder).output().unwrap();
        assert!(
            output.status.success()
                && String::from_utf8_lossy(&output.stdout).contains(algorithms[1]),
            "{output:?}"
        );
        fs::remove_dir_all(folder).unwrap();
    }
}
