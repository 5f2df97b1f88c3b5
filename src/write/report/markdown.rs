//! The report as Markdown, with its pictures in files beside it.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::{
    about::figures,
    parts::{LEADING_HOLDERS, Report, TABLE_ROWS},
};
use crate::{
    message::Audience,
    write::{
        RankBy, Table,
        markdown::{markdown_code, markdown_text},
    },
};

const UNSAFE_IN_LINK: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

impl Report {
    /// The Markdown for the opening snapshot, and the names and contents of the files that it
    /// links to. The names start with `stem`, and the files belong in the same folder.
    pub fn markdown(&self, stem: &str) -> (String, Vec<(String, Vec<u8>)>) {
        let mut files = vec![];
        let mut attach = |ending: &str, content: Vec<u8>| {
            let name = format!("{stem}{ending}");
            let link = utf8_percent_encode(&name, UNSAFE_IN_LINK).to_string();
            files.push((name, content));
            link
        };
        let mut blocks = vec![format!("# {}", markdown_text(&self.title))];
        let (course, opening) = (&self.courses[0], self.explanation().stacks());
        blocks
            .extend(self.preface(opening, &self.warnings).iter().map(|words| markdown_text(words)));
        let mut growth = self.growth.as_ref().map(|(picture, table)| {
            let link = attach("-growth.svg", picture.static_svg().into());
            format!("{}\n\n![Growth]({link})", table.markdown().trim_end())
        });
        if let Some(change) = growth.take_if(|_| self.is_diff) {
            blocks.push(format!("## What changed\n\n{change}\n\n## The later profile"));
        }
        blocks.push(self.explanation().markdown_holders(LEADING_HOLDERS, Audience::Reader));
        blocks.push("## The run".to_owned());

        let command = (!opening.about.command.is_empty())
            .then(|| format!("- Command: {}\n", markdown_code(&opening.about.command)));
        let figures = match self.is_diff {
            true => vec![("Before", course.trees[0].title()), ("After", course.trees[1].title())],
            false => figures(course, opening),
        };
        let figures =
            figures.iter().map(|(name, value)| format!("- {name}: {}\n", markdown_text(value)));
        blocks.push(command.into_iter().chain(figures).collect());
        blocks.push(format!(
            "[Speedscope file]({}) ({})",
            attach(".speedscope.json", self.downloads[0].file.clone()),
            self.downloads[0].holds.words()
        ));
        if !self.warnings.is_empty() {
            blocks.push("## Warnings".to_owned());
            blocks.push(
                self.warnings
                    .iter()
                    .map(|warning| {
                        format!("- {}\n", markdown_text(&warning.words(Audience::Reader)))
                    })
                    .collect(),
            );
        }
        if let Some(timeline) = &self.timeline {
            blocks.push(format!(
                "## Over time\n\n![Timeline]({})",
                attach("-timeline.svg", timeline.static_svg().into())
            ));
        }

        blocks.push(format!(
            "## Who holds it\n\n![Flame graph]({})",
            attach("-flame.svg", self.flame_graph.static_svg().into())
        ));
        blocks.push(Table::top_by(opening, RankBy::Holder, TABLE_ROWS).markdown_body());
        if let Some(growth) = growth {
            blocks.push(format!("## What grew from the first tree to the peak\n\n{growth}"));
        }
        let blocks: Vec<&str> = blocks.iter().map(|block| block.trim_end()).collect();
        (blocks.join("\n\n") + "\n", files)
    }
}
