//! Each workflow algorithm beside its textbook twin, at 1,000 tasks on 16 machines, and HEFT from
//! there to a million. `scripts/ratios.py workflow` prints the ratios. A real graph runs too if
//! `GRIDSWEEP_TEST_DATA` has it.

mod common;

use std::path::Path;

use criterion::BenchmarkId;
use gridsweep::core::Seed;
use gridsweep::workflow::{Context, Problem, Workflow, registry, textbook};
use gridsweep::{Library, Value};

/// Several instances, so that the processor cannot learn the branches of one.
fn problems(keys: &[(&str, Value)], count: u64) -> Vec<Problem> {
    let library = Library::new();
    let problem = |index| {
        let mut all = library.keys("workflow").unwrap();
        for (key, value) in keys {
            all.set(key, value.clone()).unwrap();
        }
        let instance = library.generate(all, 7, index).unwrap();
        library.problem::<Workflow>(&instance).unwrap().seen().clone()
    };
    (0..count).map(problem).collect()
}

fn generated(shape: &str, tasks: i64) -> Vec<Problem> {
    let keys = [("shape", shape.into()), ("tasks", tasks.into()), ("machines", 16_i64.into())];
    problems(&keys, (20_000 / tasks as u64).max(1))
}

fn real() -> Option<Vec<Problem>> {
    let file = Path::new(&std::env::var_os("GRIDSWEEP_TEST_DATA")?)
        .join("workflows/dax/Epigenomics_997.xml");
    let file = ("file", file.to_str()?.into());
    let machines = [("machines", 16_i64.into()), ("speed_spread", 1.0.into())];
    Some(problems(&[&[file, ("bandwidth", 12.5e6.into())], &machines[..]].concat(), 20))
}

fn time_tuned(group: &mut common::Group, id: BenchmarkId, name: &str, problems: &[Problem]) {
    let mut planner = registry().build_named(name).unwrap();
    let mut context = Context::new(Seed(1), common::simd());
    let mut in_turn = problems.iter().cycle();
    group.bench_function(id, |it| it.iter(|| planner.plan(in_turn.next().unwrap(), &mut context)));
}

fn main() {
    let mut criterion = common::criterion();
    let shapes = ["layered", "cholesky", "fft", "fork-join"];
    let mut graphs = Vec::from_iter(shapes.map(|shape| (shape, generated(shape, 1000))));
    graphs.extend(real().map(|problems| ("epigenomics", problems)));
    for description in registry().descriptions().filter(|it| !it.random) {
        let name = &description.name;
        let mut group = common::group(&mut criterion, name);
        for (graph, problems) in &graphs {
            time_tuned(&mut group, BenchmarkId::new("tuned", graph), name, problems);
            let mut in_turn = problems.iter().cycle();
            group.bench_function(BenchmarkId::new("twin", graph), |bencher| {
                bencher.iter(|| textbook::plan(name, in_turn.next().unwrap()));
            });
        }
    }
    let mut group = common::group(&mut criterion, "scaling");
    for shape in shapes {
        for tasks in [10_000, 100_000, 1_000_000] {
            let id = BenchmarkId::new(tasks.to_string(), shape);
            time_tuned(&mut group, id, "heft", &generated(shape, tasks));
        }
    }
}
