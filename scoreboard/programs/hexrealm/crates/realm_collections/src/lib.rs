//! Containers shared by the engine crates.

use std::ops::{Index, IndexMut};

pub type Coord = (i32, i32);

/// A square of values, addressed by coordinate.
pub struct Grid<T> {
    side: i32,
    cells: Vec<T>,
}

impl<T: Clone> Grid<T> {
    pub fn filled(side: i32, value: T) -> Self {
        Self { side, cells: vec![value; (side * side) as usize] }
    }
}

impl<T> Grid<T> {
    pub fn side(&self) -> i32 {
        self.side
    }

    pub fn contains(&self, (x, y): Coord) -> bool {
        (0..self.side).contains(&x) && (0..self.side).contains(&y)
    }
}

impl<T> Index<Coord> for Grid<T> {
    type Output = T;

    fn index(&self, (x, y): Coord) -> &T {
        &self.cells[(y * self.side + x) as usize]
    }
}

impl<T> IndexMut<Coord> for Grid<T> {
    fn index_mut(&mut self, (x, y): Coord) -> &mut T {
        &mut self.cells[(y * self.side + x) as usize]
    }
}
