//! What a grid scenario's keys add up to.

mod cluster;
mod jobs;
pub(crate) mod keys;
mod replay;
mod sources;
mod windows;

use gridsweep_core::family::{Family, Sketch};
use gridsweep_core::{
    Draw, Error, Inputs, Outline, Result, Seed, Settings, Size, Variety, require,
};
use gridsweep_input::Remarks;

use self::jobs::{JobSource, Kind};
use self::keys::*;
use self::sources::Sources;
use crate::cluster::values;
use crate::failures::MAX_EVENTS;
use crate::files::{OUTAGES_REVISION, read_outages};
use crate::generate::{add_needs, job_list, span_at};
use crate::instance::Instance;
use crate::world::{DAY, check_duration, serial_time, total_processors};
use crate::{FailureRates, Outage, Time, generate_jobs};

/// A Unix time in 1985, before any grid existed. A smaller time in a file is taken to be on the
/// jobs' own clock, and not a Unix time.
const EARLIEST_EPOCH: Time = 500_000_000;
/// Whether generated jobs stay within the limits is estimated from a sample of this many.
const SAMPLE_JOBS: usize = 200;

/// A checked recipe for jobs, sites and failures.
pub struct Scenario {
    source: JobSource,
    /// How many software tags the sites have between them.
    tags: u32,
    max_time: Option<Time>,
    /// Whether no key asks what would happen if things were otherwise than a log records.
    is_as_recorded: bool,
    exact_estimates: bool,
    deadline_share: f64,
    software_share: f64,
    rates: FailureRates,
    /// The outages that were read from a file, with their times on the jobs' clock.
    outages: Vec<Outage>,
}

impl Scenario {
    pub(crate) fn new(mut values: Settings, inputs: &mut Inputs) -> Result<(Self, Outline)> {
        let mut remarks = Remarks::default();
        let Sources { sites, cluster, trace } = sources::read(&mut values, inputs, &mut remarks)?;
        let processors = total_processors(&sites.list) as usize;
        let site_count = sites.list.len();
        let (source, label) = match trace {
            Some(it) => JobSource::of_trace(it, sites.list, cluster, &mut values, &mut remarks)?,
            None => JobSource::generated(sites.list, cluster, &mut values, &mut remarks)?,
        };
        if source.cluster.is_none() {
            values.derive(&PROCESSORS, processors);
            values.derive(&SITES, site_count);
        }
        let is_what_if = |name| [LOAD.name, NODE_SCALE.name, MAX_TIME.name].contains(&name);

        let mut scenario = Self {
            source,
            tags: sites.tags,
            max_time: values.get(&MAX_TIME).as_deref().map(max_time).transpose()?.flatten(),
            is_as_recorded: !values.changed().any(|(key, _)| is_what_if(key.name)),
            exact_estimates: values.get(&ESTIMATES) == Estimates::Exact,
            deadline_share: values.get(&DEADLINE_SHARE),
            software_share: values.get(&SOFTWARE_SHARE),
            rates: FailureRates {
                fault: values.get(&FAULT_RATE),
                outage: values.get(&OUTAGE_RATE),
                link: values.get(&LINK_RATE),
                slowness: values.get(&SLOWNESS_RATE),
                repair_time: values.get(&REPAIR_TIME),
                retries: values.get(&RETRIES) as u32,
            },
            outages: Vec::new(),
        };
        if scenario.source.cluster.is_some() {
            scenario.rates.retries = 0;
        }
        scenario.check_limits()?;
        if let Some(path) = values.get(&OUTAGES_FILE) {
            scenario.outages = read_outages(&path, &scenario.source.sites)?;
            remarks.revise(OUTAGES_REVISION);
            if !scenario.align_outages() {
                let cause = "its outages are of another time than the jobs";
                remarks.note(&path, format!("{cause}, so the first is moved to the first submit"));
            }
        }

        let size = Size::new(values.get(&JOB_COUNT), site_count);
        let mut outline = Outline::new(label, values, scenario.variety(), size);

        if let Kind::Trace { part, window: Some(length), .. } = &scenario.source.kind {
            outline.most_instances = Some((part.len() / length) as u64);
        }
        remarks.put_in(&mut outline);
        Ok((scenario, outline))
    }

    pub(crate) fn has_nodes(&self) -> bool {
        self.source.cluster.is_some()
    }

    fn has_needs(&self) -> bool {
        self.deadline_share + self.software_share > 0.0
    }

