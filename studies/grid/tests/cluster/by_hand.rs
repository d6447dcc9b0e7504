//! Each rule of the cluster and of `slurm`, on a few jobs.

use gridsweep_grid::Fate;

use super::{Case, run};

const ONE_NODE: &str = "NodeName=n CPUs=4 RealMemory=1000 Gres=gpu:2";
const TWO_NODES: &str = "NodeName=n[1-2] CPUs=4 RealMemory=1000";
const POLICIES: [&str; 5] = ["slurm", "fcfs", "easy", "hybrid", "fair-share"];

#[test]
fn a_job_waits_for_memory_and_for_gpus_as_it_does_for_cpus() {
    for need in ["mem=600", "gpus=2"] {
        let case = Case::new(ONE_NODE, &[&format!("0 10 1 {need}"), &format!("1 10 1 {need}")]);
        for policy in POLICIES {
            assert_eq!(case.starts(policy), [0, 10], "{policy} with {need}");
        }
    }
    let conf = format!("{ONE_NODE}\nSelectTypeParameters=CR_Core");
    assert_eq!(Case::new(&conf, &["0 10 1 mem=600", "1 10 1 mem=600"]).starts("slurm"), [0, 1]);
}

#[test]
fn a_job_spreads_over_nodes_only_if_the_log_shows_that_it_may() {
    let starts = |last: &str| Case::new(TWO_NODES, &["0 10 3", "0 20 3", last]).starts("easy")[2];
    assert_eq!(starts("1 5 2"), 10);
    assert_eq!(starts("1 5 2 given_nodes=2"), 1);
    assert_eq!(starts("1 5 2 line=-J x -n 2 job.sh"), 1);
    assert_eq!(starts("1 5 2 line=-n2 --nodes=1 job.sh"), 10);
    assert_eq!(starts("1 5 2 line=job.sh -n 2"), 10);
}

#[test]
fn an_exclusive_job_has_its_node_to_itself() {
    for exclusive in ["1 10 1 given=4", "1 10 1 line=--exclusive job.sh"] {
        let case = Case::new(ONE_NODE, &["0 10 1", exclusive, "12 10 1"]);
        assert_eq!(case.starts("slurm"), [0, 10, 20]);
    }
    // This job was only given a whole core.
    assert_eq!(Case::new(ONE_NODE, &["0 10 1", "1 10 1 given=2"]).starts("slurm"), [0, 1]);
}

#[test]
fn a_job_takes_the_fullest_node_of_the_lowest_weight_that_has_its_features() {
    let conf = "NodeName=a[1-2] CPUs=8 Weight=5\nNodeName=b CPUs=16 Features=big,fast\n\
                NodeName=c CPUs=4 Weight=5 Features=old";
    let jobs = ["0 9 16", "1 9 3", "2 9 1", "3 9 1 needs=old|big", "4 9 8 nodes=2"];
    let expected: [&[u32]; 5] = [&[2], &[3], &[3], &[2], &[0, 1]];
    assert_eq!(Case::new(conf, &jobs).nodes("easy"), expected);
}

#[test]
fn a_cancelled_job_holds_up_the_queue_until_it_is_cancelled() {
    let case = Case::new(ONE_NODE, &["0 100 2", "1 500 4 cancel=40", "2 500 2"]);
    for policy in ["slurm", "fcfs", "easy"] {
        assert_eq!(case.starts(policy), [0, -1, 40], "{policy}");
    }
    // Where it can start, it runs until it is cancelled.
    let instance = Case::new(ONE_NODE, &["0 500 4 cancel=40", "2 5 2"]).instance();
    let schedule = run("slurm", instance.world());
    assert_eq!(schedule.fates, [Fate::Cancelled, Fate::Done]);
    assert_eq!(schedule.attempts[1].start, 40);
}

#[test]
fn a_throttled_task_starts_when_the_simulation_ends_an_earlier_one() {
    // The log's tasks began 100 s late. The throttle is in the command, or shows in `Eligible`.
    for line in ["--array=1-3%2 job.sh", "job.sh"] {
        let task = |settings| format!("0 10 1 {settings} line={line}");
        let tasks = ["task=7_1 start=100", "task=7_2 start=100", "task=7_3 start=111 eligible=111"];
        let case = Case::new(ONE_NODE, &tasks.map(task).each_ref().map(String::as_str));
        for policy in POLICIES {
            assert_eq!(case.starts(policy), [0, 0, 10], "{policy}");
        }
        assert_eq!(run("slurm", case.instance().world()).held_until, [(2, 10)]);
    }
}

