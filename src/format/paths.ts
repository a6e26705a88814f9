/** Where things are in `.shadow/`. A "shadow path" is relative to that folder, and a "file" to the folder that holds it. */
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
  return `${RESERVED.test(file) ? "_" : ""}${file}.md`;
}

/** The source file that a shadow path stands for; null for the shadow's own files. */
export function sourceOf(path: string): string | null {
  if (!path.endsWith(".md")) return null;
  const file = path.slice(0, -3);
  if (!RESERVED.test(file)) return file;
  return file.startsWith("__") ? file.slice(1) : null;
}

export function crossPath(slug: string): string {
  return `_cross/${slug}.md`;
}

export function slugOfPath(path: string): string | null {
  return /^_cross\/([^/]+)\.md$/.exec(path)?.[1] ?? null;
}

export function holdsNotes(path: string): boolean {
  return path === PREFERENCES_PATH || slugOfPath(path) !== null || sourceOf(path) !== null;
}

/** The ledger of the notes in a shadow file. */
export function ledgerPathOf(path: string): string {
  return `${LEDGER_FOLDER}/${path.slice(0, -3)}.jsonl`;
}

/** Whether a relative path stays below its folder, out of git's own files, and can be written in an anchor. */
export function isSafePath(path: string): boolean {
  return !/[\p{Cc}\u2028\u2029\\`]|^[a-z]:|::|(?:^|\/)(?:\.{0,2}|\.git)(?:\/|$)/iu.test(path);
}

const LANGUAGES: Record<string, string> = {
  "Python": "py pyi",
  "JavaScript": "js jsx mjs cjs",
  "TypeScript": "ts tsx mts cts",
  "Java": "java",
  "Kotlin": "kt kts",
  "Scala": "scala",
  "Go": "go",
  "Rust": "rs",
  "Ruby": "rb Rakefile Gemfile",
  "C": "c h",
  "C++": "cpp hpp cc hh cxx hxx",
  "C#": "cs",
  "PHP": "php",
  "Shell": "sh bash zsh",
  "Lua": "lua",
  "Swift": "swift",
  "YAML": "yaml yml",
  "TOML": "toml",
  "JSON": "json",
  "Makefile": "Makefile",
  "Dockerfile": "Dockerfile Containerfile",
};
const BY_NAME = new Map(Object.entries(LANGUAGES).flatMap(([name, list]) => list.split(" ").map((key) => [key, name])));

/** The language in a shadow's header. `init` makes a shadow for the files that have one. */
export function languageOf(file: string): string | null {
  const name = file.slice(file.lastIndexOf("/") + 1);
  const dot = name.lastIndexOf(".");
  if (dot < 0) return /^[A-Z]/.test(name) ? BY_NAME.get(name) ?? null : null;
  return BY_NAME.get(name.slice(dot + 1).toLowerCase()) ?? null;
}
