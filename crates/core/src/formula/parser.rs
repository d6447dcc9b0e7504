//! Reads a formula's text, by recursive descent. Precedence is Python's, from the loosest:
//!
//! ```text
//! a if c else b      or      and      not      < <= > >= == !=      + -      * /      -a      ^ **
//! ```

use super::operation::{LibraryFunction, Operation};
use super::{Formula, Term, Variable};
use crate::{Error, Result, require, unknown_name};

const MAX_CHARACTERS: usize = 10_000;
const MAX_DEPTH: usize = 100;
/// A whole power up to this is a product, which is faster than `pow` and as people would compute
/// it.
const MOST_FACTORS: f64 = 4.0;
/// How much of a long text an error shows, on each side of its place.
const CONTEXT: usize = 50;

/// Each function, with its operation and how many arguments it takes. 0 stands for two or more.
const FUNCTIONS: [(&str, Operation, usize); 12] = [
    ("if", Operation::If, 3),
    ("min", Operation::Min, 0),
    ("max", Operation::Max, 0),
    ("abs", Operation::Abs, 1),
    ("sqrt", Operation::Sqrt, 1),
    ("cbrt", Operation::Library(LibraryFunction::Cbrt), 1),
    ("pow", Operation::Library(LibraryFunction::Pow), 2),
    ("exp", Operation::Library(LibraryFunction::Exp), 1),
    ("log", Operation::Library(LibraryFunction::Log), 1),
    ("ln", Operation::Library(LibraryFunction::Log), 1),
    ("log2", Operation::Library(LibraryFunction::Log2), 1),
    ("log10", Operation::Library(LibraryFunction::Log10), 1),
];

struct Parser<'a> {
    text: &'a str,
    /// What has not been read. It starts with no space.
    rest: &'a str,
    variables: &'a [Variable],
    parameters: &'a [(&'a str, f64)],
    is_used: Vec<bool>,
    terms: Vec<Term>,
    depth: usize,
}

pub fn parse(text: &str, variables: &[Variable], parameters: &[(&str, f64)]) -> Result<Formula> {
    require!(text.len() <= MAX_CHARACTERS, "a formula is limited to {MAX_CHARACTERS} characters");
    let mut parser = Parser {
        text,
        rest: text.trim_start(),
        variables,
        parameters,
        is_used: vec![false; parameters.len()],
        terms: Vec::new(),
        depth: 0,
    };
    let result = parser.nested(Parser::choice)?;
    if !parser.rest.is_empty() {
        return Err(parser.expected("an operator: + - * / ^ < <= > >= == != and or if"));
    }
    if let Some(unused) = parser.is_used.iter().position(|is_used| !is_used) {
        return Err(Error::new(format!("the formula does not use `{}`", parameters[unused].0)));
    }
    Ok(Formula { terms: parser.terms }.part(result))
}

