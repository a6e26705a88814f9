/** The language server on Django with 35,000 notes, driven over stdio. Times are taken at the editor's end. */
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { SHADOW_FOLDER, shadowPathOf } from "../src/format/paths.ts";
import { gitFields } from "../src/git/run.ts";
import { Client } from "../test/support/lsp.ts";
import { commitAll, djangoCopy, LARGE_FILE } from "./support/django.ts";
import { LAUNCHER, percentile, printRows, type Row } from "./support/measure.ts";

const LONG_FILE = "django/long.py";
const LINES = 10_000;
const OPERATIONS = 10_000;
/** Typed a key at a time, so that most versions have a syntax error, as they do in real use. */
const STATEMENT = 'total = min(limit, len(rows["a"])) + 1';

const pathOf = (file: string): string => fileURLToPath(new URL(file, import.meta.url));
/** With the launcher's V8 flags, or else each server would void the code cache of the library that they share. */
const EMPTY_SERVER = [
  Deno.execPath(),
  "run",
  "-A",
  "-q",
  ...Deno.readTextFileSync(LAUNCHER).match(/--v8-flags=\S+/) ?? [],
  "--config",
  pathOf("../deno.json"),
  pathOf("editor_empty_server.ts"),
];

export async function measure(scale = 1): Promise<Row[]> {
  using copy = await djangoCopy({ scale });
  const { root } = copy, env = { XDG_CONFIG_HOME: join(root, "../config"), DENO_NO_PACKAGE_JSON: "1" };
  const start = (command?: string[]) => Client.start({ root, env }, { command });
  const files = (await gitFields(root, ["ls-files", "-z", "django"])).filter((file) =>
    file.endsWith(".py") && Deno.statSync(join(root, file)).size > 0
  );
  await addLongFile(root, files);

  const rows = [await startUp(start)];
  {
    await using client = await start();
    rows.push(await keystrokes(client, LARGE_FILE), await keystrokes(client, LONG_FILE));
    rows.push(await floorOfPush(client, start), await hovers(client));
    const peak = await megabytesOf(client);
    rows.push({
      what: "Server memory, after that",
      measured: `${peak.toFixed(0)} MB`,
      target: "200 MB",
      met: peak < 200,
    });
  }
  await using client = await start();
  return [...rows, await endurance(client, files)];
}

/** Django has no file of 10,000 lines, so its largest are joined, with their notes. */
async function addLongFile(root: string, files: string[]): Promise<void> {
  const read = (file: string) => Deno.readTextFileSync(join(root, file));
  let code = "", notes = "";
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

/** The two servers take turns, so that a busy machine slows both alike. The first round fills the caches. */
async function startUp(start: (command?: string[]) => Promise<Client>): Promise<Row> {
  const ours: number[] = [], empty: number[] = [];
  for (let round = 0; round < 12; round++) {
    for (const [times, command] of [[ours, undefined], [empty, EMPTY_SERVER]] as const) {
      const began = performance.now();
      await using client = await start(command);
      await client.open(LARGE_FILE);
      if (round > 0) times.push(performance.now() - began);
      else if (!command) await client.hover(LARGE_FILE, "QuerySet:");
    }
  }
  const time = percentile(ours, 0.5), ratio = time / percentile(empty, 0.5);
  const measured = `${time.toFixed(0)} ms, ${ratio.toFixed(2)} times an empty server`;
  return { what: "Spawn to first diagnostics", measured, target: "2 times", met: ratio <= 2 };
}

/** Types a statement into ten functions that have a bug note, and leaves it there. */
async function keystrokes(client: Client, file: string): Promise<Row> {
  const diagnostics = await client.open(file), times: number[] = [];
  const lines = client.text(file).split("\n");
  const guarded = diagnostics.filter(({ code }) => code === "bug").map(({ range }) => range.start.line);
  const places = [...new Set(guarded)].filter((line) => /^ {4}def .*:$/.test(lines[line]));
  await settle(client, file);
  for (const line of places.filter((_, at) => at % Math.floor(places.length / 10) === 0).slice(0, 10).reverse()) {
    let at = { line, character: lines[line].length };
    for (const key of ["\n        ", ...STATEMENT]) {
      const began = performance.now();
      await client.change(file, { start: at, end: at }, key);
      await client.diagnostics(file);
      times.push(performance.now() - began);
      at = key.length > 1 ? { line: line + 1, character: 8 } : { ...at, character: at.character + 1 };
    }
  }
  const size = `${lines.length.toLocaleString("en")} lines, ${diagnostics.length.toLocaleString("en")} diagnostics`;
  return atP95(`Keystroke to diagnostics (${size})`, times, 20);
}

/** LSP has no way to push part of a file's diagnostics, so this much of a keystroke's time is the protocol's. */
async function floorOfPush(ours: Client, start: (command?: string[]) => Promise<Client>): Promise<Row> {
  const diagnostics = await ours.diagnostics(LONG_FILE), top = { line: 0, character: 0 }, times: number[] = [];
  await using client = await start(EMPTY_SERVER);
  await client.open(LONG_FILE);
  await client.request("repeat", { diagnostics });
  for (let count = 0; count < 200; count++) {
    const began = performance.now();
    await client.change(LONG_FILE, { start: top, end: top }, " ");
    await client.diagnostics(LONG_FILE);
    times.push(performance.now() - began);
  }
  return { ...atP95("An empty server that pushes those same diagnostics", times, Infinity), target: "a floor" };
}

async function hovers(client: Client): Promise<Row> {
  const diagnostics = await client.diagnostics(LONG_FILE), times: number[] = [];
  for (let count = 0; count < 500; count++) {
    const began = performance.now();
    await client.hover(LONG_FILE, diagnostics[count * 37 % diagnostics.length].range.start);
    times.push(performance.now() - began);
  }
  return atP95("Hover", times, 5);
}

/** Opens a file, edits it eight times and closes it, over and over. The first half lets the bounded caches fill. */
async function endurance(client: Client, files: string[]): Promise<Row> {
  const samples: number[] = [], top = { line: 0, character: 0 };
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
  const middle = percentile(samples.slice(40, 60), 0.5), end = percentile(samples.slice(80), 0.5);
  const measured = `${middle.toFixed(0)} MB halfway, ${end.toFixed(0)} MB at the end`;
  return {
    what: "Memory over 10,000 edits, opens and closes",
    measured,
    target: "flat within 10%, and 200 MB",
    met: end <= middle * 1.1 && end < 200,
  };
}

/** Lets the work that follows the first diagnostics end, as it does while a person reads. */
async function settle(client: Client, file: string): Promise<void> {
  const last = client.published.get(client.uri(file));
  await client.hover(file, "import");
  await new Promise((resolve) => setTimeout(resolve, 2000));
  if (last !== client.published.get(client.uri(file))) await settle(client, file);
}

async function megabytesOf(client: Client): Promise<number> {
  const { stdout } = await new Deno.Command("ps", { args: ["-o", "rss=", "-p", `${client.child.pid}`] }).output();
  return Number(new TextDecoder().decode(stdout)) / 1024;
}

function atP95(what: string, times: number[], most: number): Row {
  const p95 = percentile(times, 0.95);
  const measured = `${p95.toFixed(1)} ms at p95, median ${percentile(times, 0.5).toFixed(1)}`;
  return { what, measured, target: `${most} ms`, met: p95 < most };
}

if (import.meta.main) printRows(await measure(Number(Deno.args[0] ?? 1)));
