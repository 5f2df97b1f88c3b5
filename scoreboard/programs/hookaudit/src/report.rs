use crate::Audit;

pub fn render(audit: &Audit) -> String {
    let mut table = String::with_capacity(audit.events.len() * 200);
    for (event, signature) in audit.events.iter().zip(audit.signatures.values()) {
        table += &format!("{}\t{}\t{signature}\n", event["id"], event["total"]);
    }
    table
}
