//! A finished picture.

use super::{
    flame::{self, Graph},
    page::{Page, Use},
    style::Style,
    timeline,
};
use crate::{Diff, Profile, Result, Stacks, analysis::History};

/// A flame graph or a timeline. Every form of it shows the same thing.
#[derive(Clone, Debug)]
pub struct Picture {
    pub(super) page: Page,
    pub(super) graph: Option<Graph>,
}

impl Picture {
    /// A flame graph, coloured by whose code each frame is.
    pub fn flame_graph(stacks: &Stacks, style: &Style) -> Result<Self> {
        style.validate()?;
        flame::draw_stacks(stacks, style, flame::FILE_BUDGET).map(Self::with_graph)
    }

    /// A flame graph of both sides at once, coloured by the change in each box's total. A stack
    /// is as wide as it was on its larger side, so one that vanished stays visible.
    pub fn diff(diff: &Diff, style: &Style) -> Result<Self> {
        flame::draw_diff(diff, style).map(Self::with_graph)
    }

    /// The heap, overhead and stacks over time. `trees`, which may be empty, are the profile's
    /// stacks from one call of [`Transform::apply_all`](crate::Transform::apply_all); they split
    /// the heap by function.
    pub fn timeline(profile: &Profile, trees: &[Stacks], style: &Style) -> Result<Self> {
        let history = History::new(profile, trees)?;
        Ok(Self { page: timeline::draw(&history, style)?, graph: None })
    }

    pub(super) fn with_graph((page, graph): (Page, Graph)) -> Self {
        Self { page, graph: Some(graph) }
    }

    /// SVG for a browser. A flame graph zooms on a click, and has a search.
    pub fn svg(&self) -> String {
        self.render(Use::Interactive)
    }

    /// SVG without script or outside references, for `<img>`, Markdown and editors.
    pub fn static_svg(&self) -> String {
        self.render(Use::Static)
    }

    pub(super) fn render(&self, purpose: Use) -> String {
        let mut svg = self.page.start_svg(purpose, self.graph.is_some());
        if let Some(graph) = &self.graph {
            graph.render(&self.page, purpose, &mut svg);
        }
        svg + "</svg>\n"
    }
}
