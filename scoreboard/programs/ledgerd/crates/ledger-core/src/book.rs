use crate::{Rejected, Transfer};
use ledger_collections::SegVec;
use std::collections::{HashMap, HashSet};

pub struct Posting {
    pub transfer: u64,
    pub account: usize,
    pub cents: i64,
    pub balance_after: i64,
    pub seal: [u64; 4],
}

#[derive(Default)]
pub struct Book {
    accounts: HashMap<String, usize>,
    balances: Vec<i64>,
    seen: HashSet<u64>,
    journal: SegVec<Posting>,
    seal: [u64; 4],
}

impl Book {
    pub fn apply(&mut self, t: &Transfer) -> Result<(), Rejected> {
        if t.from == t.to {
            return Err(Rejected::SameAccount);
        }
        if !self.seen.insert(t.id) {
            return Err(Rejected::Duplicate);
        }
        self.post(t.id, &t.from, -t.cents);
        self.post(t.id, &t.to, t.cents);
        Ok(())
    }

    fn account(&mut self, name: &str) -> usize {
        if let Some(&id) = self.accounts.get(name) {
            return id;
        }
        self.accounts.insert(name.to_owned(), self.balances.len());
        self.balances.push(0);
        self.balances.len() - 1
    }

    fn post(&mut self, transfer: u64, name: &str, cents: i64) {
        let account = self.account(name);
        self.balances[account] += cents;
        self.seal = self.seal.map(|w| (w ^ cents as u64).wrapping_mul(0x100000001b3));
        let posting = Posting {
            transfer,
            account,
            cents,
            balance_after: self.balances[account],
            seal: self.seal,
        };
        self.journal.push(posting); // HOLDER: Book::post
    }

    pub fn postings(&self) -> impl Iterator<Item = &Posting> {
        self.journal.iter()
    }
}
