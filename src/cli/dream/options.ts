/** The flags of `dream`, as settings and as a request. */
import { UserError } from "../../errors.ts";
import { type CampaignRequest, parseDuration } from "../../dream/campaign/request.ts";
import { realPathOf } from "../../files.ts";
import { parseAnchor, printAnchor } from "../../format/anchor.ts";
import { DREAM_CATEGORIES, type DreamCategory } from "../../format/vocabulary.ts";
import type { Project } from "../../notes/project.ts";
import { wholeNumber } from "../arguments.ts";
import type { Fields, Input } from "../../ops/core/input.ts";
import type { CliContext } from "../context.ts";

export const OPTIONS = {
  "agent": {
    value: "NAME",
    help: "Who dreams: mutate (the default), claude, copilot, codex, gemini, opencode, acp, command, or a plugin's",
  },
  "agent-command": { value: "CMD", help: "The shell command that starts the agent" },
  "test-command": { value: "CMD", help: "How mutate runs the tests, where it cannot tell" },
  "count": { value: "N", help: "How many dreams (12; mutate goes on until the time is up)" },
  "parallel": { value: "N", help: "How many at once (3; 1 for mutate; with --temporal, as many as the workers take)" },
  "time": { value: "TIME", help: "The campaign's limit (30m; 5m for mutate)" },
  "dream-time": { value: "TIME", help: "Each dream's limit (10m)" },
  "max-tokens": { value: "N", help: "The campaign's limit on tokens, as the agent reports them" },
  "scope": { value: "PATH", help: "Only this folder, file or FILE::SYMBOL" },
  "category": { value: "CATEGORY", help: `Only one of: ${DREAM_CATEGORIES.join(", ")}` },
  "from": { value: "ID", help: "Build on this dream's branch" },
  "detach": { help: "Run in the background" },
  "no-reconcile": { help: "Leave the results on their branches" },
  "push": { help: "Push each finished dream's branch; prune: delete branches on the remote too" },
  "publish-security": { help: "Push dreams with a security note too" },
  "temporal": { value: "HOST:PORT", help: "Leave the dreams to workers, through this Temporal server" },
  "task-queue": { value: "NAME", help: "With --temporal: where workers are met (named after the git remote)" },
  "result": { value: "FILE", help: "finish: the dream's result as JSON, or - for stdin" },
  "follow": { short: "f", help: "log: go on until the campaign ends" },
  "namespace": { value: "NAME", help: "prune: the branches under dream/NAME/" },
  "dry-run": { help: "prune: only say what would be deleted" },
} as const satisfies Fields;

export type DreamFlags = Input<typeof OPTIONS>;

/** The project that the scope is in, with the flags as its last layer of settings. */
export async function readRequest(
  context: CliContext,
  flags: DreamFlags,
): Promise<{ project: Project; request: CampaignRequest }> {
  if (flags["task-queue"] !== undefined && flags.temporal === undefined) {
    throw new UserError("--task-queue is for a campaign on Temporal; add --temporal HOST:PORT, or leave it out.");
  }
  const scope = flags.scope === undefined ? undefined : parseAnchor(flags.scope);
  const path = scope?.file || ".";
  const here = await context.project();
  const project = await context.project(path, { dream: settingsFrom(flags) });
  const { shadow } = project;
  if (flags["agent-command"] && project.settings.dream.agent === "mutate") {
    throw new UserError("mutate takes no --agent-command; add --agent command, or --agent acp for an ACP agent.");
  }
  const file = realPathOf(path) === shadow.root ? "" : shadow.relative(path);
  if (file === null || shadow.git?.top !== here.shadow.git?.top) throw outside(path, here);
  const request = {
    scope: scope && printAnchor({ ...scope, file }) || undefined,
    category: categoryNamed(flags.category),
    from: flags.from,
    reconcile: !flags["no-reconcile"],
    push: flags.push,
    publishSecurity: flags["publish-security"],
  };
  return { project, request };
}

function settingsFrom(flags: DreamFlags) {
  for (const name of ["time", "dream-time"] as const) {
    if (flags[name] !== undefined) parseDuration(`--${name}`, flags[name]);
  }
  for (const name of ["agent", "agent-command", "test-command"] as const) {
    if (flags[name]?.trim() === "") throw new UserError(`--${name} is empty; give a value, or leave it out.`);
  }
  const settings = {
    agent: flags.agent,
    agentCommand: flags["agent-command"],
    testCommand: flags["test-command"],
    count: wholeNumber("count", flags.count),
    parallel: wholeNumber("parallel", flags.parallel),
    time: flags.time,
    dreamTime: flags["dream-time"],
    maxTokens: wholeNumber("max-tokens", flags["max-tokens"]),
  };
  return Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined));
}

/** `bug hunting`, `bug-hunting` and `bug` all name one. */
function categoryNamed(given: string | undefined): DreamCategory | undefined {
  const words = given?.trim().toLowerCase().replace(/[\s_-]+/g, " ");
  const category = DREAM_CATEGORIES.find((each) => each === words || each.split(" ")[0] === words);
  if (category || given === undefined) return category;
  throw new UserError(`--category cannot be ${JSON.stringify(given)}; use one of ${DREAM_CATEGORIES.join(", ")}.`);
}

function outside(path: string, { shadow }: Project): UserError {
  return new UserError(`${JSON.stringify(path)} is outside this project; give a --scope inside ${shadow.root}.`);
}
