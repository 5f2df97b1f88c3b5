//! The report as one HTML file: the finding and a picture, which a viewer replaces where script runs.

use std::{fmt::Write as _, io::Write as _};

use base64::{Engine, engine::general_purpose::STANDARD};
use flate2::{Compression, write::GzEncoder};
use html_escape::encode_text;

use super::{
    about::{about_html, list_html},
    data::Data,
    parts::{LEADING_HOLDERS, Report},
};
use crate::write::{
    Theme,
    page::Use,
    script::{LABELS, MATCHING, UNITS, bundle},
    style::{DARK, LIGHT},
};

/// Nothing can be fetched, whatever a name in the profile holds.
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

const VIEWER: [&str; 21] = [
    UNITS,
    MATCHING,
    LABELS,
    include_str!("viewer/dom.js"),
    include_str!("viewer/data.js"),
    include_str!("viewer/state.js"),
    include_str!("viewer/subjects.js"),
    include_str!("viewer/crossings.js"),
    include_str!("viewer/figures.js"),
    include_str!("viewer/search.js"),
    include_str!("viewer/colours.js"),
    include_str!("viewer/groups.js"),
    include_str!("viewer/layout.js"),
    include_str!("viewer/graph.js"),
    include_str!("viewer/timeline.js"),
    include_str!("viewer/table.js"),
    include_str!("viewer/details.js"),
    include_str!("viewer/finding.js"),
    include_str!("viewer/controls.js"),
    include_str!("viewer/about.js"),
    include_str!("viewer/main.js"),
];

pub(super) fn pack(bytes: &[u8], level: u32) -> String {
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
        let preface = self.preface(self.explanation().stacks(), &self.warnings);
        let preface: String =
            preface.iter().map(|words| format!("<p>{}</p>\n", encode_text(words))).collect();
        let _ = writeln!(
            html,
            "<header>\n<p class=\"brand\">heapflame report</p>\n<h1>{title}</h1>\n<div id=\"preface\">{preface}</div>\n</header>"
        );
        html.extend(data.as_ref().map(|_| include_str!("viewer/page.html")));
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
            // `of_other` leaves out the quoted source, which only the details show.
            _ => self
                .explanation()
                .of_other(self.explanation().stacks())
                .html_holders(LEADING_HOLDERS),
        };
        let picture = self.page_picture.render(Use::InPageStatic);
        let _ = writeln!(
            html,
            "<main id=\"still\">\n<div class=\"finding card\">{finding}</div>\n<figure class=\"card\">{picture}</figure>\n</main>"
        );
    }

    fn add_about(&self, shortened_share: f64, html: &mut String) {
        let shortened = (shortened_share > 0.0).then(|| format!(
            "To keep this page small, its smallest stacks, up to {:.1}% of a snapshot, have only their holder and the function that allocates, \
             under [frames left out]. Holders and own sizes are exact, and other totals may be low.",
            (shortened_share * 1000.0).ceil() / 10.0
        ));
        let left_out = self.left_out.iter().cloned().chain(shortened);
        let _ = writeln!(
            html,
            "<footer class=\"card\">\n<h2>The run</h2>\n<div id=\"about\"><div>{}</div></div>\n{}<p id=\"offer\" class=\"screen\"></p>\n</footer>",
            about_html(&self.courses[0], self.explanation().stacks(), &self.warnings),
            list_html("left-out", "What this page leaves out", left_out)
        );
    }
}
