import { lazy } from "../../lazy.ts";

/** Only code that differs needs these, so nothing else loads them. */
export const loadRenames = () => lazy<typeof import("./mod.ts")>("./mod.ts", import.meta);
