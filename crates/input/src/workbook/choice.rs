//! Which sheet of a workbook is read.

use calamine::{Reader, SheetType, SheetVisible};
use gridsweep_core::{Error, Result};

use super::{Workbook, not_a_workbook, text_of};
use crate::{excerpt, looks_numeric};

/// The most sheets that a message names.
const MOST_LISTED: usize = 20;

/// What the user says of one file's sheet.
#[derive(Debug, Clone, Default)]
pub(crate) struct SheetChoice {
    name: Option<String>,
    /// Whether the name is meant for this very file, and not for whichever of several has it.
    pub is_required: bool,
    /// What goes before a name to choose it for this file alone, such as `jobs=`.
    prefix: String,
}

impl SheetChoice {
    /// The choice for `file`, one of a scenario's `files`. `text` is a sheet's name, or pairs such
    /// as `jobs=Monday, resources=Pool`.
    pub fn new(text: Option<&str>, file: &str, files: &[&str]) -> Self {
        let prefix = if files.len() > 1 { format!("{file}=") } else { String::new() };
        let Some(text) = text else { return Self { prefix, ..Self::default() } };
        let pair = |part| {
            let (file, name) = str::split_once(part, '=')?;
            files.contains(&file.trim()).then(|| (file.trim(), name.trim()))
        };
        if let Some((_, name)) = text.split(',').filter_map(pair).find(|pair| pair.0 == file) {
            return Self { name: Some(name.to_owned()), is_required: true, prefix };
        }
        // What is left is one name, which may itself hold commas and equals signs.
        let rest: Vec<&str> = text.split(',').filter(|part| pair(part).is_none()).collect();
        let name = (!rest.is_empty()).then(|| rest.join(","));
        Self { is_required: name.is_some() && files.len() == 1, name, prefix }
    }

    /// The name of the sheet to read: the chosen one, or else the only one that shows any data.
    pub(super) fn find_in(&self, workbook: &mut Workbook) -> Result<String> {
        let mut sheets = workbook.xlsx.sheets_metadata().to_vec();
        sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
        if let Some(name) = &self.name {
            // Excel ignores the letter case of sheets' names.
            let folded = |name: &str| name.trim().to_lowercase();
            if let Some(sheet) = sheets.iter().find(|sheet| folded(&sheet.name) == folded(name)) {
                return Ok(sheet.name.clone());
            }
            if self.is_required {
                let names = listed(sheets.iter().map(|sheet| &sheet.name));
                return Err(Error::new(format!("it has no sheet {}, only {names}", excerpt(name))));
            }
        }
        sheets.retain(|sheet| sheet.visible == SheetVisible::Visible);
        let first = sheets.first().ok_or_else(|| not_a_workbook("it shows no sheet"))?;
        let mut with_data = Vec::new();
        for sheet in &sheets {
            if holds_data(workbook, &sheet.name)? {
                with_data.push(&sheet.name);
            }
        }
        match with_data[..] {
            [] => Ok(first.name.clone()),
            [only] => Ok(only.clone()),
            _ => {
                let cause = format!("several sheets hold data: {}", listed(with_data));
                let advice = format!("give --sheet {}NAME (`sheet` in a scenario)", self.prefix);
                Err(Error::new(cause).advise(advice))
            }
        }
    }
}

/// Whether a sheet has a number or a formula. One with only words is a cover or a page of notes.
fn holds_data(workbook: &mut Workbook, sheet: &str) -> Result<bool> {
    let mut reader = workbook.xlsx.worksheet_cells_reader(sheet).map_err(not_a_workbook)?;
    while let Some(cell) = reader.next_cell_with_formula_metadata().map_err(not_a_workbook)? {
        if cell.formula.is_some() || looks_numeric(text_of(&cell.value).trim()) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn listed<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    let names: Vec<String> = names.into_iter().take(MOST_LISTED).map(|it| excerpt(it)).collect();
    names.join(", ")
}
