// What a search finds.

/**
 * A test for a name, which ignores case. It is null if the query is not a valid pattern.
 * @type {(query: string, isPattern: boolean) => ((name: string) => boolean) | null}
 */
export function matcher(query, isPattern) {
    // A finding writes tokio::task::spawn as tokio::spawn.
    const abridged = (/** @type {string} */ name) => /^(\w+::)(?:\w+::)+(\w+)/.exec(name)?.slice(1).join("") ?? "";
    if (!isPattern) return (name) => [name, abridged(name)].some((text) => text.toLowerCase().includes(query.toLowerCase()));
    try {
        const pattern = new RegExp(query, "i");
        return (name) => pattern.test(name);
    } catch {
        return null;
    }
}
