//! `fcfs` and `easy` under an order that changes with time, and so is worked out at each instant.
//!
//! This gives the schedule that sorting the whole queue at every instant would, with less work.
//! Starting a job only takes room away, so a job that does not fit when the instant begins cannot
//! start in it. Hence:
//!
//! - If no job fits, or only one waits, the order decides nothing and no score is asked for.
//! - Of the jobs that do not fit, only the first matters: it blocks the queue when its turn comes.
//!   So only those that fit are sorted.

use gridsweep_core::{Failure, Seed};

use super::backfill::{Backfill, BackfillOrder, Backfilling};
use super::order::Ranking;
use crate::{Grid, Policy, Request, Scope, Time};

/// Something that puts a queue in order.
pub(crate) trait Scorer {
    /// Forgets any earlier run.
    fn begin(&mut self, grid: &Grid, seed: Seed);

    /// Gives each job a score that is not NaN. The lowest goes first, and ties go by arrival.
    fn scores(&mut self, grid: &Grid, jobs: &[Request]) -> Result<Vec<f64>, Failure>;
}

impl Scorer for Ranking {
    fn begin(&mut self, grid: &Grid, _: Seed) {
        self.first_submit = grid.first_submit();
    }

    fn scores(&mut self, grid: &Grid, jobs: &[Request]) -> Result<Vec<f64>, Failure> {
        Ok(jobs.iter().map(|job| self.score(job, grid.now())).collect())
    }
}

/// A job's place in the order. Comparing two gives the one that goes first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Rank {
    score: f64,
    /// Its position among the waiting jobs, which are in order of arrival.
    position: usize,
}

pub(super) struct ScoredQueue<S> {
    scorer: S,
    backfilling: Backfilling,
    scope: Scope,
    /// The jobs that wait, by ticket.
    waiting: Vec<Request>,
}

impl<S: Scorer> ScoredQueue<S> {
    pub fn new(scorer: S, backfilling: Backfilling) -> Self {
        Self { scorer, backfilling, scope: Scope::default(), waiting: Vec::new() }
    }

    /// Starts the jobs that the order lets start, and gives their positions.
    fn start_jobs(&self, grid: &mut Grid, scores: &[f64]) -> Vec<usize> {
        let mut fitting = Vec::new();
        let mut blocked_head: Option<Rank> = None;
        for (position, job) in self.waiting.iter().enumerate() {
            let rank = Rank { score: scores[position], position };
            if self.scope.fastest_with_room(grid, job).is_some() {
                fitting.push(rank);
            } else if blocked_head.is_none_or(|head| rank < head) {
                blocked_head = Some(rank);
            }
        }
        fitting.sort_unstable_by(|a, b| a.partial_cmp(b).expect("no score is NaN"));

        let mut started = Vec::new();
        for &rank in &fitting {
            if blocked_head.is_some_and(|head| head < rank) {
                break;
            }
            let job = &self.waiting[rank.position];
            let Some(site) = self.scope.fastest_with_room(grid, job) else {
                blocked_head = Some(rank);
                break;
            };
            grid.start(job.job, site);
            started.push(rank.position);
        }

        if let (Some(order), Some(head)) = (self.backfilling, blocked_head) {
            if order == BackfillOrder::Shortest {
                fitting.sort_by_key(|rank| self.waiting[rank.position].estimate);
            }
            let mut backfill = Backfill::new(&self.scope, self.waiting[head.position]);
            for rank in fitting.into_iter().filter(|&rank| head < rank) {
                if backfill.try_to_start(grid, &self.waiting[rank.position]) {
                    started.push(rank.position);
                }
            }
        }
        started
    }

    /// Takes the jobs at these positions out of the queue.
    fn remove(&mut self, mut positions: Vec<usize>) {
        positions.sort_unstable();
        let mut leaving = positions.into_iter().peekable();
        let mut position = 0;
        self.waiting.retain(|_| {
            let leaves = leaving.next_if_eq(&position).is_some();
            position += 1;
            !leaves
        });
    }
}

impl<S: Scorer> Policy for ScoredQueue<S> {
    fn begin(&mut self, grid: &Grid, scope: Scope) {
        self.scorer.begin(grid, scope.seed);
        self.scope = scope;
        self.waiting.clear();
    }

    fn arrive(&mut self, grid: &mut Grid, request: Request) {
        if self.scope.admits(grid, &request) {
            request.insert_by_ticket(&mut self.waiting);
        }
    }

    fn decide(&mut self, grid: &mut Grid) -> Option<Time> {
        let most_free = self.scope.usable(grid).map(|site| grid.free(site)).max().unwrap_or(0);
        if self.waiting.iter().all(|job| job.width > most_free) {
            return None;
        }
        let scores = match self.waiting.len() {
            1 => Ok(vec![0.0]),
            _ => self.scorer.scores(grid, &self.waiting),
        };
        match scores {
            Ok(scores) => {
                let started = self.start_jobs(grid, &scores);
                self.remove(started);
            }
            Err(failure) => grid.fail(failure),
        }
        None
    }

    fn withdraw(&mut self, _: &Grid, request: &Request) -> bool {
        request.remove_by_ticket(&mut self.waiting)
    }
}
