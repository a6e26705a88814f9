/** Django with planted facts: the needles, and enough other notes to hide them. */
import { join } from "node:path";
import { gitFields } from "../../src/git/run.ts";
import { prepare } from "../../src/notes/write/draft.ts";
import type { Project } from "../../src/notes/project.ts";
import { store } from "../../src/notes/write/record.ts";
import { transact } from "../../src/store/transaction.ts";
import { claimKey } from "../../src/format/claim.ts";
import { outlineMany } from "../../src/symbols/mod.ts";
import { fillerNote, identifiersIn } from "../support/filler.ts";
import { Random } from "../support/random.ts";

export interface Fact {
  anchor: string;
  text: string;
}

/**
 * Facts to go round the needles. Sentences from the code's own comments and docstrings come first, since they speak of the
 * same things in the same words; made-up ones follow when those run out.
 */
export async function hay(root: string, count: number): Promise<Fact[]> {
  const random = new Random(1);
  const paths = (await gitFields(root, ["ls-files", "-z"])).filter((path) => path.endsWith(".py"));
  const sources = paths.map((path) => ({ path, text: Deno.readTextFileSync(join(root, path)) }));
  const routines = (await outlineMany(sources, { fingerprints: false })).flatMap(({ symbols }, at) => {
    const lines = sources[at].text.split("\n");
    return symbols.filter(({ kind }) => kind === "function" || kind === "method").map(({ name, range }) => ({
      anchor: `${paths[at]}::${name}`,
      code: lines.slice(range.start.line, range.end.line + 1).join("\n"),
    }));
  });
  const facts = new Map<string, Fact>();
  const add = (fact: Fact) => facts.size < count && facts.set(`${fact.anchor} ${claimKey(fact.text)}`, fact);
  random.shuffled(routines.flatMap(({ anchor, code }) => sentencesIn(code).map((text) => ({ anchor, text })))).forEach(
    add,
  );
  while (facts.size < count) {
    const { anchor, code } = random.pick(routines);
    add({ anchor, text: fillerNote(random, identifiersIn(code)) });
  }
  return [...facts.values()];
}

function sentencesIn(python: string): string[] {
  return (python.match(/"""[^]*?"""|(?:^\s*# .*\n)+/gm) ?? [])
    .flatMap((prose) => prose.replace(/"""|^\s*#/gm, "").replace(/\s+/g, " ").trim().split(/(?<=\.) /))
    .filter((sentence) => /^[A-Z].{30,300}\.$/.test(sentence));
}

/** Stores facts as `record` does, in one transaction, and gives their ids. */
export function plant(project: Project, facts: Fact[]): Promise<string[]> {
  return transact(project.shadow, async (tx) => {
    const ids: string[] = [];
    for (const { anchor, text } of facts) {
      ids.push(store(tx, await prepare(project, { anchor, text, source: "exploration", vetted: true })).id);
    }
    return ids;
  });
}
