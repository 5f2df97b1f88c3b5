// Keeping Massif's threshold from passing for growth, by the rule that transform/threshold.rs explains.

import { calleeOf } from "./data.js";

/**
 * @typedef {import("./data.js").Data} Data
 * @typedef {object} Side One of two snapshots. Nodes with the same names count as the first of them.
 * @property {number} threshold
 * @property {Float64Array} byLine For each node alone, the weight of it and its callers.
 * @property {Float64Array} totals
 * @property {Float64Array} below The weight of a node's callers that are below the threshold.
 * @property {Map<number, number>} belowStacks A stack that has some of that weight.
 */

/** @type {(data: Data, node: number) => number} */
const nameOf = (data, node) => data.sites[data.nodeSites[node - 1]].name;

/** @type {number[]} */
const firstAlike = [0];

/** @type {(data: Data) => void} */
function findAlike(data) {
    const known = new Map();
    for (let node = firstAlike.length; node <= data.callees.length; node++) {
        const key = firstAlike[calleeOf(data, node)] * data.names.length + nameOf(data, node);
        if (!known.has(key)) known.set(key, node);
        firstAlike.push(known.get(key));
    }
}

/** @type {(data: Data, weights: Float64Array, threshold: number) => Side} */
function sideOf(data, weights, threshold) {
    const [byLine, totals, below] = [0, 1, 2].map(() => new Float64Array(firstAlike.length));
    const belowStacks = new Map();
    data.stacks.forEach(({ node }, stack) => {
        if (weights[stack] === 0) return;
        const isBelow = nameOf(data, node) === data.belowThreshold;
        const known = isBelow ? calleeOf(data, node) : node;
        byLine[known] += weights[stack];
        if (!isBelow) return;
        below[firstAlike[known]] += weights[stack];
        belowStacks.set(firstAlike[known], stack);
    });
    for (let node = firstAlike.length - 1; node > 0; node--) {
        byLine[calleeOf(data, node)] += byLine[node];
        totals[firstAlike[node]] += byLine[node];
    }
    return { threshold, byLine, totals, below, belowStacks };
}

/**
 * For each node that the other side may only lack because of its threshold, the stack that it has instead.
 * @type {(data: Data, shown: Side, hidden: Side) => (number | undefined)[]}
 */
function crossedNodes(data, shown, hidden) {
    const hideable = new Float64Array(firstAlike.length);
    shown.byLine.forEach((weight, node) => (hideable[firstAlike[node]] += Math.min(weight, hidden.threshold)));
    const inner = (/** @type {number} */ node) => firstAlike[calleeOf(data, node)];
    const text = (/** @type {number} */ node) => data.names[nameOf(data, node)].text;
    const candidates = [...firstAlike.keys()].filter((node) => shown.totals[node] > 0 && hidden.totals[node] === 0 && hidden.below[inner(node)] > 0);
    candidates.sort((a, b) => shown.totals[a] - shown.totals[b] || (text(a) < text(b) ? -1 : 1));
    const [unclaimed, instead] = [hidden.below.slice(), Array(firstAlike.length)];
    for (const node of candidates) {
        const [half, room] = [Math.ceil(shown.totals[node] / 2), unclaimed[inner(node)]];
        const hasLeft = room - shown.below[inner(node)];
        if (half > Math.max(Math.min(hidden.threshold, room), Math.min(hasLeft, hideable[node]))) continue;
        unclaimed[inner(node)] -= half;
        instead[node] = hidden.belowStacks.get(inner(node));
    }
    for (let node = 1; node < instead.length; node++) instead[node] = instead[calleeOf(data, node)] ?? instead[firstAlike[node]];
    return instead;
}

/**
 * Moves each stack that only crossed the threshold below it, where both places are shown.
 * @type {(data: Data, weights: Float64Array[], thresholds: number[], isShown: (stack: number) => boolean) => void}
 */
export function discountCrossings(data, weights, thresholds, isShown) {
    if (data.belowThreshold === null || thresholds.every((threshold) => threshold === 0)) return;
    findAlike(data);
    const sides = weights.map((ofSide, side) => sideOf(data, ofSide, thresholds[side]));
    weights.forEach((ofSide, side) => {
        const instead = crossedNodes(data, sides[side], sides[1 - side]);
        ofSide.slice().forEach((weight, stack) => {
            const below = instead[data.stacks[stack].node];
            if (weight === 0 || below === undefined || !isShown(stack) || !isShown(below)) return;
            ofSide[stack] -= weight;
            ofSide[below] += weight;
        });
    });
}
