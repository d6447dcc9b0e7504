//! The rules by which logged jobs of any format become a trace.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use gridsweep_core::{Result, require};
use gridsweep_input::make_room;

use super::asked::Asked;
use super::{Dropped, Format, Origin, OriginNames, Overran, Overruns, Trace};
use crate::world::{MAX_JOBS, MAX_TIME};
use crate::{Job, Time};

const MAX_NAMES: usize = 1 << 24;

/// A job as a log has it. Times are in seconds.
#[derive(Debug, Clone, Copy, Default)]
pub struct LoggedJob<'a> {
    /// The number that output shows for it.
    pub id: i64,
    /// When it arrived. It is dropped if this is negative.
    pub submit: f64,
    /// How long it waited. It is negative if that is not known.
    pub wait: f64,
    /// How long it ran. It is dropped unless this is positive.
    pub run: f64,
    /// How long its user asked for. Unless this is positive, the run time stands in.
    pub estimate: f64,
    /// Its processors. It is dropped if there are none.
    pub width: f64,
    /// Any name or number for its user.
    pub user: &'a str,
    /// Any name or number for its user's account or group.
    pub account: &'a str,
    /// The name of the site where it arrived, or that site's number from 1. It may be empty.
    pub home: &'a str,
}

/// The jobs read so far, in the order of the log. Those to be dropped are still among them.
#[derive(Default)]
pub struct Log {
    jobs: Vec<Job>,
    origins: Vec<Origin>,
    asked: Vec<Asked>,
    users: Names,
    accounts: Names,
    homes: Names,
    /// A preempted job may be logged as several *pieces*. For each id that has any, this is the
    /// position in `jobs` of the one job into which they are joined.
    pieces: HashMap<i64, usize>,
    /// How many jobs had not ended when the log was written.
    pub unfinished: usize,
}

impl Log {
    /// Adds a job, with what it asked of the nodes if that is wanted.
    #[inline]
    pub fn add(&mut self, logged: LoggedJob, asked: Option<Asked>) -> Result<()> {
        require!(self.jobs.len() < MAX_JOBS, "the trace is past the limit of {MAX_JOBS} jobs");
        let job = self.job(logged)?;
        make_room(&mut self.jobs, 1)?;
        make_room(&mut self.origins, 1)?;
        self.jobs.push(job);
        self.origins.push(Origin {
            id: logged.id,
            wait: if logged.wait >= 0.0 { ((logged.wait + 0.5) as Time).min(MAX_TIME) } else { -1 },
            account: self.accounts.number(logged.account)?,
            partition: job.home,
            asked: self.asked.len() as u32,
        });
        if let Some(asked) = asked {
            make_room(&mut self.asked, 1)?;
            self.asked.push(asked);
        }
        Ok(())
    }

    /// Adds one of the pieces that a preempted job ran in.
    pub fn add_piece(&mut self, logged: LoggedJob) -> Result<()> {
        let Some(&position) = self.pieces.get(&logged.id) else {
            self.pieces.insert(logged.id, self.jobs.len());
            return self.add(logged, None);
        };
        let piece = self.job(logged)?;
        let job = &mut self.jobs[position];
        // Only the first piece need have a submit time.
        if piece.submit >= 0 && (job.submit < 0 || piece.submit < job.submit) {
            job.submit = piece.submit;
        }
        job.run = MAX_TIME.min(job.run + piece.run);
        job.estimate = job.estimate.max(piece.estimate);
        job.width = job.width.max(piece.width);
        Ok(())
    }

    /// Rounds a job's numbers. What it lacks becomes 0, or -1 for its submit time.
    #[inline]
    fn job(&mut self, logged: LoggedJob) -> Result<Job> {
        let LoggedJob { submit, run, estimate, width, .. } = logged;
        require!(
            !(submit.is_nan() || run.is_nan() || width.is_nan()),
            "its submit time, run time or width is not a number"
        );
        require!(width <= 0.0 || width.fract() == 0.0, "its width is {width}, not a whole number");
        // A huge estimate can only mean "no limit", so it is not checked. A huge run time is
        // allowed too, if the estimate that would cut it short is within the limit.
        let longest = if estimate > 0.0 { run.min(estimate) } else { run };
        require!(
            submit.max(longest) <= MAX_TIME as f64,
            "a time is past the limit of 2^40 seconds"
        );
        let round = |positive: f64| (positive + 0.5) as Time;
        let length = |time: f64| if time > 0.0 { round(time).clamp(1, MAX_TIME) } else { 0 };
        Ok(Job {
            submit: if submit < 0.0 { -1 } else { round(submit) },
            run: length(run),
            estimate: length(estimate),
            deadline: Time::MAX,
            width: width as u32,
            user: self.users.number(logged.user)?,
            home: self.homes.number(logged.home)?,
            software: 0,
        })
    }