#[test]
fn slurm_reserves_whole_nodes_where_easy_reserves_cpus() {
    let case = Case::new(ONE_NODE, &["0 100 2", "1 100 3", "2 500 1", "3 50 1"]);
    assert_eq!(case.starts("easy"), [0, 100, 2, 3]);
    assert_eq!(case.starts("slurm"), [0, 100, 100, 3]);
    assert_eq!(case.starts("slurm(bf_window=1)"), [0, 100, 2, 3]);
    assert_eq!(case.starts("slurm(bf_interval=30)"), [0, 100, 100, 30]);
    for without_backfill in
        ["SchedulerType=sched/builtin", "bf_max_job_test=2", "bf_max_job_user=2"]
    {
        assert_eq!(case.starts(&format!("slurm({without_backfill})")), [0, 100, 100, 200]);
    }
}

#[test]
fn easy_lets_no_job_take_the_memory_that_the_head_waits_for() {
    let starts =
        |last| Case::new(ONE_NODE, &["0 100 1 mem=500", "1 9 1 mem=700", last]).starts("easy");
    assert_eq!(starts("2 500 1 mem=300"), [0, 100, 2]);
    assert_eq!(starts("2 500 1 mem=301"), [0, 100, 109]);
}

#[test]
fn an_arrival_waits_for_the_delay_after_the_last_main_pass() {
    let case = Case::new(ONE_NODE, &["0 100 1", "1 100 1", "9 100 1"]);
    assert_eq!(case.starts("slurm(batch_sched_delay=3, bf_interval=-1)"), [0, 3, 9]);
}

#[test]
fn each_factor_and_the_tiers_can_put_a_later_job_first() {
    let conf = format!(
        "{ONE_NODE}\nPartitionName=a Nodes=n Default=YES\n\
         PartitionName=b Nodes=n PriorityJobFactor=9"
    );
    let jobs = ["0 400 4", "1 10 3", "2 10 4 gpus=1 user=bob partition=b qos=high"];
    let case = Case::new(&conf, &jobs)
        .file("qos_file", "Name|Priority\nnormal|0\nhigh|5")
        .file("accounts_file", "Account - lab\nParent - lab\nUser - ann\nUser - bob:Priority=3");
    assert_eq!(case.starts("slurm(PriorityWeightAge=100000)"), [0, 400, 410]);
    assert_eq!(
        case.starts("slurm(PriorityWeightJobSize=99, PriorityFavorSmall=yes)"),
        [0, 400, 410]
    );
    assert_eq!(
        case.starts("slurm(PriorityWeightQOS=99, PriorityType=priority/basic)"),
        [0, 400, 410]
    );
    for setting in
        ["Fairshare=99", "JobSize=99", "Partition=99", "QOS=99", "Assoc=99", "TRES='gres/gpu=99'"]
    {
        assert_eq!(
            case.starts(&format!("slurm(PriorityWeight{setting})")),
            [0, 410, 400],
            "{setting}"
        );
    }
    assert_eq!(case.starts("slurm(PriorityTier='b=2')"), [0, 410, 400]);
}

#[test]
fn usage_is_billed_by_the_weights_and_decays() {
    // Ann has used more CPUs, and earlier. Bob has used the GPUs.
    let jobs = [
        "0 1000 4",
        "1000 1000 1 gpus=2 user=bob",
        "1990 400 4 user=cy",
        "1991 9 4",
        "1992 9 4 user=bob",
    ];
    let case = Case::new(&format!("{ONE_NODE}\nPriorityWeightFairshare=1000"), &jobs);
    let is_bob_first = |policy: &str| case.starts(policy)[4] < case.starts(policy)[3];
    assert!(is_bob_first("slurm"));
    assert!(!is_bob_first("slurm(TRESBillingWeights='cpu=1,gres/gpu=2')"));
    assert!(is_bob_first("slurm(TRESBillingWeights='cpu=1,gres/gpu=1.9', PriorityFlags=MAX_TRES)"));
    assert!(!is_bob_first("slurm(PriorityDecayHalfLife=5)"));
}

