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
    /// A flame graph of the [outline](Stacks::outline), unless the style asks for every frame. The
    /// largest holders are numbered, and the other boxes are coloured by whose code they are.
    pub fn flame_graph(stacks: &Stacks, style: &Style) -> Result<Self> {
        style.validate()?;
        Self::flame_graph_within(stacks, style, flame::FILE_BUDGET)
    }

    /// Without a minimum width in the style, the SVG is kept within about `budget` bytes.
    pub(super) fn flame_graph_within(
        stacks: &Stacks,
        style: &Style,
        budget: usize,
    ) -> Result<Self> {
        match stacks.is_zero() {
            true => Ok(Self::of_zero(stacks.title(), stacks, style)),
            false => flame::draw_stacks(stacks, style, budget).map(Self::with_graph),
        }
    }

    /// A total of 0 has no boxes, so its title is the picture.
    fn of_zero(title: String, stacks: &Stacks, style: &Style) -> Self {
        let (warnings, notes) = flame::caveats(stacks);
        let mut page = Page::new(title, &warnings, style);
        page.add_notes(&[vec!["There is nothing to draw".to_owned()], notes].concat());
        Self { page, graph: None }
    }

    /// A flame graph of both sides at once, coloured by the change in each box's total. A stack
    /// is as wide as it was on its larger side, so one that vanished stays visible.
    pub fn diff(diff: &Diff, style: &Style) -> Result<Self> {
        style.validate()?;
        if diff.before.is_zero() && diff.after.is_zero() {
            return Ok(Self::of_zero(diff.title(), &diff.after, style));
        }
        flame::draw_diff(diff, style).map(Self::with_graph)
    }

    /// The heap, overhead and stacks over time. `trees`, which may be empty, are the profile's
    /// stacks from one call of [`Transform::apply_all`](crate::Transform::apply_all); they split
    /// the heap by holder.
    pub fn timeline(profile: &Profile, trees: &[Stacks], style: &Style) -> Result<Self> {
        let history = History::new(profile, trees)?;
        Ok(Self { page: timeline::draw(&history, style)?, graph: None })
    }

    fn with_graph((page, graph): (Page, Graph)) -> Self {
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
