//! An ant colony (Dorigo and Gambardella 1997), with the limits on trails of Stützle and Hoos 2000.
//!
//! An ant takes the tasks in random order. A machine's appeal is its trail for the task, divided by
//! time x completion⁴. Each choice wears its trail down (the local update), and after each round of
//! ants the best plan so far lays its own (the global one).
//!
//! If energy or cost counts, a time is weighted by what it adds on that machine, and the completion
//! matters only as far as the objective hangs on even loads.

use fearless_simd::dispatch;
use gridsweep_core::{Declaration, Key, Kind, Settings, Size, keys};

use super::method::{DEFAULT_EVALUATIONS, scan_work};
use super::{Entry, Method, Search, method};
use crate::Problem;

const ANTS: Key<usize> = Key::new("ants", Kind::Whole(1, 10_000), "Ants in a round").or("10");
const GREED: Key<f64> = Key::new(
    "greed",
    Kind::Number(0.0, 1.0),
    "The chance of taking the most appealing machine, in place of a draw by appeal",
)
.or("0.98");
const WEAR: Key<f64> =
    Key::new("wear", Kind::Number(0.0, 1.0), "How far a choice lowers its trail toward the floor")
        .or("0.01");
const EVAPORATION: Key<f64> = Key::new(
    "evaporation",
    Kind::Number(0.0, 1.0),
    "How far a round moves all trails toward the best plan's",
)
.or("0.1");
const FLOOR: Key<f64> =
    Key::new("floor", Kind::Number(1e-9, 1.0), "The least trail; the greatest is 1").or("0.1");

/// Times are measured as shares of the best makespan. This is added to each, so that a time of zero
/// has a finite appeal.
const LEAST_SHARE: f64 = 1e-30;
/// The least weight on a time, so that a forbidden cell's infinite time is never multiplied by
/// zero.
const LEAST_WEIGHT: f64 = 1e-9;
/// With no limit given, ants weigh no more cells than they would on a 512x16 matrix.
const MAX_DEFAULT_CELLS: u64 = DEFAULT_EVALUATIONS * 512 * 16;

pub(super) fn entry() -> Entry {
    method::entry::<AntColony>(
        "ant-colony",
        "Ants build plans along trails that the best plan lays",
    )
    .citation("Dorigo and Gambardella 1997")
    .cost("O(t·m) an evaluation")
}

struct AntColony {
    ants: usize,
    greed: f64,
    wear: f64,
    evaporation: f64,
    floor: f64,
}

impl Method for AntColony {
    const KEYS: &'static [Declaration] = keys![ANTS, GREED, WEAR, EVAPORATION, FLOOR];
    const SCORES_WHOLE_PLANS: bool = true;

    fn new(parameters: &Settings) -> Self {
        Self {
            ants: parameters.get(&ANTS),
            greed: parameters.get(&GREED),
            wear: parameters.get(&WEAR),
            evaporation: parameters.get(&EVAPORATION),
            floor: parameters.get(&FLOOR),
        }
    }

    fn run(&self, search: &mut Search) {
        let mut trails = vec![1.0; search.problem.shape.cells()];
        let mut order: Vec<usize> = (0..search.problem.tasks()).collect();
        loop {
            for _ in 0..self.ants {
                if !search.spend() {
                    return;
                }
                search.rng.shuffle(&mut order);
                let simd = search.scratch.simd();
                let plan = dispatch!(simd.0, _ => self.walk(search, &order, &mut trails));
                search.score(&plan);
            }
            self.lay_trails(&search.best, &mut trails);
        }
    }

    /// An ant reads the whole matrix, and every trail.
    fn evaluation_work(&self, problem: &Problem) -> usize {
        2 * problem.shape.cells()
    }

    /// The start is one evaluation, and at least one round of ants follows it.
    fn default_evaluations(&self, problem: &Problem) -> u64 {
        (MAX_DEFAULT_CELLS / scan_work(problem)).clamp(1 + self.ants as u64, DEFAULT_EVALUATIONS)
    }

    fn memory(&self, size: Size) -> u64 {
        8 * size.cells()
    }
}

