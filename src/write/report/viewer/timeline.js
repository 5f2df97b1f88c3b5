// Charts of size over time: the whole heap by holder, and one selection.

import { amount } from "../../script/units.js";
import { coloursOf } from "./colours.js";
import { UNKNOWN, overTime } from "./data.js";
import { element, part, shape, swatch } from "./dom.js";

/**
 * @typedef {import("./figures.js").View} View
 * @typedef {import("./state.js").Change} Change
 * @typedef {{ name: string, fill: string, sizes: number[] }} Band It has a size for each snapshot.
 */

const MOST_NAME_CHARACTERS = 40;
const [LEAST_CHART_PIXELS, MOST_CHART_PIXELS] = [160, 300];
/** @type {Record<string, string | undefined>} */
const TIME_WORDS = { i: " instructions", B: " allocated and freed", s: " s" };

/** @type {(time: number, unit: string) => string} */
function timeLabel(time, unit) {
    if (unit === "ms") return `${(time / 1000).toFixed(2)} s`;
    if (unit === "clock") return new Date(time * 1000).toISOString().slice(11, 19);
    if (["dump", "interval", "search", "snapshot"].includes(unit)) return `${unit} ${time}`;
    const number = unit === "B" ? amount(time, "bytes") : new Intl.NumberFormat("en-US", { notation: "compact", compactDisplay: "long" }).format(time);
    return number + (TIME_WORDS[unit] ?? "");
}

/**
 * The bands' heights at every moment from the first tree to the last. Where the heap dips between two trees, they shrink to fit under it.
 * @type {(metric: View["metric"], dated: { time: number, position: number }[], levels: number[][]) => { time: number, heights: number[] }[]}
 */
function columnsOf({ points }, dated, levels) {
    return dated.flatMap(({ time, position }, index) => {
        const next = dated[index + 1];
        const between = points.filter(([at]) => next && at > time && at < next.time).map(([at, total]) => {
            const heights = levels.map((level) => level[position] + ((level[next.position] - level[position]) * (at - time)) / (next.time - time));
            const scale = Math.min(1, total / (heights[heights.length - 1] || 1));
            return { time: at, heights: heights.map((height) => height * scale) };
        });
        return [{ time, heights: levels.map((level) => level[position]) }, ...between];
    });
}

/**
 * `lines` are the total and the resident set, at every moment. Pointing describes the nearest snapshot, and a click picks it.
 * @type {(view: View, bands: Band[], lines: number[][], size: [number, number], change: Change) => HTMLElement}
 */
export function chart({ metric, state, compares }, bands, lines, [width, height], change) {
    const dated = metric.snapshots.flatMap(({ time }, position) => (time === null ? [] : [{ time, position }]));
    const times = metric.points.map(([time]) => time).concat(dated.map(({ time }) => time));
    const [start, end, top, bottom] = [Math.min(...times), Math.max(...times), 16, height - 26];
    const levels = [metric.snapshots.map(() => 0)];
    for (const { sizes } of bands) levels.push(levels[levels.length - 1].map((level, position) => level + sizes[position]));
    const most = Math.max(1, ...lines.flat(), ...dated.map(({ position }) => levels[bands.length][position]));
    const x = (/** @type {number} */ time) => 5 + ((width - 10) * (time - start)) / (end - start || 1);
    const y = (/** @type {number} */ size) => bottom - ((bottom - top) * size) / most;
    const columns = columnsOf(metric, dated, levels);
    const edge = (/** @type {number} */ level) => columns.map(({ time, heights }) => `${x(time)},${y(heights[level])}`);
    const svg = shape("svg", { class: "chart", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "Size over time" });
    svg.append(shape("path", { d: `M0 ${top}H${width}M0 ${y(most / 2)}H${width}M0 ${bottom}H${width}`, stroke: "var(--grid)" }));
    bands.forEach(({ fill }, index) => {
        svg.append(shape("polygon", { points: [...edge(index + 1), ...edge(index).reverse()].join(" "), fill, stroke: "var(--page)", "stroke-width": 0.75 }));
    });
    lines.forEach((sizes, index) => {
        const points = metric.points.flatMap(([time], at) => (index > 0 && sizes[at] === 0 ? [] : `${x(time)},${y(sizes[at])}`)).join(" ");
        svg.append(shape("polyline", { points, fill: "none", stroke: "var(--quiet)", "stroke-dasharray": index > 0 ? "6 4" : "none" }));
    });
    /** @type {(time: number) => string} */
    const upright = (time) => `M${x(time)} ${top - 2}V${bottom + 6}`;
    for (const { time, position } of dated) {
        const isChosen = position === state.snapshot || (compares && position === state.base);
        svg.append(shape("circle", { cx: x(time), cy: bottom + 6, r: isChosen ? 4 : dated.length > 60 ? 1.5 : 2.5, fill: isChosen ? "var(--text)" : "var(--quiet)" }));
        if (isChosen) svg.append(shape("path", { d: upright(time), stroke: "var(--text)", "stroke-width": 1.5, "stroke-dasharray": position === state.snapshot ? "none" : "3 3" }));
    }
    const [pointer, tip] = [shape("path", { stroke: "var(--text)", opacity: 0.5 }), element("div", { class: "tip", hidden: "" })];
    svg.append(
        pointer,
        shape("text", { y: top - 5 }, amount(Math.round(most), metric.unit)),
        shape("text", { y: height - 2 }, timeLabel(start, metric.timeUnit)),
        shape("text", { x: width, y: height - 2, "text-anchor": "end" }, timeLabel(end, metric.timeUnit)),
    );
    const nearest = (/** @type {MouseEvent} */ event) => {
        const frame = svg.getBoundingClientRect();
        const distance = (/** @type {{ time: number }} */ { time }) => Math.abs(x(time) - ((event.clientX - frame.left) * width) / frame.width);
        return dated.reduce((best, next) => (distance(next) <= distance(best) ? next : best));
    };
    svg.onclick = (event) => change({ snapshot: nearest(event).position });
    svg.onpointermove = (event) => {
        const { time, position } = nearest(event);
        const present = bands.filter(({ sizes }) => sizes[position] > 0).reverse();
        const rows = present.map(({ name, fill, sizes }) => swatch(fill, `${amount(sizes[position], metric.unit)} ${name}`));
        const [{ label }, when] = [metric.snapshots[position], timeLabel(time, metric.timeUnit)];
        tip.replaceChildren(element("b", {}, label), element("div", { class: "quiet" }, label.includes(when) ? "" : when), ...rows);
        tip.style.cssText = x(time) > width / 2 ? "left: 0" : "right: 0";
        tip.hidden = false;
        pointer.setAttribute("d", upright(time));
    };
    svg.onpointerleave = () => {
        tip.hidden = true;
        pointer.removeAttribute("d");
    };
    return element("div", { class: "plot" }, svg, tip);
}

