//! Taking from the binaries all that a recording will need of them, while they are still there.

use std::collections::BTreeMap;

use super::{Comments, mapping::overlapped};
use crate::{
    Profile,
    message::Topic,
    naming::{Found, Groups, Wanted},
    profile::{DETAIL_WORDS, StoredFrame},
};

impl Comments {
    /// Adds the frames at every address of every tree. The profile has these comments already.
    pub fn add_names(&mut self, profile: &mut Profile) {
        let (about, tables) = (profile.about.clone(), profile.whole_tables());
        let (groups, overlapped) = (Groups::of(&about, &tables), overlapped(&self.mappings));
        let is_overlapped =
            |wanted: &Wanted<'_>| overlapped.iter().any(|module| module.holds(wanted.address));
        let doubtful: Vec<Wanted<'_>> = groups.all().copied().filter(is_overlapped).collect();
        let (mut all, warnings) = crate::binary::look_up(&about, &tables, &groups);
        all.extend(crate::binary::look_up_overlapped(&overlapped, &doubtful, &about.sources));

        self.names = all.iter().filter(|found| !found.is_edited).flat_map(lines_of).collect();
        // A file that was not used is looked for again by whoever reads the recording.
        let lasting = warnings.0.iter().filter(|warning| {
            matches!(warning.topic, Topic::Detail { name: "dwarf" | "split" | "newer", .. })
        });
        self.names.extend(lasting.map(|warning| format!("binary-warning {warning}")));
        self.is_overlap_harmless = doubtful.is_empty();
    }
}

fn lines_of(Found { module, detail, members, .. }: &Found<'_>) -> Vec<String> {
    let named = members.iter().filter(|(_, frames)| !frames.is_empty());
    let by_address: BTreeMap<u64, Vec<StoredFrame>> = named
        .map(|(wanted, frames)| (wanted.address, frames.iter().map(StoredFrame::from).collect()))
        .collect();
    let words = DETAIL_WORDS.iter().filter(|(known, _)| known == detail && !by_address.is_empty());
    let heading = words.map(|(_, word)| format!("binary {word} {}", module.path));
    let frames = by_address.iter().map(|(address, frames)| {
        format!("frames {address:x} {}", serde_json::to_string(frames).unwrap_or_default())
    });
    heading.chain(frames).collect()
}
