// The heading and the finding: `why`'s words for one snapshot, or what changed between two.

import { amount, fromTo } from "../../script/units.js";
import { colourOf, colourOfChange } from "./colours.js";
import { placeOf } from "./data.js";
import { breakable, element, mark, part } from "./dom.js";
import { changeOf, heaviestSites } from "./figures.js";
import { briefPlace } from "./table.js";

/** @typedef {import("./figures.js").View} View */

/** @type {(view: View, position: number) => string} */
export const momentOf = ({ metric }, position) => metric.snapshots[position].label.replace(/: [^:]*$/, "");

/**
 * What one side alone says gets that side's name.
 * @type {(view: View, textsOf: (snapshot: import("./data.js").Snapshot) => string[]) => string[]}
 */
function ofBothSides({ metric, state }, textsOf) {
    const [before, after] = [state.base, state.snapshot].map((position) => textsOf(metric.snapshots[position]));
    const onlyBefore = before.filter((text) => !after.includes(text)).map((text) => `Before: ${text}`);
    return [...onlyBefore, ...after.map((text) => (before.includes(text) ? text : `After: ${text}`))];
}

/** @type {(snapshot: import("./data.js").Snapshot) => string[]} */
function caveatsOf({ finding }) {
    const parsed = element("div", {});
    parsed.innerHTML = finding;
    return [...parsed.querySelectorAll(".caveat")].map(({ textContent }) => textContent ?? "");
}

/** @type {(view: View) => HTMLElement[]} */
function comparison(view) {
    const { data, metric, whole } = view;
    const sites = heaviestSites(data, view.allRows);
    const items = view.leaders.map(([holder, sizes]) => {
        const place = briefPlace(placeOf(data, sites.get(holder) ?? 0));
        const placed = place ? [" (", element("code", {}, place), ")"] : [];
        const item = element("li", {}, element("strong", {}, element("code", {}, data.holders[holder].name), ...placed, ` ${fromTo(sizes, metric.unit)}`));
        const recorded = view.recorded.get(holder) ?? sizes;
        if (recorded.before !== sizes.before || recorded.after !== sizes.after) {
            const [before, after] = [recorded.before, recorded.after].map((size) => amount(size, metric.unit));
            item.append(element("p", { class: "recorded" }, `This allows for stacks that may only have crossed the threshold. Each snapshot alone gives ${before} and ${after}.`));
        }
        return item;
    });
    const [changeBelow, changeInAll] = [view.below, whole].map(changeOf);
    const crossing = `Below the threshold, with any stacks that only crossed it: ${fromTo(view.below, metric.unit)}.`;
    const caveats = [...(changeBelow > 0 && changeBelow * 100 >= changeInAll ? [crossing] : []), ...ofBothSides(view, caveatsOf)];
    return [
        element("p", { class: "summary" }, `In all: ${fromTo(whole, metric.unit)}.`),
        element("ol", {}, ...items),
        ...caveats.map((text) => element("p", { class: "caveat" }, text)),
    ];
}

/** @type {(headline: HTMLElement) => void} */
function keepAmountsWhole({ lastChild }) {
    const pieces = (lastChild?.textContent ?? "").split(/([+-]?[\d.,]+ \w+)/);
    lastChild?.replaceWith(...pieces.map((piece, at) => (at % 2 === 1 ? element("span", { class: "whole" }, piece) : piece)));
}

/** @type {(finding: HTMLElement) => HTMLElement} */
function expander(finding) {
    const words = () => (finding.classList.contains("expanded") ? "Less about the others" : "More about the others");
    const button = element("button", { id: "expand", class: "screen" }, words());
    button.onclick = () => {
        finding.classList.toggle("expanded");
        button.textContent = words();
    };
    return button;
}

/** @type {(view: View, change: import("./state.js").Change) => void} */
export function drawFinding(view, change) {
    const [{ data, state, metric, compares }, finding] = [view, part("finding")];
    const snapshot = metric.snapshots[state.snapshot];
    if (compares) finding.replaceChildren(...comparison(view));
    // write/why.rs wrote this, and escaped every name in it.
    else finding.innerHTML = snapshot.finding;
    finding.querySelectorAll("code").forEach((code) => code.replaceChildren(...breakable(code.textContent ?? "")));
    const changes = view.leaders.map(([, sizes]) => changeOf(sizes));
    finding.querySelectorAll("li").forEach((item, rank) => {
        const [[holder, sizes], headline] = [view.leaders[rank], /** @type {HTMLElement} */ (item.firstElementChild)];
        const share = changes[rank] / (compares ? changes[0] : view.whole.after);
        item.style.cssText = `--fill: ${compares ? colourOfChange(sizes) : colourOf(data, holder)}; --share: ${100 * share}%`;
        keepAmountsWhole(headline);
        if (snapshot.guesses[holder]) headline.append(mark("a guess"));
        Object.assign(headline, { id: `leader${rank}`, tabIndex: 0, role: "button" });
        headline.onclick = () => change({ selected: `h${holder}` });
        headline.onkeydown = ({ key }) => key === "Enter" ? headline.click() : undefined;
    });
    if (finding.querySelector("li + li > div")) finding.querySelector("ol")?.after(expander(finding));
}

/**
 * `ownTitle` is the one that the page was written with, which is that of the view that it opens on.
 * @type {(view: View, ownTitle: string, isOpening: boolean) => void}
 */
export function drawHeading(view, ownTitle, isOpening) {
    const { data, state, metric, compares } = view;
    const { title, preface } = metric.snapshots[state.snapshot];
    const compared = () => `${data.subject}, ${momentOf(view, state.base)} to ${momentOf(view, state.snapshot)}`;
    const heading = /** @type {HTMLElement} */ (document.querySelector("h1"));
    document.title = heading.textContent = isOpening || data.keepsTitle ? ownTitle : compares ? compared() : title;
    const words = compares ? ofBothSides(view, (snapshot) => snapshot.preface) : preface;
    part("preface").replaceChildren(...words.map((text) => element("p", {}, text)));
}
