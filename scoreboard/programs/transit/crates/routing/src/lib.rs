mod walking;

use transit_base::{Jagged, Stop};
use walking::Footpath;

pub struct Planner {
    departures: Jagged<u32>,
    footpaths: Jagged<Footpath>,
}

fn timetable(stops: &[Stop]) -> Jagged<u32> {
    let mut departures = Jagged::default();
    for i in 0..stops.len() as u32 {
        departures.add_row((0..24).map(|hour| hour * 3600 + i * 53 % 3600));
    }
    departures
}

impl Planner {
    pub fn prepare(stops: &[Stop]) -> Planner {
        Planner { departures: timetable(stops), footpaths: walking::connect_nearby(stops, 800) }
    }

    pub fn earliest_departure(&self, from: usize, now: u32) -> Option<u32> {
        let reachable = self.footpaths.row(from).iter();
        reachable
            .filter_map(|p| {
                self.departures.row(p.to).iter().copied().find(|&t| t >= now + p.seconds)
            })
            .min()
    }
}
