/** Turns what an experiment confirmed into a dream's result. */
import { printAnchor } from "../../format/anchor.ts";
import type { Claim, DreamResult, Mutation } from "../types.ts";
import type { Outcome } from "./experiment.ts";
import type { WorkingCopy } from "./working_copy.ts";
import type { Mutant } from "./mutants.ts";
import { occurrenceOf, type ParsedSource } from "./source.ts";
import type { Confirmed, Fate } from "./trials.ts";

const FATES: Fate[] = ["caught", "survived", "did not build", "timed out"];
/** Every note of a batch carries the run's output, so only its end, with the verdict, is kept. */
const OUTPUT_LINES = 12;

export function resultOf(
  outcomes: Outcome[],
  skipped: { target: string; reason: string }[],
  copy: WorkingCopy,
  commit: string,
): DreamResult {
  const targets = outcomes.flatMap(({ targets }) => [...targets]);
  const claims = outcomes.flatMap((outcome) => outcome.confirmed.map((each) => claimOf(each, outcome, copy, commit)));
  const more = targets.length > 1 ? ` and ${targets.length - 1} more` : "";
  const findings = claims.map(({ anchor, text }) => `- \`${anchor}\`: ${text}`).join("\n");
  const report = [
    "## Hypothesis",
    "Some of this code can be changed, or made to abort, and no test will fail.",
    "## What was done",
    ...outcomes.map(describe),
    "## What happened",
    findings
      ? `${findings}\n\nThe branch holds these changes. They are faults: do not merge it.`
      : "Nothing got through.",
    ...skipped.length > 0
      ? ["## Skipped", skipped.map(({ target, reason }) => `- \`${target}\`: ${reason}`).join("\n")]
      : [],
  ];
  return {
    title: `What the tests miss in ${targets[0]}${more}`,
    verdict: claims.length > 0 ? "useful" : "dead_end",
    report: `${report.join("\n\n")}\n`,
    discoveries: claims,
    skipped,
  };
}

function describe({ trials: { suite, partial }, targets, fates, confirmed }: Outcome): string {
  const counts = FATES.map((fate) => `${fate}: ${fates.filter((each) => each === fate).length}`).join(", ");
  return `A traced run of \`${suite.command}\` showed which tests run which code. ` +
    `Changes tried one at a time against their own tests: ${fates.length} (${counts}). ` +
    `Findings confirmed in batches against ${partial ? "all the tests that run them" : "the whole suite"}: ` +
    `${confirmed.length}.\n\nTargets: ${[...targets].map((target) => `\`${target}\``).join(", ") || "none"}.`;
}

function claimOf(finding: Confirmed, { trials: { reach } }: Outcome, copy: WorkingCopy, commit: string): Claim {
  const { text, mutants, source, routines, command, run, partial } = finding;
  const anchor = printAnchor(finding.anchor);
  return {
    anchor,
    text,
    status: "verified",
    labels: ["tech-debt"],
    alsoInvolves: [],
    receipt: {
      version: 1,
      anchor,
      command,
      files: {},
      on: "base",
      commit,
      exitCode: run.exitCode,
      output: lastLines(copy, run.output),
      durationMs: run.durationMs,
      tripwire: "not-needed",
      sandbox: copy.sandbox.name,
      agent: "mutate",
      at: new Date().toISOString(),
      mutations: mutants.map((mutant) => mutationOf(mutant, source, finding.anchor.symbol)),
      tests: [...new Set(routines.flatMap(({ abort }) => reach.filesFor(abort)))],
      ...partial && { partial },
    },
  };
}

export function mutationOf(mutant: Mutant, source: ParsedSource, symbol: string | null): Mutation {
  const { kind, from, to } = mutant;
  return { kind, from, to, occurrence: occurrenceOf(mutant, source, symbol) };
}

export function lastLines(copy: WorkingCopy, output: string): string {
  return copy.tidy(output.trimEnd().split("\n").slice(-OUTPUT_LINES).join("\n"));
}
