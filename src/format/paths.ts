/** Where things are in `.shadow/`. A "shadow path" is relative to that folder, and a "file" to the folder that holds it. */
import { packageAt, packageOf, packagePath } from "./packages.ts";

export { languageOf } from "../languages.ts";

export const SHADOW_FOLDER = ".shadow";
export const PREFERENCES_PATH = "_prefs.md";
export const INDEX_PATH = "_index.md";
export const STATE_PATH = "_meta/state.json";
export const CONFIG_PATH = "_config.json";
export const IGNORE_PATH = ".shadowignore";
export const DREAMS_FOLDER = "_dreams";
export const LEDGER_FOLDER = "_meta/ledger";

/** A top-level name that the shadow uses for itself gets one more underscore, as does each name that this would take. */
const RESERVED = /^_+(?:cross|meta|dreams|index|prefs)(?:\/|$)/i;

export function shadowPathOf(file: string): string {
  const name = packageOf(file);
  if (name !== null) return packagePath(name);
  return `${RESERVED.test(file) ? "_" : ""}${file}.md`;
}

/** The source file that a shadow path stands for; null for the shadow's own files. */
export function sourceOf(path: string): string | null {
  if (!path.endsWith(".md")) return null;
  const file = path.slice(0, -3);
  if (!RESERVED.test(file)) return file;
  return file.startsWith("__") ? file.slice(1) : null;
}

/** As `sourceOf`, but a package's shadow gives its `pkg:NAME`. */
export function subjectOf(path: string): string | null {
  return sourceOf(path) ?? packageAt(path);
}

export function crossPath(slug: string): string {
  return `_cross/${slug}.md`;
}

export function slugOfPath(path: string): string | null {
  return /^_cross\/([^/]+)\.md$/.exec(path)?.[1] ?? null;
}

export function holdsNotes(path: string): boolean {
  return path === PREFERENCES_PATH || slugOfPath(path) !== null || subjectOf(path) !== null;
}

/** The ledger of the notes in a shadow file. */
export function ledgerPathOf(path: string): string {
  return `${LEDGER_FOLDER}/${path.slice(0, -3)}.jsonl`;
}

/** Whether a relative path stays below its folder, out of git's own files, and can be written in an anchor. */
export function isSafePath(path: string): boolean {
  return !/[\p{Cc}\u2028\u2029\\`]|^[a-z]:|::|(?:^|\/)(?:\.{0,2}|\.git)(?:\/|$)/iu.test(path);
}
