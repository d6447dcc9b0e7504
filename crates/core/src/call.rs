//! The text form of an algorithm: `name` or `name(key=value, ...)`.
//!
//! A value is a word, quoted text, another call, or a `[list]` of those, which expands to one
//! call for each combination. Only `formula("text", key=value, ...)` has a value with no key.

use std::fmt;

use crate::{Error, Result, Value, formula, require};

/// The most algorithms in one experiment, after lists are expanded.
pub const MAX_ALGORITHMS: usize = 10_000;
const MAX_DEPTH: usize = 8;
const MAX_ARGUMENTS: usize = 64;
const MAX_BYTES: usize = 1 << 16;

/// An algorithm as written, before any study has looked it up.
#[derive(Debug, Clone, PartialEq)]
pub struct Call {
    /// What comes before the brackets.
    pub name: String,
    /// Each parameter's name and value, in the order written.
    pub arguments: Vec<(String, Value)>,
}

impl Call {
    /// Every call that `text` stands for.
    pub fn expand(text: &str) -> Result<Vec<Self>> {
        require!(text.len() <= MAX_BYTES, "an algorithm's text is limited to {MAX_BYTES} bytes");
        let mut parser = Parser { rest: text };
        parser.whole_text().map_err(|error| error.at(format_args!("`{text}`")))
    }

    /// The one call that `text` stands for.
    pub fn parse(text: &str) -> Result<Self> {
        let mut calls = Self::expand(text)?;
        require!(calls.len() == 1, "`{text}` is several algorithms, and one is needed here");
        Ok(calls.remove(0))
    }

    /// Whether it is a formula, whose text is then its first argument, under the empty name.
    pub(crate) fn is_formula(&self) -> bool {
        self.arguments.first().is_some_and(|(key, _)| key.is_empty())
    }
}

impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let argument = |(key, value): &(String, Value)| match &**key {
            "" => quoted(&value.to_string()),
            _ => format!("{key}={}", Literal(value)),
        };
        let arguments: Vec<String> = self.arguments.iter().map(argument).collect();
        if arguments.is_empty() {
            f.write_str(&self.name)
        } else {
            write!(f, "{}({})", self.name, arguments.join(", "))
        }
    }
}

impl Value {
    /// The value as it is written in a call.
    pub fn literal(&self) -> String {
        Literal(self).to_string()
    }
}

/// A value, quoted if it would otherwise read back as something else.
struct Literal<'a>(&'a Value);

impl fmt::Display for Literal<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Value::Text(text) = self.0 else { return self.0.fmt(f) };
        let is_word = !text.is_empty() && !text.contains(ends_word);
        let is_call =
            text.ends_with(')') && Call::parse(text).is_ok_and(|it| it.to_string() == *text);
        if (is_word && Value::parse(text) == *self.0) || is_call {
            f.write_str(text)
        } else {
            f.write_str(&quoted(text))
        }
    }
}

fn quoted(text: &str) -> String {
    let quote = if text.contains('"') { '\'' } else { '"' };
    format!("{quote}{text}{quote}")
}

/// Every way to take one item from each axis, the last axis changing fastest, or `None` if there
/// are more than `limit`.
pub fn combinations<T: Clone>(
    axes: &[Vec<T>],
    limit: usize,
) -> Option<impl Iterator<Item = Vec<T>>> {
    let count = axes.iter().try_fold(1_usize, |count, axis| count.checked_mul(axis.len()))?;
    if count > limit {
        return None;
    }
    // An index is read as a number whose digits are positions on the axes.
    Some((0..count).map(move |index| {
        let mut place_value = count;
        let mut items = Vec::with_capacity(axes.len());
        for axis in axes {
            place_value /= axis.len();
            items.push(axis[index / place_value % axis.len()].clone());
        }
        items
    }))
}

fn ends_word(character: char) -> bool {
    character.is_whitespace() || "()[],=\"'".contains(character)
}

fn too_many() -> Error {
    Error::new(format!("its lists make more than the limit of {MAX_ALGORITHMS} algorithms"))
}

