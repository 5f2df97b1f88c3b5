//! Folded stacks: `root;...;leaf WEIGHT`, merged and sorted.

use std::io::{self, Write};

use crate::{Diff, Stacks, profile::StackId, transform::Frames};

impl Stacks {
    /// Writes folded stacks, which inferno, flamegraph.pl and speedscope read.
    pub fn write_folded(&self, out: impl Write) -> io::Result<()> {
        write_rows(
            &self.frames,
            self.samples.iter().map(|sample| (sample.stack, [sample.weight])),
            out,
        )
    }
}

impl Diff {
    /// Writes `stack OLD NEW` lines, as inferno and flamegraph.pl read them.
    pub fn write_folded(&self, out: impl Write) -> io::Result<()> {
        write_rows(&self.after.frames, self.rows().into_iter(), out)
    }
}

fn write_rows<const N: usize>(
    frames: &Frames,
    rows: impl Iterator<Item = (StackId, [u64; N])>,
    out: impl Write,
) -> io::Result<()> {
    let line = |(stack, weights): (StackId, [u64; N])| {
        let mut text = String::new();
        for name in frames.stack(stack).iter().map(|&id| &frames.frame(id).name) {
            text.push_str(if text.is_empty() { "" } else { ";" });
            if name.contains(';') {
                text.push_str(&name.replace(';', ":"))
            } else {
                text.push_str(name)
            }
        }
        // Readers take a line that starts with `# ` for a comment, and would lose its weight.
        if text == "#" || text.starts_with("# ") {
            text.insert(0, '\\');
        }
        (text, weights)
    };
    let mut lines: Vec<_> = rows.map(line).collect();
    lines.sort_unstable();
    let mut out = io::BufWriter::new(out);
    for same in lines.chunk_by(|a, b| a.0 == b.0) {
        out.write_all(same[0].0.as_bytes())?;
        (0..N).try_for_each(|column| {
            write!(out, " {}", same.iter().map(|line| line.1[column]).sum::<u64>())
        })?;
        writeln!(out)?;
    }
    out.flush()
}
