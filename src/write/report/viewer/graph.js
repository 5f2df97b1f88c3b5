// Drawing the flame graph, root at the top, and moving about in it by keyboard.

import { fit } from "../../script/labels.js";
import { amount, fromTo, percentage, signedAmount } from "../../script/units.js";
import { colourOf, colourOfChange } from "./colours.js";
import { element, part, swatch } from "./dom.js";
import { MOST_ROWS, layOut, pathTo } from "./layout.js";
import { titleOf } from "./subjects.js";

/**
 * @typedef {import("./figures.js").View} View
 * @typedef {import("./layout.js").Box} Box
 */

const ROW_PIXELS = 24;
const CHARACTER_PIXELS = 7.3;
const MOST_IN_TOOLTIP = 20;
const OWNER_WORDS = ["the program", "libraries", "runtime and allocator wrappers", "process, thread or probe", "call or value", "unknown"];

/**
 * The place among the leading holders of the first that the box stands for, or -1.
 * @type {(view: View, box: Box) => number}
 */
function rankOf({ leaders, earlier, later }, { group, weight }) {
    if (group.held.length === 0) return -1;
    return leaders.findIndex(([holder, { before, after }]) => {
        const held = group.held.reduce((sum, walk) => sum + (walk.holder === holder ? Math.max(earlier[walk.index], later[walk.index]) : 0), 0);
        return held * 2 > weight || held * 10 > Math.max(before, after);
    });
}

/**
 * What a box is called, the names of the frames that it stands for, and what a click on it selects.
 * @type {(view: View, group: Box["group"]) => { text: string, label: string, names: number[], subject: string, isLine: boolean }}
 */
function contentOf({ data, state }, { key, depth, held }) {
    const encoded = (/** @type {string[]} */ parts) => ["", ...parts, "", ""].join("\u2029");
    if (depth === 0) return { text: "all", label: encoded(["all"]), names: [], subject: "", isLine: false };
    if (state.allFrames) return { text: data.names[key].text, label: encoded(data.names[key].label), names: [key], subject: `n${key}`, isLine: false };
    const { text, label, isLine, sites } = data.parts[key];
    return { text, label, names: sites.map((site) => data.sites[site].name), subject: isLine ? `h${held[0].holder}` : `p${key}`, isLine };
}

/** @type {(view: View, box: Box, found: import("./search.js").Found) => boolean} */
function isFoundIn(view, { group }, found) {
    const [{ data, state, earlier, later }, { names, isLine }] = [view, contentOf(view, group)];
    if (group.depth === 0) return false;
    if (names.some((name) => found.names[name]) || (!state.allFrames && found.parts[group.key])) return true;
    const stacks = group.stacks.filter((stack) => earlier[stack] + later[stack] > 0).map((stack) => data.stacks[stack]);
    if (isLine) return stacks.some(({ holder, heldAt }) => found.holders[holder] || found.sites[heldAt]);
    // The holder's own line has a box to itself in an outline.
    const isHere = (/** @type {number} */ site) => found.sites[site] && names.includes(data.sites[site].name);
    return found.hasSites && stacks.some(({ sites, heldAt }) => sites.some((site) => isHere(site) && (state.allFrames || site !== heldAt)));
}

/** @type {(view: View, box: Box) => string} */
function changeFill({ total }, { sizes, weight }) {
    const change = sizes.after - sizes.before;
    const strength = Math.abs(change) < Math.max(total.before, total.after) / 1000 ? 1 : Math.ceil((3 * Math.abs(change)) / weight);
    return `var(--change${3 + Math.sign(change) * strength})`;
}

