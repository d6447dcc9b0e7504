//! The record of a search's best makespan against its work and its time.

use std::time::Instant;

use crate::CurvePoint;

/// Points at the start, at each later work of 1, 2, 5, 10, 20, ..., and at the end.
pub struct Curve {
    points: Vec<CurvePoint>,
    began: Instant,
    /// The work at which the next point is due.
    pub next_work: u64,
}

impl Curve {
    /// A curve for a search that `began` then, and whose first plan took this much work.
    pub fn starting_at(work: u64, began: Instant) -> Self {
        Self { points: Vec::new(), began, next_work: work }
    }

    /// Gives `makespan` to every point that is due before `work`.
    pub fn extend_to(&mut self, work: u64, makespan: f64) {
        while self.next_work < work {
            self.push(self.next_work, makespan);
            self.next_work = next_round_number(self.next_work);
        }
    }

    /// Raises any point that is under `makespan` to it.
    pub fn raise_to(&mut self, makespan: f64) {
        for CurvePoint { best, .. } in &mut self.points {
            *best = best.max(makespan);
        }
    }

    /// All the points, with this one last.
    pub fn end_at(mut self, work: u64, makespan: f64) -> Vec<CurvePoint> {
        self.push(work, makespan);
        self.points
    }

    fn push(&mut self, work: u64, best: f64) {
        self.points.push(CurvePoint { effort: Some(work), elapsed: self.began.elapsed(), best });
    }
}

fn next_round_number(number: u64) -> u64 {
    let decade = 10_u64.pow(number.ilog10());
    match number / decade {
        1 => 2 * decade,
        2..5 => 5 * decade,
        _ => 10 * decade,
    }
}
