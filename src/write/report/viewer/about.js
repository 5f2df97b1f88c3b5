// The run's figures, its warnings and the download, for the snapshots in view.

import { unpacked } from "./data.js";
import { button, element, part } from "./dom.js";
import { momentOf } from "./finding.js";

/** @typedef {import("./figures.js").View} View */

/** @type {(view: View, packed: string) => Promise<void>} */
async function download({ data, state, metric }, packed) {
    const text = await unpacked(packed).text();
    const opened = metric.speedscopeHolds === "everySnapshot" ? text.replace(/"activeProfileIndex":\d+/, `"activeProfileIndex":${state.snapshot}`) : text;
    const name = (state.metric === 0 ? data.subject : `${data.subject}-${metric.name}`).replace(/[^\p{L}\p{N}_.+-]/gu, "_");
    element("a", { href: URL.createObjectURL(new Blob([opened], { type: "application/json" })), download: `${name}.speedscope.json` }).click();
}

/** @type {(view: View) => (Node | string)[]} */
function offerOf(view) {
    const { speedscope, speedscopeHolds, opening, name } = view.metric;
    if (speedscope === null) return ["The speedscope file is too large to include."];
    if (speedscopeHolds === "openingSnapshot" && view.state.snapshot !== opening) return [`The page has a speedscope file only for ${momentOf(view, opening)}.`];
    const inMetric = view.data.metrics.length > 1 ? ` of the metric ${name}` : "";
    const holds = { everySnapshot: `every snapshot${inMetric}`, openingSnapshot: `this snapshot${inMetric}`, comparison: "both sides, and what changed" };
    return [button("download", "Download for speedscope", () => download(view, speedscope)), element("span", { class: "quiet" }, ` It has ${holds[speedscopeHolds]}.`)];
}

/** @type {(view: View) => void} */
export function drawAbout(view) {
    const { state, metric, compares } = view;
    const sides = (compares ? [state.base, state.snapshot] : [state.snapshot]).map((position, side) => {
        const about = element("div", {});
        // report/about.rs wrote this, and escaped all the text in it.
        about.innerHTML = metric.snapshots[position].about;
        if (compares) about.prepend(element("h3", {}, side === 0 ? "Before" : "After"));
        return about;
    });
    part("about").replaceChildren(...sides);
    part("offer").replaceChildren(...offerOf(view));
}
