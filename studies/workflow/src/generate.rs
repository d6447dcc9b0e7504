//! The shapes of generated workflows.

use std::collections::HashMap;

use gridsweep_core::{Rng, checkpoint, choices};

choices! {
    /// The generators, by name.
    pub enum Shape {
        Layered = "layered",
        ForkJoin = "fork-join",
        OutTree = "out-tree",
        InTree = "in-tree",
        Fft = "fft",
        Gaussian = "gaussian",
        Cholesky = "cholesky",
    }
}

/// How to make a graph of any size.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Recipe {
    pub shape: Shape,
    pub layers: Layers,
    /// The branches of a tree's task, or of a fork.
    pub branches: usize,
}

/// The parameters of a layered graph, after Suter and Hunold's daggen.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Layers {
    pub width: f64,
    pub density: Option<f64>,
    pub regularity: f64,
    pub jump: usize,
}

impl Recipe {
    /// How many tasks the largest graph of at most `limit` has.
    pub fn tasks(&self, limit: usize) -> usize {
        self.largest(limit).1
    }

    /// That graph's order, such as the side of its matrix, and its tasks.
    fn largest(&self, limit: usize) -> (usize, usize) {
        let tasks: fn(usize) -> usize = match self.shape {
            Shape::Fft => |order| (2 << (order - 1)) - 1 + ((order - 1) << (order - 1)),
            Shape::Gaussian => |order| (order * (order + 1) / 2 - 1).max(1),
            Shape::Cholesky => |order| order * (order + 1) * (order + 2) / 6,
            _ => return (limit, limit),
        };
        let order = (2..).find(|&order| tasks(order) > limit).unwrap_or_default() - 1;
        (order, tasks(order))
    }

    /// No graph of at most `limit` tasks has more edges.
    pub fn most_edges(&self, limit: usize) -> usize {
        let widest = self.layers.mean_width(limit) * (2.0 - self.layers.regularity) + 1.0;
        let of_layered = 1 + self.layers.further_parents(widest) as usize;
        limit * if self.shape == Shape::Layered { of_layered } else { 3 }
    }

    /// The parent and the child of each edge of the largest graph of at most `limit` tasks.
    pub fn edges(&self, limit: usize, rng: &mut Rng) -> Vec<[usize; 2]> {
        let (order, tasks) = self.largest(limit);
        match self.shape {
            Shape::Layered => self.layers.edges(tasks, rng),
            Shape::ForkJoin => fork_join(tasks, self.branches),
            Shape::OutTree => tree(tasks, self.branches),
            Shape::InTree => {
                let mirrored = |[from, to]: [usize; 2]| [tasks - 1 - to, tasks - 1 - from];
                tree(tasks, self.branches).into_iter().map(mirrored).collect()
            }
            Shape::Fft => fft(order - 1),
            Shape::Gaussian => gaussian(order),
            Shape::Cholesky => cholesky(order),
        }
    }
}

impl Layers {
    /// A task draws fewer parents than this beside its first, under a layer of this width. With no
    /// density that stays small, so that the edges grow no faster than the tasks.
    fn further_parents(&self, width: f64) -> f64 {
        self.density.map_or(width.min(5.0), |density| density * width)
    }

    fn mean_width(&self, tasks: usize) -> f64 {
        libm::pow(tasks as f64, self.width)
    }

    fn edges(&self, tasks: usize, rng: &mut Rng) -> Vec<[usize; 2]> {
        let mean_width = self.mean_width(tasks);
        let mut starts = vec![0];
        let mut edges = Vec::new();
        let mut last_child = vec![usize::MAX; tasks];
        let mut end = 0;
        while end < tasks {
            let start = end;
            let width = mean_width * rng.between(self.regularity, 2.0 - self.regularity);
            end = tasks.min(start + (width.round() as usize).max(1));
            let layer = starts.len() - 1;
            starts.push(end);
            if layer == 0 {
                continue;
            }
            let above = starts[layer - 1]..start;
            let in_reach = starts[layer.saturating_sub(self.jump)]..start;
            for task in start..end {
                let draws = 1 + (rng.unit() * self.further_parents(above.len() as f64)) as usize;
                checkpoint(draws);
                for draw in 0..draws {
                    // The first parent keeps the task in its layer.
                    let among = if draw == 0 { &above } else { &in_reach };
                    let parent = among.start + rng.below(among.len());
                    if std::mem::replace(&mut last_child[parent], task) != task {
                        edges.push([parent, task]);
                    }
                }
            }
        }
        edges
    }
}

