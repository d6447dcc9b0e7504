//! Each machine's *seats*: how many of its shortest tasks fit in its room.

use std::collections::BinaryHeap;

use super::rounding;
use crate::Problem;

/// Trials are run where machines have few tasks, so a list of this many seldom has to grow.
const USUAL_SEATS: usize = 32;
/// The tasks are gathered for a limit this many times the one asked for, which serves later trials.
const HEADROOM: f64 = 1.15;

/// Counts seats at one limit after another.
#[derive(Default)]
pub struct Seats {
    /// The highest limit that `loads` is long enough for.
    horizon: f64,
    /// For each machine, the total of its shortest time, of its two shortest, and so on.
    loads: Vec<Vec<f64>>,
}

impl Seats {
    /// The most tasks that each machine can end by `limit`. Rounding can only make it more.
    pub fn at(&mut self, problem: &Problem, limit: f64) -> impl Iterator<Item = f64> {
        if limit > self.horizon || self.loads.is_empty() {
            self.gather(problem, limit * HEADROOM);
        }
        self.loads
            .iter()
            .zip(generous_rooms(problem, limit))
            .map(|(loads, room)| loads.iter().take_while(|&&load| load <= room).count() as f64)
    }

    fn gather(&mut self, problem: &Problem, horizon: f64) {
        let mut benches: Vec<Bench> = generous_rooms(problem, horizon).map(Bench::new).collect();
        for row in problem.rows() {
            for (bench, &time) in benches.iter_mut().zip(row) {
                if time < bench.shortest_refused {
                    bench.seat(time);
                }
            }
        }
        *self = Self { horizon, loads: benches.into_iter().map(Bench::into_loads).collect() };
    }
}

fn generous_rooms(problem: &Problem, limit: f64) -> impl Iterator<Item = f64> {
    let slack = 1.0 + 2.0 * rounding(problem);
    problem.ready().iter().map(move |ready| (limit - ready) * slack)
}

/// As many of the shortest times so far as fit in one machine's room.
struct Bench {
    /// The times as bits, which sort as the times do, so the longest is on top of the heap.
    times: BinaryHeap<u64>,
    room_left: f64,
    shortest_refused: f64,
}

impl Bench {
    fn new(room: f64) -> Self {
        Self {
            times: BinaryHeap::with_capacity(USUAL_SEATS),
            room_left: room,
            shortest_refused: room.next_up(),
        }
    }

    fn seat(&mut self, time: f64) {
        self.room_left -= time;
        if self.room_left >= 0.0 {
            self.times.push(time.to_bits());
            return;
        }
        // The longest of all must go, which may be the new one.
        let refused = match self.times.peek_mut() {
            Some(mut longest) if *longest > time.to_bits() => {
                f64::from_bits(std::mem::replace(&mut *longest, time.to_bits()))
            }
            _ => time,
        };
        self.shortest_refused = refused;
        self.room_left += refused;
    }

    fn into_loads(self) -> Vec<f64> {
        let mut times = self.times.into_vec();
        times.sort_unstable();
        let mut load = 0.0;
        let add = |time| {
            load += f64::from_bits(time);
            load
        };
        times.into_iter().map(add).collect()
    }
}
