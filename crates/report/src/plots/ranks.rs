//! A critical-difference diagram (Demšar 2006): mean ranks on an axis, and a bar across each set
//! that the test cannot tell apart.

use std::ops::Range;

use super::{MARGIN, Named, Plot};
use crate::draw::{Anchor, Canvas, Font, INK, Scale, Stroke, Warp};
use crate::number::significant;

const AXIS: f64 = 36.0;

pub struct RankDiagram {
    /// From the best.
    pub ranks: Vec<(Named, f64)>,
    pub critical_difference: f64,
}

impl RankDiagram {
    /// The longest runs whose ends are within the critical difference.
    fn cliques(&self) -> Vec<Range<usize>> {
        let reach = |first: usize| {
            self.ranks
                .partition_point(|(_, rank)| rank - self.ranks[first].1 <= self.critical_difference)
        };
        let mut cliques: Vec<Range<usize>> =
            (0..self.ranks.len()).map(|first| first..reach(first)).collect();
        cliques.dedup_by_key(|clique| clique.end);
        cliques.retain(|clique| clique.len() > 1);
        cliques
    }
}

impl Plot for RankDiagram {
    fn sheets(&self, width: f64) -> Vec<Canvas> {
        let (mut canvas, count) = (Canvas::new(width), self.ranks.len());
        let labels: Vec<String> =
            self.ranks.iter().map(|(it, rank)| format!("{} ({rank:.2})", it.name)).collect();
        let room = Font::LABEL.widest(&labels).min(0.48 * width) + 6.0;
        // A narrow figure has room for labels on one side only.
        let on_left = if room < 0.3 * width { count.div_ceil(2) } else { count };
        let (left, right) = (room, width - if on_left < count { room } else { MARGIN });
        let scale = Scale::new(Warp::Linear, [1.0, count as f64]).across(left, right);

        let heading =
            format!("Mean rank; critical difference {}", significant(self.critical_difference, 2));
        canvas.label((width / 2.0, 6.0), &heading, Font::LABEL, width);
        let (start, end) = (scale.at(1.0), scale.at(1.0 + self.critical_difference));
        canvas.line(
            &[(start, 14.0), (start, 19.0), (start, 16.5), (end, 16.5), (end, 14.0), (end, 19.0)],
            Stroke::AXIS,
        );
        canvas.text((start - 3.0, 16.5), "CD", Font::TICK.anchored(Anchor::End));
        canvas.line(&[(start, AXIS), (scale.at(count as f64), AXIS)], Stroke::AXIS);
        let stride = (12.0 / (scale.at(2.0) - start)).ceil() as usize;
        for rank in 1..=count {
            let x = scale.at(rank as f64);
            canvas.line(&[(x, AXIS - 3.0), (x, AXIS)], Stroke::AXIS);
            if (rank - 1) % stride == 0 {
                canvas.text((x, AXIS - 8.0), &rank.to_string(), Font::TICK);
            }
        }

        // Each bar goes on the first level where it is clear of the one before.
        let (mut levels, mut bars) = (Vec::<f64>::new(), Vec::new());
        for clique in self.cliques() {
            let (from, to) = (
                scale.at(self.ranks[clique.start].1) - 1.5,
                scale.at(self.ranks[clique.end - 1].1) + 1.5,
            );
            let level = levels.iter().position(|&end| end + 2.0 < from).unwrap_or(levels.len());
            levels.resize(levels.len().max(level + 1), to);
            levels[level] = to;
            bars.push([from, to].map(|x| (x, AXIS + 6.0 + 4.0 * level as f64)));
        }
        let top = AXIS + 8.0 + 4.0 * levels.len() as f64;
        for (at, ((named, rank), label)) in self.ranks.iter().zip(&labels).enumerate() {
            let (row, edge, anchor, gap) = if at < on_left {
                (at, left, Anchor::End, -3.0)
            } else {
                (count - 1 - at, right, Anchor::Start, 3.0)
            };
            let (x, y) = (scale.at(*rank), top + (row as f64 + 0.5) * Font::LINE);
            canvas.line(
                &[(x, AXIS), (x, y), (edge, y)],
                Stroke::solid(named.style.stroke.colour, 0.7),
            );
            canvas.marker((x, y), named.style);
            canvas.label((edge + gap, y), label, Font::LABEL.anchored(anchor), room - 5.0);
        }
        bars.iter().for_each(|bar| canvas.line(bar, Stroke::solid(INK, 2.0)));
        canvas.height = top + on_left as f64 * Font::LINE + 3.0;
        vec![canvas]
    }
}
