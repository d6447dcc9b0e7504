//! Keeps a line in sight where later ones run on top of it all the way.

use super::lines::Trace;
use crate::draw::Point;

/// Lines that are never further apart than this, in points, look like one.
const NEAR: f64 = 1.5;
/// How much wider a line is for each one on top of it, and at most.
const WIDENING: f64 = 1.5;
const MOST_WIDENING: f64 = 4.5;
/// How far apart the markers of such lines are set, and how far all of them may spread.
const MARKER_STEP: f64 = 4.0;
const MOST_SPREAD: f64 = 12.0;

/// How one line is drawn so that it shows.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Dodge {
    /// What is added to the width of its stroke.
    pub widening: f64,
    /// How far its markers and bars are moved to the right.
    pub shift: f64,
}

/// A dodge for each line. The lines are on the sheet, in the order that they are drawn.
pub fn dodges(lines: &[Vec<Point>], trace: Trace) -> Vec<Dodge> {
    let mut dodges = vec![Dodge::default(); lines.len()];
    if trace == Trace::Dots {
        return dodges;
    }
    let mut bundles: Vec<Vec<usize>> = Vec::new();
    for (at, line) in lines.iter().enumerate().filter(|(_, line)| !line.is_empty()) {
        let is_alike = |other: &[Point]| follows(line, other) && follows(other, line);
        match bundles.iter_mut().find(|bundle| is_alike(&lines[bundle[0]])) {
            Some(bundle) => bundle.push(at),
            None => bundles.push(vec![at]),
        }
    }
    for bundle in bundles {
        let last = (bundle.len() - 1) as f64;
        for (place, at) in bundle.into_iter().enumerate() {
            let on_top = last - place as f64;
            dodges[at].widening = on_top * WIDENING.min(MOST_WIDENING / last);
            // The markers of other traces are staggered along their lines already.
            if trace == Trace::Measured {
                dodges[at].shift = (last / 2.0 - on_top) * MARKER_STEP.min(MOST_SPREAD / last);
            }
        }
    }
    dodges
}

/// Whether each point of `line` is near `other`, whose x never falls.
fn follows(line: &[Point], other: &[Point]) -> bool {
    line.iter().all(|&(x, y)| {
        let start = other.partition_point(|&(other_x, _)| other_x < x - NEAR);
        let end = other.partition_point(|&(other_x, _)| other_x <= x + NEAR);
        if start < end {
            return other[start..end].iter().any(|&(_, other_y)| (other_y - y).abs() <= NEAR);
        }
        let before = start.checked_sub(1).map(|before| other[before]);
        before.zip(other.get(start)).is_some_and(|((x0, y0), &(x1, y1))| {
            (y0 + (y1 - y0) * (x - x0) / (x1 - x0) - y).abs() <= NEAR
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_lines_that_run_together_all_the_way_dodge() {
        let level = vec![(0.0, 10.0), (100.0, 10.0)];
        let on_it = vec![(0.0, 10.0), (50.0, 10.5), (100.0, 10.0)];
        let parting = vec![(0.0, 10.0), (50.0, 30.0), (100.0, 10.0)];
        let dodges = dodges(&[level, parting, on_it], Trace::Measured);
        assert_eq!(dodges[0], Dodge { widening: WIDENING, shift: -MARKER_STEP / 2.0 });
        assert_eq!(dodges[1], Dodge::default());
        assert_eq!(dodges[2], Dodge { widening: 0.0, shift: MARKER_STEP / 2.0 });
    }
}
