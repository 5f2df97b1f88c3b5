// Drawing the flame graph, root at the top, and moving about in it by keyboard.

import { amount, percentage, signedAmount } from "../../script/units.js";
import { LIBRARY, PROGRAM, RUNTIME, shortName } from "./data.js";
import { element, part, swatch } from "./dom.js";
import { MOST_ROWS, layOut, pathTo } from "./layout.js";

/**
 * @typedef {import("./figures.js").View} View
 * @typedef {import("./layout.js").Box} Box
 */

const ROW_PIXELS = 20;
const CHARACTER_PIXELS = 7.3;
const OWNER_WORDS = ["the program", "libraries", "runtime and allocator wrappers", "process, thread or probe", "call or value", "unknown"];

/**
 * The place among the leading holders of the first that the box stands for, or -1.
 * @type {(view: View, box: Box) => number}
 */
function rankOf({ leaders, earlier, later }, { group, weight }) {
    if (group.key < 0 || group.held.length === 0) return -1;
    return leaders.findIndex(([holder, { before, after }]) => {
        const held = group.held.reduce((sum, walk) => sum + (walk.holder === holder ? Math.max(earlier[walk.index], later[walk.index]) : 0), 0);
        return held * 2 > weight || held * 10 > Math.max(before, after);
    });
}

/**
 * What a fold is called, and whether the search finds any of its frames.
 * @type {(view: View, box: Box, found: boolean[]) => { title: string, isFound: boolean }}
 */
function describeFold({ data, state, earlier, later }, { group }, found) {
    let [fewest, most, library, isFound] = [Infinity, 0, 0, false];
    for (const { walk, from, to } of group.passes) {
        if (earlier[walk.index] === 0 && later[walk.index] === 0) continue;
        fewest = Math.min(fewest, to - from);
        most = Math.max(most, to - from);
        for (let at = from; at < to && (state.query !== "" || (library === 0 && group.owner === LIBRARY)); at++) {
            const site = data.sites[walk.sites[at]];
            if (site.owner === LIBRARY) library ||= site.library;
            isFound ||= found[site.name];
        }
    }
    const subject = group.owner === PROGRAM ? `${shortName(data, ~group.key)} …` : group.owner === RUNTIME ? "runtime" : data.texts[library] || "libraries";
    return { title: `${subject}, ${fewest === most ? most : `${fewest} to ${most}`} frames`, isFound };
}

/**
 * Namespaces go first, and then the size.
 * @type {(parts: string[], size: string, room: number) => string}
 */
function fitLabel(parts, size, room) {
    for (const ending of [` (${size})`, ""]) {
        const first = parts.findIndex((_, at) => parts.slice(at).join("").length + ending.length <= room);
        if (first >= 0) return parts.slice(first).join("") + ending;
    }
    return room < 3 ? "" : `${[...parts[parts.length - 1]].slice(0, room - 1).join("")}…`;
}

/** @type {(view: View, box: Box) => string} */
function changeFill({ total }, { sizes, weight }) {
    const change = sizes.after - sizes.before;
    const strength = Math.abs(change) < Math.max(total.before, total.after) / 1000 ? 1 : Math.ceil((3 * Math.abs(change)) / weight);
    return `change${3 + Math.sign(change) * strength}`;
}

/** @type {(view: View, box: Box, pixels: number, found: boolean[]) => HTMLElement} */
function drawBox(view, box, pixels, found) {
    const [{ data, state, metric, compares }, { key, depth, owner }] = [view, box.group];
    const size = compares ? signedAmount(box.sizes.after - box.sizes.before, metric.unit) : amount(box.sizes.after, metric.unit);
    const figures = compares ? `${size}, to ${amount(box.sizes.after, metric.unit)}` : `${size}, ${percentage(box.sizes.after, view.total.after)}`;
    const [fold, rank] = [key < 0 ? describeFold(view, box, found) : null, rankOf(view, box)];
    const words = depth === 0 ? "all" : fold?.title;
    const { text, label } = words === undefined ? data.names[key] : { text: words, label: [words] };
    const number = rank < 0 ? "" : `${rank + 1} `;
    const room = Math.floor((box.width * pixels - 5) / CHARACTER_PIXELS);
    const isFound = depth > 0 && (fold ? fold.isFound : found[key]);
    const fill = isFound ? "found" : compares ? changeFill(view, box) : depth === 0 ? "root" : rank < 0 ? `owner${owner}` : `holder${rank}`;
    const classes = Object.entries({ fold, holder: rank >= 0, found: isFound, selected: depth > 0 && key === state.name });
    const drawn = document.createElement("button");
    drawn.id = `box${box.group.id}`;
    drawn.className = classes.filter(([, applies]) => applies).map(([name]) => name).join(" ");
    drawn.style.cssText = `left:${box.left * 100}%;width:${box.width * 100}%;top:${depth * ROW_PIXELS}px;background-color:var(--${fill})`;
    drawn.ariaLabel = `${text} (${figures})`;
    drawn.title = drawn.ariaLabel + (fold ? ". Click to open" : "");
    drawn.tabIndex = -1;
    if (room > 0) drawn.textContent = number + fitLabel(label, size, room - number.length);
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
        const [drawn, { key, depth }] = [drawBox(view, box, pixels, isFound), box.group];
        drawn.classList.toggle("caller", depth < zoomed.group.depth);
        drawn.onclick = () => {
            if (key >= 0) return change({ zoom: pathTo(box), name: box.parent ? key : -1, holder: -1 });
            change({ opened: [...view.state.opened, ~key], zoom: pathTo(zoomed).slice(0, depth - 1) });
            // The fold's first frame is now where the fold was.
            const boxes = [...graph.querySelectorAll("button")];
            boxes.find(({ style }) => style.top === drawn.style.top && style.left === drawn.style.left)?.focus({ preventScroll: true });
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
    part("legend").replaceChildren(...keys, more, element("span", { class: "screen" }, "Click a box to zoom in; arrow keys move, and Escape zooms out."));
}
