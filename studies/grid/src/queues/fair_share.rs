//! Fair share between users, by a scheduler of the share study.
//!
//! Each user who has jobs waiting is a client of weight 1. The scheduler picks the user whose
//! oldest job is next, and is charged that job's width x estimate. The job then waits for room, and
//! nothing is backfilled.

use std::collections::{BTreeMap, HashMap};

use gridsweep_core::{Key, Nested, Result, Settings, Size, require};
use gridsweep_share::{Scheduler, Share};

use super::Entry;
use crate::{Grid, Policy, Request, Scope, Time};

const BY: Key<Nested<Share>> =
    Key::algorithm("by", "A scheduler of the share study that can charge").or("stride");

pub(super) fn entry() -> Entry {
    Entry::new("fair-share", "Users take turns by the processor time that they ask for", build)
        .parameters(&[BY])
        .memory(memory)
}

fn build(parameters: &Settings) -> Result<Box<dyn Policy>> {
    let by = parameters.get(&BY);
    let scheduler = by.build()?;
    require!(
        scheduler.can_charge(),
        "`{}` cannot charge; use stride, stride-linear, wf2q, ste-vft, gr3, iifs or fair-tree, \
         or a scheduler of your own that has `charge` and `can_charge`",
        by.label
    );
    Ok(Box::new(FairShare {
        scheduler,
        scheduler_name: by.label.clone(),
        scope: Scope::default(),
        clients: HashMap::new(),
        queues: Vec::new(),
        queued_jobs: 0,
        head: None,
    }))
}

fn memory(parameters: &Settings, size: Size) -> u64 {
    /// A size does not say how many users there are. This many are allowed for.
    const MANY_USERS: u64 = 1 << 20;
    let users = size.items.min(MANY_USERS);
    // Each job has a place in a half-full tree, and each user's tree has at least one whole node.
    128 * size.items + 720 * users + parameters.get(&BY).memory(Size { items: users, ..size })
}

struct FairShare {
    scheduler: Box<dyn Scheduler>,
    scheduler_name: String,
    scope: Scope,
    /// Each user's client number. Users are numbered as they first arrive, so that one site's
    /// scheduler spends nothing on users who only ever use other sites.
    clients: HashMap<u32, usize>,
    /// Each client's jobs, by ticket. A client is present while it has any.
    queues: Vec<BTreeMap<u64, Request>>,
    queued_jobs: usize,
    /// The job that has been picked and charged for, and waits for room.
    head: Option<Request>,
}

impl FairShare {
    /// Lets the scheduler choose the next job, if any waits.
    fn pick(&mut self, grid: &mut Grid) -> Option<Request> {
        if self.queued_jobs == 0 {
            return None;
        }
        let client = self.scheduler.pick();
        let Some(&request) = self.queues.get(client).and_then(|jobs| jobs.values().next()) else {
            let name = &self.scheduler_name;
            grid.refuse(format!(
                "the scheduler `{name}` picked client {client}, who is not present"
            ));
            return None;
        };
        let processor_seconds = (request.estimate as u64).saturating_mul(request.width.into());
        // The pick has already charged the client one unit, so only the rest is charged here.
        self.scheduler.charge(client, processor_seconds - 1);
        self.remove(client, request.ticket);
        Some(request)
    }

    /// Takes a job from a client's queue, and gives whether it was there.
    fn remove(&mut self, client: usize, ticket: u64) -> bool {
        if self.queues[client].remove(&ticket).is_none() {
            return false;
        }
        self.queued_jobs -= 1;
        if self.queues[client].is_empty() {
            self.scheduler.leave(client);
        }
        true
    }
}

impl Policy for FairShare {
    fn begin(&mut self, _: &Grid, scope: Scope) {
        self.scheduler.start(&[], scope.seed);
        self.scope = scope;
        self.clients = HashMap::new();
        self.queues = Vec::new();
        self.queued_jobs = 0;
        self.head = None;
    }

    fn arrive(&mut self, grid: &mut Grid, request: Request) {
        if !self.scope.admits(grid, &request) {
            return;
        }
        let client = *self.clients.entry(request.user).or_insert(self.queues.len());
        if client == self.queues.len() {
            self.queues.push(BTreeMap::new());
        }
        if self.queues[client].is_empty() {
            self.scheduler.join(client, 1);
        }
        self.queues[client].insert(request.ticket, request);
        self.queued_jobs += 1;
    }

    fn decide(&mut self, grid: &mut Grid) -> Option<Time> {
        while let Some(head) = self.head.take().or_else(|| self.pick(grid)) {
            let Some(site) = self.scope.fastest_with_room(grid, &head) else {
                self.head = Some(head);
                break;
            };
            grid.start(head.job, site);
        }
        None
    }

    fn withdraw(&mut self, _: &Grid, request: &Request) -> bool {
        if self.head.as_ref() == Some(request) {
            self.head = None;
            return true;
        }
        let Some(&client) = self.clients.get(&request.user) else { return false };
        self.remove(client, request.ticket)
    }
}
