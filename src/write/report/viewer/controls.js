// The lists, switches and search box, and what narrows the view.

import { amount, fromTo, percentage } from "../../script/units.js";
import { shortName } from "./data.js";
import { button, element, field, part } from "./dom.js";
import { titleOf } from "./subjects.js";

/**
 * @typedef {import("./figures.js").View} View
 * @typedef {import("./state.js").State} State
 * @typedef {import("./state.js").Change} Change
 */

const FLAGS = /** @type {const} */ (["reversed", "allFrames", "isPattern"]);

/** @type {(id: string, options: [number, string][], chosen: number) => void} */
function offer(id, options, chosen) {
    // Replacing the options of a list that is open would close it.
    const content = JSON.stringify(options);
    if (part(id).dataset.content !== content) part(id).replaceChildren(...options.map(([value, text]) => new Option(text, String(value))));
    part(id).dataset.content = content;
    field(id).value = String(chosen);
    part(`${id}-field`).hidden = options.length < (id === "base" ? 3 : 2);
}

/** @type {(view: View, sizes: import("./figures.js").Sizes) => string} */
const sizeAndShare = ({ compares, metric: { unit }, whole }, sizes) => (compares ? fromTo(sizes, unit) : `${amount(sizes.after, unit)}, ${percentage(sizes.after, whole.after)}`);

/** @type {(view: View, found: import("./search.js").Found | null, change: Change) => void} */
export function drawControls(view, found, change) {
    const { data, state, metric } = view;
    /** @type {[number, string][]} */
    const snapshots = metric.snapshots.map(({ label }, position) => [position, label]);
    offer("snapshot", snapshots, state.snapshot);
    offer("base", [[-1, "nothing"], ...snapshots], state.base);
    offer("metric", data.metrics.map(({ name }, position) => [position, name]), state.metric);
    field("earlier").disabled = state.snapshot === 0;
    field("later").disabled = state.snapshot === snapshots.length - 1;
    for (const flag of FLAGS) field(flag).checked = state[flag];
    field("order").value = state.order;
    if (field("query").value !== state.query) field("query").value = state.query;
    const isInvalid = !found && state.query.trim() !== "";
    part("matched").textContent = found ? `Matched: ${sizeAndShare(view, found.sizes)}` : isInvalid ? "That is not a valid pattern" : "";
    field("query").ariaInvalid = String(isInvalid);
    drawNarrowing(view, change);
}

/** @type {(view: View, change: Change) => void} */
function drawNarrowing(view, change) {
    const { data, state } = view;
    /** @type {(key: "focused" | "ignored", words: string) => HTMLElement[]} */
    const undo = (key, words) => state[key].map((subject) => button(key + subject, `${words} ${titleOf(data, subject)} ✕`, () => change({ [key]: state[key].filter((other) => other !== subject) }), "chip"));
    const hidden = state.hidden.map((name) => button(`hidden${name}`, `Hiding ${shortName(data, name)} ✕`, () => change({ hidden: state.hidden.filter((other) => other !== name) }), "chip"));
    const subjects = [...state.focused, ...state.ignored];
    const notes = [
        subjects.length > 0 && `The graph and the table show ${view.compares ? "these stacks: " : ""}${sizeAndShare(view, view.total)}${view.compares ? "" : " of the total"}.`,
        data.shortenedShare > 0 && subjects.some((subject) => subject[0] !== "h") && "The smallest stacks lack their callers, and are not matched by those.",
        hidden.length > 0 && "Hiding a frame changes no holder.",
    ].filter(Boolean);
    part("narrowing").replaceChildren(...undo("focused", "Focused on"), ...undo("ignored", "Leaving out"), ...hidden, ...(notes.length > 0 ? [element("span", { class: "quiet" }, notes.join(" "))] : []));
}

/**
 * Metrics of one run stay at the same moments. Otherwise each comes back as it was left.
 * @type {(data: import("./data.js").Data, state: State, metric: number, left: Map<number, Partial<State>>) => Partial<State>}
 */
function inMetric(data, state, metric, left) {
    const [from, to] = [data.metrics[state.metric].snapshots, data.metrics[metric].snapshots];
    const [snapshot, base] = [state.snapshot, state.base].map((position) => to.findIndex(({ id }) => id === from[position]?.id));
    left.set(state.metric, { snapshot: state.snapshot, base: state.base });
    const isSameRun = from.length > 1 && to.length > 1 && snapshot >= 0 && (base >= 0 || state.base < 0);
    return { metric, ...(isSameRun ? { snapshot, base } : (left.get(metric) ?? { snapshot: data.metrics[metric].opening, base: -1 })) };
}

/** @type {(data: import("./data.js").Data, current: () => State, change: Change) => void} */
export function connectControls(data, current, change) {
    const [chosen, left] = [(/** @type {string} */ id) => Number(field(id).value), new Map()];
    part("snapshot").onchange = () => change({ snapshot: chosen("snapshot") });
    part("earlier").onclick = () => change({ snapshot: current().snapshot - 1 });
    part("later").onclick = () => change({ snapshot: current().snapshot + 1 });
    part("base").onchange = () => change({ base: chosen("base") });
    part("metric").onchange = () => change(inMetric(data, current(), chosen("metric"), left));
    part("order").onchange = () => change({ order: field("order").value });
    part("query").oninput = () => change({ query: field("query").value }, current().query !== "");
    part("zoom-out").onclick = () => change({ zoom: [] });
    for (const flag of FLAGS) part(flag).onchange = () => change({ [flag]: field(flag).checked, zoom: flag === "isPattern" ? current().zoom : [] });
    addEventListener("keydown", ({ key, target }) => {
        if (key === "Escape") change(target === part("query") ? { query: "" } : current().zoom.length > 0 ? { zoom: [] } : { selected: "" });
    });
}
