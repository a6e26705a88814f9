/** Outlines and fingerprints of source files. Importing this is cheap: tree-sitter is loaded on first use. */
export type { Node } from "web-tree-sitter";
export type { Definition } from "./engine.ts";
export { LiveOutline } from "./live.ts";
export { outlineMany } from "./many.ts";
export { outline, tokensOf, withTree } from "./outline.ts";
export { FINGERPRINT_VERSION, grammarOf, hasGrammar, loadGrammar } from "./registry.ts";
export type * from "./types.ts";
