import { reconcile } from "../dream/reconcile/mod.ts";
import { summarize } from "../dream/reconcile/summary.ts";
import { operation } from "./core/operation.ts";

export default operation({
  actors: ["person"],
  about: "It reads local and remote-tracking branches, fetches nothing, and writes only under .shadow/.\n" +
    "A DREAM is an id or a branch name. With none, all of the namespace's dreams are taken.",
  input: {
    branches: { value: "DREAM", argument: true, multiple: true },
    namespace: { value: "NAME", help: "Look at dream/NAME/ instead of this project's own" },
    commit: { help: "Commit .shadow/, and nothing else, to this branch" },
    push: { help: "Commit, and push this branch" },
    publishSecurity: { help: "Also commit and push dreams that have a security note" },
    dryRun: { help: "Say what would be merged, and write nothing" },
  },
  examples: ["reconcile", "reconcile --namespace kiln --commit"],
  async run(context, options) {
    const value = await reconcile(await context.project(), options);
    return { value, text: () => summarize(value, options) };
  },
  editor: { doing: "Reconciling" },
});
