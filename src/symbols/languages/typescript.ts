import { bundled, type Grammar } from "../grammar.ts";
import { grammar as javascript } from "./javascript.ts";

export const grammar: Grammar = { ...javascript, wasm: bundled("typescript") };
