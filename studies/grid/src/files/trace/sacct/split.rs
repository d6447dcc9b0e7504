//! Parts a record into its fields.
//!
//! sacct escapes nothing, so free text such as a job's name may hold the delimiter or a line break.
//! A record then has more *pieces* than the heading has columns. The columns between two of free
//! text form a *block*, whose pieces are side by side and of known kinds. Each block is put as
//! early as it can go, and then as late. Where both ways give the same values, those are certain.

use std::borrow::Cow;
use std::ops::Range;

use gridsweep_core::{Error, Result, require};

use super::heading::{Heading, bare};
use super::values::{Kind, date_and_time};

/// The most delimiters in one record's free text.
const MAX_SURPLUS: usize = 1 << 12;
const ADVICE: &str = "leave free text, such as JobName, out of sacct's --format, or give sacct a \
    --delimiter that no text holds";

impl Heading {
    /// One field for each column. Those of free text may be cut short.
    pub fn split<'a>(&self, record: &'a str) -> Result<Vec<&'a str>> {
        let pieces = self.pieces(record);
        let found = pieces.len();
        let expected = self.names.len();
        let miscount = || format!("it has {found} fields, and the heading has {expected}");
        require!(found >= expected, "{}", miscount());
        let fields = if found == expected {
            pieces
        } else if found - expected <= MAX_SURPLUS && self.kinds.contains(&Kind::Free) {
            self.align(&pieces).map_err(|cause| {
                Error::new(format!("{}, and {cause}", miscount())).advise(ADVICE)
            })?
        } else {
            return Err(Error::new(miscount()).advise(ADVICE));
        };
        // With `--parsable`, every record ends in a delimiter, as the heading does.
        let is_closed = !self.names[expected - 1].is_empty() || fields[expected - 1].is_empty();
        require!(is_closed, "it does not end in the delimiter, as the heading does");
        if record.contains('\n') {
            let is_broken =
                |(kind, field): (&Kind, &&str)| *kind != Kind::Free && field.contains('\n');
            require!(
                !self.kinds.iter().zip(&fields).any(is_broken),
                "a line breaks off in a field"
            );
        }
        Ok(fields)
    }

    /// All of one field of a record that [`Self::split`] accepts, with any delimiters in it. It is
    /// an error if its extent is in doubt.
    pub fn whole_field<'a>(&self, record: &'a str, column: usize) -> Result<Cow<'a, str>> {
        let pieces = self.pieces(record);
        let surplus = pieces.len() - self.kinds.len();
        let is_fixed = |at: &usize| self.kinds[*at] != Kind::Free;
        let before = (0..column).rfind(is_fixed);
        let after = (column + 1..self.kinds.len()).find(is_fixed);
        // `Flags` often lies between two fields of free text, and its words tell where it is.
        let is_likely = &|column: usize, piece: &str| {
            self.names[column] != "flags"
                || piece.starts_with("Sched")
                || piece.starts_with("Start")
        };
        let extent = |allows_gaps, is_late| {
            let shifts = self.shifts(&pieces, allows_gaps, is_late, is_likely)?;
            Some((before.map_or(0, |at| shifts[at]), after.map_or(surplus, |at| shifts[at])))
        };
        let is_first = before.map_or(0, |at| at + 1) == column;
        let is_last = after.unwrap_or(self.kinds.len()) == column + 1;
        let earliest = extent(false, false).or_else(|| extent(true, false));
        let latest = extent(false, true).or_else(|| extent(true, true));
        match earliest.filter(|_| earliest == latest) {
            Some((first, last)) if first == last || (is_first && is_last) => {
                Ok(pieces[column + first..=column + last].join(&self.delimiter).into())
            }
            // None of the fields that are read starts or ends with the delimiter.
            Some((first, _)) if is_first && pieces[column + first].is_empty() => Ok("".into()),
            Some((_, last)) if is_last && pieces[column + last].is_empty() => Ok("".into()),
            _ => {
                let name = &self.names[column];
                let cause = format!("`{name}` cannot be told from the free text beside it");
                Err(Error::new(cause).advise(ADVICE))
            }
        }
    }

    /// Whether a record has more pieces than there are columns.
    pub fn has_surplus(&self, record: &str) -> bool {
        record.matches(&self.delimiter).count() >= self.kinds.len()
    }

    fn pieces<'a>(&self, record: &'a str) -> Vec<&'a str> {
        let mut pieces = Vec::with_capacity(self.names.len());
        match self.delimiter.as_bytes() {
            // Fields are short, so a plain scan beats a search that must be set up for each.
            &[only] => {
                let mut start = 0;
                for (end, _) in record.bytes().enumerate().filter(|&(_, byte)| byte == only) {
                    pieces.push(bare(&record[start..end]));
                    start = end + 1;
                }
                pieces.push(bare(&record[start..]));
            }
            _ => pieces.extend(record.split(&self.delimiter).map(bare)),
        }
        pieces
    }

    /// Whether a line starts as a job's record does, as far as the kinds of its first fields tell.
    pub fn starts_like_a_job(&self, line: &str) -> bool {
        let pieces = self.pieces(line);
        // The last piece may be cut off.
        let whole = &pieces[..pieces.len() - 1];
        let mut leading = self.kinds.iter().zip(whole).take_while(|(kind, _)| **kind != Kind::Free);
        leading.clone().any(|(kind, _)| kind.is_telling())
            && leading.all(|(kind, piece)| kind.admits(piece))
    }

    /// Whether a line may be a job's, and so must not be passed over as text.
    pub fn may_be_a_job(&self, line: &str) -> bool {
        let pieces = self.pieces(line);
        self.starts_like_a_job(line)
            || 2 * pieces.len() > self.names.len() + 2
            || (pieces.len() > 1 && pieces.iter().any(|piece| date_and_time(piece).is_some()))
    }

    fn align<'a>(&self, pieces: &[&'a str]) -> Result<Vec<&'a str>, String> {
        // A job's own line has a value in every column that is read. Empty pieces could fit
        // anywhere, so they are allowed there only if nothing else fits, as on a step's line.
        for allows_gaps in [false, true] {
            let Some(earliest) = self.shifts(pieces, allows_gaps, false, &|_, _| true) else {
                continue;
            };
            let latest =
                self.shifts(pieces, allows_gaps, true, &|_, _| true).expect("one way fits");
            let fields = |shifts: Vec<usize>| -> Vec<&str> {
                shifts.iter().enumerate().map(|(column, shift)| pieces[column + shift]).collect()
            };
            let [earliest, latest] = [earliest, latest].map(fields);
            let lacks_value = |&it: &usize| self.kinds[it].is_telling() && earliest[it].is_empty();
            if allows_gaps && !self.is_step(&earliest) && self.used.iter().any(lacks_value) {
                break;
            }
            let doubtful = self.used.iter().find(|&&column| earliest[column] != latest[column]);
            return match doubtful {
                Some(&column) if !self.is_step(&earliest) || !self.is_step(&latest) => {
                    Err(format!("`{}` could be more than one of them", self.names[column]))
                }
                _ => Ok(earliest),
            };
        }
        Err("they fit its columns in no way".to_owned())
    }

    /// Whether these fields are of a step, such as `123.batch`, whose job has a line of its own.
    pub fn is_step(&self, fields: &[&str]) -> bool {
        self.columns.raw_id.or(self.columns.id).is_some_and(|id| fields[id].contains('.'))
    }

    /// How many surplus pieces come before each column, with the blocks as early or as late as they
    /// can go. A piece must be of its column's kind, and pass `is_likely`.
    fn shifts(
        &self,
        pieces: &[&str],
        allows_gaps: bool,
        is_late: bool,
        is_likely: &dyn Fn(usize, &str) -> bool,
    ) -> Option<Vec<usize>> {
        let count = self.kinds.len();
        let surplus = pieces.len() - count;
        let mut blocks = self.blocks();
        if is_late {
            blocks.reverse();
        }
        let mut shifts = vec![0; count];
        let mut previous = if is_late { surplus } else { 0 };
        for block in blocks {
            let fits = |shift: &usize| {
                block.clone().all(|column| match pieces[column + shift] {
                    "" => allows_gaps || !self.used.contains(&column),
                    piece => self.kinds[column].admits(piece) && is_likely(column, piece),
                })
            };
            let shift = if block.start == 0 {
                0
            } else if block.end == count {
                surplus
            } else if is_late {
                (0..=previous).rev().find(fits)?
            } else {
                (previous..=surplus).find(fits)?
            };
            shifts[block].fill(shift);
            previous = shift;
        }
        Some(shifts)
    }

    fn blocks(&self) -> Vec<Range<usize>> {
        let mut blocks = Vec::new();
        let mut start = 0;
        for kinds in self.kinds.split(|kind| *kind == Kind::Free) {
            if !kinds.is_empty() {
                blocks.push(start..start + kinds.len());
            }
            start += kinds.len() + 1;
        }
        blocks
    }
}
