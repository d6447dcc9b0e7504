//! Labelled points, with a line through some of them.

use gridsweep_stats::Interval;

use crate::draw::{Axis, Canvas, Colour, Font, Frame, Point, Stroke};
use crate::layout::{MARGIN, draw_legend, draw_y_label};
use crate::{Format, Named, Plot};

/// The directions in which a label may lie from its point, from the most wanted.
const SIDES: [Point; 8] = [
    (1.0, 0.0),
    (-1.0, 0.0),
    (0.0, -1.0),
    (0.0, 1.0),
    (1.0, -1.0),
    (1.0, 1.0),
    (-1.0, -1.0),
    (-1.0, 1.0),
];
const FRONT: Stroke = Stroke::solid(Colour(0xc4c4c4), 1.5);

/// One point for each item.
pub struct Scatter {
    /// The points. Any that lies beyond the end of an axis is not drawn.
    pub points: Vec<ScatterPoint>,
    /// The corners of a line behind the points, such as a Pareto front.
    pub front: Vec<Point>,
    /// The axis along the bottom.
    pub x: Axis,
    /// The axis up the side.
    pub y: Axis,
    /// What x is.
    pub x_label: String,
    /// What y is.
    pub y_label: String,
}

/// One item of a [`Scatter`].
pub struct ScatterPoint {
    /// Its label and its marker.
    pub named: Named,
    /// Its x and y.
    pub point: Point,
    /// What its upright error bar spans.
    pub y_interval: Option<Interval>,
}

/// An item, and where it is on the sheet.
struct Placed<'a> {
    item: &'a ScatterPoint,
    point: Point,
    /// The room that its marker and its error bar take.
    extent: Frame,
    font: Font,
}

impl Plot for Scatter {
    fn wanted_width(&self, font: Font) -> f64 {
        font.size * if self.points.len() > 10 { 45.0 } else { 20.0 }
    }

    fn sheets(&self, format: &Format) -> Vec<Canvas> {
        let mut canvas = format.canvas();
        let font = format.font;
        let top = MARGIN;
        let fitting_height = (0.62 * format.width).min(28.0 * font.size);
        let bottom = top
            + (format.at_most_half_a_page(fitting_height) * format.stretch).max(4.0 * font.size);
        let y_axis = self.y.across(bottom, top);
        let left = draw_y_label(&mut canvas, &self.y_label, top, bottom) + y_axis.y_margin(font);
        let frame = Frame { left, right: format.width - Axis::END_MARGIN, top, bottom };
        let x_axis = self.x.across(frame.left, frame.right);
        x_axis.draw_x(&mut canvas, top, bottom);
        y_axis.draw_y(&mut canvas, frame, true);

        let on_sheet = |(x, y): Point| (x_axis.at(x), y_axis.at(y));
        let front: Vec<Point> = self.front.iter().copied().map(on_sheet).collect();
        canvas.clipped_line(&front, FRONT, frame);

        let mut items = Vec::new();
        for item in &self.points {
            let font = font.bold(item.named.style.is_emphasized());
            let point = on_sheet(item.point);
            let mut extent = Frame::around(point, 6.0, 6.0);
            if let Some(Interval { low, high }) = item.y_interval {
                extent.top = extent.top.min(y_axis.nearest(high));
                extent.bottom = extent.bottom.max(y_axis.nearest(low));
            }
            items.push(Placed { item, point, extent, font });
        }
        items.retain(|placed| frame.holds_point(placed.point));
        let labels = place_labels(&items, &front, frame);
        for (Placed { item, point, font, .. }, label) in items.iter().zip(labels.iter().flatten()) {
            canvas.line(&[*point, label.nearest_to(*point)], item.named.style.solid(0.5));
            canvas.text(label.middle(), &item.named.name, *font);
        }
        for &Placed { item, point: (x, y), .. } in &items {
            if let Some(Interval { low, high }) = item.y_interval {
                let ends = [(x, y_axis.at(low)), (x, y_axis.at(high))];
                canvas.clipped_line(&ends, item.named.style.solid(0.9), frame);
            }
            canvas.marker((x, y), item.named.style);
        }

        let label_top = (frame.middle_x(), bottom + Axis::x_margin(font));
        let mut end = canvas.paragraph(label_top, &self.x_label, frame.width());
        if labels.is_none() {
            let entries: Vec<Named> = items.iter().map(|it| it.item.named.clone()).collect();
            end = draw_legend(&mut canvas, &entries, end + 4.0, false);
        }
        canvas.height = end + 2.0;
        vec![canvas]
    }
}

/// A place for each label. If there is no way to place them all, a legend must serve instead.
fn place_labels(items: &[Placed], front: &[Point], frame: Frame) -> Option<Vec<Frame>> {
    let markers: Vec<Frame> = items.iter().map(|placed| placed.extent).collect();
    let mut with_front = markers.clone();
    for ends in front.windows(2) {
        let (x0, y0) = ends[0];
        let (x1, y1) = ends[1];
        let middle = (x0.midpoint(x1), y0.midpoint(y1));
        with_front.push(Frame::around(middle, (x1 - x0).abs() + 1.0, (y1 - y0).abs() + 1.0));
    }
    // A label may cross the pale front, but only if there is no other way.
    for obstacles in [with_front, markers] {
        let mut order: Vec<usize> = (0..items.len()).collect();
        for _ in 0..items.len() {
            match place_in_order(items, &order, obstacles.clone(), frame) {
                Ok(labels) => return Some(labels),
                // The one that found no place chooses first next time.
                Err(turn) => order[..=turn].rotate_right(1),
            }
        }
    }
    None
}

/// Places the labels in the given `order`, each at the free place nearest to its point. If one
/// finds no place, the error is its index in `order`.
fn place_in_order(
    items: &[Placed],
    order: &[usize],
    mut taken: Vec<Frame>,
    frame: Frame,
) -> Result<Vec<Frame>, usize> {
    let mut labels = vec![None; items.len()];
    for (turn, &at) in order.iter().enumerate() {
        let Placed { item, point, font, .. } = items[at];
        let width = font.width(&item.named.name) + 2.0;
        let crosses_a_label = |dot: Frame| labels.iter().flatten().any(|label| dot.overlaps(label));
        let is_free = |label: &Frame| {
            frame.holds(label)
                && !taken.iter().any(|other| other.overlaps(label))
                && !leader(point, label).any(crosses_a_label)
        };
        let label = places_around(point, width, font.line_height())
            .into_iter()
            .find(is_free)
            .ok_or(turn)?;
        taken.extend(leader(point, &label));
        taken.push(label);
        labels[at] = Some(label);
    }
    Ok(labels.into_iter().flatten().collect())
}

/// The places for a label of this size, from the nearest to its point.
fn places_around((x, y): Point, width: f64, height: f64) -> Vec<Frame> {
    let mut places = Vec::new();
    for step in 1..=12 {
        let distance = 3.5 * f64::from(step);
        for (across, down) in SIDES {
            let middle_x = x + across * (width / 2.0 + distance);
            let middle_y = y + down * (height / 2.0 + distance);
            places.push(Frame::around((middle_x, middle_y), width, height));
        }
    }
    places
}

/// Dots along the line from a point to its label, which stand for the room that the line takes.
fn leader((x, y): Point, label: &Frame) -> impl Iterator<Item = Frame> + use<> {
    let (end_x, end_y) = label.nearest_to((x, y));
    (1..=8).map(move |step| {
        let share = f64::from(step) / 8.0;
        Frame::around((x + share * (end_x - x), y + share * (end_y - y)), 1.0, 1.0)
    })
}
