import { plural } from "../text.ts";
import { init } from "../upkeep/update/init.ts";
import { operation } from "./core/operation.ts";

export default operation({
  actors: ["person"],
  about: "You need not run this: the first note starts a sparse shadow.\n" +
    "On an existing shadow it only adds what is missing.",
  input: {
    sparse: { help: "Make a shadow only where there is a note" },
    local: { help: "Keep the shadow out of git" },
  },
  examples: ["init", "init --sparse --local"],
  async run(context, options) {
    const project = await context.project();
    const { changes: _, ...counts } = await init(project, { ...options, onProgress: context.progress });
    const files = plural(counts.files, "file");
    const notes = plural(counts.discoveries, "note");
    return {
      value: counts,
      text: () => [
        `${project.shadow.folder} covers ${files} (${counts.created} new), ` +
        `with ${plural(counts.symbols, "symbol")} and ${notes}.`,
        counts.sparse && "It is sparse: a file gets its shadow with its first note.",
        counts.local && "It is local: git ignores it.",
        counts.discoveries === 0 && 'Add a note with `shadow-ls record FILE::SYMBOL "What you know."`.',
      ],
      message: () => `The shadow covers ${files}, with ${notes}.`,
    };
  },
  editor: { input: ["sparse", "local"], doing: "Starting the shadow" },
});
