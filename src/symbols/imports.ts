/** What languages share in reading imports from the text alone. */

/** The project's files, as one file sees them. Paths have `/`, and need no extension. */
export interface Modules {
  /** At a path from that file's folder. */
  beside(path: string): string[];
  /** The one file that a path from an unknown root means. */
  endingIn(path: string): string[];
  inFolder(folder: string): string[];
}

/** Paths in quotes after a keyword. */
export function quotedImports(text: string, keyword: RegExp, modules: Modules): string[] {
  const pattern = new RegExp(String.raw`${keyword.source}\s*\(?\s*["'<]([^"'>\s]+)["'>]`, "gm");
  return [...text.matchAll(pattern)].flatMap(([, path]) => {
    const beside = modules.beside(path);
    return beside.length > 0 || path.startsWith(".") ? beside : modules.endingIn(path.replace(/^[@~#]\//, ""));
  });
}

/** Names such as `a.b.C` and `a::{b, c}`, after a keyword that starts its line. */
export function dottedImports(text: string, keyword: string, modules: Modules): string[] {
  const pattern = new RegExp(String.raw`^[ \t]*${keyword}[ \t]+([\w\p{L}.:\\]+)(?:\{([^}]*)\})?`, "gmu");
  return [...text.matchAll(pattern)].flatMap(([, name, list]) => {
    const path = name.split(/[.:\\]+/).filter((part) => part && !/^(?:crate|super|self)$/.test(part));
    const items = list ? importedNames(list).map((item) => [...path, item]) : [path];
    return items.flatMap((item) => firstFound([item.join("/"), item.slice(0, -1).join("/")], modules.endingIn));
  });
}

export function importedNames(list: string): string[] {
  return list.split(",").map((item) => /[\w\p{L}]+/u.exec(item)?.[0] ?? "");
}

export function firstFound(paths: string[], find: (path: string) => string[]): string[] {
  return paths.map(find).find((found) => found.length > 0) ?? [];
}
