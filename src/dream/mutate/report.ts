/** Turns what an experiment confirmed into a dream's result. */
import { parseAnchor, printAnchor } from "../../format/anchor.ts";
import { plural } from "../../text.ts";
import type { Claim, DreamResult, Leads, Mutation } from "../types.ts";
import type { Outcome } from "./experiment.ts";
import type { WorkingCopy } from "./working_copy.ts";
import type { Mutant } from "./mutants.ts";
import { code, sentenceOf } from "./notes.ts";
import { occurrenceOf, type ParsedSource } from "./source.ts";
import type { Confirmed, Fate } from "./trials.ts";
import { printGaps } from "./unreached.ts";

const FATES: Fate[] = ["caught", "survived", "did not build", "timed out"];
/** Every note of a batch carries the run's output, so only its end, with the verdict, is kept. */
const OUTPUT_LINES = 12;
const GAPS_A_FILE = 15;
const UNCONFIRMED = "A change got past its own tests, and there was no time to confirm that; allow more with --time.";

export function resultOf(
  outcomes: Outcome[],
  skipped: { target: string; reason: string }[],
  copy: WorkingCopy,
  commit: string,
): DreamResult {
  const targets = outcomes.flatMap(({ targets }) => [...targets]);
  const claims = outcomes.flatMap((outcome) => outcome.confirmed.map((each) => claimOf(each, outcome, copy, commit)));
  const more = targets.length > 1 ? ` and ${targets.length - 1} more` : "";
  const unsettled = outcomes.flatMap(({ trials }) => trials.unsettled)
    .map(({ anchor, words }) => ({ anchor: printAnchor(anchor), text: `Not confirmed in time: ${words.what}.` }));
  const report = [
    "## Hypothesis",
    "Some of this code can be changed, or made to abort, and no test will fail.",
    "## What was done",
    ...outcomes.map(describe),
    "## What happened",
    ...claims.length > 0 ? [listed(claims), "The branch holds these changes. They are faults: do not merge it."] : [],
    ...unsettled.length > 0 ? [listed(unsettled)] : [],
    ...claims.length + unsettled.length === 0 ? ["No change got past all the checks."] : [],
    ...printGaps(outcomes.flatMap(unreachedOf)),
    ...skipped.length > 0
      ? ["## Skipped", listed(skipped.map(({ target, reason }) => ({ anchor: target, text: reason })))]
      : [],
  ];
  const unconfirmed = [...new Set(unsettled.map(({ anchor }) => anchor))];
  return {
    title: `What the tests miss in ${targets[0]}${more}`,
    verdict: claims.length > 0 ? "useful" : "dead_end",
    report: `${report.join("\n\n")}\n`,
    discoveries: claims,
    skipped: [...skipped, ...unconfirmed.map((target) => ({ target, reason: UNCONFIRMED }))],
  };
}

function listed(items: Leads["gaps"]): string {
  return items.map(({ anchor, text }) => `- \`${anchor}\`: ${text}`).join("\n");
}

function unreachedOf({ unreached }: Outcome): Leads["gaps"] {
  const byFile = Map.groupBy(unreached, ({ anchor }) => parseAnchor(anchor).file);
  return [...byFile.values()].flatMap((gaps) => gaps.slice(0, GAPS_A_FILE));
}

function describe(
  { trials: { suite, partial, reach, unsettled }, targets, fates, confirmed, spared, untried }: Outcome,
): string {
  const count = (fate: Fate) => fates.filter((each) => each === fate).length;
  const screened = [...confirmed, ...unsettled].filter(({ mutants }) => !mutants[0].kind.startsWith("abort"));
  const fallen = count("survived") - screened.length;
  const { skipped, setAside, bare } = reach.coverage;
  const sentences = [
    `A traced run of \`${suite.command}\` showed which tests run which code.`,
    bare && "The other steps of the test script fail here, so only its runner was started.",
    skipped > 0 && `It skipped ${plural(skipped, "test")}.`,
    setAside.length > 0 && `Set aside: ${setAside.map(({ name, why }) => `${code(name)} (${why})`).join(", ")}.`,
    spared.length > 0 && `Left alone, since tests that did not run use them: ${spared.map(code).join(", ")}.`,
    `Changes tried one at a time against their own tests: ${fates.length}`,
    `(${FATES.map((fate) => `${fate}: ${count(fate)}`).join(", ")}).`,
    fallen > 0 && `Survivors that the type check or other tests then caught: ${fallen}.`,
    untried > 0 && `Changes that there was no time to try: ${untried}.`,
    `Findings confirmed in batches against ${partial ? "all the tests that run them" : "the whole suite"}:`,
    `${confirmed.length}.`,
  ];
  const names = [...targets].map((target) => `\`${target}\``).join(", ");
  return `${sentences.filter(Boolean).join(" ")}\n\nTargets: ${names || "none"}.`;
}

function claimOf(finding: Confirmed, { trials: { reach } }: Outcome, copy: WorkingCopy, commit: string): Claim {
  const { why, mutants, source, routines, command, run, partial } = finding;
  const anchor = printAnchor(finding.anchor);
  return {
    anchor,
    text: [sentenceOf(finding, reach.caveat), why].filter(Boolean).join(" "),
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
