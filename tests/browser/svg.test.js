import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { fixture, folder, make, visit } from "./support.js";

const box = (page, name) => page.locator("#frames > g", { has: page.locator("title", { hasText: name }) }).first();
const labels = (page) => page.$$eval("#frames > g", (all) => all.map((g) => g.querySelector("text")?.textContent ?? ""));

/** The labels that leave their box, and the other texts that leave the picture. */
const spills = (page) =>
  page.$$eval("text", (texts) =>
    texts
      .filter((text) => {
        const frame = text.closest("#frames > g")?.querySelector("rect") ?? document.documentElement.querySelector("rect");
        const [inner, outer] = [text.getBoundingClientRect(), frame.getBoundingClientRect()];
        const isOutside = inner.left < outer.left || inner.right > outer.right || inner.top < outer.top - 1 || inner.bottom > outer.bottom + 1;
        return inner.width > 0 && isOutside;
      })
      .map((text) => text.textContent),
  );

test("a click zooms, and the reset restores the same labels", async () => {
  const { page, errors } = await visit(make("p.svg", [fixture("search.massif")]));
  const before = await labels(page);
  await box(page, "search::Index::build").click();
  assert.equal(await box(page, "search::Index::build").locator("rect").getAttribute("width"), "100.0000%");
  assert.equal(await box(page, "search::Corpus::load").isVisible(), false);
  assert.notDeepEqual(await labels(page), before);
  assert.deepEqual(await spills(page), []);
  await page.click("#unzoom");
  assert.deepEqual(await labels(page), before);
  assert.deepEqual(errors, []);
});

test("a search matches full names, and gives their share", async () => {
  const { page, errors } = await visit(make("p.svg", [], "main;A<hidden_argument>::f(int);held 25\nmain;g;held 75\n"));
  const fill = (name) => box(page, name).locator("rect").evaluate((rect) => getComputedStyle(rect).fill);
  assert.equal(await fill("A<"), await fill("g ("));
  page.once("dialog", (dialog) => dialog.accept("hidden_arg"));
  await page.click("#search");
  assert.equal(await page.textContent("#matched"), "Matched: 25, 25.0%");
  assert.notEqual(await fill("A<"), await fill("g ("));
  assert.deepEqual(errors, []);
});

test("a search is literal, ignores case and the zoom, and finds the frames that the outline leaves out", async () => {
  const deep = Array.from({ length: 60 }, (_, level) => `std::step${level}`);
  const stacks = `main;${deep.join(";")};reallocate(int) 3072\nmain;${deep.slice(0, 30).join(";")};HashMap<K>::extend 768\nmain;[part.so] 256\n`;
  const { page, errors } = await visit(make("p.svg", ["--unit", "bytes"], stacks));
  const matched = (query) => page.evaluate((query) => (window.search(query), document.getElementById("matched").textContent), query);
  await box(page, "[part.so]").click();
  assert.equal(await matched("REALLOCATE(int)"), "Matched: 3.0 KiB, 75.0%");
  await page.keyboard.press("Escape");
  assert.equal(await box(page, "[part.so]").locator("rect").getAttribute("width"), "6.2500%");
  for (const [query, expected] of [
    ["step12", "Matched: 3.8 KiB, 93.8%"],
    ["step45", "Matched: 3.0 KiB, 75.0%"],
    ["HashMap::extend", "Matched: 768 B, 18.8%"],
    ["[part.so]", "Matched: 256 B, 6.3%"],
    ["KiB", "Matched: 0 B, 0.0%"],
    ["/step45|extend|reallocate/", "Matched: 3.8 KiB, 93.8%"],
    ["/(/", "That is not a valid pattern"],
  ]) {
    assert.equal(await matched(query), expected, query);
  }
  assert.deepEqual(errors, []);
});

test("a search marks the box that stands for a frame, and finds a line", async () => {
  const { page } = await visit(make("p.svg", [fixture("holders/shop.massif")]));
  const found = (query) =>
    page.evaluate((query) => {
      window.search(query);
      const marked = [...document.querySelectorAll("#frames > g")].filter((box) => box.children[1].style.fill !== "");
      return [document.getElementById("matched").textContent, ...marked.map((box) => box.children[2].textContent.split("  ")[0])];
    }, query);
  assert.deepEqual(await found("Harness::poll"), ["Matched: 8.7 MiB, 36.7%", "tokio"]);
  assert.deepEqual(await found("images.rs:14"), ["Matched: 5.9 MiB, 24.7%", "2 images.rs:14"]);
});

