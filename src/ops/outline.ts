import { UserError } from "../errors.ts";
import type { Range } from "../symbols/types.ts";
import { columns } from "../text.ts";
import { ANYONE, operation } from "./core/operation.ts";

export default operation({
  actors: ANYONE,
  input: { files: { value: "FILE", argument: true, multiple: true, required: true } },
  examples: ["outline oven/kiln.py", "outline src/*.ts --json"],
  async run(context, { files }) {
    const symbols: { file: string; name: string; kind: string; range: Range; nameRange: Range }[] = [];
    for (const path of files) {
      const { project, anchor: { file } } = await context.anchor(path);
      const source = project.sources.get(file);
      if (!source) throw new UserError(`${path} is no file; check the path.`);
      for (const { name, kind, range, nameRange } of (await source.outline()).symbols) {
        symbols.push({ file, name, kind, range, nameRange });
      }
    }
    const rows = symbols.map((
      each,
    ) => [`${each.file}::${each.name}`, each.kind, `line ${each.nameRange.start.line + 1}`]);
    return { value: { symbols }, text: () => rows.length > 0 ? columns(rows) : "No symbols." };
  },
});
