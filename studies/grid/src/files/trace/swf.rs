//! The Standard Workload Format, and the Grid Workloads Format, which shares its first 16 fields.

use gridsweep_core::{Error, Result, require};
use gridsweep_input::excerpt;

use super::fields::{Fields, MOST_FIELDS};
use super::log::{Log, LoggedJob};
use super::{Format, Overruns, Trace};
use crate::Time;
use crate::world::MAX_TIME;

const SWF_FIELDS: usize = 18;
const SHARED_FIELDS: usize = 16;

// The fields that are used, counting from 0.
const ID: usize = 0;
const SUBMIT: usize = 1;
const WAIT: usize = 2;
const RUN: usize = 3;
const GIVEN_WIDTH: usize = 4;
const ASKED_WIDTH: usize = 7;
const ESTIMATE: usize = 8;
const STATUS: usize = 10;
const USER: usize = 11;
const GROUP: usize = 12;
const PARTITION: usize = 15;
/// GWF's OrigSiteID.
const ORIGIN: usize = 16;

/// Reads a trace line by line.
pub struct Reader {
    log: Log,
    fields: Fields,
    /// The format, which is known once the first job has been seen.
    format: Option<Format>,
    is_named_gwf: bool,
    has_hash_comment: bool,
    has_heading: bool,
    header: Header,
}

/// What the comments say.
#[derive(Default)]
struct Header {
    processors: Option<u64>,
    nodes: Option<u64>,
    epoch: Option<Time>,
    allows_overuse: bool,
}

impl Reader {
    pub fn new(is_named_gwf: bool) -> Self {
        Self {
            log: Log::default(),
            fields: Fields::new(),
            format: None,
            is_named_gwf,
            has_hash_comment: false,
            has_heading: false,
            header: Header::default(),
        }
    }

    #[inline]
    pub fn read(&mut self, line: &str) -> Result<()> {
        let line = line.trim_ascii_start();
        if line.starts_with([';', '#']) {
            self.has_hash_comment |= line.starts_with('#');
            self.header.read(line.trim_start_matches([';', '#']));
            return Ok(());
        }
        if line.is_empty() {
            return Ok(());
        }
        self.fields.split_at_spaces(line);
        let format = match self.format {
            Some(format) => format,
            None if self.is_heading(line) => {
                self.has_heading = true;
                return Ok(());
            }
            None => *self.format.insert(self.format_of(line)),
        };
        if format == Format::Gwf
            && line.matches('\t').count() >= SHARED_FIELDS - 1
            && !line.contains("\t\t")
        {
            self.fields.split_at_tabs(line);
        }
        self.add(line, format)
    }

    /// Whether this is the first line of column names, such as Alea's traces have.
    fn is_heading(&self, line: &str) -> bool {
        let count = self.fields.count();
        !self.has_heading
            && count > USER
            && (0..count).all(|at| self.fields.number(line, at).is_none())
    }

    fn format_of(&self, first_job: &str) -> Format {
        let count = self.fields.count();
        let has_named_user = count > USER && self.fields.number(first_job, USER).is_none();
        let is_like_gwf = count == MOST_FIELDS || self.has_hash_comment || has_named_user;
        if self.is_named_gwf || (is_like_gwf && count != SWF_FIELDS) {
            Format::Gwf
        } else {
            Format::Swf
        }
    }

    #[inline]
    fn add(&mut self, line: &str, format: Format) -> Result<()> {
        let fields = &self.fields;
        let (needed, home) =
            if format == Format::Gwf { (SHARED_FIELDS, ORIGIN) } else { (SWF_FIELDS, PARTITION) };
        require!(
            fields.count() >= needed,
            "{} has {} fields parted by spaces, and a job needs {needed}; a trace is in SWF or \
             GWF, is from `sacct --parsable2` with its heading, or is a table with `submit`, `run` \
             and `width`",
            excerpt(line),
            fields.count()
        );
        let number =
            |field| fields.number(line, field).ok_or_else(|| not_a_number(fields, line, field));
        let id = number(ID)? as i64;
        let asked = number(ASKED_WIDTH)?;
        let job = LoggedJob {
            id,
            submit: number(SUBMIT)?,
            wait: fields.number(line, WAIT).unwrap_or(-1.0),
            run: number(RUN)?,
            estimate: number(ESTIMATE)?,
            width: if asked > 0.0 { asked } else { number(GIVEN_WIDTH)? },
            user: fields.text(line, USER),
            account: fields.text(line, GROUP),
            home: fields.text(line, home),
        };
        let is_piece = (2.0..=4.0).contains(&number(STATUS)?);
        if is_piece { self.log.add_piece(job) } else { self.log.add(job, None) }
    }

    pub fn finish(self) -> Result<Trace> {
        let Header { processors, nodes, epoch, allows_overuse } = self.header;
        Ok(Trace {
            processors: processors.or(nodes),
            overruns: if allows_overuse { Overruns::Keep } else { Overruns::Cut },
            epoch,
            ..self.log.finish(self.format.unwrap_or(Format::Swf))?
        })
    }
}

#[cold]
fn not_a_number(fields: &Fields, line: &str, field: usize) -> Error {
    Error::new(format!(
        "field {} is {}, not a number",
        field + 1,
        excerpt(fields.text(line, field))
    ))
}

impl Header {
    fn read(&mut self, comment: &str) {
        let Some((key, value)) = comment.split_once(':') else { return };
        let word = value.split_whitespace().next().unwrap_or_default().to_lowercase();
        let number = word.parse().ok().filter(|&number: &u64| number > 0);
        match key.trim().to_lowercase().as_str() {
            "maxprocs" => self.processors = self.processors.or(number),
            "maxnodes" => self.nodes = self.nodes.or(number),
            "unixstarttime" => self.epoch = number.map(|epoch| epoch.min(MAX_TIME as u64) as Time),
            "allowoveruse" => self.allows_overuse = word == "true" || word == "yes",
            _ => {}
        }
    }
}
