//! When one machine is idle.
//!
//! The gaps between its tasks are in a B-tree whose every branch knows its widest gap, so the first
//! gap that holds a task is found in logarithmic time.

use crate::problem::max;

/// The most spans in a node.
const FAN_OUT: usize = 32;

/// One machine's idle times.
#[derive(Debug, Clone)]
pub(crate) struct Timeline {
    /// When its last task ends.
    pub end: f64,
    /// What covers all gaps. Most tasks can be turned away on this alone.
    all: Span,
    /// No task is shorter than this, so no narrower gap is kept.
    shortest: f64,
    gaps: Node,
}

/// A gap, or several that follow each other.
#[derive(Debug, Clone, Copy)]
struct Span {
    start: f64,
    end: f64,
    /// No gap in it holds a longer task.
    room: f64,
}

/// Gaps in order of time. In a branch, each span covers the child at its position.
#[derive(Debug, Clone, Default)]
struct Node {
    spans: Vec<Span>,
    children: Vec<Node>,
}

impl Span {
    const NONE: Self = Self { start: 0.0, end: -1.0, room: -1.0 };

    fn gap(start: f64, end: f64) -> Self {
        // A task fits if its rounded finish does, so it may be a little longer than the difference.
        Self { start, end, room: end - start + 2.0 * f64::EPSILON * end }
    }
}

impl Timeline {
    /// An idle machine, which will get no task that is shorter than `shortest`.
    pub fn new(shortest: f64) -> Self {
        Self { end: 0.0, all: Span::NONE, shortest, gaps: Node::default() }
    }

    /// Makes it idle again.
    pub fn clear(&mut self) {
        self.end = 0.0;
        self.all = Span::NONE;
        self.gaps.spans.clear();
        self.gaps.children.clear();
    }

    /// Whether a gap might hold a task that is ready then, and takes this long.
    #[inline]
    pub fn may_hold(&self, ready: f64, time: f64) -> bool {
        (ready + time <= self.all.end) & (time <= self.all.room)
    }

    /// The earliest start of such a task.
    #[inline]
    pub fn earliest(&self, ready: f64, time: f64) -> f64 {
        let in_gap = if self.may_hold(ready, time) { self.gaps.find(ready, time) } else { None };
        in_gap.unwrap_or(max(ready, self.end))
    }

    /// Takes up a time in which the machine is idle.
    #[inline]
    pub fn occupy(&mut self, start: f64, finish: f64) {
        if start < self.end {
            self.gaps.cut(start, finish, self.shortest);
            self.all = self.gaps.cover();
        } else {
            let gap = Span::gap(std::mem::replace(&mut self.end, finish), start);
            if gap.room < self.shortest {
                return;
            }
            self.gaps.append(gap);
            self.all = Span { room: max(self.all.room, gap.room), ..gap };
        }
        if self.gaps.spans.len() > FAN_OUT {
            let full = std::mem::take(&mut self.gaps);
            self.gaps = Node { spans: vec![Span::NONE], children: vec![full] };
            self.gaps.mend(0);
        }
    }
}

impl Node {
    fn cover(&self) -> Span {
        let (Some(first), Some(last)) = (self.spans.first(), self.spans.last()) else {
            return Span::NONE;
        };
        let room = self.spans.iter().map(|span| span.room).fold(0.0, max);
        Span { start: first.start, end: last.end, room }
    }

    /// The position of the first span that ends at `time` or later. It is mostly near the end.
    #[inline]
    fn first_reaching(&self, time: f64) -> usize {
        self.spans.iter().rposition(|span| span.end < time).map_or(0, |before| before + 1)
    }

    fn find(&self, ready: f64, time: f64) -> Option<f64> {
        let spans = self.spans.iter().enumerate().skip(self.first_reaching(ready + time));
        spans.filter(|(_, span)| time <= span.room).find_map(|(position, span)| {
            let start = max(ready, span.start);
            match self.children.get(position) {
                Some(child) => child.find(ready, time),
                None => (start + time <= span.end).then_some(start),
            }
        })
    }

    fn append(&mut self, gap: Span) {
        let Some(child) = self.children.last_mut() else { return self.spans.push(gap) };
        child.append(gap);
        let last = self.spans.len() - 1;
        if child.spans.len() > FAN_OUT {
            self.mend(last);
        } else {
            let span = &mut self.spans[last];
            span.end = gap.end;
            span.room = max(span.room, gap.room);
        }
    }

    /// Replaces the gap around a task with what is left of it on either side.
    fn cut(&mut self, start: f64, finish: f64, shortest: f64) {
        let position = self.first_reaching(finish);
        if let Some(child) = self.children.get_mut(position) {
            child.cut(start, finish, shortest);
            return self.mend(position);
        }
        let gap = self.spans.remove(position);
        for rest in [Span::gap(finish, gap.end), Span::gap(gap.start, start)] {
            if rest.room >= shortest {
                self.spans.insert(position, rest);
            }
        }
    }

    /// Renews the span of a child that has changed, and removes or splits it if need be.
    fn mend(&mut self, position: usize) {
        let child = &mut self.children[position];
        if child.spans.is_empty() {
            self.children.remove(position);
            self.spans.remove(position);
            return;
        }
        if child.spans.len() > FAN_OUT {
            let children = child.children.split_off(child.children.len().min(FAN_OUT / 2));
            let later = Node { spans: child.spans.split_off(FAN_OUT / 2), children };
            self.spans.insert(position + 1, later.cover());
            self.children.insert(position + 1, later);
        }
        self.spans[position] = self.children[position].cover();
    }
}
