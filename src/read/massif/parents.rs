//! Finding each node's parent, from whichever clues have survived.
//!
//! A raw file gives the shape twice, as child counts and as indentation. A report gives it as
//! indentation, and again through its bars and sums (see `bars`).

use super::{
    bars,
    indentation::{by_indentation, has_bars_after},
    line::Dialect,
    node::{Break, Node},
    nodes::Nodes,
    shape::{Doubt, Shape},
    text::TreeText,
};
use crate::Result;

pub(super) fn find(nodes: &Nodes, text: &TreeText) -> Result<Shape> {
    match text.dialect {
        Dialect::Raw => of_raw(&nodes.list, nodes.has_tabs, text),
        Dialect::Report => {
            let mut shape = of_report(nodes, text)?;
            if text.was_flattened && shape.count_short(&nodes.list, text.has_root) != Some(0) {
                shape.doubt.get_or_insert((0, Doubt::Guessed));
            }
            // A root can be short by itself, of bytes with no stack, and so can a frame. Not both.
            let short = |root_is_known| shape.count_short(&nodes.list, root_is_known).unwrap_or(0);
            if text.has_root && shape.doubt.is_none() && (1..short(true)).contains(&short(false)) {
                shape.doubt = Some((nodes.list.len() - 1, Doubt::LinesLost));
            }
            Ok(shape)
        }
    }
}

fn of_raw(nodes: &[Node], has_tabs: bool, text: &TreeText) -> Result<Shape> {
    let counted = by_counts(nodes, text)?;
    let base = nodes.get(1).map_or(0, |first| usize::from(first.indent));
    let mut placed = nodes.iter().zip(&counted.depths).skip(1);
    if counted.doubt.is_none()
        && placed.all(|(node, &depth)| usize::from(node.indent) + 1 == base + usize::from(depth))
    {
        return Ok(counted);
    }
    let steps =
        nodes.windows(2).skip(1).filter_map(|pair| pair[1].indent.checked_sub(pair[0].indent));
    let Some(step) = steps.filter(|&step| step > 0).min() else {
        return of_flat_raw(nodes, text, counted);
    };
    let mut indented = by_indentation(nodes, text, step, false)?;
    if indented.is_exact(nodes) != Some(true) || counted.doubt.is_none() {
        let shows_ends = !text.loose_counts && !text.may_gain_margin && !has_tabs;
        indented = by_indentation(nodes, text, step, shows_ends)?;
    }
    // Losing a line with one child leaves every count right; only a jump to the right shows it.
    if !has_tabs && !indented.orphans.is_empty() && indented.is_exact(nodes).is_some() {
        return Ok(indented);
    }
    if counted.doubt.is_none() && !text.loose_counts && counted.is_exact(nodes) == Some(true) {
        return Ok(counted);
    }
    let disagreement = counted.depths.iter().zip(&indented.depths).position(|(a, b)| a != b);
    let is_sound = indented.orphans.is_empty() && indented.is_exact(nodes).is_some();
    // A tree that is only cut short still has the right counts up to the cut.
    let counts_hold =
        !matches!(counted.doubt, Some((_, Doubt::WrongCount))) && counted.orphans.is_empty();
    if disagreement.is_none()
        || (counts_hold && !is_sound && text.has_root && counted.is_exact(nodes).is_some())
    {
        return Ok(counted);
    }
    indented.doubt =
        disagreement.filter(|_| !text.loose_counts).map(|node| (node, Doubt::WrongCount));
    Ok(indented)
}

/// Either the indentation is gone, or `grep` has left only the allocation sites. An only child has
/// all its parent's bytes, so a node with other bytes after `n1` shows which.
fn of_flat_raw(nodes: &[Node], text: &TreeText, counted: Shape) -> Result<Shape> {
    let sites = &nodes[1..];
    let is_list = (counted.doubt.is_some() || !text.has_root)
        && sites.windows(2).all(|pair| pair[0].indent == pair[1].indent)
        && sites.windows(2).any(|pair| pair[0].count == 1 && pair[0].bytes != pair[1].bytes);
    if !is_list || text.loose_counts {
        return Ok(counted);
    }
    let mut list = Shape::with_root(nodes);
    sites.iter().try_for_each(|site| list.push(1, site, text))?;
    list.doubt = Some((1, Doubt::Guessed));
    Ok(if list.is_exact(nodes).is_some() { list } else { counted })
}

