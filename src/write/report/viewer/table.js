// The table of holders or functions.

import { amount, percentage, signedAmount } from "../../script/units.js";
import { placeOf, shortName } from "./data.js";
import { button, element, numberCell, part } from "./dom.js";
import { addUnder, byFunction, heaviestSites, noSizes, ranked } from "./figures.js";

/**
 * @typedef {import("./figures.js").View} View
 * @typedef {import("./figures.js").Sizes} Sizes
 */

const [FEW_ROWS, MOST_TABLE_ROWS] = [20, 2000];

/**
 * The end of a long path.
 * @type {(place: string) => string}
 */
export const briefPlace = (place) => (place.length > 40 && place.split("/").length > 4 ? `…/${place.split("/").slice(-3).join("/")}` : place);

/** @type {(view: View, sizes: Sizes) => string[]} */
function figuresOf({ compares, metric: { unit }, total }, { before, after }) {
    return compares ? [signedAmount(after - before, unit), amount(before, unit), amount(after, unit)] : [amount(after, unit), percentage(after, total.after)];
}

/** @type {(view: View, change: import("./state.js").Change) => void} */
export function drawTable(view, change) {
    const { data, state, compares } = view;
    const byHolder = state.order === "holder";
    const functions = byHolder ? null : byFunction(view);
    /** @type {Map<number, Sizes>} */
    const sums = functions?.[state.order === "own" ? "own" : "total"] ?? new Map();
    if (byHolder) view.rows.forEach((row) => addUnder(sums, row.holder, row));
    const other = state.order === "own" ? "total" : "own";
    const [all, sites] = [ranked(sums), heaviestSites(data, byHolder ? view.rows : [])];
    const shown = all.slice(0, state.allRows ? MOST_TABLE_ROWS : FEW_ROWS);
    const rows = shown.map(([id, sizes]) => {
        const cells = figuresOf(view, sizes).map(numberCell);
        if (functions && !compares) cells.push(numberCell(amount((functions[other].get(id) ?? noSizes()).after, view.metric.unit)));
        cells.push(element("td", {}, element("button", { id: `row${id}`, class: "link" }, byHolder ? data.holders[id].name : shortName(data, id))));
        const mark = view.metric.snapshots[state.snapshot].guesses[id] ? " (a guess)" : "";
        if (byHolder) cells.push(element("td", { class: "quiet" }, briefPlace(placeOf(data, sites.get(id) ?? 0)) + mark));
        const isSelected = id === (byHolder ? state.holder : state.name);
        const row = element("tr", { class: isSelected ? "selected" : "", "data-before": String(sizes.before), "data-after": String(sizes.after) }, ...cells);
        row.onclick = () => change(byHolder ? { holder: id, name: -1 } : { name: id, holder: -1 });
        return row;
    });
    const numbers = compares ? ["change", "before", "after"] : byHolder ? ["size", "share"] : [state.order, "share", other];
    const headings = [
        ...numbers.map((heading) => element("th", { class: "number" }, heading)),
        ...(byHolder ? ["holder", "at"] : ["function"]).map((heading) => element("th", {}, heading)),
    ];
    const table = element("table", {}, element("thead", {}, element("tr", {}, ...headings)), element("tbody", {}, ...rows));
    const rest = `${(all.length - shown.length).toLocaleString("en-US")} more`;
    const more = all.length === shown.length ? "" : state.allRows ? rest : button("more", `Show ${rest}`, () => change({ allRows: true }));
    part("table").replaceChildren(table, element("p", {}, all.length > 0 ? more : compares ? "Nothing changed." : "This snapshot has nothing in focus."));
}
