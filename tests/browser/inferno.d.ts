// What our scripts use of inferno's, or replace.
declare var fontsize: number;
declare var fontwidth: number;
declare var inverted: boolean;
declare var searchcolor: string;
declare var update_text_for_elements: (boxes: Iterable<Element>) => void;
declare var search: (query: string) => void;
declare var search_prompt: () => void;
declare function unzoom(): void;
declare function get_params(): Record<string, string>;
declare function parse_params(parameters: Record<string, string>): string;
