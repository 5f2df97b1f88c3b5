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
    /// Boxes narrower than this percentage are left out. By default that happens only as far as it
    /// takes to keep the SVG under 4 MB. With `all_frames`, boxes under 0.01% are left out too.
    pub min_width: Option<f64>,
    /// In pixels, from 4 to 100.
    pub font_size: u32,
    /// Put the root at the top.
    pub icicle: bool,
    /// Draw every frame, and not the [outline](crate::Stacks::outline).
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

/// A theme's colours. Those that stand side by side differ for a colour-blind reader too.
pub(super) struct Ink {
    pub page: &'static str,
    pub text: &'static str,
    pub quiet_text: &'static str,
    pub grid: &'static str,
    pub root: &'static str,
    pub found: &'static str,
    /// In the order of [`Owner`].
    owners: [&'static str; 6],
    /// For what the smaller holders hold at their lines.
    pub line: &'static str,
    /// For the largest holders, in order.
    pub holders: [&'static str; 6],
    /// For the holders that shrank most, and those that grew most.
    pub leading_changes: [&'static str; 2],
    /// From shrunk the most, through unchanged, to grown the most.
    pub changes: [&'static str; 7],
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
            ("line", self.line),
        ];
        let lists: [(&str, &[&str]); 4] = [
            ("owner", &self.owners),
            ("holder", &self.holders),
            ("change", &self.changes),
            ("leading", &self.leading_changes),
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

/// How bright a colour such as `#1b1f24` is, as the WCAG's contrast ratio counts it.
fn luminance(colour: &str) -> f64 {
    let channel = |at: usize| {
        let value = colour.get(at..at + 2).and_then(|hex| u8::from_str_radix(hex, 16).ok());
        (f64::from(value.unwrap_or(0)) / 255.0).powf(2.2)
    };
    0.2126 * channel(1) + 0.7152 * channel(3) + 0.0722 * channel(5) + 0.05
}

/// The colour for text on a box.
pub(super) fn text_on(fill: &str) -> &'static str {
    if luminance(fill) > 0.24 { LIGHT.text } else { DARK.text }
}

pub(super) const LIGHT: Ink = Ink {
    page: "#ffffff",
    text: "#1b1f24",
    quiet_text: "#555e68",
    grid: "#e1e4e8",
    root: "#e9ebee",
    found: "#f08bdc",
    owners: ["#fde6c2", "#cfe3f5", "#d9ecdf", "#ded2f0", "#f5edb5", "#d2d4d7"],
    line: "#f0bf7c",
    holders: ["#c6440e", "#2e62c9", "#0b4a40", "#9e85e9", "#67e467", "#ba755e"],
    leading_changes: ["#1c5fa8", "#b8420c"],
    changes: ["#8bbde4", "#b1d2ec", "#d9e9f6", "#e6e6e6", "#fce3d1", "#f8c6a3", "#f3a572"],
};

pub(super) const DARK: Ink = Ink {
    page: "#0d1117",
    text: "#ffffff",
    quiet_text: "#a5aeb8",
    grid: "#2a313a",
    root: "#2a313a",
    found: "#a8258f",
    owners: ["#4d3a1c", "#22405e", "#27423b", "#483862", "#4f4a18", "#41464d"],
    line: "#85581a",
    holders: ["#ff8a4f", "#6fa3ff", "#c9f2dc", "#8a6c14", "#82c9a5", "#4d4dcb"],
    leading_changes: ["#74b3f0", "#ff9a5c"],
    changes: ["#1f6aa8", "#27547c", "#293f54", "#3a3a3a", "#573a27", "#7f451d", "#a84c0e"],
};

#[cfg(test)]
mod tests {
    use super::*;

    /// How a colour looks without the eye's red or green receptors, or the blue ones, by the matrices
    /// of Machado, Oliveira and Fernandes (2009). Each channel is on a roughly even scale, from 0 to 1.
    fn as_seen(colour: &str, sight: usize) -> [f64; 3] {
        let matrices = [
            [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]],
            [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
            [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
            [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
        ];
        let linear = [1, 3, 5].map(|at| {
            (f64::from(u8::from_str_radix(&colour[at..at + 2], 16).unwrap()) / 255.0).powf(2.2)
        });
        matrices[sight].map(|row| {
            row.iter().zip(linear).map(|(a, b)| a * b).sum::<f64>().clamp(0.0, 1.0).powf(1.0 / 2.2)
        })
    }

    #[test]
    fn the_bands_differ_for_a_colour_blind_reader() {
        for (ink, sight) in
            [LIGHT, DARK].iter().flat_map(|ink| (0..4).map(move |sight| (ink, sight)))
        {
            let fills = [&ink.holders[..], &[ink.owner(Owner::Unknown), ink.page]].concat();
            for (at, one) in fills.iter().enumerate() {
                for other in &fills[..at] {
                    let pairs = as_seen(one, sight).into_iter().zip(as_seen(other, sight));
                    let distance = pairs.map(|(a, b)| (a - b).powi(2)).sum::<f64>().sqrt();
                    assert!(
                        distance > 0.25,
                        "{one} and {other} are {distance:.2} apart for sight {sight}"
                    );
                }
            }
        }
    }

    #[test]
    fn text_is_readable_on_every_box() {
        for ink in [LIGHT, DARK] {
            for fill in ink
                .owners
                .iter()
                .chain(&ink.changes)
                .chain(&ink.holders)
                .chain(&ink.leading_changes)
                .chain([&ink.root, &ink.found, &ink.page, &ink.line])
            {
                let ratio = luminance(fill) / luminance(text_on(fill));
                assert!(ratio.max(1.0 / ratio) >= 4.5, "{fill}");
            }
        }
    }
}
