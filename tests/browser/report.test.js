import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { isFirefox, launch } from "./launch.js";
import { ask, binary, fixture, folder, make, visit } from "./support.js";
import { box, labels, ready, table } from "./viewer.js";

const leak = fixture("leak.massif");
const url = make("report.html", ["report", leak, "--source", fixture("programs")]);
const relay = make("relay.html", ["report", fixture("holders/relay-paths.massif")]);

const falling = (sizes) => sizes.filter(Boolean).sort((a, b) => b - a);

test("the first screen has the finding, the timeline and the graph, and nothing is fetched", async () => {
  const { page, errors, requests } = await ready(url);
  assert.match(await page.textContent("#finding li"), /^remember_session \(leak\.c:16\) holds 160\.0 KiB/);
  for (const shown of [page.locator("#finding"), page.locator("#timeline svg"), box(page, "remember_session")]) {
    const { y, height } = await shown.boundingBox();
    assert.ok(y + height < 900);
  }
  assert.deepEqual([errors, requests.filter((request) => request !== url)], [[], []]);
});

for (const name of [
  "leak.massif",
  "holders/relay-paths.massif",
  "search.massif",
  "cache.heaptrack.txt",
  "cache.jemalloc-raw.txt",
  "tiles.dhat.json",
  "carts.pprof",
]) {
  test(`the figures for ${name} are those of why and top, in each metric`, async () => {
    const { page, errors } = await ready(`${make("figures.html", ["report", fixture(name), "--no-symbolize"])}#allRows=1`);
    for (const metric of await page.$$eval("#metric option", (all) => all.map((option) => option.textContent))) {
      await page.evaluate((metric) => (location.hash = `allRows=1&metric=${metric}`), metric);
      await page.waitForFunction((metric) => document.querySelector("#metric").selectedOptions[0].textContent === metric, metric);
      const options = [fixture(name), "--metric", metric, "--no-symbolize"];
      await page.selectOption("#order", "holder");
      assert.deepEqual(
        await table(page),
        ask("why", ...options).holders.map(({ name, size }) => [name, size]),
        metric,
      );
      for (const order of ["own", "total"]) {
        await page.selectOption("#order", order);
        assert.deepEqual(
          (await table(page)).map(([, size]) => size),
          falling(ask("top", ...options).rows.map((row) => row[order])),
          metric,
        );
      }
    }
    assert.deepEqual(errors, []);
  });
}

test("every figure follows the snapshot, and the address keeps the view", async () => {
  const { page } = await ready(url);
  const peak = await labels(page);
  await page.locator("#timeline svg").click({ position: { x: 200, y: 80 } });
  const number = new URL(page.url()).hash.match(/snapshot=(\d+)/)[1];
  const { holders } = ask("why", leak, "-s", number);
  assert.deepEqual(
    await table(page),
    holders.map(({ name, size }) => [name, size]),
  );
  assert.match(await page.textContent("h1"), new RegExp(`snapshot ${number}:`));
  assert.ok(!(await page.textContent("#finding")).includes("holds 160.0 KiB"));
  await box(page, "load_config").click();
  await page.check("#reversed");
  await page.fill("#query", "xmalloc");
  const seen = async () => [await labels(page), await page.textContent("#matched"), await page.textContent("#details")];
  const before = await seen();
  await page.reload();
  await page.locator("#graph button").first().waitFor();
  assert.deepEqual(await seen(), before);
  await page.evaluate(() => history.go(-4));
  await page.waitForFunction(() => document.querySelector("h1").textContent.startsWith("leak: "));
  assert.deepEqual(await labels(page), peak);
});

