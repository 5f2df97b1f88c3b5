// Drawing the flame graph, root at the top, and moving about in it by keyboard.

import { amount, percentage, signedAmount } from "../../script/units.js";
import { LIBRARY, PROGRAM, RUNTIME, UNKNOWN, shortName } from "./data.js";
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
 * What most of the box is: its owner, the rank of the holder that it is or -1, and whether the search finds it.
 * @type {(view: View, box: Box, found: boolean[]) => { owner: number, rank: number, isFound: boolean, counts: number[], library: number }}
 */
function natureOf({ data, holders }, box, found) {
    const leading = holders.slice(0, 3).map(([holder]) => holder);
    const held = leading.map(() => 0);
    let [owner, library, fewest, most, isFound] = [UNKNOWN, 0, Infinity, 0, false];
    for (const { row, steps } of box.walks) {
        const { from, to } = steps[box.depth - 1];
        fewest = Math.min(fewest, to - from);
        most = Math.max(most, to - from);
        for (let at = from; at < to; at++) {
            const site = data.sites[row.sites[at]];
            const holds = row.sites[at] === row.heldAt;
            owner = Math.min(owner, site.isWrapper && !holds ? RUNTIME : site.owner);
            if (site.owner === LIBRARY) library ||= site.library;
            if (holds && leading.includes(row.holder)) held[leading.indexOf(row.holder)] += Math.max(row.before, row.after);
            isFound ||= found[site.name];
        }
    }
    return { owner, rank: box.key < 0 ? -1 : held.findIndex((weight) => weight * 2 > box.weight), isFound, counts: [fewest, most], library };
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

/** @type {(view: View, box: Box, nature: ReturnType<typeof natureOf>) => string} */
function foldTitle({ data }, box, { owner, library, counts: [fewest, most] }) {
    const subject = owner === PROGRAM ? `${shortName(data, ~box.key)} …` : owner === RUNTIME ? "runtime" : data.texts[library] || "libraries";
    return `${subject}, ${fewest === most ? most : `${fewest} to ${most}`} frames`;
}

/** @type {(view: View, box: Box) => string} */
function changeFill({ total }, { sizes, weight }) {
    const change = sizes.after - sizes.before;
    const strength = Math.abs(change) < Math.max(total.before, total.after) / 1000 ? 1 : Math.ceil((3 * Math.abs(change)) / weight);
    return `change${3 + Math.sign(change) * strength}`;
}

/** @type {(view: View, box: Box, pixels: number, isFound: boolean[]) => { drawn: HTMLElement, owner: number }} */
function drawBox(view, box, pixels, isFound) {
    const { data, state, metric, compares } = view;
    const size = compares ? signedAmount(box.sizes.after - box.sizes.before, metric.unit) : amount(box.sizes.after, metric.unit);
    const figures = compares ? `${size}, to ${amount(box.sizes.after, metric.unit)}` : `${size}, ${percentage(box.sizes.after, view.total.after)}`;
    const nature = box.parent && natureOf(view, box, isFound);
    const [isFold, rank] = [box.key < 0, nature?.rank ?? -1];
    const parts = !nature ? ["all"] : isFold ? [foldTitle(view, box, nature)] : data.names[box.key].label;
    const key = rank < 0 ? "" : `${rank + 1} `;
    const room = Math.floor((box.width * pixels - 5) / CHARACTER_PIXELS);
    const fill = compares ? changeFill(view, box) : !nature ? "root" : rank < 0 ? `owner${nature.owner}` : `holder${rank}`;
    const title = `${nature && !isFold ? data.names[box.key].text : parts[0]} (${figures})`;
    const classes = Object.entries({
        fold: isFold,
        holder: rank >= 0,
        found: nature?.isFound,
        selected: box.parent !== null && box.key === state.name,
    });
    const attributes = {
        id: `box${pathTo(box).join(".")}`,
        class: classes.filter(([, applies]) => applies).map(([name]) => name).join(" "),
        style: `left:${box.left * 100}%;width:${box.width * 100}%;top:${box.depth * ROW_PIXELS}px;--fill:var(--${fill})`,
        title: isFold ? `${title}. Click to open` : title,
        "aria-label": title,
        tabindex: "-1",
    };
    return { drawn: element("button", attributes, room < 1 ? "" : key + fitLabel(parts, size, room - key.length)), owner: nature?.owner ?? -1 };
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
    const owners = new Set();
    for (const box of boxes) {
        const { drawn, owner } = drawBox(view, box, pixels, isFound);
        drawn.classList.toggle("caller", box.depth < zoomed.depth);
        drawn.onclick = () => {
            if (box.key < 0) change({ opened: [...view.state.opened, ~box.key], zoom: pathTo(zoomed).slice(0, box.depth - 1) });
            else change({ zoom: pathTo(box), name: box.parent ? box.key : -1, holder: -1 });
        };
        drawn.onkeydown = (event) => {
            if (!event.key.startsWith("Arrow") || event.altKey) return;
            event.preventDefault();
            buttons.get(neighbour(box, event.key) ?? box)?.focus();
        };
        buttons.set(box, drawn);
        owners.add(owner);
    }
    buttons.get(zoomed)?.setAttribute("tabindex", "0");
    const rows = boxes[boxes.length - 1].depth + 1;
    graph.style.height = `${rows * ROW_PIXELS}px`;
    graph.replaceChildren(...buttons.values());
    const keys = view.compares
        ? [swatch("change6", "grew"), swatch("change3", "unchanged"), swatch("change0", "shrank")]
        : OWNER_WORDS.flatMap((words, owner) => (owners.has(owner) ? [swatch(`owner${owner}`, words)] : []));
    const more = rows - zoomed.depth > MOST_ROWS ? "Zoom in to see deeper frames. " : "";
    part("legend").replaceChildren(...keys, more, element("span", { class: "screen" }, "Click a box to zoom in; arrow keys move, and Escape zooms out."));
}
