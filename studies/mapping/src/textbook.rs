//! The plain twin of each tuned kernel: the oracle in tests, and the baseline in benchmarks.
//!
//! Completions are compared as rounded. Ties go to the lowest task, then the lowest machine.

use gridsweep_core::{first_least, quotient};

use crate::kernels::{Tariff, Usage};
use crate::magnify::magnification;
use crate::problem::{allowed_machines, cheapest_machine, completions, greatest, least};
use crate::{Problem, Step};

/// Repeatedly maps the task whose best completion is least.
pub fn min_min(problem: &Problem) -> Vec<Step> {
    map_by_priority(problem, |_, row, loads| -best_completion(row, loads))
}

/// Repeatedly maps the task whose best completion is greatest.
pub fn max_min(problem: &Problem) -> Vec<Step> {
    map_by_priority(problem, |_, row, loads| best_completion(row, loads))
}

/// Repeatedly maps the task that would lose most by missing its best machine.
pub fn sufferage_single(problem: &Problem) -> Vec<Step> {
    map_by_priority(problem, |_, row, loads| bid(row, loads))
}

/// Takes `opening` steps of Max-min, and then steps of Min-min and of Max-min by turns.
pub fn alternating(problem: &Problem, opening: usize) -> Vec<Step> {
    map_by_priority(problem, |step, row, loads| {
        let completion = best_completion(row, loads);
        if is_min_min_step(step, opening) { -completion } else { completion }
    })
}

/// Whether the step with this number is one of Min-min in [`alternating`].
#[inline]
pub(crate) fn is_min_min_step(step: usize, opening: usize) -> bool {
    step >= opening && (step - opening).is_multiple_of(2)
}

/// Repeatedly maps the unmapped task of highest priority to where it completes soonest. A priority
/// follows from the step's number, the task's times and the loads.
fn map_by_priority(
    problem: &Problem,
    priority: impl Fn(usize, &[f64], &[f64]) -> f64,
) -> Vec<Step> {
    let mut loads = problem.ready().to_vec();
    let mut unmapped: Vec<usize> = (0..problem.tasks()).collect();
    let mut steps = Vec::with_capacity(problem.tasks());
    while !unmapped.is_empty() {
        let priority_of = |&task: &usize| priority(steps.len(), problem.row(task), &loads);
        let (position, _) = first_least(unmapped.iter().map(|task| -priority_of(task)));
        let task = unmapped.remove(position);
        let (machine, completion) = first_least(completions(problem.row(task), &loads));
        loads[machine] = completion;
        steps.push(Step { task, machine });
    }
    steps
}

/// Works in passes. Each unmapped task bids its sufferage for its best machine, and then each
/// machine takes its highest bidder.
pub fn sufferage(problem: &Problem) -> Vec<Step> {
    let mut loads = problem.ready().to_vec();
    let mut unmapped: Vec<usize> = (0..problem.tasks()).collect();
    let mut steps = Vec::with_capacity(problem.tasks());
    while !unmapped.is_empty() {
        let mut winners: Vec<Option<(usize, f64)>> = vec![None; problem.machines()];
        for &task in &unmapped {
            let (machine, _) = first_least(completions(problem.row(task), &loads));
            let bid = bid(problem.row(task), &loads);
            if winners[machine].is_none_or(|(_, highest)| bid > highest) {
                winners[machine] = Some((task, bid));
            }
        }
        for (machine, winner) in winners.into_iter().enumerate() {
            if let Some((task, _)) = winner {
                loads[machine] += problem.time(task, machine);
                unmapped.remove(unmapped.binary_search(&task).expect("an unmapped task"));
                steps.push(Step { task, machine });
            }
        }
    }
    steps
}

/// Takes the tasks from the lowest `rank`, and gives each the machine of least `cost` that can run
/// it. A cost follows from the task, the machine and the loads.
pub fn greedy(
    problem: &Problem,
    rank: impl Fn(usize) -> f64,
    cost: impl Fn(usize, usize, &[f64]) -> f64,
) -> Vec<usize> {
    let mut order: Vec<usize> = (0..problem.tasks()).collect();
    order.sort_by(|&a, &b| rank(a).partial_cmp(&rank(b)).expect("no rank is NaN"));
    let mut loads = problem.ready().to_vec();
    let mut plan = vec![0; problem.tasks()];
    for task in order {
        let allowed: Vec<usize> = allowed_machines(problem.row(task)).collect();
        let (position, _) = first_least(allowed.iter().map(|&machine| cost(task, machine, &loads)));
        plan[task] = allowed[position];
        loads[plan[task]] += problem.time(task, plan[task]);
    }
    plan
}

