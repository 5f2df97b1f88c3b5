// Fitting a box's label to its width, as label.rs does.

/** @type {(text: string) => number} */
export const cells = (text) => {
    let sum = 0;
    for (const c of text) {
        const isNarrow = c <= "\u052f" || c === "\u2026" || c === "\u2192";
        sum += isNarrow ? 1 : c >= "\u2e80" && c <= "\ud7ff" ? 2 : 3;
    }
    return sum;
};

/** @type {(fields: string[], room: number) => string} */
const fitName = (fields, room) => {
    if (room < 3) return "";
    if (cells(fields.join("")) <= room) return fields.join("");
    const parts = fields.slice(0, -2);
    for (const size of [fields[fields.length - 1], ""]) {
        for (let first = 0; first < parts.length; first++) {
            const text = parts.slice(first).join("") + size;
            if (cells(text) <= room) return text;
        }
    }
    const line = /:\d+$/.exec(parts[parts.length - 1])?.[0];
    if (line && line.length <= room) return line;
    let text = "";
    for (const c of parts[parts.length - 1]) {
        if (cells(text + c) >= room) break;
        text += c;
    }
    // A number is kept whole or not at all.
    if (/[\da-fA-Fx.,]/.test(parts[parts.length - 1][text.length])) text = text.replace(/\d[\da-fA-Fx.,]*$/, "");
    return /[\p{L}\p{N}]/u.test(text) ? text + "\u2026" : "";
};

/** @type {(encoded: string, room: number) => string} */
export const fit = (encoded, room) => {
    const [key, ...parts] = encoded.split("\u2029");
    return room < Math.max(key.length - 1, 1) ? "" : (key + fitName(parts, room - key.length)).trimEnd();
};
