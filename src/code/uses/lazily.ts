import { lazy } from "../../lazy.ts";

/** The resolver brings tree-sitter with it. */
export function loadUses(): Promise<typeof import("./mod.ts")> {
  return lazy("./mod.ts", import.meta);
}
