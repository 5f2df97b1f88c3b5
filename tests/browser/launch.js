import fs from "node:fs";
import path from "node:path";
import { chromium, firefox } from "playwright-core";

export const isFirefox = process.env.BROWSER_ENGINE === "firefox";

const onPath = (name) =>
  process.env.PATH.split(path.delimiter)
    .map((bin) => path.join(bin, name))
    .find(fs.existsSync);

/** Only Firefox takes `preferences`. */
export function launch({ preferences, downloadsPath } = {}) {
  // speedscope needs WebGL, which Firefox has only with a display, such as xvfb-run's.
  const firefoxUserPrefs = { "webgl.force-enabled": true, ...preferences };
  // This channel drives a stock Firefox, through WebDriver BiDi. Playwright 1.65 needs a newer one than the ESR.
  if (isFirefox) return firefox.launch({ channel: "moz-firefox", executablePath: process.env.FIREFOX ?? onPath("firefox-esr"), firefoxUserPrefs, downloadsPath });
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? onPath("chromium"),
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
  });
}
