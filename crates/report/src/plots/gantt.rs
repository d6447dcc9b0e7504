//! Each algorithm's plan over one axis of time, and then their loads side by side.

use gridsweep_core::{Gantt, Lane};

use super::{MARGIN, Named, Plot, draw_legend, draw_title, draw_y_label};
use crate::draw::{Anchor, Canvas, Font, Scale, Stroke};

/// Bars narrower than this are joined to their neighbours, and lanes are never thinner.
const FINEST: f64 = 0.4;
const MAX_LANES: usize = 512;

/// Plans for the same lanes. There is at least one.
pub struct Gantts<'a>(pub Vec<(Named, &'a Gantt)>);

fn load(lane: &Lane) -> f64 {
    lane.bars.iter().map(|(start, end)| end - start).sum()
}

impl Plot for Gantts<'_> {
    fn sheets(&self, width: f64) -> Vec<Canvas> {
        let (mut canvas, first) = (Canvas::new(width), self.0[0].1);
        let lanes = &first.lanes[..first.lanes.len().min(MAX_LANES)];
        let lane_height = (150.0 / lanes.len() as f64).clamp(FINEST, 10.0);
        let names = Font::TICK.widest(lanes.iter().map(|lane| &lane.name)).min(80.0);
        let (left, right) = (names.max(24.0) + 20.0, width - MARGIN);
        let ends = self
            .0
            .iter()
            .flat_map(|(_, plan)| &plan.lanes)
            .filter_map(|lane| Some(lane.bars.last()?.1));
        let time = Scale::from_zero(ends.fold(0.0, f64::max)).across(left, right);

        let mut top = 0.0;
        for (named, plan) in &self.0 {
            top += 14.0;
            let bottom = top + lanes.len() as f64 * lane_height;
            canvas.label((left.midpoint(right), top - 6.5), &named.name, Font::LABEL, right - left);
            canvas.text((5.5, top.midpoint(bottom)), first.lane, Font::LABEL.upright());
            time.draw_x(&mut canvas, top, bottom);
            for (at, lane) in plan.lanes[..lanes.len()].iter().enumerate() {
                let y = top + at as f64 * lane_height;
                if at % (8.0 / lane_height).ceil() as usize == 0 {
                    canvas.label(
                        (left - 3.0, y + lane_height / 2.0),
                        &lane.name,
                        Font::TICK.anchored(Anchor::End),
                        names,
                    );
                }
                for (bar, (start, end)) in visible_bars(lane, &time).into_iter().enumerate() {
                    let opacity = if bar % 2 == 0 { 0.9 } else { 0.45 };
                    canvas.rectangle(
                        (start, y + 0.1 * lane_height),
                        (end, y + 0.9 * lane_height),
                        named.style.stroke.colour,
                        opacity,
                    );
                }
            }
            if let Some(x) = plan.lower_bound.map(|bound| time.at(bound)) {
                canvas.line(&[(x, top), (x, bottom)], Stroke::GUIDE);
            }
            top = bottom + 14.0;
        }
        let bound = if first.lower_bound.is_some() { "; dashed: the lower bound" } else { "" };
        let cut = if lanes.len() < first.lanes.len() {
            format!("; the first {MAX_LANES} {}s", first.lane)
        } else {
            String::new()
        };
        top = canvas.paragraph(
            (left.midpoint(right), top - 1.0),
            &format!("{}{bound}{cut}", first.time),
            right - left,
        );
        canvas.height =
            if self.0.len() > 1 { self.draw_loads(&mut canvas, lanes, top + 20.0) } else { top }
                + 2.0;
        vec![canvas]
    }
}

fn visible_bars(lane: &Lane, time: &Scale) -> Vec<(f64, f64)> {
    let mut bars: Vec<(f64, f64)> = Vec::new();
    for (start, end) in lane.bars.iter().map(|&(start, end)| (time.at(start), time.at(end))) {
        match bars.last_mut() {
            Some(last) if last.1 - last.0 < FINEST && start - last.1 < FINEST => last.1 = end,
            _ => bars.push((start, end)),
        }
    }
    bars
}

impl Gantts<'_> {
    /// Gives the bottom.
    fn draw_loads(&self, canvas: &mut Canvas, lanes: &[Lane], top: f64) -> f64 {
        let (first, bottom) = (self.0[0].1, top + 110.0);
        let greatest =
            self.0.iter().flat_map(|(_, plan)| &plan.lanes).map(load).fold(0.0, f64::max);
        let y = Scale::from_zero(greatest).across(bottom, top);
        let (left, right) =
            (draw_y_label(canvas, first.time, top, bottom) + y.y_margin(), canvas.width - MARGIN);
        draw_title(canvas, &format!("The load of each {}", first.lane), (left, right), top);
        y.draw_y(canvas, left, right);
        let slot = (right - left) / lanes.len() as f64;
        let stride = ((Font::TICK.widest(lanes.iter().map(|lane| &lane.name)).min(60.0) + 4.0)
            / slot)
            .ceil();
        for (at, lane) in lanes.iter().enumerate() {
            let (start, bar) = (left + (at as f64 + 0.1) * slot, 0.8 * slot / self.0.len() as f64);
            for (order, (named, plan)) in self.0.iter().enumerate() {
                let (x, height) = (start + order as f64 * bar, y.at(load(&plan.lanes[at])));
                canvas.rectangle((x, height), (x + bar, bottom), named.style.stroke.colour, 1.0);
            }
            if at % stride as usize == 0 && at as f64 + stride / 2.0 < lanes.len() as f64 {
                canvas.label(
                    (start + 0.4 * slot, bottom + 6.0),
                    &lane.name,
                    Font::TICK,
                    stride * slot - 3.0,
                );
            }
        }
        canvas.line(&[(left, bottom), (right, bottom)], Stroke::AXIS);
        let end = canvas.paragraph((left.midpoint(right), bottom + 12.0), first.lane, right - left);
        draw_legend(
            canvas,
            &self.0.iter().map(|(named, _)| named.clone()).collect::<Vec<_>>(),
            end + 3.0,
        )
    }
}