/// The grammar. Each method reads one level of it, and gives the position of its term.
impl Parser<'_> {
    fn choice(&mut self) -> Result<usize> {
        let chosen = self.either()?;
        if !self.eat_word("if") {
            return Ok(chosen);
        }
        let condition = self.either()?;
        if !self.eat_word("else") {
            return Err(self.expected("`else`"));
        }
        let otherwise = self.nested(Self::choice)?;
        Ok(self.apply(Operation::If, &[condition, chosen, otherwise]))
    }

    fn either(&mut self) -> Result<usize> {
        let mut left = self.both()?;
        while self.eat_word("or") {
            let right = self.both()?;
            let operands = [left, self.constant(1.0), self.truth_of(right)];
            left = self.apply(Operation::If, &operands);
        }
        Ok(left)
    }

    fn both(&mut self) -> Result<usize> {
        let mut left = self.denial()?;
        while self.eat_word("and") {
            let right = self.denial()?;
            let operands = [left, self.truth_of(right), self.constant(0.0)];
            left = self.apply(Operation::If, &operands);
        }
        Ok(left)
    }

    fn denial(&mut self) -> Result<usize> {
        if !self.eat_word("not") {
            return self.comparison();
        }
        let operand = self.nested(Self::denial)?;
        Ok(self.is_zero(operand))
    }

    /// As in Python, `a < b < c` means that both comparisons hold.
    fn comparison(&mut self) -> Result<usize> {
        let mut left = self.sum()?;
        let mut all_hold = None;
        while let Some(symbol) =
            ["<=", ">=", "==", "!=", "<", ">"].into_iter().find(|it| self.eat(it))
        {
            let right = self.sum()?;
            let mut holds = match symbol {
                "<" => self.apply(Operation::Less, &[left, right]),
                ">" => self.apply(Operation::Less, &[right, left]),
                "<=" => self.apply(Operation::AtMost, &[left, right]),
                ">=" => self.apply(Operation::AtMost, &[right, left]),
                _ => self.apply(Operation::Equal, &[left, right]),
            };
            if symbol == "!=" {
                holds = self.is_zero(holds);
            }
            if let Some(earlier) = all_hold {
                holds = self.apply(Operation::Multiply, &[earlier, holds]);
            }
            all_hold = Some(holds);
            left = right;
        }
        Ok(all_hold.unwrap_or(left))
    }

    fn sum(&mut self) -> Result<usize> {
        self.chain([("+", Operation::Add), ("-", Operation::Subtract)], Self::product)
    }

    fn product(&mut self) -> Result<usize> {
        self.chain([("*", Operation::Multiply), ("/", Operation::Divide)], Self::signed)
    }

    fn signed(&mut self) -> Result<usize> {
        if self.eat("-") {
            let operand = self.nested(Self::signed)?;
            return Ok(self.apply(Operation::Negate, &[operand]));
        }
        if self.eat("+") {
            return self.nested(Self::signed);
        }
        let base = self.atom()?;
        if !(self.eat("^") || self.eat("**")) {
            return Ok(base);
        }
        let exponent = self.nested(Self::signed)?;
        Ok(self.apply(Operation::Library(LibraryFunction::Pow), &[base, exponent]))
    }

    fn atom(&mut self) -> Result<usize> {
        if self.eat("(") {
            let inside = self.nested(Self::choice)?;
            return if self.eat(")") { Ok(inside) } else { Err(self.expected("`)`")) };
        }
        if self.rest.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
            return self.number();
        }
        let start = self.rest;
        let name = self.next_word();
        if name.is_empty() {
            return Err(self.expected("a number, a name or `(`"));
        }
        self.skip(name.len());
        if self.eat("(") {
            return self.function(start, name);
        }
        if let Some(input) = self.variables.iter().position(|variable| variable.name == name) {
            return Ok(self.term(Term::Input(input)));
        }
        if let Some(position) = self.parameters.iter().position(|(known, _)| *known == name) {
            self.is_used[position] = true;
            return Ok(self.constant(self.parameters[position].1));
        }
        if name == "inf" {
            return Ok(self.constant(f64::INFINITY));
        }
        let variables = self.variables.iter().map(|variable| variable.name);
        let known = variables.chain(self.parameters.iter().map(|(known, _)| *known));
        let error = self.unknown("name", start, name, known.collect());
        // Parameters tend to be single letters, and variables never are.
        let is_like_a_parameter = name.len() == 1;
        Err(if is_like_a_parameter {
            Error::new(format!("{error}\nA parameter goes inside, as formula(\"...\", {name}=1)"))
        } else {
            error
        })
    }

    fn number(&mut self) -> Result<usize> {
        let mut previous = ' ';
        let is_past_it = |character: char| {
            let is_exponents_sign = "+-".contains(character) && "eE".contains(previous);
            previous = character;
            !(character.is_ascii_alphanumeric() || character == '.' || is_exponents_sign)
        };
        let digits = &self.rest[..self.rest.find(is_past_it).unwrap_or(self.rest.len())];
        let Ok(number) = digits.parse() else {
            return Err(self.fault(self.rest, &format!("`{digits:.20}` is not a number")));
        };
        self.skip(digits.len());
        Ok(self.constant(number))
    }

    /// Reads the arguments of the function whose name is at `start`.
    fn function(&mut self, start: &str, name: &str) -> Result<usize> {
        let Some(&(_, operation, count)) = FUNCTIONS.iter().find(|(known, ..)| *known == name)
        else {
            return Err(self.unknown("function", start, name, FUNCTIONS.map(|it| it.0).into()));
        };
        let mut arguments = vec![self.nested(Self::choice)?];
        while self.eat(",") {
            arguments.push(self.nested(Self::choice)?);
        }
        if !self.eat(")") {
            return Err(self.expected("`,` or `)`"));
        }
        if count == 0 && arguments.len() > 1 {
            let combine = |so_far, &next| self.apply(operation, &[so_far, next]);
            return Ok(arguments[1..].iter().fold(arguments[0], combine));
        }
        if arguments.len() != count {
            let wanted =
                ["two or more arguments", "one argument", "two arguments", "three arguments"];
            return Err(self.fault(start, &format!("`{name}` takes {}", wanted[count])));
        }
        Ok(self.apply(operation, &arguments))
    }

    /// Reads operands with these operators between them, which apply from the left.
    fn chain(
        &mut self,
        operators: [(&str, Operation); 2],
        operand: fn(&mut Self) -> Result<usize>,
    ) -> Result<usize> {
        let mut left = operand(self)?;
        while let Some((_, operation)) = operators.into_iter().find(|(symbol, _)| self.eat(symbol))
        {
            let right = operand(self)?;
            left = self.apply(operation, &[left, right]);
        }
        Ok(left)
    }

    fn nested(&mut self, read: fn(&mut Self) -> Result<usize>) -> Result<usize> {
        if self.depth == MAX_DEPTH {
            return Err(self.fault(self.rest, &format!("it nests more than {MAX_DEPTH} deep")));
        }
        self.depth += 1;
        let term = read(self);
        self.depth -= 1;
        term
    }
}

