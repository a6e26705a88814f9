/** Drives the language server over stdio. Times are taken at the editor's end. */
import { join } from "node:path";
import { Client } from "../../test/support/lsp.ts";
import { LARGE_FILE } from "./django.ts";
import { LAUNCHER, percentile, type Row } from "./measure.ts";

/** Typed a key at a time, so that most versions have a syntax error, as they do in real use. */
const STATEMENT = 'total = min(limit, len(rows["a"])) + 1';

export function startServer(root: string, command = [LAUNCHER, "serve"]): Promise<Client> {
  const env = { XDG_CONFIG_HOME: join(root, "../config"), DENO_NO_PACKAGE_JSON: "1" };
  return Client.start({ root, env }, { command });
}

/** From the spawn to the first diagnostics of a long file. `command` is another server than ours. */
export async function timeStart(root: string, command?: string[]): Promise<number> {
  const began = performance.now();
  await using client = await startServer(root, command);
  const diagnostics = await client.open(LARGE_FILE);
  const time = performance.now() - began;
  if (!command && diagnostics.length < 100) throw new Error("The first diagnostics lack the file's notes.");
  await client.hover(LARGE_FILE, "QuerySet:");
  return time;
}

/**
 * Types a statement into ten functions that have a bug note, and leaves it there. Its first letter brings the guard's
 * warning, and is typed and undone ten times. Most other keys push nothing at once, so a hover shows when each is done.
 */
export async function keystrokes(client: Client, file: string): Promise<{ warnings: number[]; others: number[] }> {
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

/** Lets the work that follows the first diagnostics end, as it does while a person reads. */
async function settle(client: Client, file: string): Promise<void> {
  const last = client.published.get(client.uri(file));
  await client.hover(file, "import");
  await new Promise((resolve) => setTimeout(resolve, 2000));
  if (last !== client.published.get(client.uri(file))) await settle(client, file);
}

export function atP95(what: string, times: number[], most?: number): Row {
  const p95 = percentile(times, 0.95);
  const measured = `${p95.toFixed(1)} ms at p95, median ${percentile(times, 0.5).toFixed(1)}`;
  return { what, measured, ...most && { target: `${most} ms`, met: p95 < most } };
}
