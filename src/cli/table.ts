import { lazy } from "../lazy.ts";
import { loadOperation, operationsOf } from "../ops/core/table.ts";
import type { Command } from "./command.ts";

/** Every command with its summary, by its heading in help. Those that are spelled out here are files in `commands/`. */
export const GROUPS: Record<string, Record<string, string>> = {
  "Read notes": {
    ...operationsOf("cli", "read"),
    view: "Read the shadow with ShadowFrog's viewer flags",
  },
  "Write notes": {
    ...operationsOf("cli", "write"),
    review: "Walk the new and stale notes, with one key for each",
  },
  "Keep them true": {
    ...operationsOf("cli", "upkeep"),
    check: "Print the editor's diagnostics, and gate on them",
  },
  "Dream": {
    dream: "Run experiments on branches, and file what they find",
    fix: "Have an agent fix notes, each on a branch, and judge its work",
    ...operationsOf("cli", "dream"),
  },
  "Connect": {
    serve: "Run the language server on stdio",
    mcp: "Run the MCP server on stdio",
    hook: "Answer a coding agent's hook",
    setup: "Set up an editor, git or a coding agent",
    trust: "Show what this repository would run, and allow it",
    ...operationsOf("cli", "connect"),
    doctor: "Say what works here and what is missing",
    completions: "Print completions for a shell",
  },
};

export const SUMMARIES = new Map(
  Object.values(GROUPS).flatMap(Object.entries<string>),
);

/** Commands that other programs call, and help does not list. */
const UNLISTED = ["merge-driver"];

export function isCommand(name: string): boolean {
  return SUMMARIES.has(name) || UNLISTED.includes(name);
}

export async function loadCommand(name: string): Promise<Command> {
  if (name in operationsOf("cli")) return await loadOperation(name);
  return (await lazy<{ default: Command }>(
    `./commands/${name.replace("-", "_")}.ts`,
    import.meta,
  )).default;
}
