// Making elements. Text only ever goes in as text.

/** @typedef {Node | string} Child */

/** @type {(id: string) => HTMLElement} */
export const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(tag: string, attributes: Record<string, string>, ...children: Child[]) => HTMLElement} */
export function element(tag, attributes, ...children) {
    const made = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    made.append(...children);
    return made;
}

/** @type {(tag: string, attributes: Record<string, string | number>, ...children: Child[]) => SVGElement} */
export function shape(tag, attributes, ...children) {
    const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
    made.append(...children);
    return made;
}

/**
 * `id` lets the keyboard's focus come back to it after the page is drawn anew.
 * @type {(id: string, text: string, act: () => void, className?: string) => HTMLElement}
 */
export function button(id, text, act, className = "") {
    const made = element("button", { id, class: className }, text);
    made.addEventListener("click", act);
    return made;
}

/** @type {(fill: string, text: string) => HTMLElement} */
export const swatch = (fill, text) => element("span", { class: "key", style: `--fill: var(--${fill})` }, text);

/** @type {(text: string) => HTMLElement} */
export const numberCell = (text) => element("td", { class: "number" }, text);
