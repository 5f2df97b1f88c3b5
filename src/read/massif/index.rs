//! The pass that finds every profile, snapshot and tree in the text.

use super::{
    flattened,
    header::{Header, is_time_unit_ahead},
    line::{Dialect, Field, Line, NodeLine, split_indent},
    marks,
    run::Run,
    text::TreeText,
    xtree,
};
use crate::{
    Error, InputFormat, ReadOptions, Result, Snapshot,
    input::Lines,
    message::limits,
    profile::{Tables, Time, TimeUnit, TreeState},
    text::{decode, parse_count},
};

/// After this many lines of other text, a tree is taken to have ended.
const MOST_STRAYS: usize = 500;
const MOST_HEADER_BYTES: usize = 1 << 20;
const MOST_LOOKAHEAD: usize = 8 << 10;

/// The number of profiles, the one that was asked for, and the table of its stacks.
pub(super) fn index(
    lines: &mut Lines<'_>,
    options: &ReadOptions,
) -> Result<(usize, Option<Run>, Tables)> {
    let mut indexer = Indexer {
        options,
        tables: Tables::default(),
        run: Run::new(),
        runs: 0,
        chosen: None,
        state: State::Between,
        expected: Expected::Nothing,
        strays: 0,
        spare: vec![],
    };
    while lines.advance()? {
        if indexer.expected == Expected::MoreCommand && indexer.take_more_command(lines)? {
            continue;
        }
        if flattened::is_flattened(lines.text()) {
            lines.split(flattened::split)?;
        }
        if matches!(Line::parse(lines.text()), Line::Other) {
            lines.start_mending()?;
            if matches!(indexer.parse(lines.text()), Line::Other) {
                lines.set_aside();
            }
        }
        let is_node = indexer.take(lines).map_err(|error| error.at(lines.number()))?;
        if let State::InTree(tree) = &mut indexer.state
            && is_node
            && tree.is_flush_left()
        {
            tree.push_indented(lines)?;
        }
    }
    indexer.end_run()?;
    Ok((indexer.runs, indexer.chosen, indexer.tables))
}

/// The last snapshot, while its tree may still come.
struct Awaited {
    line: u64,
    indent: usize,
    /// Whether the text says that it has one.
    promised: bool,
}

/// How far the latest snapshot has been read.
#[derive(Default)]
enum State {
    /// There is none, or it has ended.
    #[default]
    Between,
    /// It joins the run when its header ends.
    InHeader(Header),
    /// It is the run's last.
    BeforeTree(Awaited),
    /// It is the run's last.
    InTree(TreeText),
}

/// What an earlier line has announced.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Expected {
    Nothing,
    /// A command goes on until `time_unit:`, since its arguments may hold newlines.
    MoreCommand,
    /// A rule starts a snapshot.
    SnapshotNumber,
}

struct Indexer<'a> {
    options: &'a ReadOptions,
    /// Holds the stacks of the chosen run only.
    tables: Tables,
    /// The run being read.
    run: Run,
    /// How many runs with a snapshot have ended.
    runs: usize,
    /// The run that was asked for, once it has ended.
    chosen: Option<Run>,
    state: State,
    expected: Expected,
    /// Lines of other text since the last line of the profile.
    strays: usize,
    /// The room of a tree that was not kept, for the next one's text.
    spare: Vec<u8>,
}

