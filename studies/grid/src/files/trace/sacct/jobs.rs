//! Makes jobs of sacct's records. One job may have several, and one id may have several jobs.
//!
//! - Exports of adjacent periods both hold a job that spans the boundary.
//! - Resizing a job ends its record and starts another, and so does `--truncate`.
//! - Each part of a heterogeneous job has a record.
//! - A requeued job has a record for each attempt, and each of those is a job.

use std::collections::BTreeMap;

use gridsweep_core::{Result, require};
use gridsweep_input::{counted, on_line};

use super::super::asked::{Asked, Course};
use super::super::log::{Log, LoggedJob, Names};
use super::super::{Format, Trace};
use super::arrays::find_throttles;
use super::record::{Ending, Record};
use super::request::Request;
use crate::Time;

impl Record {
    fn is_of_same_id(&self, other: &Self) -> bool {
        (self.cluster, self.id) == (other.cluster, other.id)
    }

    /// Whether both show the same attempt, perhaps at different times of its life.
    fn repeats(&self, earlier: &Self) -> bool {
        self.is_of_same_id(earlier)
            && self.submit == earlier.submit
            && (earlier.start.is_none() || self.start == earlier.start)
    }

    fn completeness(&self) -> (bool, bool, f64) {
        (self.run > 0.0, self.ending != Ending::Unfinished, self.run)
    }

    /// Whether it carries on where an earlier record stops.
    fn continues(&self, earlier: &Self) -> bool {
        let touches = self.start.zip(earlier.end).is_some_and(|(start, end)| start <= end);
        self.is_of_same_id(earlier)
            && (earlier.ending == Ending::Resized || (touches && earlier.ending != Ending::Over))
    }

    fn is_later_part_of(&self, earlier: &Self) -> bool {
        (self.cluster, self.id.number) == (earlier.cluster, earlier.id.number)
            && earlier.id.part.is_some()
            && self.id.part > earlier.id.part
    }

    /// Takes in another record. A simulated job has one width, so its run time is what keeps the
    /// processor time of both.
    fn join(&mut self, other: &Self, width: f64) {
        let work = self.width * self.run + other.width * other.run;
        self.run = if width > 0.0 { work / width } else { self.run + other.run };
        self.width = width;
        self.estimate = self.estimate.max(other.estimate);
        self.is_joined = true;
    }
}

/// The trace's clock starts at the first arrival. With `requests`, it is for a cluster's nodes, and
/// keeps the jobs that only waited or have not ended, since those were in others' way.
pub fn trace(
    mut records: Vec<Record>,
    mut requests: Option<Vec<Request>>,
    names: Names,
) -> Result<Trace> {
    let has_run = |record: &&Record| record.run > 0.0 || record.ending == Ending::Unfinished;
    let first_start = records.iter().filter(has_run).filter_map(|it| it.start).reduce(f64::min);
    records.sort_by_key(|it| (it.cluster, it.id, it.submit as i64, it.start.map(|it| it as i64)));
    let repeats = drop_repeats(&mut records);
    refuse_mixed_zones(&records)?;
    join_continuations(&mut records);
    let left_out = requests.as_ref().map(|requests| left_out(&records, requests));
    // On nodes, the parts may need different partitions, so they stay jobs of their own.
    if requests.is_none() {
        join_parts(&mut records);
    }
    records.sort_by(|a, b| a.submit.total_cmp(&b.submit).then(a.line.cmp(&b.line)));
    if let Some(requests) = &mut requests {
        find_throttles(&mut records, requests);
    }
    let last_seen = |it: &Record| it.end.or(it.start.map(|at| at + it.run)).unwrap_or(it.submit);
    let log_end = records.iter().map(last_seen).fold(0.0, f64::max);

    let mut log = Log::default();
    let mut joined = 0;
    for record in records {
        let submit = arrival(&record, first_start);
        let mut job = LoggedJob {
            id: record.id.number,
            submit,
            wait: record.start.map_or(-1.0, |start| start - submit),
            run: record.run,
            estimate: record.estimate,
            // A job that never started was given no processors. A width of 1 stands in, so that it
            // is reported as dropped for having no run time, and not for its width.
            width: if record.run > 0.0 { record.width } else { 1.0 },
            user: names.name(record.user),
            account: names.name(record.account),
            home: names.name(record.partition),
        };
        let request = requests.as_ref().map(|requests| &requests[record.request]);
        let asked = request.map(|request| for_nodes(&mut job, &record, request, log_end));
        if record.ending == Ending::Unfinished && asked.is_none() {
            log.unfinished += 1;
            continue;
        }
        joined += usize::from(record.is_joined);
        log.add(job, asked).map_err(|error| on_line(record.line, error))?;
    }
    let mut trace = log.finish(Format::Sacct)?;
    if requests.is_some() {
        trace.texts = names.into_list();
    }
    let epoch = trace.jobs.first().map_or(0, |job| job.submit);
    for job in &mut trace.jobs {
        job.submit -= epoch;
    }
    if repeats > 0 {
        trace.reading_notes.push(format!("{} of a job passed over", counted(repeats, "repeat")));
    }
    Ok(Trace { epoch: Some(epoch), joined, left_out: left_out.unwrap_or_default(), ..trace })
}

