/** Reads the files to learn from as passages of prose, with their secrets redacted. */
import { isAbsolute, relative, resolve } from "node:path";
import { UserError } from "../../errors.ts";
import { realPathOf, statOf } from "../../files.ts";
import { LIMITS, refuseOversized } from "../../limits.ts";
import type { Project } from "../../notes/project.ts";
import { decode } from "../../text.ts";
import { redactText } from "../archive/redact.ts";

export interface Document {
  /** Its path in the project. Of a file elsewhere only the name, since the ledger is shared. */
  name: string;
  passages: string[];
}

const USUAL = `AGENTS.md CLAUDE.md .claude/CLAUDE.md GEMINI.md CONVENTIONS.md .cursorrules .windsurfrules .clinerules
  .github/copilot-instructions.md`.split(/\s+/);
const RULE_FOLDERS = [".claude/rules", ".cursor/rules", ".github/instructions"];
/** A transcript is mostly what tools printed, and that is mostly the project's own source. */
const TOOL_CHARACTERS = 2_000;
const PASSAGE = /[^]{1,8000}(?:\n|$)|[^]{1,8000}/gu;
/** `setup` writes this block, and it says nothing of the project. */
const OUR_BLOCK = /<!-- shadow-ls:begin -->[^]*?<!-- shadow-ls:end -->/;

/** The instructions that a repository has for coding agents. A link that leads out of it is passed over. */
export function usualFiles({ shadow }: Project): string[] {
  const rules = RULE_FOLDERS.flatMap((folder) => {
    const path = resolve(shadow.root, folder);
    const names = statOf(path)?.isDirectory ? [...Deno.readDirSync(path)].map(({ name }) => name) : [];
    return names.filter((name) => /\.mdc?$/.test(name)).sort().map((name) => `${folder}/${name}`);
  });
  const paths = [...USUAL, ...rules].map((file) => realPathOf(file, shadow.root));
  const found = paths.filter((path) => statOf(path)?.isFile && nameWithin(shadow.root, path) !== null);
  if (found.length > 0) return found;
  throw new UserError("This project has no AGENTS.md, CLAUDE.md or the like; name the files to learn from.");
}

export function nameWithin(root: string, path: string): string | null {
  const name = relative(root, path);
  return name.startsWith("../") || isAbsolute(name) ? null : name;
}

export async function readDocument(project: Project, path: string): Promise<Document> {
  const name = nameWithin(project.shadow.root, path) ?? path.split("/").at(-1)!;
  const info = statOf(path);
  if (!info?.isFile) throw new UserError(`${path} is no file; name a transcript or a document.`);
  refuseOversized(name, info.size, LIMITS.shadowFileBytes);
  const text = decode(Deno.readFileSync(path)).replace(/\r\n?/g, "\n");
  if (text.includes("\0")) throw new UserError(`${name} is not text in UTF-8; save it as that.`);
  const passages: string[] = [];
  // A secret may span paragraphs, so it is looked for before they are split.
  for (const [part, most] of partsOf(text)) {
    const redacted = (await redactText(project, part)).slice(0, most).toWellFormed();
    passages.push(...redacted.split(/\n\s*\n/).flatMap((paragraph) => paragraph.trim().match(PASSAGE) ?? []));
  }
  return { name, passages };
}

/** Each text, and how much of it is worth reading. A transcript's lines differ by agent, so all its prose is taken. */
function partsOf(text: string): Map<string, number> {
  const lines = text.trim().split("\n");
  const whole = parseJson(text);
  if (!whole && !parseJson(lines[0])) return new Map([[text.replace(OUR_BLOCK, ""), Infinity]]);
  const parts = new Map<string, number>();
  const collect = (value: unknown, isTool: boolean): void => {
    if (typeof value === "string") {
      const inner = parseJson(value);
      if (inner) collect(inner, isTool);
      else if (/\S\s+\S|[^\p{ASCII}]/u.test(value) && !parts.has(value)) {
        parts.set(value, isTool ? TOOL_CHARACTERS : Infinity);
      }
    } else if (value && typeof value === "object") {
      const { type, role } = value as Record<string, unknown>;
      const marks = [type, role].filter((mark) => typeof mark === "string").join();
      for (const [key, part] of Object.entries(value)) collect(part, isTool || /tool|function_call/i.test(key + marks));
    }
  };
  // A session that is still running may end in half a line.
  collect(whole ?? lines.map((line) => parseJson(line) ?? line), false);
  return parts;
}

function parseJson(text: string): object | null {
  try {
    return /^\s*[[{]/.test(text) ? JSON.parse(text) : null;
  } catch {
    return null;
  }
}
