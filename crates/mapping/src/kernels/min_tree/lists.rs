//! The rest of a plan from one sorted list a machine, for times too alike for the trees' keys.

use std::ops::Range;

use gridsweep_core::first_least;

use crate::{Problem, Step};

/// Fills in `steps` after the first `done`, which have led to `loads`.
pub fn finish(problem: &Problem, loads: &mut [f64], steps: &mut [Step], done: usize) {
    let mut is_mapped = vec![false; problem.tasks()];
    steps[..done].iter().for_each(|step| is_mapped[step.task] = true);
    let mut lists: Vec<List> =
        (0..problem.machines()).map(|machine| List::new(problem, machine)).collect();
    for step in &mut steps[done..] {
        let soonest =
            lists.iter_mut().zip(&*loads).map(|(list, load)| load + list.shortest(&is_mapped));
        let (_, completion) = first_least(soonest);
        let offers =
            lists.iter_mut().zip(&*loads).enumerate().filter_map(|(machine, (list, &load))| {
                Some((list.lowest_task(load, completion, &is_mapped)?, machine))
            });
        let (task, machine) = offers.min().expect("the soonest machine has one");
        (loads[machine], is_mapped[task]) = (completion, true);
        *step = Step { task, machine };
    }
}

/// A machine's tasks by time, and then by number.
struct List {
    tasks: Vec<u32>,
    /// Each distinct time with what is left of its tasks, the shortest last.
    runs: Vec<(f64, Range<u32>)>,
}

impl List {
    fn new(problem: &Problem, machine: usize) -> Self {
        // Times are never negative, so their bits sort as they do.
        let mut sorted: Vec<(u64, u32)> =
            problem.rows().map(|row| row[machine].to_bits()).zip(0..).collect();
        sorted.sort_unstable();
        let mut end = sorted.len() as u32;
        let run = |alike: &[(u64, u32)]| {
            let places = end - alike.len() as u32..end;
            end = places.start;
            (f64::from_bits(alike[0].0), places)
        };
        let runs = sorted.chunk_by(|a, b| a.0 == b.0).rev().map(run).collect();
        Self { tasks: sorted.iter().map(|&(_, task)| task).collect(), runs }
    }

    fn shortest(&mut self, is_mapped: &[bool]) -> f64 {
        loop {
            let (time, places) = self.runs.last_mut().expect("an unmapped task");
            if first_unmapped(&self.tasks, places, is_mapped).is_some() {
                return *time;
            }
            self.runs.pop();
        }
    }

    /// Among those that would end at `completion`. Rounding can make several times end alike.
    fn lowest_task(&mut self, load: f64, completion: f64, is_mapped: &[bool]) -> Option<usize> {
        let tied = self.runs.iter_mut().rev().take_while(|(time, _)| load + time == completion);
        tied.filter_map(|(_, places)| first_unmapped(&self.tasks, places, is_mapped)).min()
    }
}

/// Also drops from `places` the mapped tasks before it.
fn first_unmapped(tasks: &[u32], places: &mut Range<u32>, is_mapped: &[bool]) -> Option<usize> {
    let task_at = |place: u32| tasks[place as usize] as usize;
    places.start = places.clone().find(|&place| !is_mapped[task_at(place)]).unwrap_or(places.end);
    places.clone().next().map(task_at)
}
