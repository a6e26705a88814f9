/** What the names in a file refer to. Importing this loads tree-sitter. */
export { type Part, partsOf } from "./statements.ts";
export { readsOf, type Value, valuesOf } from "./values.ts";
