//! Whether a holder grew through the run or stayed level.

/// Fewer trees than this say nothing of a trend.
pub(super) const LEAST_TREES: usize = 4;

/// A holder's size in one snapshot.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Point {
    /// The snapshot's number.
    pub snapshot: u64,
    /// The snapshot's time, in the profile's time unit.
    pub time: f64,
    /// What the holder held then.
    pub size: u64,
}

/// How a holder changed between two snapshots. It says nothing of the rest of the run.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Trend {
    /// It rose in many steps, and never fell.
    Grew {
        /// Where the rise starts.
        from: Point,
        /// Where it ends.
        to: Point,
        /// The last snapshot, if the holder is much smaller there.
        then: Option<Point>,
    },
    /// It stayed near its largest size.
    Level {
        /// The first snapshot at that level.
        from: Point,
        /// The last.
        to: Point,
    },
}

impl Trend {
    /// `points` are in order, one for each tree that was looked at.
    pub(super) fn of(points: &[Point]) -> Option<Self> {
        let most = points.iter().map(|point| point.size).max().filter(|&most| most > 0)?;
        if points.len() < LEAST_TREES {
            return None;
        }
        let last = points[points.len() - 1];
        let share = |size: u64| size as f64 / most as f64;
        let covers = |from: Point, to: Point, part: f64| {
            to.time - from.time >= (last.time - points[0].time) * part
        };

        let top = points.iter().position(|point| point.size == most)?;
        let start = points[..=top].iter().rposition(|point| point.size == 0).unwrap_or(0);
        let rise = &points[start..=top];
        let steps = || rise.windows(2).map(|pair| share(pair[1].size) - share(pair[0].size));
        // A table that doubles takes half its size in the last step.
        let is_steady = steps().all(|step| (-0.02..0.6).contains(&step))
            && steps().filter(|&step| step > 0.02).count() >= LEAST_TREES - 1
            && share(rise[0].size) < 0.8;
        let reached = points.iter().position(|point| share(point.size) >= 0.98)?;
        let then = Some(last).filter(|last| share(last.size) < 0.9);
        let grew = |part: f64| {
            (is_steady && covers(rise[0], points[reached], part)).then_some(Self::Grew {
                from: rise[0],
                to: points[top],
                then,
            })
        };

        let is_near_most = |point: &&Point| share(point.size) >= 0.95;
        let first = points.iter().position(|point| is_near_most(&point))?;
        let level = &points[first..first + points[first..].iter().take_while(is_near_most).count()];
        let (from, to) = (level[0], level[level.len() - 1]);
        let stayed = (level.len() >= LEAST_TREES - 1 && covers(from, to, 0.25))
            .then_some(Self::Level { from, to });
        // A leak may have only the end of a run that is mostly start-up.
        grew(0.4).or(stayed).or(grew(0.15))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn trend(sizes: &[u64]) -> String {
        let point =
            |(&size, snapshot): (&u64, u64)| Point { snapshot, time: snapshot as f64, size };
        match Trend::of(&sizes.iter().zip(0..).map(point).collect::<Vec<_>>()) {
            Some(Trend::Grew { from, to, then }) => {
                format!("grew {}-{}{}", from.snapshot, to.snapshot, then.map_or("", |_| ", fell"))
            }
            Some(Trend::Level { from, to }) => format!("level {}-{}", from.snapshot, to.snapshot),
            None => String::new(),
        }
    }

    #[test]
    fn a_trend_claims_only_what_the_trees_show() {
        for (sizes, expected) in [
            (&[10, 20, 30, 40][..], "grew 0-3"),
            (&[0, 0, 16, 32, 64, 128], "grew 1-5"),
            (&[10, 20, 30, 40, 5], "grew 0-3, fell"),
            (&[100, 101, 100, 102], "level 0-3"),
            (&[0, 100, 100, 100, 100], "level 1-4"),
            (&[10, 20, 30, 40, 40, 40, 40, 40, 40, 40, 40], "level 3-10"),
            (&[0, 0, 0, 0, 0, 0, 0, 0, 0, 10, 20, 30], "grew 8-11"),
            (&[10, 20, 30], ""),
            (&[0, 0, 0, 100], ""),
            (&[1, 2, 3, 4, 100], ""),
            (&[10, 90, 10, 100, 10], ""),
        ] {
            assert_eq!(trend(sizes), expected, "{sizes:?}");
        }
    }
}
