// Merging stacks into boxes and placing those. It draws nothing.

import { addSizes, noSizes } from "./figures.js";
import { stepsOf } from "./folds.js";

/**
 * @typedef {import("./figures.js").Row} Row
 * @typedef {{ row: Row, steps: import("./folds.js").Step[] }} Walk
 * @typedef {object} Box
 * @property {number} key A step's. The root has none that matters.
 * @property {Box | null} parent
 * @property {Box[]} children From left to right.
 * @property {number} depth
 * @property {Walk[]} walks The stacks through it.
 * @property {import("./figures.js").Sizes} sizes
 * @property {number} weight Its width in the profile's unit: each stack counts as its larger side.
 * @property {number} left From 0 to 1, as is `width`.
 * @property {number} width
 */

export const MOST_ROWS = 250;
const MOST_BOXES = 1500;

/**
 * Each stack's steps, which are the same in every snapshot.
 * @type {{ folding: string, steps: WeakMap<number[], Walk["steps"]> }}
 */
let known = { folding: "", steps: new WeakMap() };

/** @type {(key: number, parent: Box | null) => Box} */
const newBox = (key, parent) => ({ key, parent, children: [], depth: parent ? parent.depth + 1 : 0, walks: [], sizes: noSizes(), weight: 0, left: 0, width: 1 });

/** @type {(box: Box, walk: Walk) => void} */
function addWalk(box, walk) {
    box.walks.push(walk);
    addSizes(box.sizes, walk.row);
    box.weight += Math.max(walk.row.before, walk.row.after);
}

/** @type {(box: Box) => Box[]} */
function childrenOf(box) {
    /** @type {Map<number, Box>} */
    const children = new Map();
    for (const walk of box.walks) {
        const key = walk.steps[box.depth]?.key;
        if (key === undefined) continue;
        if (!children.has(key)) children.set(key, newBox(key, box));
        addWalk(/** @type {Box} */ (children.get(key)), walk);
    }
    return [...children.values()].sort((a, b) => b.weight - a.weight || a.key - b.key);
}

/** @type {(box: Box) => number[]} */
export const pathTo = (box) => (box.parent ? [...pathTo(box.parent), box.key] : []);

/**
 * The boxes that are at least `least` wide, parents first, and the one that fills the width.
 * @type {(view: import("./figures.js").View, least: number) => { boxes: Box[], zoomed: Box }}
 */
export function layOut({ data, state, rows }, least) {
    let zoomed = newBox(0, null);
    const folding = JSON.stringify([state.allFrames, state.opened, state.reversed]);
    if (known.folding !== folding) known = { folding, steps: new WeakMap() };
    for (const row of rows) {
        const steps = known.steps.get(row.sites) ?? stepsOf(data, row, state);
        known.steps.set(row.sites, steps);
        addWalk(zoomed, { row, steps });
    }
    const boxes = [zoomed];
    // Another snapshot may have only the start of the path.
    for (const key of state.zoom) {
        const next = childrenOf(zoomed).find((child) => child.key === key);
        if (!next) break;
        zoomed.children = [next];
        boxes.push((zoomed = next));
    }
    for (let at = boxes.length - 1; at < boxes.length; at++) {
        const box = boxes[at];
        // With many boxes, only those that can have a label are added.
        const narrowest = boxes.length > MOST_BOXES ? least * 12 : least;
        let left = box.left;
        for (const child of box.depth - zoomed.depth < MOST_ROWS ? childrenOf(box) : []) {
            [child.left, child.width] = [left, child.weight / zoomed.weight];
            if (child.width < narrowest) break;
            left += child.width;
            box.children.push(child);
            boxes.push(child);
        }
    }
    return { boxes, zoomed };
}
