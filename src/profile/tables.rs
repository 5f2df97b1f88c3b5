//! The frames, modules, locations and stacks of one profile, each stored once.

use std::{borrow::Cow, sync::Arc};

use foldhash::{HashMap, HashSet};

use super::location::{
    FrameId, FrameKind, FrameLabel, Location, LocationId, Marker, Module, SourceFrame,
};
use crate::{
    Result,
    message::limits,
    profile::{Interner, StackId, StackInterner, StackTable},
    text::decode,
};

/// Where a frame's label says that it is.
#[derive(Clone, Debug)]
struct Whereabouts {
    address: Option<u64>,
    module: Option<Arc<Module>>,
    /// The latest location that started with the frame, which is nearly always the only one.
    location: LocationId,
    /// Whether that location has no other frame.
    is_alone: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Tables {
    /// The text of each label. It, `frames` and `whereabouts` are in the order of [`FrameId`].
    labels: Interner<u8>,
    frames: Vec<SourceFrame>,
    whereabouts: Vec<Whereabouts>,
    modules: HashSet<Arc<Module>>,
    /// The frames of each location. It and `locations` are in the order of
    /// [`LocationId`].
    location_frames: Interner<FrameId>,
    locations: Vec<Location>,
    stacks: StackInterner<LocationId>,
}

impl Default for Tables {
    fn default() -> Self {
        let mut tables = Self {
            labels: Interner::default(),
            frames: vec![],
            whereabouts: vec![],
            modules: HashSet::default(),
            location_frames: Interner::default(),
            locations: vec![],
            stacks: StackInterner::default(),
        };
        for marker in Marker::ALL {
            tables.labels.intern(marker.name().as_bytes());
            tables.push_label(SourceFrame::named(FrameKind::Marker(marker), marker.name()).into());
            tables.intern_location(&[marker.frame()]);
        }
        tables
    }
}

impl Tables {
    /// The frame for a label, which is parsed only the first time that it is seen.
    pub fn intern_label(
        &mut self,
        text: &[u8],
        parse: impl FnOnce(&str) -> FrameLabel,
    ) -> Result<FrameId> {
        let (id, is_new) = self.labels.intern(text);
        if is_new {
            self.push_label(parse(&crate::printable(&decode(text))));
            limits::FRAMES.check(self.frames.len())?;
            limits::NAME_BYTES.check(self.labels.item_count())?;
        }
        Ok(FrameId(id))
    }

    /// The frame for a name that is not code.
    pub fn intern_named(&mut self, kind: FrameKind, name: &str) -> Result<FrameId> {
        // No line holds a newline, so this key cannot be a label's.
        let key = format!("\n{kind:?}{name}");
        self.intern_label(key.as_bytes(), |_| {
            SourceFrame::named(kind, &crate::printable(name)).into()
        })
    }

    /// The stack of these frames, which come outermost first.
    pub fn intern_stack(&mut self, frames: &[FrameId]) -> Result<StackId> {
        limits::DEPTH.check(frames.len())?;
        if frames.is_empty() {
            return self.intern_call(StackId::EMPTY, &[Marker::NoStack.frame()]);
        }
        let (mut stack, mut location) = (StackId::EMPTY, vec![]);
        for &frame in frames.iter().rev() {
            if !location.is_empty() && !self.is_inlined_into(&location, frame) {
                stack = self.intern_call(stack, &location)?;
                location.clear();
            }
            location.push(frame);
        }
        self.intern_call(stack, &location)
    }

    /// The stack in which one location, given as its frames from the innermost, calls `callee`.
    #[inline(always)]
    pub fn intern_call(&mut self, callee: StackId, frames: &[FrameId]) -> Result<StackId> {
        let location = self.intern_location(frames);
        self.intern_call_from(callee, location)
    }

    /// The same for a location that is known.
    #[inline(always)]
    pub fn intern_call_from(&mut self, callee: StackId, location: LocationId) -> Result<StackId> {
        let stack = self.stacks.intern(callee, location);
        limits::STACK_FRAMES.check(self.stacks.table.len())?;
        Ok(stack)
    }

    /// The location with these frames, innermost first, for a format that has no labels. Without any,
    /// it gets one that is known only by its place.
    pub fn intern_place(
        &mut self,
        address: Option<u64>,
        module: Option<&Module>,
        mut frames: Vec<SourceFrame>,
    ) -> Result<LocationId> {
        limits::DEPTH.check(frames.len())?;
        if frames.is_empty() {
            let offset = address.and_then(|address| {
                module.map_or(Some(address), |module| module.offset_of(address))
            });
            frames.push(SourceFrame { offset, ..SourceFrame::default() });
        }
        let (path, range) =
            module.map_or(("", None), |module| (&*module.path, module.range.as_ref()));
        let mut ids = vec![];
        for mut frame in frames {
            let key = format!(
                "\n{address:x?}{range:x?}{path}\n{}\n{}\n{:?}",
                frame.symbol,
                frame.file,
                (frame.line, frame.offset, frame.kind)
            );
            for text in [&mut frame.symbol, &mut frame.file] {
                if let Cow::Owned(safe) = crate::printable(text) {
                    *text = safe.into();
                }
            }
            ids.push(self.intern_label(key.as_bytes(), |_| FrameLabel {
                frame,
                address,
                module: module.cloned(),
            })?);
        }
        Ok(self.intern_location(&ids))
    }

