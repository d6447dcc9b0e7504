//! cargo run -p my-schedulers --bin mapping -- map times.csv -a weighted-mct -a mct

use gridsweep::core::{Entry, Key, Kind};
use gridsweep::mapping::mapper;

const WEIGHT: Key =
    Key::new("weight", Kind::Number(0.0, 100.0), "How much a task's own time counts").or("4");

fn main() -> std::process::ExitCode {
    let entry = Entry::new("weighted-mct", "MCT that leans toward quick machines", |parameters| {
        let weight: f64 = parameters.get(&WEIGHT);
        Ok(mapper(move |problem, _| {
            let mut loads = problem.ready().to_vec();
            let place = |times: &[f64]| {
                let cost = |machine: usize| loads[machine] + weight * times[machine];
                let best = (0..times.len()).min_by(|&a, &b| cost(a).total_cmp(&cost(b))).unwrap();
                loads[best] += times[best];
                best
            };
            problem.rows().map(place).collect()
        }))
    });
    let mut program = gridsweep::Gridsweep::new();
    program.mapping.add(entry.parameters(&[WEIGHT]));
    program.run()
}
