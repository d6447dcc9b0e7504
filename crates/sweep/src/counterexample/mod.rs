//! The instance of a scenario's family on which one algorithm does worst against another.
//!
//! Several independent chains anneal a sketch by small changes, while a judge says how bad
//! each is. The best chains then go on for longer, and the winner is simplified. Each chain has
//! a random stream of its own, so the result does not depend on which thread runs it.

mod changes;
mod judge;
mod simplify;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

use gridsweep_core::family::{Family, List, Sketch};
use gridsweep_core::{Algorithm, Failure, Result, Rng, Scenario, Seed, Sketched};
pub use judge::Yardstick;
use judge::{Judge, Judgement};

use crate::host::thread_pool;
use crate::memory::Need;
use crate::single::settle;
use crate::{Experiment, Host};

/// Instances that are tried to see what kind of contest it is, as a share of all and at most.
const PILOT_SHARE: u64 = 20;
const MOST_IN_THE_PILOT: u64 = 200;
/// There is a chain for this many instances, within these limits.
const RUNS_A_CHAIN: u64 = 4000;
const CHAINS: std::ops::RangeInclusive<u64> = 4..=64;
/// The share of the instances that go to the best chains, and how many of them each has.
const FINAL_SHARE: f64 = 0.25;
const COPIES_OF_THE_BEST: usize = 4;
/// A chain starts from the worst of some random sketches, which take this share of its instances.
const RANDOM_SHARE: u64 = 10;
/// The first and last temperatures of the two stages. They are in units of a log ratio.
const FIRST_STAGE: [f64; 2] = [0.03, 0.002];
const FINAL_STAGE: [f64; 2] = [0.003, 0.0001];
/// A random algorithm's mean is over this many seeds in a chain, and when winners are compared.
const SEEDS_IN_A_CHAIN: u64 = 8;
const SEEDS_FOR_WINNERS: u64 = 64;
/// Beside an exact algorithm a list has at most this many rows, since its time grows steeply.
const MOST_ROWS_FOR_EXACT: usize = 14;
const PROGRESS_INTERVAL: u64 = 256;

/// One algorithm against another, in one scenario.
pub struct Contest<'a> {
    /// The experiment that the scenario is of.
    pub experiment: &'a Experiment,
    /// The scenario.
    pub scenario: &'a Scenario,
    /// Its family.
    pub family: Family,
    /// The algorithm that is to do badly, and the one that it is measured against.
    pub algorithms: [Algorithm; 2],
    /// The metric's position among the study's.
    pub metric: usize,
    /// How many instances to try.
    pub runs: u64,
}

/// What a contest has found.
pub struct Findings {
    /// How the two are compared.
    pub yardstick: Yardstick,
    /// Whether either's result depends on its seed.
    pub is_random: bool,
    /// The worst instance, unless the two could be compared on none.
    pub worst: Option<Candidate>,
    /// For each algorithm, an instance on which it fails, if one was met.
    pub failures: [Option<(Candidate, Failure)>; 2],
}

/// An instance of the family.
#[derive(Clone)]
pub struct Candidate {
    sketch: Sketch,
    seed: Seed,
}

impl Candidate {
    /// As a study takes it.
    pub fn sketched(&self) -> Sketched<'_> {
        Sketched { sketch: &self.sketch, seed: self.seed, has_bound: false }
    }

    fn values(&self) -> usize {
        self.sketch.iter().flatten().map(Vec::len).sum()
    }
}

/// What one chain has found.
#[derive(Default)]
struct Chain {
    worst: Option<(Candidate, f64)>,
    /// For each algorithm, the smallest instance that it failed on, and its seed there.
    failures: [Option<(Candidate, Seed, Failure)>; 2],
    /// A crash or a timeout costs far more than a run, so a chain ends at its first.
    has_ended: bool,
}

