//! The report's page, which is one file that needs no other.

use gridsweep_core::{Error, Result};
use gridsweep_plot::{Font, Typeface};
use minijinja::Environment;
use minijinja::value::Serde;
use serde::Serialize;

use super::glossary;
use crate::engine::{Content, Item, narrow_name, sheet_name};
use crate::tables::{Column, Typeset, TypesetCell};
use crate::wording::capitalized;

/// The most bytes of SVG that a page embeds. Sheets that would exceed this are linked instead.
const SVG_BUDGET: usize = 2_500_000;
/// The size of a table's text, and the width that it has, in pixels. The width leaves room for the
/// cells' padding, and for a browser's font being wider than the one that is measured.
const TABLE_TYPE_SIZE: f64 = 14.0;
const TABLE_ROOM: f64 = 860.0;

/// The page's own words.
#[derive(Default, Serialize)]
pub struct Front {
    pub name: String,
    pub subtitle: String,
    /// The sentences that it leads with.
    pub summary: Vec<String>,
    pub findings: Vec<String>,
    pub glossary: Vec<glossary::Section>,
}

#[derive(Serialize)]
struct Page<'a> {
    front: Front,
    /// The figure under the summary, and the table after that.
    leading: Vec<Section<'a>>,
    /// Those that are folded away.
    details: Vec<Section<'a>>,
    methods: &'a [String],
}

/// A figure or a table.
#[derive(Default, Serialize)]
struct Section<'a> {
    id: String,
    title: String,
    caption: &'a str,
    sheets: Vec<&'a str>,
    bands: Vec<Band>,
    links: Vec<Link>,
}

#[derive(Serialize)]
struct Link {
    text: String,
    address: String,
}

/// Some columns of a table.
#[derive(Serialize)]
struct Band {
    columns: Vec<Column>,
    rows: Vec<BandRow>,
}

#[derive(Serialize)]
struct BandRow {
    is_summary: bool,
    cells: Vec<BandCell>,
}

#[derive(Serialize)]
struct BandCell {
    entry: TypesetCell,
    is_numeric: bool,
    has_sign_room: bool,
    span: usize,
}

pub fn page(front: Front, items: &[Item]) -> Result<String> {
    let mut page = Page { front, leading: Vec::new(), details: Vec::new(), methods: &[] };
    let first_table = items.iter().find(|item| matches!(item.content, Content::Table(_)));
    let mut budget = SVG_BUDGET;
    for (at, item) in items.iter().enumerate() {
        if let Content::Methods(paragraphs) = &item.content {
            page.methods = paragraphs;
            continue;
        }
        let mut section = Section::new(item);
        section.link(item, &mut budget);
        if at == 0 || first_table.is_some_and(|table| std::ptr::eq(table, item)) {
            page.leading.push(section);
        } else {
            page.details.push(section);
        }
    }
    fill("page.html", &page)
}

/// One figure or table, as a piece of any page.
pub fn fragment(item: &Item) -> Result<String> {
    #[derive(Serialize)]
    struct Fragment<'a> {
        section: Section<'a>,
    }
    fill("section.html", &Fragment { section: Section::new(item) })
}

fn fill(template: &str, context: &impl Serialize) -> Result<String> {
    // minijinja escapes values for HTML because the templates' names end in `.html`.
    let mut environment = Environment::new();
    environment.add_template("section.html", include_str!("section.html")).map_err(Error::new)?;
    environment.add_template("page.html", include_str!("page.html")).map_err(Error::new)?;
    environment.get_template(template).and_then(|it| it.render(Serde(context))).map_err(Error::new)
}

impl<'a> Section<'a> {
    fn new(item: &'a Item) -> Self {
        let id = item.entry.request.name.replace('/', "-");
        match &item.content {
            Content::Figure(drawing) => Self {
                id,
                title: drawing.title.clone(),
                caption: &drawing.caption,
                sheets: item.sheets.iter().map(|sheet| sheet.svg.as_str()).collect(),
                ..Self::default()
            },
            Content::Table(table) => Self {
                id,
                title: format!("{}: {}", capitalized(item.entry.kind.name()), table.title),
                caption: &table.note,
                bands: bands(&table.typeset),
                ..Self::default()
            },
            Content::Methods(_) => Self::default(),
        }
    }

    /// Adds the links to an item's files, and to those of its sheets that are past the budget.
    fn link(&mut self, item: &Item, budget: &mut usize) {
        let name = &item.entry.request.name;
        let mut add =
            |text: &str, address: String| self.links.push(Link { text: text.to_owned(), address });
        if self.sheets.is_empty() {
            add("LaTeX", format!("{name}.tex"));
        } else {
            add("PDF", format!("{name}.pdf"));
            add("One-column PDF", format!("{}.pdf", narrow_name(name)));
            add("SVG", format!("{name}.svg"));
        }
        add("CSV", format!("{name}.csv"));
        // No one figure may take so much that those after it have nothing.
        let mut room = *budget / 3;
        let mut held = 0;
        while let Some(sheet) = self.sheets.get(held).filter(|sheet| sheet.len() <= room) {
            room -= sheet.len();
            *budget -= sheet.len();
            held += 1;
        }
        for sheet in held..self.sheets.len() {
            add(&format!("Sheet {}", sheet + 1), format!("{}.svg", sheet_name(name, sheet)));
        }
        self.sheets.truncate(held);
    }
}

/// The table in bands that each fit the page's width.
fn bands(table: &Typeset) -> Vec<Band> {
    let fit = table.fit(Font::new(Typeface::Sans, TABLE_TYPE_SIZE), TABLE_TYPE_SIZE);
    let has_signs: Vec<bool> =
        (0..table.columns.len()).map(|column| table.has_signs(column)).collect();
    let mut bands = Vec::new();
    for columns in fit.bands(TABLE_ROOM) {
        let mut rows = Vec::new();
        for (at, row) in table.rows.iter().enumerate() {
            let mut cells = Vec::new();
            for &column in &columns {
                let is_spanned = row.is_summary && column < table.key_columns;
                if is_spanned && column > 0 {
                    continue;
                }
                cells.push(BandCell {
                    entry: if table.repeats(at, column) {
                        TypesetCell::default()
                    } else {
                        row.entries[column].clone()
                    },
                    is_numeric: table.columns[column].is_numeric,
                    has_sign_room: has_signs[column],
                    span: if is_spanned { table.key_columns } else { 1 },
                });
            }
            rows.push(BandRow { is_summary: row.is_summary, cells });
        }
        bands.push(Band {
            columns: columns.iter().map(|&it| table.columns[it].clone()).collect(),
            rows,
        });
    }
    bands
}
