// What our scripts use of inferno's.
declare var fontsize: number;
declare var fontwidth: number;
declare var update_text_for_elements: (boxes: Iterable<Element>) => void;
declare function init(): void;
declare function unzoom(): void;
declare function search(pattern: string): void;
declare function reset_search(): void;
