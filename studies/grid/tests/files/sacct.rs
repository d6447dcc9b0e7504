//! Slurm's logs, rule by rule.

use crate::{jobs, read, summary};

const LOG: &str = "\
User|Timelimit|JobID|Submit|Start|End|Elapsed|NCPUS|JobName
ann|2-00:00:00|7|2024-02-29T00:00:00|2024-02-29T00:00:00|2024-03-01T01:00:05|1-01:00:05|4|a|b
||7.batch|2024-02-29T00:00:00|2024-02-29T00:00:00|2024-03-01T01:00:05|1-01:00:05|4|batch
bob|UNLIMITED|8_1|2024-03-01T00:00:00|2024-03-01T00:00:00|2024-03-01T00:01:30|01:30|2K|
bob|Partition_Limit|8_[2-9]|2024-03-01T00:00:00|None|Unknown|00:00:00|0|
ann|01:00:00|9|2024-03-01T00:00:10|2024-03-01T00:00:10|Unknown|00:10:00|1|running
";

/// Each job's arrival, run time and width. In `lines`, `@` is the date, so `@01:30` is a time.
fn read_jobs(lines: &[&str]) -> Vec<[i64; 3]> {
    let text = lines.join("\n").replace('@', "2026-01-01T");
    summary(&jobs(&text)).into_iter().map(|[submit, run, _, width]| [submit, run, width]).collect()
}

#[test]
fn only_the_jobs_that_ran_to_an_end_are_kept() {
    let expected = [[0, 90_005, 172_800, 4], [86_400, 90, 90, 2048]];
    assert_eq!(summary(&jobs(LOG)), expected);
    assert_eq!(summary(&jobs(&LOG.replace("Elapsed", "CPUTime"))), expected);
    let raw = "JobIDRaw|Submit|ElapsedRaw|TimelimitRaw|AllocCPUS|\n5|1700000000|30|2|3|\n";
    assert_eq!(summary(&jobs(raw)), [[0, 30, 120, 3]]);
}

#[test]
fn a_job_in_two_exports_counts_once_and_each_attempt_of_a_requeued_one_counts() {
    let heading = "JobID|Submit|Start|End|NCPUS|State";
    let first_attempt = "2|@00:10|@00:10|@00:20|1|REQUEUED";
    let log = [
        heading,
        "1|@00:00|@00:00|Unknown|4|RUNNING",
        first_attempt,
        "2|@00:20|None|Unknown|0|PENDING",
        "==> the next hour <==",
        heading,
        "1|@00:00|@00:00|@02:00|4|COMPLETED",
        first_attempt,
        "2|@00:20|@00:20|@00:50|1|COMPLETED",
    ];
    assert_eq!(read_jobs(&log), [[0, 7200, 4], [600, 600, 1], [1200, 1800, 1]]);
    let truncated =
        [heading, "1|@00:00|@00:00|@01:00|4|RUNNING", "1|@00:00|@00:50|@02:00|4|COMPLETED"];
    assert_eq!(read_jobs(&truncated), [[0, 7200, 4]]);
    let clusters = ["Cluster|JobID|Submit|Elapsed|NCPUS", "a|1|@00:00|60|1", "b|1|@00:00|60|1"];
    assert_eq!(read_jobs(&clusters).len(), 2);
}

#[test]
fn a_job_arrives_when_it_is_eligible_or_else_no_sooner_than_the_first_start() {
    let log = |name: &str| {
        let heading = format!("JobID|Submit|{name}|Start|Elapsed|NCPUS");
        read_jobs(&[&heading, "1|@00:00|@00:30|@01:00|60|1", "2|@00:10|@05:00|@05:00|60|2"])
    };
    assert_eq!(log("Eligible"), [[0, 60, 1], [16_200, 60, 2]]);
    assert_eq!(log("Unread"), [[0, 60, 1], [0, 60, 2]]);
}

#[test]
fn suspended_time_is_taken_off_once() {
    for elapsed in ["Elapsed", "Unread"] {
        let heading = format!("JobID|Submit|Start|End|Suspended|{elapsed}|NCPUS");
        let job = "1|@00:00|@00:00|@10:00|09:00:00|01:00:00|4";
        assert_eq!(read_jobs(&[&heading, job]), [[0, 3600, 4]]);
    }
}

#[test]
fn a_resized_or_heterogeneous_job_is_one_job_with_the_same_work() {
    let heading = "JobID|JobIDRaw|Submit|Elapsed|NCPUS|State";
    let resized = [heading, "7|7|@01:00|3600|2|COMPLETED", "7|7|@00:00|3600|4|RESIZING"];
    assert_eq!(read_jobs(&resized), [[0, 5400, 4]]);
    let parts = [heading, "5+0|5|@00:00|600|4|COMPLETED", "5+1|6|@00:00|600|2|COMPLETED"];
    assert_eq!(read_jobs(&parts), [[0, 600, 6]]);
}

#[test]
fn zone_offsets_keep_a_change_of_the_clocks_out_of_the_times() {
    let log = ["JobID|Submit|Elapsed|NCPUS", "1|@01:30:00+0100|9|1", "2|@03:30:00 +02:00|9|1"];
    assert_eq!(read_jobs(&log), [[0, 9, 1], [3600, 9, 1]]);
    let mixed =
        "JobID|Submit|Elapsed|NCPUS\n1|2026-01-01T01:00:00|9|1\n1|2026-01-01T01:00:00+01|9|1";
    assert!(read(mixed).unwrap_err().contains("in another time zone"));
}

#[test]
fn a_fault_is_named() {
    for (from, to, expected) in [
        ("NCPUS", "NNodes", "line 1: sacct's heading has no NCPUS"),
        ("JobName", "State", "line 2: it has 10 fields, and the heading has 9"),
        ("|01:30|", "|1h30|", "line 4: `elapsed` is `1h30`"),
        ("|7|2024-02-29T", "|7|29.02.2024 ", "SLURM_TIME_FORMAT"),
        ("|Unknown|00:10:00|1|running", "", "line 6: it has 5 fields"),
        ("|None|Unknown|00:00:00|0|", "", "line 5: it has 4 fields"),
        ("|", "   ", "give sacct --parsable2"),
    ] {
        let message = read(&LOG.replace(from, to)).unwrap_err();
        assert!(message.contains(expected), "{message}");
    }
    let doubtful = "JobID|Submit|Elapsed|NCPUS|JobName|User|WorkDir\n1|1700000000|9|1|a|b|c|d\n";
    assert!(read(doubtful).unwrap_err().contains("`user` could be more than one"));
}