impl AntColony {
    /// One ant's plan. `trails` has the shape of the matrix.
    #[inline(always)]
    fn walk(&self, search: &mut Search, order: &[usize], trails: &mut [f64]) -> Vec<usize> {
        let problem = search.problem;
        let machines = problem.machines();
        let mut ant = Ant::new(search);
        let mut plan = vec![0; order.len()];
        let mut appeals = vec![0.0; machines];
        for &task in order {
            let row = problem.row(task);
            let trails = &mut trails[task * machines..][..machines];
            let favourite = ant.weigh(row, trails, &mut appeals);
            let is_greedy = search.rng.chance(self.greed);
            let machine = if is_greedy { favourite } else { search.rng.weighted(&appeals) };
            trails[machine] += self.wear * (self.floor - trails[machine]);
            ant.loads[machine] += row[machine];
            plan[task] = machine;
        }
        plan
    }

    /// Moves the trails of the best plan toward 1, and all others toward the floor.
    fn lay_trails(&self, best: &[usize], trails: &mut [f64]) {
        let machines = trails.len() / best.len();
        for (trails, &machine) in trails.chunks_exact_mut(machines).zip(best) {
            let laid = trails[machine] + self.evaporation * (1.0 - trails[machine]);
            for trail in &mut *trails {
                *trail += self.evaporation * (self.floor - *trail);
            }
            trails[machine] = laid;
        }
    }
}

/// What an ant goes by, beside the trails.
struct Ant {
    /// The loads of its plan so far.
    loads: Vec<f64>,
    /// Times count as shares of the best makespan, so that their fifth powers stay in range.
    scale: f64,
    /// How much the completion matters, from 0 to 1.
    evenness: f64,
    /// What a unit of time adds to the objective on each machine. It is 1 for the makespan.
    time_weights: Vec<f64>,
}

impl Ant {
    fn new(search: &Search) -> Self {
        let machines = search.problem.machines();
        let evenness = search.objective.evenness.max(LEAST_WEIGHT);
        let time_weights = (0..machines)
            .map(|machine| evenness + machines as f64 * search.objective.on_load(machine).max(0.0))
            .collect();
        let scale = 1.0 / search.best_makespan.max(1e-100);
        Self { loads: search.problem.ready().to_vec(), scale, evenness, time_weights }
    }

    /// Writes each machine's appeal for a task with these times, and gives the most appealing.
    #[inline(always)]
    fn weigh(&self, row: &[f64], trails: &[f64], appeals: &mut [f64]) -> usize {
        let Self { scale, evenness, .. } = *self;
        let cells = row.iter().zip(trails);
        let machines = self.loads.iter().zip(&self.time_weights);
        // Appeals are never negative, so their bits compare as they do, and can do so in vectors.
        let mut greatest = 0;
        for ((appeal, (time, trail)), (load, weight)) in appeals.iter_mut().zip(cells).zip(machines)
        {
            let weighted_time = (time * scale + LEAST_SHARE) * weight;
            let completion = (load + time) * scale + LEAST_SHARE;
            let lateness = evenness * completion + (1.0 - evenness);
            let square = lateness * lateness;
            *appeal = trail / (weighted_time * square * square);
            greatest = greatest.max(appeal.to_bits());
        }
        // A search that stops at the first would take a branch that the CPU cannot foresee.
        let mut favourite = usize::MAX;
        for (machine, appeal) in appeals.iter().enumerate() {
            favourite =
                favourite.min(if appeal.to_bits() == greatest { machine } else { usize::MAX });
        }
        favourite
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Shape;

    #[test]
    fn the_default_budget_shrinks_on_a_large_matrix() {
        let colony = AntColony { ants: 10, greed: 1.0, wear: 0.0, evaporation: 0.0, floor: 1.0 };
        for (shape, evaluations) in [("512x16", 100_000), ("4096x128", 1562)] {
            let shape = Shape::parse(shape).unwrap();
            let problem = Problem::from_finite(shape, vec![1.0; shape.cells()]);
            assert_eq!(colony.default_evaluations(&problem), evaluations);
        }
    }
}
