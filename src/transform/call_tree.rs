//! The one tree that pictures, tables and diffs read.

use std::sync::OnceLock;

use super::{
    name::{Name, NameId, Names},
    options::Granularity,
};
use crate::{
    Result,
    attribute::{Holdings, Site, SiteId, Trails},
    message::limits,
    profile::{FrameKind, Sample, StackId, StackInterner, StackTable, merge_samples},
};

/// The stacks of one or more [`Stacks`](crate::Stacks), which differ only in their samples.
///
/// Stacks stay apart for each call site, so that lines and addresses reach the writers. Those who
/// read the tree merge them by name.
#[derive(Debug)]
pub(crate) struct CallTree {
    /// In preorder.
    pub stacks: StackTable<SiteId>,
    pub sites: Vec<Site>,
    pub names: Names,
    pub granularity: Granularity,
    /// Whether functions go by their symbols as they were read.
    pub no_demangle: bool,
    holdings: OnceLock<Holdings>,
    trails: OnceLock<Trails>,
    /// For each site. It means nothing for one that no stack has.
    name_of: Vec<NameId>,
    /// For each stack, the first that has the same names.
    representatives: OnceLock<Vec<StackId>>,
}

/// The part of a call tree that some samples reach.
pub(crate) struct Subtree {
    /// In preorder.
    pub stacks: StackTable<SiteId>,
    /// For each stack, the weight of it and all that call it.
    pub totals: Vec<u64>,
}

impl CallTree {
    pub fn new(
        stacks: StackTable<SiteId>,
        sites: Vec<Site>,
        names: Names,
        name_of: Vec<NameId>,
        (granularity, no_demangle): (Granularity, bool),
    ) -> Self {
        Self {
            stacks,
            sites,
            names,
            granularity,
            no_demangle,
            name_of,
            holdings: OnceLock::new(),
            trails: OnceLock::new(),
            representatives: OnceLock::new(),
        }
    }

    pub fn site(&self, id: SiteId) -> &Site {
        &self.sites[id.index()]
    }

    /// Who holds each stack, which is the same in every snapshot.
    pub fn holdings(&self) -> &Holdings {
        let by_module = self.granularity == Granularity::Module;
        self.holdings.get_or_init(|| Holdings::find(&self.stacks, &self.sites, by_module))
    }

    pub fn trails(&self) -> &Trails {
        self.trails.get_or_init(|| Trails::find(&self.stacks, &self.sites, self.holdings()))
    }

    pub fn name_id(&self, site: SiteId) -> NameId {
        self.name_of[site.index()]
    }

    pub fn name(&self, site: SiteId) -> &Name {
        self.names.get(self.name_id(site))
    }

    /// The function that a site is in, for a person: no arguments, closures or compilers' endings.
    pub fn function(&self, id: SiteId) -> &str {
        let site = self.site(id);
        match self.granularity {
            Granularity::Module => &self.name(id).text,
            _ if self.no_demangle => site.function(true),
            _ => site.whole_symbol().function(),
        }
    }

    /// Whether each line of a function has a name of its own.
    pub fn is_by_line(&self) -> bool {
        matches!(self.granularity, Granularity::Line | Granularity::Address)
    }

    pub fn is_process(&self, site: SiteId) -> bool {
        self.site(site).frame.kind == FrameKind::Process
    }

    /// Whether a site that calls `callee` is the innermost of its stack. In reversed stacks of
    /// several processes, the process's frame comes before it.
    pub fn is_allocation_site(
        &self,
        stacks: &StackTable<SiteId>,
        callee: StackId,
        site: SiteId,
    ) -> bool {
        match callee {
            StackId::EMPTY => !self.is_process(site),
            _ => stacks.callee(callee) == StackId::EMPTY && self.is_process(stacks.frame(callee)),
        }
    }

    /// Replaces `names` with the stack's, starting from its outermost frame unless `reversed`.
    pub fn spell(&self, stack: StackId, reversed: bool, names: &mut Vec<NameId>) {
        names.clear();
        names.extend(self.stacks.frames(stack).map(|site| self.name_id(site)));
        if reversed {
            names.reverse();
        }
    }

    /// Whether these stacks, written out whole, come to more than `most` frames.
    pub fn has_more_frames(&self, stacks: impl IntoIterator<Item = StackId>, most: usize) -> bool {
        stacks.into_iter().flat_map(|stack| self.stacks.frames(stack)).nth(most).is_some()
    }

    /// Fails if these stacks are too many frames to spell out one by one.
    pub fn check_spelt_out(&self, stacks: impl IntoIterator<Item = StackId>) -> Result<()> {
        match self.has_more_frames(stacks, limits::WRITTEN_FRAMES.most) {
            true => Err(limits::WRITTEN_FRAMES.exceeded()),
            false => Ok(()),
        }
    }

    /// The samples, with one for each distinct sequence of names.
    pub fn merge_by_name(&self, samples: &[Sample]) -> Vec<Sample> {
        let moved =
            |sample: &Sample| Sample { stack: self.representative(sample.stack), ..*sample };
        let mut merged = samples.iter().map(moved).collect();
        merge_samples(&mut merged);
        merged
    }

    /// The one stack that stands for all with this one's names.
    pub fn representative(&self, stack: StackId) -> StackId {
        let representatives = self.representatives.get_or_init(|| {
            let (mut merged, mut firsts) = (StackInterner::default(), vec![StackId::EMPTY]);
            let ids = self.stacks.scan(StackId::EMPTY, |callee, stack, site| {
                let id = merged.intern(callee, self.name_id(site));
                if id.index() == firsts.len() {
                    firsts.push(stack);
                }
                id
            });
            ids.into_iter().map(|id| firsts[id.index()]).collect()
        });
        representatives[stack.index()]
    }

    pub fn subtree(&self, samples: &[Sample]) -> Subtree {
        let (stacks, ids) = self.stacks.extract(samples.iter().map(|sample| sample.stack));
        let mut own = vec![0; stacks.len()];
        for (id, sample) in ids.into_iter().zip(samples) {
            own[id.index()] += sample.weight;
        }
        Subtree { totals: stacks.totals(own), stacks }
    }
}
