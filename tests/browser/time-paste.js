// usage: node tests/browser/time-paste.js ADDRESS PROFILE
// Prints how long the paste page at that address takes from a chosen file to its flame graph.

import { launch } from "./launch.js";

const LOADS = 5;
const [address, profile] = process.argv.slice(2);

const browser = await launch();
const times = [];
for (let load = 0; load < LOADS; load++) {
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
  await page.goto(address, { waitUntil: "networkidle" });
  const start = performance.now();
  await page.setInputFiles("#files", profile);
  await page.waitForFunction(() => document.querySelector("iframe").contentDocument?.querySelector("#graph button"));
  times.push(performance.now() - start);
  await page.close();
}
await browser.close();

times.sort((a, b) => a - b);
console.log(`median ${Math.round(times[LOADS >> 1])} ms, slowest ${Math.round(times.at(-1))} ms`);
