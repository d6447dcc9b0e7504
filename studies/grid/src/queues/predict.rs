//! Predicted run times, in place of users' estimates (Tsafrir et al. 2007).
//!
//! A job's run time is predicted once, when it arrives, and the queue sees that as its estimate. If
//! the job outlives it, the user's estimate takes over. Only that ever kills a job. As in
//! the code of Gaussier et al. (2015), a prediction that runs out is no occasion to start jobs.

use std::collections::VecDeque;

use gridsweep_core::{Failure, WordOrProgram, choices};
use rustc_hash::FxHashMap;

use crate::custom::CustomPredictor;
use crate::{Ending, Grid, Policy, Request, Scope, Time};

/// How many of each user's finished jobs a function of the user's own is shown.
const MOST_REMEMBERED: usize = 100;

choices! {
    /// What stands for a job's run time.
    pub enum Predictor {
        /// What its user asked for.
        Estimate = "estimate",
        /// The run time itself, which no real scheduler knows.
        Exact = "exact",
        /// The mean of its user's last two finished jobs, or the estimate until there are two.
        LastTwo = "last-two",
    }
}

/// A job that has run to its end.
pub(crate) struct Finished {
    pub request: Request,
    pub end: Time,
    /// The seconds that it took, at a speed of 1.
    pub run: Time,
}

enum Method {
    Exact,
    LastTwo,
    Custom(CustomPredictor),
}

struct Predicting {
    method: Method,
    queue: Box<dyn Policy>,
    /// Each user's last finished jobs, from the oldest.
    finished: FxHashMap<u32, VecDeque<Finished>>,
    /// Whether the queue has heard of anything since it last decided.
    has_news: bool,
}

/// The queue, with its jobs' run times predicted.
pub(super) fn predicting(
    predictor: WordOrProgram<Predictor>,
    queue: Box<dyn Policy>,
) -> Box<dyn Policy> {
    let method = match predictor {
        WordOrProgram::Word(Predictor::Estimate) => return queue,
        WordOrProgram::Word(Predictor::Exact) => Method::Exact,
        WordOrProgram::Word(Predictor::LastTwo) => Method::LastTwo,
        WordOrProgram::Program(custom) => Method::Custom(CustomPredictor::new(custom)),
        WordOrProgram::Formula(_) => unreachable!("the key has no variables"),
    };
    Box::new(Predicting { method, queue, finished: FxHashMap::default(), has_news: false })
}

impl Predicting {
    fn predict(&mut self, grid: &Grid, request: &Request) -> Result<Time, Failure> {
        let past = self.finished.entry(request.user).or_default();
        Ok(match &mut self.method {
            Method::Exact => grid.true_run(request.job),
            Method::LastTwo if past.len() < 2 => request.estimate,
            Method::LastTwo => past.iter().map(|job| job.run).sum::<Time>() / 2,
            Method::Custom(function) => function.predict(grid, request, past.make_contiguous())?,
        })
    }
}

impl Policy for Predicting {
    fn begin(&mut self, grid: &Grid, scope: Scope) {
        if let Method::Custom(function) = &mut self.method {
            function.begin(scope.seed);
        }
        self.finished.clear();
        self.queue.begin(grid, scope);
    }

    fn ended(&mut self, grid: &Grid, ending: &Ending) {
        if ending.succeeded {
            let request = grid.request(ending.job);
            let past = self.finished.entry(request.user).or_default();
            let most = if matches!(self.method, Method::Custom(_)) { MOST_REMEMBERED } else { 2 };
            if past.len() == most {
                past.pop_front();
            }
            past.push_back(Finished { request, end: grid.now(), run: grid.true_run(ending.job) });
        }
        self.has_news = true;
        self.queue.ended(grid, ending);
    }

    fn site_changed(&mut self, grid: &Grid, site: usize) {
        self.has_news = true;
        self.queue.site_changed(grid, site);
    }

    fn arrive(&mut self, grid: &mut Grid, request: Request) {
        self.has_news = true;
        match self.predict(grid, &request) {
            Ok(seconds) => {
                let estimate = seconds.clamp(1, request.estimate);
                grid.predict(request.job, estimate);
                self.queue.arrive(grid, Request { estimate, ..request });
            }
            Err(failure) => grid.fail(failure),
        }
    }

    fn decide(&mut self, grid: &mut Grid) -> Option<Time> {
        if std::mem::take(&mut self.has_news) { self.queue.decide(grid) } else { None }
    }

    fn withdraw(&mut self, grid: &Grid, request: &Request) -> bool {
        let estimate = grid.prediction(request.job).unwrap_or(request.estimate);
        self.has_news = true;
        self.queue.withdraw(grid, &Request { estimate, ..*request })
    }
}
