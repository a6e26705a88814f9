/** Does the planner aim better than a ranking by past fixes alone? `bench/plan.ts REPO...`; see docs/internals/benchmarks.md. */
import { basename, resolve } from "node:path";
import { gatherFacts } from "../src/dream/plan/facts.ts";
import { functionsAt } from "../src/dream/plan/functions.ts";
import { planDreams } from "../src/dream/plan/mod.ts";
import { unlessRefused } from "../src/errors.ts";
import { printAnchor } from "../src/format/anchor.ts";
import { git } from "../src/git/run.ts";
import type { Project } from "../src/notes/project.ts";
import { commitBefore, laterFixes } from "./hunt/later.ts";
import { openClone } from "./support/clone.ts";

const CUTS = [2020, 2022, 2024];
const YEARS_AHEAD = 2;
const TASKS = 12;

/** Every function that the planner could choose, the most often fixed first, and else as they stand in their files. */
async function byFixesAlone(project: Project, base: string): Promise<string[]> {
  const ranked = [];
  for (const { file, fixes } of (await gatherFacts(project, { base })).files) {
    for (const { name } of await functionsAt(project, base, file) ?? []) {
      const count = fixes.filter(({ symbols }) => symbols.includes(name)).length;
      ranked.push({ anchor: printAnchor({ file, symbol: name }), count });
    }
  }
  return ranked.sort((a, b) => b.count - a.count).map(({ anchor }) => anchor);
}

/** The targets, and the functions in their sweeps, each with how many were fixed later: ours, and the ranking's. */
async function measure(project: Project, cut: string, end: string): Promise<number[]> {
  const fixed = new Set((await laterFixes(project, cut, end)).map(({ anchor }) => anchor));
  const { tasks } = await planDreams(project, { agent: "claude", count: TASKS, category: "bug hunting" });
  const simple = await byFixesAlone(project, cut);
  const hits = (anchors: string[]) => anchors.filter((anchor) => fixed.has(anchor)).length;
  return [tasks.map(({ target }) => printAnchor(target)), tasks.flatMap(({ sweep }) => sweep ?? [])]
    .flatMap((ours) => [ours.length, hits(ours), hits(simple.slice(0, ours.length))]);
}

const sum = (rows: number[][]) => rows[0]?.map((_, at) => rows.reduce((total, row) => total + row[at], 0)) ?? [];

console.log("| Repository | Targets | Fixed later | By fixes alone | Swept | Fixed later | By fixes alone |");
console.log(`|${"---|".repeat(7)}`);
const all: number[][] = [];
for (const repo of Deno.args.map((path) => resolve(path))) {
  await using clone = await openClone(repo);
  const rows: number[][] = [];
  for (const year of CUTS) {
    const cut = await commitBefore(repo, `${year}-01-01`).catch(unlessRefused(null));
    if (!cut) continue;
    await git(clone.root, ["checkout", "-q", "--force", "--detach", cut]);
    rows.push(await measure(clone.project, cut, await commitBefore(repo, `${year + YEARS_AHEAD}-01-01`)));
  }
  console.log(`| ${[basename(repo), ...sum(rows)].join(" | ")} |`);
  all.push(...rows);
}
console.log(`| ${["All", ...sum(all)].join(" | ")} |`);
