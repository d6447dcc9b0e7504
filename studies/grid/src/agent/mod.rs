//! A queue whose next job an *agent* picks, from an observation: for reinforcement learning.
//!
//! [`PickedQueue`] is the policy, and [`observation`] what the agent sees of it. An [`Episode`]
//! pauses a simulation at each pick, for a learner. The algorithm `agent` runs the same queue in a
//! sweep, and asks a user's function for each pick.

mod episode;
mod observation;
mod queue;

pub use episode::{Episode, Goal};
use gridsweep_core::{Entry, Key, Kind, WordOrProgram, choices, keys};
pub use observation::{FEATURES, MAX_SLOTS};
pub(crate) use queue::PickedQueue;

use crate::custom::CustomAgent;
use crate::{Grid, Policy, Request, Scope, Time};

pub(crate) const USUAL_SLOTS: usize = 128;

choices! {
    enum BuiltIn {
        Oldest = "oldest",
    }
}

const POLICY: Key<WordOrProgram<BuiltIn>> =
    Key::word_or_program("policy", "A Python function from an observation to an action")
        .or("oldest");
const SLOTS: Key<usize> =
    Key::new("slots", Kind::Whole(1, MAX_SLOTS as i64), "How many waiting jobs it sees").or("128");
const BACKFILL: Key<bool> =
    Key::new("backfill", Kind::Flag, "Whether jobs that do not delay its pick may pass it")
        .or("true");

pub(crate) fn entry() -> Entry<dyn Policy> {
    Entry::<dyn Policy>::new(
        "agent",
        "A trained policy picks the job that goes next",
        |parameters| {
            let function = match parameters.get(&POLICY) {
                WordOrProgram::Program(custom) => Some(CustomAgent::new(custom)),
                _ => None,
            };
            Ok(Box::new(Agent::new(function, parameters.get(&SLOTS), parameters.get(&BACKFILL))))
        },
    )
    .parameters(keys![POLICY, SLOTS, BACKFILL])
    .memory(|_, size| 128 * size.items)
}

/// A [`PickedQueue`] that asks a user's function for each pick, or without one takes the oldest
/// job.
pub(crate) struct Agent {
    queue: PickedQueue,
    function: Option<CustomAgent>,
    observation: Vec<[f32; FEATURES.len()]>,
}

impl Agent {
    pub fn new(function: Option<CustomAgent>, slots: usize, backfills: bool) -> Self {
        Self { queue: PickedQueue::new(backfills), function, observation: vec![[0.0; _]; slots] }
    }
}

impl Policy for Agent {
    fn begin(&mut self, grid: &Grid, scope: Scope) {
        if let Some(function) = &mut self.function {
            function.begin(scope.seed);
        }
        self.queue.begin(grid, scope);
    }

    fn arrive(&mut self, grid: &mut Grid, request: Request) {
        self.queue.arrive(grid, request);
    }

    fn decide(&mut self, grid: &mut Grid) -> Option<Time> {
        self.queue.decide(grid);
        while self.queue.wants_a_pick() {
            let mut slot = 0;
            if let Some(function) = &mut self.function {
                self.queue.observe(grid, &mut self.observation);
                match function.act(&self.observation) {
                    Ok(action) => slot = action,
                    Err(failure) => {
                        grid.fail(failure);
                        break;
                    }
                }
            }
            self.queue.pick(slot);
            self.queue.decide(grid);
        }
        None
    }

    fn withdraw(&mut self, grid: &Grid, request: &Request) -> bool {
        self.queue.withdraw(grid, request)
    }
}
