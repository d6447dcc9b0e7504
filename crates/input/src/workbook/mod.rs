//! `.xlsx` workbooks. [`choice`] picks a sheet, and [`sheet`] reads its cells.

mod choice;
mod sheet;

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek};

use calamine::{DataRef, Reader, Xlsx};
pub(crate) use choice::SheetChoice;
use gridsweep_core::{Error, Result, require};
use quick_xml::events::Event;
pub(crate) use sheet::Sheet;
use zip::ZipArchive;

use crate::packed::{PAST_THE_LIMIT, unpacked_limit};
use crate::unreadable;

pub(crate) const MAGIC: &[u8] = b"PK\x03\x04";

struct Workbook {
    xlsx: Xlsx<BufReader<File>>,
    /// The most bytes that a sheet's cells may hold.
    limit: u64,
    /// Whether it asks to be calculated when it is opened. Programs that write formulas and cannot
    /// calculate them ask for that, and may store 0 for each.
    awaits_calculation: bool,
}

impl Workbook {
    fn open(mut file: BufReader<File>) -> Result<Self> {
        let size = file.get_ref().metadata().map_err(unreadable)?.len();
        let limit = unpacked_limit(size);
        let mut archive = ZipArchive::new(&mut file).map_err(not_a_workbook)?;
        check_unpacked_size(&mut archive, limit)?;
        let awaits_calculation = match archive.by_name("xl/workbook.xml") {
            Ok(part) => awaits_calculation(part)?,
            Err(_) => false,
        };
        file.rewind().map_err(unreadable)?;
        Ok(Self { xlsx: Xlsx::new(file).map_err(not_a_workbook)?, limit, awaits_calculation })
    }
}

/// Checks that the archive unpacks to under `limit` bytes. The sizes that it declares may be false,
/// so every part is really unpacked, and then discarded.
fn check_unpacked_size(archive: &mut ZipArchive<impl Read + Seek>, limit: u64) -> Result<()> {
    let mut left = limit;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(not_a_workbook)?;
        left -= io::copy(&mut part.take(left), &mut io::sink()).map_err(not_a_workbook)?;
        require!(left > 0, "{PAST_THE_LIMIT}; save it as CSV");
    }
    Ok(())
}

/// Reads the element `calcPr` (ECMA-376 part 1, 18.2.2), which calamine does not show.
fn awaits_calculation(part: impl Read) -> Result<bool> {
    let mut xml = quick_xml::Reader::from_reader(BufReader::new(part));
    let mut buffer = Vec::new();
    loop {
        match xml.read_event_into(&mut buffer).map_err(not_a_workbook)? {
            Event::Start(tag) | Event::Empty(tag) if tag.local_name().as_ref() == "calcPr" => {
                return Ok(tag.attributes().flatten().any(|attribute| {
                    matches!(
                        (attribute.key.as_ref(), attribute.value.as_ref()),
                        ("fullCalcOnLoad", "1" | "true") | ("calcOnSave", "0" | "false")
                    )
                }));
            }
            Event::Eof => return Ok(false),
            _ => buffer.clear(),
        }
    }
}

/// A cell's value as text. A number is written so that parsing it gives exactly the same number.
fn text_of(value: &DataRef) -> String {
    match value {
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => number.to_string(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.clone()
        }
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::Bool(flag) => flag.to_string(),
        // Excel stores these as a count of days, which must not be mistaken for seconds.
        DataRef::DateTime(_) => "a date or a time of day".to_owned(),
        DataRef::Error(error) => error.to_string(),
        DataRef::Empty => String::new(),
    }
}

fn not_a_workbook(cause: impl Display) -> Error {
    Error::new(format!(
        "it cannot be read as an .xlsx workbook ({cause}); save it as one, or as CSV"
    ))
}
