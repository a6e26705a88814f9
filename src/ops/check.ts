import type * as Fixing from "../check/fix.ts";
import { check, type CheckOptions } from "../check/mod.ts";
import type { Acknowledged } from "../check/since.ts";
import { UserError } from "../errors.ts";
import { FINDING_CODES } from "../format/vocabulary.ts";
import { lazy } from "../lazy.ts";
import type { Project } from "../notes/project.ts";
import { plural } from "../text.ts";
import type { Context } from "./core/context.ts";
import type { Input } from "./core/input.ts";
import { operation } from "./core/operation.ts";

/** These fail only a gate that names them, whatever labels their notes have. */
const OPT_IN = ["regression", "call-guard", "removed"];

const INPUT = {
  since: { value: "REV", help: "Report only what the work since REV touches or leaves stale" },
  failOn: { value: "CODE,...", multiple: true, help: "The codes that fail the check (format by default), or none" },
  fix: { help: "First repair what is mechanical" },
} as const;

export default operation({
  actors: ["person"],
  about: "It exits 1 when a finding has one of the codes of --fail-on, or its note has one as a label.\n" +
    `Codes: ${FINDING_CODES.join(", ")}.`,
  input: INPUT,
  examples: ["check", "check --since origin/main --fail-on format,changed --format github", "check --fix"],
  run: (context, input) => runCheck(context, input),
});

export async function runCheck(
  context: Context,
  { since, failOn = [], fix }: Input<typeof INPUT>,
  keep?: CheckOptions["keep"],
) {
  const gate = gateOf(failOn);
  const project = await context.project();
  const fixed = fix ? await (await lazy<typeof Fixing>("../check/fix.ts", import.meta)).fix(project) : undefined;
  const acknowledged: Acknowledged[] = [];
  const findings = await check(project, { since, acknowledged, keep, onProgress: context.counting() });
  await requirePlugins(project, gate);
  if (since === undefined && gate.includes("edit-guard")) {
    project.warn("Without --since, nothing is an edit-guard finding.");
  }
  if (since === undefined && gate.includes("removed")) project.warn("Without --since, nothing is a removed finding.");
  const failing = findings.filter(({ code, labels = [] }) =>
    [code, ...OPT_IN.includes(code) ? [] : labels].some((word) => gate.includes(word))
  );
  return {
    value: { findings, fixed, ...acknowledged.length > 0 && { acknowledged } },
    text: () => failing.length > 0 && `The check fails on ${plural(failing.length, "finding")} (--fail-on ${gate}).`,
    failed: failing.length > 0,
  };
}

function gateOf(given: string[]): string[] {
  const codes = given.flatMap((list) => list.split(",")).map((code) => code.trim()).filter(Boolean);
  // A plugin's own codes are spelled `plugin/code`.
  const unknown = codes.find((code) =>
    code !== "none" && !code.includes("/") && !FINDING_CODES.some((known) => known === code)
  );
  if (unknown) {
    throw new UserError(`--fail-on cannot be ${JSON.stringify(unknown)}; use ${FINDING_CODES.join(", ")} or none.`);
  }
  return given.length > 0 ? codes : ["format"];
}

/** A gate on a plugin's findings must not pass just because the plugin did not run. */
async function requirePlugins({ plugins, awaitsTrust }: Project, gate: string[]): Promise<void> {
  const codes = gate.filter((code) => code.includes("/"));
  const working = codes.length > 0 ? await plugins.working() : [];
  const unmet = codes.find((code) => !working.some((name) => code.startsWith(`${name}/`)));
  if (!unmet) return;
  const cure = awaitsTrust ? "run `shadow-ls trust`" : "check its name, or mend it";
  throw new UserError(`--fail-on ${unmet} names no plugin that ran without a fault; ${cure}.`);
}
