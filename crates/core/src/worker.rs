//! A worker runs algorithms on instances for one thread, and keeps what the next run can reuse.

use std::any::Any;
use std::iter::repeat_n;
use std::sync::Arc;

use crate::tables::Tables;
use crate::{
    Algorithm, Conduct, Custom, Draw, Failure, Operation, Outcome, Referees, Scenario, Seed,
    SimdLevel, Sketched, Study, Trial, Wants,
};

/// A user's program is restarted after each failure, up to this many in a row, and then only when
/// the count is a power of two. A program that always fails would otherwise spend all its time
/// starting.
const RESTARTS_IN_A_ROW: u64 = 8;

/// Runs the algorithms that it was made with, which its methods name by position.
pub trait Worker {
    /// Runs an algorithm on one instance, which is made only if it is not the one that the last
    /// call used. For a fixed scenario, `index` counts repeats.
    fn run(
        &mut self,
        scenario: &Scenario,
        index: u64,
        algorithm: usize,
        wants: Wants,
    ) -> Result<Outcome, Failure>;

    /// Makes an instance of a scenario's family, for [`Self::run_on_sketch`].
    fn load_sketch(&mut self, scenario: &Scenario, sketched: Sketched);

    /// Runs an algorithm on the sketch that was loaded last. A failure restarts no program, since
    /// a search may meet thousands.
    fn run_on_sketch(&mut self, algorithm: usize, seed: Seed) -> Result<Outcome, Failure>;

    /// What the users' programs of the last run were seen to do.
    fn conduct(&self) -> Conduct;

    /// What `overhead` should time on the scenario's first instance, or `None` if the study has it
    /// time whole runs. Unlike `run`, this does not catch an algorithm's panic.
    fn operation(
        &mut self,
        scenario: &Scenario,
        algorithm: usize,
    ) -> Result<Option<Box<dyn Operation + '_>>, Failure>;
}

pub(crate) struct TypedWorker<'a, S: Study> {
    contestants: Vec<Contestant<'a, S>>,
    root: Seed,
    simd: SimdLevel,
    workspace: S::Workspace,
    loaded: Option<Loaded<S>>,
    conduct: Conduct,
}

/// An algorithm with this thread's own copy of it.
struct Contestant<'a, S: Study> {
    algorithm: &'a Algorithm,
    /// Its own programs, without the referees.
    programs: Vec<&'a Custom>,
    /// This thread's copy, which is built on first use.
    built: Option<Box<S::Algorithm>>,
    failures_in_a_row: u64,
}

/// The instance that was made last, with what it was made from.
struct Loaded<S: Study> {
    /// A sketch has none.
    origin: Option<(Arc<dyn Any + Send + Sync>, Draw)>,
    seed: Seed,
    instance: S::Instance,
    /// The instance as scorers are given it, once one has been.
    tables: Option<Tables>,
}

/// All that one run needs.
struct Prepared<'a, S: Study> {
    instance: &'a S::Instance,
    algorithm: &'a mut S::Algorithm,
    workspace: &'a mut S::Workspace,
}

/// When a run needs more than this many bytes, the algorithm is dropped afterwards. The buffers
/// that all the algorithms keep would otherwise add up, and building one again costs little
/// compared with so large a run.
const LARGE_INSTANCE: u64 = 64 << 20;

impl<'a, S: Study> TypedWorker<'a, S> {
    pub fn new(algorithms: &'a [Algorithm], root: Seed, simd: SimdLevel) -> Self {
        let contestants = algorithms
            .iter()
            .map(|algorithm| Contestant {
                algorithm,
                programs: algorithm.own_programs(),
                built: None,
                failures_in_a_row: 0,
            })
            .collect();
        Self {
            contestants,
            root,
            simd,
            workspace: S::workspace(simd),
            loaded: None,
            conduct: Conduct::default(),
        }
    }

    /// Makes a scenario's instance, unless it is at hand.
    fn load(&mut self, scenario: &Scenario, index: u64) {
        let draw = scenario.draw(self.root, index);
        let is_wanted = |(recipe, own): &_| *own == draw && Arc::ptr_eq(recipe, &scenario.recipe);
        // An old instance is dropped first, so that two never take memory at once.
        self.loaded.take_if(|old| !old.origin.as_ref().is_some_and(is_wanted));
        self.loaded.get_or_insert_with(|| Loaded {
            origin: Some((scenario.recipe.clone(), draw)),
            seed: draw.seed,
            instance: scenario.instance::<S>(draw, &mut self.workspace),
            tables: None,
        });
    }

    /// Runs an algorithm on the instance that `load` leaves, and has the plan scored.
    fn attempt(
        &mut self,
        load: impl FnOnce(&mut Self),
        position: usize,
        seed: Seed,
        wants: Wants,
    ) -> Result<Outcome, Failure> {
        let Algorithm { parameters, referees, .. } = self.contestants[position].algorithm;
        let needs = Wants { plan: wants.plan || referees.need_tables(), ..wants };
        let trial = Trial { algorithm: position, seed, parameters, referees, wants: needs };
        let result = Failure::catch(|| {
            load(self);
            let Prepared { instance, algorithm, workspace } = self.prepare(position)?;
            let mut outcome = S::run(instance, algorithm, &trial, workspace)?.erased();
            if !referees.scorers.is_empty() {
                self.score(referees, &mut outcome)?;
                outcome.detail.take_if(|_| !wants.any());
            }
            Ok(outcome)
        });
        let reviewed = self.review(position);
        let result = result.flatten().and_then(|outcome| reviewed.map(|()| outcome));
        if result.is_err() {
            // Either may be half updated, and later rows must not be affected by that.
            self.workspace = S::workspace(self.simd);
            self.contestants[position].built = None;
        }
        result
    }

