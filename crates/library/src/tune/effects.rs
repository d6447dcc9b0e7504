//! The figure of each parameter's effect: a dot for each candidate, against the winner.

use gridsweep_analysis::Criterion;
use gridsweep_core::{Error, Result, Value};
use gridsweep_plot::{
    Axis, Figure, Format, Image, Line, LinePanel, Lines, Named, Spacing, Style, Trace, Typeface,
};
use gridsweep_tune::{Domain, Fate, Training};

/// The figure's width in points, which spans both columns of a journal's page.
const WIDTH: f64 = 514.0;
const FONT_SIZE: f64 = 8.0;
/// The candidates' fates, in the order that they are drawn, so that the winner is on top.
const FATES: [Fate; 3] = [Fate::Dropped, Fate::Finalist, Fate::Winner];

/// Each file's name and content. Parameters that do not fit on one sheet go on `effects-2`.
pub(super) fn files(training: &Training, criterion: &Criterion) -> Result<Vec<(String, Vec<u8>)>> {
    let format = Format::new(WIDTH, Typeface::Sans, FONT_SIZE);
    let mut files = Vec::new();
    for (number, sheet) in (1..).zip(Figure::new(plot(training, criterion)).sheets(&format)) {
        let stem = if number == 1 { "effects".to_owned() } else { format!("effects-{number}") };
        let svg = sheet.to_svg();
        let pdf = Image::from_svg(&svg).and_then(|image| image.to_pdf()).map_err(Error::new)?;
        files.push((format!("{stem}.svg"), svg.into_bytes()));
        files.push((format!("{stem}.pdf"), pdf));
    }
    Ok(files)
}

fn plot(training: &Training, criterion: &Criterion) -> Lines {
    let changes: Vec<f64> = training.candidates.iter().filter_map(|it| it.against_winner).collect();
    let y = Axis::new(Spacing::natural(&changes), changes.iter().copied());
    let mut panels = Vec::new();
    for (at, parameter) in training.parameters.iter().enumerate() {
        let dots = |fate: Fate| {
            let candidates = training.candidates.iter().filter(|it| it.fate == fate);
            let points = candidates
                .filter_map(|it| Some((x(&parameter.domain, &it.values[at])?, it.against_winner?)));
            Line::through(points.collect())
        };
        panels.push(LinePanel {
            title: parameter.name.clone(),
            x: x_axis(&parameter.domain),
            y: y.clone(),
            lines: FATES.map(dots).into(),
        });
    }
    Lines {
        legend: FATES.map(legend_entry).into(),
        panels,
        x_label: "the parameter's value".to_owned(),
        y_label: format!(
            "{} in training: {} against the winner",
            training.metric.name,
            criterion.contrast.word()
        ),
        trace: Trace::Dots,
        reference: Some(criterion.no_change()),
    }
}

fn legend_entry(fate: Fate) -> Named {
    let (name, style) = match fate {
        Fate::Dropped => ("dropped", Style::REFERENCE),
        Fate::Finalist => ("in the final race", Style::of(8)),
        Fate::Winner => ("winner", Style::red(0).emphasized()),
    };
    Named { name: name.to_owned(), style }
}

fn x_axis(domain: &Domain) -> Axis {
    match *domain {
        Domain::Range { low, high, is_log: true, .. } => Axis::new(Spacing::Log, [low, high]),
        Domain::Range { low, high, is_log: false, .. } => Axis::new(Spacing::Linear, [low, high]),
        Domain::Choices(ref choices) => {
            Axis::of_categories(choices.iter().map(Value::to_string).collect())
        }
    }
}

fn x(domain: &Domain, value: &Value) -> Option<f64> {
    match domain {
        Domain::Range { .. } => value.as_number(),
        Domain::Choices(choices) => choices.iter().position(|it| it == value).map(|at| at as f64),
    }
}
