//! What `heapflame record` adds to a Massif file, as comments. `docs/recording.md` has the format.

use crate::{
    Error, ErrorKind, Metric, Result, Unit, Warning,
    message::{Advice, Topic, Warnings, advice, limits},
    printable,
    profile::{
        About, Crate, DETAIL_WORDS, FrameId, Interner, Marker, Module, OTHER_CALLERS, Recorded,
        STORED_VERSION, StoredFrame, StoredNames, Tables,
    },
    read::{
        label,
        reader::{Measured, Tally},
    },
    text::{base_name, from_hex, listed, parse_hex},
};

/// One line of the tree that was live at exit. The root has depth 0.
struct ExitNode {
    depth: usize,
    bytes: u64,
    label: u32,
    blocks: Option<u64>,
}

#[derive(Default)]
pub(super) struct Comments {
    version: Option<u64>,
    recorded: Recorded,
    modules: Vec<Module>,
    overlapped: Vec<Box<str>>,
    stored: StoredNames,
    /// The length of the lines that it came from.
    stored_bytes: usize,
    caveats: Vec<Warning>,
    exit_tree: Vec<ExitNode>,
    has_lost_exit_tree: bool,
    labels: Interner<u8>,
    unreadable_line: Option<u64>,
}

impl Comments {
    /// `text` follows the prefix.
    pub fn take(&mut self, text: &str, line: u64) -> Result<()> {
        let (key, value) = text.split_once(' ').unwrap_or((text, ""));
        if key == "format" {
            self.version = value.parse().ok();
        }
        if self.version.is_none_or(|version| version == STORED_VERSION)
            && self.take_value(key, value).is_none()
        {
            self.unreadable_line.get_or_insert(line);
        }
        limits::TREE_LINES.check(self.exit_tree.len().max(self.caveats.len()))?;
        limits::NAME_BYTES.check(self.labels.item_count() + self.stored_bytes)?;
        limits::MODULES.check(
            self.modules.len()
                + self.recorded.crates.len()
                + self.overlapped.len()
                + self.stored.files.len()
                + self.stored.warnings.len(),
        )
    }

    /// A key that is not known is passed over, so that later releases can add some.
    fn take_value(&mut self, key: &str, mut value: &str) -> Option<()> {
        let mut word = || {
            let word;
            (word, value) = value.split_once(' ').unwrap_or((value, ""));
            word
        };
        match key {
            "options" => value.clone_into(&mut self.recorded.options),
            "exit-lost" => self.has_lost_exit_tree = true,
            "static" => self.recorded.is_static = true,
            "signal" => self.recorded.signal = Some(value.parse().ok()?),
            "checkpoint" => self.caveats.push(
                Topic::Checkpoint { seconds: word().parse().ok()?, was_killed: word() == "killed" }
                    .into(),
            ),
            "outside" => {
                let outside = Warning::from(Topic::OutsideMalloc { bytes: word().parse().ok()? });
                self.caveats.push(outside.advise(outside_advice(word())));
            }
            "fork" => {
                let fork = Warning::from(Topic::LargerFork { bytes: word().parse().ok()? });
                self.caveats.push(fork.advise(advice::RECORD_CHILDREN));
            }
            "crate" => {
                let (is_own, name) = (word() == "own", word().to_owned());
                self.stored_bytes += name.len() + value.len();
                self.recorded.crates.push(Crate { name, folder: value.to_owned(), is_own });
            }
            "module" => {
                let [start, end, offset] = [word(), word(), word()].map(parse_hex);
                let (range, build_id) =
                    (Some(start?..end?).filter(|range| !range.is_empty())?, from_hex(word()));
                self.modules.push(Module {
                    range: Some(range),
                    offset: offset?,
                    build_id,
                    ..Module::at(value)?
                });
            }
            "overlapped" => self.overlapped.push(Module::at(value)?.path),
            "binary" => {
                let detail = word();
                let &(detail, _) = DETAIL_WORDS.iter().find(|(_, word)| *word == detail)?;
                self.stored.files.push((Module::at(value)?, detail));
            }
            "binary-warning" => self.stored.warnings.push(printable(value).into_owned()),
            "frames" => {
                let address = parse_hex(word())?;
                self.stored_bytes += value.len();
                let frames: Vec<StoredFrame> = serde_json::from_str(value).ok()?;
                limits::DEPTH.check(frames.len()).ok().filter(|()| !frames.is_empty())?;
                let file = self.stored.files.len().checked_sub(1)?;
                self.stored
                    .frames
                    .insert(address, (file, frames.into_iter().map(Into::into).collect()));
            }
            "exit" => {
                let (depth, bytes) = (word().parse().ok()?, word().parse().ok()?);
                self.exit_tree.push(ExitNode {
                    depth,
                    bytes,
                    label: self.labels.intern(value.as_bytes()).0,
                    blocks: None,
                });
            }
            "exit-blocks" => self.exit_tree.last_mut()?.blocks = Some(value.parse().ok()?),
            _ => {}
        }
        Some(())
    }

