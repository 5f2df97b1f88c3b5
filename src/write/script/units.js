// Amounts for people to read, spelt as in unit.rs.

/** @type {Record<string, [number, string[]]>} */
const MULTIPLES = {
    bytes: [1024, ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"]],
    microseconds: [1000, ["µs", "ms", "s"]],
};

/** @type {(value: number, unit: string) => string} */
export function exactAmount(value, unit) {
    const digits = value.toLocaleString("en-US");
    return unit === "count" ? digits : `${digits} ${value === 1 ? unit.replace(/s$/, "") : unit}`;
}

/** @type {(value: number, unit: string) => string} */
export function amount(value, unit) {
    if (!(unit in MULTIPLES)) return exactAmount(value, unit);
    const [step, names] = MULTIPLES[unit];
    let [size, index] = [value, 0];
    while (size >= step - 0.05 && index + 1 < names.length) [size, index] = [size / step, index + 1];
    // Rust rounds a half to the even digit.
    const tenths = size * 10;
    const rounded = tenths % 1 === 0.5 ? 2 * Math.round(tenths / 2) : Math.round(tenths);
    return index === 0 ? `${value} ${names[0]}` : `${(rounded / 10).toFixed(1)} ${names[index]}`;
}

/** @type {(difference: number, unit: string) => string} */
export function signedAmount(difference, unit) {
    return (difference > 0 ? "+" : difference < 0 ? "-" : "") + amount(Math.abs(difference), unit);
}

/** @type {(part: number, whole: number) => string} */
export function percentage(part, whole) {
    return `${(whole > 0 ? (100 * part) / whole : 0).toFixed(1)}%`;
}

/** @type {(sizes: { before: number, after: number }, unit: string) => string} */
export function fromTo({ before, after }, unit) {
    if (before === after) return `unchanged at ${amount(after, unit)}`;
    return `${signedAmount(after - before, unit)}, from ${amount(before, unit)} to ${amount(after, unit)}`;
}
