//! Flow-field navigation on an axial hex map.

mod flow;

pub use flow::FlowField;
use realm_collections::{Coord, Grid};
use std::collections::HashMap;

#[derive(Clone, Copy, PartialEq)]
pub enum Terrain {
    Plains,
    Mountain,
}

#[derive(Default)]
pub struct Navigator {
    fields: HashMap<Coord, FlowField>,
}

impl Navigator {
    /// Units that share a goal share its field.
    pub fn next_step(&mut self, map: &Grid<Terrain>, from: Coord, goal: Coord) -> Coord {
        let field = self.fields.entry(goal).or_insert_with(|| FlowField::towards(map, goal));
        field.step(from).unwrap_or(from)
    }

    pub fn known_goals(&self) -> usize {
        self.fields.len()
    }
}
