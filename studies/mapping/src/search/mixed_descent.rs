//! Descent on a mixed objective, which any task's move may lower.
//!
//! Once the loads are even, no one move lowers the makespan, and any move to a cheaper machine
//! raises it by a whole task. A plain descent would stop there, whatever the weights. So the first
//! passes put the p-norm of the loads in place of the makespan, with p rising from pass to pass.
//! That norm is smooth, and tends to the makespan. The last passes use the objective itself.

use super::Search;
use super::working_plan::{Effect, Exchange, WorkingPlan};

/// For each smooth pass, p is 2 to this power.
const SQUARINGS: [u32; 7] = [2, 2, 3, 4, 5, 6, 8];
/// A gain under this share of the makespan may be only rounding.
const TOLERANCE: f64 = 1e-12;

/// Which exchanges a pass tries for each task.
#[derive(Clone, Copy)]
enum Neighbours {
    Moves,
    Swaps,
}

/// Descends from `start`, and gives the local optimum, or the plan at which the budget ended.
pub(super) fn descend_from<'a>(search: &mut Search<'a>, start: Vec<usize>) -> WorkingPlan<'a> {
    let mut plan = WorkingPlan::new(search, start.clone());
    plan.offer(search);
    if search.objective.on_makespan > 0.0 {
        let value_at_start = plan.value();
        for squarings in SQUARINGS {
            pass(search, &mut plan, Neighbours::Moves, Some(squarings));
        }
        if plan.value() > value_at_start {
            plan = WorkingPlan::new(search, start);
        }
    }
    while pass(search, &mut plan, Neighbours::Moves, None)
        || pass(search, &mut plan, Neighbours::Swaps, None)
    {}
    plan
}

/// Makes each task's best exchange in turn, if it lowers the objective, and says whether any did.
/// With `squarings`, a p-norm of the loads stands in for the makespan.
fn pass(
    search: &mut Search,
    plan: &mut WorkingPlan,
    neighbours: Neighbours,
    squarings: Option<u32>,
) -> bool {
    let norm_of = |plan: &WorkingPlan| squarings.map(|squarings| Norm::new(plan, squarings));
    let mut norm = norm_of(plan);
    let mut has_gained = false;
    for task in 0..search.problem.tasks() {
        if let Some(exchange) = best_exchange(search, plan, task, neighbours, norm.as_ref()) {
            plan.apply(exchange);
            plan.offer(search);
            norm = norm_of(plan);
            has_gained = true;
        }
    }
    has_gained
}

fn best_exchange(
    search: &mut Search,
    plan: &WorkingPlan,
    task: usize,
    neighbours: Neighbours,
    norm: Option<&Norm>,
) -> Option<Exchange> {
    let count = match neighbours {
        Neighbours::Moves => search.problem.machines(),
        Neighbours::Swaps => task,
    };
    let mut best = None;
    let mut least_rise = -TOLERANCE * plan.makespan();
    for other in 0..count {
        let exchange = match neighbours {
            Neighbours::Moves => Exchange { task, to: other, back: None },
            Neighbours::Swaps => Exchange { task, to: plan.machines()[other], back: Some(other) },
        };
        if exchange.to == plan.machines()[task] {
            continue;
        }
        if !search.spend() {
            break;
        }
        let Some(effect) = plan.effect(exchange) else { continue };
        let rise_in_makespan = match norm {
            Some(norm) => norm.rise(plan.loads(), effect),
            None => plan.rise_in_makespan(effect),
        };
        let rise = search.objective.on_makespan * rise_in_makespan
            + plan.rise_beside_makespan(exchange, effect);
        if rise < least_rise {
            least_rise = rise;
            best = Some(exchange);
        }
    }
    best
}

/// The p-norm of a plan's loads, where p is 2 to the power of `squarings`.
struct Norm {
    squarings: u32,
    value: f64,
}

impl Norm {
    fn new(plan: &WorkingPlan, squarings: u32) -> Self {
        // Loads count as shares of the greatest, so that their powers stay in range.
        let mut norm = Self { squarings, value: plan.makespan().max(f64::MIN_POSITIVE) };
        let mut root: f64 = plan.loads().iter().map(|&load| norm.term(load)).sum();
        for _ in 0..squarings {
            root = root.sqrt();
        }
        norm.value *= root.max(1.0);
        norm
    }

    /// (load / norm) to the power of p.
    fn term(&self, load: f64) -> f64 {
        let mut term = load / self.value;
        for _ in 0..self.squarings {
            term *= term;
        }
        term
    }

    /// An upper bound on what an exchange adds to the norm. It follows the tangent of the p-th
    /// root, which lies above the root itself.
    fn rise(&self, loads: &[f64], effect: Effect) -> f64 {
        let Effect { from, to, added_at_from, added_at_to } = effect;
        let before = self.term(loads[from]) + self.term(loads[to]);
        let after = self.term(loads[from] + added_at_from) + self.term(loads[to] + added_at_to);
        (after - before) * self.value / f64::from(1 << self.squarings)
    }
}
