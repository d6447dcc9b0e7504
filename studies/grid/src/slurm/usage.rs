//! What each user has been charged, with old charges decaying.

use std::f64::consts::LN_2;

use crate::Time;

pub struct Usage {
    /// The share of usage that is lost in a second, in the limit of short times.
    decay_rate: f64,
    /// One for each association.
    meters: Vec<Meter>,
}

#[derive(Clone, Copy, Default)]
struct Meter {
    /// The usage at the time `read`.
    usage: f64,
    read: Time,
    /// What the running jobs are charged in a second.
    rate: f64,
    running: u32,
}

impl Usage {
    /// Usage never decays if the half-life is 0.
    pub fn new(associations: usize, half_life: Time, now: Time) -> Self {
        let decay_rate = if half_life == 0 { 0.0 } else { LN_2 / half_life as f64 };
        Self { decay_rate, meters: vec![Meter { read: now, ..Meter::default() }; associations] }
    }

    /// Charges for a job that ran before the meters were last read.
    pub fn charge_past(&mut self, association: usize, rate: f64, start: Time, end: Time) {
        let age = self.meters[association].read - end;
        self.meters[association].usage += rate * self.accrued(end - start) * self.remaining(age);
    }

    pub fn start(&mut self, association: usize, rate: f64, now: Time) {
        let meter = self.read(association, now);
        meter.rate += rate;
        meter.running += 1;
    }

    pub fn stop(&mut self, association: usize, rate: f64, now: Time) {
        let meter = self.read(association, now);
        meter.running -= 1;
        // Rounding must not leave an idle user being charged.
        meter.rate = if meter.running == 0 { 0.0 } else { (meter.rate - rate).max(0.0) };
    }

    /// Each association's usage, at a time that is no earlier than the last start or stop.
    pub fn at(&self, time: Time) -> Vec<f64> {
        self.meters.iter().map(|meter| self.reading(meter, time)).collect()
    }

    fn read(&mut self, association: usize, now: Time) -> &mut Meter {
        let usage = self.reading(&self.meters[association], now);
        let meter = &mut self.meters[association];
        meter.usage = usage;
        meter.read = now;
        meter
    }

    fn reading(&self, meter: &Meter, time: Time) -> f64 {
        if meter.usage == 0.0 && meter.running == 0 {
            return 0.0;
        }
        let seconds = time - meter.read;
        meter.usage * self.remaining(seconds) + meter.rate * self.accrued(seconds)
    }

    /// The share of some usage that is left after so many seconds.
    fn remaining(&self, seconds: Time) -> f64 {
        libm::exp(-self.decay_rate * seconds as f64)
    }

    /// The usage after so many seconds at a rate of 1.
    fn accrued(&self, seconds: Time) -> f64 {
        if self.decay_rate == 0.0 {
            return seconds as f64;
        }
        -libm::expm1(-self.decay_rate * seconds as f64) / self.decay_rate
    }
}
