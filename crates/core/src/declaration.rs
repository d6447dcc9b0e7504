//! What is known of a key at run time: its name, the values that it accepts, and its default.

use std::fmt;

use crate::formula::{Formula, Variable};
use crate::{About, Error, Result, Value, find_named};

/// A [`Key`](crate::Key) without its type. It feeds validation, `list` and the docs.
#[derive(Debug, Clone, Copy)]
pub struct Declaration {
    /// What users call it.
    pub name: &'static str,
    /// The values that it accepts.
    pub kind: Kind,
    /// What it means, for `list`.
    pub help: &'static str,
    /// Whether scenarios that differ only in this key meet the same workload.
    pub is_treatment: bool,
    /// A key that supplies the workload, beside which this one is a treatment after all.
    pub treatment_beside: Option<&'static Declaration>,
    /// Whether giving it makes an algorithm's result depend on the clock.
    pub uses_clock: bool,
    /// Whether the file that it names holds the tasks or jobs themselves.
    pub holds_items: bool,
    /// Whether it takes the name of a user's program as well as its words.
    pub takes_program: bool,
    /// What its formulas may use. It takes none if there are no variables.
    pub variables: &'static [Variable],
    pub(crate) default: Option<&'static str>,
    pub(crate) alias: Option<Alias>,
    /// The key that receives the value instead, if the user gives this one a path.
    pub(crate) file_key: Option<&'static Declaration>,
}

/// Another spelling of one of a key's words.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Alias {
    pub spelling: &'static str,
    pub word: &'static str,
}

/// What a key accepts. Ranges include both ends.
#[derive(Debug, Clone, Copy)]
pub enum Kind {
    /// `true` or `false`.
    Flag,
    /// A whole number from the first to the second.
    Whole(i64, i64),
    /// A number from the first to the second.
    Number(f64, f64),
    /// One of these words.
    Word(&'static [&'static str]),
    /// One of these words, or a number in this range.
    WordOrNumber(&'static [&'static str], f64, f64),
    /// `true`, `false`, or one of these words.
    FlagOrWord(&'static [&'static str]),
    /// Any text.
    Text,
    /// `formula("...")`, in the key's variables.
    Formula,
    /// A flag, a number or text, for a user's own code to check.
    Any,
    /// A path, which an experiment may give as a pattern. The file's content is part of what a
    /// stored row depends on.
    File,
    /// An algorithm of the study that this function describes.
    Algorithm(fn() -> &'static About),
}

impl Declaration {
    /// A key of a study that is put together at run time. Like the [study](About::keep), its texts
    /// are kept for good.
    pub fn of_any_kind(name: &str, default: Option<&Value>, is_treatment: bool) -> Self {
        Self {
            name: name.to_owned().leak(),
            kind: Kind::Any,
            help: "",
            is_treatment,
            treatment_beside: None,
            uses_clock: false,
            holds_items: false,
            takes_program: false,
            variables: &[],
            default: default.map(|value| &*value.to_string().leak()),
            alias: None,
            file_key: None,
        }
    }

