//! Gantt charts over one axis of time, and then perhaps their loads side by side.

use crate::draw::{Anchor, Axis, Canvas, Colour, Font, Frame, Stroke};
use crate::layout::{draw_legend, draw_title, draw_y_label, title_height};
use crate::{Format, Named, Plot};

/// Bars narrower than this are joined to their neighbours, and lanes are never thinner.
const FINEST: f64 = 0.4;
/// In a lane of only a few bars each one matters, so none is drawn thinner than this.
const FEW_BARS: usize = 16;
const THINNEST_OF_A_FEW: f64 = 1.5;
const MAX_LANES: usize = 512;

/// Several ways to fill the same lanes.
pub struct Gantts<'a> {
    /// What a lane is, in the singular.
    pub lane_noun: &'a str,
    /// The label of the axis of time.
    pub time_label: &'a str,
    /// There is at least one, and all have as many lanes.
    pub charts: Vec<Gantt<'a>>,
    /// Whether to draw the lanes' loads too.
    pub has_loads: bool,
}

/// One of [`Gantts`].
pub struct Gantt<'a> {
    /// Its title and colour.
    pub named: Named,
    /// The lanes, from top to bottom.
    pub lanes: Vec<Lane<'a>>,
    /// A time before which no plan could end. A dashed line is drawn there.
    pub lower_bound: Option<f64>,
}

/// One row of a [`Gantt`].
pub struct Lane<'a> {
    /// Its label.
    pub name: &'a str,
    /// The start and end of each busy period, in order of time.
    pub bars: &'a [(f64, f64)],
    /// What each bar is called, or nothing. A label is drawn only if it fits in its bar.
    pub labels: &'a [String],
}

impl Lane<'_> {
    fn load(&self) -> f64 {
        self.bars.iter().map(|(start, end)| end - start).sum()
    }

    /// The left and right of each bar on the sheet, with those too thin to see joined, unless
    /// they must be `kept_apart`.
    fn visible_bars(&self, time: &Axis, kept_apart: bool) -> Vec<(f64, f64)> {
        let mut bars: Vec<(f64, f64)> = Vec::new();
        let thinnest = if self.bars.len() <= FEW_BARS { THINNEST_OF_A_FEW } else { 0.0 };
        for &(start, end) in self.bars {
            let left = time.at(start);
            let right = time.at(end).max(left + thinnest);
            if let Some((last_left, last_right)) = bars.last_mut()
                && !kept_apart
                && *last_right - *last_left < FINEST
                && left - *last_right < FINEST
            {
                *last_right = right;
            } else {
                bars.push((left, right));
            }
        }
        bars
    }
}

impl Plot for Gantts<'_> {
    fn wanted_width(&self, font: Font) -> f64 {
        self.name_room(font) + 300.0
    }

    fn sheets(&self, format: &Format) -> Vec<Canvas> {
        let mut canvas = format.canvas();
        let lanes = self.shown_lanes() as f64;
        let chart_height = lanes * (150.0 / lanes).clamp(FINEST, 13.0);
        let left = self.name_room(format.font).max(24.0) + 20.0;
        let right = format.width - Axis::END_MARGIN;
        let ends = self.all_lanes().filter_map(|lane| lane.bars.last()).map(|&(_, end)| end);
        let time = Axis::from_zero(ends.fold(0.0, f64::max)).across(left, right);

        let mut end = 0.0;
        for chart in &self.charts {
            let top = end + title_height(format.font, [&*chart.named.name], right - left);
            let frame = Frame { left, right, top, bottom: top + chart_height };
            self.draw_chart(&mut canvas, chart, &time, frame);
            end = frame.bottom + Axis::x_margin(format.font) + 2.0;
        }
        end = canvas.paragraph((left.midpoint(right), end - 1.0), &self.caption(), right - left);
        if self.has_loads {
            end = self.draw_loads(&mut canvas, end + 20.0);
        }
        canvas.height = end + 2.0;
        vec![canvas]
    }
}

