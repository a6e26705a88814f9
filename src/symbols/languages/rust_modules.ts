/** Which file a Rust path means, by Cargo's manifests and the layout of a crate. */
import { type Files, folderOf, foldersAbove, joined, type Module, type Package } from "../bindings.ts";

interface Manifest {
  /** As code spells it. */
  name?: string;
  library: string;
  /** By name, each dependency's folder, if it has one. */
  dependencies: Map<string, string | undefined>;
}

function cargoManifest(text: string): Manifest {
  const spelt = (name: string) => name.replaceAll("-", "_");
  const value = (table: string | undefined, key: string) =>
    new RegExp(`\\b${key}\\s*=\\s*"([^"]+)"`).exec(table ?? "")?.[1];
  const tables = text.split(/^(?=\[)/m);
  const [lib, own] = ["[lib]", "[package]"].map((title) => tables.find((table) => table.startsWith(title)));
  const entries = tables.flatMap((table) => {
    const title = /^\[.*dependencies(?:\.([\w-]+))?\]/.exec(table);
    return !title ? [] : title[1] ? [[table, title[1]]] : [...table.matchAll(/^([\w-]+).*/gm)];
  });
  const name = value(lib, "name") ?? value(own, "name");
  return {
    name: name && spelt(name),
    library: value(lib, "path") ?? "src/lib.rs",
    dependencies: new Map(entries.map(([entry, name]) => [spelt(name), value(entry, "path")])),
  };
}

export function crateNamed(name: string, from: string, files: Files): Module | Package | null {
  const manifestOf = (folder: string) => files.read(joined(folder, "Cargo.toml"), cargoManifest);
  let isKnown = /^(?:std|core|alloc)$/.test(name);
  for (const folder of isKnown ? [] : foldersAbove(from)) {
    const manifest = manifestOf(folder);
    if (!manifest) continue;
    const path = manifest.dependencies.get(name);
    const home = manifest.name === name ? folder : path ? joined(folder, path) : undefined;
    isKnown ||= manifest.dependencies.has(name);
    const library = home !== undefined && manifestOf(home)?.library;
    if (library) return moduleOf(joined(home, library));
  }
  return isKnown ? { package: name } : null;
}

function moduleOf(file: string | undefined): Module | null {
  return file ? { files: () => [file] } : null;
}

/** The file that declares a file as its module. */
function parentOf(file: string, files: Files): string | undefined {
  if (/(?:^|\/)(?:lib|main)\.rs$/.test(file)) return undefined;
  const path = file.replace(/(?:\/mod)?\.rs$/, "");
  const folder = folderOf(path);
  const declares = new RegExp(
    String.raw`\bmod\s+(?:r#)?${path.slice(path.lastIndexOf("/") + 1).replace(/\W/g, ".")}\s*;`,
  );
  return ["/mod.rs", ".rs", "/lib.rs", "/main.rs"].map((end) => joined(folder + end))
    .find((each) => each !== file && declares.test(files.source(each)));
}

function rootOf(file: string, files: Files): string {
  const parent = parentOf(file, files);
  if (parent) return rootOf(parent, files);
  if (/(?:^|\/)(?:lib|main|build|(?:bin|tests|examples|benches)\/[^/]+)\.rs$/.test(file)) return file;
  // A new file is often not declared yet.
  return foldersAbove(file).flatMap((folder) => [joined(folder, "lib.rs"), joined(folder, "main.rs")])
    .find((each) => files.isFile(each)) ?? file;
}

export function locate(specifier: string, from: string, files: Files): Module | Package | null {
  if (specifier.startsWith("::")) return crateNamed(specifier.slice("::".length), from, files);
  if (specifier === "macros") {
    const root = rootOf(from, files);
    return { files: () => [root, joined(folderOf(root), "macros.rs")] };
  }
  if (specifier === "super") return moduleOf(parentOf(from, files));
  if (specifier === "crate") return moduleOf(rootOf(from, files));
  if (specifier.startsWith("@")) return moduleOf(joined(folderOf(from), specifier.slice(1)));
  const ownsFolder = /(?:^|\/)mod\.rs$/.test(from) || rootOf(from, files) === from;
  const path = joined(ownsFolder ? folderOf(from) : from.slice(0, -".rs".length), specifier);
  return moduleOf([`${path}.rs`, `${path}/mod.rs`].find((each) => files.isFile(each)));
}

/** An `impl` may be anywhere in a crate. It is sought beside its type's file, and in that module's folder. */
export function attaching(file: string, member: string, files: Files): string[] {
  const pattern = new RegExp(String.raw`\b(?:fn|const)\s+${member}\b`);
  return (member ? [folderOf(file), file.slice(0, -".rs".length)] : [])
    .flatMap((folder) => files.list(folder).map((name) => joined(folder, name)))
    .filter((path) => path.endsWith(".rs") && pattern.test(files.source(path)));
}
