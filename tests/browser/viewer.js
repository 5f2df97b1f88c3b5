import assert from "node:assert/strict";

import { visit } from "./support.js";

export async function ready(address, options) {
  const visited = await visit(address, options);
  assert.deepEqual(visited.errors, []);
  await visited.page.locator("#graph button").first().waitFor();
  return visited;
}

export const box = (page, name) => page.locator(`#graph button[aria-label*=${JSON.stringify(name)}]`).first();
export const labels = (page) => page.$$eval("#graph button", (all) => all.map((box) => box.getAttribute("aria-label")));
export const table = (page, side = "after") =>
  page.$$eval("#table tbody tr", (rows, side) => rows.map((row) => [row.querySelector("button").textContent, Number(row.dataset[side])]), side);

/** Clicks the download button, and gives the file's name and JSON. */
export async function downloaded(page) {
  await page.evaluate(() => {
    const create = URL.createObjectURL;
    URL.createObjectURL = (blob) => ((window.savedText = blob.text()), create(blob));
    HTMLAnchorElement.prototype.click = function () {
      window.savedName = this.download;
    };
    window.savedName = "";
  });
  await page.click("#download");
  await page.waitForFunction(() => window.savedName);
  return page.evaluate(async () => [window.savedName, JSON.parse(await window.savedText)]);
}
