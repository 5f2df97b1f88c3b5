// Weighing groups of stacks as boxes, and placing those. It draws nothing.

import { nextGroups, rootGroup } from "./groups.js";

/**
 * @typedef {import("./figures.js").View} View
 * @typedef {import("./groups.js").Group} Group
 * @typedef {object} Box
 * @property {Group} group
 * @property {Box | null} parent
 * @property {Box[]} children From left to right.
 * @property {import("./figures.js").Sizes} sizes
 * @property {number} weight Its width in the profile's unit: each stack counts as its larger side.
 * @property {number} left From 0 to 1, as is `width`.
 * @property {number} width
 */

export const MOST_ROWS = 250;
const MOST_BOXES = 1500;

/** @type {(view: View, group: Group, parent: Box | null) => Box} */
function boxOf({ earlier, later }, group, parent) {
    // Most boxes have all their parent's stacks.
    if (parent?.group.stacks.length === group.stacks.length) return { ...parent, group, parent, children: [] };
    let [before, after, weight] = [0, 0, 0];
    for (const stack of group.stacks) {
        before += earlier[stack];
        after += later[stack];
        weight += Math.max(earlier[stack], later[stack]);
    }
    return { group, parent, children: [], sizes: { before, after }, weight, left: 0, width: 1 };
}

/** @type {(view: View, box: Box) => Box[]} */
function childrenOf(view, box) {
    const children = nextGroups(box.group).map((group) => boxOf(view, group, box));
    return children.filter(({ weight }) => weight > 0).sort((a, b) => b.weight - a.weight || a.group.key - b.group.key);
}

/** @type {(box: Box) => number[]} */
export const pathTo = (box) => (box.parent ? [...pathTo(box.parent), box.group.key] : []);

/**
 * The boxes that are at least `least` wide, parents first, and the one that fills the width.
 * @type {(view: View, least: number) => { boxes: Box[], zoomed: Box }}
 */
export function layOut(view, least) {
    let zoomed = boxOf(view, rootGroup(view), null);
    const boxes = [zoomed];
    // Another snapshot may have only the start of the path.
    for (const key of view.state.zoom) {
        const next = childrenOf(view, zoomed).find((child) => child.group.key === key);
        if (!next) break;
        zoomed.children = [next];
        boxes.push((zoomed = next));
    }
    for (let at = boxes.length - 1; at < boxes.length; at++) {
        const box = boxes[at];
        // With many boxes, only those that can have a label are added.
        const narrowest = boxes.length > MOST_BOXES ? least * 12 : least;
        let left = box.left;
        for (const child of box.group.depth - zoomed.group.depth < MOST_ROWS ? childrenOf(view, box) : []) {
            [child.left, child.width] = [left, child.weight / zoomed.weight];
            if (child.width < narrowest) break;
            left += child.width;
            box.children.push(child);
            boxes.push(child);
        }
    }
    return { boxes, zoomed };
}
