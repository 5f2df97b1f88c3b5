// The view, which lives in the address so that reloading, going back and links all work.

/**
 * @typedef {import("./data.js").Data} Data
 * @typedef {object} State
 * @property {number} metric
 * @property {number} snapshot
 * @property {number} base The snapshot that it is compared with, or -1.
 * @property {boolean} reversed
 * @property {boolean} allFrames
 * @property {number[]} focused Names that every stack shown has.
 * @property {number[]} hidden
 * @property {number[]} zoom The keys of the boxes from the root to the one that fills the width.
 * @property {number} name The function that is selected, or -1.
 * @property {number} holder The holder that is selected, or -1.
 * @property {string} order
 * @property {boolean} allRows
 * @property {string} query
 * @property {boolean} isPattern
 * @typedef {(changes: Partial<State>, replaces?: boolean) => void} Change
 */

/**
 * Anything in the address that makes no sense gives way to the default.
 * @type {(data: Data, address: string) => State}
 */
export function readState(data, address) {
    const given = new URLSearchParams(address.replace(/^#/, ""));
    /** @type {(key: string, least: number, count: number) => number[]} */
    const numbers = (key, least, count) =>
        (given.get(key)?.split(".") ?? []).filter((word) => /^-?\d+$/.test(word)).map(Number).filter((number) => number >= least && number < count);
    /** @type {(key: string, fallback: boolean) => boolean} */
    const flag = (key, fallback) => (given.has(key) ? given.get(key) === "1" : fallback);
    const metric = Math.max(0, data.metrics.findIndex(({ name }) => name === given.get("metric")));
    const { snapshots, opening } = data.metrics[metric];
    const position = (/** @type {string} */ key) => snapshots.findIndex(({ id }) => id === given.get(key));
    const names = data.names.length;
    return {
        metric,
        snapshot: position("snapshot") < 0 ? opening : position("snapshot"),
        base: data.isDiff && !given.has("base") ? 0 : position("base"),
        reversed: flag("reversed", data.reversed),
        allFrames: flag("allFrames", data.allFrames),
        focused: numbers("focused", 0, names),
        hidden: numbers("hidden", 0, names),
        zoom: numbers("zoom", 0, Math.max(names, data.parts.length)),
        name: numbers("name", 0, names)[0] ?? -1,
        holder: numbers("holder", 0, data.holders.length)[0] ?? -1,
        order: ["own", "total"].find((order) => order === given.get("order")) ?? "holder",
        allRows: flag("allRows", false),
        query: given.get("query") ?? "",
        isPattern: flag("isPattern", false),
    };
}

/** @type {(data: Data, state: State) => Record<string, string>} */
function spelt(data, state) {
    const { name, snapshots } = data.metrics[state.metric];
    const words = Object.entries(state).map(([key, value]) => {
        if (Array.isArray(value)) return [key, value.join(".")];
        return [key, typeof value === "boolean" ? String(Number(value)) : String(value)];
    });
    return { ...Object.fromEntries(words), metric: name, snapshot: snapshots[state.snapshot].id, base: snapshots[state.base]?.id ?? "none" };
}

/**
 * It has only what differs from the default.
 * @type {(data: Data, state: State) => string}
 */
export function addressOf(data, state) {
    const metric = new URLSearchParams({ metric: data.metrics[state.metric].name });
    const usual = { ...spelt(data, readState(data, String(metric))), metric: data.metrics[0].name };
    const unusual = Object.entries(spelt(data, state)).filter(([key, value]) => value !== usual[/** @type {"metric"} */ (key)]);
    return `#${new URLSearchParams(unusual)}`;
}
