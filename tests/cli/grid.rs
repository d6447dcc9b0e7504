//! `simulate`, its files, and the grid study on the public traces.

use std::io::{Read, Write};

use serde_json::json;

use crate::legible::assert_legible;
use crate::report::figures;
use crate::sandbox::{Row, Sandbox, expected, number, public};

/// Jobs 4 to 6 are dropped, and the last line is a piece of job 1.
const TRACE: &str = "; MaxProcs: 4
1 0 -1 100 3 -1 -1 -1 100 -1 1 7 -1 -1 -1 1 -1 -1
2 5 -1 80 1 -1 -1 2 50 -1 0 8 -1 -1 -1 2 -1 -1
3 6 -1 4.0 1 -1 -1 1 -1 -1 5 7 -1 -1 -1 2 -1 -1
4 7 -1 10 5 -1 -1 5 10 -1 1 7 -1 -1 -1 1 -1 -1
5 8 -1 -1 1 -1 -1 1 10 -1 1 7 -1 -1 -1 1 -1 -1
6 -1 -1 10 1 -1 -1 1 10 -1 1 7 -1 -1 -1 1 -1 -1
1 9 -1 10 1 -1 -1 1 10 -1 2 7 -1 -1 -1 1 -1 -1
";

fn with_trace(bytes: impl AsRef<[u8]>) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("trace", bytes);
    sandbox
}

fn result(sandbox: &Sandbox, flags: &str) -> Row {
    let mut row = sandbox.json(&format!("simulate trace {flags}")).remove(0);
    row.remove("elapsed_ns");
    row
}

fn gzipped(text: &str) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn a_small_trace_gives_the_metrics_and_records_worked_by_hand() {
    let sandbox = with_trace(TRACE);
    let row = result(&sandbox, "-a easy --jobs-out jobs.csv --plot plot.svg");
    let metrics = [
        "jobs",
        "dropped",
        "done",
        "mean_wait",
        "p95_wait",
        "makespan",
        "cpu_used",
        "mean_bounded_slowdown",
    ];
    let expected = [3.0, 3.0, 3.0, 95.0 / 3.0, 85.5, 150.0, 404.0, 4.9 / 3.0];
    assert!(
        metrics.iter().zip(expected).all(|(it, value)| (number(&row, it) - value).abs() < 1e-9),
        "{row:?}"
    );
    assert!(sandbox.read("jobs.csv").contains("\n2,5,95,100,150,50,2,0,1,done,8,,2,,easy\n"));
    assert!(
        assert_legible(&sandbox.path("plot.svg"))
            .contains(&"seconds from the first submit".to_owned())
    );
    let note = "1 with a width out of range, 1 with no run time, 1 with a negative submit time";
    assert!(sandbox.ok("simulate trace -a fcfs").stderr.contains(note));
}

#[test]
fn other_spellings_of_a_trace_change_nothing() {
    let clean = result(&with_trace(TRACE), "-a fair-share");
    let reversed: Vec<&str> = TRACE.lines().rev().collect();
    let gwf = TRACE
        .replace(';', "#")
        .replace(" 7 -1 -1 -1 ", " alice g -1 q ")
        .replace(" 8 -1 -1 -1 ", " bob g -1 q ");
    for bytes in [
        TRACE.replace(' ', "\t").replace('\n', "\r\n").into_bytes(),
        [b"; Acknowledge: \xc5ke\n", TRACE.as_bytes()].concat(),
        reversed.join("\n\n").into_bytes(),
        TRACE.replace("-1\n", "-1 more 3.5\n").into_bytes(),
        gwf.into_bytes(),
        gzipped(TRACE),
    ] {
        assert_eq!(
            result(&with_trace(&bytes), "-a fair-share"),
            clean,
            "{}",
            String::from_utf8_lossy(&bytes)
        );
    }
}