#[test]
fn limits_hold_jobs_back_without_holding_up_others() {
    let jobs = ["0 10 2", "1 10 2", "2 10 2 user=bob", "3 10 2 user=cy account=far"];
    let case = |dump: &str, qos: &str| {
        let accounts = format!(
            "Account - top{dump}\nParent - top\nAccount - lab\nParent - lab\nUser - ann\nUser - bob"
        );
        Case::new("NodeName=n[1-4] CPUs=2\nPartitionName=p Nodes=ALL QOS=part", &jobs)
            .file("accounts_file", &accounts)
            .file("qos_file", &format!("Name|Priority|GrpTRES|MaxJobsPU|MaxTRESPA\n{qos}"))
    };
    let starts = |dump, qos| case(dump, qos).starts("slurm");
    assert_eq!(starts(":GrpTRES=cpu=4", ""), [0, 1, 10, 3]);
    assert_eq!(starts(":GrpTRES=node=1", ""), [0, 10, 20, 3]);
    assert_eq!(starts(":MaxJobs=1", ""), [0, 10, 2, 3]);
    assert_eq!(starts("", "normal|0|cpu=6||"), [0, 1, 2, 10]);
    assert_eq!(starts("", "normal|0|||cpu=4"), [0, 1, 10, 3]);
    // A QOS's limit replaces an association's, and that of the partition's QOS replaces both.
    assert_eq!(starts(":MaxJobs=1", "normal|0||2|"), [0, 1, 2, 3]);
    assert_eq!(starts("", "normal|0||2|\npart|0||1|"), [0, 10, 2, 3]);
    let case = case(":MaxJobs=1", "");
    assert_eq!(case.starts("slurm(AccountingStorageEnforce=associations)"), [0, 1, 2, 3]);
    assert_eq!(case.starts("slurm(assoc_limit_stop=true, bf_interval=-1)"), [0, 10, 10, 10]);
}

#[test]
fn a_job_that_no_waiting_could_start_is_rejected() {
    let conf = format!("{ONE_NODE}\nPartitionName=p Nodes=n MaxTime=1");
    let jobs =
        ["0 61 1", "0 9 3", "0 9 1 given=4", "0 9 1 gpus=3", "0 9 1 partition=gone", "0 9 1"];
    let case = Case::new(&conf, &jobs).file("accounts_file", "Account - lab:GrpTRES=cpu=2");
    assert_eq!(case.starts("slurm"), [-1, -1, -1, -1, -1, 0]);
    let notes = case.notes();
    for note in ["2 jobs past a limit on one job", "1 job too large", "1 job in partitions that"] {
        assert!(notes.contains(note), "{notes}");
    }
    assert!(notes.contains("whose limit is 60 s"), "{notes}");
    let wide = Case::new(&conf, &jobs[1..]).file("accounts_file", "Account - lab:GrpTRES=cpu=2");
    assert!(wide.notes().contains("whose limit is 2 CPUs"), "{}", wide.notes());
}

#[test]
fn a_window_starts_with_the_running_jobs_the_queue_and_the_usage_of_the_log() {
    let jobs = [
        "0 50 4 user=bob",
        "1 200 4 start=60 on=n2",
        "2 100 4 start=260 user=cy needs=b",
        "100 10 4 start=370 needs=b",
        "100 10 4 start=380 needs=b user=bob",
        "100 10 4 start=360 needs=b user=di",
    ];
    let conf = "NodeName=n1 CPUs=4\nNodeName=n2 CPUs=4 Features=b\nPriorityWeightFairshare=100";
    let case = Case::new(conf, &jobs).key("window", 3);
    let mut windows = (0..2).map(|index| case.read(index).unwrap().0);
    let second = windows.find(|instance| instance.world().jobs[0].submit == 1).unwrap();
    let schedule = run("slurm", second.world());
    let starts: Vec<_> = schedule.attempts.iter().map(|it| (it.job, it.start)).collect();
    // The users with no usage go first. Bob's 200 CPU-seconds are more than Ann's 160 by then.
    assert_eq!(starts, [(0, 60), (1, 260), (4, 360), (2, 370), (3, 380)]);
    assert_eq!(schedule.placements[0].node, 1);
}

#[test]
fn node_scale_changes_the_nodes_that_it_names() {
    let conf = "NodeName=c[1-8] CPUs=1\nNodeName=g[1-2] CPUs=100 Features=fast\n\
                PartitionName=all Nodes=ALL\nPartitionName=gpu Nodes=g[1-2]";
    let cpus = |scale: &str| {
        Case::new(conf, &["0 9 1"]).key("node_scale", scale).instance().world().sites[0].processors
    };
    assert_eq!(["1.5", "0.5", "c=1.25", "c:0.5, g:2"].map(cpus), [312, 104, 210, 404]);
    assert_eq!(["g=2", "g[1-2]=2", "gpu=2", "fast=2"].map(cpus), [408; 4]);
    let error = Case::new(conf, &["0 9 1"]).key("node_scale", "gup=2").error();
    assert!(error.contains("unknown kind of node `gup`; did you mean `gpu`?"), "{error}");
}

#[test]
fn max_time_lowers_estimates_and_cuts_the_jobs_that_run_for_longer() {
    for limit in ["120", "2:00", "0:02:00"] {
        let case =
            Case::new(ONE_NODE, &["0 60 1 limit=900", "0 500 1", "0 9 1"]).key("max_time", limit);
        let jobs = case.instance().world().jobs.clone();
        let times: Vec<_> = jobs.iter().map(|job| (job.run, job.estimate)).collect();
        assert_eq!(times, [(60, 120), (120, 120), (9, 9)]);
    }
}
