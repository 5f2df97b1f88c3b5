mod systems;

use realm_collections::{Coord, Grid};
use realm_nav::{Navigator, Terrain};

const MAP_SIDE: i32 = 72;

pub struct World {
    terrain: Grid<Terrain>,
    last_seen: Grid<u32>,
    navigator: Navigator,
    caravan: Coord,
    raiders: Vec<Coord>,
    chronicle: Vec<String>,
    turn: u32,
}

impl World {
    fn generate() -> Self {
        let mut terrain = Grid::filled(MAP_SIDE, Terrain::Plains);
        for i in 0..400 {
            terrain[(i * 31 % MAP_SIDE, i * 17 % 71)] = Terrain::Mountain;
        }
        Self {
            terrain,
            last_seen: Grid::filled(MAP_SIDE, 0),
            navigator: Navigator::default(),
            caravan: (4, 30),
            raiders: (0..60).map(|i| (i, 20 + i % 25)).collect(),
            chronicle: Vec::new(),
            turn: 0,
        }
    }
}

fn main() {
    let schedule: [fn(&mut World); 3] = [systems::move_caravan, systems::chase, systems::reveal];
    let mut world = World::generate();
    for turn in 1..=64 {
        world.turn = turn;
        schedule.iter().for_each(|system| system(&mut world));
    }
    println!("{} goals, {} events", world.navigator.known_goals(), world.chronicle.len());
}