#[test]
fn a_bad_trace_gets_an_error_and_no_result() {
    let whole = gzipped(TRACE);
    for (bytes, parts) in [
        (TRACE[..TRACE.len() - 9].into(), ["line 8", "has 15 fields"]),
        (TRACE.replace("80", "8O").into_bytes(), ["line 3", "field 4 is `8O`"]),
        (TRACE.replace("80", "nan").into_bytes(), ["line 3", "not a number"]),
        (whole[..whole.len() - 12].to_vec(), ["line ", "cut off"]),
        ("id,submit,run\n1,0,5\n".into(), ["line 1", "the column `width` is missing"]),
        ("1,0,5\n".into(), ["line 1", "SWF or GWF"]),
        (TRACE.replace("MaxProcs", "Note").into_bytes(), ["widest job takes", "--processors"]),
        ("; MaxProcs: 4\n".into(), ["trace", "no jobs"]),
    ] {
        assert_eq!(with_trace(bytes).fails("simulate trace -a easy", &parts).stdout, "");
    }
    with_trace(TRACE).fails("simulate trace -a 'fair-share(by=wrr)'", &["cannot charge"]);
    with_trace(TRACE).fails("simulate trace -a 'casa(local=casa)'", &["one queue"]);
}

#[test]
fn sites_and_outages_come_from_files() {
    let sandbox = with_trace(TRACE);
    sandbox.write("sites.csv", "Name;Processors;Nodes;Speed\nslow;4;2;0,5\nfast;2;1;1\n");
    sandbox.write("alea.machines", "0\tslow\t2\t2\t40\t1024\n1\tfast\t1\t2\t80\t1024\n");
    let row = result(&sandbox, "--sites sites.csv -a independent");
    assert_eq!(json!([row["makespan"], row["rejected"]]), json!([200, 1]));
    assert_eq!(result(&sandbox, "--sites alea.machines -a independent"), row);
    sandbox.write("outages", "50\tslow\t10\t0 1\n");
    let row = result(&sandbox, "--sites sites.csv --outages outages -a independent");
    assert_eq!(json!([row["makespan"], row["cpu_wasted"]]), json!([260, 150.0]));
    sandbox.write("outages", "50\tslow\t10\t0\n70\tslow\t10\t2\n");
    sandbox.fails(
        "simulate trace --sites sites.csv --outages outages -a easy",
        &["outages: line 2", "nodes 0 to 1"],
    );
    for line in ["50\tslow\t1,000\t0", "50;slow;1.000;0", "\tslow\t10\t0", "#REF!,slow,10"] {
        sandbox.write("outages", line);
        sandbox.fails("simulate trace --sites sites.csv --outages outages -a easy", &["line 1"]);
    }
    sandbox.edit("sites.csv", "fast;2", "fast;0");
    sandbox.fails("simulate trace --sites sites.csv -a easy", &["sites.csv: line 3", "processors"]);
}

#[test]
fn sweeps_with_failures_or_windows_are_the_same_on_any_threads() {
    let sandbox = with_trace(TRACE);
    sandbox.ok("init sweep.toml --from grid-failures");
    sandbox.edit("sweep.toml", "sites = 8", "sites = 3\njob_count = 150");
    sandbox.write(
        "sweep.toml",
        sandbox.read("sweep.toml") + "[[scenarios]]\ntrace = 'trace'\nwindow = 2\nload = 0.9",
    );
    sandbox.ok("run sweep.toml --instances 4 --threads 3 --out out");
    sandbox.ok("run sweep.toml --instances 4 --threads 1 --out plain");
    let runs = sandbox.runs("out");
    assert_eq!(runs, sandbox.runs("plain"));
    assert!(
        runs.iter().all(|run| ["done", "failed", "rejected"]
            .iter()
            .map(|it| number(run, it))
            .sum::<f64>()
            == number(run, "jobs"))
    );
    assert!(figures(&sandbox).contains(&"by-fault-rate".to_owned()));
}

