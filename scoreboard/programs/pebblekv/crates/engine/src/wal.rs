use kv_common::put_prefixed;

const SYNC_AT: usize = 400 * 1024;

#[derive(Default)]
pub struct Wal {
    pending: Vec<u8>,
    pub synced: usize,
}

impl Wal {
    pub fn append(&mut self, key: &[u8], value: &[u8]) {
        put_prefixed(&mut self.pending, key);
        put_prefixed(&mut self.pending, value);
        if self.pending.len() >= SYNC_AT {
            self.synced += self.pending.len();
            self.pending.clear();
        }
    }
}
