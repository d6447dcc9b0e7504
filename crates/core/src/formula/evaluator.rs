//! Works a formula out for several rows at a time.
//!
//! Each term has a *register*, with its value for each of those rows. An operation then costs one
//! branch and a few vector instructions for all of them.

use super::operation::Operation;
use super::{Formula, Term};

/// How many rows are worked out at a time.
pub const LANES: usize = 16;

/// A value for each of those rows.
pub type Lanes = [f64; LANES];

/// A formula, with the memory to work it out.
#[derive(Debug, Clone)]
pub struct Evaluator {
    registers: Vec<Register>,
    /// Each input, with its register.
    inputs: Vec<(usize, usize)>,
    steps: Vec<Step>,
}

/// It is aligned, since a vector that straddles two cache lines is slow to store and load again.
#[derive(Debug, Clone, Copy)]
#[repr(align(64))]
struct Register(Lanes);

#[derive(Debug, Clone, Copy)]
struct Step {
    operation: Operation,
    operands: [usize; 3],
    result: usize,
}

impl Evaluator {
    /// An evaluator of this formula.
    pub fn new(formula: &Formula) -> Self {
        let mut registers = vec![Register([0.0; LANES]); formula.terms.len()];
        let mut inputs = Vec::new();
        let mut steps = Vec::new();
        for (result, term) in formula.terms.iter().enumerate() {
            match *term {
                Term::Constant(bits) => registers[result].0.fill(f64::from_bits(bits)),
                Term::Input(input) => inputs.push((input, result)),
                Term::Apply(operation, operands) => {
                    steps.push(Step { operation, operands, result })
                }
            }
        }
        Self { registers, inputs, steps }
    }

    /// The values for up to [`LANES`] rows. `fill` is given each input's number, and must put its
    /// values in the first `rows` lanes. The other lanes of the result mean nothing.
    #[inline(always)]
    pub fn lanes(&mut self, rows: usize, mut fill: impl FnMut(usize, &mut Lanes)) -> &Lanes {
        for &(input, register) in &self.inputs {
            fill(input, &mut self.registers[register].0);
        }
        for &Step { operation, operands, result } in &self.steps {
            let (earlier, later) = self.registers.split_at_mut(result);
            let [a, b, c] = operands;
            let result = &mut later[0].0;
            // Each arm is a loop of its own with no branch in it, which the compiler can vectorize.
            macro_rules! for_each_lane {
                ($($simple:ident),+) => {
                    match operation {
                        $(Operation::$simple => {
                            let [a, b] = [earlier[a].0, earlier[b].0];
                            for lane in 0..LANES {
                                result[lane] = Operation::$simple.apply([a[lane], b[lane], 0.0]);
                            }
                        })+
                        _ => {
                            let operands = [a, b, c].map(|at| &earlier[at].0);
                            apply_to_rows(operation, operands, &mut result[..rows]);
                        }
                    }
                };
            }
            for_each_lane!(
                Add, Subtract, Multiply, Divide, Negate, Less, AtMost, Equal, Min, Max, Abs, Sqrt
            );
        }
        &self.registers[self.registers.len() - 1].0
    }

    /// Adds the value for each of some rows to `values`. `input` gives an input's value in a row.
    #[inline]
    pub fn extend(
        &mut self,
        values: &mut Vec<f64>,
        rows: usize,
        input: impl Fn(usize, usize) -> f64,
    ) {
        for first in (0..rows).step_by(LANES) {
            let count = LANES.min(rows - first);
            let lanes = self.lanes(count, |number, lanes| {
                for (lane, value) in lanes[..count].iter_mut().enumerate() {
                    *value = input(number, first + lane);
                }
            });
            values.extend(&lanes[..count]);
        }
    }

    /// The value for one row.
    #[inline]
    pub fn one(&mut self, input: impl Fn(usize) -> f64) -> f64 {
        for &(number, register) in &self.inputs {
            self.registers[register].0[0] = input(number);
        }
        for &Step { operation, operands, result } in &self.steps {
            self.registers[result].0[0] =
                operation.apply(operands.map(|at| self.registers[at].0[0]));
        }
        self.registers[self.registers.len() - 1].0[0]
    }
}

#[inline(never)]
fn apply_to_rows(operation: Operation, [a, b, c]: [&Lanes; 3], result: &mut [f64]) {
    for (lane, value) in result.iter_mut().enumerate() {
        *value = operation.apply([a[lane], b[lane], c[lane]]);
    }
}
