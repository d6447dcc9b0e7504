//! Each algorithm as its paper states it, in plain loops. The tuned ones are tested and timed
//! against these, and share no code with them.

use crate::{Plan, Problem, Slot};

/// The plan of the algorithm of this name, if it has a twin.
pub fn plan(name: &str, problem: &Problem) -> Option<Plan> {
    let mut draft = Draft::new(problem);
    let upward = || levels(problem, mean, |data| problem.network.mean_transfer(data));
    match name {
        "heft" | "list" => {
            for task in by_priority(problem, &upward()) {
                draft.place_soonest(task);
            }
        }
        "cpop" => cpop(&mut draft, &upward()),
        "peft" => peft(&mut draft),
        "lookahead" => lookahead(&mut draft, &upward()),
        "mcp" => mcp(&mut draft, &upward()),
        "dls" => {
            let levels = levels(problem, median, |_| 0.0);
            let level = |task: usize| levels[task] + median(problem.times.row(task));
            by_ready_set(&mut draft, |slot| slot.finish, |task, slot| slot.finish - level(task));
        }
        "etf" => {
            let levels = levels(problem, mean, |_| 0.0);
            by_ready_set(&mut draft, |slot| slot.start, |task, slot| (slot.start, -levels[task]));
        }
        "min-min" => by_ready_set(&mut draft, |slot| slot.finish, |_, slot| slot.finish),
        "max-min" => by_ready_set(&mut draft, |slot| slot.finish, |_, slot| -slot.finish),
        "fastest-machine" => {
            let machine = best_for_all(problem, &Vec::from_iter(0..problem.tasks()));
            for task in by_priority(problem, &vec![0; problem.tasks()]) {
                draft.place(task, draft.last_on(task, machine));
            }
        }
        _ => return None,
    }
    Some(Plan(draft.slots.into_iter().flatten().collect()))
}

/// The least makespan, over every order of the tasks and every machine for each.
pub fn optimum(problem: &Problem) -> f64 {
    fn complete(draft: &Draft, makespan: f64, best: &mut f64) {
        let ready = draft.ready_tasks();
        if ready.is_empty() {
            *best = makespan;
        }
        for task in ready {
            for machine in 0..draft.problem.machines() {
                let slot = draft.last_on(task, machine);
                if makespan.max(slot.finish) < *best {
                    let mut next = draft.clone();
                    next.place(task, slot);
                    complete(&next, makespan.max(slot.finish), best);
                }
            }
        }
    }
    let mut best = f64::INFINITY;
    complete(&Draft::new(problem), 0.0, &mut best);
    best
}

#[derive(Clone)]
struct Draft<'a> {
    problem: &'a Problem,
    slots: Vec<Option<Slot>>,
    /// Each machine's slots, in order of time.
    busy: Vec<Vec<Slot>>,
}

impl<'a> Draft<'a> {
    fn new(problem: &'a Problem) -> Self {
        Self {
            problem,
            slots: vec![None; problem.tasks()],
            busy: vec![Vec::new(); problem.machines()],
        }
    }

    fn ready_tasks(&self) -> Vec<usize> {
        let is_placed = |task: usize| self.slots[task].is_some();
        let is_free = |task| self.problem.graph.parents(task).iter().all(|it| is_placed(it.task));
        (0..self.slots.len()).filter(|&task| !is_placed(task) && is_free(task)).collect()
    }

    fn data_ready(&self, task: usize, machine: usize) -> f64 {
        let mut ready = 0.0_f64;
        for parent in self.problem.graph.parents(task) {
            if let Some(from) = self.slots[parent.task] {
                let transfer = self.problem.network.transfer(parent.data, from.machine, machine);
                ready = ready.max(from.finish + transfer);
            }
        }
        ready
    }

    fn first_gap_on(&self, task: usize, machine: usize) -> Slot {
        let time = self.problem.times.time(task, machine);
        let mut start = self.data_ready(task, machine);
        for slot in &self.busy[machine] {
            if start + time <= slot.start {
                break;
            }
            start = start.max(slot.finish);
        }
        Slot { machine, start, finish: start + time }
    }

    fn last_on(&self, task: usize, machine: usize) -> Slot {
        let end = self.busy[machine].last().map_or(0.0, |slot| slot.finish);
        let start = self.data_ready(task, machine).max(end);
        Slot { machine, start, finish: start + self.problem.times.time(task, machine) }
    }

    fn gaps(&self, task: usize) -> impl Iterator<Item = Slot> {
        (0..self.busy.len()).map(move |machine| self.first_gap_on(task, machine))
    }

    fn place(&mut self, task: usize, slot: Slot) {
        let busy = &mut self.busy[slot.machine];
        let position =
            busy.partition_point(|it| (it.start, it.finish) <= (slot.start, slot.finish));
        busy.insert(position, slot);
        self.slots[task] = Some(slot);
    }

    fn place_soonest(&mut self, task: usize) -> Slot {
        let slot = first_least(self.gaps(task), |slot| slot.finish);
        self.place(task, slot);
        slot
    }
}

fn first_least<T, K: PartialOrd>(items: impl IntoIterator<Item = T>, key: impl Fn(&T) -> K) -> T {
    let keyed = items.into_iter().map(|item| (key(&item), item));
    keyed.reduce(|best, next| if next.0 < best.0 { next } else { best }).expect("some item").1
}

fn mean(times: &[f64]) -> f64 {
    times.iter().sum::<f64>() / times.len() as f64
}

fn median(times: &[f64]) -> f64 {
    let mut sorted = times.to_vec();
    sorted.sort_by(f64::total_cmp);
    mean(&sorted[(times.len() - 1) / 2..=times.len() / 2])
}

