//! From figures to files. This is most of the work, so the sheets are made in parallel.

use std::sync::atomic::{AtomicU64, Ordering};

use gridsweep_core::{Error, Monitor, Result};
use gridsweep_plot::{Canvas, Figure, Image};
use rayon::prelude::*;

use crate::document::{Exhibit, ImageFormat, Venue, Width};

/// A figure to be drawn at one width.
pub struct Job<'a> {
    pub entry: &'a Exhibit,
    pub figure: &'a Figure,
    pub width: Width,
}

/// One sheet of a figure.
pub struct Sheet {
    pub svg: String,
    pub files: Vec<(ImageFormat, Vec<u8>)>,
}

/// The width that the entry asks for. By default it is one column if the venue has two and the
/// figure is not cramped there, and otherwise the page.
pub fn width_of(entry: &Exhibit, figure: &Figure, venue: &Venue) -> Width {
    let font = venue.format(Width::Column).font;
    let fits_column = venue.has_two_columns && figure.plot.wanted_width(font) <= venue.column_width;
    entry.request.width.unwrap_or(if fits_column { Width::Column } else { Width::Page })
}

/// The sheets of each job.
pub fn render(
    jobs: &[Job],
    venue: &Venue,
    formats: &[ImageFormat],
    monitor: &Monitor,
) -> Result<Vec<Vec<Sheet>>> {
    let done = AtomicU64::new(0);
    let finish = |canvas: Canvas| {
        monitor.check()?;
        let svg = canvas.to_svg();
        Ok(Sheet { files: encode(&svg, formats)?, svg })
    };
    let render_job = |job: &Job| {
        let sheets: Result<Vec<Sheet>> = job.lay_out(venue)?.into_par_iter().map(finish).collect();
        monitor.progress(
            "figures drawn",
            done.fetch_add(1, Ordering::Relaxed) + 1,
            jobs.len() as u64,
        )?;
        sheets
    };
    // Collecting all first makes the error that of the first job, whichever thread is quickest.
    jobs.par_iter().map(render_job).collect::<Vec<_>>().into_iter().collect()
}

/// A sheet's SVG in each of the formats.
pub fn encode(svg: &str, formats: &[ImageFormat]) -> Result<Vec<(ImageFormat, Vec<u8>)>> {
    let needs_fonts = formats.iter().any(|&format| format != ImageFormat::Svg);
    let image = needs_fonts.then(|| Image::from_svg(svg)).transpose().map_err(Error::new)?;
    let mut files = Vec::new();
    for &format in formats {
        let bytes = match (format, &image) {
            (ImageFormat::Pdf, Some(image)) => image.to_pdf(),
            (ImageFormat::Png, Some(image)) => image.to_png(),
            _ => Ok(svg.as_bytes().to_vec()),
        };
        files.push((format, bytes.map_err(Error::new)?));
    }
    Ok(files)
}

impl Job<'_> {
    fn lay_out(&self, venue: &Venue) -> Result<Vec<Canvas>> {
        let format = venue.format(self.width);
        let Some(inches) = self.entry.request.height else {
            return Ok(self.figure.sheets(&format));
        };
        self.figure.sheets_of_height(&format, Venue::inches_to_points(inches)).map_err(|least| {
            let least = (10.0 * least / Venue::inches_to_points(1.0)).ceil() / 10.0;
            let cause = format!("at this width its text needs a height of at least {least} inches");
            self.entry.place.locate("height", Error::new(cause))
        })
    }
}
