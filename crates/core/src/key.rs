//! Typed handles on scenario keys, study options and algorithms' parameters.

use std::marker::PhantomData;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::declaration::Alias;
use crate::formula::{Formula, Variable};
use crate::{Algorithm, Custom, Declaration, Kind, Nested, Study, Value};

/// A named value of type `T` that users may set. It is declared once, as a constant, and code
/// reads it with [`Settings::get`](crate::Settings::get).
///
/// A key is optional until [`or`](Key::or) gives it a default:
///
/// ```
/// use gridsweep_core::{Key, Kind};
///
/// const WEIGHT: Key<f64> = Key::new("weight", Kind::Number(0.0, 9.0), "How much").or("4");
/// const ROUNDS: Key<Option<usize>> = Key::new("rounds", Kind::Whole(1, 100), "How often");
/// ```
///
/// A type that cannot hold the key's values does not compile:
///
/// ```compile_fail
/// # use gridsweep_core::{Key, Kind};
/// const WEIGHT: Key<usize> = Key::new("weight", Kind::Number(0.0, 9.0), "How much").or("4");
/// ```
#[derive(Debug)]
pub struct Key<T = f64> {
    /// The key without its type, for lists of keys. See [`keys!`](crate::keys).
    pub declaration: Declaration,
    value_type: PhantomData<fn() -> T>,
}

impl<T: KeyType> Key<Option<T>> {
    /// A key that accepts `kind`.
    ///
    /// # Panics
    /// If `T` cannot hold those values. In a constant, that is an error at compile time.
    pub const fn new(name: &'static str, kind: Kind, help: &'static str) -> Self {
        assert!(T::FORM.holds(kind), "the key's type cannot hold the values of its kind");
        let declaration = Declaration {
            name,
            kind,
            help,
            is_treatment: false,
            treatment_beside: None,
            uses_clock: false,
            holds_items: false,
            takes_program: false,
            variables: &[],
            default: None,
            alias: None,
            file_key: None,
        };
        Self { declaration, value_type: PhantomData }
    }

    /// Gives the key a default, spelt as a user would type it.
    pub const fn or(self, default: &'static str) -> Key<T> {
        let declaration = Declaration { default: Some(default), ..self.declaration };
        Key { declaration, value_type: PhantomData }
    }
}

impl<T: Choice> Key<Option<T>> {
    /// A key that takes one of the words of `T`. See [`choices!`](crate::choices).
    pub const fn word(name: &'static str, help: &'static str) -> Self {
        Self::new(name, Kind::Word(T::WORDS), help)
    }
}

impl<T: Choice> Key<Option<WordOrProgram<T>>> {
    /// A parameter that takes one of the words of `T`, or a user's program.
    pub const fn word_or_program(name: &'static str, help: &'static str) -> Self {
        let mut key = Self::new(name, Kind::Word(T::WORDS), help);
        key.declaration.takes_program = true;
        key
    }
}

impl Key<Option<Formula>> {
    /// A parameter that takes a formula in these variables.
    pub const fn formula(
        name: &'static str,
        variables: &'static [Variable],
        help: &'static str,
    ) -> Self {
        Self::new(name, Kind::Formula, help).or_formula(variables)
    }
}

impl<S: Study> Key<Option<Nested<S>>> {
    /// A parameter that takes any registered algorithm of the study `S`.
    pub const fn algorithm(name: &'static str, help: &'static str) -> Self {
        Self::new(name, Kind::Algorithm(S::about), help)
    }
}

impl<T> Key<T> {
    /// Accepts `spelling` in place of `word`.
    pub const fn alias(mut self, spelling: &'static str, word: &'static str) -> Self {
        self.declaration.alias = Some(Alias { spelling, word });
        self
    }

    /// Lets a parameter also take a formula in these variables.
    pub const fn or_formula(mut self, variables: &'static [Variable]) -> Self {
        self.declaration.variables = variables;
        self
    }