    fn variety(&self) -> Variety {
        let is_whole_trace = matches!(self.source.kind, Kind::Trace { window: None, .. });
        let is_plain = self.rates.is_zero() && !self.has_needs();
        if is_whole_trace && is_plain { Variety::Fixed } else { Variety::Random }
    }

    pub(crate) fn family(&self) -> Option<Family> {
        let Kind::Generated { count, users, on_nodes: None } = self.source.kind else {
            return None;
        };
        Some(Family::Lists(vec![job_list(count, users, &self.source.sites)]))
    }

    /// An instance. Generated jobs come from the sketch, if there is one.
    pub(crate) fn instance(&self, draw: Draw, sketch: Option<&Sketch>) -> Instance {
        let seed = draw.seed;
        let mut instance = self.source.instance(draw, sketch, self.outages.clone());
        instance.is_as_recorded = self.is_as_recorded;
        if let Some(max_time) = self.max_time {
            instance.limit_times(max_time);
        }
        let world = &mut instance.world;
        if self.has_needs() {
            let seed = seed.named("needs");
            add_needs(&mut world.jobs, self.deadline_share, self.software_share, self.tags, seed);
        }
        if self.exact_estimates {
            for job in &mut world.jobs {
                job.estimate = job.run;
            }
        }
        let mut failures = self.rates.draw(&world.jobs, &world.sites, seed.named("failures"));
        failures.outages.append(&mut world.failures.outages);
        failures.allows_overruns = world.failures.allows_overruns;
        world.failures = failures;
        instance
    }

    /// Checks that no time can overflow, and that failures will not outnumber what memory holds.
    fn check_limits(&self) -> Result<()> {
        let JobSource { kind, sites, load, .. } = &self.source;
        let sample;
        let (jobs, scale) = match kind {
            Kind::Trace { fitted, .. } => (&fitted.trace.jobs, 1.0),
            Kind::Generated { count, users, .. } => {
                sample = generate_jobs(SAMPLE_JOBS, *users, 1.0, sites, Seed(0));
                (&sample, *count as f64 / SAMPLE_JOBS as f64)
            }
        };
        let own_span = (jobs[jobs.len() - 1].submit - jobs[0].submit) as f64;
        let span = scale * load.map_or(own_span, |load| span_at(jobs, load, sites));
        check_duration(span + scale * serial_time(jobs, sites, self.rates.retries))?;
        let rate = self.rates.outage.max(self.rates.link).max(self.rates.slowness);
        let days = FailureRates::horizon(span as Time) as f64 / DAY as f64;
        let events = rate * sites.len() as f64 * days;
        require!(
            events <= MAX_EVENTS,
            "the failure rates make about {events:.0} failures an instance, past the limit of \
             {MAX_EVENTS}"
        );
        Ok(())
    }

    /// Shifts the recorded outages on to the jobs' clock. Gives false if they date from another
    /// period than the jobs, in which case the first outage is moved to the first submit.
    fn align_outages(&mut self) -> bool {
        let Some(first) = self.outages.iter().map(|outage| outage.during.start).min() else {
            return true;
        };
        let (span, epoch) = match self.source.trace() {
            Some(trace) => {
                (trace.jobs[0].submit..=trace.jobs[trace.jobs.len() - 1].submit, trace.epoch)
            }
            None => (0..=DAY, None),
        };
        let overlaps = |shift: &Time| {
            self.outages.iter().any(|Outage { during, .. }| {
                during.start - shift <= *span.end() && during.end - shift > *span.start()
            })
        };
        let shared = epoch.into_iter().chain([0]).find(overlaps);
        // Small times are on the jobs' own clock, even if they come after the last submit.
        let shared = shared.or((first < EARLIEST_EPOCH).then_some(0));
        let shift = shared.unwrap_or(first - span.start());
        for Outage { during, .. } in &mut self.outages {
            *during = during.start - shift..during.end - shift;
        }
        shared.is_some()
    }
}

/// The seconds in a value of `max_time`, unless it is no limit. A plain number is in seconds, like
/// every other time in a scenario.
fn max_time(text: &str) -> Result<Option<Time>> {
    let seconds = match text.parse::<f64>() {
        Ok(seconds) => Ok(Some(seconds as Time)),
        Err(_) if text.eq_ignore_ascii_case("none") => Ok(None),
        Err(_) => values::time_limit(text),
    };
    seconds.ok().filter(|seconds| seconds.is_none_or(|seconds| seconds >= 1)).ok_or_else(|| {
        Error::new(format!(
            "`max_time` must be at least 1 second, or a time such as \"12:00:00\" or \"2-0\", not \
             {text:.40}"
        ))
    })
}
