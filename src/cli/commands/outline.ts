import { UserError } from "../../errors.ts";
import type { Range } from "../../symbols/types.ts";
import { command } from "../command.ts";
import { columns, plain } from "../terminal.ts";

export default command({
  usage: ["FILE..."],
  arity: [1, Infinity],
  options: {},
  json: true,
  examples: ["outline oven/kiln.py", "outline src/*.ts --json"],
  async run(context, paths) {
    const symbols: { file: string; name: string; kind: string; range: Range; nameRange: Range }[] = [];
    for (const path of paths) {
      const { project, anchor: { file } } = await context.anchor(path);
      const source = project.sources.get(file);
      if (!source) throw new UserError(`${path} is no file; check the path.`);
      for (const { name, kind, range, nameRange } of (await source.outline()).symbols) {
        symbols.push({ file, name, kind, range, nameRange });
      }
    }
    context.report({ symbols }, () => {
      const rows = symbols.map((
        { file, name, kind, nameRange },
      ) => [plain(`${file}::${name}`), kind, `line ${nameRange.start.line + 1}`]);
      return rows.length > 0 ? columns(rows) : "No symbols.";
    });
  },
});
