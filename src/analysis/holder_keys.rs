//! Telling apart the holders that have one name.

use foldhash::HashMap;

use crate::{
    Granularity,
    attribute::{Holding, SiteId, is_source_file},
    symbol::is_go_file,
    transform::{CallTree, HolderKey},
};

/// The keys of some functions, in the order of their sites.
pub(super) struct Keys(pub Vec<(SiteId, HolderKey)>);

impl Keys {
    pub fn of(&self, function: SiteId) -> &HolderKey {
        &self.0[self.0.partition_point(|&(site, _)| site < function)].1
    }
}

/// The key of each holding's function.
pub(super) fn of(tree: &CallTree, holdings: impl Iterator<Item = Holding> + Clone) -> Keys {
    let mut functions: Vec<SiteId> = holdings.clone().map(|holding| holding.function).collect();
    functions.sort();
    functions.dedup();
    let mut keys = Keys(functions.into_iter().map(|id| (id, with_file(id, tree))).collect());
    add_lines(&mut keys, holdings, tree);

    // The one file that a name has been seen in, or `None` once it has namesakes.
    let mut files: HashMap<String, Option<String>> = HashMap::default();
    for (_, key) in keys.0.iter().filter(|(_, key)| !key.file.is_empty()) {
        let only = files.entry(key.name.clone()).or_insert_with(|| Some(key.file.clone()));
        only.take_if(|only| *only != key.file || key.lines.is_some());
    }
    for (_, key) in &mut keys.0 {
        if !key.file.is_empty() && files[&key.name].is_some() {
            key.file.clear();
        }
    }
    keys
}

/// Two functions with one bare name, such as `init`, are told apart by their files. Without inline
/// information, one function's calls lie in headers too.
fn with_file(id: SiteId, tree: &CallTree) -> HolderKey {
    let (site, name) = (tree.site(id), tree.function(id));
    let is_telling = tree.granularity != Granularity::Module
        && !name.contains("::")
        && (site.is_inlined || is_source_file(&site.frame.file));
    let file = if is_telling { site.frame.file.to_string() } else { String::new() };
    HolderKey { name, file, lines: None }
}

/// An inlined method has only its bare name, which another class in the file may use too. Two lines
/// count as one function's only where one call leads to both, or to lines around them.
fn add_lines(keys: &mut Keys, holdings: impl Iterator<Item = Holding>, tree: &CallTree) {
    let line_of_method = |id: SiteId| {
        let site = tree.site(id);
        site.frame.line.filter(|_| {
            site.is_inlined && !site.frame.file.ends_with(".c") && !is_go_file(&site.frame.file)
        })
    };
    let mut by_call: HashMap<_, (u32, u32)> = HashMap::default();
    for Holding { function, caller, .. } in holdings {
        if let Some(line) = line_of_method(function)
            && let key = keys.of(function)
            && !key.file.is_empty()
        {
            let call = caller.map(|id| (&tree.site(id).frame.file, tree.site(id).frame.line));
            let span = by_call.entry((key.clone(), call)).or_insert((line, line));
            *span = (span.0.min(line), span.1.max(line));
        }
    }
    let mut spans: HashMap<HolderKey, Vec<(u32, u32)>> = HashMap::default();
    by_call.into_iter().for_each(|((key, _), span)| spans.entry(key).or_default().push(span));
    for spans in spans.values_mut() {
        spans.sort_unstable();
        spans.dedup_by(|later, kept| {
            let overlaps = later.0 <= kept.1;
            if overlaps {
                kept.1 = kept.1.max(later.1);
            }
            overlaps
        });
    }
    for (id, key) in keys.0.iter_mut().filter(|(_, key)| !key.file.is_empty()) {
        if let (Some(spans @ [_, _, ..]), Some(line)) =
            (spans.get(key).map(Vec::as_slice), line_of_method(*id))
        {
            key.lines = spans.get(spans.partition_point(|span| span.1 < line)).copied();
        }
    }
}
