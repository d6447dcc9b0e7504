//! What an operation will cost at a size that has not been tried.

/// The highest exponent of growth that a forecast assumes. Without a limit, noise between two close
/// sizes could suggest any growth at all.
const STEEPEST_EXPONENT: f64 = 3.0;

/// One algorithm's costs so far, at rising sizes.
#[derive(Default)]
pub(super) struct Forecast {
    last: Option<Cost>,
    before_last: Option<Cost>,
}

#[derive(Clone, Copy)]
struct Cost {
    size: f64,
    nanoseconds: f64,
}

impl Forecast {
    pub fn learn(&mut self, size: u64, nanoseconds: f64) {
        self.before_last = self.last.replace(Cost { size: size as f64, nanoseconds });
    }

    /// Notes that one size was already too slow, so that all larger ones are too.
    pub fn give_up(&mut self) {
        *self = Self::default();
        self.learn(1, f64::INFINITY);
    }

    /// The nanoseconds at `size`, if the cost grows as it did between the last two sizes. With only
    /// one size known, growth is taken to be linear. With none, the forecast is zero.
    pub fn at(&self, size: u64) -> f64 {
        let Some(last) = self.last else { return 0.0 };
        let exponent = match self.before_last {
            Some(before) if before.size < last.size && before.nanoseconds > 0.0 => {
                (last.nanoseconds / before.nanoseconds).ln() / (last.size / before.size).ln()
            }
            _ => 1.0,
        };
        last.nanoseconds * (size as f64 / last.size).powf(exponent.clamp(0.0, STEEPEST_EXPONENT))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_follows_the_last_growth() {
        let mut forecast = Forecast::default();
        assert_eq!(forecast.at(10), 0.0);
        forecast.learn(10, 100.0);
        assert_eq!(forecast.at(20), 200.0);
        forecast.learn(20, 400.0);
        assert!((forecast.at(80) - 6400.0).abs() < 1e-6);
        forecast.give_up();
        assert_eq!(forecast.at(160), f64::INFINITY);
    }
}
