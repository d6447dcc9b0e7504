//! What a grid scenario's keys add up to.

pub(crate) mod keys;
mod sources;
mod windows;

use std::sync::Arc;

use gridsweep_core::family::{Family, Sketch};
use gridsweep_core::{
    Draw, Inputs, Outline, Result, Seed, Settings, Size, Value, Variety, keys, require,
};
use gridsweep_input::Remarks;

use self::keys::*;
use crate::failures::MAX_EVENTS;
use crate::files::{OUTAGES_REVISION, read_outages};
use crate::generate::{add_needs, job_list, scale_load, sketched_jobs, span_at};
use crate::world::{DAY, check_duration, serial_time, total_processors};
use crate::{FailureRates, Outage, Overruns, Site, Time, Trace, World, generate_jobs};

const USUAL_LOAD: f64 = 0.7;
/// A Unix time in 1985, before any grid existed. A smaller time in a file is taken to be on the
/// jobs' own clock, and not a Unix time.
const EARLIEST_EPOCH: Time = 500_000_000;
/// Whether generated jobs stay within the limits is estimated from a sample of this many.
const SAMPLE_JOBS: usize = 200;

/// A checked recipe for jobs, sites and failures.
pub struct Scenario {
    source: Source,
    sites: Arc<[Site]>,
    /// How many software tags the sites have between them.
    tags: u32,
    load: Option<f64>,
    exact_estimates: bool,
    deadline_share: f64,
    software_share: f64,
    rates: FailureRates,
    /// The outages that were read from a file, with their times on the jobs' clock.
    outages: Vec<Outage>,
}

enum Source {
    Generated { count: usize, users: usize },
    Trace { trace: Arc<Trace>, window: Option<usize> },
}

/// A world, with what its trace knows of it.
#[derive(Debug)]
pub struct Instance {
    pub(crate) world: World,
    /// Each job's number in the trace. It is empty for generated jobs.
    pub(crate) ids: Vec<i64>,
    /// How many jobs the whole trace lost in reading, and how many of its own were too wide.
    pub(crate) dropped: usize,
    /// The jobs whose run times were cut at their estimates.
    pub(crate) cut: Vec<usize>,
}

impl Instance {
    /// The jobs, the sites and the failures.
    pub fn world(&self) -> &World {
        &self.world
    }
}

