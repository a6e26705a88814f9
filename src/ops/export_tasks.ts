import { basename, join } from "node:path";
import { chainTasks } from "../dream/fix/chain_tasks.ts";
import { fixTasks } from "../dream/fix/tasks.ts";
import { pushRemote } from "../git/refs.ts";
import { remoteUrl } from "../git/remote.ts";
import type { Shadow } from "../store/shadow.ts";
import { plural } from "../text.ts";
import type { Exporter } from "./core/exporter.ts";
import { openOutput } from "./core/output.ts";

const exportTasks: Exporter = async (context, { folder, publishSecurity }) => {
  const output = openOutput(
    context,
    join(folder, "tasks.jsonl"),
    (head) => head.startsWith('{"generator":"shadow-ls"'),
  );
  const project = await context.project();
  const options = { publishSecurity, signal: context.signal, onProgress: context.counting("Running tests") };
  const candidates = [...await fixTasks(project, publishSecurity), ...await chainTasks(project, options)];
  const repo = await nameOf(project.shadow);
  const tasks = candidates.flatMap(({ name, task }) =>
    typeof task === "string"
      ? []
      : { generator: "shadow-ls", repo, instance_id: `${repo.replace("/", "__")}-${name}`, ...task }
  );
  const skipped = candidates.flatMap(({ name, task }) => typeof task === "string" ? { name, reason: task } : []);
  output.write(tasks.map((task) => `${JSON.stringify(task)}\n`).join(""));
  return {
    value: { file: output.file, tasks: tasks.length, skipped: skipped.length, leftOut: skipped },
    text: () => `Wrote ${plural(tasks.length, "task")} to ${output.file}.`,
    remarks: [...Map.groupBy(skipped, ({ reason }) => reason)].map(([reason, [first, ...more]]) =>
      `Left out ${first.name}${more.length > 0 ? ` and ${more.length} more` : ""}: ${reason}`
    ),
  };
};

export default exportTasks;

/** `owner/name` where a remote on some host has one, and else the checkout's folder. */
async function nameOf({ root, git }: Shadow): Promise<string> {
  const remote = git && await pushRemote(root, "HEAD");
  const url = remote ? await remoteUrl(root, remote) : "";
  return /^[^/.].*[:/]([\w.-]+\/[\w.-]+?)(?:\.git)?\/?$/.exec(url)?.[1] ?? basename(git?.top ?? root);
}
