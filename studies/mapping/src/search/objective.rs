//! What a search lowers: the makespan, or a weighted mix of it with flowtime, energy and cost.
//!
//! The four have different units, so in a mix each is divided by its value under MCT's plan. A
//! weight then means the same on every instance. The sum is scaled to equal MCT's makespan on that
//! plan, which makes it a time, as the searches' temperatures and tolerances expect.
//!
//! Energy is Σ idle x makespan + Σ (busy - idle) x load, and cost is Σ price x load. So any mix
//! comes down to a weight on the makespan, one on the flowtime, and one on each machine's load.

use gridsweep_core::{
    Call, Error, Failure, Key, Kind, Result, Settings, SimdLevel, find_named, quotient, require,
};

use crate::kernels::flowtime;
use crate::problem::greatest;
use crate::{Problem, textbook};

pub const OBJECTIVE: Key<String> = Key::new(
    "objective",
    Kind::Text,
    "What to lower: makespan, flowtime, energy, cost, or weights on them, as \
     mix(makespan=1, energy=0.5). In a mix, each counts relative to its value under `mct`",
)
.or("makespan");
/// The weight in the mix of flowtime and makespan that papers on the firefly algorithm use. Only
/// `firefly` takes this parameter.
pub const FLOWTIME: Key<f64> = Key::new(
    "flowtime",
    Kind::Number(0.0, 1.0),
    "The weight of flowtime / m in the fitness; the rest is makespan",
)
.or("0");

const METRICS: [&str; 4] = ["makespan", "flowtime", "energy", "cost"];
const MAX_WEIGHT: f64 = 1e12;

/// What a user asked a search to lower.
#[derive(Clone, Copy)]
pub enum Goal {
    /// `flowtime_share` x flowtime / machines, plus the remaining share of the makespan. Neither is
    /// scaled by its value under MCT.
    Plain { flowtime_share: f64 },
    /// Each metric relative to its value under MCT.
    Relative(Shares),
}

/// Weights that sum to 1.
#[derive(Clone, Copy)]
pub struct Shares {
    makespan: f64,
    flowtime: f64,
    energy: f64,
    cost: f64,
}

/// A goal, turned into weights for one particular problem.
pub struct Objective {
    /// The weight of the makespan.
    pub on_makespan: f64,
    /// The weight of the flowtime.
    pub on_flowtime: f64,
    /// The weight of each machine's load. It is empty unless energy or cost counts.
    on_loads: Vec<f64>,
    /// Roughly the share of the objective, from 0 to 1, that depends on the loads being even.
    pub evenness: f64,
    simd: SimdLevel,
}

/// How good a whole plan is.
#[derive(Clone, Copy)]
pub struct Score {
    pub objective: f64,
    pub makespan: f64,
}

impl Goal {
    pub const MAKESPAN: Self = Self::Plain { flowtime_share: 0.0 };

    pub fn new(parameters: &Settings) -> Result<Self> {
        let text = parameters.get(&OBJECTIVE);
        let shares = Shares::parse(&text).map_err(|error| error.at("`objective`"))?;
        let flowtime_share =
            if parameters.declares(&FLOWTIME) { parameters.get(&FLOWTIME) } else { 0.0 };
        if shares.makespan == 1.0 {
            return Ok(Self::Plain { flowtime_share });
        }
        require!(flowtime_share == 0.0, "give `objective` or `flowtime`, not both");
        Ok(Self::Relative(shares))
    }

    /// How many matrix entries [`Self::objective`] reads.
    pub fn set_up_work(self, problem: &Problem) -> u64 {
        match self {
            Self::Plain { .. } => 0,
            Self::Relative(_) => problem.shape.cells() as u64,
        }
    }

    /// Fails if the problem lacks the power or the prices that the goal needs.
    pub fn objective(self, problem: &Problem, simd: SimdLevel) -> Result<Objective, Failure> {
        match self {
            Self::Plain { flowtime_share } => Ok(Objective {
                on_makespan: 1.0 - flowtime_share,
                on_flowtime: flowtime_share / problem.machines() as f64,
                on_loads: Vec::new(),
                evenness: 1.0,
                simd,
            }),
            Self::Relative(shares) => shares.relative_to_mct(problem, simd),
        }
    }
}

