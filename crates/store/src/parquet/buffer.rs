//! One column of the rows that are not yet written.
//!
//! Most columns have one value for thousands of rows, so rows are added a stretch at a time, and a
//! text is looked up once for its whole stretch.

use std::collections::HashMap;

use polars_arrow::array::{
    Array, DictionaryArray, MutableArray, MutableBooleanArray, MutablePrimitiveArray, Utf8ViewArray,
};
use polars_arrow::datatypes::ArrowDataType;
use polars_arrow::types::NativeType;

/// What some consecutive rows have in one column. The variant decides the column's type.
#[derive(Clone, Copy)]
pub enum Entries<'a> {
    /// One text for all of the rows.
    Text(Option<&'a str>),
    /// One flag for all of them.
    Flag(Option<bool>),
    /// One whole number for all of them.
    Whole(Option<i64>),
    /// One number for all of them.
    Number(Option<f64>),
    /// A text for each row.
    Texts(&'a [String]),
    /// A whole number for each row, with NaN for null.
    Wholes(&'a [f64]),
    /// A number for each row, with NaN for null.
    Numbers(&'a [f64]),
}

/// A column's values so far.
pub enum Buffer {
    Text(Dictionary),
    Flag(MutableBooleanArray),
    Whole(MutablePrimitiveArray<i64>),
    Number(MutablePrimitiveArray<f64>),
}

/// Texts, as a number for each row and the text that each number stands for.
#[derive(Default)]
pub struct Dictionary {
    keys: MutablePrimitiveArray<u32>,
    key_of_text: HashMap<String, u32>,
}

impl Buffer {
    /// An empty column of the type that `entries` have.
    pub fn for_entries(entries: Entries) -> Self {
        match entries {
            Entries::Text(_) | Entries::Texts(_) => Self::Text(Dictionary::default()),
            Entries::Flag(_) => Self::Flag(MutableBooleanArray::new()),
            Entries::Whole(_) | Entries::Wholes(_) => Self::Whole(MutablePrimitiveArray::new()),
            Entries::Number(_) | Entries::Numbers(_) => Self::Number(MutablePrimitiveArray::new()),
        }
    }

    /// The type that readers see.
    pub fn data_type(&self) -> ArrowDataType {
        match self {
            Self::Text(_) => ArrowDataType::Utf8View,
            Self::Flag(_) => ArrowDataType::Boolean,
            Self::Whole(_) => ArrowDataType::Int64,
            Self::Number(_) => ArrowDataType::Float64,
        }
    }

    /// Adds `count` rows.
    pub fn extend(&mut self, entries: Entries, count: usize) {
        match (self, entries) {
            (Self::Text(texts), Entries::Text(text)) => texts.repeat(text, count),
            (Self::Text(texts), Entries::Texts(each)) => {
                for text in each {
                    texts.repeat(Some(text), 1);
                }
            }
            (Self::Flag(flags), Entries::Flag(flag)) => flags.extend_constant(count, flag),
            (Self::Whole(wholes), Entries::Whole(whole)) => wholes.extend_constant(count, whole),
            (Self::Whole(wholes), Entries::Wholes(each)) => append(wholes, each, |it| it as i64),
            (Self::Number(numbers), Entries::Number(number)) => {
                numbers.extend_constant(count, number.filter(|number| !number.is_nan()));
            }
            (Self::Number(numbers), Entries::Numbers(each)) => append(numbers, each, |it| it),
            _ => unreachable!("a column keeps the type of its first entries"),
        }
    }

    /// Gives the rows, and leaves none.
    pub fn take(&mut self) -> Box<dyn Array> {
        match self {
            Self::Text(texts) => std::mem::take(texts).into_array(),
            Self::Flag(flags) => flags.as_box(),
            Self::Whole(wholes) => wholes.as_box(),
            Self::Number(numbers) => numbers.as_box(),
        }
    }
}

/// Adds numbers in which NaN stands for null, a stretch of nulls or of values at a time.
fn append<T: NativeType>(
    column: &mut MutablePrimitiveArray<T>,
    numbers: &[f64],
    convert: impl Fn(f64) -> T,
) {
    for stretch in numbers.chunk_by(|a, b| a.is_nan() == b.is_nan()) {
        if stretch[0].is_nan() {
            column.extend_constant(stretch.len(), None);
        } else {
            column.extend_trusted_len_values(stretch.iter().map(|&number| convert(number)));
        }
    }
}

impl Dictionary {
    fn repeat(&mut self, text: Option<&str>, count: usize) {
        let next_key = self.key_of_text.len() as u32;
        let key = text.map(|text| *self.key_of_text.entry(text.to_owned()).or_insert(next_key));
        self.keys.extend_constant(count, key);
    }

    fn into_array(self) -> Box<dyn Array> {
        let mut texts = vec![""; self.key_of_text.len()];
        for (text, &key) in &self.key_of_text {
            texts[key as usize] = text;
        }
        let texts = Utf8ViewArray::from_slice_values(texts).boxed();
        let array = DictionaryArray::try_from_keys(self.keys.freeze(), texts, false);
        array.expect("each key has its text").boxed()
    }
}
