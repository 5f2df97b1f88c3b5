//! Call sites and stacks as the input gave them, each stored once.

use crate::{Result, interner::Interner, limits, text::decode};

/// A frame that stands for missing knowledge rather than for code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Marker {
    BelowThreshold,
    NoStack,
    Missing,
    Overhead,
    ThreadStacks,
    Hidden,
}

impl Marker {
    pub const ALL: [Self; 6] = [
        Self::BelowThreshold,
        Self::NoStack,
        Self::Missing,
        Self::Overhead,
        Self::ThreadStacks,
        Self::Hidden,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::BelowThreshold => "[below threshold]",
            Self::NoStack => "[no stack]",
            Self::Missing => "[missing frames]",
            Self::Overhead => "[allocator overhead]",
            Self::ThreadStacks => "[stacks]",
            Self::Hidden => "[hidden]",
        }
    }

    /// Every table starts with the markers, in order.
    pub fn site(self) -> SiteId {
        SiteId(self as u32)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum SiteKind {
    #[default]
    Code,
    Marker,
    /// A process, thread or probe that groups the frames above it.
    Group,
    /// What was counted: a system call, an event or a probe's value.
    Event,
}

/// One place in the program. An empty text means that it is not known.
#[derive(Clone, Debug, Default)]
pub(crate) struct Site {
    pub kind: SiteKind,
    pub address: Option<u64>,
    pub symbol: Box<str>,
    pub file: Box<str>,
    pub line: Option<u32>,
    pub object: Box<str>,
    /// The input says so outright. Valgrind's inlined frames show only by sharing an address.
    pub is_inlined: bool,
}

impl Site {
    pub fn named(kind: SiteKind, name: &str) -> Self {
        Self { kind, symbol: name.into(), ..Self::default() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SiteId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct StackId(pub u32);

/// The weight that belongs to exactly this stack.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample {
    pub stack: StackId,
    pub weight: u64,
}

/// Leaves one sample for each stack. The weights' sum must fit in 64 bits.
pub(crate) fn merge_samples(samples: &mut Vec<Sample>) {
    samples.sort_unstable_by_key(|sample| sample.stack);
    samples.dedup_by(|later, kept| {
        let same = later.stack == kept.stack;
        if same {
            kept.weight += later.weight;
        }
        same
    });
}

/// The sites and stacks of one profile. A stack runs from the outermost caller to the leaf.
#[derive(Clone, Debug)]
pub(crate) struct SiteTable {
    labels: Interner<u8>,
    sites: Vec<Site>,
    stacks: Interner<SiteId>,
}

impl Default for SiteTable {
    fn default() -> Self {
        let mut table =
            Self { labels: Interner::default(), sites: vec![], stacks: Interner::default() };
        for marker in Marker::ALL {
            table.labels.intern(marker.name().as_bytes());
            table.sites.push(Site::named(SiteKind::Marker, marker.name()));
        }
        table
    }
}

impl SiteTable {
    /// The site for a label, which is parsed only the first time that it is seen.
    pub fn intern_site(
        &mut self,
        label: &[u8],
        parse: impl FnOnce(&str) -> Site,
    ) -> Result<SiteId> {
        let (id, is_new) = self.labels.intern(label);
        if is_new {
            self.sites.push(parse(&crate::printable(&decode(label))));
            limits::SITES.check(self.sites.len())?;
            limits::NAME_BYTES.check(self.labels.item_count())?;
        }
        Ok(SiteId(id))
    }

    /// The site for a name that is not code.
    pub fn intern_named(&mut self, kind: SiteKind, name: &str) -> Result<SiteId> {
        // No line holds a newline, so this key cannot be a label's.
        let key = format!("\n{kind:?}{name}");
        self.intern_site(key.as_bytes(), |_| Site::named(kind, &crate::printable(name)))
    }

    pub fn intern_stack(&mut self, sites: &[SiteId]) -> Result<StackId> {
        limits::DEPTH.check(sites.len())?;
        let no_stack = [Marker::NoStack.site()];
        let (id, _) = self.stacks.intern(if sites.is_empty() { &no_stack } else { sites });
        limits::STACK_FRAMES.check(self.stacks.item_count())?;
        Ok(StackId(id))
    }

    pub fn site(&self, id: SiteId) -> &Site {
        &self.sites[id.0 as usize]
    }

    pub fn sites(&self) -> &[Site] {
        &self.sites
    }

    pub fn stack(&self, id: StackId) -> &[SiteId] {
        self.stacks.get(id.0)
    }

    pub fn stack_count(&self) -> usize {
        self.stacks.len()
    }
}