    /// Lets users give a path where this key expects a count. The path then becomes the value of
    /// `file_key` instead.
    pub const fn or_file(mut self, file_key: &'static Declaration) -> Self {
        self.declaration.file_key = Some(file_key);
        self
    }

    /// Marks a scenario key as a treatment: something done to a workload, which has no part in
    /// drawing it. Every level of a treatment therefore meets the same instances.
    pub const fn treatment(mut self) -> Self {
        self.declaration.is_treatment = true;
        self
    }

    /// Marks a scenario key as a treatment in the scenarios that give `source`. In the others it
    /// takes part in drawing the workload.
    pub const fn treatment_beside(mut self, source: &'static Declaration) -> Self {
        self.declaration.treatment_beside = Some(source);
        self
    }

    /// Marks a key whose file holds the tasks or jobs themselves. Scenarios that read the same
    /// such file are not independent samples.
    pub const fn holds_items(mut self) -> Self {
        self.declaration.holds_items = true;
        self
    }

    /// Marks a parameter that makes results depend on the clock, so that they cannot be repeated.
    pub const fn uses_clock(mut self) -> Self {
        self.declaration.uses_clock = true;
        self
    }
}

impl<T> Deref for Key<T> {
    type Target = Declaration;

    fn deref(&self) -> &Declaration {
        &self.declaration
    }
}

impl<T> AsRef<Declaration> for Key<T> {
    fn as_ref(&self) -> &Declaration {
        &self.declaration
    }
}

/// A list of keys of any types, as a `&'static [Declaration]`.
#[macro_export]
macro_rules! keys {
    ($($key:expr),* $(,)?) => {
        const { &[$($key.declaration),*] as &[$crate::Declaration] }
    };
}

/// A checked value, with the context that is needed to read it as a Rust type.
#[derive(Clone, Copy)]
pub struct Stored<'a> {
    pub(crate) value: Option<&'a Value>,
    /// Where a relative path starts.
    pub(crate) folder: &'a Path,
    pub(crate) algorithm: Option<&'a Arc<Algorithm>>,
    pub(crate) variables: &'static [Variable],
}

/// A Rust type that a key's value can be read as.
pub trait KeyType: Sized {
    /// The values that it can hold.
    const FORM: Form;

    /// Gives `None` if there is no value.
    fn read(stored: Stored) -> Option<Self>;
}

/// The values that a [`KeyType`] can hold.
#[derive(Debug, Clone, Copy)]
pub enum Form {
    /// True and false.
    Flag,
    /// Whole numbers from 0.
    Count,
    /// Whole numbers of either sign.
    Whole,
    /// Any number.
    Number,
    /// One word from a list of this length.
    Word(usize),
    /// One word from a list of this length, or any number.
    WordOrNumber(usize),
    /// Any value, as it is spelt.
    Text,
    /// Paths.
    File,
    /// Algorithms.
    Algorithm,
}

impl Form {
    const fn holds(self, kind: Kind) -> bool {
        match (self, kind) {
            (Self::Count, Kind::Whole(low, _)) => low >= 0,
            (Self::Word(count), Kind::Word(words))
            | (Self::WordOrNumber(count), Kind::WordOrNumber(words, ..)) => words.len() == count,
            (Self::Flag, Kind::Flag)
            | (Self::Whole, Kind::Whole(..))
            | (Self::Number, Kind::Whole(..) | Kind::Number(..))
            | (Self::Text, _)
            | (Self::File, Kind::File)
            | (Self::Algorithm, Kind::Algorithm(_)) => true,
            _ => false,
        }
    }
}

impl<T: KeyType> KeyType for Option<T> {
    const FORM: Form = T::FORM;

    fn read(stored: Stored) -> Option<Self> {
        Some(T::read(stored))
    }
}

impl KeyType for bool {
    const FORM: Form = Form::Flag;

    fn read(stored: Stored) -> Option<Self> {
        stored.value.map(|value| *value == Value::Flag(true))
    }
}

impl KeyType for i64 {
    const FORM: Form = Form::Whole;

