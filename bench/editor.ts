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

type Start = (command?: string[]) => Promise<Client>;

function starter(root: string): Start {
  const env = { XDG_CONFIG_HOME: join(root, "../config"), DENO_NO_PACKAGE_JSON: "1" };
  return (command) => Client.start({ root, env }, { command });
}

export async function measure(scale = 1): Promise<Row[]> {
  using copy = await djangoCopy();
  const { root } = copy;
  const start = starter(root);
  const files = (await gitFields(root, ["ls-files", "-z", "django"])).filter((file) =>
    file.endsWith(".py") && Deno.statSync(join(root, file)).size > 0
  );
  await addLongFile(root, files);

  const [ours, empty] = await startUps([start, () => start(EMPTY_SERVER)]);
  const rows: Row[] = [{
    what: "Spawn to first diagnostics",
    measured: `${ours.toFixed(0)} ms, ${(ours / empty).toFixed(2)} times an empty server`,
    target: "1.5 times",
    met: ours <= 1.5 * empty,
  }];
  {
    await using client = await start();
    for (const file of [LARGE_FILE, LONG_FILE]) {
      const count = ({ length }: unknown[]) => length.toLocaleString("en");
      const diagnostics = await client.open(file);
      const size = `${count(client.text(file).split("\n"))} lines, ${count(diagnostics)} diagnostics`;
      const { warnings, others } = await keystrokes(client, file);
      rows.push(
        atP95(`Keystroke to the guard's warning (${size})`, warnings, file === LARGE_FILE ? 20 : undefined),
        atP95("Any keystroke there, to a hover on the new text", others),
      );
    }
    rows.push(await floorOfPush(client, start), atP95("Hover", await hovers(client, LONG_FILE), 5));
    const peak = await megabytesOf(client);
    rows.push({
      what: "Server memory, after that",
      measured: `${peak.toFixed(0)} MB`,
      target: "200 MB",
      met: peak < 200,
    });
  }
  {
    await using client = await start();
    rows.push(await endurance(client, files));
  }
  return scale > 1 ? [...rows, ...await growth(root, scale)] : rows;
}

/** The same file in a repository of `scale` times the size. The two take turns. */
async function growth(root: string, scale: number): Promise<Row[]> {
  using large = await djangoCopy({ scale });
  const starts = [starter(root), starter(large.root)];
  const startTimes = await startUps(starts);
  const typing: number[][] = [[], []];
  const hovering: number[][] = [[], []];
  for (const at of [0, 1, 0, 1, 0, 1]) {
    await using client = await starts[at]();
    await client.open(LARGE_FILE);
    typing[at].push(...(await keystrokes(client, LARGE_FILE)).warnings);
    hovering[at].push(...await hovers(client, LARGE_FILE));
  }
  const p95 = (times: number[]) => percentile(times, 0.95);
  return Object.entries({
    "Spawn to first diagnostics": startTimes,
    "Keystroke at p95 in the shorter file": typing.map(p95),
    "Hover at p95 in it": hovering.map(p95),
  }).map(([what, [before, after]]) => ({
    what: `${what}, at ${scale} times the size`,
    measured: `${after.toFixed(1)} ms, ${(after / before).toFixed(2)} times`,
    target: "1.2 times",
    met: after <= 1.2 * before,
  }));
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

/** The median for each server. They take turns, so that a busy machine slows all alike. The first round fills caches. */
async function startUps(starts: Start[]): Promise<number[]> {
  const times: number[][] = starts.map(() => []);
  for (let round = 0; round < 12; round++) {
    for (const [at, start] of starts.entries()) {
      const began = performance.now();
      await using client = await start();
      const diagnostics = await client.open(LARGE_FILE);
      if (round > 0) times[at].push(performance.now() - began);
      else if (diagnostics.length > 1) await client.hover(LARGE_FILE, "QuerySet:");
    }
  }
  return times.map((each) => percentile(each, 0.5));
}

/**
 * Types a statement into ten functions that have a bug note, and leaves it there. Its first letter brings the guard's
 * warning, and is typed and undone ten times. Most other keys push nothing at once, so a hover shows when each is done.
 */
async function keystrokes(client: Client, file: string): Promise<{ warnings: number[]; others: number[] }> {
  const diagnostics = await client.diagnostics(file);
  const warnings: number[] = [];
  const others: number[] = [];
  const lines = client.text(file).split("\n");
  const guarded = diagnostics.filter(({ code }) => code === "bug").map(({ range }) => range.start.line);
  const places = [...new Set(guarded)].filter((line) => /^ {4}def .*:$/.test(lines[line]));
  await settle(client, file);
  for (const line of places.filter((_, at) => at % Math.floor(places.length / 10) === 0).slice(0, 10).reverse()) {
    const end = { line, character: lines[line].length };
    const column = (offset: number) => ({ line: line + 1, character: 8 + offset });
    const type = (offset: number) =>
      client.change(file, { start: column(offset), end: column(offset) }, STATEMENT[offset]);
    await client.change(file, { start: end, end }, "\n        ");
    await client.diagnostics(file);
    for (let count = 0; count < 10; count++) {
      const began = performance.now();
      await type(0);
      await client.diagnostics(
        file,
        (all) => all.some(({ code, range }) => code === "edit-guard" && range.start.line === line + 1),
      );
      warnings.push(performance.now() - began);
      await client.change(file, { start: column(0), end: column(1) }, "");
      await client.diagnostics(file);
    }
    for (let offset = 0; offset < STATEMENT.length; offset++) {
      const began = performance.now();
      await type(offset);
      await client.hover(file, { line: 1, character: 0 });
      others.push(performance.now() - began);
    }
  }
  return { warnings, others };
}

/** LSP has no way to push part of a file's diagnostics, so this much of a warning's time is the protocol's. */
async function floorOfPush(ours: Client, start: Start): Promise<Row> {
  const diagnostics = await ours.diagnostics(LONG_FILE);
  const top = { line: 0, character: 0 };
  const times: number[] = [];
  await using client = await start(EMPTY_SERVER);
  await client.open(LONG_FILE);
  await client.request("repeat", { diagnostics });
  for (let count = 0; count < 200; count++) {
    const began = performance.now();
    await client.change(LONG_FILE, { start: top, end: top }, " ");
    await client.diagnostics(LONG_FILE);
    times.push(performance.now() - began);
  }
  return atP95("An empty server that pushes those same diagnostics", times);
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

function atP95(what: string, times: number[], most?: number): Row {
  const p95 = percentile(times, 0.95);
  const measured = `${p95.toFixed(1)} ms at p95, median ${percentile(times, 0.5).toFixed(1)}`;
  return { what, measured, ...most && { target: `${most} ms`, met: p95 < most } };
}

if (import.meta.main) printRows(await measure(Number(Deno.args[0] ?? 1)));
