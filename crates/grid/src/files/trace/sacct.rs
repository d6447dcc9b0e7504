//! The output of Slurm's `sacct --parsable2`: a heading, then fields parted by `|`.

use std::time::UNIX_EPOCH;

use gridsweep_core::{Error, Result, require};
use gridsweep_input::{Lines, excerpt, on_line};

use super::log::{Log, LoggedJob};
use super::{Format, Trace};

/// The fields that users write themselves, and that may therefore hold a `|`.
const FREE_TEXT: [&str; 12] = [
    "jobname",
    "comment",
    "admincomment",
    "systemcomment",
    "constraints",
    "extra",
    "submitline",
    "workdir",
    "stdin",
    "stdout",
    "stderr",
    "wckey",
];
/// The states of a job that has started and not yet ended.
const UNFINISHED: [&str; 2] = ["RUNNING", "SUSPENDED"];

/// Whether a line is the heading that sacct prints.
pub fn is_heading(line: &str) -> bool {
    let is_known = |name: &str| {
        ["jobid", "jobidraw", "submit"].iter().any(|known| name.trim().eq_ignore_ascii_case(known))
    };
    line.contains('|') && !line.starts_with([';', '#']) && line.split('|').any(is_known)
}

/// Reads sacct's lines. It holds the position of each field in the heading, counted from 0.
pub struct Reader {
    heading: String,
    names: Vec<String>,
    id: usize,
    submit: usize,
    start: Option<usize>,
    end: Option<usize>,
    elapsed: Option<usize>,
    limit: Option<usize>,
    allocated: Option<usize>,
    requested: Option<usize>,
    user: Option<usize>,
    partition: Option<usize>,
    state: Option<usize>,
    /// The free-text field to which any surplus `|` in a line is put down. It is `None` if there is
    /// no such field, or if a field that is read lies between two of them and so could not be
    /// found.
    free_text: Option<usize>,
}

impl Reader {
    pub fn new(heading: &str) -> Result<Self> {
        let names: Vec<String> = heading.split('|').map(|it| it.trim().to_lowercase()).collect();
        let mut used = Vec::new();
        let mut find = |choices: &[&str]| {
            let found = choices.iter().find_map(|choice| names.iter().position(|it| it == choice));
            used.extend(found);
            found
        };
        let lacks = |field: &str| {
            Error::new(format!("sacct's heading has no {field}; add it to sacct's --format"))
        };
        let mut reader = Self {
            heading: heading.to_owned(),
            // Without an id, a job's steps would pass for jobs.
            id: find(&["jobidraw", "jobid"]).ok_or_else(|| lacks("JobIDRaw or JobID"))?,
            submit: find(&["submit"]).ok_or_else(|| lacks("Submit"))?,
            start: find(&["start"]),
            end: find(&["end"]),
            elapsed: find(&["elapsedraw", "elapsed"]),
            limit: find(&["timelimit", "timelimitraw"]),
            allocated: find(&["ncpus", "alloccpus"]),
            requested: find(&["reqcpus"]),
            user: find(&["user", "uid"]),
            partition: find(&["partition"]),
            state: find(&["state"]),
            free_text: None,
            names,
        };
        if reader.elapsed.is_none() && reader.start.and(reader.end).is_none() {
            return Err(lacks("Elapsed, nor Start and End"));
        }
        if reader.allocated.or(reader.requested).is_none() {
            return Err(lacks("NCPUS, AllocCPUS or ReqCPUS"));
        }
        let is_free = |name: &String| FREE_TEXT.contains(&name.as_str());
        if let Some(first) = reader.names.iter().position(is_free)
            && let Some(last) = reader.names.iter().rposition(is_free)
            && !used.iter().any(|field| (first..last).contains(field))
        {
            reader.free_text = Some(first);
        }
        Ok(reader)
    }

    /// Reads the lines under the heading. The trace's clock starts at the first submit.
    pub fn read_all(self, mut lines: Lines) -> Result<Trace> {
        let mut log = Log::default();
        while let Some((number, line)) = lines.next_line()? {
            // The output of several calls, put together, repeats the heading.
            if !line.trim().is_empty() && line != self.heading {
                self.read(line, &mut log).map_err(|error| on_line(number, error))?;
            }
        }
        let mut trace = log.finish(Format::Sacct)?;
        let epoch = trace.jobs.first().map_or(0, |job| job.submit);
        for job in &mut trace.jobs {
            job.submit -= epoch;
        }
        Ok(Trace { epoch: Some(epoch), ..trace })
    }