    /// Makes the algorithm, unless it is at hand.
    fn prepare(&mut self, position: usize) -> Result<Prepared<'_, S>, Failure> {
        let loaded = self.loaded.as_ref().expect("an instance has been loaded");
        let contestant = &mut self.contestants[position];
        let algorithm = match &mut contestant.built {
            Some(built) => built,
            unbuilt => {
                for referee in contestant.algorithm.referees.programs() {
                    referee.program.warm_up().map_err(Failure::fatal)?;
                }
                unbuilt.insert(contestant.algorithm.build::<S>().map_err(Failure::fatal)?)
            }
        };
        Ok(Prepared { instance: &loaded.instance, algorithm, workspace: &mut self.workspace })
    }

    /// Adds the metrics that users' programs give, to the outcome of the run that has just ended.
    fn score(&mut self, referees: &Referees, outcome: &mut Outcome) -> Result<(), Failure> {
        let loaded = self.loaded.as_mut().expect("a run has loaded its instance");
        let mut evidence = Tables::default();
        if referees.need_tables() {
            let detail = outcome.detail.as_ref().ok_or_else(|| Failure::fatal("it has no plan"))?;
            let instance = match &mut loaded.tables {
                Some(tables) => tables,
                none => none.insert(S::to_tables(&loaded.instance).map_err(Failure::fatal)?),
            };
            evidence = Referees::evidence(instance, detail.tables());
        }
        for (scorer, evidence) in
            referees.scorers.iter().zip(repeat_n(evidence, referees.scorers.len()))
        {
            outcome.metrics.extend(scorer.score(evidence, loaded.seed)?.into_iter().map(Some));
        }
        Ok(())
    }

    /// Asks the algorithm's programs what they did in the run that has just ended.
    fn review(&mut self, position: usize) -> Result<(), Failure> {
        self.conduct = Conduct::default();
        for custom in &self.contestants[position].programs {
            self.conduct |= custom.program.review()?;
        }
        Ok(())
    }

    /// Restarts an algorithm's programs after a failure, which may have left them half updated.
    fn recover(&mut self, position: usize) {
        let contestant = &mut self.contestants[position];
        contestant.failures_in_a_row += 1;
        let streak = contestant.failures_in_a_row;
        if streak <= RESTARTS_IN_A_ROW || streak.is_power_of_two() {
            for custom in &contestant.programs {
                custom.program.restart();
            }
        }
    }
}

impl<S: Study> Worker for TypedWorker<'_, S> {
    fn run(
        &mut self,
        scenario: &Scenario,
        index: u64,
        position: usize,
        wants: Wants,
    ) -> Result<Outcome, Failure> {
        let algorithm = self.contestants[position].algorithm;
        let seed = scenario.algorithm_seed(self.root, index, algorithm);
        match self.attempt(|worker| worker.load(scenario, index), position, seed, wants) {
            Ok(outcome) => {
                let contestant = &mut self.contestants[position];
                contestant.failures_in_a_row = 0;
                if scenario.memory + algorithm.memory(scenario.outline.size) > LARGE_INSTANCE {
                    contestant.built = None;
                }
                Ok(outcome)
            }
            Err(mut failure) => {
                self.recover(position);
                if !algorithm.referees.scorers.is_empty() && failure.is_fatal() {
                    let place = format!("instance {index} of {}: ", scenario.outline.label);
                    failure.message.insert_str(0, &place);
                }
                Err(failure)
            }
        }
    }

    fn load_sketch(&mut self, scenario: &Scenario, sketched: Sketched) {
        self.loaded = None;
        let instance = scenario.sketched::<S>(sketched, &mut self.workspace);
        self.loaded = Some(Loaded { origin: None, seed: sketched.seed, instance, tables: None });
    }

    fn run_on_sketch(&mut self, position: usize, seed: Seed) -> Result<Outcome, Failure> {
        self.attempt(|_| (), position, seed, Wants::default())
    }

    fn conduct(&self) -> Conduct {
        self.conduct
    }

    fn operation(
        &mut self,
        scenario: &Scenario,
        position: usize,
    ) -> Result<Option<Box<dyn Operation + '_>>, Failure> {
        let seed = scenario.algorithm_seed(self.root, 0, self.contestants[position].algorithm);
        self.load(scenario, 0);
        let prepared = self.prepare(position)?;
        Ok(S::operation(prepared.instance, prepared.algorithm, seed))
    }
}

impl<S: Study> Drop for TypedWorker<'_, S> {
    fn drop(&mut self) {
        // An algorithm may have a dialogue open, which it closes on this thread's worker.
        for contestant in &mut self.contestants {
            contestant.built = None;
        }
        for custom in self.contestants.iter().flat_map(|contestant| contestant.algorithm.programs())
        {
            custom.program.release();
        }
    }
}
