// What is known of the function or holder that is selected.

import { amount, exactAmount, percentage, signedAmount } from "../../script/units.js";
import { firstOnLine, overTime, placeOf, shortName } from "./data.js";
import { button, element, numberCell, part } from "./dom.js";
import { addSizes, addUnder, isInFocus, noSizes, ranked } from "./figures.js";
import { briefPlace } from "./table.js";
import { chart } from "./timeline.js";

/**
 * @typedef {import("./figures.js").View} View
 * @typedef {import("./figures.js").Sizes} Sizes
 * @typedef {import("./state.js").Change} Change
 */

const MOST_LISTED = 8;
const LINES_AROUND = 2;

/**
 * The places in a stack at which it has the selection.
 * @type {(view: View, stack: import("./data.js").Stack) => number[]}
 */
function positionsIn({ data, state }, { sites, holder, heldAt }) {
    if (state.holder >= 0) return holder === state.holder ? [sites.lastIndexOf(heldAt)] : [];
    const positions = [];
    for (let at = 0; at < sites.length; at++) if (data.sites[sites[at]].name === state.name) positions.push(at);
    return positions;
}

/**
 * Recursion counts once in each sum. Lines go by one of their sites, and callers and callees by name.
 * @type {(view: View) => { total: Sizes, own: Sizes, lines: [number, Sizes][], callers: [number, Sizes][], callees: [number, Sizes][] }}
 */
function surroundings(view) {
    const [total, own, lines, callers, callees] = [noSizes(), noSizes(), new Map(), new Map(), new Map()];
    const onLine = firstOnLine(view.data);
    for (const row of view.rows) {
        const positions = positionsIn(view, row);
        if (positions.length === 0) continue;
        addSizes(total, row);
        if (positions.includes(row.sites.length - 1)) addSizes(own, row);
        for (const site of new Set(positions.map((at) => onLine(row.sites[at] ?? row.heldAt)))) addUnder(lines, site, row);
        /** @type {(step: number) => Set<number>} */
        const beside = (step) => new Set(positions.flatMap((at) => (at < 0 ? [] : (view.data.sites[row.sites[at + step]]?.name ?? []))));
        for (const name of beside(-1)) addUnder(callers, name, row);
        for (const name of beside(1)) addUnder(callees, name, row);
    }
    return { total, own, lines: ranked(lines), callers: ranked(callers), callees: ranked(callees) };
}

/** @type {(view: View, sizes: Sizes) => string} */
const sizeText = ({ compares, metric }, { before, after }) => (compares ? signedAmount(after - before, metric.unit) : amount(after, metric.unit));

/** @type {(view: View, id: string, heading: string, rows: [number, Sizes][], cell: (key: number) => Node | string) => HTMLElement[]} */
function listing(view, id, heading, rows, cell) {
    const drawn = rows.slice(0, MOST_LISTED).map(([key, sizes]) => element("tr", {}, numberCell(sizeText(view, sizes)), element("td", {}, cell(key))));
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
            return element("span", { class: followsGap ? "apart" : "" }, margin + code.slice(indent));
        });
        return quoted.length === 0 ? [] : [element("h3", {}, briefPlace(view.data.texts[file])), element("pre", {}, ...text)];
    });
}

/** @type {(view: View, width: number, change: Change) => Element[]} */
function courseOf(view, width, change) {
    const { data, state, metric } = view;
    if (!metric.snapshots.some(({ time }) => time !== null)) return [];
    const groups = data.stacks.map((stack) => (positionsIn(view, stack).length > 0 && isInFocus(data, state, stack) ? 0 : -1));
    const sizes = overTime(data, metric, groups, 1).map(([size]) => size);
    return [element("h3", {}, "Over time"), chart(view, [{ fill: "holder1", sizes }], [], [width, 90], change)];
}

/** @type {(view: View, change: Change) => void} */
export function drawDetails(view, change) {
    const [panel, { data, state, metric }] = [part("details"), view];
    panel.hidden = state.name < 0 && state.holder < 0;
    if (panel.hidden) return panel.replaceChildren();
    const { total, own, lines, callers, callees } = surroundings(view);
    const name = state.holder < 0 ? state.name : data.sites[lines[0]?.[0]]?.name;
    const title = state.holder < 0 ? shortName(data, state.name) : data.holders[state.holder].name;
    const [rounded, exact] = [amount(total.after, metric.unit), exactAmount(total.after, metric.unit)];
    const size = `${rounded === exact ? exact : `${rounded} (${exact})`}, ${percentage(total.after, view.whole.after)} of the snapshot,`;
    const role = state.holder < 0 ? `in all, and ${amount(own.after, metric.unit)} in its own allocations` : "as holder";
    const guess = metric.snapshots[state.snapshot].guesses[state.holder];
    const since = view.compares ? `; ${sizeText(view, total)} in all since the other snapshot` : "";
    /** @type {(kind: string) => (name: number) => HTMLElement} */
    const link = (kind) => (other) => button(kind + other, shortName(data, other), () => change({ name: other, holder: -1 }), "link");
    const actions = name === undefined || state.hidden.includes(name) ? [] : [
        button("focus", "Focus on it", () => change({ focused: [...new Set([...state.focused, name])] })),
        button("hide", "Hide it", () => change({ hidden: [...state.hidden, name], zoom: [], name: -1, holder: -1 })),
    ];
    panel.replaceChildren(
        element("h2", {}, title),
        element("code", { id: "name", class: "quiet" }, name === undefined ? title : data.names[name].text),
        element("p", { id: "size" }, `${size} ${role}${since}`),
        ...(guess ? [element("p", { id: "guess" }, `${guess}.`)] : []),
        element("div", { class: "controls screen" }, ...actions, button("close", "Close", () => change({ name: -1, holder: -1 }))),
        ...listing(view, "lines", "Lines", lines.filter(([site]) => data.sites[site].file > 0), (site) => placeOf(data, site)),
        ...sourceOf(view, lines),
        ...listing(view, "callers", "Called by", callers, link("caller")),
        ...listing(view, "callees", "Calls", callees, link("callee")),
        ...courseOf(view, panel.clientWidth - 28, change),
    );
}
