import { SHADOW_FOLDER } from "../../format/paths.ts";
import { init } from "../../upkeep/update/init.ts";
import { command } from "../command.ts";
import { plain, progress } from "../terminal.ts";
import { plural } from "../../text.ts";

export default command({
  usage: ["[options]"],
  about:
    "You need not run this: the first note starts a sparse shadow.\nOn an existing shadow it only adds what is missing.",
  arity: [0, 0],
  options: {
    sparse: { help: "Make a shadow only where there is a note" },
    local: { help: "Keep the shadow out of git" },
  },
  json: true,
  examples: ["init", "init --sparse --local"],
  async run(context, _, { sparse, local }) {
    const project = await context.project();
    const { changes: _changes, ...counts } = await init(project, { sparse, local, onProgress: progress });
    context.report(counts, () => [
      `${plain(project.shadow.root)}/${SHADOW_FOLDER} covers ${
        plural(counts.files, "file")
      } (${counts.created} new), ` +
      `with ${plural(counts.symbols, "symbol")} and ${plural(counts.discoveries, "note")}.`,
      ...counts.sparse ? ["It is sparse: a file gets its shadow with its first note."] : [],
      ...counts.local ? ["It is local: git ignores it."] : [],
      ...counts.discoveries === 0 ? ['Add a note with `shadow-ls record FILE::SYMBOL "What you know."`.'] : [],
    ]);
  },
});
