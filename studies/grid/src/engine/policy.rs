//! What a grid policy is, and what it is told.

use crate::{Grid, Scope, Time};

/// Decides when and where each job starts. It must in the end start or reject every job that
/// arrives.
///
/// At each instant it hears of all that `ended`, then of each `site_changed`, then of all jobs that
/// `arrive`, and then it is asked to `decide` once. A policy that keeps to the sites of its
/// [`Scope`] can also be the `local` policy of each site under a broker.
pub trait Policy {
    /// Whether it places jobs on nodes. [`simulate`](crate::simulate) then gives it those of a
    /// plain pool too, if that is one site which is never down.
    fn needs_nodes(&self) -> bool {
        false
    }

    /// Forgets any earlier run, and takes charge of the sites in `scope`.
    fn begin(&mut self, grid: &Grid, scope: Scope);

    /// Hears that an attempt has ended. Its processors are free already.
    fn ended(&mut self, _grid: &Grid, _ending: &Ending) {}

    /// Hears that some of a site's processors went down or came back, that its link did, or
    /// that a job there has run past its estimate, which was extended.
    fn site_changed(&mut self, _grid: &Grid, _site: usize) {}

    /// Receives a new job, or a killed one that is submitted again.
    fn arrive(&mut self, grid: &mut Grid, request: Request);

    /// Starts the jobs that should start now. It may give a later time at which to decide again, if
    /// nothing else happens first.
    fn decide(&mut self, grid: &mut Grid) -> Option<Time>;

    /// Takes a waiting job out of its queue, because it moves to another site or is cancelled.
    /// Gives whether it did. Jobs never move away from a policy that leaves this out, and one that
    /// is cancelled ends a second after that policy starts it.
    fn withdraw(&mut self, _grid: &Grid, _request: &Request) -> bool {
        false
    }
}

/// What a policy knows of a waiting job, which is all but its run time.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Request {
    /// The job's number, by which it is started or rejected.
    pub job: u32,
    /// When it was first submitted.
    pub submit: Time,
    /// The processors that it needs, all on one site.
    pub width: u32,
    /// The seconds that its user asked for, at a speed of 1. It is killed when they run out,
    /// unless overruns are allowed.
    pub estimate: Time,
    /// Its place in the order of arrival. A job that is submitted again gets a new one.
    pub ticket: u64,
    /// When it should be done, or `Time::MAX` if it has no deadline.
    pub deadline: Time,
    /// Who submitted it. Users are numbered from 0.
    pub user: u32,
    /// The site at which it was submitted.
    pub home: u32,
    /// A bit for each software tag that it needs.
    pub software: u32,
}

impl Request {
    /// Inserts the request into a list that is in order of tickets, and gives its position. It may
    /// not belong at the end, since a job that a broker sends can be overtaken by a newer one.
    pub(crate) fn insert_by_ticket(self, jobs: &mut Vec<Self>) -> usize {
        let position = jobs.partition_point(|job| job.ticket < self.ticket);
        jobs.insert(position, self);
        position
    }

    /// Takes it out of a list that is in order of tickets, and gives its position if it was there.
    pub(crate) fn remove_by_ticket(&self, jobs: &mut Vec<Self>) -> Option<usize> {
        let position = jobs.binary_search_by_key(&self.ticket, |job| job.ticket).ok()?;
        jobs.remove(position);
        Some(position)
    }
}

/// The end of one attempt to run a job.
#[derive(Debug, Clone, Copy)]
pub struct Ending {
    /// The job's number.
    pub job: u32,
    /// Where it ran.
    pub site: usize,
    /// The processors that it has released.
    pub width: u32,
    /// When its estimate would have run out.
    pub limit: Time,
    /// Whether it ran to its end. If not, it was killed.
    pub succeeded: bool,
    /// Whether it will arrive again in this instant.
    pub will_retry: bool,
}
