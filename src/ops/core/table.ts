/** The operations that a door offers as they are. This is all that a door reads of them before one is called. */
import { lazy } from "../../lazy.ts";
import type { Operation } from "./operation.ts";

type Door = "cli" | "editor" | "mcp";
type Group = "read" | "write" | "upkeep" | "dream" | "connect";

/** Each is the file of its name in `ops/`. The group and the summary are its place and its line in `--help`. */
const OPERATIONS: Record<string, [doors: Door[], group: Group, summary: string]> = {
  show: [["cli", "mcp"], "read", "Show all that is known about a file or a symbol"],
  list: [["cli"], "read", "List every note"],
  search: [["cli", "mcp"], "read", "Search the notes, best first"],
  brief: [["cli", "mcp"], "read", "Pick the few notes that matter for a task or a bug report"],
  status: [["cli"], "read", "Count notes, coverage and running dreams"],
  outline: [["cli"], "read", "List a file's symbols as anchors name them"],
  report: [["cli", "editor"], "read", "Write the shadow as one HTML page"],
  export: [["cli"], "read", "Write notes or fixes into a folder, for other tools"],
  record: [["cli", "editor", "mcp"], "write", "Add a note or a preference"],
  confirm: [["cli", "editor", "mcp"], "write", "Say that a note holds for today's code"],
  accept: [["cli", "editor"], "write", "Say that a note is true, and will be lived with"],
  refute: [["cli", "editor", "mcp"], "write", "Say that a note is false"],
  resolve: [["cli", "editor"], "write", "Say that a note was true, and is fixed"],
  move: [["cli", "editor"], "write", "Give a note a new home"],
  merge: [["editor"], "write", "Make two notes one"],
  forget: [["cli", "editor"], "write", "Delete a note"],
  undo: [["cli", "editor"], "write", "Take back the last verdict"],
  init: [["cli", "editor"], "upkeep", "Scaffold a shadow for every source file"],
  update: [["cli", "editor", "mcp"], "upkeep", "Bring the shadow up to the code"],
  meditate: [["cli", "editor"], "upkeep", "Merge duplicates, list conflicts and repair indexes"],
  start_dream: [["mcp"], "dream", "Open one dream, for an agent that is already running"],
  learn: [["cli", "mcp"], "dream", "Have an agent draw notes from transcripts and documents"],
  start_fix: [["mcp"], "dream", "Open one fix, for an agent that is already running"],
  finish_fix: [["mcp"], "dream", "Judge that fix"],
  reconcile: [["cli", "editor"], "dream", "Merge finished dreams into the shadow"],
  verify: [["cli", "editor"], "dream", "Replay receipts on today's code"],
  link: [["cli"], "connect", "Show the notes of another repository's shadow here"],
  run: [["cli", "editor"], "connect", "Run a command that a plugin adds"],
};

/** The summaries, by name, of the operations that a door has; with `group`, of those in it. */
export function operationsOf(door: Door, group?: Group): Record<string, string> {
  const offered = Object.entries(OPERATIONS).filter(([, [doors, own]]) =>
    doors.includes(door) && own === (group ?? own)
  );
  return Object.fromEntries(offered.map(([name, [, , summary]]) => [name, summary]));
}

export async function loadOperation(name: string): Promise<Operation> {
  return (await lazy<{ default: Operation }>(`../${name}.ts`, import.meta)).default;
}