    /// Adds to what is known of the run, and gives the metric `at-exit` and its blocks, if there are any.
    pub fn finish(
        mut self,
        about: &mut About,
        tables: &mut Tables,
        warnings: &mut Warnings,
    ) -> Option<(Measured, Option<Measured>)> {
        let version = self.version?;
        if version != STORED_VERSION {
            let message = format!(
                "what `record` added is of format {version}, and this release reads {STORED_VERSION}, so only Massif's own lines are used; upgrade heapflame"
            );
            warnings.damage("format", message);
            return None;
        }
        if let Some(line) = self.unreadable_line {
            warnings.damage(
                "recorded",
                format!("line {line}, which `record` added, is cut short or unreadable"),
            );
        }
        if !self.overlapped.is_empty() {
            let names: Vec<&str> = self.overlapped.iter().map(|path| base_name(path)).collect();
            self.caveats.push(Topic::Overlapped(listed(&names)).into());
        }
        warnings.extend(self.caveats.iter().filter(|caveat| !caveat.is_note()));
        if self.has_lost_exit_tree {
            warnings.damage("exit", "the metric at-exit is lost, because Valgrind could not write it in TMPDIR, as when that is full or the program has changed its user");
        }
        let tally = self.tally_at_exit(tables).map_err(|error| {
            warnings.damage("exit", format!("what was live at exit is left out: {error}"));
        });
        let meaning = self.recorded.signal.map_or("still allocated at exit".to_owned(), |signal| {
            format!("still allocated when signal {signal} ended the run")
        });
        self.modules.sort_by_key(|module| module.range.as_ref().map(|range| range.start));
        (about.modules, about.caveats, about.recorded) =
            (self.modules, self.caveats, Some(self.recorded));
        (about.overlapped, about.stored) = (self.overlapped, self.stored.into());
        let measured =
            |name, unit, tally| Measured::whole_run(Metric::new(name, unit, &meaning), tally).ok();
        let (bytes, blocks) = tally.ok()??;
        let blocks = blocks.and_then(|blocks| measured("at-exit-blocks", Unit::Blocks, blocks));
        Some((measured("at-exit", Unit::Bytes, bytes)?, blocks))
    }

    /// The bytes, and the blocks if every leaf has them. A node's children add up to it, unless it has none.
    fn tally_at_exit(&self, tables: &mut Tables) -> Result<Option<(Tally, Option<Tally>)>> {
        let Some((root, nodes)) = self.exit_tree.split_first() else { return Ok(None) };
        let lacks_lines = || Error::new(ErrorKind::Malformed, "its tree lacks lines");
        let (mut tally, mut frames) = (Tally::default(), Vec::<FrameId>::new());
        let mut blocks = Some(Tally::default());
        for (index, node) in nodes.iter().enumerate() {
            if root.depth != 0 || !(1..=frames.len() + 1).contains(&node.depth) {
                return Err(lacks_lines());
            }
            frames.truncate(node.depth - 1);
            frames.push(match self.labels.get(node.label) {
                text if text == OTHER_CALLERS.as_bytes() => Marker::BelowThreshold.frame(),
                text => tables.intern_label(text, label::parse)?,
            });
            limits::DEPTH.check(frames.len())?;
            if nodes.get(index + 1).is_none_or(|next| next.depth <= node.depth) {
                let outermost_first: Vec<FrameId> = frames.iter().rev().copied().collect();
                let stack = tables.intern_stack(&outermost_first)?;
                tally.add(stack, node.bytes)?;
                match (&mut blocks, node.blocks) {
                    (Some(blocks), Some(count)) => blocks.add(stack, count)?,
                    _ => blocks = None,
                }
            }
        }
        // Blocks of no size are in no node.
        let blocks = blocks.zip(root.blocks).and_then(|(mut blocks, total)| {
            let stack = tables.intern_stack(&[Marker::BelowThreshold.frame()]).ok()?;
            blocks.add(stack, total.checked_sub(blocks.total)?).ok().map(|()| blocks)
        });
        if tally.total == root.bytes { Ok(Some((tally, blocks))) } else { Err(lacks_lines()) }
    }
}

fn outside_advice(cause: &str) -> Advice {
    match cause {
        "python" => "Python has an allocator of its own, so record again with PYTHONMALLOC=malloc in the environment".into(),
        "go" => "Go has a heap of its own, so use the file that runtime/pprof writes".into(),
        "jemalloc" => "jemalloc is built into the program, so use jemalloc's own dumps, or build with the system's allocator".into(),
        "allocator" => advice::record_pages("an allocator is built into the program, so build with the system's, or"),
        "static" => advice::record_pages("the program is linked statically, so link it dynamically, or"),
        _ => advice::record_pages("it may be mmap, an allocator of the program's own, large static data or thread stacks. To see who maps it,"),
    }
}
