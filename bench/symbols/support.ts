import { grammarOf, type SourceFile } from "../../src/symbols/mod.ts";

/** The files under a folder that one of these grammars reads. */
export function sourcesIn(folder: string, grammars: string[]): SourceFile[] {
  return [...Deno.readDirSync(folder)].sort((a, b) => a.name < b.name ? -1 : 1).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    if (entry.isDirectory) return /^(\.|node_modules$|dist$|target$)/.test(entry.name) ? [] : sourcesIn(path, grammars);
    return entry.isFile && grammars.includes(grammarOf(path)!) ? [{ path, text: Deno.readTextFileSync(path) }] : [];
  });
}

/** The items of one list that are left once each of the other's has taken one away. */
export function without(items: string[], others: string[]): string[] {
  const counts = new Map<string, number>();
  for (const item of others) counts.set(item, (counts.get(item) ?? 0) + 1);
  return items.filter((item) => counts.set(item, (counts.get(item) ?? 0) - 1).get(item)! < 0);
}

export function percent(part: number, whole: number): string {
  return `${(100 * part / whole).toFixed(2)}% (${part} of ${whole})`;
}
