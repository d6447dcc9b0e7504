//! The Standard Workload Format, and the Grid Workloads Format, which shares its first 16 fields.

use std::collections::HashMap;
use std::path::Path;

use gridsweep_core::{Result, require};
use gridsweep_input::{Lines, excerpt, in_file, on_line};

use crate::world::{MAX_JOBS, MAX_TIME};
use crate::{Job, Site, Time};

const SWF_FIELDS: usize = 18;
const GWF_FIELDS: usize = 16;
/// Counting from 0, as do the positions below. In GWF, the fields from here on may be text.
const USER: usize = 11;
const PARTITION: usize = 15;
const MAX_NAMES: usize = 1 << 24;

#[derive(Default)]
pub struct Trace {
    /// By submit time. Until it is [`fitted`](Self::fitted), a job's home is its partition's number.
    pub jobs: Vec<Job>,
    pub(crate) ids: Vec<i64>,
    pub(crate) dropped: Dropped,
    /// From the header.
    pub processors: Option<u64>,
    pub(crate) epoch: Option<Time>,
    partitions: Vec<String>,
}

#[derive(Default)]
pub(crate) struct Dropped {
    width: usize,
    run: usize,
    submit: usize,
}

impl Dropped {
    pub fn total(&self) -> usize {
        self.width + self.run + self.submit
    }

    pub fn describe(&self) -> Option<String> {
        let Self { width, run, submit } = self;
        let reasons = [
            (width, "a width out of range"),
            (run, "no run time"),
            (submit, "a negative submit time"),
        ];
        let reasons: Vec<String> = reasons
            .iter()
            .filter(|(count, _)| **count > 0)
            .map(|(count, why)| format!("{count} with {why}"))
            .collect();
        (!reasons.is_empty()).then(|| format!("jobs dropped: {}", reasons.join(", ")))
    }
}

pub fn read_trace(path: &Path) -> Result<Trace> {
    in_file(path, |path| {
        let is_gwf = path
            .file_name()
            .is_some_and(|name| name.to_string_lossy().to_lowercase().contains(".gwf"));
        let (mut lines, mut reader) = (Lines::open(path)?, Reader { is_gwf, ..Reader::default() });
        while let Some((number, line)) = lines.next_line()? {
            reader.read(line).map_err(|cause| on_line(number, cause))?;
        }
        require!(reader.lines > 0, "it holds no jobs");
        Ok(reader.finish())
    })
}

impl Trace {
    /// Drops the jobs wider than all sites together, and gives each of the rest its home: the site
    /// of its partition's name, or else of its number from 1, going round; with none, by its user.
    pub fn fitted(mut self, sites: &[Site]) -> Result<Self> {
        let processors: u64 = sites.iter().map(|site| u64::from(site.processors)).sum();
        let mut named: HashMap<&str, usize> =
            sites.iter().map(|site| site.name.as_str()).zip(0..).collect();
        // Sites without names of their own go by their places, which count from 0.
        if named.iter().all(|(name, at)| *name == at.to_string()) {
            named.clear();
        }
        let site_of =
            |(order, name): (usize, &String)| match (named.get(name.as_str()), name.parse::<f64>())
            {
                (Some(&site), _) => Some(site),
                (None, Ok(number)) => (number >= 0.0)
                    .then(|| (number as usize % sites.len() + sites.len() - 1) % sites.len()),
                (None, Err(_)) => Some(order % sites.len()),
            };
        let homes: Vec<Option<usize>> = self.partitions.iter().enumerate().map(site_of).collect();
        let (before, mut fits) =
            (self.jobs.len(), self.jobs.iter().map(|job| u64::from(job.width) <= processors));
        self.ids.retain(|_| fits.next() == Some(true));
        self.jobs.retain(|job| u64::from(job.width) <= processors);
        self.dropped.width += before - self.jobs.len();
        require!(
            !self.jobs.is_empty(),
            "no job is left to run on {processors} processors; {}",
            self.dropped.describe().unwrap_or_default()
        );
        for job in &mut self.jobs {
            job.home = homes[job.home as usize].unwrap_or(job.user as usize % sites.len()) as u32;
        }
        Ok(self)
    }
}

#[derive(Default)]
struct Reader {
    trace: Trace,
    is_gwf: bool,
    lines: usize,
    nodes: Option<u64>,
    users: HashMap<String, u32>,
    partitions: HashMap<String, u32>,
}

