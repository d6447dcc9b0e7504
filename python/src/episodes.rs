//! Some episodes of the grid study, side by side, for `gridsweep.gym`.

use gridsweep::Library;
use gridsweep::core::{MetricSet, require};
use gridsweep::grid::{Episode, FEATURES, Goal, GridStudy, MAX_SLOTS, Metrics};
use numpy::{IntoPyArray, PyArray1, PyArray2, PyArray3, PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::engine::Engine;
use crate::errors::OrRaise;
use crate::instance::Instance;
use crate::values::{Floats, NamedValues, named_metrics};

type Flags<'py> = Bound<'py, PyArray1<bool>>;
type Masks<'py> = Bound<'py, PyArray2<bool>>;

#[pyclass(module = "gridsweep._native")]
pub struct Episodes {
    library: Library,
    /// Any instance of the scenario.
    first: gridsweep::Instance,
    goal: Goal,
    slots: usize,
    backfills: bool,
    /// Each is `None` until it is first reset.
    episodes: Vec<Option<Episode>>,
}

#[pymethods]
impl Episodes {
    #[new]
    fn new(
        engine: &Engine,
        instance: &Instance,
        metric: &str,
        slots: usize,
        backfills: bool,
        count: usize,
    ) -> PyResult<Self> {
        check_slots(slots).or_raise()?;
        Ok(Self {
            library: engine.library.clone(),
            first: instance.0.clone(),
            goal: Goal::named(metric).or_raise()?,
            slots,
            backfills,
            episodes: (0..count).map(|_| None).collect(),
        })
    }

    /// Begins the episode at a position again, on the scenario's instance at `index`.
    fn reset(&mut self, position: usize, index: u64) -> PyResult<()> {
        let instance = self.library.problem::<GridStudy>(&self.first.sibling(index).or_raise()?);
        let episode = Episode::begin(instance.or_raise()?, self.goal, self.backfills);
        self.episodes[position] = Some(episode.or_raise()?);
        Ok(())
    }

    /// Takes a step of the first episode. Gives its reward, and whether it is over.
    fn step(&mut self, action: i64) -> PyResult<(f64, bool)> {
        self.check(0, action).and_then(|()| self.step_one(0, action)).or_raise()
    }

    /// Takes a step of each episode that is not over. Gives the rewards, and which have now ended.
    fn step_all<'py>(
        &mut self,
        actions: PyReadonlyArray1<'py, i64>,
    ) -> PyResult<(Floats<'py>, Flags<'py>)> {
        let py = actions.py();
        let actions = actions.as_array();
        let is_over =
            |episode: &Option<Episode>| episode.as_ref().is_some_and(|it| it.metrics().is_some());
        let going_on: Vec<usize> =
            (0..actions.len()).filter(|&at| !is_over(&self.episodes[at])).collect();
        // A wrong action must leave every episode as it was.
        going_on.iter().try_for_each(|&at| self.check(at, actions[at])).or_raise()?;
        let mut rewards = vec![0.0; actions.len()];
        let mut have_ended = vec![false; actions.len()];
        for at in going_on {
            (rewards[at], have_ended[at]) = self.step_one(at, actions[at]).or_raise()?;
        }
        Ok((rewards.into_pyarray(py), have_ended.into_pyarray(py)))
    }

    /// The first episode's observation, and which of its slots have a job.
    fn observe<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyArray2<f32>>, Flags<'py>)> {
        let observation = PyArray2::zeros(py, [self.slots, FEATURES.len()], false);
        let mask = PyArray1::zeros(py, self.slots, false);
        self.fill(observation.readwrite().as_slice_mut()?, mask.readwrite().as_slice_mut()?);
        Ok((observation, mask))
    }

    /// The same for all of them.
    fn observe_all<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Bound<'py, PyArray3<f32>>, Masks<'py>)> {
        let count = self.episodes.len();
        let observations = PyArray3::zeros(py, [count, self.slots, FEATURES.len()], false);
        let masks = PyArray2::zeros(py, [count, self.slots], false);
        self.fill(observations.readwrite().as_slice_mut()?, masks.readwrite().as_slice_mut()?);
        Ok((observations, masks))
    }

    /// The metrics of an episode that is over.
    fn metrics(&self, position: usize) -> NamedValues {
        let metrics = self.episodes[position].as_ref().and_then(Episode::metrics);
        metrics.map(|it| named_metrics(Metrics::ALL, &it.values())).unwrap_or_default()
    }
}

impl Episodes {
    fn check(&self, position: usize, action: i64) -> gridsweep::Result<()> {
        require!(self.episodes[position].is_some(), "call `reset` before `step`");
        let last = self.slots as i64 - 1;
        require!(
            (0..=last).contains(&action),
            "an action is a slot from 0 to {last}, not {action}"
        );
        Ok(())
    }

    fn step_one(&mut self, position: usize, action: i64) -> gridsweep::Result<(f64, bool)> {
        let episode = self.episodes[position].as_mut().expect("it was checked");
        Ok((episode.step(action as usize)?, episode.metrics().is_some()))
    }

    /// Fills arrays of zeros with the observations and the masks of the first episodes.
    fn fill(&self, observations: &mut [f32], masks: &mut [bool]) {
        let observations = observations.as_chunks_mut().0.chunks_mut(self.slots);
        for ((rows, mask), episode) in
            observations.zip(masks.chunks_mut(self.slots)).zip(&self.episodes)
        {
            mask[..episode.as_ref().map_or(0, |episode| episode.observe(rows))].fill(true);
        }
    }
}

fn check_slots(slots: usize) -> gridsweep::Result<()> {
    require!(slots <= MAX_SLOTS, "`slots` is past the limit of {MAX_SLOTS}");
    Ok(())
}
