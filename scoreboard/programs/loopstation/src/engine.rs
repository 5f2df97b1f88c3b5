use rtkit::Recycler;

pub const BLOCK: usize = 512;

pub struct Context {
    pub blocks: Recycler<f32>,
    pub pedal_down: bool,
}

pub trait Node {
    fn process(&mut self, cx: &mut Context, block: &mut [f32]);
    fn undo(&mut self, _cx: &mut Context) {}
}

pub struct Engine {
    pub cx: Context,
    chain: Vec<Box<dyn Node>>,
}

impl Engine {
    pub fn new(chain: Vec<Box<dyn Node>>) -> Self {
        Self { cx: Context { blocks: Recycler::new(BLOCK, 64), pedal_down: false }, chain }
    }

    pub fn render(&mut self) -> f32 {
        let mut block = self.cx.blocks.lease();
        for node in &mut self.chain {
            node.process(&mut self.cx, &mut block);
        }
        let level = block[0].abs();
        self.cx.blocks.give_back(block);
        level
    }

    pub fn undo(&mut self) {
        self.chain.iter_mut().for_each(|node| node.undo(&mut self.cx));
    }
}
