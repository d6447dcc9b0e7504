//! A *burst* is a run of consecutive jobs of one width and duration, whose slots move together.
//!
//! Users submit thousands of jobs of one width and estimate at a time. When a hole opens before
//! them, the textbook moves the first into it, the second into the slot of the first, and so on.
//! The jobs are interchangeable, so the same slots result from adding one in the hole and giving up
//! the last one of that chain. A burst therefore keeps its jobs and its slots in two lists, and
//! pairs them in order. Slots that start together are a *wave*, and move in one change.
//!
//! A job can gain in only two ways: there is room just before its slot, or an earlier hole holds it
//! whole. The first takes one look at the profile for each wave, and the calendar's memo mostly
//! rules out the second, so a burst that cannot move costs next to nothing.

use std::collections::VecDeque;
use std::ops::Range;

use super::calendar::Calendar;
use crate::{Request, Time};

/// A stretch of time on one site. Slots order by their start, and then from the fastest site.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot {
    pub start: Time,
    pub rank: usize,
    pub duration: Time,
}

impl Slot {
    pub fn times(self) -> Range<Time> {
        self.start..self.start + self.duration
    }
}

/// Waiting jobs of one width and duration, with a slot for each on one site.
pub struct Burst {
    width: u32,
    /// The latest of the slots. The others differ from it only in their starts.
    last_slot: Slot,
    jobs: VecDeque<Request>,
    /// In order of start. None is empty.
    waves: VecDeque<Wave>,
}

/// The slots of a burst that start at one time.
#[derive(Clone, Copy)]
struct Wave {
    start: Time,
    slots: u32,
    /// The profile's step just before the start, when that was last looked up.
    step_hint: u32,
}

