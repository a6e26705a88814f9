import { lazy } from "../lazy.ts";
import type * as Report from "../report/mod.ts";
import { plural } from "../text.ts";
import { operation } from "./core/operation.ts";
import { openOutput } from "./core/output.ts";

export default operation({
  actors: ["person"],
  usage: ["[-o FILE]"],
  about: "The page works offline. It holds every note with its code and receipt, every dream with its report and\n" +
    "patch, and the fixes that are ready to merge.",
  input: { output: { value: "FILE", short: "o", help: "Where to write it; by default, outside the working tree" } },
  examples: ["report -o shadow.html", "report --json"],
  async run(context, { output }) {
    const { isReport, renderReport } = await lazy<typeof Report>("../report/mod.ts", import.meta);
    const project = await context.project();
    const isOwn = output === undefined;
    const path = output ?? `${project.shadow.stateFolder}/report.html`;
    const { file, write } = openOutput(context, path, (text) => isOwn || isReport(text));
    const { html, notes, dreams, securityDreams, exploits } = await renderReport(project, context.counting());
    write(html);
    if (exploits) project.warn(`The page holds the probes of ${exploits}; share it with care.`);
    return {
      value: { file, notes, dreams, securityDreams },
      text: () => `Wrote ${plural(notes, "note")} and ${plural(dreams, "dream")} to ${file}`,
      message: () => `The report is ${file}`,
    };
  },
  editor: { doing: "Writing the report" },
});
