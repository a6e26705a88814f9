import { bundled, type Grammar } from "../grammar.ts";
import { grammar as c } from "./c.ts";

export const grammar: Grammar = {
  ...c,
  wasm: bundled("cpp"),
  implicitSelf: true,
  namespaces: /(?<=\bnamespace[ \t]{1,4})\w[\w:]*(?=\s*[{;])/g,
};
