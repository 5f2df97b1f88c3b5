// Switches between snapshots. inferno's script, loaded before this, zooms and searches the one shown.
/* global init, search, reset_search, unzoom */
(async () => {
  const view = /** @type {HTMLElement} */ (document.getElementById("snapshot"));
  const chooser = /** @type {HTMLSelectElement} */ (document.getElementById("chooser"));
  const pattern = /** @type {HTMLInputElement} */ (document.getElementById("pattern"));
  const buttons = [...document.querySelectorAll("[data-snapshot]")];
  const opening = view.innerHTML;
  const has = (/** @type {string} */ number) => [...chooser.options].some((option) => option.value === number);

  const packed = Uint8Array.from(atob(document.getElementById("others")?.textContent ?? ""), (c) => c.charCodeAt(0));
  const others = document.createElement("div");
  const unpacking = new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
  let isUnpacked = false;

  // inferno keeps its state in the address and takes over Ctrl-F; neither suits a whole page.
  history.replaceState = () => {};
  addEventListener(
    "keydown",
    (event) => {
      if (event.key === "Escape") unzoom();
      if (event.key === "F3" || (event.ctrlKey && event.key === "f")) event.stopImmediatePropagation();
    },
    true,
  );

  const highlight = () => {
    reset_search();
    document.getElementById("matched")?.classList.add("hide");
    pattern.setCustomValidity("");
    try {
      if (pattern.value) search(pattern.value);
    } catch {
      pattern.setCustomValidity("This is not a regular expression.");
    }
  };

  /** @type {(number: string) => void} */
  const show = (number) => {
    chooser.value = number;
    // An early choice is shown once the pictures are there.
    if (!isUnpacked) return;
    view.innerHTML = others.querySelector(`#snapshot-${number}`)?.innerHTML ?? opening;
    for (const button of buttons) {
      button.setAttribute("aria-pressed", String(button.getAttribute("data-snapshot") === number));
    }
    init();
    highlight();
  };

  for (const button of buttons) {
    const number = button.getAttribute("data-snapshot") ?? "";
    if (!has(number)) continue;
    button.setAttribute("role", "button");
    button.setAttribute("tabindex", "0");
    button.addEventListener("click", () => show(number));
    button.addEventListener("keydown", (event) => {
      if (!(event instanceof KeyboardEvent) || !["Enter", " "].includes(event.key)) return;
      event.preventDefault();
      show(number);
    });
  }
  chooser.addEventListener("change", () => show(chooser.value));
  pattern.addEventListener("input", highlight);
  init();
  others.innerHTML = await unpacking;
  isUnpacked = true;
  document.getElementById("controls")?.removeAttribute("hidden");
  show(chooser.value);
})();
