//! Where a scenario's jobs come from, and the instance that each source makes before any failures.

use std::ops::Range;
use std::sync::Arc;

use gridsweep_core::family::Sketch;
use gridsweep_core::{Declaration, Draw, Error, Result, Settings, Value, keys, require};
use gridsweep_input::Remarks;

use super::keys::*;
use super::replay::{Cast, Replay};
use super::sources::FittedTrace;
use super::{cluster, windows};
use crate::cluster::{ClassNames, Cluster, Needs};
use crate::generate::{NodeWorkload, scale_load, sketched_jobs};
use crate::instance::Instance;
use crate::{ClusterJobs, Outage, Overruns, Site, Trace, World, generate_jobs};

const USUAL_LOAD: f64 = 0.7;
/// The most pairs of a generated user and a partition.
const MAX_CLASSES: usize = 1 << 20;

pub struct JobSource {
    pub kind: Kind,
    /// The sites that jobs and loads are made for. Scaling the nodes does not change them.
    pub sites: Arc<[Site]>,
    pub load: Option<f64>,
    /// The cluster that the jobs run on, with its nodes scaled.
    pub cluster: Option<Arc<Cluster>>,
}

pub enum Kind {
    Generated {
        count: usize,
        users: usize,
        on_nodes: Option<Box<NodeWorkload>>,
    },
    /// `part` is the positions of the logged jobs that windows are cut from.
    Trace {
        fitted: FittedTrace,
        part: Range<usize>,
        window: Option<usize>,
    },
}

impl JobSource {
    /// A trace's jobs, and the scenario's label.
    pub fn of_trace(
        fitted: FittedTrace,
        sites: Vec<Site>,
        cluster: Option<Cluster>,
        values: &mut Settings,
        remarks: &mut Remarks,
    ) -> Result<(Self, String)> {
        values.exclude(keys![JOB_COUNT, USERS], "on a trace (`window` takes part of one)")?;
        let trace = &fitted.trace;
        let name = values.file_name(&TRACE).unwrap_or_default();
        let window = values.get(&WINDOW);
        let logged = trace.logged_jobs();
        let (part, which) = match values.get(&SPLIT) {
            None => (0..logged, ""),
            Some(Split::Train) => (0..logged / 2, "the first half of "),
            Some(Split::Test) => (logged / 2..logged, "the second half of "),
        };
        require!(!trace.kept_of(&part).is_empty(), "there is no job to run in {which}{name}");
        if let Some(window) = window {
            let count = part.len();
            require!(window <= count, "`window` is longer than the {count} jobs of {which}{name}");
            let mut stretches = trace.too_wide.chunk_by(|earlier, later| earlier + 1 == *later);
            require!(
                stretches.all(|stretch| stretch.len() < window),
                "a `window` of {window} may hold only jobs that are wider than the sites; make it \
                 longer"
            );
        }
        values.derive(&JOB_COUNT, window.unwrap_or(trace.kept_of(&part).len()));
        let mut scaled = None;
        if let (Some(cluster), Some(replay)) = (cluster, &fitted.replay) {
            let cluster = scaled.insert(scale(&cluster, &replay.class_names, values, remarks)?);
            for note in replay.misfits(trace, cluster, values.is_given(&ACCOUNTS_FILE)) {
                remarks.note(&values.get(&TRACE).unwrap_or_default(), note);
            }
        }
        let kind = Kind::Trace { fitted, part, window };
        let source = Self { kind, sites: sites.into(), load: values.get(&LOAD), cluster: scaled };
        Ok((source, label(values, &name, keys![TRACE])))
    }

    /// Generated jobs, and the scenario's label.
    pub fn generated(
        sites: Vec<Site>,
        cluster: Option<Cluster>,
        values: &mut Settings,
        remarks: &mut Remarks,
    ) -> Result<(Self, String)> {
        values.exclude(keys![WINDOW, OVERRUNS], "without `trace`")?;
        values.imply(&LOAD, Value::Number(USUAL_LOAD));
        let count = values.get(&JOB_COUNT);
        let users = values.get(&USERS);
        let mut scaled = None;
        let mut on_nodes = None;
        if let Some(bare) = cluster {
            require!(
                users * bare.partitions.len() <= MAX_CLASSES,
                "`users` times the partitions is past the limit of {MAX_CLASSES}"
            );
            let class_names = NodeWorkload::class_names(&bare, users);
            scaled = Some(scale(&bare, &class_names, values, remarks)?);
            let workload = NodeWorkload::new(bare, users);
            on_nodes =
                Some(workload.ok_or_else(|| Error::new("no node is in a partition"))?.into());
        }
        let processors: u64 = sites.iter().map(|site| u64::from(site.processors)).sum();
        let label = label(values, &format!("{count}x{processors}"), keys![JOB_COUNT, PROCESSORS]);
        let kind = Kind::Generated { count, users, on_nodes };
        Ok((Self { kind, sites: sites.into(), load: values.get(&LOAD), cluster: scaled }, label))
    }

    /// The trace, unless the jobs are generated.
    pub fn trace(&self) -> Option<&Trace> {
        let Kind::Trace { fitted, .. } = &self.kind else { return None };
        Some(&fitted.trace)
    }

