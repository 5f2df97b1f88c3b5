use crate::engine::{Context, Node};
use rtkit::Ring;

pub struct TestTone {
    pub phase: f32,
}

impl Node for TestTone {
    fn process(&mut self, _: &mut Context, block: &mut [f32]) {
        for sample in block {
            self.phase = (self.phase + 0.0046) % 1.0;
            *sample = self.phase - 0.5;
        }
    }
}

pub struct Echo(Ring<f32>);

impl Echo {
    pub fn new(samples: usize) -> Self {
        Self(Ring::new(samples))
    }
}

impl Node for Echo {
    fn process(&mut self, _: &mut Context, block: &mut [f32]) {
        for sample in block {
            *sample += 0.3 * self.0.cycle(*sample);
        }
    }
}