impl Indexer<'_> {
    /// Among prose, a line that seems marked is more likely to be quoted.
    fn parse<'a>(&self, line: &'a str) -> Line<'a> {
        match Line::parse(line) {
            Line::Other => match marks::annotated(line) {
                Some(Line::Node(_))
                    if self.strays > 0 && matches!(self.state, State::InTree(_)) =>
                {
                    Line::Other
                }
                annotated => annotated.unwrap_or(Line::Other),
            },
            known => known,
        }
    }

    /// False if the command has ended before the current line.
    fn take_more_command(&mut self, lines: &mut Lines<'_>) -> Result<bool> {
        let may_be_end =
            matches!(self.parse(lines.text()), Line::TimeUnit(_) | Line::Rule | Line::Number(_));
        let is_time_unit = matches!(self.parse(lines.text()), Line::TimeUnit(_));
        if may_be_end
            && (lines.is_split()
                || !is_time_unit_ahead(lines.peek(MOST_LOOKAHEAD)?.0, is_time_unit))
        {
            self.expected = Expected::Nothing;
            return Ok(false);
        }
        let (command, text) = (&mut self.run.about.command, lines.text().trim());
        if !text.is_empty() && command.len() < MOST_HEADER_BYTES {
            command.extend(["\n", text]);
        }
        Ok(true)
    }

    /// Takes the current line. True if it is a tree's node.
    fn take(&mut self, lines: &Lines<'_>) -> Result<bool> {
        let line = self.parse(lines.text());
        let is_known = !matches!(line, Line::Filler | Line::Other);
        let is_node = matches!(line, Line::Node(_));
        match line {
            Line::Options(options, format) => self.take_options(options, format)?,
            Line::Command(command, format) => {
                self.enter_header(format)?;
                command.clone_into(&mut self.run.about.command);
                if format == InputFormat::Massif {
                    self.expected = Expected::MoreCommand;
                }
            }
            Line::TimeUnit(code) => {
                self.enter_header(InputFormat::Massif)?;
                self.run.about.time_unit = TimeUnit::from_code(code);
            }
            Line::SnapshotCount(count) => {
                self.enter_header(InputFormat::MsPrint)?;
                self.run.promised = count.parse().ok();
            }
            Line::Detailed(list) => self.take_detailed(list)?,
            Line::Rule if matches!(self.state, State::InHeader(_)) => {
                self.expected = Expected::Nothing
            }
            Line::Rule => self.expected = Expected::SnapshotNumber,
            Line::Number(number) => self.start_header(number, lines)?,
            Line::Field(field, value) => self.take_field(field, value)?,
            Line::TreeKind(kind) => self.end_header(kind, lines)?,
            Line::TableHeader(code) => {
                self.enter_dialect(Dialect::Report)?;
                self.end_snapshot(false)?;
                self.run.about.time_unit = TimeUnit::from_code(code);
            }
            Line::Row(columns) => self.take_row(columns, lines)?,
            Line::Node(node) => self.take_node(&node, lines)?,
            Line::Recorded(text) => self.run.comments.take(text, lines.number())?,
            Line::ReportArguments => {}
            Line::Filler | Line::Other => self.take_other(matches!(line, Line::Other), lines)?,
        }
        if is_known {
            self.strays = 0;
        }
        Ok(is_node)
    }

    fn take_other(&mut self, is_stray: bool, lines: &Lines<'_>) -> Result<()> {
        self.strays += usize::from(is_stray);
        let text = lines.text().trim();
        let is_report = self.run.about.format == InputFormat::MsPrint;
        // The start of a rule, as a cut leaves it. A tree before it is judged on its own.
        if !lines.terminated() && !is_report && !text.is_empty() && "#-----------".starts_with(text)
        {
            self.expected = Expected::SnapshotNumber;
        }
        match &mut self.state {
            State::InTree(_) if self.strays > MOST_STRAYS => self.end_snapshot(true),
            State::InTree(tree) => tree.push_line(lines),
            _ => Ok(()),
        }
    }

    fn take_options(&mut self, options: &str, format: InputFormat) -> Result<()> {
        self.enter_header(format)?;
        self.run.from_heaptrack |= options == "heaptrack";
        let known = &mut self.run.about.options;
        if options != "(none)" && known.len() < MOST_HEADER_BYTES {
            known.extend([if known.is_empty() { "" } else { " " }, options]);
        }
        Ok(())
    }

    fn take_detailed(&mut self, list: &str) -> Result<()> {
        self.enter_header(InputFormat::MsPrint)?;
        let entries = list.trim_matches(['[', ']']).split(',').filter_map(|entry| {
            Some((entry.split_whitespace().next()?.parse().ok()?, entry.contains("peak")))
        });
        self.run.detailed =
            list.ends_with(']').then(|| entries.take(limits::SNAPSHOTS.most).collect());
        Ok(())
    }

    /// A header line after snapshots starts another profile, except that heaptrack's comes last.
    fn enter_header(&mut self, format: InputFormat) -> Result<()> {
        let is_trailer = self.run.from_heaptrack
            && self.run.about.time_unit == TimeUnit::Unknown
            && format == InputFormat::Massif;
        if !self.run.snapshots.is_empty() && !is_trailer {
            self.end_run()?;
        }
        self.run.about.format = format;
        self.run.has_header = true;
        Ok(())
    }

    fn enter_dialect(&mut self, dialect: Dialect) -> Result<()> {
        if self.run.about.format != dialect.format() && !self.run.snapshots.is_empty() {
            self.end_run()?;
        }
        self.run.about.format = dialect.format();
        Ok(())
    }

    /// A number that does not rise starts another profile.
    fn start_snapshot(&mut self, number: Option<u64>, dialect: Dialect) -> Result<()> {
        self.expected = Expected::Nothing;
        self.enter_dialect(dialect)?;
        match (number, self.run.last_number) {
            (Some(number), Some(last)) if number <= last => self.end_run(),
            _ => self.end_snapshot(false),
        }
    }

    fn start_header(&mut self, number: &str, lines: &Lines<'_>) -> Result<()> {
        // The last line may have lost digits.
        let number = parse_count(number.as_bytes()).transpose()?.filter(|_| lines.terminated());
        self.start_snapshot(number, Dialect::Raw)?;
        self.state = State::InHeader(Header::new(lines.number(), number));
        Ok(())
    }

    fn take_field(&mut self, field: Field, value: &str) -> Result<()> {
        if let State::InHeader(header) = &mut self.state {
            header.set(field, value)?;
            self.run.from_heaptrack |= matches!(header.time, Some(Time::Decimal(_)));
        }
        Ok(())
    }

    fn end_header(&mut self, kind: &str, lines: &Lines<'_>) -> Result<()> {
        let State::InHeader(header) = &self.state else {
            self.run.warnings.damage("header lines", unreadable_header(lines.number()));
            return self.end_snapshot(false);
        };
        let Some(snapshot) =
            header.finish(kind, self.run.snapshots.last(), &mut self.run.warnings)?
        else {
            return self.end_snapshot(false);
        };
        self.run.push(snapshot)?;
        let indent = split_indent(lines.text().as_bytes()).0;
        self.state = match kind {
            "empty" => State::Between,
            _ => State::BeforeTree(Awaited { line: header.line, indent, promised: true }),
        };
        Ok(())
    }

    fn take_row(&mut self, columns: [&str; 6], lines: &Lines<'_>) -> Result<()> {
        if self.run.about.format == InputFormat::Massif && !self.run.snapshots.is_empty() {
            return self.take_other(true, lines);
        }
        let values = columns.iter().filter_map(|column| parse_count(column.as_bytes()));
        let values = values.collect::<Result<Vec<u64>>>()?;
        let &[number, time, total, heap, overhead, stacks] = values.as_slice() else {
            return Ok(());
        };
        if heap.checked_add(overhead).and_then(|sum| sum.checked_add(stacks)) != Some(total) {
            if self.run.about.format == InputFormat::MsPrint {
                let message = format!(
                    "line {}: a row's sizes do not add up, so it is left out",
                    lines.number()
                );
                self.run.warnings.damage("row", message);
            }
            return self.end_snapshot(false);
        }
        self.start_snapshot(Some(number), Dialect::Report)?;
        self.run.about.format = InputFormat::MsPrint;
        let listed = self.run.detailed.as_ref().and_then(|detailed| detailed.get(&number)).copied();
        let (time, marked_peak) = (Time::Whole(time), listed == Some(true));
        self.run.push(Snapshot {
            number,
            time,
            heap,
            overhead,
            stacks,
            marked_peak,
            ..Snapshot::default()
        })?;
        self.state = State::BeforeTree(Awaited {
            line: lines.number(),
            indent: 0,
            promised: listed.is_some(),
        });
        Ok(())
    }

    fn take_node(&mut self, node: &NodeLine<'_>, lines: &Lines<'_>) -> Result<()> {
        let starts_tree =
            node.is_massif_root() || (node.dialect == Dialect::Report && !node.is_inner());
        if let State::InTree(tree) = &mut self.state
            && tree.dialect == node.dialect
            && !starts_tree
            && !tree.is_ended_by(node, lines.text())
        {
            return tree.push_line(lines);
        }
        let same_size = self.run.snapshots.last().map(|snapshot| snapshot.heap) == node.bytes;
        // After other text, only its size shows that a tree belongs to the snapshot before it.
        let belongs = self.run.about.format == node.dialect.format()
            && (self.strays == 0 || same_size || node.is_inner());
        let is_flush = match &self.state {
            State::BeforeTree(awaited) if belongs => awaited.indent == node.indent,
            _ => {
                self.start_lone_tree(node)?;
                false
            }
        };
        let has_root = !node.is_inner() || (node.dialect == Dialect::Raw && is_flush && same_size);
        let index = self.run.snapshots.len() - 1;
        self.run.snapshots[index].tree = TreeState::Whole;
        self.run.counts_pages |= node.counts_pages();
        if has_root && xtree::is_metric_label(&decode(node.label)) {
            self.run.metric_labels.push((index, decode(node.label).into_owned()));
        }
        let buffer = std::mem::take(&mut self.spare);
        self.state =
            State::InTree(TreeText::start(lines, node, has_root, self.run.from_heaptrack, buffer)?);
        Ok(())
    }

    fn start_lone_tree(&mut self, node: &NodeLine<'_>) -> Result<()> {
        self.enter_dialect(node.dialect)?;
        if self.run.last_number.is_none() && !self.run.snapshots.is_empty() && !self.run.is_xtree()
        {
            self.end_run()?;
            self.run.about.format = node.dialect.format();
        }
        self.end_snapshot(true)?;
        if let Some(last) = self.run.last_number {
            let message = format!("a tree after snapshot {last} has lost its own header or row");
            self.run.warnings.damage("alone", message);
        }
        let number = self.run.snapshots.last().map_or(0, |last| last.number.saturating_add(1));
        let time = self.run.snapshots.last().map(|last| last.time).unwrap_or_default();
        let heap = node.bytes.ok_or_else(Error::overflow)?;
        self.run.push(Snapshot { number, time, heap, undated: true, ..Snapshot::default() })
    }

    fn end_tree(&mut self, mut text: TreeText, may_be_cut: bool) -> Result<()> {
        let Some(snapshot) = self.run.snapshots.last_mut() else { return Ok(()) };
        if self.runs + 1 != self.options.profile.unwrap_or(1) {
            self.spare = text.into_buffer();
            return Ok(());
        }
        text.may_be_cut = may_be_cut;
        if snapshot.undated && !text.has_root {
            snapshot.heap = text.fragment_bytes()?;
        }
        if may_be_cut && text.is_cut(&mut self.run.warnings) {
            snapshot.tree = TreeState::Cut;
        }
        self.spare = self.run.keep_tree(text, &self.options.keep, &mut self.tables);
        Ok(())
    }

    /// `may_be_cut` unless the profile plainly goes on after the snapshot.
    fn end_snapshot(&mut self, may_be_cut: bool) -> Result<()> {
        match (std::mem::take(&mut self.state), self.run.snapshots.last()) {
            (State::InHeader(header), _) => {
                self.run.warnings.damage("header lines", unreadable_header(header.line));
            }
            (State::BeforeTree(Awaited { line, promised: true, .. }), Some(snapshot)) => {
                let message = format!(
                    "line {line}: the tree of snapshot {} is missing: it was cut off or removed",
                    snapshot.number
                );
                self.run.warnings.damage("no tree", message);
            }
            (State::InTree(text), _) => self.end_tree(text, may_be_cut)?,
            (State::Between | State::BeforeTree(_), _) => {}
        }
        Ok(())
    }

    fn end_run(&mut self) -> Result<()> {
        if std::mem::replace(&mut self.expected, Expected::Nothing) == Expected::SnapshotNumber {
            self.run
                .warnings
                .damage("header lines", "the input is cut short at the start of a snapshot");
        }
        self.end_snapshot(true)?;
        let mut run = std::mem::replace(&mut self.run, Run::new());
        if !run.snapshots.is_empty() {
            self.runs += 1;
            if self.runs == self.options.profile.unwrap_or(1) {
                run.finish();
                self.chosen = Some(run);
            }
        }
        Ok(())
    }
}

fn unreadable_header(line: u64) -> String {
    format!(
        "line {line}: a snapshot's header is cut short or unreadable, so the snapshot is left out"
    )
}
