//! What a box is called, in its label and in its tooltip.

use std::fmt::Write;

use foldhash::{HashMap, HashSet};

use super::{boxes::Block, folding::Shown};
use crate::{
    Granularity,
    attribute::{Owner, is_entry_point},
    text::excerpt,
    transform::{CallTree, Label, NameId},
};

/// A fold's tooltip lists this many names.
const MOST_LISTED: usize = 200;

#[derive(Clone, Debug)]
pub(super) enum Searchable {
    Name(usize),
    Members(String),
}

pub(super) struct Words<'a> {
    tree: &'a CallTree,
    /// For each name, once it is needed.
    labels: Vec<Option<Label>>,
}

impl<'a> Words<'a> {
    pub fn new(tree: &'a CallTree) -> Self {
        Self { tree, labels: vec![None; tree.names.list().len()] }
    }

    /// The label, and the tooltip with the figures in it.
    pub fn of(&mut self, Shown { block, members, .. }: &Shown, figures: &str) -> (Label, String) {
        let Some(name) = block.name else {
            return (Label::whole("all"), format!("all ({figures})"));
        };
        if members.is_empty() {
            let text = self.tree.names.get(name).text.as_str();
            let mut tooltip = [text, " (", figures, ")"].concat();
            self.add_place(block, &mut tooltip);
            return (self.label(name).clone(), tooltip);
        }
        let frames =
            members.iter().map(|member| member.depth).max().unwrap_or(0) + 1 - members[0].depth;
        let title = format!("{}, {frames} frames", self.subject(members));
        let mut tooltip = format!("{title} ({figures}):");
        let mut seen = HashSet::default();
        let mut distinct = members
            .iter()
            .filter_map(|member| Some((member.name.filter(|&name| seen.insert(name))?, member)));
        for (name, member) in distinct.by_ref().take(MOST_LISTED) {
            tooltip.push('\n');
            tooltip.extend(self.label(name).parts().iter().map(String::as_str));
            self.add_place(member, &mut tooltip);
        }
        if let more @ 1.. = distinct.count() {
            tooltip += &format!("\n… and {more} more");
        }
        (Label::whole(&title), tooltip)
    }

    /// For the search: the depth, sizes and names of each of a fold's frames, in preorder, or else the
    /// length of the name that starts the tooltip, as JavaScript counts it.
    pub fn searchable(&mut self, Shown { block, members, .. }: &Shown) -> Searchable {
        let text = |name: NameId| self.tree.names.get(name).text.as_str();
        if members.is_empty() {
            return Searchable::Name(
                block.name.map_or(0, |name| text(name).encode_utf16().count()),
            );
        }
        let mut list = String::new();
        for (member, name) in members.iter().filter_map(|member| Some((member, member.name?))) {
            let (text, label) = (text(name), self.label(name).parts().concat());
            let label = if text.contains(&label) { "" } else { &label };
            let (depth, sizes) = (member.depth - members[0].depth, member.weights);
            let _ = write!(list, "{depth}\u{2029}{sizes}\u{2029}{text}\u{2029}{label}\u{2028}");
        }
        list.pop();
        Searchable::Members(list)
    }

    fn label(&mut self, name: NameId) -> &Label {
        self.labels[name.0 as usize].get_or_insert_with(|| Label::of(self.tree.names.get(name)))
    }

    /// Adds ` at app.c:12`, unless the name has that already.
    fn add_place(&self, block: &Block, text: &mut String) {
        let frame = &self.tree.site(block.site).frame;
        let at = if block.has_one_line { "at" } else { "chiefly at" };
        let _ = match frame.line {
            _ if frame.file.is_empty() || self.tree.granularity != Granularity::Function => Ok(()),
            Some(line) => write!(text, " {at} {}:{line}", frame.file),
            None => write!(text, " in {}", frame.file),
        };
    }

    /// What a fold stands for: one function, the ends of a run of the program's, or a library.
    fn subject(&mut self, members: &[Block]) -> String {
        let mut name =
            |block: &Block| block.name.map_or(String::new(), |name| self.label(name).fit(40));
        if members.iter().all(|member| member.name == members[0].name) {
            return name(&members[0]);
        }
        if let Some(keyed) = members
            .iter()
            .filter(|member| member.mark.rank.is_some())
            .min_by_key(|member| member.mark.rank)
        {
            return format!("{} and others", name(keyed));
        }
        let owner = members.iter().map(|member| member.owner).min().unwrap_or(Owner::Unknown);
        if !matches!(owner, Owner::Library | Owner::Runtime) {
            let last =
                members.iter().rev().max_by_key(|member| member.depth).unwrap_or(&members[0]);
            return format!("{} … {}", name(&members[0]), name(last));
        }
        if owner == Owner::Runtime {
            return if members[0].depth == 1 && self.is_start(&members[0]) {
                "start-up"
            } else {
                "runtime"
            }
            .to_owned();
        }
        let mut counts: HashMap<&str, usize> = HashMap::default();
        for member in members.iter().filter(|member| member.owner == Owner::Library) {
            if let Some(library) = self.tree.site(member.site).library() {
                *counts.entry(library).or_default() += 1;
            }
        }
        match counts.iter().max_by_key(|&(library, count)| (count, std::cmp::Reverse(library))) {
            Some((library, _)) if counts.len() == 1 => excerpt(library, 40),
            Some((library, _)) => format!("{} and others", excerpt(library, 40)),
            None => "libraries".to_owned(),
        }
    }

    fn is_start(&self, block: &Block) -> bool {
        is_entry_point(&self.tree.site(block.site).frame.symbol)
    }
}
