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
use super::order::not_a_number;
use crate::{Grid, Policy, Request, Scope, Time};

/// Something that puts a queue in order.
pub(crate) trait Scorer {
    /// Forgets any earlier run.
    fn begin(&mut self, seed: Seed);

    /// Hears that a job has taken this position among those that wait.
    fn joined(&mut self, _grid: &Grid, _position: usize, _job: &Request) {}

    /// Hears that the jobs at these positions, which are in order, have left.
    fn left(&mut self, _positions: &[usize]) {}

    /// Adds each waiting job's score to `scores`. The lowest goes first, and ties go by arrival.
    fn scores(
        &mut self,
        grid: &Grid,
        jobs: &[Request],
        scores: &mut Vec<f64>,
    ) -> Result<(), Failure>;
}

/// Takes the items at these positions, which are in order, out of a list.
pub(super) fn remove_all<T: Copy>(items: &mut Vec<T>, positions: &[usize]) {
    for (removed, &position) in positions.iter().enumerate() {
        let end = positions.get(removed + 1).map_or(items.len(), |&next| next);
        items.copy_within(position + 1..end, position - removed);
    }
    items.truncate(items.len() - positions.len());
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
    /// These three hold what one instant works out, and are kept only for their memory.
    scores: Vec<f64>,
    fitting: Vec<Rank>,
    started: Vec<usize>,
}

impl<S: Scorer> ScoredQueue<S> {
    pub fn new(scorer: S, backfilling: Backfilling) -> Self {
        Self {
            scorer,
            backfilling,
            scope: Scope::default(),
            waiting: Vec::new(),
            scores: Vec::new(),
            fitting: Vec::new(),
            started: Vec::new(),
        }
    }

    /// Gives each waiting job its score.
    fn score(&mut self, grid: &Grid) -> Result<(), Failure> {
        self.scores.clear();
        if self.waiting.len() == 1 {
            self.scores.push(0.0);
            return Ok(());
        }
        self.scorer.scores(grid, &self.waiting, &mut self.scores)?;
        match self.scores.iter().position(|score| score.is_nan()) {
            Some(position) => Err(not_a_number(&self.waiting[position])),
            None => Ok(()),
        }
    }

    /// Starts the jobs that the order lets start, and notes their positions in `started`.
    fn start_jobs(&mut self, grid: &mut Grid) {
        let Self { scores, fitting, started, .. } = self;
        fitting.clear();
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

        started.clear();
        for &rank in fitting.iter() {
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
            for rank in fitting.iter().filter(|&&rank| head < rank) {
                if backfill.try_to_start(grid, &self.waiting[rank.position]) {
                    started.push(rank.position);
                }
            }
        }
    }
}

impl<S: Scorer> Policy for ScoredQueue<S> {
    fn begin(&mut self, _: &Grid, scope: Scope) {
        self.scorer.begin(scope.seed);
        self.scope = scope;
        self.waiting.clear();
    }

    fn arrive(&mut self, grid: &mut Grid, request: Request) {
        if self.scope.admits(grid, &request) {
            let position = request.insert_by_ticket(&mut self.waiting);
            self.scorer.joined(grid, position, &request);
        }
    }

    fn decide(&mut self, grid: &mut Grid) -> Option<Time> {
        let most_free = self.scope.usable(grid).map(|site| grid.free(site)).max().unwrap_or(0);
        if self.waiting.iter().all(|job| job.width > most_free) {
            return None;
        }
        if let Err(failure) = self.score(grid) {
            grid.fail(failure);
            return None;
        }
        self.start_jobs(grid);
        self.started.sort_unstable();
        remove_all(&mut self.waiting, &self.started);
        self.scorer.left(&self.started);
        None
    }

    fn withdraw(&mut self, _: &Grid, request: &Request) -> bool {
        let position = request.remove_by_ticket(&mut self.waiting);
        self.scorer.left(position.as_slice());
        position.is_some()
    }
}
