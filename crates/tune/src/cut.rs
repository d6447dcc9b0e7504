//! Which candidates of a race go on, given their scores on the same instances.

use gridsweep_core::{Direction, Metric, Scale};
use gridsweep_stats::{Contrast, Paired, Rounding};

/// At most one candidate in this many survives a cut.
const THINNING: usize = 3;
/// Thinning leaves room for at least this many candidates. A field of this size loses only those
/// that are beaten even if a rare large change has not been seen yet, or that left work out.
const FINALISTS: usize = 4;
/// The fraction by which a candidate may cover less work than another and stay in the race. Some
/// allowance is needed, since work is also lost by chance.
const NEGLIGIBLE_LOSS: f64 = 0.005;

/// What one candidate got on one instance.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Score {
    /// The metric, which is NaN if the run failed or gave it no value.
    pub value: f64,
    /// How much work the metric was measured over, such as the number of jobs that finished. It is
    /// 0 for a metric that always covers all of the work.
    pub covered: f64,
    pub has_failed: bool,
}

/// The outcome of a cut. Candidates are identified by their position in the field.
pub(crate) struct Cut {
    /// The candidates from best to worst, without those that left work out. It is never empty.
    pub order: Vec<usize>,
    /// Those that have earned more instances.
    pub survivors: Vec<usize>,
}

impl Cut {
    /// Of candidates that tie, the first in the field comes first.
    pub fn new(field: &[&[Score]], metric: &Metric) -> Self {
        let mut order = most_complete(field);
        let contest = Contest::new(field, &order, metric);
        order.sort_by(|&a, &b| contest.costs[a].total_cmp(&contest.costs[b]));

        let most = field.len().div_ceil(THINNING).max(FINALISTS);
        let mut survivors = vec![order[0]];
        let mut copies = Vec::new();
        for &place in &order[1..] {
            if survivors.len() == most {
                break;
            }
            if contest.are_tied_throughout(place, survivors[survivors.len() - 1]) {
                copies.push(place);
            } else if !contest.is_beaten(place, order[0]) {
                survivors.push(place);
            }
        }
        // Many values of a parameter may give one rule, so those that have differed come first. But
        // two that have tied so far may yet differ on a rare instance.
        survivors.extend(copies);
        survivors.truncate(most);
        Self { order, survivors }
    }
}

/// The positions of the candidates that have the fewest missing values, less any that covered
/// noticeably less work than the most thorough of them.
fn most_complete(field: &[&[Score]]) -> Vec<usize> {
    let missing = |place: usize| field[place].iter().filter(|it| it.value.is_nan()).count();
    let fewest = (0..field.len()).map(missing).min();
    let mut places: Vec<usize> =
        (0..field.len()).filter(|&it| Some(missing(it)) == fewest).collect();

    let covered = |place: usize| field[place].iter().map(|it| it.covered.max(0.0)).sum::<f64>();
    let fullest = places.iter().map(|&place| covered(place)).fold(0.0, f64::max);
    places.retain(|&place| covered(place) >= fullest * (1.0 - NEGLIGIBLE_LOSS));
    places
}

/// Some candidates' values on each instance where all of them have one, compared as `compare`
/// would.
struct Contest {
    /// By position in the field. The other candidates have an empty list.
    values: Vec<Vec<f64>>,
    /// Each candidate's total. Lower is better.
    costs: Vec<f64>,
    contrast: Contrast,
    higher_is_better: bool,
}

impl Contest {
    fn new(field: &[&[Score]], places: &[usize], metric: &Metric) -> Self {
        let mut values = vec![Vec::new(); field.len()];
        let is_complete =
            |&instance: &usize| places.iter().all(|&it| !field[it][instance].value.is_nan());
        for instance in (0..field[0].len()).filter(is_complete) {
            for &place in places {
                values[place].push(field[place][instance].value);
            }
        }
        let has_ratios =
            metric.scale == Scale::Ratio && values.iter().flatten().all(|&value| value > 0.0);
        let higher_is_better = metric.direction == Direction::Higher;
        let sign = if higher_is_better { -1.0 } else { 1.0 };
        let cost = |&value: &f64| sign * if has_ratios { libm::log(value) } else { value };
        let costs = values.iter().map(|values| values.iter().map(cost).sum()).collect();
        let contrast = if has_ratios { Contrast::Ratio } else { Contrast::Difference };
        Self { values, costs, contrast, higher_is_better }
    }

    fn is_beaten(&self, place: usize, leader: usize) -> bool {
        let interval = self.pair(place, leader).cautious_interval;
        interval.is_some_and(|it| if self.higher_is_better { it.high < 0.0 } else { it.low > 0.0 })
    }

    fn are_tied_throughout(&self, one: usize, other: usize) -> bool {
        self.pair(one, other).ties == self.values[one].len()
    }

    fn pair(&self, one: usize, other: usize) -> Paired {
        let [values, base] = [&self.values[one], &self.values[other]];
        Paired::compare(values, base, self.contrast, Rounding::AFTER_SUBTRACTION)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const COST: Metric = Metric::new("cost", "", "");

    fn scores(values: [f64; 4], covered: f64) -> [Score; 4] {
        values.map(|value| Score { value, covered, has_failed: value.is_nan() })
    }

    #[test]
    fn the_far_beaten_go_but_a_small_lead_and_a_tie_prove_nothing() {
        let leader = scores([10.0, 200.0, 30.0, 4.0], 0.0);
        let beaten = scores([20.0, 401.0, 60.0, 8.0], 0.0);
        let close = scores([10.1, 202.0, 30.3, 4.04], 0.0);
        let cut = Cut::new(&[&beaten, &leader, &close, &leader], &COST);
        assert_eq!((cut.order, cut.survivors), (vec![1, 3, 2, 0], vec![1, 2, 3]));
        let higher_is_better = COST.better(Direction::Higher);
        assert_eq!(Cut::new(&[&leader, &beaten], &higher_is_better).survivors, [1]);
    }

    #[test]
    fn failing_or_leaving_work_out_wins_nothing() {
        let failing = scores([1.0, 1.0, f64::NAN, 1.0], 100.0);
        let choosy = scores([2.0; 4], 90.0);
        let thorough = scores([5.0; 4], 100.0);
        assert_eq!(Cut::new(&[&failing, &choosy, &thorough], &COST).order, [2]);
    }
}
