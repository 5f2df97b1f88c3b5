use std::collections::BTreeMap;

#[derive(Default)]
pub struct Registry {
    help: Vec<String>,
    counters: BTreeMap<u64, [u64; 4]>,
    timers: BTreeMap<usize, Vec<(u64, f64)>>,
}

impl Registry {
    pub fn describe(&mut self, series: u32) {
        self.help.push(format!("# HELP requests_{series} Requests served, by route and status"));
    }

    pub fn increment(&mut self, series: u64) {
        self.counters.entry(series).or_default()[0] += 1;
    }

    pub fn observe(&mut self, timer: usize, at: u64, millis: f64) {
        let samples = self.timers.entry(timer).or_default();
        samples.push((at, millis)); // HOLDER: Registry::observe
    }
}
