//! Finding the function that a nameless closure is written in.
//!
//! ```text
//! call_once<app::load::{closure_env#0}>; {closure#0}; Vec::push
//! ```
//!
//! The inlined `{closure#0}` has no name, but its caller has the closure's type among its generic
//! arguments, and that type names `app::load`.

use std::ops::Range;

use foldhash::HashMap;

use super::{
    clues::Told,
    evidence::Evidence,
    program::Program,
    site::{Site, SiteId},
    verdict::{Owner, Verdict},
};
use crate::{profile::FrameKind, symbol::functions_of_closures};

/// Sets `closure_of` and `written_in` for the program's sites in `range`, and adds the sites that those name.
pub(crate) fn find_closures(sites: &mut Vec<Site>, range: Range<usize>, program: &Program) {
    let mut functions: HashMap<String, Option<SiteId>> = HashMap::default();
    for index in range.clone() {
        let (symbol, address) = (sites[index].symbol.clone(), sites[index].address);
        let mut own = functions_of_closures(&symbol.name).filter_map(|name| {
            *functions.entry(name.to_owned()).or_insert_with(|| {
                let site = Site::named(FrameKind::Code, name, Owner::Unknown);
                let owner = program
                    .owners(&[Evidence { address, ..site.evidence() }], |_| Told::default())[0];
                let is_own = name == "main" || owner.answer == Owner::Program;
                (is_own && site.is_named()).then(|| {
                    sites.push(Site { owner: Verdict { answer: Owner::Program, ..owner }, ..site });
                    SiteId(sites.len() as u32 - 1)
                })
            })
        });
        let first = own.next();
        let others: Vec<SiteId> = own.collect();
        let short = |site: SiteId| &sites[site.index()].symbol.short;
        let only = first.filter(|&first| {
            others.iter().all(|&other| short(other).is_same_function(short(first)))
        });
        sites[index].closure_of = only;
    }
    let mut around = None;
    for site in sites[range.clone()].iter_mut().rev() {
        let is_named = site.is_named();
        around =
            around.filter(|_| site.is_inlined && !(is_named && site.owner() == Owner::Program));
        site.written_in = around.filter(|_| !is_named);
        around = site.closure_of.or(around);
    }
}
