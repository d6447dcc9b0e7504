//! A broker that gathers arrivals, and maps them to the sites with a mapping algorithm.
//!
//! Jobs are the tasks and sites are the machines. A job's time on a site is the backlog that it
//! would add there, or infinity if it cannot go there. The backlogs are the ready times.

use gridsweep_core::{Failure, Key, Kind, Nested, Seed, Settings, SimdLevel, Size, keys};
use gridsweep_mapping::{Context, Mapper, Mapping, Problem, Shape};

use super::network::Network;
use super::view::{VIEW_AGE, View};
use super::{Dispatcher, Entry};
use crate::{Grid, Request, Scope, Time};

const BY: Key<Nested<Mapping>> =
    Key::algorithm("by", "An algorithm of the mapping study").or("min-min");
const PERIOD: Key<Time> =
    Key::new("period", Kind::Whole(1, 1_000_000_000), "Seconds between batches").or("60");

/// A larger batch is mapped in parts, which keeps its matrix within the mapping study's limit.
const MAX_BATCH: usize = 1 << 14;

pub(super) fn entry() -> Entry {
    super::entry("batch", "A broker maps each period's arrivals at once", |parameters| {
        let by = parameters.get(&BY);
        Ok(Batch {
            mapper: by.build()?,
            mapper_name: by.label.clone(),
            period: parameters.get(&PERIOD),
            view: View::new(parameters),
            context: Context::new(SimdLevel::OFF),
            gathered: Vec::new(),
            candidates: Vec::new(),
        })
    })
    .parameters(keys![VIEW_AGE, BY, PERIOD])
    .memory(memory)
    .revision(|parameters| u32::from(parameters.is_given(&BY)))
}

fn memory(parameters: &Settings, size: Size) -> u64 {
    let batch = Size { items: size.items.min(MAX_BATCH as u64), ..size };
    let gathered = 2 * size_of::<Request>() as u64 * size.items;
    // Each pair of a job and a site takes 8 bytes for its time, and 16 for its entry in a list of
    // candidates, which may be only half full.
    let matrix = 24 * batch.cells();
    super::memory(parameters, size) + gathered + matrix + parameters.get(&BY).memory(batch)
}

struct Batch {
    mapper: Box<dyn Mapper>,
    mapper_name: String,
    period: Time,
    view: View,
    context: Context,
    /// The jobs that have arrived since the last batch.
    gathered: Vec<Request>,
    /// The sites that could run each job of a batch. The lists are used again for the next.
    candidates: Vec<Vec<usize>>,
}

impl Dispatcher for Batch {
    fn begin(&mut self, _: &Grid, scope: &Scope) {
        self.view.forget();
        self.gathered.clear();
        self.context = Context::new(scope.simd);
        self.context.seed = scope.seed;
    }

    fn arrive(&mut self, _: &mut Grid, _: &mut Network, request: Request) {
        self.gathered.push(request);
    }

    fn act(&mut self, grid: &mut Grid, network: &mut Network) -> Option<Time> {
        if self.gathered.is_empty() {
            return None;
        }
        let time_into_period = grid.now().rem_euclid(self.period);
        if time_into_period > 0 {
            return Some(grid.now() - time_into_period + self.period);
        }
        self.view.renew_if_stale(grid, network);
        let mut gathered = std::mem::take(&mut self.gathered);
        for jobs in gathered.chunks(MAX_BATCH) {
            if let Err(mut failure) = self.dispatch(grid, network, jobs) {
                let name = &self.mapper_name;
                failure.message = format!("the mapper `{name}` failed: {}", failure.message);
                grid.fail(failure);
                break;
            }
        }
        gathered.clear();
        self.gathered = gathered;
        None
    }
}

impl Batch {
    /// Maps some jobs, and sends each to its site.
    fn dispatch(
        &mut self,
        grid: &mut Grid,
        network: &mut Network,
        jobs: &[Request],
    ) -> Result<(), Failure> {
        self.candidates.resize_with(jobs.len().max(self.candidates.len()), Vec::new);
        for (job, candidates) in jobs.iter().zip(&mut self.candidates) {
            self.view.find_candidates(grid, network, job, candidates);
        }
        let problem = self.problem(grid, jobs);
        // Each batch has a random stream of its own.
        self.context.seed = Seed(self.context.seed.rng().bits());
        let assignment = self.mapper.map(&problem, &mut self.context)?;
        check_assignment(&assignment, &self.candidates[..jobs.len()])?;
        for (&job, site) in jobs.iter().zip(assignment) {
            self.view.assign(grid, network, job, site);
        }
        Ok(())
    }

    /// States the mapping problem of the jobs whose candidates have been found.
    fn problem(&self, grid: &Grid, jobs: &[Request]) -> Problem {
        let sites = grid.sites().len();
        let ready: Vec<f64> = (0..sites).map(|site| self.view.backlog(site)).collect();
        let mut times = vec![f64::INFINITY; jobs.len() * sites];
        for ((row, job), candidates) in times.chunks_mut(sites).zip(jobs).zip(&self.candidates) {
            for &site in candidates {
                row[site] = self.view.added_backlog(grid, site, job);
            }
        }
        Shape::new(jobs.len(), sites)
            .and_then(|shape| Problem::new(shape, times)?.with_ready(ready))
            .expect("a matrix within the limits")
    }
}

fn check_assignment(assignment: &[usize], candidates: &[Vec<usize>]) -> Result<(), Failure> {
    let jobs = candidates.len();
    if assignment.len() != jobs {
        let cause = format!("it gave {} sites for a batch of {jobs} jobs", assignment.len());
        return Err(Failure::invalid_plan(cause));
    }
    for (task, (site, candidates)) in assignment.iter().zip(candidates).enumerate() {
        if !candidates.contains(site) {
            let cause = format!("it chose site {site} for task {task}, which cannot run there");
            return Err(Failure::invalid_plan(cause));
        }
    }
    Ok(())
}
