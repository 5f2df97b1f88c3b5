//! Memcheck's XML.
//!
//! It is often not well formed: a forked child writes into the same file, and Valgrind 3.26 leaves
//! an element open. So each tag is taken by itself, with the text that follows it.

use html_escape::decode_html_entities;

use super::{
    log::Log,
    memcheck::{Memcheck, has_changes, is_valgrinds, start_run, take_signal},
    search::{Amount, Kind, Search},
};
use crate::{
    Result, printable,
    profile::{FrameLabel, Module, SourceFrame},
    text::parse_hex,
};

const FRAME_FIELDS: [&str; 6] = ["ip", "obj", "fn", "dir", "file", "line"];
/// The longest element that is joined again after mail has wrapped it.
const MOST_WRAPPED_BYTES: usize = 64 << 10;

pub(super) fn is_proof(line: &str) -> bool {
    line.contains("<protocoltool>memcheck<") || line.contains("<kind>Leak_")
}

#[derive(Default)]
pub(super) struct Xml {
    was_seen: bool,
    /// How many documents have begun and not ended.
    open_documents: usize,
    /// Whether the current process has ended, so that its search at exit is under way.
    has_finished: bool,
    /// The texts of the frame being read, in the order of `FRAME_FIELDS`.
    frame: [String; 6],
    /// The part of a summary being read, and its bytes once they are known.
    total: Option<(Kind, String)>,
    /// The lines so far of an element whose text goes on in the next line.
    wrapped: String,
}

impl Xml {
    pub fn is_open(&self) -> bool {
        self.open_documents > 0
    }

    pub fn was_seen(&self) -> bool {
        self.was_seen
    }

    /// False if the line is not XML.
    pub fn take(&mut self, memcheck: &mut Memcheck, log: &mut Log<'_>, line: &str) -> Result<bool> {
        self.was_seen = self.was_seen || is_proof(line);
        let starts_text = || {
            let last_tag = line.rsplit_once('<').map_or("", |(_, rest)| rest);
            last_tag.contains('>') && !last_tag.starts_with('/')
        };
        let goes_on = (1..MOST_WRAPPED_BYTES).contains(&self.wrapped.len());
        if !self.was_seen || !(line.ends_with('>') || goes_on || starts_text()) {
            return Ok(false);
        }
        if !line.ends_with('>') {
            if !goes_on {
                self.wrapped.clear();
            }
            self.wrapped.extend([line, " "]);
            return Ok(true);
        }
        let start = std::mem::take(&mut self.wrapped);
        let line = if goes_on { &(start + line) } else { line };
        for (tag, text) in line.split('<').skip(1).filter_map(|piece| piece.split_once('>')) {
            self.take_tag(memcheck, log, tag, text.trim())?;
        }
        Ok(true)
    }

    fn take_tag(
        &mut self,
        memcheck: &mut Memcheck,
        log: &mut Log<'_>,
        tag: &str,
        text: &str,
    ) -> Result<()> {
        if let Some(field) = FRAME_FIELDS.iter().position(|&field| field == tag) {
            if let Some(command) = text.strip_prefix("Command: ") {
                // It comes before the id of its process.
                log.reading.about.command = decode_html_entities(command).into_owned();
            }
            text.clone_into(&mut self.frame[field]);
            return Ok(());
        }
        match tag {
            "frame" => self.frame.iter_mut().for_each(String::clear),
            "/frame" => self.take_frame(log)?,
            "/stack" | "/error" => log.close_record()?,
            "text" | "what" => drop(memcheck.take_record(log, text)?),
            "leakedbytes" if log.record().is_none() => log.reading.warnings.damage(
                "record",
                "the first line of a record cannot be read, so the total may be too low",
            ),
            "signo" => take_signal(log, text)?,
            "protocoltool" => self.open_documents += 1,
            "/valgrindoutput" => self.open_documents = self.open_documents.saturating_sub(1),
            "pid" => {
                start_run(log, text)?;
                log.process().command = std::mem::take(&mut log.reading.about.command);
                self.has_finished = false;
            }
            "state" if text == "FINISHED" => {
                // A forked process writes its records after another of these, without its id.
                if std::mem::replace(&mut self.has_finished, true) {
                    log.start_process(&format!("#{}", log.processes.len() + 1))?;
                }
                memcheck.start_search(log)?;
            }
            "all_heap_blocks_freed" if text != "false" => {
                if log.process().searches.last().is_some_and(Search::has_summary) {
                    memcheck.start_search(log)?;
                }
                log.search().summary = [Some(Amount::default()); 4];
            }
            "definitely_lost" => self.total = Some((Kind::Direct, String::new())),
            "indirectly_lost" => self.total = Some((Kind::Indirect, String::new())),
            "possibly_lost" => self.total = Some((Kind::Possible, String::new())),
            "still_reachable" => self.total = Some((Kind::Reachable, String::new())),
            "bytes" => self.total.iter_mut().for_each(|(_, bytes)| text.clone_into(bytes)),
            "blocks" => {
                if let Some((kind, bytes)) = self.total.take() {
                    let [bytes, blocks] =
                        [&bytes, text].map(|text| text.split(' ').next().unwrap_or(text));
                    memcheck.take_total(log, kind, Amount::parse(bytes, blocks)?)?;
                    log.search().is_abridged |= has_changes(text);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn take_frame(&self, log: &mut Log<'_>) -> Result<()> {
        let Some(open) = log.record() else { return Ok(()) };
        let key = self.frame.join("<");
        if open.frames.is_empty() && is_valgrinds(&key) {
            return log.push_frame(None);
        }
        let frame = log.reading.tables.intern_label(key.as_bytes(), |_| self.label())?;
        log.push_frame(Some(frame))
    }

    fn label(&self) -> FrameLabel {
        let [address, object, symbol, folder, file, line] =
            self.frame.each_ref().map(|text| printable(&decode_html_entities(text)).into_owned());
        let is_whole = folder.is_empty() || file.is_empty() || file.starts_with('/');
        let file = if is_whole { file } else { format!("{folder}/{file}") };
        let line = line.parse().ok().filter(|&line| line > 0 && !file.is_empty());
        FrameLabel {
            frame: SourceFrame {
                symbol: symbol.into(),
                file: file.into(),
                line,
                ..SourceFrame::default()
            },
            address: parse_hex(address.trim_start_matches("0x")),
            module: Module::at(&object),
        }
    }

    pub fn finish(&self, log: &mut Log<'_>) {
        let warnings = &mut log.reading.warnings;
        if self.is_open() {
            warnings.damage("cut", "the XML ends early, so the total may be too low");
        } else if self.was_seen && !self.has_finished {
            warnings.note("part", "this is a part of the XML, so the total is that of its records");
        }
    }
}
