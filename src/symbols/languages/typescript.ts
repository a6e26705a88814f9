import { bundled, type Grammar } from "../grammar.ts";
import { grammar as javascript, wireWith } from "./javascript.ts";

export const grammar: Grammar = {
  ...javascript,
  wasm: bundled("typescript"),
  wire: wireWith(": any"),
  // Qt's translations and Tiled's tile sets are XML, in files with this extension.
  code: (text) => /^\s*<(?:[?!]|TS\b)/.test(text) ? "" : text,
};
