import { lazy } from "../lazy.ts";
import type { Command } from "./command.ts";

/** Every command with its summary, by the heading that it has in help. */
export const GROUPS: Record<string, Record<string, string>> = {
  "Read notes": {
    show: "Show all that is known about a file or a symbol",
    list: "List every note",
    search: "Search the notes, best first",
    brief: "Pick the few notes that matter for a task or a bug report",
    status: "Count notes, coverage and running dreams",
    outline: "List a file's symbols as anchors name them",
    report: "Write the shadow as one HTML page",
    view: "Read the shadow with ShadowFrog's viewer flags",
  },
  "Write notes": {
    record: "Add a note or a preference",
    confirm: "Say that a note holds for today's code",
    refute: "Say that a note is false",
    resolve: "Say that a note was true, and is fixed",
    move: "Give a note a new home",
    forget: "Delete a note",
  },
  "Keep them true": {
    init: "Scaffold a shadow for every source file",
    update: "Bring the shadow up to the code",
    meditate: "Merge duplicates, list conflicts and repair indexes",
    check: "Fingerprint the editor's diagnostics, and gate on them",
  },
  "Dream": {
    dream: "Run experiments on branches, and file what they find",
    reconcile: "Merge finished dreams into the shadow",
    verify: "Replay receipts on today's code",
  },
  "Connect": {
    serve: "Run the language server on stdio",
    mcp: "Run the MCP server on stdio",
    hook: "Answer a coding agent's hook",
    setup: "Set up an editor, git or a coding agent",
    trust: "Show what this repository would run, and allow it",
    run: "Run a command that a plugin adds",
    doctor: "Say what works here and what is missing",
    completions: "Fingerprint completions for a shell",
  },
};

export const SUMMARIES = new Map(Object.values(GROUPS).flatMap(Object.entries<string>));

/** Commands that other programs call, and help does not list. */
const UNLISTED = ["merge-driver"];

export function isCommand(name: string): boolean {
  return SUMMARIES.has(name) || UNLISTED.includes(name);
}

export async function loadCommand(name: string): Promise<Command> {
  return (await lazy<{ default: Command }>(`./commands/${name.replace("-", "_")}.ts`, import.meta)).default;
}
