// The stacks in view, and their sums by function and by holder.

import { discountCrossings } from "./crossings.js";
import { firstOnLine, weightsAt } from "./data.js";
import { testFor } from "./subjects.js";

/**
 * @typedef {import("./data.js").Data} Data
 * @typedef {import("./data.js").Stack} Stack
 * @typedef {import("./state.js").State} State
 * @typedef {{ before: number, after: number }} Sizes Without a comparison, `before` is 0.
 * @typedef {Stack & Sizes} Row
 * @typedef {object} View
 * @property {Data} data
 * @property {State} state
 * @property {import("./data.js").Metric} metric
 * @property {boolean} compares
 * @property {(stack: Stack) => boolean} isInFocus
 * @property {Row[]} allRows The stacks that have weight, without hidden frames.
 * @property {Row[]} rows Those in focus.
 * @property {Float64Array} earlier The same sizes, for every stack.
 * @property {Float64Array} later
 * @property {Sizes} total Of those.
 * @property {Sizes} whole Of all stacks. Every share on the page is of this.
 * @property {Sizes} below In a comparison, of all stacks whose callers are below the threshold.
 * @property {Map<number, Sizes>} recorded In a comparison, each holder's sizes before the threshold was allowed for.
 * @property {[number, Sizes][]} leaders The first holders of all stacks, ranked, which the page names and colours.
 */

const LEADERS = 3;

/** @type {() => Sizes} */
export const noSizes = () => ({ before: 0, after: 0 });

/** @type {(sum: Sizes, more: Sizes) => void} */
export function addSizes(sum, more) {
    sum.before += more.before;
    sum.after += more.after;
}

/** @type {<K>(sums: Map<K, Sizes>, key: K, more: Sizes) => void} */
export function addUnder(sums, key, more) {
    const sum = sums.get(key);
    if (sum) addSizes(sum, more);
    else sums.set(key, { before: more.before, after: more.after });
}

/** @type {(sizes: Sizes) => number} */
export const changeOf = ({ before, after }) => Math.abs(after - before);

/**
 * The largest size or change first, and none that is zero.
 * @type {(sums: Map<number, Sizes>) => [number, Sizes][]}
 */
export function ranked(sums) {
    return [...sums].filter(([, sizes]) => changeOf(sizes) > 0).sort(([a, ofA], [b, ofB]) => changeOf(ofB) - changeOf(ofA) || a - b);
}

/**
 * The same, and then those that are the same on both sides, largest first.
 * @type {<K>(sums: Map<K, Sizes>) => [K, Sizes][]}
 */
export const rankedWithUnchanged = (sums) => [...sums].sort(([, a], [, b]) => changeOf(b) - changeOf(a) || b.after - a.after);

/** @type {(data: Data, state: State, stack: Stack) => Stack} */
export function withoutHidden(data, { hidden }, stack) {
    if (hidden.length === 0) return stack;
    const sites = stack.sites.filter((site) => !hidden.includes(data.sites[site].name));
    // The first site stands for frames that are left out.
    return { ...stack, sites: sites.length > 0 ? sites : [0] };
}

/**
 * As in a diff's picture, a marker gets no number, nor does a holder that changed a hundredth as much as the first.
 * @type {(data: Data, holders: Map<number, Sizes>) => [number, Sizes][]}
 */
function changedMost(data, holders) {
    const first = ranked(holders).filter(([holder]) => !data.holders[holder].isMarker).slice(0, LEADERS);
    return first.filter(([, sizes]) => changeOf(sizes) >= Math.floor(changeOf(first[0][1]) / 100));
}

/** @type {(data: Data, state: State) => View} */
export function viewOf(data, state) {
    const metric = data.metrics[state.metric];
    const compares = state.base >= 0 && state.base !== state.snapshot;
    const [earlier, later] = [weightsAt(data, metric, compares ? state.base : -1), weightsAt(data, metric, state.snapshot)];
    const [focused, ignored] = [state.focused, state.ignored].map((subjects) => subjects.map((subject) => testFor(data, subject, compares)));
    const isInFocus = (/** @type {Stack} */ stack) => focused.every((has) => has(stack)) && !ignored.some((has) => has(stack));
    const recorded = new Map();
    if (compares) {
        data.stacks.forEach(({ holder }, index) => addUnder(recorded, holder, { before: earlier[index], after: later[index] }));
        const thresholds = [state.base, state.snapshot].map((position) => metric.snapshots[position].threshold);
        discountCrossings(data, [earlier, later], thresholds, (stack) => isInFocus(data.stacks[stack]));
    }
    const [total, whole, below, holders] = [noSizes(), noSizes(), noSizes(), new Map()];
    /** @type {Row[][]} */
    const [allRows, rows] = [[], []];
    data.stacks.forEach((stack, index) => {
        if (earlier[index] === 0 && later[index] === 0) return;
        const { node, sites, holder, heldAt, caller, via, paths } = withoutHidden(data, state, stack);
        const row = { node, sites, holder, heldAt, caller, via, paths, before: earlier[index], after: later[index] };
        allRows.push(row);
        addSizes(whole, row);
        addUnder(holders, holder, row);
        if (compares && data.sites[stack.sites[0]].name === data.belowThreshold) addSizes(below, row);
        if (isInFocus(stack)) {
            addSizes(total, row);
            rows.push(row);
        } else {
            earlier[index] = later[index] = 0;
        }
    });
    const numbered = metric.snapshots[state.snapshot].leaders;
    const leaders = compares ? changedMost(data, holders) : numbered.map((holder) => /** @type {[number, Sizes]} */ ([holder, holders.get(holder)]));
    return { data, state, metric, compares, isInFocus, allRows, rows, earlier, later, total, whole, below, recorded, leaders };
}

/**
 * By name. Recursion counts once.
 * @type {(view: View) => { own: Map<number, Sizes>, total: Map<number, Sizes> }}
 */
export function byFunction({ data, rows }) {
    const [own, total, lastRow] = [new Map(), new Map(), new Int32Array(data.names.length).fill(-1)];
    rows.forEach((row, index) => {
        addUnder(own, data.sites[row.sites[row.sites.length - 1]].name, row);
        for (const site of row.sites) {
            const name = data.sites[site].name;
            if (lastRow[name] !== index) addUnder(total, name, row);
            lastRow[name] = index;
        }
    });
    return { own, total };
}

/**
 * A site on the line at which each holder holds or changed the most. Of equals it is the first line, as in `why`.
 * @type {(data: Data, rows: Row[]) => Map<number, number>}
 */
export function heaviestSites(data, rows) {
    const onLine = firstOnLine(data);
    /** @type {Map<number, Map<number, Sizes>>} */
    const byHolder = new Map();
    for (const row of rows) {
        const sites = byHolder.get(row.holder) ?? new Map();
        addUnder(sites, onLine(row.heldAt), row);
        byHolder.set(row.holder, sites);
    }
    /** @type {(a: [number, Sizes], b: [number, Sizes]) => number} */
    const heaviestFirst = ([a, ofA], [b, ofB]) => {
        const [fileA, fileB] = [a, b].map((site) => data.texts[data.sites[site].file]);
        return changeOf(ofB) - changeOf(ofA) || (fileA === fileB ? data.sites[a].line - data.sites[b].line : fileA < fileB ? -1 : 1);
    };
    return new Map([...byHolder].map(([holder, sites]) => [holder, [...sites].sort(heaviestFirst)[0][0]]));
}
