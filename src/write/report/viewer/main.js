// Starting the viewer, and drawing the page anew whenever the address changes.

import { amount, fromTo, percentage } from "../../script/units.js";
import { load, placeOf, shortName, unpacked } from "./data.js";
import { drawDetails } from "./details.js";
import { button, element, part } from "./dom.js";
import { heaviestSites, searchResult, viewOf } from "./figures.js";
import { drawGraph } from "./graph.js";
import { layOut } from "./layout.js";
import { addressOf, readState } from "./state.js";
import { briefPlace, drawTable } from "./table.js";
import { drawTimeline } from "./timeline.js";

/**
 * @typedef {import("./figures.js").View} View
 * @typedef {import("./state.js").Change} Change
 */

const field = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (part(id));
const FLAGS = /** @type {const} */ (["reversed", "allFrames", "isPattern"]);

/** @type {(id: string, options: [number, string][], chosen: number) => void} */
function offer(id, options, chosen) {
    // Replacing the options of a list that is open would close it.
    const content = JSON.stringify(options);
    if (part(id).dataset.content !== content) part(id).replaceChildren(...options.map(([value, text]) => new Option(text, String(value))));
    part(id).dataset.content = content;
    field(id).value = String(chosen);
    /** @type {HTMLElement} */ (part(id).parentElement).hidden = options.length < (id === "base" ? 3 : 2);
}

/** @type {(view: View) => void} */
function showControls({ data, state, metric }) {
    /** @type {[number, string][]} */
    const snapshots = metric.snapshots.map(({ title }, position) => [position, title]);
    offer("snapshot", snapshots, state.snapshot);
    offer("base", [[-1, "nothing"], ...snapshots], state.base);
    offer("metric", data.metrics.map(({ name }, position) => [position, name]), state.metric);
    for (const flag of FLAGS) field(flag).checked = state[flag];
    field("order").value = state.order;
    if (field("query").value !== state.query) field("query").value = state.query;
}

/** @type {(view: View) => void} */
function showFinding(view) {
    const { data, state, metric, whole } = view;
    if (!view.compares) {
        // report/data.rs wrote this, and escaped every name in it.
        part("finding").innerHTML = metric.snapshots[state.snapshot].finding;
        return;
    }
    const sites = heaviestSites(data, view.allRows);
    const items = view.leaders.map(([holder, sizes]) => {
        const place = briefPlace(placeOf(data, sites.get(holder) ?? 0));
        return element("li", {}, element("strong", {}, element("code", {}, data.holders[holder].name + (place && ` (${place})`))), ` ${fromTo(sizes, metric.unit)}`);
    });
    const caveats = element("div", {});
    caveats.innerHTML = metric.snapshots[state.snapshot].finding;
    const { id } = metric.snapshots[state.base];
    const other = { before: "the earlier profile", after: "the later profile", sum: "the sum" }[id] ?? `snapshot ${id}`;
    const summary = element("p", {}, `Compared with ${other}, the total changed by ${fromTo(whole, metric.unit)}.`);
    const [changeBelow, changeInAll] = [view.below, whole].map(({ before, after }) => Math.abs(after - before));
    const note = `Below the threshold, with any stacks that only crossed it: ${fromTo(view.below, metric.unit)}.`;
    const crossing = changeBelow > 0 && changeBelow * 100 >= changeInAll ? element("p", { class: "caveat" }, note) : "";
    part("finding").replaceChildren(element("ol", {}, ...items), summary, crossing, ...caveats.querySelectorAll(".caveat"));
}

/**
 * What narrows the view, each with a way to undo it.
 * @type {(view: View, change: Change) => void}
 */
function showNarrowing({ data, state, total, whole, metric }, change) {
    /** @type {(key: "focused" | "hidden", words: string) => HTMLElement[]} */
    const undo = (key, words) => state[key].map((name) => button(key + name, `${words} ${shortName(data, name)} ✕`, () => change({ [key]: state[key].filter((other) => other !== name) })));
    const share = `The graph and the table show ${amount(total.after, metric.unit)}, ${percentage(total.after, whole.after)} of the snapshot.`;
    part("narrowing").replaceChildren(
        ...undo("focused", "Focused on"),
        ...undo("hidden", "Hiding"),
        state.focused.length > 0 ? share : "",
    );
}

