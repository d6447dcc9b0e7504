//! A cluster with nodes, and what its jobs need of it, as tables.
//!
//! The cluster is given as its definitions, so that it is checked and made as one from files is.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::sync::Arc;

use gridsweep_core::tables::{MAX_EXACT, Table, Tables};
use gridsweep_core::{Choice, Result, find_named, require};

use super::ANY_TIME;
use crate::cluster::{
    Amounts, ClassNames, Cluster, Definition, Demand, Needs, PastUse, Place, Share, Subject,
    Throttle, Tres, Underway,
};
use crate::engine::check_opening;
use crate::world::{MAX_JOBS, MAX_PROCESSORS};
use crate::{ClusterJobs, Time, World};

pub const TABLES: [&str; 6] =
    ["cluster", "classes", "needs", "underway", "underway_shares", "past"];
const CLASS_COLUMNS: [&str; 6] = ["class", "user", "account", "partition", "qos", "constraint"];
const NEEDS_COLUMNS: [&str; 11] = [
    "class",
    "nodes",
    "task_cpus",
    "memory_per_node",
    "memory_per_cpu",
    "gpus_per_node",
    "is_exclusive",
    "is_scored",
    "array",
    "throttle",
    "cancel",
];
const PAST_AMOUNTS: [&str; 4] = ["cpus", "memory", "gpus", "nodes"];
/// The `cancel` of a job that its user does not cancel.
const NOT_CANCELLED: Time = -1;

pub fn of(jobs: &ClusterJobs) -> Vec<Table> {
    let classes = || jobs.cluster.classes.iter().map(|class| &class.names);
    let classes = Table::new("classes")
        .with_wholes("class", 0..jobs.cluster.classes.len() as i64)
        .with_text("user", classes().map(|names| &names.user))
        .with_text("account", classes().map(|names| &names.account))
        .with_text("partition", classes().map(|names| &names.partition))
        .with_text("qos", classes().map(|names| &names.qos))
        .with_text("constraint", classes().map(|names| &names.constraint));
    let needs = || jobs.needs.iter();
    let needs = Table::new("needs")
        .with_wholes("class", needs().map(|it| it.class))
        .with_wholes("nodes", needs().map(|it| it.demand.nodes))
        .with_wholes("task_cpus", needs().map(|it| it.demand.task_cpus))
        .with_wholes("memory_per_node", needs().map(|it| it.demand.memory_per_node))
        .with_wholes("memory_per_cpu", needs().map(|it| it.demand.memory_per_cpu))
        .with_wholes("gpus_per_node", needs().map(|it| it.demand.gpus_per_node))
        .with_wholes("is_exclusive", needs().map(|it| it.demand.is_exclusive))
        .with_wholes("is_scored", needs().map(|it| it.is_scored))
        .with_wholes("array", needs().map(|it| it.throttle.map_or(0, |it| it.array)))
        .with_wholes("throttle", needs().map(|it| it.throttle.map_or(0, |it| it.most.get())))
        .with_wholes("cancel", needs().map(|it| it.cancel.unwrap_or(NOT_CANCELLED)));
    let underway =
        Table::new("underway").with_wholes("start", jobs.underway.iter().map(|it| it.start));
    let shares = jobs.underway.iter().zip(0..);
    let shares = shares.flat_map(|(it, job)| it.shares.iter().map(move |&share| (job, share)));
    let mut past = Table::new("past")
        .with_wholes("class", jobs.past().iter().map(|it| it.class))
        .with_wholes("start", jobs.past().iter().map(|it| it.start))
        .with_wholes("end", jobs.past().iter().map(|it| it.end));
    for (name, tres) in PAST_AMOUNTS.into_iter().zip(Tres::OF_NODES) {
        past = past.with_numbers(name, jobs.past().iter().map(|it| it.amounts[tres]));
    }
    let definitions = of_definitions(&jobs.cluster.definitions);
    vec![definitions, classes, needs, underway, shares_table("underway_shares", shares), past]
}