/// Stages in a row, each of which forks from the task that joined the last.
fn fork_join(tasks: usize, branches: usize) -> Vec<[usize; 2]> {
    let mut edges = Vec::new();
    for fork in (0..tasks - 1).step_by(branches + 1) {
        let join = (fork + branches + 1).min(tasks - 1);
        edges.extend((fork + 1..join).flat_map(|task| [[fork, task], [task, join]]));
        if join == fork + 1 {
            edges.push([fork, join]);
        }
    }
    edges
}

fn tree(tasks: usize, branches: usize) -> Vec<[usize; 2]> {
    (1..tasks).map(|task| [(task - 1) / branches, task]).collect()
}

/// A tree of recursive calls, and then a layer of butterflies for each of its levels.
fn fft(levels: usize) -> Vec<[usize; 2]> {
    let points = 1 << levels;
    let mut edges = tree(2 * points - 1, 2);
    for level in 0..levels {
        let above = points - 1 + level * points;
        for point in 0..points {
            let task = above + points + point;
            edges.extend([[above + point, task], [above + (point ^ (1 << level)), task]]);
        }
    }
    edges
}

/// Tasks that each read some parts of a matrix and change one, in the order of a sequential
/// program.
#[derive(Default)]
struct Program {
    last_writer: HashMap<[usize; 2], usize>,
    tasks: usize,
    edges: Vec<[usize; 2]>,
}

impl Program {
    fn add(&mut self, reads: &[[usize; 2]], changes: [usize; 2]) {
        let writers = reads.iter().chain([&changes]).filter_map(|part| self.last_writer.get(part));
        self.edges.extend(writers.map(|&writer| [writer, self.tasks]));
        self.last_writer.insert(changes, self.tasks);
        self.tasks += 1;
    }
}

/// Each step finds the pivot of one column, and then updates every later column.
fn gaussian(columns: usize) -> Vec<[usize; 2]> {
    let mut program = Program::default();
    for step in 0..columns - 1 {
        program.add(&[], [0, step]);
        for column in step + 1..columns {
            program.add(&[[0, step]], [0, column]);
        }
    }
    program.edges
}

/// Each step factors a tile of the diagonal, solves those below it, and updates those to their
/// right.
fn cholesky(tiles: usize) -> Vec<[usize; 2]> {
    let mut program = Program::default();
    for step in 0..tiles {
        program.add(&[], [step, step]);
        for row in step + 1..tiles {
            program.add(&[[step, step]], [row, step]);
        }
        for row in step + 1..tiles {
            program.add(&[[row, step]], [row, row]);
            for column in step + 1..row {
                program.add(&[[row, step], [column, step]], [row, column]);
            }
        }
    }
    program.edges
}

#[cfg(test)]
mod tests {
    use gridsweep_core::{Choice, Seed};

    use super::*;

    fn recipe(shape: Shape) -> Recipe {
        let layers = Layers { width: 0.5, density: Some(0.9), regularity: 0.2, jump: 3 };
        Recipe { shape, layers, branches: 3 }
    }

    #[test]
    fn the_regular_shapes_have_their_known_sizes() {
        let size = |shape, limit| {
            (recipe(shape).tasks(limit), recipe(shape).edges(limit, &mut Seed(1).rng()).len())
        };
        // These are 4 points, a matrix of 5 columns, one of 3x3 tiles, and two stages of 3
        // branches.
        assert_eq!(size(Shape::Fft, 38), (15, 22));
        assert_eq!(size(Shape::Gaussian, 14), (14, 19));
        assert_eq!(size(Shape::Cholesky, 19), (10, 12));
        assert_eq!(size(Shape::ForkJoin, 9), (9, 12));
    }

    #[test]
    fn at_every_size_edges_are_distinct_and_lead_forward() {
        for recipe in Shape::ALL.iter().copied().map(recipe) {
            for limit in 1..120 {
                let mut edges = recipe.edges(limit, &mut Seed(limit as u64).rng());
                edges.sort_unstable();
                assert!(edges.is_sorted_by(|first, second| first < second));
                assert!(edges.iter().all(|&[from, to]| from < to && to < recipe.tasks(limit)));
                assert!(recipe.tasks(limit) <= limit && edges.len() <= recipe.most_edges(limit));
            }
        }
    }
}