test("a search says when boxes that are not drawn may match too", async () => {
  const stacks = "main;parse 100000\nmain;draw 50000\nmain;draw;parse 1\nmain;rare 1\n";
  const answers = async (flags) => {
    const { page } = await visit(make("p.svg", ["--unit", "bytes", ...flags], stacks));
    return page.evaluate(() => ["parse", "rare", "main"].map((query) => (window.search(query), document.getElementById("matched").textContent)));
  };
  assert.deepEqual(await answers(["--all-frames"]), ["Matched: at least 97.7 KiB, 66.7%", "No match in the stacks that this file has room for", "Matched: 146.5 KiB, 100.0%"]);
  assert.deepEqual(await answers([]), ["Matched: 97.7 KiB, 66.7%", "Matched: 1 B, 0.0%", "Matched: 146.5 KiB, 100.0%"]);
});

test("a search in a diff gives both sizes, for frames that the outline leaves out too", async () => {
  const deep = Array.from({ length: 60 }, (_, level) => `std::step${level}`).join(";");
  const sides = [`main;${deep};grow 100\nmain;shrink 700\nmain;same 50\n`, `main;${deep};grow 900\nmain;shrink 200\nmain;same 50\n`].map((stacks, side) => {
    fs.writeFileSync(path.join(folder, `side${side}`), stacks);
    return path.join(folder, `side${side}`);
  });
  const { page, errors } = await visit(make("d.svg", ["diff", "--unit", "bytes", ...sides]));
  const matched = await page.evaluate(() => ["step30", "shrink", "same", "main"].map((query) => (window.search(query), document.getElementById("matched").textContent)));
  const expected = ["+800 B, from 100 B to 900 B", "-500 B, from 700 B to 200 B", "unchanged at 50 B", "+300 B, from 850 B to 1.1 KiB"];
  assert.deepEqual([matched, errors], [expected.map((text) => `Matched: ${text}`), []]);
});

test("a long name stays on its line, clear of the match", async () => {
  const { page } = await visit(make("p.svg", [], `main;${"long".repeat(200)} 5\n`));
  await page.evaluate(() => window.search("long"));
  await box(page, /^longlong/).hover();
  const [details, matched] = [await page.locator("#details").boundingBox(), await page.locator("#matched").boundingBox()];
  assert.ok(details.width > 500 && details.x + details.width < matched.x);
  assert.match(await page.textContent("#details"), /….*\(5, 100\.00%\)$/);
});

test("no label leaves its box in either SVG", async () => {
  const scripts = ["W".repeat(300), "漢字".repeat(99), "🔥".repeat(99), "größe".repeat(50)];
  const wide = scripts.flatMap((name) => [3, 11, 40].map((weight) => `main;${name}${weight}x ${weight}\n`)).join("");
  const inputs = [[[fixture("search.massif")]], [[fixture("tiles-v0.massif")]], [["diff", fixture("search.massif")]], [[], wide]];
  for (const [args, input] of inputs) {
    for (const options of [[], ["--width", "500", "--font-size", "17", "--title", "long ".repeat(60)]]) {
      for (const format of ["svg", "static-svg"]) {
        const { page } = await visit(make("p.svg", [...args, ...options, "-f", format], input));
        assert.ok((await labels(page)).filter(Boolean).length > 3);
        assert.deepEqual(await spills(page), [], `${args} ${options} ${format}`);
        await page.close();
      }
    }
  }
});

test("the static SVG loads as an image", async () => {
  make("p.svg", [fixture("leak.massif"), "-f", "static-svg"]);
  fs.writeFileSync(path.join(folder, "p.html"), '<img src="p.svg">');
  const { page } = await visit(pathToFileURL(path.join(folder, "p.html")).href);
  assert.equal(await page.$eval("img", (image) => image.naturalWidth), 1200);
});
