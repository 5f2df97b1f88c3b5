//! Round ticks, in real units.

use crate::{
    Unit,
    profile::{Time, TimeUnit},
};

const BYTES: [&str; 7] = [" B", " KiB", " MiB", " GiB", " TiB", " PiB", " EiB"];
const PLAIN: [&str; 7] = ["", " k", " M", " G", " T", " P", " E"];

#[derive(Clone, Copy)]
pub(super) enum Scale {
    Bytes,
    Plain,
    Seconds { per_unit: f64 },
    Clock,
}

impl Scale {
    pub fn of_weight(unit: Unit) -> Self {
        match unit {
            Unit::Bytes => Self::Bytes,
            Unit::Microseconds => Self::Seconds { per_unit: 1e-6 },
            _ => Self::Plain,
        }
    }

    /// With the axis's title.
    pub fn of_time(unit: TimeUnit) -> (Self, &'static str) {
        match unit {
            TimeUnit::Instructions => (Self::Plain, "instructions executed"),
            TimeUnit::Milliseconds => (Self::Seconds { per_unit: 1e-3 }, "time"),
            TimeUnit::Seconds => (Self::Seconds { per_unit: 1.0 }, "time"),
            TimeUnit::BytesAllocated => (Self::Bytes, "bytes allocated and freed"),
            TimeUnit::Clock => (Self::Clock, "time of day"),
            TimeUnit::Intervals => (Self::Plain, "interval"),
            TimeUnit::Dumps => (Self::Plain, "dump"),
            TimeUnit::Searches => (Self::Plain, "leak search"),
            TimeUnit::Unknown => (Self::Plain, "time, in a unit that the input does not give"),
        }
    }

    /// About `count` round values from `low` to `high`, with their labels.
    pub fn ticks(self, low: f64, high: f64, count: f64) -> Vec<(f64, String)> {
        let multiple = |base: f64, names: [&'static str; 7]| {
            let power = (high.max(1.0).log(base) as usize).min(names.len() - 1);
            (base.powi(power as i32), names[power])
        };
        let (size, suffix) = match self {
            Self::Bytes => multiple(1024.0, BYTES),
            Self::Plain => multiple(1000.0, PLAIN),
            Self::Seconds { per_unit } if high * per_unit < 2.0 => (0.001 / per_unit, " ms"),
            Self::Seconds { per_unit } => (1.0 / per_unit, " s"),
            Self::Clock => (1.0, ""),
        };
        let rough = (high - low) / size / count.max(1.0);
        let power = 10f64.powf(rough.log10().floor());
        let step = match self {
            Self::Clock => [1.0, 2.0, 5.0, 10.0, 15.0, 30.0, 60.0, 120.0, 300.0, 600.0, 1800.0]
                .into_iter()
                .find(|&step| step >= rough),
            _ => [1.0, 2.0, 5.0, 10.0]
                .map(|step| step * power)
                .into_iter()
                .find(|&step| step >= rough),
        };
        let step = step
            .unwrap_or((rough / 3600.0).ceil() * 3600.0)
            .max(if size == 1.0 && !matches!(self, Self::Seconds { .. }) { 1.0 } else { 0.0 });
        let decimals = (-step.log10().floor()).clamp(0.0, 9.0) as usize;
        let first = (low / size / step).ceil();
        let values = (0..=2 * count as u32 + 1)
            .map(|index| (first + f64::from(index)) * step)
            .take_while(|value| value * size <= high);
        let label = |value: f64| match self {
            Self::Clock => TimeUnit::Clock.format(Time::Whole(value as u64)),
            _ if value == 0.0 => "0".to_owned(),
            _ => format!("{value:.decimals$}{suffix}"),
        };
        values.map(|value| (value * size, label(value))).collect()
    }
}
