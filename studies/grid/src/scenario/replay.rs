//! A log's jobs on a cluster with nodes: what each needs, and the state that a window starts in.
//!
//! A window's own jobs are scored. Round them are the jobs that the log shows running or waiting
//! when it opens, and those that arrived while its last ones waited. They only compete with it.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use gridsweep_core::Result;
use gridsweep_input::{counted, excerpt};

use crate::cluster::{
    ClassNames, Cluster, Needs, Offer, PastUse, Resources, Share, Underway, best_fit, expand_hosts,
};
use crate::files::{Course, is_known};
use crate::world::DAY;
use crate::{Job, Time, Trace};

/// What Slurm plans with for a job that has no limit, in a partition that has none.
const NO_LIMIT: Time = 365 * DAY;

/// A window is followed by at most this many jobs, or as many as it has itself if that is more.
const LATER_JOBS: usize = 2000;

pub struct Replay {
    pub class_names: Vec<ClassNames>,
    /// One for each job of the trace. The time of a cancellation counts from the job's arrival.
    needs: Vec<Needs>,
    pub history: Arc<[PastUse]>,
    /// What does not fit between the log and the cluster.
    pub notes: Vec<String>,
}

/// One job of an instance.
pub struct Entrant {
    /// Its position in the trace.
    pub position: usize,
    pub job: Job,
    pub needs: Needs,
}

/// The jobs of an instance. Those that are underway come first.
pub struct Cast {
    pub entrants: Vec<Entrant>,
    pub underway: Vec<Underway>,
    /// Which of the entrants are the window's own.
    pub own: Range<usize>,
}

impl Replay {
    /// Works out the jobs' needs, and gives an estimate to each that has no limit of its own.
    pub fn new(trace: &mut Trace, bare: &Cluster) -> Result<Self> {
        let (mut class_names, classes) = classes_of(trace);
        let mut cluster = Cluster::new(bare.definitions.clone(), &class_names)?;
        let mut notes = Vec::new();
        // The log shows that the jobs ran, so the nodes' features must have been others then.
        let unmet = cluster.classes.iter().zip(&mut class_names).filter(|(class, names)| {
            class.nodes.is_clear() && class.partition.is_some() && !names.constraint.is_empty()
        });
        let unmet: Vec<String> = unmet.map(|(_, it)| std::mem::take(&mut it.constraint)).collect();
        if let Some(first) = unmet.first() {
            notes
                .push(format!("constraints that no node meets are ignored, as {}", excerpt(first)));
            cluster = Cluster::new(cluster.definitions, &class_names)?;
        }

        let mut needs = Vec::with_capacity(trace.jobs.len());
        let mut history = Vec::new();
        for (position, class) in classes.into_iter().enumerate() {
            let asked = trace.asked(position);
            let start = recorded_start(trace, position);
            let job = &mut trace.jobs[position];
            if asked.has_no_limit {
                let limit = cluster.partition_of(class).and_then(|partition| partition.max_time);
                job.estimate = limit.unwrap_or(NO_LIMIT).max(job.run);
            }
            let demand = asked.demand(job.width, class, &cluster);
            let (is_scored, cancel) = match asked.course {
                Course::Ran => (true, None),
                Course::Running => (false, None),
                Course::Cancelled(waited) => (true, Some(waited)),
                Course::Waiting(waited) => (false, Some(waited)),
            };
            let is_possible = cluster.could_hold(class, &demand);
            let throttle = asked.throttle;
            needs.push(Needs { demand, class, is_possible, is_scored, throttle, cancel });
            let amounts = asked.held_amounts(job.width);
            history.extend(start.map(|start| PastUse {
                class,
                start,
                end: start + job.run,
                amounts,
            }));
        }
        if cluster.nodes.iter().any(|node| node.resources.gpus > 0)
            && needs.iter().all(|needs| needs.demand.gpus_per_node == 0)
        {
            let advice = "sacct shows them only if AccountingStorageTRES has gres/gpu";
            notes.push(format!("no job asks for any of the cluster's GPUs; {advice}"));
        }
        history.sort_by_key(|past| past.end);
        Ok(Self { class_names, needs, history: history.into(), notes })
    }

