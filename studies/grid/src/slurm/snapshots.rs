//! Holds the priorities to what a real Slurm's `sshare` and `sprio` printed, in the public data.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::fair_tree::FairTree;
use super::priority::Priorities;
use crate::cluster::{Amounts, Association, ClassNames, Cluster, Demand, Tres};
use crate::files::cluster::{read_accounts, read_qos, read_slurm_conf};

type Row = HashMap<String, String>;

fn public(name: &str) -> PathBuf {
    let folder = std::env::var("GRIDSWEEP_TEST_DATA").expect("GRIDSWEEP_TEST_DATA names the data");
    Path::new(&folder).join("slurm").join(name)
}

/// The rows under a heading, with cells parted by `|` or else by spaces.
fn rows(text: &str) -> Vec<Row> {
    let cells = |line: &str| -> Vec<String> {
        let cells: Vec<&str> = if line.contains('|') {
            line.split('|').collect()
        } else {
            line.split_whitespace().collect()
        };
        cells.into_iter().map(|cell| cell.trim().to_owned()).collect()
    };
    let mut lines = text.lines().map(cells);
    let heading = lines.next().unwrap();
    lines.map(|line| heading.iter().cloned().zip(line).collect()).collect()
}

fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

fn seconds(time: &str) -> i64 {
    format!("{time}Z").parse::<jiff::Timestamp>().unwrap().as_second()
}

#[test]
#[ignore = "needs the public data"]
fn public_fair_tree_gives_the_factors_that_slurms_own_test_expects() {
    let text = std::fs::read_to_string(public("fair-tree.sshare.txt")).unwrap();
    let rows = rows(&format!("Account|User|RawShares|_|RawUsage|_|_|FairShare\n{text}"));
    let mut associations: Vec<Association> = Vec::new();
    for row in &rows {
        let account = &row["Account"];
        let user = Some(&*row["User"]).filter(|user| !user.is_empty());
        // An account's name is that of its parent with one more letter.
        let above = if user.is_some() { account } else { &account[..account.len() - 1] };
        let mut association = Association::new(account, user);
        association.parent = associations.iter().position(|it| it.account == above).unwrap_or(0);
        association.shares = row["RawShares"].parse().ok();
        associations.push(association);
    }
    let is_user = |row: &Row| !row["User"].is_empty();
    let usage = rows.iter().map(|row| if is_user(row) { number(row, "RawUsage") } else { 0.0 });
    let factors = FairTree::new(&associations).factors(usage.collect());
    for (row, factor) in rows.iter().zip(factors).filter(|(row, _)| is_user(row)) {
        assert_eq!(format!("{factor:.6}"), row["FairShare"], "{}", row["User"]);
    }
}

#[test]
#[ignore = "needs the public data"]
fn public_priorities_and_usage_are_those_in_the_snapshots() {
    for run in ["alpha-1", "alpha-2"] {
        let path = |name: &str| public(run).join(name);
        let text = |name: &str| std::fs::read_to_string(path(name)).unwrap();
        let jobs = rows(&text("jobs.sacct"));
        let mut definitions = read_slurm_conf(&path("slurm.conf")).unwrap().definitions;
        definitions.extend(read_qos(&path("qos.txt")).unwrap());
        definitions.extend(read_accounts(&path("accounts.cfg")).unwrap());
        let cluster =
            Cluster::new(definitions, &Vec::from_iter(jobs.iter().map(class_names))).unwrap();
        for snapshot in 1..=3 {
            let part = |name: &str| text(&format!("snapshot-{snapshot}.{name}.txt"));
            let times = part("time");
            let time =
                |line: usize| seconds(times.lines().nth(line).unwrap().split_once('=').unwrap().1);
            let [taken, calculated] = [0, 1].map(time);
            let rules = cluster.rules.priority.clone();
            let mut priorities = Priorities::new(rules, &cluster, &cluster.partitions, calculated);
            let shares = rows(&part("sshare"));
            assert_usage_follows_from_the_log(
                &usage_in(&shares, "RawUsage", &cluster),
                &jobs,
                &cluster,
                &mut priorities,
                [calculated, taken],
            );
            // Only this column is as the last calculation saw it.
            priorities.rank_users(usage_in(&shares, "NormUsage", &cluster));
            for row in rows(&part("sprio")) {
                let position = jobs.iter().position(|job| job["JobIDRaw"] == row["JOBID"]).unwrap();
                let (job, class) = (&jobs[position], &cluster.classes[position]);
                let nodes = number(job, "ReqNodes") as u32;
                let demand = Demand { nodes, ..Demand::of_cpus(number(job, "ReqCPUS") as u32) };
                let fixed = priorities.fixed_terms(class, class.partition.unwrap(), &demand, 60);
                // A job that came while the calculation was under way has no age yet.
                let waited = Some(calculated - seconds(&job["Eligible"])).filter(|&it| it > 1);
                let waited = waited.unwrap_or(i64::from(row["AGE"] != "0"));
                let priority = f64::from(priorities.of(fixed, class.association, waited));
                // sprio rounds each term, and Slurm's sum may fall just short of a whole number.
                assert!(
                    (fixed - number(&row, "JOBSIZE") - number(&row, "QOS")).abs() <= 0.5,
                    "{row:?}"
                );
                assert!((priority - number(&row, "PRIORITY")).abs() <= 1.0, "{priority}: {row:?}");
            }
        }
    }
}

fn class_names(job: &Row) -> ClassNames {
    let [user, account, partition, qos] =
        ["User", "Account", "Partition", "QOS"].map(|it| job[it].clone());
    ClassNames { user, account, partition, qos, constraint: String::new() }
}

/// Each association's usage, if it is a user's.
fn usage_in(shares: &[Row], column: &str, cluster: &Cluster) -> Vec<f64> {
    let usage = |association: &Association| {
        let row = shares.iter().find(|row| Some(&row["User"]) == association.user.as_ref());
        row.map_or(0.0, |row| number(row, column))
    };
    cluster.accounts.associations.iter().map(usage).collect()
}

/// Slurm decays usage once a period, and the model does so all the time, so they differ a little.
fn assert_usage_follows_from_the_log(
    expected: &[f64],
    jobs: &[Row],
    cluster: &Cluster,
    priorities: &mut Priorities,
    [calculated, taken]: [i64; 2],
) {
    for (job, class) in jobs.iter().zip(&cluster.classes).filter(|(job, _)| job["Start"] != "None")
    {
        let mut held = Amounts::ZERO;
        held[Tres::Cpus] = number(job, "NCPUS");
        let rate = priorities.billing(&cluster.partitions[0], held);
        let [start, end] = ["Start", "End"].map(|column| seconds(&job[column]));
        // A job is charged at each calculation, and at its end.
        let end = if end <= taken { end } else { calculated };
        priorities.usage.charge_past(class.association, rate, start.min(end), end);
    }
    for (usage, expected) in priorities.usage.at(calculated).into_iter().zip(expected) {
        assert!((usage - expected).abs() <= 0.06 * expected, "{usage} against {expected}");
    }
}
