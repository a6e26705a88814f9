import { UserError } from "../../errors.ts";
import { lazy } from "../../lazy.ts";
import type * as Report from "../../report/mod.ts";
import { command } from "../command.ts";
import { plain, progress, warn } from "../terminal.ts";
import { plural } from "../../text.ts";

export default command({
  usage: ["[-o FILE]"],
  about: "The page works offline, and holds every note with its receipt, and every dream with its report and patch.",
  arity: [0, 0],
  options: {
    output: { value: "FILE", short: "o", help: "Where to write it; by default, outside the working tree" },
  },
  json: true,
  examples: ["report -o shadow.html", "report --json"],
  async run(context, _args, { output }) {
    if (output === "" || output === "-") {
      throw new UserError("The page goes to a file; name one, as in `-o shadow.html`.");
    }
    const { writeReport } = await lazy<typeof Report>("../../report/mod.ts", import.meta);
    const written = await writeReport(await context.project(), output, progress.bind(null, "Reading code"));
    const { file, notes, dreams, securityDreams } = written;
    context.report(written, () => `Wrote ${plural(notes, "note")} and ${plural(dreams, "dream")} to ${plain(file)}`);
    if (securityDreams > 0) {
      warn(`The page holds the probes of ${plural(securityDreams, "dream")} with security notes; share it with care.`);
    }
  },
});
