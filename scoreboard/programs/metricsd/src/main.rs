// A metrics daemon whose timers keep every raw sample.
// Shape: a counting global allocator over System.
mod meter;
mod registry;

use registry::Registry;

#[global_allocator]
static METER: meter::Meter = meter::Meter::new();

fn receive_buffers(sockets: usize) -> Vec<Vec<u8>> {
    (0..sockets).map(|_| vec![0; 65_536]).collect()
}

fn main() {
    let mut buffers = receive_buffers(6);
    let mut registry = Registry::default();
    for series in 0..4000 {
        registry.describe(series);
    }
    for tick in 0..200_000_u64 {
        buffers[tick as usize % 6][tick as usize % 65_536] = tick as u8;
        registry.observe(tick as usize % 50, tick, (tick * 37 % 900) as f64);
        if tick % 40 == 0 {
            registry.increment(tick / 40);
        }
    }
    std::hint::black_box((&buffers, &registry));
    println!("{} bytes in use", METER.in_use());
}
