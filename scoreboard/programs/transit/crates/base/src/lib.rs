mod jagged;

pub use jagged::Jagged;

#[derive(Clone, Copy, PartialEq)]
pub struct Stop {
    pub x: i32,
    pub y: i32,
}

impl Stop {
    pub fn metres_to(self, other: Stop) -> u32 {
        self.x.abs_diff(other.x) + self.y.abs_diff(other.y)
    }
}
