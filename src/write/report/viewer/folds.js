// Folding the runs of a stack's frames that say little.

import { LIBRARY, PROGRAM, RUNTIME } from "./data.js";

/**
 * @typedef {import("./data.js").Data} Data
 * @typedef {import("./figures.js").Row} Row
 * @typedef {{ key: number, from: number, to: number }} Step One box of a stack, over its sites `from` up to `to`.
 *     A frame's key is its name, and a fold's is the complement of its outermost name.
 */

const SHORTEST_FOLD = 3;
/** Of a long run, so many frames are kept at its start and at its end. */
const [KEPT_OUTER, KEPT_INNER] = [3, 8];

/**
 * For each frame, whether it may be folded. A holder, a marker and the call that the program makes never are.
 * @type {(data: Data, row: Row, held: number) => boolean[]}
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

/** @type {(data: Data, row: Row, state: import("./state.js").State) => Step[]} */
export function stepsOf(data, row, { allFrames, opened, reversed }) {
    const nameAt = (/** @type {number} */ at) => data.sites[row.sites[at]].name;
    const held = row.sites.lastIndexOf(row.heldAt);
    const mayFold = allFrames ? [] : foldable(data, row, held < 0 ? row.sites.length - 1 : held);
    const steps = [];
    for (let from = 0; from < row.sites.length; ) {
        let to = from + 1;
        while (mayFold[from] && mayFold[to]) to++;
        if (to - from >= SHORTEST_FOLD && !opened.includes(nameAt(from))) steps.push({ key: ~nameAt(from), from, to });
        else for (let at = from; at < to; at++) steps.push({ key: nameAt(at), from: at, to: at + 1 });
        from = to;
    }
    return reversed ? steps.reverse() : steps;
}