/// A row for each definition, with its name as the value, and then a row for each of its settings.
fn of_definitions(definitions: &[Definition]) -> Table {
    let mut rows: Vec<[&str; 3]> = Vec::new();
    for Definition { subject, name, settings, .. } in definitions {
        rows.push([subject.word(), "", name]);
        rows.extend(settings.iter().map(|(key, value)| [subject.word(), key, value]));
    }
    Table::new("cluster")
        .with_text("subject", rows.iter().map(|row| row[0]))
        .with_text("key", rows.iter().map(|row| row[1]))
        .with_text("value", rows.iter().map(|row| row[2]))
}

/// The CPUs that each job has on each of its nodes.
pub fn shares_table(name: &str, shares: impl Iterator<Item = (u32, Share)> + Clone) -> Table {
    Table::new(name)
        .with_wholes("job", shares.clone().map(|(job, _)| job))
        .with_wholes("node", shares.clone().map(|(_, share)| share.node))
        .with_wholes("cpus", shares.map(|(_, share)| share.cpus))
}

pub fn read_shares(
    table: Option<&Table>,
    jobs: usize,
    nodes: usize,
) -> Result<BTreeMap<u32, Vec<Share>>> {
    let mut by_job: BTreeMap<u32, Vec<Share>> = BTreeMap::new();
    let Some(table) = table else { return Ok(by_job) };
    let table = table.checked(0..=jobs.saturating_mul(nodes), &["job", "node", "cpus"])?;
    let nodes = table.wholes("node", 0..=nodes as i64 - 1)?;
    let cpus = table.wholes("cpus", 1..=MAX_PROCESSORS.into())?;
    for (row, job) in table.wholes("job", 0..=jobs as i64 - 1)?.into_iter().enumerate() {
        let share = Share { node: nodes[row] as u32, cpus: cpus[row] as u32 };
        by_job.entry(job as u32).or_default().push(share);
    }
    for shares in by_job.values_mut() {
        shares.sort_by_key(|share| share.node);
    }
    Ok(by_job)
}

/// Gives a world the cluster in the tables, as its one site.
pub fn read(tables: &Tables, world: &mut World, opening: Time) -> Result<()> {
    let classes = tables.get("classes")?.checked(1..=MAX_JOBS, &CLASS_COLUMNS)?;
    let texts: Vec<Vec<String>> =
        CLASS_COLUMNS[1..].iter().map(|it| classes.text(it)).collect::<Result<_>>()?;
    let class_names = |row: usize| {
        let [user, account, partition, qos, constraint] =
            [0, 1, 2, 3, 4].map(|at| texts[at][row].clone());
        ClassNames { user, account, partition, qos, constraint }
    };
    let class_names: Vec<ClassNames> = (0..classes.rows()).map(class_names).collect();
    let cluster = Cluster::new(read_definitions(tables.get("cluster")?)?, &class_names)?;
    let failures = &world.failures;
    require!(
        failures.retries == 0
            && failures.program_faults.is_none()
            && failures.outages.len() + failures.cuts.len() + failures.slow_spells.len() == 0
            && world.jobs.iter().all(|job| job.home == 0),
        "a cluster with nodes is one site, with no failures and no retries"
    );
    world.sites = [cluster.site()].into();

    let mut starts = Vec::new();
    if let Some(table) = tables.find("underway") {
        starts = table.checked(0..=world.jobs.len(), &["start"])?.wholes("start", 0..=opening)?;
    }
    let mut shares =
        read_shares(tables.find("underway_shares"), starts.len(), cluster.nodes.len())?;
    let underway =
        |(start, job)| Underway { start, shares: shares.remove(&job).unwrap_or_default() };
    world.cluster = Some(ClusterJobs {
        needs: read_needs(tables.get("needs")?, world, &cluster)?,
        opening,
        underway: starts.into_iter().zip(0..).map(underway).collect(),
        history: tables.find("past").map_or(Ok(Arc::default()), |it| read_past(it, &cluster))?,
        cluster: Arc::new(cluster),
    });
    check_opening(world).map_err(|error| error.at("`underway`"))
}

