//! The options that several commands share. `-h` shows only the common ones.

use std::borrow::Cow;

use clap::{
    Arg, Args,
    builder::{PossibleValuesParser, TypedValueParser},
};
use heapflame::{Colors, Granularity, Pattern, Selection, Stacks, Style, Theme, Transform};

use super::{
    config::Config,
    console::{Console, Failure, Outcome},
};

/// A parser whose names show in help and completions.
pub fn one_of<T>(names: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: std::str::FromStr<Err = heapflame::Error> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| name.parse())
}

#[derive(Args)]
pub struct SnapshotArgs {
    /// peak (default), first, last, all, sum, N, @TIME or a list
    ///
    /// `peak` is Massif's marked peak, unless another tree holds over 1% more. `first` and `last`
    /// are of the snapshots with a tree, and @TIME is the nearest tree, in the file's time unit.
    /// `sum` adds up argdist's intervals, and is its default. Commas join a list.
    #[arg(short, long, value_name = "WHICH")]
    pub snapshot: Option<Selection>,
}

/// Rewords `--snapshot` for a command that shows only one.
pub fn one_snapshot(arg: Arg) -> Arg {
    let help = "peak (default), first, last, sum, N or @TIME";
    arg.help(help).long_help(format!("{help}\n\n`heapflame export --help` says what each means."))
}

impl SnapshotArgs {
    pub fn selection(&self) -> Selection {
        self.snapshot.clone().unwrap_or_default()
    }
}

#[derive(Args)]
pub struct ShapeArgs {
    /// Drop scaffolding and the runtime's inner frames
    #[arg(long, help_heading = "Stacks", hide_short_help = true)]
    tidy: bool,
    /// What makes two frames the same
    #[arg(long, value_name = "LEVEL", default_value = "function", value_parser = one_of::<Granularity>(&["function", "line", "address", "module"]))]
    #[arg(help_heading = "Stacks", hide_short_help = true)]
    granularity: Granularity,
    /// Use short names in the data too, merging a template's instances
    #[arg(long, help_heading = "Stacks", hide_short_help = true, conflicts_with = "no_demangle")]
    short_names: bool,
    /// Merge direct recursion
    #[arg(long, help_heading = "Stacks", hide_short_help = true)]
    collapse_recursion: bool,
    /// Keep Massif's direction, with the allocation site at the root
    #[arg(long, help_heading = "Stacks", hide_short_help = true)]
    reverse: bool,
    /// Add the allocator's overhead and the threads' stacks
    #[arg(long, help_heading = "Stacks", hide_short_help = true)]
    overhead: bool,
    /// Leave names as they were read
    #[arg(long, help_heading = "Stacks", hide_short_help = true)]
    no_demangle: bool,
    /// Count matching functions, files or objects as your own
    #[arg(long, value_name = "REGEX")]
    own: Vec<Pattern>,
    /// Count matching functions, files or objects as a library's
    #[arg(long, value_name = "REGEX", help_heading = "Stacks", hide_short_help = true)]
    library: Vec<Pattern>,
    /// Charge matching allocator wrappers to their callers
    #[arg(long, value_name = "REGEX", help_heading = "Filters", hide_short_help = true)]
    alloc_fn: Vec<Pattern>,
    /// Take matching functions for no allocator wrappers
    #[arg(long, value_name = "REGEX", help_heading = "Filters", hide_short_help = true)]
    not_alloc_fn: Vec<Pattern>,
    /// Ignore any heapflame.toml, whose lists add to --own, --library, --alloc-fn and --not-alloc-fn
    #[arg(long, help_heading = "Filters", hide_short_help = true)]
    no_config: bool,
    /// Keep only the stacks with a matching frame
    #[arg(long, value_name = "REGEX")]
    focus: Vec<Pattern>,
    /// Drop the stacks with a matching frame
    #[arg(long, value_name = "REGEX", help_heading = "Filters", hide_short_help = true)]
    ignore: Vec<Pattern>,
    /// Remove matching frames from their stacks
    #[arg(long, value_name = "REGEX", help_heading = "Filters", hide_short_help = true)]
    hide: Vec<Pattern>,
    /// Start each stack at its outermost match, and drop those with none
    #[arg(long, value_name = "REGEX", help_heading = "Filters", hide_short_help = true)]
    show_from: Vec<Pattern>,
    /// End each stack at its innermost matching function
    #[arg(long, value_name = "REGEX", help_heading = "Filters", hide_short_help = true)]
    prune_from: Vec<Pattern>,
}

