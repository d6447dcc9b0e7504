//! Iterated racing, after F-Race and irace (Birattari et al. 2002; López-Ibáñez et al. 2016).
//!
//! A candidate is one setting of the parameters, and a field is the candidates in one race. All
//! candidates meet the training instances in one order, so any two are paired. A race runs its
//! field on a few instances, [cuts](crate::cut) it, and doubles the instances, until its runs are
//! spent. The first field covers the whole space. Each later one is the last race's survivors with
//! new candidates, drawn ever nearer to them. A final race among the survivors finds the winner.
//!
//! A few instances favour a candidate that wins a little on most and loses a lot on the rest, and
//! its neighbours share that flaw. So before the final race, the dropped candidates that are least
//! like the leader get the instances that it has had, and any that then leads it joins the race.
//!
//! A survivor keeps its scores, and cannot be cut before the newcomers have met as many instances.
//! Runs count against the budget whether or not they were stored already, so a search that is
//! started again takes the same steps.

use std::cmp::Reverse;
use std::ops::{Range, RangeInclusive};

use gridsweep_core::{Metric, Result, Rng};

use crate::Parameter;
use crate::cut::{Cut, Score};
use crate::space::{Point, anywhere, distance, near, spread_out};

/// The standard deviation of the first newcomers around their parents, as a share of each range.
const FIRST_RADIUS: f64 = 0.15;
/// The factor by which that shrinks in each round.
const SHRINKING: f64 = 0.6;
/// How many draws a round may take for each newcomer that it wants.
const DRAWS_FOR_A_NEWCOMER: usize = 20;
/// The first field's ratio of candidates to starting instances is about this much for each
/// parameter. A third of this ratio misses a narrow optimum more often, and does no better on a
/// broad one.
const BREADTH: usize = 6;
const LEAST_NEWCOMERS: usize = 4;
const MOST_NEWCOMERS_FOR_A_PARAMETER: usize = 30;

/// Where candidates are run. They are numbered in the order in which they were admitted.
pub(crate) trait Track {
    /// How many training instances there are.
    fn length(&self) -> usize;

    /// How many instances it takes to meet each scenario once.
    fn lap(&self) -> usize;

    /// Adds the candidate at a point, unless it is invalid or a duplicate. Gives whether it did.
    fn admit(&mut self, point: &[f64]) -> bool;

    /// The scores of each heat.
    fn run(&mut self, heats: &[Heat]) -> Result<Vec<Vec<Score>>>;
}

/// One candidate on some consecutive training instances.
pub(crate) struct Heat {
    pub candidate: usize,
    pub instances: Range<usize>,
}

/// A candidate, with its scores on the first so many instances.
pub(crate) struct Entrant {
    pub point: Point,
    /// The round that it was drawn in, from 0.
    pub round: usize,
    pub scores: Vec<Score>,
}

/// How a search ended.
pub(crate) struct Finish {
    pub entrants: Vec<Entrant>,
    /// Those in the final race.
    pub finalists: Vec<usize>,
    pub winner: usize,
}

/// One search.
pub(crate) struct Search<'a, T> {
    track: &'a mut T,
    parameters: &'a [Parameter],
    metric: &'a Metric,
    rng: Rng,
    entrants: Vec<Entrant>,
    runs_left: usize,
}

/// The size of one race's field, and where it is first cut.
struct Start {
    newcomers: usize,
    instances: usize,
}

impl<'a, T: Track> Search<'a, T> {
    pub fn new(
        track: &'a mut T,
        parameters: &'a [Parameter],
        metric: &'a Metric,
        runs: usize,
        rng: Rng,
    ) -> Self {
        Self { track, parameters, metric, rng, entrants: Vec::new(), runs_left: runs }
    }

