//! Traces: the jobs that a real system logged.
//!
//! [`swf`], [`sacct`] and [`table`] read the formats, and give each job to a [`log::Log`], which
//! applies the rules that all formats share. [`Trace::fitted`] then suits the jobs to some sites.

mod asked;
mod fields;
mod log;
mod sacct;
mod swf;
mod table;

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

pub(crate) use asked::{Asked, Course};
use gridsweep_core::{Result, choices, require};
use gridsweep_input::{ColumnChoices, Content, Source, counted, on_line};
pub(crate) use table::JOBS_TABLE;

use crate::{Job, Site, Time};

/// How far down a heading may be, under titles.
const MOST_TITLES: usize = 64;

choices! {
    /// What becomes of a run time that is past its job's estimate.
    pub enum Overruns {
        /// The job ends at its estimate, as if it were killed there.
        Cut = "cut",
        /// The job runs to its end, and its estimate is extended each time that it runs out.
        Keep = "keep",
    }
}

/// Logged jobs.
#[derive(Debug, Clone)]
pub struct Trace {
    /// The jobs, by submit time. Until the trace is [`fitted`](Self::fitted), a job's home is a
    /// position among the logged homes, and its run time may be past its estimate.
    pub jobs: Vec<Job>,
    /// How many processors the system had, if the header says.
    pub processors: Option<u64>,
    /// What [`fitted`](Self::fitted) does with overruns. A header may say to keep them.
    pub overruns: Overruns,
    /// One for each job.
    pub(crate) origins: Vec<Origin>,
    pub(crate) names: Arc<OriginNames>,
    /// What the jobs asked of the nodes. It is empty unless it was read for a cluster.
    asked: Vec<Asked>,
    /// The texts that those refer to.
    texts: Vec<String>,
    pub(crate) dropped: Dropped,
    /// The positions that the jobs had before [`fitted`](Self::fitted) dropped them as too wide.
    pub(crate) too_wide: Vec<usize>,
    /// The Unix time at which its clock reads 0.
    pub(crate) epoch: Option<Time>,
    format: Format,
    overran: Overran,
    /// How many jobs were joined from their pieces.
    joined: usize,
    /// Notes on how its format was read.
    reading_notes: Vec<String>,
    /// What its jobs asked of a cluster's nodes that is not modelled.
    pub(crate) left_out: Vec<String>,
}

/// What a log knows of a job beyond what is simulated.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Origin {
    /// Its number in the log.
    pub id: i64,
    /// How long it really waited. It is -1 if that is not known.
    pub wait: Time,
    /// Its positions among the [`OriginNames`].
    pub account: u32,
    pub partition: u32,
    /// The position of what it asked of the nodes, in its trace.
    pub asked: u32,
}

/// What a log calls things, in the order of their first jobs.
#[derive(Debug, Default)]
pub(crate) struct OriginNames {
    pub users: Vec<String>,
    pub accounts: Vec<String>,
    /// The partitions, or the sites that jobs came from.
    pub partitions: Vec<String>,
}

