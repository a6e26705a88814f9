import { UserError } from "../../errors.ts";
import { FINDING_CODES } from "../../format/vocabulary.ts";
import { check } from "../../check/mod.ts";
import type { Project } from "../../notes/project.ts";
import { lazy } from "../../lazy.ts";
import type { Finding } from "../../plugin/api.ts";
import type { Shadow } from "../../store/shadow.ts";
import { asAnnotations, asMarkdown, asText, summaryOf } from "../check/formats.ts";
import { asSarif } from "../check/sarif.ts";
import { command } from "../command.ts";
import { progress, tell } from "../terminal.ts";
import { plural } from "../../text.ts";

const FORMATS = { text: asText, sarif: asSarif, github: asAnnotations, markdown: asMarkdown };

export default command({
  usage: ["[options]"],
  about: `It exits 1 when a finding has one of the codes of --fail-on, or its note has one as a label.\nCodes: ${
    FINDING_CODES.join(", ")
  }.`,
  arity: [0, 0],
  options: {
    "since": { value: "REV", help: "Report only what the work since REV touches or leaves stale" },
    "fail-on": {
      value: "CODE,...",
      multiple: true,
      help: "The codes that fail the check (format by default), or none",
    },
    "format": { value: "FORMAT", choices: ["text", "sarif", "github", "markdown"], help: "How to print findings" },
    "fix": { help: "First repair what is mechanical" },
  },
  json: true,
  examples: ["check", "check --since origin/main --fail-on format,changed --format github", "check --fix"],
  async run(context, _args, flags) {
    const { since, format = "text" } = flags;
    const gate = gateOf(flags["fail-on"]);
    const project = await context.project();
    if (context.json && format !== "text") {
      throw new UserError(`--json and --format ${format} clash; give one of them.`);
    }
    const fixer = () => lazy<typeof import("../../check/fix.ts")>("../../check/fix.ts", import.meta);
    const fixed = flags.fix ? await (await fixer()).fix(project) : undefined;
    for (const { file, message } of fixed ?? []) tell(`${file}: ${message}`);

    const findings = await check(project, { since, onProgress: progress.bind(null, "Reading code") });
    await requirePlugins(project, gate);
    if (since === undefined && gate.includes("edit-guard")) {
      project.warn("Without --since, nothing is an edit-guard finding.");
    }
    const isForForge = format === "sarif" || format === "github";
    context.report(
      { findings, fixed },
      () => FORMATS[format](isForForge ? fromGitTop(project.shadow, findings) : findings),
    );
    const failing = findings.filter(({ code, labels = [] }) => [code, ...labels].some((word) => gate.includes(word)));
    if (format === "text" && !context.json) tell(summaryOf(findings));
    if (failing.length > 0) tell(`The check fails on ${plural(failing.length, "finding")} (--fail-on ${gate}).`);
    return failing.length > 0 ? 1 : 0;
  },
});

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

/** A forge finds a file by its path in the repository, which differs where a package has its own shadow. */
function fromGitTop({ root, git }: Shadow, findings: Finding[]): Finding[] {
  const prefix = git ? `${root}/`.slice(git.top.length + 1) : "";
  const moved = <T extends { file: string }>(place: T): T => ({ ...place, file: prefix + place.file });
  return findings.map((finding) => ({ ...moved(finding), related: finding.related?.map(moved) }));
}
