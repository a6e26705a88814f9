/** Checks an agent's result before it is judged. */
import { isRefused, UserError } from "../../errors.ts";
import { parseAnchor, printAnchor } from "../../format/anchor.ts";
import { resolveCommit } from "../../git/run.ts";
import type { Project } from "../../notes/project.ts";
import { readProbeFiles } from "../evidence/judge.ts";
import { locateAt } from "../plan/facts.ts";
import { checkShape, resultSchema } from "../result.ts";
import type { Checked, Claim, DreamResult, Probe } from "../types.ts";

/** Each claim costs several runs of its probe. */
const MOST_CLAIMS = 100;

export interface Against {
  project: Project;
  /** The user's commit. */
  base: string;
  /** Where the probes' files are. Without it they go unchecked, and a missing one only leaves its claim `uncertain`. */
  worktree?: string;
}

/** In a result that passes, every anchor has its full name. */
export async function validateResult(
  raw: unknown,
  { project, base, worktree }: Against,
): Promise<Checked<DreamResult>> {
  const shaped = checkShape(resultSchema, raw, "The result");
  if ("problems" in shaped) return shaped;
  const data = shaped.result;
  if (data.discoveries.length > MOST_CLAIMS) {
    return { problems: [`discoveries: there are ${data.discoveries.length}; keep the best ${MOST_CLAIMS} at most.`] };
  }
  const problems: string[] = [];
  const claims: Claim[] = [];
  for (const [index, claim] of data.discoveries.entries()) {
    const check = async <T>(field: string, work: () => T | Promise<T>): Promise<T | null> => {
      try {
        return await work();
      } catch (error) {
        if (!isRefused(error)) throw error;
        problems.push(`discoveries.${index}.${field}: ${error.message}`);
        return null;
      }
    };
    const anchor = await check("anchor", () => userAnchor(project, base, claim.anchor));
    const alsoInvolves: string[] = [];
    for (const other of claim.alsoInvolves) {
      alsoInvolves.push(await check("alsoInvolves", () => userAnchor(project, base, other)) ?? other);
    }
    if (worktree && claim.probe) await check("probe.files", () => readProbeFiles(worktree, claim.probe!));
    const probe = claim.probe && await check("probe", () => userProbe(project, base, claim.probe!));
    claims.push({ ...claim, anchor: anchor ?? claim.anchor, alsoInvolves, probe: probe ?? undefined });
  }
  return problems.length > 0 ? { problems } : { result: { ...data, discoveries: claims } };
}

/** A probe with the full names of what it refers to. A fix that we cannot find is left for the judge to refuse. */
export async function userProbe(project: Project, base: string, probe: Probe): Promise<Probe> {
  const { failsWithout, neverCalledBy, on } = probe;
  if (failsWithout && on === "dream") {
    throw new UserError('"failsWithout" is about the user\'s code; leave out either it or "on": "dream".');
  }
  return {
    ...probe,
    ...failsWithout && { failsWithout: await resolveCommit(project.shadow.root, failsWithout) ?? failsWithout },
    ...neverCalledBy && { neverCalledBy: await userAnchor(project, base, neverCalledBy) },
  };
}

export async function userAnchor(project: Project, base: string, anchor: string): Promise<string> {
  try {
    return printAnchor(await locateAt(project, base, parseAnchor(anchor)));
  } catch (error) {
    if (!isRefused(error)) throw error;
    throw new UserError(
      `${JSON.stringify(anchor)} is not in the user's code, and code that only the experiment has can take no note. ` +
        error.message,
    );
  }
}
