// The stacks that share a box, whichever snapshot has them. Each group is found once.

import { RUNTIME, UNKNOWN, heldPosition, largestWeights } from "./data.js";
import { withoutHidden } from "./figures.js";
import { byNextName, extendFold, keepsNextFrame, votesOf } from "./folds.js";

/**
 * @typedef {import("./figures.js").View} View
 * @typedef {import("./folds.js").Pass} Pass
 * @typedef {object} Group
 * @property {number} id
 * @property {number} key A frame's name, or the complement of a fold's first name. The root has none that matters.
 * @property {number} depth
 * @property {number} owner The most notable among its frames. A wrapper counts as the runtime's.
 * @property {boolean} isOpened Whether it is part of a fold that the reader has opened.
 * @property {Pass[]} passes
 * @property {number[]} stacks The places of the same stacks, which are quicker to add up by.
 * @property {import("./folds.js").Walk[]} held Those that are held in it.
 * @property {Group[] | null} next Null until they are asked for.
 */

const SHORTEST_FOLD = 3;

let groupCount = 0;
/** @type {{ folding: string, root: Group } | undefined} */
let known;

/** @type {(view: View, key: number, depth: number, passes: Pass[], isOpened: boolean) => Group} */
function newGroup({ data }, key, depth, passes, isOpened) {
    /** @type {Group} */
    const group = { id: groupCount++, key, depth, owner: UNKNOWN, isOpened, passes, stacks: [], held: [], next: null };
    for (const { walk, from, to } of passes) {
        group.stacks.push(walk.index);
        for (let at = from; at < to; at++) {
            const [{ owner, isWrapper }, holds] = [data.sites[walk.sites[at]], at === walk.held];
            group.owner = Math.min(group.owner, isWrapper && !holds ? RUNTIME : owner);
            if (holds) group.held.push(walk);
        }
    }
    return group;
}

/** @type {(view: View) => Group} */
export function rootGroup(view) {
    const { data, state, metric } = view;
    const folding = JSON.stringify([state.metric, state.allFrames, state.opened, state.reversed, state.hidden]);
    if (known?.folding === folding) return known.root;
    const fromRoot = (/** @type {number[]} */ list) => (state.reversed ? [...list].reverse() : list);
    const passes = [...largestWeights(data, metric)].flatMap((weight, index) => {
        if (weight === 0) return [];
        const stack = withoutHidden(data, state, data.stacks[index]);
        const [sites, votes] = [stack.sites, votesOf(data, stack)].map(fromRoot);
        const held = state.reversed ? sites.length - 1 - heldPosition(stack) : heldPosition(stack);
        return { walk: { index, holder: stack.holder, held, weight, sites, votes }, from: 0, to: 0 };
    });
    known = { folding, root: newGroup(view, 0, 0, passes, false) };
    return known.root;
}

/** @type {(view: View, parent: Group, name: number, passes: Pass[]) => Group} */
function groupAt(view, parent, name, passes) {
    const mayFold = !view.state.allFrames && !keepsNextFrame(passes);
    const isOpened = mayFold && (parent.isOpened || view.state.opened.includes(name));
    if (mayFold && !isOpened) {
        extendFold(view.data, passes);
        if (passes.some(({ from, to }) => to - from >= SHORTEST_FOLD)) return newGroup(view, ~name, parent.depth + 1, passes, false);
    }
    for (const pass of passes) pass.to = pass.from + 1;
    return newGroup(view, name, parent.depth + 1, passes, isOpened);
}

/** @type {(view: View, group: Group) => Group[]} */
export function nextGroups(view, group) {
    if (group.next) return group.next;
    const parts = byNextName(view.data, group.passes.map(({ walk, to }) => ({ walk, from: to, to })));
    return (group.next = [...parts].map(([name, passes]) => groupAt(view, group, name, passes)));
}
