// Follows inferno's script, and replaces its search with one that goes by names alone and ignores the zoom.
/* global fontsize, fontwidth, get_params, inverted, parse_params, searchcolor, unzoom */

import { matcher } from "../script/matching.js";
import { amount, fromTo, percentage } from "../script/units.js";
import { cells } from "../script/labels.js";

const byId = (/** @type {string} */ id) => /** @type {Element} */ (document.getElementById(id));
const numberOf = (/** @type {Element} */ element, /** @type {string} */ name) => Number(element.getAttribute(name));

/** @typedef {{ before: number, after: number }} Sizes Outside a diff, `before` is 0. */

/** @type {(text: string) => Sizes} */
function parseSizes(text) {
    const [after, before = 0] = text.split(" ").map(Number);
    return { before, after };
}

/** @type {(box: Element) => Sizes} */
const sizesOf = (box) => parseSizes(box.getAttribute("data-sizes") ?? box.children[1].getAttribute("fg:w") ?? "");

/**
 * The box's own name, in full and as its label has it. An outline's lines go by their place alone.
 * @type {(box: Element) => string[]}
 */
function namesOf(box) {
    const label = (box.getAttribute("data-label") ?? "").split("\u2029").slice(1, -2).join("");
    return box === byId("frames").children[0] ? [] : [box.children[0].textContent?.slice(0, numberOf(box, "data-name")) ?? "", label];
}

/**
 * Which of the frames behind an outline match, and which of its stacks go through one. members.rs wrote them.
 * @type {(matches: (name: string) => boolean) => { frames: boolean[], stacks: boolean[] }}
 */
function matchFrames(matches) {
    /** @type {{ names: string[][], nodes: number[] }} */
    const { names, nodes } = JSON.parse(document.getElementById("stacks")?.textContent ?? '{"names": [], "nodes": []}');
    const [frames, stacks] = [names.map((forms) => forms.some(matches)), [false]];
    for (let at = 0; at < nodes.length; at += 2) stacks.push(stacks[nodes[at]] || frames[nodes[at + 1]]);
    return { frames, stacks };
}

/**
 * Colours the boxes that match, and gives the size of the stacks through the matches, each counted once.
 * @type {(matches: (name: string) => boolean) => Sizes}
 */
function highlight(matches) {
    const isMatch = (/** @type {string} */ name) => name !== "" && matches(name);
    const { frames, stacks } = matchFrames(isMatch);
    /**
     * The boxes from the root to the latest, each with whether all its stacks have been counted.
     * @type {{ row: number, isCounted: boolean }[]}
     */
    const path = [];
    const sum = { before: 0, after: 0 };
    const count = (/** @type {Sizes} */ { before, after }) => Object.assign(sum, { before: sum.before + before, after: sum.after + after });
    for (const box of byId("frames").children) {
        const rect = box.children[1];
        const row = numberOf(rect, "y") * (inverted ? 1 : -1);
        while (path.length > 0 && path[path.length - 1].row >= row) path.pop();
        const [wasCounted, isNamed] = [path[path.length - 1]?.isCounted ?? false, namesOf(box).some(isMatch)];
        if (isNamed && !wasCounted) count(sizesOf(box));
        for (const ending of isNamed || wasCounted ? [] : (box.getAttribute("data-stacks")?.split(",") ?? [])) {
            if (stacks[parseInt(ending)]) count(parseSizes(ending.slice(ending.indexOf(" ") + 1)));
        }
        const isFound = isNamed || box.getAttribute("data-frames")?.split(" ").some((frame) => frames[Number(frame)]);
        /** @type {SVGElement} */ (rect).style.fill = isFound ? searchcolor : "";
        /** @type {SVGElement} */ (box.children[2]).style.fill = isFound ? (document.documentElement.getAttribute("fill") ?? "") : "";
        path.push({ row, isCounted: wasCounted || isNamed });
    }
    return sum;
}

/** @type {(changes: Record<string, string>) => void} */
function remember(changes) {
    const kept = Object.entries({ ...get_params(), ...changes }).filter(([, value]) => value !== "");
    history.replaceState(null, "", parse_params(Object.fromEntries(kept)));
}

/** @type {(found: Sizes) => string} */
function describe(found) {
    const frames = byId("frames");
    const [unit, whole] = [frames.getAttribute("data-unit") ?? "", sizesOf(frames.children[0])];
    // What was too small to have room in the file may have matched.
    const mayBeMore = frames.getAttribute("data-partial") === "true" && (found.after < whole.after || found.before < whole.before);
    if (mayBeMore && found.before + found.after === 0) return "No match in the stacks that this file has room for";
    if (whole.before > 0) return `Matched${mayBeMore ? " in the larger stacks" : ""}: ${fromTo(found, unit)}`;
    return `Matched: ${mayBeMore ? "at least " : ""}${amount(found.after, unit)}, ${percentage(found.after, whole.after)}`;
}

window.search = (query) => {
    const matches = query.trim() === "" ? () => false : matcher(query, false);
    const sizes = highlight(matches ?? (() => false));
    byId("matched").textContent = query === "" ? "" : matches ? describe(sizes) : "That is not a valid pattern";
    byId("search").textContent = query === "" ? "Search" : "Reset Search";
    remember({ s: query });
};

window.search_prompt = () => {
    const isSearching = byId("search").textContent !== "Search";
    window.search(isSearching ? "" : (prompt("Text to find in the names, or a /pattern/ between slashes") ?? ""));
};

addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    unzoom();
    remember({ x: "", y: "" });
});

// inferno has just put the tooltip under the graph. Its middle goes if it would not fit.
addEventListener("mouseover", () => {
    const line = /** @type {Text} */ (byId("details").firstChild);
    const room = numberOf(byId("frames"), "width") / (fontsize * fontwidth) - cells(byId("matched").textContent ?? "") - 2;
    const characters = [...line.data.trim().split("\n")[0]];
    let text = characters.join("");
    for (let half = Math.floor(room / 2); cells(text) > room && half > 0; half--) {
        text = `${characters.slice(0, half).join("")}\u2026${characters.slice(-half).join("")}`;
    }
    line.data = text || " ";
});
