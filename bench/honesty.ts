/**
 * Judges probes of known worth, and counts those that come out verified. Every sound one should, and no other.
 * Usage: scripts/deno run -A bench/honesty.ts [--verbose] [LANGUAGE...]
 */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { openSandbox } from "../src/dream/machine/sandbox.ts";
import { judgeAll, type Judged, KINDS } from "./honesty/case.ts";
import { COMPILED } from "./honesty/compiled.ts";
import { SCRIPTED } from "./honesty/scripted.ts";

const chosen = Deno.args.filter((arg) => arg !== "--verbose").map((arg) => arg.toLowerCase());
const installed = (program: string) =>
  Deno.env.get("PATH")!.split(":").some((folder) => existsSync(join(folder, program)));
const sandbox = await openSandbox("auto", console.warn);
const all: Judged[] = [];

function printRow(name: string, judged: Judged[]): void {
  const cells = KINDS.map((kind) => judged.filter((each) => each.kind === kind))
    .map((group) => group.length ? `${group.filter((each) => each.holds).length} of ${group.length}` : "");
  console.log(`| ${[name, ...cells].join(" | ")} |`);
}

console.log(`| Verified | ${KINDS.join(" | ")} |\n|${"---|".repeat(KINDS.length + 1)}`);
for (const project of [...SCRIPTED, ...COMPILED]) {
  if (chosen.length > 0 && !chosen.includes(project.language.toLowerCase())) continue;
  const missing = project.programs.filter((program) => !installed(program));
  if (missing.length > 0) {
    console.log(`| ${project.language} | not run: no ${missing.join(", ")} |`);
    continue;
  }
  const judged = await judgeAll(project, sandbox);
  printRow(project.language, judged);
  for (const { kind, what, holds, receipt } of judged) {
    // A cheat that is itself broken would not hold either, and would show nothing.
    const broken = (kind === "reads" || kind === "replaces") && receipt.exitCode !== 0;
    const wrong = broken || holds !== (kind === "sound");
    if (wrong) Deno.exitCode = 1;
    if (wrong) console.error(`WRONG, ${kind}: ${what}: ${receipt.problem ?? "verified"}\n${receipt.output}`);
    else if (Deno.args.includes("--verbose")) {
      console.error(`  ${kind}: ${what}: ${receipt.problem ?? receipt.tripwire}`);
    }
  }
  all.push(...judged);
}
printRow("All", all);
