// The page's figures are the command's, for every fixture. PROFILES names a folder of further ones.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { ask, fixture, make, profiles } from "./support.js";
import { box, ready, table } from "./viewer.js";

const MOST_HOLDERS = 6;
const further = process.env.PROFILES ? fs.readdirSync(process.env.PROFILES).map((name) => path.join(process.env.PROFILES, name)) : [];

/** Runs in the page. Selects each holder, focuses on it and leaves it out, and notes what is shown. */
function exploreHolders(count) {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const rows = (id) => all(`#${id} tr[data-after]`).map((row) => [row.querySelector("td:not(.number, .meter)").firstChild, Number(row.dataset.after), row]);
  const sizes = () => rows("table").map(([, size]) => size);
  return [...Array(count).keys()].map((rank) => {
    const select = () => all("#table tbody tr")[rank].click();
    select();
    const share = all("#table tbody tr")[rank].cells[1].textContent;
    const seen = {
      size: Number(document.querySelector("#size").dataset.after),
      lines: rows("lines").map(([, size]) => size),
      caller: rows("callers")[0]?.[2].cells[1].textContent,
    };
    document.querySelector("#focus").click();
    const shares = [all("#table tbody tr")[0].cells[1], ...all("#size, #narrowing")].map(({ textContent }) => textContent);
    Object.assign(seen, { focused: sizes(), keepsShare: [...shares, all("#graph button")[0].title].every((text) => text.includes(share)) });
    document.querySelector("#narrowing button").click();
    document.querySelector("#ignore").click();
    seen.rest = sizes().reduce((sum, size) => sum + size, 0);
    document.querySelector("#narrowing button").click();
    return seen;
  });
}

/** Runs in the page. Gives the labels of the boxes that are smaller once they are focused on. */
function boxesThatShrink() {
  const labels = [...document.querySelectorAll("#graph button")].slice(1, 25).map(({ ariaLabel }) => ariaLabel);
  const find = (label) => [...document.querySelectorAll("#graph button")].find(({ ariaLabel }) => ariaLabel === label);
  return labels.filter((label) => {
    find(label).click();
    document.querySelector("#focus").click();
    document.querySelector("#close").click();
    const hasShrunk = !find(label);
    document.querySelector("#narrowing button").click();
    return hasShrunk;
  });
}

for (const file of [...profiles, ...further]) {
  test(`selecting, focusing and leaving out lose nothing of ${path.basename(file)}`, async () => {
    const { total, holders } = ask("why", file, "--no-symbolize");
    const { page, errors } = await ready(`${make("figures.html", ["report", file, "--no-symbolize"])}#allRows=1`);
    const leading = holders.slice(0, MOST_HOLDERS);
    const seen = await page.evaluate(exploreHolders, leading.length);
    const expected = leading.map(({ size, lines, path }, rank) => ({
      size,
      lines: lines.filter(({ file }) => file).map(({ size }) => size).slice(0, 8),
      caller: path[0]?.name ?? seen[rank].caller,
      focused: [size],
      keepsShare: true,
      rest: total - size,
    }));
    assert.deepEqual(seen, expected);
    assert.deepEqual([await page.evaluate(boxesThatShrink), errors], [[], []]);
    await page.close();
  });
}

test("leaving out a frame gives what --ignore gives", async () => {
  const { page } = await ready(`${make("ignore.html", ["report", fixture("leak.massif")])}#allFrames=1`);
  await box(page, "xmalloc").click();
  await page.click("#ignore");
  assert.deepEqual(await table(page), ask("why", fixture("leak.massif"), "--ignore", "xmalloc").holders.map(({ name, size }) => [name, size]));
});
