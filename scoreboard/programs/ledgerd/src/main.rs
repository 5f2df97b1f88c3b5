use ledger_core::{Book, Transfer};

fn feed(count: u64) -> impl Iterator<Item = Transfer> {
    (0..count).map(|id| Transfer {
        id,
        from: format!("assets:customer:{}", id * 31 % 4000),
        to: format!("assets:customer:{}", id * 17 % 3989),
        cents: (id * 7919 % 50_000) as i64,
    })
}

fn main() {
    let mut book = Book::default();
    let rejected = feed(55_000).filter(|t| book.apply(t).is_err()).count();
    let total: i64 = book.postings().map(|p| p.cents).sum();
    println!("trial balance {total}, {rejected} rejected");
}