    /// The key that should receive `value`. That is this key, unless it has a `file_key` and the
    /// value is text that is not a number, and so is taken for a path.
    pub fn taking(&'static self, value: &Value) -> &'static Self {
        match (self.file_key, value) {
            (Some(file_key), Value::Text(text)) if text.parse::<f64>().is_err() => file_key,
            _ => self,
        }
    }

    /// The value that the key has unless it is given one.
    pub fn default(&self) -> Option<Value> {
        let default = Value::parse(self.default?);
        Some(self.check(&default).expect("a key's default is one of its values"))
    }

    /// Whether the key names an input file.
    pub fn is_file(&self) -> bool {
        matches!(self.kind, Kind::File)
    }

    /// Checks that the key accepts `value`, and gives its one canonical form.
    pub fn check(&self, value: &Value) -> Result<Value> {
        if !self.variables.is_empty()
            && let Some(read) = Formula::of_call(&value.to_string(), self.variables)
        {
            let (_, call) = read.map_err(|error| error.at(format_args!("`{}`", self.name)))?;
            return Ok(Value::Text(call.to_string()));
        }
        // A bare name may be a word or a program, but any longer expression is meant as a formula.
        if let Value::Text(text) = value
            && !self.variables.is_empty()
            && self.variables.iter().all(|variable| variable.name != text)
            && Formula::parse(text, self.variables).is_ok()
        {
            return Err(Error::new(format!("write `{}` as formula(\"{text}\")", self.name)));
        }
        let checked = match (self.kind, value) {
            // Words are read in any letter case, and some keys have the word `none`.
            (Kind::Word(_) | Kind::WordOrNumber(..), Value::Nothing) => {
                return self.check(&value.to_string().into());
            }
            (Kind::Flag | Kind::FlagOrWord(_), Value::Flag(_)) | (Kind::File, Value::Text(_)) => {
                Some(value.clone())
            }
            // One number must have one spelling, or 2 and 2.0 would draw different instances.
            (Kind::Any, &Value::Number(number)) if number as i32 as f64 == number => {
                Some(Value::Whole(number as i64))
            }
            (Kind::Any, Value::Number(number)) => number.is_finite().then(|| value.clone()),
            (Kind::Any, _) => Some(value.clone()),
            (Kind::Text | Kind::Algorithm(_), _) => Some(Value::Text(value.to_string())),
            (Kind::Whole(low, high), Value::Whole(whole)) => {
                (low..=high).contains(whole).then(|| value.clone())
            }
            (Kind::Whole(low, high), _) => number_within(value, low as f64, high as f64)
                .filter(|number| number.fract() == 0.0)
                .map(|number| Value::Whole(number as i64)),
            // Only a registry knows the programs, so any other text is left for it to check.
            (Kind::Word(words), Value::Text(text)) if self.takes_program => {
                Some(self.canonical_word(words, text).map_or(value.clone(), Value::from))
            }
            (Kind::FlagOrWord(words), Value::Text(word)) => {
                self.canonical_word(words, word).ok().map(Value::from)
            }
            (Kind::Word(words) | Kind::WordOrNumber(words, ..), Value::Text(word)) => {
                Some(self.canonical_word(words, word)?.into())
            }
            (Kind::Number(low, high) | Kind::WordOrNumber(_, low, high), _) => {
                number_within(value, low, high).map(Value::Number)
            }
            _ => None,
        };
        checked.ok_or_else(|| {
            let quote = if matches!(value, Value::Text(_)) { "\"" } else { "" };
            Error::new(format!("`{}` must be {}, not {quote}{value}{quote}", self.name, self.kind))
        })
    }

    fn canonical_word(&self, words: &[&'static str], typed: &str) -> Result<&'static str> {
        let spellings = words.iter().copied().chain(self.alias.map(|alias| alias.spelling));
        let index = find_named(&format!("`{}` value", self.name), typed, spellings)?;
        match self.alias {
            Some(alias) if index == words.len() => Ok(alias.word),
            _ => Ok(words[index]),
        }
    }
}

fn number_within(value: &Value, low: f64, high: f64) -> Option<f64> {
    let number = value.as_number()?;
    // Adding zero turns -0 into 0.
    (low..=high).contains(&number).then_some(number + 0.0)
}

impl AsRef<Self> for Declaration {
    fn as_ref(&self) -> &Self {
        self
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Flag => f.write_str("true or false"),
            Self::Whole(low, high) => write!(f, "a whole number from {low} to {high}"),
            Self::Number(low, high) => {
                write!(f, "a number from {} to {}", Value::Number(low), Value::Number(high))
            }
            Self::Word(words) => write!(f, "one of {}", words.join(", ")),
            Self::WordOrNumber(words, low, high) => {
                write!(f, "{} or {}", words.join(", "), Self::Number(low, high))
            }
            Self::FlagOrWord(words) => write!(f, "true, false or {}", words.join(" or ")),
            Self::Text => f.write_str("text"),
            Self::Formula => f.write_str("a formula, as formula(\"a + b\")"),
            Self::Any => f.write_str("true, false, a finite number or text"),
            Self::File => f.write_str("a path"),
            Self::Algorithm(about) => write!(f, "an algorithm of the {} study", about().name),
        }
    }
}
