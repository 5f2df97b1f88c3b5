// Runs heapflame away from the page, so that a large file freezes nothing. src/lib.rs is the other side.

/** @typedef {{ memory: WebAssembly.Memory, add_buffer: (length: number) => number, run: () => void }} Exports */

/** @type {(event: MessageEvent<{ module: WebAssembly.Module, files: File[] }>) => Promise<void>} */
async function read({ data: { module, files } }) {
    /** @type {(start: number, length: number) => Uint8Array<ArrayBuffer>} */
    const bytesAt = (start, length) => new Uint8Array(heapflame.memory.buffer, start >>> 0, length >>> 0);
    /** @type {Record<string, (start: number, length: number) => void>} */
    const page = {
        fill_random: (start, length) => crypto.getRandomValues(bytesAt(start, length)),
        take_answer: (start, length) => postMessage(JSON.parse(new TextDecoder().decode(bytesAt(start, length)))),
    };
    const heapflame = /** @type {Exports} */ ((await WebAssembly.instantiate(module, { page })).exports);
    for (const file of files) {
        for (const bytes of [new TextEncoder().encode(file.name), new Uint8Array(await file.arrayBuffer())]) {
            bytesAt(heapflame.add_buffer(bytes.length), bytes.length).set(bytes);
        }
    }
    heapflame.run();
}

addEventListener("message", (event) => read(event).catch((error) => postMessage({ crash: String(error), warnings: [] })));