    fn read(&self, line: &str, log: &mut Log) -> Result<()> {
        let fields = self.split(line)?;
        let text = |field: Option<usize>| field.map_or("", |field| fields[field]);
        let value = |field: Option<usize>, parse: fn(&str) -> Option<f64>| match field {
            Some(field) if !is_unset(fields[field]) => {
                parse(fields[field]).map(Some).ok_or_else(|| {
                    let cause = format!("`{}` is {}", self.names[field], excerpt(fields[field]));
                    Error::new(format!("{cause}, which is not as sacct writes it"))
                })
            }
            _ => Ok(None),
        };
        let id = fields[self.id];
        // A step, such as `123.batch`, is part of a job that has a line of its own.
        if id.contains('.') {
            return Ok(());
        }
        // The tasks of an array, such as `123_4`, and the parts of `123+1` share a number.
        let number = id.split(['_', '+']).next().and_then(|number| number.parse().ok());
        let id = number.ok_or_else(|| Error::new(format!("{} is not a job's id", excerpt(id))))?;

        let start = value(self.start, moment)?;
        let end = value(self.end, moment)?;
        let is_waiting = self.start.is_some() && start.is_none();
        let elapsed =
            value(self.elapsed, duration)?.or(end.zip(start).map(|(end, start)| end - start));
        let has_no_end = self.end.is_some() && end.is_none();
        let has_run = start.is_some() || elapsed.is_some_and(|elapsed| elapsed > 0.0);
        if (has_run && has_no_end) || UNFINISHED.contains(&text(self.state)) {
            log.unfinished += 1;
            return Ok(());
        }
        let is_in_minutes = self.limit.is_some_and(|field| self.names[field] == "timelimitraw");
        let limit = value(self.limit, duration)?.unwrap_or(0.0);
        let allocated = value(self.allocated, count)?.filter(|&count| count > 0.0);
        let run = elapsed.filter(|_| !is_waiting).unwrap_or(0.0);
        // A job that never started was given no processors. A width of 1 stands in, so that it is
        // reported as dropped for having no run time, and not for its width.
        let no_width = if run > 0.0 { 0.0 } else { 1.0 };
        log.add(LoggedJob {
            id,
            submit: value(Some(self.submit), moment)?.unwrap_or(-1.0),
            run,
            estimate: if is_in_minutes { 60.0 * limit } else { limit },
            width: allocated.or(value(self.requested, count)?).unwrap_or(no_width),
            user: text(self.user),
            home: text(self.partition),
        })
    }

    /// One field for each name in the heading.
    fn split<'a>(&self, line: &'a str) -> Result<Vec<&'a str>> {
        let mut fields: Vec<&str> = line.split('|').map(str::trim).collect();
        let found = fields.len();
        let expected = self.names.len();
        require!(found >= expected, "it has {found} fields, and the heading has {expected}");
        if found > expected {
            let field = self.free_text.ok_or_else(|| {
                Error::new(format!("it has {found} fields, and the heading has {expected}"))
                    .advise("put the fields that may hold a `|` last in sacct's --format")
            })?;
            fields.drain(field..field + found - expected);
        }
        Ok(fields)
    }
}

/// Whether a field is one of sacct's words for having no value.
fn is_unset(field: &str) -> bool {
    let words = ["", "unknown", "none", "unlimited", "partition_limit", "invalid"];
    words.iter().any(|word| field.eq_ignore_ascii_case(word))
}

fn whole(text: &str) -> Option<f64> {
    text.parse::<u64>().ok().map(|whole| whole as f64)
}

/// The Unix time of `2024-03-01T12:00:00`, taken as UTC, or of a count of seconds.
fn moment(text: &str) -> Option<f64> {
    whole(text).or_else(|| {
        let time = humantime::parse_rfc3339_weak(text).ok()?;
        Some(time.duration_since(UNIX_EPOCH).ok()?.as_secs_f64())
    })
}

/// The seconds in `[DD-][HH:]MM:SS`, or a plain count.
fn duration(text: &str) -> Option<f64> {
    let (days, clock) = text.split_once('-').unwrap_or(("0", text));
    let parts = clock.split(':').count();
    if parts > 3 || (parts == 1 && clock != text) {
        return None;
    }
    let seconds = clock.split(':').try_fold(0.0, |sum, part| Some(60.0 * sum + whole(part)?))?;
    Some(86_400.0 * whole(days)? + seconds)
}

/// A count of processors. Without `--noconvert`, sacct may write 2048 as `2K`.
fn count(text: &str) -> Option<f64> {
    match text.strip_suffix('K') {
        Some(number) => Some(1024.0 * number.parse::<f64>().ok().filter(|it| it.is_finite())?),
        None => whole(text),
    }
}
