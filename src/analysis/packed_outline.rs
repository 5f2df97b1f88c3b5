//! The outlines of a report's stacks, as one table.

use foldhash::{HashMap, HashSet};

use super::outline::{Outline, Part, PartId, Role};
use crate::{
    attribute::SiteId,
    profile::{StackId, StackInterner},
    transform::{CallTree, NameId},
};

#[derive(Default)]
pub(crate) struct PackedOutline {
    /// Each part comes with the frames that it stands for, as one site for each name.
    pub parts: Vec<(Part, Vec<SiteId>)>,
    /// A path starts at its outermost box, and its frames are indices into `parts`.
    pub paths: StackInterner<u32>,
    /// Each outline numbers its parts in its own way, so these two keys have its number too.
    places: HashMap<(usize, PartId), u32>,
    known_paths: HashMap<(usize, StackId), StackId>,
    members: HashSet<(u32, NameId)>,
}

impl PackedOutline {
    /// A stack that is not kept whole has only its holder's boxes.
    pub(super) fn path(
        &mut self,
        (number, outline): (usize, &Outline<'_>),
        stack: StackId,
        is_whole: bool,
        tree: &CallTree,
    ) -> StackId {
        if let Some(&path) = self.known_paths.get(&(number, stack)) {
            return path;
        }
        let mut boxes = outline.boxes(stack);
        let line = boxes.iter().position(|part| outline.parts()[part.index()].role == Role::Line);
        if let Some(line @ 2..) = line.filter(|_| !is_whole) {
            boxes.splice(..line - 1, [PartId::LEFT_OUT]);
        }
        let place = |part: PartId| {
            *self.places.entry((number, part)).or_insert_with(|| {
                self.parts.push((outline.parts()[part.index()].clone(), vec![]));
                self.parts.len() as u32 - 1
            })
        };
        let places: Vec<u32> = boxes.into_iter().map(place).collect();
        for (site, at) in if is_whole { outline.members(stack) } else { vec![] } {
            if let Some(place) = at
                .map(|at| places[at])
                .filter(|&place| self.members.insert((place, tree.name_id(site))))
            {
                self.parts[place as usize].1.push(site);
            }
        }
        let path =
            places.into_iter().fold(StackId::EMPTY, |path, place| self.paths.intern(path, place));
        self.known_paths.insert((number, stack), path);
        path
    }
}