/** @type {(view: View) => boolean[]} */
function showSearch(view) {
    const [result, { unit }] = [searchResult(view), view.metric];
    const size = (/** @type {import("./figures.js").Sizes} */ { after }) => `${amount(after, unit)}, ${percentage(after, view.total.after)}`;
    const found = result && `Matched: ${view.compares ? fromTo(result.sizes, unit) : size(result.sizes)}`;
    part("matched").textContent = view.state.query === "" ? "" : (found ?? "That is not a valid pattern");
    field("query").setAttribute("aria-invalid", String(!result));
    return result?.isFound ?? [];
}

/** @type {(link: HTMLElement) => Promise<void>} */
async function download({ dataset }) {
    const address = URL.createObjectURL(await unpacked(dataset.packed ?? "").blob());
    element("a", { href: address, download: dataset.name ?? "" }).click();
}

/** @type {(data: import("./data.js").Data) => void} */
function start(data) {
    let state = readState(data, location.hash);
    const heading = /** @type {HTMLElement} */ (document.querySelector("h1"));
    const [ownTitle, usual] = [heading.textContent, readState(data, "")];
    const draw = () => {
        const [view, focused] = [viewOf(data, state), document.activeElement?.id];
        const isUsual = state.metric === usual.metric && state.snapshot === usual.snapshot && view.compares === data.isDiff;
        heading.textContent = isUsual || data.keepsTitle ? ownTitle : view.metric.snapshots[state.snapshot].title;
        showControls(view);
        showFinding(view);
        part("finding").querySelectorAll("strong").forEach((name, rank) => (name.onclick = () => change({ holder: view.leaders[rank][0], name: -1 })));
        drawTimeline(view, change);
        showNarrowing(view, change);
        // The details take room from the graph, so they come first.
        drawDetails(view, change);
        drawGraph(view, showSearch(view), change);
        drawTable(view, change);
        if (focused && document.activeElement === document.body) {
            (document.getElementById(focused) ?? /** @type {HTMLElement | null} */ (document.querySelector('#graph [tabindex="0"]')))?.focus({ preventScroll: true });
        }
    };
    /** @type {Change} */
    const change = (changes, replaces = false) => {
        const before = addressOf(data, state);
        state = { ...state, ...changes };
        const address = addressOf(data, state);
        try {
            if (address !== before) history[replaces ? "replaceState" : "pushState"](null, "", address);
        } catch {
            // A sandboxed preview has no address of its own, and the page works without one.
        }
        draw();
    };
    const chosen = (/** @type {string} */ id) => Number(field(id).value);
    part("snapshot").onchange = () => change({ snapshot: chosen("snapshot") });
    part("base").onchange = () => change({ base: chosen("base") });
    part("metric").onchange = () => {
        const { snapshots, opening } = data.metrics[chosen("metric")];
        const isAlike = snapshots.length === data.metrics[state.metric].snapshots.length;
        change(isAlike ? { metric: chosen("metric") } : { metric: chosen("metric"), snapshot: opening, base: -1 });
    };
    part("order").onchange = () => change({ order: field("order").value });
    part("query").oninput = () => change({ query: field("query").value }, state.query !== "");
    for (const flag of FLAGS) part(flag).onchange = () => change({ [flag]: field(flag).checked, zoom: flag === "isPattern" ? state.zoom : [] });
    addEventListener("keydown", (event) => event.key === "Escape" && change({ zoom: [] }));
    addEventListener("popstate", () => {
        state = readState(data, location.hash);
        draw();
    });
    let width = innerWidth;
    addEventListener("resize", () => {
        if (width !== innerWidth) draw();
        width = innerWidth;
    });
    document.getElementById("offer")?.removeAttribute("hidden");
    document.getElementById("download")?.addEventListener("click", () => download(part("download")));
    part("viewer").hidden = false;
    draw();
    part("still").remove();
    // Finding other snapshots' groups while the reader looks at this one makes the first change as quick as the rest.
    const count = data.metrics[state.metric].snapshots.length;
    for (const share of [0.9, 0.6, 0.3]) setTimeout(() => layOut(viewOf(data, { ...state, snapshot: Math.floor(share * count), base: -1 }), 0.002));
}

start(await load(part("data").textContent ?? ""));
