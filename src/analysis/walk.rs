//! The call tree from its roots down, for users of the library.

use std::cmp::Reverse;

use crate::{
    Owner, Result, Stacks,
    profile::{StackId, StackInterner},
};

/// A function at one place in the call tree, as a flame graph has a box for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Node<'a> {
    /// How many nodes lead to it. A root has 0.
    pub depth: usize,
    /// The name that [`Stacks::iter`] gives it.
    pub name: &'a str,
    /// Whose code it is.
    pub owner: Owner,
    /// The weight of the stack that ends here.
    pub own: u64,
    /// Its own weight and that of all the nodes under it.
    pub total: u64,
}

impl Stacks {
    /// Every node of the call tree. Each is followed by its children, the largest first. This fails
    /// only past the limit on frames that folded output has too.
    pub fn walk(&self) -> Result<impl Iterator<Item = Node<'_>>> {
        let (tree, samples) = (&*self.tree, self.tree.merge_by_name(&self.samples));
        tree.check_spelt_out(samples.iter().map(|sample| sample.stack))?;
        // The call tree grows from the allocation sites, so it is built anew from the other end.
        let root = Node { depth: 0, name: "", owner: Owner::Unknown, own: 0, total: 0 };
        let (mut paths, mut nodes, mut children) =
            (StackInterner::default(), vec![root], vec![vec![]]);
        for sample in samples {
            let (mut path, mut sites) =
                (StackId::EMPTY, tree.stacks.frames(sample.stack).collect::<Vec<_>>());
            if self.reversed {
                sites.reverse();
            }
            for (depth, site) in sites.into_iter().enumerate() {
                let parent = path;
                path = paths.intern(parent, tree.name_id(site));
                if path.index() == nodes.len() {
                    nodes.push(Node {
                        depth,
                        name: &tree.name(site).text,
                        owner: tree.site(site).owner(),
                        ..root
                    });
                    children.push(vec![]);
                    children[parent.index()].push(path.index());
                }
                nodes[path.index()].total += sample.weight;
            }
            nodes[path.index()].own += sample.weight;
        }
        // The next to come is the last of each list.
        for list in &mut children {
            list.sort_by_key(|&child| (nodes[child].total, Reverse(nodes[child].name)));
        }
        let mut pending = std::mem::take(&mut children[0]);
        Ok(std::iter::from_fn(move || {
            let next = pending.pop()?;
            pending.append(&mut children[next]);
            Some(nodes[next])
        }))
    }
}