#[test]
#[ignore = "needs the public data"]
fn public_traces_give_the_expected_totals() {
    for row in expected("grid.csv") {
        let trace = public(&format!("traces/{}", row["trace"]));
        let found = &Sandbox::new().json(&format!(
            "simulate '{trace}' --processors {} -a {}",
            row["processors"], row["algorithm"]
        ))[0];
        for metric in ["jobs", "mean_wait", "mean_bounded_slowdown", "makespan"] {
            assert!(
                (number(found, metric) - row[metric].parse::<f64>().unwrap()).abs() <= 5.1e-5,
                "{row:?}: {found:?}"
            );
        }
    }
}

#[test]
#[ignore = "needs the public data"]
fn public_kth_matches_job_by_job_and_the_published_slowdown() {
    let (sandbox, trace, mut waits) = (Sandbox::new(), public("traces/KTH-SP2.swf"), String::new());
    sandbox.ok(&format!("simulate '{trace}' -a easy --jobs-out jobs.csv"));
    let file = std::fs::File::open(public("expected/KTH-SP2.easy.waits.csv.gz")).unwrap();
    flate2::read::GzDecoder::new(file).read_to_string(&mut waits).unwrap();
    assert!(
        sandbox
            .read("jobs.csv")
            .lines()
            .map(|line| line.split(',').take(3).collect::<Vec<_>>().join(","))
            .eq(waits.lines())
    );
    let exact = &sandbox.json(&format!("simulate '{trace}' -a easy --estimates exact"))[0];
    assert_eq!(format!("{:.4}", number(exact, "mean_bounded_slowdown")), "71.7224");
}

#[test]
#[ignore = "needs the public data"]
fn public_lcg_and_metacentrum_run_under_every_broker() {
    let brokers = "-a random round-robin least-backlog ant-colony batch independent casa";
    let lcg = Sandbox::new().json(&format!(
        "simulate '{}' --processors 2040 --set sites=170 {brokers}",
        public("traces/LCG.swf.gz")
    ));
    assert!(
        lcg.len() == 7
            && lcg.iter().all(|row| row["done"] == 187_520 && number(row, "mean_wait") > 100.0)
    );
    let [trace, sites, outages] = ["KTH-SP2.swf", "metacentrum-sites.csv", "metacentrum.failures"]
        .map(|name| public(&format!("traces/{name}")));
    let rows = Sandbox::new().json(&format!(
        "simulate '{trace}' --sites '{sites}' --outages '{outages}' {brokers} easy conservative"
    ));
    assert!(rows.len() == 9 && rows.iter().all(|row| number(row, "cpu_wasted") > 0.0));
}

const TWO_JOBS: &str = "; MaxProcs: 2\n\
    1 0 0 100 1 -1 -1 1 100 -1 1 1 1 1 1 1 -1 -1\n\
    2 10000 0 100 1 -1 -1 1 100 -1 1 1 1 1 1 1 -1 -1\n";

#[test]
fn a_recorded_outage_moves_with_the_arrivals() {
    let sandbox = Sandbox::new();
    sandbox.write("two.swf", TWO_JOBS);
    sandbox.write("outages.txt", "10000 0 500\n");
    for load in ["", "--set load=0.1"] {
        let line =
            format!("simulate two.swf --outages outages.txt {load} --set estimates=exact -a easy");
        assert_eq!(number(&sandbox.json(&line)[0], "mean_wait"), 250.0);
    }
}

#[test]
fn a_partition_goes_to_the_site_of_its_name_before_that_of_its_number() {
    let sandbox = Sandbox::new();
    sandbox.write("two.swf", TWO_JOBS.replacen("1 -1 -1\n", "2 -1 -1\n", 1));
    sandbox.write("sites.csv", "name,processors,speed\n2,1,1\n1,1,2\n");
    let rows = sandbox.json("simulate two.swf --sites sites.csv -a independent");
    assert_eq!(number(&rows[0], "makespan"), 10050.0);
}