impl Shares {
    /// Reads a metric's name, or `mix(metric=weight, ...)`.
    fn parse(text: &str) -> Result<Self> {
        let call = Call::parse(text)?;
        let mut weights = [None; METRICS.len()];
        if call.arguments.is_empty() {
            let metric = find_named("metric", &call.name, METRICS)
                .map_err(|error| error.advise("or write a mix, as mix(makespan=1, energy=0.5)"))?;
            weights[metric] = Some(1.0);
        } else {
            require!(call.name == "mix", "write weights as mix(makespan=1, energy=0.5)");
        }
        for (name, value) in &call.arguments {
            let weight = value.as_number().filter(|weight| (0.0..=MAX_WEIGHT).contains(weight));
            let weight = weight.ok_or_else(|| {
                Error::new(format!("the weight of `{name}` must be from 0 to 1e12, not `{value}`"))
            })?;
            let earlier = weights[find_named("metric", name, METRICS)?].replace(weight);
            require!(earlier.is_none(), "`{name}` is given twice");
        }
        let total: f64 = weights.iter().flatten().sum();
        require!(total > 0.0, "every weight is 0");
        let [makespan, flowtime, energy, cost] = weights.map(|it| it.unwrap_or(0.0) / total);
        Ok(Self { makespan, flowtime, energy, cost })
    }

    fn relative_to_mct(self, problem: &Problem, simd: SimdLevel) -> Result<Objective, Failure> {
        let plan = textbook::mct(problem);
        let loads = problem.loads(&plan);
        let makespan = greatest(&loads);
        // A metric that is 0 under MCT cannot serve as a divisor, so it is left unscaled.
        let weight = |share: f64, value: f64| share * quotient(makespan, value).unwrap_or(1.0);
        let mut on_makespan = self.makespan;
        let mut on_loads = Vec::new();
        if self.energy > 0.0 {
            let Some(power) = problem.power() else {
                return Err(missing("energy", "busy_watts"));
            };
            let weight = weight(self.energy, power.energy(&loads, makespan));
            on_makespan += weight * power.idle_watts.iter().sum::<f64>();
            for (busy, idle) in power.busy_watts.iter().zip(&power.idle_watts) {
                on_loads.push(weight * (busy - idle));
            }
        }
        if self.cost > 0.0 {
            let (Some(prices), Some(cost)) = (problem.price_per_s(), problem.cost(&loads)) else {
                return Err(missing("cost", "price_per_s"));
            };
            let weight = weight(self.cost, cost);
            on_loads.resize(problem.machines(), 0.0);
            for (on_load, price) in on_loads.iter_mut().zip(prices) {
                *on_load += weight * price;
            }
        }
        let on_flowtime = weight(self.flowtime, flowtime(problem, &plan, simd));
        let evenness = (on_makespan + self.flowtime).min(1.0);
        Ok(Objective { on_makespan, on_flowtime, on_loads, evenness, simd })
    }
}

fn missing(metric: &str, column: &str) -> Failure {
    let cause = format!("the objective counts {metric}, but the machines have no `{column}`");
    Failure::new("error", cause)
}

impl Objective {
    /// Whether nothing but the makespan counts.
    pub fn is_makespan(&self) -> bool {
        !self.counts_flowtime() && self.on_loads.is_empty()
    }

    #[inline]
    pub fn counts_flowtime(&self) -> bool {
        self.on_flowtime > 0.0
    }

    /// The weight of one machine's load.
    #[inline]
    pub fn on_load(&self, machine: usize) -> f64 {
        self.on_loads.get(machine).copied().unwrap_or(0.0)
    }

    /// A plan's flowtime, or 0 if that does not count.
    pub fn flowtime(&self, problem: &Problem, plan: &[usize]) -> f64 {
        if self.counts_flowtime() { flowtime(problem, plan, self.simd) } else { 0.0 }
    }

    /// The score of a plan with these loads and this flowtime.
    #[inline]
    pub fn score(&self, loads: &[f64], flowtime: f64) -> Score {
        let makespan = greatest(loads);
        let mut objective = self.on_makespan * makespan + self.on_flowtime * flowtime;
        for (weight, load) in self.on_loads.iter().zip(loads) {
            objective += weight * load;
        }
        Score { objective, makespan }
    }

    /// The score of a plan, from scratch. It is infinite if the plan uses a forbidden cell.
    pub fn score_plan(&self, problem: &Problem, plan: &[usize]) -> Score {
        let score = self.score(&problem.loads(plan), self.flowtime(problem, plan));
        // A weight of 0 would make NaN of an infinite load.
        if score.makespan.is_finite() { score } else { Score { objective: f64::INFINITY, ..score } }
    }
}
