import { execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

import { launch } from "./launch.js";

const here = path.dirname(fileURLToPath(import.meta.url));
export const binary = process.env.HEAPFLAME ?? path.join(here, "../../target/debug/heapflame");
export const fixture = (name) => path.join(here, "../../fixtures", name);
/** Every fixture that is a profile. */
export const profiles = ["", "holders", "recorded"].flatMap((inside) =>
  fs.readdirSync(fixture(inside)).filter((name) => name.includes(".") && name !== "README.md").map((name) => fixture(path.join(inside, name))),
);
export const folder = fs.mkdtempSync(path.join(os.tmpdir(), "heapflame-browser-"));

const browser = await launch();
after(async () => {
  await browser.close();
  fs.rmSync(folder, { recursive: true });
});

/** Runs heapflame, and gives the URL of its output. */
export function make(output, args, input) {
  execFileSync(binary, [...args, "-q", "-o", path.join(folder, output)], { input });
  return pathToFileURL(path.join(folder, output)).href;
}

/** Runs heapflame for its JSON. */
export const ask = (...args) => JSON.parse(execFileSync(binary, [...args, "-q", "-n", "0", "-f", "json"]));

/** A page that records its errors, dialogs and requests, and can reach only this machine. */
export async function visit(url, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 }, ...options });
  page.setDefaultTimeout(15_000);
  const seen = { errors: [], requests: [] };
  page.on("pageerror", (error) => seen.errors.push(error.message));
  page.on("dialog", (dialog) => (dialog.type() === "prompt" ? null : (seen.errors.push("dialog"), dialog.dismiss())));
  page.on("request", (request) => seen.requests.push(request.url()));
  await page.route(
    ({ protocol, hostname }) => protocol.startsWith("http") && hostname !== "127.0.0.1",
    (route) => route.abort(),
  );
  await page.goto(url);
  return { page, ...seen };
}

/** Serves the npm package's speedscope, and under /made/ what the tests wrote. */
export const serveSpeedscope = () => serve((url) => (url.startsWith("/made/") ? folder : path.join(here, "node_modules/speedscope/dist/release")));

/** Serves files on loopback, by their bare names, from the folder that `folderOf` gives for a URL. */
export async function serve(folderOf) {
  const types = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };
  const server = http.createServer((request, response) => {
    const name = new URL(request.url, "http://127.0.0.1").pathname.split("/").pop() || "index.html";
    fs.readFile(path.join(folderOf(request.url), name), (error, content) => {
      response.writeHead(error ? 404 : 200, { "content-type": types[path.extname(name)] ?? "application/octet-stream" });
      response.end(content);
    });
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${server.address().port}/`;
}

/** speedscope's Sandwich table, as a map from name to its total and self columns. */
export async function sandwich(page) {
  await page.getByText("Symbol Name").waitFor();
  await page.locator("td", { hasText: "%" }).first().waitFor();
  const rows = await page.$$eval("tr", (all) => all.map((row) => [...row.cells].map((cell) => cell.textContent.trim())));
  return new Map(rows.map(([total, self, name]) => [name, { total, self }]));
}
