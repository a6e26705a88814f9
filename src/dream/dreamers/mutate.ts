import { lazy } from "../../lazy.ts";
import type { BuiltInDreamer } from "../types.ts";

export const mutate: BuiltInDreamer = {
  usesModel: false,
  takesWholeFiles: true,
  breaksCode: true,
  time: "5m",
  // One of its dreams keeps the cores busy by itself.
  parallel: 1,
  load: () => lazy<typeof import("../mutate/mod.ts")>("../mutate/mod.ts", import.meta),
};