fn read_definitions(table: &Table) -> Result<Vec<Definition>> {
    let table = table.checked(1..=1 << 23, &["subject", "key", "value"])?;
    let keys = table.text("key")?;
    let values = table.text("value")?;
    let place = Place::named("`cluster`");
    let mut definitions: Vec<Definition> = Vec::new();
    for (row, subject) in table.text("subject")?.iter().enumerate() {
        let subject = find_named("subject", subject, Subject::WORDS.iter().copied());
        let subject = Subject::ALL[subject.map_err(|error| table.fault(row, error))?];
        if keys[row].is_empty() {
            let place = Place { line: row + 2, ..place.clone() };
            definitions.push(Definition::new(subject, &values[row], place));
        } else if let Some(definition) = definitions.last_mut().filter(|it| it.subject == subject) {
            definition.set(&keys[row], &values[row]);
        } else {
            return Err(table.fault(row, "a row with no `key` must first name what this is of"));
        }
    }
    Ok(definitions)
}

fn read_needs(table: &Table, world: &World, cluster: &Cluster) -> Result<Vec<Needs>> {
    let table = table.checked(world.jobs.len()..=world.jobs.len(), &NEEDS_COLUMNS)?;
    let counts = |name, least| table.wholes(name, least..=u32::MAX.into());
    let classes = table.wholes("class", 0..=cluster.classes.len() as i64 - 1)?;
    let nodes = counts("nodes", 0)?;
    let task_cpus = counts("task_cpus", 1)?;
    let memory_per_node = counts("memory_per_node", 0)?;
    let memory_per_cpu = counts("memory_per_cpu", 0)?;
    let gpus_per_node = counts("gpus_per_node", 0)?;
    let is_exclusive = table.wholes("is_exclusive", 0..=1)?;
    let is_scored = table.wholes("is_scored", 0..=1)?;
    let arrays = counts("array", 0)?;
    let throttles = counts("throttle", 0)?;
    let cancels = table.wholes("cancel", NOT_CANCELLED..=MAX_EXACT)?;
    let mut needs = Vec::new();
    for (row, job) in world.jobs.iter().enumerate() {
        let demand = Demand {
            cpus: job.width,
            nodes: nodes[row] as u32,
            task_cpus: if nodes[row] == 0 { task_cpus[row] as u32 } else { 1 },
            memory_per_node: memory_per_node[row] as u32,
            memory_per_cpu: memory_per_cpu[row] as u32,
            gpus_per_node: gpus_per_node[row] as u32,
            is_exclusive: is_exclusive[row] == 1,
        };
        if demand.nodes > job.width || !job.width.is_multiple_of(demand.task_cpus) {
            return Err(table.fault(row, "its job's width is too small for its nodes or tasks"));
        }
        let class = classes[row] as u32;
        let array = arrays[row] as u32;
        needs.push(Needs {
            demand,
            class,
            is_possible: cluster.could_hold(class, &demand),
            is_scored: is_scored[row] == 1,
            throttle: NonZeroU32::new(throttles[row] as u32).map(|most| Throttle { array, most }),
            cancel: Some(cancels[row]).filter(|&cancel| cancel != NOT_CANCELLED),
        });
    }
    Ok(needs)
}

fn read_past(table: &Table, cluster: &Cluster) -> Result<Arc<[PastUse]>> {
    let table =
        table.checked(0..=MAX_JOBS, &[&["class", "start", "end"][..], &PAST_AMOUNTS].concat())?;
    let starts = table.wholes("start", ANY_TIME)?;
    let ends = table.wholes("end", ANY_TIME)?;
    let classes = table.wholes("class", 0..=cluster.classes.len() as i64 - 1)?;
    let used = |row: usize| PastUse {
        class: classes[row] as u32,
        start: starts[row].min(ends[row]),
        end: ends[row],
        amounts: Amounts::ZERO,
    };
    let mut past: Vec<PastUse> = (0..table.rows()).map(used).collect();
    for (name, tres) in PAST_AMOUNTS.into_iter().zip(Tres::OF_NODES) {
        for (used, amount) in past.iter_mut().zip(table.numbers(name, 0.0..=1e18)?) {
            used.amounts[tres] = amount;
        }
    }
    past.sort_by_key(|used| used.end);
    Ok(past.into())
}
