import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import readline from "node:readline";
import { test } from "node:test";
import { binary, fixture, folder, make, sandwich, serveSpeedscope, visit } from "./support.js";

const viewer = await serveSpeedscope();

async function load(args) {
  make("p.speedscope.json", args);
  const { page, errors } = await visit(`${viewer}#profileURL=${viewer}made/p.speedscope.json&view=sandwich`);
  const table = await sandwich(page);
  assert.deepEqual(errors, []);
  return { table, title: await page.title() };
}

test("every snapshot loads, and it opens on the peak", async () => {
  const { table } = await load([fixture("leak.massif"), "--snapshot", "all"]);
  assert.match(table.get("remember_session").self, /^160\.00 KB/);
  assert.match(table.get("xmalloc").self, /^42\.97 KB/);
});

for (const [file, options, name, total] of [
  ["leak.dhat.json", [], "remember_session", /^160\.00 KB/],
  ["leak.xtree.ms", ["--metric", "curBk"], "remember_session", /^40 \(/],
  ["waits.perf-trace.txt", [], "worker", /^\d+\.\d+ms/],
  ["sizes.argdist.txt", [], "allocations", /^53 \(/],
  ["mixed.folded", ["--unit", "bytes"], "search::Index::build()", /^4\.98 KB/],
]) {
  test(`${file} shows its own unit`, async () => {
    assert.match((await load([fixture(file), ...options])).table.get(name).total, total);
  });
}

test("a diff loads although nothing shrank, and opens on what grew", async () => {
  const { table } = await load(["diff", fixture("leak.massif")]);
  assert.ok(table.has("remember_session") && !table.has("load_config"));
});

async function open(...options) {
  const child = spawn(binary, ["open", fixture("leak.massif"), "--viewer", viewer, "--no-browser", ...options], {
    env: { ...process.env, TMPDIR: folder },
  });
  let said = "";
  child.stderr.on("data", (text) => (said += text));
  const ended = once(child, "close").then(([status]) => ({ status, said }));
  const [address] = await once(readline.createInterface(child.stdout), "line");
  return { child, address, ended, profile: decodeURIComponent(address.split("#profileURL=")[1]) };
}

test("open serves the viewer alone, and stops once it has the profile", async () => {
  const { address, ended, profile } = await open("--timeout", "60");
  const origin = new URL(viewer).origin;
  assert.match(profile, /^http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{32}\/profile\.speedscope\.json$/);
  assert.equal((await fetch(new URL("/profile.speedscope.json", profile))).status, 404);
  const stranger = await fetch(profile, { headers: { origin: "http://other.test" } });
  assert.deepEqual([stranger.status, stranger.headers.get("access-control-allow-origin")], [403, null]);
  const { headers } = await fetch(profile, { method: "OPTIONS", headers: { origin } });
  assert.equal(headers.get("access-control-allow-origin"), origin);
  assert.equal(headers.get("access-control-allow-private-network"), "true");

  const { page } = await visit(`${address}&view=sandwich`);
  assert.match((await sandwich(page)).get("remember_session").self, /^160\.00 KB/);
  const { status, said } = await ended;
  assert.equal(status, 0);
  assert.doesNotMatch(said, /not fetched/);
  assert.equal(JSON.parse(fs.readFileSync(said.match(/\S+\.speedscope\.json/)[0])).profiles.length, 1);
});

test("open gives up after its time, and leaves the file", async () => {
  const copy = path.join(folder, "left.speedscope.json");
  const { said } = await (await open("--timeout", "1", "-o", copy)).ended;
  assert.match(said, /allow it.*not fetched within 1 second.*local network/s);
  assert.ok(fs.existsSync(copy));
});

test("with --keep a late fetch and a reload work too, until Ctrl-C", async () => {
  const { child, ended, profile } = await open("--keep", "--timeout", "0");
  await new Promise((resolve) => setTimeout(resolve, 500));
  for (let load = 0; load < 2; load++) {
    assert.equal((await (await fetch(profile)).json()).profiles.length, 1);
    await new Promise((resolve) => setTimeout(resolve, 1000));
  }
  assert.equal(child.exitCode, null);
  child.kill("SIGINT");
  assert.match((await ended).said, /until Ctrl-C.*not fetched/s);
});
