//! The matrices that a scenario's generator could draw.

use gridsweep_core::Seed;
use gridsweep_core::family::{Family, List, Sketch, Span};

use super::{Scenario, Supply};
use crate::generate::{OWN_TOP, SHARED_TOP};
use crate::kernels::Scratch;
use crate::problem::{greatest, least};
use crate::{Generator, Problem, Recipe, Shape, Spread};

/// A gamma law has no ends, so its range is taken from this many rows of a fixed sample.
const SAMPLE_ROWS: usize = 1000;

impl Scenario {
    pub(crate) fn family(&self) -> Option<Family> {
        let recipe = match self.supply {
            Supply::Fixed(_) => return None,
            Supply::Lengths { spread, tasks } => {
                return Some(Family::Lists(lists_of(spread, 1, tasks).into()));
            }
            Supply::Generated(recipe) => recipe,
        };
        let Shape { tasks, machines } = recipe.shape;
        // Lists of power and prices are for just so many machines.
        let fewest = if self.machines.has_rates() { machines } else { 1 };
        let matrix = |span| List { columns: fewest..=machines, ..List::up_to(tasks, &[span]) };
        let shared = Span::whole(1, SHARED_TOP);
        let own = Span::whole(1, OWN_TOP);
        Some(Family::Lists(match recipe.generator {
            Generator::Range { task, machine } => vec![matrix(Span::any(1.0, task * machine))],
            Generator::Uniform { low, high } => vec![matrix(Span::whole(low, high))],
            Generator::Cvb { .. } | Generator::Noise { .. } => vec![matrix(sampled_span(recipe))],
            Generator::JobCorrelated => {
                vec![List {
                    columns: fewest + 1..=machines + 1,
                    ..List::up_to(tasks, &[shared, own])
                }]
            }
            Generator::MachineCorrelated => vec![matrix(own), List::of(machines, &[shared])],
            Generator::Related { lengths, speeds } => {
                [lists_of(lengths, 1, tasks), lists_of(speeds, fewest, machines)].concat()
            }
        }))
    }

    /// A sketch's true times, before any delays.
    pub(crate) fn sketched(&self, sketch: &Sketch, scratch: &Scratch) -> Problem {
        let problem = match self.supply {
            Supply::Fixed(_) => unreachable!("it has no family"),
            Supply::Lengths { spread, .. } => self.machines.times_of(&values_of(spread, sketch)),
            Supply::Generated(recipe) => Ok(matrix_of(recipe, sketch, scratch)),
        };
        problem.and_then(|it| self.machines.equip(it)).expect("it is within the scenario's sizes")
    }
}

fn matrix_of(recipe: Recipe, sketch: &Sketch, scratch: &Scratch) -> Problem {
    let columns = &sketch[0];
    let tasks = columns[0].len();
    let mut times = Vec::with_capacity(tasks * columns.len());
    match recipe.generator {
        Generator::Related { lengths, speeds } => {
            let speeds = values_of(speeds, &sketch[2..]);
            for length in values_of(lengths, sketch) {
                times.extend(speeds.iter().map(|speed| length / speed));
            }
        }
        generator => {
            for task in 0..tasks {
                let row = columns.iter().map(|column| column[task]);
                match generator {
                    Generator::Range { machine, .. } => {
                        // Within a row, times differ only by the machines' factors.
                        let most = row.clone().fold(f64::INFINITY, f64::min) * machine;
                        times.extend(row.map(|time| time.min(most)));
                    }
                    Generator::JobCorrelated => {
                        times.extend(row.skip(1).map(|own| columns[0][task] + own))
                    }
                    Generator::MachineCorrelated => {
                        times.extend(row.zip(&sketch[1][0]).map(|(own, shared)| shared + own));
                    }
                    _ => times.extend(row),
                }
            }
        }
    }
    let shape = Shape { tasks, machines: times.len() / tasks };
    recipe.consistency.sorted(shape, times, scratch)
}

/// Two lists for some lengths or speeds. If they share a few values, the first has which of those
/// each takes, and the second the values. Otherwise the first has them, and the second is idle.
fn lists_of(spread: Spread, fewest: usize, most: usize) -> [List; 2] {
    let value = Span::any(1.0, spread.top);
    let list = |span| List { rows: fewest..=most, ..List::up_to(most, &[span]) };
    match spread.distinct.map(|distinct| distinct.min(most)) {
        Some(distinct) => [list(Span::whole(0, distinct - 1)), List::of(distinct, &[value])],
        None => [list(value), List::of(1, &[Span::whole(0, 0)])],
    }
}

/// The lengths or speeds in the first two sheets.
fn values_of(spread: Spread, sheets: &[Vec<Vec<f64>>]) -> Vec<f64> {
    let [own, shared] = [&sheets[0][0], &sheets[1][0]];
    match spread.distinct {
        Some(_) => own.iter().map(|&position| shared[position as usize]).collect(),
        None => own.clone(),
    }
}

fn sampled_span(recipe: Recipe) -> Span {
    let shape = Shape { tasks: SAMPLE_ROWS, machines: recipe.shape.machines.min(16) };
    let scratch = Scratch::new(gridsweep_core::SimdLevel::OFF);
    let sample = Recipe { shape, ..recipe }.generate(Seed(0), &scratch);
    Span::any(least(&sample.times), greatest(&sample.times))
}
