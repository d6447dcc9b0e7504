//! Rounds that share out the tasks of two machines anew, in the best of all ways.
//!
//! With few tasks on each of many alike machines, the problem is one of bin packing. A step takes
//! two machines, and of the divisions of their tasks that least pass a target, picks one at random.
//! Half of the steps relieve a machine that is over the target. The others cannot make matters
//! worse, and shift idle time about until it lies where it is needed.

use super::hunt::Hunt;
use crate::Problem;
use crate::problem::{greatest, least};

/// With more tasks a machine than this, the other kinds of rounds do better.
const MOST_TASKS_A_MACHINE: usize = 8;
/// A step moves at most this many tasks, since it tries every subset of them.
const MOST_MOVED: usize = 8;
/// How far the target lies from the best makespan toward the bound.
const CUT: f64 = 0.15;
/// Machines count as related if no time is out of proportion by more than this share of its
/// machine's longest, which allows for times that were rounded when they were written.
const RELATED_WITHIN: f64 = 0.02;
/// Loads that are within this share of each other differ only by rounding.
const TIE: f64 = 1e-12;
/// The steps of a round, for each machine.
const STEPS_A_MACHINE: usize = 16;
/// The work of a step, beside one for each division that it tries.
const STEP_WORK: usize = 16;

/// A plan that wanders from round to round.
pub struct Repacking {
    tasks_on: Vec<Vec<usize>>,
    loads: Vec<f64>,
    /// They put the overloads of fast and slow machines on one scale. The fastest has 1.
    speeds: Vec<f64>,
    /// The tasks of the present step's two machines.
    pool: Vec<usize>,
}

impl Repacking {
    /// Starts from the hunt's plan, if the problem suits these rounds.
    pub fn new(hunt: &Hunt) -> Option<Self> {
        let problem = hunt.search.problem;
        if problem.tasks() > MOST_TASKS_A_MACHINE * problem.machines() {
            return None;
        }
        let speeds = speeds(problem)?;
        let mut tasks_on = vec![Vec::new(); problem.machines()];
        for (task, &machine) in hunt.plan.iter().enumerate() {
            tasks_on[machine].push(task);
        }
        Some(Self { tasks_on, loads: problem.loads(&hunt.plan), speeds, pool: Vec::new() })
    }

    /// Runs one round. Gives false if no round is needed, or the budget is gone.
    pub fn run_one(&mut self, hunt: &mut Hunt) -> bool {
        if !hunt.allows_round(0) {
            return false;
        }
        let machines = self.loads.len();
        let mut target = next_target(hunt);
        let mut overloaded = self.overloaded(target);
        for _ in 0..STEPS_A_MACHINE * machines {
            let rng = &mut hunt.search.rng;
            let mut one = rng.below(machines);
            if !overloaded.is_empty() && rng.chance(0.5) {
                one = overloaded[rng.below(overloaded.len())];
            }
            let pair = [one, (one + 1 + rng.below(machines - 1)) % machines];
            let moved = MOST_MOVED.min(self.tasks_on[pair[0]].len() + self.tasks_on[pair[1]].len());
            if !hunt.spend(STEP_WORK + (1 << moved)) {
                return false;
            }
            let to_beat = hunt.makespan * (1.0 - TIE);
            let was_busiest = pair.iter().any(|&machine| self.loads[machine] >= to_beat);
            self.repack(pair, moved, target, hunt);
            overloaded.retain(|machine| !pair.contains(machine));
            overloaded.extend(pair.into_iter().filter(|&machine| self.loads[machine] > target));
            if was_busiest && greatest(&self.loads) < to_beat {
                hunt.offer(&self.plan(hunt.plan.len()));
                if hunt.is_won() {
                    return false;
                }
                target = next_target(hunt);
                overloaded = self.overloaded(target);
            }
        }
        true
    }

    fn overloaded(&self, target: f64) -> Vec<usize> {
        (0..self.loads.len()).filter(|&machine| self.loads[machine] > target).collect()
    }

    /// Divides `moved` of the pair's tasks anew.
    fn repack(&mut self, pair: [usize; 2], moved: usize, target: f64, hunt: &mut Hunt) {
        let problem = hunt.search.problem;
        let rng = &mut hunt.search.rng;
        self.pool.clear();
        while self.pool.len() < moved {
            let [first, second] = pair.map(|machine| self.tasks_on[machine].len());
            let place = rng.below(first + second);
            let (side, place) = if place < first { (0, place) } else { (1, place - first) };
            self.pool.push(self.tasks_on[pair[side]].swap_remove(place));
        }
        // Bit k of a division says whether the pool's task k goes to the second machine.
        let mut loads = [[0.0; 1 << MOST_MOVED]; 2];
        for (sums, machine) in loads.iter_mut().zip(pair) {
            sums[0] = self.load_of(machine, problem);
            for (bit, &task) in self.pool.iter().enumerate() {
                let (without, with) = sums.split_at_mut(1 << bit);
                for (with, without) in with.iter_mut().zip(without) {
                    *with = *without + problem.time(task, machine);
                }
            }
        }
        let all = (1 << moved) - 1;
        let speeds = pair.map(|machine| self.speeds[machine]);
        let overload = |division: usize| {
            speeds[0] * (loads[0][all - division] - target).max(0.0)
                + speeds[1] * (loads[1][division] - target).max(0.0)
        };
        let lowest = (0..=all).map(overload).fold(f64::INFINITY, f64::min);
        let mut best = (0..=all).filter(|&division| overload(division) <= lowest + TIE * target);
        let chosen = rng.below(best.clone().count());
        let division = best.nth(chosen).expect("some division is the best");
        for (bit, &task) in self.pool.iter().enumerate() {
            self.tasks_on[pair[division >> bit & 1]].push(task);
        }
        self.loads[pair[0]] = loads[0][all - division];
        self.loads[pair[1]] = loads[1][division];
    }

    fn load_of(&self, machine: usize, problem: &Problem) -> f64 {
        let times = self.tasks_on[machine].iter().map(|&task| problem.time(task, machine));
        problem.ready()[machine] + times.sum::<f64>()
    }

    fn plan(&self, tasks: usize) -> Vec<usize> {
        let mut plan = vec![0; tasks];
        for (machine, tasks) in self.tasks_on.iter().enumerate() {
            for &task in tasks {
                plan[task] = machine;
            }
        }
        plan
    }
}

fn next_target(hunt: &Hunt) -> f64 {
    let target = hunt.makespan - CUT * (hunt.makespan - hunt.bound.value);
    // A whole multiple, so that an overload of one unit counts in full.
    hunt.bound.proof.unit.map_or(target, |unit| hunt.between_makespans(target) - unit / 2.0)
}

/// The machines' speeds, if each time is a task's length over one of those.
fn speeds(problem: &Problem) -> Option<Vec<f64>> {
    let longest = problem.rows().max_by(|one, other| one[0].total_cmp(&other[0]));
    let longest = longest.expect("there is a task");
    let is_in_proportion = |row: &[f64]| {
        let share = row[0] / longest[0];
        row.iter()
            .zip(longest)
            .all(|(time, top)| (time - share * top).abs() <= RELATED_WITHIN * top)
    };
    let quickest = least(longest);
    let is_related =
        quickest > 0.0 && !problem.has_forbidden() && problem.rows().all(is_in_proportion);
    is_related.then(|| longest.iter().map(|time| quickest / time).collect())
}
