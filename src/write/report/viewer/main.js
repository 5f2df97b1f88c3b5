// Starting the viewer, and drawing the page anew whenever the address changes.

import { drawAbout } from "./about.js";
import { connectControls, drawControls } from "./controls.js";
import { load } from "./data.js";
import { drawDetails } from "./details.js";
import { part } from "./dom.js";
import { viewOf } from "./figures.js";
import { drawFinding, drawHeading } from "./finding.js";
import { drawGraph } from "./graph.js";
import { layOut } from "./layout.js";
import { search } from "./search.js";
import { addressOf, readState } from "./state.js";
import { drawTable } from "./table.js";
import { drawTimeline } from "./timeline.js";

/** Labels that fit this width also fit A4 and Letter. */
const PAPER_PIXELS = 660;

/** @type {(method: "pushState" | "replaceState", address: string) => void} */
function remember(method, address) {
    try {
        history[method]({ scrolled: scrollY }, "", address);
    } catch {
        // A sandboxed preview has no address of its own, and the page works without one.
    }
}

/** @type {(data: import("./data.js").Data) => void} */
function start(data) {
    let [state, isPrinting] = [readState(data, location.hash), false];
    const [ownTitle, usual] = [document.title, readState(data, "")];
    const draw = () => {
        const [view, focused] = [viewOf(data, state), document.activeElement?.id];
        const found = search(view);
        drawHeading(view, ownTitle, state.metric === usual.metric && state.snapshot === usual.snapshot && (view.compares ? state.base : -1) === usual.base);
        drawControls(view, found, change);
        drawFinding(view, change);
        drawTimeline(view, change);
        // The details take room from the graph, so they come first.
        drawDetails(view, change);
        drawGraph(view, found, isPrinting ? PAPER_PIXELS : part("graph").clientWidth || 1000, change);
        drawTable(view, change);
        drawAbout(view);
        if (focused && document.activeElement === document.body) {
            (document.getElementById(focused) ?? /** @type {HTMLElement | null} */ (document.querySelector('#graph [tabindex="0"]')))?.focus({ preventScroll: true });
        }
    };
    /** @type {import("./state.js").Change} */
    const change = (changes, replaces = false) => {
        const before = addressOf(data, state);
        state = { ...state, ...changes };
        const address = addressOf(data, state);
        if (address !== before) remember(replaces ? "replaceState" : "pushState", address);
        draw();
        if (changes.selected) part("size").scrollIntoView({ block: "nearest" });
    };
    connectControls(data, () => state, change);
    addEventListener("popstate", () => {
        state = readState(data, location.hash);
        draw();
    });
    let width = innerWidth;
    addEventListener("resize", () => {
        if (width !== innerWidth) draw();
        width = innerWidth;
    });
    for (const name of ["beforeprint", "afterprint"]) {
        addEventListener(name, () => {
            isPrinting = name === "beforeprint";
            draw();
        });
    }
    // The browser would restore the place before the page has been drawn.
    const scrolled = history.state?.scrolled ?? 0;
    history.scrollRestoration = "manual";
    let pending = 0;
    addEventListener("scroll", () => {
        clearTimeout(pending);
        pending = setTimeout(() => remember("replaceState", location.href), 100);
    });
    part("viewer").hidden = false;
    part("still").hidden = true;
    try {
        draw();
    } catch (error) {
        [part("viewer").hidden, part("still").hidden] = [true, false];
        throw error;
    }
    part("still").remove();
    scrollTo(0, scrolled);
    // Finding other snapshots' groups while the reader looks at this one makes the first change as quick as the rest.
    const count = data.metrics[state.metric].snapshots.length;
    for (const share of [0.9, 0.6, 0.3]) setTimeout(() => layOut(viewOf(data, { ...state, snapshot: Math.floor(share * count), base: -1 }), 0.002));
}

start(await load(part("data").textContent ?? ""));
