/** Loads tree-sitter. The specifier is computed because Deno reads the modules behind a literal one at start-up. */
export function engine(): Promise<typeof import("./engine.ts")> {
  return loading ??= import(new URL("./engine.ts", import.meta.url).href);
}

let loading: Promise<typeof import("./engine.ts")> | undefined;
