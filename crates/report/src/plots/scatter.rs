//! Labelled points, with a staircase through some of them.

use super::{MARGIN, Named, Plot, draw_legend, draw_y_label};
use crate::draw::{Canvas, Font, Point, Scale, Stroke};

pub struct Scatter {
    pub points: Vec<(Named, Point)>,
    /// By rising x.
    pub front: Vec<Point>,
    pub x: Scale,
    pub y: Scale,
    pub x_label: String,
    pub y_label: String,
}

#[derive(Clone, Copy)]
struct Area {
    middle: Point,
    half: Point,
}

impl Area {
    fn meets(&self, other: &Self) -> bool {
        (self.middle.0 - other.middle.0).abs() < self.half.0 + other.half.0
            && (self.middle.1 - other.middle.1).abs() < self.half.1 + other.half.1
    }

    fn holds(&self, other: &Self) -> bool {
        (self.middle.0 - other.middle.0).abs() <= self.half.0 - other.half.0
            && (self.middle.1 - other.middle.1).abs() <= self.half.1 - other.half.1
    }

    fn nearest_to(&self, (x, y): Point) -> Point {
        let Self { middle, half } = self;
        (
            x.clamp(middle.0 - half.0, middle.0 + half.0),
            y.clamp(middle.1 - half.1, middle.1 + half.1),
        )
    }
}

impl Plot for Scatter {
    fn sheets(&self, width: f64) -> Vec<Canvas> {
        let (mut canvas, top, bottom) = (Canvas::new(width), MARGIN, (0.75 * width).min(260.0));
        let y = self.y.across(bottom, top);
        let (left, right) =
            (draw_y_label(&mut canvas, &self.y_label, top, bottom) + y.y_margin(), width - MARGIN);
        let x = self.x.across(left, right);
        x.draw_x(&mut canvas, top, bottom);
        y.draw_y(&mut canvas, left, right);
        let place = |point: &Point| (x.at(point.0), y.at(point.1));
        let front: Vec<Point> = self.front.iter().map(place).collect();
        let ends = front.iter().skip(1).map(|point| point.0).chain([right]);
        let stairs: Vec<Point> =
            front.iter().zip(ends).flat_map(|(&point, end)| [point, (end, point.1)]).collect();
        canvas.line(&stairs, Stroke::solid("#c4c4c4", 1.5));

        let points: Vec<Point> = self.points.iter().map(|(_, point)| place(point)).collect();
        let frame = Area {
            middle: (left.midpoint(right), top.midpoint(bottom)),
            half: ((right - left) / 2.0, (bottom - top) / 2.0),
        };
        let labels = self.place_labels(&points, &stairs, frame);
        for (((named, _), &point), label) in
            self.points.iter().zip(&points).zip(labels.iter().flatten())
        {
            canvas.line(
                &[point, label.nearest_to(point)],
                Stroke::solid(named.style.stroke.colour, 0.4),
            );
            canvas.text(label.middle, &named.name, Font::TICK);
        }
        self.points
            .iter()
            .zip(&points)
            .for_each(|((named, _), &point)| canvas.marker(point, named.style));
        let mut end =
            canvas.paragraph((frame.middle.0, bottom + 13.0), &self.x_label, right - left);
        if labels.is_none() {
            let entries: Vec<Named> = self.points.iter().map(|(named, _)| named.clone()).collect();
            end = draw_legend(&mut canvas, &entries, end + 4.0);
        }
        canvas.height = end + 2.0;
        vec![canvas]
    }
}

impl Scatter {
    /// Each label as near its point as is free. If any has no place, a legend serves for all.
    fn place_labels(&self, points: &[Point], stairs: &[Point], frame: Area) -> Option<Vec<Area>> {
        let dot = |middle: Point, size: f64| Area { middle, half: (size, size) };
        let mut taken: Vec<Area> = points.iter().map(|&point| dot(point, 3.0)).collect();
        let stair = |ends: &[Point]| Area {
            middle: (ends[0].0.midpoint(ends[1].0), ends[0].1.midpoint(ends[1].1)),
            half: (
                (ends[0].0 - ends[1].0).abs() / 2.0 + 0.5,
                (ends[0].1 - ends[1].1).abs() / 2.0 + 0.5,
            ),
        };
        taken.extend(stairs.windows(2).map(stair));
        let mut labels: Vec<Area> = Vec::new();
        for ((named, _), &(x, y)) in self.points.iter().zip(points) {
            let half = (Font::TICK.width(&named.name) / 2.0 + 1.0, 4.0);
            let sides = [
                (1.0, 0.0),
                (-1.0, 0.0),
                (0.0, -1.0),
                (0.0, 1.0),
                (1.0, -1.0),
                (1.0, 1.0),
                (-1.0, -1.0),
                (-1.0, 1.0),
            ];
            let at = |distance: f64| {
                sides.map(|(dx, dy)| Area {
                    middle: (x + dx * (half.0 + distance), y + dy * (half.1 + distance)),
                    half,
                })
            };
            let leader = |label: &Area| {
                let end = label.nearest_to((x, y));
                (1..=8)
                    .map(|step| f64::from(step) / 8.0)
                    .map(move |share| dot((x + share * (end.0 - x), y + share * (end.1 - y)), 0.5))
            };
            let is_free = |label: &Area| {
                frame.holds(label)
                    && !taken.iter().any(|other| other.meets(label))
                    && !leader(label).any(|step| labels.iter().any(|other| other.meets(&step)))
            };
            let label = (1..=12).flat_map(|step| at(3.5 * f64::from(step))).find(is_free)?;
            taken.extend(leader(&label).chain([label]));
            labels.push(label);
        }
        Some(labels)
    }
}
