/** The language server under load: a very long file, hovers, and its memory over a long session. */
import { join } from "node:path";
import { SHADOW_FOLDER, shadowPathOf } from "../src/format/paths.ts";
import { gitFields } from "../src/git/run.ts";
import type { Client } from "../test/support/lsp.ts";
import { commitAll, djangoCopy } from "./support/django.ts";
import { atP95, keystrokes, startServer } from "./support/editor.ts";
import { percentile, printRows, type Row } from "./support/measure.ts";

const LONG_FILE = "django/long.py";
const LINES = 10_000;
const OPERATIONS = 10_000;

export async function measure(): Promise<Row[]> {
  using copy = await djangoCopy();
  const { root } = copy;
  const files = (await gitFields(root, ["ls-files", "-z", "django"])).filter((file) =>
    file.endsWith(".py") && Deno.statSync(join(root, file)).size > 0
  );
  await addLongFile(root, files);
  const rows: Row[] = [];
  {
    await using client = await startServer(root);
    await client.open(LONG_FILE);
    const { warnings, others } = await keystrokes(client, LONG_FILE);
    rows.push(
      atP95("Keystroke to the guard's warning, 10,000 lines", warnings),
      atP95("Any keystroke there, to a hover on the new text", others),
      atP95("Hover", await hovers(client, LONG_FILE), 5),
    );
  }
  await using client = await startServer(root);
  return [...rows, await endurance(client, files)];
}

/** Django has no file of 10,000 lines, so its largest are joined, with their notes. */
async function addLongFile(root: string, files: string[]): Promise<void> {
  const read = (file: string) => Deno.readTextFileSync(join(root, file));
  let code = "";
  let notes = "";
  for (const file of files.toSorted((a, b) => Deno.statSync(join(root, b)).size - Deno.statSync(join(root, a)).size)) {
    if (code.split("\n").length >= LINES) break;
    code += read(file);
    notes += read(`${SHADOW_FOLDER}/${shadowPathOf(file)}`).replace(/^# .*/, "").replace(
      /^## Cross-References[^]*/m,
      "",
    );
  }
  Deno.writeTextFileSync(join(root, LONG_FILE), code);
  Deno.writeTextFileSync(join(root, SHADOW_FOLDER, shadowPathOf(LONG_FILE)), `# Shadow: ${LONG_FILE}\n${notes}`);
  await commitAll(root, "Add a long file");
}

async function hovers(client: Client, file: string): Promise<number[]> {
  const diagnostics = await client.diagnostics(file);
  const times: number[] = [];
  for (let count = 0; count < 500; count++) {
    const began = performance.now();
    await client.hover(file, diagnostics[count * 37 % diagnostics.length].range.start);
    times.push(performance.now() - began);
  }
  return times;
}

/** Opens a file, edits it eight times and closes it, over and over. The first half lets the bounded caches fill. */
async function endurance(client: Client, files: string[]): Promise<Row> {
  const samples: number[] = [];
  const top = { line: 0, character: 0 };
  for (let round = 0; round < OPERATIONS / 10; round++) {
    const file = files[round * 7 % files.length];
    await client.open(file);
    for (let edit = 0; edit < 8; edit++) {
      await client.change(file, { start: top, end: top }, `X${edit} = ${round}\n`);
      await client.diagnostics(file);
    }
    await client.close(file);
    if (round % 10 === 0) samples.push(await megabytesOf(client));
  }
  const middle = percentile(samples.slice(40, 60), 0.5);
  const end = percentile(samples.slice(80), 0.5);
  const measured = `${middle.toFixed(0)} MB halfway, ${end.toFixed(0)} MB at the end`;
  return {
    what: "Memory over 10,000 edits, opens and closes",
    measured,
    target: "flat within 10%, and 200 MB",
    met: end <= middle * 1.1 && end < 200,
  };
}

async function megabytesOf(client: Client): Promise<number> {
  const { stdout } = await new Deno.Command("ps", { args: ["-o", "rss=", "-p", `${client.child.pid}`] }).output();
  return Number(new TextDecoder().decode(stdout)) / 1024;
}

if (import.meta.main) printRows(await measure());
