//! A `paper.toml`: what to make, from which results, and for which venue.

mod kind;
mod names;
mod place;
mod request;
mod venue;

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use gridsweep_core::{Error, Result, Value, require, unknown_name};
use gridsweep_plot::Typeface;
pub use kind::{FigureKind, Kind, TableKind};
pub use names::algorithms_named;
pub use place::{Blame, Fault, Outcome, Place};
pub use request::{AxisScale, Bolding, List, Request, Statistic, Width};
use serde::Deserialize;
pub use venue::Venue;

/// The options that can be given along with a `paper.toml`.
#[derive(Debug, Clone, Default)]
pub struct PaperOptions {
    /// Where the files go. By default that is a folder beside the file, and named after it.
    pub out: Option<PathBuf>,
    /// A venue to use instead of the file's `venue`.
    pub venue: Option<String>,
    /// A treatment to use instead of the file's `across`.
    pub across: Option<String>,
}

/// A checked file. Each request has the file's defaults filled in.
pub struct Document {
    pub venue: Venue,
    /// What each figure is saved as.
    pub formats: Vec<ImageFormat>,
    /// Whether each figure is also drawn one column wide.
    pub one_column: bool,
    pub names: BTreeMap<String, String>,
    pub styles: BTreeMap<String, StyleRequest>,
    /// The figures, then the tables, and then the paragraphs of methods.
    pub entries: Vec<Exhibit>,
    pub place: Place,
}

/// One `[[figure]]`, `[[table]]` or `[[methods]]`.
pub struct Exhibit {
    pub kind: Kind,
    pub request: Request,
    pub place: Place,
}

/// The kind of file that a figure is saved as.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ImageFormat {
    /// For print.
    Pdf,
    /// For the web, and for editing.
    Svg,
    /// For word processors, at 300 pixels an inch.
    Png,
}

/// An entry of `[styles]`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StyleRequest {
    #[serde(alias = "color")]
    pub colour: Option<String>,
    pub marker: Option<String>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum FontName {
    Sans,
    Serif,
}

/// The keys at the top of a file, beside [`Document::OWN_KEYS`].
const DEFAULTS_AND_SECTIONS: [&str; 10] = [
    "results",
    "metric",
    "across",
    "baseline",
    "negligible",
    "quantum",
    "emphasize",
    "figure",
    "table",
    "methods",
];

/// The file as it is written.
#[derive(Default, Deserialize)]
#[serde(default)]
struct File {
    venue: Option<String>,
    font: Option<FontName>,
    formats: Option<Vec<ImageFormat>>,
    one_column: bool,
    results: Option<List<String>>,
    metric: Option<String>,
    across: Option<String>,
    baseline: Option<Value>,
    negligible: Option<f64>,
    quantum: Option<String>,
    emphasize: Option<String>,
    names: BTreeMap<String, String>,
    styles: BTreeMap<String, StyleRequest>,
    figure: Vec<Request>,
    table: Vec<Request>,
    methods: Vec<Request>,
}

impl Document {
    /// The keys that only the top of a file has.
    pub const OWN_KEYS: [&str; 6] = ["venue", "font", "formats", "one_column", "names", "styles"];

