const EXTENSIONS: Record<string, string> = {
  python: "py pyi pyw",
  javascript: "js jsx mjs cjs",
  typescript: "ts mts cts",
  tsx: "tsx",
  go: "go",
  rust: "rs",
  java: "java",
  c: "c",
  // A `.h` file may hold either language, and the C++ grammar reads nearly all of C.
  cpp: "cpp cc cxx h hpp hh hxx",
  csharp: "cs",
  ruby: "rb rake gemspec",
  php: "php",
  shell: "sh bash zsh",
  lua: "lua",
  kotlin: "kt kts",
  scala: "scala sc",
  swift: "swift",
};

const BY_EXTENSION = new Map(
  Object.entries(EXTENSIONS).flatMap(([name, list]) => list.split(" ").map((extension) => [extension, name])),
);

/** Our algorithm's revision, then each grammar package's version. Fingerprints compare only within one value. */
export const FINGERPRINT_VERSION = "1/0.3.1/0.24.1/0.4.1/1.1.0/0.24.0/0.1.17";

/** The name of the grammar that reads this file, such as `python` or `tsx`. */
export function grammarOf(path: string): string | null {
  const file = path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);
  if (file === "Rakefile" || file === "Gemfile") return "ruby";
  const dot = file.lastIndexOf(".");
  return dot < 0 ? null : BY_EXTENSION.get(file.slice(dot + 1).toLowerCase()) ?? null;
}

export function hasGrammar(path: string): boolean {
  return grammarOf(path) !== null;
}
