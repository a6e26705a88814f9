/** What a call of an agent's tool reads or would write, from its arguments. */
import type { Fields } from "../agents/agent.ts";
import { findLines, patchedFiles } from "./patch.ts";
import { commandsBeforePatch, folderAfter, shellReads, within } from "./shell.ts";
import type { FileEdit, FileRead } from "./types.ts";

/** The members of an object, also of one that is sent as JSON text. Anything else has none. */
export function fieldsOf(value: unknown): Fields {
  try {
    const parsed = typeof value === "string" ? JSON.parse(value) : value;
    return typeof parsed === "object" && parsed !== null ? parsed : {};
  } catch {
    return {};
  }
}

export function textOf(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

export function withLineFeeds(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

function codeOf(value: unknown): string | undefined {
  return typeof value === "string" ? withLineFeeds(value) : undefined;
}

/** A shell command may come as its words, such as `["bash", "-lc", SCRIPT]`. */
function scriptOf(value: unknown): string {
  return codeOf(Array.isArray(value) ? value.at(-1) : value) ?? "";
}

function numberOf(value: unknown): number | undefined {
  return typeof value === "number" && value >= 0 ? value : undefined;
}

/** VS Code and opencode spell as `filePath` what the others call `file_path`. */
function argumentsOf(given: unknown): Fields {
  const snake = (key: string) => key.replace(/[A-Z]/g, "_$&").toLowerCase();
  const fields = fieldsOf(given);
  return { ...Object.fromEntries(Object.entries(fields).map(([key, value]) => [snake(key), value])), ...fields };
}

function pathOf(args: Fields): string | undefined {
  return textOf(args.file_path ?? args.path ?? args.notebook_path ?? args.absolute_path);
}

/** Tools are told apart by their arguments, since their names vary with the agent and with its model. */
export function editsIn(given: unknown): FileEdit[] {
  const args = argumentsOf(given);
  const path = pathOf(args);
  if (Array.isArray(args.replacements)) {
    const byFile = Map.groupBy(args.replacements.map(argumentsOf), pathOf);
    return [...byFile].flatMap(([path, edits]) => editsIn({ path, edits }));
  }
  if (!path) {
    const script = scriptOf(args.patch ?? args.patch_text ?? args.input ?? args.command ?? args.cmd ?? given);
    const folder = commandsBeforePatch(script).reduce(folderAfter, textOf(args.workdir) ?? "");
    return patchedFiles(script).map((edit) => ({ ...edit, path: within(folder, edit.path) }));
  }
  const whole = codeOf(args.content ?? args.contents ?? args.file_text);
  if (whole !== undefined) return [{ path, apply: () => whole }];
  if (args.notebook_path) return [{ path, apply: (text) => editCell(text, args) }];

  const line = numberOf(args.insert_line);
  const inserted = codeOf(args.new_str ?? args.insert_text);
  if (line !== undefined && inserted !== undefined) {
    return [{ path, apply: (text) => text.split("\n").toSpliced(line, 0, inserted).join("\n") }];
  }
  const steps = (Array.isArray(args.edits) ? args.edits.map(argumentsOf) : [args])
    .filter((step) => typeof (step.old_string ?? step.old_str) === "string");
  const apply = (text: string) => steps.reduce<string | null>((now, step) => now && replace(now, step), text);
  return steps.length > 0 ? [{ path, apply }] : [];
}

function replace(text: string, step: Fields): string | null {
  const from = codeOf(step.old_string ?? step.old_str)!;
  const to = codeOf(step.new_string ?? step.new_str) ?? "";
  if (from === "") return null;
  const isEverywhere = step.replace_all || step.allow_multiple || (numberOf(step.expected_replacements) ?? 1) > 1;
  if (text.includes(from)) return isEverywhere ? text.replaceAll(from, () => to) : text.replace(from, () => to);
  // Agents forgive their models a wrong indent, and make the edit all the same.
  const lines = text.split("\n");
  const wanted = from.trim().split("\n");
  const at = findLines(lines, wanted, 0);
  if (at < 0) return null;
  const indent = /^\s*/.exec(lines[at])![0];
  return lines.toSpliced(at, wanted.length, ...to.trim().split("\n").map((line) => indent + line)).join("\n");
}

/** Claude's `NotebookEdit`. It calls a cell that has no id `cell-N`. */
function editCell(
  text: string,
  { cell_id: id, new_source: source, edit_mode: mode, cell_type }: Fields,
): string | null {
  const notebook = fieldsOf(text);
  const cells = Array.isArray(notebook.cells) ? notebook.cells.map(fieldsOf) : [];
  const byId = cells.findIndex((cell) => id !== undefined && cell.id === id);
  const at = byId >= 0 ? byId : cells.findIndex((_, index) => id === `cell-${index}`);
  if (mode === "insert") cells.splice(at + 1, 0, { cell_type: cell_type ?? "code", source });
  else if (at < 0) return null;
  else if (mode === "delete") cells.splice(at, 1);
  else cells[at] = { cell_type: cell_type ?? cells[at].cell_type, source };
  return JSON.stringify({ ...notebook, cells });
}

export function readsIn(tool: string, given: unknown): FileRead[] {
  const args = argumentsOf(given);
  const path = pathOf(args);
  if (tool === "bash") return shellReads(scriptOf(args.command), textOf(args.workdir) ?? "");
  if (!path || !(["read", "read_file", "view"].includes(tool) || args.command === "view")) return [];
  const [from, to] = Array.isArray(args.view_range) ? args.view_range : [args.start_line ?? args.offset, args.end_line];
  const start = Math.max((numberOf(from) ?? 1) - 1, 0);
  return [{ path, start, end: numberOf(to) ?? start + (numberOf(args.limit) ?? Infinity) }];
}