fn levels(problem: &Problem, weight: fn(&[f64]) -> f64, transfer: impl Fn(f64) -> f64) -> Vec<f64> {
    let mut levels = vec![0.0; problem.tasks()];
    for &task in problem.graph.order().iter().rev() {
        let mut rest = 0.0_f64;
        for child in problem.graph.children(task) {
            rest = rest.max(transfer(child.data) + levels[child.task]);
        }
        levels[task] = weight(problem.times.row(task)) + rest;
    }
    levels
}

fn by_priority<K: PartialOrd + Copy>(problem: &Problem, priorities: &[K]) -> Vec<usize> {
    let graph = &problem.graph;
    let mut waits_for = Vec::from_iter((0..graph.tasks()).map(|task| graph.parents(task).len()));
    let mut ready = Vec::from_iter((0..graph.tasks()).filter(|&task| waits_for[task] == 0));
    let mut order = Vec::new();
    while !ready.is_empty() {
        let key =
            |&position: &usize| (std::cmp::Reverse(priorities[ready[position]]), ready[position]);
        let task = ready.swap_remove(first_least(0..ready.len(), key));
        order.push(task);
        for child in graph.children(task) {
            waits_for[child.task] -= 1;
            if waits_for[child.task] == 0 {
                ready.push(child.task);
            }
        }
    }
    order
}

fn best_for_all(problem: &Problem, tasks: &[usize]) -> usize {
    let total =
        |&machine: &usize| tasks.iter().map(|&it| problem.times.time(it, machine)).sum::<f64>();
    first_least(0..problem.machines(), total)
}

fn cpop(draft: &mut Draft, upward: &[f64]) {
    let problem = draft.problem;
    let Problem { graph, times, network } = problem;
    let mut downward = vec![0.0_f64; graph.tasks()];
    for &task in graph.order() {
        for parent in graph.parents(task) {
            let finish = downward[parent.task] + mean(times.row(parent.task));
            downward[task] = downward[task].max(finish + network.mean_transfer(parent.data));
        }
    }
    let mut task = first_least(draft.ready_tasks(), |&task| -upward[task]);
    let mut path = vec![task];
    while !graph.children(task).is_empty() {
        let rest = |child: &&crate::Link| -(network.mean_transfer(child.data) + upward[child.task]);
        task = first_least(graph.children(task), rest).task;
        path.push(task);
    }
    let machine = best_for_all(problem, &path);
    let priorities = Vec::from_iter((0..graph.tasks()).map(|task| upward[task] + downward[task]));
    for task in by_priority(problem, &priorities) {
        if path.contains(&task) {
            draft.place(task, draft.first_gap_on(task, machine));
        } else {
            draft.place_soonest(task);
        }
    }
}

fn peft(draft: &mut Draft) {
    let problem = draft.problem;
    let machines = problem.machines();
    let mut costs = vec![vec![0.0_f64; machines]; problem.tasks()];
    for &task in problem.graph.order().iter().rev() {
        for machine in 0..machines {
            for child in problem.graph.children(task) {
                let through = |other: usize| {
                    let transfer = problem.network.mean_transfer(child.data);
                    let rest = costs[child.task][other] + problem.times.time(child.task, other);
                    if other == machine { rest } else { rest + transfer }
                };
                let least = (0..machines).map(through).fold(f64::INFINITY, f64::min);
                costs[task][machine] = costs[task][machine].max(least);
            }
        }
    }
    for task in by_priority(problem, &Vec::from_iter(costs.iter().map(|row| mean(row)))) {
        let slot = first_least(draft.gaps(task), |slot| slot.finish + costs[task][slot.machine]);
        draft.place(task, slot);
    }
}

fn lookahead(draft: &mut Draft, upward: &[f64]) {
    let graph = &draft.problem.graph;
    let order = by_priority(draft.problem, upward);
    for &task in &order {
        let is_child = |other: &&usize| graph.children(task).iter().any(|it| it.task == **other);
        let children = Vec::from_iter(order.iter().filter(is_child));
        let last_finish = |slot: &Slot| {
            let mut trial = draft.clone();
            trial.place(task, *slot);
            children.iter().map(|&&it| trial.place_soonest(it).finish).fold(slot.finish, f64::max)
        };
        let slot = first_least(draft.gaps(task), last_finish);
        draft.place(task, slot);
    }
}

fn mcp(draft: &mut Draft, upward: &[f64]) {
    let problem = draft.problem;
    let priority = |task: usize| {
        let of_children = problem.graph.children(task).iter().map(|child| upward[child.task]);
        (upward[task], of_children.fold(0.0, f64::max))
    };
    for task in by_priority(problem, &Vec::from_iter((0..problem.tasks()).map(priority))) {
        let slot = first_least(draft.gaps(task), |slot| slot.start);
        draft.place(task, slot);
    }
}

/// Each ready task takes its slot of least `cost`, and the one of least `key` is placed.
fn by_ready_set<K: PartialOrd>(
    draft: &mut Draft,
    cost: fn(&Slot) -> f64,
    key: impl Fn(usize, Slot) -> K,
) {
    for _ in 0..draft.problem.tasks() {
        let best_slot = |task| {
            let slots = (0..draft.problem.machines()).map(|machine| draft.last_on(task, machine));
            (task, first_least(slots, cost))
        };
        let offers = draft.ready_tasks().into_iter().map(best_slot);
        let (task, slot) = first_least(offers, |&(task, slot)| key(task, slot));
        draft.place(task, slot);
    }
}
