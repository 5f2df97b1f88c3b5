// Taking a paste or files, and showing what the worker makes of them.

/**
 * @typedef {{ html: string, svg: string, speedscope: string }} Files
 * @typedef {{ files?: Files, error?: string, crash?: string, warnings: string[] }} Answer
 */

const MOST_MEGABYTES = 100;
/** A browser takes seconds to lay out a longer text in its box. */
const MOST_SHOWN_CHARACTERS = 200_000;
const DOWNLOADS = { html: ["text/html", ".html"], svg: ["image/svg+xml", ".svg"], speedscope: ["application/json", ".speedscope.json"] };

const part = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
let frame = /** @type {HTMLIFrameElement} */ (document.querySelector("iframe"));

/** @type {() => Promise<WebAssembly.Module>} */
async function compile() {
    const response = await fetch("heapflame.bin");
    if (!response.ok) throw new Error(`heapflame.bin: status ${response.status}`);
    return WebAssembly.compile(await new Response(response.body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
}

/** @type {Promise<WebAssembly.Module | Error>} */
const compiled = compile().catch((error) => error);
/** @type {Worker | undefined} */
let worker;
/** @type {File[]} */
let shown = [];

/** @type {(list: Element | null, messages: string[]) => void} */
function fill(list, messages) {
    list?.replaceChildren(...messages.map((textContent) => Object.assign(document.createElement("li"), { textContent })));
}

/** Back to the start, with any error. */
function reset(error = "", warnings = /** @type {string[]} */ ([])) {
    worker?.terminate();
    worker = undefined;
    [part("start").hidden, part("result").hidden, part("working").hidden, part("error").hidden] = [false, true, true, error === ""];
    part("error").textContent = error;
    fill(part("error-warnings"), warnings);
}

/** @type {(files: File[]) => string} */
function commandFor(files) {
    const names = files.map(({ name }) => (/^\w[\w.+-]*$/.test(name) ? name : "FILE"));
    return `heapflame report ${files.length > 1 ? "--base " : ""}${names.join(" ")} -o report.html`;
}

/** A new frame leaves no earlier report in the browser's history, so Back leads to the form. */
function openReport(/** @type {string} */ address) {
    const old = frame;
    frame = Object.assign(document.createElement("iframe"), { title: old.title, src: address });
    old.replaceWith(frame);
    if (history.state === null) history.pushState("report", "");
}

/** @type {(files: File[], made: Files, warnings: string[]) => void} */
function show(files, made, warnings) {
    reset();
    shown = files;
    for (const [kind, [type, ending]] of Object.entries(DOWNLOADS)) {
        const link = /** @type {HTMLAnchorElement} */ (document.getElementById(kind));
        URL.revokeObjectURL(link.href);
        link.href = URL.createObjectURL(new Blob([made[/** @type {keyof Files} */ (kind)]], { type }));
        link.download = `heapflame-${files[files.length - 1].name}${ending}`;
        if (kind === "html") openReport(link.href);
    }
    part("names").textContent = files.length > 1 ? `From ${files[0].name} to ${files[1].name}` : files[0].name;
    part("swap").hidden = files.length < 2;
    const box = /** @type {HTMLDetailsElement} */ (document.querySelector("details"));
    [box.hidden, box.open] = [warnings.length === 0, warnings.some((words) => words.startsWith("warning"))];
    /** @type {HTMLElement} */ (box.firstElementChild).textContent = `${warnings.length} ${box.open ? "message" : "note"}${warnings.length > 1 ? "s" : ""}`;
    fill(box.lastElementChild, warnings);
    [part("start").hidden, part("result").hidden] = [true, false];
}

/** @type {(files: File[]) => Promise<void>} */
async function read(files) {
    if (files.length > 2) return reset("Choose one profile, or two to compare. For a series of dumps, run: heapflame report FILE… -o report.html");
    if (files.reduce((sum, { size }) => sum + size, 0) > MOST_MEGABYTES * 1e6) {
        return reset(`This page reads up to ${MOST_MEGABYTES} MB. For more, install heapflame and run: ${commandFor(files)}`);
    }
    reset();
    part("status").textContent = `Reading ${files.map(({ name }) => name).join(" and ")}…`;
    part("working").hidden = false;
    // A new one for each job, since WebAssembly never gives memory back.
    const own = (worker = new Worker("worker.js"));
    own.onerror = () => reset("The page could not load worker.js. Reload it, and try again.");
    own.onmessage = (/** @type {MessageEvent<Answer>} */ { data }) => {
        if (data.files) show(files, data.files, data.warnings);
        else reset(data.error ?? `The browser could not finish, perhaps for lack of memory (${data.crash}). Install heapflame and run: ${commandFor(files)}`, data.warnings);
    };
    const module = await compiled;
    if (module instanceof Error) reset(`The page could not load its reader (${module.message}). Reload it, and try again.`);
    else own.postMessage({ module, files });
}

const readText = (/** @type {string} */ text) => read([new File([text], "paste")]);

/** Of two, the older comes first. */
function readFiles(/** @type {FileList | null | undefined} */ list) {
    const files = [...(list ?? [])].sort((a, b) => a.lastModified - b.lastModified || a.name.localeCompare(b.name, "en", { numeric: true }));
    if (files.length > 0) read(files);
}

part("limit").textContent = `${MOST_MEGABYTES} MB`;
part("read").onclick = () => (part("text").value.trim() === "" ? reset("Paste a profile first, or choose a file.") : readText(part("text").value));
part("choose").onclick = () => part("files").click();
part("files").onchange = () => {
    readFiles(part("files").files);
    part("files").value = "";
};
part("cancel").onclick = part("again").onclick = () => reset();
part("swap").onclick = () => read([shown[1], shown[0]]);
addEventListener("popstate", () => {
    reset();
    if (history.state !== null && shown.length > 0) [part("start").hidden, part("result").hidden] = [true, false];
});
addEventListener("paste", (event) => {
    const text = event.clipboardData?.getData("text/plain") ?? "";
    if (event.clipboardData?.files.length) readFiles(event.clipboardData.files);
    else if (text.length > MOST_SHOWN_CHARACTERS || (text !== "" && event.target !== part("text"))) readText(text);
    else return;
    event.preventDefault();
});
for (const name of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    addEventListener(name, (event) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        document.body.classList.toggle("dropping", name === "dragover");
        if (name === "drop") readFiles(event.dataTransfer.files);
    });
}
// On paper the frame cannot scroll, so it grows to the whole report.
addEventListener("beforeprint", () => {
    frame.style.width = "680px";
    frame.style.height = `${frame.contentDocument?.documentElement.scrollHeight ?? 0}px`;
});
addEventListener("afterprint", () => frame.removeAttribute("style"));
