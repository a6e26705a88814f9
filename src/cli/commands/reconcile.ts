import { reconcile } from "../../dream/reconcile/mod.ts";
import { summarize } from "../../dream/reconcile/summary.ts";
import { command } from "../command.ts";
import { plain } from "../terminal.ts";

export default command({
  usage: ["[DREAM...] [options]"],
  about: "It reads local and remote-tracking branches, fetches nothing, and writes only under .shadow/.\n" +
    "A DREAM is an id or a branch name. With none, all of the namespace's dreams are taken.",
  arity: [0, Infinity],
  options: {
    "namespace": { value: "NAME", help: "Look at dream/NAME/ instead of this project's own" },
    "commit": { help: "Commit .shadow/, and nothing else, to this branch" },
    "push": { help: "Commit, and push this branch" },
    "publish-security": { help: "Also commit and push dreams that have a security note" },
    "dry-run": { help: "Say what would be merged, and write nothing" },
  },
  json: true,
  examples: ["reconcile", "reconcile --namespace kiln --commit"],
  async run(context, names, { namespace, commit, push, "publish-security": publishSecurity, "dry-run": dryRun }) {
    const branches = names.length > 0 ? names : undefined;
    const result = await reconcile(await context.project(), {
      branches,
      namespace,
      commit,
      push,
      publishSecurity,
      dryRun,
    });
    context.report(result, () => plain(summarize(result, { dryRun, push })));
  },
});
