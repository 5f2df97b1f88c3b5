// What the report shows as the snapshot, the metric, the search and the screen change.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { ask, fixture, folder, make } from "./support.js";
import { box, downloaded, ready } from "./viewer.js";

const leak = make("leak.html", ["report", fixture("leak.massif")]);
const recorded = make("recorded.html", ["report", fixture("recorded/format-1.massif")]);
const shop = make("shop.html", ["report", fixture("holders/shop.massif")]);
const phone = { viewport: { width: 390, height: 800 } };

/** A file with a snapshot for each list of `[function, bytes]`. A function without a name has no symbols. */
function massif(name, ...snapshots) {
  const text = snapshots.map((calls, number) => {
    const total = calls.reduce((sum, [, bytes]) => sum + bytes, 0);
    const nodes = calls.map(([name, bytes], at) => ` n1: ${bytes} 0x10${at}0: ${name ? `${name} (${name}.c:7)` : "??? (in /opt/app)"}\n  n0: ${bytes} 0x2000: main (app.c:1)\n`);
    const sizes = `time=${number}\nmem_heap_B=${total}\nmem_heap_extra_B=0\nmem_stacks_B=0\nheap_tree=detailed\n`;
    return `#-----------\nsnapshot=${number}\n#-----------\n${sizes}n${calls.length}: ${total} (heap allocation functions) malloc/new/new[], --alloc-fns, etc.\n${nodes.join("")}`;
  });
  fs.writeFileSync(path.join(folder, name), `desc: (none)\ncmd: ./app\ntime_unit: i\n${text.join("")}`);
  return path.join(folder, name);
}

test("the run's figures, the title and the download follow the snapshot and the metric", async () => {
  const { page } = await ready(recorded);
  const file = fixture("recorded/format-1.massif");
  await page.selectOption("#snapshot", "0");
  const number = (await page.textContent("#snapshot option")).match(/\d+/)[0];
  assert.match(await page.textContent("#about"), new RegExp(`snapshot ${number}\\D.*Heap.*${ask("why", file, "-s", number).total.toLocaleString("en-US")} bytes`, "s"));
  assert.match(await page.title(), new RegExp(`snapshot ${number}:`));
  assert.equal((await downloaded(page))[1].activeProfileIndex, 0);

  await page.selectOption("#metric", { label: "at-exit" });
  assert.match(await page.textContent("#about"), /at-exit\s*Total.*499,609 bytes/);
  assert.match(await page.title(), /at exit/);
  const [name, { profiles }] = await downloaded(page);
  assert.deepEqual([name, profiles.map(({ endValue }) => endValue)], ["cache-at-exit.speedscope.json", [499609]]);
});

test("another metric and back keeps the snapshots", async () => {
  const { page } = await ready(recorded);
  await page.selectOption("#snapshot", "1");
  await page.selectOption("#base", "0");
  for (const label of ["at-exit", "heap"]) await page.selectOption("#metric", { label });
  assert.deepEqual([await page.inputValue("#snapshot"), await page.inputValue("#base")], ["1", "0"]);
});

test("a comparison says whose each caveat is, and has both sides' figures", async () => {
  const [old, recent] = [massif("old", [["", 900], ["load", 100]]), massif("new", [["load", 2000]])];
  const { page } = await ready(make("sides.html", ["report", "--base", old, recent]));
  assert.match((await page.locator("#finding .caveat").allTextContents()).join("\n"), /^Before: 90% is held by code without symbols/m);
  assert.match(await page.textContent("#about"), /Before.*1,000 bytes.*After.*2,000 bytes/s);
});

