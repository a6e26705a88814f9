import { renameFiles } from "../upkeep/update/move.ts";
import { operation } from "./core/operation.ts";

/** Files or folders have been renamed, each of `from` to the same of `to`, and their shadows follow. Paths are absolute. */
export default operation({
  actors: ["person"],
  input: {
    from: { value: "PATH", multiple: true, required: true },
    to: { value: "PATH", multiple: true, required: true },
  },
  async run(context, input) {
    const project = await context.project();
    const inside = input.from.flatMap((path, index) => {
      const from = project.shadow.relative(path);
      const to = project.shadow.relative(input.to[index]);
      return from !== null && to !== null ? [{ from, to }] : [];
    });
    return { value: { changes: await renameFiles(project, inside) }, text: () => [] };
  },
});
