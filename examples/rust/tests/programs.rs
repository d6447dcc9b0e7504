//! Each example does what it says.

use std::fs;
use std::path::Path;
use std::process::Command;

/// Runs a program in a folder of its own that holds `mine.toml`, and gives what it printed.
fn output_of(program: &str, arguments: &[&str], experiment: &str) -> String {
    let name = Path::new(program).file_name().unwrap().display();
    let folder = format!("{name}-{}", std::process::id());
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(folder);
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("mine.toml"), experiment).unwrap();
    let output = Command::new(program).args(arguments).current_dir(&folder).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    fs::remove_dir_all(folder).unwrap();
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn an_experiment_in_memory_prints_its_verdicts() {
    let printed = output_of(env!("CARGO_BIN_EXE_experiment"), &[], "");
    assert!(printed.contains("olb is worse in"), "{printed}");
}

#[test]
fn batch_takes_an_algorithm_of_ones_own() {
    let printed = output_of(env!("CARGO_BIN_EXE_batch"), &[], "");
    assert!(printed.contains("batch(by=in-turn)"), "{printed}");
}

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
        let experiment = format!(
            "study = '{study}'\ninstances = 3\nalgorithms = {algorithms:?}\n\
             [[scenarios]]\n{scenario}"
        );
        let printed = output_of(program, &["run", "mine.toml"], &experiment);
        assert!(printed.contains(algorithms[1]), "{printed}");
    }
}

#[test]
fn a_study_of_ones_own_has_every_command() {
    let folder = format!("packing-{}", std::process::id());
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(folder);
    fs::create_dir_all(&folder).unwrap();
    for (words, expected) in [
        ("list", "How few bins"),
        ("init mine.toml --from packing", ""),
        ("run mine.toml --out out", "first-fit(sorted=true)"),
        ("compare out", "better"),
        ("verify out", ""),
        ("replay out --scenario 50-items --format json --export case", "bin_of_each"),
        ("run case/experiment.toml --out again", "first-fit(sorted=true)"),
        ("report out", ""),
        ("paper out/report/paper.toml", ""),
        ("tune mine.toml -a first-fit(reserve=0..30) --runs 400", "first-fit"),
    ] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_packing"));
        let output = command.args(words.split(' ')).current_dir(&folder).output().unwrap();
        let printed = String::from_utf8_lossy(&output.stdout);
        assert!(output.status.success() && printed.contains(expected), "{words}: {output:?}");
    }
    let page = fs::read_to_string(folder.join("out/report/index.html")).unwrap();
    assert!(page.contains("number of bins"));
    fs::remove_dir_all(folder).unwrap();
}
