import { dreamersToOffer } from "../agents/installed.ts";
import { AGENT_PROGRAMS } from "../agents/mod.ts";
import { inputSchemaOf } from "../dream/agents/prompt.ts";
import { AGENT_NAMES } from "../dream/agents/programs.ts";
import { traitsOf } from "../dream/dreamers/traits.ts";
import { Errands } from "../dream/errand.ts";
import { answerSchema, promptFor } from "../dream/learn/answer.ts";
import { nameWithin, readDocument, usualFiles } from "../dream/learn/documents.ts";
import { Learner } from "../dream/learn/mod.ts";
import { Reading } from "../dream/learn/reading.ts";
import { sentencesRead } from "../dream/learn/store.ts";
import { messageOf, UserError } from "../errors.ts";
import { realPathOf } from "../files.ts";
import type { Project } from "../notes/project.ts";
import { plural } from "../text.ts";
import type { Answer } from "./core/answer.ts";
import { BUDGET, DREAMER, drivenBy, readRequest } from "./core/campaign.ts";
import { operation } from "./core/operation.ts";

export default operation({
  actors: ["person", "agent"],
  about: "A FILE is a transcript, a post-mortem or a design document; with none, AGENTS.md, CLAUDE.md and the like.\n" +
    "Each note keeps a quotation from it, and is uncertain unless a probe holds. Text is read only once.",
  input: {
    files: { value: "FILE", argument: true, multiple: true },
    agent: { value: "NAME", help: `Who reads: ${AGENT_NAMES.join(", ")}` },
    agentCommand: DREAMER.agentCommand,
    time: BUDGET.time,
    dreamTime: { value: "TIME", help: "The limit for each 100,000 characters (10m)" },
    maxTokens: BUDGET.maxTokens,
    dryRun: { help: "Ask the agent and show its notes, but store nothing" },
    again: { help: "Read what earlier runs have read too" },
    prompt: { help: "For an agent that is already running: print what to do" },
    result: { value: "JSON", stdin: true, help: "Take that agent's result; - reads it from stdin" },
  },
  examples: ["learn --agent claude", "learn docs/outage.md session.jsonl --dry-run"],
  async run(context, { files = [], dryRun, again, prompt, result, ...settings }): Promise<Answer> {
    const { project } = await readRequest(context, settings);
    const isTool = context.actor === "agent";
    const paths = files.length > 0 ? files.map((file) => realPathOf(file, context.cwd)) : usualFiles(project);
    // A tool passes none of the agent's own permission checks.
    const outside = isTool && paths.find((path) => nameWithin(project.shadow.root, path) === null);
    if (outside) {
      throw new UserError(`${outside} is outside this project; run \`shadow-ls learn FILE --prompt\` for it.`);
    }
    const documents = await Promise.all([...new Set(paths)].map((path) => readDocument(project, path)));
    const reading = new Reading(documents, again ? new Set() : sentencesRead(project));
    const batches = reading.batches();
    const learner = new Learner(project, reading, { dryRun, signal: context.signal, ...drivenBy(context) });
    let left = 0;
    if (batches.length > 0 && result !== undefined) {
      await learner.take(batches[0], parseResult(result));
      left = batches.length - 1;
    } else if (batches.length > 0 && (prompt || isTool)) {
      const how = isTool
        ? "Call `learn` again with the same files and `result`"
        : "Pipe to `shadow-ls learn FILE... --result -`";
      const schema = JSON.stringify(inputSchemaOf(answerSchema));
      const task = `${await promptFor(batches[0])}\n\n## How to answer\n\n${how} one JSON object of this schema. ` +
        `A probe's files go in the checkout; remove them afterwards.\n\n${schema}`;
      return { value: { discoveries: [], total: 0, prompt: task }, text: () => task };
    } else if (batches.length > 0) {
      const errands = chosenAgent(project, context.signal);
      for (const [index, batch] of batches.entries()) {
        context.progress("Reading", index, batches.length);
        try {
          await learner.ask(errands, batch);
        } catch (error) {
          project.warn(messageOf(error));
          return { ...answerOf(learner, batches.length - index, dryRun), failed: true };
        }
      }
    }
    const answer = answerOf(learner, left, dryRun);
    return batches.length > 0 ? answer : { ...answer, text: () => "Nothing new to read; --again reads it once more." };
  },
  tool: {
    description: "Draws notes from prose. Call it for the task, then again with the result. Only when the user asks.",
    input: { files: { help: "AGENTS.md and the like by default" }, result: { help: "JSON, as the task says" } },
  },
});

function chosenAgent(project: Project, signal?: AbortSignal): Errands {
  if (traitsOf(project.settings.dream.agent).usesModel) return new Errands(project, "learn from prose", signal);
  const installed = dreamersToOffer();
  const choice = installed.length > 0
    ? `Installed: ${installed.join(", ")}`
    : `None is installed of ${Object.keys(AGENT_PROGRAMS).join(", ")}`;
  throw new UserError(
    `No agent is chosen, and learn needs one. ${choice}. Pick one with --agent or \`shadow-ls setup\`.`,
  );
}

function parseResult(result: string): unknown {
  try {
    return JSON.parse(result);
  } catch (error) {
    throw new UserError(`The result is not JSON (${messageOf(error)}); give the JSON itself, or - with it on stdin.`);
  }
}

/** `left` counts the batches that are still unread. */
function answerOf({ discoveries, dropped }: Learner, left: number, dryRun = false): Answer {
  const total = discoveries.length;
  return {
    value: { discoveries, total, dropped, left },
    text: ({ paint }) => [
      discoveries.map(({ id, anchor, alsoInvolves, text, status, quotation }) => [
        paint("bold", anchor ?? alsoInvolves.join(", ")),
        `  ${text}`,
        paint("dim", `    ${dryRun ? "" : `${id}  `}${status}; from ${quotation?.document}: "${quotation?.text}"`),
      ]),
      `${dryRun ? "Would learn" : "Learned"} ${plural(total, "note")}${
        dropped.length ? `; ${dropped.length} dropped` : ""
      }.`,
      left > 0 && "Some of the text is still unread; another run goes on with it.",
    ],
  };
}
