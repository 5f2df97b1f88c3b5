pub mod report;

use indexmap::IndexMap;
use serde_json::Value;

#[derive(Default)]
pub struct Audit {
    events: Vec<Value>,
    signatures: IndexMap<usize, String>,
}

impl Audit {
    pub fn check_signature(&mut self, delivery: usize, body: &str) {
        let digest = body.bytes().fold(7_u64, |sum, byte| sum.wrapping_mul(31) ^ u64::from(byte));
        self.signatures.insert(delivery, format!("{digest:016x}").repeat(8));
    }

    pub fn ingest(&mut self, body: &str) -> serde_json::Result<()> {
        let event: Value = serde_json::from_str(body)?; // HOLDER: Audit::ingest
        self.events.push(event);
        Ok(())
    }
}
