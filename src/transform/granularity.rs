//! Which name each site gets, and so which sites merge.

use foldhash::HashMap;

use super::{
    draft::{Draft, Part},
    name::{Name, NameId, Names},
    options::{Granularity, Transform},
};
use crate::{
    attribute::{Owner, Site, SiteId, is_source_file, package},
    profile::{FrameKind, Marker, StackId, StackTable},
    symbol::{go_package, is_go_file},
    text::{base_name, without_build_hash},
};

/// How much of its file's path tells a function from others of the same name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Distinction {
    FileName,
    Path,
}

/// Names the sites that the samples still use, and merges the calls that are to be merged. Gives
/// the names, and each site's among them. Leaves the draft in preorder.
pub(super) fn apply(draft: &mut Draft, transform: &Transform) -> (Names, Vec<NameId>) {
    let by_module = transform.granularity == Granularity::Module;
    if by_module {
        // A bare inlined name does not say which module it is from.
        draft.drop_frames(|call| {
            let (site, caller) =
                (&call.sites[call.frame.index()], &call.sites[call.caller.index()]);
            site.is_inlined
                && site.address.is_some()
                && site.symbol.short.is_bare()
                && site.owner() == caller.owner()
        });
    }
    draft.put_in_preorder();
    let (names, name_of) = name_sites(draft, transform);
    if by_module || transform.collapse_recursion {
        let step = |stacks: &mut StackTable<SiteId>, callee: StackId, site: SiteId, _: &[Site]| {
            let repeats = callee != StackId::EMPTY
                && name_of[stacks.frame(callee).index()] == name_of[site.index()];
            if repeats { callee } else { stacks.push(callee, site) }
        };
        draft.rewrite(StackId::EMPTY, step, |_, stack| stack);
        draft.put_in_preorder();
    }
    (names, name_of)
}

fn name_sites(draft: &Draft, transform: &Transform) -> (Names, Vec<NameId>) {
    let mut is_used = vec![false; draft.sites.len()];
    draft.stacks.iter().for_each(|(_, _, site)| is_used[site.index()] = true);
    // Judged within each profile, so that a function still lines up after its file is renamed.
    let mut namesakes = HashMap::default();
    for part in &draft.parts {
        find_namesakes(draft, part, transform, &mut namesakes);
    }
    for part in draft.parts.iter().filter(|_| draft.is_diff) {
        // Folded stacks have no files, so they can only line up with namesakes that are merged.
        let sites = &draft.sites[part.sites.clone()];
        if sites.iter().all(|site| site.frame.file.is_empty()) {
            for site in sites {
                namesakes.remove(grouping_name(site, transform));
            }
        }
    }

    let (mut names, mut name_of) = (Names::default(), vec![NameId::default(); draft.sites.len()]);
    let parts = draft.parts.iter().map(|part| (part.sites.clone(), part.module_name.as_str()));
    for (sites, program) in [(0..Marker::ALL.len(), "")].into_iter().chain(parts) {
        for index in sites.filter(|&index| is_used[index]) {
            let site = &draft.sites[index];
            name_of[index] = if transform.granularity == Granularity::Module {
                names.intern(
                    Name::new(module_name(site, program, draft.is_diff), FrameKind::Event),
                    "",
                )
            } else {
                let file = draft.file(site);
                let distinction = match namesakes.get(grouping_name(site, transform)) {
                    Some(Distinction::FileName) if site.symbol.short.is_bare() => base_name(file),
                    Some(Distinction::Path) if site.symbol.short.is_bare() => file,
                    _ => "",
                };
                names.intern(
                    Name { has_namesakes: !distinction.is_empty(), ..name(site, file, transform) },
                    distinction,
                )
            };
        }
    }
    (names, name_of)
}

/// Finds the bare names that stand for several functions. Without inline information, one
/// function's call sites can lie in many headers, so headers count only for inlined frames.
fn find_namesakes<'a>(
    draft: &'a Draft,
    part: &Part,
    transform: &Transform,
    namesakes: &mut HashMap<&'a str, Distinction>,
) {
    let mut files: HashMap<&str, HashMap<&str, &str>> = HashMap::default();
    for site in &draft.sites[part.sites.clone()] {
        let file = draft.file(site);
        if file.is_empty()
            || !site.symbol.short.is_bare()
            || !(site.is_inlined || is_source_file(file))
        {
            continue;
        }
        let by_name = files.entry(grouping_name(site, transform)).or_default();
        let collides = *by_name.entry(base_name(file)).or_insert(file) != file;
        if collides || by_name.len() > 1 {
            let needed = if collides { Distinction::Path } else { Distinction::FileName };
            let known = namesakes.entry(grouping_name(site, transform)).or_insert(needed);
            *known = needed.max(*known);
        }
    }
}

/// The name under which bare functions would merge.
fn grouping_name<'a>(site: &'a Site, transform: &Transform) -> &'a str {
    if transform.short_names {
        site.symbol.short.last()
    } else {
        site.function(transform.no_demangle)
    }
}

fn name(site: &Site, file: &str, transform: &Transform) -> Name {
    let function = match transform.short_names && !transform.no_demangle {
        true => site.symbol.short.path(),
        false => site.function(transform.no_demangle).to_owned(),
    };
    let line = site.frame.line;
    let mut name =
        Name { file: site.frame.file.clone(), line, ..Name::new(function, site.frame.kind) };
    if transform.granularity != Granularity::Function && !file.is_empty() {
        name.text += &match line {
            Some(line) => format!(" ({file}:{line})"),
            None => format!(" ({file})"),
        };
    }
    if let (Granularity::Address, Some(address)) = (transform.granularity, site.address) {
        name.text += &format!(" 0x{address:X}");
    }
    name
}

fn module_name(site: &Site, program: &str, is_diff: bool) -> String {
    let (object, file) = (base_name(site.object()), &*site.frame.file);
    let object = if is_diff { without_build_hash(object) } else { object.into() };
    // A capital marks a class outside any namespace.
    let namespace = site.symbol.short.namespace().filter(|name| {
        !name.starts_with(|c: char| c.is_ascii_uppercase()) || site.symbol.short.parts().len() > 2
    });
    match (namespace, site.owner()) {
        (_, Owner::Group | Owner::Event | Owner::Unknown) => site.symbol.name.to_string(),
        _ if is_go_file(file) => go_package(&site.symbol.name).to_owned(),
        (Some(namespace), _) if namespace != "main" => namespace.to_owned(),
        (_, Owner::Runtime) if &*site.frame.symbol == "main" => "std".to_owned(),
        _ if object.contains(".so") || object.starts_with('[') => {
            format!("[{}]", object.trim_matches(['[', ']']))
        }
        // Cargo names the crate of `shop-server` with an underscore.
        (_, Owner::Program) if file.ends_with(".rs") => program.replace('-', "_"),
        (_, Owner::Program) => program.to_owned(),
        (_, Owner::Runtime) if file.is_empty() || file.ends_with(".c") || file.ends_with(".S") => {
            "[C runtime]".to_owned()
        }
        (_, Owner::Runtime) => "std".to_owned(),
        _ if file.is_empty() => "[unknown library]".to_owned(),
        _ if file.ends_with(".rs") => {
            package(file).map_or("[unknown crate]".to_owned(), |name| name.replace('-', "_"))
        }
        _ => format!("[{}]", base_name(file)),
    }
}
