import { lazy } from "../lazy.ts";
import type { Exporter } from "./core/exporter.ts";
import { operation } from "./core/operation.ts";

/** Each is the file `export_KIND.ts` beside this one. */
const KINDS = ["issues", "tasks", "okf"] as const;

export default operation({
  actors: ["person"],
  about: "It writes into the folder, and sends nothing anywhere.\n" +
    "issues: one file for each verified bug, with its reproduction and a stable marker.\n" +
    "okf: the notes as an Open Knowledge Format bundle.\n" +
    "tasks: accepted fixes and chains of dreams, in SWE-bench's JSON Lines fields. A chain's tests are run for it.",
  input: {
    kind: { value: "KIND", argument: true, required: true, choices: KINDS },
    output: { value: "DIR", short: "o", required: true, help: "The folder to write into" },
    publishSecurity: { help: "Take in what has a security note too" },
  },
  examples: ["export issues -o issues", "export tasks -o tasks", "export okf -o knowledge"],
  async run(context, { kind, output, publishSecurity = false }) {
    const exporter = await lazy<{ default: Exporter }>(`./export_${kind}.ts`, import.meta);
    return await exporter.default(context, { folder: output, publishSecurity });
  },
});
