import { cancelFix } from "../dream/fix/driven.ts";
import { NOTE } from "./core/input.ts";
import { operation } from "./core/operation.ts";

export default operation({
  actors: ["person"],
  input: { id: NOTE.id },
  async run(context, { id }) {
    await cancelFix(await context.project(), id);
    return { value: { id }, text: () => `Dropped the fix of note ${id}, and its worktree.` };
  },
});