    /// The stack of these locations, which come innermost first.
    pub fn intern_locations(&mut self, locations: &[LocationId]) -> Result<StackId> {
        limits::DEPTH.check(locations.len())?;
        if locations.is_empty() {
            return self.intern_stack(&[]);
        }
        let stack = locations
            .iter()
            .fold(StackId::EMPTY, |callee, &location| self.stacks.intern(callee, location));
        limits::STACK_FRAMES.check(self.stacks.table.len()).map(|()| stack)
    }

    /// Adds the stacks of a table that [`Self::intern_place`] filled, and gives the id of each here.
    pub fn absorb(&mut self, other: &Self) -> Result<Vec<StackId>> {
        let mut locations: Vec<LocationId> = Marker::ALL.map(Marker::location).into();
        for (Location { address, module }, id) in
            other.locations.iter().zip(0..).skip(locations.len())
        {
            let frames = other.frames_at(LocationId(id)).cloned().collect();
            locations.push(self.intern_place(*address, module.as_deref(), frames)?);
        }
        let ids = other.stacks().scan(StackId::EMPTY, |callee, _, location| {
            self.stacks.intern(callee, locations[location.0 as usize])
        });
        limits::STACK_FRAMES.check(self.stacks.table.len()).map(|()| ids)
    }

    /// Whether these frames, innermost first, belong to one location with their caller. Direct
    /// recursion repeats an address too, but then the same frame comes round again.
    #[inline]
    pub fn is_inlined_into(&self, inner: &[FrameId], caller: FrameId) -> bool {
        let (innermost, outermost) = (inner[0], inner[inner.len() - 1]);
        match self.address(outermost) {
            Some(address) => {
                // ms_print cuts different closures down to one label.
                let may_differ = || inner.len() > 1 && self.is_nowhere(caller);
                self.address(caller) == Some(address) && (caller != innermost || may_differ())
            }
            None => {
                self.frame(outermost).is_marked_inlined
                    && self.frame(caller).kind == FrameKind::Code
            }
        }
    }

    /// For each of these frames, its location if no other of them can share that.
    pub fn intern_lone_locations(&mut self, frames: &[FrameId]) -> Vec<Option<LocationId>> {
        let mut counts: HashMap<u64, u32> = HashMap::default();
        for address in frames.iter().filter_map(|&frame| self.address(frame)) {
            *counts.entry(address).or_default() += 1;
        }
        let location = |&frame: &FrameId| {
            (counts[&self.address(frame)?] == 1).then(|| self.intern_location(&[frame]))
        };
        frames.iter().map(location).collect()
    }

    /// The address that a frame's label gave.
    pub fn address(&self, frame: FrameId) -> Option<u64> {
        self.whereabouts[frame.0 as usize].address
    }

    /// Whether a frame's label gave neither a source file nor a module.
    pub fn is_nowhere(&self, frame: FrameId) -> bool {
        self.frame(frame).file.is_empty() && self.whereabouts[frame.0 as usize].module.is_none()
    }

    pub fn frame(&self, id: FrameId) -> &SourceFrame {
        &self.frames[id.0 as usize]
    }

    pub fn location(&self, id: LocationId) -> &Location {
        &self.locations[id.0 as usize]
    }

    /// At least one, innermost first. All but the last were inlined.
    pub fn frames_at(&self, id: LocationId) -> impl Iterator<Item = &SourceFrame> {
        self.location_frames.get(id.0).iter().map(|&frame| self.frame(frame))
    }

    /// Whether it stands for one of a log's several processes, and not for a call.
    pub fn is_process(&self, id: LocationId) -> bool {
        self.frame(self.outermost_frame(id)).kind == FrameKind::Process
    }

    pub fn location_count(&self) -> usize {
        self.locations.len()
    }

    /// The frame that a location's others were inlined into.
    pub fn outermost_frame(&self, id: LocationId) -> FrameId {
        let frames = self.location_frames.get(id.0);
        frames[frames.len() - 1]
    }

    pub fn stacks(&self) -> &StackTable<LocationId> {
        &self.stacks.table
    }

    pub fn make_room_for_stacks(&mut self, count: usize) {
        self.stacks.table.make_room(count);
    }

    fn push_label(&mut self, FrameLabel { frame, address, module }: FrameLabel) {
        let module = module.map(|module| match self.modules.get(&module) {
            Some(known) => known.clone(),
            None => {
                let new = Arc::new(module);
                self.modules.insert(new.clone());
                new
            }
        });
        self.frames.push(frame);
        self.whereabouts.push(Whereabouts {
            address,
            module,
            location: LocationId::default(),
            is_alone: false,
        });
    }

    #[inline]
    fn intern_location(&mut self, frames: &[FrameId]) -> LocationId {
        let Whereabouts { location, is_alone, .. } = self.whereabouts[frames[0].0 as usize];
        let is_latest = match frames {
            [_] => is_alone,
            _ => self.location_frames.get(location.0).iter().eq(frames),
        };
        if is_latest { location } else { self.find_location(frames) }
    }

    fn find_location(&mut self, frames: &[FrameId]) -> LocationId {
        let (id, is_new) = self.location_frames.intern(frames);
        let first = &mut self.whereabouts[frames[0].0 as usize];
        (first.location, first.is_alone) = (LocationId(id), frames.len() == 1);
        if is_new {
            let Whereabouts { address, module, .. } =
                self.whereabouts[frames[frames.len() - 1].0 as usize].clone();
            self.locations.push(Location { address, module });
        }
        LocationId(id)
    }
}
