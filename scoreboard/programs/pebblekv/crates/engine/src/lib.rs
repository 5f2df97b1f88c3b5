mod memtable;
mod wal;

use memtable::MemTable;
use wal::Wal;

#[derive(Default)]
pub struct Db {
    table: MemTable,
    wal: Wal,
    seq: u64,
}

impl Db {
    pub fn put(&mut self, key: &[u8], value: &[u8]) -> u64 {
        self.seq += 1;
        self.wal.append(key, value);
        self.table.apply(self.seq, key, value);
        self.seq
    }

    pub fn get_at(&self, key: &[u8], snapshot: u64) -> Option<&[u8]> {
        self.table.read(key, snapshot)
    }

    pub fn synced_bytes(&self) -> usize {
        self.wal.synced
    }
}
