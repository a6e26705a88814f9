/** What the names in a file refer to. Importing this loads tree-sitter. */
import type { CodeSymbol } from "../types.ts";
import { partsOf } from "./statements.ts";
import { readsOf, valuesOf } from "./values.ts";

export type { Part } from "./statements.ts";
export type { Value, ValueReader } from "./values.ts";
export { partsOf, readsOf, valuesOf };

/** Plain data, so that another thread can answer it. */
export interface NamesRequest {
  job: "names";
  kind: "parts" | "values" | "reads";
  grammar: string;
  text: string;
  /** The file's outline, for `reads`. */
  symbols: CodeSymbol[];
}

export function analyse({ kind, grammar, text, symbols }: NamesRequest): Promise<unknown[]> {
  return { parts: partsOf, values: valuesOf, reads: readsOf }[kind](grammar, text, symbols);
}
