//! A schedule as tables, and back.
//!
//! Only the decisions are read back: which job starts where, and when. A policy then takes them
//! again, so that the engine works out every consequence, and refuses what could not happen.

use std::collections::{BTreeMap, VecDeque};

use gridsweep_core::Result;
use gridsweep_core::tables::{MAX_EXACT, Table, Tables};

use crate::cluster::Share;
use crate::tables::{read_shares, shares_table};
use crate::world::MAX_TIME;
use crate::{Grid, Placement, Policy, Request, Schedule, Scope, Time, World};

const ATTEMPT_COLUMNS: [&str; 6] = ["job", "site", "start", "end", "succeeded", "boot"];
const COUNTS: [&str; 2] = ["messages", "migrations"];
/// The `boot` of an attempt that has no virtual machine.
const NO_BOOT: Time = -1;

pub(crate) fn tables(world: &World, schedule: &Schedule) -> Tables {
    let attempts = || schedule.attempts.iter();
    let mut boots = vec![NO_BOOT; schedule.attempts.len()];
    for &(attempt, boot) in &schedule.boots {
        boots[attempt] = boot;
    }
    let mut tables = vec![
        Table::new("attempts")
            .with_wholes("job", attempts().map(|attempt| attempt.job))
            .with_wholes("site", attempts().map(|attempt| attempt.site))
            .with_wholes("start", attempts().map(|attempt| attempt.start))
            .with_wholes("end", attempts().map(|attempt| attempt.end))
            .with_wholes("succeeded", attempts().map(|attempt| attempt.succeeded))
            .with_wholes("boot", boots),
        Table::new("counts")
            .with_wholes("messages", [schedule.messages as i64])
            .with_wholes("migrations", [schedule.migrations as i64]),
    ];
    if world.cluster.is_some() {
        let job = |placement: &Placement| schedule.attempts[placement.attempt].job;
        tables.push(shares_table(
            "shares",
            schedule.placements.iter().map(|it| (job(it), it.share())),
        ));
    }
    Tables(tables)
}

/// A policy that starts the attempts which it was given, and rejects a job that has none left.
pub(crate) struct Recital {
    /// The attempts that have not started, by their starts.
    pub starts: VecDeque<Start>,
    /// How many of them each job has.
    attempts_left: Vec<usize>,
    /// The nodes of each job that the plan gives any. The others go where they fit best.
    shares: BTreeMap<u32, Vec<Share>>,
    pub messages: u64,
    pub migrations: u64,
}

pub(crate) struct Start {
    pub time: Time,
    pub job: u32,
    site: usize,
    boot: Time,
}

impl Recital {
    pub fn read(plan: &Tables, world: &World) -> Result<Self> {
        plan.check_names(&["attempts", "counts", "shares"])?;
        let underway = world.cluster.as_ref().map_or(0, |cluster| cluster.underway.len());
        let nodes = world.cluster.as_ref().map_or(0, |jobs| jobs.cluster.nodes.len());
        let shares = read_shares(plan.find("shares"), world.jobs.len(), nodes)?;
        let most = world.jobs.len() * (1 + world.failures.retries as usize);
        let table = plan.get("attempts")?.checked(0..=most, &ATTEMPT_COLUMNS)?;
        let times = table.wholes("start", -MAX_EXACT..=MAX_EXACT)?;
        let jobs = table.wholes("job", 0..=world.jobs.len() as i64 - 1)?;
        let sites = table.wholes("site", 0..=world.sites.len() as i64 - 1)?;
        let mut boots = vec![NO_BOOT; table.rows()];
        if table.has("boot") {
            boots = table.wholes("boot", NO_BOOT..=MAX_TIME)?;
        }
        let mut starts = Vec::new();
        let mut attempts_left = vec![0; world.jobs.len()];
        for (row, time) in times.into_iter().enumerate() {
            let job = jobs[row] as usize;
            if job < underway {
                continue;
            }
            if time < world.jobs[job].submit {
                return Err(table.fault(row, format!("job {job} starts before it is submitted")));
            }
            attempts_left[job] += 1;
            starts.push(Start {
                time,
                job: job as u32,
                site: sites[row] as usize,
                boot: boots[row],
            });
        }
        starts.sort_by_key(|start| start.time);
        let [messages, migrations] = COUNTS.map(|name| plan.count(name, &COUNTS));
        Ok(Self {
            starts: starts.into(),
            attempts_left,
            shares,
            messages: messages?,
            migrations: migrations?,
        })
    }
}

impl Policy for Recital {
    fn begin(&mut self, _: &Grid, _: Scope) {}

    fn arrive(&mut self, grid: &mut Grid, request: Request) {
        if self.attempts_left[request.job as usize] == 0 {
            grid.reject(request.job);
        }
    }

    fn decide(&mut self, grid: &mut Grid) -> Option<Time> {
        while self.starts.front()?.time == grid.now() {
            let Start { job, site, boot, .. } = self.starts.pop_front()?;
            self.attempts_left[job as usize] -= 1;
            if let Some(shares) = self.shares.remove(&job) {
                grid.start_on(job, shares);
            } else if boot == NO_BOOT {
                grid.start(job, site);
            } else {
                grid.start_virtual(job, site, boot);
            }
        }
        Some(self.starts.front()?.time)
    }
}