/// Each thing that jobs asked for and that is not modelled, with how many did.
fn left_out(records: &[Record], requests: &[Request]) -> Vec<String> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for record in records {
        let parts = (record.id.part == Some(1)).then_some("starting heterogeneous parts together");
        for what in parts.into_iter().chain(requests[record.request].left_out) {
            *counts.entry(what).or_default() += 1;
        }
    }
    counts.into_iter().map(|(what, jobs)| format!("{what} ({})", counted(jobs, "job"))).collect()
}

/// Completes what a job asked for, and gives a run time to one that only waited or has not ended.
fn for_nodes(job: &mut LoggedJob, record: &Record, request: &Request, log_end: f64) -> Asked {
    let mut asked = Asked { has_no_limit: record.estimate == 0.0, ..request.asked };
    job.wait -= asked.held as f64;
    if record.is_joined {
        // Its records had different shapes, so all that is known is its width.
        asked.asked = Default::default();
        asked.given = Default::default();
    }
    let waited = record.end.unwrap_or(log_end) - job.submit;
    // Before Slurm 22.05, a job that was cancelled while it waited started at its end.
    let has_only_waited = record.run == 0.0 && (record.start.is_none() || record.is_cancelled);
    if record.ending == Ending::Unfinished {
        asked.course = Course::Running;
        job.run = record.start.map_or(0.0, |start| log_end - start).max(record.run).max(1.0);
        job.width = record.width;
    } else if has_only_waited && waited > 0.0 && !request.was_never_eligible {
        let course = if record.end.is_some() { Course::Cancelled } else { Course::Waiting };
        asked.course = course(waited as Time);
        asked.given = Default::default();
        job.wait = -1.0;
        job.run = if record.estimate > 0.0 { record.estimate } else { waited };
        job.width = record.width.max(asked.asked.cpus.into());
    } else if !has_only_waited && record.run == 0.0 && record.start.is_some() {
        // It ended within a second, but it had to wait for its nodes like any other.
        job.run = 1.0;
        job.width = record.width;
    }
    asked
}

/// A job that was submitted long before the log begins may have been held, or have waited behind
/// jobs that the log lacks. Without `Eligible`, it arrives when the log's first job starts.
fn arrival(record: &Record, first_start: Option<f64>) -> f64 {
    if record.submit < 0.0 {
        return record.submit;
    }
    let earliest = record.eligible.or(first_start).unwrap_or(record.submit);
    earliest.min(record.start.unwrap_or(f64::INFINITY)).max(record.submit)
}

/// Keeps the most complete record of each attempt, and gives how many others there were. Like the
/// next two steps, it needs the records of one id together, in order of time.
fn drop_repeats(records: &mut Vec<Record>) -> usize {
    let count = records.len();
    records.dedup_by(|record, kept| {
        let repeats = record.repeats(kept);
        if repeats && record.completeness() >= kept.completeness() {
            *kept = Record { line: kept.line.min(record.line), ..*record };
        }
        repeats
    });
    count - records.len()
}

fn refuse_mixed_zones(records: &[Record]) -> Result<()> {
    for (earlier, record) in records.iter().zip(records.iter().skip(1)) {
        let is_alike = record.is_of_same_id(earlier) && record.run == earlier.run;
        require!(
            !is_alike || record.lacks_zone == earlier.lacks_zone,
            "line {}: this seems to be the job of line {} in another time zone; export all periods \
             with one SLURM_TIME_FORMAT",
            record.line,
            earlier.line
        );
    }
    Ok(())
}

/// Joins the records of a job that was resized, or whose exports were truncated.
fn join_continuations(records: &mut Vec<Record>) {
    records.dedup_by(|record, kept| {
        let continues = record.continues(kept);
        if continues {
            // Truncated exports of periods that overlap both hold the time that they share.
            let shared = kept.end.zip(record.start).map_or(0.0, |(end, start)| end - start);
            record.run = (record.run - shared.max(0.0)).max(0.0);
            kept.join(record, kept.width.max(record.width));
            kept.end = record.end;
            kept.ending = record.ending;
        }
        continues
    });
}

/// Joins the parts of each heterogeneous job.
fn join_parts(records: &mut Vec<Record>) {
    records.sort_by_key(|it| (it.cluster, it.id.number, it.id.task, it.submit as i64, it.id.part));
    records.dedup_by(|record, kept| {
        let is_part = record.is_later_part_of(kept);
        if is_part {
            kept.join(record, kept.width + record.width);
            kept.id.part = record.id.part;
            if record.ending == Ending::Unfinished {
                kept.ending = Ending::Unfinished;
            }
        }
        is_part
    });
}
