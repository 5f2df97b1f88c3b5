// An auditor of webhook deliveries that keeps each whole payload to read one field.
// Shape: serde_json values, and a library and a binary in one package.
use hookaudit::Audit;

fn read_journal() -> Vec<String> {
    let line = |n: u32| {
        let customer = format!(r#"{{"name":"Customer {n}","address":{{"city":"Leeds"}}}}"#);
        let items = format!(r#"[{{"sku":"A-{n}","count":2}},{{"sku":"B-{n}","count":1}}]"#);
        format!(r#"{{"id":{n},"total":{},"customer":{customer},"items":{items}}}"#, n % 97)
    };
    (0..1500).map(line).collect()
}

fn main() -> serde_json::Result<()> {
    let journal = read_journal();
    let mut audit = Audit::default();
    for (delivery, body) in journal.iter().enumerate() {
        audit.check_signature(delivery, body);
        audit.ingest(body)?;
    }
    let report = hookaudit::report::render(&audit);
    println!("{report}");
    Ok(())
}
