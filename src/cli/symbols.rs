//! The options for taking names from binaries.

use std::path::PathBuf;

use clap::{Args, ValueHint};
use heapflame::{ReadOptions, Stacks, Tree, Warning};

use super::console::{Console, Failure, Outcome};

#[derive(Args, Clone, Default)]
pub struct SymbolArgs {
    /// Take names from this program, library, debug file or folder
    ///
    /// It may be repeated. A file is used only if its build id or every address fits.
    #[arg(long, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    binary: Vec<PathBuf>,
    /// Take names from the binaries that the profile mentions
    ///
    /// This is the default for holders, pictures and reports, and for formats that have only
    /// addresses. With it, folded stacks, speedscope, pprof and rows by function have those names too.
    #[arg(long, help_heading = "Input", hide_short_help = true, overrides_with = "no_symbolize")]
    symbolize: bool,
    /// Use only the profiler's own names, and open no binary
    #[arg(long, help_heading = "Input", hide_short_help = true, overrides_with = "symbolize")]
    no_symbolize: bool,
    #[arg(skip)]
    is_on_by_default: bool,
}

impl SymbolArgs {
    /// For a command that shows only holders and pictures.
    pub fn turn_on_by_default(&mut self) {
        self.is_on_by_default = true;
    }

    /// For a command that shows holders beside data: the trees to take the holders from, if they differ.
    pub fn for_holders(&self, trees: &[Tree]) -> Option<Vec<Tree>> {
        if self.no_symbolize { None } else { Tree::symbolize_all(trees) }
    }

    /// Adds the fix to a failure that the same work would not have with names from the binaries.
    pub fn explain<T>(
        &self,
        failure: Failure,
        trees: &[Tree],
        work: impl Fn(&[Tree]) -> heapflame::Result<T>,
    ) -> Failure {
        match self.for_holders(trees).is_some_and(|named| work(&named).is_ok()) {
            true => failure.and("pass --symbolize to match the names from the binaries"),
            false => failure,
        }
    }

    pub fn check(&self) -> Outcome {
        let check = |path: &PathBuf| {
            path.metadata().map(drop).map_err(|error| {
                Failure::new(error).about(format!("cannot read --binary {}", path.display()))
            })
        };
        self.binary.iter().try_for_each(check)
    }

    pub fn apply(&self, options: &mut ReadOptions, console: Console) {
        if self.no_symbolize {
            options.symbolize = Some(false);
            return;
        }
        // The names that `record` stored need no binaries.
        options.symbolize = (self.symbolize || self.is_on_by_default).then_some(true);
        if cfg!(feature = "symbols") {
            options.binaries.clone_from(&self.binary);
        } else if self.symbolize || !self.binary.is_empty() {
            console.warn(
                "this heapflame was built without the `symbols` feature, so it reads no binaries",
            );
        }
    }

    /// Says what would give names to the largest of these stacks, if they lack many.
    pub fn hint<'a>(&self, all: impl IntoIterator<Item = &'a Stacks>, console: Console) {
        let largest = all.into_iter().max_by_key(|stacks| stacks.total());
        if let Some(hint) =
            largest.filter(|_| !console.quiet && !self.no_symbolize).and_then(Stacks::symbol_hint)
        {
            console.note(hint);
        }
    }
}

/// A filter may match a name from the binaries and not the profile's own, or the other way round.
pub fn warn_if_filtered_apart<'a, S: IntoIterator<Item = &'a Stacks>>(
    plain: S,
    named: S,
    console: Console,
) {
    if plain.into_iter().zip(named).any(|(plain, named)| plain.total() != named.total()) {
        console.warn("the filters keep different stacks for holders and pictures, which have names from the binaries, than for the rest; pass --symbolize to use those names throughout");
    }
}

/// The warnings of the stacks, less those that were printed for them under their other names.
pub fn untold<'a>(
    stacks: &'a Stacks,
    told: Option<&'a Stacks>,
) -> impl Iterator<Item = &'a Warning> {
    let told = told.map_or(&[][..], Stacks::warnings);
    stacks.warnings().iter().filter(move |warning| !told.contains(warning))
}
