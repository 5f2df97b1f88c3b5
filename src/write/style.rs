//! How pictures look.

use std::{ops::RangeInclusive, str::FromStr};

use inferno::flamegraph::Palette;

use crate::{Error, Result, attribute::Owner, message::advice, text};

/// The page that a picture is meant for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Theme {
    /// Dark text on white.
    #[default]
    Light,
    /// Light text on near-black.
    Dark,
}

impl FromStr for Theme {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        text::named(&[(Self::Light, "light"), (Self::Dark, "dark")], name)
    }
}

/// What a box's colour means. It parses from `owner`, the default, or the name of one of
/// inferno's palettes, such as `hot` or `mem`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Colors(pub(super) Option<Palette>);

impl FromStr for Colors {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name.parse() {
            Ok(palette) => Ok(Self(Some(palette))),
            Err(_) if name == "owner" => Ok(Self(None)),
            Err(_) => Err(Error::invalid_option(format!(
                "expected one of owner, {}",
                Palette::VARIANTS.join(", ")
            ))),
        }
    }
}

/// The look of a picture.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Style {
    /// Replaces the title, which names the program, the snapshot and its size.
    pub title: Option<String>,
    /// A line under the title. Warnings are added below it.
    pub subtitle: Option<String>,
    /// In pixels, from 200 to 100,000.
    pub width: u32,
    /// Boxes narrower than this percentage are left out. By default it is 0.01, or as much more
    /// as keeps the SVG under 4 MB.
    pub min_width: Option<f64>,
    /// In pixels, from 4 to 100.
    pub font_size: u32,
    /// Put the root at the top.
    pub icicle: bool,
    /// Draw every frame. By default, runs of frames are folded into one box as far as it takes to
    /// keep the picture within 800 pixels' height.
    pub all_frames: bool,
    /// What a box's colour means.
    pub colors: Colors,
    /// Light or dark.
    pub theme: Theme,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            title: None,
            subtitle: None,
            width: 1200,
            min_width: None,
            font_size: 12,
            icicle: false,
            all_frames: false,
            colors: Colors::default(),
            theme: Theme::Light,
        }
    }
}

impl Style {
    /// Checks that the numbers are in range. Drawing does this too.
    pub fn validate(&self) -> Result<()> {
        let check =
            |field: &str, value: f64, range: RangeInclusive<f64>| match range.contains(&value) {
                true => Ok(()),
                false => Err(Error::invalid_option(format!(
                    "{} must be from {} to {}",
                    advice::flag(field),
                    range.start(),
                    range.end()
                ))),
            };
        check("width", self.width.into(), 200.0..=100_000.0)?;
        check("font_size", self.font_size.into(), 4.0..=100.0)?;
        check("min_width", self.min_width.unwrap_or(0.0), 0.0..=100.0)
    }

    pub(super) fn ink(&self) -> &'static Ink {
        match self.theme {
            Theme::Light => &LIGHT,
            Theme::Dark => &DARK,
        }
    }
}

/// A theme's colours. Hues follow Okabe and Ito's colour-blind-safe set, and differ in lightness
/// too; `text` has a contrast of at least 4.5 on every box.
pub(super) struct Ink {
    pub page: &'static str,
    pub text: &'static str,
    pub quiet_text: &'static str,
    pub grid: &'static str,
    pub root: &'static str,
    pub found: &'static str,
    /// In the order of [`Owner`].
    owners: [&'static str; 6],
    /// For the largest holders, in order.
    pub holders: [&'static str; 3],
    /// From shrunk the most, through unchanged, to grown the most.
    pub changes: [&'static str; 7],
    pub bands: [&'static str; 6],
}

impl Ink {
    /// The colours as CSS variables.
    pub fn variables(&self) -> String {
        let single = [
            ("page", self.page),
            ("text", self.text),
            ("quiet", self.quiet_text),
            ("grid", self.grid),
            ("root", self.root),
            ("found", self.found),
        ];
        let lists: [(&str, &[&str]); 4] = [
            ("owner", &self.owners),
            ("holder", &self.holders),
            ("change", &self.changes),
            ("band", &self.bands),
        ];
        let numbered = lists.into_iter().flat_map(|(name, list)| {
            list.iter()
                .enumerate()
                .map(move |(index, colour)| format!("--{name}{index}: {colour}; "))
        });
        single
            .into_iter()
            .map(|(name, colour)| format!("--{name}: {colour}; "))
            .chain(numbered)
            .collect()
    }

    pub fn owner(&self, owner: Owner) -> &'static str {
        self.owners[owner as usize]
    }
}

pub(super) const TEXT_ON_PALETTE: &str = "#000000";

pub(super) const LIGHT: Ink = Ink {
    page: "#ffffff",
    text: "#1b1f24",
    quiet_text: "#555e68",
    grid: "#e1e4e8",
    root: "#e9ebee",
    found: "#f08bdc",
    owners: ["#f8cb85", "#8cc2ea", "#d5eadf", "#d7c6ea", "#f3e594", "#bdbdbd"],
    holders: ["#ff6f59", "#bb86f2", "#35c48b"],
    changes: ["#6aaadb", "#9fc8e7", "#d0e4f4", "#e4e4e4", "#fbdcc6", "#f7b68a", "#ef8e52"],
    bands: ["#e69f00", "#56b4e9", "#009e73", "#cc79a7", "#0072b2", "#d55e00"],
};

pub(super) const DARK: Ink = Ink {
    page: "#0d1117",
    text: "#f0f3f6",
    quiet_text: "#a5aeb8",
    grid: "#2a313a",
    root: "#2a313a",
    found: "#a8258f",
    owners: ["#96590a", "#2a6498", "#27423b", "#5b4579", "#686017", "#595959"],
    holders: ["#c0281a", "#7a3fd1", "#0b7a4e"],
    changes: ["#1f6aa8", "#27547c", "#293f54", "#3a3a3a", "#573a27", "#7f451d", "#a84c0e"],
    bands: ["#e69f00", "#56b4e9", "#009e73", "#cc79a7", "#3a8fd0", "#d55e00"],
};

#[cfg(test)]
mod tests {
    use super::*;

    fn luminance(colour: &str) -> f64 {
        let channel = |at: usize| {
            let value = f64::from(u8::from_str_radix(&colour[at..at + 2], 16).unwrap()) / 255.0;
            if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
        };
        0.2126 * channel(1) + 0.7152 * channel(3) + 0.0722 * channel(5) + 0.05
    }

    #[test]
    fn text_is_readable_on_every_box() {
        for ink in [LIGHT, DARK] {
            for fill in ink
                .owners
                .iter()
                .chain(&ink.changes)
                .chain(&ink.holders)
                .chain([&ink.root, &ink.found, &ink.page])
            {
                let ratio = luminance(fill) / luminance(ink.text);
                assert!(ratio.max(1.0 / ratio) >= 4.5, "{fill}");
            }
        }
    }
}
