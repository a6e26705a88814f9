import { UserError } from "../../errors.ts";
import { loadOperation } from "../../ops/core/table.ts";
import finish from "../../ops/finish_fix.ts";
import fix from "../../ops/fix.ts";
import { flagsOf } from "../arguments.ts";
import { command } from "../command.ts";

/** The word after `fix`, and the operation that it is. No id is one of these words. */
const FORMS: Record<string, string> = {
  list: "fix_list",
  apply: "fix_apply",
  start: "start_fix",
  finish: "finish_fix",
  cancel: "fix_cancel",
};

const INPUT = {
  ...fix.input,
  alongside: { value: "ID", multiple: true, help: "start: another note that the same change may fix" },
  title: { ...finish.input.title, required: false },
  report: finish.input.report,
} as const;

export default command({
  usage: [
    "ID... [options]         have an agent fix these notes",
    "--label bug [options]   have it fix each note with that label",
    "list                    list the fixes that wait to be merged",
    "apply ID                put a fix into your files, uncommitted",
    "start ID                open one fix, for an agent that is already running",
    "finish ID --title TEXT  judge that fix",
    "cancel ID               drop that fix",
  ],
  about:
    "A fix is accepted only if the note's probe no longer holds, a new test fails without it, and all else still\n" +
    "passes. It is one commit on a branch of its own; your checkout is left alone. Exits 1 if none was accepted.",
  words: Object.keys(FORMS),
  input: INPUT,
  examples: ["fix k3x9qa7t2m4c --agent claude", "fix --label bug --agent claude --max-tokens 2000000"],
  async run(context, { ids = [], ...flags }) {
    const [word, id, ...more] = ids;
    const name = Object.hasOwn(FORMS, word) ? `fix ${word}` : "fix";
    const form = await loadOperation(name === "fix" ? name : FORMS[word]);
    const misuse = (problem: string) => new UserError(`${name} ${problem}; see \`shadow-ls fix --help\`.`);
    const stray = flagsOf({ input: INPUT }).find(({ key }) => key in flags && !(key in form.input));
    if (stray) throw misuse(`does not expect --${stray.flag}`);
    if (name === "fix") return await form.run(context, { ids, ...flags });
    const takesId = "id" in form.input;
    if (more.length > 0 || takesId === (id === undefined)) throw misuse(takesId ? "takes one ID" : "takes no ID");
    return await form.run(context, { id, ...flags });
  },
});
