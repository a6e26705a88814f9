import { LAYOUTS } from "../../agents/mod.ts";
import { UserError } from "../../errors.ts";
import { lazy } from "../../lazy.ts";
import { plain } from "../terminal.ts";
import type { SetUp, SetupResult } from "./target.ts";

const MODULES = new Map([
  ["neovim", "neovim.ts"],
  ["helix", "helix.ts"],
  ["git", "git.ts"],
  ["search", "search.ts"],
  ["temporal", "part.ts"],
  ...Object.keys(LAYOUTS).map((agent) => [agent, "agents/mod.ts"] as const),
]);
export const TARGETS = [...MODULES.keys()];

export const setUpTarget: SetUp = async (context, target, options) => {
  const module = MODULES.get(target);
  if (!module) throw new UserError(`${JSON.stringify(target)} cannot be set up; use one of ${TARGETS.join(", ")}.`);
  return await (await lazy<{ setUp: SetUp }>(`./${module}`, import.meta)).setUp(context, target, options);
};

export function describeResult({ changes, notes }: SetupResult, dryRun: boolean): string[] {
  const lines = changes.map(({ file, action }) => `${dryRun ? "Would have" : ""} ${action} ${file}`.trim());
  const sentences = lines.map((line) => line[0].toUpperCase() + line.slice(1));
  return [...lines.length > 0 ? sentences : ["Nothing to change."], ...notes].map(plain);
}
