/** The hunt for real bugs: cut a history at a past date, dream there, and score against the later fixes. See docs/internals/benchmarks.md. */
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { messageOf, UserError } from "../src/errors.ts";
import { oneLine } from "../src/format/claim.ts";
import { cut } from "./hunt/cut.ts";
import { isBug, type Score, score } from "./hunt/score.ts";

async function main(): Promise<string> {
  const options = { json: { type: "boolean" } } as const;
  const { values, positionals: [command, ...args] } = parseArgs({ args: Deno.args, options, allowPositionals: true });
  if (command === "cut" && args.length === 3) {
    return `Cut at ${await cut(resolve(args[0]), args[1], resolve(args[2]))}.`;
  }
  if (command !== "score" || args.length !== 2) {
    throw new UserError("Use `cut REPO YYYY-MM-DD FOLDER`, or `score REPO FOLDER [--json]`.");
  }
  const scored = await score(resolve(args[0]), Deno.realPathSync(args[1]), console.error);
  return values.json ? JSON.stringify(scored, null, 2) : describe(scored);
}

function describe({ dreams, laterFixes, notes }: Score): string {
  const verified = notes.filter(({ status }) => status === "verified");
  const bugs = verified.filter(isBug);
  const candidates = notes.filter(({ candidates }) => candidates.length > 0);
  const hits = notes.filter(({ hit }) => hit);
  const ended = notes.filter(({ endedBy }) => endedBy);
  const foretold = new Set(hits.map(({ hit }) => hit)).size;
  const counts = [dreams, ...[notes, verified, bugs, candidates, hits].map(({ length }) => length)];
  return [
    "| Dreams | Notes | Verified | Verified bugs | Candidates | Hits | Later fixes foretold | Ended otherwise |",
    `|${"---|".repeat(8)}`,
    `| ${counts.join(" | ")} | ${foretold} of ${laterFixes} | ${ended.length} |`,
    ...[...new Set([...candidates, ...ended])].flatMap(({ anchor, text, candidates, endedBy }) => [
      `\n${anchor}: ${oneLine(text)}`,
      ...[...candidates, ...endedBy ? [{ ...endedBy, outcome: "ended it" }] : []].map((
        { commit, date, subject, outcome = "not tried" },
      ) => `  ${commit.slice(0, 7)} ${date} ${subject}: ${outcome}`),
    ]),
  ].join("\n");
}

await main().then(console.log, (error) => {
  console.error(messageOf(error));
  Deno.exitCode = 2;
});
