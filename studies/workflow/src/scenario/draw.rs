//! A scenario's instances, drawn or sketched.

use std::sync::Arc;

use gridsweep_core::family::{Family, List, Sketch, Span};
use gridsweep_core::{Rng, Seed};
use gridsweep_mapping::{Problem as Matrix, Shape, with_estimate_error};

use super::{Links, Scenario, Work};
use crate::generate::Recipe;
use crate::problem::mean;
use crate::{Bandwidth, Edge, Graph, Instance, Network, Problem};

/// The range of a generated task's run time, and of an edge's data.
const AMOUNTS: Span = Span { low: 1.0, high: 199.0, is_whole: false };
/// How many graphs of one size a search for a counterexample can choose from.
const GRAPHS: usize = 1 << 16;

/// The factors in a range of this width around 1.
fn around_one(width: f64) -> Span {
    Span::any(1.0 - width / 2.0, 1.0 + width / 2.0)
}

fn draw(span: Span, rng: &mut Rng) -> f64 {
    rng.between(span.low, span.high)
}

impl Scenario {
    /// Its lists are the tasks, each with a run time and a factor for each machine; the data that
    /// the edges take in turn; and the seed of the graph.
    pub(crate) fn family(&self) -> Option<Family> {
        let Work::Generated { recipe, tasks } = &self.work else { return None };
        let factors = if self.heterogeneity > 0.0 { self.machines.speeds.len() } else { 0 };
        let spans = [vec![AMOUNTS], vec![around_one(self.heterogeneity); factors]].concat();
        Some(Family::Lists(vec![
            List::up_to(*tasks, &spans),
            List::up_to(recipe.most_edges(*tasks), &[AMOUNTS]),
            List::of(1, &[Span::whole(0, GRAPHS)]),
        ]))
    }

    /// An instance with no bound yet. What is generated comes from the sketch, if there is one.
    pub(crate) fn instance(&self, seed: Seed, sketch: Option<&Sketch>) -> Instance {
        let (graph, times, names) = match &self.work {
            Work::Given(file) => {
                let times = self.times(&file.times, file.columns, seed, None);
                (file.graph.clone(), times, file.names.clone())
            }
            Work::Generated { recipe, tasks } => {
                let (graph, run_times) = match sketch {
                    Some(sketch) => sketched_work(recipe, sketch),
                    None => drawn_work(recipe, *tasks, seed),
                };
                (Arc::new(graph), self.times(&run_times, 1, seed, sketch), Arc::default())
            }
        };
        let machines = self.machines.speeds.len();
        let bandwidth = match &self.links {
            Links::Given(bandwidth) => bandwidth.clone(),
            Links::Ccr(ccr) => {
                let data =
                    graph.edges().map(|edge| edge.data).sum::<f64>() / graph.edge_count() as f64;
                let bandwidth = data / (ccr * mean(&times));
                // Where there is no data, any bandwidth will do.
                Bandwidth::Uniform(if bandwidth > 0.0 { bandwidth } else { f64::INFINITY })
            }
        };
        let matrix =
            Shape::new(graph.tasks(), machines).and_then(|shape| Matrix::new(shape, times));
        let times =
            matrix.and_then(|it| self.machines.equip(it)).expect("the scenario was checked");
        let network = Network::new(machines, bandwidth, self.latency);
        let problem = Problem { graph, times: Arc::new(times), network };
        let estimated = (self.estimate_error > 0.0).then(|| {
            let rng = &mut seed.named("estimates").rng();
            let times = Arc::new(with_estimate_error(&problem.times, self.estimate_error, rng));
            Problem { times, ..problem.clone() }
        });
        Instance::new(problem, estimated, self.contention, names)
    }

    /// Each task's time on each machine, from `given` times in one column or in one for each.
    fn times(
        &self,
        given: &[f64],
        columns: usize,
        seed: Seed,
        sketch: Option<&Sketch>,
    ) -> Vec<f64> {
        let rng = &mut seed.named("speeds").rng();
        let spread = around_one(self.speed_spread);
        let speeds = Vec::from_iter(self.machines.speeds.iter().map(|it| it * draw(spread, rng)));
        let rng = &mut seed.named("heterogeneity").rng();
        let factors = around_one(self.heterogeneity);
        let mut times = Vec::with_capacity(given.len() / columns * speeds.len());
        for (task, row) in given.chunks_exact(columns).enumerate() {
            for (machine, speed) in speeds.iter().enumerate() {
                let factor = match sketch {
                    _ if self.heterogeneity == 0.0 => 1.0,
                    Some(sketch) => sketch[0][1 + machine][task],
                    None => draw(factors, rng),
                };
                times.push(row[machine.min(columns - 1)] / speed * factor);
            }
        }
        times
    }
}

fn drawn_work(recipe: &Recipe, limit: usize, seed: Seed) -> (Graph, Vec<f64>) {
    let rng = &mut seed.named("amounts").rng();
    let run_times = (0..recipe.tasks(limit)).map(|_| draw(AMOUNTS, rng)).collect();
    let data = std::iter::repeat_with(|| draw(AMOUNTS, rng));
    (graph(recipe, limit, seed.named("graph"), data), run_times)
}

fn sketched_work(recipe: &Recipe, sketch: &Sketch) -> (Graph, Vec<f64>) {
    let [run_times, data, seed] = [0, 1, 2].map(|list| &sketch[list][0]);
    let graph = graph(recipe, run_times.len(), Seed(seed[0] as u64), data.iter().copied().cycle());
    let run_times = run_times[..graph.tasks()].to_vec();
    (graph, run_times)
}

fn graph(recipe: &Recipe, limit: usize, seed: Seed, data: impl Iterator<Item = f64>) -> Graph {
    let edge =
        |([from, to], data): ([usize; 2], f64)| Edge { from: from as u32, to: to as u32, data };
    let edges = recipe.edges(limit, &mut seed.rng()).into_iter().zip(data).map(edge).collect();
    Graph::new(recipe.tasks(limit), edges, &[]).expect("every edge leads to a later task")
}
