//! The report as one HTML file.

use std::{fmt::Write as _, io::Write as _};

use base64::{Engine, engine::general_purpose::STANDARD};
use flate2::{Compression, write::GzEncoder};
use html_escape::encode_text;

use super::parts::{LEADING_HOLDERS, Report, Section};
use crate::write::{page::Use, style::Ink};

/// Nothing can be fetched, whatever a name in the profile holds.
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

impl Report {
    /// One HTML file that needs no network. Without script it shows the opening snapshot.
    pub fn html(&self) -> String {
        let opening = &self.sections[self.opening];
        let (graph_rules, graph_script) =
            opening.picture.graph.as_ref().map(|graph| graph.page_support()).unwrap_or_default();
        let Ink { page, text, quiet_text, grid, .. } = self.style.ink();
        let (title, width) = (encode_text(&self.title), self.style.width);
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
:root {{ --page: {page}; --text: {text}; --quiet: {quiet_text}; --grid: {grid}; --width: {width}px }}
{}{graph_rules}
</style>
</head>
<body>
<h1>{title}</h1>
"#,
            include_str!("report.css")
        );
        html.extend(self.subtitle().map(|subtitle| format!("<p>{}</p>\n", encode_text(&subtitle))));
        let _ = writeln!(
            html,
            "<section id=\"holders\">\n{}</section>",
            self.explanation.html_holders(LEADING_HOLDERS)
        );
        self.add_summary(&mut html);
        if let Some([timeline, _]) = &self.timeline {
            let _ = writeln!(
                html,
                "<section id=\"timeline\">\n<h2>Over time</h2>\n{}</section>",
                timeline.render(Use::InPageStatic)
            );
        }
        self.add_snapshots(&mut html);
        if let Some((picture, table)) = &self.growth {
            let (picture, table) = (picture.render(Use::InPageStatic), table.html());
            let _ = writeln!(
                html,
                "<section id=\"growth\">\n<h2>What grew from the first tree to the peak</h2>\n{table}{picture}</section>"
            );
        }
        let _ = write!(
            html,
            "<script>{graph_script}</script>\n<script>{}</script>\n</body>\n</html>\n",
            include_str!("report.js")
        );
        html
    }

    fn add_summary(&self, html: &mut String) {
        html.push_str("<dl>\n");
        if !self.command.is_empty() {
            let _ = writeln!(
                html,
                "<dt>Command</dt><dd><code>{}</code></dd>",
                encode_text(&self.command)
            );
        }
        for (name, value) in &self.figures {
            let _ = writeln!(html, "<dt>{name}</dt><dd>{}</dd>", encode_text(value));
        }
        let _ = writeln!(
            html,
            r#"</dl>
<p class="screen"><a download="profile.speedscope.json" href="data:application/json;base64,{}">Download the speedscope file</a> ({})</p>"#,
            STANDARD.encode(&self.speedscope),
            self.speedscope_holds
        );
        if !self.warnings.is_empty() {
            html.push_str("<section id=\"warnings\">\n<h2>Warnings</h2>\n<ul>\n");
            html.extend(
                self.warnings
                    .iter()
                    .map(|warning| format!("<li>{}</li>\n", encode_text(&warning.to_string()))),
            );
            html.push_str("</ul>\n</section>\n");
        }
    }

    fn add_snapshots(&self, html: &mut String) {
        let body = |section: &Section| {
            section.picture.render(Use::InPageInteractive) + &section.table.html()
        };
        html.push_str("<section>\n<h2>Who holds it</h2>\n<p id=\"controls\" class=\"screen\" hidden>\n<label>Snapshot <select id=\"chooser\" autocomplete=\"off\">\n");
        for (index, section) in self.sections.iter().enumerate() {
            let selected = if index == self.opening { " selected" } else { "" };
            let _ = writeln!(
                html,
                r#"<option value="{}"{selected}>{}</option>"#,
                section.id,
                encode_text(&section.title)
            );
        }
        html.push_str("</select></label>\n<label>Highlight <input id=\"pattern\" type=\"search\" placeholder=\"regular expression\"></label>\n</p>\n");
        let _ = writeln!(
            html,
            "<div id=\"snapshot\">\n{}</div>\n</section>",
            body(&self.sections[self.opening])
        );

        // The other snapshots' pictures are much alike, so together they shrink to a tenth.
        let mut others = GzEncoder::new(vec![], Compression::new(3));
        for section in
            self.sections.iter().filter(|section| section.id != self.sections[self.opening].id)
        {
            let _ = write!(
                others,
                "<template id=\"snapshot-{}\">{}</template>",
                section.id,
                body(section)
            );
        }
        let others = STANDARD.encode(others.finish().expect("writing to memory cannot fail"));
        let _ = writeln!(html, r#"<script id="others" type="application/gzip">{others}</script>"#);
    }
}
