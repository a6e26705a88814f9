import { applyFix, readyFixOf } from "../dream/fix/apply.ts";
import { toDiscovery } from "../notes/describe.ts";
import { NOTE } from "./core/input.ts";
import { operation } from "./core/operation.ts";

/** Puts a ready fix into the user's files, uncommitted. */
export default operation({
  actors: ["person"],
  input: NOTE,
  async run(context, input) {
    const { project, note } = await context.note(input);
    const fix = await readyFixOf(project, note);
    const discovery = toDiscovery(await applyFix(project, note, fix));
    return { value: { ...fix, discovery }, text: () => `Applied, and not committed: ${fix.title}` };
  },
});
