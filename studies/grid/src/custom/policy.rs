//! A user's class with `decide(view)` as a whole policy.

use gridsweep_core::tables::{Table, Tables};
use gridsweep_core::{Custom, Failure};
use serde_json::Value;

use super::{Run, job_table};
use crate::{Attempt, Ending, Grid, Policy, Request, Scope, Time};

pub(super) struct CustomPolicy {
    run: Run,
    scope: Scope,
    /// The scope's sites, in order. The class knows a site by its position here.
    sites: Vec<usize>,
    /// The jobs that wait, by ticket. The class knows a job by its position here.
    waiting: Vec<Request>,
    /// The jobs that run, in the order that they started.
    running: Vec<RunningJob>,
}

struct RunningJob {
    request: Request,
    /// Its site's position.
    site: usize,
    start: Time,
    /// Its position among the grid's attempts.
    attempt: usize,
}

/// One of the decisions that the class returns, by positions in its view.
struct Start {
    job: usize,
    /// Without one, the job goes to the fastest site that has room.
    site: Option<usize>,
}

impl Start {
    fn read(decision: &Value) -> Result<Self, Failure> {
        let position = |value, noun| Custom::index(value, noun).map(|index| index as usize);
        match decision.as_array().map(Vec::as_slice) {
            None => Ok(Self { job: position(decision, "job")?, site: None }),
            Some([job, site]) => {
                Ok(Self { job: position(job, "job")?, site: Some(position(site, "site")?) })
            }
            Some(_) => {
                Err(Custom::unexpected_value(decision, "a job, or a pair of a job and a site"))
            }
        }
    }
}

impl CustomPolicy {
    /// The policy of one run, whose dialogue is open.
    pub(super) fn new(run: Run, grid: &Grid, scope: Scope) -> Self {
        let mut policy = Self {
            run,
            scope: Scope::default(),
            sites: Vec::new(),
            waiting: Vec::new(),
            running: Vec::new(),
        };
        policy.begin(grid, scope);
        policy
    }

    fn view(&self, grid: &Grid) -> Tables {
        let jobs = job_table("jobs", grid, &self.waiting)
            .with_wholes("id", self.waiting.iter().map(|job| job.job))
            .with_wholes("software", self.waiting.iter().map(|job| job.software));
        let running = || self.running.iter();
        let running = Table::new("running")
            .with_wholes("id", running().map(|job| job.request.job))
            .with_wholes("user", running().map(|job| job.request.user))
            .with_wholes("site", running().map(|job| job.site as i64))
            .with_numbers("width", running().map(|job| job.request.width.into()))
            .with_numbers("start", running().map(|job| job.start as f64))
            .with_numbers("limit", running().map(|job| grid.limit_of(job.attempt) as f64));
        let free = |site| if self.scope.reaches(grid, site) { grid.free(site) } else { 0 };
        let sites = || self.sites.iter().copied();
        let sites = Table::new("sites")
            .with_numbers("processors", sites().map(|site| grid.sites()[site].processors.into()))
            .with_numbers("up", sites().map(|site| grid.up(site).into()))
            .with_numbers("free", sites().map(|site| free(site).into()))
            .with_numbers("speed", sites().map(|site| grid.sites()[site].speed))
            .with_wholes("software", sites().map(|site| grid.sites()[site].software));
        let now = Table::whole("now", grid.now());
        let Some(nodes) = grid.nodes() else { return Tables(vec![now, jobs, running, sites]) };
        let jobs = jobs.with_wholes("fits", self.waiting.iter().map(|job| grid.has_room(0, job)));
        let free = || nodes.free().iter();
        let nodes = Table::new("nodes")
            .with_numbers("cpus", free().map(|free| free.cpus.into()))
            .with_numbers("memory", free().map(|free| free.memory.into()))
            .with_numbers("gpus", free().map(|free| free.gpus.into()));
        Tables(vec![now, jobs, running, sites, nodes])
    }

