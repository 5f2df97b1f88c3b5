// Charts of size over time: the whole heap by holder, and one selection.

import { amount } from "../../script/units.js";
import { UNKNOWN, overTime } from "./data.js";
import { element, part, shape, swatch } from "./dom.js";

/**
 * @typedef {import("./figures.js").View} View
 * @typedef {import("./state.js").Change} Change
 * @typedef {{ fill: string, sizes: number[] }} Band It has a size for each snapshot.
 * @typedef {Band & { holder: number, name: string }} HolderBand
 */

const MOST_BANDS = 6;
/** @type {Record<string, string | undefined>} */
const TIME_WORDS = { i: " instructions", B: " allocated and freed", s: " s" };

/** @type {(time: number, unit: string) => string} */
function timeLabel(time, unit) {
    if (unit === "ms") return `${(time / 1000).toFixed(2)} s`;
    if (unit === "clock") return new Date(time * 1000).toISOString().slice(11, 19);
    if (["dump", "interval", "snapshot"].includes(unit)) return `${unit} ${time}`;
    const number = unit === "B" ? amount(time, "bytes") : new Intl.NumberFormat("en-US", { notation: "compact" }).format(time);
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
 * `lines` are the total and the resident set, at every moment. A click picks the nearest snapshot.
 * @type {(view: View, bands: Band[], lines: number[][], size: [number, number], change: Change) => SVGElement}
 */
export function chart({ metric, state, compares }, bands, lines, [width, height], change) {
    const dated = metric.snapshots.flatMap(({ time }, position) => (time === null ? [] : [{ time, position }]));
    const times = metric.points.map(([time]) => time).concat(dated.map(({ time }) => time));
    const [start, end, top, bottom] = [Math.min(...times), Math.max(...times), 18, height - 18];
    const levels = [metric.snapshots.map(() => 0)];
    for (const { sizes } of bands) levels.push(levels[levels.length - 1].map((level, position) => level + sizes[position]));
    const most = Math.max(1, ...lines.flat(), ...dated.map(({ position }) => levels[bands.length][position]));
    const x = (/** @type {number} */ time) => 4 + ((width - 8) * (time - start)) / (end - start || 1);
    const y = (/** @type {number} */ size) => bottom - ((bottom - top) * size) / most;
    const columns = columnsOf(metric, dated, levels);
    const edge = (/** @type {number} */ level) => columns.map(({ time, heights }) => `${x(time)},${y(heights[level])}`);
    const svg = shape("svg", { class: "chart", viewBox: `0 0 ${width} ${height}`, height, role: "img", "aria-label": "Size over time" });
    svg.append(shape("path", { d: `M0 ${top}H${width}M0 ${bottom}H${width}`, stroke: "var(--grid)" }));
    bands.forEach(({ fill }, index) => {
        svg.append(shape("polygon", { points: [...edge(index + 1), ...edge(index).reverse()].join(" "), fill: `var(--${fill})`, stroke: "var(--page)", "stroke-width": 0.75 }));
    });
    lines.forEach((sizes, index) => {
        const points = metric.points.flatMap(([time], at) => (index > 0 && sizes[at] === 0 ? [] : `${x(time)},${y(sizes[at])}`)).join(" ");
        svg.append(shape("polyline", { points, fill: "none", stroke: "var(--quiet)", "stroke-dasharray": index > 0 ? "6 4" : "none" }));
    });
    for (const { time, position } of dated) {
        if (position !== state.snapshot && !(compares && position === state.base)) continue;
        const dashes = position === state.snapshot ? "none" : "3 3";
        svg.append(shape("path", { d: `M${x(time)} ${top - 2}V${bottom + 2}`, stroke: "var(--text)", "stroke-width": 2, "stroke-dasharray": dashes }));
    }
    svg.append(
        shape("text", { y: top - 5 }, amount(Math.round(most), metric.unit)),
        shape("text", { y: height - 3 }, timeLabel(start, metric.timeUnit)),
        shape("text", { x: width, y: height - 3, "text-anchor": "end" }, timeLabel(end, metric.timeUnit)),
    );
    svg.addEventListener("click", (event) => {
        const frame = svg.getBoundingClientRect();
        const distance = (/** @type {{ time: number }} */ { time }) => Math.abs(x(time) - ((event.clientX - frame.left) * width) / frame.width);
        change({ snapshot: dated.reduce((nearest, next) => (distance(next) <= distance(nearest) ? next : nearest)).position });
    });
    return svg;
}

/** @type {Map<View["metric"], HolderBand[]>} */
const knownBands = new Map();

/** @type {(view: View) => HolderBand[]} */
function bandsOf({ data, metric }) {
    const sizes = overTime(data, metric, data.stacks.map(({ holder }) => holder), data.holders.length);
    const most = data.holders.map(({ owner }, holder) => (owner === UNKNOWN ? 0 : Math.max(...sizes.map((all) => all[holder]))));
    const { leaders } = metric.snapshots[metric.opening];
    const largest = [...most.keys()].filter((holder) => most[holder] > 0).sort((a, b) => most[b] - most[a]);
    const bands = [...new Set([...leaders, ...largest])].slice(0, MOST_BANDS).map((holder, index) => {
        const name = data.holders[holder].name;
        const brief = name.length > 40 ? `…${name.slice(-39)}` : name;
        return { holder, name: index < leaders.length ? `${index + 1} ${brief}` : brief, fill: `holder${index}`, sizes: sizes.map((all) => all[holder]) };
    });
    const others = sizes.map((all, position) => all.reduce((sum, size) => sum + size, 0) - bands.reduce((sum, band) => sum + band.sizes[position], 0));
    return [...bands, { holder: -1, name: "other", fill: `owner${UNKNOWN}`, sizes: others }];
}

/** @type {(view: View, change: Change) => void} */
export function drawTimeline(view, change) {
    const [section, { metric }] = [part("timeline"), view];
    section.hidden = !metric.snapshots.some(({ time }) => time !== null);
    if (section.hidden) return;
    const bands = knownBands.get(metric) ?? bandsOf(view);
    knownBands.set(metric, bands);
    const [totals, resident] = [1, 2].map((column) => metric.points.map((point) => point[column]));
    const [mostTotal, mostResident] = [Math.max(...totals), Math.max(...resident)];
    // On one scale, a much larger resident set would flatten the heap.
    const factor = mostResident > 3 * mostTotal ? mostTotal / mostResident : 1;
    const keys = bands.map(({ name, fill }) => swatch(fill, name));
    if (metric.points.length > metric.snapshots.length) keys.push(swatch("quiet", "line: the total, also between trees"));
    if (mostResident > 0) keys.push(swatch("quiet", `resident set, dashed (up to ${amount(mostResident, "bytes")}${factor < 1 ? ", on a scale of its own" : ""})`));
    const lines = [totals, resident.map((size) => size * factor)];
    section.replaceChildren(chart(view, bands, lines, [section.clientWidth || 600, 170], change), element("div", { class: "keys" }, ...keys));
}