    /// An instance, with these outages as its only failures. Generated jobs come from the sketch,
    /// if there is one.
    pub fn instance(&self, draw: Draw, sketch: Option<&Sketch>, outages: Vec<Outage>) -> Instance {
        let sites = self.cluster.as_ref().map_or(self.sites.clone(), |it| [it.site()].into());
        let mut instance = Instance::of(World::new(Vec::new(), sites));
        let world = &mut instance.world;
        world.failures.outages = outages;
        let load = self.load.unwrap_or(USUAL_LOAD);
        let seed = draw.seed.named("jobs");
        match (&self.kind, sketch) {
            (_, Some(sketch)) => world.jobs = sketched_jobs(&sketch[0], &self.sites),
            (Kind::Generated { count, users, on_nodes: None }, None) => {
                world.jobs = generate_jobs(*count, *users, load, &self.sites, seed);
            }
            (Kind::Generated { count, on_nodes: Some(workload), .. }, None) => {
                let (jobs, needs) = workload.draw(*count, load, seed);
                world.jobs = jobs;
                world.cluster = Some(self.cluster_jobs(needs));
            }
            (Kind::Trace { fitted, part, window }, None) => {
                // Windows are cut from the logged jobs, so that all sites meet the same ones.
                let within = windows::window(part.len(), window.unwrap_or(part.len()), draw);
                self.cut(fitted, part.start + within.start..part.start + within.end, &mut instance);
            }
        }
        instance
    }

    fn cluster_jobs(&self, mut needs: Vec<Needs>) -> ClusterJobs {
        let cluster = self.cluster.clone().expect("jobs with needs have a cluster");
        for needs in &mut needs {
            needs.is_possible = cluster.could_hold(needs.class, &needs.demand);
        }
        ClusterJobs { cluster, needs, opening: 0, underway: Vec::new(), history: Arc::default() }
    }

    /// Fills an instance with the logged jobs at some positions.
    fn cut(&self, fitted: &FittedTrace, logged: Range<usize>, instance: &mut Instance) {
        let trace = &fitted.trace;
        let chosen = trace.kept_of(&logged);
        let unusable = trace.dropped.total() - trace.too_wide.len();
        instance.dropped = unusable + logged.len() - chosen.len();
        instance.cut = trace.cut_among(&chosen);
        instance.names = trace.names.clone();
        instance.world.failures.allows_overruns = trace.overruns == Overruns::Keep;
        let mut own = 0..chosen.len();
        if let Some(replay) = &fitted.replay {
            own = self.cast(trace, replay, chosen, instance);
        } else {
            instance.origins = trace.origins[chosen.clone()].to_vec();
            instance.world.jobs = trace.jobs[chosen].to_vec();
        }
        let World { jobs, failures, cluster, .. } = &mut instance.world;
        if let Some(load) = self.load {
            let scaled = scale_load(&mut jobs[own.clone()], load, &self.sites);
            for job in &mut jobs[own.end..] {
                job.submit = scaled(job.submit);
            }
            // Each outage's start is scaled with the submit times, so that it falls among the same
            // arrivals. Its length, like a job's, is not scaled.
            for Outage { during, .. } in &mut failures.outages {
                let start = scaled(during.start);
                *during = start..start + (during.end - during.start);
            }
        }
        for (needs, job) in cluster.iter_mut().flat_map(|it| &mut it.needs).zip(jobs) {
            needs.cancel = needs.cancel.map(|waited| job.submit + waited);
        }
    }

    /// Fills an instance with the chosen jobs and those round them, and gives where the chosen are.
    fn cast(
        &self,
        trace: &Trace,
        replay: &Replay,
        chosen: Range<usize>,
        instance: &mut Instance,
    ) -> Range<usize> {
        let cluster = self.cluster.as_ref().expect("a replay has a cluster");
        let Cast { entrants, underway, own } = replay.cast(trace, cluster, chosen);
        instance.origins = entrants.iter().map(|it| trace.origins[it.position]).collect();
        instance.dropped += entrants[own.clone()].iter().filter(|it| !it.needs.is_scored).count();
        for position in &mut instance.cut {
            *position += own.start;
        }
        instance.world.jobs = entrants.iter().map(|entrant| entrant.job).collect();
        instance.world.cluster = Some(ClusterJobs {
            opening: entrants[own.start].job.submit,
            underway,
            history: replay.history.clone(),
            ..self.cluster_jobs(entrants.iter().map(|entrant| entrant.needs).collect())
        });
        own
    }
}

/// The cluster with these classes, and with its nodes scaled as the scenario says.
fn scale(
    bare: &Cluster,
    class_names: &[ClassNames],
    values: &Settings,
    remarks: &mut Remarks,
) -> Result<Arc<Cluster>> {
    let definitions = [bare.definitions.clone(), cluster::scales(values)?].concat();
    let scaled = Cluster::new(definitions, class_names)?;
    if scaled.definitions.len() > bare.definitions.len() {
        let setting = format!("node_scale = {}", values.get(&NODE_SCALE));
        remarks.note(setting.as_ref(), format!("that makes {}", cluster::summary(&scaled)));
    }
    Ok(Arc::new(scaled))
}

/// A scenario's label. It leaves out a cluster's files if they have the names that they usually do.
fn label(values: &Settings, stem: &str, shown_in_stem: &[Declaration]) -> String {
    let usual =
        [(SLURM_CONF, "slurm.conf"), (ACCOUNTS_FILE, "accounts.cfg"), (QOS_FILE, "qos.txt")];
    let mut left_out = shown_in_stem.to_vec();
    for (key, name) in usual {
        if values.file_name(&key).as_deref() == Some(name) {
            left_out.push(key.declaration);
        }
    }
    values.label(stem, &left_out)
}
