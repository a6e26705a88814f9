/** Chains of dreams as coding tasks: all that a chain changed since the user's commit, where it brought a test for that. */
import { relative } from "node:path";
import { isRefused, UserError } from "../../errors.ts";
import { isObjectId } from "../../git/run.ts";
import { applyPatch, findRepository } from "../../git/worktree.ts";
import type { Project } from "../../notes/project.ts";
import { isDigestTrusted } from "../../plugin/trust.ts";
import { lineageOf, listDreams, type ListedDream } from "../archive/list.ts";
import { digestOf, wasMadeHere } from "../archive/origin.ts";
import { readManifest, readPatch, readReport } from "../archive/read.ts";
import { traitsOf } from "../dreamers/traits.ts";
import { openSandbox } from "../machine/sandbox.ts";
import { openWorktree } from "../machine/worktree.ts";
import { type Change, changes, commitOf, readChange, withoutLeftovers } from "./change.ts";
import { Suite, type SuiteOptions, turned } from "./suite.ts";
import { type Candidate, HELD_BACK, type Task, taskOf } from "./tasks.ts";

export interface ChainOptions {
  publishSecurity: boolean;
  signal?: AbortSignal;
  onProgress?(done: number, total: number): void;
}

/** A chain ends at its last dream that makes a task. The tests are run for each, in the sandbox. */
export async function chainTasks(project: Project, options: ChainOptions): Promise<Candidate[]> {
  const { publishSecurity, signal, onProgress } = options;
  const all = project.shadow.git ? await listDreams(project) : [];
  const ends = all.filter(({ agent, verdict }) => verdict === "useful" && !traitsOf(agent).breaksCode).reverse();
  if (ends.length === 0) return [];
  const { sandbox: mode, setupCommand, testCommand } = project.settings.dream;
  const sandbox = await openSandbox(mode, project.warn);
  const running = { root: project.shadow.root, sandbox, setupCommand, testCommand, signal };
  const covered = new Set<string>();
  const candidates: Candidate[] = [];
  for (const [at, { id }] of ends.entries()) {
    signal?.throwIfAborted();
    onProgress?.(at, ends.length);
    if (covered.has(id)) continue;
    const chain = lineageOf(id, all);
    const isHeld = !publishSecurity && chain.some(({ hasSecurityNote }) => hasSecurityNote);
    const task = isHeld
      ? HELD_BACK
      : await taskOfChain(project, chain, running).catch((error) =>
        isRefused(error) && !signal?.aborted ? error.message : Promise.reject(error)
      );
    if (typeof task !== "string") chain.forEach((dream) => covered.add(dream.id));
    candidates.unshift({ name: `dream-${id}`, task });
  }
  return candidates;
}

async function taskOfChain(project: Project, chain: ListedDream[], options: SuiteOptions): Promise<Task | string> {
  const { base, id } = chain.at(-1)!;
  if (!isObjectId(base)) return "It does not say which commit it started from.";
  const dreams = await Promise.all(chain.map(async (dream) => {
    const [manifest, patch] = await Promise.all([readManifest(project, dream), readPatch(project, dream)]);
    if (!manifest || !patch) throw new UserError(`Dream ${dream.id} is not whole in the archive.`);
    const digest = digestOf(manifest, patch);
    if (!wasMadeHere(digest) && !isDigestTrusted(project.shadow, digest)) {
      throw new UserError("It was not made on this machine; `shadow-ls trust` shows what it would run, and asks.");
    }
    return { ...dream, manifest, patch, report: await readReport(project, dream) ?? "" };
  }));
  const receipts = dreams.flatMap(({ manifest }) => manifest.discoveries.flatMap(({ receipt }) => receipt ?? []));
  const probes = Object.assign({}, ...receipts.filter(({ on }) => on === "base").map(({ files }) => files));
  const change = withoutLeftovers(await changeOf(dreams.map(({ patch }) => patch), base, options), probes);
  const code = changes(change, "code").sort((a, b) => Number(!a.before) - Number(!b.before));
  if (code.length === 0 || changes(change, "tests").length === 0) return "It does not change both code and tests.";

  await using suite = await Suite.open(options, base, code[0].file);
  const before = await suite.run(base);
  const unfixed = await suite.run(await commitOf(change, "tests"));
  const after = await suite.run(await commitOf(change));
  const asked = dreams.map(({ title, manifest: { discoveries } }) =>
    [title, ...discoveries.map(({ anchor, text }) => `- ${anchor}: ${text}`)].join("\n")
  );
  return await taskOf({ change, testCommand: suite.command, ...turned(suite.command, before, unfixed, after) }, {
    problem_statement: asked.join("\n\n"),
    hints_text: dreams.map(({ report }) => report.trim()).join("\n\n"),
    created_at: id.replace(/^(\d{4})(\d\d)(\d\d)-(\d\d)(\d\d)(\d\d)Z.*/, "$1-$2-$3T$4:$5:$6Z"),
  });
}

async function changeOf(patches: Uint8Array[], base: string, { root, sandbox }: SuiteOptions): Promise<Change> {
  const worktree = await openWorktree({ root, sandbox, commit: base, name: "chain" });
  try {
    for (const patch of patches) {
      if (await applyPatch(worktree, patch, relative(worktree.top, worktree.path))) continue;
      throw new UserError("Its patch does not apply to the commit that it started from.");
    }
    return await readChange(await findRepository(root), base, await worktree.snapshot());
  } finally {
    await worktree.remove();
  }
}
