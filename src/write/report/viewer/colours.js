// A holder keeps its colour in every snapshot and metric.

import { UNKNOWN, overTime } from "./data.js";

/** @typedef {import("./data.js").Data} Data */

/** As many as the pictures have. */
const PICTURE_COLOURS = 6;
/** For holders that lead only in another metric. */
const FURTHER_COLOURS = ["#d6409f", "#12a5b8", "#c2a000", "#7a5230"];

/** @type {Map<number, string> | undefined} */
let holderColours;

/**
 * The holders that lead where the page opens come first, and then those that are ever largest.
 * @type {(data: Data) => Map<number, string>}
 */
export function coloursOf(data) {
    if (holderColours) return holderColours;
    const sizes = overTime(data, data.metrics[0], data.stacks.map(({ holder }) => holder), data.holders.length);
    const most = data.holders.map(({ owner }, holder) => (owner === UNKNOWN ? 0 : Math.max(...sizes.map((all) => all[holder]))));
    const largest = [...most.keys()].filter((holder) => most[holder] > 0).sort((a, b) => most[b] - most[a]);
    const [own, ...others] = data.metrics.map(({ snapshots, opening }) => snapshots[opening].leaders);
    const first = [...new Set([...own, ...largest])].slice(0, PICTURE_COLOURS);
    const colours = [...Array(PICTURE_COLOURS).keys()].map((index) => `var(--holder${index})`).concat(FURTHER_COLOURS);
    const holders = [...new Set([...first, ...others.flat()])].slice(0, colours.length);
    return (holderColours = new Map(holders.map((holder, index) => [holder, colours[index]])));
}

/** @type {(data: Data, holder: number) => string} */
export const colourOf = (data, holder) => coloursOf(data).get(holder) ?? "var(--quiet)";

/** @type {(sizes: import("./figures.js").Sizes) => string} */
export const colourOfChange = ({ before, after }) => `var(--leading${Number(after > before)})`;
