/** `_dreams/_index.md`: one table row for each dream that has been reconciled. */
import { oneLine, shorten } from "./claim.ts";
import { linesOf, splice } from "./lines.ts";
import { DREAMS_FOLDER } from "./paths.ts";

export const DREAM_INDEX_PATH = `${DREAMS_FOLDER}/_index.md`;

export interface DreamRow {
  id: string;
  category: string;
  verdict: string;
  title: string;
  branch: string;
  /** A branch name. */
  parent: string;
  /** The branch's commit when it was reconciled, abbreviated; or `unknown`. */
  tip: string;
}

const COLUMNS = ["id", "category", "verdict", "title", "branch", "parent", "tip"] as const;
const TITLE_LENGTH = 120;
/** ShadowFrog finds the table by the exact opening of these two lines. */
const HEADER = [
  "| dream_id | category | verdict | title | branch | parent | tip_commit |",
  "|----------|----------|---------|-------|--------|--------|------------|",
];

/** Whether a text can be a dream's id, which names a folder and ends a branch. */
export function isDreamId(text: string): boolean {
  return /^[a-z0-9][\w.-]{0,199}$/i.test(text) && !text.includes("..");
}

function cellsOf(line: string): string[] {
  return line.trim().replace(/^\||\|$/g, "").split(/(?<!\\)\|/).map((cell) => cell.trim());
}

function readRow(line: string): DreamRow | null {
  if (!line.trimStart().startsWith("|")) return null;
  const [id, category = "", verdict = "", title = "", branch = "", parent = "", tip = ""] = cellsOf(line)
    .map((cell, column) => COLUMNS[column] === "title" ? cell : cell.replace(/[`\\]/g, ""));
  return isDreamId(id) && id !== "dream_id" ? { id, category, verdict, title, branch, parent, tip } : null;
}

/** The rows by id. Where a merge has doubled one, the first counts. */
export function parseDreamIndex(text: string | null): Map<string, DreamRow> {
  const rows = new Map<string, DreamRow>();
  for (const row of linesOf(text ?? "").map(readRow)) if (row && !rows.has(row.id)) rows.set(row.id, row);
  return rows;
}

export function doubledRows(text: string | null): Set<string> {
  const ids = linesOf(text ?? "").flatMap((line) => readRow(line)?.id ?? []).sort();
  return new Set(ids.filter((id, at) => id === ids[at + 1]));
}

/** A row as it reads once it is written. */
export function tidyRow(row: DreamRow): DreamRow {
  const cells = COLUMNS.map((column) => [column, oneLine(row[column]).replaceAll("|", "-")]);
  const tidy: DreamRow = Object.fromEntries(cells);
  return { ...tidy, title: shorten(tidy.title, TITLE_LENGTH) };
}

function printRow(row: DreamRow, further: string[] = []): string {
  const tidy = tidyRow(row);
  return `| ${[...COLUMNS.map((column) => tidy[column]), ...further].join(" | ")} |`;
}

/** Adds rows to the table, or replaces those of the same id, whose further columns stay and whose doubles go. */
export function putRows(index: string | null, rows: DreamRow[]): string {
  let text = index?.trim() ? index : "# Dream Experiment Archive\n";
  const ids = linesOf(text).map((line) => readRow(line)?.id);
  const lines = linesOf(text);
  const wanted = new Map(rows.map((row) => [row.id, row]));
  for (let at = lines.length - 1; at >= 0; at--) {
    const row = wanted.get(ids[at] ?? "");
    if (!row) continue;
    const replacement = ids.indexOf(row.id) === at ? [printRow(row, cellsOf(lines[at]).slice(COLUMNS.length))] : [];
    text = splice(text, { start: at, end: at + 1 }, replacement);
  }
  const present = new Set(ids);
  const added = rows.filter(({ id }) => !present.has(id)).map((row) => printRow(row));
  const now = linesOf(text);
  const last = now.findLastIndex((line) => line.trimStart().startsWith("|"));
  const end = last < 0 ? now.length : last + 1;
  return splice(text, { start: end, end }, last < 0 ? ["", ...HEADER, ...added] : added);
}

export function removeRows(text: string, ids: Set<string>): string {
  return text.split(/(?<=\n)/).filter((line) => !ids.has(readRow(line)?.id ?? "")).join("");
}
