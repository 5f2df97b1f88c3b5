// Follows inferno's script, and replaces its labels with ones chosen as in label.rs.
/* global fontsize, fontwidth */

/** @type {(text: string) => number} */
export const cells = (text) => {
    let sum = 0;
    for (const c of text) {
        const isNarrow = c <= "\u052f" || c === "\u2026" || c === "\u2192";
        sum += isNarrow ? 1 : c >= "\u2e80" && c <= "\ud7ff" ? 2 : 3;
    }
    return sum;
};

/** @type {(parts: string[], room: number) => string} */
const fitName = (parts, room) => {
    if (room < 3) return "";
    for (const size of [parts.pop(), ""]) {
        for (let first = 0; first < parts.length; first++) {
            const text = parts.slice(first).join("") + size;
            if (cells(text) <= room) return text;
        }
    }
    let text = "";
    for (const c of parts[parts.length - 1]) {
        if (cells(text + c) >= room) break;
        text += c;
    }
    return text + "\u2026";
};

/** @type {(encoded: string, room: number) => string} */
const fit = (encoded, room) => {
    const [key, ...parts] = encoded.split("\u2029");
    return room < 1 ? "" : (key + fitName(parts, room - key.length)).trimEnd();
};

window.update_text_for_elements = (boxes) => {
    const padding = 3;
    const width = Number(document.getElementById("frames")?.getAttribute("width"));
    for (const box of boxes) {
        const [, rect, text] = box.children;
        /** @type {(name: string) => number} */
        const percent = (name) => parseFloat(rect.getAttribute(name) ?? "0");
        const room = ((percent("width") * width) / 100 - 2 * padding) / (fontsize * fontwidth);
        text.setAttribute("x", `${percent("x") + (100 * padding) / width}%`);
        text.textContent = fit(box.getAttribute("data-label") ?? "", Math.floor(room));
    }
};
