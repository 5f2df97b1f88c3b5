use crate::Terrain;
use realm_collections::{Coord, Grid};
use std::collections::VecDeque;

const NEIGHBOURS: [Coord; 6] = [(1, 0), (1, -1), (0, -1), (-1, 0), (-1, 1), (0, 1)];
const MAX_RANGE: u32 = 24;

#[derive(Clone, Copy)]
struct Flow {
    distance: u32,
    next: Coord,
}

pub struct FlowField {
    flow: Grid<Option<Flow>>,
}

impl FlowField {
    pub fn towards(map: &Grid<Terrain>, goal: Coord) -> Self {
        let mut flow = Grid::filled(map.side(), None::<Flow>); // HOLDER: FlowField::towards
        flow[goal] = Some(Flow { distance: 0, next: goal });
        let mut frontier = VecDeque::from([goal]);
        while let Some(here) = frontier.pop_front() {
            let distance = flow[here].map_or(0, |f| f.distance) + 1;
            if distance > MAX_RANGE {
                break;
            }
            for (dq, dr) in NEIGHBOURS {
                let hex = (here.0 + dq, here.1 + dr);
                if map.contains(hex) && map[hex] != Terrain::Mountain && flow[hex].is_none() {
                    flow[hex] = Some(Flow { distance, next: here });
                    frontier.push_back(hex);
                }
            }
        }
        Self { flow }
    }

    pub fn step(&self, from: Coord) -> Option<Coord> {
        self.flow[from].map(|f| f.next)
    }
}