impl Gantts<'_> {
    fn all_lanes(&self) -> impl Iterator<Item = &Lane<'_>> {
        self.charts.iter().flat_map(|chart| &chart.lanes)
    }

    fn shown_lanes(&self) -> usize {
        self.charts[0].lanes.len().min(MAX_LANES)
    }

    fn lane_names(&self) -> impl Iterator<Item = &str> {
        self.charts[0].lanes.iter().take(MAX_LANES).map(|lane| lane.name)
    }

    fn name_room(&self, font: Font) -> f64 {
        font.widest(self.lane_names()).min(110.0)
    }

    fn caption(&self) -> String {
        let mut caption = self.time_label.to_owned();
        if self.charts[0].lower_bound.is_some() {
            caption += "; dashed: the lower bound";
        }
        if self.charts[0].lanes.len() > MAX_LANES {
            caption += &format!("; the first {MAX_LANES} {}s", self.lane_noun);
        }
        caption
    }

    fn draw_chart(&self, canvas: &mut Canvas, chart: &Gantt, time: &Axis, frame: Frame) {
        let font = canvas.font;
        let (_, middle_y) = frame.middle();
        draw_title(canvas, &chart.named.name, frame, font);
        canvas.text((6.0, middle_y), self.lane_noun, font.upright());
        time.draw_x(canvas, frame.top, frame.bottom);

        let lane_height = frame.height() / self.shown_lanes() as f64;
        let name_room = self.name_room(font);
        let name_height = font.tallest(self.lane_names(), name_room).max(font.line_height());
        let name_stride = (name_height / lane_height).ceil() as usize;
        for (at, lane) in chart.lanes.iter().take(MAX_LANES).enumerate() {
            let middle = frame.top + (at as f64 + 0.5) * lane_height;
            if at % name_stride == 0 {
                let font = font.anchored(Anchor::End);
                canvas.label((frame.left - 3.0, middle), lane.name, font, name_room);
            }
            let top = middle - 0.4 * lane_height;
            let bottom = middle + 0.4 * lane_height;
            let has_labels = !lane.labels.is_empty() && bottom - top >= font.size;
            for (bar, (left, right)) in lane.visible_bars(time, has_labels).into_iter().enumerate()
            {
                // Dark and light in turn, so that bars that touch can be told apart.
                let strength = if bar % 2 == 0 { 0.9 } else { 0.45 };
                let colour = chart.named.style.colour.tinted(strength);
                let frame = Frame { left, right, top, bottom };
                canvas.rectangle(frame, colour);
                if has_labels && font.width(&lane.labels[bar]) < frame.width() {
                    let ink = if colour.is_dark() { Colour::PAPER } else { Colour::INK };
                    canvas.text(frame.middle(), &lane.labels[bar], Font { colour: ink, ..font });
                }
            }
        }
        if let Some(bound) = chart.lower_bound {
            let x = time.at(bound);
            canvas.line(&[(x, frame.top), (x, frame.bottom)], Stroke::GUIDE);
        }
    }

    /// Draws a group of bars for each lane, and gives the bottom of their legend.
    fn draw_loads(&self, canvas: &mut Canvas, top: f64) -> f64 {
        let font = canvas.font;
        let bottom = top + 110.0;
        let greatest = self.all_lanes().map(Lane::load).fold(0.0, f64::max);
        let axis = Axis::from_zero(greatest).across(bottom, top);
        let left = draw_y_label(canvas, self.time_label, top, bottom) + axis.y_margin(font);
        let frame = Frame { left, right: canvas.width - Axis::END_MARGIN, top, bottom };
        draw_title(canvas, &format!("The load of each {}", self.lane_noun), frame, font);
        axis.draw_y(canvas, frame, true);

        let lanes = self.shown_lanes();
        let slot = frame.width() / lanes as f64;
        let bar_width = 0.8 * slot / self.charts.len() as f64;
        let name_room = self.name_room(font);
        let name_stride = ((name_room + 4.0) / slot).ceil();
        let names_top = bottom + 2.0;
        for (at, name) in self.lane_names().enumerate() {
            let start = frame.left + (at as f64 + 0.1) * slot;
            for (order, chart) in self.charts.iter().enumerate() {
                let left = start + order as f64 * bar_width;
                let top = axis.at(chart.lanes[at].load());
                let bar = Frame { left, right: left + bar_width, top, bottom };
                canvas.rectangle(bar, chart.named.style.colour);
            }
            let middle = start + 0.4 * slot;
            let is_on_sheet = name_room / 2.0 < middle.min(canvas.width - middle);
            if at % name_stride as usize == 0 && is_on_sheet {
                canvas.paragraph((middle, names_top), name, name_room);
            }
        }
        canvas.line(&[(frame.left, bottom), (frame.right, bottom)], Stroke::AXIS);
        let noun_top = names_top + font.tallest(self.lane_names(), name_room) + 1.0;
        let end = canvas.paragraph((frame.middle_x(), noun_top), self.lane_noun, frame.width());
        let legend: Vec<Named> = self.charts.iter().map(|chart| chart.named.clone()).collect();
        draw_legend(canvas, &legend, end + 3.0, true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lone_short_bar_can_be_seen() {
        let lane = Lane { name: "", bars: &[(500.0, 501.0)], labels: &[] };
        let time = Axis::from_zero(200_000.0).across(0.0, 200.0);
        let (left, right) = lane.visible_bars(&time, false)[0];
        assert!(right - left >= 1.0);
    }
}
