//! An outline as stacks of its own, which any writer can take.

use std::sync::Arc;

use foldhash::HashMap;

use super::{Outline, Part, Role};
use crate::{
    Diff, Granularity, Stacks,
    attribute::{Site, SiteId},
    profile::{FrameKind, Sample, StackId, StackInterner, merge_samples},
    transform::{CallTree, Name, NameId, Names},
};

impl Stacks {
    /// The short stacks that a flame graph shows by default: the program's functions, one frame for
    /// each run of a library, and on each holder a frame for its line, such as `net.rs:40 Vec::push`.
    /// They are for writing out. Ask the whole stacks who the holders are.
    #[must_use]
    pub fn outline(&self) -> Self {
        Outline::new(&[self]).stacks().remove(0)
    }
}

impl Diff {
    /// The same comparison, of both sides' [outlines](Stacks::outline).
    #[must_use]
    pub fn outline(&self) -> Self {
        let mut outlined = self.clone();
        if let Ok([before, after]) =
            <[Stacks; 2]>::try_from(Outline::new(&[&self.before, &self.after]).stacks())
        {
            (outlined.before, outlined.after) = (before, after);
        }
        outlined
    }
}

impl Outline<'_> {
    /// One for each tree. They share a call tree, in which each site has the number of its part.
    pub fn stacks(&self) -> Vec<Stacks> {
        let (mut table, mut known) = (StackInterner::default(), HashMap::default());
        let mut outlined = |sample: &Sample| {
            let route = self.routes[&sample.stack];
            let stack = *known.entry(route).or_insert_with(|| {
                let boxes = self.shown(route).into_iter().rev();
                boxes.fold(StackId::EMPTY, |callee, part| table.intern(callee, SiteId(part.0)))
            });
            Sample { stack, ..*sample }
        };
        let samples: Vec<Vec<Sample>> = self
            .trees
            .iter()
            .map(|stacks| stacks.samples.iter().map(&mut outlined).collect())
            .collect();
        let (stacks, new_ids) =
            table.into_table().in_preorder(samples.iter().flatten().map(|sample| sample.stack));

        let sites: Vec<Site> = self.parts().iter().map(|part| self.site(part)).collect();
        let (mut names, mut name_of) = (Names::default(), vec![None; sites.len()]);
        for (_, _, id) in stacks.iter() {
            name_of[id.index()].get_or_insert_with(|| {
                let frame = &sites[id.index()].frame;
                let name = Name {
                    file: frame.file.clone(),
                    line: frame.line,
                    ..Name::new(frame.symbol.to_string(), frame.kind)
                };
                names.intern(name, &id.0.to_string())
            });
        }
        let name_of: Vec<NameId> = name_of.into_iter().map(Option::unwrap_or_default).collect();
        let tree =
            Arc::new(CallTree::new(stacks, sites, names, name_of, (Granularity::Function, true)));
        let replace = |(stacks, mut samples): (&&Stacks, Vec<Sample>)| {
            samples.iter_mut().for_each(|sample| sample.stack = new_ids[sample.stack.index()]);
            merge_samples(&mut samples);
            Stacks { tree: tree.clone(), samples, memo: Arc::default(), ..Stacks::clone(stacks) }
        };
        self.trees.iter().zip(samples).map(replace).collect()
    }

    fn site(&self, part: &Part) -> Site {
        let original = &self.trees[0].tree.site(part.site).frame;
        // As an event, its name is taken as it is, and not for a symbol.
        let mut site = Site::named(FrameKind::Event, &part.text, part.owner);
        if matches!(part.role, Role::Function | Role::Line) {
            site.frame.file = original.file.clone();
            site.frame.line = original.line.filter(|_| part.role == Role::Line);
        }
        site
    }
}
