/** `reconcile` on Django with a large shadow, and listing a large archive. */
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { branchOf, listDreams, namespaceOf, writeDream } from "../src/dream/archive/mod.ts";
import { openSandbox } from "../src/dream/machine/sandbox.ts";
import { openWorktree } from "../src/dream/machine/worktree.ts";
import type { Claim, Receipt } from "../src/dream/types.ts";
import { git } from "../src/git/run.ts";
import { openProject, type Project } from "../src/notes/project.ts";
import { Shadow } from "../src/store/shadow.ts";
import { djangoCopy } from "./support/django.ts";
import { LAUNCHER, percentile, printRows, type Row, timeProcess } from "./support/measure.ts";

const BRANCHES = 20;
const NOTES_A_DREAM = 3;
const ARCHIVED = 5000;

export async function measure(): Promise<Row[]> {
  using copy = await djangoCopy();
  const { root } = copy;
  const project = await openProject(new Shadow(root));
  const [first] = await addDreams(project);
  const before = async () => {
    await git(root, ["checkout", "-q", "HEAD", "--", ".shadow"]);
    await git(root, ["clean", "-fdq", "--", ".shadow"]);
  };
  const merging = await timeProcess([LAUNCHER, "reconcile"], { cwd: root, runs: 5, before });
  const merged = (await listDreams(project)).filter(({ reconciled }) => reconciled).length;
  if (merged !== BRANCHES) throw new Error(`Only ${merged} of ${BRANCHES} dreams were reconciled.`);
  const listing = await timeListing(project, first);
  await project.close();
  return [
    row(`\`reconcile\`, ${BRANCHES} branches of ${NOTES_A_DREAM} notes each`, merging, 1000),
    row(`Listing ${ARCHIVED.toLocaleString("en")} archived dreams, in process`, listing, 250),
  ];
}

function row(what: string, time: number, most: number): Row {
  return { what, measured: `${time.toFixed(0)} ms`, target: `${most} ms`, met: time <= most };
}

/** Each dream is about a file of its own, and is written as a campaign writes it. Gives their ids. */
async function addDreams(project: Project): Promise<string[]> {
  const { shadow } = project;
  const { root } = shadow;
  const base = await git(root, ["rev-parse", "HEAD"]);
  const ids: string[] = [];
  const sandbox = await openSandbox("off", console.warn);
  for (const file of (await git(root, ["ls-files", "django/utils"])).split("\n")) {
    const symbols = (await project.sources.get(file)!.outline()).symbols.slice(0, NOTES_A_DREAM);
    if (symbols.length < NOTES_A_DREAM || ids.length === BRANCHES) continue;
    const id = `20310304-091500Z-bench-${ids.length}`;
    const branch = branchOf(namespaceOf(shadow), id);
    const worktree = await openWorktree({ root, commit: base, name: id, branch, sandbox });
    Deno.writeTextFileSync(join(worktree.path, "probe.py"), "import django\n");
    const discoveries = symbols.map(({ name }) => claimAbout(`${file}::${name}`, base));
    await writeDream(project, {
      task: { id, category: "investigation", target: { file, symbol: null }, reason: "", parent: null, base },
      result: { title: `About ${file}`, verdict: "useful", report: "It was tried.", discoveries },
      worktree,
      start: base,
      parentBranch: "main",
      agent: "command",
    });
    await worktree.remove();
    ids.push(id);
  }
  return ids;
}

function claimAbout(anchor: string, commit: string): Claim {
  const receipt: Receipt = {
    ...{
      version: 1,
      anchor,
      command: "python3 probe.py",
      files: { "probe.py": "import django\n" },
      on: "base",
      commit,
    },
    ...{ exitCode: 0, output: "ok", durationMs: 1, tripwire: "reached", sandbox: "none", agent: "command" },
    at: new Date().toISOString(),
  } as const;
  return {
    anchor,
    text: `${anchor} accepts an empty value.`,
    status: "verified",
    labels: [],
    alsoInvolves: [],
    receipt,
  };
}

async function timeListing(project: Project, sample: string): Promise<number> {
  const folder = join(project.shadow.folder, "_dreams");
  const times: number[] = [];
  const manifest = Deno.readTextFileSync(join(folder, sample, "manifest.json"));
  for (let count = BRANCHES; count < ARCHIVED; count++) {
    const id = `20300101-000000Z-old-${count}`;
    mkdirSync(join(folder, id));
    Deno.writeTextFileSync(join(folder, id, "manifest.json"), manifest.replaceAll(sample, id));
  }
  for (let run = 0; run < 6; run++) {
    const start = performance.now();
    await listDreams(project);
    if (run > 0) times.push(performance.now() - start);
  }
  return percentile(times, 0.5);
}

if (import.meta.main) printRows(await measure());
