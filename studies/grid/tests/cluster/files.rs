//! slurm.conf, sacctmgr's output and tables of nodes, as they are really written.

use super::Case;

const JOBS: [&str; 4] = [
    "0 50 8 mem=9000",
    "1 50 16 nodes=2 partition=gpu gpus=2",
    "2 50 8 needs=fast",
    "3 50 4 mem=20000",
];
const CLEAN: &str = "NodeName=c[01-02] CPUs=8 RealMemory=16384
NodeName=g[1-2] CPUs=8 RealMemory=32768 Gres=gpu:2 Features=fast
PartitionName=all Nodes=c[01-02],g[1-2] Default=YES
PartitionName=gpu Nodes=g[1-2]";

fn outcome(case: &Case) -> (Vec<i64>, Vec<Vec<u32>>) {
    (case.starts("easy"), case.nodes("easy"))
}

#[test]
fn other_ways_to_write_a_cluster_change_nothing() {
    let clean = outcome(&Case::new(CLEAN, &JOBS));
    assert_eq!(clean.0, [0, 1, 51, 51]);
    let case = Case::new(
        "# A comment\r\nCLUSTERNAME=Mine\nnodename=DEFAULT sockets=2 CoresPerSocket = 2 \\\n  \
         ThreadsPerCore=2 # Eight\nInclude /etc/slurm/%c/*.conf\nNodeName=dead State=DOWN\n\
         NodeSet=quick Feature=FAST\nPartitionName=DEFAULT Nodes=quick State=UP\n\
         PartitionName=gpu\nPARTITIONNAME=all nodes=ALL default=yes",
        &JOBS,
    );
    case.write("mine/1.conf", "NodeName=c01,c02 RealMemory=17384 MemSpecLimit=1000");
    case.write("mine/2.conf", "include deeper");
    case.write(
        "deeper",
        "NodeName=g[1,2] RealMemory=32768 Gres=\"gpu:a100:2(S:0,1)\" Feature=fast",
    );
    assert_eq!(outcome(&case), clean);
    assert_eq!(case.notes(), "");
    assert_eq!(case.read(0).unwrap().1.included.len(), 3);

    let table = "Our nodes\nName;Count;Cores;Memory;GPUs;Features;Partitions\n\n\
                 c;2;8;16 GB;;;all\ng[1-2];;8;32768;2;fast;all gpu";
    let case = Case::new("", &JOBS).without("slurm_conf").file("nodes_file", table);
    assert_eq!(outcome(&case), clean);

    let sinfo = "NODELIST NODES CPUS MEMORY GRES AVAIL_FEATURES PARTITION\n\
                 c[01-02] 2 8 16384 (null) (null) all*\ng[1-2] 2 8 32768 gpu:2 fast gpu,all*";
    assert_eq!(outcome(&case.file("nodes_file", &sinfo.replace(' ', "|"))), clean);
}

#[test]
fn a_node_with_no_memory_or_no_partition_does_not_free_the_others() {
    let jobs = ["0 9 1 mem=8000"; 3];
    let nodes = "NodeName=n[1-2] CPUs=8 RealMemory=8000\nNodeName=login CPUs=64\n";
    for members in ["n[1-2]", "ALL"] {
        let case = Case::new(&format!("{nodes}PartitionName=p Nodes={members}"), &jobs);
        assert_eq!(case.starts("slurm"), [0, 0, 9]);
        let processors = case.instance().world().sites[0].processors;
        assert_eq!(processors, if members == "ALL" { 80 } else { 16 });
    }
}

/// Three jobs of one CPU and 9 s that arrive together, and have these further columns.
fn three_alike(conf: &str, headings: &str, fields: &str) -> Case {
    let records = (1..=3).map(|id| format!("{id}|1800000000|9|1|1|{fields}\n"));
    let log =
        format!("JobID|Submit|Elapsed|NCPUS|ReqCPUS|{headings}\n{}", String::from_iter(records));
    Case::new(conf, &[]).file("trace", &log)
}

#[test]
fn gpus_and_memory_count_however_the_log_shows_them() {
    let conf = "NodeName=a CPUs=8 RealMemory=900 Gres=gpu:a100:4\n\
                NodeName=v CPUs=8 RealMemory=900 Gres=gpu:v100:4";
    for (headings, fields, starts) in [
        ("ReqTRES", "cpu=1,gres/gpu:a100=4", [0, 9, 18]),
        ("ReqTRES|AllocTRES", "cpu=1,mem=1M|cpu=1,mem=1M,gres/gpu=4", [0, 0, 9]),
        ("ReqGRES", "gpu:a100:4", [0, 9, 18]),
        ("SubmitLine", "sbatch --gres=gpu:4 a.sh", [0, 0, 9]),
        ("SubmitLine", "sbatch -G v100:2 a.sh", [0, 0, 9]),
        ("ReqMem", "0n", [0, 0, 9]),
    ] {
        let case = three_alike(conf, headings, fields);
        assert_eq!(case.starts("slurm"), starts, "{fields}");
        assert_eq!(case.notes().contains("no job asks for any"), headings == "ReqMem");
    }
}

#[test]
fn a_constraint_that_runs_into_other_text_is_refused() {
    let conf = "NodeName=n CPUs=1 Features=x";
    let error = three_alike(conf, "Constraints|SubmitLine", "x|y|sbatch a.sh").error();
    assert!(error.contains("line 2: `constraints` cannot be told from the free text"), "{error}");
    let without = three_alike(conf, "JobName|Constraints", "a|b|");
    assert_eq!(without.starts("slurm"), [0, 9, 18]);
}

