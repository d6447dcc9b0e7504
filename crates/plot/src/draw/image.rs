//! From a sheet's SVG to PDF and PNG.

use std::sync::{Arc, LazyLock};

use pdf_writer::{Content, Name, Pdf, Rect, Ref};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::fontdb::{Database, Source};
use resvg::usvg::{Options, Tree};

use super::font::font_files;

const POINTS_PER_INCH: f32 = 72.0;
/// What publishers ask of a colour figure.
const PIXELS_PER_INCH: f32 = 300.0;
const METRES_PER_INCH: f32 = 0.0254;

static FONTS: LazyLock<Arc<Database>> = LazyLock::new(|| {
    let mut fonts = Database::new();
    for file in font_files() {
        fonts.load_font_source(Source::Binary(Arc::new(file)));
    }
    // The font database lists the condensed fonts under family names that lack "Condensed".
    fonts.set_sans_serif_family("DejaVu Sans");
    fonts.set_serif_family("DejaVu Serif");
    Arc::new(fonts)
});

/// A sheet whose text has been set in the bundled fonts.
pub struct Image(Tree);

/// A sheet could not be turned into a PDF or a PNG.
#[derive(Debug, thiserror::Error)]
#[error("cannot make an image: {0}")]
pub struct ImageError(String);

impl ImageError {
    fn new(cause: impl ToString) -> Self {
        Self(cause.to_string())
    }
}

impl Image {
    /// Reads what [`Canvas::to_svg`](crate::Canvas::to_svg) wrote.
    pub fn from_svg(svg: &str) -> Result<Self, ImageError> {
        let options = Options { dpi: POINTS_PER_INCH, fontdb: FONTS.clone(), ..Options::default() };
        Tree::from_str(svg, &options).map(Self).map_err(ImageError::new)
    }

    /// A PDF, with the glyphs that it uses embedded.
    ///
    /// The page is assembled here, because pdfLaTeX warns of two things in the pages that svg2pdf
    /// makes: their PDF version, and a transparency group. A sheet needs neither.
    pub fn to_pdf(&self) -> Result<Vec<u8>, ImageError> {
        const DRAWING: Name = Name(b"Drawing");
        let (chunk, drawing) =
            svg2pdf::to_chunk(&self.0, Default::default()).map_err(ImageError::new)?;
        let last = chunk.refs().map(Ref::get).max().unwrap_or(0);
        let [catalog, pages, page, contents] = [1, 2, 3, 4].map(|step| Ref::new(last + step));
        let width = self.0.size().width();
        let height = self.0.size().height();

        let mut pdf = Pdf::new();
        pdf.set_version(1, 4);
        pdf.catalog(catalog).pages(pages);
        pdf.pages(pages).kids([page]).count(1);
        pdf.page(page)
            .parent(pages)
            .media_box(Rect::new(0.0, 0.0, width, height))
            .contents(contents)
            .resources()
            .x_objects()
            .pair(DRAWING, drawing);
        // svg2pdf makes the drawing one unit square, so it is scaled up to fill the page.
        let mut content = Content::new();
        content.transform([width, 0.0, 0.0, height, 0.0, 0.0]).x_object(DRAWING);
        pdf.stream(contents, &content.finish());
        pdf.extend(&chunk);
        Ok(pdf.finish())
    }

    /// A PNG at 300 pixels an inch, which records that resolution.
    pub fn to_png(&self) -> Result<Vec<u8>, ImageError> {
        let scale = PIXELS_PER_INCH / POINTS_PER_INCH;
        let width = (self.0.size().width() * scale) as u32;
        let height = (self.0.size().height() * scale) as u32;
        let mut pixels = Pixmap::new(width, height).ok_or(ImageError::new("it has no area"))?;
        resvg::render(&self.0, Transform::from_scale(scale, scale), &mut pixels.as_mut());
        encode(&pixels).map_err(ImageError::new)
    }
}

fn encode(pixels: &Pixmap) -> Result<Vec<u8>, png::EncodingError> {
    // The paper is opaque, so the alpha channel says nothing.
    let (rgba, _) = pixels.data().as_chunks();
    let rgb: Vec<[u8; 3]> = rgba.iter().map(|&[red, green, blue, _]| [red, green, blue]).collect();

    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, pixels.width(), pixels.height());
    let per_metre = (PIXELS_PER_INCH / METRES_PER_INCH).round() as u32;
    let unit = png::Unit::Meter;
    encoder.set_pixel_dims(Some(png::PixelDimensions { xppu: per_metre, yppu: per_metre, unit }));
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_filter(png::FilterType::Up);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(rgb.as_flattened())?;
    writer.finish()?;
    Ok(bytes)
}
