// The stacks that share a path of steps, whichever snapshot has them. Each group is found once.

import { UNKNOWN } from "./data.js";
import { withoutHidden } from "./figures.js";
import { stepsOf } from "./folds.js";

/**
 * @typedef {import("./data.js").Stack & { index: number, steps: import("./folds.js").Step[] }} Walk
 * @typedef {object} Group
 * @property {number} id
 * @property {number} key That of the path's last step. The root has none that matters.
 * @property {number} depth
 * @property {number} owner The most notable that the step has in any stack.
 * @property {Walk[]} walks
 * @property {number[]} stacks The places of the same stacks, which are quicker to add up by.
 * @property {Walk[]} held Those that are held at the step.
 * @property {Group[] | null} next Null until they are asked for.
 */

let groupCount = 0;

/** @type {(key: number, depth: number) => Group} */
const newGroup = (key, depth) => ({ id: groupCount++, key, depth, owner: UNKNOWN, walks: [], stacks: [], held: [], next: null });

let known = { folding: "", root: newGroup(0, 0) };

/** @type {(data: import("./data.js").Data, state: import("./state.js").State) => Group} */
export function rootGroup(data, state) {
    const folding = JSON.stringify([state.allFrames, state.opened, state.reversed, state.hidden]);
    if (known.folding === folding) return known.root;
    const walks = data.stacks.map((stack, index) => {
        const shown = withoutHidden(data, state, stack);
        return { ...shown, index, steps: stepsOf(data, shown, state) };
    });
    known = { folding, root: { ...newGroup(0, 0), walks, stacks: [...walks.keys()] } };
    return known.root;
}

/** @type {(group: Group) => Group[]} */
export function nextGroups(group) {
    if (group.next) return group.next;
    /** @type {Map<number, Group>} */
    const byKey = new Map();
    for (const walk of group.walks) {
        if (walk.steps.length <= group.depth) continue;
        const { key, owner, holds } = walk.steps[group.depth];
        const next = byKey.get(key) ?? newGroup(key, group.depth + 1);
        if (next.walks.length === 0) byKey.set(key, next);
        next.owner = Math.min(next.owner, owner);
        next.walks.push(walk);
        next.stacks.push(walk.index);
        if (holds) next.held.push(walk);
    }
    return (group.next = [...byKey.values()]);
}
