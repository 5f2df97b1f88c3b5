// What a search finds: names, and the files and lines that the finding gives.

import { matcher } from "../../script/matching.js";
import { partsOf, shortName } from "./data.js";
import { addSizes, noSizes } from "./figures.js";

/**
 * @typedef {import("./figures.js").View} View
 * @typedef {object} Found Each list says whether the thing in that place matches.
 * @property {boolean[]} names
 * @property {boolean[]} parts
 * @property {boolean[]} holders
 * @property {boolean[]} sites By their file and line.
 * @property {boolean} hasSites
 * @property {import("./figures.js").Sizes} sizes Of the stacks through any of them.
 */

/**
 * A query is for a file only if it has a dot, a slash or a line, or `main` would find all of main.c.
 * @type {(view: View, query: string) => boolean[]}
 */
function sitesAt({ data, state }, query) {
    // It may have been copied from `load (…/src/db.c:12)`.
    const place = (/ \((\S+:\d+)\)$/.exec(query)?.[1] ?? query).replace(/^…/, "");
    const [, file = "", line] = /^(.*?)(?::(\d+))?$/.exec(place) ?? [];
    const matches = line || /[./]/.test(file.replace(/^\/(.+)\/$/, "$1")) ? matcher(file, state.isPattern) : null;
    const isFile = data.texts.map((text, at) => at > 0 && matches !== null && matches(text));
    return data.sites.map((site) => isFile[site.file] && (!line || site.line === Number(line)));
}

/**
 * Null if there is no query, or its pattern is not valid.
 * @type {(view: View) => Found | null}
 */
export function search(view) {
    const { data, state, rows, compares } = view;
    const query = state.query.trim();
    const matches = query === "" ? null : matcher(query, state.isPattern);
    if (!matches) return null;
    const names = data.names.map(({ text }, name) => matches(text) || matches(shortName(data, name)));
    // A holder or a box goes by its function's name, where its frame may be a nameless closure.
    const holders = data.holders.map(({ name }) => matches(name));
    const parts = data.parts.map(({ text, isLine }) => !isLine && matches(text));
    const [sites, sizes] = [sitesAt(view, query), noSizes()];
    for (const row of rows) {
        const hasFrame = row.sites.some((site) => sites[site] || names[data.sites[site].name]);
        if (hasFrame || holders[row.holder] || partsOf(data, row, compares).some((part) => parts[part])) addSizes(sizes, row);
    }
    return { names, parts, holders, sites, hasSites: sites.includes(true), sizes };
}
