//! How many processors of a site are free at each time, once all reservations are counted.

use std::ops::Range;

use crate::Time;

#[derive(Debug, Clone)]
pub struct Profile {
    /// Step i runs from `times[i]` to `times[i + 1]`. The last time is for ever, and has no step.
    times: Vec<Time>,
    free: Vec<i32>,
}

impl Profile {
    pub fn new(processors: u32) -> Self {
        Self { times: vec![Time::MIN, Time::MAX], free: vec![processors as i32] }
    }

    pub fn take(&mut self, during: Range<Time>, width: u32) {
        self.add(during, -(width as i32));
    }

    /// Gives the most that is then free in that time.
    pub fn give(&mut self, during: Range<Time>, width: u32) -> u32 {
        self.add(during, width as i32)
    }

    /// The first time from `now` on when `width` processors are free for `duration`.
    pub fn earliest(&self, now: Time, width: u32, duration: Time) -> Option<Time> {
        let mut from = now;
        loop {
            let stretch = self.stretch(now, from..Time::MAX, width, duration)?;
            if stretch.end - stretch.start >= duration {
                return Some(stretch.start);
            }
            from = stretch.end;
        }
    }

    /// The first stretch with `width` free that meets `within`. It starts no earlier than `now`,
    /// and its end is followed only until it is `enough` long.
    #[inline]
    pub fn stretch(
        &self,
        now: Time,
        within: Range<Time>,
        width: u32,
        enough: Time,
    ) -> Option<Range<Time>> {
        let (width, from) = (width as i32, self.step_at(within.start.max(now)));
        let to = self.times.partition_point(|&time| time < within.end);
        let found = from + position(self.free.get(from..to)?, |free| free >= width)?;
        let first =
            self.free[..found].iter().rposition(|&free| free < width).map_or(0, |full| full + 1);
        let start = self.times[first].max(now);
        let last = self.times.partition_point(|&time| time < start + enough).max(found);
        let end =
            found + position(&self.free[found..last], |free| free < width).unwrap_or(last - found);
        Some(start..self.times[end].min(start + enough))
    }

    /// Forgets the steps that have passed, once there are enough to be worth moving the rest.
    pub fn forget(&mut self, now: Time) {
        if self.times.get(32).is_some_and(|&time| time <= now) {
            let passed = self.step_at(now);
            self.times.drain(1..=passed);
            self.free.drain(..passed);
        }
    }

    #[inline]
    fn step_at(&self, time: Time) -> usize {
        self.times.partition_point(|&other| other <= time) - 1
    }

    fn add(&mut self, during: Range<Time>, amount: i32) -> u32 {
        if during.is_empty() {
            return 0;
        }
        let (first, last) = (self.split(during.start), self.split(during.end));
        let mut most = 0;
        for free in &mut self.free[first..last] {
            *free += amount;
            most = most.max(*free);
        }
        for step in [last, first] {
            if self.free[step] == self.free[step - 1] {
                self.times.remove(step);
                self.free.remove(step);
            }
        }
        most as u32
    }

    /// The step that starts at `time`.
    fn split(&mut self, time: Time) -> usize {
        let step = self.step_at(time);
        if self.times[step] == time {
            return step;
        }
        self.times.insert(step + 1, time);
        self.free.insert(step + 1, self.free[step]);
        step + 1
    }
}

/// As [`Iterator::position`], but in chunks that the compiler can vectorize.
#[inline]
fn position(values: &[i32], holds: impl Fn(i32) -> bool) -> Option<usize> {
    let (chunks, _) = values.as_chunks::<16>();
    let skipped = 16
        * chunks
            .iter()
            .take_while(|chunk| !chunk.iter().fold(false, |any, &it| any | holds(it)))
            .count();
    values[skipped..].iter().position(|&it| holds(it)).map(|at| skipped + at)
}
