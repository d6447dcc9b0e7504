//! What a second `run` into the same folder reuses, recomputes and keeps.

use std::fs;
use std::process::Stdio;
use std::time::Duration;

use crate::experiments::SMALL;
use crate::sandbox::{Sandbox, finish};

const RUN: &str = "run sweep.toml --out out";

#[track_caller]
fn assert_matches_a_fresh_run(sandbox: &Sandbox) {
    sandbox.ok("run sweep.toml --out fresh");
    assert_eq!(sandbox.runs("out"), sandbox.runs("fresh"));
    fs::remove_dir_all(sandbox.path("fresh")).unwrap();
}

#[test]
fn threads_simd_and_shards_change_no_value() {
    let sandbox = Sandbox::new();
    sandbox.ok("run braun --instances 3 --threads 1 --simd off --out plain");
    sandbox.ok("run braun --instances 3 --threads 5 --out wide");
    assert_eq!(sandbox.runs("plain"), sandbox.runs("wide"));
    for shard in 0..4 {
        sandbox.ok(&format!("run braun --instances 3 --shard {shard}/4 --out shards"));
    }
    assert!(!sandbox.path("shards/runs.parquet").exists());
    assert!(sandbox.ok("run braun --instances 3 --out shards").stderr.contains("computing 0"));
    assert_eq!(sandbox.runs("plain"), sandbox.runs("shards"));
}

#[test]
fn additions_compute_only_the_new_rows_and_archive_nothing() {
    let sandbox = Sandbox::after_a_run(SMALL);
    let before = sandbox.table("out/runs.parquet");
    assert!(sandbox.ok(RUN).stderr.contains("reusing 48, computing 0"));
    sandbox.edit("sweep.toml", "[\"min-min\",", "[\"olb\", \"min-min\",");
    assert!(sandbox.ok(RUN).stderr.contains("reusing 48, computing 12"));
    sandbox.edit("sweep.toml", "instances = 6", "instances = 7");
    sandbox.edit("sweep.toml", "tasks = 40", "generator = 'range'\ntasks = [30, 40]");
    assert!(sandbox.ok(RUN).stderr.contains("reusing 60, computing 80"));
    let after = sandbox.table("out/runs.parquet");
    assert!(before.iter().all(|row| after.contains(row)));
    assert!(!sandbox.path("out/previous").exists());
    assert_matches_a_fresh_run(&sandbox);
}

#[test]
fn a_changed_seed_parameter_option_or_file_never_gives_an_old_row() {
    let sandbox = Sandbox::with_experiment(&format!("{SMALL}[[scenarios]]\nfile = 'times.csv'"));
    sandbox.write("times.csv", "1.5,2\n3,4\n");
    sandbox.ok(RUN);
    for (file, from, to, said) in [
        ("sweep.toml", "seed = 1", "seed = 2", "the seed has changed"),
        ("sweep.toml", "[20, 50]", "[20, 70]", "computing 13"),
        ("sweep.toml", "seed = 2", "seed = 2\nbound = false", "an option has changed"),
        ("times.csv", "1.5", "9.5", "an input file has changed"),
    ] {
        let before = sandbox.runs("out");
        sandbox.edit(file, from, to);
        assert!(sandbox.ok(RUN).stderr.contains(said), "{said}");
        assert_ne!(sandbox.runs("out"), before);
        assert_matches_a_fresh_run(&sandbox);
    }
}

#[test]
fn another_executable_reuses_nothing() {
    let sandbox = Sandbox::after_a_run(SMALL);
    // Made by other processes, since a file that this one holds open for writing cannot be run.
    let script = format!("cp \"$0\" rebuilt && echo >> rebuilt && ./rebuilt {RUN}");
    let stderr = finish(sandbox.script(&script), true).stderr;
    assert!(stderr.contains("reusing 0") && stderr.contains("the program has changed"), "{stderr}");
}