    /// Drops the jobs that cannot be simulated, and sorts the rest.
    pub fn finish(mut self, format: Format) -> Result<Trace> {
        require!(self.jobs.len() + self.unfinished > 0, "it holds no jobs");
        let joined = self.pieces.len() - self.drop_pieces_of_whole_jobs();
        let Self { mut jobs, mut origins, asked, users, accounts, homes, unfinished, .. } = self;
        let mut dropped = Dropped { unfinished, ..Dropped::default() };
        retain(&mut jobs, &mut origins, |_, job| {
            match job {
                Job { width: 0, .. } => dropped.width += 1,
                Job { run: 0, .. } => dropped.run += 1,
                Job { submit: ..0, .. } => dropped.submit += 1,
                _ => return true,
            }
            false
        });
        for job in jobs.iter_mut().filter(|job| job.estimate == 0) {
            job.estimate = job.run;
        }
        if !jobs.is_sorted_by_key(|job| job.submit) {
            let mut both: Vec<(Job, Origin)> = jobs.into_iter().zip(origins).collect();
            both.sort_by_key(|(job, _)| job.submit);
            (jobs, origins) = both.into_iter().unzip();
        }
        // Names are numbered again in the order of time, so the order of lines changes nothing.
        let names = OriginNames {
            users: users.renumber(jobs.iter_mut().map(|job| &mut job.user)),
            accounts: accounts.renumber(origins.iter_mut().map(|origin| &mut origin.account)),
            partitions: homes.renumber(origins.iter_mut().map(|origin| &mut origin.partition)),
        };
        for (job, origin) in jobs.iter_mut().zip(&origins) {
            job.home = origin.partition;
        }
        Ok(Trace {
            jobs,
            processors: None,
            overruns: Overruns::Cut,
            origins,
            names: Arc::new(names),
            asked,
            texts: Vec::new(),
            dropped,
            too_wide: Vec::new(),
            epoch: None,
            format,
            overran: Overran::default(),
            joined,
            reading_notes: Vec::new(),
            left_out: Vec::new(),
        })
    }

    /// A log may have a line for the whole of a job as well as lines for its pieces. This drops the
    /// copy that was joined from the pieces, and gives how many such copies there were.
    fn drop_pieces_of_whole_jobs(&mut self) -> usize {
        if self.pieces.is_empty() {
            return 0;
        }
        let mut repeats = HashSet::new();
        for (position, Origin { id, .. }) in self.origins.iter().enumerate() {
            repeats.extend(self.pieces.get(id).copied().filter(|&joined| joined != position));
        }
        retain(&mut self.jobs, &mut self.origins, |position, _| !repeats.contains(&position))
    }
}

/// Keeps the jobs for which `keeps(position, job)` is true, and their origins with them. Gives how
/// many jobs were removed.
pub fn retain(
    jobs: &mut Vec<Job>,
    origins: &mut Vec<Origin>,
    mut keeps: impl FnMut(usize, &Job) -> bool,
) -> usize {
    let count = jobs.len();
    let mut kept = 0;
    for position in 0..count {
        if keeps(position, &jobs[position]) {
            jobs[kept] = jobs[position];
            origins[kept] = origins[position];
            kept += 1;
        }
    }
    jobs.truncate(kept);
    origins.truncate(kept);
    count - kept
}

/// Numbers users, homes or other names in the order first seen.
#[derive(Default)]
pub struct Names {
    names: Vec<String>,
    numbers: HashMap<String, u32>,
    /// Most names are empty or small integers. Their numbers are looked up here, which is quicker
    /// than hashing.
    by_value: Vec<Option<u32>>,
}

impl Names {
    #[inline]
    pub fn number(&mut self, name: &str) -> Result<u32> {
        // The empty name has the first slot, and -1, which stands for "unknown", the second.
        let slot = match name.parse::<i16>() {
            Ok(value) if value >= -1 => Some((i32::from(value) + 2) as usize),
            _ => name.is_empty().then_some(0),
        };
        let known = match slot {
            Some(slot) => self.by_value.get(slot).copied().flatten(),
            None => self.numbers.get(name).copied(),
        };
        known.map_or_else(|| self.add(name, slot), Ok)
    }

    pub fn name(&self, number: u32) -> &str {
        &self.names[number as usize]
    }

    pub fn into_list(self) -> Vec<String> {
        self.names
    }

    fn add(&mut self, name: &str, slot: Option<usize>) -> Result<u32> {
        require!(
            self.names.len() < MAX_NAMES,
            "the trace is past the limit of 2^24 different names"
        );
        let number = self.names.len() as u32;
        self.names.push(name.to_owned());
        if let Some(slot) = slot {
            self.by_value.resize(self.by_value.len().max(slot + 1), None);
            self.by_value[slot] = Some(number);
        } else {
            self.numbers.insert(name.to_owned(), number);
        }
        Ok(number)
    }

    /// Numbers the names by their first use, and gives those that are used in that order.
    fn renumber<'a>(mut self, uses: impl Iterator<Item = &'a mut u32>) -> Vec<String> {
        let mut new_numbers = vec![None; self.names.len()];
        let mut in_order = Vec::new();
        for number in uses {
            let old = *number as usize;
            *number = *new_numbers[old].get_or_insert_with(|| {
                in_order.push(std::mem::take(&mut self.names[old]));
                in_order.len() as u32 - 1
            });
        }
        in_order
    }
}
