// What a search finds.

/**
 * A test for a name, which ignores case. It is null if the query is not a valid pattern.
 * @type {(query: string, isPattern: boolean) => ((name: string) => boolean) | null}
 */
export function matcher(query, isPattern) {
    if (!isPattern) return (name) => name.toLowerCase().includes(query.toLowerCase());
    try {
        const pattern = new RegExp(query, "i");
        return (name) => pattern.test(name);
    } catch {
        return null;
    }
}
