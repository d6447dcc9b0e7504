//! The orders in which `fcfs` and `easy` can keep their queue.
//!
//! WFP3 and UNICEP are from Tang et al. (2009), and F1 is from Carastan-Santos and de Camargo
//! (2017), whose code (github.com/hpcsched/gen-sched-policies) settles what the papers leave open.
//! The logarithms come from libm, so that they are the same on every machine.

use gridsweep_core::choices;

use crate::{Request, Time};

choices! {
    /// Which waiting job goes first: the one with the lowest score. Ties go by arrival.
    #[derive(Default)]
    pub enum QueueOrder {
        /// The oldest.
        #[default]
        Arrival = "arrival",
        /// The one with the least estimate.
        Shortest = "shortest",
        /// The one with the greatest estimate.
        Longest = "longest",
        /// The one with the earliest deadline.
        Deadline = "deadline",
        /// The score is -(wait / estimate)^3 x width.
        Wfp3 = "wfp3",
        /// The score is -wait / (log2(width) x estimate), so jobs of width 1 go first.
        Unicep = "unicep",
        /// The score is log10(estimate) x width + 870 log10(submit). The clock starts at the
        /// instance's first submit, and a time of 0 counts as 1.
        F1 = "f1",
    }
}

/// Added to a wait, so that UNICEP's score is not 0 / 0 for a new job of width 1.
const LEAST_WAIT: f64 = 1e-20;

impl QueueOrder {
    /// Whether two jobs keep their order for as long as both wait.
    pub fn is_fixed(self) -> bool {
        !matches!(self, Self::Wfp3 | Self::Unicep)
    }
}

/// An order, on the clock of one instance.
#[derive(Debug, Clone, Copy, Default)]
pub struct Ranking {
    pub order: QueueOrder,
    pub first_submit: Time,
}

impl From<QueueOrder> for Ranking {
    fn from(order: QueueOrder) -> Self {
        Self { order, first_submit: 0 }
    }
}

impl Ranking {
    /// Whether `job` goes before `other` in a fixed order, for which any time will do.
    #[inline(always)]
    pub fn puts_before(self, job: &Request, other: &Request) -> bool {
        if self.order == QueueOrder::Arrival {
            return job.ticket < other.ticket;
        }
        self.scores_before(job, other)
    }

    fn scores_before(self, job: &Request, other: &Request) -> bool {
        (self.score(job, 0), job.ticket) < (self.score(other, 0), other.ticket)
    }

    /// A job's score at a time. It is never NaN, since every estimate is at least 1.
    #[inline]
    pub fn score(self, job: &Request, now: Time) -> f64 {
        let estimate = job.estimate as f64;
        let width = f64::from(job.width);
        let wait = (now - job.submit) as f64;
        match self.order {
            QueueOrder::Arrival => 0.0,
            QueueOrder::Shortest => estimate,
            QueueOrder::Longest => -estimate,
            QueueOrder::Deadline => job.deadline as f64,
            QueueOrder::Wfp3 => {
                let ratio = wait / estimate;
                -(ratio * ratio * ratio) * width
            }
            QueueOrder::Unicep => -(wait + LEAST_WAIT) / (libm::log2(width) * estimate),
            QueueOrder::F1 => {
                let submit = (job.submit - self.first_submit).max(1) as f64;
                libm::log10(estimate) * width + 870.0 * libm::log10(submit)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn job(submit: Time, width: u32, estimate: Time) -> Request {
        let deadline = Time::MAX;
        Request {
            job: 0,
            submit,
            width,
            estimate,
            ticket: 0,
            deadline,
            user: 0,
            home: 0,
            software: 0,
        }
    }

    fn score(order: QueueOrder, job: &Request, now: Time) -> f64 {
        Ranking { order, first_submit: 5000 }.score(job, now)
    }

    #[test]
    fn scores_follow_their_formulas() {
        let job = job(6000, 8, 100);
        assert_eq!(score(QueueOrder::Wfp3, &job, 6300), -27.0 * 8.0);
        assert_eq!(score(QueueOrder::Unicep, &job, 6300), -1.0);
        assert_eq!(score(QueueOrder::F1, &job, 6300), 2.0 * 8.0 + 870.0 * 3.0);
    }

    #[test]
    fn a_logarithm_of_0_or_1_gives_no_nan() {
        let job = job(5000, 1, 10);
        assert_eq!(score(QueueOrder::Unicep, &job, 5000), f64::NEG_INFINITY);
        assert_eq!(score(QueueOrder::Unicep, &job, 5030), f64::NEG_INFINITY);
        assert_eq!(score(QueueOrder::F1, &job, 5030), 1.0);
    }
}