/// The soonest that a task with these times can complete.
#[inline]
pub(crate) fn best_completion(row: &[f64], loads: &[f64]) -> f64 {
    completions(row, loads).fold(f64::INFINITY, |best, next| if next < best { next } else { best })
}

/// A task's sufferage: its second-best completion less its best, or 0 with one machine.
#[inline]
pub(crate) fn bid(row: &[f64], loads: &[f64]) -> f64 {
    let mut best = f64::INFINITY;
    let mut second = f64::INFINITY;
    for completion in completions(row, loads) {
        let loser = if completion < best { best } else { completion };
        best = if completion < best { completion } else { best };
        second = if loser < second { loser } else { second };
    }
    if row.len() == 1 { 0.0 } else { second - best }
}

/// Min-min with one sorted list of tasks for each machine (Ezzatti, Pedemonte and Martín 2013),
/// the fastest published method. Where rounding makes two times on a machine complete alike, it
/// takes the shorter task instead of the lower.
pub fn min_min_by_sorted_lists(problem: &Problem) -> Vec<Step> {
    let mut lists = Vec::with_capacity(problem.machines());
    for machine in 0..problem.machines() {
        // Times are never negative, so their bits sort as they do, and faster.
        let times = problem.rows().map(|row| row[machine].to_bits());
        let mut list: Vec<(u64, usize)> = times.zip(0..).collect();
        list.sort_unstable_by_key(|&(time, task)| u128::from(time) << 64 | task as u128);
        lists.push(list.into_iter().peekable());
    }
    let mut loads = problem.ready().to_vec();
    let mut is_mapped = vec![false; problem.tasks()];
    let mut steps = Vec::with_capacity(problem.tasks());
    for _ in 0..problem.tasks() {
        let mut soonest = f64::INFINITY;
        let mut step = Step { task: 0, machine: 0 };
        for (machine, list) in lists.iter_mut().enumerate() {
            while list.next_if(|&(_, task)| is_mapped[task]).is_some() {}
            let &(time, task) = list.peek().expect("an unmapped task");
            let completion = loads[machine] + f64::from_bits(time);
            if (completion, task) < (soonest, step.task) {
                soonest = completion;
                step = Step { task, machine };
            }
        }
        loads[step.machine] = soonest;
        is_mapped[step.task] = true;
        steps.push(step);
    }
    steps
}

/// Maps each task in turn to the least loaded machine that can run it.
pub fn olb(problem: &Problem) -> Vec<usize> {
    in_order(problem, |row, loads| {
        let allowed =
            |(time, &load): (&f64, &f64)| if time.is_finite() { load } else { f64::INFINITY };
        first_least(row.iter().zip(loads).map(allowed)).0
    })
}

/// Maps each task to its fastest machine.
pub fn met(problem: &Problem) -> Vec<usize> {
    problem.rows().map(fastest).collect()
}

/// Maps each task in turn to where it completes soonest.
pub fn mct(problem: &Problem) -> Vec<usize> {
    in_order(problem, soonest)
}

/// Maps each task in turn as [`met`] or as [`mct`] does, whichever `switch` says.
pub fn switching(problem: &Problem, mut switch: Switch) -> Vec<usize> {
    in_order(problem, |row, loads| {
        if switch.uses_met(least(loads), greatest(loads)) {
            fastest(row)
        } else {
            soonest(row, loads)
        }
    })
}

/// The choice of rule in [`switching`]. It goes by the balance: the least load over the greatest.
#[derive(Debug, Clone, Copy)]
pub struct Switch {
    low: f64,
    high: f64,
    is_on_met: bool,
}

impl Switch {
    /// Starts on MCT, turns to MET above a balance of `high`, and turns back under `low`.
    pub fn new(low: f64, high: f64) -> Self {
        Self { low, high, is_on_met: false }
    }

    /// Whether the next task goes by MET.
    #[inline]
    pub(crate) fn uses_met(&mut self, least_load: f64, greatest_load: f64) -> bool {
        if greatest_load > 0.0 {
            let balance = least_load / greatest_load;
            self.is_on_met = if self.is_on_met { balance >= self.low } else { balance > self.high };
        }
        self.is_on_met
    }
}

/// Maps tasks in order, each to the machine that `choose` picks from its times and the loads.
fn in_order(problem: &Problem, mut choose: impl FnMut(&[f64], &[f64]) -> usize) -> Vec<usize> {
    let mut loads = problem.ready().to_vec();
    let mut assignment = vec![0; problem.tasks()];
    for (row, machine) in problem.rows().zip(&mut assignment) {
        *machine = choose(row, &loads);
        loads[*machine] += row[*machine];
    }
    assignment
}

