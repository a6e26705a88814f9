/**
 * How often notes follow their code rightly, on the history of real repositories:
 * `deno run -A bench/follow.ts [--commits=N] [--misses] REPOSITORY...`. follow_cases.ts has the ground truth.
 */
import { parseArgs } from "node:util";
import { printAnchor } from "../src/format/anchor.ts";
import { readBlobs } from "../src/git/objects.ts";
import { git, gitFields } from "../src/git/run.ts";
import { diffCommits } from "../src/git/tree.ts";
import type { SourceFile } from "../src/code/sources.ts";
import { type FileVersions, Step } from "../src/upkeep/update/step.ts";
import { hasGrammar, outline } from "../src/symbols/mod.ts";
import type { Outline } from "../src/symbols/types.ts";
import { type Case, type Change, disguisedCases, realCases } from "./follow_cases.ts";
import { printRows, type Row } from "./support/measure.ts";
import { Random } from "./support/random.ts";

/** Larger commits are mostly imports and reformatting, and would take most of the time. */
const MOST_FILES = 40;

interface Outcome {
  kind: string;
  verdict: "right" | "orphaned" | "wrong";
  /** The right home was among the first three offered. */
  isOffered: boolean;
}

function sourceOf(file: string, text: string): SourceFile {
  let parsed: Promise<Outline> | undefined;
  return { file, text, blob: () => Promise.resolve(text), outline: () => parsed ??= outline(file, text) };
}

async function changeIn(repository: string, commit: string): Promise<Change | null> {
  const diff = [...await diffCommits(repository, `${commit}^`, commit) ?? []].filter(([file]) => hasGrammar(file));
  if (diff.length === 0 || diff.length > MOST_FILES) return null;
  const blobs = await readBlobs(
    repository,
    diff.flatMap(([, { before, after }]) => [before ?? [], after ?? []].flat()),
  );
  const side = (which: "before" | "after") =>
    new Map(diff.flatMap(([file, ids]) => {
      const bytes = ids[which] && blobs.get(ids[which]);
      return bytes ? [[file, sourceOf(file, new TextDecoder().decode(bytes))] as const] : [];
    }));
  return { before: side("before"), after: side("after") };
}

async function gitRenames(repository: string, commit: string, { before, after }: Change): Promise<Map<string, string>> {
  const args = ["diff-tree", "-r", "-z", "-M", "--diff-filter=R", "--name-status", `${commit}^`, commit];
  const fields = await gitFields(repository, args);
  const renames = new Map<string, string>();
  for (let at = 0; at < fields.length; at += 3) {
    // Git pairs empty files at random.
    if (before.get(fields[at + 1])?.text.trim() && after.has(fields[at + 2])) {
      renames.set(fields[at + 1], fields[at + 2]);
    }
  }
  return renames;
}

function stepOf({ before, after }: Change): Step {
  const reader = (source?: SourceFile) => source ? () => Promise.resolve(source) : null;
  const files = [...new Set([...before.keys(), ...after.keys()])];
  return new Step(
    new Map(
      files.map((
        file,
      ): [string, FileVersions] => [file, { before: reader(before.get(file)), after: reader(after.get(file)) }]),
    ),
  );
}

async function judge({ kind, from, to }: Case, step: Step): Promise<Outcome & { detail: string }> {
  const homes = await step.homesOf(from);
  const chosen = homes[0]?.sure ? printAnchor(homes[0].anchor) : null;
  const offered = homes.slice(0, 3).map(({ anchor, likeness }) => `${printAnchor(anchor)} ${likeness}`);
  return {
    kind,
    verdict: chosen === to ? "right" : chosen === null ? "orphaned" : "wrong",
    isOffered: offered.some((home) => home.startsWith(`${to} `)),
    detail: `${printAnchor(from)} -> ${to}; offered ${offered.join(", ")}`,
  };
}

async function study(repository: string, count: number, showMisses: boolean): Promise<Outcome[]> {
  const all = (await git(repository, ["rev-list", "--no-merges", "--min-parents=1", "HEAD"])).split("\n");
  const commits = all.filter((_, index) => index % Math.ceil(all.length / count) === 0);
  const random = new Random(1);
  const outcomes: Outcome[] = [];
  for (const commit of commits) {
    const change = await changeIn(repository, commit);
    if (!change) continue;
    const real = await realCases(change, await gitRenames(repository, commit, change));
    const whole = stepOf(change);
    for (const each of [...real, ...await disguisedCases(change, sourceOf, random)]) {
      const outcome = await judge(each, each.change === change ? whole : stepOf(each.change));
      outcomes.push(outcome);
      if (showMisses && outcome.verdict !== "right") {
        console.error(`${outcome.verdict} | ${outcome.kind} | ${commit.slice(0, 8)} ${outcome.detail}`);
      }
    }
  }
  return outcomes;
}

function rowOf(what: string, outcomes: Outcome[]): Row {
  const share = (test: (outcome: Outcome) => boolean) => 100 * outcomes.filter(test).length / outcomes.length;
  const right = share(({ verdict }) => verdict === "right");
  const wrong = share(({ verdict }) => verdict === "wrong");
  const offered = share(({ verdict, isOffered }) => verdict === "orphaned" && isOffered);
  return {
    what: `Following: ${what} (${outcomes.length})`,
    measured: `${right.toFixed(1)}% right, ${wrong.toFixed(2)}% wrong, ${
      offered.toFixed(1)
    }% orphaned with the home offered`,
    target: "98% right, under 0.5% wrong",
    met: right >= 98 && wrong < 0.5,
  };
}

async function measure(repositories: string[], commits: number, misses = false): Promise<Row[]> {
  const outcomes: Outcome[] = [];
  for (const repository of repositories) outcomes.push(...await study(repository, commits, misses));
  const kinds = [...Map.groupBy(outcomes, ({ kind }) => kind)].sort(([a], [b]) => a < b ? -1 : 1);
  return [...kinds.map(([kind, group]) => rowOf(kind, group)), rowOf("all", outcomes)];
}

if (import.meta.main) {
  const options = { commits: { type: "string", default: "500" }, misses: { type: "boolean" } } as const;
  const { values, positionals } = parseArgs({ args: Deno.args, options, allowPositionals: true });
  if (positionals.length === 0) throw new Error("Give the folder of at least one git repository.");
  printRows(await measure(positionals, Number(values.commits), values.misses));
}
