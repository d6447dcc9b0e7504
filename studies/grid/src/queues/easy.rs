//! FCFS, and EASY backfilling (Lifka 1995).
//!
//! Both start the head of the queue while it fits. EASY then finds the blocked head's *shadow
//! time*, the earliest estimated end at which it fits, and the processors that are *spare* then. A
//! later job starts now if it ends by the shadow time, or else if it needs only spare processors,
//! which it uses up.
//!
//! This gives the schedule of [`crate::textbook::Easy`] without looking at most of a long queue. An
//! [`Opening`](super::waiting::Opening) admits every job that could start, the queue offers only
//! those, and each of them is then put to the exact test. Until a site or the head changes, a job
//! that has failed that test goes on failing it, since the shadow time only draws nearer. So if
//! nothing has changed, a scan begins at the first job that is new to the queue.
//!
//! With predicted run times and the shortest tried first, it is EASY++ (Tsafrir et al. 2007).

use gridsweep_core::formula::{Evaluator, Formula};
use gridsweep_core::{Custom, Key, Settings, WordOrProgram, keys};

use super::Entry;
use super::backfill::{Backfill, BackfillOrder, Backfilling};
use super::order::{ChangingOrder, JobVariable, QueueOrder, not_a_number, score};
use super::predict::{Predictor, predicting};
use super::scored::ScoredQueue;
use super::waiting::{Scored, WaitQueue};
use crate::custom::CustomOrder;
use crate::{Grid, Policy, Request, Scope, Time};

const ORDER: Key<WordOrProgram<QueueOrder>> = Key::word_or_program(
    "order",
    "The order of the queue, a formula, or a Python function of your own",
)
.or_formula(JobVariable::VARIABLES)
.or("arrival");

const PREDICT: Key<WordOrProgram<Predictor>> = Key::word_or_program(
    "predict",
    "What stands for a job's run time in planning, or a Python function of your own",
)
.or("estimate");
const BACKFILL: Key<BackfillOrder> = Key::word(
    "backfill",
    "The order in which later jobs are tried: the queue's, or shortest first",
)
.or("arrival");

pub(super) fn fcfs() -> Entry {
    let build = |parameters: &Settings| Ok(queue(parameters.get(&ORDER), None));
    with_order(Entry::new("fcfs", "Start the head of the queue while it fits", build))
}

pub(super) fn easy() -> Entry {
    let build = |parameters: &Settings| {
        let queue = queue(parameters.get(&ORDER), Some(parameters.get(&BACKFILL)));
        Ok(predicting(parameters.get(&PREDICT), queue))
    };
    with_order(Entry::new("easy", "`fcfs`, and start later jobs that do not delay the head", build))
        .parameters(keys![PREDICT, BACKFILL])
        .citation("Lifka 1995")
}

/// `easy`, with a user's function for its order.
pub(crate) fn easy_in_order_of(custom: Custom) -> Box<dyn Policy> {
    queue(WordOrProgram::Program(custom), Some(BackfillOrder::Arrival))
}

fn with_order(entry: Entry) -> Entry {
    entry
        .parameters(keys![ORDER])
        .revision(|parameters| match parameters.get(&ORDER) {
            WordOrProgram::Word(QueueOrder::F1 | QueueOrder::Unicep) => 1,
            _ => 0,
        })
        .memory(|_, size| WaitQueue::BYTES_A_JOB * size.items)
}

fn queue(order: WordOrProgram<QueueOrder>, backfilling: Backfilling) -> Box<dyn Policy> {
    let formula = match order {
        WordOrProgram::Word(order) => order.formula(),
        WordOrProgram::Formula(formula) => formula,
        WordOrProgram::Program(custom) => {
            return Box::new(ScoredQueue::new(CustomOrder::new(custom), backfilling));
        }
    };
    if formula.inputs().any(JobVariable::changes) {
        return Box::new(ScoredQueue::new(ChangingOrder::new(&formula), backfilling));
    }
    Box::new(OrderedQueue::new(&formula, backfilling))
}

/// A queue in a fixed order, which each job takes its place in when it arrives.
struct OrderedQueue {
    order: Evaluator,
    /// Whether all jobs have one score, and so go by arrival.
    is_by_arrival: bool,
    backfilling: Backfilling,
    scope: Scope,
    waiting: WaitQueue,
    /// What `site_changes` gave after the last scan for jobs to backfill. It is `None` if a job has
    /// been withdrawn since, which forces a full scan.
    changes_seen: Option<u64>,
    /// Of the jobs that have joined the queue since that scan, the one nearest the head.
    first_newcomer: Option<Scored>,
}

impl Policy for OrderedQueue {
    fn begin(&mut self, _: &Grid, scope: Scope) {
        self.scope = scope;
        self.waiting = WaitQueue::default();
        self.changes_seen = None;
        self.first_newcomer = None;
    }

    fn arrive(&mut self, grid: &mut Grid, request: Request) {
        // If nothing that arrives later in this instant could go before it, it need not queue.
        let is_first = self.is_by_arrival && self.waiting.head().is_none();
        if is_first && let Some(site) = self.scope.fastest_with_room(grid, &request) {
            grid.start(request.job, site);
        } else if self.scope.admits(grid, &request) {
            let job = Scored { score: score(&mut self.order, grid, &request), request };
            if job.score.is_nan() {
                return grid.fail(not_a_number(&request));
            }
            self.waiting.insert(job);
            if self.first_newcomer.is_none_or(|first| job.is_before(&first)) {
                self.first_newcomer = Some(job);
            }
        }
    }

    fn decide(&mut self, grid: &mut Grid) -> Option<Time> {
        while let Some(&head) = self.waiting.head() {
            let Some(site) = self.scope.fastest_with_room(grid, &head) else {
                if self.backfilling.is_some() {
                    self.backfill(grid, &head);
                }
                break;
            };
            grid.start(head.job, site);
            self.waiting.pop_head();
        }
        None
    }

