// The stacks that share a box, whichever snapshot has them. Each group is found once.
import { RUNTIME, UNKNOWN, heldPosition, largestWeights, partsOf } from "./data.js";
import { withoutHidden } from "./figures.js";

/**
 * @typedef {import("./figures.js").View} View
 * @typedef {object} Walk A stack's boxes, from the graph's root.
 * @property {number} index
 * @property {number} holder
 * @property {number[]} keys Parts of the outline or, with all frames, names.
 * @property {number[]} owners A wrapper counts as the runtime's.
 * @property {number} held The place of the box in which it is held, or -1.
 * @typedef {object} Group
 * @property {number} id
 * @property {number} key The root has none that matters.
 * @property {number} depth
 * @property {number} owner The most notable among its frames.
 * @property {Walk[]} walks
 * @property {number[]} stacks The places of the same stacks, which are quicker to add up by.
 * @property {Walk[]} held Those that are held in it.
 * @property {Group[] | null} next Null until they are asked for.
 */

let groupCount = 0;
/** @type {{ shape: string, root: Group } | undefined} */
let known;

/** @type {(key: number, depth: number, walks: Walk[]) => Group} */
function newGroup(key, depth, walks) {
    const owner = walks.reduce((least, { owners }) => Math.min(least, owners[depth - 1] ?? UNKNOWN), UNKNOWN);
    const held = walks.filter((walk) => depth > 0 && walk.held === depth - 1);
    return { id: groupCount++, key, depth, owner, walks, stacks: walks.map(({ index }) => index), held, next: null };
}

/** @typedef {(view: View, stack: import("./data.js").Stack) => Pick<Walk, "keys" | "owners" | "held">} Spelling Outermost first. */

/** @type {Spelling} */
function asFrames({ data, state }, whole) {
    const stack = withoutHidden(data, state, whole);
    const [sites, held] = [stack.sites.map((site) => data.sites[site]), heldPosition(stack)];
    return { keys: sites.map(({ name }) => name), owners: sites.map(({ owner, isWrapper }, at) => (isWrapper && at !== held ? RUNTIME : owner)), held };
}

/** @type {Spelling} */
function asOutline({ data, state, compares }, stack) {
    const isHidden = (/** @type {number} */ site) => site > 0 && state.hidden.includes(data.sites[site].name);
    const keys = partsOf(data, stack, compares).filter((key) => !isHidden(data.parts[key].ownSite));
    const line = keys.findIndex((key) => data.parts[key].isLine);
    // Turned round, the graph starts from the lines, and not from inside the libraries.
    const shown = keys.filter((key, at) => !state.reversed || line < 0 || at <= line || data.parts[key].owner > RUNTIME);
    return { keys: shown, owners: shown.map((key) => data.parts[key].owner), held: line };
}

/** @type {(view: View) => Group} */
export function rootGroup(view) {
    const { data, state, metric } = view;
    const shape = JSON.stringify([state.metric, state.allFrames, state.reversed, state.hidden, data.isDiff && view.compares]);
    if (known?.shape === shape) return known.root;
    const walks = [...largestWeights(data, metric)].flatMap((weight, index) => {
        if (weight === 0) return [];
        const { keys, owners, held } = (state.allFrames ? asFrames : asOutline)(view, data.stacks[index]);
        if (state.reversed) [keys, owners].forEach((list) => list.reverse());
        return { index, holder: data.stacks[index].holder, keys, owners, held: state.reversed && held >= 0 ? keys.length - 1 - held : held };
    });
    known = { shape, root: newGroup(0, 0, walks) };
    return known.root;
}

/** @type {(group: Group) => Group[]} */
export function nextGroups(group) {
    if (group.next) return group.next;
    /** @type {Map<number, Walk[]>} */
    const byKey = new Map();
    for (const walk of group.walks.filter(({ keys }) => keys.length > group.depth)) {
        const key = walk.keys[group.depth];
        if (!byKey.get(key)?.push(walk)) byKey.set(key, [walk]);
    }
    return (group.next = [...byKey].map(([key, walks]) => newGroup(key, group.depth + 1, walks)));
}