    /// Notes on the jobs that the cluster, with its accounts, does not provide for.
    pub fn misfits(&self, trace: &Trace, cluster: &Cluster, has_accounts: bool) -> Vec<String> {
        let is_enforced = cluster.rules.enforces_limits;
        let classes = &cluster.classes;
        let limits: Vec<_> =
            classes.iter().map(|class| cluster.quotas(class, is_enforced).for_one_job()).collect();
        // This gives a note on the jobs that have some trouble, and what the first of them needs.
        let survey = |trouble: &str, is_troubled: &dyn Fn(&Needs, &Job) -> bool| {
            let jobs = self.needs.iter().zip(&trace.jobs).zip(&trace.origins);
            let mut troubled =
                jobs.filter(|((needs, job), _)| needs.cancel.is_none() && is_troubled(needs, job));
            let ((needs, _), origin) = troubled.next()?;
            let ClassNames { partition, account, qos, .. } = &classes[needs.class as usize].names;
            let names = [("partition", partition), ("account", account), ("QOS", qos)];
            let known = names.iter().filter(|(_, name)| !name.is_empty());
            let names: String =
                known.map(|(what, it)| format!(", {what} {}", excerpt(it))).collect();
            let jobs = counted(1 + troubled.count(), "job");
            Some((format!("{jobs} {trouble}; the first is job {}{names}", origin.id), needs))
        };
        let describe = |trouble: &str, is_troubled: &dyn Fn(&Needs, &Job) -> bool| {
            survey(trouble, is_troubled).map(|(note, _)| note)
        };
        let class = |needs: &Needs| &classes[needs.class as usize];
        let limit = |needs: &Needs| limits[needs.class as usize];
        let past_a_limit =
            survey("past a limit on one job, and so rejected by `slurm`", &|needs, job| {
                needs.is_possible && !limit(needs).allows(&needs.demand, job.estimate)
            });
        let notes = [
            describe("in partitions that the cluster lacks, and so rejected", &|needs, _| {
                class(needs).partition.is_none()
            }),
            describe("too large for any nodes of the partition, and so rejected", &|needs, _| {
                class(needs).partition.is_some() && !needs.is_possible
            }),
            past_a_limit.map(|(note, first)| {
                format!("{note}, whose limit is {}", limit(first).passed_by(&first.demand))
            }),
            describe(
                "of users or accounts that the accounts lack, which get one share",
                &|it, _| has_accounts && class(it).association >= cluster.accounts.defined,
            ),
            describe("with a QOS that no --qos file has, and so without its priority", &|it, _| {
                class(it).qos.is_none() && !["", "normal"].contains(&&*class(it).names.qos)
            }),
        ];
        notes.into_iter().flatten().collect()
    }

    /// The jobs of the window that has the trace's jobs at `own`.
    pub fn cast(&self, trace: &Trace, cluster: &Cluster, own: Range<usize>) -> Cast {
        let entrant = |position: usize| {
            let mut needs = self.needs[position];
            needs.is_scored &= own.contains(&position);
            Entrant {
                position,
                job: Job { width: needs.demand.cpus, ..trace.jobs[position] },
                needs,
            }
        };
        let opening = trace.jobs[own.start].submit;
        let mut running = Vec::new();
        let mut waiting = Vec::new();
        for (position, job) in trace.jobs[..own.start].iter().enumerate() {
            let cancel = self.needs[position].cancel.map(|waited| job.submit + waited);
            match recorded_start(trace, position) {
                Some(start) if start >= opening => waiting.push(entrant(position)),
                Some(start) if start + job.run > opening => {
                    running.push((start, entrant(position)))
                }
                None if cancel > Some(opening) => waiting.push(entrant(position)),
                _ => {}
            }
        }
        running.sort_by_key(|(start, _)| *start);
        let mut entrants = Vec::new();
        let mut underway = Vec::new();
        let places = place_running(trace, cluster, &running);
        for ((start, mut entrant), shares) in running.into_iter().zip(places) {
            let Job { run, estimate, .. } = &mut entrant.job;
            let elapsed = opening - start;
            *estimate = (*estimate).max(elapsed + 1);
            if let Some(shares) = shares {
                underway.push(Underway { start, shares });
                entrants.push(entrant);
            } else {
                // A smaller cluster has no room for it, so the rest of it waits.
                *run -= elapsed;
                *estimate -= elapsed;
                waiting.push(entrant);
            }
        }
        waiting.sort_by_key(|entrant| entrant.position);
        entrants.append(&mut waiting);

        let first_own = entrants.len();
        let last_start = own.clone().filter_map(|position| recorded_start(trace, position)).max();
        let later = trace.jobs[own.end..].iter().take(own.len().max(LATER_JOBS));
        let later = later.take_while(|job| Some(job.submit) < last_start).count();
        entrants.extend((own.start..own.end + later).map(entrant));
        Cast { entrants, underway, own: first_own..first_own + own.len() }
    }
}

