use transit_base::{Jagged, Stop};

pub struct Footpath {
    pub to: usize,
    pub seconds: u32,
}

pub fn connect_nearby(stops: &[Stop], limit: u32) -> Jagged<Footpath> {
    let mut paths = Jagged::default();
    for from in stops {
        let near = stops.iter().enumerate().filter_map(|(to, stop)| {
            let metres = from.metres_to(*stop);
            (metres <= limit).then_some(Footpath { to, seconds: metres * 3 / 4 })
        });
        paths.add_row(near); // HOLDER: connect_nearby
    }
    paths
}