test("in a comparison, what is unchanged keeps its figures, and what shrank keeps its bytes", async () => {
  const file = massif("run", [["load", 5000], ["parse", 3000]], [["load", 5000], ["index", 9000]]);
  const { page } = await ready(`${make("run.html", ["report", file])}#base=0`);
  assert.equal(await box(page, "load (").getAttribute("aria-label"), "load (unchanged at 4.9 KiB)");
  await box(page, "load (").click();
  assert.match(await page.textContent("#details"), /unchanged at 4\.9 KiB.*Lines4\.9 KiBload\.c:7.*Called by4\.9 KiBmain/);
  await page.click("#zoom-out");
  await box(page, "parse (").click();
  await page.click("#focus");
  assert.match(await page.textContent("#narrowing"), /-2\.9 KiB, from 2\.9 KiB to 0 B/);
});

test("a search finds the file, the line and the words that the finding names", async () => {
  const { page } = await ready(leak);
  const matched = async (query) => (await page.fill("#query", query), page.textContent("#matched"));
  for (const query of ["leak.c:16", ":16", "remember_session ", "remember_session (leak.c:16)"]) {
    assert.equal(await matched(query), "Matched: 160.0 KiB, 78.8%", query);
    assert.match(await box(page, "leak.c:16").getAttribute("class"), /found/, query);
  }
  assert.deepEqual([await matched("leak.c"), await matched("leak.c:1"), await matched(" ")], ["Matched: 203.0 KiB, 100.0%", "Matched: 0 B, 0.0%", ""]);

  await page.goto(shop);
  
  await matched(await page.locator("#finding strong code").nth(1).textContent());
  assert.match(await page.locator("#graph .found").first().textContent(), /^1/);
});

test("Escape in the search box clears the search and keeps the zoom", async () => {
  const { page } = await ready(leak);
  await box(page, "load_config").click();
  await page.fill("#query", "load");
  await page.press("#query", "Escape");
  assert.deepEqual([await page.inputValue("#query"), await box(page, "remember_session").count()], ["", 0]);
});

test("the timeline marks the snapshots, and describes the one under the pointer", async () => {
  const { page } = await ready(leak);
  assert.equal(await page.locator("#timeline circle").count(), await page.locator("#snapshot option").count());
  await page.locator("#timeline circle").first().hover();
  assert.match(await page.textContent("#timeline .tip"), /^snapshot 6: 75\.\d KiB.*32\.0 KiB remember_session$/);
  await page.mouse.move(0, 0);
  assert.equal(await page.isVisible("#timeline .tip"), false);
});

test("a holder has one colour in the finding, the graph and the timeline, whatever its rank", async () => {
  const file = massif("ranks", [["load", 5000], ["parse", 3000]], [["load", 5000], ["parse", 9000]]);
  const { page } = await ready(make("ranks.html", ["report", file]));
  const fill = (locator) => locator.evaluate((node) => node.style.getPropertyValue("--fill").trim());
  for (const position of ["1", "0"]) {
    await page.selectOption("#snapshot", position);
    const places = [page.locator("#finding li", { hasText: "load" }), box(page, "load.c:7"), page.locator("#timeline .key", { hasText: "load" })];
    assert.deepEqual(await Promise.all(places.map(fill)), Array(3).fill("var(--holder1)"));
  }
  await page.selectOption("#base", "1");
  assert.deepEqual(await page.locator("#timeline .key").allTextContents(), ["all holders"]);
});

test("the details come into view when they are asked for, at any width", async () => {
  for (const viewport of [phone.viewport, { width: 800, height: 600 }, { width: 1280, height: 500 }]) {
    const { page } = await ready(shop, { viewport });
    for (const opener of ["#finding strong", "#table tbody tr:last-child"]) {
      await page.click(opener);
      const { y, height } = await page.locator("#size").boundingBox();
      assert.ok(y >= 0 && y + height <= viewport.height + 1, `${opener} at ${viewport.width}`);
      await page.click("#close");
    }
  }
});

