// Which frames say so little that they are folded.
//
// Each stack votes on its own frames, and all stacks with the same path get the same outcome. So a
// box that is shown has every stack that passes through it.

import { LIBRARY, PROGRAM, RUNTIME, heldPosition } from "./data.js";

/**
 * @typedef {import("./data.js").Data} Data
 * @typedef {{ index: number, holder: number, held: number, weight: number, sites: number[], votes: number[] }} Walk
 *     A stack, from the graph's root. It is held at the site in position `held`, and its weight is the most in any snapshot.
 * @typedef {{ walk: Walk, from: number, to: number }} Pass The sites of one stack that are in one box.
 */

/** Of the holder's callers that have its owner, so many are kept at each end. */
const [KEPT_OUTER, KEPT_INNER] = [3, 8];
/** A frame is kept for a fifth of the weight through it, or if it holds a two-hundredth. */
const [FOLD, KEEP, HOLD] = [0, 5, 200];

/**
 * For each frame, outermost first. A holder, a marker and the call that the program makes are to be kept.
 * @type {(data: Data, stack: import("./data.js").Stack) => number[]}
 */
export function votesOf(data, stack) {
    const [sites, position] = [stack.sites, heldPosition(stack)];
    const held = position >= 0 ? position : sites.length - 1;
    const owners = sites.map((site) => data.sites[site].owner);
    const ofItsKind = [...owners.keys()].filter((at) => at < held && owners[at] === owners[held]);
    const [middleStart, middleEnd] = [ofItsKind[KEPT_OUTER] ?? held, ofItsKind.at(-KEPT_INNER) ?? 0];
    const isRepeat = (/** @type {number} */ at) => at > 0 && data.sites[sites[at]].name === data.sites[sites[at - 1]].name;
    /** @type {(owner: number, at: number) => boolean} */
    const saysLittle = (owner, at) => {
        if (at > held) return at > held + 1 && (owner !== LIBRARY || at > held + KEPT_INNER);
        if (owner !== PROGRAM && owners[held] === PROGRAM) return true;
        return owner === RUNTIME || isRepeat(at) || (at >= middleStart && at < middleEnd);
    };
    return owners.map((owner, at) => (at === held || owner > RUNTIME ? HOLD : saysLittle(owner, at) ? FOLD : KEEP));
}

/**
 * The passes that go on, by the name that comes after each.
 * @type {(data: Data, passes: Pass[]) => Map<number, Pass[]>}
 */
export function byNextName(data, passes) {
    const parts = new Map();
    for (const pass of passes) {
        if (pass.to === pass.walk.sites.length) continue;
        const { name } = data.sites[pass.walk.sites[pass.to]];
        if (parts.has(name)) parts.get(name).push(pass);
        else parts.set(name, [pass]);
    }
    return parts;
}

/** @type {(passes: Pass[]) => boolean} */
export const keepsNextFrame = (passes) => passes.reduce((sum, { walk, to }) => sum + walk.weight * (walk.votes[to] - 1), 0) > 0;

/**
 * Takes each pass on over the frames that are not kept.
 * @type {(data: Data, passes: Pass[]) => void}
 */
export function extendFold(data, passes) {
    const pending = [passes];
    for (let part = pending.pop(); part; part = pending.pop()) {
        for (const same of byNextName(data, part).values()) {
            if (keepsNextFrame(same)) continue;
            for (const pass of same) pass.to++;
            pending.push(same);
        }
    }
}
