use std::collections::BTreeMap;
use str_stack::StrStack;

#[derive(Default)]
pub struct Segment {
    lines: StrStack,
    by_host: BTreeMap<u32, Vec<usize>>,
}

impl Segment {
    #[inline(never)]
    pub fn append(&mut self, host: u32, line: &str) {
        let id = self.lines.push(line); // HOLDER: Segment::append
        self.post(host, id);
    }

    #[inline(never)]
    fn post(&mut self, host: u32, id: usize) {
        self.by_host.entry(host).or_default().push(id);
    }

    pub fn search(&self, host: u32, word: &str) -> usize {
        let ids = self.by_host.get(&host).into_iter().flatten();
        ids.filter(|&&id| self.lines[id].contains(word)).count()
    }
}
