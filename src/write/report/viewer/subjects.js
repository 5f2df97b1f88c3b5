// What can be selected, focused on or left out. Each is spelt as a letter and a number, so that it fits in the address.
//
//   h3   a holder: the stacks that it holds
//   p3   a part of the outline: the stacks through its boxes, with those of its closures
//   n3   a frame's name: the stacks that have such a frame

import { partsOf, shortName } from "./data.js";

/**
 * @typedef {import("./data.js").Data} Data
 * @typedef {string} Subject
 */

/** @type {(subject: Subject, letter: string) => number} */
export const numberAs = (subject, letter) => (subject[0] === letter ? Number(subject.slice(1)) : -1);

/** @type {(data: Data, word: string) => boolean} */
export function isSubject(data, word) {
    const counts = { h: data.holders.length, p: data.parts.length, n: data.names.length };
    return /^[hpn]\d+$/.test(word) && Number(word.slice(1)) < counts[/** @type {"h"} */ (word[0])];
}

/** @type {(data: Data, subject: Subject) => string} */
export function titleOf(data, subject) {
    const number = Number(subject.slice(1));
    return subject[0] === "h" ? data.holders[number].name : subject[0] === "p" ? data.parts[number].text : shortName(data, number);
}

/**
 * A comparison of two files has several parts with one text, which all count.
 * @type {(data: Data, subject: Subject, compares: boolean) => (stack: import("./data.js").Stack) => boolean}
 */
export function testFor(data, subject, compares) {
    const number = Number(subject.slice(1));
    if (subject[0] === "h") return ({ holder }) => holder === number;
    if (subject[0] === "n") return ({ sites }) => sites.some((site) => data.sites[site].name === number);
    const isAlike = data.parts.map(({ text }) => text === data.parts[number].text);
    return (stack) => partsOf(data, stack, compares).some((part) => isAlike[part]);
}
