import { oneLine } from "../../format/claim.ts";
import type { Mutation, Receipt } from "../types.ts";

const TRIPWIRES: Record<Receipt["tripwire"], string> = {
  "reached": "reached, so the probe runs this code",
  "not-reached": "not reached, so nothing shows that the probe runs this code",
  "not-applicable": "none applies to this kind of anchor",
  "not-needed": "not needed, since the claim comes straight from the run",
};

/** A fence longer than any run of backticks in the text, so that the text stays text. */
function fenceFor(text: string, least: number): string {
  return "`".repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}

function block(text: string, language = ""): string {
  const fence = fenceFor(text, 3);
  return `${fence}${language}\n${text.replace(/\n$/, "")}\n${fence}`;
}

/** One line as Markdown code, whatever backticks it holds. */
export function codeSpan(line: string): string {
  const fence = fenceFor(line, 1);
  return fence.length > 1 ? `${fence} ${line} ${fence}` : fence + line + fence;
}

const span = (text: string): string => codeSpan(oneLine(text));
const marked = (sign: string, text: string): string => text.trimEnd().replace(/^/gm, sign);

export function diffOf({ from, to }: Mutation): string {
  return `${marked("-", from)}\n${marked("+", to)}`;
}

/** One receipt as Markdown that also reads well as plain text. `claim` is the note's text. */
export function describeReceipt(receipt: Receipt, about: { claim?: string; dream?: string } = {}): string {
  const { anchor, command, files, expect, on, commit, exitCode, output, mutations = [], tests = [] } = receipt;
  const { neverCalledBy, failsWithout, undone } = receipt;
  const facts = [
    about.dream && `Dream: ${span(about.dream)}`,
    `Dreamer: ${span(receipt.agent)}`,
    `Run: ${span(receipt.at)}, for ${(receipt.durationMs / 1000).toFixed(1)} s`,
    `Code: commit ${span(commit.slice(0, 12))}${on === "dream" ? ", with the experiment applied" : ""}`,
    `Exit code: ${exitCode ?? "none, since it was stopped"}`,
    expect && `Must print: ${span(expect)}`,
    neverCalledBy
      ? `Tripwire: ${receipt.tripwire.replace("-", " ")} in ${span(neverCalledBy)}; this code must stay uncalled`
      : `Tripwire: ${TRIPWIRES[receipt.tripwire]}`,
    failsWithout && `Must fail without: commit ${span(failsWithout.slice(0, 12))}`,
    undone && `Exit code with that commit undone: ${undone.exitCode ?? "none, since it was stopped"}`,
    `Sandbox: ${span(receipt.sandbox)}`,
    tests.length > 0 && `Tests that reach it: ${tests.map(span).join(", ")}`,
  ];
  const changes = mutations.map((mutation) => block(diffOf(mutation), "diff"));
  return [
    `# Receipt for ${span(anchor)}`,
    ...about.claim ? [block(about.claim)] : [],
    facts.filter(Boolean).map((fact) => `- ${fact}`).join("\n"),
    ...receipt.problem ? ["## Why it does not count", block(receipt.problem)] : [],
    "## Command",
    block(command, "sh"),
    ...changes.length > 0 ? ["## Changes that it lets through", ...changes] : [],
    ...output ? ["## Output", block(output)] : [],
    ...undone?.output ? ["## Output with the fix undone", block(undone.output)] : [],
    ...Object.entries(files).flatMap(([file, text]) => [
      `## File ${span(file)}`,
      block(text, /\.(\w+)$/.exec(file)?.[1]),
    ]),
  ].join("\n\n") + "\n";
}
