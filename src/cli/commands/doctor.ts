import type { Colour } from "../../ops/core/answer.ts";
import { columns } from "../../text.ts";
import { command } from "../command.ts";
import { type Check, runChecks } from "../doctor.ts";
import { paint, plain } from "../terminal.ts";

const COLOURS: Record<Check["status"], Colour> = { ok: "green", missing: "dim", warning: "yellow", error: "red" };

export default command({
  about: "It exits 1 only where something stops notes from being shown.",
  input: {},
  examples: ["doctor", "doctor --json"],
  async run(context) {
    const checks = await runChecks(context.shadow);
    context.report({ checks }, () =>
      columns(checks.map(({ name, message }) => [name, plain(message)]))
        .map((line, at) => `${paint(COLOURS[checks[at].status], checks[at].status.padEnd(7))}  ${line}`));
    return checks.some(({ status }) => status === "error") ? 1 : 0;
  },
});