fn by_counts(nodes: &[Node], text: &TreeText) -> Result<Shape> {
    struct Open {
        node: usize,
        children: u32,
        left: u64,
    }
    let mut shape = Shape::with_root(nodes);
    let mut open = vec![Open { node: 0, children: nodes[0].count, left: nodes[0].bytes }];
    let counts_hold = text.loose_counts || count_unwritten(nodes) == 0;
    let mut trusted = !text.loose_counts;
    for (index, node) in nodes.iter().enumerate().skip(1) {
        let after_gap =
            node.before == Break::Ellipsis || (node.before != Break::None && !counts_hold);
        trusted &= !after_gap;
        let is_full = |top: &Open| top.children == 0 || (!trusted && top.left < node.bytes);
        while open.len() > 1 && open.pop_if(|top| is_full(top)).is_some() {}
        if after_gap && node.before != Break::Fenced {
            shape.orphans.push(index);
        }
        shape.push(open.len(), node, text)?;
        if let Some(parent) = open.last_mut() {
            if parent.children == 0 {
                shape.doubt.get_or_insert((index, Doubt::WrongCount));
            }
            parent.children = parent.children.saturating_sub(1);
            parent.left = parent.left.saturating_sub(node.bytes);
        }
        open.push(Open { node: index, children: node.count, left: node.bytes });
    }
    if !counts_hold && text.has_root {
        let unfinished = open.iter().rfind(|node| node.children > 0).map_or(0, |open| open.node);
        shape.doubt.get_or_insert((unfinished, Doubt::Unfinished));
    }
    Ok(shape)
}

/// How many more nodes the child counts announce than there are.
fn count_unwritten(nodes: &[Node]) -> i64 {
    nodes.iter().map(|node| i64::from(node.count) - 1).sum::<i64>() + 1
}

fn of_report(all: &Nodes, text: &TreeText) -> Result<Shape> {
    let nodes = all.list.as_slice();
    let has_separators = nodes.iter().any(has_bars_after);
    let base = nodes[1..].iter().map(|node| node.indent).min().unwrap_or(0);
    let follows = |pair: &[Node]| {
        let step = i32::from(pair[1].indent) - i32::from(pair[0].indent);
        match has_bars_after(&pair[0]) {
            _ if pair[1].before != Break::None => true,
            true => step <= 0,
            false => step == 2 || (step <= 0 && !has_separators),
        }
    };
    let is_even = nodes[1..].iter().all(|node| (node.indent - base).is_multiple_of(2));
    let is_regular = nodes[1..].windows(2).all(follows)
        && is_even
        && nodes.get(1).is_none_or(|first| {
            first.indent == base || first.before != Break::None || !text.has_root
        });
    if is_regular {
        let shape = by_indentation(nodes, text, 2, has_separators)?;
        // Without separators, a collapsed child can pass for a sibling; exact sums rule that out.
        let descends =
            |pair: &[Node]| pair[1].indent > pair[0].indent || pair[1].before != Break::None;
        if has_separators
            || nodes[1..].windows(2).all(descends)
            || shape.is_exact(nodes) == Some(true)
        {
            return Ok(shape);
        }
    }
    let by_bars = bars::find(nodes, text, has_separators);
    if !is_even
        || all.has_tabs
        || (text.was_flattened && nodes[1..].iter().any(|node| node.count > 0))
    {
        return by_bars;
    }
    choose(all, text, by_indentation(nodes, text, 2, has_separators)?, by_bars)
}

/// The indentation and the other clues disagree: either blanks were lost, or lines were deleted.
/// Massif's children add up to their parent, so the reading that leaves fewer short is the likelier.
fn choose(
    all: &Nodes,
    text: &TreeText,
    mut indented: Shape,
    by_bars: Result<Shape>,
) -> Result<Shape> {
    let nodes = all.list.as_slice();
    let sites = nodes.iter().zip(&indented.depths).filter(|(_, depth)| **depth == 1);
    let in_sites: f64 = sites.map(|(node, _)| node.bytes as f64).sum();
    let fits = text.implied_total.as_ref().is_none_or(|total| in_sites <= *total.end());
    let Some(short) = indented.count_short(nodes, text.has_root).filter(|_| fits) else {
        return by_bars;
    };
    // Lost blanks never move a line to the right.
    let (Ok(mut by_bars), true) = (by_bars, indented.orphans.is_empty()) else {
        return Ok(indented);
    };
    let Some(first) = indented.depths.iter().zip(&by_bars.depths).position(|(a, b)| a != b) else {
        return Ok(if short == 0 { indented } else { by_bars });
    };
    let short_by_bars = by_bars.count_short(nodes, text.has_root).unwrap_or(usize::MAX);
    let margin = |node: &Node| i64::from(node.indent) - 2 * i64::from(node.count);
    let has_blanks = nodes[1..].iter().any(|node| margin(node) != margin(&nodes[1]));
    let is_entry = |node: &Node| all.labels.is_entry_point(node.label);
    let doubt = Some((first, Doubt::Guessed));
    if short < short_by_bars
        || (short == short_by_bars && (has_blanks || !nodes[first..].iter().any(is_entry)))
    {
        indented.doubt = doubt.filter(|_| short == short_by_bars || (short > 0 && !has_blanks));
        return Ok(indented);
    }
    if short_by_bars > 0 {
        by_bars.doubt = by_bars.doubt.or(doubt);
    }
    Ok(by_bars)
}
