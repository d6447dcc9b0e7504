//! `run --until-settled`.

use std::fs;

use crate::sandbox::{Row, Sandbox, number};

/// `olb` is far worse than the baseline, `kpb(percent=100)` is the same, and the last is near it.
const TEXT: &str = "study = 'mapping'\ninstances = 800\nbaseline = 'mct'\nbound = false\n\
    algorithms = ['olb', 'mct', 'kpb(percent=100)', 'kpb(percent=50)']\n\
    [[scenarios]]\ntasks = 24\nmachines = 6\nconsistency = ['consistent', 'inconsistent']";

fn settled() -> Sandbox {
    let sandbox = Sandbox::with_experiment(TEXT);
    sandbox.ok("run sweep.toml --out out --until-settled --threads 1");
    sandbox
}

#[test]
fn each_comparison_stops_on_its_own_and_agrees_with_the_full_run() {
    let sandbox = settled();
    let verdicts = sandbox.json("compare out");
    let rows = sandbox.runs("out");
    assert!(number(&verdicts[0], "pairs") < 100.0 && verdicts[0]["verdict"] == "worse");
    assert!(number(&verdicts[1], "pairs") >= 600.0 && verdicts[1]["verdict"] == "equivalent");
    sandbox.ok("verify out --sample 200");

    let rest = sandbox.ok("run sweep.toml --out out").stderr;
    assert!(rest.contains(&format!("computing {}", grouped(6400 - rows.len()))), "{rest}");
    assert!(!sandbox.path("out/previous").exists());
    for (early, full) in verdicts.iter().zip(sandbox.json("compare out")) {
        assert!(early["verdict"] == full["verdict"] || early["pairs"] == 800, "{early:?}");
        let interval = number(early, "ratio_low")..=number(early, "ratio_high");
        assert!(interval.contains(&number(&full, "ratio")), "{early:?}");
    }
}

fn grouped(count: usize) -> String {
    gridsweep::analysis::number::grouped(count as u64)
}

#[test]
fn the_tables_are_the_same_for_any_threads_after_a_kill_and_beside_other_rows() {
    let sandbox = settled();
    let expected: Vec<Row> = sandbox.runs("out");
    for part in sandbox.parts("out").iter().step_by(2) {
        fs::remove_file(part).unwrap();
    }
    fs::remove_file(sandbox.path("out/provenance.json")).unwrap();
    sandbox.ok("run sweep.toml --out out --until-settled --threads 3");
    assert_eq!(sandbox.runs("out"), expected);

    sandbox.ok("run sweep.toml --out mixed --shard 1/2");
    sandbox.ok("run sweep.toml --out mixed --until-settled");
    assert_eq!(sandbox.runs("mixed"), expected);
    let again = sandbox.ok("run sweep.toml --out mixed --until-settled").stderr;
    assert!(again.contains("computed 0"), "{again}");
}

#[test]
fn readers_keep_to_the_instances_that_an_algorithm_has() {
    let sandbox = settled();
    let fewest = sandbox.json("compare out")[0]["pairs"].clone();
    let against_olb = sandbox.json("compare out --baseline olb");
    assert!(against_olb[..3].iter().all(|row| row["pairs"] == fewest));

    sandbox.ok("report out");
    let methods = sandbox.read("out/report/methods.tex");
    assert!(methods.contains("of up to ") && methods.contains("at least a factor of two"));
    assert!(methods.contains("tested by betting") && !methods.contains("Wilcoxon"), "{methods}");

    let late = "replay out --scenario c-hihi-24x6 --instance 99";
    assert!(sandbox.json(late).iter().all(|row| row["algorithm"] != "olb"));
    sandbox.fails(&format!("{late} -a olb"), &["`olb` stopped before"]);
}

#[test]
fn a_streak_of_ties_does_not_hide_that_fcfs_is_worse_at_low_load() {
    let sandbox = Sandbox::with_experiment(
        "study = 'grid'\nseed = 45\ninstances = 5000\nalgorithms = ['easy', 'fcfs']\n\
         [[scenarios]]\njob_count = 50\nload = 0.12",
    );
    sandbox.ok("run sweep.toml --out out --until-settled");
    assert_eq!(sandbox.json("compare out")[0]["verdict"], "worse");
}

#[test]
fn shards_are_refused_and_too_few_instances_are_noted() {
    let sandbox = Sandbox::with_experiment(TEXT);
    sandbox.fails("run sweep.toml --until-settled --shard 0/2", &["among shards"]);
    let few = sandbox.ok("run sweep.toml --until-settled --instances 12").stderr;
    assert!(few.contains("nothing can stop before"), "{few}");
}