    /// Searches within the budget. `valid` is a point that the track is known to admit.
    pub fn run(mut self, valid: &[f64]) -> Result<Finish> {
        let rounds = 3 + self.parameters.len().ilog2() as usize;
        let mut survivors = Vec::new();
        for round in 0..rounds {
            // The runs left are shared equally among the remaining rounds and the final race.
            let runs = self.runs_left / (rounds - round + 1);
            let start = self.plan(round, runs);
            let mut field = self.draw(round, start.newcomers, &survivors);
            if self.entrants.is_empty() {
                field.extend(self.enter(valid.to_vec(), round));
            }
            field.append(&mut survivors);
            let instances = self.affordable(&field, 1..=start.instances, runs);
            survivors = self.race(field, instances, runs)?;
        }
        let shared = survivors.iter().map(|&it| self.entrants[it].scores.len()).min().unwrap_or(0);
        let challengers = self.challenge(&survivors, self.runs_left / 2)?;
        let finalists = [survivors, challengers].concat();
        let instances = self.affordable(&finalists, 1..=shared, self.runs_left);
        let winner = self.race(finalists.clone(), instances, self.runs_left)?[0];
        Ok(Finish { entrants: self.entrants, finalists, winner })
    }

    /// Tries dropped candidates against the leader of the `survivors` within `runs`, the least like
    /// it first. Gives those that come out ahead of it.
    fn challenge(&mut self, survivors: &[usize], runs: usize) -> Result<Vec<usize>> {
        let leader = survivors[0];
        let reserved = self.runs_left - runs;
        let from_leader = |candidate: usize| {
            distance(self.parameters, &self.entrants[candidate].point, &self.entrants[leader].point)
        };
        let mut dropped: Vec<usize> =
            (0..self.entrants.len()).filter(|it| !survivors.contains(it)).collect();
        dropped.sort_by(|&a, &b| from_leader(b).total_cmp(&from_leader(a)));

        let mut challengers = Vec::new();
        for candidate in dropped {
            if self.overtakes(candidate, leader, reserved)? {
                challengers.push(candidate);
            }
        }
        Ok(challengers)
    }

    /// Whether a candidate is ahead of the leader once it has caught up with it, as far as that
    /// leaves the `reserved` runs. It gets no more instances once it is beaten.
    fn overtakes(&mut self, candidate: usize, leader: usize, reserved: usize) -> Result<bool> {
        let goal = self.entrants[leader].scores.len();
        let first = self.entrants[candidate].scores.len().min(goal);
        let mut met = first;
        loop {
            let scores = [leader, candidate].map(|it| &self.entrants[it].scores[..met]);
            let Cut { order, survivors } = Cut::new(&scores, self.metric);
            let goals = met..=goal.min(2 * met);
            let further = self.affordable(&[candidate], goals, self.runs_left - reserved);
            if survivors == [0] || further <= met {
                return Ok(met > first && order[0] == 1);
            }
            self.catch_up(&[candidate], further)?;
            met = further;
        }
    }

    /// Plans the start of a race. Half of its runs are spent before the first cut, and are divided
    /// between more candidates and more instances for each. Later fields are smaller, since
    /// candidates that are near each other take more instances to tell apart.
    fn plan(&self, round: usize, runs: usize) -> Start {
        let parameters = self.parameters.len();
        let most = MOST_NEWCOMERS_FOR_A_PARAMETER * parameters;
        let first_runs = (runs / 2).max(1);
        let wanted = (BREADTH * first_runs * parameters / (round + 1)).isqrt().clamp(1, most);
        let deepest = (first_runs / LEAST_NEWCOMERS).clamp(1, self.track.length());
        // Scenarios may favour different values, so a cut waits for them all if it can afford to.
        let instances =
            (first_runs / wanted).max(2).next_multiple_of(self.track.lap()).min(deepest);
        Start { newcomers: (first_runs / instances).min(most), instances }
    }

    /// Admits up to `count` new candidates. The better a survivor is, the more are drawn near it.
    fn draw(&mut self, round: usize, count: usize, survivors: &[usize]) -> Vec<usize> {
        let mut newcomers = Vec::new();
        if survivors.is_empty() {
            for point in spread_out(self.parameters, count, &mut self.rng) {
                newcomers.extend(self.enter(point, round));
            }
        }
        let weights: Vec<f64> = (1..=survivors.len()).rev().map(|weight| weight as f64).collect();
        for draws in 0..count * DRAWS_FOR_A_NEWCOMER {
            if newcomers.len() == count {
                break;
            }
            let point = if survivors.is_empty() {
                anywhere(self.parameters, &mut self.rng)
            } else {
                let parent = &self.entrants[survivors[self.rng.weighted(&weights)]];
                // Where the nearest values are all taken, the search has to look farther.
                let widening = (1 + draws / count / 2) as f64;
                let radius = FIRST_RADIUS * libm::pow(SHRINKING, (round - 1) as f64) * widening;
                near(self.parameters, &parent.point, radius, &mut self.rng)
            };
            newcomers.extend(self.enter(point, round));
        }
        newcomers
    }

