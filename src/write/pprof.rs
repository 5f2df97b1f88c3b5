//! pprof's protocol buffer, gzipped.

use std::{
    io::{self, Write},
    sync::Arc,
};

use flate2::{Compression, write::GzEncoder};
use foldhash::HashMap;
use prost::Message;

use super::whole::check_size;
use crate::{
    InputFormat, Stacks, Unit,
    attribute::SiteId,
    message::Audience,
    profile::{Interner, Module, pprof},
    text::hex,
    transform::CallTree,
};

impl Stacks {
    /// Writes a gzipped pprof file, which `go tool pprof` and Pyroscope read.
    pub fn write_pprof(&self, out: impl Write) -> io::Result<()> {
        check_size(&self.tree, self.samples.iter().map(|sample| sample.stack))?;
        if i64::try_from(self.total).is_err() {
            return Err(io::Error::other(
                "the total is past 2^63, which is the most that pprof can hold",
            ));
        }
        let mut builder = Builder::new(self);
        let mut sites = vec![];
        for sample in &self.samples {
            sites.clear();
            sites.extend(self.tree.stacks.frames(sample.stack));
            // The format has one direction, and pprof's own views turn it round.
            sites.reverse();
            let shares_location = |&inner: &SiteId, &outer: &SiteId| {
                let (inner, outer) = (self.tree.site(inner), self.tree.site(outer));
                inner.is_inlined && inner.address == outer.address
            };
            let location_ids =
                sites.chunk_by(shares_location).map(|sites| builder.location(sites)).collect();
            builder
                .profile
                .samples
                .push(pprof::Sample { location_ids, values: vec![sample.weight as i64] });
        }
        let mut gzip = GzEncoder::new(out, Compression::fast());
        gzip.write_all(&builder.profile.encode_to_vec())?;
        gzip.finish()?.flush()
    }
}

/// The names that pprof's own users know, where the metric has a counterpart.
fn sample_type(stacks: &Stacks) -> (&str, &'static str) {
    let name = stacks.metric.name.as_str();
    let is_in_use = matches!(name, "heap" | "live" | "curB" | "curBk") || name.starts_with("at-");
    let is_allocated = matches!(name, "totB" | "totBk") || name.starts_with("allocated");
    let is_renamed = stacks.about.format != InputFormat::Pprof;
    match stacks.unit() {
        Unit::Bytes if is_renamed && is_in_use => ("inuse_space", "bytes"),
        Unit::Bytes if is_renamed && is_allocated => ("alloc_space", "bytes"),
        Unit::Blocks if is_renamed && is_in_use => ("inuse_objects", "count"),
        Unit::Blocks if is_renamed && is_allocated => ("alloc_objects", "count"),
        Unit::Bytes => (name, "bytes"),
        Unit::Microseconds => (name, "microseconds"),
        _ => (name, "count"),
    }
}

/// Each table's ids count from 1, in order of arrival.
struct Builder<'a> {
    tree: &'a CallTree,
    profile: pprof::Profile,
    strings: Interner<u8>,
    locations: Interner<SiteId>,
    /// By their name, symbol and file.
    functions: Interner<u64>,
    mappings: HashMap<Arc<Module>, u64>,
}

impl<'a> Builder<'a> {
    fn new(stacks: &'a Stacks) -> Self {
        let mut builder = Self {
            tree: &stacks.tree,
            profile: pprof::Profile::default(),
            strings: Interner::default(),
            locations: Interner::default(),
            functions: Interner::default(),
            mappings: HashMap::default(),
        };
        builder.string("");
        let (name, unit) = sample_type(stacks);
        builder.profile.sample_types =
            vec![pprof::ValueType { name: builder.string(name), unit: builder.string(unit) }];
        if let Some(period) = stacks.about.sample_period {
            builder.profile.period = period.try_into().unwrap_or(i64::MAX);
            builder.profile.period_type = Some(pprof::ValueType {
                name: builder.string("space"),
                unit: builder.string("bytes"),
            });
        }
        if !stacks.about.has_allocator_frames {
            builder.profile.keep_frames = builder.string(pprof::EVERY_FRAME);
        }
        let caveats = stacks.caveats.iter().map(|caveat| caveat.caveat(Audience::Reader));
        let comments = [stacks.title()].into_iter().chain(stacks.filter_note()).chain(caveats);
        builder.profile.comments = comments.map(|comment| builder.string(&comment)).collect();
        // pprof takes the first mapping for the program.
        let named = || Module::at(stacks.about.executable()?).map(Arc::new);
        let mapped = stacks
            .tree
            .sites
            .iter()
            .filter_map(|site| site.module.clone())
            .find(|module| module.is_executable());
        mapped.or_else(named).map(|module| builder.mapping(&module));
        builder
    }

    fn string(&mut self, text: &str) -> u64 {
        let (number, is_new) = self.strings.intern(text.as_bytes());
        if is_new {
            self.profile.strings.push(text.into());
        }
        number.into()
    }

    fn mapping(&mut self, module: &Arc<Module>) -> u64 {
        if let Some(&id) = self.mappings.get(module) {
            return id;
        }
        let (id, range) =
            (self.mappings.len() as u64 + 1, module.range.clone().unwrap_or_default());
        let mapping = pprof::Mapping {
            id,
            memory_start: range.start,
            memory_limit: range.end,
            file_offset: module.offset,
            filename: self.string(&module.path),
            build_id: self.string(&hex(module.build_id.as_deref().unwrap_or_default())),
            // Or pprof would name the addresses anew, and undo the filters.
            has_functions: true,
        };
        self.profile.mappings.push(mapping);
        self.mappings.insert(module.clone(), id);
        id
    }

    /// The sites are innermost first.
    fn location(&mut self, sites: &[SiteId]) -> u64 {
        let (number, is_new) = self.locations.intern(sites);
        let id = u64::from(number) + 1;
        if is_new {
            let outermost = self.tree.site(sites[sites.len() - 1]);
            let mapping_id = outermost.module.as_ref().map_or(0, |module| self.mapping(module));
            let lines = sites.iter().map(|&site| self.line(site)).collect();
            self.profile.locations.push(pprof::Location {
                id,
                mapping_id,
                address: outermost.address.unwrap_or(0),
                lines,
            });
        }
        id
    }

    fn line(&mut self, site: SiteId) -> pprof::Line {
        let (tree, frame) = (self.tree, &self.tree.site(site).frame);
        let kind = pprof::KINDS.iter().find(|(kind, _)| *kind == frame.kind);
        let system_name = kind.map_or(&*frame.symbol, |(_, name)| name);
        let texts =
            [tree.name(site).function(), system_name, &frame.file].map(|text| self.string(text));
        let (number, is_new) = self.functions.intern(&texts);
        let (id, [name, system_name, filename]) = (u64::from(number) + 1, texts);
        if is_new {
            self.profile.functions.push(pprof::Function { id, name, system_name, filename });
        }
        pprof::Line { function_id: id, line: frame.line.unwrap_or(0).into() }
    }
}