#[test]
fn the_parts_of_a_heterogeneous_job_keep_their_partitions() {
    let conf = "NodeName=c CPUs=32\nNodeName=g CPUs=4 Gres=gpu:2\n\
                PartitionName=p Nodes=c\nPartitionName=g Nodes=g AllowAccounts=arts MinNodes=1";
    let parts = ["0 9 32 task=5+0 partition=p", "0 9 2 task=5+1 partition=g gpus=2 line=-w g a.sh"];
    let case = Case::new(conf, &parts);
    assert_eq!(case.starts("slurm"), [0, 0]);
    let left_out =
        ["AllowAccounts", "--nodelist (1 job)", "starting heterogeneous parts together (1 job)"];
    assert_eq!(case.read(0).unwrap().1.unmodelled, left_out);
}

#[test]
fn every_setting_that_is_not_modelled_is_named() {
    let conf = "PreemptType=preempt/qos\nPreemptMode=OFF\nAccountingStoragePass=secret\n\
                SomeLaterSetting=1\nPriorityFlags=MAX_TRES,NO_FAIR_TREE\n\
                TopologyPlugin=topology/none\n\
                SchedulerParameters=bf_continue,bf_busy_nodes\n\
                SelectTypeParameters=CR_Core,CR_LLN\n\
                NodeName=n CPUs=4 Gres=mps:100 TmpDisk=5\n\
                PartitionName=p Nodes=n OverSubscribe=FORCE:2 Hidden=YES QOS=gone";
    let case = Case::new(conf, &["0 9 1"])
        .file(
            "accounts_file",
            "Account - 'lab':Description='A: b':GrpTRESMins=cpu=9:GrpTRES=license/x=1",
        )
        .file(
            "qos_file",
            "Name|Priority|GraceTime|Preempt|Flags\nnormal|0|00:00:00|low|NoReserve,DenyOnLimit",
        );
    let notes = case.notes();
    let named: Vec<&str> =
        notes.lines().filter_map(|it| Some(it.split_once("not modelled: ")?.1)).collect();
    let expected = [
        "PreemptType, SomeLaterSetting, PriorityFlags=NO_FAIR_TREE, \
         SchedulerParameters=bf_busy_nodes, SelectTypeParameters=CR_LLN, Gres=mps, \
         OverSubscribe, QOS=gone (which no --qos file has)",
        "Preempt, Flags=NoReserve",
        "GrpTRESMins, GrpTRES=license/x",
    ];
    assert_eq!(named, expected);
    assert!(!format!("{:?}", case.instance()).contains("secret"));
}

#[test]
fn the_qos_may_be_in_aligned_columns() {
    let aligned = "      Name   Priority MaxJobsPU \n---------- ---------- --------- \n\
                   \x20   normal          0         1 ";
    let case = Case::new(CLEAN, &["0 9 1", "0 9 1"]);
    assert_eq!(case.file("qos_file", aligned).starts("slurm"), [0, 9]);
}

#[test]
fn a_fault_is_named_with_its_line() {
    for (key, text, cause) in [
        (
            "slurm_conf",
            "NodeName=n CPUs=many",
            "line 1: CPUs is `many`, which is not a whole number",
        ),
        (
            "slurm_conf",
            "\nNodeName=n[1-",
            "line 2: NodeName is `n[1-`, which is not a list of hosts",
        ),
        ("slurm_conf", "NodeName=n\nNodeName=n", "line 2: the node `n` is defined twice"),
        (
            "slurm_conf",
            "NodeName=n\nPartitionName=p Nodes=m",
            "line 2: Nodes is `m`, and no NodeName is `m`",
        ),
        (
            "slurm_conf",
            "NodeName=n\nPriorityMaxAge=soon",
            "line 2: PriorityMaxAge is `soon`, which is not a time",
        ),
        ("slurm_conf", "NodeName=n CPUs 4", "line 1: expected Key=Value at `CPUs 4`"),
        ("slurm_conf", "Include slurm_conf", "line 1: a file includes itself"),
        ("slurm_conf", "Include /dev/zero", "line 1: the included file /dev/zero is missing"),
        ("slurm_conf", "ClusterName=x", "it has no NodeName line"),
        ("accounts_file", "add account name=a", "line 1: `add account name=a` does not start as"),
        (
            "accounts_file",
            "Parent - 'x'\nUser - 'u'",
            "line 2: its parent `x` is not defined above it",
        ),
        ("qos_file", "Name|Priority\nhigh|1|2", "line 2: it has 3 fields, and the heading has 2"),
        (
            "qos_file",
            "  Name Priority\n------ --------\nsuppo+        1",
            "line 3: `suppo+` is cut short",
        ),
    ] {
        let error = Case::new(CLEAN, &JOBS).file(key, text).error();
        assert!(error.contains(&format!("{key}: {cause}")), "{error}");
    }
}

#[test]
fn a_table_of_jobs_may_ask_for_memory_and_gpus() {
    let jobs = "submit,run,width,memory,gpus,partition\n0,9,1,100,2,gpu\n0,9,1,100,2,gpu\n\
                0,9,1,100,1,gpu\n0,9,32,0,,";
    assert_eq!(Case::new(CLEAN, &JOBS).file("trace", jobs).starts("fcfs"), [0, 0, 9, 18]);
}
