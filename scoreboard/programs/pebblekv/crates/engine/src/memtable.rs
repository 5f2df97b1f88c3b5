use kv_common::Blob;
use std::collections::BTreeMap;

struct Version {
    seq: u64,
    value: Blob,
}

#[derive(Default)]
pub struct MemTable {
    rows: BTreeMap<Blob, Vec<Version>>,
}

impl MemTable {
    pub fn apply(&mut self, seq: u64, key: &[u8], value: &[u8]) {
        let value = Blob::copy_of(value); // HOLDER: MemTable::apply
        let versions = self.rows.entry(Blob::copy_of(key)).or_default();
        versions.push(Version { seq, value });
    }

    pub fn read(&self, key: &[u8], snapshot: u64) -> Option<&[u8]> {
        let newest = self.rows.get(key)?.iter().rfind(|v| v.seq <= snapshot)?;
        Some(newest.value.bytes())
    }
}
