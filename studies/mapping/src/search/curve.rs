//! The record of a search's best makespan against its work.

/// Points at the start, at each later work of 1, 2, 5, 10, 20, ..., and at the end.
pub struct Curve {
    points: Vec<(u64, f64)>,
    /// The work at which the next point is due.
    pub next_work: u64,
}

impl Curve {
    /// A curve for a search whose first plan took this much work.
    pub fn starting_at(work: u64) -> Self {
        Self { points: Vec::new(), next_work: work }
    }

    /// Gives `makespan` to every point that is due before `work`.
    pub fn extend_to(&mut self, work: u64, makespan: f64) {
        while self.next_work < work {
            self.points.push((self.next_work, makespan));
            self.next_work = next_round_number(self.next_work);
        }
    }

    /// Raises any point that is under `makespan` to it.
    pub fn raise_to(&mut self, makespan: f64) {
        for (_, best) in &mut self.points {
            *best = best.max(makespan);
        }
    }

    /// All the points, each a work and a makespan, with this one last.
    pub fn end_at(mut self, work: u64, makespan: f64) -> Vec<(u64, f64)> {
        self.points.push((work, makespan));
        self.points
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
