//! A user's program that is named by itself. A class is a whole policy, a function of one argument
//! is an agent, and one of two is the order of `easy`. Only the program can say which it is, so that
//! is found out when it is first needed.

use gridsweep_core::{Custom, Role};

use super::{CustomAgent, CustomPolicy, Run};
use crate::agent::{Agent, USUAL_SLOTS};
use crate::queues::easy_in_order_of;
use crate::{Ending, Grid, Policy, Request, Scope, Time};

pub(crate) struct ByRole {
    custom: Custom,
    scope: Scope,
    policy: Option<Box<dyn Policy>>,
}

impl ByRole {
    pub fn new(custom: Custom) -> Self {
        Self { custom, scope: Scope::default(), policy: None }
    }

    /// The policy of this run. It is `None` if the program cannot be opened, which fails the run.
    fn policy(&mut self, grid: &mut Grid) -> Option<&mut Box<dyn Policy>> {
        if self.policy.is_none() {
            let mut run =
                Run::new(self.custom.clone(), &[Role::Class, Role::Agent, Role::Function]);
            run.begin(self.scope.seed);
            let role =
                run.dialogue().map(|it| it.role()).map_err(|failure| grid.fail(failure)).ok()?;
            let scope = self.scope.clone();
            let begun = |mut policy: Box<dyn Policy>| {
                policy.begin(grid, scope.clone());
                policy
            };
            self.policy = Some(match role {
                Role::Class => Box::new(CustomPolicy::new(run, grid, scope)),
                Role::Agent => {
                    begun(Box::new(Agent::new(Some(CustomAgent(run)), USUAL_SLOTS, true)))
                }
                Role::Function => begun(easy_in_order_of(self.custom.clone())),
            });
        }
        self.policy.as_mut()
    }
}

impl Policy for ByRole {
    fn begin(&mut self, _: &Grid, scope: Scope) {
        self.scope = scope;
        self.policy = None;
    }

    fn ended(&mut self, grid: &Grid, ending: &Ending) {
        if let Some(policy) = &mut self.policy {
            policy.ended(grid, ending);
        }
    }

    fn arrive(&mut self, grid: &mut Grid, request: Request) {
        if let Some(policy) = self.policy(grid) {
            policy.arrive(grid, request);
        }
    }

    fn decide(&mut self, grid: &mut Grid) -> Option<Time> {
        self.policy(grid)?.decide(grid)
    }

    fn withdraw(&mut self, grid: &Grid, request: &Request) -> bool {
        self.policy.as_mut().is_some_and(|policy| policy.withdraw(grid, request))
    }
}
