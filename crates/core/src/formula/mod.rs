//! Formulas: a user's rule as one expression, such as `formula("load + w * time", w=4)`.
//!
//! A parameter that takes one names its [`Variable`]s. The text is parsed into a [`Formula`], which
//! an [`Evaluator`] works out for several rows at a time. Every operation is either exact in IEEE
//! arithmetic or comes from libm, so the results are the same on every machine.

mod evaluator;
mod operation;
mod parser;
#[cfg(test)]
mod tests;

pub use evaluator::{Evaluator, LANES, Lanes};

use self::operation::Operation;
use crate::{Call, Error, Form, KeyType, Result, Stored, Value, require};

/// The name of the call that holds a formula.
pub(crate) const CALL: &str = "formula";

/// A value that a formula may use.
#[derive(Debug, Clone, Copy)]
pub struct Variable {
    /// What formulas call it.
    pub name: &'static str,
    /// What it is, for `list`.
    pub help: &'static str,
}

/// Declares an enum with a variant for each variable of some formulas, and its list `VARIABLES`. A
/// variant's doc comment, which is one sentence, is its help.
#[macro_export]
macro_rules! variables {
    (
        $(#[$attribute:meta])*
        $visibility:vis enum $name:ident {
            $($(#[doc = $doc:literal])+ $variant:ident = $word:literal),+ $(,)?
        }
    ) => {
        $crate::choices! {
            $(#[$attribute])*
            $visibility enum $name { $($(#[doc = $doc])+ $variant = $word),+ }
        }

        impl $name {
            /// The names and meanings, in the order of the variants.
            pub const VARIABLES: &'static [$crate::formula::Variable] = &[$(
                $crate::formula::Variable {
                    name: $word,
                    help: $crate::Metric::help_from_doc(concat!($($doc),+)),
                }
            ),+];
        }
    };
}

/// A checked expression. Its *inputs* are numbered as its variables are.
#[derive(Debug, Clone)]
pub struct Formula {
    /// Each comes after its operands, and the last is the result. None is there twice.
    terms: Vec<Term>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Term {
    /// The bits of a number, by which 0 and -0 differ and a NaN equals itself.
    Constant(u64),
    Input(usize),
    /// An operation on the terms at these positions. One with fewer operands repeats its last.
    Apply(Operation, [usize; 3]),
}

impl Formula {
    /// Reads a text that has no parameters.
    pub fn parse(text: &str, variables: &[Variable]) -> Result<Self> {
        parser::parse(text, variables, &[])
    }

    /// Reads `formula("...", name=value, ...)`, and also gives that call in its one spelling. It is
    /// `None` for any other text.
    pub(crate) fn of_call(text: &str, variables: &[Variable]) -> Option<Result<(Self, Call)>> {
        let mut call = Call::parse(text).ok().filter(Call::is_formula)?;
        call.arguments.sort_by(|a, b| a.0.cmp(&b.0));
        let formula = Self::with_parameters(&call.arguments[0].1, &call.arguments[1..], variables);
        Some(formula.map(|formula| (formula, call)))
    }

    fn with_parameters(
        text: &Value,
        parameters: &[(String, Value)],
        variables: &[Variable],
    ) -> Result<Self> {
        let mut numbers: Vec<(&str, f64)> = Vec::new();
        for (name, value) in parameters {
            require!(numbers.iter().all(|(other, _)| other != name), "`{name}` is given twice");
            require!(
                variables.iter().all(|variable| variable.name != name),
                "`{name}` is a variable, so a parameter needs another name"
            );
            let not_a_number = || {
                let error = Error::new(format!("`{name}` must be a number, not {value}"));
                let advice = "a range is for `tune`, and not within a list";
                if value.to_string().contains("..") { error.advise(advice) } else { error }
            };
            numbers.push((name, value.as_number().ok_or_else(not_a_number)?));
        }
        parser::parse(&text.to_string(), variables, &numbers)
    }

    /// The inputs that it uses.
    pub fn inputs(&self) -> impl Iterator<Item = usize> {
        self.terms
            .iter()
            .filter_map(|term| if let Term::Input(input) = term { Some(*input) } else { None })
    }

    /// Its value for one row, by plain arithmetic. This is the twin of an [`Evaluator`].
    pub fn value(&self, input: impl Fn(usize) -> f64) -> f64 {
        let mut values: Vec<f64> = Vec::with_capacity(self.terms.len());
        for term in &self.terms {
            values.push(match *term {
                Term::Constant(bits) => f64::from_bits(bits),
                Term::Input(number) => input(number),
                Term::Apply(operation, operands) => operation.apply(operands.map(|at| values[at])),
            });
        }
        values[values.len() - 1]
    }

    /// Parts it into what need be worked out only once, and what is left. The first is each largest
    /// part that uses no input which `changes`. The rest has those parts' values as further inputs,
    /// which are numbered from `first_new_input`.
    pub fn split(
        &self,
        changes: impl Fn(usize) -> bool,
        first_new_input: usize,
    ) -> (Vec<Self>, Self) {
        let mut is_changing: Vec<bool> = Vec::new();
        for term in &self.terms {
            is_changing.push(match *term {
                Term::Constant(_) => false,
                Term::Input(input) => changes(input),
                Term::Apply(_, operands) => operands.iter().any(|&at| is_changing[at]),
            });
        }
        // With every fixed operation taken for an input, those that the result still needs are the
        // largest ones.
        let mut rest = self.clone();
        for (position, term) in rest.terms.iter_mut().enumerate() {
            if matches!(term, Term::Apply(..)) && !is_changing[position] {
                *term = Term::Input(first_new_input + position);
            }
        }
        let mut rest = rest.part(self.terms.len() - 1);
        let mut parts = Vec::new();
        for term in &mut rest.terms {
            if let Term::Input(input) = term
                && let Some(position) = input.checked_sub(first_new_input)
            {
                *input = first_new_input + parts.len();
                parts.push(self.part(position));
            }
        }
        (parts, rest)
    }

    /// The formula whose result is the term at a position, with only the terms that it needs.
    fn part(&self, result: usize) -> Self {
        let mut is_needed = vec![false; result + 1];
        is_needed[result] = true;
        for position in (0..=result).rev() {
            if let (true, Term::Apply(_, operands)) = (is_needed[position], self.terms[position]) {
                for operand in operands {
                    is_needed[operand] = true;
                }
            }
        }
        let mut new_positions = vec![0; result + 1];
        let mut terms = Vec::new();
        for position in (0..=result).filter(|&position| is_needed[position]) {
            new_positions[position] = terms.len();
            terms.push(match self.terms[position] {
                Term::Apply(operation, operands) => {
                    Term::Apply(operation, operands.map(|at| new_positions[at]))
                }
                leaf => leaf,
            });
        }
        Self { terms }
    }
}

impl KeyType for Formula {
    const FORM: Form = Form::Text;

    fn read(stored: Stored) -> Option<Self> {
        Some(Self::of_call(stored.value?.as_text()?, stored.variables)?.ok()?.0)
    }
}
