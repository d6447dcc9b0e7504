//! The output of Slurm's `sacct --parsable2`: a heading, and a record for each job and each step.
//!
//! [`heading`] finds the columns, [`split`] parts a record into them, [`record`] reads its
//! [`values`], and [`jobs`] joins the records of one job. This file gathers lines into records.
//! For a cluster with nodes, [`request`] and [`arrays`] read what else each job asked for.

mod arrays;
mod heading;
mod jobs;
mod options;
mod record;
mod request;
mod split;
mod values;

use gridsweep_core::{Error, Result, require};
use gridsweep_input::{Lines, make_room, on_line};
pub use heading::is_heading;
use heading::{Heading, bare};
use record::Record;
use request::Request;
use values::Kind;

use super::Trace;
use super::log::Names;
use crate::world::MAX_JOBS;

/// The most bytes in a record that runs over several lines.
const MAX_RECORD_BYTES: usize = 1 << 20;
/// The most of its lines that hold the delimiter.
const MAX_RECORD_LINES: usize = 1 << 8;

struct Reader {
    heading: Heading,
    records: Vec<Record>,
    names: Names,
    /// What each record asked of the nodes, if that is wanted.
    requests: Option<Vec<Request>>,
    /// Lines that make no record so far. Their free text may go on in the next line.
    pending: Option<Pending>,
    /// Whether the last record ended in free text, which may also go on.
    is_open_ended: bool,
}

struct Pending {
    line: usize,
    text: String,
    /// How many of its lines hold the delimiter.
    delimited_lines: usize,
    /// Why its first line is no record.
    fault: Error,
    may_be_a_job: bool,
}

/// Reads a file that has sacct's heading near its top.
pub fn read(mut lines: Lines, is_for_nodes: bool) -> Result<Trace> {
    let heading = loop {
        let (number, line) = lines.next_line()?.expect("the heading was seen");
        if is_heading(line) {
            break Heading::new(line).map_err(|error| on_line(number, error))?;
        }
        // Titles are passed over, but the jobs of an export with no heading must not be.
        require!(
            !line.contains('|') || !line.split('|').any(|it| values::date_and_time(it).is_some()),
            "line {number}: a job comes before sacct's heading"
        );
    };
    let mut reader = Reader {
        heading,
        records: Vec::new(),
        names: Names::default(),
        requests: is_for_nodes.then(Vec::new),
        pending: None,
        is_open_ended: false,
    };
    while let Some((number, line)) = lines.next_line()? {
        reader.take_line(number, line)?;
    }
    reader.drop_pending(reader.is_open_ended)?;
    jobs::trace(reader.records, reader.requests, reader.names)
}

impl Reader {
    fn take_line(&mut self, number: usize, line: &str) -> Result<()> {
        let fault = match self.record(number, line) {
            Ok(record) => {
                // Text that is left over may also be the start of this record's first field.
                self.drop_pending(self.is_open_ended || self.heading.kinds[0] == Kind::Free)?;
                return self.add(record);
            }
            Err(fault) => on_line(number, fault),
        };
        let is_empty = line.split(&self.heading.delimiter).all(|field| bare(field).is_empty());
        let is_comment = line.starts_with(['#', '`']) && !line.contains(&self.heading.delimiter);
        if (is_empty || is_comment) && self.pending.is_none() {
            return Ok(());
        }
        // The output of several calls, put together, has a heading for each, perhaps under a title.
        if is_heading(line)
            && let Ok(heading) = Heading::new(line)
        {
            self.drop_pending(true)?;
            self.heading = heading;
            self.is_open_ended = false;
            return Ok(());
        }
        if self.heading.starts_like_a_job(line) {
            self.drop_pending(self.is_open_ended)?;
        }
        let may_be_a_job = self.heading.may_be_a_job(line);
        let Some(mut pending) = self.pending.take() else {
            let text = line.to_owned();
            self.pending =
                Some(Pending { line: number, text, delimited_lines: 0, fault, may_be_a_job });
            return Ok(());
        };
        pending.text.extend(["\n", line]);
        pending.may_be_a_job |= may_be_a_job;
        if line.contains(&self.heading.delimiter) {
            pending.delimited_lines += 1;
            if let Some(record) = self.record_ending(&pending) {
                return self.add(record);
            }
        }
        if pending.text.len() > MAX_RECORD_BYTES || pending.delimited_lines > MAX_RECORD_LINES {
            return Err(pending.fault);
        }
        self.pending = Some(pending);
        Ok(())
    }

    /// The record that the pending lines make, if they make one now.
    fn record_ending(&mut self, pending: &Pending) -> Option<Option<Record>> {
        let mut text = pending.text.as_str();
        loop {
            if let Ok(record) = self.record(pending.line, text) {
                return Some(record);
            }
            // The first lines may be the end of the last record's text.
            let (first, rest) = text.split_once('\n').filter(|_| self.is_open_ended)?;
            if first.contains(&self.heading.delimiter) && self.heading.may_be_a_job(first) {
                return None;
            }
            text = rest;
            // Lines with no delimiter are passed over together, so that long text is quick.
            let delimiter = text.find(&self.heading.delimiter)?;
            text = &text[text[..delimiter].rfind('\n').map_or(0, |end| end + 1)..];
        }
    }

    /// Forgets the pending lines if `may_be_text` and none may be a job, and otherwise fails.
    fn drop_pending(&mut self, may_be_text: bool) -> Result<()> {
        match self.pending.take() {
            Some(pending) if pending.may_be_a_job || !may_be_text => Err(pending.fault),
            _ => Ok(()),
        }
    }

    fn add(&mut self, record: Option<Record>) -> Result<()> {
        self.is_open_ended = self.heading.kinds.last() == Some(&Kind::Free);
        if let Some(record) = record {
            let line = record.line;
            require!(
                self.records.len() < MAX_JOBS,
                "line {line}: past the limit of {MAX_JOBS} jobs"
            );
            make_room(&mut self.records, 1)?;
            self.records.push(record);
        }
        Ok(())
    }

    fn record(&mut self, line: usize, text: &str) -> Result<Option<Record>> {
        Record::read(&self.heading, &mut self.names, self.requests.as_mut(), line, text)
    }
}