test("a selection has its name, size, lines, source, callers, callees and course", async () => {
  const { page } = await ready(url);
  await box(page, "load_config").click();
  const details = await page.textContent("#details");
  assert.equal(await page.textContent("#details h2"), "load_config");
  assert.match(details, /29\.3 KiB 30,000 bytes.*leak\.c:\d+/s);
  assert.match(await page.textContent("#details pre"), /29\.3 KiB +\d+ .*xmalloc\(/);
  assert.equal(await page.textContent("#callers button"), "main");
  assert.equal(await page.locator("#details svg polygon").count(), 1);
  await page.click("#table tbody button");
  assert.match(await page.textContent("#details"), /^remember_session.*160\.0 KiB.*as holder/);
  await page.check("#allFrames");
  await box(page, "load_config").click();
  assert.equal(await page.textContent("#callees button"), "xmalloc");
});

test("the graph turns round, shows all frames, focuses and hides", async () => {
  const { page, errors } = await ready(relay);
  const rows = async () => (await page.locator("#graph").boundingBox()).height / 24;
  assert.ok((await rows()) <= 8);
  assert.match(await box(page, "tokio (").getAttribute("title"), /pool::Inner::run/);
  await page.check("#allFrames");
  assert.ok((await rows()) > 50);

  await page.goto(url);
  await page.check("#reversed");
  assert.match((await labels(page))[1], /^leak\.c:16 \(160\.0 KiB/);
  await page.check("#allFrames");
  assert.match((await labels(page))[2], /^xmalloc \(43\.0 KiB/);
  await box(page, "xmalloc").click();
  await page.click("#focus");
  assert.deepEqual(
    await table(page),
    ask("why", leak, "--focus", "xmalloc").holders.map(({ name, size }) => [name, size]),
  );
  await page.click("#hide");
  assert.ok((await labels(page)).every((label) => !label.includes("xmalloc")));
  await page.selectOption("#order", "own");
  assert.deepEqual(
    await table(page),
    ask("top", leak, "--focus", "xmalloc", "--hide", "xmalloc")
      .rows.filter((row) => row.own)
      .map(({ name, own }) => [name, own]),
  );
  assert.deepEqual(errors, []);
});

const changes = async (page) => {
  const [before, after] = [await table(page, "before"), await table(page)];
  return after.map(([name, size], at) => [name, size - before[at][1]]).sort();
};
const expected = (...args) =>
  ask("diff", ...args)
    .holders.map(({ name, change }) => [name, change])
    .sort();

for (const name of ["leak.massif", "search.massif", "holders/relay-paths.massif"]) {
  test(`any two snapshots of ${name} compare as in diff`, async () => {
    const address = make("compare.html", ["report", fixture(name)]);
    const { page, errors } = await ready(`${address}#allRows=1`);
    const numbers = await page.$$eval("#snapshot option", (all) => all.map((option) => option.textContent.match(/snapshot (\d+)/)[1]));
    const last = numbers.length - 1;
    for (const [from, to] of [
      [0, last],
      [last, 0],
      [1, last >> 1],
    ].filter(([from, to]) => from !== to)) {
      await page.selectOption("#snapshot", String(to));
      await page.selectOption("#base", String(from));
      assert.deepEqual(await changes(page), expected(fixture(name), "--from", numbers[from], "--to", numbers[to]));
    }
    assert.deepEqual(errors, []);
  });
}

test("a comparison opens with what changed most, and two files compare as in diff", async () => {
  const { page } = await ready(url);
  await page.selectOption("#base", { index: 1 });
  assert.match(await page.textContent("#finding li"), /^remember_session \(leak\.c:16\) \+\d/);

  const old = path.join(folder, "old.massif");
  fs.writeFileSync(old, fs.readFileSync(leak, "utf8").split("#-----------\nsnapshot=40\n")[0]);
  const both = await ready(make("base.html", ["report", "--base", old, leak]));
  assert.deepEqual([await changes(both.page), both.errors], [expected(old, leak), []]);
});

test("a search is literal, ignores case and the zoom, and gives bytes", async () => {
  const stacks = "main;Text::grow(int);reallocate(int) 1024\nmain;[part.so];std::collections::HashMap<K>::extend 3072\n";
  const { page } = await ready(make("search.html", ["report", "--unit", "bytes"], stacks));
  const matched = async (query) => (await page.fill("#query", query), page.textContent("#matched"));
  await box(page, "Text::grow").click();
  assert.equal(await matched("REALLOCATE(int)"), "Matched: 1.0 KiB, 25.0%");
  await page.locator("#graph .found").press("Escape");
  assert.equal(await page.textContent("#matched"), "Matched: 1.0 KiB, 25.0%");
  for (const query of ["HashMap::extend", "[part.so]", "std::HashMap"]) assert.equal(await matched(query), "Matched: 3.0 KiB, 75.0%");
  assert.equal(await matched("KiB"), "Matched: 0 B, 0.0%");
  assert.equal(await matched("/^real/"), "Matched: 1.0 KiB, 25.0%");
  await page.check("#isPattern");
  assert.equal(await matched("^(real|std)"), "Matched: 4.0 KiB, 100.0%");
  assert.equal(await matched("("), "That is not a valid pattern");
});

test("a line with several calls counts as one, and of equal lines the first is named", async () => {
  const calls = [["grow", 10, 480], ["grow", 9, 330], ["grow", 9, 250], ["even", 22, 50], ["even", 21, 50]];
  const nodes = calls.map(([name, line, bytes], at) => ` n0: ${bytes} 0x${at + 1}0: ${name} (app.c:${line})\n`).join("");
  const head = "desc: (none)\ncmd: ./app\ntime_unit: i\n#-----------\nsnapshot=0\n#-----------\ntime=1\nmem_heap_B=1160\nmem_heap_extra_B=0\nmem_stacks_B=0\nheap_tree=peak\n";
  const { page } = await ready(make("lines.html", ["report"], `${head}n5: 1160 (heap allocation functions) malloc/new/new[], --alloc-fns, etc.\n${nodes}`));
  assert.deepEqual(await page.locator("#table tbody td.quiet").allTextContents(), ["app.c:9", "app.c:21"]);
  await page.locator("#table tbody button").first().click();
  assert.deepEqual(await page.locator("#lines td").allTextContents(), ["580 B", "app.c:9", "480 B", "app.c:10"]);
});

test("the keyboard alone reaches snapshots and boxes", async () => {
  const { page } = await ready(url);
  const tabTo = async (start) => {
    for (let presses = 0; !(await page.evaluate(() => document.activeElement.id)).startsWith(start); presses++) {
      assert.ok(presses < 30);
      await page.keyboard.press("Tab");
    }
  };
  await tabTo("snapshot");
  await page.keyboard.press("ArrowUp");
  await page.waitForFunction(() => location.hash.includes("snapshot="));
  await tabTo("box");
  for (const key of ["ArrowDown", "ArrowDown", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  assert.equal(await page.textContent("#details h2"), "load_config");
  assert.match(await page.evaluate(() => document.activeElement.title), /^load_config/);
  await page.keyboard.press("Escape");
  assert.ok(await box(page, "remember_session").isVisible());
});

test("on a phone nothing is wider than the screen, or too small to read", async () => {
  const { page } = await ready(`${relay}#selected=h0`, { viewport: { width: 390, height: 800 } });
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  assert.ok((await page.locator("#table tbody td:has(button)").first().boundingBox()).width > 300);
  await page.goto(url);
  assert.ok((await page.locator("#timeline text").first().boundingBox()).height >= 11);
});

/** Whether the text is light and the page dark. */
async function isDark(page) {
  const reds = await page.evaluate(() => ["color", "backgroundColor"].map((name) => Number(getComputedStyle(document.querySelector("footer"))[name].match(/\d+/)[0])));
  assert.notEqual(reds[0] > 128, reds[1] > 128);
  return reds[0] > 128;
}

test("it follows dark mode, unless the theme is fixed", async () => {
  const dark = make("dark.html", ["report", leak, "--theme", "dark"]);
  assert.deepEqual([await isDark((await ready(url)).page), await isDark((await ready(dark)).page)], [false, true]);
  const browser = await launch({ preferences: { "ui.systemUsesDarkTheme": 1 } });
  const page = await browser.newPage({ colorScheme: "dark" });
  await page.goto(url);
  assert.ok(await isDark(page).finally(() => browser.close()));
});

test("it prints dark on white", async () => {
  const { page } = await ready(make("dark.html", ["report", leak, "--theme", "dark"]), { colorScheme: "dark" });
  const input = await page.pdf({ printBackground: true });
  assert.match(execFileSync("pdftotext", ["-", "-"], { input }).toString(), /remember_session/);
  const greys = execFileSync("pdftoppm", ["-gray", "-l", "1", "-"], { input, maxBuffer: 1e8 });
  const share = (isOfKind) => greys.filter(isOfKind).length / greys.length;
  assert.ok(share((grey) => grey > 240) > 0.6 && share((grey) => grey < 80) > 0.003);
});

test("the finding and the peak need no script", async () => {
  // As on a site that serves attachments under a policy of its own.
  const blocked = path.join(folder, "blocked.html");
  fs.writeFileSync(blocked, fs.readFileSync(new URL(url), "utf8").replace("script-src 'unsafe-inline'", "script-src 'none'"));
  const { page } = await visit(pathToFileURL(blocked).href);
  assert.match(await page.textContent("#still li"), /^remember_session \(leak\.c:16\) holds 160\.0 KiB/);
  assert.ok(await page.locator("#still").getByText("1 leak.c:16 160.0 KiB", { exact: true }).isVisible());
  assert.equal(await page.locator("#viewer").isVisible(), false);
});

test("the download is named after the program", async () => {
  const browser = await launch({ downloadsPath: folder });
  try {
    const page = await browser.newPage();
    await page.goto(url);
    // Playwright does not hear of Firefox's downloads.
    if (!isFirefox) page.on("download", (download) => download.saveAs(path.join(folder, download.suggestedFilename())));
    await page.click("#download");
    const saved = path.join(folder, "leak.speedscope.json");
    const text = () => (fs.existsSync(saved) ? fs.readFileSync(saved, "utf8") : "");
    for (let waits = 0; waits < 100 && !text().endsWith("\n"); waits++) await page.waitForTimeout(100);
    assert.ok(JSON.parse(text()).profiles.length > 1);
  } finally {
    await browser.close();
  }
});

test("the graph has the boxes of the command's outline", async () => {
  const file = fixture("holders/shop.massif");
  const { page } = await ready(make("outline.html", ["report", file]));
  const widths = new Map();
  for (const line of execFileSync(binary, [file, "-q", "-f", "folded", "--outline"]).toString().trimEnd().split("\n")) {
    const [, stack, bytes] = line.match(/(.*) (\d+)$/);
    stack.split(";").forEach((_, depth, names) => widths.set(names.slice(0, depth + 1).join(";"), (widths.get(names.slice(0, depth + 1).join(";")) ?? 0) + Number(bytes)));
  }
  const wide = [...widths].filter(([, bytes]) => bytes > 2 ** 20).map(([path, bytes]) => `${path.split(";").pop()} (${(bytes / 2 ** 20).toFixed(1)} MiB`);
  const drawn = (await labels(page)).slice(1).filter((label) => label.includes("MiB"));
  assert.deepEqual(drawn.map((label) => label.replace(/, [\d.]+%\)$/, "")).sort(), wide.sort());
  await box(page, "sessions.rs:11").click();
  assert.match(await page.textContent("#details"), /^shop::sessions::Store::log_page.*as holder/);
});

test("only a holder's lines have its number, and its band has its colour", async () => {
  const { page } = await ready(make("marks.html", ["report", "--unit", "bytes"], "main;serve;step;serve 1024\nmain;serve;step;serve;log_in 3072\n"));
  assert.deepEqual(await page.locator("#graph .holder").allTextContents(), ["2 [line unknown]  1.0 KiB", "1 [line unknown]  3.0 KiB"]);
  await page.goto(url);
  assert.equal(await page.locator("#timeline polygon").first().getAttribute("fill"), "var(--holder0)");
});

test("the finding has the words of why, whichever snapshot it is of", async () => {
  const file = fixture("cache.heaptrack.txt");
  const { page } = await ready(make("words.html", ["report", file, "--no-symbolize"]));
  const numbers = await page.$$eval("#snapshot option", (all) => all.map((option) => option.textContent.match(/snapshot (\d+)/)[1]));
  for (const [position, number] of [...numbers.entries()].slice(-6)) {
    await page.selectOption("#snapshot", String(position));
    const words = execFileSync(binary, ["why", file, "-s", number, "-n", "1", "-q", "--no-symbolize"]).toString().split("\n\n")[1];
    assert.equal((await page.locator("#finding li").first().innerText()).trim(), words.replace(/^(1\.)? +/gm, ""));
  }
});

test("a comparison keeps the filter's notice and the title, and a search gives the change", async () => {
  const { page } = await ready(make("filtered.html", ["report", leak, "--focus", "remember", "--title", "Mine"]));
  await page.selectOption("#base", { index: 1 });
  await page.fill("#query", "remember");
  assert.match(await page.textContent("#finding"), /In all: \+.*Filtered to/s);
  assert.match(await page.textContent("#matched"), /^Matched: \+.*, from .* to 160\.0 KiB$/);
  assert.equal(await page.textContent("h1"), "Mine");
});

test("the keyboard's focus is not lost when the selection closes", async () => {
  const { page } = await ready(relay);
  await page.click("#finding strong");
  await page.locator("#close").press("Enter");
  assert.equal(await page.locator("#graph :focus").count(), 1);
});

test("markup in a name, the source, the command or the address stays text", async () => {
  const markup = `</script></template></svg>"'><img src=x onerror=alert(1)>`;
  const input = fs.readFileSync(leak, "utf8").replaceAll("remember_session", markup).replace("cmd: ./leak", `cmd: ${markup}`);
  fs.writeFileSync(path.join(folder, "leak.c"), `load_config ${markup}\n`.repeat(50));
  const hostile = make("hostile.html", ["report", "--title", markup, "--subtitle", markup, "--source", folder], input);
  const address = new URLSearchParams(["metric", "snapshot", "base", "zoom", "selected", "hidden", "order", "query"].map((key) => [key, markup]));
  const { page, errors, requests } = await ready(`${hostile}#${address}&ignored=h99999&focused=p-5.n1e9`);
  assert.equal(await page.inputValue("#query"), markup);
  await page.click("#table tbody button");
  for (const place of ["dd code", "#table", "#finding", "#details"]) assert.ok((await page.textContent(place)).includes(markup), place);
  await page.selectOption("#base", { index: 1 });
  await page.selectOption("#base", { index: 0 });
  await box(page, "load_config").click();
  assert.ok((await page.textContent("#details pre")).includes(markup));
  assert.equal(await page.locator("img").count(), 0);
  assert.deepEqual([errors, requests.filter((request) => !request.startsWith(hostile))], [[], []]);
});