impl Scenario {
    pub(crate) fn new(mut values: Settings, inputs: &mut Inputs) -> Result<(Self, Outline)> {
        let mut remarks = Remarks::default();
        let (sites, trace) = sources::sites_and_trace(&mut values, inputs, &mut remarks)?;
        let processors = total_processors(&sites.list) as usize;
        let (source, label) = match trace {
            Some(trace) => Source::of_trace(trace, &mut values)?,
            None => Source::generated(processors, &mut values)?,
        };
        values.derive(&PROCESSORS, processors);
        values.derive(&SITES, sites.list.len());

        let mut scenario = Self {
            source,
            sites: sites.list.into(),
            tags: sites.tags,
            load: values.get(&LOAD),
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
        scenario.check_limits()?;
        if let Some(path) = values.get(&OUTAGES_FILE) {
            scenario.outages = read_outages(&path, &scenario.sites)?;
            remarks.revise(OUTAGES_REVISION);
            if !scenario.align_outages() {
                let cause = "its outages are of another time than the jobs";
                remarks.note(&path, format!("{cause}, so the first is moved to the first submit"));
            }
        }

        let size = Size::new(values.get(&JOB_COUNT), scenario.sites.len());
        let mut outline = Outline::new(label, values, scenario.variety(), size);

        if let Source::Trace { trace, window: Some(length) } = &scenario.source {
            outline.most_instances = Some((trace.logged_jobs() / length) as u64);
        }
        remarks.put_in(&mut outline);
        Ok((scenario, outline))
    }

    fn has_needs(&self) -> bool {
        self.deadline_share + self.software_share > 0.0
    }

    fn variety(&self) -> Variety {
        let is_whole_trace = matches!(self.source, Source::Trace { window: None, .. });
        let is_plain = self.rates.is_zero() && !self.has_needs();
        if is_whole_trace && is_plain { Variety::Fixed } else { Variety::Random }
    }

    pub(crate) fn family(&self) -> Option<Family> {
        let Source::Generated { count, users } = self.source else { return None };
        Some(Family::Lists(vec![job_list(count, users, &self.sites)]))
    }

    /// An instance. Generated jobs come from the sketch, if there is one.
    pub(crate) fn instance(&self, draw: Draw, sketch: Option<&Sketch>) -> Instance {
        let seed = draw.seed;
        let mut outages = self.outages.clone();
        let mut ids = Vec::new();
        let mut dropped = 0;
        let mut cut = Vec::new();
        let mut allows_overruns = false;
        let mut jobs = match (&self.source, sketch) {
            (_, Some(sketch)) => sketched_jobs(&sketch[0], &self.sites),
            (Source::Generated { count, users }, None) => {
                let load = self.load.unwrap_or(USUAL_LOAD);
                generate_jobs(*count, *users, load, &self.sites, seed.named("jobs"))
            }
            (Source::Trace { trace, window }, None) => {
                // Windows are cut from the logged jobs, so that all sites meet the same ones.
                let count = trace.logged_jobs();
                let logged = windows::window(count, window.unwrap_or(count), draw);
                let chosen = trace.kept_of(&logged);
                ids = trace.ids[chosen.clone()].to_vec();
                let unusable = trace.dropped.total() - trace.too_wide.len();
                dropped = unusable + logged.len() - chosen.len();
                cut = trace.cut_among(&chosen);
                allows_overruns = trace.overruns == Overruns::Keep;
                let mut jobs = trace.jobs[chosen].to_vec();
                if let Some(load) = self.load {
                    // Each outage's start is scaled with the submit times, so that it falls among
                    // the same arrivals. Its length, like a job's, is not scaled.
                    let scaled = scale_load(&mut jobs, load, &self.sites);
                    for Outage { during, .. } in &mut outages {
                        let start = scaled(during.start);
                        *during = start..start + (during.end - during.start);
                    }
                }
                jobs
            }
        };
        if self.has_needs() {
            let seed = seed.named("needs");
            add_needs(&mut jobs, self.deadline_share, self.software_share, self.tags, seed);
        }
        if self.exact_estimates {
            for job in &mut jobs {
                job.estimate = job.run;
            }
        }
        let mut failures = self.rates.draw(&jobs, &self.sites, seed.named("failures"));
        failures.outages.append(&mut outages);
        failures.allows_overruns = allows_overruns;
        let world = World { jobs, sites: self.sites.clone(), failures };
        Instance { world, ids, dropped, cut }
    }

    /// Checks that no time can overflow, and that failures will not outnumber what memory holds.
    fn check_limits(&self) -> Result<()> {
        let sample;
        let (jobs, scale) = match &self.source {
            Source::Trace { trace, .. } => (&trace.jobs, 1.0),
            Source::Generated { count, users } => {
                sample = generate_jobs(SAMPLE_JOBS, *users, 1.0, &self.sites, Seed(0));
                (&sample, *count as f64 / SAMPLE_JOBS as f64)
            }
        };
        let own_span = (jobs[jobs.len() - 1].submit - jobs[0].submit) as f64;
        let span = scale * self.load.map_or(own_span, |load| span_at(jobs, load, &self.sites));
        check_duration(span + scale * serial_time(jobs, &self.sites, self.rates.retries))?;
        let rate = self.rates.outage.max(self.rates.link).max(self.rates.slowness);
        let days = FailureRates::horizon(span as Time) as f64 / DAY as f64;
        let events = rate * self.sites.len() as f64 * days;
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
        let (span, epoch) = match &self.source {
            Source::Trace { trace, .. } => {
                (trace.jobs[0].submit..=trace.jobs[trace.jobs.len() - 1].submit, trace.epoch)
            }
            Source::Generated { .. } => (0..=DAY, None),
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

impl Source {
    /// A trace's jobs, and the scenario's label.
    fn of_trace(trace: Arc<Trace>, values: &mut Settings) -> Result<(Self, String)> {
        values.exclude(keys![JOB_COUNT, USERS], "on a trace (`window` takes part of one)")?;
        let name = values.file_name(&TRACE).unwrap_or_default();
        let window = values.get(&WINDOW);
        if let Some(window) = window {
            let logged = trace.logged_jobs();
            require!(window <= logged, "`window` is longer than the {logged} jobs of {name}");
            let mut stretches = trace.too_wide.chunk_by(|earlier, later| earlier + 1 == *later);
            require!(
                stretches.all(|stretch| stretch.len() < window),
                "a `window` of {window} may hold only jobs that are wider than the sites; make it \
                 longer"
            );
        }
        values.derive(&JOB_COUNT, window.unwrap_or(trace.jobs.len()));
        Ok((Self::Trace { trace, window }, values.label(&name, keys![TRACE])))
    }

    /// Generated jobs, and the scenario's label.
    fn generated(processors: usize, values: &mut Settings) -> Result<(Self, String)> {
        values.exclude(keys![WINDOW, OVERRUNS], "without `trace`")?;
        values.imply(&LOAD, Value::Number(USUAL_LOAD));
        let count = values.get(&JOB_COUNT);
        let label = values.label(&format!("{count}x{processors}"), keys![JOB_COUNT, PROCESSORS]);
        Ok((Self::Generated { count, users: values.get(&USERS) }, label))
    }
}