fn recorded_start(trace: &Trace, position: usize) -> Option<Time> {
    let wait = trace.origins[position].recorded_wait()?;
    Some(trace.jobs[position].submit + trace.asked(position).held + wait)
}

/// The names of each class, and the class of each job.
fn classes_of(trace: &Trace) -> (Vec<ClassNames>, Vec<u32>) {
    let mut class_names = Vec::new();
    let mut numbers = HashMap::new();
    let mut classes = Vec::with_capacity(trace.jobs.len());
    let known = |name: &String| if is_known(name) { name.clone() } else { String::new() };
    for (position, (job, origin)) in trace.jobs.iter().zip(&trace.origins).enumerate() {
        let asked = trace.asked(position);
        let key = [job.user, origin.account, origin.partition, asked.qos, asked.constraint];
        classes.push(*numbers.entry(key).or_insert_with(|| {
            let partition = &trace.names.partitions[origin.partition as usize];
            class_names.push(ClassNames {
                user: trace.names.users[job.user as usize].clone(),
                account: known(&trace.names.accounts[origin.account as usize]),
                partition: if trace.names_partitions() { known(partition) } else { String::new() },
                qos: trace.text(asked.qos).to_owned(),
                constraint: trace.text(asked.constraint).to_owned(),
            });
            class_names.len() as u32 - 1
        }));
    }
    (class_names, classes)
}

/// Each running job's shares: on the nodes that the log names if they have room, or else on any.
fn place_running(
    trace: &Trace,
    cluster: &Cluster,
    running: &[(Time, Entrant)],
) -> Vec<Option<Vec<Share>>> {
    let positions: HashMap<&str, usize> =
        cluster.nodes.iter().map(|it| &*it.name).zip(0..).collect();
    let mut free: Vec<Resources> = cluster.nodes.iter().map(|node| node.resources).collect();
    let mut place = |needs: &Needs, candidates: &mut dyn Iterator<Item = usize>| {
        let allowed = &cluster.classes[needs.class as usize].nodes;
        let offer = |node: usize| {
            let cpus = needs.demand.usable_cpus(free[node], cluster.nodes[node].resources);
            (cpus > 0 && allowed[node]).then_some(Offer { node: node as u32, cpus })
        };
        let offers: Vec<Offer> = candidates.filter_map(offer).collect();
        let shares = best_fit(&needs.demand, &offers, &cluster.nodes)?;
        for &Share { node, cpus } in &shares {
            free[node as usize] -= needs.demand.held(cpus, cluster.nodes[node as usize].resources);
        }
        Some(shares)
    };
    let mut places = Vec::new();
    for (_, Entrant { position, needs, .. }) in running {
        let hosts = expand_hosts(trace.text(trace.asked(*position).node_list)).unwrap_or_default();
        let mut logged: Vec<usize> =
            hosts.iter().filter_map(|host| positions.get(&**host).copied()).collect();
        logged.sort_unstable();
        logged.dedup();
        places.push(place(needs, &mut logged.into_iter()));
    }
    for ((_, entrant), shares) in running.iter().zip(&mut places) {
        if shares.is_none() {
            *shares = place(&entrant.needs, &mut (0..cluster.nodes.len()));
        }
    }
    places
}
