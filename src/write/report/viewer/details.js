// What is known of the holder, box or function that is selected.

import { amount, exactAmount, fromTo, percentage, signedAmount } from "../../script/units.js";
import { colourOf } from "./colours.js";
import { firstOnLine, overTime, partsOf, placeOf, shortName } from "./data.js";
import { breakable, button, element, numberCell, part } from "./dom.js";
import { addSizes, addUnder, noSizes, rankedWithUnchanged } from "./figures.js";
import { numberAs, testFor, titleOf } from "./subjects.js";
import { briefPlace } from "./table.js";
import { chart } from "./timeline.js";

/**
 * @typedef {import("./figures.js").View} View
 * @typedef {import("./figures.js").Sizes} Sizes
 * @typedef {import("./state.js").Change} Change
 * @typedef {object} Neighbours Where one stack has the selection. Callers and callees are subjects, or texts after a `t`.
 * @property {number[]} sites
 * @property {string[]} callers
 * @property {string[]} callees
 */

const MOST_LISTED = 8;
const LINES_AROUND = 2;

/** @type {<T>(list: T[], isIt: (item: T) => boolean, step: number) => T[]} */
const beside = (list, isIt, step) => list.flatMap((item, at) => (isIt(item) && at + step in list ? [list[at + step]] : []));

/**
 * A holder has the callers that the finding gives it, and a box those that the outline draws.
 * @type {(view: View) => (row: import("./figures.js").Row) => Neighbours}
 */
function neighboursOf({ data, state: { selected }, compares }) {
    const number = Number(selected.slice(1));
    if (selected[0] === "h") return ({ heldAt, caller, via }) => ({ sites: [heldAt], callers: caller > 0 ? [`t${caller}`] : [], callees: via > 0 ? [`t${via}`] : [] });
    if (selected[0] === "n") {
        const isIt = (/** @type {number} */ site) => data.sites[site].name === number;
        return ({ sites }) => {
            const [callers, callees] = [-1, 1].map((step) => beside(sites, isIt, step).map((site) => `n${data.sites[site].name}`));
            return { sites: sites.filter(isIt), callers, callees };
        };
    }
    const isIt = (/** @type {number} */ other) => data.parts[other].text === data.parts[number].text;
    const names = new Set(data.parts.flatMap(({ sites }, other) => (isIt(other) ? sites.map((site) => data.sites[site].name) : [])));
    return (row) => {
        const parts = partsOf(data, row, compares);
        const [callers, callees] = [-1, 1].map((step) => beside(parts, isIt, step).filter((other) => !data.parts[other].isLine));
        const holdsHere = beside(parts, isIt, 1).some((other) => data.parts[other].isLine);
        // Its innermost frame is where it calls on.
        const sites = holdsHere ? [row.heldAt] : row.sites.filter((site) => names.has(data.sites[site].name)).slice(-1);
        return { sites, callers: callers.map((other) => `p${other}`), callees: callees.map((other) => `p${other}`) };
    };
}

/**
 * Recursion counts once in each sum. Lines go by one of their sites.
 * @type {(view: View) => { total: Sizes, own: Sizes, lines: [number, Sizes][], callers: [string, Sizes][], callees: [string, Sizes][] }}
 */
function surroundings(view) {
    const { data, state, compares } = view;
    const [total, own, lines, callers, callees] = [noSizes(), noSizes(), new Map(), new Map(), new Map()];
    const [onLine, neighbours] = [firstOnLine(data), neighboursOf(view)];
    for (const row of view.rows.filter(testFor(data, state.selected, compares))) {
        const found = neighbours(row);
        addSizes(total, row);
        if (data.sites[row.sites[row.sites.length - 1]].name === numberAs(state.selected, "n")) addSizes(own, row);
        for (const site of new Set(found.sites.map(onLine))) addUnder(lines, site, row);
        for (const caller of new Set(found.callers)) addUnder(callers, caller, row);
        for (const callee of new Set(found.callees)) addUnder(callees, callee, row);
    }
    return { total, own, lines: rankedWithUnchanged(lines), callers: rankedWithUnchanged(callers), callees: rankedWithUnchanged(callees) };
}

/** @type {(view: View, sizes: Sizes) => string} */
const sizeText = ({ compares, metric }, { before, after }) => (compares && before !== after ? signedAmount(after - before, metric.unit) : amount(after, metric.unit));

/** @type {<K>(view: View, id: string, heading: string, rows: [K, Sizes][], cell: (key: K) => (Node | string)[]) => HTMLElement[]} */
function listing(view, id, heading, rows, cell) {
    const drawn = rows.slice(0, MOST_LISTED).map(([key, sizes]) => {
        const unchanged = view.compares && sizes.before === sizes.after ? element("span", { class: "quiet" }, " (unchanged)") : "";
        return element("tr", { "data-after": String(sizes.after) }, numberCell(sizeText(view, sizes)), element("td", {}, ...cell(key), unchanged));
    });
    const more = rows.length > MOST_LISTED ? `, the first ${MOST_LISTED} of ${rows.length}` : "";
    return rows.length === 0 ? [] : [element("h3", {}, heading + more), element("table", { id }, ...drawn)];
}

