mod book;
pub use book::Book;

pub struct Transfer {
    pub id: u64,
    pub from: String,
    pub to: String,
    pub cents: i64,
}

#[derive(Debug)]
pub enum Rejected {
    Duplicate,
    SameAccount,
}
