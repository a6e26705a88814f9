/** The one table of languages. It holds what must be known without loading a language's file. */
export interface Language {
  /** As a shadow's header gives it. */
  name: string;
  /** Extensions, and whole names, which start with a capital. */
  files: string;
  /** Its file in `symbols/languages/`. Without one it takes file-level notes only. */
  grammar?: string;
  /** Code moves and imports within a family. The default is the grammar's name. */
  family?: string;
  /** Helix's name for it, where that is not the grammar's. */
  helix?: string;
  /** Its grammar has a `dialect`. */
  mutable?: true;
  /** Uses of names are resolved, by `symbols/languages/FAMILY_uses.ts`. */
  resolves?: true;
}

export const LANGUAGES: Language[] = [
  { name: "Python", files: "py pyi pyw", grammar: "python", mutable: true, resolves: true },
  { name: "JavaScript", files: "js jsx mjs cjs", grammar: "javascript", mutable: true, resolves: true },
  {
    name: "TypeScript",
    files: "ts mts cts",
    grammar: "typescript",
    family: "javascript",
    mutable: true,
    resolves: true,
  },
  { name: "TypeScript", files: "tsx", grammar: "tsx", family: "javascript", mutable: true, resolves: true },
  { name: "Vue", files: "vue", grammar: "component", family: "javascript", helix: "vue", resolves: true },
  { name: "Svelte", files: "svelte", grammar: "component", family: "javascript", helix: "svelte", resolves: true },
  { name: "Go", files: "go", grammar: "go", mutable: true, resolves: true },
  { name: "Rust", files: "rs", grammar: "rust", mutable: true, resolves: true },
  { name: "Java", files: "java", grammar: "java", resolves: true },
  { name: "Kotlin", files: "kt kts", grammar: "kotlin", family: "java" },
  { name: "Scala", files: "scala sc", grammar: "scala", family: "java" },
  { name: "C", files: "c", grammar: "c" },
  // A header may hold either language, and the C++ grammar reads nearly all of C.
  { name: "C", files: "h", grammar: "cpp", family: "c" },
  { name: "C++", files: "cpp cc cxx hpp hh hxx", grammar: "cpp", family: "c" },
  { name: "C#", files: "cs", grammar: "csharp", helix: "c-sharp" },
  { name: "Ruby", files: "rb rake gemspec Rakefile Gemfile", grammar: "ruby" },
  { name: "PHP", files: "php", grammar: "php" },
  { name: "Shell", files: "sh bash zsh", grammar: "shell", helix: "bash" },
  { name: "Lua", files: "lua", grammar: "lua" },
  { name: "Swift", files: "swift", grammar: "swift" },
  { name: "YAML", files: "yaml yml", family: "yaml" },
  { name: "TOML", files: "toml" },
  { name: "JSON", files: "json" },
  { name: "Makefile", files: "Makefile" },
  { name: "Dockerfile", files: "Dockerfile Containerfile" },
];

const BY_FILE = new Map(
  LANGUAGES.flatMap((row) => row.files.split(" ").map((key) => [/^[A-Z]/.test(key) ? key : `.${key}`, row])),
);

export function findLanguage(path: string): Language | undefined {
  const file = path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);
  const dot = file.lastIndexOf(".");
  return BY_FILE.get(dot < 0 ? file : file.slice(dot).toLowerCase());
}

/** The language in a shadow's header. `init` makes a shadow for the files that have one. */
export function languageOf(file: string): string | null {
  return findLanguage(file)?.name ?? null;
}

/** Files in no family are grouped by their extension. */
export function familyOf(file: string): string {
  const language = findLanguage(file);
  return language?.family ?? language?.grammar ?? /\.[^./]*$/.exec(file)?.[0] ?? "";
}
