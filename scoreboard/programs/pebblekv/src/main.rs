use kv_engine::Db;

fn main() {
    let mut db = Db::default();
    let mut snapshot = 0;
    for round in 0..4 {
        for user in 0..3000 {
            let bio = "lorem ipsum ".repeat(30 + user % 25);
            let doc = format!(r#"{{"id":{user},"rev":{round},"bio":"{bio}"}}"#);
            let seq = db.put(format!("user/{user:05}").as_bytes(), doc.as_bytes());
            if round == 1 {
                snapshot = seq;
            }
        }
    }
    let old = db.get_at(b"user/00042", snapshot).expect("row exists");
    println!("read {} bytes, synced {}", old.len(), db.synced_bytes());
}