struct Parser<'a> {
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn whole_text(&mut self) -> Result<Vec<Call>> {
        let calls = self.call(0)?;
        if self.rest.trim().is_empty() { Ok(calls) } else { Err(self.expected("the end")) }
    }

    fn call(&mut self, depth: usize) -> Result<Vec<Call>> {
        require!(depth < MAX_DEPTH, "algorithms nest more than {MAX_DEPTH} deep");
        let name = self.word(if depth == 0 { "a name" } else { "a value" })?;
        let mut axes = Vec::new();
        if self.eat('(') {
            self.separated(')', |parser| {
                require!(axes.len() < MAX_ARGUMENTS, "more than {MAX_ARGUMENTS} parameters");
                let may_be_text = name == formula::CALL && axes.is_empty();
                let is_text = may_be_text && parser.rest.starts_with(['"', '\'', '[']);
                let key = if is_text { "" } else { parser.word("a parameter")? };
                if !is_text && !parser.eat('=') {
                    require!(!may_be_text, "put the formula in quotes, as in formula(\"a + b\")");
                    return Err(parser.expected(&format!("`=` after `{key}`")));
                }
                let values = parser.values(depth)?.into_iter();
                axes.push(values.map(|value| (key.to_owned(), value)).collect());
                Ok(())
            })?;
        }
        let combinations = combinations(&axes, MAX_ALGORITHMS).ok_or_else(too_many)?;
        Ok(combinations.map(|arguments| Call { name: name.to_owned(), arguments }).collect())
    }

    fn values(&mut self, depth: usize) -> Result<Vec<Value>> {
        if !self.eat('[') {
            return self.value(depth);
        }
        let mut values = Vec::new();
        self.separated(']', |parser| {
            values.extend(parser.value(depth)?);
            if values.len() > MAX_ALGORITHMS { Err(too_many()) } else { Ok(()) }
        })?;
        require!(!values.is_empty(), "a list is empty");
        Ok(values)
    }

    /// One value, or several if it is a call with lists of its own.
    fn value(&mut self, depth: usize) -> Result<Vec<Value>> {
        if let Some(quote) = ['"', '\''].into_iter().find(|&quote| self.eat(quote)) {
            let (text, rest) =
                self.rest.split_once(quote).ok_or_else(|| Error::new("a quote is not closed"))?;
            self.rest = rest;
            return Ok(vec![text.into()]);
        }
        // A bare word, even `20` or `true`, is read as a call without arguments. Printing the call
        // gives the word back for `Value::parse` to type, and leaves a real nested call as text.
        Ok(self.call(depth + 1)?.iter().map(|call| Value::parse(&call.to_string())).collect())
    }

    /// Reads items with commas between them, up to and including `close`.
    fn separated(
        &mut self,
        close: char,
        mut item: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        while !self.eat(close) {
            item(self)?;
            if !self.eat(',') && !self.rest.starts_with(close) {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
        }
        Ok(())
    }

    fn word(&mut self, what: &str) -> Result<&'a str> {
        self.rest = self.rest.trim_start();
        let (word, rest) = self.rest.split_at(self.rest.find(ends_word).unwrap_or(self.rest.len()));
        self.rest = rest;
        if word.is_empty() { Err(self.expected(what)) } else { Ok(word) }
    }

    /// Passes over `symbol` if it comes next, and says whether it did.
    fn eat(&mut self, symbol: char) -> bool {
        self.rest = self.rest.trim_start();
        let Some(rest) = self.rest.strip_prefix(symbol) else { return false };
        self.rest = rest;
        true
    }

    fn expected(&self, what: &str) -> Error {
        let place = match self.rest.trim() {
            "" => "at the end".to_owned(),
            rest => format!("before `{rest}`"),
        };
        Error::new(format!("expected {what} {place}; write `name` or `name(key=value, ...)`"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn expand(text: &str) -> Vec<String> {
        Call::expand(text).unwrap().iter().map(Call::to_string).collect()
    }

    #[test]
    fn lists_expand_at_any_depth() {
        assert_eq!(expand(" olb () "), ["olb"]);
        assert_eq!(
            expand("batch(by=[olb, kpb(percent=[10,20.5])], period = 60,)"),
            [
                "batch(by=olb, period=60)",
                "batch(by=kpb(percent=10), period=60)",
                "batch(by=kpb(percent=20.5), period=60)"
            ]
        );
    }

    #[test]
    fn a_printed_call_reads_back_the_same() {
        let call =
            Call::parse(r#"mine(a="x, y", b='say "hi"', c="12", d=true, e="", f="g()")"#).unwrap();
        assert_eq!(call.arguments[2].1, Value::Text("12".into()));
        assert_eq!(Call::parse(&call.to_string()).unwrap(), call);
        assert_eq!(expand("kpb(percent=-0.0)"), ["kpb(percent=0)"]);
    }

    #[test]
    fn pythons_constants_are_values_unless_they_are_quoted() {
        let call = Call::parse("mine(a=True, b=False, c=None, d='None', e=none)").unwrap();
        let values: Vec<Value> = call.arguments.iter().map(|(_, value)| value.clone()).collect();
        assert_eq!(
            values,
            [true.into(), false.into(), Value::Nothing, "None".into(), "none".into()]
        );
        assert_eq!(call.to_string(), r#"mine(a=true, b=false, c=None, d="None", e=none)"#);
    }

    #[test]
    fn malformed_calls_say_what_was_expected() {
        let huge = format!("f({})", "a=[1,2,3,4,5,6,7,8,9,10],".repeat(30));
        let deep = "f(a=".repeat(1000);
        for (text, cause) in [
            ("", "expected a name at the end"),
            ("kpb(20)", "expected `=` after `20` before `)`"),
            ("kpb(percent=20", "expected `,` or `)` at the end"),
            ("kpb(percent=[])", "a list is empty"),
            ("olb met", "expected the end before `met`"),
            (&huge, "more than the limit"),
            (&deep, "nest more than"),
        ] {
            let message = Call::expand(text).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}
