mod engine;
mod looper;
mod nodes;

use engine::{Engine, BLOCK};

fn main() {
    let mut engine = Engine::new(vec![
        Box::new(nodes::TestTone { phase: 0.0 }),
        Box::new(looper::Looper::new(BLOCK * 180)),
        Box::new(nodes::Echo::new(24_000)),
    ]);
    let mut peak = 0.0f32;
    for tick in 0..1900 {
        engine.cx.pedal_down = tick >= 20;
        if tick == 700 {
            engine.undo();
        }
        peak = peak.max(engine.render());
    }
    println!("peak level {peak:.2}");
}
