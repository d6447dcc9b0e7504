//! NumPy's `.npy` files.

use std::fmt::Display;
use std::fs::File;
use std::io::BufReader;

use gridsweep_core::{Error, Result, require};
use npyz::{DType, Deserialize, NpyFile, Order, TypeChar};

use crate::make_room;

/// Limits on the length of a plain array's header, and on the opening brackets in it.
const MAX_HEADER_BYTES: usize = 1024;
const MAX_BRACKETS: usize = 2;

/// An array of one or two dimensions, whose size is known before its values are read.
pub struct Array {
    file: Box<NpyFile<BufReader<File>>>,
    /// How many rows it has.
    pub rows: usize,
    /// How many columns it has, which is 1 if it has one dimension.
    pub columns: usize,
    /// Whether it has one dimension.
    pub is_flat: bool,
}

impl Array {
    pub(crate) const MAGIC: &[u8] = b"\x93NUMPY";

    pub(crate) fn open(file: BufReader<File>) -> Result<Self> {
        require!(has_plain_header(file.buffer()), "it is not a plain array of numbers");
        let file = NpyFile::new(file).map_err(damaged)?;
        let (rows, columns) = match *file.shape() {
            [rows] => (rows as usize, 1),
            [rows, columns] => (rows as usize, columns as usize),
            ref shape => {
                return Err(Error::new(format!("it has {} dimensions, not 1 or 2", shape.len())));
            }
        };
        Ok(Self { is_flat: file.shape().len() == 1, file: Box::new(file), rows, columns })
    }

    /// Its values, row by row.
    pub fn values(self) -> Result<Vec<f64>> {
        let Self { file, rows, columns, .. } = self;
        let order = file.order();
        let dtype = file.dtype();
        let kind = match &dtype {
            DType::Plain(kind) => Some((kind.type_char(), kind.size_field())),
            _ => None,
        };
        let values = match kind {
            Some((TypeChar::Float, 8)) => widened::<f64>(*file, |value| value),
            Some((TypeChar::Float, 4)) => widened::<f32>(*file, f64::from),
            Some((TypeChar::Int, 8)) => widened::<i64>(*file, |value| value as f64),
            Some((TypeChar::Int, 4)) => widened::<i32>(*file, f64::from),
            Some((TypeChar::Int, 2)) => widened::<i16>(*file, f64::from),
            Some((TypeChar::Int, 1)) => widened::<i8>(*file, f64::from),
            Some((TypeChar::Uint, 8)) => widened::<u64>(*file, |value| value as f64),
            Some((TypeChar::Uint, 4)) => widened::<u32>(*file, f64::from),
            Some((TypeChar::Uint, 2)) => widened::<u16>(*file, f64::from),
            Some((TypeChar::Uint, 1)) => widened::<u8>(*file, f64::from),
            _ => Err(Error::new(format!("its type is {}; save it as float64", dtype.descr()))),
        }?;
        Ok(match order {
            Order::C => values,
            Order::Fortran => transposed(&values, columns, rows),
        })
    }
}

/// Reorders the values of a table of this size from row by row to column by column.
pub fn transposed(values: &[f64], rows: usize, columns: usize) -> Vec<f64> {
    (0..values.len()).map(|index| values[index % rows * columns + index / rows]).collect()
}

/// Whether a file starts with a header such as NumPy writes for a plain array. No other is safe to
/// give to npyz, which allocates whatever length a header claims, takes exponential time over
/// nested brackets, and multiplies the sizes without checking for overflow.
fn has_plain_header(start: &[u8]) -> bool {
    let (length, rest) = match start[Array::MAGIC.len()..] {
        [1, _, a, b, ref rest @ ..] | [_, _, a, b, 0, 0, ref rest @ ..] => {
            (usize::from(u16::from_le_bytes([a, b])), rest)
        }
        _ => return false,
    };
    let Some(header) = rest.get(..length) else { return false };
    let brackets = header.iter().filter(|byte| b"([{".contains(byte)).count();
    let text = String::from_utf8_lossy(header);
    let numbers = text.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
    let product =
        numbers.map(|digits| digits.parse().unwrap_or(f64::MAX).max(1.0)).product::<f64>();
    length <= MAX_HEADER_BYTES && brackets <= MAX_BRACKETS && product < 1e18
}

fn widened<T: Deserialize>(
    file: NpyFile<BufReader<File>>,
    widen: fn(T) -> f64,
) -> Result<Vec<f64>> {
    let mut values = Vec::new();
    for value in file.data().map_err(damaged)? {
        make_room(&mut values, 1)?;
        values.push(widen(value.map_err(damaged)?));
    }
    Ok(values)
}

fn damaged(cause: impl Display) -> Error {
    Error::new(format!("the array is cut off or damaged: {cause}"))
}
