//! cargo run -p my-schedulers --bin grid -- simulate trace.swf -a first-fit -a easy

use gridsweep::core::Entry;
use gridsweep::grid::{Grid, Policy, Request, Scope, Time};

#[derive(Default)]
struct FirstFit {
    scope: Scope,
    queue: Vec<Request>,
}

impl Policy for FirstFit {
    fn begin(&mut self, _: &Grid, scope: Scope) {
        *self = Self { scope, queue: Vec::new() };
    }

    fn arrive(&mut self, grid: &mut Grid, request: Request) {
        self.queue.extend(self.scope.admits(grid, &request).then_some(request));
    }

    fn decide(&mut self, grid: &mut Grid) -> Option<Time> {
        self.queue.retain(|it| {
            self.scope.fastest_with_room(grid, it).map(|site| grid.start(it.job, site)).is_none()
        });
        None
    }
}

fn main() -> std::process::ExitCode {
    let mut program = gridsweep::Gridsweep::new();
    program.grid.add(Entry::<dyn Policy>::new("first-fit", "Start every job that fits", |_| {
        Ok(Box::new(FirstFit::default()))
    }));
    program.run()
}
