//! The orders in which `fcfs` and `easy` can keep their queue. Each is a formula.
//!
//! WFP3 and UNICEP are from Tang et al. (2009), and F1 is from Carastan-Santos and de Camargo
//! (2017), whose code (github.com/hpcsched/gen-sched-policies) settles what the papers leave open.

use gridsweep_core::formula::{Evaluator, Formula, LANES};
use gridsweep_core::{Choice, Failure, Seed, choices, variables};

use super::scored::Scorer;
use crate::cluster::Tres;
use crate::tables::deadline_number;
use crate::{Grid, Request};

choices! {
    /// The orders that have names. The job with the lowest score goes first, and ties go by
    /// arrival.
    pub enum QueueOrder {
        Arrival = "arrival",
        Shortest = "shortest",
        Longest = "longest",
        Deadline = "deadline",
        Wfp3 = "wfp3",
        Unicep = "unicep",
        F1 = "f1",
    }
}

variables! {
    /// What an order may use.
    pub enum JobVariable {
        /// The seconds that the job's user asked for, or its predicted run time.
        Estimate = "estimate",
        /// The processors that it needs.
        Width = "width",
        /// When it was submitted, in seconds from the instance's first submit, and at least 1.
        Submit = "submit",
        /// When it should be done, on the same clock, or `inf`.
        Deadline = "deadline",
        /// Its user's number, from 0.
        User = "user",
        /// The nodes that it asks for, which is 1 in a plain pool.
        Nodes = "nodes",
        /// The memory that it asks for in all, in MB, which is 0 in a plain pool.
        Memory = "memory",
        /// The GPUs, likewise.
        Gpus = "gpus",
        /// The seconds since it was submitted.
        Wait = "wait",
        /// The seconds since the instance's first submit.
        Now = "now",
    }
}

impl QueueOrder {
    pub fn formula(self) -> Formula {
        let text = match self {
            Self::Arrival => "0",
            Self::Shortest => "estimate",
            Self::Longest => "-estimate",
            Self::Deadline => "deadline",
            Self::Wfp3 => "-(wait / estimate)^3 * width",
            // The small term keeps a new job of width 1 from having the score 0 / 0.
            Self::Unicep => "-(wait + 1e-20) / (log2(width) * estimate)",
            Self::F1 => "log10(estimate) * width + 870 * log10(submit)",
        };
        Formula::parse(text, JobVariable::VARIABLES).expect("it is a formula")
    }
}

impl JobVariable {
    /// Whether the input with this number changes while a job waits.
    pub fn changes(input: usize) -> bool {
        matches!(Self::ALL[input], Self::Wait | Self::Now)
    }

    #[inline(always)]
    pub fn of(self, grid: &Grid, job: &Request) -> f64 {
        let asked = |tres| grid.nodes().map(|nodes| nodes.jobs.demand(job.job).amounts()[tres]);
        match self {
            Self::Estimate => job.estimate as f64,
            Self::Width => job.width.into(),
            Self::Submit => (job.submit - grid.first_submit()).max(1) as f64,
            Self::Deadline => deadline_number(job.deadline) - grid.first_submit() as f64,
            Self::User => job.user.into(),
            Self::Nodes => asked(Tres::Nodes).unwrap_or(1.0),
            Self::Memory => asked(Tres::Memory).unwrap_or(0.0),
            Self::Gpus => asked(Tres::Gpus).unwrap_or(0.0),
            Self::Wait => (grid.now() - job.submit) as f64,
            Self::Now => (grid.now() - grid.first_submit()) as f64,
        }
    }
}

/// One job's score.
#[inline]
pub fn score(formula: &mut Evaluator, grid: &Grid, job: &Request) -> f64 {
    formula.one(|input| JobVariable::ALL[input].of(grid, job))
}

/// The failure of an order that has no score for a job.
#[cold]
pub fn not_a_number(job: &Request) -> Failure {
    let Request { width, estimate, submit, .. } = job;
    Failure::invalid_plan(format!(
        "it gave NaN for a job of width {width} and estimate {estimate}, submitted at {submit}"
    ))
}

/// An order that changes with time. The parts of it that do not are worked out once for each job.
pub struct ChangingOrder {
    fixed_parts: Vec<Evaluator>,
    /// For each of those, its value for each waiting job.
    columns: Vec<Vec<f64>>,
    rest: Evaluator,
}

impl ChangingOrder {
    pub fn new(formula: &Formula) -> Self {
        let (parts, rest) = formula.split(JobVariable::changes, JobVariable::ALL.len());
        Self {
            fixed_parts: parts.iter().map(Evaluator::new).collect(),
            columns: vec![Vec::new(); parts.len()],
            rest: Evaluator::new(&rest),
        }
    }
}

impl Scorer for ChangingOrder {
    fn begin(&mut self, _: Seed) {
        for column in &mut self.columns {
            column.clear();
        }
    }

    fn joined(&mut self, grid: &Grid, position: usize, job: &Request) {
        for (part, column) in self.fixed_parts.iter_mut().zip(&mut self.columns) {
            column.insert(position, score(part, grid, job));
        }
    }

    fn left(&mut self, positions: &[usize]) {
        for column in &mut self.columns {
            super::scored::remove_all(column, positions);
        }
    }

    fn scores(
        &mut self,
        grid: &Grid,
        jobs: &[Request],
        scores: &mut Vec<f64>,
    ) -> Result<(), Failure> {
        for (some_jobs, first) in jobs.chunks(LANES).zip((0..).step_by(LANES)) {
            let count = some_jobs.len();
            let lanes = self.rest.lanes(count, |input, lanes| match JobVariable::ALL.get(input) {
                Some(variable) => {
                    for (lane, job) in lanes.iter_mut().zip(some_jobs) {
                        *lane = variable.of(grid, job);
                    }
                }
                None => {
                    let column = &self.columns[input - JobVariable::ALL.len()];
                    lanes[..count].copy_from_slice(&column[first..][..count]);
                }
            });
            scores.extend(&lanes[..count]);
        }
        Ok(())
    }
}
