//! The report as one HTML file: the finding and a picture, which a viewer replaces where script runs.

use std::{fmt::Write as _, io::Write as _};

use base64::{Engine, engine::general_purpose::STANDARD};
use flate2::{Compression, write::GzEncoder};
use html_escape::{encode_double_quoted_attribute, encode_text};

use super::{
    data::Data,
    parts::{LEADING_HOLDERS, Report},
};
use crate::{
    message::Audience,
    write::{
        Theme,
        page::Use,
        script::{LABELS, MATCHING, UNITS, bundle},
        style::{DARK, LIGHT},
    },
};

/// Nothing can be fetched, whatever a name in the profile holds.
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";
/// A larger speedscope file, once packed, would be most of the page.
const MOST_DOWNLOAD_BYTES: usize = 1 << 20;

const VIEWER: [&str; 15] = [
    UNITS,
    MATCHING,
    LABELS,
    include_str!("viewer/dom.js"),
    include_str!("viewer/data.js"),
    include_str!("viewer/state.js"),
    include_str!("viewer/crossings.js"),
    include_str!("viewer/figures.js"),
    include_str!("viewer/groups.js"),
    include_str!("viewer/layout.js"),
    include_str!("viewer/graph.js"),
    include_str!("viewer/timeline.js"),
    include_str!("viewer/table.js"),
    include_str!("viewer/details.js"),
    include_str!("viewer/main.js"),
];

fn pack(bytes: &[u8], level: u32) -> String {
    let mut gzip = GzEncoder::new(vec![], Compression::new(level));
    let _ = gzip.write_all(bytes);
    STANDARD.encode(gzip.finish().expect("writing to memory cannot fail"))
}

impl Report {
    /// One HTML file that needs no network. Without script it shows the opening snapshot.
    pub fn html(&self) -> String {
        // A total of 0 leaves nothing to explore.
        let data = (self.explanation().stacks().total > 0).then(|| Data::of(self));
        let title = encode_text(&self.title);
        let (light, dark) = (LIGHT.variables(), DARK.variables());
        let when_dark = if self.style.theme == Theme::Dark {
            "screen"
        } else {
            "screen and (prefers-color-scheme: dark)"
        };
        let mut html = format!(
            r#"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>
:root {{ color-scheme: light; --width: {}px; {light}}}
@media {when_dark} {{ :root {{ color-scheme: dark; {dark}}} }}
{}</style>
</head>
<body>
"#,
            self.style.width,
            include_str!("report.css")
        );
        let _ = writeln!(html, "<h1>{title}</h1>");
        html.extend(self.preface().iter().map(|words| format!("<p>{}</p>\n", encode_text(words))));
        html.extend(data.as_ref().map(|_| include_str!("viewer/controls.html")));
        self.add_without_script(&mut html);
        self.add_about(data.as_ref().map_or(0.0, |data| data.shortened_share), &mut html);
        if let Some(data) = data {
            let json = serde_json::to_vec(&data).expect("the data has only text and numbers");
            let _ = writeln!(
                html,
                "<script id=\"data\" type=\"application/gzip\">{}</script>\n<script type=\"module\">{}</script>",
                pack(&json, 6),
                bundle(&VIEWER)
            );
        }
        html + "</body>\n</html>\n"
    }

    fn add_without_script(&self, html: &mut String) {
        let finding = match &self.growth {
            Some((_, table)) if self.is_diff => table.html(),
            _ => self
                .explanation()
                .of_other(self.explanation().stacks())
                .html_holders(LEADING_HOLDERS),
        };
        let picture = self.page_picture.render(Use::InPageStatic);
        let _ = writeln!(
            html,
            "<main id=\"still\">\n<div class=\"finding\">{finding}</div>\n<figure>{picture}</figure>\n</main>"
        );
    }

    fn add_about(&self, shortened_share: f64, html: &mut String) {
        let about = &self.explanation().stacks().about;
        html.push_str("<footer>\n<h2>The run</h2>\n<dl>\n");
        if !about.command.is_empty() {
            let _ = writeln!(
                html,
                "<dt>Command</dt><dd><code>{}</code></dd>",
                encode_text(&about.command)
            );
        }
        for (name, value) in &self.figures {
            let _ = writeln!(html, "<dt>{name}</dt><dd>{}</dd>", encode_text(value));
        }
        html.push_str("</dl>\n");
        let mut left_out: Vec<String> = self.left_out.iter().cloned().collect();
        if shortened_share > 0.0 {
            left_out.push(format!(
                "To keep this page small, its smallest stacks, up to {:.1}% of a snapshot, have only their holder and the function that allocates, \
                 under [frames left out]. Holders and own sizes are exact, and other totals may be low.",
                (shortened_share * 1000.0).ceil() / 10.0
            ));
        }
        match Some(pack(&self.speedscope, 3)).filter(|packed| packed.len() <= MOST_DOWNLOAD_BYTES) {
            Some(packed) => {
                let name = about
                    .subject()
                    .replace(|c: char| !c.is_alphanumeric() && !"-_.+".contains(c), "_");
                let _ = writeln!(
                    html,
                    r#"<p class="screen" id="offer" hidden><button id="download" data-name="{}.speedscope.json" data-packed="{packed}">Download the speedscope file</button> ({})</p>"#,
                    encode_double_quoted_attribute(&name),
                    self.speedscope_holds
                );
            }
            None => left_out.push("The speedscope file is too large to include.".to_owned()),
        }
        let warnings =
            self.warnings.iter().map(|warning| warning.words(Audience::Reader)).collect();
        for (id, heading, items) in [
            ("left-out", "What this page leaves out", left_out),
            ("warnings", "Warnings", warnings),
        ] {
            if !items.is_empty() {
                let items: String =
                    items.iter().map(|item| format!("<li>{}</li>\n", encode_text(item))).collect();
                let _ = writeln!(
                    html,
                    "<section id=\"{id}\">\n<h2>{heading}</h2>\n<ul>\n{items}</ul>\n</section>"
                );
            }
        }
        html.push_str("</footer>\n");
    }
}
