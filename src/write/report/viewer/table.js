// The table of holders or functions.

import { amount, percentage, signedAmount } from "../../script/units.js";
import { colourOf, colourOfChange } from "./colours.js";
import { placeOf, shortName } from "./data.js";
import { breakable, button, element, mark, numberCell, part } from "./dom.js";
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
function figuresOf({ compares, metric: { unit }, whole }, { before, after }) {
    return compares ? [signedAmount(after - before, unit), amount(before, unit), amount(after, unit)] : [amount(after, unit), percentage(after, whole.after)];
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
    const largest = Math.abs((all[0]?.[1].after ?? 0) - (all[0]?.[1].before ?? 0));
    const rows = shown.map(([id, sizes]) => {
        const cells = figuresOf(view, sizes).map(numberCell);
        if (functions && !compares) cells.push(numberCell(amount((functions[other].get(id) ?? noSizes()).after, view.metric.unit)));
        const fill = compares ? colourOfChange(sizes) : byHolder ? colourOf(data, id) : "var(--quiet)";
        cells.push(element("td", { class: "meter", style: `--fill: ${fill}; --share: ${(100 * Math.abs(sizes.after - sizes.before)) / largest}%` }));
        const [subject, name] = byHolder ? [`h${id}`, data.holders[id].name] : [`n${id}`, shortName(data, id)];
        const guess = byHolder && view.metric.snapshots[state.snapshot].guesses[id] ? mark("a guess") : "";
        cells.push(element("td", {}, element("button", { id: `row${id}`, class: "link" }, ...breakable(name)), guess));
        if (byHolder) cells.push(element("td", { class: "quiet" }, ...breakable(briefPlace(placeOf(data, sites.get(id) ?? 0)))));
        const isSelected = subject === state.selected;
        const row = element("tr", { class: isSelected ? "selected" : "", "data-before": String(sizes.before), "data-after": String(sizes.after) }, ...cells);
        row.onclick = () => change({ selected: subject });
        return row;
    });
    const numbers = compares ? ["change", "before", "after"] : byHolder ? ["size", "share"] : [state.order, "share", other];
    const headings = [
        ...numbers.map((heading) => element("th", { class: "number" }, heading)),
        ...(byHolder ? ["", "holder", "at"] : ["", "function"]).map((heading) => element("th", {}, heading)),
    ];
    const table = element("table", {}, element("thead", {}, element("tr", {}, ...headings)), element("tbody", {}, ...rows));
    const rest = `${(all.length - shown.length).toLocaleString("en-US")} more`;
    const more = all.length === shown.length ? "" : state.allRows ? rest : button("more", `Show ${rest}`, () => change({ allRows: true }));
    part("ranked").textContent = compares ? "What changed" : byHolder ? "Holders" : "Functions";
    part("table").replaceChildren(table, element("p", {}, all.length > 0 ? more : compares ? "Nothing changed." : "This snapshot has nothing in focus."));
}
