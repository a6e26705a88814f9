import { startedFixes } from "../dream/fix/driven.ts";
import { readyFixes } from "../dream/fix/ready.ts";
import { columns } from "../text.ts";
import { operation } from "./core/operation.ts";

export default operation({
  actors: ["person"],
  input: {},
  async run(context) {
    const project = await context.project();
    const fixes = await readyFixes(project);
    const started = startedFixes(project.shadow);
    const rows = fixes.map(({ id, branch, title }) => [id, branch, title]);
    return {
      value: { fixes, started },
      text: () => [
        fixes.length > 0 ? columns(rows) : "No fix is waiting to be merged.",
        started.length > 0 && `Started, and not finished or cancelled: ${started.join(", ")}`,
      ],
    };
  },
});
