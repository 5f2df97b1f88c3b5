import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { fixture, make, visit } from "./support.js";

const url = make("report.html", ["report", fixture("leak.massif")]);
const shown = async (page) => (await page.textContent("#snapshot > svg > text")).match(/snapshot \d+( \(peak\))?/)[0];

async function ready(address) {
  const visited = await visit(address);
  await visited.page.locator("#controls").waitFor();
  return visited;
}

test("the timeline switches snapshots, and nothing is fetched", async () => {
  const { page, errors, requests } = await ready(url);
  const [peak, table] = [await shown(page), await page.textContent("#snapshot table")];
  assert.match(peak, /peak/);
  const first = page.locator("[data-snapshot]").first();
  await first.click();
  assert.equal(await shown(page), `snapshot ${await first.getAttribute("data-snapshot")}`);
  assert.notEqual(await page.textContent("#snapshot table"), table);

  const config = page.locator("#frames > g", { hasText: "load_config" });
  await config.click();
  assert.equal(await config.locator("rect").getAttribute("width"), "100.0000%");
  await page.keyboard.press("Escape");
  await page.fill("#pattern", "xmalloc");
  assert.match(await page.textContent("#matched"), /^Matched: \d/);
  await page.locator("[data-snapshot]").last().press("Enter");
  assert.equal(await shown(page), peak);
  assert.deepEqual([errors, requests], [[], [url]]);
});

test("the keyboard alone reaches every snapshot", async () => {
  const { page } = await ready(url);
  for (let presses = 0; (await page.evaluate(() => document.activeElement.id)) !== "chooser"; presses++) {
    assert.ok(presses < 50);
    await page.keyboard.press("Tab");
  }
  await page.keyboard.press("Home");
  assert.equal(await shown(page), `snapshot ${await page.getAttribute("#chooser option", "value")}`);
});

test("the peak and the download need no script", async () => {
  const { page } = await visit(url, { javaScriptEnabled: false });
  assert.match(await shown(page), /peak/);
  assert.ok(await page.locator("#frames").getByText("1 remember_session (160.0 KiB)", { exact: true }).isVisible());
  assert.match(await page.textContent("#growth tr:nth-child(2)"), /remember_session/);
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("a[download]")]);
  assert.ok(JSON.parse(fs.readFileSync(await download.path())).profiles.length > 1);
});

test("markup in a frame or a command line stays text", async () => {
  const markup = `</script></template></svg>"'><img src=x onerror=alert(1)>`;
  const input = fs.readFileSync(fixture("leak.massif"), "utf8").replaceAll("remember_session", markup).replace("cmd: ./leak", `cmd: ${markup}`);
  const hostile = make("hostile.html", ["report", "--title", markup, "--subtitle", markup], input);
  const { page, errors, requests } = await ready(hostile);
  await page.locator("[data-snapshot]").first().click();
  assert.equal(await page.locator("img").count(), 0);
  assert.equal(await page.textContent("dd code"), markup);
  assert.ok((await page.textContent("#snapshot table")).includes(markup));
  assert.deepEqual([errors, requests], [[], [hostile]]);
});
