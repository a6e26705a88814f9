import { startFix } from "../dream/fix/driven.ts";
import { quote } from "../text.ts";
import { DREAMER, drivenBy, readRequest } from "./core/campaign.ts";
import { noteToFix } from "./core/fixing.ts";
import { NOTE } from "./core/input.ts";
import { operation } from "./core/operation.ts";

/** Opens one fix, for an agent that is already running. */
export default operation({
  actors: ["person", "agent"],
  input: { id: NOTE.id, alongside: { value: "ID", multiple: true }, testCommand: DREAMER.testCommand },
  async run(context, { id, alongside, testCommand }) {
    const { project } = await readRequest(context, { testCommand });
    const note = await noteToFix(context, project, id);
    const answerBy = context.actor === "agent" ? "tools" : "cli";
    const fix = await startFix(project, note, { ...drivenBy(context), signal: context.signal, alongside, answerBy });
    const variables = Object.entries(fix.env).map(([name, value]) => `  export ${name}=${quote(value)}`);
    return {
      value: fix,
      text: () => [
        `Started a fix of note ${fix.id}.`,
        `Worktree: ${fix.worktree}`,
        variables.length > 0 && ["To run the tests there with your installed packages, first:", variables],
        `\n${fix.prompt.trimEnd()}`,
      ],
    };
  },
  tool: {
    description: "Opens a worktree in which to fix a note, and gives the task. Only when the user asks.",
    input: { id: {} },
    value: ({ value: { task: _, ...rest } }) => rest,
  },
});
