import { warnOfAwaitedTrust } from "../dream/campaign/steps.ts";
import { readyFixes } from "../dream/fix/ready.ts";
import { type Fix, fixNotes } from "../dream/fix/run.ts";
import { whyUnfixable } from "../dream/fix/subject.ts";
import { pushDream, remoteFor } from "../dream/reconcile/publish.ts";
import { messageOf, UserError } from "../errors.ts";
import { LABELS } from "../format/vocabulary.ts";
import { allStored, assessMany } from "../notes/find.ts";
import type { Note } from "../notes/freshness/assess.ts";
import type { Project } from "../notes/project.ts";
import { byTrust, isActive } from "../notes/rank.ts";
import { plural } from "../text.ts";
import type { Style } from "./core/answer.ts";
import { BUDGET, DREAMER, readRequest } from "./core/campaign.ts";
import { describeOutcome, howToTake, noteToFix } from "./core/fixing.ts";
import { operation } from "./core/operation.ts";

export default operation({
  actors: ["person"],
  input: {
    ids: { value: "ID", argument: true, multiple: true },
    label: {
      value: "LABEL",
      choices: LABELS,
      multiple: true,
      help: "Each open note with this label and no fix waiting",
    },
    agent: { ...DREAMER.agent, help: "The coding agent, as for dream" },
    agentCommand: DREAMER.agentCommand,
    testCommand: { ...DREAMER.testCommand, help: "How the tests are run, where shadow-ls cannot tell" },
    parallel: { ...DREAMER.parallel, help: "How many at once (3)" },
    count: { ...BUDGET.count, help: "With --label, at most this many notes, the most trusted first" },
    time: { ...BUDGET.time, help: "The limit for all of them (30m)" },
    dreamTime: { ...BUDGET.dreamTime, help: "The agent's limit on each note (10m)" },
    maxTokens: { ...BUDGET.maxTokens, help: "The limit on tokens, as the agent reports them" },
    push: { help: "Push each accepted fix's branch" },
    publishSecurity: { help: "Push the fixes of security notes too" },
  },
  async run(context, { ids = [], label = [], ...input }) {
    if (ids.length + label.length === 0) throw new UserError("Say what to fix: give ids, or --label bug.");
    const { project } = await readRequest(context, input);
    warnOfAwaitedTrust(project);
    const named = await Promise.all(ids.map((id) => noteToFix(context, project, id)));
    const labelled = (await notesWith(project, label)).slice(0, input.count);
    const notes = [...new Map([...named, ...labelled].map((note) => [note.id, note])).values()];
    if (input.push) await remoteFor(project.shadow, "HEAD");
    const options = { signal: context.signal, onProgress: context.counting("Fixing") };
    const { fixes: judged, spend } = await fixNotes(project, notes, options);
    const fixes: (Fix & Pushed)[] = [];
    for (const fix of judged) {
      const wanted = input.push && fix.branch;
      fixes.push({ ...fix, ...wanted ? await push(project, fix, input.publishSecurity) : { pushed: null } });
    }
    const accepted = fixes.filter(({ outcome }) => outcome === "accepted");
    const none = `No open note with the label ${label.join(" or ")} is without a fix; see \`shadow-ls fix list\`.`;
    return {
      value: { fixes, spend },
      failed: accepted.length === 0,
      text: (style: Style) =>
        fixes.length === 0 ? none : [
          fixes.map((fix) => [describeOutcome(fix, style), fix.pushed && `  Pushed to ${fix.pushed}.`]),
          `\n${accepted.length} of ${plural(fixes.length, "fix", "fixes")} accepted.`,
          accepted.length > 0 && howToTake(style, accepted.length === 1 ? accepted[0] : undefined),
        ],
      message: () =>
        fixes.map(({ branch, outcome, problem }) =>
          branch
            ? `A fix is ready on ${branch}.`
            : `The fix ${outcome === "failed" ? "failed" : "was refused"}: ${problem}`
        ),
    };
  },
  editor: { doing: "Fixing", canStop: true },
});

async function notesWith(project: Project, labels: string[]): Promise<Note[]> {
  if (labels.length === 0) return [];
  const stored = allStored(project).filter((note) => labels.some((label) => note.labels.includes(label)));
  const open = (await assessMany(project, stored)).filter((note) => isActive(note) && !whyUnfixable(note));
  const waiting = new Set((await readyFixes(project, open.map(({ id }) => id))).map(({ id }) => id));
  return open.filter(({ id }) => !waiting.has(id)).sort(byTrust);
}

interface Pushed {
  /** The remote that its branch went to. */
  pushed: string | null;
}

/** A push that fails loses no fix: the branch is still here. */
async function push(project: Project, { branch, security }: Fix, publishSecurity = false): Promise<Pushed> {
  try {
    const { pushed } = security && !publishSecurity
      ? { pushed: null }
      : await pushDream(project, branch!, { publishSecurity });
    if (!pushed) {
      project.warn(`${branch} would publish a security note, so it stays here; --publish-security pushes it.`);
    }
    return { pushed };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    project.warn(`${branch} was not pushed: ${messageOf(error)}`);
    return { pushed: null };
  }
}
