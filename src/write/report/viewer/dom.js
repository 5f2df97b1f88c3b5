// Making elements. Text only ever goes in as text.

/** @typedef {Node | string} Child */

/** @type {(id: string) => HTMLElement} */
export const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(id: string) => HTMLInputElement} */
export const field = (id) => /** @type {HTMLInputElement} */ (part(id));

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
    const made = element("button", { id, class: className }, ...breakable(text));
    made.addEventListener("click", act);
    return made;
}

/** @type {(fill: string, text: string) => HTMLElement} */
export const swatch = (fill, text) => element("span", { class: "key", style: `--fill: ${fill}` }, text);

/** @type {(text: string) => HTMLElement} */
export const numberCell = (text) => element("td", { class: "number" }, text);

/**
 * A name or a path that breaks after its separators, and never inside a line's number.
 * @type {(text: string) => Child[]}
 */
export function breakable(text) {
    const end = /[^/:]{0,24}:\d+$/.exec(text)?.[0] ?? "";
    const pieces = text.slice(0, text.length - end.length).split(/(?<=::|\/)/);
    const parts = [...pieces.filter(Boolean), ...(end ? [element("span", { class: "whole" }, end)] : [])];
    return parts.flatMap((piece, at) => (at > 0 ? [element("wbr", {}), piece] : [piece]));
}

/** @type {(text: string) => HTMLElement} */
export const mark = (text) => element("span", { class: "mark" }, text);