    fn withdraw(&mut self, grid: &Grid, &request: &Request) -> bool {
        self.changes_seen = None;
        self.waiting.remove(&Scored { score: score(&mut self.order, grid, &request), request })
    }
}

impl OrderedQueue {
    fn new(order: &Formula, backfilling: Backfilling) -> Self {
        Self {
            order: Evaluator::new(order),
            is_by_arrival: order.inputs().next().is_none() && !order.value(|_| 0.0).is_nan(),
            backfilling,
            scope: Scope::default(),
            waiting: WaitQueue::default(),
            changes_seen: None,
            first_newcomer: None,
        }
    }

    fn backfill(&mut self, grid: &mut Grid, blocked_head: &Request) {
        let first_newcomer = self.first_newcomer.take();
        let is_unchanged = self.changes_seen == Some(self.site_changes(grid));
        if is_unchanged && first_newcomer.is_none() {
            return;
        }
        let first = if is_unchanged { first_newcomer.as_ref() } else { None };
        let mut backfill = Backfill::new(&self.scope, *blocked_head);
        if self.backfilling == Some(BackfillOrder::Shortest) {
            let mut candidates = Vec::new();
            self.waiting.backfill(first, backfill.opening(grid), |job, _| {
                candidates.push(*job);
                false
            });
            candidates.sort_by_key(|job| job.request.estimate);
            for job in &candidates {
                if backfill.try_to_start(grid, &job.request) {
                    self.waiting.remove(job);
                }
            }
        } else {
            self.waiting.backfill(first, backfill.opening(grid), |job, opening| {
                let has_started = backfill.try_to_start(grid, &job.request);
                *opening = backfill.opening(grid);
                has_started
            });
        }
        self.changes_seen = Some(self.site_changes(grid));
    }

    #[inline]
    fn site_changes(&self, grid: &Grid) -> u64 {
        self.scope.sites.iter().map(|&site| grid.changes(site)).sum()
    }
}

#[cfg(test)]
mod tests {
    use gridsweep_core::{Choice, Seed, SimdLevel};

    use super::*;
    use crate::{World, generate_jobs, generate_sites, simulate};

    /// Sorts all of the waiting jobs at every instant, and then goes through them.
    struct SortedQueue {
        order: QueueOrder,
        backfilling: Backfilling,
        scope: Scope,
        waiting: Vec<Request>,
    }

    fn plain_score(order: QueueOrder, job: &Request, grid: &Grid) -> f64 {
        let estimate = job.estimate as f64;
        let width = f64::from(job.width);
        let wait = (grid.now() - job.submit) as f64;
        let submit = (job.submit - grid.first_submit()).max(1) as f64;
        match order {
            QueueOrder::Arrival => 0.0,
            QueueOrder::Shortest => estimate,
            QueueOrder::Longest => -estimate,
            QueueOrder::Deadline => job.deadline as f64,
            QueueOrder::Wfp3 => -(wait / estimate * (wait / estimate) * (wait / estimate)) * width,
            QueueOrder::Unicep if job.width == 1 => f64::NEG_INFINITY,
            QueueOrder::Unicep => -wait.max(1e-20) / (libm::log2(width) * estimate),
            QueueOrder::F1 => libm::log10(estimate) * width + 870.0 * libm::log10(submit),
        }
    }

    impl Policy for SortedQueue {
        fn begin(&mut self, _: &Grid, scope: Scope) {
            self.scope = scope;
        }

        fn arrive(&mut self, grid: &mut Grid, request: Request) {
            if self.scope.admits(grid, &request) {
                self.waiting.push(request);
            }
        }

        fn decide(&mut self, grid: &mut Grid) -> Option<Time> {
            let rank = |job: &Request| (plain_score(self.order, job, grid), job.ticket);
            self.waiting.sort_by(|a, b| rank(a).partial_cmp(&rank(b)).unwrap());
            while let Some(site) = self.scope.fastest_with_room(grid, self.waiting.first()?) {
                grid.start(self.waiting.remove(0).job, site);
            }
            let order = self.backfilling?;
            let mut backfill = Backfill::new(&self.scope, self.waiting[0]);
            if order == BackfillOrder::Shortest {
                self.waiting.sort_by_key(|job| job.estimate);
            }
            self.waiting.retain(|job| !backfill.try_to_start(grid, job));
            None
        }
    }

    #[test]
    fn every_order_gives_the_schedule_of_a_queue_that_is_sorted_at_every_instant() {
        for site_count in 1..=3 {
            let sites = generate_sites(site_count, 32, 2.0);
            let mut jobs = generate_jobs(200, 5, 1.2, &sites, Seed(site_count as u64));
            crate::generate::add_needs(&mut jobs, 0.5, 0.0, 0, Seed(1));
            let world = World::new(jobs, sites);
            let attempts = |policy: &mut dyn Policy| {
                simulate(&world, policy, Seed(1), SimdLevel::OFF).unwrap().attempts
            };
            for &order in QueueOrder::ALL {
                for backfilling in
                    [None, Some(BackfillOrder::Arrival), Some(BackfillOrder::Shortest)]
                {
                    let scope = Scope::default();
                    let expected =
                        attempts(&mut SortedQueue { order, backfilling, scope, waiting: vec![] });
                    let built_in = attempts(&mut *queue(WordOrProgram::Word(order), backfilling));
                    assert_eq!(built_in, expected, "{order:?}");
                    let mut scored =
                        ScoredQueue::new(ChangingOrder::new(&order.formula()), backfilling);
                    assert_eq!(attempts(&mut scored), expected);
                }
            }
        }
    }
}
