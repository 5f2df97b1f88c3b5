// Folding the runs of a stack's frames that say little.

import { LIBRARY, PROGRAM, RUNTIME, UNKNOWN } from "./data.js";

/**
 * @typedef {import("./data.js").Data} Data
 * @typedef {import("./data.js").Stack} Stack
 * @typedef {object} Step One box of a stack, over its sites `from` up to `to`.
 * @property {number} key A frame's name, or the complement of a fold's outermost name.
 * @property {number} from
 * @property {number} to
 * @property {number} owner The most notable among its frames. A wrapper counts as the runtime's.
 * @property {number} library That of its first frame in one, or 0.
 * @property {boolean} holds Whether the stack is held there.
 */

const SHORTEST_FOLD = 3;
/** Of a long run, so many frames are kept at its start and at its end. */
const [KEPT_OUTER, KEPT_INNER] = [3, 8];

/**
 * For each frame, whether it may be folded. A holder, a marker and the call that the program makes never are.
 * @type {(data: Data, stack: Stack, held: number) => boolean[]}
 */
function foldable(data, { sites }, held) {
    const owners = sites.map((site) => data.sites[site].owner);
    const firstOfKind = owners.indexOf(owners[held]);
    const isRepeat = (/** @type {number} */ at) => at > 0 && data.sites[sites[at]].name === data.sites[sites[at - 1]].name;
    return owners.map((owner, at) => {
        if (at === held || owner > RUNTIME) return false;
        if (at > held) return at > held + 1 && (owner !== LIBRARY || at > held + KEPT_INNER);
        if (owner !== PROGRAM && owners[held] === PROGRAM) return true;
        return owner === RUNTIME || isRepeat(at) || (at >= firstOfKind + KEPT_OUTER && at < held - KEPT_INNER);
    });
}

/** @type {(data: Data, stack: Stack, key: number, from: number, to: number) => Step} */
function stepOver(data, { sites, heldAt }, key, from, to) {
    const step = { key, from, to, owner: UNKNOWN, library: 0, holds: false };
    for (let at = from; at < to; at++) {
        const { owner, isWrapper, library } = data.sites[sites[at]];
        step.owner = Math.min(step.owner, isWrapper && sites[at] !== heldAt ? RUNTIME : owner);
        step.holds ||= sites[at] === heldAt;
        if (owner === LIBRARY) step.library ||= library;
    }
    return step;
}

/** @type {(data: Data, stack: Stack, state: import("./state.js").State) => Step[]} */
export function stepsOf(data, stack, { allFrames, opened, reversed }) {
    const nameAt = (/** @type {number} */ at) => data.sites[stack.sites[at]].name;
    const held = stack.sites.lastIndexOf(stack.heldAt);
    const mayFold = allFrames ? [] : foldable(data, stack, held < 0 ? stack.sites.length - 1 : held);
    const steps = [];
    for (let from = 0; from < stack.sites.length; ) {
        let to = from + 1;
        while (mayFold[from] && mayFold[to]) to++;
        if (to - from >= SHORTEST_FOLD && !opened.includes(nameAt(from))) steps.push(stepOver(data, stack, ~nameAt(from), from, to));
        else for (let at = from; at < to; at++) steps.push(stepOver(data, stack, nameAt(at), at, at + 1));
        from = to;
    }
    return reversed ? steps.reverse() : steps;
}
