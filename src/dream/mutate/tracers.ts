/** Rewrites a file so that each traced block, when it runs, logs its number and the test that is running. */
import { withTree } from "../../symbols/mod.ts";
import { edited, TRACE_MARK } from "../../symbols/splice.ts";
import { dialectOf } from "./dialects.ts";
import { tracedBlocks } from "./mutants.ts";
import { functionsAmong } from "./source.ts";

/** Stands for the file itself among the offsets of its blocks. It "runs" when the file is loaded. */
const LOADED = -1;

/** The traced text, and the offsets of its blocks by their numbers. Null for a file with no function. */
export async function traced(file: string, source: string, number: number, logPath: string) {
  const dialect = await dialectOf(file);
  return await withTree(file, source, (root, definitions): { text: string; offsets: number[] } | null => {
    const blocks = functionsAmong(definitions, source, dialect).flatMap(({ body }) => tracedBlocks(body!));
    if (blocks.length === 0) return null;
    const trace = { log: JSON.stringify(logPath), file: number, blocks: blocks.length };
    const calls = blocks.flatMap((block, i) => dialect.enter(block, dialect.trace(i + 1, trace), source));
    return {
      text: edited(source, [...calls, ...dialect.support?.(root, source, trace) ?? []]),
      offsets: [LOADED, ...blocks.map(({ startIndex }) => startIndex)],
    };
  });
}

/** What a log says, and the rest of it, which is the tests' own output. */
export function readLog(log: string): { hits: { file: number; block: number; test: string }[]; output: string } {
  const line = new RegExp(`${TRACE_MARK} (\\d+) (\\d+) (.*)\\n+`, "g");
  const hits = [...log.matchAll(line)].map(([, file, block, test]) => ({ file: +file, block: +block, test }));
  return { hits, output: log.replace(line, "") };
}
