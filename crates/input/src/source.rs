//! Where a reader's input comes from: a file, a sheet of a workbook, or a table in memory.

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gridsweep_core::{Error, Inputs, Key, Kind, Result, Settings, require};

use crate::workbook::{self, Sheet, SheetChoice};
use crate::{Array, Lines, Rows, in_file, packed};

/// The scenario key that chooses among a workbook's sheets. Every study that reads files has it.
pub const SHEET: Key<Option<String>> = Key::new(
    "sheet",
    Kind::Text,
    "The sheet of a workbook to read; or KEY=SHEET for each file, with any _file left off the key",
);

/// Something to read. A path converts into one.
#[derive(Debug, Clone)]
pub struct Source {
    path: PathBuf,
    /// A table that stands in for the file. The path is then only a name for messages.
    csv: Option<Arc<[u8]>>,
    sheet: SheetChoice,
}

/// What a source holds, as its first bytes tell.
pub enum Content {
    /// Text, gzipped or not.
    Text(Lines),
    /// A sheet of an `.xlsx` workbook.
    Sheet(Rows),
    /// NumPy's `.npy`.
    Array(Array),
}

impl<P: AsRef<Path> + ?Sized> From<&P> for Source {
    fn from(path: &P) -> Self {
        Self { path: path.as_ref().to_owned(), csv: None, sheet: SheetChoice::default() }
    }
}

impl Source {
    /// What a scenario's `key` names, if it is given.
    pub fn of(key: &Key<Option<PathBuf>>, values: &Settings, inputs: &Inputs) -> Option<Self> {
        let path = values.get(key)?;
        let files: Vec<&str> = values.files().map(|(key, _)| short_name(key.name)).collect();
        let sheet = SheetChoice::new(values.get(&SHEET).as_deref(), short_name(key.name), &files);
        Some(Self { path, csv: inputs.provided(key), sheet })
    }

    /// A table in memory, as CSV with a heading. Messages call it `name`.
    pub fn in_memory(name: &str, csv: Arc<[u8]>) -> Self {
        Self { csv: Some(csv), ..Self::from(name) }
    }

    /// The same file, which must be a workbook that has this sheet.
    pub fn with_sheet(self, name: &str) -> Self {
        Self { sheet: SheetChoice::new(Some(name), "", &[""]), ..self }
    }

    /// Whether it is a file that starts as Parquet does, and no sheet is asked of it. This crate
    /// cannot read one.
    pub fn is_parquet(&self) -> bool {
        // Looking at the start of a pipe would use it up.
        let is_file = self.csv.is_none() && !self.sheet.is_required && self.path.is_file();
        is_file && packed::open(&self.path).is_ok_and(|file| file.buffer().starts_with(b"PAR1"))
    }

    /// The file's path, or the name of the table in memory.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What tells it from the other sources of one experiment.
    pub fn identity(&self) -> String {
        format!("{:?} {:?}", self.path, self.sheet)
    }

    /// Whether it is a table in memory, whose first row is therefore certainly its heading.
    pub fn is_in_memory(&self) -> bool {
        self.csv.is_some()
    }

    /// Opens it for a reader, and names it in any error.
    pub fn read<T>(&self, read: impl FnOnce(Content) -> Result<T>) -> Result<T> {
        in_file(&self.path, |_| read(self.open()?))
    }

    fn open(&self) -> Result<Content> {
        if let Some(csv) = &self.csv {
            return Ok(Content::Text(Lines::of_csv(Cursor::new(csv.clone()))));
        }
        let file = packed::open(&self.path)?;
        if file.buffer().starts_with(workbook::MAGIC) {
            return Ok(Content::Sheet(Rows::of_sheet(Sheet::read(file, &self.sheet)?)));
        }
        require!(!self.sheet.is_required, "`sheet` is given, but this is not an .xlsx workbook");
        if file.buffer().starts_with(Array::MAGIC) {
            return Array::open(file).map(Content::Array);
        }
        Ok(Content::Text(Lines::of_file(file)))
    }
}

/// What `sheet` calls the file that a key names. It is also the name of the key's flag.
fn short_name(key: &str) -> &str {
    key.trim_end_matches("_file")
}

impl Content {
    /// The cells of text or of a sheet.
    pub fn into_rows(self) -> Result<Rows> {
        match self {
            Self::Text(lines) => Rows::of_text(lines),
            Self::Sheet(rows) => Ok(rows),
            Self::Array(_) => Err(Error::new("an array has no headings; save it as CSV")),
        }
    }
}
