import { Shadow } from "../../store/shadow.ts";
import { command } from "../command.ts";
import { type Check, runChecks } from "../doctor.ts";
import { type Colour, columns, paint, plain } from "../terminal.ts";

const COLOURS: Record<Check["status"], Colour> = { ok: "green", missing: "dim", warning: "yellow", error: "red" };

export default command({
  usage: [""],
  about: "It exits 1 only where something stops notes from being shown.",
  arity: [0, 0],
  options: {},
  json: true,
  examples: ["doctor", "doctor --json"],
  async run(context) {
    const checks = await runChecks(Shadow.around(".", "."));
    context.report({ checks }, () =>
      columns(checks.map(({ name, message }) => [name, plain(message)]))
        .map((line, at) => `${paint(COLOURS[checks[at].status], checks[at].status.padEnd(7))}  ${line}`));
    return checks.some(({ status }) => status === "error") ? 1 : 0;
  },
});
