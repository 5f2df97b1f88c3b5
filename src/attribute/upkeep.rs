//! Memory that a language's runtime takes for its own ends, whichever function set that off.

use super::{
    known::is_loader_file,
    site::Site,
    verdict::{Owner, Wrapping},
};
use crate::text::base_name;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Upkeep {
    ExceptionPool,
    StreamBuffer,
    Loader,
    Goroutines,
    Backtrace,
}

impl Upkeep {
    /// Goes by the runtime's frames at the allocating end of a stack, which come innermost first.
    pub fn of<'a>(sites: impl Iterator<Item = &'a Site>) -> Option<Self> {
        let mut callers =
            sites.skip_while(|site| site.wrapping.answer == Wrapping::Allocator).peekable();
        let first = *callers.peek()?;
        callers.take_while(|site| site.owner() != Owner::Program).find_map(|site| {
            let (name, file) = (&*site.frame.symbol, base_name(&site.frame.file));
            let is_in_loader = is_loader_file(file) || base_name(site.object()).starts_with("ld-");
            // The pool is all that libstdc++ allocates while it is being loaded.
            let is_loading_cpp = is_in_loader && base_name(first.object()).starts_with("libstdc++");
            if file == "eh_alloc.cc" || name.ends_with("eh_alloc.cc") || is_loading_cpp {
                (!name.starts_with("__cxa_")).then_some(Self::ExceptionPool)
            } else if name.ends_with("_IO_file_doallocate") {
                Some(Self::StreamBuffer)
            } else if site.symbol.name.starts_with("std::backtrace_rs::symbolize::") {
                Some(Self::Backtrace)
            } else if matches!(name, "runtime.malg" | "runtime.allgadd") {
                Some(Self::Goroutines)
            } else {
                (is_in_loader && std::ptr::eq(site, first)).then_some(Self::Loader)
            }
        })
    }
}