/** @type {(view: View, box: Box, pixels: number, found: import("./search.js").Found | null) => HTMLElement} */
function drawBox(view, box, pixels, found) {
    const [{ data, state, metric, compares }, { depth, owner, held }, { before, after }] = [view, box.group, box.sizes];
    const size = compares && before !== after ? signedAmount(after - before, metric.unit) : amount(after, metric.unit);
    const figures = compares ? fromTo(box.sizes, metric.unit) : `${size}, ${percentage(after, view.whole.after)}`;
    const [{ text, label, names, subject, isLine }, rank] = [contentOf(view, box.group), rankOf(view, box)];
    const isGuess = (isLine || rank >= 0) && metric.snapshots[state.snapshot].guesses[held[0].holder] !== undefined;
    const isFound = found !== null && isFoundIn(view, box, found);
    const plain = compares ? changeFill(view, box) : `var(--${depth === 0 ? "root" : isLine ? "line" : `owner${owner}`})`;
    const isLeading = rank >= 0 && (!compares || before !== after);
    const leading = () => (compares ? colourOfChange(box.sizes) : colourOf(data, view.leaders[rank][0]));
    const fill = isFound ? "var(--found)" : isLeading ? leading() : plain;
    const isSelected = subject !== "" && (subject === state.selected || (subject[0] === "p" && state.selected[0] === "p" && titleOf(data, state.selected) === text));
    const classes = Object.entries({ line: isLine, holder: isLeading, guess: isGuess, found: isFound, selected: isSelected });
    const drawn = document.createElement("button");
    drawn.id = `box${box.group.id}`;
    drawn.className = classes.filter(([, applies]) => applies).map(([name]) => name).join(" ");
    drawn.style.cssText = `left:${box.left * 100}%;width:${box.width * 100}%;top:${depth * ROW_PIXELS}px;--fill:${fill}`;
    drawn.ariaLabel = `${text} (${figures})`;
    const listed = names.length > 1 || isLine ? names.slice(0, MOST_IN_TOOLTIP).map((name) => data.names[name].text) : [];
    const more = names.length > MOST_IN_TOOLTIP ? [`\u2026 and ${names.length - MOST_IN_TOOLTIP} more`] : [];
    drawn.title = [drawn.ariaLabel, ...listed, ...more].join("\n");
    drawn.tabIndex = -1;
    const number = rank < 0 ? "" : `${rank + 1}${isGuess ? "?" : ""} `;
    drawn.textContent = fit(`${number}${label}  ${size}`, Math.floor((box.width * pixels - 5) / CHARACTER_PIXELS));
    return drawn;
}

/** @type {(box: Box, key: string) => Box | null | undefined} */
function neighbour(box, key) {
    const siblings = box.parent?.children ?? [];
    if (key === "ArrowUp") return box.parent;
    if (key === "ArrowDown") return box.children[0];
    return siblings[siblings.indexOf(box) + (key === "ArrowLeft" ? -1 : 1)];
}

/**
 * `pixels` is the width that the labels are made to fit.
 * @type {(view: View, found: import("./search.js").Found | null, pixels: number, change: import("./state.js").Change) => void}
 */
export function drawGraph(view, found, pixels, change) {
    const graph = part("graph");
    const { boxes, zoomed } = layOut(view, 3 / pixels);
    /** @type {Map<Box, HTMLElement>} */
    const buttons = new Map();
    for (const box of boxes) {
        const [drawn, { depth }] = [drawBox(view, box, pixels, found), box.group];
        drawn.classList.toggle("caller", depth < zoomed.group.depth);
        drawn.onclick = () => change({ zoom: pathTo(box), selected: contentOf(view, box.group).subject });
        drawn.onkeydown = (event) => {
            if (!event.key.startsWith("Arrow") || event.altKey) return;
            event.preventDefault();
            buttons.get(neighbour(box, event.key) ?? box)?.focus();
        };
        buttons.set(box, drawn);
    }
    buttons.get(zoomed)?.setAttribute("tabindex", "0");
    const rows = boxes[boxes.length - 1].group.depth + 1;
    graph.style.height = `${rows * ROW_PIXELS}px`;
    graph.replaceChildren(...buttons.values());
    const owners = new Set(boxes.slice(1).map(({ group }) => group.owner));
    const keys = view.compares
        ? [swatch("var(--change6)", "grew"), swatch("var(--change3)", "unchanged"), swatch("var(--change0)", "shrank")]
        : OWNER_WORDS.flatMap((words, owner) => (owners.has(owner) ? [swatch(`var(--owner${owner})`, words)] : []));
    if (!view.compares && graph.querySelector(".line:not(.holder)")) keys.push(swatch("var(--line)", "another holder's line"));
    const more = rows - zoomed.group.depth > MOST_ROWS ? "Zoom in to see deeper frames. " : "";
    const help = element("span", { class: "screen" }, "Click a box to zoom in and see its details.");
    part("legend").replaceChildren(...keys, more, help);
    part("zoom-out").hidden = zoomed.group.depth === 0;
}
