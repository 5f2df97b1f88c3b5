// Follows inferno's script, and replaces its labels with our own.
/* global fontsize, fontwidth */
import { fit } from "../script/labels.js";

window.update_text_for_elements = (boxes) => {
    const padding = 4;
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