    fn read(stored: Stored) -> Option<Self> {
        stored.value?.as_whole()
    }
}

impl KeyType for u64 {
    const FORM: Form = Form::Count;

    fn read(stored: Stored) -> Option<Self> {
        i64::read(stored)?.try_into().ok()
    }
}

impl KeyType for usize {
    const FORM: Form = Form::Count;

    fn read(stored: Stored) -> Option<Self> {
        i64::read(stored)?.try_into().ok()
    }
}

impl KeyType for f64 {
    const FORM: Form = Form::Number;

    fn read(stored: Stored) -> Option<Self> {
        stored.value?.as_number()
    }
}

impl KeyType for String {
    const FORM: Form = Form::Text;

    fn read(stored: Stored) -> Option<Self> {
        stored.value.map(Value::to_string)
    }
}

impl KeyType for PathBuf {
    const FORM: Form = Form::File;

    fn read(stored: Stored) -> Option<Self> {
        Some(stored.folder.join(stored.value?.as_text()?))
    }
}

/// An enum whose variants users name by words. [`choices!`](crate::choices) declares one.
pub trait Choice: Copy + 'static {
    /// Every variant.
    const ALL: &'static [Self];
    /// The word for each of [`Self::ALL`].
    const WORDS: &'static [&'static str];

    /// The word that names this variant.
    fn word(self) -> &'static str
    where
        Self: PartialEq,
    {
        let position = Self::ALL.iter().position(|&variant| variant == self);
        Self::WORDS[position.expect("every variant is listed")]
    }
}

impl<T: Choice> KeyType for T {
    const FORM: Form = Form::Word(T::WORDS.len());

    fn read(stored: Stored) -> Option<Self> {
        let word = stored.value?.as_text()?;
        let position = T::WORDS.iter().position(|&known| known == word)?;
        Some(T::ALL[position])
    }
}

/// Declares an enum with a word for each variant, for [`Key::word`].
///
/// ```
/// gridsweep_core::choices! {
///     /// The order of a queue.
///     pub enum Order {
///         /// The oldest first.
///         Arrival = "arrival",
///         /// The least estimate first.
///         Shortest = "shortest",
///     }
/// }
/// ```
#[macro_export]
macro_rules! choices {
    (
        $(#[$attribute:meta])*
        $visibility:vis enum $name:ident {
            $($(#[$variant_attribute:meta])* $variant:ident = $word:literal),+ $(,)?
        }
    ) => {
        $(#[$attribute])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        $visibility enum $name {
            $($(#[$variant_attribute])* $variant),+
        }

        impl $crate::Choice for $name {
            const ALL: &'static [Self] = &[$(Self::$variant),+];
            const WORDS: &'static [&'static str] = &[$($word),+];
        }
    };
}

/// The value of a key that takes either a word or a number.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum WordOr<T> {
    /// One of the words of `T`.
    Word(T),
    /// A number.
    Number(f64),
}

impl<T: Choice> KeyType for WordOr<T> {
    const FORM: Form = Form::WordOrNumber(T::WORDS.len());

    fn read(stored: Stored) -> Option<Self> {
        match f64::read(stored) {
            Some(number) => Some(Self::Number(number)),
            None => T::read(stored).map(Self::Word),
        }
    }
}

/// The value of a parameter that takes either a word or a user's program.
#[derive(Debug, Clone)]
pub enum WordOrProgram<T> {
    /// One of the words of `T`.
    Word(T),
    /// A program, with its parameters.
    Program(Custom),
    /// A formula, which only a key that has variables takes.
    Formula(Formula),
}

impl<T: Choice> KeyType for WordOrProgram<T> {
    const FORM: Form = Form::Word(T::WORDS.len());

    fn read(stored: Stored) -> Option<Self> {
        match stored.algorithm {
            Some(algorithm) => algorithm.custom.clone().map(Self::Program),
            None => {
                T::read(stored).map(Self::Word).or_else(|| Formula::read(stored).map(Self::Formula))
            }
        }
    }
}
