//! cargo run -p my-schedulers --bin share -- share --weights 3,2,1 -a round-robin -a stride

use std::collections::VecDeque;

use gridsweep::core::{Entry, Seed};
use gridsweep::share::Scheduler;

struct RoundRobin(VecDeque<usize>);

impl Scheduler for RoundRobin {
    fn start(&mut self, weights: &[u64], _: Seed) {
        self.0 = (0..weights.len()).collect();
    }

    fn pick(&mut self) -> usize {
        self.0.rotate_left(1);
        self.0[self.0.len() - 1]
    }

    fn join(&mut self, client: usize, _: u64) {
        self.0.push_back(client);
    }

    fn leave(&mut self, client: usize) {
        self.0.retain(|&other| other != client);
    }
}

fn main() -> std::process::ExitCode {
    let mut program = gridsweep::Gridsweep::new();
    program.share.add(Entry::<dyn Scheduler>::new("round-robin", "Ignores the weights", |_| {
        Ok(Box::new(RoundRobin(VecDeque::new())))
    }));
    program.run()
}
