//! Maps tasks in a given order, each to the machine where a formula is least, 16 machines at a
//! time.

use fearless_simd::{dispatch, prelude::*};
use gridsweep_core::Choice;
use gridsweep_core::formula::{Evaluator, Lanes as Values};

use super::Scratch;
use super::group::{GROUP, Group, NEVER};
use super::loads::{Loads, times_from};
use crate::heuristics::MachineVariable;
use crate::problem::greatest;
use crate::{Problem, Step};

/// Each task's least time, or with `SECOND` its second least if it has two.
pub fn least_times<const SECOND: bool>(problem: &Problem, scratch: &Scratch) -> Vec<f64> {
    let idle = Loads::idle(problem);
    let mut times = vec![0.0; problem.tasks()];
    dispatch!(scratch.level, simd => {
        for (task, time) in times.iter_mut().enumerate() {
            let two = idle.best_two(simd, times_from(problem, task));
            *time = if SECOND && two.second < f64::INFINITY { two.second } else { two.best };
        }
    });
    times
}

/// The plan, or else the first task and machine for which the formula is NaN. `columns` has the
/// values of those variables that depend only on the task.
pub fn by_formula(
    problem: &Problem,
    order: &[usize],
    formula: &mut Evaluator,
    columns: &[Vec<f64>],
    scratch: &Scratch,
) -> Result<Vec<usize>, Step> {
    dispatch!(scratch.level, simd => run(simd, problem, order, formula, columns))
}

#[inline(always)]
fn run<S: Simd>(
    simd: S,
    problem: &Problem,
    order: &[usize],
    formula: &mut Evaluator,
    columns: &[Vec<f64>],
) -> Result<Vec<usize>, Step> {
    let mut loads = Loads::new(problem);
    let mut makespan = greatest(problem.ready());
    let mut assignment = vec![0; problem.tasks()];
    let most = Group::splat(simd, f64::MAX);
    let never = Group::load(simd, &NEVER);
    for &task in order {
        let times = times_from(problem, task);
        let mut least = f64::INFINITY;
        let mut chosen_group = 0;
        let mut chosen_values = never;
        for (group, stored) in loads.groups.iter().enumerate() {
            let first = group * GROUP;
            let group_times = Group::padded(simd, &times[first..]);
            let group_loads = Group::load(simd, stored);
            let values = formula.lanes(
                GROUP.min(problem.machines() - first),
                #[inline(always)]
                |input, lanes: &mut Values| match MachineVariable::ALL[input] {
                    MachineVariable::Time => group_times.store_in(lanes),
                    MachineVariable::Load => group_loads.store_in(lanes),
                    MachineVariable::Makespan => lanes.fill(makespan),
                    MachineVariable::Price => fill_prices(problem, first, lanes),
                    MachineVariable::Machine => {
                        *lanes = std::array::from_fn(|at| (first + at) as f64)
                    }
                    _ => lanes.fill(columns[input][task]),
                },
            );
            // A machine that is forbidden, or is past the last, would end at infinity.
            let allowed = (group_times + group_loads).at_most(f64::MAX);
            let values = Group::padded(simd, values);
            let not_numbers = allowed.bits() & !values.at_most(f64::INFINITY).bits();
            if not_numbers != 0 {
                return Err(Step { task, machine: first + not_numbers.trailing_zeros() as usize });
            }
            let values = allowed.select(values.min(most), never);
            let least_here = values.least();
            if group == 0 || least_here < least {
                least = least_here;
                chosen_group = group;
                chosen_values = values;
            }
        }
        let completions = loads.completions(simd, times, chosen_group);
        let chosen =
            loads.set_first(simd, chosen_group, chosen_values.equal_to(least), completions);
        makespan = makespan.max(loads[chosen]);
        assignment[task] = chosen;
    }
    Ok(assignment)
}

fn fill_prices(problem: &Problem, first: usize, lanes: &mut Values) {
    let prices = problem.price_per_s().unwrap_or_default();
    *lanes = std::array::from_fn(|lane| prices.get(first + lane).copied().unwrap_or(0.0));
}