impl Reader {
    fn read(&mut self, line: &str) -> Result<(), String> {
        let line = line.trim();
        if let Some(comment) = line.strip_prefix([';', '#']) {
            self.is_gwf |= line.starts_with('#');
            self.read_header(comment.trim_start_matches([';', '#']));
            return Ok(());
        }
        let mut fields = [""; SWF_FIELDS];
        let words = line.split(';').next().unwrap_or_default().split_ascii_whitespace();
        let count = fields.iter_mut().zip(words).map(|(field, word)| *field = word).count();
        if count == 0 {
            return Ok(());
        }
        self.is_gwf |=
            self.lines == 0 && count >= GWF_FIELDS && fields[USER].parse::<f64>().is_err();
        self.lines += 1;
        let (needed, numeric) =
            if self.is_gwf { (GWF_FIELDS, USER) } else { (SWF_FIELDS, SWF_FIELDS) };
        if count < needed {
            let hint = if self.lines == 1 { "; is this an SWF or GWF trace?" } else { "" };
            return Err(format!(
                "{} has {count} fields parted by spaces, and a job needs {needed}{hint}",
                excerpt(line)
            ));
        }
        let mut numbers = [0.0; SWF_FIELDS];
        for (at, (number, field)) in numbers.iter_mut().zip(fields).enumerate().take(numeric) {
            let parsed = field.parse::<i64>().map(|whole| whole as f64).or_else(|_| field.parse());
            *number = parsed
                .ok()
                .filter(|it: &f64| it.is_finite())
                .ok_or_else(|| format!("field {} is {}, not a number", at + 1, excerpt(field)))?;
        }
        self.add(&numbers, fields[USER], fields[PARTITION])
    }

    fn add(
        &mut self,
        numbers: &[f64; SWF_FIELDS],
        user: &str,
        partition: &str,
    ) -> Result<(), String> {
        let [id, submit, _, run, given, _, _, asked, estimate, _, status, ..] = *numbers;
        // These are pieces of a job that has a line of its own.
        if [2.0, 3.0, 4.0].contains(&status) {
            return Ok(());
        }
        let (width, dropped) = (if asked > 0.0 { asked } else { given }, &mut self.trace.dropped);
        let faults = [
            (width < 1.0, &mut dropped.width),
            (run <= 0.0, &mut dropped.run),
            (submit < 0.0, &mut dropped.submit),
        ];
        if let Some((_, count)) = faults.into_iter().find(|(applies, _)| *applies) {
            *count += 1;
            return Ok(());
        }
        let estimate = if estimate > 0.0 { estimate } else { run };
        if submit.max(run.min(estimate)) > MAX_TIME as f64 {
            return Err("a time is past the limit of 2^40 seconds".to_owned());
        }
        if self.trace.jobs.len() == MAX_JOBS
            || self.users.len().max(self.partitions.len()) == MAX_NAMES
        {
            return Err(format!(
                "the trace is past the limit of {MAX_JOBS} jobs, or of 2^24 users or partitions"
            ));
        }
        // An estimate beyond the limit can only mean "no limit".
        let seconds = |time: f64| (time.round() as Time).clamp(1, MAX_TIME);
        self.trace.ids.push(id as i64);
        self.trace.jobs.push(Job {
            submit: submit.round() as Time,
            run: seconds(run.min(estimate)),
            estimate: seconds(estimate),
            deadline: Time::MAX,
            width: width.round() as u32,
            user: number_of(&mut self.users, user),
            home: number_of(&mut self.partitions, partition),
            software: 0,
        });
        Ok(())
    }

    fn read_header(&mut self, comment: &str) {
        let Some((key, value)) = comment.split_once(':') else { return };
        let number = value
            .split_whitespace()
            .next()
            .and_then(|word| word.parse().ok())
            .filter(|&number: &u64| number > 0);
        match key.trim().to_lowercase().as_str() {
            "maxprocs" => self.trace.processors = self.trace.processors.or(number),
            "maxnodes" => self.nodes = self.nodes.or(number),
            "unixstarttime" => {
                self.trace.epoch = number.map(|epoch| epoch.min(MAX_TIME as u64) as Time)
            }
            _ => {}
        }
    }

    /// Users and partitions are numbered again in the order of time, so the order of lines changes nothing.
    fn finish(self) -> Trace {
        let Self { mut trace, nodes, users, partitions, .. } = self;
        let mut lines: Vec<(Job, i64)> = trace.jobs.into_iter().zip(trace.ids).collect();
        lines.sort_by_key(|(job, _)| job.submit);
        (trace.jobs, trace.ids) = lines.into_iter().unzip();
        renumber(trace.jobs.iter_mut().map(|job| &mut job.user), users);
        trace.partitions = renumber(trace.jobs.iter_mut().map(|job| &mut job.home), partitions);
        Trace { processors: trace.processors.or(nodes), ..trace }
    }
}

fn number_of(names: &mut HashMap<String, u32>, name: &str) -> u32 {
    let next = names.len() as u32;
    names.get(name).copied().unwrap_or_else(|| *names.entry(name.to_owned()).or_insert(next))
}

/// Numbers names by their first use, and gives them in that order.
fn renumber<'a>(
    uses: impl Iterator<Item = &'a mut u32>,
    names: HashMap<String, u32>,
) -> Vec<String> {
    let (mut numbers, mut next) = (vec![None; names.len()], 0..);
    uses.for_each(|old| {
        *old = *numbers[*old as usize].get_or_insert_with(|| next.next().unwrap_or_default())
    });
    let mut names: Vec<(String, u32)> = names.into_iter().collect();
    names.sort_unstable_by_key(|&(_, old)| numbers[old as usize]);
    names.into_iter().map(|(name, _)| name).collect()
}
