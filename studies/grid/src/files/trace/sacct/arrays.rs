//! Finds the throttles of arrays.
//!
//! A throttled task's `Eligible` is when an earlier task ended. That is an outcome of the schedule,
//! so on a cluster all of the tasks arrive together, and the simulation holds them back itself.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use super::record::Record;
use super::request::Request;
use crate::Time;
use crate::cluster::Throttle;

/// The most seconds from a task's end until Slurm finds that the next is eligible.
const LONGEST_LAG: f64 = 120.0;

/// Gives each throttled task that ran its throttle, and its array's first eligible time.
pub fn find_throttles(records: &mut [Record], requests: &mut [Request]) {
    let mut arrays: BTreeMap<_, Vec<&mut Record>> = BTreeMap::new();
    for record in records.iter_mut().filter(|record| record.run > 0.0 && record.start.is_some()) {
        if let Some(array) = record.array {
            arrays.entry((record.cluster, array, record.submit as i64)).or_default().push(record);
        }
    }
    for (tasks, array) in arrays.into_values().zip(0..) {
        let eligible = |task: &Record| task.eligible.unwrap_or(task.submit);
        let first = tasks.iter().map(|task| eligible(task)).fold(f64::INFINITY, f64::min);
        let mut starts: Vec<f64> = tasks.iter().filter_map(|task| task.start).collect();
        let mut ends: Vec<f64> =
            starts.iter().zip(&tasks).map(|(at, task)| at + task.run).collect();
        starts.sort_by(f64::total_cmp);
        ends.sort_by(f64::total_cmp);
        let ended_by = |time: f64| ends.partition_point(|&end| end <= time);
        let running = starts.iter().zip(1..).map(|(&start, started)| started - ended_by(start));
        let most_running = running.max().unwrap_or(1) as u32;

        // A throttle that was set in the script shows only in when the later tasks were eligible.
        let follows_an_end = |time: f64| ended_by(time) > ended_by(time - LONGEST_LAG);
        let mut late = tasks.iter().map(|task| eligible(task)).filter(|&it| it > first).peekable();
        let seems_throttled = late.peek().is_some() && late.all(follows_an_end);
        let stated = tasks.iter().find_map(|task| requests[task.request].throttle);
        let most = stated.filter(|&most| most > 0).or(seems_throttled.then_some(most_running));
        let Some(most) = most.and_then(|most| NonZeroU32::new(most.max(most_running))) else {
            continue;
        };
        for task in tasks {
            let asked = &mut requests[task.request].asked;
            asked.throttle = Some(Throttle { array, most });
            asked.held = (eligible(task).min(task.start.unwrap_or(first)) - first).max(0.0) as Time;
            task.eligible = task.eligible.map(|_| first);
        }
    }
}
