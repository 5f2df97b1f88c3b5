use transit_base::Stop;
use transit_routing::Planner;

fn main() {
    let stops: Vec<Stop> = (0..1600).map(|i| Stop { x: i % 40 * 100, y: i / 40 * 100 }).collect();
    let planner = Planner::prepare(&stops);
    for from in [0, 420, 1599] {
        println!("{from}: {:?}", planner.earliest_departure(from, 8 * 3600));
    }
}