    /// Asks the class which jobs to start, and starts them.
    fn consult(&mut self, grid: &mut Grid) -> Result<(), Failure> {
        let view = self.view(grid);
        let answer = self.run.dialogue()?.ask("decide", &view, 1)?.remove(0);
        let Some(decisions) = answer.as_array() else {
            return Err(Custom::unexpected_value(&answer, "a list of the jobs to start"));
        };
        let mut is_chosen = vec![false; self.waiting.len()];
        let mut has_started = is_chosen.clone();
        for decision in decisions {
            let Start { job, site } = Start::read(decision)?;
            let Some(&request) = self.waiting.get(job) else {
                let count = self.waiting.len();
                let cause = format!(
                    "it chose position {job} of `view.jobs`, which has only {count}; give \
                     positions from 0, not ids"
                );
                return Err(Failure::invalid_plan(cause));
            };
            if std::mem::replace(&mut is_chosen[job], true) {
                return Err(Failure::invalid_plan(format!("it chose position {job} twice")));
            }
            let Some(site) = self.site_with_room(grid, &request, site) else {
                // The class does not choose nodes, so it cannot know what its earlier choices
                // leave.
                if grid.nodes().is_some() && site.is_none_or(|site| site == 0) {
                    continue;
                }
                let place = site.map_or("any site".to_owned(), |site| format!("site {site}"));
                return Err(Failure::invalid_plan(format!(
                    "the job at position {job}, of width {}, cannot start on {place} now, when the \
                     most processors free on a site are {}",
                    request.width,
                    self.sites.iter().map(|&site| grid.free(site)).max().unwrap_or(0)
                )));
            };
            self.start(grid, request, site);
            has_started[job] = true;
        }
        let mut has_started = has_started.into_iter();
        self.waiting.retain(|_| has_started.next() == Some(false));
        Ok(())
    }

    /// Gives the position of the chosen site, or else of the fastest, if the job can start there.
    fn site_with_room(
        &self,
        grid: &Grid,
        request: &Request,
        chosen: Option<usize>,
    ) -> Option<usize> {
        let Some(position) = chosen else {
            return self.sites.binary_search(&self.scope.fastest_with_room(grid, request)?).ok();
        };
        let site = *self.sites.get(position)?;
        (self.scope.reaches(grid, site) && grid.has_room(site, request)).then_some(position)
    }

    fn start(&mut self, grid: &mut Grid, request: Request, site: usize) {
        let attempt = grid.attempts().len();
        grid.start(request.job, self.sites[site]);
        self.running.push(RunningJob { request, site, start: grid.now(), attempt });
    }
}

impl Policy for CustomPolicy {
    fn begin(&mut self, grid: &Grid, scope: Scope) {
        self.sites.clone_from(&scope.sites);
        self.sites.sort_unstable();
        self.scope = scope;
        self.waiting.clear();
        self.running.clear();
        let underway = grid.nodes().map_or(0, |nodes| nodes.jobs.underway.len());
        for (attempt, &Attempt { job, start, .. }) in grid.attempts()[..underway].iter().enumerate()
        {
            self.running.push(RunningJob { request: grid.request(job), site: 0, start, attempt });
        }
    }

    fn ended(&mut self, _: &Grid, ending: &Ending) {
        self.running.retain(|job| job.request.job != ending.job);
    }

    fn arrive(&mut self, grid: &mut Grid, request: Request) {
        if self.scope.admits(grid, &request) {
            request.insert_by_ticket(&mut self.waiting);
        }
    }

    fn decide(&mut self, grid: &mut Grid) -> Option<Time> {
        if let Err(failure) = self.consult(grid) {
            grid.fail(failure);
        }
        None
    }

    fn withdraw(&mut self, _: &Grid, request: &Request) -> bool {
        request.remove_by_ticket(&mut self.waiting).is_some()
    }
}