/** @type {(view: View, lines: [number, Sizes][]) => HTMLElement[]} */
function sourceOf(view, lines) {
    const sites = lines.map(([site, sizes]) => ({ ...view.data.sites[site], sizes }));
    const files = new Set(sites.slice(0, MOST_LISTED).map(({ file }) => file));
    return [...files].flatMap((file) => {
        const inFile = sites.filter((site) => site.file === file);
        const quoted = Object.entries(view.data.sources[file] ?? {}).filter(([number]) => inFile.some(({ line }) => Math.abs(line - Number(number)) <= LINES_AROUND));
        const indent = Math.min(...quoted.map(([, code]) => (code === "" ? Infinity : code.search(/\S/))));
        const text = quoted.map(([number, code], at) => {
            const [sizes, here] = [noSizes(), inFile.filter(({ line }) => line === Number(number))];
            here.forEach((site) => addSizes(sizes, site.sizes));
            const followsGap = at > 0 && Number(quoted[at - 1][0]) + 1 < Number(number);
            const margin = `${(here.length > 0 ? sizeText(view, sizes) : "").padStart(10)} ${number.padStart(4)} `;
            return element("span", { class: `${followsGap ? "apart" : ""} ${here.length > 0 ? "holds" : ""}` }, margin + code.slice(indent));
        });
        return quoted.length === 0 ? [] : [element("h3", { style: "text-transform: none" }, briefPlace(view.data.texts[file])), element("pre", {}, ...text)];
    });
}

/** @type {(view: View, width: number, change: Change) => Element[]} */
function courseOf(view, width, change) {
    const { data, state, metric } = view;
    if (!metric.snapshots.some(({ time }) => time !== null)) return [];
    const has = testFor(data, state.selected, view.compares);
    const sizes = overTime(data, metric, data.stacks.map((stack) => (has(stack) && view.isInFocus(stack) ? 0 : -1)), 1).map(([size]) => size);
    const band = { name: "in the selection", fill: colourOf(data, view.compares ? -1 : numberAs(state.selected, "h")), sizes };
    return [element("h3", {}, "Over time"), chart(view, [band], [], [width, 100], change)];
}

/** @type {(view: View, total: Sizes, own: Sizes) => HTMLElement} */
function sizeOf(view, total, own) {
    const { state, metric: { unit } } = view;
    const role = { h: "as holder, in all its boxes", p: "with all that it calls", n: `with all that it calls; ${view.compares ? fromTo(own, unit) : amount(own.after, unit)} in its own allocations` };
    const [rounded, exact] = [sizeText(view, total), exactAmount(total.after, unit)];
    const share = `${rounded.replace(/ B$/, " bytes") === exact ? "" : `${exact}, `}${percentage(total.after, view.whole.after)} of the total`;
    const inFocus = state.focused.length + state.ignored.length > 0 ? ". Only the stacks in focus count." : "";
    const words = `${view.compares ? fromTo(total, unit).replace(/^[+-].*?, from/, "from") : share}, ${role[/** @type {"h"} */ (state.selected[0])]}${inFocus}`;
    return element("p", { id: "size", "data-after": String(total.after) }, element("b", {}, rounded), " ", element("span", { class: "quiet" }, words));
}

/** @type {(view: View, change: Change) => HTMLElement[]} */
function actionsFor({ state }, change) {
    const { selected, focused, ignored, hidden } = state;
    const name = numberAs(selected, "n");
    return [
        ...(focused.includes(selected) ? [] : [
            button("focus", "Focus on it", () => change({ focused: [...focused, selected], zoom: [] })),
            button("ignore", "Leave it out", () => change({ ignored: [...ignored, selected], zoom: [], selected: "" })),
        ]),
        ...(name < 0 ? [] : [button("hide", "Hide the frame", () => change({ hidden: [...new Set([...hidden, name])], zoom: [], selected: "" }))]),
    ];
}

/** @type {(view: View, change: Change) => void} */
export function drawDetails(view, change) {
    const [panel, { data, state, metric }] = [part("details"), view];
    panel.hidden = state.selected === "";
    if (panel.hidden) return panel.replaceChildren();
    const { total, own, lines, callers, callees } = surroundings(view);
    const [title, name] = [titleOf(data, state.selected), numberAs(state.selected, "n")];
    const guess = metric.snapshots[state.snapshot].guesses[numberAs(state.selected, "h")];
    /** @type {(kind: string) => (other: string) => (Node | string)[]} */
    const link = (kind) => (other) => {
        const text = other[0] === "t" ? data.texts[numberAs(other, "t")] : titleOf(data, other);
        const selected = other[0] === "t" ? `p${data.parts.findIndex((drawn) => drawn.text === text && !drawn.isLine)}` : other;
        return selected === "p-1" ? breakable(text) : [button(kind + other, text, () => change({ selected }), "link")];
    };
    const close = button("close", "✕", () => change({ selected: "" }), "screen");
    close.ariaLabel = "Close";
    const fullName = name >= 0 && data.names[name].text !== shortName(data, name) ? [element("code", { id: "name", class: "quiet" }, data.names[name].text)] : [];
    panel.replaceChildren(
        element("div", { class: "bar" }, element("h2", {}, ...breakable(title)), close),
        ...fullName,
        sizeOf(view, total, own),
        ...(guess ? [element("p", { id: "guess" }, `${guess}.`)] : []),
        element("div", { class: "bar screen" }, ...actionsFor(view, change)),
        ...listing(view, "lines", "Lines", lines.filter(([site]) => data.sites[site].file > 0), (site) => breakable(placeOf(data, site))),
        ...sourceOf(view, lines),
        ...listing(view, "callers", "Called by", callers, link("caller")),
        ...listing(view, "callees", state.selected[0] === "h" ? "Inside" : "Calls", callees, link("callee")),
        ...courseOf(view, Math.max(200, panel.clientWidth - 32), change),
    );
}