test("on a phone no line's number is broken, and the lists show their sizes", async () => {
  for (const address of [shop, leak, make("paths.html", ["report", fixture("holders/relay-paths.massif")])]) {
    const { page } = await ready(address, phone);
    await page.click("#finding strong");
    const broken = await page.evaluate(() => {
      const [walker, found] = [document.createTreeWalker(document.querySelector("#viewer"), NodeFilter.SHOW_TEXT), []];
      for (let text; (text = walker.nextNode()); ) {
        for (const { index, 0: place } of text.data.matchAll(/\.\w+:\d+/g)) {
          const range = new Range();
          range.setStart(text, index);
          range.setEnd(text, index + place.length);
          if (range.getClientRects().length > 1) found.push(text.data);
        }
      }
      const context = new OffscreenCanvas(1, 1).getContext("2d");
      for (const list of [...document.querySelectorAll("select")].filter(({ clientWidth }) => clientWidth > 0)) {
        context.font = getComputedStyle(list).font;
        found.push(...[...list.options].map(({ text }) => text).filter((text) => context.measureText(text).width > list.clientWidth - 30));
      }
      return found;
    });
    assert.deepEqual(broken, []);
  }
});

test("on paper every label fits its box", async () => {
  const { page } = await ready(shop);
  await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
  await page.emulateMedia({ media: "print" });
  await page.setViewportSize({ width: 680, height: 900 });
  const cut = await page.$$eval("#graph button", (all) => all.filter((box) => box.textContent && box.scrollWidth > box.clientWidth).map((box) => box.textContent));
  assert.deepEqual(cut, []);
});

test("a reload stays where the page was", async () => {
  const { page } = await ready(shop, { viewport: { width: 1280, height: 400 } });
  for (const top of [0, 150]) {
    await page.evaluate((top) => scrollTo(0, top), top);
    await page.waitForFunction((top) => (history.state?.scrolled ?? 0) === top, top);
    await page.reload();
    await page.locator("#graph button").first().waitFor();
    await page.waitForTimeout(300);
    assert.equal(await page.evaluate(() => scrollY), top);
  }
});

test("a comparison numbers neither a marker nor a change too small to matter", async () => {
  const file = massif("small", [["load", 5000], ["parse", 3000]], [["load", 905000], ["parse", 3100]]);
  const withBelow = (bytes) => `n3: ${905000 + 3100 + bytes} (heap allocation functions)\n n0: ${bytes} in 9 places, all below massif's threshold (1.00%)\n`;
  fs.writeFileSync(file, fs.readFileSync(file, "utf8").replace(/n2: 908100 .*\n/, withBelow(50000)).replace("B=908100", "B=958100"));
  const { page } = await ready(`${make("small.html", ["report", file])}#base=0`);
  assert.deepEqual(await page.locator("#finding li code:first-child").allTextContents(), ["load"]);
  assert.match(await page.textContent("#finding"), /Below the threshold.*\+48\.8 KiB/);
});

test("a click on a box leaves the graph in its place, and the other holders' words come on request", async () => {
  const { page } = await ready(leak);
  const top = () => page.$eval("#graph", (graph) => graph.getBoundingClientRect().top + scrollY);
  const before = await top();
  await box(page, "leak.c:12").click();
  assert.equal(await top(), before);
  assert.doesNotMatch(await page.innerText("#finding"), /inside xmalloc/);
  await page.click("#expand");
  assert.match(await page.innerText("#finding"), /inside xmalloc/);
});

test("a comparison gives a holder's own figures too, where it has allowed for the threshold", async () => {
  const file = massif("crossed", [["xmalloc", 900]], [["cache", 200000], ["small", 3000]]);
  const text = fs.readFileSync(file, "utf8").replace("900 0x2000: main (app.c:1)", "900 0x3000: cache (cache.c:3)");
  fs.writeFileSync(file, text.replace(/ n1: 3000 [^]*/, " n0: 3000 in 9 places, all below massif's threshold (1.00%)\n"));
  const { page } = await ready(`${make("crossed.html", ["report", file])}#base=0`);
  assert.match(await page.textContent("#finding li"), /^cache .*from 0 B.*Each snapshot alone gives 900 B and 195\.3 KiB/);
});
