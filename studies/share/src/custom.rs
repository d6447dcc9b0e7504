//! A user's Python class as a scheduler. Consecutive picks are asked for in one request.

use gridsweep_core::tables::{Column, Table, Tables};
use gridsweep_core::{Custom, Dialogue, Failure, Interface, Seed};

use crate::Scheduler;

/// How the study calls a user's class.
pub(crate) const INTERFACE: Interface =
    Interface::Steps { class_arguments: &["weights"], method: "pick", function_arguments: None };

pub(crate) struct CustomScheduler {
    custom: Custom,
    /// The run in progress. There is none after a failure.
    dialogue: Option<Box<dyn Dialogue>>,
    failure: Option<Failure>,
}

impl CustomScheduler {
    pub fn new(custom: Custom) -> Self {
        Self { custom, dialogue: None, failure: None }
    }

    /// Takes a step of the run. A failure ends the run, and is kept for the study.
    fn step(&mut self, step: impl FnOnce(&mut dyn Dialogue) -> Result<(), Failure>) {
        if let Some(dialogue) = &mut self.dialogue
            && let Err(failure) = step(&mut **dialogue)
        {
            self.dialogue = None;
            self.failure = Some(failure);
        }
    }

    fn tell_weight(&mut self, method: &'static str, client: usize, weight: u64) {
        let arguments =
            vec![Table::whole("client", client as i64), Table::whole("weight", weight as i64)];
        self.step(|dialogue| dialogue.tell(method, &Tables(arguments)));
    }
}

impl Scheduler for CustomScheduler {
    fn start(&mut self, weights: &[u64], seed: Seed) {
        self.dialogue = None;
        self.failure = None;
        let weights = Column::Wholes(weights.iter().map(|&weight| weight as i64).collect());
        match self.custom.open(&Tables(vec![Table::list("weights", weights)]), seed) {
            Ok(dialogue) => self.dialogue = Some(dialogue),
            Err(failure) => self.failure = Some(failure),
        }
    }

    fn pick(&mut self) -> usize {
        let mut picks = [0];
        self.pick_each(&mut picks);
        picks[0]
    }

    fn pick_each(&mut self, picks: &mut [usize]) {
        if picks.is_empty() {
            return;
        }
        self.step(|dialogue| {
            let answers = dialogue.ask("pick", &Tables::default(), picks.len())?;
            for (pick, answer) in picks.iter_mut().zip(&answers) {
                *pick = Custom::index(answer, "client")? as usize;
            }
            Ok(())
        });
    }

    fn join(&mut self, client: usize, weight: u64) {
        self.tell_weight("join", client, weight);
    }

    fn leave(&mut self, client: usize) {
        let arguments = Tables(vec![Table::whole("client", client as i64)]);
        self.step(|dialogue| dialogue.tell("leave", &arguments));
    }

    fn reweight(&mut self, client: usize, weight: u64) {
        self.tell_weight("reweight", client, weight);
    }

    fn take_failure(&mut self) -> Option<Failure> {
        self.failure.take()
    }
}
