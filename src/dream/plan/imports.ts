/** Counts who imports whom, from the text alone. It only ranks files, so an import that it misses costs little. */
import { posix } from "node:path";
import { familyOf } from "../../languages.ts";
import type { Modules } from "../../symbols/imports.ts";
import { grammarOf, loadGrammar } from "../../symbols/registry.ts";

/** These stand for their folder. */
const FRONT_FILE = /(?:^|\/)(?:__init__|index|mod|init)$/;

/** For each file, how many of the others import it. Each has a grammar, and `read` gives its text. */
export async function countFanIn(files: string[], read: (file: string) => string): Promise<Map<string, number>> {
  const seenFrom = modulesOf(files);
  const counts = new Map<string, number>();
  for (const file of files) {
    const { imports } = await loadGrammar(grammarOf(file)!);
    for (const imported of new Set(imports?.(read(file), seenFrom(file)))) {
      if (imported !== file && familyOf(imported) === familyOf(file)) {
        counts.set(imported, (counts.get(imported) ?? 0) + 1);
      }
    }
  }
  return counts;
}

function withoutExtension(path: string): string {
  return path.replace(/\.\w+$/, "");
}

function modulesOf(files: string[]): (importer: string) => Modules {
  const exact = new Map<string, string[]>();
  const byEnding = new Map<string, string[]>();
  const byFolder = Map.groupBy(files, (file) => `${familyOf(file)} ${posix.dirname(file)}`);
  const add = (map: Map<string, string[]>, key: string, file: string) =>
    map.get(key)?.push(file) ?? map.set(key, [file]);
  for (const file of files) {
    const name = withoutExtension(file);
    for (const each of new Set([name, name.replace(FRONT_FILE, "") || "."])) {
      add(exact, each, file);
      each.split("/").forEach((_, index, parts) => add(byEnding, parts.slice(index).join("/"), file));
    }
  }
  const at = (path: string) => exact.get(path.replace(/\/$/, "")) ?? exact.get(withoutExtension(path));
  return (importer) => ({
    beside: (path) => at(posix.join(posix.dirname(importer), path)) ?? [],
    inFolder: (folder) => byFolder.get(`${familyOf(importer)} ${folder}`) ?? [],
    endingIn(path) {
      const found = at(path) ?? byEnding.get(withoutExtension(path)) ?? [];
      // A lone word is more likely a library's than a deep file's.
      const isNear = (file: string) =>
        path.includes("/") || /^(?:(?:src|lib)\/)?[^/]+(?:\/(?:__init__|mod)\.\w+)?$/.test(file);
      return found.length === 1 ? found.filter(isNear) : [];
    },
  });
}
