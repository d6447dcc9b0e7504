//! The kinds of value in sacct's fields.

use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;

/// The states of a job, from sacct's manual.
const STATES: [&str; 16] = [
    "BOOT_FAIL",
    "CANCELLED",
    "COMPLETED",
    "COMPLETING",
    "DEADLINE",
    "FAILED",
    "NODE_FAIL",
    "OUT_OF_MEMORY",
    "PENDING",
    "PREEMPTED",
    "REQUEUED",
    "RESIZING",
    "REVOKED",
    "RUNNING",
    "SUSPENDED",
    "TIMEOUT",
];
/// A Unix time since 1973 has at least this many digits.
const UNIX_DIGITS: usize = 9;

/// What a column holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Id,
    Moment,
    Duration,
    Count,
    State,
    /// The name of a user, a partition or a cluster.
    Name,
    /// Text that may hold the delimiter or a line break.
    Free,
    Other,
}

impl Kind {
    /// The kind of a column, by its name in lower case.
    pub fn of(name: &str, delimiter: &str) -> Self {
        match name {
            "jobid" | "jobidraw" => Self::Id,
            "submit" | "eligible" | "start" | "end" => Self::Moment,
            "elapsed" | "elapsedraw" | "suspended" | "timelimit" | "timelimitraw" | "cputime"
            | "cputimeraw" => Self::Duration,
            "ncpus" | "alloccpus" | "reqcpus" | "nnodes" | "allocnodes" | "uid" | "gid" => {
                Self::Count
            }
            "state" => Self::State,
            "user" | "partition" | "cluster" => Self::Name,
            "jobname" | "comment" | "admincomment" | "systemcomment" | "constraints" | "extra"
            | "submitline" | "workdir" | "stdin" | "stdout" | "stderr" | "wckey" | "container"
            | "licenses" => Self::Free,
            // These hold lists.
            "nodelist" | "flags" if delimiter == "," => Self::Free,
            _ if delimiter == "," && (name.contains("tres") || name.contains("gres")) => Self::Free,
            _ => Self::Other,
        }
    }

    /// Whether a field may be of this kind. An empty one says nothing, and is not asked about.
    pub fn admits(self, field: &str) -> bool {
        match self {
            Self::Free => true,
            Self::Other => !field.contains('\n'),
            Self::Id => JobId::parse(field.split('.').next().unwrap_or(field)).is_some(),
            Self::Moment => {
                is_unset(field) || (field.len() >= UNIX_DIGITS && moment(field).is_some())
            }
            Self::Duration => is_unset(field) || duration(field).is_some(),
            Self::Count => count(field).is_some(),
            Self::State => state(field).is_some(),
            Self::Name => !field.contains(|c: char| c.is_whitespace() || c == '/'),
        }
    }

    /// Whether few texts but its own values pass [`Self::admits`].
    pub fn is_telling(self) -> bool {
        !matches!(self, Self::Name | Self::Free | Self::Other)
    }
}

/// A job's id: `123`, the task `123_4` of an array, or the part `123+1` of a heterogeneous job.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct JobId {
    pub number: i64,
    pub task: Option<u32>,
    pub part: Option<u32>,
}

impl JobId {
    pub fn parse(text: &str) -> Option<Self> {
        let (number, rest) = text.split_at(text.find(['_', '+']).unwrap_or(text.len()));
        let id = Self { number: number.parse().ok()?, task: None, part: None };
        if let Some(part) = rest.strip_prefix('+') {
            Some(Self { part: Some(part.parse().ok()?), ..id })
        } else if let Some(task) = rest.strip_prefix('_') {
            // The tasks that have not started share a line, such as `123_[5-9]`.
            let task = if task.starts_with('[') { u32::MAX } else { task.parse().ok()? };
            Some(Self { task: Some(task), ..id })
        } else {
            Some(id)
        }
    }
}

/// Whether a field is one of sacct's words for having no value.
pub fn is_unset(field: &str) -> bool {
    let words = ["", "unknown", "none", "unlimited", "partition_limit", "invalid"];
    words.iter().any(|word| field.eq_ignore_ascii_case(word))
}

/// The state that a field such as `CANCELLED by 1000` starts with.
pub fn state(field: &str) -> Option<&'static str> {
    let word = field.split([' ', '+']).next()?;
    STATES.into_iter().find(|state| state.eq_ignore_ascii_case(word))
}

fn whole(text: &str) -> Option<f64> {
    text.parse::<u64>().ok().map(|whole| whole as f64)
}

/// The Unix time of a count of seconds, or of a date and time in ISO 8601, which is in UTC unless
/// it has an offset.
pub fn moment(text: &str) -> Option<f64> {
    whole(text).or_else(|| date_and_time(text))
}

/// Whether a moment is a date and a time with no offset, which may be of any zone.
pub fn lacks_zone(text: &str) -> bool {
    text.contains(':')
        && !text.get("2026-01-01".len()..).is_some_and(|it| it.contains(['+', '-', 'Z']))
}

pub fn date_and_time(text: &str) -> Option<f64> {
    // A `SLURM_TIME_FORMAT` often has a space before `%z`, which the standard does not allow.
    let joined;
    let text = match text.rsplit_once(' ') {
        Some((clock, "UTC" | "GMT")) => clock,
        Some((clock, offset)) if offset.starts_with(['+', '-']) => {
            joined = format!("{clock}{offset}");
            &joined
        }
        _ => text,
    };
    let pieces = Pieces::parse(text).ok()?;
    let offset = pieces.to_numeric_offset().unwrap_or(Offset::UTC);
    let moment = offset.to_timestamp(pieces.date().to_datetime(pieces.time()?)).ok()?;
    Some(moment.as_second() as f64)
}

/// The seconds in `[DD-][HH:]MM:SS`, or a plain count.
pub fn duration(text: &str) -> Option<f64> {
    let (days, clock) = text.split_once('-').unwrap_or(("0", text));
    let parts = clock.split(':').count();
    if parts > 3 || (parts == 1 && clock != text) {
        return None;
    }
    let seconds = clock.split(':').try_fold(0.0, |sum, part| Some(60.0 * sum + whole(part)?))?;
    Some(86_400.0 * whole(days)? + seconds)
}

/// A count of processors. Without `--noconvert`, sacct may write 2048 as `2K`.
pub fn count(text: &str) -> Option<f64> {
    match text.strip_suffix('K') {
        Some(number) => {
            let thousands = number.parse::<f64>().ok().filter(|it| it.is_finite())?;
            Some((1024.0 * thousands).round())
        }
        None => whole(text),
    }
}
