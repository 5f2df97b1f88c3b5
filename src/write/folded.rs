//! Folded stacks: `root;...;leaf WEIGHT`, merged and sorted.

use std::io::{self, Write};

use super::whole::check_size;
use crate::{Diff, Stacks, profile::StackId, text::END_OF_NAME};

impl Stacks {
    /// Writes folded stacks, which inferno, flamegraph.pl and speedscope read.
    pub fn write_folded(&self, out: impl Write) -> io::Result<()> {
        let samples = self.tree.merge_by_name(&self.samples);
        write_rows(
            self,
            samples.iter().map(|sample| (sample.stack, [sample.weight])).collect(),
            out,
        )
    }
}

impl Diff {
    /// Writes `stack OLD NEW` lines, as inferno and flamegraph.pl read them.
    pub fn write_folded(&self, out: impl Write) -> io::Result<()> {
        write_rows(&self.after, self.rows(), out)
    }
}

fn write_rows<const N: usize>(
    stacks: &Stacks,
    rows: Vec<(StackId, [u64; N])>,
    out: impl Write,
) -> io::Result<()> {
    check_size(&stacks.tree, rows.iter().map(|&(stack, _)| stack))?;
    let mut names = vec![];
    let line = |(stack, weights): (StackId, [u64; N])| {
        let mut text = String::new();
        stacks.tree.spell(stack, stacks.reversed, &mut names);
        for name in names.iter().map(|&id| &stacks.tree.names.get(id).text) {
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
        // They take a line that ends in two numbers for a diff.
        if N == 1 && ends_in_number(&text) {
            text.push(END_OF_NAME);
        }
        (text, weights)
    };
    let mut lines: Vec<_> = rows.into_iter().map(line).collect();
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

fn ends_in_number(stack: &str) -> bool {
    let stack = stack.trim_end();
    let before = stack.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    before.ends_with(char::is_whitespace)
}
