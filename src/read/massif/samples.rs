//! From a tree's text to stacks that add up to the snapshot's heap, with every loss reported.

use super::{
    node::Node,
    nodes::{self, Nodes, Root},
    parents,
    shape::Shape,
    text::TreeText,
};
use crate::{
    Error, Result, Snapshot,
    message::limits,
    parallel,
    profile::{
        FrameId, Marker, Parsing, Sample, StackId, Tables, TreeSamples, Unparsed, merge_samples,
    },
};

/// Fewer nodes are not worth a second thread.
const SHARED_NODES: usize = 20_000;

impl Unparsed for TreeText {
    fn size(&self) -> u64 {
        self.range().end - self.range().start
    }

    fn start(&self, snapshot: Snapshot, threads: usize) -> Result<Parsing<'_>> {
        let nodes = self.nodes(&snapshot, threads)?;
        let shape = parents::find(&nodes, self)?;
        Ok(Box::new(move |tables| {
            let frames = nodes.labels.frames(tables)?;
            self.finish(nodes, &shape, &frames, &snapshot, tables)
        }))
    }

    fn parse(&self, snapshot: &Snapshot, tables: &mut Tables) -> Result<TreeSamples> {
        let nodes = self.nodes(snapshot, parallel::threads())?;
        let (frames, shape) = parallel::both(
            nodes.list.len() >= SHARED_NODES,
            || nodes.labels.frames(tables),
            || parents::find(&nodes, self),
        );
        self.finish(nodes, &shape?, &frames?, snapshot, tables)
    }
}

impl TreeText {
    fn nodes(&self, snapshot: &Snapshot, threads: usize) -> Result<Nodes> {
        let mut nodes = nodes::parse(self, threads)?;
        let (root, heap) = (nodes.list[0].bytes, snapshot.heap);
        // An excerpt's heap comes from its shape, and so must not decide it.
        if nodes.root == Root::MadeUp && !snapshot.undated {
            nodes.list[0].bytes = heap;
        } else if nodes.root == Root::Given && root > heap {
            let message =
                format!("the tree's root has {root} bytes, more than the {heap} of its snapshot");
            return Err(Error::malformed(self.first_line, message));
        }
        Ok(nodes)
    }

    /// `frames` has the frame of each label.
    fn finish(
        &self,
        mut nodes: Nodes,
        shape: &Shape,
        frames: &[FrameId],
        snapshot: &Snapshot,
        tables: &mut Tables,
    ) -> Result<TreeSamples> {
        if nodes.root == Root::MadeUp {
            nodes.list[0].bytes = snapshot.heap;
        }
        let (root, heap) = (nodes.list[0].bytes, snapshot.heap);
        let samples = self.samples(&nodes.list, shape, heap, frames, tables)?;
        let mut content =
            TreeSamples { samples, threshold: nodes.labels.threshold, ..TreeSamples::default() };
        if root < heap {
            let message = format!(
                "line {}: the tree's root has {root} of its snapshot's {heap} bytes; the rest are in [no stack]",
                self.first_line
            );
            content.warnings.damage("root", message);
        }
        self.report_losses(&nodes, shape, snapshot, frames, tables, &mut content.warnings);
        Ok(content)
    }

    /// The bytes in an excerpt that has neither a root nor a snapshot to say.
    pub(super) fn fragment_bytes(&self) -> Result<u64> {
        let nodes = nodes::parse(self, parallel::threads())?;
        let shape = parents::find(&nodes, self)?;
        let mut top_level = nodes.list.iter().zip(shape.depths).filter(|(_, depth)| *depth == 1);
        top_level
            .try_fold(0u64, |sum, (node, _)| sum.checked_add(node.bytes))
            .ok_or_else(Error::overflow)
    }

    /// What a node's children do not claim belongs to the stack that ends at the node.
    fn samples(
        &self,
        nodes: &[Node],
        shape: &Shape,
        heap: u64,
        frames: &[FrameId],
        tables: &mut Tables,
    ) -> Result<Vec<Sample>> {
        /// A node whose children may still come.
        struct Open {
            node: usize,
            left: u64,
            /// Of the locations that are complete at this node.
            stack: StackId,
            frame_count: usize,
        }
        let root = Open { node: 0, left: nodes[0].bytes, stack: StackId::EMPTY, frame_count: 0 };
        let (mut open, mut samples) = (vec![root], vec![]);
        // The frames so far of a location that goes on in the next node, innermost first.
        let mut location: Vec<FrameId> = vec![];
        tables.make_room_for_stacks(nodes.len());
        // A short list spares most nodes a look into the large tables.
        let lone_locations = tables.intern_lone_locations(frames);
        let mut orphans = shape.orphans.iter().copied().peekable();
        for (index, node) in nodes.iter().enumerate().skip(1) {
            let depth = shape.depths[index];
            for done in open.drain(usize::from(depth)..).filter(|done| done.left > 0) {
                samples.push(Sample { stack: done.stack, weight: done.left });
            }
            let parent = &mut open[usize::from(depth) - 1];
            parent.left = parent.left.checked_sub(node.bytes).ok_or_else(|| {
                let message = format!(
                    "a child of {} bytes is larger than the {} that its parent, on line {}, has left",
                    node.bytes,
                    parent.left,
                    self.line_of(&nodes[parent.node])
                );
                Error::malformed(self.line_of(node), message)
            })?;
            let is_orphan = orphans.next_if_eq(&index).is_some();
            let frame_count = parent.frame_count + 1 + usize::from(is_orphan);
            let mut stack = parent.stack;
            if node.bytes > 0 {
                let at_this_line = |error: Error| error.at(self.line_of(node));
                limits::DEPTH.check(frame_count).map_err(at_this_line)?;
                if is_orphan {
                    stack = tables
                        .intern_call(stack, &[Marker::Missing.frame()])
                        .map_err(at_this_line)?;
                }
                if let Some(lone) = lone_locations[node.label as usize] {
                    stack = tables.intern_call_from(stack, lone).map_err(at_this_line)?;
                } else {
                    location.push(frames[node.label as usize]);
                    let goes_on = nodes.get(index + 1).is_some_and(|next| {
                        next.bytes == node.bytes
                            && shape.depths[index + 1] > depth
                            && orphans.peek() != Some(&(index + 1))
                            && tables.is_inlined_into(&location, frames[next.label as usize])
                    });
                    if !goes_on {
                        stack = tables.intern_call(stack, &location).map_err(at_this_line)?;
                        location.clear();
                    }
                }
            }
            open.push(Open { node: index, left: node.bytes, stack, frame_count });
        }
        open[0].left += heap - nodes[0].bytes;
        for done in open.into_iter().filter(|done| done.left > 0) {
            let stack = if done.node == 0 { tables.intern_stack(&[])? } else { done.stack };
            samples.push(Sample { stack, weight: done.left });
        }
        merge_samples(&mut samples);
        Ok(samples)
    }
}
