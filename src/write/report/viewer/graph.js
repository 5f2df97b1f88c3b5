// Drawing the flame graph, root at the top, and moving about in it by keyboard.

import { fit } from "../../script/labels.js";
import { amount, percentage, signedAmount } from "../../script/units.js";
import { element, part, swatch } from "./dom.js";
import { MOST_ROWS, layOut, pathTo } from "./layout.js";

/**
 * @typedef {import("./figures.js").View} View
 * @typedef {import("./layout.js").Box} Box
 */

const ROW_PIXELS = 20;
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
 * What a box is called, and the names of the frames that it stands for. `name` is its own among those, or -1.
 * @type {(view: View, group: Box["group"]) => { text: string, label: string, names: number[], name: number, isLine: boolean }}
 */
function subjectOf({ data, state }, { key, depth }) {
    const encoded = (/** @type {string[]} */ parts) => ["", ...parts, "", ""].join("\u2029");
    if (depth === 0) return { text: "all", label: encoded(["all"]), names: [], name: -1, isLine: false };
    if (state.allFrames) return { text: data.names[key].text, label: encoded(data.names[key].label), names: [key], name: key, isLine: false };
    const { text, label, isLine, sites, ownSite } = data.parts[key];
    return { text, label, names: sites.map((site) => data.sites[site].name), name: ownSite > 0 ? data.sites[ownSite].name : -1, isLine };
}

/** @type {(view: View, box: Box) => string} */
function changeFill({ total }, { sizes, weight }) {
    const change = sizes.after - sizes.before;
    const strength = Math.abs(change) < Math.max(total.before, total.after) / 1000 ? 1 : Math.ceil((3 * Math.abs(change)) / weight);
    return `change${3 + Math.sign(change) * strength}`;
}

/** @type {(view: View, box: Box, pixels: number, found: boolean[]) => HTMLElement} */
function drawBox(view, box, pixels, found) {
    const [{ data, state, metric, compares }, { depth, owner, held }, { before, after }] = [view, box.group, box.sizes];
    const size = compares && before !== after ? signedAmount(after - before, metric.unit) : amount(after, metric.unit);
    const figures = compares ? `${signedAmount(after - before, metric.unit)}, to ${amount(after, metric.unit)}` : `${size}, ${percentage(after, view.total.after)}`;
    const [{ text, label, names, name, isLine }, rank] = [subjectOf(view, box.group), rankOf(view, box)];
    const isGuess = (isLine || rank >= 0) && metric.snapshots[state.snapshot].guesses[held[0].holder] !== undefined;
    const isFound = names.some((name) => found[name]);
    const plain = depth === 0 ? "root" : isLine ? "line" : `owner${owner}`;
    const leading = compares ? `leading${Number(after > before)}` : `holder${rank}`;
    const isLeading = rank >= 0 && (!compares || before !== after);
    const fill = isFound ? "found" : isLeading ? leading : compares ? changeFill(view, box) : plain;
    const isSelected = isLine ? held[0].holder === state.holder : name >= 0 && name === state.name;
    const classes = Object.entries({ line: isLine, holder: isLeading, guess: isGuess, found: isFound, selected: isSelected });
    const drawn = document.createElement("button");
    drawn.id = `box${box.group.id}`;
    drawn.className = classes.filter(([, applies]) => applies).map(([name]) => name).join(" ");
    drawn.style.cssText = `left:${box.left * 100}%;width:${box.width * 100}%;top:${depth * ROW_PIXELS}px;background-color:var(--${fill})`;
    drawn.ariaLabel = `${text} (${figures})`;
    const listed = names.length > 1 || name < 0 ? names.slice(0, MOST_IN_TOOLTIP).map((name) => data.names[name].text) : [];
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

/** @type {(view: View, isFound: boolean[], change: import("./state.js").Change) => void} */
export function drawGraph(view, isFound, change) {
    const graph = part("graph");
    const pixels = graph.clientWidth || 1000;
    const { boxes, zoomed } = layOut(view, 3 / pixels);
    /** @type {Map<Box, HTMLElement>} */
    const buttons = new Map();
    for (const box of boxes) {
        const [drawn, { depth, held }] = [drawBox(view, box, pixels, isFound), box.group];
        drawn.classList.toggle("caller", depth < zoomed.group.depth);
        drawn.onclick = () => {
            const { name, isLine } = subjectOf(view, box.group);
            change({ zoom: pathTo(box), name, holder: isLine ? held[0].holder : -1 });
        };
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
        ? [swatch("change6", "grew"), swatch("change3", "unchanged"), swatch("change0", "shrank")]
        : OWNER_WORDS.flatMap((words, owner) => (owners.has(owner) ? [swatch(`owner${owner}`, words)] : []));
    const more = rows - zoomed.group.depth > MOST_ROWS ? "Zoom in to see deeper frames. " : "";
    const outline = view.state.allFrames ? "" : "An outline; \u201cAll frames\u201d draws every frame. ";
    part("legend").replaceChildren(...keys, outline + more, element("span", { class: "screen" }, "Click a box to zoom in; arrow keys move, and Escape zooms out."));
}