/** @type {Map<View["metric"], Band[]>} */
const knownBands = new Map();

/** @type {(view: View) => Band[]} */
function bandsOf({ data, metric }) {
    const sizes = overTime(data, metric, data.stacks.map(({ holder }) => holder), data.holders.length);
    const bands = [...coloursOf(data)].map(([holder, fill]) => {
        const { name } = data.holders[holder];
        const brief = name.length > MOST_NAME_CHARACTERS ? `…${name.slice(1 - MOST_NAME_CHARACTERS)}` : name;
        return { name: brief, fill, sizes: sizes.map((all) => all[holder]) };
    });
    const others = sizes.map((all, position) => all.reduce((sum, size) => sum + size, 0) - bands.reduce((sum, band) => sum + band.sizes[position], 0));
    return [...bands, { name: "other", fill: `var(--owner${UNKNOWN})`, sizes: others }].filter((band) => band.sizes.some((size) => size > 0));
}

/** @type {(view: View, change: Change) => void} */
export function drawTimeline(view, change) {
    const [section, { metric }] = [part("timeline"), view];
    section.hidden = !metric.snapshots.some(({ time }) => time !== null);
    if (section.hidden) return;
    const ofHolders = knownBands.get(metric) ?? bandsOf(view);
    knownBands.set(metric, ofHolders);
    // In a comparison red and blue mean grew and shrank, so they cannot also mean two holders.
    const whole = () => metric.snapshots.map((_, position) => ofHolders.reduce((sum, { sizes }) => sum + sizes[position], 0));
    const bands = view.compares ? [{ name: "all holders", fill: `var(--owner${UNKNOWN})`, sizes: whole() }] : ofHolders;
    const [totals, resident] = [1, 2].map((column) => metric.points.map((point) => point[column]));
    const [mostTotal, mostResident] = [Math.max(...totals), Math.max(...resident)];
    // On one scale, a much larger resident set would flatten the heap.
    const factor = mostResident > 3 * mostTotal ? mostTotal / mostResident : 1;
    const words = ["The line is the total."];
    if (mostResident > 0) words.push(`The dashes are the resident set, up to ${amount(mostResident, "bytes")}${factor < 1 ? ", on a scale of its own" : ""}.`);
    const help = element("span", { class: "screen" }, " Click above a dot to see that snapshot.");
    const keys = element("div", { class: "keys" }, ...bands.map(({ name, fill }) => swatch(fill, name)), element("div", { class: "quiet" }, words.join(" "), help));
    section.replaceChildren(keys);
    // Beside a long finding, the chart takes the room that there is.
    const height = Math.min(MOST_CHART_PIXELS, Math.max(LEAST_CHART_PIXELS, section.clientHeight - keys.offsetHeight - 40));
    keys.before(chart(view, bands, [totals, resident.map((size) => size * factor)], [keys.clientWidth || 600, height], change));
}
