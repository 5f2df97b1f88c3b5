// Follows inferno's script, and replaces its search with one that goes by names alone and ignores the zoom.
/* global fontsize, fontwidth, get_params, inverted, parse_params, searchcolor, unzoom */

import { matcher } from "../script/matching.js";
import { amount, fromTo, percentage } from "../script/units.js";
import { cells } from "./labels.js";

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
 * The frames that a box stands for, in preorder: one, or a fold's.
 * @type {(box: Element) => { depth: number, sizes: Sizes, names: string[] }[]}
 */
function framesOf(box) {
    const members = box.getAttribute("data-members")?.split("\u2028").map((member) => member.split("\u2029"));
    if (members) return members.map(([depth, sizes, ...names]) => ({ depth: Number(depth), sizes: parseSizes(sizes), names }));
    const length = numberOf(box, "data-name");
    const label = (box.getAttribute("data-label") ?? "").split("\u2029").slice(1, -1).join("");
    return [{ depth: 0, sizes: sizesOf(box), names: length > 0 ? [box.children[0].textContent?.slice(0, length) ?? "", label] : [] }];
}

/**
 * Colours the boxes that match, and gives the size of the stacks through them, each counted once.
 * @type {(matches: (name: string) => boolean) => Sizes}
 */
function highlight(matches) {
    /**
     * The boxes from the root to the latest, each with whether its frames are at or above a match.
     * @type {{ row: number, covered: boolean[] }[]}
     */
    const path = [];
    const sum = { before: 0, after: 0 };
    for (const box of byId("frames").children) {
        const rect = box.children[1];
        const row = numberOf(rect, "y") * (inverted ? 1 : -1);
        while (path.length > 0 && path[path.length - 1].row >= row) path.pop();
        // By depth within the box, whether a frame's callers have a match.
        const below = [path[path.length - 1]?.covered[numberOf(box, "data-under")] ?? false];
        let isFound = false;
        const covered = framesOf(box).map(({ depth, sizes, names }) => {
            const isMatch = names.some((name) => name !== "" && matches(name));
            if (isMatch && !below[depth]) {
                sum.before += sizes.before;
                sum.after += sizes.after;
            }
            isFound ||= isMatch;
            return (below[depth + 1] = below[depth] || isMatch);
        });
        /** @type {SVGElement} */ (rect).style.fill = isFound ? searchcolor : "";
        path.push({ row, covered });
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
    // A box that is too thin to draw is not in the file, and may have matched.
    const mayBeMore = frames.getAttribute("data-partial") === "true" && (found.after < whole.after || found.before < whole.before);
    if (mayBeMore && found.before + found.after === 0) return "No match in the boxes wide enough to draw";
    if (whole.before > 0) return `Matched${mayBeMore ? " in the boxes drawn" : ""}: ${fromTo(found, unit)}`;
    return `Matched: ${mayBeMore ? "at least " : ""}${amount(found.after, unit)}, ${percentage(found.after, whole.after)}`;
}

window.search = (query) => {
    const matches = query === "" ? () => false : matcher(query, false);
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
