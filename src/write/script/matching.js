// What a search finds.

/**
 * A test for a name, which ignores case. Slashes around the query also make it a pattern. Null if that is not valid.
 * @type {(typed: string, isPattern: boolean) => ((name: string) => boolean) | null}
 */
export function matcher(typed, isPattern) {
    const query = typed.trim();
    // A finding writes tokio::task::spawn as tokio::spawn.
    const abridged = (/** @type {string} */ name) => /^(\w+::)(?:\w+::)+(\w+)/.exec(name)?.slice(1).join("") ?? "";
    const slashed = /^\/(.+)\/$/.exec(query)?.[1];
    if (!isPattern && slashed === undefined) return (name) => [name, abridged(name)].some((text) => text.toLowerCase().includes(query.toLowerCase()));
    try {
        const pattern = new RegExp(slashed ?? query, "i");
        return (name) => pattern.test(name);
    } catch {
        return null;
    }
}