    fn enter(&mut self, point: Point, round: usize) -> Option<usize> {
        if !self.track.admit(&point) {
            return None;
        }
        self.entrants.push(Entrant { point, round, scores: Vec::new() });
        Some(self.entrants.len() - 1)
    }

    /// Races `field` from this many instances on, within `runs`. Gives the survivors, best first.
    fn race(
        &mut self,
        mut field: Vec<usize>,
        mut instances: usize,
        runs: usize,
    ) -> Result<Vec<usize>> {
        let reserved = self.runs_left - runs;
        loop {
            self.catch_up(&field, instances)?;
            field = self.cut(field, instances);
            let further = self.affordable(
                &field,
                instances..=2 * instances,
                self.runs_left.saturating_sub(reserved),
            );
            if field.len() == 1 || further <= instances {
                return Ok(field);
            }
            instances = further;
        }
    }

    /// Runs each candidate on those of the first `instances` that it has not met.
    fn catch_up(&mut self, field: &[usize], instances: usize) -> Result<()> {
        let mut heats = Vec::new();
        for &candidate in field {
            let met = self.entrants[candidate].scores.len();
            if met < instances {
                heats.push(Heat { candidate, instances: met..instances });
            }
        }
        if heats.is_empty() {
            return Ok(());
        }
        for (heat, scores) in heats.iter().zip(self.track.run(&heats)?) {
            self.runs_left -= scores.len();
            self.entrants[heat.candidate].scores.extend(scores);
        }
        Ok(())
    }

    fn cut(&self, mut field: Vec<usize>, instances: usize) -> Vec<usize> {
        let scores_of = |candidate: usize| &self.entrants[candidate].scores;
        // Of candidates that tie, the one that has cost the most already is the one to keep.
        field.sort_by_key(|&candidate| (Reverse(scores_of(candidate).len()), candidate));
        let scores: Vec<&[Score]> = field.iter().map(|&it| &scores_of(it)[..instances]).collect();
        let Cut { mut order, survivors } = Cut::new(&scores, self.metric);
        order.retain(|&place| {
            survivors.contains(&place) || scores_of(field[place]).len() > instances
        });
        order.into_iter().map(|place| field[place]).collect()
    }

    /// The greatest number of instances among `goals` that the whole field can reach within `runs`,
    /// or the least of `goals` if it can reach none.
    fn affordable(&self, field: &[usize], goals: RangeInclusive<usize>, runs: usize) -> usize {
        let cost = |goal: usize| -> usize {
            field.iter().map(|&it| goal.saturating_sub(self.entrants[it].scores.len())).sum()
        };
        let first = *goals.start();
        let length = self.track.length();
        let goal = goals.rev().find(|&goal| goal <= length && cost(goal) <= runs).unwrap_or(first);
        // If it can, a cut comes where each scenario has been met equally often.
        let lap = self.track.lap();
        if goal < lap || goal == length { goal } else { goal - goal % lap }
    }
}

#[cfg(test)]
mod tests {
    use gridsweep_core::{Seed, Value};

    use super::*;
    use crate::Domain;

    static COST: Metric = Metric::new("cost", "", "");

    /// By how much a candidate's values multiply its cost.
    type Factor = fn(&[f64]) -> f64;