#[test]
fn a_quick_trial_keeps_the_earlier_tables_and_the_users_files() {
    let sandbox = Sandbox::after_a_run(SMALL);
    let before = sandbox.table("out/runs.parquet");
    sandbox.write("out/notes.txt", "mine");
    sandbox.write("out/report/index.html", "old report");
    assert!(sandbox.ok(&format!("{RUN} --instances 2")).stderr.contains("previous"));
    assert_eq!(sandbox.runs("out").len(), 16);
    assert_eq!(sandbox.table("out/previous/1/runs.parquet"), before);
    assert_eq!(sandbox.read("out/previous/1/report/index.html"), "old report");
    assert_eq!(sandbox.read("out/notes.txt"), "mine");
    assert!(sandbox.ok(RUN).stderr.contains("computing 0"));
    assert_eq!(sandbox.table("out/runs.parquet"), before);
}

#[test]
fn a_folder_of_other_things_is_refused() {
    let sandbox = Sandbox::with_experiment(SMALL);
    sandbox.write("out/runs.parquet", "somebody's");
    sandbox.fails(RUN, &["not a results folder", "--out"]);
    assert_eq!(fs::read_dir(sandbox.path("out")).unwrap().count(), 1);
}

#[test]
fn a_damaged_part_is_recomputed() {
    let flip = |bytes: &mut Vec<u8>| *bytes.iter_mut().nth_back(100).unwrap() ^= 1;
    for damage in [flip, |bytes: &mut Vec<u8>| bytes.truncate(300), Vec::clear] {
        let sandbox = Sandbox::after_a_run(SMALL);
        let part = &sandbox.parts("out")[0];
        let mut bytes = fs::read(part).unwrap();
        damage(&mut bytes);
        fs::write(part, bytes).unwrap();
        assert!(sandbox.ok(RUN).stderr.contains("is damaged"));
        assert_matches_a_fresh_run(&sandbox);
    }
}

#[test]
fn a_killed_run_resumes_to_the_same_rows() {
    let sandbox = Sandbox::with_experiment(SMALL);
    let endless = format!("{RUN} --instances 1000000000");
    let mut child = sandbox.command(&endless).stderr(Stdio::null()).spawn().unwrap();
    while sandbox.parts("out").is_empty() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(5));
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(!sandbox.ok(RUN).stderr.contains("reusing 0"));
    assert_matches_a_fresh_run(&sandbox);
}

#[test]
fn a_full_disk_is_a_clear_error_and_loses_nothing() {
    let sandbox = Sandbox::after_a_run(SMALL);
    let before = sandbox.table("out/runs.parquet");
    // The first cannot write its part, and the second, which needs none, its tables.
    for instances in [60, 5] {
        let run = sandbox.on_a_full_disk(&format!("{RUN} --instances {instances}"));
        assert!(finish(run, false).stderr.contains("disk is full"));
        assert_eq!(sandbox.table("out/runs.parquet"), before);
    }
    assert!(sandbox.ok(&format!("{RUN} --instances 60")).stderr.contains("reusing 48"));
}

#[test]
fn a_rerun_prints_the_ranking_of_its_own_rows() {
    let sandbox = Sandbox::new();
    let ranking = |instances: u64| sandbox.json(&format!("run braun --instances {instances}"));
    let first = ranking(2);
    assert_eq!(ranking(2), first);
    assert_ne!(ranking(3)[0]["ratio"], first[0]["ratio"]);
}

#[test]
fn a_fresh_run_computes_every_row_and_keeps_the_earlier_tables() {
    let experiment = "study = 'mapping'\ninstances = 5\nalgorithms = ['mct']";
    let sandbox = Sandbox::after_a_run(experiment);
    let said = sandbox.ok("run sweep.toml --out out --fresh").stderr;
    assert!(said.contains("reusing 0, computing 5"), "{said}");
    assert_eq!(sandbox.runs("out/previous/1"), sandbox.runs("out"));
    assert!(sandbox.ok("run sweep.toml --out out").stderr.contains("computing 0"));
    sandbox.fails("run sweep.toml --out out --fresh --shard 0/2", &["cannot be divided"]);
}
