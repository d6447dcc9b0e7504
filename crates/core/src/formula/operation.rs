//! What each operator and function of a formula does.
//!
//! None hides a NaN: it passes through comparisons, `min` and `max`, and only the branch of an `if`
//! that is not taken may be one.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
    Negate,
    Less,
    AtMost,
    Equal,
    If,
    Min,
    Max,
    Abs,
    Sqrt,
    Library(LibraryFunction),
}

/// A function of libm, which costs enough that it is called only for the rows in use.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LibraryFunction {
    Pow,
    Cbrt,
    Exp,
    Log,
    Log2,
    Log10,
}

impl Operation {
    #[inline(always)]
    pub fn apply(self, [a, b, c]: [f64; 3]) -> f64 {
        let unless_nan = |value: f64| if a.is_nan() | b.is_nan() { f64::NAN } else { value };
        let truth = |holds: bool| unless_nan(if holds { 1.0 } else { 0.0 });
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Negate => -a,
            Self::Less => truth(a < b),
            Self::AtMost => truth(a <= b),
            Self::Equal => truth(a == b),
            Self::If if a.is_nan() => a,
            Self::If if a != 0.0 => b,
            Self::If => c,
            Self::Min => unless_nan(if b < a { b } else { a }),
            Self::Max => unless_nan(if b > a { b } else { a }),
            Self::Abs => a.abs(),
            Self::Sqrt => a.sqrt(),
            Self::Library(LibraryFunction::Pow) => unless_nan(libm::pow(a, b)),
            Self::Library(LibraryFunction::Cbrt) => libm::cbrt(a),
            Self::Library(LibraryFunction::Exp) => libm::exp(a),
            Self::Library(LibraryFunction::Log) => libm::log(a),
            Self::Library(LibraryFunction::Log2) => libm::log2(a),
            Self::Library(LibraryFunction::Log10) => libm::log10(a),
        }
    }
}
