// The paste page, as examples/paste/build made it, served on loopback under a folder of its own.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { ask, binary, fixture, folder, profiles, serve, visit } from "./support.js";

const built = path.join(fixture(".."), "target/paste");
const address = `${await serve(() => built)}some/folder/`;
const leak = fs.readFileSync(fixture("leak.massif"));

const report = (page) => page.frameLocator("iframe");
const sizes = (page, side = "after") => report(page).locator("#table tbody tr").evaluateAll((rows, side) => rows.map((row) => Number(row.dataset[side])), side);
const file = (name, content) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });

async function shown(page) {
  await page.locator("#result:not([hidden]), #error:not([hidden])").waitFor();
  assert.equal(await page.textContent("#error"), "");
  await report(page).locator("#graph button").first().waitFor();
}

async function give(...files) {
  const visited = await visit(address);
  await visited.page.setInputFiles("#files", files);
  return visited;
}

async function download(page, id) {
  const [saved] = await Promise.all([page.waitForEvent("download"), page.click(id)]);
  return fs.readFileSync(await saved.path(), "utf8");
}

/** What the command says on standard error, less its name, of a file that it knows by its bare name. */
function said(name, content, ...args) {
  fs.writeFileSync(path.join(folder, name), content);
  const { stderr } = spawnSync(binary, ["report", name, "-o", "said.html", ...args], { cwd: folder, encoding: "utf8" });
  return stderr.split("\n").filter(Boolean).map((line) => line.replace(/^heapflame: (error: )?/, ""));
}

for (const name of profiles) {
  test(`${path.basename(name)} has the command's total`, async () => {
    const { page, errors } = await give(name);
    await shown(page);
    const { total } = ask("why", name);
    await report(page).locator("#more").evaluateAll((buttons) => buttons.forEach((button) => button.click()));
    assert.equal((await sizes(page)).reduce((sum, size) => sum + size), total);
    assert.equal(JSON.parse(await download(page, "#speedscope")).profiles[0].endValue, total);
    assert.deepEqual(errors, []);
    await page.close();
  });
}

test("every compression is read, of text and of binary data", async () => {
  const pprof = execFileSync(binary, [fixture("leak.massif"), "-q", "-f", "pprof"]);
  const packed = ["gzip", "zstd", "xz", "bzip2"].map((tool) => execFileSync(tool, ["-c"], { input: leak }));
  for (const content of [...packed, pprof, gzipSync(pprof)]) {
    const { page } = await give(file("packed", content));
    await shown(page);
    assert.equal((await sizes(page))[0], 163_840);
  }
});

test("a quoted paste gives the report and the command's picture, and nothing leaves the page", async () => {
  const { page, errors } = await visit(address);
  await page.waitForLoadState("networkidle");
  const requests = [];
  page.on("request", (request) => requests.push(`${request.method()} ${request.url()}`));
  assert.match(await page.textContent("main"), /Nothing leaves your browser/);
  const quoted = `It leaks:\n${fs.readFileSync(fixture("leak.ms_print.txt"), "utf8").replace(/^/gm, "> ")}`;
  await page.fill("#text", quoted);
  await page.click("#read");
  await shown(page);
  assert.match(await report(page).locator("#finding li").first().textContent(), /^remember_session \(leak\.c:16\) holds 160\.0 KiB/);
  assert.equal(await download(page, "#svg"), execFileSync(binary, ["-q", "-f", "svg"], { input: quoted, encoding: "utf8" }));
  assert.match(await download(page, "#html"), /^<!DOCTYPE html>/);
  assert.deepEqual([errors, requests.filter((request) => !request.startsWith("GET blob:") && request !== `GET ${address}worker.js`)], [[], []]);
});

test("two dropped files give a comparison from the older, which can be turned round", async () => {
  const { page } = await visit(address);
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(["main;load 9000\n"], "a.folded", { lastModified: 2 }));
    transfer.items.add(new File(["main;load 5000\n"], "b.folded", { lastModified: 1 }));
    return transfer;
  });
  await page.dispatchEvent("main", "drop", { dataTransfer });
  await shown(page);
  assert.deepEqual([await sizes(page, "before"), await sizes(page)], [[5000], [9000]]);
  await page.click("#swap");
  await report(page).locator('#table tr[data-after="5000"]').waitFor();
  assert.equal(await page.textContent("#names"), "From a.folded to b.folded");
});

test("errors and warnings are the command's, and a name stays text", async () => {
  const name = "<img src=x onerror=alert(1)>.txt";
  const refused = await give(file(name, "Dear all,\nit leaks.\n"));
  await refused.page.locator("#error:not([hidden])").waitFor();
  assert.deepEqual([[await refused.page.textContent("#error")], refused.errors], [said(name, "Dear all,\nit leaks.\n"), []]);

  const cut = leak.subarray(0, leak.length - 30);
  const { page } = await give(file(name, cut));
  await shown(page);
  assert.deepEqual(await page.locator("#warnings li").allTextContents(), said(name, cut));
  assert.ok(await page.locator("#warnings li").first().isVisible());
  assert.equal(await page.locator("img").count(), 0);
});

test("a file past the limit is refused with the command to use", async () => {
  fs.writeFileSync(path.join(folder, "huge.massif"), "");
  fs.truncateSync(path.join(folder, "huge.massif"), 100_000_001);
  const { page } = await give(path.join(folder, "huge.massif"));
  assert.match(await page.textContent("#error"), /up to 100 MB.*heapflame report huge\.massif -o report\.html$/);
});

test("the page answers while a large file is read, and the reading can be cancelled", async () => {
  const stacks = Array.from({ length: 1_000_000 }, (_, at) => `main;f${at % 997};g${at % 1009};h${at} 1\n`);
  const { page } = await give(file("large.folded", stacks.join("")));
  await page.waitForTimeout(300);
  await page.click("#cancel");
  await page.fill("#text", "main;load 5\n");
  await page.click("#read");
  await shown(page);
  assert.deepEqual(await sizes(page), [5]);
});

test("all that is fetched is under 2 MB, and the page fits a phone", async () => {
  assert.ok(fs.readdirSync(built).reduce((sum, name) => sum + fs.statSync(path.join(built, name)).size, 0) < 2_000_000);
  const { page } = await visit(address, { viewport: { width: 390, height: 800 } });
  const fits = () => page.evaluate(() => document.documentElement.scrollWidth <= innerWidth);
  assert.ok(await fits());
  await page.setInputFiles("#files", fixture("leak.massif"));
  await shown(page);
  assert.ok(await fits());
});

test("on paper the first page has the report, without the page's buttons, and the last has its end", async () => {
  const { page } = await give(file("leak.massif", leak));
  await shown(page);
  const pages = execFileSync("pdftotext", ["-", "-"], { input: await page.pdf() }).toString().split("\f");
  assert.match(pages[0], /remember_session/);
  assert.doesNotMatch(pages.join(""), /Another profile/);
  assert.match(pages.join(""), /Snapshots/);
});

test("Back leads to the form with its text, and Forward to the report", async () => {
  const { page } = await visit(address);
  await page.fill("#text", "main;load 300");
  await page.click("#read");
  await shown(page);
  await page.evaluate(() => history.back());
  await page.locator("#text").waitFor();
  assert.equal(await page.inputValue("#text"), "main;load 300");
  await page.evaluate(() => history.forward());
  await shown(page);
});

test("opened as a file, the page says how to serve it", async () => {
  const { page } = await visit(`file://${built}/index.html`);
  assert.match(await page.innerText("#error"), /only from a web server/);
});
