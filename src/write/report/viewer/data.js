// The packed call tree, as data.rs and series.rs write it, and each snapshot's weights.

/**
 * @typedef {{ id: string, title: string, label: string, time: number | null, threshold: number, finding: string, preface: string[], about: string, leaders: number[], guesses: Record<number, string | undefined>, changes: number[] }} Snapshot
 * @typedef {{ name: string, unit: string, timeUnit: string, points: [number, number, number][], snapshots: Snapshot[], opening: number, speedscope: string | null, speedscopeHolds: "everySnapshot" | "openingSnapshot" | "comparison" }} Metric
 * @typedef {{ text: string, label: string[] }} Name
 * @typedef {{ name: number, file: number, line: number, owner: number, isWrapper: boolean }} Site
 * @typedef {{ text: string, label: string, owner: number, isLine: boolean, sites: number[], ownSite: number }} Part
 * @typedef {{ node: number, sites: number[], holder: number, heldAt: number, caller: number, via: number, paths: number[] }} Stack
 * Its sites are outermost first. `caller` and `via` are the texts of the functions on each side of its holder.
 * @typedef {object} Data
 * @property {string[]} texts
 * @property {Name[]} names
 * @property {Site[]} sites
 * @property {number[]} callees For each node from 1, how many places before it its callee is.
 * @property {number[]} nodeSites
 * @property {Stack[]} stacks
 * @property {Part[]} parts
 * @property {[number, number][]} paths For each path of the outline from 1, the path before its last box, and that box's part.
 * @property {{ name: string, owner: number, isMarker: boolean }[]} holders
 * @property {Metric[]} metrics
 * @property {Record<number, Record<number, string> | undefined>} sources
 * @property {number | null} belowThreshold That marker's name.
 * @property {string} subject
 * @property {number} shortenedShare
 * @property {boolean} isDiff
 * @property {boolean} keepsTitle Whether the title is the user's, and so for every snapshot.
 * @property {boolean} reversed
 * @property {boolean} allFrames
 */

export const [RUNTIME, UNKNOWN] = [2, 5];

/** @type {(data: Data, node: number) => number} */
export const calleeOf = (data, node) => node - data.callees[node - 1];

/**
 * Where the holder is among a stack's sites, or -1 if it is hidden. A site can recur, and all of a
 * module's code without symbols is one site. The innermost is the one that holds.
 * @type {(stack: Stack) => number}
 */
export const heldPosition = ({ sites, heldAt }) => sites.lastIndexOf(heldAt);

/** @type {(packed: string) => Response} */
export function unpacked(packed) {
    const text = atob(packed);
    const bytes = new Uint8Array(text.length);
    for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
    return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

/** @type {(packed: string) => Promise<Data>} */
export async function load(packed) {
    const data = await unpacked(packed).json();
    /** @type {(fields: number[]) => Site} */
    const site = ([name, file, line, owner, isWrapper]) => ({ name, file, line, owner, isWrapper: isWrapper === 1 });
    /** @type {(fields: number[]) => Stack} */
    const stack = ([node, holder, heldAt, caller, via, ...paths]) => {
        const sites = [];
        for (let at = node; at > 0; at = calleeOf(data, at)) sites.push(data.nodeSites[at - 1]);
        return { node, sites, holder, heldAt, caller, via, paths };
    };
    return { ...data, sites: data.sites.map(site), stacks: data.stacks.map(stack) };
}

/** @type {(snapshot: Snapshot, visit: (stack: number, weight: number) => void) => void} */
function forEachChange({ changes }, visit) {
    for (let at = 0, stack = 0; at < changes.length; at += 2) visit((stack += changes[at]), changes[at + 1]);
}

/** @type {(data: Data, metric: Metric, position: number) => Float64Array} */
export function weightsAt(data, metric, position) {
    const weights = new Float64Array(data.stacks.length);
    for (const snapshot of metric.snapshots.slice(0, position + 1)) forEachChange(snapshot, (stack, weight) => (weights[stack] = weight));
    return weights;
}

/** @type {(data: Data, metric: Metric) => Float64Array} */
export function largestWeights(data, metric) {
    const most = new Float64Array(data.stacks.length);
    for (const snapshot of metric.snapshots) forEachChange(snapshot, (stack, weight) => (most[stack] = Math.max(most[stack], weight)));
    return most;
}

/**
 * For each snapshot, the weight of each group of stacks. A stack in no group has a negative one.
 * @type {(data: Data, metric: Metric, groupOf: ArrayLike<number>, groups: number) => Float64Array[]}
 */
export function overTime(data, metric, groupOf, groups) {
    const [weights, sums] = [new Float64Array(data.stacks.length), new Float64Array(groups)];
    return metric.snapshots.map((snapshot) => {
        forEachChange(snapshot, (stack, weight) => {
            if (groupOf[stack] >= 0) sums[groupOf[stack]] += weight - weights[stack];
            weights[stack] = weight;
        });
        return sums.slice();
    });
}

/** @type {(data: Data, name: number) => string} */
export const shortName = (data, name) => data.names[name].label.join("");

/**
 * A line can have several sites. The function that this makes gives the first that it met on the same line.
 * @type {(data: Data) => (site: number) => number}
 */
export function firstOnLine(data) {
    const known = new Map();
    return (site) => {
        const { file, line } = data.sites[site];
        const key = file > 0 ? `${file}:${line}` : site;
        if (!known.has(key)) known.set(key, site);
        return known.get(key);
    };
}

/** @type {(data: Data, site: number) => string} */
export function placeOf(data, site) {
    const { file, line } = data.sites[site];
    return data.texts[file] + (line > 0 ? `:${line}` : "");
}

/**
 * The parts of a stack's boxes in the outline, outermost first.
 * @type {(data: Data, stack: Stack, compares: boolean) => number[]}
 */
export function partsOf(data, { paths }, compares) {
    const parts = [];
    for (let path = paths[Number(compares)]; path > 0; path = data.paths[path - 1][0]) parts.push(data.paths[path - 1][1]);
    return parts.reverse();
}
