//! What one of sacct's records says of a job.

use std::borrow::Cow;

use gridsweep_core::{Error, Result};
use gridsweep_input::{excerpt, make_room};

use super::super::log::Names;
use super::heading::Heading;
use super::request::Request;
use super::values::{JobId, Kind, count, duration, is_unset, lacks_zone, moment, state};

/// Times are in seconds, and names are numbers among the log's [`Names`].
#[derive(Debug, Clone, Copy)]
pub struct Record {
    pub line: usize,
    pub cluster: u32,
    pub id: JobId,
    pub submit: f64,
    pub lacks_zone: bool,
    /// When it could first have started. It is `None` if the log has no such column.
    pub eligible: Option<f64>,
    pub start: Option<f64>,
    pub end: Option<f64>,
    pub run: f64,
    pub estimate: f64,
    pub width: f64,
    pub user: u32,
    pub account: u32,
    pub partition: u32,
    /// The number of its array, if it is a task of one.
    pub array: Option<i64>,
    /// The position of its request, if those are read.
    pub request: usize,
    pub is_cancelled: bool,
    pub ending: Ending,
    pub is_joined: bool,
}

/// What came after a record's time.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// The job was still running.
    Unfinished,
    /// It went on at another size.
    Resized,
    /// The attempt was over, or never began.
    Over,
    /// The log has no states.
    Unknown,
}

impl Record {
    /// Reads one record. A step's gives `None`.
    pub fn read(
        heading: &Heading,
        names: &mut Names,
        requests: Option<&mut Vec<Request>>,
        line: usize,
        text: &str,
    ) -> Result<Option<Self>> {
        let columns = &heading.columns;
        let mut fields = Fields { heading, fields: heading.split(text)?, with_surplus: None };
        let id = fields.id()?;
        if heading.is_step(&fields.fields) {
            return Ok(None);
        }
        let submit = fields.value(Some(columns.submit), moment)?.unwrap_or(-1.0);
        let eligible = fields.value(columns.eligible, moment)?;
        let start = fields.value(columns.start, moment)?;
        let end = fields.value(columns.end, moment)?;
        let run = fields.run(start, end)?;
        let has_no_end = columns.end.is_some() && end.is_none();
        let state = state(fields.text(columns.state));
        let ending = match state {
            _ if has_no_end && (start.is_some() || run > 0.0) => Ending::Unfinished,
            Some("RUNNING" | "SUSPENDED") => Ending::Unfinished,
            Some("RESIZING") => Ending::Resized,
            Some(_) => Ending::Over,
            None => Ending::Unknown,
        };
        let is_in_minutes = columns.limit.is_some_and(|it| heading.names[it] == "timelimitraw");
        let limit = fields.value(columns.limit, duration)?.unwrap_or(0.0);
        let allocated = fields.value(columns.allocated, count)?.filter(|&count| count > 0.0);
        let mut request = 0;
        if let Some(requests) = requests {
            fields.with_surplus = heading.has_surplus(text).then_some(text);
            make_room(requests, 1)?;
            request = requests.len();
            requests.push(Request::read(&fields, names)?);
        }
        let task = JobId::parse(fields.text(columns.id)).filter(|id| id.task.is_some());
        Ok(Some(Self {
            line,
            id,
            submit,
            lacks_zone: lacks_zone(fields.text(Some(columns.submit))),
            eligible: columns.eligible.map(|_| eligible.unwrap_or(submit)),
            start,
            end,
            run,
            estimate: if is_in_minutes { 60.0 * limit } else { limit },
            width: allocated.or(fields.value(columns.requested, count)?).unwrap_or(0.0),
            cluster: names.number(fields.text(columns.cluster))?,
            user: names.number(fields.text(columns.user))?,
            partition: names.number(fields.text(columns.partition))?,
            account: names.number(fields.text(heading.extra.account))?,
            array: task.map(|id| id.number),
            request,
            is_cancelled: state == Some("CANCELLED"),
            ending,
            is_joined: false,
        }))
    }
}

/// A record's text under each column.
pub struct Fields<'a> {
    pub heading: &'a Heading,
    fields: Vec<&'a str>,
    /// The whole record, if its free text is wanted and holds the delimiter.
    with_surplus: Option<&'a str>,
}

impl Fields<'_> {
    pub fn text(&self, column: Option<usize>) -> &str {
        column.map_or("", |column| self.fields[column])
    }

    /// The text of a column that may hold the delimiter.
    pub fn free_text(&self, column: Option<usize>) -> Result<Cow<'_, str>> {
        match column.filter(|&it| self.heading.kinds[it] == Kind::Free).zip(self.with_surplus) {
            Some((column, record)) => self.heading.whole_field(record, column),
            None => Ok(self.text(column).into()),
        }
    }

    pub fn value<T>(
        &self,
        column: Option<usize>,
        parse: fn(&str) -> Option<T>,
    ) -> Result<Option<T>> {
        let Some(column) = column.filter(|&it| !is_unset(self.fields[it])) else { return Ok(None) };
        parse(self.fields[column]).map(Some).ok_or_else(|| {
            let name = &self.heading.names[column];
            let field = excerpt(self.fields[column]);
            let error = Error::new(format!("`{name}` is {field}, which is not as sacct writes it"));
            match self.heading.kinds[column] {
                Kind::Moment => error.advise("run sacct with SLURM_TIME_FORMAT=%FT%T%z"),
                _ => error,
            }
        })
    }

    /// The raw id tells jobs apart in every export, but only the other shows which are parts of
    /// one.
    fn id(&self) -> Result<JobId> {
        let of_job = |text: &str| JobId::parse(text.split('.').next()?);
        let id = self.value(self.heading.columns.id, of_job)?;
        let raw_id = self.value(self.heading.columns.raw_id, of_job)?;
        let id = id.filter(|id| id.part.is_some()).or(raw_id).or(id);
        id.ok_or_else(|| Error::new("it has no job's id"))
    }

    /// The seconds that it ran. `Elapsed` leaves out the time for which it was suspended, but the
    /// time from `Start` to `End` does not.
    fn run(&self, start: Option<f64>, end: Option<f64>) -> Result<f64> {
        let columns = &self.heading.columns;
        let elapsed = self.value(columns.elapsed, duration)?;
        let suspended = self.value(columns.suspended, duration)?.unwrap_or(0.0);
        if columns.start.is_some() && start.is_none() {
            return Ok(0.0);
        }
        let by_clock = end.zip(start).map(|(end, start)| (end - start - suspended).max(0.0));
        Ok(match (elapsed, by_clock) {
            (Some(elapsed), Some(by_clock)) if suspended > 0.0 => elapsed.min(by_clock),
            _ => elapsed.or(by_clock).unwrap_or(0.0),
        })
    }
}
