//! A climb over what the list scheduler is told: each task's priority, and how far it should heed
//! PEFT's optimistic costs and the time that a task takes from its machine.

use gridsweep_core::Rng;

use crate::algorithms::state::Search;
use crate::{Plan, Problem, Scheduler, ranks};

pub(super) struct Guidance {
    optimistic_costs: Vec<f64>,
    upward: Vec<f64>,
    advice: Advice,
    makespan: f64,
}

#[derive(Clone)]
struct Advice {
    priorities: Vec<f64>,
    /// The weight of the optimistic cost, beside a task's finish.
    foresight: f64,
    /// The weight of the task's own time, which other tasks could have used.
    thrift: f64,
}

impl Guidance {
    pub fn new(problem: &Problem) -> Self {
        let upward = ranks::upward(problem);
        Self {
            optimistic_costs: ranks::optimistic_costs(problem, |it| {
                problem.network.mean_transfer(it)
            }),
            advice: Advice { priorities: upward.clone(), foresight: 0.0, thrift: 0.0 },
            upward,
            makespan: f64::INFINITY,
        }
    }

    /// Climbs on for about this many evaluations, and says whether the search may go on.
    pub fn climb(&mut self, search: &mut Search, evaluations: u64) -> bool {
        let cost = Search::list_evaluations(search.problem);
        for _ in 0..evaluations / cost {
            if !search.spend(cost) {
                return false;
            }
            let advice = self.changed(search.problem, &mut search.rng);
            let plan = self.follow(search.problem, &advice);
            search.offer(&plan);
            if plan.makespan() <= self.makespan {
                self.makespan = plan.makespan();
                self.advice = advice;
            }
        }
        true
    }

    fn changed(&self, problem: &Problem, rng: &mut Rng) -> Advice {
        let mut advice = self.advice.clone();
        if rng.chance(0.2) {
            advice.foresight = rng.between(0.0, 1.5);
            advice.thrift = 4.0 * rng.unit() * rng.unit();
            return advice;
        }
        for _ in 0..=rng.below(1 + problem.tasks() / 4) {
            let task = rng.below(problem.tasks());
            let reach = crate::problem::mean(problem.times.row(task));
            advice.priorities[task] = self.upward[task] + reach * rng.between(-1.0, 1.0);
        }
        advice
    }

    fn follow(&self, problem: &Problem, advice: &Advice) -> Plan {
        let Advice { foresight, thrift, .. } = *advice;
        let mut scheduler = Scheduler::new(problem);
        for task in problem.graph.order_by(&advice.priorities) {
            let costs = &self.optimistic_costs[task * problem.machines()..];
            scheduler.place_best(task, |machine, start, time| {
                start + time + thrift * time + foresight * costs[machine]
            });
        }
        scheduler.into_plan()
    }
}
