/** The blind bug hunt: does an agent find more seeded bugs when part of its budget goes on dreams? See docs/bug-hunt.md. */
import { normalize, resolve } from "node:path";
import { parseArgs } from "node:util";
import { z } from "zod";
import { wholeNumber } from "../src/cli/arguments.ts";
import { AGENT_NAMES } from "../src/dream/agents/mod.ts";
import { commandFor } from "../src/dream/agents/programs.ts";
import { parseDuration } from "../src/dream/campaign/request.ts";
import { openSandbox } from "../src/dream/machine/sandbox.ts";
import { messageOf, UserError } from "../src/errors.ts";
import { isOneOf } from "../src/format/vocabulary.ts";
import { type Hunt, runArm } from "./hunt/arms.ts";
import { answerSchema, type Score, score } from "./hunt/score.ts";
import { type Key, seed, type Seeded } from "./hunt/seed.ts";

const USAGE =
  "Use `run REPO --agent NAME`, `seed REPO FOLDER` or `score KEY FINDINGS`; docs/bug-hunt.md has the options.";
const OPTIONS = {
  "scope": { type: "string" },
  "bugs": { type: "string", default: "10" },
  "seed": { type: "string", default: "1" },
  "setup-command": { type: "string" },
  "test-command": { type: "string" },
  "build-command": { type: "string" },
  "agent": { type: "string" },
  "agent-command": { type: "string" },
  "time": { type: "string", default: "30m" },
  "max-tokens": { type: "string" },
  "dreams": { type: "string", default: "12" },
  "driven": { type: "boolean", default: false },
  "json": { type: "boolean", default: false },
} as const;

const parse = () => parseArgs({ args: Deno.args, options: OPTIONS, allowPositionals: true });
type Flags = ReturnType<typeof parse>["values"];

const log = (line: string) => console.error(line);

async function main(): Promise<string> {
  const { values: flags, positionals: [command, ...args] } = parse();
  if (command === "run" && args.length === 1) return await run(args[0], flags);
  if (command === "seed" && args.length === 2) {
    await using seeded = await seedFrom(args[0], flags);
    await seeded.copyTo(resolve(args[1]));
    return JSON.stringify(seeded.key);
  }
  if (command !== "score" || args.length !== 2) throw new UserError(USAGE);
  const [key, answer] = await Promise.all(args.map(readJson));
  const { data, error } = answerSchema.safeParse(answer);
  if (!data) throw new UserError(`${args[1]} holds no findings:\n${z.prettifyError(error)}`);
  if (!Array.isArray(key?.bugs)) throw new UserError(`${args[0]} is no key; give what \`seed\` printed.`);
  const scored = score(key.bugs, data.findings);
  return flags.json ? JSON.stringify(scored) : table(key, [["Findings", scored, ""]]);
}

async function run(repo: string, flags: Flags): Promise<string> {
  const { agent, driven, "agent-command": agentCommand } = flags;
  if (!isOneOf(AGENT_NAMES, agent)) throw new UserError(`--agent must be one of ${AGENT_NAMES.join(", ")}.`);
  commandFor(agent, agentCommand);
  const tokens = wholeNumber("max-tokens", flags["max-tokens"]) ?? Infinity;
  const dreams = wholeNumber("dreams", flags.dreams)!;
  const budget = { ms: parseDuration("--time", flags.time), tokens };
  const hunt: Hunt = { agent, agentCommand, budget, scope: scopeOf(flags), dreams, driven, log };

  await using seeded = await seedFrom(repo, flags);
  log("Hunting without dreams");
  const without = await runArm(seeded, hunt, false);
  log("Dreaming, then hunting");
  const withDreams = await runArm(seeded, hunt, true);
  const { key } = seeded;
  if (flags.json) return JSON.stringify({ key, agent, driven, budget, without, withDreams });
  const [alone, helped] = [without, withDreams].map(({ spent, problem }) =>
    `${Math.round(spent.ms / 1000)} s, ${spent.tokens} tokens${problem ? `. ${problem.replace(/[\s|]+/g, " ")}` : ""}`
  );
  const finished = withDreams.dreams.filter(({ outcome }) => outcome === "finished").length;
  return table(key, [
    ["Without dreams", without, alone],
    ["With dreams", withDreams, helped],
    ["The dreams' bug notes alone", withDreams.notes, `${finished} of ${withDreams.dreams.length} dreams finished`],
  ]);
}

async function seedFrom(repo: string, flags: Flags): Promise<Seeded> {
  return await seed({
    repo,
    scope: scopeOf(flags),
    bugs: wholeNumber("bugs", flags.bugs)!,
    seed: wholeNumber("seed", flags.seed, 0)!,
    setup: flags["setup-command"],
    test: flags["test-command"],
    build: flags["build-command"],
    sandbox: await openSandbox("auto", log),
    log,
  });
}

function scopeOf({ scope = "." }: Flags): string | undefined {
  return normalize(scope).replace(/^\.\/?$|\/$/, "") || undefined;
}

async function readJson(file: string) {
  return await new Response(await Deno.readFile(file)).json().catch((error) => {
    throw new UserError(`${file} is not JSON (${messageOf(error)}).`);
  });
}

function table({ bugs, confirmed, commit, seed }: Key, rows: [string, Score, string][]): string {
  const standing = confirmed ? "each caught by the project's tests" : "not confirmed by tests, so some may be harmless";
  return [
    `${bugs.length} bugs in ${commit.slice(0, 12)} with seed ${seed}, ${standing}.\n`,
    "| | Found by file | Found by function | Findings | |\n| --- | --- | --- | --- | --- |",
    ...rows.map(([name, { byFile, byFunction, findings }, remark]) =>
      `| ${name} | ${byFile} | ${byFunction} | ${findings.length} | ${remark} |`
    ),
  ].join("\n");
}

if (import.meta.main) {
  await main().then(console.log, (error) => {
    log(messageOf(error));
    Deno.exitCode = 2;
  });
}
