//! Output formats, and the extensions that choose them.

use std::path::Path;

use clap::{
    Arg, ValueEnum,
    builder::{PossibleValuesParser, TypedValueParser},
};
use heapflame::{Picture, Table};

use super::console::{Failure, Outcome};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Svg,
    StaticSvg,
    Png,
    Pdf,
    Speedscope,
    Folded,
    Pprof,
    Text,
    #[value(alias = "md")]
    Markdown,
    Json,
    Html,
}

/// The first that fits a path and that its command writes is the one.
const EXTENSIONS: [(&str, Format); 14] = [
    (".svg", Format::Svg),
    (".png", Format::Png),
    (".pdf", Format::Pdf),
    (".speedscope.json", Format::Speedscope),
    (".json", Format::Json),
    (".json", Format::Speedscope),
    (".folded", Format::Folded),
    (".pb.gz", Format::Pprof),
    (".pprof", Format::Pprof),
    (".txt", Format::Text),
    (".md", Format::Markdown),
    (".markdown", Format::Markdown),
    (".html", Format::Html),
    (".htm", Format::Html),
];

/// Narrows `--format` to what one command writes.
pub fn offer(formats: &'static [Format]) -> impl FnOnce(Arg) -> Arg {
    let names = PossibleValuesParser::new(formats.iter().filter_map(ValueEnum::to_possible_value));
    move |arg| arg.value_parser(names.try_map(|name| Format::from_str(&name, false)))
}

impl Format {
    pub fn of_path(path: &Path, offered: &[Self]) -> Outcome<Self> {
        let name = path.to_string_lossy().to_ascii_lowercase();
        let known = || EXTENSIONS.iter().filter(|(_, format)| offered.contains(format));
        known()
            .find(|(extension, _)| name.ends_with(extension))
            .map(|&(_, format)| format)
            .ok_or_else(|| {
                let mut extensions: Vec<&str> = known().map(|&(extension, _)| extension).collect();
                extensions.dedup();
                let message = format!(
                    "cannot tell the format from this name; end it in one of {}, or pass --format",
                    extensions.join(" ")
                );
                Failure::usage(message).about(path.display())
            })
    }

    pub fn extension(self) -> &'static str {
        EXTENSIONS
            .iter()
            .find(|&&(_, format)| format == self)
            .map_or(".svg", |&(extension, _)| extension)
    }

    pub fn is_picture(self) -> bool {
        matches!(self, Self::Svg | Self::StaticSvg | Self::Png | Self::Pdf)
    }

    pub fn is_available(self) -> bool {
        cfg!(feature = "images") || !matches!(self, Self::Png | Self::Pdf)
    }

    #[cfg_attr(not(feature = "images"), expect(unused_variables))]
    pub fn encode_picture(self, picture: &Picture, scale: f64) -> Outcome<Vec<u8>> {
        Ok(match self {
            #[cfg(feature = "images")]
            Self::Png => picture.png(scale)?,
            #[cfg(feature = "images")]
            Self::Pdf => picture.pdf()?,
            Self::StaticSvg => picture.static_svg().into(),
            _ => picture.svg().into(),
        })
    }

    pub fn encode_table(self, table: &Table) -> String {
        match self {
            Self::Markdown => table.markdown(),
            Self::Json => table.json(),
            _ => table.text(),
        }
    }
}