impl ShapeArgs {
    pub fn add_config(&mut self, console: Console) -> Outcome {
        if !self.no_config {
            let config = Config::find(console)?;
            self.own.extend(config.own);
            self.library.extend(config.library);
            self.alloc_fn.extend(config.alloc_fn);
            self.not_alloc_fn.extend(config.not_alloc_fn);
        }
        Ok(())
    }

    pub fn transform(&self) -> Transform {
        let mut transform = Transform::default();
        transform.tidy = self.tidy;
        transform.granularity = self.granularity;
        transform.short_names = self.short_names;
        transform.collapse_recursion = self.collapse_recursion;
        transform.reverse = self.reverse;
        transform.overhead = self.overhead;
        transform.no_demangle = self.no_demangle;
        transform.own.clone_from(&self.own);
        transform.library.clone_from(&self.library);
        transform.alloc_fn.clone_from(&self.alloc_fn);
        transform.not_alloc_fn.clone_from(&self.not_alloc_fn);
        transform.focus.clone_from(&self.focus);
        transform.ignore.clone_from(&self.ignore);
        transform.hide.clone_from(&self.hide);
        transform.show_from.clone_from(&self.show_from);
        transform.prune_from.clone_from(&self.prune_from);
        transform
    }
}

#[derive(Args)]
pub struct OutlineArgs {
    /// Write the picture's short stacks to speedscope, folded and pprof files too
    #[arg(long)]
    pub outline: bool,
}

impl OutlineArgs {
    /// The stacks as a file of data is to have them.
    pub fn apply<'a>(&self, all: &'a [Stacks]) -> Cow<'a, [Stacks]> {
        if self.outline { all.iter().map(Stacks::outline).collect() } else { all.into() }
    }
}

#[derive(Args)]
pub struct PictureArgs {
    /// Replace the title
    #[arg(long, value_name = "TEXT", help_heading = "Picture", hide_short_help = true)]
    title: Option<String>,
    /// Add a line under the title
    #[arg(long, value_name = "TEXT", help_heading = "Picture", hide_short_help = true)]
    subtitle: Option<String>,
    /// Width in pixels
    #[arg(long, value_name = "PIXELS", default_value_t = Style::default().width, help_heading = "Picture", hide_short_help = true)]
    width: u32,
    /// Leave out narrower boxes [default: what keeps the SVG under 4 MB]
    #[arg(long, alias = "minwidth", value_name = "PERCENT", value_parser = percentage, help_heading = "Picture", hide_short_help = true)]
    min_width: Option<f64>,
    /// Font size in pixels
    #[arg(long, alias = "fontsize", value_name = "PIXELS", default_value_t = Style::default().font_size)]
    #[arg(help_heading = "Picture", hide_short_help = true)]
    font_size: u32,
    /// Put the root at the top
    #[arg(
        long,
        alias = "inverted",
        short_alias = 'i',
        help_heading = "Picture",
        hide_short_help = true
    )]
    icicle: bool,
    /// Draw every frame, and not the outline
    #[arg(long)]
    all_frames: bool,
    /// Colour by whose code a frame is (owner), or with an inferno palette such as hot, mem or rust
    #[arg(
        long,
        short_alias = 'c',
        value_name = "PALETTE",
        default_value = "owner",
        help_heading = "Picture",
        hide_short_help = true
    )]
    colors: Colors,
    /// The page that the picture is for
    #[arg(long, default_value = "light", value_parser = one_of::<Theme>(&["light", "dark"]), help_heading = "Picture", hide_short_help = true)]
    theme: Theme,
    /// Pixels in a PNG for each of the picture's; 2 suits dense screens
    #[arg(
        long,
        value_name = "FACTOR",
        default_value_t = 1.0,
        help_heading = "Picture",
        hide_short_help = true
    )]
    pub scale: f64,
}

fn percentage(text: &str) -> Result<f64, std::num::ParseFloatError> {
    text.trim_end_matches('%').parse()
}

impl PictureArgs {
    pub fn style(&self) -> Outcome<Style> {
        if !(0.1..=100.0).contains(&self.scale) {
            return Err(Failure::usage("--scale must be from 0.1 to 100"));
        }
        let mut style = Style::default();
        style.title.clone_from(&self.title);
        style.subtitle.clone_from(&self.subtitle);
        style.width = self.width;
        style.min_width = self.min_width;
        style.font_size = self.font_size;
        style.icicle = self.icicle;
        style.all_frames = self.all_frames;
        style.colors = self.colors;
        style.theme = self.theme;
        style.validate()?;
        Ok(style)
    }
}
