import { bundled, type Grammar } from "../grammar.ts";
import { grammar as typescript } from "./typescript.ts";

export const grammar: Grammar = { ...typescript, wasm: bundled("tsx") };