#[test]
fn scenarios_that_share_a_trace_keep_their_own_sites() {
    let sandbox = Sandbox::with_experiment(
        "study = 'grid'\nalgorithms = ['easy']\n\
         [[scenarios]]\ntrace = 'two.swf'\nprocessors = [1, 2]\nload = [0.1, 0.2]",
    );
    sandbox
        .write("two.swf", TWO_JOBS.replace("2 10000 0 100 1 -1 -1 1", "2 10000 0 100 2 -1 -1 2"));
    sandbox.ok("run sweep.toml --out out");
    let jobs: Vec<f64> = sandbox.runs("out").iter().map(|row| number(row, "jobs")).collect();
    assert_eq!(jobs, [1.0, 1.0, 2.0, 2.0]);
}

#[test]
fn overruns_are_counted_when_cut_and_kept_on_request() {
    let sandbox = with_trace(TRACE);
    let printed = sandbox.ok("simulate trace -a fcfs").stderr;
    assert!(printed.contains("3 jobs in the Standard Workload Format, for 4"), "{printed}");
    assert!(printed.contains("1 job cut at the estimate, which took 12.9% of the"), "{printed}");
    assert_eq!(result(&sandbox, "-a fcfs --overruns keep")["cpu_used"], 464.0);
    assert_eq!(result(&sandbox, "-a fcfs")["timed_out"], 1.0);
    assert_eq!(result(&sandbox, "-a fcfs --overruns keep")["timed_out"], 0.0);
}

#[test]
fn a_kept_overrun_is_hidden_from_the_policy() {
    // The third job seems to end before the second can start, and so delays it by 80 seconds.
    let sandbox = with_trace("submit,run,width,estimate\n0,20,1,20\n0,10,2,10\n0,100,1,1\n");
    let flags = "-a easy --processors 2 --overruns keep";
    assert_eq!(result(&sandbox, flags)["makespan"], 110.0);
    assert_eq!(result(&sandbox, &format!("{flags} --estimates exact"))["makespan"], 130.0);
}

#[test]
fn f1_gives_one_schedule_wherever_the_clock_starts() {
    let waits = [0, 10_000_000].map(|start| {
        let jobs = format!("{start},100,1\n{},50,1\n{},5,1\n", start + 1, start + 50);
        let sandbox = with_trace(format!("submit,run,width\n{jobs}"));
        result(&sandbox, "-a 'fcfs(order=f1)' --processors 1")["mean_wait"].clone()
    });
    assert_eq!(waits, [(99.0 + 100.0) / 3.0; 2]);
}

#[test]
fn a_trace_gives_only_the_windows_that_fit_in_it() {
    let sandbox = Sandbox::with_experiment(
        "study = 'grid'\ninstances = 50\nalgorithms = ['fcfs']\n\
         [[scenarios]]\ntrace = 'trace'\nwindow = 3\nprocessors = 1",
    );
    // Each job's run time is a bit of its own, so a window's work shows which jobs it has.
    let job = |bit: u32| format!("{bit} {bit} 0 {} 1{}\n", 1 << bit, " -1".repeat(13));
    sandbox.write("trace", (0..14).map(job).collect::<String>());
    assert!(sandbox.ok("run sweep.toml --out out").stderr.contains("4 of the 50"));
    let works = sandbox.runs("out").into_iter().map(|row| number(&row, "cpu_used") as u32);
    assert_eq!(works.fold(0, |jobs, work| jobs | work).count_ones(), 12);
}

#[test]
#[ignore = "needs the public data"]
fn public_sacct_log_is_read_whole() {
    let trace = public("traces/xdmod-phillips.sacct");
    let row = &Sandbox::new().json(&format!("simulate '{trace}' --processors 1024 -a easy"))[0];
    let found = ["jobs", "dropped", "cpu_used"].map(|metric| number(row, metric));
    assert_eq!(found, [4024.0, 261.0, 42_363_094.0]);
}
