import type { Colour } from "../../ops/core/answer.ts";
import { columns } from "../../text.ts";
import { command } from "../command.ts";
import { type Check, runChecks, runDreamChecks } from "../doctor.ts";
import { paint, plain } from "../terminal.ts";

const COLOURS: Record<Check["status"], Colour> = { ok: "green", missing: "dim", warning: "yellow", error: "red" };

export default command({
  usage: ["[--dream]"],
  about: "It exits 1 only where something stops notes from being shown or, with --dream, stops a dream.\n" +
    "Where the tests fail, --dream tries them in your checkout too, and with your variables and home folder.",
  input: { dream: { help: "Try the tests in a dream's worktree, and say what is in the way" } },
  examples: ["doctor", "doctor --json", "doctor --dream"],
  async run(context, { dream }) {
    const checks = dream ? await runDreamChecks(context.shadow, context.signal) : await runChecks(context.shadow);
    context.report({ checks }, () =>
      columns(checks.map(({ name, message }) => [name, plain(message)]))
        .map((line, at) => `${paint(COLOURS[checks[at].status], checks[at].status.padEnd(7))}  ${line}`));
    return checks.some(({ status }) => status === "error") ? 1 : 0;
  },
});
