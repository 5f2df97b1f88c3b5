//! Valgrind's `--xtree-memory` in Massif's layout.
//!
//! Its "snapshots" are metrics of one moment, named by their roots' labels, and half of them
//! count blocks although they stand in `mem_heap_B`.

use super::run::Run;
use crate::{
    InputFormat, Metric, Snapshot, Unit,
    profile::{FrameSource, Tables},
    read::{
        reader::{Measured, Reading},
        valgrind,
    },
};

/// `curB : currently allocated Bytes`
pub(super) fn is_metric_label(label: &str) -> bool {
    label.split_once(" : ").is_some_and(|(code, _)| {
        code.bytes().all(|byte| byte.is_ascii_alphabetic())
            && (code.ends_with('B') || code.ends_with("Bk"))
    })
}

pub(super) fn reading(mut run: Run, tables: Tables) -> Reading {
    let mut metrics = vec![];
    for (index, label) in &run.metric_labels {
        let label = crate::printable(label);
        let Some((code, description)) = label.split_once(" : ") else { continue };
        let unit = if code.ends_with("Bk") { Unit::Blocks } else { Unit::Bytes };
        let meaning = description.to_lowercase();
        let meaning = meaning.trim_end_matches("bytes").trim_end_matches("blocks").trim_end();
        let snapshot = Snapshot { number: 0, undated: true, ..run.snapshots[*index] };
        metrics.push(Measured {
            metric: Metric { total: snapshot.heap, ..Metric::new(code, unit, meaning) },
            snapshots: vec![snapshot],
            slots: vec![std::mem::take(&mut run.slots[*index])],
        });
    }
    run.about.format = InputFormat::Xtree;
    run.about.depth_limit = Some(valgrind::DEPTH_LIMIT);
    run.about.frame_source = FrameSource::Valgrind;
    run.about.remedies = valgrind::remedy;
    Reading { about: run.about, metrics, unlisted: vec![], tables, warnings: run.warnings }
}
