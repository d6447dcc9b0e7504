//! Random clusters and logs, on which the policies must agree with their twins.

use gridsweep_core::{Call, Rng, Seed, SimdLevel};
use gridsweep_grid::{registry, textbook};

use super::{Case, run, run_policy, through_tables};

fn one_of<'a>(choices: &[&'a str], rng: &mut Rng) -> &'a str {
    choices[rng.below(choices.len())]
}

/// A busy cluster with every kind of job. One in four has more nodes than a block of bits holds.
fn random_case(seed: u64) -> Case {
    let rng = &mut Seed(seed).rng();
    let small = if seed.is_multiple_of(4) { 280 } else { 1 + rng.below(6) };
    let conf = format!(
        "NodeName=a[1-{small}] CPUs=4 RealMemory=1000\n\
         NodeName=b[1-3] CPUs=12 RealMemory=4000 Gres=gpu:2 Features=big Weight={}\n\
         PartitionName=all Nodes=ALL Default=YES\nPartitionName=big Nodes=b[1-3] PriorityTier={}\n\
         PriorityWeightFairshare=900 PriorityWeightAge=500 PriorityWeightJobSize=300\n\
         PriorityCalcPeriod=1 PriorityMaxAge=20 PriorityDecayHalfLife=10",
        1 + rng.below(2),
        1 + rng.below(2),
    );
    let mut submit = 0;
    let mut jobs = Vec::new();
    for _ in 0..80 {
        submit += rng.below(12);
        let run = 1 + rng.below(200);
        let wide = 1 + rng.below(small);
        let shape = match rng.below(8) {
            0 => format!("{} nodes={wide} mem={}", 3 * wide, 300 * wide),
            1 => format!("{} given_nodes=2 mem={}", 2 * wide, 100 * wide),
            2 => "1 given=4".to_owned(),
            3 => format!("2 gpus={} partition=big", 1 + rng.below(2)),
            4 => "5 needs=big mem=2500".to_owned(),
            _ => format!("{} mem={}", 1 + rng.below(4), rng.below(900)),
        };
        let user = one_of(&["ann", "bob", "cy account=far"], rng);
        let start = submit + rng.below(100);
        let mut job = format!("{submit} {run} {shape} user={user} start={start}");
        job += &format!(" limit={}", run + rng.below(400) - rng.below(run));
        if rng.chance(0.1) {
            job += &format!(" cancel={}", start + 1);
        } else if rng.chance(0.1) {
            let task = |task| {
                format!(
                    "{job} task={}_{task} start={} line=-a 1-3%1 x",
                    jobs.len(),
                    start + task * run
                )
            };
            jobs.extend([0, 1, 2].map(task));
            continue;
        }
        jobs.push(job);
    }
    let case = Case::new(&conf, &Vec::from_iter(jobs.iter().map(String::as_str)))
        .file("accounts_file", "Account - far:GrpTRES=cpu=900,node=200:MaxJobs=3")
        .key("overruns", one_of(&["cut", "keep"], rng))
        .key("node_scale", one_of(&["1", "1", "0.7", "b=2"], rng));
    if rng.chance(0.5) { case.key("window", 40) } else { case }
}

#[test]
fn slurm_matches_its_twin() {
    for seed in 1..=24 {
        let parameters = [
            "bf_interval=7, bf_resolution=10",
            "bf_interval=30, bf_resolution=60, batch_sched_delay=3",
            "bf_interval=5, bf_window=3, bf_max_job_test=20, bf_job_part_count_reserve=6",
        ][seed as usize % 3];
        let call = format!("slurm({parameters})");
        let algorithm = registry().resolve(&Call::parse(&call).unwrap()).unwrap();
        let instance = random_case(seed).instance();
        let mut twin = textbook::slurm(&algorithm.parameters).unwrap();
        let expected = run_policy(&mut *twin, instance.world(), SimdLevel::OFF);
        let mut tuned = registry().build_named(&call).unwrap();
        for simd in SimdLevel::available() {
            assert!(run_policy(&mut *tuned, instance.world(), simd) == expected, "seed {seed}");
        }
    }
}

#[test]
fn every_policy_makes_a_valid_schedule_and_the_same_one_from_the_tables() {
    for seed in 1..=12 {
        let instance = random_case(seed).instance();
        let again = through_tables(&instance);
        for policy in [
            "slurm(bf_interval=10)",
            "fcfs(order=wfp3)",
            "easy",
            "easy(order=shortest)",
            "easy(order=unicep, predict=last-two, backfill=shortest)",
            "fair-share",
            "hybrid",
            "least-backlog",
        ] {
            assert!(
                run(policy, instance.world()) == run(policy, again.world()),
                "{policy}, {seed}"
            );
        }
    }
}

#[test]
fn jobs_that_need_only_cpus_are_scheduled_on_nodes_as_in_a_pool() {
    for seed in 1..=10 {
        let rng = &mut Seed(seed).rng();
        let job = |number| {
            let run = 1 + rng.below(90);
            format!("{},{run},{},{}", 9 * number, 1 + rng.below(20), run + rng.below(90))
        };
        let jobs: Vec<String> = (0..150).map(job).collect();
        let table = format!("submit,run,width,estimate\n{}", jobs.join("\n"));
        let on_nodes = Case::new("NodeName=n[1-5] CPUs=8", &[]).file("trace", &table);
        let pool =
            Case::new("", &[]).file("trace", &table).without("slurm_conf").key("processors", 40);
        for policy in [
            "fcfs",
            "easy",
            "easy(order=wfp3)",
            "easy(predict=last-two, backfill=shortest)",
            "slurm(batch_sched_delay=3, bf_interval=30, bf_resolution=60)",
        ] {
            assert_eq!(on_nodes.starts(policy), pool.starts(policy), "{policy}, {seed}");
        }
    }
}

#[test]
fn generated_jobs_ask_for_memory_and_gpus_and_are_the_same_at_any_scale() {
    let conf = "NodeName=c[1-8] CPUs=16 RealMemory=64000\n\
                NodeName=g[1-8] CPUs=16 RealMemory=64000 Gres=gpu:4";
    let case = || Case::new(conf, &[]).without("trace").key("job_count", 500);
    let instance = case().instance();
    assert_eq!(case().key("node_scale", 2).instance().world().jobs, instance.world().jobs);
    let tables =
        <gridsweep_grid::GridStudy as gridsweep_core::Study>::to_tables(&instance).unwrap();
    let asking = |column| {
        let amounts = tables.get("needs").unwrap().wholes(column, 0..=64_000).unwrap();
        amounts.iter().filter(|&&amount| amount > 0).count()
    };
    assert_eq!(asking("memory_per_node"), 500);
    assert!((90..160).contains(&asking("gpus_per_node")));
    assert_eq!(run("slurm", instance.world()).attempts.len(), 500);
}