impl Burst {
    pub fn new(request: Request, slot: Slot) -> Self {
        Self {
            width: request.width,
            last_slot: slot,
            jobs: [request].into(),
            waves: [Wave { start: slot.start, slots: 1, step_hint: 0 }].into(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.jobs.is_empty()
    }

    /// The rank of the site that it has reserved.
    pub fn rank(&self) -> usize {
        self.last_slot.rank
    }

    pub fn first_job(&self) -> &Request {
        &self.jobs[0]
    }

    pub fn first_start(&self) -> Time {
        self.waves[0].start
    }

    pub fn into_jobs(self) -> VecDeque<Request> {
        self.jobs
    }

    /// Whether a job with this slot on the same site could be the burst's next.
    pub fn is_continued_by(&self, request: &Request, slot: Slot) -> bool {
        request.width == self.width
            && slot.duration == self.last_slot.duration
            && slot.start >= self.last_slot.start
    }

    pub fn push(&mut self, request: Request, slot: Slot) {
        self.jobs.push_back(request);
        self.add_slots(self.waves.len(), Wave { start: slot.start, slots: 1, step_hint: 0 });
    }

    /// Takes the jobs whose slots start now.
    #[inline]
    pub fn take_due(&mut self, now: Time) -> Option<impl Iterator<Item = Request>> {
        let wave = self.waves.pop_front_if(|wave| wave.start == now)?;
        Some(self.jobs.drain(..wave.slots as usize))
    }

    /// Removes a job and frees a slot. Gives whether the job was here.
    pub fn withdraw(&mut self, calendar: &mut Calendar, now: Time, request: &Request) -> bool {
        let Some(position) = self.jobs.iter().position(|job| job == request) else { return false };
        // The jobs behind it move up, so it is the last slot that is given up.
        self.jobs.remove(position);
        calendar.release(self.rank(), self.last_slot.times(), self.width, now);
        self.remove_slots(self.waves.len() - 1, 1);
        true
    }

    /// Moves the jobs forward on their own site, until none can start sooner there.
    #[inline]
    pub fn move_forward(&mut self, calendar: &mut Calendar, now: Time) {
        let times = if calendar.profile(self.rank()).is_short() {
            now..self.last_slot.start
        } else {
            self.promising_times(calendar, now)
        };
        if !times.is_empty() {
            self.fill_holes(calendar, now, times);
        }
    }

    /// Gives a stretch of time that overlaps every hole that one of the jobs could move into. It is
    /// empty if there is no such hole.
    #[inline]
    fn promising_times(&mut self, calendar: &mut Calendar, now: Time) -> Range<Time> {
        let Slot { start: last_start, rank, duration } = self.last_slot;
        let mut first = Time::MAX;
        let mut end = Time::MIN;
        let profile = calendar.profile(rank);
        for wave in &mut self.waves {
            let free = profile.free_just_before(wave.start, &mut wave.step_hint);
            if free >= self.width as i32 && wave.start > now {
                first = first.min(wave.start - 1);
                end = wave.start;
            }
        }
        // A slot that starts later than this would run up to the last wave, so the loop above has
        // already found its hole.
        let starts = now..last_start - duration;
        if let Some(start) = calendar.earliest_start(rank, starts, self.width, duration) {
            first = first.min(start);
            end = last_start;
        }
        first..end
    }

    /// Moves a burst of one job to another site, where it would take `duration`, if it can start
    /// sooner there. It also moves to a faster site on which it can start at the same time.
    pub fn try_site(&mut self, calendar: &mut Calendar, now: Time, rank: usize, duration: Time) {
        let old = self.last_slot;
        let too_late = if rank < old.rank { old.start + 1 } else { old.start };
        if let Some(start) = calendar.earliest_new_start(rank, now..too_late, self.width, duration)
        {
            self.last_slot = Slot { start, rank, duration };
            self.waves[0].start = start;
            calendar.profile(rank).reserve(self.last_slot.times(), self.width);
            calendar.release(old.rank, old.times(), self.width, now);
        }
    }

    /// Moves slots into the holes that overlap `times`, and into the holes that those moves leave.
    fn fill_holes(&mut self, calendar: &mut Calendar, now: Time, mut times: Range<Time>) {
        let Slot { rank, duration, .. } = self.last_slot;
        let width = self.width;
        let mut cursor = calendar.profile(rank).start_of_hole(times.start, width, now);
        // This many waves start no later than the hole in hand, and so cannot gain from it.
        let mut settled = self.waves.partition_point(|wave| wave.start <= cursor.time);
        loop {
            let profile = calendar.profile(rank);
            let last_start = self.last_slot.start;
            let too_late = times.end.min(last_start);
            let far_enough = |start: Time| last_start.min(start + duration);
            let Some(hole) = profile.next_hole(cursor, too_late, width, far_enough) else { return };
            let new_start = hole.start.time;
            while self.waves[settled].start <= new_start {
                settled += 1;
            }
            let Some(source) = self.last_wave_served(settled, new_start..hole.end.time) else {
                cursor = hole.end;
                continue;
            };

            // Where the new slots overlap the old, the profile stays as it is.
            let old = self.waves[source];
            let new_end = new_start + duration;
            let old_end = old.start + duration;
            cursor = hole.start;
            let moved = profile.reserve_many(&mut cursor, new_end.min(old.start), width, old.slots);
            calendar.release(rank, new_end.max(old.start)..old_end, moved * width, now);
            times.end = times.end.max(old_end);
            self.remove_slots(source, moved);
            self.add_slots(settled, Wave { start: new_start, slots: moved, ..old });
        }
    }

    /// Finds the last of the waves from `first` on whose jobs could move into a hole.
    #[inline]
    fn last_wave_served(&self, first: usize, hole: Range<Time>) -> Option<usize> {
        // Any job could take a long hole. A short one serves only those whose slots it reaches.
        if hole.end - hole.start >= self.last_slot.duration || hole.end >= self.last_slot.start {
            return Some(self.waves.len() - 1);
        }
        (first..self.waves.len()).take_while(|&wave| self.waves[wave].start <= hole.end).last()
    }

    /// Adds slots that start before the wave at `position`, and no sooner than the one before it.
    #[inline]
    fn add_slots(&mut self, position: usize, wave: Wave) {
        if position > 0 && self.waves[position - 1].start == wave.start {
            self.waves[position - 1].slots += wave.slots;
        } else {
            self.waves.insert(position, wave);
        }
        self.note_last_start();
    }

    #[inline]
    fn remove_slots(&mut self, position: usize, slots: u32) {
        self.waves[position].slots -= slots;
        if self.waves[position].slots == 0 {
            self.waves.remove(position);
            self.note_last_start();
        }
    }

    #[inline]
    fn note_last_start(&mut self) {
        if let Some(wave) = self.waves.back() {
            self.last_slot.start = wave.start;
        }
    }
}
