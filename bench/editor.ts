/** The language server on Django with 35,000 notes: its start, and typing. */
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { ESBUILD_FLAGS, esbuildProgram } from "../bin/bundle.ts";
import { djangoCopy, LARGE_FILE } from "./support/django.ts";
import { atP95, keystrokes, startServer, timeStart } from "./support/editor.ts";
import { inTurns, printRows, type Row } from "./support/measure.ts";

/** The command of a server that is made of the library's entry for Node alone. It is bundled, as our packages are. */
function emptyServerIn(folder: string): string[] {
  const file = join(folder, "empty.mjs");
  const source = fileURLToPath(new URL("editor_empty_server.ts", import.meta.url));
  execFileSync(esbuildProgram(), [source, ...ESBUILD_FLAGS, `--outfile=${file}`]);
  return [Deno.execPath(), ..."run -A -q --no-config --no-npm --no-remote".split(" "), file];
}

export async function measure(): Promise<Row[]> {
  using copy = await djangoCopy();
  const emptyServer = emptyServerIn(join(copy.root, ".."));
  const [ours, empty] = await inTurns(11, [() => timeStart(copy.root), () => timeStart(copy.root, emptyServer)]);

  await using client = await startServer(copy.root);
  await client.open(LARGE_FILE);
  const { warnings } = await keystrokes(client, LARGE_FILE);
  return [{
    what: "Spawn to first diagnostics",
    measured: `${ours.toFixed(0)} ms, ${(ours / empty).toFixed(2)} times an empty server`,
    target: "1.5 times",
    met: ours <= 1.5 * empty,
  }, atP95("Keystroke to the guard's warning, 2,000 lines", warnings, 20)];
}

if (import.meta.main) printRows(await measure());