impl Origin {
    pub fn recorded_wait(&self) -> Option<Time> {
        (self.wait >= 0).then_some(self.wait)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Format {
    Swf,
    Gwf,
    Sacct,
    Table,
}

/// How many jobs were left out, for each reason.
#[derive(Debug, Clone, Default)]
pub(crate) struct Dropped {
    width: usize,
    run: usize,
    submit: usize,
    unfinished: usize,
}

/// The jobs that ran past their estimates.
#[derive(Debug, Clone, Default)]
struct Overran {
    /// Their positions among the jobs, in order.
    jobs: Vec<usize>,
    /// The share of all the work that they did past their estimates.
    share: f64,
}

impl Dropped {
    pub fn total(&self) -> usize {
        self.width + self.run + self.submit + self.unfinished
    }

    fn describe(&self) -> Option<String> {
        self.reasons().map(|reasons| format!("jobs dropped: {reasons}"))
    }

    /// How many were dropped for each reason, if any were.
    fn reasons(&self) -> Option<String> {
        let mut reasons = Vec::new();
        for (count, reason) in [
            (self.width, "with a width out of range"),
            (self.run, "with no run time"),
            (self.submit, "with a negative submit time"),
            (self.unfinished, "still running"),
        ] {
            if count > 0 {
                reasons.push(format!("{count} {reason}"));
            }
        }
        (!reasons.is_empty()).then(|| reasons.join(", "))
    }
}

/// Reads the Standard Workload Format, the Grid Workloads Format, the output of Slurm's `sacct`, or
/// a table of jobs.
pub fn read_trace(source: impl Into<Source>) -> Result<Trace> {
    read_trace_with(&source.into(), &ColumnChoices::default(), false)
}

/// `choices` say where a table's columns are. Only a trace that `is_for_nodes` has what its jobs
/// asked of them.
pub(crate) fn read_trace_with(
    source: &Source,
    choices: &ColumnChoices,
    is_for_nodes: bool,
) -> Result<Trace> {
    source.read(|content| {
        let Content::Text(mut lines) = content else {
            return table::read(content.into_rows()?, choices, is_for_nodes);
        };
        let is_telling = |line: &&str| !line.trim().is_empty() && !line.starts_with([';', '#']);
        let format = lines.peek()?.filter(is_telling).take(MOST_TITLES).find_map(format_of_heading);
        if format == Some(Format::Sacct) {
            return sacct::read(lines, is_for_nodes);
        }
        if format == Some(Format::Table) || source.is_in_memory() {
            return table::read(Content::Text(lines).into_rows()?, choices, is_for_nodes);
        }
        let name = source.path().file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let mut swf = swf::Reader::new(name.contains(".gwf"));
        while let Some((number, line)) = lines.next_line()? {
            swf.read(line).map_err(|error| on_line(number, error))?;
        }
        swf.finish()
    })
}

/// The format that a line is the heading of. SWF and GWF need none.
fn format_of_heading(line: &str) -> Option<Format> {
    if table::is_heading(line) {
        Some(Format::Table)
    } else if sacct::is_heading(line) {
        Some(Format::Sacct)
    } else {
        table::may_be_heading(line).then_some(Format::Table)
    }
}

impl Trace {
    /// The [revision](gridsweep_input::Remarks::revise) of the rules for reading a trace, fitting
    /// it to sites and cutting it into windows.
    pub(crate) const REVISION: u32 = 2;

    /// Drops the jobs that are wider than all sites together, deals with overruns, and gives each
    /// job its home.
    pub fn fitted(mut self, sites: &[Site]) -> Result<Self> {
        let processors: u64 = sites.iter().map(|site| u64::from(site.processors)).sum();
        let fits = |job: &Job| u64::from(job.width) <= processors;
        self.too_wide = (0..self.jobs.len()).filter(|&it| !fits(&self.jobs[it])).collect();
        self.dropped.width += log::retain(&mut self.jobs, &mut self.origins, |_, job| fits(job));
        require!(
            !self.jobs.is_empty(),
            "no job is left to run on {processors} processors; {}",
            self.dropped.describe().unwrap_or_default()
        );
        self.settle_overruns();
        let homes = self.sites_of_homes(sites);
        for job in &mut self.jobs {
            job.home = homes[job.home as usize].unwrap_or(job.user % sites.len() as u32);
        }
        Ok(self)
    }

    /// What the job at a position asked of the nodes, as far as the log says.
    pub(crate) fn asked(&self, position: usize) -> Asked {
        self.asked.get(self.origins[position].asked as usize).copied().unwrap_or_default()
    }

    /// A text that an [`Asked`] refers to.
    pub(crate) fn text(&self, number: u32) -> &str {
        self.texts.get(number as usize).map_or("", String::as_str)
    }

    /// Whether its partitions have the names that a cluster's configuration gives them.
    pub(crate) fn names_partitions(&self) -> bool {
        matches!(self.format, Format::Sacct | Format::Table)
    }

    /// How many jobs it had before it was fitted to any sites.
    pub(crate) fn logged_jobs(&self) -> usize {
        self.jobs.len() + self.too_wide.len()
    }

    /// The positions in `jobs` of those that are left of a stretch of the logged jobs.
    pub(crate) fn kept_of(&self, logged: &Range<usize>) -> Range<usize> {
        let kept_before = |end: usize| end - self.too_wide.partition_point(|&it| it < end);
        kept_before(logged.start)..kept_before(logged.end)
    }

    /// Which of a stretch of `jobs` were cut at their estimates, counting from its start.
    pub(crate) fn cut_among(&self, stretch: &Range<usize>) -> Vec<usize> {
        if self.overruns == Overruns::Keep {
            return Vec::new();
        }
        let cut = &self.overran.jobs;
        let cut_before = |end: usize| cut.partition_point(|&it| it < end);
        let within = &cut[cut_before(stretch.start)..cut_before(stretch.end)];
        within.iter().map(|position| position - stretch.start).collect()
    }

    fn settle_overruns(&mut self) {
        let mut work = 0.0;
        let mut excess = 0.0;
        for (position, job) in self.jobs.iter_mut().enumerate() {
            work += f64::from(job.width) * job.run as f64;
            if job.run > job.estimate {
                self.overran.jobs.push(position);
                excess += f64::from(job.width) * (job.run - job.estimate) as f64;
                if self.overruns == Overruns::Cut {
                    job.run = job.estimate;
                }
            }
        }
        self.overran.share = excess / work;
    }

    /// The site of each logged home. That is the site of the same name, if there is one. Otherwise
    /// a home that is a number counts the sites from 1, and any other takes its position among the
    /// homes; both wrap round past the last site. It is `None` where the log does not say.
    fn sites_of_homes(&self, sites: &[Site]) -> Vec<Option<u32>> {
        let count = sites.len() as u32;
        let mut named: HashMap<&str, u32> =
            sites.iter().map(|site| site.name.as_str()).zip(0..).collect();
        // Unnamed sites are called 0, 1, 2 and so on. Those must not be matched as names, since a
        // log numbers its homes from 1.
        if named.iter().all(|(name, place)| *name == place.to_string()) {
            named.clear();
        }
        let are_several = self.known_homes() > 1;
        // If a log has just one partition, that is the whole system and names no site. A lone site
        // of origin, as in GWF, may still be one of the sites.
        let names_sites = are_several || self.format == Format::Gwf;
        let site_of = |(home, order): (&String, u32)| {
            if let Some(&site) = named.get(home.as_str()).filter(|_| names_sites) {
                return Some(site);
            }
            if !are_several || !is_known(home) {
                return None;
            }
            Some(match home.parse::<f64>() {
                Ok(number) => (number as u32 % count + count - 1) % count,
                Err(_) => order % count,
            })
        };
        self.names.partitions.iter().zip(0..).map(site_of).collect()
    }

    fn known_homes(&self) -> usize {
        self.names.partitions.iter().filter(|home| is_known(home)).count()
    }

    /// A sentence on how many processors its jobs need, which helps to choose a number.
    pub(crate) fn demand(&self) -> String {
        let widest = self.jobs.iter().map(|job| job.width).max().unwrap_or(0);
        let work: f64 = self.jobs.iter().map(|job| f64::from(job.width) * job.run as f64).sum();
        let first_submit = self.jobs.first().map_or(0, |job| job.submit);
        let span = self.jobs.iter().map(|job| job.submit + job.run - first_submit).max();
        let mean = work / span.unwrap_or(1) as f64;
        format!("Its widest job takes {widest}, and its jobs keep {mean:.1} busy on average")
    }

    /// What was read, in a few words.
    pub(crate) fn reading(&self) -> String {
        let format = match self.format {
            Format::Swf => " in the Standard Workload Format",
            Format::Gwf => " in the Grid Workloads Format",
            Format::Sacct => " from sacct",
            Format::Table => " in a table",
        };
        let reading = counted(self.jobs.len(), "job") + format;
        match self.joined {
            0 => reading,
            joined => format!("{reading} ({joined} joined from pieces)"),
        }
    }

    /// What was left out or changed in reading and fitting it.
    pub(crate) fn notes(&self) -> impl Iterator<Item = String> {
        let jobs = counted(self.overran.jobs.len(), "job");
        let percent = match 100.0 * self.overran.share {
            ..0.1 => "under 0.1%".to_owned(),
            percent => format!("{percent:.1}%"),
        };
        let overruns = match self.overruns {
            Overruns::Cut => format!(
                "{jobs} cut at the estimate, which took {percent} of the work; --overruns keep \
                 (`overruns` in a scenario) keeps it"
            ),
            Overruns::Keep => format!("{jobs} ran past the estimate, which is then extended"),
        };
        let overruns = (!self.overran.jobs.is_empty()).then_some(overruns);
        self.reading_notes.clone().into_iter().chain(self.dropped.describe()).chain(overruns)
    }

    /// The same for a paper, unless nothing was dropped or cut.
    pub(crate) fn alterations(&self) -> Option<String> {
        let mut deeds = Vec::new();
        if let Some(reasons) = self.dropped.reasons() {
            deeds.push(format!("dropped {} ({reasons})", counted(self.dropped.total(), "job")));
        }
        if !self.overran.jobs.is_empty() {
            let jobs = counted(self.overran.jobs.len(), "job");
            deeds.push(match self.overruns {
                Overruns::Cut => format!("cut {jobs} at the estimate"),
                Overruns::Keep => format!("let {jobs} run past the estimate"),
            });
        }
        (!deeds.is_empty()).then(|| deeds.join(" and "))
    }
}

/// Whether a logged name names anything. An empty field or -1 means that it is unknown.
pub(crate) fn is_known(name: &str) -> bool {
    !name.is_empty() && !name.starts_with('-')
}
