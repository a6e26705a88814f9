/** Hover on calls into other files, and the call guard in the editor and in the hook: `bench/uses_speed.ts [SCALE]`. */
import { join } from "node:path";
import { callsIn } from "../src/code/uses/mod.ts";
import { isImported, type Use } from "../src/code/uses/types.ts";
import { isWarning } from "../src/notes/guard.ts";
import { openProject } from "../src/notes/project.ts";
import { notesOnUse } from "../src/notes/uses.ts";
import { Shadow } from "../src/store/shadow.ts";
import { Client } from "../test/support/lsp.ts";
import { django, LARGE_FILE } from "./support/django.ts";
import { floor, inFloors, LAUNCHER, percentile, printRows, type Row, timeProcess } from "./support/measure.ts";

const ROUNDS = 5;

export async function measure(scale = 1): Promise<Row[]> {
  const roots = [await django(), ...scale > 1 ? [await django({ scale })] : []];
  const { calls, guarded } = await callsOut(roots[0]);
  const hovers: number[][] = roots.map(() => []);
  const keystrokes: number[] = [];
  await using stack = new AsyncDisposableStack();
  const clients: Client[] = [];
  for (const root of roots) {
    clients.push(stack.use(await Client.start({ root, env: { XDG_CONFIG_HOME: join(root, "../config") } })));
    await clients.at(-1)!.open(LARGE_FILE);
  }
  // The roots take turns, so that a busy machine slows all alike.
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [at, client] of clients.entries()) {
      for (const { range } of calls) {
        const began = performance.now();
        await client.hover(LARGE_FILE, range.start);
        if (round > 0) hovers[at].push(performance.now() - began);
      }
    }
    // The work that follows the first diagnostics ends, as it does while a person reads.
    if (round === 0) await new Promise((resolve) => setTimeout(resolve, 5000 * scale));
  }

  const [client] = clients;
  const opening = { line: guarded.range.end.line, character: guarded.range.end.character + "(".length };
  const original = client.text(LARGE_FILE);
  for (let count = 0; count < 40; count++) {
    const began = performance.now();
    await client.change(LARGE_FILE, { start: opening, end: opening }, "1, ");
    await client.diagnostics(LARGE_FILE, (all) => all.some(({ code }) => code === "call-guard"));
    keystrokes.push(performance.now() - began);
    await client.change(LARGE_FILE, { start: opening, end: { ...opening, character: opening.character + 3 } }, "");
    await client.diagnostics(LARGE_FILE, (all) => all.every(({ code }) => code !== "call-guard"));
  }

  const lines = original.split("\n");
  const line = lines[opening.line];
  const content = lines.with(opening.line, `${line.slice(0, opening.character)}1, ${line.slice(opening.character)}`);
  const tool_input = { file_path: join(roots[0], LARGE_FILE), content: content.join("\n") };
  const event = { cwd: roots[0], hook_event_name: "PreToolUse", tool_name: "Write", tool_input };
  const stdin = () => JSON.stringify({ ...event, session_id: crypto.randomUUID() });
  const [small, large] = hovers.map((times) => percentile(times, 0.95));
  const inWords = (times: number[]) =>
    `${percentile(times, 0.95).toFixed(1)} ms at p95, median ${percentile(times, 0.5).toFixed(1)}`;
  return [
    {
      what: `Hover on ${calls.length} calls into other files`,
      measured: inWords(hovers[0]),
      target: "5 ms",
      met: small < 5,
    },
    ...large
      ? [{
        what: `The same, at ${scale} times the size`,
        measured: inWords(hovers[1]),
        target: "1.2 times",
        met: large <= 1.2 * small,
      }]
      : [],
    { what: "Keystroke to the call guard's warning", measured: inWords(keystrokes) },
    inFloors(
      "Hook, holding a changed call",
      await timeProcess([LAUNCHER, "hook", "claude"], { stdin, runs: 5 }),
      await floor(),
    ),
  ];
}

async function callsOut(root: string): Promise<{ calls: Use[]; guarded: Use }> {
  const project = await openProject(new Shadow(root));
  const all = await callsIn(project, project.sources.get(LARGE_FILE)!);
  const calls = all.filter(({ target }) => !isImported(target) && target.file !== LARGE_FILE);
  const warnings = await Promise.all(calls.map((use) => notesOnUse(project, use, isWarning)));
  await project.close();
  return { calls, guarded: calls[warnings.findLastIndex(({ length }) => length > 0)] };
}

if (import.meta.main) printRows(await measure(Number(Deno.args[0] ?? 1)));
