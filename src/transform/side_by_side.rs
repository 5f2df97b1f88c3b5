//! Several processes in one set of stacks.

use std::sync::Arc;

use foldhash::HashMap;

use super::{
    call_tree::CallTree,
    name::{Name, NameId, Names},
    stacks::Stacks,
};
use crate::{
    Error, Result, Warning,
    attribute::{Owner, Site, SiteId},
    load::Role,
    message::Topic,
    profile::{FrameKind, Sample, Series, StackId, StackTable, merge_samples},
};

impl Stacks {
    /// Puts several processes in one set of stacks, each under a root frame of its own.
    pub fn side_by_side(processes: &[Stacks]) -> Result<Stacks> {
        let first =
            processes.first().ok_or_else(|| Error::no_data("there are no stacks to combine"))?;
        let mut combined = Stacks {
            total: 0,
            unfiltered: 0,
            caveats: caveats(processes),
            memo: Default::default(),
            ..first.clone()
        };
        let mut joined = Joined::default();
        for (index, process) in processes.iter().enumerate() {
            first.check_comparable(process)?;
            if index > 0 && processes[index - 1].about.id == process.about.id {
                return Err(Error::invalid_option(
                    "several files share a picture only with one snapshot of each",
                ));
            }
            combined.unfiltered =
                combined.unfiltered.checked_add(process.unfiltered).ok_or_else(Error::overflow)?;
            combined.total += process.total;
            combined.warnings.extend(process.warnings());
            joined.add(process, index, first.reversed);
        }
        (combined.tree, combined.samples) = joined.finish(&first.tree);
        let (count, has_moments) = (processes.len(), first.about.series == Series::Moments);
        combined.caption = match processes.iter().all(|process| process.role == Role::Peak) {
            _ if count == 1 => first.caption.clone(),
            true if has_moments => format!("{count} processes, each at its own peak"),
            _ => format!("{count} profiles"),
        };
        if has_moments {
            combined.caveats.insert(0, Topic::DifferentMoments.into());
        }
        Ok(combined)
    }
}

/// As many of the processes' caveats as a picture has room for.
fn caveats(processes: &[Stacks]) -> Vec<Warning> {
    let mut caveats = vec![];
    for process in processes {
        for caveat in &process.caveats {
            caveats.push(Warning { process: Some(process.process_name()), ..caveat.clone() });
        }
    }
    if caveats.len() > 4 {
        caveats.sort_by_key(|caveat| !caveat.topic.leaves_bytes_out());
        let more = caveats.len() - 3;
        caveats.splice(3.., [Topic::More(more).into()]);
    }
    caveats
}

/// A call tree in the making. `sites` and `name_of` are in the order of [`SiteId`].
#[derive(Default)]
struct Joined {
    stacks: StackTable<SiteId>,
    sites: Vec<Site>,
    name_of: Vec<NameId>,
    names: Names,
    samples: Vec<Sample>,
}

impl Joined {
    /// The process's frame is shown first, so it goes at whichever end its stacks are shown from.
    fn add(&mut self, process: &Stacks, index: usize, reversed: bool) {
        let (tree, text) = (&process.tree, process.process_name());
        let site = Site::named(FrameKind::Process, &text, Owner::Group);
        let root = self.add_site(site, Name::new(text, FrameKind::Process), &index.to_string());

        let (part, ids) = tree.stacks.extract(process.samples.iter().map(|sample| sample.stack));
        let start = if reversed { self.stacks.push(StackId::EMPTY, root) } else { StackId::EMPTY };
        let mut new_sites = HashMap::default();
        let new_ids = part.scan(start, |callee, _, site| {
            let new = *new_sites.entry(site).or_insert_with(|| {
                let name = tree.name(site);
                let distinction = if name.has_namesakes { &*name.file } else { "" };
                let functions = [tree.site(site).closure_of, tree.site(site).written_in];
                let [closure_of, written_in] = functions.map(|function| {
                    Some(self.add_site(tree.site(function?).clone(), name.clone(), distinction))
                });
                self.add_site(
                    Site { closure_of, written_in, ..tree.site(site).clone() },
                    name.clone(),
                    distinction,
                )
            });
            self.stacks.push(callee, new)
        });
        for (id, sample) in ids.into_iter().zip(&process.samples) {
            let inner = new_ids[id.index()];
            let stack = if reversed { inner } else { self.stacks.push(inner, root) };
            self.samples.push(Sample { stack, ..*sample });
        }
    }

    fn add_site(&mut self, site: Site, name: Name, distinction: &str) -> SiteId {
        self.name_of.push(self.names.intern(name, distinction));
        self.sites.push(site);
        SiteId(self.sites.len() as u32 - 1)
    }

    fn finish(mut self, like: &CallTree) -> (Arc<CallTree>, Vec<Sample>) {
        let (stacks, new_ids) =
            self.stacks.in_preorder(self.samples.iter().map(|sample| sample.stack));
        self.samples.iter_mut().for_each(|sample| sample.stack = new_ids[sample.stack.index()]);
        merge_samples(&mut self.samples);
        (
            Arc::new(CallTree::new(
                stacks,
                self.sites,
                self.names,
                self.name_of,
                (like.granularity, like.no_demangle),
            )),
            self.samples,
        )
    }
}