    /// Instances of very different sizes, on which a candidate costs `factor` with 2% of noise.
    struct Made<'a> {
        parameters: &'a [Parameter],
        factor: Factor,
        /// A further factor on one instance in ten.
        mishap: Factor,
        length: usize,
        seed: Seed,
        admitted: Vec<Vec<f64>>,
    }

    impl Track for Made<'_> {
        fn length(&self) -> usize {
            self.length
        }

        fn lap(&self) -> usize {
            3
        }

        fn admit(&mut self, point: &[f64]) -> bool {
            let values = self.parameters.iter().zip(point).map(|(it, &at)| it.domain.value(at));
            let values: Vec<f64> = values.filter_map(|value| value.as_number()).collect();
            let is_new = !self.admitted.contains(&values);
            if is_new {
                self.admitted.push(values);
            }
            is_new
        }

        fn run(&mut self, heats: &[Heat]) -> Result<Vec<Vec<Score>>> {
            let score = |candidate: usize, instance: usize| {
                assert!(instance < self.length);
                let seed = self.seed.numbered(instance as u64);
                let size = seed.rng().between(1.0, 100.0);
                let noise = 1.0 + 0.02 * seed.numbered(candidate as u64).rng().normal();
                let values = &self.admitted[candidate];
                let is_unlucky = seed.named("mishap").rng().chance(0.1);
                let mishap = if is_unlucky { (self.mishap)(values) } else { 1.0 };
                let value = size * noise * mishap * (self.factor)(values);
                Score { value, covered: 0.0, has_failed: false }
            };
            let scores =
                |heat: &Heat| heat.instances.clone().map(|it| score(heat.candidate, it)).collect();
            Ok(heats.iter().map(scores).collect())
        }
    }

    /// The true factor of the winner, where there are no mishaps.
    fn search(domains: &[Domain], factor: Factor, length: usize, runs: usize, seed: u64) -> f64 {
        factor(&winner(domains, [factor, |_| 1.0], length, runs, Seed(seed)))
    }

    /// The winner's values, which must have been found within the budget.
    fn winner(
        domains: &[Domain],
        [factor, mishap]: [Factor; 2],
        length: usize,
        runs: usize,
        seed: Seed,
    ) -> Vec<f64> {
        let named = |domain: &Domain| Parameter { name: String::new(), domain: domain.clone() };
        let parameters: &Vec<Parameter> = &domains.iter().map(named).collect();
        let mut track = Made { parameters, factor, mishap, length, seed, admitted: Vec::new() };
        let search = Search::new(&mut track, parameters, &COST, runs, seed.rng());
        let finish = search.run(&vec![0.0; domains.len()]).unwrap();
        assert!(finish.entrants.iter().map(|it| it.scores.len()).sum::<usize>() <= runs);
        track.admitted.swap_remove(finish.winner)
    }

    fn unit_range() -> Domain {
        Domain::parse("0.0..1.0", None).unwrap()
    }

    #[test]
    fn the_winner_is_near_the_optimum_of_a_noisy_bowl() {
        let bowl = |at: &[f64]| 1.0 + (at[0] - 0.3).powi(2) + (at[1] - 0.8).powi(2);
        for seed in 0..10 {
            let factor = search(&[unit_range(), unit_range()], bowl, 10_000, 2000, seed);
            assert!(factor < 1.005, "{factor}");
        }
    }

    #[test]
    fn a_choice_is_found_together_with_the_range_that_suits_it() {
        let choices = Domain::Choices([0, 1, 2].map(Value::from).into());
        let factor = |at: &[f64]| [1.1, 1.0, 1.05][at[0] as usize] + (at[1] - at[0] / 2.0).powi(2);
        assert!(search(&[choices, unit_range()], factor, 10_000, 1500, 1) < 1.005);
    }

    #[test]
    fn a_small_lead_that_hides_rare_large_losses_does_not_win() {
        let gamble: [Factor; 2] =
            [|at| if at[0] > 0.5 { 0.97 } else { 1.0 }, |at| if at[0] > 0.5 { 3.0 } else { 1.0 }];
        let flag = || Domain::Choices([0, 1].map(Value::from).into());
        for domains in [vec![flag()], vec![unit_range()], vec![flag(), unit_range()]] {
            let gambles = |&seed: &u64| winner(&domains, gamble, 10_000, 1600, Seed(seed))[0] > 0.5;
            let mistakes = (0..40).filter(gambles).count();
            assert!(mistakes <= 2, "{mistakes} of 40 with {domains:?}");
        }
    }

    #[test]
    fn any_budget_and_any_number_of_instances_are_kept_to() {
        for parameters in [1, 5, 32] {
            for runs in [16, 17, 45, 300] {
                for length in [3, 4, 50] {
                    let slope = |at: &[f64]| 1.0 + at[0];
                    assert!(search(&vec![unit_range(); parameters], slope, length, runs, 2) < 2.0);
                }
            }
        }
    }
}