impl Contest<'_> {
    /// Searches the family.
    pub fn search(&mut self, host: &Host) -> Result<Findings> {
        if self.algorithms.iter().any(|it| it.description.exact)
            && let Family::Lists(lists) = &mut self.family
        {
            for List { rows, .. } in lists {
                *rows = *rows.start()..=MOST_ROWS_FOR_EXACT.clamp(*rows.start(), *rows.end());
            }
        }
        let [first, second] = &self.algorithms;
        let root = Seed(self.experiment.design.seed).named(&self.scenario.identity);
        let root = root.named(&first.identity).named(&second.identity);
        let pilot = (self.runs / PILOT_SHARE).clamp(1, MOST_IN_THE_PILOT);
        let rules = self.on_threads(1, host, |judge, _| {
            let mut rng = root.named("pilot").rng();
            judge.draw_up_rules((0..pilot).map(|_| self.random_candidate(&mut rng)))
        })?[0];

        let done = AtomicU64::new(pilot);
        let runs = self.runs.saturating_sub(pilot);
        let count = (runs / RUNS_A_CHAIN).clamp(*CHAINS.start(), *CHAINS.end());
        let final_runs = (runs as f64 * FINAL_SHARE) as u64 / count;
        let run_stage = |name: &str, starts: &[Option<&Candidate>], runs, temperatures| {
            self.on_threads(starts.len(), host, |judge, position| {
                let seed = root.named(name).numbered(position as u64);
                judge.adopt(rules, seed, SEEDS_IN_A_CHAIN);
                let tick = || {
                    let done = done.fetch_add(PROGRESS_INTERVAL, Ordering::Relaxed);
                    host.monitor.progress("instances", done.min(self.runs), self.runs)
                };
                let mut chain =
                    self.anneal(starts[position], runs, temperatures, seed, judge, tick)?;
                // A chain has fitted its own seeds, so all are compared on others.
                judge.adopt(rules, root.named(name), SEEDS_FOR_WINNERS);
                if let Some((winner, _)) = chain.worst.take() {
                    chain.try_out(&winner, judge)?;
                }
                Ok(chain)
            })
        };
        let fresh = vec![None; count as usize];
        let mut chains =
            run_stage("first", &fresh, (runs / count - final_runs).max(1), FIRST_STAGE)?;
        let ranking = worst_first(&chains);
        let best =
            ranking.iter().flat_map(|&it| [Some(it); COPIES_OF_THE_BEST]).take(count as usize);
        let finals = run_stage("final", &Vec::from_iter(best), final_runs + 1, FINAL_STAGE)?;
        chains.extend(finals);

        let mut findings = self.on_threads(1, host, |judge, _| {
            judge.adopt(rules, root.named("simplify"), SEEDS_FOR_WINNERS);
            let worst = worst_first(&chains)
                .first()
                .map(|&it| self.simplest_as_bad(it, judge))
                .transpose()?;
            let mut failures = [None, None];
            for (side, simplest) in failures.iter_mut().enumerate() {
                let met = chains.iter().filter_map(|chain| chain.failures[side].as_ref());
                if let Some((candidate, seed, failure)) = met.min_by_key(|(it, ..)| it.values()) {
                    *simplest =
                        Some(self.simplest_to_fail(candidate, side, *seed, failure, judge)?);
                }
            }
            Ok(Findings {
                yardstick: rules.yardstick,
                is_random: rules.is_random.contains(&true),
                worst,
                failures,
            })
        })?;
        Ok(findings.remove(0))
    }

    /// Runs one chain, from `start` or else from the worst of some random sketches.
    fn anneal(
        &self,
        start: Option<&Candidate>,
        runs: u64,
        [hottest, coldest]: [f64; 2],
        seed: Seed,
        judge: &mut Judge,
        tick: impl Fn() -> Result<()>,
    ) -> Result<Chain> {
        let rng = &mut seed.rng();
        let mut chain = Chain::default();
        let mut current: Option<(Candidate, f64)> = None;
        let mut next = start.cloned().unwrap_or_else(|| self.random_candidate(rng));
        let random_runs = if start.is_some() { 0 } else { runs / RANDOM_SHARE };
        let cooling = libm::pow(coldest / hottest, 1.0 / runs as f64);
        let mut temperature = hottest;
        for run in 1..=runs {
            if let Some(badness) = chain.try_out(&next, judge)? {
                let loss = current.as_ref().map_or(0.0, |(_, now)| now - badness);
                let is_taken = loss <= 0.0
                    || (run > random_runs && loss < -temperature * libm::log(rng.unit()));
                match &mut current {
                    Some((candidate, now)) if is_taken => {
                        std::mem::swap(candidate, &mut next);
                        *now = badness;
                    }
                    Some(_) => {}
                    None => current = Some((next.clone(), badness)),
                }
            }
            match &current {
                _ if chain.has_ended => break,
                Some((candidate, _)) if run >= random_runs => {
                    next.seed = candidate.seed;
                    next.sketch.clone_from(&candidate.sketch);
                    changes::change(&mut next.sketch, &self.family, rng);
                }
                _ => next = self.random_candidate(rng),
            }
            temperature *= cooling;
            if run % PROGRESS_INTERVAL == 0 {
                tick()?;
            }
        }
        Ok(chain)
    }

    fn random_candidate(&self, rng: &mut Rng) -> Candidate {
        Candidate { sketch: changes::random(&self.family, rng), seed: Seed(rng.bits()) }
    }

    /// Does `count` pieces of work in parallel, and gives their results in order.
    fn on_threads<T: Send>(
        &self,
        count: usize,
        host: &Host,
        work: impl Fn(&mut Judge, usize) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let mut need = Need::default();
        for algorithm in &self.algorithms {
            need.include(self.scenario, algorithm);
        }
        let threads = need.threads_that_fit(host.threads.min(count).max(1), host)?;
        let next = AtomicUsize::new(0);
        let by_thread = thread_pool(threads)?.broadcast(|_| {
            host.monitor.interruptible(|| {
                let mut judge = Judge::new(self, host);
                let mut results = Vec::new();
                loop {
                    let position = next.fetch_add(1, Ordering::Relaxed);
                    if position >= count {
                        settle(&Vec::from_iter(&self.algorithms))?;
                        return Ok(results);
                    }
                    let result = work(&mut judge, position);
                    results.push((
                        position,
                        result.inspect_err(|_| next.store(count, Ordering::Relaxed))?,
                    ));
                }
            })
        });
        let mut in_order = BTreeMap::new();
        for results in by_thread {
            in_order.extend(results?);
        }
        Ok(in_order.into_values().collect())
    }
}

impl Chain {
    /// Gives a candidate's badness, if it has one, and keeps it if it is a finding.
    fn try_out(&mut self, candidate: &Candidate, judge: &mut Judge) -> Result<Option<f64>> {
        match judge.judge(candidate)? {
            Judgement::Badness(badness) => {
                if self.worst.as_ref().is_none_or(|(_, worst)| badness > *worst) {
                    self.worst = Some((candidate.clone(), badness));
                }
                return Ok(Some(badness));
            }
            Judgement::Failed { side, seed, failure } => {
                self.has_ended = simplify::is_dear(&failure);
                let known = &mut self.failures[side];
                if known.as_ref().is_none_or(|(it, ..)| candidate.values() < it.values()) {
                    *known = Some((candidate.clone(), seed, failure));
                }
            }
            Judgement::Incomparable => {}
        }
        Ok(None)
    }
}

/// The chains' winners, from the worst instance.
fn worst_first(chains: &[Chain]) -> Vec<&Candidate> {
    let mut winners = Vec::from_iter(chains.iter().filter_map(|chain| chain.worst.as_ref()));
    winners.sort_by(|(_, one), (_, other)| other.total_cmp(one));
    winners.into_iter().map(|(candidate, _)| candidate).collect()
}
