import { bundled, type Grammar } from "../grammar.ts";
import { grammar as javascript, wireWith } from "./javascript.ts";

export const grammar: Grammar = { ...javascript, wasm: bundled("typescript"), wire: wireWith(": any") };
