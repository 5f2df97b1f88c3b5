// usage: node tests/browser/time-report.js REPORT.html
// Prints how long the page takes to open, and to change snapshot, until it is laid out.

import { pathToFileURL } from "node:url";

import { launch } from "./launch.js";

const [LOADS, CHANGES] = [5, 6];

const browser = await launch();
const [opening, changing] = [[], []];
for (let load = 0; load < LOADS; load++) {
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
  const start = performance.now();
  await page.goto(pathToFileURL(process.argv[2]).href);
  await page.locator("#graph button").first().waitFor();
  opening.push(performance.now() - start);
  for (let change = CHANGES; change > 0; change--) {
    await page.waitForTimeout(1000);
    changing.push(await page.$eval("#snapshot", timeChange, change / (CHANGES + 1)));
  }
  await page.close();
}
await browser.close();

for (const [work, times] of Object.entries({ opening, changing })) {
  times.sort((a, b) => a - b);
  console.log(`${work}: median ${Math.round(times[times.length >> 1])} ms, slowest ${Math.round(times.at(-1))} ms`);
}

function timeChange(list, share) {
  const start = performance.now();
  list.selectedIndex = Math.floor(list.options.length * share);
  list.dispatchEvent(new Event("change"));
  document.body.getBoundingClientRect();
  return performance.now() - start;
}