/// The making of terms.
impl Parser<'_> {
    fn term(&mut self, term: Term) -> usize {
        self.terms.iter().position(|&known| known == term).unwrap_or_else(|| {
            self.terms.push(term);
            self.terms.len() - 1
        })
    }

    fn constant(&mut self, number: f64) -> usize {
        self.term(Term::Constant(number.to_bits()))
    }

    fn apply(&mut self, operation: Operation, operands: &[usize]) -> usize {
        let operands = [0, 1, 2].map(|at| operands[at.min(operands.len() - 1)]);
        let constants = operands.map(|at| match self.terms[at] {
            Term::Constant(bits) => Some(f64::from_bits(bits)),
            _ => None,
        });
        if let (Operation::Library(LibraryFunction::Pow), Some(power)) = (operation, constants[1])
            && power.fract() == 0.0
            && (1.0..=MOST_FACTORS).contains(&power)
        {
            let base = operands[0];
            let times_base = |product, _| self.apply(Operation::Multiply, &[product, base]);
            return (1..power as usize).fold(base, times_base);
        }
        match constants {
            [Some(a), Some(b), Some(c)] => self.constant(operation.apply([a, b, c])),
            _ => self.term(Term::Apply(operation, operands)),
        }
    }

    fn is_zero(&mut self, term: usize) -> usize {
        let zero = self.constant(0.0);
        self.apply(Operation::Equal, &[term, zero])
    }

    fn truth_of(&mut self, term: usize) -> usize {
        let is_zero = self.is_zero(term);
        self.is_zero(is_zero)
    }
}

/// The reading of characters, and errors.
impl<'a> Parser<'a> {
    fn skip(&mut self, bytes: usize) {
        self.rest = self.rest[bytes..].trim_start();
    }

    fn eat(&mut self, symbol: &str) -> bool {
        let is_next = self.rest.starts_with(symbol);
        if is_next {
            self.skip(symbol.len());
        }
        is_next
    }

    fn next_word(&self) -> &'a str {
        let is_past_it = |character: char| !(character.is_alphanumeric() || character == '_');
        &self.rest[..self.rest.find(is_past_it).unwrap_or(self.rest.len())]
    }

    fn eat_word(&mut self, word: &str) -> bool {
        self.next_word() == word && self.eat(word)
    }

    fn expected(&self, what: &str) -> Error {
        self.fault(self.rest, &format!("expected {what}"))
    }

    fn unknown(&self, noun: &str, start: &str, name: &str, known: Vec<&str>) -> Error {
        self.fault(start, &unknown_name(noun, name, &known).to_string())
    }

    /// An error at the start of `from`, which is an end of the text. It points at that character.
    fn fault(&self, from: &str, cause: &str) -> Error {
        let position = self.text[..self.text.len() - from.len()].chars().count();
        let skipped = position.saturating_sub(CONTEXT);
        let shown = self.text.chars().skip(skipped).take(2 * CONTEXT);
        let shown: String = shown.map(|it| if it.is_control() { ' ' } else { it }).collect();
        let margin = " ".repeat(position - skipped);
        Error::new(format!("at character {}, {cause}\n  {shown}\n  {margin}^", position + 1))
    }
}
