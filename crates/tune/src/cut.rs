//! Which candidates of a race go on, given their scores on the same instances.

use gridsweep_core::{Direction, Metric, Scale};
use gridsweep_stats::{Contrast, Paired, Rounding};

/// At most one candidate in this many survives a cut.
const THINNING: usize = 3;
/// Thinning leaves room for at least this many candidates. A field of this size loses only those
/// that are clearly beaten, that copy another, or that left work out.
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
        let costs = costs(field, &order, metric);
        let totals: Vec<f64> = costs.iter().map(|costs| costs.iter().sum()).collect();
        order.sort_by(|&a, &b| totals[a].total_cmp(&totals[b]));

        let most = field.len().div_ceil(THINNING).max(FINALISTS);
        let contest = |a: usize, b: usize| {
            Paired::compare(&costs[a], &costs[b], Contrast::Difference, Rounding::AFTER_SUBTRACTION)
        };
        let mut survivors = vec![order[0]];
        for &place in &order[1..] {
            if survivors.len() == most {
                break;
            }
            let is_beaten = contest(place, order[0]).interval().is_some_and(|it| it.low > 0.0);
            // Many values of a parameter may give one rule, and a race between those is wasted.
            let last = survivors[survivors.len() - 1];
            let is_copy = contest(place, last).ties == costs[place].len();
            if !is_beaten && !is_copy {
                survivors.push(place);
            }
        }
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

/// A cost for each candidate in `places`, on each instance where all of them have a value. Lower is
/// better, and the difference of two costs is the log ratio or the difference that `compare` would
/// use. The other candidates get an empty list.
fn costs(field: &[&[Score]], places: &[usize], metric: &Metric) -> Vec<Vec<f64>> {
    let values_on = |instance: usize| places.iter().map(move |&place| field[place][instance].value);
    let instances: Vec<usize> =
        (0..field[0].len()).filter(|&it| !values_on(it).any(f64::is_nan)).collect();
    let has_ratios = metric.scale == Scale::Ratio
        && instances.iter().all(|&instance| values_on(instance).all(|value| value > 0.0));
    let sign = if metric.direction == Direction::Higher { -1.0 } else { 1.0 };

    let mut costs = vec![Vec::new(); field.len()];
    for &place in places {
        for &instance in &instances {
            let value = field[place][instance].value;
            costs[place].push(sign * if has_ratios { libm::log(value) } else { value });
        }
    }
    costs
}

#[cfg(test)]
mod tests {
    use super::*;

    const COST: Metric = Metric::new("cost", "", "");

    fn scores(values: [f64; 4], covered: f64) -> [Score; 4] {
        values.map(|value| Score { value, covered, has_failed: value.is_nan() })
    }

    #[test]
    fn the_beaten_and_the_copies_go_but_a_close_rival_stays() {
        let leader = scores([10.0, 200.0, 30.0, 4.0], 0.0);
        let beaten = scores([11.0, 221.0, 33.0, 4.4], 0.0);
        let close = scores([9.0, 230.0, 29.0, 4.4], 0.0);
        let cut = Cut::new(&[&beaten, &leader, &close, &leader], &COST);
        assert_eq!((cut.order, cut.survivors), (vec![1, 3, 2, 0], vec![1, 2]));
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
