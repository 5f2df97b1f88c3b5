// The view, which lives in the address so that reloading, going back and links all work.

import { isSubject } from "./subjects.js";

/**
 * @typedef {import("./subjects.js").Subject} Subject
 * @typedef {import("./data.js").Data} Data
 * @typedef {object} State
 * @property {number} metric
 * @property {number} snapshot
 * @property {number} base The snapshot that it is compared with, or -1.
 * @property {boolean} reversed
 * @property {boolean} allFrames
 * @property {Subject[]} focused Every stack shown has all of these.
 * @property {Subject[]} ignored No stack shown has any of these.
 * @property {number[]} hidden The names of frames that are not drawn.
 * @property {number[]} zoom The keys of the boxes from the root to the one that fills the width.
 * @property {Subject} selected Empty if nothing is.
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
    const subjects = (/** @type {string} */ key) => given.get(key)?.split(".").filter((word) => isSubject(data, word)) ?? [];
    const names = data.names.length;
    return {
        metric,
        snapshot: position("snapshot") < 0 ? opening : position("snapshot"),
        base: data.isDiff && !given.has("base") ? 0 : position("base"),
        reversed: flag("reversed", data.reversed),
        allFrames: flag("allFrames", data.allFrames),
        focused: subjects("focused"),
        ignored: subjects("ignored"),
        hidden: numbers("hidden", 0, names),
        zoom: numbers("zoom", 0, Math.max(names, data.parts.length)),
        selected: subjects("selected")[0] ?? "",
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