/// The machine where a task with these times completes soonest.
fn soonest(row: &[f64], loads: &[f64]) -> usize {
    first_least(completions(row, loads)).0
}

/// The machine where a task with these times is fastest.
pub(crate) fn fastest(row: &[f64]) -> usize {
    first_least(row.iter().copied()).0
}

/// Maps each task in turn to where it completes soonest among its `count` fastest machines.
pub fn kpb(problem: &Problem, count: usize) -> Vec<usize> {
    let mut machines: Vec<usize> = (0..problem.machines()).collect();
    in_order(problem, |row, loads| {
        machines.select_nth_unstable_by_key(count - 1, |&at| (row[at].to_bits(), at));
        let fastest = machines[..count].iter().copied();
        fastest.min_by_key(|&at| ((loads[at] + row[at]).to_bits(), at)).expect("a machine")
    })
}

/// The sum of the tasks' finishing times, if each machine runs its shortest first.
pub fn flowtime(problem: &Problem, assignment: &[usize]) -> f64 {
    let mut queues = vec![Vec::new(); problem.machines()];
    for (row, &machine) in problem.rows().zip(assignment) {
        queues[machine].push(row[machine]);
    }
    let mut total = 0.0;
    for (queue, &ready) in queues.iter_mut().zip(problem.ready()) {
        queue.sort_unstable_by(f64::total_cmp);
        let mut finish = ready;
        for time in queue {
            finish += *time;
            total += finish;
        }
    }
    total
}

/// How large some times are, and how far they differ.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Spread {
    /// Their sum, in which a forbidden cell counts as the mean of the rest.
    pub total: f64,
    /// The coefficient of variation of those that are allowed, unless they are all zero.
    pub variation: Option<f64>,
}

/// The spread of some times, of which at least one is allowed.
pub fn spread(times: &[f64]) -> Spread {
    let allowed = times.iter().filter(|time| time.is_finite());
    let count = allowed.clone().count() as f64;
    let total: f64 = allowed.clone().sum();
    // The squares of tiny times would underflow.
    let factor = magnification(total);
    let mean = total * factor / count;
    let deviations = allowed.map(|time| time * factor - mean);
    let squares: f64 = deviations.map(|deviation| deviation * deviation).sum();
    Spread {
        total: total * (times.len() as f64 / count),
        variation: quotient((squares / count).sqrt(), mean),
    }
}

/// Each machine's total time when every task goes where its time x price is least.
pub fn demand(problem: &Problem, prices: &[f64]) -> Vec<f64> {
    let mut demand = vec![0.0; problem.machines()];
    for row in problem.rows() {
        let machine = cheapest_machine(row, prices);
        demand[machine] += row[machine];
    }
    demand
}

/// What is asked of each machine when every task goes where it is accepted and pays least.
pub fn limited_demand(problem: &Problem, tariff: Tariff, rooms: &[f64]) -> Vec<Usage> {
    let mut usages = vec![Usage::default(); problem.machines()];
    for row in problem.rows() {
        let cost = |machine: usize| match row[machine] {
            time if time > rooms[machine] => f64::INFINITY,
            time => time * tariff.prices[machine] + tariff.fees[machine],
        };
        let (machine, least_cost) = first_least((0..row.len()).map(cost));
        usages[machine].tasks += 1.0;
        if least_cost.is_finite() {
            usages[machine].time += row[machine];
        }
    }
    usages
}

/// Sorts those entries of each row that are a multiple of `stride` from its start.
pub fn sort_rows(times: &mut [f64], machines: usize, stride: usize) {
    let mut sorted = Vec::new();
    for row in times.chunks_exact_mut(machines) {
        sorted.clear();
        sorted.extend(row.iter().step_by(stride));
        sorted.sort_unstable_by(f64::total_cmp);
        for (cell, &time) in row.iter_mut().step_by(stride).zip(&sorted) {
            *cell = time;
        }
    }
}

/// The least makespan, from every way to give each task a machine.
pub fn least_makespan(problem: &Problem) -> f64 {
    let tasks = problem.tasks() as u32;
    let machines = problem.machines();
    let makespan_of = |code: usize| {
        let plan: Vec<usize> =
            (0..tasks).map(|task| code / machines.pow(task) % machines).collect();
        problem.makespan(&plan)
    };
    (0..machines.pow(tasks)).map(makespan_of).fold(f64::INFINITY, f64::min)
}
