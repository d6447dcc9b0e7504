//! Throttled arrays. A policy is given no more of an array's tasks than may run at once.

use std::collections::{HashMap, VecDeque};

use crate::Time;
use crate::cluster::Throttle;

#[derive(Default)]
pub struct Arrays {
    arrays: HashMap<u32, Array>,
    /// The tasks that may now be given to the policy.
    pub released: VecDeque<u32>,
}

#[derive(Default)]
struct Array {
    /// How many tasks wait in the policy's queue, or run.
    admitted: u32,
    running: u32,
    held: VecDeque<u32>,
    /// When it last fell below its throttle. Slurm counts a task's wait and its age from then.
    last_opened: Option<Time>,
}

impl Arrays {
    /// Gives whether a task that arrives goes to the policy. If not, it is released later.
    pub fn admits(&mut self, job: u32, throttle: Throttle) -> bool {
        let array = self.arrays.entry(throttle.array).or_default();
        let has_room = array.admitted < throttle.most.get();
        if has_room {
            array.admitted += 1;
        } else {
            array.held.push_back(job);
        }
        has_room
    }

    /// When a task that was submitted at this time became eligible to start.
    pub fn eligible(&self, throttle: Throttle, submit: Time) -> Time {
        self.arrays[&throttle.array].last_opened.map_or(submit, |opened| opened.max(submit))
    }

    pub fn started(&mut self, throttle: Throttle) {
        self.array(throttle).running += 1;
    }

    pub fn ended(&mut self, throttle: Throttle, now: Time) {
        let array = self.array(throttle);
        if array.running == throttle.most.get() {
            array.last_opened = Some(now);
        }
        array.running -= 1;
    }

    /// Gives the place of a task that has its fate to the next one.
    pub fn settled(&mut self, throttle: Throttle) {
        let array = self.array(throttle);
        match array.held.pop_front() {
            Some(next) => self.released.push_back(next),
            None => array.admitted -= 1,
        }
    }

    fn array(&mut self, throttle: Throttle) -> &mut Array {
        self.arrays.get_mut(&throttle.array).expect("its task was admitted")
    }
}
