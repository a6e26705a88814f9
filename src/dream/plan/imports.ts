/** Counts who imports whom, from the text alone. It only ranks files, so an import that it misses costs little. */
import { posix } from "node:path";

const QUOTED =
  /(?:\bfrom|\bimport|\brequire(?:_relative|_once)?|#\s*include|^\s*source)\s*\(?\s*["'<]([^"'>\s]+)["'>]/gm;
const PYTHON_FROM = /^[ \t]*from[ \t]+([.\w\p{L}]+)[ \t]+import[ \t]+(\([^)]*\)|.*)/gmu;
const DOTTED = /^[ \t]*(?:pub(?:\(\w+\))? )?(?:import(?: static)?|use|using)[ \t]+([\w\p{L}.:\\]+)(?:\{([^}]*)\})?/gmu;
const GO_IMPORTS = /^import\s*(\([^)]*\)|.*)/gm;
/** These stand for their folder. */
const FRONT_FILE = /(?:^|\/)(?:__init__|index|mod|init)$/;

/** For each file, how many of the others import it. `read` gives a file's text. */
export function countFanIn(files: string[], read: (file: string) => string): Map<string, number> {
  const modules = new Modules(files);
  const counts = new Map<string, number>();
  for (const file of files) {
    for (const imported of new Set(importsOf(file, read(file), modules))) {
      if (imported !== file) counts.set(imported, (counts.get(imported) ?? 0) + 1);
    }
  }
  return counts;
}

function importsOf(file: string, text: string, modules: Modules): string[] {
  const folder = posix.dirname(file);
  if (file.endsWith(".go")) {
    const paths = [...text.matchAll(GO_IMPORTS)].flatMap(([, list]) => list.match(/(?<=")[^"\s]+(?=")/g) ?? []);
    return paths.flatMap((path) => modules.goPackage(path));
  }
  const quoted = [...text.matchAll(QUOTED)].flatMap(([, path]) =>
    modules.at(posix.join(folder, path)) ?? (path.startsWith(".") ? [] : modules.endingIn(path.replace(/^[@~#]\//, "")))
  );
  const fromPython = [...text.matchAll(PYTHON_FROM)].flatMap(([, module, list]) => {
    const [, dots, rest] = /^(\.*)(.*)/.exec(module.replace(/(?<=[^.])\./g, "/"))!;
    const find = (path: string) =>
      dots ? modules.at(posix.join(folder, "../".repeat(dots.length - 1), path)) ?? [] : modules.endingIn(path);
    // What is imported from a package may be a module of its own.
    return namesIn(list).flatMap((name) => firstFound([posix.join(rest, name), rest], find));
  });
  const dotted = [...text.matchAll(DOTTED)].flatMap(([, name, list]) => {
    const path = name.split(/[.:\\]+/).filter((part) => part && !/^(?:crate|super|self)$/.test(part)).join("/");
    const items = list ? namesIn(list).map((item) => posix.join(path, item)) : [path];
    return items.flatMap((item) => firstFound([item, posix.dirname(item)], (each) => modules.endingIn(each)));
  });
  return [...quoted, ...fromPython, ...dotted].filter((imported) => familyOf(imported) === familyOf(file));
}

function namesIn(list: string): string[] {
  return list.split(",").map((item) => /[\w\p{L}]+/u.exec(item)?.[0] ?? "");
}

function firstFound(paths: string[], find: (path: string) => string[]): string[] {
  return paths.map(find).find((found) => found.length > 0) ?? [];
}

/** Files of one family can import each other. */
function familyOf(file: string): string {
  return posix.extname(file).replace(/^\.(?:[mc]?[jt]sx?)$/, "js").replace(/^\.[ch](?:pp|xx|c|h)?$/, "c")
    .replace(/^\.(?:kt|scala|java)$/, "jvm");
}

function withoutExtension(path: string): string {
  return path.replace(/\.\w+$/, "");
}

class Modules {
  #exact = new Map<string, string[]>();
  #byEnding = new Map<string, string[]>();
  #goPackages: Map<string, string[]>;

  constructor(files: string[]) {
    const add = (map: Map<string, string[]>, key: string, file: string) =>
      map.get(key)?.push(file) ?? map.set(key, [file]);
    for (const file of files) {
      const name = withoutExtension(file);
      for (const each of new Set([name, name.replace(FRONT_FILE, "") || "."])) {
        add(this.#exact, each, file);
        each.split("/").forEach((_, index, parts) => add(this.#byEnding, parts.slice(index).join("/"), file));
      }
    }
    this.#goPackages = Map.groupBy(files.filter((file) => file.endsWith(".go")), (file) => posix.dirname(file));
  }

  at(path: string): string[] | undefined {
    return this.#exact.get(path.replace(/\/$/, "")) ?? this.#exact.get(withoutExtension(path));
  }

  /** The one file that a path from an unknown root means. A lone word is more likely a library's than a deep file's. */
  endingIn(path: string): string[] {
    const found = this.at(path) ?? this.#byEnding.get(withoutExtension(path)) ?? [];
    const isNear = (file: string) =>
      path.includes("/") || /^(?:(?:src|lib)\/)?[^/]+(?:\/(?:__init__|mod)\.\w+)?$/.test(file);
    return found.length === 1 ? found.filter(isNear) : [];
  }

  /** An import path ends in its package's folder. */
  goPackage(path: string): string[] {
    const parts = path.split("/");
    return firstFound(
      parts.map((_, index) => parts.slice(index).join("/")).slice(1),
      (folder) => this.#goPackages.get(folder) ?? [],
    );
  }
}