    /// Reads and checks `text`. Errors name its `origin` and their line, if it has an origin.
    /// The `options` take the place of the file's own keys.
    pub fn parse(text: &str, origin: Option<&str>, options: &PaperOptions) -> Result<Self> {
        let written = gridsweep_input::Document::parse(text, origin.is_some())
            .map_err(|error| error.at(origin.unwrap_or("the file")))?;
        let place = Place::new(origin, 1, &written.fields());
        let keys = [&Self::OWN_KEYS[..], &DEFAULTS_AND_SECTIONS].concat();
        if let Some(field) = written.fields().iter().find(|field| !keys.contains(&field.name)) {
            let place = Place::new(origin, field.line(), &[]);
            return Err(place.locate("", unknown_name("key", field.name, &keys)));
        }
        let mut file: File = toml::from_str(text).map_err(|error| {
            let place = Place::new(origin, written.line_of(&error), &[]);
            place.locate("", Error::new(error.message().trim_end()))
        })?;
        if options.across.is_some() && options.across != file.across {
            file.across.clone_from(&options.across);
            // The file's baseline is an algorithm, or a value of another key.
            file.baseline = None;
        }
        let mut venue = match (&options.venue, &file.venue) {
            (Some(name), _) => Venue::named(name)?,
            (None, Some(name)) => Venue::named(name).map_err(|it| place.locate("venue", it))?,
            (None, None) => Venue::IEEE,
        };
        match file.font {
            Some(FontName::Sans) => venue.typeface = Typeface::Sans,
            Some(FontName::Serif) => venue.typeface = Typeface::Serif,
            None => {}
        }

        let sections = [
            ("figure", std::mem::take(&mut file.figure)),
            ("table", std::mem::take(&mut file.table)),
            ("methods", std::mem::take(&mut file.methods)),
        ];
        let mut entries = Vec::new();
        let mut names = HashSet::new();
        for (section, requests) in sections {
            let fields = written.field(section).map(|it| it.items_if_any()).unwrap_or_default();
            for (field, mut request) in fields.into_iter().zip(requests) {
                let place = place.of_entry(field);
                let kind = place.explain(file.complete(section, &mut request, &place))?;
                // Some systems take two names that differ only in case for one file.
                if !names.insert(request.name.to_lowercase()) {
                    let cause = format!("another entry is called `{}` already", request.name);
                    return Err(place.locate("name", Error::new(cause)));
                }
                entries.push(Exhibit { kind, request, place });
            }
        }
        require!(
            !entries.is_empty(),
            "{} asks for nothing; add a [[figure]] or a [[table]]",
            origin.unwrap_or("the file")
        );
        Ok(Self {
            venue,
            formats: file.formats.unwrap_or(ImageFormat::ALL.into()),
            one_column: file.one_column,
            names: file.names,
            styles: file.styles,
            entries,
            place,
        })
    }
}

impl File {
    /// Checks a request, fills in the file's defaults, and gives its kind.
    fn complete(&self, section: &str, request: &mut Request, place: &Place) -> Outcome<Kind> {
        let kind = Kind::named(section, request.kind.as_deref()).blame("kind")?;
        if let Some(key) = place.own_keys().find(|key| !kind.takes(key)) {
            return Err(kind.refuse(key)).blame(key);
        }
        if request.name.is_empty() {
            request.name = kind.name().to_owned();
        }
        request.results = request.results.take().or_else(|| self.results.clone());
        request.quantum = request.quantum.take().or_else(|| self.quantum.clone());
        request.default_emphasis.clone_from(&self.emphasize);
        if !kind.is_of_timings() {
            request.metric = request.metric.take().or_else(|| self.metric.clone());
            if kind.takes("across") {
                request.across = request.across.take().or_else(|| self.across.clone());
            }
            // The file's baseline is a value of its `across`, or without that an algorithm.
            if request.across == self.across {
                request.baseline = request.baseline.take().or_else(|| self.baseline.clone());
            }
            request.negligible = request.negligible.or(self.negligible);
        }
        request.check()?;
        Ok(kind)
    }
}

impl ImageFormat {
    const ALL: [Self; 3] = [Self::Pdf, Self::Svg, Self::Png];

    /// The one that a file's name asks for.
    pub fn of(path: &Path) -> Result<Self> {
        let ending = path.extension().unwrap_or_default();
        let format = Self::ALL.into_iter().find(|it| ending.eq_ignore_ascii_case(it.extension()));
        format.ok_or_else(|| Error::new("a plot's name must end in .png, .svg or .pdf"))
    }

    pub(crate) fn extension(self) -> &'static str {
        match self {
            Self::Pdf => "pdf",
            Self::Svg => "svg",
            Self::Png => "png",
        }
    }
}
